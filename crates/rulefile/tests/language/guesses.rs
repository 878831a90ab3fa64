//! What only guesses: playouts by derived tactics, and the evaluation that is learned by self-play.

use fastrand::Rng;
use zermelo_core::{
    Account, Context, EVALUATION_UNIT, Evaluator, Game, Knowledge, Notation, Play, Player, Score,
    Sketch, Stones,
};
use zermelo_search::SearchClock;
use zermelo_search::mcts::{cell_id, id_between};

use super::{EXAMPLES, RuleGame, at, examples};

type Position = <RuleGame as Game>::Position;

fn example(name: &str, suffix: &str) -> RuleGame {
    let source = std::fs::read_to_string(format!("{EXAMPLES}/{name}.toml")).unwrap();
    RuleGame::read(&source, suffix).unwrap()
}

fn stones(game: &RuleGame, at: &Position) -> Option<Stones> {
    if let Sketch::Stones(stones) = game.sketch(at) { Some(stones) } else { None }
}

/// A playout from each position of a random game is legal, and has the result that the rules give.
pub fn check_tactics(game: &RuleGame, random: &mut Rng, source: &str) {
    let Some(outline) = game.outline() else { return };
    let Some(tactics) = zermelo_specialists::tactics(&outline) else { return };
    let mut from = game.start();
    while let Some(&mv) = random.choice(&game.legal_moves(&from)) {
        if let Some(first) = stones(game, &from).filter(|_| random.u8(..4) == 0) {
            let (mut at, mut line) = (from, Vec::new());
            let score = tactics.play_out(&first, random.u16(..), random, &mut line);
            let context = format!("{source}\n{}: {line:?}", game.write_position(&from));
            // A board may be filled past the end of the game.
            for &id in &line {
                if game.score(&at).is_some() {
                    break;
                }
                let before = stones(game, &at).unwrap();
                let mut nexts = game.legal_moves(&at).into_iter().map(|mv| game.play(&at, mv));
                let next =
                    nexts.find(|next| id_between(&before, &stones(game, next).unwrap()) == id);
                at = next.expect(&context);
            }
            match game.score(&at) {
                Some(end) => assert_eq!(game.turn(&from).view(end), score, "{context}"),
                None => {
                    assert!(matches!(outline.play, Play::Stencils(_)) && score != 0, "{context}")
                }
            }
        }
        from = game.play(&from, mv);
    }
}

/// The first moves of 50 playouts from a position, where the last move was on the cell with this number.
fn first_moves(game: &RuleGame, position: &str, last: u32) -> Vec<String> {
    let (from, mut random) = (at(game, position, ""), Rng::with_seed(1));
    let (before, tactics) = (stones(game, &from).unwrap(), game.outline().unwrap());
    let tactics = zermelo_specialists::tactics(&tactics).unwrap();
    let mut names = Vec::from_iter((0..50).map(|_| {
        let mut line = Vec::new();
        tactics.play_out(&before, cell_id(None, last), &mut random, &mut line);
        let id = |&mv: &_| id_between(&before, &stones(game, &game.play(&from, mv)).unwrap());
        let mv = game.legal_moves(&from).into_iter().find(|mv| id(mv) == line[0]);
        game.write_move(&from, mv.unwrap())
    }));
    names.sort();
    names.dedup();
    names
}

#[test]
fn playouts_save_a_bridge_between_stones_or_to_an_edge() {
    let hex = example("hex", ":5");
    assert_eq!(first_moves(&hex, "....O/.XO../..X../...../..... X", 7), ["b3"]);
    assert_eq!(first_moves(&hex, ".O.../.X.../...../...../..... X", 1), ["c1"]);
    assert!(first_moves(&hex, "...../OX.../...../...../..... X", 5).len() > 10);
}

#[test]
fn playouts_win_before_they_block_and_block_before_they_fork() {
    let rows = example("tictactoe", ":6x6,k=4");
    assert_eq!(first_moves(&rows, "XXX.../....../....../....../....../OOO... X", 0), ["d6"]);
    assert_eq!(first_moves(&rows, "..XX../....../X...../....../....../OOO... X", 0), ["d1"]);
    assert_eq!(first_moves(&rows, "..XX../....../....../....../....../O....O X", 0), ["b6", "e6"]);
}

#[test]
fn playouts_take_a_pawn_that_is_about_to_arrive() {
    let race = example("breakthrough", ":5x5");
    assert_eq!(first_moves(&race, "OOOOO/...../...../.O.../XX.XX X", 0), ["a1xb2"]);
}

/// A copy of the game that has practised from its start for so much work, if it learns.
pub fn trained(game: &RuleGame, seed: u64, work: u64) -> Option<RuleGame> {
    let mut clock = SearchClock::start(&Context::new(1, 1 << 28));
    let student = game.student(&clock.context.account)?;
    clock.work_limit = work;
    student.practise(&game.start(), seed, &clock);
    Some(student)
}

#[test]
fn an_example_learns_the_same_from_the_same_seed_and_stays_within_its_scores() {
    let mut learners = 0;
    for source in examples() {
        let (game, mut random) = (super::game(&source), Rng::with_seed(1));
        let [Some(one), Some(other)] = [0; 2].map(|seed| trained(&game, seed, 1 << 12)) else {
            continue;
        };
        learners += 1;
        let mut at = game.start();
        for _ in 0..10 {
            let Some(&mv) = random.choice(&game.legal_moves(&at)) else { break };
            let [one, other] = [&one, &other].map(|it| it.evaluate(&at).units());
            assert_eq!(one, other, "{source}");
            assert!(Score::from(one.abs()) <= game.max_score() * Score::from(EVALUATION_UNIT));
            at = game.play(&at, mv);
        }
    }
    assert!(learners > 20, "{learners}");
}

#[test]
fn a_model_is_leased_and_is_not_made_without_room() {
    let (game, account) = (example("reversi", ""), Account::new(1 << 26));
    let student = game.student(&account).unwrap();
    assert!(account.free() < (1 << 26) - (1 << 19));
    drop(student);
    assert_eq!(account.free(), 1 << 26);
    assert!(game.student(&Account::new(1 << 19)).is_none());
}

/// A win at once, or else any of the moves that look best.
fn greedy(game: &RuleGame, at: &Position, random: &mut Rng) -> Position {
    let mut nexts = Vec::from_iter(game.legal_moves(at).into_iter().map(|mv| game.play(at, mv)));
    random.shuffle(&mut nexts);
    let worth = |next: &Position| match game.score(next) {
        Some(score) => game.turn(at).view(score) << 20,
        None => game.carry(game.evaluate(next).units(), next, at).into(),
    };
    nexts.into_iter().max_by_key(worth).unwrap()
}

#[test]
fn a_student_beats_the_game_that_it_was_copied_from() {
    for (name, suffix) in [("reversi", ":6x6"), ("breakthrough", ":6x6"), ("oware", "")] {
        let (game, mut random) = (example(name, suffix), Rng::with_seed(1));
        let student = trained(&game, 1, 1 << 18).unwrap();
        let mut wins = |side: Player| {
            let mut at = game.start();
            for _ in 0..300 {
                if let Some(score) = game.score(&at) {
                    return side.view(score) > 0;
                }
                at =
                    greedy(if game.turn(&at) == side { &student } else { &game }, &at, &mut random);
            }
            false
        };
        let won =
            [Player::First, Player::Second].repeat(50).into_iter().filter(|&it| wins(it)).count();
        assert!(won >= 75, "{name}: {won}");
    }
}
