//! A game's knowledge, and every search, against minimax over the rules alone.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::simd::Scalar;
use zermelo_core::{Bounds, Context, Knowledge, Playable, Score, Successors, Value};
use zermelo_planner::typed::Solver;
use zermelo_planner::{Algorithm, Analysis, Finding, Request};

use super::playout;

/// From the mover's side.
#[derive(Clone, Copy, Debug)]
struct Truth {
    score: Score,
    value: Value,
    /// With the winner hurrying and the loser delaying.
    plies: u32,
    /// The size of the game tree.
    lines: u64,
}

struct Minimax<'a, G: Playable> {
    game: &'a G,
    known: HashMap<G::Key, (G::Position, Truth)>,
}

impl<G: Playable> Minimax<'_, G> {
    const MAX_POSITIONS: usize = 6000;

    /// The truth, unless it takes too many positions.
    fn truth(&mut self, position: &G::Position) -> Option<Truth> {
        let game = self.game;
        if let Some(&(_, truth)) = self.known.get(&game.key(position)) {
            return Some(truth);
        } else if self.known.len() >= Self::MAX_POSITIONS || game.may_loop() {
            return None;
        }
        let truth = if let Some(score) = game.score(position) {
            Truth {
                score: game.turn(position).view(score),
                value: game.final_value(position)?,
                plies: 0,
                lines: 1,
            }
        } else {
            let moves: Vec<Truth> = game
                .legal_moves(position)
                .into_iter()
                .map(|mv| self.of_move(position, mv))
                .collect::<Option<_>>()?;
            let score = moves.iter().map(|truth| truth.score).max()?;
            let plies = moves
                .iter()
                .filter(|truth| truth.score.signum() == score.signum())
                .map(|truth| truth.plies);
            Truth {
                score,
                value: moves.iter().map(|truth| truth.value).max()?,
                plies: if score > 0 { plies.min() } else { plies.max() }?,
                lines: moves.iter().fold(1, |lines, truth| truth.lines.saturating_add(lines)),
            }
        };
        self.known.insert(game.key(position), (position.clone(), truth));
        Some(truth)
    }

    fn of_move(&mut self, position: &G::Position, mv: G::Move) -> Option<Truth> {
        let (game, next) = (self.game, self.game.play(position, mv));
        let Truth { score, value, plies, lines } = self.truth(&next)?;
        let (score, value) =
            (game.carry(score, &next, position), game.carry(value, &next, position));
        Some(Truth { score, value, plies: plies + 1, lines })
    }
}

pub fn check_proofs<G: Playable>(game: &Arc<G>, random: &mut Rng) {
    let controls = [
        Context::new(1, 1 << 24),
        Context::new(3, 1 << 10),
        Context { simd: false, ..Context::new(1, 1 << 24) },
    ];
    let mut solvers = controls.map(|context| Solver::new(Arc::clone(game), context));
    let mut by_table_key = HashMap::new();
    for round in 0..8 {
        let mut minimax = Minimax { game: &**game, known: HashMap::new() };
        for position in playout(&**game, random, 2 * round).iter().rev() {
            let Some(truth) = minimax.truth(position) else { break };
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
                analysis_is_true(&mut minimax, position, &request, &analysis);
            }
        }
        for (position, truth) in
            minimax.known.values().filter(|(position, _)| game.score(position).is_none())
        {
            knowledge_is_sound(&**game, position, *truth);
            let key = game.table_key(&game.representative(Scalar, position)).as_ref().to_vec();
            let unscored = truth.value - game.banked(position);
            assert_eq!(*by_table_key.entry(key).or_insert(unscored), unscored, "{position:?}");
        }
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
    minimax: &mut Minimax<G>,
    position: &G::Position,
    request: &Request,
    analysis: &Analysis<G::Move>,
) {
    let game = minimax.game;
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

    let truth = minimax.truth(position).unwrap();
    agrees(&analysis.finding, truth);
    let listed: Vec<G::Move> = analysis.moves.iter().map(|&(mv, _)| mv).collect();
    assert_eq!(listed, if request.all_moves { game.legal_moves(position) } else { Vec::new() });
    for (mv, finding) in &analysis.moves {
        agrees(finding, minimax.of_move(position, *mv).unwrap());
    }

    let mut at = position.clone();
    for &mv in &analysis.line {
        assert!(game.legal_moves(&at).contains(&mv), "{context}");
        at = game.play(&at, mv);
        let score = game.carry(minimax.truth(&at).unwrap().score, &at, position);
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

/// The greatest depth, from 1 to 7, at which there are few lines. A capture can widen a game at once.
fn affordable_depth<G: Playable>(game: &G, position: &G::Position) -> u32 {
    let mut ends = vec![position.clone()];
    for depth in 0..7 {
        let mut next = Vec::new();
        for end in &ends {
            let over = game.moves(end, |mv| {
                next.push(game.play(end, mv));
                if next.len() > 3000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if over.is_break() {
                return depth.max(1);
            }
        }
        ends = next;
    }
    7
}

pub fn check_estimates<G: Playable>(game: &Arc<G>, random: &mut Rng) {
    let mut solver = Solver::new(Arc::clone(game), Context::new(1, 1 << 20));
    for round in 0..4 {
        let mut minimax = Minimax { game: &**game, known: HashMap::new() };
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
            if let Some(truth) = minimax.truth(position) {
                for Finding { lower, upper, distance, .. } in
                    [tuned.finding, alphabeta.finding, negamax.finding]
                {
                    assert!((lower..=upper).contains(&truth.score), "{context}");
                    assert!(distance.is_none_or(|plies| plies == truth.plies), "{context}");
                }
            }
        }
    }
}
