use zermelo_core::{EndgameTable, EndgameTableBuilder, Notation};

use super::*;
use crate::testing::{Network, solve};

fn after(empty_capture: bool, text: &str, moves: &str) -> (String, Option<Score>) {
    let game = KalahRules::<1>::new(3, 4, empty_capture);
    let position = game.play_list(game.read_position(text).unwrap(), moves).unwrap();
    (game.write_position(&position), game.score(&position))
}

fn margin(pits: usize, seeds: u8, empty_capture: bool) -> Score {
    let finding = solve(KalahRules::<1>::new(pits, seeds, empty_capture), false).finding;
    assert_eq!(finding.lower, finding.upper);
    finding.lower
}

fn tabulate(endgames: &Endgames, count: usize) -> Vec<EndgameTable> {
    let mut tables = Vec::new();
    for (table, &size) in endgames.sizes().iter().take(count).enumerate() {
        tables.push(EndgameTable::new(size).unwrap());
        (0..endgames.parts(table)).for_each(|part| endgames.fill(&tables, part, &|_| true));
    }
    tables
}

#[test]
fn four_pits_of_three_are_won_by_eight_or_without_empty_captures_by_six() {
    assert_eq!(margin(4, 3, true), 8);
    assert_eq!(margin(4, 3, false), 6);
}

#[test]
fn five_pits_of_four_are_won_by_twelve() {
    assert_eq!(margin(5, 4, true), 12);
}

#[test]
fn a_last_seed_in_the_store_earns_another_move() {
    assert_eq!(after(true, "3,1,1:0/1,1,1:0", "1").0, "0,2,2:1/1,1,1:0 X");
    assert_eq!(after(true, "1,1,1:0/1,2,1:0 O", "2").0, "1,1,1:0/1,0,2:1 O");
}

#[test]
fn a_whole_lap_skips_the_other_store_and_captures_from_its_own_pit() {
    assert_eq!(after(true, "7,1,1:0/1,1,4:0", "1").0, "0,2,2:7/2,2,0:0 O");
}

#[test]
fn the_option_decides_a_last_seed_opposite_an_empty_pit() {
    assert_eq!(after(true, "1,0,2:0/1,0,1:0", "1").0, "0,0,2:1/1,0,1:0 O");
    assert_eq!(after(false, "1,0,2:0/1,0,1:0", "1").0, "0,1,2:0/1,0,1:0 O");
}

#[test]
fn when_either_side_is_empty_the_other_keeps_its_seeds() {
    assert_eq!(after(true, "0,0,2:5/1,0,1:0", "3").1, Some(6 - 3));
    assert_eq!(after(true, "1,0,4:0/0,2,0:1", "1").1, Some(7 - 1));
}

#[test]
fn tabulated_endings_agree_with_the_plain_network() {
    for (pits, seeds, empty_capture) in [(3, 2, false), (2, 7, true), (1, 9, true), (4, 1, true)] {
        let game = KalahRules::<1>::new(pits, seeds, empty_capture);
        let (network, endgames) = (Network::explore(&game), &game.endgames);
        let tables = tabulate(endgames, usize::MAX);
        let total = game.total() as i32;
        for least in -total..=total {
            let forced = network.forces(Player::First, least.into());
            for (position, forced) in network.positions.iter().zip(forced) {
                if !position.pits.is_over() && position.pits.seeds() < total {
                    let later = Endgames::read(&tables, endgames.place(position.pits));
                    let value = position.turn.view(position.lead() + later);
                    assert_eq!(value >= least, forced, "{position:?}");
                }
            }
        }
    }
}

#[test]
fn each_entry_of_a_table_of_many_tiles_is_the_best_of_its_moves() {
    let game = KalahRules::<1>::new(6, 4, true);
    let tables = tabulate(&game.endgames, 13);
    let later = |pits: Pits| match pits.is_over() {
        true => pits.surplus(),
        false => Endgames::read(&tables, game.endgames.place(pits)),
    };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100_000 {
        let mut holes = [0; 12];
        (0..12).for_each(|_| holes[random.usize(..12)] += 1);
        let position = Position { pits: Pits::new(&holes[..6], &holes[6..]), ..game.start() };
        let worth = |pit| {
            let next = game.play(&position, pit);
            game.carry(next.lead() + later(next.pits), &next, &position)
        };
        let best = game.legal_moves(&position).into_iter().map(worth).max();
        assert!(best.is_none_or(|best| best == later(position.pits)), "{position:?}");
    }
}

#[test]
fn the_usual_board_has_keys_of_one_word_and_the_largest_of_two() {
    assert_eq!(most_seeds(6, 1), 4);
    let game = KalahRules::<2>::new(2, most_seeds(2, 2) as u8, true);
    for text in ["120,0:0/0,0:0 X", "0,1:0/1,0:118 O", "30,30:0/30,30:0 O"] {
        let key = game.key(&game.read_position(text).unwrap());
        assert_eq!(game.write_position(&game.unpack(&key)), text);
    }
    assert!(
        game.read_position("121,0:0/0,0:0").unwrap_err().message.starts_with("it has 121 seeds")
    );
}
