use std::collections::BTreeSet;

use fastrand::Rng;
use zermelo_core::{Game, Notation};

use super::{ChessRules, Position};

fn perft(position: &Position, depth: u32) -> u64 {
    let moves = ChessRules.legal_moves(position);
    match depth {
        1 => moves.len() as u64,
        _ => moves.into_iter().map(|mv| perft(&position.play(mv), depth - 1)).sum(),
    }
}

/// The standard positions of the Chess Programming Wiki's "Perft Results".
const STANDARD: [(&str, u32, u64); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, 4_865_609),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5, 15_833_292),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4, 3_894_594),
];

#[test]
fn perft_is_as_published_on_the_standard_positions() {
    assert_eq!(ChessRules.write_position(&ChessRules.start()), STANDARD[0].0);
    for (fen, depth, lines) in STANDARD {
        assert_eq!(perft(&ChessRules.read_position(fen).unwrap(), depth), lines, "{fen}");
    }
}

#[test]
fn moves_and_their_names_are_those_of_cozy_chess_in_random_play() {
    use cozy_chess::util::{display_san_move, display_uci_move};
    let mut random = Rng::with_seed(1);
    for (fen, ..) in STANDARD.into_iter().cycle().take(60) {
        let mut position = ChessRules.read_position(fen).unwrap();
        let mut board: cozy_chess::Board = ChessRules.write_position(&position).parse().unwrap();
        for _ in 0..90 {
            let mut theirs = Vec::new();
            board.generate_moves(|moves| {
                theirs.extend(moves);
                false
            });
            let ours = ChessRules.legal_moves(&position).into_iter();
            assert_eq!(
                BTreeSet::from_iter(ours.map(|mv| ChessRules.write_move(&position, mv))),
                theirs.iter().map(|&mv| display_san_move(&board, mv).to_string()).collect()
            );
            let Some(mv) = random.choice(theirs) else { break };
            let uci = display_uci_move(&board, mv).to_string();
            position = position.play(ChessRules.read_move(&position, &uci).unwrap());
            board.play(mv);
        }
    }
}

#[test]
fn a_position_that_cannot_be_is_refused_by_name() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/K7", "Black has no king"),
        ("k7/8/8/8/8/8/8/KK6", "White has 2 kings"),
        ("k7/8/8/8/8/8/R7/K7 w", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/k7/K7", "next to each other"),
        ("k6P/8/8/8/8/8/8/K7", "can't stand on h8"),
        ("k7/8/8/8/8/8/8/K7 w K", "needs White's king on e1"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "en passant square e6"),
        ("k7/8/8/8/8/8/8/K8", "rank 1 has 9 squares"),
        ("k7/8/K7", "this has 3"),
        ("k7/8/8/8/8/8/8/K7 x", "w or b"),
    ] {
        let error = ChessRules.read_position(fen).unwrap_err().message;
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn a_game_reads_the_same_in_each_way_of_writing_it() {
    let end =
        |list| ChessRules.write_position(&ChessRules.play_list(ChessRules.start(), list).unwrap());
    let expected = end("e4 Nf6 e5 d5 exd6 Nc6 Nf3 e5 Bb5 Be7 O-O");
    for list in [
        "e2e4 g8f6 e4e5 d7d5 e5d6 b8c6 g1f3 e7e5 f1b5 f8e7 e1g1",
        "[White \"A\"]\n1.e4 ♞f6?! {Alekhine} 2. e4-e5 d5 3. exd6 e.p. nc6 4. Ng1-f3 (4. d4) 4... e5 5. Bb5 Be7 6. 0-0 1/2-1/2",
        "[FEN \"r1bqk2r/ppp1bppp/2nP1n2/1B2p3/8/5N2/PPPP1PPP/RNBQK2R w KQkq - 2 6\"] 6. O-O *",
    ] {
        assert_eq!(end(list), expected, "{list}");
    }
    let error = |list| ChessRules.play_list(ChessRules.start(), list).unwrap_err().message;
    assert!(error("d4 d5 Nf3 e6 Nd2").ends_with("could be Nbd2 or Nfd2"));
    assert!(error("e4 d5 d5").contains("White has no pawn that can play"));
    assert!(error("a4 b5 axb5 a6 bxa6 Bb7 axb7 e6 bxa8").contains("as in bxa8=Q"));
}
