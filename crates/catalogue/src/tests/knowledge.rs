//! A game's knowledge, and every search, against an oracle that knows the rules alone.

use std::collections::HashMap;

use fastrand::Rng;
use zermelo_core::simd::Scalar;
use zermelo_core::{Bounds, Context, Knowledge, Playable, Score, Successors, Value};
use zermelo_planner::typed::Solver;
use zermelo_planner::{Algorithm, Analysis, Finding, Request};

use super::oracle::{Oracle, Truth, affordable_depth};
use super::{Subject, playout};

/// Gives how many positions, other than leaves, a search proved as the oracle has them.
pub fn check_proofs<G: Playable>(subject: &Subject<G>, rounds: usize, random: &mut Rng) -> usize {
    let game = &subject.game;
    let controls = [
        Context::new(1, 1 << 24),
        Context::new(3, 1 << 10),
        Context { simd: false, ..Context::new(1, 1 << 24) },
    ];
    let mut solvers = controls.map(|context| subject.solver(context));
    let (mut by_table_key, mut checked) = (HashMap::new(), 0);
    for round in 0..rounds {
        let (mut oracle, mut undecided) = (Oracle::new(&**game), 0);
        for position in playout(&**game, random, 2 * round).iter().rev().take(40) {
            let Some(truth) = oracle.truth(position).filter(|_| !game.may_loop()) else {
                checked += check_to_a_depth(&mut solvers[round % 3], &mut oracle, position);
                undecided += usize::from(oracle.truth(position).is_none());
                if undecided > 3 { break } else { continue }
            };
            checked += usize::from(game.score(position).is_none());
            let plain = [Algorithm::AlphaBeta, Algorithm::Negamax]
                .into_iter()
                .filter(|_| truth.lines < 20_000);
            let requests = plain.chain([Algorithm::Tuned; 3]).map(|algorithm| Request {
                algorithm,
                weak: random.u32(..4) == 0,
                all_moves: random.bool(),
                ..Request::default()
            });
            for (index, request) in requests.enumerate() {
                let analysis = solvers[index % 3].solve(position, &request).unwrap();
                analysis_is_true(&mut oracle, position, &request, &analysis);
            }
        }
        check_knowledge(&oracle, &mut by_table_key);
    }
    checked
}

/// The same for an ending, and all that play reaches from it. Random games seldom get so far.
pub fn check_ending<G: Playable>(
    subject: &Subject<G>,
    ending: &G::Position,
    random: &mut Rng,
) -> usize {
    let game = &subject.game;
    let mut solver = subject.solver(Context::new(1, 1 << 20));
    let mut oracle = Oracle::with_room(&**game, 200_000);
    oracle.truth(ending).unwrap();
    check_knowledge(&oracle, &mut HashMap::new());
    let mut all: Vec<_> = oracle.known.values().cloned().collect();
    all.sort_by_key(|(position, _)| game.key(position));
    random.shuffle(&mut all);
    let is_near = |(_, truth): &&(_, Truth)| truth.score != 0 && (1..=3).contains(&truth.plies);
    let some = all.iter().filter(is_near).take(20).chain(all.iter().take(10));
    some.map(|(position, _)| check_to_a_depth(&mut solver, &mut oracle, position)).sum()
}

/// Gives 1 if the search proves a position that is not a leaf, and that the oracle can judge.
fn check_to_a_depth<G: Playable>(
    solver: &mut Solver<G>,
    oracle: &mut Oracle<G>,
    position: &G::Position,
) -> usize {
    let (game, Some((score, plies))) = (oracle.game, oracle.result(position)) else { return 0 };
    let request = Request { depth: Some(affordable_depth(game, position)), ..Request::default() };
    let Finding { lower, upper, distance, .. } = solver.solve(position, &request).unwrap().finding;
    let context = format!("{}: {score} in {plies}", game.write_position(position));
    assert!((lower..=upper).contains(&score), "{context}");
    assert!(distance.is_none_or(|distance| distance == plies), "{context}");
    usize::from(lower == upper && game.score(position).is_none())
}

/// `by_table_key` has the value, less what is banked, of each name in the table met so far.
fn check_knowledge<G: Playable>(oracle: &Oracle<G>, by_table_key: &mut HashMap<Vec<u64>, Value>) {
    let game = oracle.game;
    for (position, truth) in oracle.known.values().filter(|(at, _)| game.score(at).is_none()) {
        knowledge_is_sound(game, position, *truth);
        let key = game.table_key(&game.representative(Scalar, position)).as_ref().to_vec();
        let unscored = truth.value - game.banked(position);
        assert_eq!(*by_table_key.entry(key).or_insert(unscored), unscored, "{position:?}");
    }
}

fn holds(bounds: Bounds, value: Value) -> bool {
    (bounds.lower..=bounds.upper).contains(&value)
}

fn knowledge_is_sound<G: Playable>(game: &G, position: &G::Position, truth: Truth) {
    struct Count(usize);
    impl<P> Successors<P> for Count {
        fn push(&mut self, _: P, _: i32) {
            self.0 += 1;
        }
        fn entered(&mut self, _: u64) {}
    }

    assert_eq!(game.score_of(truth.value), truth.score, "{position:?}");
    assert!(holds(game.bounds(position), truth.value), "{position:?}");
    for target in [truth.value - 1, truth.value, truth.value + 1, truth.value + 2] {
        let mut successors = Count(0);
        let answer = Knowledge::expand(
            game,
            Scalar,
            &game.representative(Scalar, position),
            target,
            &mut successors,
        );
        if answer >= target || successors.0 == 0 {
            assert!(
                holds(Bounds::from_test(answer, target), truth.value),
                "{} against {target}",
                game.write_position(position)
            );
        }
    }
}

fn analysis_is_true<G: Playable>(
    oracle: &mut Oracle<G>,
    position: &G::Position,
    request: &Request,
    analysis: &Analysis<G::Move>,
) {
    let game = oracle.game;
    let context = format!("{} {request:?} {analysis:?}", game.write_position(position));
    let asked = |score: Score| if request.weak { score.signum() } else { score };
    let agrees = |finding: &Finding, truth: Truth| {
        assert!(
            finding.estimate.is_none() && (finding.lower..=finding.upper).contains(&truth.score),
            "{context}"
        );
        assert_eq!(asked(finding.lower), asked(finding.upper), "{context}");
        let due = game.values_tell_distance() && truth.score != 0 && !request.weak;
        assert!(finding.distance.map_or(!due, |plies| plies == truth.plies), "{context}");
    };

    let truth = oracle.truth(position).unwrap();
    agrees(&analysis.finding, truth);
    let listed: Vec<G::Move> = analysis.moves.iter().map(|&(mv, _)| mv).collect();
    assert_eq!(listed, if request.all_moves { game.legal_moves(position) } else { Vec::new() });
    for (mv, finding) in &analysis.moves {
        agrees(finding, oracle.of_move(position, *mv).unwrap());
    }

    let mut at = position.clone();
    for &mv in &analysis.line {
        assert!(game.legal_moves(&at).contains(&mv), "{context}");
        at = game.play(&at, mv);
        let score = game.carry(oracle.truth(&at).unwrap().score, &at, position);
        assert_eq!(asked(score), asked(truth.score), "{context}");
    }
    assert_eq!(analysis.line.is_empty(), game.score(position).is_some(), "{context}");
    if !request.weak {
        assert!(game.score(&at).is_some(), "{context}");
        let plies = analysis.line.len() as u32;
        assert!(
            !game.values_tell_distance()
                || analysis.finding.distance.is_none_or(|distance| distance == plies),
            "{context}"
        );
    }
}

/// Gives how many positions, other than leaves, it compared the searches on.
pub fn check_estimates<G: Playable>(
    subject: &Subject<G>,
    rounds: usize,
    random: &mut Rng,
) -> usize {
    let game = &subject.game;
    let mut checked = 0;
    let mut solver = subject.solver(Context::new(1, 1 << 20));
    for round in 0..rounds {
        let mut oracle = Oracle::new(&**game);
        let positions = playout(&**game, random, round);
        for (back, position) in positions.iter().rev().enumerate() {
            if back > 6 && random.usize(..positions.len()) > 3 {
                continue;
            }
            let depth = random.u32(1..=affordable_depth(&**game, position));
            let [tuned, alphabeta, negamax] =
                [Algorithm::Tuned, Algorithm::AlphaBeta, Algorithm::Negamax].map(|algorithm| {
                    solver
                        .solve(
                            position,
                            &Request { algorithm, depth: Some(depth), ..Request::default() },
                        )
                        .unwrap()
                });
            let context = format!("{} to depth {depth}", game.write_position(position));
            // A pruned search may finish a proof where another has met the horizon on the way.
            let estimates =
                [&tuned, &alphabeta, &negamax].map(|analysis| analysis.finding.estimate);
            assert!(
                estimates.iter().flatten().all(|estimate| Some(*estimate) == estimates[2]),
                "{context}: {estimates:?}"
            );
            assert_eq!(tuned.line.is_empty(), game.score(position).is_some(), "{context}");
            checked += usize::from(game.score(position).is_none());
            if let Some((score, plies)) = oracle.result(position) {
                for Finding { lower, upper, distance, .. } in
                    [tuned.finding, alphabeta.finding, negamax.finding]
                {
                    assert!((lower..=upper).contains(&score), "{context}");
                    assert!(distance.is_none_or(|distance| distance == plies), "{context}");
                }
            }
        }
    }
    checked
}
