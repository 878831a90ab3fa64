//! Derived knowledge against plain search of the rules alone, on seeded random rule files.
//!
//! `ZERMELO_FILES=5000` sets how many files of each family are tried.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::{Context, Game, Knowledge, Notation, Score};
use zermelo_planner::Request;
use zermelo_planner::typed::Solver;

use super::RuleGame;
use super::guesses::{check_tactics, trained};
use super::laws::{CELLS, CONSTRUCTS, PITS, random_file};

type Position = <RuleGame as Game>::Position;

const MAX_POSITIONS: usize = 4000;

/// The mover's score, and the plies to the end when the winner hurries, unless that takes too long.
fn minimax(
    game: &RuleGame,
    at: &Position,
    known: &mut HashMap<Vec<u64>, (Score, i64)>,
) -> Option<(Score, i64)> {
    let key = game.key(at).as_ref().to_vec();
    if let Some(&truth) = known.get(&key) {
        return Some(truth);
    } else if let Some(score) = game.score(at) {
        return Some((game.turn(at).view(score), 0));
    } else if known.len() > MAX_POSITIONS {
        return None;
    }
    let mut truths = Vec::new();
    for mv in game.legal_moves(at) {
        let next = game.play(at, mv);
        let (score, plies) = minimax(game, &next, known)?;
        truths.push((game.carry(score, &next, at), plies + 1));
    }
    let truth =
        truths.into_iter().max_by_key(|&(score, plies)| (score, -score.signum() * plies))?;
    known.insert(key, truth);
    Some(truth)
}

/// Gives how many positions it checked, from the end of a random game backwards.
fn check_a_game(
    game: &Arc<RuleGame>,
    solver: &mut Solver<RuleGame>,
    random: &mut Rng,
    source: &str,
) -> usize {
    let (mut positions, patience) = (vec![game.start()], random.usize(..8));
    while let Some(at) = positions.last().filter(|at| game.score(at).is_none()) {
        let moves = game.legal_moves(at);
        let mut draw = || game.play(at, moves[random.usize(..moves.len())]);
        let goes_on = |at: &Position| game.score(at).is_none();
        let is_calm = |at: &Position| {
            goes_on(at) && game.legal_moves(at).iter().all(|&mv| goes_on(&game.play(at, mv)))
        };
        let calm = (0..patience).map(|_| draw()).find(is_calm);
        positions.push(calm.unwrap_or_else(draw));
    }
    let mut known = HashMap::new();
    for (checked, at) in positions.iter().rev().skip(1).enumerate() {
        let Some((score, plies)) = minimax(game, at, &mut known) else { return checked };
        let weak = random.bool();
        let analysis = solver.solve(at, &Request { weak, ..Request::default() }).unwrap();
        let context =
            format!("{source}\n{}: {score} in {plies}, {analysis:?}", game.write_position(at));
        let (finding, next) = (analysis.finding, game.play(at, analysis.line[0]));
        let (after, rest) = minimax(game, &next, &mut known).unwrap();
        let asked = |score: Score| if weak { score.signum() } else { score };
        assert!((finding.lower..=finding.upper).contains(&score), "{context}");
        assert_eq!(
            [finding.lower, finding.upper, game.carry(after, &next, at)].map(asked),
            [asked(score); 3],
            "{context}"
        );
        if game.values_tell_distance() && score != 0 && !weak {
            assert_eq!((finding.distance, rest + 1), (Some(plies as u32), plies), "{context}");
        }
    }
    positions.len() - 1
}

/// Changes to a file's text, after which its knowledge must go or else stay true.
const TWISTS: &[(&str, &str)] = &[
    ("move =", "capture = { type = 'enclose' }\nmove ="),
    ("move =", "capture = { type = 'surround', flips = true }\nmove ="),
    ("move =", "piece = { reserve = 4 }\nmove ="),
    ("move =", "piece = [{ name = 'man' }, { name = 'king', reserve = 1 }]\nmove ="),
    ("move =", "piece = { neutral = true }\nmove ="),
    ("move =", "play = { stuck = 'pass' }\nmove ="),
    ("move =", "play = { captures = 'compulsory' }\nmove ="),
    ("move =", "play = { captives = 'kept' }\nmove ="),
    ("move =", "play = { swap = true }\nmove ="),
    ("play = {", "play = { both = 'opponent',"),
    ("play = {", "play = { after = 'enemy legal moves > 0',"),
    ("play = { swap", "play = { stuck = 'pass', swap"),
    ("piece = { start", "piece = { promotes = 'far', becomes = 'stone', start"),
    (
        "piece = { start = 'near' }",
        "piece = [{ start = 'near' }, { neutral = true, start = 'centre' }]",
    ),
    ("type = 'place'", "type = 'place', to = 'all except left'"),
    ("type = 'place'", "type = 'place', beside = 'empty'"),
    ("type = 'place'", "type = 'place', again = 'pieces % 3 = 1'"),
    ("type = 'place'", "type = 'place', when = 'pieces < 5'"),
    ("type = 'drop'", "type = 'drop', to = 'all except top'"),
    ("type = 'flip'", "type = 'flip', directions = 'orthogonal'"),
    ("type = 'step'", "type = 'step', player = 'X'"),
    ("type = 'step'", "type = 'step', again = 'capture'"),
    ("type = 'step'", "type = 'step', from = 'all except left'"),
    ("type = 'sow'", "type = 'sow', relay = true"),
    ("type = 'line'", "type = 'line', exact = true"),
    ("type = 'line'", "type = 'line', when = 'pieces > 4'"),
    ("type = 'line'", "type = 'line', result = { X = 'win', O = 'draw' }"),
    ("type = 'connect'", "type = 'connect', result = 'lose'"),
    ("type = 'connect'", "type = 'connect', player = 'X'"),
    ("type = 'reach'", "type = 'reach', number = 2"),
    ("type = 'reach'", "type = 'reach', tested = 'turn'"),
    ("type = 'most'", "type = 'most', result = 'lose'"),
    ("type = 'last-move'", "type = 'last-move', player = 'O'"),
    ("goal = [", "goal = [{ type = 'last-move' }, "),
    ("goal = [", "goal = [{ type = 'count', when = 'moves > 7', result = 'draw' }, "),
    ("goal = [", "goal = [{ type = 'reach', place = 'top-left' }, "),
];

fn twisted(source: &str, random: &mut Rng) -> String {
    let fitting = Vec::from_iter(TWISTS.iter().filter(|twist| source.contains(twist.0)));
    random.choice(fitting).map_or(source.into(), |(old, new)| source.replacen(old, new, 1))
}

/// The type of a game's specialist, or else what it has in place of one.
fn prover_of(game: &RuleGame) -> &'static str {
    let context = Context::new(1, 1 << 22);
    let hired =
        game.outline().and_then(|it| zermelo_specialists::hire(&it, &context, 1 << 22).unwrap());
    let banks = |mv| game.banked(&game.play(&game.start(), mv)) != 0;
    let has_bank = || game.legal_moves(&game.start()).into_iter().any(banks);
    hired.map_or_else(|| if has_bank() { "banked" } else { "rules" }, |it| it.type_name())
}

fn check(knowledge: fn(&RuleGame) -> bool, provers: &[&str], write: fn(&mut Rng) -> String) {
    check_files(40, knowledge, provers, write);
}

/// Checks the files of a family, and half as many more with a twist. Most of the first must have
/// `knowledge`, and some must reach each of the `provers`.
fn check_files(
    usual: u64,
    knowledge: fn(&RuleGame) -> bool,
    provers: &[&str],
    write: fn(&mut Rng) -> String,
) {
    let files = std::env::var("ZERMELO_FILES").map_or(usual, |count| count.parse().unwrap());
    let (mut derived, mut positions, mut reached) = (0, 0, BTreeMap::new());
    for seed in 0..files + files / 2 {
        let random = &mut Rng::with_seed(seed);
        let source = write(random);
        let source = if seed < files { source } else { twisted(&source, random) };
        let Some(mut game) = RuleGame::read(&source, "").ok().filter(|game| !game.may_loop())
        else {
            continue;
        };
        let (prover, simd) = (prover_of(&game), random.bool());
        *reached.entry(prover).or_insert(0) += 1;
        derived += u64::from(seed < files && knowledge(&game));
        if seed % 2 == 0 && !prover.contains("::") && game.score(&game.start()).is_none() {
            game = trained(&game, seed, 1 << 10).unwrap_or(game);
        }
        let (game, context) = (Arc::new(game), Context { simd, ..Context::new(1, 1 << 22) });
        let mut solver = Solver::new(Arc::clone(&game), context);
        positions +=
            (0..2).map(|_| check_a_game(&game, &mut solver, random, &source)).sum::<usize>() as u64;
        check_tactics(&game, random, &source);
    }
    println!("{positions} positions, in files by their provers: {reached:#?}");
    assert!(2 * derived > files && positions > 3 * files);
    for prover in provers {
        assert!(reached.keys().any(|name| name.contains(prover)), "no file reached {prover}");
    }
}

fn has_outline(game: &RuleGame) -> bool {
    game.outline().is_some()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A board whose sides lie in a range, with perhaps a hole or two.
fn board(random: &mut Rng, shape: &str, least: u8, most: u8, more: &str) -> String {
    let [width, height] = [(); 2].map(|()| random.u8(least..=most));
    let mut cell =
        || format!("{}{} ", char::from(b'a' + random.u8(..width)), random.u8(1..=height));
    let holes = [String::new(), String::new(), cell(), cell() + &cell()];
    let holes = random
        .choice(holes)
        .filter(|it| !it.is_empty())
        .map_or(String::new(), |it| format!(", holes = '{it}'"));
    format!("board = {{ shape = '{shape}', size = '{width}x{height}'{holes}{more} }}\n")
}

fn line_goal(random: &mut Rng, more: &str) -> String {
    let directions =
        pick(random, &["'all'", "'all'", "'orthogonal'", "['diagonal', 'sideways']", "'knight'"]);
    match random.u8(..4) {
        0 => {
            let pattern =
                pick(random, &["a1 b1 a2 b2", "a1 b1 b2", "a1 c1 b2", "a1 b1 c1 b2", "a1 c1"]);
            format!("{{ type = 'pattern', patterns = ['{pattern}']{more} }}")
        }
        _ => format!(
            "{{ type = 'line', length = {}, directions = {directions}{more} }}",
            pick(random, &["2", "3", "3", "4", "4", "5"])
        ),
    }
}

/// Whether a count scores its margin, which may differ between the players.
fn margin(random: &mut Rng) -> &'static str {
    pick(
        random,
        &[
            "true",
            "true",
            "true",
            "true",
            "true",
            "false",
            "false",
            "{ X = true, O = false }",
            "{ X = false, O = true }",
        ],
    )
}

fn swap(random: &mut Rng) -> String {
    format!("play = {{ swap = {} }}\n", random.u8(..5) == 0)
}

#[test]
fn knowledge_of_patterns_agrees_with_plain_search() {
    check(has_outline, &["Patterns<u64>", "Patterns<u128>"], |random| {
        let (wraps, most) =
            (pick(random, &["", "", ", wraps = 'rows'"]), random.choice([4, 5, 6, 9, 11]).unwrap());
        let goals = match random.u8(..4) {
            0 => [line_goal(random, ", player = 'X'"), line_goal(random, ", player = 'O'")]
                .join(", "),
            1 => [line_goal(random, ""), line_goal(random, "")].join(", "),
            _ => line_goal(random, ""),
        };
        let blocks = pick(
            random,
            &[
                "",
                "",
                "piece = [{ start = { X = 'a1' } }, { neutral = true, start = 'b2', reserve = 0 }]\n",
            ],
        );
        format!(
            "{}{}{blocks}move = {{ type = 'place' }}\ngoal = [{goals}]",
            board(random, "square", 3, most, wraps),
            swap(random)
        )
    });
}

#[test]
fn knowledge_of_falling_stones_agrees_with_plain_search() {
    check(has_outline, &["Drops<u64>", "Drops<u128>"], |random| {
        let most = random.choice([4, 5, 7, 10]).unwrap();
        let board = match random.u8(..8) {
            0 => "board = { shape = 'cube', size = 3 }\n".to_owned(),
            1 => board(random, "square", 3, most, ", wraps = 'rows'"),
            _ => board(random, "square", 3, most, ""),
        };
        let goals =
            Vec::from_iter((0..random.choice([1, 1, 2]).unwrap()).map(|_| line_goal(random, "")))
                .join(", ");
        format!("{board}{}move = {{ type = 'drop' }}\ngoal = [{goals}]", swap(random))
    });
}

#[test]
fn knowledge_of_connections_agrees_with_plain_search() {
    check(has_outline, &["Switching<u64>", "Switching<u128>", "Connections"], |random| {
        let across = "places = { X = ['top', 'bottom'], O = ['left', 'right'] }";
        let (board, goal) = match random.u8(..12) {
            0 => (
                format!("board = {{ shape = 'triangle', size = {} }}\n", random.u8(3..7)),
                "places = ['left', 'right', 'bottom']".into(),
            ),
            1 => (board(random, "square", 2, 5, ""), across.into()),
            2 => (board(random, "square", 2, 5, ", neighbours = 'orthogonal'"), across.into()),
            3 => (
                board(random, "square", 3, 5, ""),
                format!("{across}, directions = {{ X = 'all', O = 'orthogonal' }}"),
            ),
            4 => (
                board(random, "rhombus", 3, 5, ""),
                format!(
                    "places = ['top-left', 'right', 'bottom', 'centre'], number = {}",
                    random.u8(2..4)
                ),
            ),
            5 => (board(random, "rhombus", 3, 5, ", wraps = 'rows'"), across.into()),
            6 => (
                format!("board = {{ shape = 'hexagon', size = {} }}\n", random.u8(2..4)),
                "places = ['top', 'bottom-left', 'bottom-right'] }, { type = 'connect', places = ['top', 'bottom']".into(),
            ),
            7 => (board(random, "rhombus", 8, 10, ""), across.into()),
            _ => (board(random, "rhombus", 2, 6, ""), across.to_owned()),
        };
        format!(
            "{board}{}move = {{ type = 'place' }}\ngoal = [{{ type = 'connect', {goal} }}]",
            swap(random)
        )
    });
}

#[test]
fn knowledge_of_flipping_agrees_with_plain_search() {
    check(has_outline, &["Flips"], |random| {
        let start = pick(
            random,
            &[
                "X = 'centre in dark', O = 'centre in light'",
                "X = 'b2 c3', O = 'b3 c2'",
                "X = 'b2 b3', O = 'c2 c3'",
            ],
        );
        format!(
            "{}piece = {{ start = {{ {start} }} }}\nplay = {{ stuck = 'pass' }}\nmove = {{ type = 'flip' }}
            goal = {{ type = 'most', count = 'pieces', margin = {} }}",
            board(random, "square", 4, 8, ""),
            margin(random)
        )
    });
}

fn ending(random: &mut Rng) -> &'static str {
    pick(
        random,
        &[
            "",
            "{ type = 'last-move' }, ",
            "{ type = 'last-move' }, ",
            "{ type = 'last-move', result = 'lose' }, ",
        ],
    )
}

#[test]
fn knowledge_of_races_agrees_with_plain_search() {
    check(has_outline, &["Race"], |random| {
        let ways = ["'forward'", "'forward-diagonal'", "['forward', 'forward-diagonal']"];
        let onto = ["'empty'", "'enemy'", "['empty', 'enemy']", "['empty', 'enemy']"];
        let mut step = || {
            format!(
                "{{ type = 'step', directions = {}, onto = {} }}",
                pick(random, &ways),
                pick(random, &onto)
            )
        };
        let moves = [step(), step()].join(", ");
        let count = pick(
            random,
            &[
                "",
                "{ type = 'count', when = 'enemy pieces = 0' }, ",
                "{ type = 'count', when = 'enemy pieces < 2' }, ",
            ],
        );
        format!(
            "{}piece = {{ start = '{}' }}\nmove = [{moves}]\ngoal = [{}{count}{{ type = 'reach', place = '{}' }}]",
            board(random, "square", 3, 6, ""),
            pick(random, &["near", "near", "near 2", "near 2 in dark"]),
            ending(random),
            pick(random, &["far", "far", "far except corners"]),
        )
    });
}

#[test]
fn knowledge_of_other_moves_agrees_with_plain_search() {
    check(has_outline, &["Stencils"], |random| {
        let chequered = "piece = { start = { X = 'dark except b2', O = 'light except b3' } }\n";
        let (pieces, moves) = random.choice([
            ("", "{ type = 'place' }"),
            ("", "{ type = 'drop' }"),
            ("", "{ type = 'place', not_beside = 'own' }"),
            ("", "{ type = 'place', not_beside = 'enemy', to = 'all except corners' }"),
            ("", "{ type = 'place', shape = { X = 'a1 a2', O = 'a1 b1' }, copies = 'shifted' }"),
            ("piece = { neutral = true }\n", "{ type = 'place' }"),
            ("piece = { neutral = true }\n", "{ type = 'place', shape = 'a1 a2 b1' }"),
            (chequered, "{ type = 'step', directions = 'orthogonal', onto = 'enemy' }"),
            (chequered, "{ type = 'jump', directions = 'orthogonal' }"),
            ("piece = { start = 'near' }\n", "{ type = 'slide', directions = 'forward' }, { type = 'jump' }"),
            ("piece = { start = 'near' }\nplay = { captures = 'compulsory' }\n",
             "{ type = 'step', directions = 'forward' }, { type = 'step', directions = 'forward-diagonal', onto = 'enemy' }"),
            ("piece = [{ start = 'near in corners' }, { neutral = true }]\n", "{ type = 'step', directions = 'knight', leaves = 'block' }"),
        ]).unwrap();
        let more = pick(
            random,
            &[
                "",
                ", result = 'lose'",
                ", result = 'draw'",
                ", result = 'lose', whose = ['own', 'enemy']",
                ", whose = 'neutral'",
            ],
        );
        let goal =
            if random.bool() { line_goal(random, more) } else { "{ type = 'last-move' }".into() };
        format!(
            "{}{pieces}move = [{moves}]\ngoal = [{}{goal}]",
            board(random, "square", 3, 5, ""),
            ending(random)
        )
    });
}

#[test]
fn knowledge_of_sums_agrees_with_plain_search() {
    check(has_outline, &["dominoes", "takings", "conflicts"], |random| {
        let neutral = "piece = { neutral = true }\n";
        let chequered = "piece = { start = { X = 'dark', O = 'light' } }\n";
        let (pieces, rule) = random
            .choice([
                ("", "'place', shape = { X = 'a1 a2', O = 'a1 b1' }, copies = 'shifted'"),
                (neutral, "'place', shape = { X = 'a1 b1', O = 'a1 a2' }, copies = 'shifted'"),
                (neutral, "'place', shape = { X = 'a1 b2', O = 'a1 b1' }, copies = 'shifted'"),
                (neutral, "'place', shape = 'a1 a2'"),
                ("", "'place', not_beside = 'own'"),
                ("", "'place', not_beside = 'enemy'"),
                (chequered, "'step', directions = 'orthogonal', onto = 'enemy'"),
                (chequered, "'step', onto = 'enemy'"),
            ])
            .unwrap();
        let to = pick(random, &["", "", ", to = 'all except corners'"]);
        let wraps = pick(random, &["", "", "", ", wraps = 'rows'"]);
        let (least, most) = if random.u8(..12) == 0 { (8, 9) } else { (3, 6) };
        format!(
            "{}{}{pieces}move = {{ type = {rule}{to} }}\ngoal = [{{ type = 'last-move' }}]",
            board(random, "square", least, most, wraps),
            swap(random)
        )
    });
}

#[test]
fn knowledge_of_points_agrees_with_plain_search() {
    const ENDS: &str = "{ type = 'count', when = 'seeds = 0', result = 'end' }, ";
    let is_bounded = |game: &RuleGame| {
        let next =
            game.legal_moves(&game.start()).into_iter().map(|mv| game.play(&game.start(), mv));
        next.map(|at| zermelo_core::Evaluator::evaluate(game, &at).units()).any(|units| units != 0)
    };
    check(is_bounded, &["Mancala", "banked", "rules"], |random| {
        let margin = margin(random);
        if random.u8(..4) == 0 {
            return format!(
                "board = {{ shape = 'boxes', size = '{}x2' }}
                piece = [{{ name = 'initial' }}, {{ name = 'stroke', neutral = true }}]
                move = {{ type = 'place', piece = 'stroke', to = 'sides'{} }}
                capture = {{ type = 'claim', place = 'empty in boxes except beside empty' }}
                goal = {{ type = 'most', count = 'pieces in boxes', margin = {margin} }}",
                random.u8(1..4),
                pick(random, &["", ", again = 'capture'"]),
            );
        }
        format!(
            "board = {{ shape = 'pits', size = {}, seeds = {} }}\nmove = {{ type = 'sow', store = true{} }}\n{}{}
            goal = [{}{{ type = 'most', count = '{}', margin = {margin} }}]",
            random.u8(2..6),
            random.u8(1..4),
            pick(random, &["", ", again = 'store'", ", again = 'store', skip = true", ", when = 'store < 5'"]),
            pick(random, &["", "capture = { type = 'opposite' }\n", "capture = { type = 'opposite', even_empty = true }\n"]),
            pick(random, &["", "play = { stuck = 'pass' }"]),
            pick(random, &["", ENDS, ENDS]),
            pick(random, &["store", "store + seeds", "store + seeds"]),
        )
    });
}

#[test]
fn every_construct_beside_every_other_agrees_with_plain_search() {
    const LIMIT: &str = "[[goal]]\ntype = 'count'\nwhen = 'moves > 9'\nresult = 'end'";
    check_files(
        10,
        |_| true,
        &["rules"],
        |random| loop {
            let family =
                random.choice([CELLS, CELLS, CONSTRUCTS, CONSTRUCTS, CONSTRUCTS, PITS]).unwrap();
            let source = random_file(family, random);
            if let Ok(game) = RuleGame::read(&source, "")
                && game.legal_moves(&game.start()).len() <= 16
            {
                break if game.may_loop() { source + LIMIT } else { source };
            }
        },
    );
}
