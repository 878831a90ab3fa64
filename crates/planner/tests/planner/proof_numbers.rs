//! Proof-number search where play can loop, against retrograde analysis.

use std::sync::Arc;

use zermelo_core::{Context, Game, LoopProver, Player, Question, Score, Value};
use zermelo_planner::Request;
use zermelo_planner::typed::Solver;
use zermelo_search::{ProofNumbers, SearchClock};

use crate::web::{Vertex, Web};

#[test]
fn every_answer_and_move_is_true_on_any_threads_and_in_any_memory() {
    for (threads, memory) in [(1, 1 << 24), (2, 1 << 24), (8, 1 << 24), (1, 0), (2, 1 << 12)] {
        for seed in 0..60 {
            let size = [8, 30, 100, 1000][seed as usize % 4];
            let web = Arc::new(Web::random(seed, size, 1 + seed as Score % 3, true));
            let (scores, mut prover) = (web.scores(), ProofNumbers::new(Arc::clone(&web) as _));
            let mut clock = SearchClock::start(&Context::new(threads, memory));
            for root in (0..size).filter(|root| web.score(root).is_none()).take(6) {
                let score = |at: usize| web.turn(&root).view(scores[at]) as Value;
                for target in [score(root), score(root) + 1] {
                    clock.work_limit = clock.work() + (1 << 26);
                    let found = prover.test(&web.key(&root), Question::at_least(target), &clock);
                    let proved = found.unwrap();
                    assert_eq!(proved.answer, score(root), "seed {seed}, root {root}");
                    assert!(target > score(root) || score(proved.best.parse().unwrap()) == target);
                }
            }
        }
    }
}

#[test]
fn the_winners_moves_end_the_game_against_any_defence() {
    let (mut random, mut games) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..100 {
        let web = Arc::new(Web::random(seed, 200, 1, true));
        let (scores, mut prover) = (web.scores(), ProofNumbers::new(Arc::clone(&web) as _));
        let clock = SearchClock::start(&Context::new(1 + seed as usize % 2, 1 << 24));
        for mut at in (0..10).filter(|&at| scores[at] > 0) {
            let mut seen = Vec::new();
            while web.score(&at).is_none() {
                at = if web.turn(&at) == Player::First {
                    assert!(!seen.contains(&at), "seed {seed}");
                    seen.push(at);
                    let proved = prover.test(&web.key(&at), Question::at_least(1), &clock);
                    proved.unwrap().best.parse().unwrap()
                } else {
                    random.choice(web.legal_moves(&at)).unwrap()
                };
            }
            assert_eq!(web.score(&at), Some(1));
            games += 1;
        }
    }
    assert!(games > 200, "{games}");
}

#[test]
fn a_winning_move_needs_no_return_to_the_root_though_the_table_has_lost_entries() {
    let mut wins = 0;
    for seed in 0..40 {
        let mut web = Web::random(seed, 300, 1, true);
        let (scores, mut prover) =
            (web.scores(), ProofNumbers::new(Arc::new(Web::random(seed, 300, 1, true))));
        let clock = SearchClock::start(&Context::new(1, 1 << 14));
        for (root, &score) in scores.iter().enumerate() {
            let mover = web.turn(&root);
            if web.score(&root).is_none() && mover.view(score) > 0 {
                let proved = prover.test(&web.key(&root), Question::at_least(1), &clock).unwrap();
                let only = vec![proved.best.parse().unwrap()];
                let moves = std::mem::replace(&mut web.vertices[root].moves, only);
                assert!(web.forcing(mover, 1)[root].is_some(), "seed {seed}, root {root}");
                (web.vertices[root].moves, wins) = (moves, wins + 1);
            }
        }
    }
    assert!(wins > 1000, "{wins}");
}

/// A forced win of `length` plies. At each turn the winner may instead step into a vast drawn maze,
/// where the opponent has many moves.
fn tightrope(length: usize) -> Arc<Web> {
    let (mut random, maze) = (fastrand::Rng::with_seed(1), 100_000);
    let mut somewhere = |side: usize| length + 1 + 2 * random.usize(..maze / 2) + side;
    let mut vertex = |index: usize| {
        let (first, moves) = match index.checked_sub(length + 1) {
            Some(room) => (room % 2 == 1, (0..8).map(|_| somewhere(1 - room % 2)).collect()),
            None if index == length => (false, Vec::new()),
            None if index.is_multiple_of(2) => (true, vec![somewhere(0), index + 1, 0]),
            None => (false, vec![index + 1]),
        };
        Vertex { turn: if first { Player::First } else { Player::Second }, moves, score: 1 }
    };
    let vertices = (0..=length + maze).map(&mut vertex).collect();
    Arc::new(Web { vertices, max_score: 1, loops: true })
}

#[test]
fn the_planner_proves_a_long_forced_line_that_is_past_every_horizon() {
    for (root, threads, score) in [(0, 1, 1), (1, 2, -1)] {
        let mut solver = Solver::new(tightrope(301), Context::new(threads, 1 << 26));
        let analysis = solver.solve(&root, &Request { weak: true, ..Request::default() }).unwrap();
        assert_eq!((analysis.finding.lower, analysis.finding.upper), (score, score));
        assert_eq!((analysis.line[0], &analysis.method[..]), (root + 1, &["proof-numbers"][..]));
    }
}
