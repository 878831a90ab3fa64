use std::sync::atomic::AtomicBool;

use zermelo_core::simd::Scalar;
use zermelo_core::{Bounds, Context, Value};

use super::BestFirst;
use crate::alphabeta::{Allowance, Halt, Task};
use crate::clock::SearchClock;
use crate::limits::UNLIMITED;
use crate::table::TranspositionTable;
use crate::web::Web;

#[test]
fn every_answer_bounds_the_score_in_short_turns_on_several_threads() {
    let mut answers = 0;
    for seed in 0..100 {
        let (game, threads) = (&Web::random(seed, 60, 3, false), 1 + seed as usize % 3);
        let (scores, context) = (game.scores(), Context::new(threads, 1 << 24));
        let (clock, table) =
            (&SearchClock::start(&context), &TranspositionTable::new(1, 1 << 10).unwrap());
        let mut search = BestFirst::new(&context, 1 << 23);
        for (root, vertex) in game.vertices.iter().enumerate().step_by(7) {
            for target in (-2..=3).filter(|_| !vertex.moves.is_empty()) {
                let turn = |_| {
                    let (effort, stores) = (Allowance::new(8), Allowance::new(UNLIMITED));
                    let (root, over) = (&root, AtomicBool::new(false));
                    let task = Task {
                        game,
                        table,
                        endings: &[],
                        clock,
                        busy: None,
                        root,
                        target,
                        effort,
                        stores,
                        over,
                    };
                    Some(search.run(&task, Scalar, threads)).filter(|it| *it != Err(Halt::Paused))
                };
                let Bounds { lower, upper } =
                    Bounds::from_test((0..1000).find_map(turn).unwrap().unwrap(), target);
                assert!(
                    (lower..=upper).contains(&(vertex.turn.view(scores[root]) as Value)),
                    "{seed}"
                );
                answers += 1;
            }
        }
    }
    assert!(answers > 1000);
}
