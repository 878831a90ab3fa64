//! What the analyses rely on, for the examples, for rules put together at random, and for damaged
//! files.

use std::collections::HashSet;

use fastrand::Rng;
use zermelo_core::{Game, Notation};
use zermelo_rulefile::{Audit, RuleGame};

use crate::{examples, game, names};

/// Plays a random game. Reading a position back tests every goal afresh, where a move tests only
/// what it changed.
fn keeps_the_laws(game: &RuleGame, source: &str, random: &mut Rng) {
    let (mut at, mut seen) = (game.start(), HashSet::new());
    for _ in 0..40 {
        let (key, text, moves) = (game.key(&at), game.write_position(&at), game.legal_moves(&at));
        let context = format!("{text}\n{source}");
        assert_eq!(game.unpack(&key), at, "{context}");
        assert_eq!(game.read_position(&text), Ok(at), "{context}");
        assert!(game.is_position(&text) && game.diagram(&at).is_some(), "{context}");
        assert_eq!(game.score(&at).is_some(), moves.is_empty(), "{context}");
        assert!(game.score(&at).unwrap_or(0).abs() <= game.max_score(), "{context}");
        assert_eq!(HashSet::<String>::from_iter(names(game, &at)).len(), moves.len(), "{context}");
        assert_eq!(Audit::new(game).check_symmetries(key.as_ref()), Ok(()), "{context}");
        let image = game.transform(&at, random.usize(..game.symmetries()));
        assert_eq!(game.canonical(&image), game.canonical(&at), "{context}");
        assert!(seen.insert(key) || game.may_loop(), "{context}");
        let Some(&mv) = random.choice(&moves) else { return };
        let next = game.play(&at, mv);
        assert_eq!(game.play_list(at, &game.write_move(&at, mv)), Ok(next), "{context}");
        at = next;
    }
}

#[test]
fn the_examples_keep_the_laws() {
    let mut random = Rng::with_seed(1);
    for source in examples() {
        (0..5).for_each(|_| keeps_the_laws(&game(&source), &source, &mut random));
    }
    // The widest key: 128 cells, eight kinds and their reserves.
    let kinds =
        "abcdefgh".chars().map(|kind| format!("[[piece]]\nname = \"{kind}\"\nreserve = 15\n"));
    let source = format!(
        "board = {{ size = \"16x8\" }}\nplay = {{ captives = \"kept\" }}\n\
         move = [{{ type = \"place\", to = \"corners\" }}, {{ type = \"step\" }}]\n\
         goal = [{{ type = \"count\", when = \"captured > 9 and moves > 9000\" }}]\n{}",
        kinds.collect::<String>()
    );
    keeps_the_laws(&game(&source), &source, &mut random);
}

/// For each line, a heading that is repeated up to so many times, and then the choices for each of
/// its keys, divided by `|`.
const CELLS: &[(&str, usize, &[&str])] = &[
    (
        "[board]",
        1,
        &["size = 4|size = '3x4'|size = 4\nholes = 'b2'|shape = 'rhombus'\nsize = 3|\
        shape = 'hexagon'\nsize = 2|shape = 'triangle'\nsize = 4|\
        shape = 'graph'\nlines = ['a1 b1 c1 c2 c3 b3 a3 a2 a1', 'a2 b2 c2', 'b1 b2 b3']"],
    ),
    (
        "[[piece]]",
        1,
        &[
            "|start = 'near'",
            "|reserve = 2",
            "|promotes = 'far'\nbecomes = 'king'",
            "[[piece]]\nname = 'king'",
            "|reserve = { X = 1, O = 0 }",
        ],
    ),
    (
        "[play]",
        1,
        &[
            "||swap = true",
            "|stuck = 'pass'",
            "|captures = 'compulsory'",
            "|chains = 'optional'|chains = 'compulsory'",
            "||captives = 'kept'|captives = 'returned'",
        ],
    ),
    (
        "[[move]]",
        4,
        &[
            "type = 'place'|type = 'place'\nto = 'edge'|type = 'drop'|type = 'flip'|\
        type = 'step'|type = 'step'\ndirections = 'forward-diagonal'\nonto = ['empty', 'enemy']|\
        type = 'slide'\nonto = 'enemy'|type = 'slide'\ndistance = 'furthest'|type = 'jump'|\
        type = 'jump'\nover = ['own', 'enemy']\ntakes = false|type = 'fly'\nbeside = 'enemy'|\
        type = 'remove'\nwhose = ['own', 'enemy']|type = 'pass'",
            "||||again = true|again = 'capture'",
            "||||player = 'X'|when = 'pieces in left < 2'|when = 'moves > 3'",
        ],
    ),
    (
        "[[capture]]",
        2,
        &[
            "type = 'enclose'|type = 'touch'\npiece = 'king'|type = 'line'\nlength = 3|\
        type = 'line'\nlength = 2\nprotects = true",
            "|flips = true",
            "|when = 'false'|when = 'empty < 6'",
        ],
    ),
    (
        "[[goal]]",
        3,
        &[
            "type = 'line'\nlength = 3|type = 'line'\nlength = 2\npiece = 'king'|\
        type = 'line'\nlength = 4\nwhose = ['own', 'enemy']|type = 'pattern'\npatterns = 'a1 a2 b3'|\
        type = 'connect'\nplaces = { X = ['top', 'bottom'], O = ['left', 'right'] }|\
        type = 'reach'\nplace = 'far'\nnumber = 2|type = 'count'\nwhen = 'captured >= 3'|\
        type = 'count'\nwhen = 'quiet moves > 5'|type = 'last-move'|\
        type = 'most'\ncount = 'pieces - kings'\nmargin = true",
            "||result = 'lose'|result = 'draw'",
        ],
    ),
];

const PITS: &[(&str, usize, &[&str])] = &[
    ("[board]", 1, &["shape = 'pits'", "size = 1|size = 3", "seeds = 2|seeds = { X = 7, O = 0 }"]),
    ("[play]", 1, &["|swap = true", "|stuck = 'pass'", "|captures = 'compulsory'"]),
    (
        "[[move]]",
        2,
        &["type = 'sow'", "|store = true", "|skip = true", "|feed = true", "|again = 'capture'"],
    ),
    ("[[capture]]", 2, &["type = 'opposite'|type = 'seeds'\nnumber = [2, 3]\nbackwards = true"]),
    (
        "[[goal]]",
        2,
        &["type = 'count'\nwhen = 'store > 4'\nresult = 'end'|type = 'last-move'|\
        type = 'most'\ncount = 'store + seeds'\nmargin = true"],
    ),
];

#[test]
fn rules_put_together_at_random_keep_the_laws() {
    let mut random = Rng::with_seed(2);
    let (mut read, mut ending) = (0, 0);
    for round in 0..1500 {
        let mut source = String::new();
        for &(heading, most, keys) in if round % 8 == 0 { PITS } else { CELLS } {
            for _ in 0..random.usize(usize::from(heading != "[[capture]]")..=most) {
                let pick = |key: &&'static str| random.choice(Vec::from_iter(key.split('|')));
                source += &format!(
                    "{heading}\n{}\n",
                    Vec::from_iter(keys.iter().flat_map(pick)).join("\n")
                );
            }
        }
        if let Ok(game) = RuleGame::read(&source, "") {
            (read, ending) = (read + 1, ending + usize::from(!game.may_loop()));
            (0..2).for_each(|_| keeps_the_laws(&game, &source, &mut random));
        }
    }
    assert!(read > 700 && ending > 100, "{read} games, of which {ending} must end");
}

#[test]
fn a_damaged_file_is_a_game_or_has_a_line_to_blame() {
    let (examples, mut random) = (examples(), Rng::with_seed(3));
    let pieces =
        |text: &str| Vec::from_iter(text.split_inclusive([' ', '"', '\n']).map(String::from));
    let odd = ["0", "1", "-1", "26", "255", "99999999999", "é", "$", "[]", "{}", "z26", "a0", "*"];
    let others = pieces(&examples.concat());
    for _ in 0..1500 {
        let mut parts = pieces(random.choice(&examples).unwrap());
        for _ in 0..random.usize(1..3) {
            let (part, other) = (random.usize(..parts.len()), random.choice(&others).unwrap());
            let end = parts[part].pop().unwrap_or(' ');
            let new = if random.bool() {
                random.choice(odd).unwrap()
            } else {
                other.trim_end_matches([' ', '"', '\n'])
            };
            parts[part] = format!("{new}{end}");
        }
        let source = parts.concat();
        match RuleGame::read(&source, "") {
            Ok(game) if random.u8(..8) == 0 => keeps_the_laws(&game, &source, &mut random),
            Ok(_) => {}
            Err(mistake) => assert!(mistake.message.starts_with("line "), "{mistake}"),
        }
    }
}
