//! What each word means, on boards small enough to work out by hand.

use zermelo_core::{Game, Notation};

use crate::{LAST_MOVE, after, game, moves, score, with};

#[test]
fn places_name_the_cells_that_the_manual_says() {
    let (square, hexagon) = (r#"size = "4x3""#, r#"shape = "hexagon", size = 2"#);
    let triangle = r#"shape = "triangle", size = 4"#;
    for (board, place, cells) in [
        (square, "near", "a1 b1 c1 d1"),
        (square, "far 2 in dark", "a3 b2 c3 d2"),
        (square, "left $width / 2 - 1", "a1 a2 a3"),
        (square, "all except edge", "b2 c2"),
        (square, "centre corners", "a1 a3 b2 c2 d1 d3"),
        (square, "b1:c2 except light", "b2 c1"),
        (square, "row 2 in column d, a1", "d2"),
        (square, "top-right 2", "c2 c3 d2 d3"),
        (r#"size = 2, holes = "a1""#, "bottom", "b1"),
        (hexagon, "top-left", "a1 a2"),
        (hexagon, "bottom-right", "c2 c3"),
        (hexagon, "all except corners", "b2"),
        (triangle, "right", "a1 b2 c3 d4"),
        (triangle, "centre corners", "a1 a4 b3 d4"),
    ] {
        let rule = format!(r#"move = [{{ type = "place", to = "{place}" }}]"#);
        assert_eq!(moves(&with(board, &[&rule]), ""), cells, "{place}");
    }
}

#[test]
fn pieces_travel_as_their_rules_say() {
    let board = "..O./..../O.X./..X. X";
    for (rule, expected) in [
        (r#"type = "step", directions = "forward""#, "c2-c3"),
        (r#"type = "step", directions = "knight", from = "near""#, "c1-b3 c1-d3"),
        (r#"type = "slide", directions = ["up", "left"], onto = "enemy""#, "c2xa2 c2xc4"),
        (r#"type = "slide", directions = "orthogonal", distance = 2"#, "c1-a1"),
        (r#"type = "slide", directions = "left", distance = "furthest""#, "c1-a1 c2-b2"),
        (r#"type = "jump", over = "own""#, "c1-c3"),
        (r#"type = "jump", over = "empty", onto = "enemy""#, "c2xa2 c2xc4"),
        (r#"type = "fly", from = "c1", to = "far""#, "c1-a4 c1-b4 c1-d4"),
        (r#"type = "remove""#, "xa2 xc4"),
        (r#"type = "remove", whose = ["own", "enemy"], beside = "own""#, "xc1 xc2"),
        (r#"type = "place", beside = "enemy", not_beside = "own""#, "a1 a3 b4 d4"),
        (r#"type = "drop""#, "1 2 4"),
        (r#"type = "pass""#, "pass"),
    ] {
        let game = with("size = 4", &[&format!("move = [{{ {rule} }}]")]);
        assert_eq!(moves(&game, board), expected, "{rule}");
    }
}

#[test]
fn each_hexagonal_board_has_six_neighbours_round_a_cell() {
    let step = r#"move = [{ type = "step" }]"#;
    let rhombus = with(r#"shape = "rhombus", size = 3"#, &[step]);
    assert_eq!(moves(&rhombus, ".../.X./... X"), "b2-a2 b2-a3 b2-b1 b2-b3 b2-c1 b2-c2");
    let hexagon = with(r#"shape = "hexagon", size = 2"#, &[step]);
    assert_eq!(moves(&hexagon, "../.X./.. X"), "b2-a1 b2-a2 b2-b1 b2-b3 b2-c2 b2-c3");
    assert_eq!((rhombus.symmetries(), hexagon.symmetries()), (4, 12));
}

#[test]
fn a_slide_follows_a_ring_round_its_corners() {
    let ring = r#"shape = "graph", lines = "a1 b1 b2 a2 a1""#;
    let game = with(ring, &[r#"move = [{ type = "slide", distance = 2 }]"#]);
    assert_eq!(moves(&game, "../XO X"), "a1-b2");
}

#[test]
fn two_rules_that_give_one_move_give_it_once() {
    let game = with("size = 2", &[r#"move = [{ type = "step" }, { type = "fly" }]"#]);
    assert_eq!(moves(&game, "../X. X"), "a1-a2 a1-b1 a1-b2");
}

#[test]
fn captures_take_or_flip_what_their_rules_say() {
    for (capture, mv, expected) in [
        (r#"type = "enclose""#, "c1", "X.XOOX O"),
        (r#"type = "enclose", length = 2"#, "c1", "XOX..X O"),
        (r#"type = "enclose", length = "any", flips = true"#, "c1", "XXXXXX O"),
        (r#"type = "touch""#, "c1", "X.X.OX O"),
        (r#"type = "touch", directions = "left", flips = true"#, "c1", "XXXOOX O"),
        (r#"type = "touch", when = "pieces > 2""#, "c1", "XOXOOX O"),
        (r#"type = "line", length = 1"#, "c1xe1", "XOXO.X O"),
    ] {
        let game = with(r#"size = "6x1""#, &[&format!("capture = [{{ {capture} }}]")]);
        assert_eq!(after(&game, "XO.OOX X", mv), expected, "{capture}");
    }
}

#[test]
fn a_chain_goes_on_as_the_rules_say() {
    let (board, jump) = (r#"size = "7x1""#, r#"move = [{ type = "jump" }, { type = "step" }]"#);
    let chains = |word: &str| with(board, &[jump, &format!(r#"play = {{ chains = "{word}" }}"#)]);
    assert_eq!(after(&chains("none"), "XO.O..O", "a1xc1"), "..XO..O O");
    assert_eq!(moves(&chains("compulsory"), "..XO..O X chain=c1"), "c1xe1");
    assert_eq!(moves(&chains("optional"), "..XO..O X chain=c1"), "c1xe1 pass");
    assert_eq!(after(&chains("compulsory"), "XO.O..O", "a1xc1xe1"), "....X.O O");
    assert_eq!(after(&chains("optional"), "XO.O..O", "a1xc1 g1-f1"), "..XO.O. X");
}

#[test]
fn a_captive_goes_to_a_reserve_as_it_was_before_promotion() {
    let rules = [
        r#"piece = [{ name = "pawn", start = "near 2", promotes = "far", becomes = "king" }, { name = "king" }]"#,
        r#"move = [{ type = "place" }, { type = "step", onto = ["empty", "enemy"] }]"#,
    ];
    for (captives, reserves) in [("kept", "0,0/1,0"), ("returned", "1,0/0,0")] {
        let play = format!(r#"play = {{ captives = "{captives}" }}"#);
        let game = with(r#"size = "2x4""#, &[rules[0], rules[1], &play]);
        let start = ".O/X./../.. X reserve=0,0/0,0";
        assert_eq!(after(&game, start, "a3-a4"), "KO/../../.. O reserve=0,0/0,0");
        assert_eq!(after(&game, start, "a3-a4 b4xa4"), format!("O./../../.. X reserve={reserves}"));
    }
}

#[test]
fn a_placement_names_its_kind_and_uses_up_the_reserve() {
    let game = with(
        r#"size = "2x1""#,
        &[r#"piece = [{}, { name = "king", reserve = { X = 1, O = 0 } }]"#],
    );
    assert_eq!(moves(&game, ""), "K@a1 K@b1 X@a1 X@b1");
    assert_eq!(after(&game, "", "k@a1"), "K. O reserve=0/0");
    assert_eq!(moves(&game, "K."), "X@b1");
}

#[test]
fn an_extra_turn_needs_its_cause_and_a_move_to_make() {
    let rules =
        [r#"move = [{ type = "place", again = "capture" }]"#, r#"capture = [{ type = "touch" }]"#];
    let game = with(r#"size = "4x1""#, &rules);
    assert_eq!(after(&game, "O... X", "b1"), ".X.. X");
    assert_eq!(after(&game, "O... X", "c1"), "O.X. O");
    let game = with(r#"size = "2x1""#, &[r#"move = [{ type = "place", again = true }]"#]);
    assert_eq!((after(&game, "", "a1 b1"), score(&game, "", "a1 b1")), ("XX O".into(), Some(1)));
}

#[test]
fn every_goal_and_its_misere_decide_the_game() {
    for (goal, winning) in [
        (r#"type = "line", length = 3, not_within = "near""#, "a1 a3 b1 b3 c1 a2 b2 c2 c3"),
        (r#"type = "pattern", patterns = "a1 b1 a2""#, "c3 a1 b3 a3 c2"),
        (r#"type = "pattern", patterns = "a1 b2", copies = "shifted""#, "b2 a1 a3 c1 c3"),
        (r#"type = "pattern", patterns = "a1 b1", copies = "none""#, "b1 a2 c1 b2 a1"),
        (r#"type = "connect", places = ["top", "bottom"]"#, "a1 a2 b2 b3 c3"),
        (r#"type = "connect", places = ["a1", "c1", "c3"], number = 2"#, "a1 a2 c1 a3 b2"),
        (r#"type = "reach", place = "far", number = 2"#, "a3 a1 b2 b3 c3"),
        (r#"type = "reach", place = "centre", number = "all""#, "b2"),
        (r#"type = "count", when = "stones in corners * 2 - enemy pieces >= 3""#, "a1 b2 c3"),
        (r#"type = "last-move""#, "a1 a2 a3 b1 b2 b3 c1 c2 c3"),
        (r#"type = "most", count = "pieces in corners""#, "a1 a2 a3 b1 b2 b3 c1 c2 c3"),
    ] {
        for (result, expected) in [("win", 1), ("lose", -1), ("draw", 0)] {
            let game =
                with("size = 3", &[&format!(r#"goal = [{{ {goal}, result = "{result}" }}]"#)]);
            assert_eq!(score(&game, "", winning), Some(expected), "{goal}");
        }
    }
}

#[test]
fn endless_play_ends_as_a_goal_says() {
    let rules = [r#"piece = [{ start = "near" }]"#, r#"move = [{ type = "step" }]"#];
    let limited = |goals: &str| with(r#"size = "1x4""#, &[rules[0], rules[1], goals]);
    let game = limited(r#"goal = [{ type = "count", when = "moves >= 4", player = "O" }]"#);
    assert_eq!(score(&game, "", "a1-a2 a4-a3 a2-a1"), None);
    assert_eq!(score(&game, "", "a1-a2 a4-a3 a2-a1 a3-a4"), Some(-1));
    assert!(!game.may_loop() && limited(LAST_MOVE).may_loop());
    let game = limited(
        r#"goal = [{ type = "count", when = "quiet moves = 1", result = "end" },
                   { type = "most", count = { X = "pieces + 3", O = "pieces" }, margin = true }]"#,
    );
    assert_eq!(score(&game, "", "a1-a2"), Some(3));
}

#[test]
fn a_stuck_player_passes_only_while_the_other_can_move() {
    let rules = [r#"piece = [{ reserve = { X = 2, O = 0 } }]"#, r#"play = { stuck = "pass" }"#];
    let game = with(r#"size = "3x1""#, &rules);
    assert_eq!(moves(&game, "X.. O"), "pass");
    assert_eq!(score(&game, "", "a1 b1"), Some(1));
}

#[test]
fn a_swap_exchanges_the_rules_if_no_mirror_can() {
    let goal = r#"goal = [{ type = "reach", place = { X = "a1 b1", O = "c1" }, number = { X = 2, O = 1 } }]"#;
    let game = with(r#"size = "4x1""#, &[goal, "play = { swap = true }"]);
    assert_eq!(after(&game, "", "a1 swap"), "O... X swap=made");
    assert_eq!(score(&game, "", "a1 swap c1"), Some(1));
    assert_eq!(score(&game, "", "a1 swap d1 b1"), Some(-1));
    assert!(game.play_list(game.start(), "a1 d1 swap").is_err());
}

#[test]
fn oware_captures_backwards_and_feeds() {
    let rules = [
        r#"move = [{ type = "sow", skip = true, feed = true }]"#,
        r#"capture = [{ type = "seeds", number = [2, 3], backwards = true }]"#,
    ];
    let game = with(r#"shape = "pits", size = 3, seeds = 4"#, &rules);
    assert_eq!(after(&game, "0,0,3:0/4,1,2:0", "3"), "0,0,0:5/5,0,0:0 O");
    assert_eq!(after(&game, "7,0,0:0/3,3,3:0", "1"), "0,2,2:0/4,4,4:0 O");
    assert_eq!(moves(&game, "2,2,0:0/0,0,0:0"), "2");
}

#[test]
fn symmetries_are_those_that_every_rule_keeps() {
    let line = r#"goal = [{ type = "line", length = 2 }]"#;
    for (board, rule, symmetries) in [
        ("size = 3", line, 8),
        (r#"size = "4x3""#, line, 4),
        (r#"size = 3, holes = "a1""#, line, 2),
        ("size = 3", r#"move = [{ type = "drop" }]"#, 2),
        ("size = 3", r#"move = [{ type = "place", when = "pieces in b1 c1 = 0" }]"#, 1),
        (r#"shape = "triangle", size = 4"#, line, 6),
        // A cube, drawn as one square inside another.
        (
            r#"shape = "graph", lines = ["a1 d1 d4 a4 a1", "b2 c2 c3 b3 b2", "a1 b2", "d1 c2", "d4 c3", "a4 b3"]"#,
            line,
            48,
        ),
        // Six points with no order among them have too many, so only the picture's are used.
        (
            r#"shape = "graph", lines = ["b2 a1", "b2 a2", "b2 a3", "b2 c1", "b2 c2", "b2 c3"]"#,
            line,
            4,
        ),
    ] {
        assert_eq!(with(board, &[rule]).symmetries(), symmetries, "{board} {rule}");
    }
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "# A game\n[Board]\nSize = \"3 X 3\"  \n\n[move]\ntype = \"Place\"\n[goal]\ntype = 'line'\nlength = 3\n";
    for text in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        assert_eq!(score(&game(&text), "", "A1b1 a2,b2 a3"), Some(1));
    }
}
