//! Neutral pieces, moves in parts, places that depend on the pieces, stacks and the rarer boards,
//! in positions that are small enough to work out by hand.

use zermelo_core::{Game, Notation};

use crate::{WideGame, after, at, moves, score, with};

const BLOCKS: &str = "piece = [{}, { neutral = true }]";

#[test]
fn places_follow_the_pieces() {
    let pieces = "piece = [{}, { name = 'king' }, { neutral = true }]";
    let anywhere = "onto = ['empty', 'own', 'enemy', 'neutral'], piece = 'stone'";
    for (place, cells) in [
        ("own", "a1 a3 b3"),
        ("kings", "a1"),
        ("any kings", "a1 d1"),
        ("enemy stone, neutral", "a2 c3"),
        ("empty in beside enemy king", "c1 d2"),
        ("beside (own in top) except own", "a2 b2 c3"),
        ("right of own except any pieces", "b1"),
        ("up from enemy king", "d2 d3"),
        ("seen from king", "a2 b1 c1 d1"),
        ("seen diagonal from king", "b2 c3"),
        ("own joined to b3", "a3 b3"),
        ("any pieces joined to king", "a1 a2 a3 b3 c3"),
        ("own line of 2", "a3 b3"),
        ("any line of 3", "a1 a2 a3 b3 c3"),
        ("surrounded", ""),
        ("empty where any pieces in beside it >= 2", "b2"),
        ("any pieces where empty in beside it = 0 or cells in it in right = 1 except enemy", "a3"),
        ("column (1 + 5) / 2 in height 0", "c1 c2"),
    ] {
        let rule = format!("move = {{ type = 'place', to = '{place}', {anywhere} }}");
        let game = with("size = '4x3', neighbours = 'orthogonal'", &[pieces, &rule]);
        assert_eq!(moves(&game, "XXO./#.../K..k X"), cells, "{place}");
    }
}

#[test]
fn counts_have_the_values_that_the_manual_says() {
    let step = "move = { type = 'step', onto = ['empty', 'enemy'] }";
    for (count, value) in [
        ("groups", 2),
        ("enemy groups", 2),
        ("diagonal groups", 3),
        ("largest group", 2),
        ("groups of empty", 1),
        ("enemy odd groups", 2),
        ("groups of 2", 1),
        ("lines of 2", 1),
        ("any lines of 3", 1),
        ("surrounded pieces", 2),
        ("enemy surrounded pieces", 0),
        ("attacked pieces", 2),
        ("attacked enemy pieces", 2),
        ("cells in beside own", 7),
        ("neutral pieces", 1),
        ("legal moves", 4),
        ("enemy legal moves", 5),
        ("pieces % 2", 1),
    ] {
        let goal = format!("goal = {{ type = 'count', player = 'X', when = '{count} = {value}' }}");
        let game = with("size = '4x3', neighbours = 'orthogonal'", &[BLOCKS, step, &goal]);
        assert_eq!(score(&game, "XXO./O#../...X X", ""), Some(1), "{count}");
    }
}

#[test]
fn a_named_place_is_as_each_player_sees_it() {
    let places =
        "places = { home = { X = 'left 2', O = 'right 2' }, yard = 'beside home except home' }";
    let game = with(
        "size = '5x1'",
        &[places, "move = { type = 'place', to = 'yard, (home in corners)' }"],
    );
    assert_eq!([moves(&game, ""), moves(&game, "X.... O")], ["a1 c1", "c1 e1"]);
}

#[test]
fn a_move_scores_what_it_counts_afterwards() {
    let place = "move = { type = 'place', scores = 'pieces in beside last * 2 - 1' }";
    assert_eq!(
        after(&with("size = '5x1'", &[place]), "", "a1 e1 c1 d1 b1"),
        "XXXOO O captured=3/1"
    );
}

#[test]
fn a_last_part_that_passes_is_not_written() {
    let rules = "move = [{ type = 'step', onto = 'enemy', then = 'more' }, { name = 'more', type = 'remove' }, \
                 { name = 'more', type = 'pass', when = 'enemy pieces = 0' }]";
    let game = with("size = '3x1'", &[rules]);
    assert_eq!([moves(&game, "XOO X"), moves(&game, "XO. X")], ["a1xb1/xc1", "a1xb1"]);
}

#[test]
fn either_side_of_an_or_will_do() {
    let game = with(
        "size = '4x1'",
        &["move = { type = 'place', when = 'empty = 4 or pieces = 0 and empty = 2' }"],
    );
    assert_eq!(
        ["....", "X... O", "XX.. O", "XO.. X"].map(|it| moves(&game, it).len()),
        [11, 0, 5, 0]
    );
}

#[test]
fn a_part_that_must_follow_bars_a_move_that_it_cannot_follow() {
    let rules = |then| {
        format!(
            "move = [{{ type = 'step', then = {then} }}, \
         {{ name = 'fill', type = 'place', piece = 'block', to = 'right of last' }}]"
        )
    };
    let [must, may] =
        ["'fill'", "['fill', 'nothing']"].map(|it| with("size = '3x1'", &[BLOCKS, &rules(it)]));
    assert_eq!(moves(&must, ".X. X"), "b1-a1/b1");
    assert_eq!(moves(&may, ".X. X"), "b1-a1 b1-a1/b1 b1-c1");
    assert_eq!(after(&must, ".X. X", "b1a1b1"), "X#. O");
    let mistake = must.play_list(at(&must, ".X. X", ""), "b1-a1").unwrap_err().message;
    assert!(mistake.ends_with("is only part of a move; X can play b1-a1/b1"), "{mistake}");
}

#[test]
fn next_binds_the_opponent_unless_the_player_moves_again() {
    let rules = |again| {
        format!(
            "move = [{{ type = 'place', next = 'reply', again = {again} }}, \
         {{ name = 'reply', type = 'step', whose = ['own', 'enemy'], from = 'last' }}]"
        )
    };
    let [theirs, ours] = [false, true].map(|again| with("size = '3x1'", &[&rules(again)]));
    assert_eq!(after(&theirs, "", "a1"), "X.. O last=a1 next=reply");
    assert_eq!(after(&theirs, "", "a1 a1-b1"), ".X. X last=b1");
    assert_eq!(after(&ours, "", "a1"), "X.. X last=a1 next=reply");
    assert_eq!(after(&ours, ".O. X", "a1"), "XO. O last=a1");
}

#[test]
fn a_condition_may_give_another_move() {
    let game = with("size = '5x1'", &["move = { type = 'place', again = 'any pieces % 2 = 0' }"]);
    assert_eq!(after(&game, "", "a1 b1 c1 d1"), "XOOX. X");
}

#[test]
fn a_given_piece_is_the_only_one_that_can_be_placed() {
    let game = with(
        "size = '3x1'",
        &[
            "piece = { traits = ['big small', 'black white'] }",
            "move = [{ type = 'give' }, { type = 'place', then = 'g' }, { type = 'give', name = 'g' }]",
            "goal = { type = 'line', length = 2, alike = true, tested = 'part' }",
        ],
    );
    assert_eq!(moves(&game, ""), "big-black big-white small-black small-white");
    assert_eq!(after(&game, "", "big-black a1/d"), "A.. X held=D");
    assert_eq!(moves(&game, "A.. X held=B"), "b1 c1/big-white c1/small-white");
    assert_eq!(score(&game, "A.. X held=B", "b1"), Some(1));
    assert_eq!(score(&game, "A.. X held=D", "b1/big-white"), None);
}

#[test]
fn pieces_hop_push_and_shift_along_a_line() {
    for (rule, position, names, result) in [
        ("'jump', hops = 'any'", "XO.O.O", "a1xc1 a1xe1", "....XO"),
        ("'jump', hops = 2", "XO.O..", "a1xe1", "....X."),
        ("'jump', long = true", "X.O..O", "a1xd1 a1xe1", "....XO"),
        ("'push'", "XO#.O.", "a1-b1", ".XO#O."),
        ("'push', takes = true, from = 'c1'", "..XXOO", "c1xd1", "...XXO"),
        ("'push', pushes = 'enemy', length = 1", ".OXOO.", "c1-b1", "OX.OO."),
        ("'shift', whose = 'empty'", "OO.#OO", "c1-a1 c1-f1", "OO#OOX"),
        (
            "'slide', distance = 'pieces in line', over = ['enemy']",
            "XO..OX",
            "a1-c1 f1-d1",
            "XO.XO.",
        ),
        (
            "'slide', distance = 'furthest', over = ['empty', 'neutral']",
            "X#.#O.",
            "a1-c1",
            ".#X#O.",
        ),
        ("'step', leaves = 'block'", "X.....", "a1-b1", "#X...."),
        ("'fly', piece = 'block', to = 'beside beside here'", "#....X", "a1-c1", "..#..X"),
        ("'exchange', with = ['enemy', 'neutral']", "OX#...", "b1-a1 b1-c1", "O#X..."),
        ("'turn', rings = ['a1 c1 b1', 'f1 e1']", "XO#..X", "a1~c1", "O#X.X."),
        ("'place', whose = 'enemy', onto = 'own'", "XO#...", "O@a1", "OO#..."),
        ("'turn', blocks = 'a1:c1'", "XO#...", "a1~b1 a1~c1", "O#X..."),
    ] {
        let game = with("size = '6x1'", &[BLOCKS, &format!("move = {{ type = {rule} }}")]);
        let position = format!("{position} X");
        assert_eq!(moves(&game, &position), names, "{rule}");
        let last = names.rsplit(' ').next().unwrap();
        assert_eq!(after(&game, &position, last), format!("{result} O"), "{rule}");
    }
}

#[test]
fn an_enemy_piece_comes_from_its_owners_reserve() {
    let rules = "move = [{ type = 'place' }, { type = 'place', whose = 'enemy' }]";
    let game = with("size = '3x1'", &["piece = { letter = 'K', reserve = 1 }", rules]);
    assert_eq!(after(&game, "", "k@a1"), "k.. O reserve=1/0");
    assert_eq!(moves(&game, "k.."), "K@b1 K@c1");
}

/// On a torus of side 3, any two cells lie in just one of 12 lines.
#[test]
fn lines_steps_and_shapes_run_over_an_edge_that_wraps() {
    for (wraps, lines) in [("none", 8), ("rows", 12), ("both", 12)] {
        let goal = format!("goal = {{ type = 'count', when = 'lines of 3 = {lines}' }}");
        let game = with(&format!("size = 3, wraps = '{wraps}'"), &["piece.start.X = 'all'", &goal]);
        assert_eq!(score(&game, "", ""), Some(1), "{wraps}");
    }
    let ring = |rule| with("size = '4x1', wraps = 'rows'", &[rule]);
    assert_eq!(moves(&ring("move.type = 'slide'"), "XO.. X"), "a1-c1 a1-d1");
    assert_eq!(moves(&ring("move = { type = 'place', shape = 'a1 b1' }"), ".XO. X"), "a1+d1");
}

#[test]
fn a_block_turns_a_quarter_either_way() {
    let game = with("size = 3", &["move = { type = 'turn', blocks = 'all' }"]);
    assert_eq!(after(&game, "XO./.X./... X", "a3~c3"), "..X/.XO/... O");
    assert_eq!(after(&game, "XO./.X./... X", "a3~a1"), ".../OX./X.. O");
}

#[test]
fn a_shape_is_laid_in_each_way_that_its_copies_allow() {
    let laying =
        |keys: &str| with("size = '3x2'", &[&format!("move = {{ type = 'place', {keys} }}")]);
    assert_eq!(moves(&laying("shape = 'a1 a2 a3'"), ""), "a1+b1+c1 a2+b2+c2");
    assert_eq!(moves(&laying("shape = 'a1 a2 b1', copies = 'shifted'"), ""), "a1+a2+b1 b1+b2+c1");
    assert_eq!(moves(&laying("shape = 'b1 c2', copies = 'none'"), ""), "b1+c2");
    assert_eq!(after(&laying("shape = 'a1 a2'"), "", "b2-b1"), ".X./.X. O");
}

#[test]
fn a_piece_uncovers_what_it_stood_on() {
    let pieces = "piece = [{ covers = 'stone' }]";
    let [top, whole] = [false, true].map(|carries| {
        with(
            "size = '3x1', stack = 3",
            &[pieces, &format!("move = {{ type = 'step', carries = {carries} }}")],
        )
    });
    assert_eq!(after(&top, "(XO)(OO). X", "a1-b1"), "O(XOO). O");
    assert_eq!(moves(&top, "X(OOO). X"), "");
    assert_eq!(after(&whole, "(XO)O. X", "a1-b1"), ".(XOO). O");
    assert_eq!(moves(&whole, "(XO)(OO). X"), "");
}

#[test]
fn captures_take_what_their_places_say() {
    for (rule, position, cell, result) in [
        ("'surround'", ".OOX.O", "a1", "X..X.O"),
        ("'enclose', against = 'own neutral'", "#O.OO#", "c1", "#.XOO#"),
        ("'enclose', against = 'corners'", ".O.O..", "c1", "..XO.."),
        ("'touch', prey = 'own neutral'", ".X.#O.", "c1", "..X.O."),
        ("'touch', after = 'enemy pieces > 0'", ".O.O..", "c1", ".OXO.."),
        ("'all', place = 'right from last'", "O..OXO", "c1", "O.X.X."),
        ("'repel'", ".O.XO.", "c1", "O.XXO."),
        ("'repel', takes = true", "O.X...", "b1", ".X.X.."),
        ("'fall', directions = 'right', prey = 'own enemy'", "O..#X.", "b1", ".OX#.X"),
        ("'claim', place = 'beside last', with = 'block'", "...O..", "c1", ".#X#.."),
    ] {
        let game = with("size = '6x1'", &[BLOCKS, &format!("capture = {{ type = {rule} }}")]);
        assert_eq!(after(&game, &format!("{position} X"), cell), format!("{result} O"), "{rule}");
    }
}

#[test]
fn the_longest_chain_may_be_compulsory() {
    let play = "play = { captures = 'most', chains = 'compulsory' }";
    let game = with("size = '7x1'", &[play, "move = [{ type = 'step' }, { type = 'jump' }]"]);
    assert_eq!(moves(&game, ".OXO.O. X"), "c1xe1");
    assert_eq!(moves(&game, ".OXO... X"), "c1xa1 c1xe1");
}

#[test]
fn a_king_may_not_be_left_attacked() {
    let game = with(
        "size = 3",
        &[
            "piece = [{}, { name = 'king' }]",
            "play = { after = 'attacked kings = 0' }",
            "move = [{ type = 'slide', piece = 'stone', directions = 'orthogonal', onto = ['empty', 'enemy'] }, \
             { type = 'step', piece = 'king', onto = ['empty', 'enemy'] }]",
            "goal = { type = 'last-move', when = 'attacked enemy kings > 0' }",
        ],
    );
    assert_eq!(moves(&game, "O../X../K.. X"), "a1-b1 a1-b2 a2xa3");
    assert_eq!(score(&game, "OO./.../K.. X", ""), Some(-1));
    assert_eq!(score(&game, ".O./..O/K.. X", ""), Some(0));
}

#[test]
fn play_says_who_wins_when_both_meet_a_goal() {
    for (both, result) in [("mover", 1), ("opponent", -1), ("draw", 0)] {
        let play = format!("play = {{ both = '{both}' }}");
        let rules = [&*play, "move = { type = 'shift' }", "goal = { type = 'line', length = 2 }"];
        assert_eq!(score(&with("size = '4x1'", &rules), "XOXO X", "c1-a1"), Some(result));
    }
}

#[test]
fn a_goal_may_have_to_survive_the_reply() {
    let step = "move = { type = 'step', onto = ['empty', 'enemy'] }";
    let game =
        with("size = '4x1'", &[step, "goal = { type = 'reach', place = 'b1', tested = 'turn' }"]);
    assert_eq!(score(&game, "X.O. X", "a1-b1"), None);
    assert_eq!(score(&game, "X.O. X", "a1-b1 c1-d1"), Some(1));
}

#[test]
fn an_exact_line_is_no_longer() {
    let game = with("size = '5x1'", &["goal = { type = 'line', length = 3, exact = true }"]);
    assert_eq!(score(&game, "XX.X. X", "c1"), None);
    assert_eq!(score(&game, "XX.O. X", "c1"), Some(1));
}

#[test]
fn a_relay_goes_on_until_a_seed_falls_alone() {
    let game =
        with("shape = 'pits', size = 2, seeds = 2", &["move = { type = 'sow', relay = true }"]);
    assert_eq!(after(&game, "1,2/0,1 X", "1"), "1,0/1,2 O");
}

/// A cube of side n has ((n + 2)³ − n³) / 2 full lines. Silver counted Qubic's symmetries.
#[test]
fn a_cube_has_all_its_lines_and_symmetries() {
    for (side, lines, symmetries) in [(3, 49, 48), (4, 76, 192), (5, 109, 192)] {
        let goal = format!("goal = {{ type = 'count', when = 'lines of {side} = {lines}' }}");
        let game = with(
            &format!("shape = 'cube', size = {side}"),
            &["piece = { start.X = 'all' }", &goal],
        );
        assert_eq!(score(&game, "", ""), Some(1));
        let goal = "goal = { type = 'line', length = '$width' }";
        assert_eq!(
            with(&format!("shape = 'cube', size = {side}"), &[goal]).symmetries(),
            symmetries
        );
    }
    let corners =
        with("shape = 'cube', size = 3", &["move = { type = 'place', to = 'corners centre' }"]);
    assert_eq!(moves(&corners, ""), "a1 a3 c1 c3 e2 g1 g3 i1 i3");
}

#[test]
fn the_largest_board_is_played_to_its_last_cell() {
    let source = "board.size = 19\nmove.type = 'drop'\ngoal = { type = 'line', length = 5 }";
    let game = WideGame::read(source, "").unwrap();
    let end = game.play_list(game.start(), "19 1 19 1 19 1 19 1 19").unwrap();
    assert_eq!((game.score(&end), game.symmetries()), (Some(1), 2));
    assert!(game.write_position(&end).ends_with("/O.................X O"));
}
