use zermelo_core::{Game, Notation};

use super::{Board, CheckersRules, Position};

fn perft(rules: &CheckersRules, position: &Position, depth: u32) -> u64 {
    let mut lines = 0;
    rules.for_each_move(position, |mv| {
        lines += if depth == 1 { 1 } else { perft(rules, &rules.play(position, mv), depth - 1) };
    });
    lines
}

#[test]
fn perft_is_as_published() {
    let rules = CheckersRules { board: Board::new(8) };
    let lines = [7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564];
    for (depth, lines) in (1..).zip(lines) {
        assert_eq!(perft(&rules, &rules.start(), depth), lines);
    }
}

#[test]
fn a_king_may_jump_round_to_its_own_square_and_a_man_stops_when_crowned() {
    let rules = CheckersRules { board: Board::new(8) };
    let names = |fen| {
        let position = rules.read_position(fen).unwrap();
        let moves = rules.legal_moves(&position).into_iter();
        moves.map(|mv| rules.write_move(&position, mv)).collect::<Vec<_>>()
    };
    assert_eq!(names("B:W14,15,22,23:BK10"), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_eq!(names("B:W26,27:B22"), ["22x31"]);
    assert_eq!(names("B:W26,27:BK22"), ["22x31x24"]);
}

#[test]
fn a_game_reads_the_same_in_each_way_of_writing_it() {
    let rules = CheckersRules { board: Board::new(8) };
    let play = |list| rules.play_list(rules.start(), list).map(|end| rules.write_position(&end));
    let expected = "B:W18,21,23,24,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12";
    for list in [
        "11-15 22-18 15x22 25x18",
        "[Event \"Single Corner\"]\r\n[Result \"1/2-1/2\"]\r\n\r\n1. 11-15 22-18 {forces} 2.15-22 25:18! 1/2-1/2",
        "[FEN \"W:W21,23-32:B1-10,12,22.\"] 2... 25x18 *",
    ] {
        assert_eq!(play(list).unwrap(), expected, "{list}");
    }
    assert!(play("11-15 22-18 9-13").unwrap_err().message.ends_with("Black must take: 15x22"));
    assert!(play("22-18").unwrap_err().message.ends_with("has no piece on 22"));
    for (fen, cause) in [("B:W1:B2", "write K1"), ("B:W9:B9", "twice"), ("B:W33:B1", "1 to 32")] {
        assert!(rules.read_position(fen).unwrap_err().message.contains(cause), "{fen}");
    }
}
