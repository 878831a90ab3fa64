use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use zermelo_core::{Context, Game, Knowledge, Player, Score};
use zermelo_search::SearchClock;

use super::*;
use crate::go::PASS;
use crate::go::superko::Superko;
use crate::testing::Network;

const ROUNDS: usize = 200;

/// Plain search may enter this many positions.
const PLAIN: u32 = 3000;

/// Provers on 1, 2 and 8 threads, and with little or no memory. Each keeps its table.
fn provers(game: &impl Knowledge) -> [(Box<dyn LoopProver>, SearchClock); 4] {
    [(1, 1 << 26), (2, 1 << 26), (8, 1 << 18), (1, 0)].map(|(threads, memory)| {
        (game.loop_prover().unwrap(), SearchClock::start(&Context::new(threads, memory)))
    })
}

/// The answer, unless it takes long.
fn ask<G: Game>(
    game: &G,
    (prover, clock): &mut (Box<dyn LoopProver>, SearchClock),
    at: &G::Position,
    question: Question,
) -> Option<Proved> {
    clock.work_limit = clock.work() + (1 << 18);
    prover.test(game.key(at).as_ref(), question, clock).ok()
}

/// The position after so many random stones, or fewer if none can be played.
fn wander<G: Game<Move = u16>>(game: &G, stones: usize, random: &mut Rng) -> G::Position {
    (0..stones).fold(game.start(), |at, _| {
        let after =
            game.legal_moves(&at).into_iter().filter(|&mv| mv != PASS || random.u8(..4) == 0);
        let after: Vec<_> =
            after.map(|mv| game.play(&at, mv)).filter(|it| game.score(it).is_none()).collect();
        random.choice(after).unwrap_or(at)
    })
}

/// Whether the mover reaches the target, by the rules alone, unless that takes too many positions.
fn reaches(
    game: &Superko,
    at: &<Superko as Game>::Position,
    target: Score,
    left: &mut u32,
) -> Option<bool> {
    if let Some(score) = game.score(at) {
        return Some(game.turn(at).view(score) >= target);
    }
    *left = left.checked_sub(1)?;
    for mv in game.legal_moves(at).into_iter().rev() {
        if !reaches(game, &game.play(at, mv), 1 - target, left)? {
            return Some(true);
        }
    }
    Some(false)
}

#[test]
fn small_boards_have_their_published_margins_under_superko() {
    let lines = (2..).zip([0, 3, 4, 0, 1, 2, 3, 0]).map(|(width, margin)| (width, 1, margin));
    for (width, height, margin) in lines.chain([(2, 2, 1), (3, 3, 9), (3, 4, 4)]) {
        let game = Superko::new(width, height, 0);
        for (mut prover, clock) in provers(&game).into_iter().take(2) {
            for target in [margin, margin + 1] {
                let proved =
                    prover.test(&game.key(&game.start()), Question::at_least(target), &clock);
                assert_eq!(proved.unwrap().answer, margin, "{width}x{height}");
            }
        }
    }
}

#[test]
fn under_superko_every_answer_and_move_agrees_with_plain_search_of_the_whole_history() {
    let (mut random, mut checked) = (Rng::with_seed(1), 0);
    for (width, height, komi) in [(2, 2, 0), (4, 1, 0), (5, 1, 1), (6, 1, 0), (3, 2, -1), (3, 3, 0)]
    {
        let game = Superko::new(width, height, komi);
        let mut provers = provers(&game);
        for round in 0..ROUNDS {
            let at = wander(&game, random.usize(..30), &mut random);
            let target = random.i32(1 - game.max_score() as Value..=game.max_score() as Value);
            let Some(Proved { answer, best }) =
                ask(&game, &mut provers[round % 4], &at, Question::at_least(target))
            else {
                continue;
            };
            let truth = if answer >= target {
                let next = game.play(&at, game.read_move(&at, &best).unwrap());
                reaches(&game, &next, (1 - answer).into(), &mut PLAIN.clone())
            } else {
                reaches(&game, &at, (answer + 1).into(), &mut PLAIN.clone())
            };
            assert_ne!(truth, Some(true), "{}: {answer} by {best}", game.write_position(&at));
            checked += usize::from(truth.is_some());
        }
    }
    assert!(checked > 3 * ROUNDS, "{checked}");
}

#[test]
fn under_basic_ko_every_answer_and_move_agrees_with_retrograde_analysis() {
    let (mut random, mut checked) = (Rng::with_seed(1), 0);
    for (width, height, komi) in [(2, 2, 0), (6, 1, 0), (3, 2, 1), (4, 2, 0), (3, 3, 0)] {
        let game = GoRules::<u32>::new(width, height, komi);
        let (network, mut provers) = (Network::explore(&game), provers(&game));
        for attacker in [Player::First, Player::Second] {
            let mut known = HashMap::new();
            let mut forces = |least: Value, number: usize| {
                known.entry(least).or_insert_with(|| network.forces(attacker, least.into()))[number]
            };
            for least in [-3, 0, 1, 2, 4] {
                for round in 0..ROUNDS / 10 {
                    let number = random.usize(..network.positions.len());
                    let at = &network.positions[number];
                    let is_attacking = at.turn == attacker;
                    let target = if is_attacking { least } else { 1 - least };
                    let question = Question { target, endless_reaches: !is_attacking };
                    let proved =
                        (at.passes < 2).then(|| ask(&game, &mut provers[round % 4], at, question));
                    let Some(Proved { answer, best }) = proved.flatten() else { continue };
                    let text = game.write_position(at);
                    // The attacker forces the bound, or else can't force one more.
                    let is_forced = (answer >= target) == is_attacking;
                    let bound =
                        if is_attacking { answer } else { -answer } + Value::from(!is_forced);
                    assert_eq!(forces(bound, number), is_forced, "{text} {question:?}: {answer}");
                    let index = game
                        .legal_moves(at)
                        .into_iter()
                        .position(|mv| game.write_move(at, mv) == best);
                    let next = network.successors[number][index.unwrap()];
                    assert!(answer < target || forces(bound, next) == is_forced, "{text} {best}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 2 * ROUNDS, "{checked}");
}

#[test]
fn under_superko_a_question_is_answered_where_shared_guesses_give_up() {
    for (width, height, komi, moves) in [
        (3, 3, 0, "a3 b3"),
        (3, 2, 0, "b2 c1 b1 pass a2 pass c2 pass c1 a1 c1 a2 b1 b2"),
        (3, 2, 2, "c2 pass c1 a1 b2 b1"),
        (2, 3, -1, "a3 pass a1 b3 a2"),
        (3, 2, 0, "c2 b2 c1 pass a1 b1 pass c1 pass c2 a2 pass c2"),
    ] {
        let game = Superko::new(width, height, komi);
        let at = game.play_list(game.start(), moves).unwrap();
        let [(mut prover, mut clock), ..] = provers(&game);
        clock.work_limit = 1 << 26;
        for target in (1 - game.max_score() as Value..=game.max_score() as Value).rev() {
            let proved = prover.test(&game.key(&at), Question::at_least(target), &clock);
            assert_eq!(proved.err(), None, "{moves}: {target}");
        }
    }
}

#[test]
fn a_loser_may_end_the_game_with_dead_stones_on_the_board() {
    let (game, text) = (GoRules::<u32>::new(3, 3, 0), ".X./XXX/O.. O passes=1");
    let (at, [mut prover, ..]) = (game.read_position(text).unwrap(), provers(&game));
    // Black has four stones and two eyes, and White one stone.
    assert_eq!(ask(&game, &mut prover, &at, Question::at_least(0)).unwrap().answer, -5);
}

#[test]
fn best_moves_turn_unconditional_life_into_its_score_against_any_play() {
    fn play_out<G: Knowledge<Move = u16> + Notation>(
        game: &G,
        text: &str,
        least: Value,
        random: &mut Rng,
    ) {
        let (mut at, [mut prover, ..]) = (game.read_position(text).unwrap(), provers(game));
        let owner = game.turn(&at);
        for _ in 0..500 {
            if let Some(score) = game.score(&at) {
                return assert!(owner.view(score) >= least.into(), "{text}");
            }
            let mv = if game.turn(&at) == owner {
                let question = Question { target: least, endless_reaches: false };
                game.read_move(&at, &ask(game, &mut prover, &at, question).expect(text).best)
                    .unwrap()
            } else {
                random.choice(game.legal_moves(&at)).unwrap()
            };
            at = game.play(&at, mv);
        }
        panic!("no progress from {text}");
    }

    let (rules, mut random, mut hollows) = (GoRules::<u32>::new(5, 5, 0), Rng::with_seed(1), 0);
    while hollows < ROUNDS / 20 {
        let at = wander(&rules, random.usize(15..60), &mut random);
        let life = rules.life(at.mine);
        if life.stones.any() && !at.ko.any() && (life.hollows.any() || random.u8(..8) == 0) {
            let (text, least) = (rules.write_position(&at), 2 * life.area.count() as Value - 25);
            play_out(&rules, &text, least, &mut random);
            play_out(&Superko::new(5, 5, 0), &text, least, &mut random);
            hollows += usize::from(life.hollows.any());
        }
    }
}

/// A plain search, under superko, of whether Black can take every white stone off a region.
struct Clearing<'a> {
    rules: &'a GoRules<u32>,
    region: u32,
    /// Just after Black's living stones have grown, no earlier board can come back.
    known: HashMap<[u64; 1], bool>,
}

impl Clearing<'_> {
    /// The most plies in which Black must add a living stone.
    const PLIES: usize = 8;

    /// `boards` are those since the `living` stones last grew.
    fn clears(&mut self, at: Position<u32>, living: u32, boards: &mut Vec<(u32, u32)>) -> bool {
        let rules = self.rules;
        let board = |at: &Position<u32>| at.turn.order(at.mine, at.theirs);
        let is_clear = board(&at).1 & self.region == 0;
        if at.passes == 2 || boards.len() > Self::PLIES {
            return at.passes == 2 && is_clear;
        }
        let mut points: Vec<u32> = (rules.playable(&at) & !at.ko & self.region).cells().collect();
        points.sort_by_key(|&point| !rules.beside(living).has(point));
        let pass = (is_clear || at.turn == Player::Second).then_some(PASS);
        let is_black = at.turn == Player::First;
        for mv in pass.into_iter().chain(points.into_iter().map(|point| point as u16)) {
            let next = rules.play(&at, mv);
            let grown = rules.spread(living, board(&next).0);
            let clears = if mv != PASS && boards.contains(&board(&next)) {
                continue;
            } else if grown == living {
                boards.push(board(&next));
                (self.clears(next, living, boards), boards.pop()).0
            } else if let Some(&clears) = self.known.get(&rules.key(&next)) {
                clears
            } else {
                let clears = self.clears(next, grown, &mut vec![board(&next)]);
                *self.known.entry(rules.key(&next)).or_insert(clears)
            };
            if clears == is_black {
                return clears;
            }
        }
        !is_black
    }
}

#[test]
fn territory_with_hollows_is_cleared_against_every_defence() {
    let (mut random, mut by_hollows) = (Rng::with_seed(1), [0; 5]);
    let boards = [(5, 5), (6, 4), (9, 3), (9, 2)]
        .map(|(width, height)| GoRules::<u32>::new(width, height, 0));
    for rules in boards.iter().cycle().take(200 * ROUNDS) {
        let mut some = |set: u32, tenths: u8| {
            u32::from_cells(set.cells().filter(|_| random.u8(..10) < tenths))
        };
        // Black has most points away from a patch, and White any of those in its region.
        let patch = some(rules.points, 1);
        let black = some(rules.points & !patch & !rules.beside(patch), 8);
        let life = rules.life(black);
        let region =
            rules.spread(life.hollows & life.hollows.wrapping_neg(), rules.points & !black);
        let count = (life.hollows & region).count() as usize;
        if count == 0 || region.count() > 11 || by_hollows[count.min(4)] == ROUNDS {
            continue;
        }
        let white = some(region & !life.hollows, 9) | some(region & life.hollows, 2);
        let white = rules.spread(white & rules.beside(region & !white), white);
        let turn = if random.bool() { Player::First } else { Player::Second };
        let (mine, theirs) = turn.order(black, white);
        let at = Position { mine, theirs, ko: 0, passes: 0, turn };
        if rules.spread(black & rules.beside(rules.empty(&at)), black) == black {
            let mut clearing = Clearing { rules, region, known: HashMap::new() };
            let clears = clearing.clears(at, life.stones, &mut vec![(black, white)]);
            assert!(clears, "{}", rules.write_position(&at));
            by_hollows[count.min(4)] += 1;
        }
    }
    assert!(by_hollows[1..4].iter().all(|&count| count > ROUNDS / 10), "{by_hollows:?}");
}

#[test]
fn every_width_of_board_takes_the_same_proof() {
    let (game, text) =
        (Superko::new(3, 3, 0), ".../.../... O from=.../.../...,X moves=pass passes=1");
    let key = game.key(&game.play_list(game.read_position(text).unwrap(), "b2").unwrap());
    let answers = [game.prover::<u32>(), game.prover::<u128>(), game.prover::<crate::bits::Wide>()]
        .map(|mut prover| {
            let clock = SearchClock::start(&Context::new(1, 1 << 24));
            prover.test(&key, Question::at_least(-8), &clock).unwrap().answer
        });
    assert_eq!(answers, [-9; 3]);
}

#[test]
fn superko_forbids_exactly_the_stones_that_bring_back_a_board() {
    let (mut random, mut forbidden) = (Rng::with_seed(1), 0);
    for (width, height) in [(2, 2), (5, 1), (3, 2), (3, 3)].repeat(50) {
        let (game, basic) = (Superko::new(width, height, 0), GoRules::<u32>::new(width, height, 0));
        let board = |at: &Position<u32>| at.turn.order(at.mine, at.theirs);
        let (mut record, mut at, mut seen) = (game.start(), basic.start(), HashSet::new());
        while at.passes < 2 {
            seen.insert(board(&at));
            let mut moves = basic.legal_moves(&at);
            forbidden += moves
                .extract_if(.., |mv| *mv != PASS && seen.contains(&board(&basic.play(&at, *mv))))
                .count();
            assert_eq!(game.legal_moves(&game.unpack(&game.key(&record))), moves);
            let mv = moves[random.usize(..moves.len()).min(random.usize(..moves.len()))];
            (record, at) = (game.play(&record, mv), basic.play(&at, mv));
        }
    }
    assert!(forbidden > 50, "{forbidden}");
}
