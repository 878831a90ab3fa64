use zermelo_core::{Context, Evaluator, Game, Notation};

use super::*;
use crate::bits::Wide;
use crate::testing::{Network, solve};

fn base<B: Bits>(base: u32) -> Placing<B, Figures<B>> {
    game(Hexagon { base }, false)
}

/// Whether X wins with these stones on base 5, whichever of them comes last and however the board
/// is turned.
fn wins(stones: &str, enemies: &str) -> bool {
    let (game, grid) = (base::<u128>(5), Hexagon { base: 5 }.grid());
    let cells = |names: &str| -> Vec<_> {
        names.split_whitespace().map(|name| grid.read_square(name).unwrap()).collect()
    };
    let (stones, enemies) = (cells(stones), cells(enemies));
    let mut verdicts = Vec::new();
    for &last in &stones {
        let letter = |cell| match (stones.contains(&cell) && cell != last, enemies.contains(&cell))
        {
            (true, _) => 'X',
            (_, true) => 'O',
            _ => '.',
        };
        let row = |y| Hexagon { base: 5 }.columns(y).map(|x| letter((x, y))).collect();
        let text = (0..9).map(row).collect::<Vec<String>>().join("/") + " X";
        // The other stones may have won already.
        let Ok(before) = game.read_position(&text) else { continue };
        let after = game.play_list(before, &grid.write_square(last.0, last.1)).unwrap();
        verdicts.push(game.score(&after));
        let image = |symmetry| game.unpack(&game.key(&game.transform(&after, symmetry)));
        verdicts.extend((0..12).map(|symmetry| game.score(&image(symmetry))));
    }
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{stones:?}");
    verdicts[0] == Some(1)
}

const AROUND_E5: &str = "d4 e4 f5 f6 e6 d5";

#[test]
fn a_ring_may_hold_an_empty_cell_or_either_sides_stone() {
    assert!(wins(AROUND_E5, ""));
    assert!(wins(AROUND_E5, "e5"));
    assert!(wins(&format!("{AROUND_E5} e5"), ""));
}

#[test]
fn a_ring_may_be_large_or_lie_along_the_rim() {
    let around_two = "d4 e4 f4 g5 g6 f6 e6 d5";
    assert!(wins(around_two, ""));
    assert!(wins(&format!("{around_two} e5"), "f5"));
    assert!(wins("c3 d3 e3 f4 g5 g6 g7 f7 e7 d6 c5 c4", "e5 d4"));
    assert!(wins("b1 c1 d2 d3 c3 b2", ""));
}

#[test]
fn a_gap_a_clump_or_the_rim_closes_no_ring() {
    assert!(!wins("d4 e4 f5 f6 e6", "d5"));
    assert!(!wins("d4 e4 f5 f6 e6 e5", ""));
    assert!(!wins("c4 d4 e4 f4 d5 e5 f5 g5", ""));
    assert!(!wins("b1 c2 d2 d1", "c1"));
    // These touch in the grid's other diagonal, which is no link.
    assert!(!wins("e4 f4 f5 e6 d6 d5", ""));
}

#[test]
fn a_bridge_joins_any_two_corners() {
    assert!(wins("a1 b1 c1 d1 e1", ""));
    assert!(wins("a1 b2 c3 d4 e5 f5 g5 h5 i5", ""));
    assert!(wins("a1 b2 c3 d4 e5 f6 g7 h8 i9", ""));
    assert!(!wins("a1 b1 d1 e1", "c1"));
}

#[test]
fn a_fork_joins_three_sides() {
    assert!(wins("a2 b2 b1 c2 d2 e2 f2", ""));
    assert!(wins("c1 c2 c3 c4 c5 c6 c7 d5 e5 f5 g5 h6 i7", ""));
    assert!(!wins("a2 b2 b1 c1 d1 a3", ""));
}

#[test]
fn a_corner_belongs_to_no_side() {
    assert!(!wins("a2 b2 c2 d2 d1 e1", ""));
    assert!(!wins("a1 b2 c2 d2 e2 f2", ""));
}

#[test]
fn base_two_has_the_published_perft() {
    let game = base::<u64>(2);
    let perft = |depth| zermelo_search::perft(&game, &game.start(), depth, &Context::new(1, 0));
    let counts: Vec<u64> = (1..=7).map(|depth| perft(depth).unwrap()).collect();
    assert_eq!(counts, [7, 42, 210, 600, 1296, 288, 72]);
}

/// OpenSpiel's text of a state marks the last move. So of its 910 states, 452 of them leaves, all
/// but the start are moves of our network.
#[test]
fn base_two_has_openspiels_states() {
    let game = base::<u64>(2);
    let network = Network::explore(&game);
    let moves = network.successors.concat();
    let last = moves.iter().filter(|&&next| network.successors[next].is_empty());
    assert_eq!((1 + moves.len(), last.count()), (910, 452));
}

#[test]
fn exactly_the_corners_win_bases_two_and_three() {
    for (size, corners) in [(2, "a1 b1 a2 c2 b3 c3"), (3, "a1 c1 a3 e3 c5 e5")] {
        let game = base::<u64>(size);
        let moves = solve(base::<u64>(size), true).moves;
        let winning = moves.iter().filter(|(_, finding)| finding.lower > 0);
        let names: Vec<_> = winning.map(|&(mv, _)| game.write_move(&game.start(), mv)).collect();
        assert_eq!(names.join(" "), corners);
    }
}

#[test]
fn base_ten_has_271_cells_and_no_evaluation() {
    let game = base::<Wide>(10);
    assert_eq!(game.legal_moves(&game.start()).len(), 271);
    assert!(!game.has_evaluation());
    let ring = game.play_list(game.start(), "q17 a1 r17 a3 s18 a5 s19 a7 r19 c1 q18").unwrap();
    assert_eq!(game.score(&ring), Some(1));
}

#[test]
fn a_swap_takes_the_stone_where_it_stands() {
    let game = game::<u64>(Hexagon { base: 2 }, true);
    for moves in ["b1 swap", "b1 b1"] {
        let position = game.play_list(game.start(), moves).unwrap();
        assert_eq!(game.write_position(&position), ".O/.../.. X");
    }
}

#[test]
fn rows_may_be_padded_and_errors_name_the_place() {
    let game = base::<u64>(2);
    let read = |text| game.read_position(text).map(|position| game.write_position(&position));
    assert_eq!(read("X.#/.../#.O").unwrap(), "X./.../.O X");
    assert_eq!(read("X../.../.O").unwrap_err().message, "row 1 from the top has 3 cells, not 2");
    assert!(read("X./.#./.O").unwrap_err().message.starts_with("cell 2 of row 2"));
    let off = game.read_move(&game.start(), "a3").unwrap_err();
    assert_eq!(off.message, "a3 is off the board; its row runs from b3 to c3");
}
