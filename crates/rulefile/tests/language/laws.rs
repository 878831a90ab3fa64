//! What the analyses rely on, for the examples, for rules put together at random, and for damaged
//! files.

use std::collections::HashSet;

use fastrand::Rng;
use zermelo_core::{Game, Notation};
use zermelo_rulefile::{Audit, Bits};

use crate::{RuleGame, WideGame, examples, game};

/// Plays a random game. Reading a position back tests every goal afresh, where a move tests only
/// what it changed.
fn keeps_the_laws<M: Bits>(game: &zermelo_rulefile::RuleGame<M>, source: &str, random: &mut Rng) {
    let (mut at, mut seen) = (game.start(), HashSet::new());
    let mut work = 0;
    while seen.len() < 40 && work < 400 {
        let (key, text, moves) = (game.key(&at), game.write_position(&at), game.legal_moves(&at));
        work += 1 + moves.len();
        let context = format!("{text}\n{source}");
        assert_eq!(game.unpack(&key), at, "{context}");
        assert_eq!(game.read_position(&text), Ok(at), "{context}");
        assert!(game.is_position(&text) && game.diagram(&at).is_some(), "{context}");
        assert_eq!(game.score(&at).is_some(), moves.is_empty(), "{context}");
        assert!(game.score(&at).unwrap_or(0).abs() <= game.max_score(), "{context}");
        let names: HashSet<String> = moves.iter().map(|&mv| game.write_move(&at, mv)).collect();
        assert_eq!(names.len(), moves.len(), "{context}");
        assert!(!names.iter().any(|name| game.is_position(name)), "{context}");
        assert_eq!(game.check_symmetries(key.as_ref()), Ok(()), "{context}");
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
        let game = game(&source);
        (0..3).for_each(|_| keeps_the_laws(&game, &source, &mut random));
    }
    // Long keys: 128 cells, eight kinds and their reserves; and then 361 cells.
    let kinds =
        "abcdefgh".chars().map(|kind| format!("[[piece]]\nname = \"{kind}\"\nreserve = 15\n"));
    let source = format!(
        "board = {{ size = \"16x8\" }}\nplay = {{ captives = \"kept\" }}\n\
         move = [{{ type = \"place\", to = \"corners\" }}, {{ type = \"step\" }}]\n\
         goal = [{{ type = \"count\", when = \"captured > 9 and moves > 9000\" }}]\n{}",
        kinds.collect::<String>()
    );
    keeps_the_laws(&game(&source), &source, &mut random);
    let more = "ijklmnp".chars().map(|kind| format!("[[piece]]\nname = '{kind}'\nreserve = 1\n"));
    let source = source + &more.collect::<String>() + "[[piece]]\nneutral = true\nstart = 'centre'";
    keeps_the_laws(&WideGame::read(&source, ":19").unwrap(), &source, &mut random);
}

/// For each line, a heading that is repeated up to so many times, and then the choices for each of
/// its keys, divided by `|`.
pub const CELLS: &[(&str, usize, &[&str])] = &[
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

/// The same, for pieces that are neutral, stacked or on several cells, and for moves in parts.
pub const CONSTRUCTS: &[(&str, usize, &[&str])] = &[
    (
        "[board]",
        1,
        &["size = 4|size = 3|size = '4x3'\nneighbours = 'orthogonal'|size = 4\nholes = 'b2'|\
        shape = 'cube'\nsize = 2|shape = 'boxes'\nsize = '2x1'|shape = 'alquerque'\nsize = 3|\
        shape = 'hexagon'\nsize = 2|size = '5x3'\nwraps = 'rows'|size = 3\nwraps = 'both'"],
    ),
    (
        "[[piece]]",
        1,
        &[
            "|start = 'near in corners'|start = 'near'",
            "|reserve = 3",
            "[[piece]]\nname = 'king'",
            "|||covers = ['stone', 'block']",
            "[[piece]]\nneutral = true",
            "|start = 'centre except near far'",
            "|reserve = 2",
            "||[[piece]]\ntraits = 'tall short'",
        ],
    ),
    (
        "[play]",
        1,
        &[
            "||||swap = true",
            "||stuck = 'pass'",
            "|||captures = 'compulsory'|captures = 'most'",
            "|||||||chains = 'optional'",
            "||||||captives = 'kept'",
            "|both = 'opponent'|both = 'draw'",
            "||||after = 'attacked kings = 0'|after = 'enemy legal moves > 1'",
        ],
    ),
    (
        "[[move]]",
        4,
        &[
            "type = 'place'|type = 'place'\npiece = 'block'\nto = 'seen from last'|\
        type = 'place'\npiece = 'tall'|type = 'place'\nonto = ['own', 'neutral']|type = 'give'|\
        type = 'place'\nshape = ['a1', 'a1 a2']\npiece = 'stone'\nnot_beside = 'enemy'|\
        type = 'fly'\nshape = 'a1 b1 a2'|type = 'step'\nleaves = 'block'|\
        type = 'step'\nwhose = ['enemy', 'neutral']\nonto = ['empty', 'own']|\
        type = 'step'\ncarries = true|type = 'step'\nto = 'beside enemy except beside here, edge'|\
        type = 'slide'\ndistance = 'any pieces in line'\nover = ['empty', 'own']\nonto = ['empty', 'enemy']|\
        type = 'slide'\ndistance = 'furthest'\nover = ['empty', 'neutral']|\
        type = 'jump'\nhops = 'any'\nover = ['enemy', 'neutral']|type = 'jump'\nlong = true|\
        type = 'push'\ntakes = true|type = 'push'\npushes = 'enemy'\nlength = 1|\
        type = 'shift'\nwhose = ['own', 'empty']|type = 'turn'\nblocks = ['top-left 2', 'near']|\
        type = 'place'\nwhose = 'enemy'\nonto = ['empty', 'own']|type = 'exchange'|\
        type = 'place'\nto = 'all where any pieces in beside it % 2 = 0'|\
        type = 'turn'\nrings = 'a2 b1 c2'|type = 'remove'\nwhose = 'neutral'|type = 'pass'",
            "||name = 'a'\n|||then = 'a'|then = ['a', 'nothing']|next = 'a'|next = 'a'\nagain = true|\
        again = 'taken > 0 or pieces % 2 = 1'",
            "||||after = 'surrounded pieces = 0'|after = 'lines of 3 = 0'|when = 'cells in last in edge = 0'|\
        scores = 'odd groups - 1'",
        ],
    ),
    ("[[move]]", 1, &["name = 'a'", "type = 'place'|type = 'step'\nfrom = 'last'|type = 'give'"]),
    (
        "[[capture]]",
        2,
        &[
            "type = 'surround'|type = 'enclose'\nagainst = 'own corners'\nprey = 'enemy neutral'|\
        type = 'all'\nplace = 'forward-diagonal from last'\nprey = 'any pieces'|\
        type = 'claim'\nplace = 'empty except beside empty'|type = 'line'\nlength = 2\nprey = 'block'|\
        type = 'claim'\nplace = 'own line of 2'\nwith = 'block'|type = 'touch'\nflips = true|\
        type = 'repel'\ntakes = true|type = 'fall'",
            "||after = 'enemy pieces > 0'",
        ],
    ),
    (
        "[[goal]]",
        2,
        &[
            "type = 'line'\nlength = 3\nalike = true\nwhose = ['own', 'neutral']|\
        type = 'line'\nlength = 3\nexact = true|type = 'line'\nlength = 3\ntested = 'part'|\
        type = 'reach'\nplace = 'far'\ntested = 'turn'|type = 'count'\nwhen = 'largest group > 3'|\
        type = 'count'\nwhen = 'captured >= 2'|type = 'last-move'|type = 'last-move'|\
        type = 'most'\ncount = 'cells in empty joined to beside own + height of own'\nmargin = true",
            "||result = 'lose'",
        ],
    ),
];

pub const PITS: &[(&str, usize, &[&str])] = &[
    ("[board]", 1, &["shape = 'pits'", "size = 1|size = 3", "seeds = 2|seeds = { X = 7, O = 0 }"]),
    ("[play]", 1, &["|swap = true", "|stuck = 'pass'", "|captures = 'compulsory'"]),
    (
        "[[move]]",
        2,
        &[
            "type = 'sow'",
            "|store = true",
            "|skip = true",
            "|feed = true",
            "|relay = true",
            "|again = 'capture'",
        ],
    ),
    ("[[capture]]", 2, &["type = 'opposite'|type = 'seeds'\nnumber = [2, 3]\nbackwards = true"]),
    (
        "[[goal]]",
        2,
        &["type = 'count'\nwhen = 'store > 4'\nresult = 'end'|type = 'last-move'|\
        type = 'most'\ncount = 'store + seeds'\nmargin = true"],
    ),
];

pub fn random_file(headings: &[(&str, usize, &[&'static str])], random: &mut Rng) -> String {
    let mut source = String::new();
    for &(heading, most, keys) in headings {
        for _ in 0..random.usize(usize::from(heading != "[[capture]]")..=most) {
            let pick = |key: &&'static str| random.choice(Vec::from_iter(key.split('|')));
            let lines = Vec::from_iter(keys.iter().flat_map(pick));
            source += &format!("{heading}\n{}\n", lines.join("\n"));
        }
    }
    source
}

#[test]
fn rules_put_together_at_random_keep_the_laws() {
    let mut random = Rng::with_seed(2);
    let (mut read, mut ending) = (0, 0);
    for round in 0..1500 {
        let source = random_file(if round % 8 == 0 { PITS } else { CELLS }, &mut random);
        if let Ok(game) = RuleGame::read(&source, "") {
            (read, ending) = (read + 1, ending + usize::from(!game.may_loop()));
            (0..2).for_each(|_| keeps_the_laws(&game, &source, &mut random));
        }
    }
    assert!(read > 700 && ending > 100, "{read} games, of which {ending} must end");
}

/// `ZERMELO_RULE_FILES` sets how many files are tried.
#[test]
fn every_construct_keeps_the_laws_beside_every_other() {
    let files = std::env::var("ZERMELO_RULE_FILES").map_or(1000, |count| count.parse().unwrap());
    let (mut random, mut read, mut ending) = (Rng::with_seed(4), 0, 0);
    for _ in 0..files {
        let source = random_file(CONSTRUCTS, &mut random);
        if let Ok(game) = RuleGame::read(&source, "") {
            (read, ending) = (read + 1, ending + usize::from(!game.may_loop()));
            keeps_the_laws(&game, &source, &mut random);
        }
    }
    assert!(read > files / 3 && ending > files / 100, "{read} games, of which {ending} must end");
}

#[test]
fn wide_masks_give_the_same_keys_moves_and_canonical_forms() {
    let mut random = Rng::with_seed(5);
    let files = Vec::from_iter(
        [CELLS, CONSTRUCTS].repeat(60).iter().map(|it| random_file(it, &mut random)),
    );
    for source in examples().into_iter().chain(files) {
        let Ok(narrow) = RuleGame::read(&source, "") else { continue };
        let wide = WideGame::read(&source, "").unwrap();
        let (mut ours, mut theirs) = (narrow.start(), wide.start());
        for _ in 0..12 {
            let keys = (narrow.key(&narrow.canonical(&ours)), wide.key(&wide.canonical(&theirs)));
            assert_eq!(keys.0.as_ref(), keys.1.as_ref(), "{source}");
            assert_eq!(narrow.score(&ours), wide.score(&theirs), "{source}");
            let moves = narrow.legal_moves(&ours);
            assert_eq!(moves, wide.legal_moves(&theirs), "{source}");
            let Some(mv) = random.choice(moves) else { break };
            (ours, theirs) = (narrow.play(&ours, mv), wide.play(&theirs, mv));
        }
    }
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
        match WideGame::read(&source, "") {
            Ok(game) if random.u8(..8) == 0 => keeps_the_laws(&game, &source, &mut random),
            Ok(_) => {}
            Err(mistake) => assert!(mistake.message.starts_with("line "), "{mistake}"),
        }
    }
}
