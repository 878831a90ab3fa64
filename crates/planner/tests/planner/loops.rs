//! The solver where play can loop, against retrograde analysis.

use std::sync::Arc;
use std::time::Duration;

use crate::web::{Vertex, Web};
use zermelo_core::{Context, Game, Player, Score};
use zermelo_planner::typed::Solver;
use zermelo_planner::{Algorithm, Analysis, Request};
use zermelo_search::{Failure, perft};

fn solver(web: &Arc<Web>) -> Solver<Web> {
    Solver::new(Arc::clone(web), Context::new(2, 1 << 24))
}

fn winner(score: Score) -> Player {
    if score > 0 { Player::First } else { Player::Second }
}

/// Checks all that an analysis claims, and says whether it claims a proof.
fn check(web: &Web, root: usize, request: &Request, analysis: &Analysis<usize>) -> bool {
    let (scores, mover) = (web.scores(), web.turn(&root));
    let distance = |at: usize| web.forcing(winner(scores[at]), 1)[at];
    let moves = analysis.moves.iter().map(|&(next, finding)| (next, finding, 1));
    for (at, finding, plies) in moves.chain([(root, analysis.finding, 0)]) {
        assert!((finding.lower..=finding.upper).contains(&mover.view(scores[at])), "{finding:?}");
        let truth = distance(at).map(|distance| distance + plies);
        if finding.distance.is_some() || web.loops && finding.estimate.is_none() {
            assert_eq!(finding.distance, truth, "{finding:?}");
        }
    }

    assert_eq!(analysis.line.is_empty(), web.score(&root).is_some());
    let proved = analysis.finding.estimate.is_none();
    let grade = |at: usize| if request.weak { scores[at].signum() } else { scores[at] };
    if let Some(&best) = analysis.line.first().filter(|_| proved) {
        assert!(analysis.line.iter().all(|&at| grade(at) == grade(root)), "{analysis:?}");
        let goal = mover.view(grade(root));
        if goal > 0 && web.loops {
            let plies = web.forcing(mover, goal);
            assert!(plies[best].unwrap() < plies[root].unwrap(), "no progress: {analysis:?}");
        }
        if goal < 0 && web.loops && web.max_score == 1 {
            assert_eq!(distance(best).unwrap() + 1, distance(root).unwrap(), "no delay");
        }
    }
    proved
}

#[test]
fn every_position_of_a_random_web_is_proved() {
    let mut seen = [0; 3];
    for seed in 0..300 {
        let (size, max_score) = (5 + seed as usize % 60, [1, 1, 4][seed as usize % 3]);
        let web = Arc::new(Web::random(seed, size, max_score, true));
        let mut solver = solver(&web);
        for root in 0..size {
            let request = Request { weak: root % 4 == 3, all_moves: true, ..Request::default() };
            let analysis = solver.solve(&root, &request).unwrap();
            assert!(check(&web, root, &request, &analysis), "seed {seed}, root {root}");
            if let Some(distance) = analysis.finding.distance.filter(|_| max_score == 1) {
                assert_eq!(analysis.line.len(), distance as usize);
            }
            seen[(analysis.finding.lower.signum() + 1) as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}

#[test]
fn the_plain_searches_prove_small_webs_too() {
    for seed in 0..300 {
        let web = Arc::new(Web::random(seed, 10, 1 + seed as Score % 3, true));
        for algorithm in [Algorithm::AlphaBeta, Algorithm::Negamax] {
            let request = Request { algorithm, all_moves: true, ..Request::default() };
            assert!(check(&web, 0, &request, &solver(&web).solve(&0, &request).unwrap()));
        }
    }
}

#[test]
fn a_depth_finds_exactly_the_wins_within_it_and_claims_nothing_false() {
    for seed in 0..600 {
        let web = Arc::new(Web::random(seed, 40, 1 + seed as Score % 3, seed % 4 > 0));
        let mut solver = solver(&web);
        let distance = web.forcing(winner(web.scores()[0]), 1)[0];
        for depth in 1..8 {
            let request = Request { depth: Some(depth), all_moves: true, ..Request::default() };
            let analysis = solver.solve(&0, &request).unwrap();
            check(&web, 0, &request, &analysis);
            assert_eq!(analysis.finding.distance, distance.filter(|&plies| plies <= depth));
        }
    }
}

#[test]
fn a_run_with_no_time_or_ample_time_claims_nothing_false() {
    for seed in 0..300 {
        let web = Arc::new(Web::random(seed, 40, 1 + seed as Score % 3, seed % 2 == 0));
        for time in [Duration::ZERO, Duration::MAX] {
            let request = Request { time: Some(time), seed, ..Request::default() };
            let proved = check(&web, 0, &request, &solver(&web).solve(&0, &request).unwrap());
            assert!(proved || time.is_zero());
        }
    }
}

/// A line of `length` forced moves to a win for the first player, or back to its start.
fn chain(length: usize, closed: bool) -> Arc<Web> {
    let link = |moves| Vertex { turn: Player::First, moves, score: 1 };
    let end = link(if closed { vec![0] } else { Vec::new() });
    let vertices = (1..=length).map(|next| link(vec![next])).chain([end]).collect();
    Arc::new(Web { vertices, max_score: 1, loops: true })
}

#[test]
fn no_horizon_passes_a_thousand_plies() {
    for algorithm in [Algorithm::Tuned, Algorithm::AlphaBeta, Algorithm::Negamax] {
        for depth in [None, Some(u32::MAX)] {
            let request = Request { algorithm, depth, ..Request::default() };
            let solve = |length| solver(&chain(length, false)).solve(&0, &request).unwrap().finding;
            assert_eq!(solve(1000).distance, Some(1000));
            assert_eq!(solve(1001).distance, None);
            assert!(solve(1_000_000).estimate.unwrap().depth <= 1000);
        }
    }
}

#[test]
fn a_loop_longer_than_any_horizon_is_proved_a_draw() {
    let finding = solver(&chain(50_000, true)).solve(&0, &Request::default()).unwrap().finding;
    assert_eq!((finding.lower, finding.upper, finding.estimate), (0, 0, None));
}

#[test]
fn deepening_through_loops_does_not_cost_exponentially() {
    // Every position can leave for a loop too long for a fortress to fit, so no proof ends it.
    let mut web = Web::random(3, 30, 1, true);
    web.vertices.iter_mut().for_each(|vertex| vertex.moves.push(30));
    web.vertices.extend(chain(500_000, true).vertices.iter().map(|vertex| Vertex {
        moves: vertex.moves.iter().map(|next| next + 30).collect(),
        ..*vertex
    }));
    let web = Arc::new(web);
    for depth in [None, Some(1000)] {
        let analysis = solver(&web).solve(&0, &Request { depth, ..Request::default() }).unwrap();
        assert_eq!(analysis.finding.estimate.unwrap().depth, 1000);
        assert!(analysis.nodes < 30_000_000, "{}", analysis.nodes);
    }
}

#[test]
fn perft_of_a_game_with_loops_goes_to_a_thousand_plies_and_no_further() {
    let mut web = Arc::into_inner(chain(3, true)).unwrap();
    web.vertices.push(Vertex { turn: Player::First, moves: vec![0; 2000], score: 0 });
    let context = Context::new(2, 0);
    assert_eq!(perft(&web, &4, 1000, &context).unwrap(), 2000);
    assert!(matches!(perft(&web, &4, 1001, &context), Err(Failure::TooDeep(1001))));
}
