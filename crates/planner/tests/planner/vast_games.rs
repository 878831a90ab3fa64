//! Games with more moves than could be listed, or more plies than any horizon.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::bids::Bids;
use zermelo_core::Context;
use zermelo_planner::typed::Solver;
use zermelo_planner::{Algorithm, Analysis, Error, Request};
use zermelo_search::{Failure, perft};

const VAST: i64 = 1 << 50;

fn solve(game: Bids, request: Request) -> Result<Analysis<i64>, Error> {
    let context = Context { stop: Arc::clone(&game.alarm.1), ..Context::new(2, 1 << 24) };
    Solver::new(Arc::new(game), context).solve(&(0, 0), &request)
}

#[test]
fn a_loss_is_not_proved_while_moves_are_left_out() {
    for loops in [false, true] {
        let game = Bids { loops, ..Bids::new(VAST, 1, |bid| if bid == VAST - 1 { 1 } else { -1 }) };
        let finding =
            solve(game, Request { depth: Some(2), ..Request::default() }).unwrap().finding;
        assert_eq!((finding.lower, finding.upper, finding.distance), (-1, 1, None));
        assert_eq!(finding.estimate.unwrap().score, -1.0);
    }
}

#[test]
fn a_win_among_the_moves_tried_is_proved() {
    let game = Bids::new(VAST, 1, |bid| if bid == 777 { 1 } else { -1 });
    let Analysis { finding, line, .. } = solve(game, Request::default()).unwrap();
    assert_eq!((finding.lower, finding.distance, line), (1, Some(1), vec![777]));
}

#[test]
fn every_search_gives_a_move_when_it_is_stopped_or_has_no_time() {
    for algorithm in [Algorithm::Tuned, Algorithm::AlphaBeta, Algorithm::Negamax] {
        for (loops, time) in [(true, None), (true, Some(0)), (false, Some(0)), (false, Some(9999))]
        {
            let alarm = (150_000, Arc::default());
            let game = Bids { loops, alarm, ..Bids::new(VAST, 40, i64::signum) };
            let request =
                Request { algorithm, time: time.map(Duration::from_secs), ..Request::default() };
            let analysis = solve(game, request).unwrap();
            assert!(analysis.finding.estimate.is_some() && !analysis.line.is_empty());
        }
    }
}

#[test]
fn playouts_estimate_a_win_that_lies_past_the_deepest_horizon() {
    let game = Bids { alarm: (4_000_000, Arc::default()), ..Bids::new(1, 1200, |_| 1) };
    let request = Request { time: Some(Duration::MAX), ..Request::default() };
    let Analysis { finding, line, .. } = solve(game, request).unwrap();
    let estimate = finding.estimate.unwrap();
    assert_eq!((finding.lower, finding.upper), (0, 1), "a fortress shows that it is not lost");
    assert!(estimate.playouts > 0 && estimate.score > 0.0 && !line.is_empty(), "{estimate:?}");
}

#[test]
fn all_moves_are_refused_past_a_hundred_thousand() {
    let request = Request { all_moves: true, ..Request::default() };
    let listed = |width| solve(Bids::new(width, 1, i64::signum), request);
    assert_eq!(listed(100_000).unwrap().moves.len(), 100_000);
    assert!(matches!(listed(100_001), Err(Error::Search(Failure::TooManyMoves))));
    assert!(matches!(listed(VAST), Err(Error::Search(Failure::TooManyMoves))));
}

#[test]
fn perft_counts_a_ply_that_is_too_wide_to_divide() {
    let game = Bids::new(300, 9, i64::signum);
    assert_eq!(perft(&game, &(0, 0), 3, &Context::new(2, 0)).unwrap(), 27_000_000);

    let game = Bids::new(VAST, 9, i64::signum);
    let context = Context { stop: Arc::clone(&game.alarm.1), ..Context::new(1, 0) };
    game.alarm.1.store(true, Relaxed);
    assert!(matches!(perft(&game, &(0, 0), 5, &context), Err(Failure::Interrupted)));
    assert!(game.played.load(Relaxed) <= 1 << 16);
}
