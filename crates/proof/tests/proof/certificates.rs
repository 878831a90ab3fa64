use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use zermelo_checker::{
    ALL_CLASSES, Checker, Claim, Entries, Entry, File, Header, Promise, Tally, Visit, Walk, Writer,
    sorted_moves,
};
use zermelo_core::{Context, Player};
use zermelo_dyngame::Searchable;
use zermelo_network::{DynRules, Error};
use zermelo_planner::{Planner, Request};
use zermelo_proof::{Certifier, promises};

use crate::maze::Maze;
use crate::{context, named};

/// A certificate, taken apart.
#[derive(Clone)]
struct Parts {
    header: Header,
    entries: Vec<Entry>,
}

impl Parts {
    fn of(game: &Arc<dyn Searchable>, margins: bool) -> Parts {
        let (start, mut file) = (game.rules().start_key(), tempfile::NamedTempFile::new().unwrap());
        let mut planner = Planner::new(Arc::clone(game), context(), Arc::default());
        let finding = planner.solve(&start, &Request::default()).unwrap().finding;
        let strategies = promises(&finding, game.rules().node(&start).turn, margins);
        let header = Header { symmetry: true, strategies, ..Header::default() };
        let certifier = Certifier { game, planner: &mut planner, library: &|_| Ok(None) };
        certifier.write(&header, &start, &mut file).unwrap();
        let file = File::open(file.path(), 1 << 20).unwrap();
        let mut reader = file.entries().unwrap();
        Parts { header, entries: std::iter::from_fn(|| reader.entry().unwrap()).collect() }
    }

    /// Writes it with a good checksum, and puts a question to its checker.
    fn ask<T>(&self, rules: &dyn DynRules, context: &Context, ask: impl Fn(&Checker) -> T) -> T {
        let mut writer = Writer::new(&self.header, 1).unwrap();
        self.entries.iter().for_each(|&entry| writer.push(entry).unwrap());
        let mut file = tempfile::NamedTempFile::new().unwrap();
        writer.finish(&mut file).unwrap();
        let file = File::open(file.path(), 1 << 20).unwrap();
        ask(&Checker { file: &file, rules, start: &rules.start_key(), context })
    }

    fn check_within(&self, rules: &dyn DynRules, context: &Context) -> Result<Tally, Error> {
        self.ask(rules, context, |checker| checker.check(&mut |_| Ok(None)))
    }

    fn check(&self, rules: &dyn DynRules) -> Result<Tally, Error> {
        self.check_within(rules, &context())
    }
}

/// Writes entries that are well formed for any claim. It refers to each position that it has
/// entered before, even if that is on the path, and plays what `choose` says.
struct Forger<'a> {
    claim: Claim<'a>,
    entered: HashSet<Vec<u64>>,
    entries: Vec<Entry>,
    choose: &'a mut dyn FnMut(&[u64]) -> Option<usize>,
}

impl Entries for Forger<'_> {
    fn next(&mut self, visit: &Visit) -> Result<Option<Entry>, Error> {
        let (rules, is_new) = (self.claim.rules, self.entered.insert(visit.name.to_vec()));
        let place = |index| sorted_moves(rules, visit.key).iter().position(|&it| it == index);
        self.entries.push(match (is_new, rules.node(visit.key).turn == self.claim.side) {
            (false, _) => Entry::Seen,
            (true, false) => Entry::Play(0),
            (true, true) => {
                (self.choose)(visit.key).and_then(place).map_or(Entry::Seen, Entry::Play)
            }
        });
        Ok(self.entries.last().copied())
    }
}

/// The forger's certificate, as far as a walk goes on, and what that walk made of it.
fn forge(
    rules: &dyn DynRules,
    promise: Promise,
    choose: &mut dyn FnMut(&[u64]) -> Option<usize>,
) -> (Parts, Result<(), Error>) {
    let (claim, context, mut tally) =
        (Claim::new(rules, promise, true), context(), Tally::default());
    let mut forger = Forger { claim, entered: HashSet::new(), entries: Vec::new(), choose };
    let walk = Walk::new(claim, ALL_CLASSES, &context, &mut tally);
    let result = walk.run(&rules.start_key(), &mut forger, &mut |_| Ok(None)).map(drop);
    let header = Header { symmetry: true, strategies: vec![promise], ..Header::default() };
    (Parts { header, entries: forger.entries }, result)
}

#[track_caller]
fn refusal(result: Result<Tally, Error>) -> String {
    match result {
        Err(Error::Damaged(why)) => why,
        other => panic!("it was not refused: {other:?}"),
    }
}

/// The score that a side forces if it always makes these moves.
fn against(maze: &Maze, best: &dyn Fn(usize) -> usize, side: Player) -> i64 {
    let mut fixed = maze.clone();
    let (mut reached, mut open) = (HashSet::from([0]), vec![0]);
    while let Some(at) = open.pop() {
        if maze.turns[at] == side && !maze.moves[at].is_empty() {
            fixed.moves[at] = vec![maze.moves[at][best(at)]];
        }
        open.extend(fixed.moves[at].iter().filter(|&&next| reached.insert(next)));
    }
    fixed.value(side, 0)
}

#[test]
fn certificates_of_random_games_prove_their_values_and_can_be_followed() {
    let (mut random, mut values) = (Rng::with_seed(1), HashSet::new());
    for round in 0..300 {
        let maze = Maze::random(&mut random, 30, round % 2 == 0);
        let parts = Parts::of(&(Arc::new(maze.clone()) as _), true);
        let strategies = parts.ask(&maze, &context(), |it| it.load(&mut |_| Ok(None))).unwrap();
        assert_eq!(strategies.len(), 2);
        for (strategy, &promise) in strategies.iter().zip(&parts.header.strategies) {
            let (claim, value) = (Claim::new(&maze, promise, true), maze.value(strategy.side, 0));
            let best = |at| strategy.best(&claim, &[at as u64]).unwrap().unwrap();
            assert_eq!((strategy.score, against(&maze, &best, strategy.side)), (value, value));
            values.insert((maze.loops, value));
        }
    }
    assert_eq!(values.len(), 10);
}

#[test]
fn no_better_claim_passes_however_it_is_played_or_whatever_the_symmetry() {
    let (mut random, mut reasons) = (Rng::with_seed(2), [0; 4]);
    for round in 0..6000 {
        let mut maze = Maze::random(&mut random, 12, round % 2 == 0);
        if round % 3 == 0 {
            maze.images = (0..12)
                .map(|at| if round % 9 == 0 { random.usize(..12) } else { at ^ 1 })
                .collect();
        }
        let side = if random.bool() { Player::First } else { Player::Second };
        let promise = Promise { side: side.into(), score: maze.value(side, 0) + 1 };
        // It keeps away from bad leaves where it can, and so is led into loops.
        let safe = maze.forces(side, promise.score.min(0));
        let mut choose = |key: &[u64]| {
            let moves = &maze.moves[key[0] as usize];
            let good = (0..3).filter(|&mv| safe[moves[mv]] && !maze.moves[moves[mv]].is_empty());
            random
                .choice(good.collect::<Vec<_>>())
                .or_else(|| (round % 5 > 0).then(|| random.usize(..3)))
        };
        let why = refusal(forge(&maze, promise, &mut choose).0.check(&maze));
        let kinds = ["round a loop", "the game is over", "has no answer", "plays differently"];
        reasons[kinds.iter().position(|kind| why.contains(kind)).expect(&why)] += 1;
    }
    assert!(reasons.iter().all(|&count| count >= 50), "{reasons:?}");
}

#[test]
fn a_false_symmetry_that_would_pass_a_lost_game_as_won_is_refused() {
    // The second player goes to 1, which the first wins, or to its "image" 2, which the first loses.
    let maze = Maze {
        turns: vec![Player::Second; 5],
        moves: vec![vec![2, 1], vec![3], vec![4], vec![], vec![]],
        scores: vec![0, 0, 0, 1, -1],
        loops: false,
        images: vec![0, 2, 1, 3, 4],
    };
    let strategies = vec![Promise { side: Player::First.into(), score: 1 }];
    let header = Header { symmetry: true, strategies, ..Header::default() };
    let parts = Parts { header, entries: vec![Entry::Play(0), Entry::Play(0), Entry::Seen] };
    let why = refusal(parts.check(&maze));
    assert!(why.contains("after \"8\", in \"1\", the game calls \"2\" an image"), "{why}");
}

#[test]
fn a_losing_move_or_a_missing_reply_is_refused_with_its_line() {
    let mut random = Rng::with_seed(3);
    for name in ["tictactoe", "hex:3", "connect4:4x4", "minimancala"] {
        let game = named(name);
        let (rules, honest) = (game.rules(), Parts::of(&game, false));
        let mut planner = Planner::new(Arc::clone(&game), context(), Arc::default());
        let promise = honest.header.strategies[0];
        let claim = Claim::new(rules, promise, true);
        let strategy = honest.ask(rules, &context(), |it| it.load(&mut |_| Ok(None))).unwrap();
        let mut forged = 0;
        for round in 0..400 {
            // After some honest moves it makes one that loses, or has none; and then any.
            let (mut honest_moves, mut has_erred) = (random.u8(..12), false);
            let mut choose = |key: &[u64]| {
                let next = rules.next_keys(key);
                let mut loses = |next: &[u64]| {
                    let score = planner.solve(next, &Request::default()).unwrap().finding.lower;
                    claim.own(rules.node(next).turn.view(score)) < claim.score
                };
                honest_moves = honest_moves.saturating_sub(1);
                if honest_moves == 0 && !has_erred {
                    let losing = next.chunks(key.len()).position(&mut loses);
                    has_erred = losing.is_some() || round % 2 == 0;
                    if has_erred {
                        return losing.filter(|_| round % 2 == 1);
                    }
                }
                strategy[0].best(&claim, key).unwrap().or(Some(0))
            };
            let (parts, walked) = forge(rules, promise, &mut choose);
            if !has_erred {
                walked.unwrap();
                continue;
            }
            forged += 1;
            let why = refusal(parts.check(rules));
            let quoted: Vec<&str> = why.split('"').skip(1).step_by(2).collect();
            let (line, position) =
                if why.contains("at the start") { ("", quoted[0]) } else { (quoted[0], quoted[1]) };
            let play = |key: Vec<u64>, name| game.key_after(&key, name).unwrap();
            let end = line.split_whitespace().fold(rules.start_key(), play);
            assert_eq!(rules.position_text(&end), position, "{why}");
        }
        assert!(forged >= 30, "{name}: {forged}");
    }
}

#[test]
fn entries_that_are_changed_or_meant_for_another_game_pass_no_false_claim() {
    let (mut random, mut refused) = (Rng::with_seed(4), 0);
    for round in 0..150 {
        let maze = Maze::random(&mut random, 20, round % 2 == 0);
        let honest = Parts::of(&(Arc::new(maze.clone()) as _), true);
        for _ in 0..20 {
            let (mut parts, mut other) = (honest.clone(), maze.clone());
            let (at, entry) =
                (random.usize(..=parts.entries.len()), Entry::Play(random.usize(..4)));
            match random.u8(..5) {
                0 => {
                    parts
                        .entries
                        .insert(at, random.choice([entry, Entry::Seen, Entry::Stored]).unwrap());
                    parts.header.strategies[random.usize(..2)].score += 1;
                }
                1 => parts.entries.truncate(at),
                2 => other = Maze::random(&mut random, 20, maze.loops),
                3 => other.scores.iter_mut().for_each(|score| *score = (*score + 1).min(2)),
                _ => parts.header.strategies[random.usize(..2)].score += 1,
            }
            let is_true = |it: &Promise| other.forces(it.side.into(), it.score)[0];
            if !parts.header.strategies.iter().all(is_true)
                || parts.entries.len() < honest.entries.len()
            {
                refusal(parts.check(&other));
                refused += 1;
            }
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn little_memory_costs_passes_and_misses_no_false_reference() {
    let game = named("connect4:4x4");
    let (rules, honest, small) = (game.rules(), Parts::of(&game, false), Context::new(1, 6000));
    let too_large = honest.ask(rules, &small, |it| it.load(&mut |_| Ok(None)).map(drop));
    assert!(matches!(too_large, Err(Error::TooLarge(_))));
    assert_eq!(honest.check_within(rules, &small).unwrap(), honest.check(rules).unwrap());

    // Where one move is followed by one reference, the pair becomes a false reference.
    let is_short = |at: &usize| honest.entries[*at..].starts_with(&[Entry::Play(1), Entry::Seen]);
    let places: Vec<usize> = (0..honest.entries.len()).filter(is_short).collect();
    assert!(places.len() >= 12);
    for &at in places.iter().step_by(places.len() / 12) {
        let mut parts = honest.clone();
        parts.entries.remove(at);
        assert!(refusal(parts.check_within(rules, &small)).contains("has no answer"));
    }
}
