//! The game ends each search by its count of moves, so no test depends on the clock.

#[path = "../../tests/common/bids.rs"]
mod bids;

use std::ops::ControlFlow;
use std::sync::Arc;

use zermelo_core::{Context, Evaluator, Game, Knowledge, Playable, Player, Score};

use self::bids::Bids;
use super::playout::START;
use super::*;
use crate::web::Web;

const PLAN: Plan = Plan {
    weak: false,
    threads: 1,
    memory: 1 << 24,
    seed: 1,
    max_playouts: u64::MAX,
    max_plies: 1000,
};

fn trees<G: Playable>(
    game: &Arc<G>,
    clock: &SearchClock,
    root: &G::Position,
    plan: Plan,
) -> MonteCarlo {
    let new_stack = || <dyn SearchStack>::of(Arc::clone(game));
    MonteCarlo::new(&new_stack, clock, game.key(root).as_ref(), plan, None).unwrap()
}

/// The moves of the line.
fn moves(sampled: &Sampled) -> Vec<usize> {
    sampled.line.iter().map(|name| name.parse().unwrap()).collect()
}

/// Searches until `moves` have been played, and says how many were.
fn sample(mut game: Bids, moves: u64, plan: Plan) -> (Option<Sampled>, u64) {
    let context = Context::new(plan.threads, plan.memory);
    game.alarm = (moves, Arc::clone(&context.stop));
    let (game, clock) = (Arc::new(game), SearchClock::start(&context));
    let sampled = trees(&game, &clock, &game.start(), plan).grow(&clock);
    (sampled, game.played.load(Relaxed))
}

fn grown<G: Playable>(game: &Arc<G>, clock: &SearchClock, memory: usize, steps: usize) -> Tree {
    let mut stack = <dyn SearchStack>::of(Arc::clone(game));
    let root = stack.set(ROOT, game.key(&game.start()).as_ref());
    let moves = draw(&mut *stack, ROOT, 0, &mut Rng::with_seed(0));
    let dice = Dice::new(Rng::with_seed(1), None, 1000);
    let mut tree = Tree::new(stack, clock, (root, moves), memory, dice).unwrap();
    (0..steps).for_each(|_| tree.step(clock).unwrap());
    tree
}

#[test]
fn a_graph_without_loops_is_proved_with_a_best_line() {
    let context = Context::new(1, 1 << 24);
    for seed in 0..400 {
        let web = Arc::new(Web::random(seed, 60, [1, 9][seed as usize % 2], false));
        let plan = Plan { threads: 1 + seed as usize % 3, seed, ..PLAN };
        let clock = SearchClock::start(&context);
        let sampled = trees(&web, &clock, &0, plan).grow(&clock).unwrap();
        let scores = web.scores();
        assert_eq!(sampled.bounds, Bounds::exactly(web.turn(&0).view(scores[0]) as i32));
        assert!(moves(&sampled).iter().all(|&at| scores[at] == scores[0]), "seed {seed}");
    }
}

#[test]
fn bounds_are_sound_under_repetition_and_a_win_never_returns_to_the_root() {
    let (context, mut wins) = (Context::new(1, 0), 0);
    for seed in 0..300 {
        let (web, clock) = (Arc::new(Web::random(seed, 25, 3, true)), SearchClock::start(&context));
        let sampled = combine(&mut [grown(&web, &clock, 1 << 20, 300)]).unwrap();
        let (mut web, bounds, line) =
            (Arc::into_inner(web).unwrap(), sampled.bounds, moves(&sampled));
        let (mover, lower) = (web.turn(&0), bounds.lower.into());
        assert!((lower..=bounds.upper.into()).contains(&mover.view(web.scores()[0])));
        assert!(mover.view(web.scores()[line[0]]) >= lower);
        if lower > 0 {
            web.vertices[0].moves = vec![line[0]];
            assert!(web.forcing(mover, lower)[0].is_some(), "seed {seed}");
            wins += 1;
        }
    }
    assert!(wins > 30);
}

#[test]
fn playouts_favour_a_high_bid_and_the_side_that_has_one_more() {
    for threads in [1, 3] {
        let (sampled, _) = sample(Bids::new(9, 15, i64::signum), 400_000, Plan { threads, ..PLAN });
        let sampled = sampled.unwrap();
        let (bounds, estimate, line) = (sampled.bounds, sampled.estimate, moves(&sampled));
        assert_eq!(bounds, Bounds::new(-1, 1));
        assert!(line[0] >= 7 && estimate.score > 0.3 && estimate.score < 1.0, "{estimate:?}");
    }
}

#[test]
fn the_seed_decides_the_result() {
    let run = |seed| {
        let sampled =
            sample(Bids::new(9, 15, i64::signum), 20_000, Plan { seed, ..PLAN }).0.unwrap();
        (sampled.estimate, sampled.line)
    };
    assert_eq!(run(5), run(5));
    assert_ne!(run(5), run(6));
}

#[test]
fn a_stop_ends_a_playout_at_its_next_ply() {
    let (sampled, played) = sample(Bids::new(2, 900, i64::signum), 50, PLAN);
    assert!(sampled.is_none());
    assert_eq!(played, 50);
}

#[test]
fn a_playout_that_is_cut_off_scores_nothing_and_proves_nothing() {
    let sampled = sample(Bids::new(2, i64::MAX, |_| 1), 50_000, PLAN).0.unwrap();
    assert_eq!((sampled.bounds, sampled.estimate.score), (Bounds::new(-1, 1), 0.0));
    assert!(sampled.estimate.playouts > 40);
}

#[test]
fn a_sample_of_the_moves_proves_no_loss() {
    let lost = |width| sample(Bids::new(width, 1, |_| -1), u64::MAX, PLAN).0.unwrap().bounds.upper;
    assert_eq!(lost(512), -1);
    assert!(lost(513) >= 1 && lost(1 << 50) >= 1);

    // The same holds of the opponent's replies.
    let sampled = sample(Bids::new(600, 2, |_| 1), 400_000, PLAN).0.unwrap();
    assert_eq!((sampled.bounds.lower, sampled.estimate.score), (-1, 1.0));
}

#[test]
fn a_full_tree_stops_growing_and_plays_on() {
    let (game, context) = (Arc::new(Bids::new(20, 12, i64::signum)), Context::new(1, 0));
    let clock = SearchClock::start(&context);
    let bytes = |memory| grown(&game, &clock, memory, 20_000).bytes();
    assert!(bytes(1 << 18) <= 1 << 18 && bytes(1 << 30) > 1 << 20);
}

#[test]
fn a_search_in_steps_equals_one_in_a_single_run() {
    let (game, plan) =
        (Arc::new(Bids::new(9, 15, i64::signum)), Plan { max_playouts: 500, ..PLAN });
    let mut clock = SearchClock::start(&Context::new(1, 1 << 26));
    let whole = trees(&game, &clock, &(0, 0), plan).grow(&clock).unwrap();
    let mut trees = trees(&game, &clock, &(0, 0), plan);
    let steps = (0..100).filter_map(|_| {
        clock.work_limit = clock.work() + 2000;
        trees.grow(&clock)
    });
    let steps: Vec<_> = steps.map(|step| (step.estimate, step.line)).collect();
    assert!(steps[0].0.playouts < 100);
    assert_eq!(steps[99], (whole.estimate, whole.line));
}

#[test]
fn the_luckiest_of_many_even_moves_is_not_taken_for_a_win() {
    let coin = |lead: i64| if lead % 2 == 0 { 1 } else { -1 };
    let estimate = sample(Bids::new(300, 100, coin), 200_000, PLAN).0.unwrap().estimate;
    assert!(estimate.playouts > 600 && estimate.score.abs() < 0.4, "{estimate:?}");
}

/// Four in a row on 6x6, whose moves may have ids. A row takes seven bits.
struct Rows {
    has_ids: bool,
}

const CELLS: u64 = 0x3f * 0x8_1020_4081;

impl Game for Rows {
    /// The stones of X and of O.
    type Position = [u64; 2];
    type Move = u16;
    type Key = [u64; 2];

    const CAN_LOOP: bool = false;

    fn start(&self) -> [u64; 2] {
        [0; 2]
    }

    fn turn(&self, [x, o]: &[u64; 2]) -> Player {
        if x.count_ones() == o.count_ones() { Player::First } else { Player::Second }
    }

    fn moves<B>(&self, at: &[u64; 2], visit: impl FnMut(u16) -> ControlFlow<B>) -> ControlFlow<B> {
        let empty = if self.score(at).is_some() { 0 } else { CELLS & !(at[0] | at[1]) };
        (0..42).filter(|cell| empty >> cell & 1 == 1).try_for_each(visit)
    }

    fn play(&self, at: &[u64; 2], cell: u16) -> [u64; 2] {
        let mut next = *at;
        next[self.turn(at) as usize] |= 1 << cell;
        next
    }

    fn score(&self, &[x, o]: &[u64; 2]) -> Option<Score> {
        let has = |it: u64| {
            [1, 6, 7, 8].iter().any(|by| it & it >> by & it >> (2 * by) & it >> (3 * by) != 0)
        };
        (has(x) || has(o) || x | o == CELLS).then(|| Score::from(has(x)) - Score::from(has(o)))
    }

    fn key(&self, at: &[u64; 2]) -> [u64; 2] {
        *at
    }

    fn unpack(&self, key: &[u64; 2]) -> [u64; 2] {
        *key
    }
}

impl Evaluator for Rows {
    fn move_id(&self, _at: &[u64; 2], cell: u16) -> u16 {
        if self.has_ids { cell + 1 } else { 0 }
    }
}

impl Knowledge for Rows {}

numbered_moves!(Rows);

/// How many of 200 playouts X wins within `plies`. They learn nothing from their results.
fn quick_wins(from: [u64; 2], plies: u32) -> usize {
    let mut stack = <dyn SearchStack>::of(Arc::new(Rows { has_ids: true }));
    let clock = SearchClock::start(&Context::new(1, 0));
    let mut dice = Dice::new(Rng::with_seed(3), Some(Policy::new()), plies);
    let mut play_out = || {
        let status = stack.set(START, &from);
        dice.play_out(&mut *stack, &clock, status, 0)
    };
    (0..200).filter(|_| play_out() == Ok(1)).count()
}

#[test]
fn once_a_playout_has_found_a_win_at_once_the_rest_take_it() {
    // One of 30 moves completes the row.
    assert!(quick_wins([0b111, 0b10101 << 35], 1) > 100);
}

#[test]
fn a_playout_blocks_one_threat_but_not_two() {
    assert_eq!(quick_wins([0b111, 0b10001 << 35], 2), 0);
    assert!(quick_wins([0b1110, 0b10001 << 35], 3) > 100);
}

#[test]
fn a_search_that_learns_by_ids_beats_one_with_twice_the_playouts() {
    let clock = SearchClock::start(&Context::new(1, 1 << 26));
    let result = |seed: u64| {
        let (mut at, learner) = ([0; 2], [Player::First, Player::Second][seed as usize % 2]);
        let referee = Rows { has_ids: false };
        loop {
            if let Some(score) = referee.score(&at) {
                return learner.view(score);
            }
            let has_ids = referee.turn(&at) == learner;
            let plan = Plan { seed, max_playouts: if has_ids { 100 } else { 200 }, ..PLAN };
            let sampled = trees(&Arc::new(Rows { has_ids }), &clock, &at, plan).grow(&clock);
            at = referee.play(&at, moves(&sampled.unwrap())[0] as u16);
        }
    };
    let lead: Score = (0..40).map(result).sum();
    assert!(lead >= 16, "{lead}");
}
