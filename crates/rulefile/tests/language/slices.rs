//! Tablebases, indexed networks and networks on disk, each against the explored network in memory.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::{Backward, Context, Slices};
use zermelo_network::{
    self as network, Build, DynRules, Folder, Graph, Identity, Job, Lookup, Mapped, Method, Truth,
};

use crate::laws::{CELLS, CONSTRUCTS, random_file};
use crate::{EXAMPLES, RuleGame};

/// Rules that flat tables can hold, on boards small enough to solve whole.
const PLAIN: &[(&str, usize, &[&str])] = &[
    (
        "[board]",
        1,
        &[
            "size = 3|size = '2x3'|size = '2x4'|size = 3\nholes = 'b2'|size = '3x2'\nwraps = 'rows'|\
        shape = 'hexagon'\nsize = 2|size = '6x3'\nholes = 'b2'",
        ],
    ),
    (
        "[[piece]]",
        1,
        &[
            "start = 'near in left'|start = { X = 'bottom in left', O = 'top in right' }",
            "reserve = 0|reserve = 0|reserve = 1|",
            "|promotes = 'far'\nbecomes = 'king'",
            "[[piece]]\nname = 'king'",
            "reserve = 0|reserve = 0\nstart = { X = 'bottom in right', O = 'top in left' }",
        ],
    ),
    (
        "[play]",
        1,
        &["|captives = 'kept'|captives = 'returned'", "|both = 'opponent'|both = 'draw'"],
    ),
    (
        "[[move]]",
        1,
        &[
            "type = 'step'|type = 'slide'",
            "|directions = 'orthogonal'",
            "|onto = ['empty', 'enemy']",
        ],
    ),
    (
        "[[move]]",
        2,
        &[
            "type = 'place'|type = 'place'\nto = 'near'|type = 'fly'\nto = 'corners'|\
            type = 'step'\ndirections = 'forward-diagonal'\nonto = 'enemy'|\
            type = 'slide'\ndistance = 2\nonto = ['empty', 'enemy']",
            "||piece = 'king'|piece = 'stone'|player = 'X'",
        ],
    ),
    (
        "[[goal]]",
        3,
        &[
            "type = 'line'\nlength = 2|type = 'line'\nlength = 3\nwhose = ['own', 'enemy']|\
            type = 'reach'\nplace = 'far'\npiece = 'king'\ntested = 'turn'|type = 'reach'\nplace = 'far'\nnumber = 2|\
            type = 'count'\nwhen = 'enemy pieces = 0'|type = 'last-move'",
            "||result = 'lose'|result = 'draw'",
        ],
    ),
];

/// So little memory that every slice is built in parts.
const TINY: usize = 800_000;

fn example(name: &str) -> (String, &str) {
    let (file, suffix) = name.split_at(name.find([':', ',']).unwrap_or(name.len()));
    (std::fs::read_to_string(format!("{EXAMPLES}/{file}.toml")).unwrap(), suffix)
}

fn numbers(slices: &dyn Slices) -> u64 {
    slices.materials().iter().map(|material| material.len).sum()
}

#[track_caller]
fn assert_same(found: &Mapped, expected: &Mapped, source: &str) {
    assert_eq!((&found.plies, found.start), (&expected.plies, expected.start), "{source}");
    assert_eq!(found.example_loop.is_some(), expected.example_loop.is_some(), "{source}");
}

/// Checks the indexed network and the tablebase of a game, where they have up to `most` numbers. Gives
/// the kinds of unmove that the tablebase used, and whether there was a network.
fn check(source: &str, suffix: &str, most: u64, random: &mut Rng) -> (Vec<Backward>, bool) {
    let Ok(game) = RuleGame::read(source, suffix) else { return (Vec::new(), false) };
    let (context, start) = (Context::new(2, 1 << 30), game.start_key());
    let job = Job { rules: &game, start: &start, symmetric: true, context: &context };

    let (symmetric, simd) = (random.u8(..4) > 0, random.u8(..4) > 0);
    let index = zermelo_rulefile::dense_index(source, suffix, &start, symmetric, simd).ok();
    let index = index.filter(|index| numbers(&**index) <= 4 * most);
    if let Some(index) = &index {
        let job = Job { symmetric, ..job };
        let indexed = network::map_numbered(&job, &**index, None).expect(source);
        assert_same(&indexed, &network::map(&job, Some(Method::Explored), None).unwrap(), source);
    }

    let slices = zermelo_rulefile::sliced(source, suffix).ok().map(|it| it.slices(simd));
    let is_small =
        |it: &Arc<dyn Slices>| numbers(&**it) <= most && (1..=60).contains(&it.materials().len());
    let Some(slices) = slices.filter(is_small) else { return (Vec::new(), index.is_some()) };
    let (all, outcomes) =
        (Vec::from_iter(0..slices.materials().len()), source.len().is_multiple_of(4));
    let identity = &Identity { game: "rules".into(), source: Some(source.into()) };
    let backward = all.iter().map(|&slice| slices.numbering().unwrap().backward(slice)).collect();
    let build = |job: &Job| {
        let (folder, slices) = (tempfile::tempdir().unwrap(), Arc::clone(&slices));
        let build = Build { folder: folder.path(), identity, slices, outcomes, job };
        assert_eq!(build.forecast(0).work_disk > 0.0, job.context.memory() == TINY);
        build.run(&all).expect(source);
        (build.library().unwrap(), folder)
    };
    let (library, whole) = build(&job);
    if all.len() <= 6 {
        let (_, parts) = build(&Job { context: &Context::new(1, TINY), ..job });
        for name in slices.materials().iter().map(|it| format!("{}.slice", it.name)) {
            let [found, due] =
                [&parts, &whole].map(|it| std::fs::read(it.path().join(&name)).unwrap());
            assert!(found == due, "{name} of\n{source}");
        }
    }
    let mut stored = library.with(&game);
    stored.verify(&job).expect(source);
    let (explored, _) = network::colour(&job, Some(usize::MAX)).unwrap().unwrap();
    let (explored, graph) = (explored.with(&game), job.on_threads(|| Graph::track(&job)).unwrap());
    for key in (0..graph.turns().len()).map(|position| graph.key(position)) {
        let [found, expected] = [stored.truth(key).unwrap(), explored.truth(key).unwrap()];
        let known = |truth: Truth| (truth.score, (!outcomes).then_some(truth));
        assert_eq!(found.map(known), expected.map(known), "{}\n{source}", game.position_text(key));
    }
    (backward, index.is_some())
}

#[test]
fn the_examples_have_the_truths_of_their_explored_networks() {
    let mut random = Rng::with_seed(1);
    for name in [
        "achi",
        "amazons:3x4",
        "atari-go:3",
        "bagh-chal:3,prey=1",
        "breakthrough:2x5",
        "col:3",
        "connect4:3x3,k=3",
        "cram:3x4",
        "dodgem",
        "draughts:4x4,rows=1,limit=2",
        "fox-and-hounds:5x4",
        "gobblet-gobblers:2,each=1",
        "hex:3,swap=true",
        "hexapawn",
        "konane:3",
        "lines-of-action:3x4",
        "mu-torere",
        "nine-holes",
        "nogo:3",
        "order-and-chaos:3,k=3",
        "pong-hau-ki",
        "quixo:3",
        "tictactoe,line=lose",
    ] {
        let (source, suffix) = example(name);
        let (backward, has_network) = check(&source, suffix, 400_000, &mut random);
        assert!(has_network && !backward.is_empty(), "{name}");
    }
}

#[test]
fn rules_put_together_at_random_have_the_truths_of_their_explored_networks() {
    const ROUNDS: usize = 230;
    let (mut random, mut used, mut networks) = (Rng::with_seed(3), Vec::new(), 0);
    for round in 0..ROUNDS {
        let source =
            random_file([PLAIN, CELLS, CONSTRUCTS, CELLS, CONSTRUCTS][round % 5], &mut random);
        let suffix = if round % 5 == 0 { "" } else { [":3x2", ":2", ":2x3"][round % 3] };
        // A count of captures among such rules has so many values that it takes long to refuse.
        if source.contains("captured") && (source.contains("claim") || source.contains("flip")) {
            continue;
        }
        let (backward, has_network) = check(&source, suffix, 4000, &mut random);
        networks += usize::from(has_network);
        used.push(backward);
    }
    assert!(networks > ROUNDS / 8, "{networks}");
    for backward in [Backward::Never, Backward::Exact, Backward::Candidates, Backward::Unknown] {
        let games = used.iter().filter(|used| used.contains(&backward)).count();
        assert!(games >= 4, "{backward:?} in {games} games");
    }
}

/// X has hundreds of moves that lose, and a few that draw.
#[test]
fn a_position_may_have_more_moves_than_a_byte_can_count() {
    let source = "board = { size = '5x3' }\npiece = [{ start = { X = 'a1 c1', O = 'e2' } }]\n\
        move = [{ type = 'fly', then = 'second' }, { name = 'second', type = 'fly' }]\n\
        goal = [{ type = 'line', length = 2, result = 'draw' }, { type = 'reach', place = 'corners', player = 'O' }]";
    let game = crate::game(source);
    assert!(game.move_names(&game.start_key()).len() > 400);
    assert!(!check(source, "", 4000, &mut Rng::with_seed(1)).0.is_empty());
}

/// A rank that is wrong for only some boards could hide from play, so large boards are tried at random.
#[test]
fn every_position_of_random_play_has_a_number_that_gives_back_its_image() {
    let mut random = Rng::with_seed(4);
    for name in [
        "dobutsu",
        "quixo",
        "neutreeko",
        "six-mens-morris",
        "gobblet-gobblers",
        "l-game",
        "qubic",
        "brandubh",
    ] {
        let (source, suffix) = example(name);
        let game = RuleGame::read(&source, suffix).unwrap();
        let index =
            zermelo_rulefile::dense_index(&source, suffix, &game.start_key(), true, true).unwrap();
        let mut located = HashSet::new();
        for _ in 0..30 {
            let mut key = game.start_key();
            for _ in 0..200 {
                if let Some(place) = index.locate(&key) {
                    let mut image = Vec::new();
                    index.key(place, &mut image);
                    assert_eq!(game.class_key(&image, true), game.class_key(&key, true), "{name}");
                    assert_eq!(index.locate(&image), Some(place), "{name}");
                    located.insert(image);
                }
                game.step_at_random(&mut key, u64::MAX, &mut random);
            }
        }
        assert!(located.len() > 100 || name == "brandubh", "{name}: {}", located.len());
    }
}

#[test]
fn a_slice_with_no_unmoves_and_no_room_for_its_moves_is_swept() {
    let source = "board = { size = 3 }\npiece = [{ start = 'near' }]\n\
        move = [{ type = 'step' }, { type = 'exchange' }]\ngoal = [{ type = 'reach', place = 'far', number = 3 }]";
    let game = crate::game(source);
    let start = game.start_key();
    let index = zermelo_rulefile::dense_index(source, "", &start, true, true).unwrap();
    assert_eq!(index.backward(0), Backward::Unknown);
    let contexts = [3 * numbers(&*index) as usize, 1 << 30].map(|memory| Context::new(2, memory));
    let [tight, ample] = contexts.each_ref().map(|context| Job {
        rules: &game,
        start: &start,
        symmetric: true,
        context,
    });
    let swept = network::map_numbered(&tight, &*index, None).unwrap();
    assert_same(&swept, &network::map(&ample, Some(Method::Explored), None).unwrap(), source);
}

#[test]
fn a_network_on_disk_is_stored_as_the_same_bytes_as_one_in_memory() {
    for name in [
        "quixo:3",
        "kalah:3,seeds=2",
        "oware:2",
        "reversi:4x4",
        "connect4:4x3,k=3",
        "draughts:4x4,rows=1",
        "dodgem:4x3",
    ] {
        let (source, suffix) = example(name);
        let game = RuleGame::read(&source, suffix).unwrap();
        let (start, identity) = (game.start_key(), Identity { game: "rules".into(), source: None });
        let map = |memory: usize| {
            let (context, folder) = (Context::new(2, memory), tempfile::tempdir().unwrap());
            let job = Job { rules: &game, start: &start, symmetric: false, context: &context };
            let mapped = network::map(&job, None, Some((folder.path(), &identity))).expect(name);
            (mapped, std::fs::read(folder.path().join("positions.slice")).unwrap())
        };
        let (whole, bytes) = map(1 << 30);
        let positions: u64 = whole.plies.iter().map(|ply| ply.positions()).sum();
        // A graph in memory takes over 100 bytes a position.
        let (spilled, spilled_bytes) = map(16 * positions as usize + 40_000);
        assert!(positions > 1000, "{name} has {positions}");
        assert_same(&spilled, &whole, name);
        assert!(spilled.example_loop == whole.example_loop && spilled_bytes == bytes, "{name}");
    }
}
