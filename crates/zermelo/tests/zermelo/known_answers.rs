//! Published results and counts, through the library.

use std::time::Duration;

use zermelo::{
    Algorithm, CostOptions, Game, Order, Outcome, Resources, Setup, Solution, SolveOptions,
};

fn solve_with(game: &str, setup: &Setup, change: impl FnOnce(&mut SolveOptions)) -> Solution {
    let mut options = SolveOptions::default();
    change(&mut options);
    Game::new(game).unwrap().solve(setup, &options, &Resources::default()).unwrap()
}

fn solve(game: &str) -> Solution {
    solve_with(game, &Setup::start(), |_| {})
}

fn score(solution: &Solution) -> i64 {
    solution.verdict.score.unwrap().as_integer().unwrap()
}

fn winning_openings(game: &str) -> String {
    let solution = solve_with(game, &Setup::start(), |options| {
        (options.all_moves, options.weak) = (true, true)
    });
    let wins = solution.moves.unwrap().into_iter().filter(|mv| mv.verdict.outcome == Outcome::Win);
    wins.map(|mv| mv.name).collect::<Vec<_>>().join(" ")
}

fn perft(game: &str, depths: u32) -> Vec<u64> {
    let game = Game::new(game).unwrap();
    (1..=depths)
        .map(|depth| game.perft(&Setup::start(), depth, &Resources::default()).unwrap().nodes)
        .collect()
}

#[test]
fn perft_gives_the_published_counts() {
    assert_eq!(
        perft("tictactoe", 10),
        [9, 72, 504, 3024, 15_120, 54_720, 148_176, 200_448, 127_872, 0]
    );
    assert_eq!(perft("hex:3", 9), [9, 72, 504, 3024, 15_120, 54_720, 146_880, 207_360, 120_960]);
    assert_eq!(perft("othello", 9), [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288]);
    assert_eq!(perft("connect4", 8), [7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234]);
}

#[test]
fn negamax_enters_all_549_946_nodes_of_tictactoe() {
    let solution =
        solve_with("tictactoe", &Setup::start(), |options| options.algorithm = Algorithm::Negamax);
    assert_eq!((solution.nodes, score(&solution), solution.fair), (549_946, 0, Some(true)));
}

#[test]
fn plain_alphabeta_enters_fewer_nodes_than_negamax_and_more_than_the_tuned_search() {
    let plain = solve_with("tictactoe", &Setup::start(), |options| {
        options.algorithm = Algorithm::AlphaBeta
    });
    // The textbook count when a sooner win ranks higher.
    assert_eq!(plain.nodes, 20_866);
    assert!(solve("tictactoe").nodes < 1000);
}

#[test]
fn the_first_player_wins_connect_four_in_41_plies_from_the_centre() {
    let solution = solve("connect4");
    assert_eq!((score(&solution), solution.verdict.distance), (1, Some(41)));
    assert_eq!(
        (solution.best.as_deref(), solution.line.len(), solution.fair),
        (Some("4"), 41, Some(false))
    );
}

/// John Tromp's table.
#[test]
fn other_sizes_of_connect_four_end_as_tromp_found() {
    for size in ["4x4", "4x5", "4x6", "4x9", "5x4", "5x5", "5x6", "7x4", "6x5"] {
        assert_eq!(solve(&format!("connect4:{size}")).verdict.outcome, Outcome::Draw, "{size}");
    }
    for (size, plies) in [("6x4", 24), ("8x4", 32), ("9x4", 36), ("6x6", 36)] {
        let verdict = solve(&format!("connect4:{size}")).verdict;
        assert_eq!((verdict.outcome, verdict.distance), (Outcome::Loss, Some(plies)), "{size}");
    }
}

#[test]
fn white_wins_four_by_four_othello_11_to_3_with_two_squares_empty() {
    assert_eq!(score(&solve("othello:4x4")), -10);
}

/// Uiterwijk and van den Herik, "The Advantage of the Initiative" (2000).
#[test]
fn k_in_a_row_ends_as_published() {
    for (game, outcome) in [
        ("4x3,k=3", 1),
        ("4x4,k=3", 1),
        ("4x4,k=4", 0),
        ("5x5,k=4", 0),
        ("5x5,k=5", 0),
        ("7x7,k=5", 0),
        ("6x5,k=4", 1),
    ] {
        assert_eq!(score(&solve(&format!("mnk:{game}"))), outcome, "{game}");
    }
}

#[test]
fn small_hex_is_won_from_the_short_diagonal() {
    assert_eq!(winning_openings("hex:2"), "b1 a2");
    assert_eq!(winning_openings("hex:3"), "c1 a2 b2 c2 a3");
    assert_eq!(winning_openings("hex:4"), "d1 c2 b3 a4");
}

#[test]
fn the_outcome_of_hex_names_proof_number_search() {
    let solution = solve_with("hex:5", &Setup::start(), |options| options.weak = true);
    assert_eq!(solution.method, ["proof-numbers"]);
}

#[test]
fn the_swap_rule_gives_hex_to_the_second_player() {
    assert_eq!(winning_openings("hex:4,swap=true"), "");
    let after_centre = solve_with("hex:3,swap=true", &Setup::start().play("b2"), |_| {});
    assert_eq!(after_centre.best.as_deref(), Some("swap"));
}

#[test]
fn hex_on_an_oblong_goes_to_the_player_whose_edges_are_closer() {
    assert_eq!((score(&solve("hex:4x3")), score(&solve("hex:3x4"))), (1, -1));
}

#[test]
fn a_win_within_the_depth_is_a_proof() {
    let setup = Setup::start().play("4455");
    let [short, enough] =
        [2, 3].map(|depth| solve_with("connect4", &setup, |options| options.depth = Some(depth)));
    assert_eq!((short.verdict.outcome, short.verdict.depth), (Outcome::Unknown, Some(2)));
    assert_eq!((score(&enough), enough.verdict.distance, enough.line.len()), (18, Some(3), 3));
}

#[test]
fn a_quick_win_on_a_huge_board_is_found_without_a_limit() {
    let open_three = Setup::start().play("j10 a1 k10 a3 l10 a5");
    assert_eq!(solve_with("mnk:19x19,k=5", &open_three, |_| {}).verdict.distance, Some(3));
}

#[test]
fn the_largest_boards_can_be_searched_from_a_small_stack() {
    for game in ["hex:19", "mnk:19x19,k=6", "connect4:16x7"] {
        let time = Some(Duration::from_millis(500));
        assert!(solve_with(game, &Setup::start(), |options| options.time = time).best.is_some());
    }
}

fn cost(width: u32, height: u32, order: Order) -> zermelo::Cost {
    zermelo::cost(&CostOptions::new(width, height, order), &Resources::default()).unwrap()
}

#[test]
fn measured_costs_equal_the_formulas_of_knuth_and_moore() {
    for (width, height, fewest, most) in [
        (2, 1, 2.0, 2.0),
        (3, 4, 17.0, 81.0),
        (4, 5, 79.0, 1024.0),
        (1, 9, 1.0, 1.0),
        (5, 0, 1.0, 1.0),
    ] {
        let (best, worst) = (cost(width, height, Order::Best), cost(width, height, Order::Worst));
        assert_eq!((best.negamax, best.alphabeta, best.fewest as f64), (most, fewest, fewest));
        assert_eq!((worst.negamax, worst.shallow, worst.alphabeta), (most, most, most));
    }
}

#[test]
fn random_costs_grow_at_the_published_rates() {
    // The fourth leaf is needed unless the third is below both of the first two: 4 − 1/3.
    assert!((cost(2, 2, Order::Random).alphabeta - 11.0 / 3.0).abs() < 0.02);
    let mut options = CostOptions::new(2, 14, Order::Random);
    options.trials = Some(500);
    let growth = zermelo::cost(&options, &Resources::default()).unwrap().growth.unwrap();
    assert!((growth.limit - 1.618).abs() < 0.001, "{growth:?}");
    assert!(
        (1.62..1.72).contains(&growth.alphabeta) && (1.84..1.89).contains(&growth.shallow),
        "{growth:?}"
    );
}
