//! Search against the explored network, which also serves games with loops; and the dense index.

use std::collections::BTreeSet;

use fastrand::Rng;
use zermelo_core::{Context, Index, Playable};
use zermelo_network::{DynRules, Job, Lookup, colour};
use zermelo_planner::{Finding, Request};

use super::{Subject, playout};

/// Gives how many positions it checked, leaves among them. `ending` is for a game in which random
/// play seldom gets near one.
pub fn check<G: Playable>(
    subject: &Subject<G>,
    ending: Option<&G::Position>,
    rounds: usize,
    random: &mut Rng,
) -> usize {
    let game = &subject.game;
    let mut checked = 0;
    let (context, index) = (Context::new(1, 1 << 26), game.index());
    let mut solver = subject.solver(context.clone());
    for round in 0..rounds {
        let positions = playout(&**game, random, round);
        if let Some(index) = &index {
            positions.iter().for_each(|position| {
                index_follows_the_rules(&**game, &**index, game.key(position).as_ref())
            });
            checked += positions.len();
        }
        for position in positions.iter().rev().take(6).chain(ending.filter(|_| round == 0)) {
            let is_ending = ending.is_some_and(|ending| std::ptr::eq(ending, position));
            let key = game.key(position);
            let job = Job {
                rules: &**game,
                start: key.as_ref(),
                symmetric: random.bool(),
                context: &context,
            };
            let Ok(Some((network, _))) = colour(&job, Some(if is_ending { 200_000 } else { 2000 }))
            else {
                continue;
            };
            let truth = network.with(&**game).truth(key.as_ref()).unwrap().unwrap();
            let request = Request { depth: game.may_loop().then_some(8), ..Request::default() };
            let Finding { lower, upper, distance, .. } =
                solver.solve(position, &request).unwrap().finding;
            let context = format!("{}: {truth:?}", game.write_position(position));
            assert!(
                (lower..=upper).contains(&truth.score) && (game.may_loop() || lower == upper),
                "{context}"
            );
            assert!(distance.is_none() || distance == truth.decisive_distance(), "{context}");
            checked += 1;
        }
    }
    checked
}

fn index_follows_the_rules(rules: &dyn DynRules, index: &dyn Index, key: &[u64]) {
    let (slice, number) = index.locate(key).unwrap();
    assert!(number < index.slices()[slice].len);
    let numbers = |keys: &mut dyn Iterator<Item = &[u64]>| {
        keys.map(|key| index.locate(key).unwrap().1).collect::<BTreeSet<_>>()
    };
    let (mut same, mut moves, mut images) = (Vec::new(), Vec::new(), vec![number]);
    index.key(slice, number, &mut same);
    assert_eq!(same, key);

    let node = rules.node(key);
    assert_eq!(
        index.moves(slice, number, &mut moves),
        node.score.map(|score| node.turn.view(score).signum())
    );
    assert_eq!(
        BTreeSet::from_iter(moves.clone()),
        numbers(&mut rules.next_keys(key).chunks(key.len()))
    );
    index.images(slice, number, &mut images);
    assert_eq!(
        BTreeSet::from_iter(images),
        numbers(&mut rules.image_keys(key).iter().map(Vec::as_slice))
    );
    for after in moves.into_iter().filter(|_| index.slices()[slice].closed) {
        let mut before = Vec::new();
        index.unmoves(slice, after, &mut before);
        assert!(before.contains(&number));
    }
}
