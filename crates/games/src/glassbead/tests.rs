use std::collections::BTreeSet;

use zermelo_core::Notation;

use super::*;

fn game(pits: usize) -> GlassBeadRules<2> {
    GlassBeadRules { board: Board { pits } }
}

fn after(pits: usize, text: &str, moves: &str) -> Result<String, String> {
    let game = game(pits);
    let position = game.play_list(game.read_position(text).unwrap(), moves);
    position.map(|position| game.write_position(&position)).map_err(|error| error.message)
}

fn moves(pits: usize, text: &str) -> String {
    let game = game(pits);
    let position = game.read_position(text).unwrap();
    let names = game.legal_moves(&position).into_iter().map(|mv| game.write_move(&position, mv));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_pit_starts_with_a_stone_and_a_gem_in_either_order() {
    let start = game(5).write_position(&game(5).start());
    assert_eq!(start, "50,40,30,20,10:./50,40,30,20,10:. X");
    assert_eq!(moves(5, &start), "A05 A50 B04 B40 C03 C30 D02 D20 E01 E10");
}

#[test]
fn a_last_stone_on_a_lone_gem_takes_it_and_those_before_it() {
    let text = "00,01,00:./3,2,3210:. X";
    assert_eq!(after(3, text, "C00").unwrap(), "00,10,.:32/0,0,3210:. O");
    assert_eq!(after(3, text, "B10").unwrap(), "00,.,100:3/0,2,3210:. O");
    assert_eq!(after(3, text, "B01").unwrap(), "00,.,000:./31,2,3210:. O");
}

#[test]
fn a_last_stone_on_a_lone_stone_takes_any_gem_and_the_kinds_do_not_mix() {
    let text = "00,0,00:211/3,0,32:. X";
    assert_eq!(moves(3, text), "A00 B0 C00xa3 C00xc2 C00xc3");
    assert_eq!(after(3, text, "C00xc2").unwrap(), "00,0,.:2211/30,00,3:. O");
    assert_eq!(after(3, "00,0,00:211/0,3,32:. X", "C00").unwrap(), "00,0,.:3211/00,0,32:. O");
}

#[test]
fn the_cup_is_robbed_only_when_the_pits_have_no_gem_left() {
    let text = "0,0,00:1/0,0,2:3321 X";
    assert_eq!(moves(3, text), "A0 B0 C00xc2x1 C00xc2x2 C00xc2x3");
    assert!(after(3, text, "C00x33").unwrap_err().contains("the cup is safe"));
    assert!(after(3, text, "C00xc2").unwrap_err().contains("number 2, not 1"));
}

#[test]
fn a_chain_of_four_takes_three_gems_from_the_pits_and_one_from_the_cup() {
    let text = "0,0,0,0,554:3/0,0,.,.,0000:432211 O";
    let end = "00,00,00,00,.:./0,0,.,.,.:5544332211 X";
    assert_eq!(after(5, text, "e0000xE55xE4x3").unwrap(), end);
    for spaced in ["1. e0000 x E55 x E4 x 3", "e0000x E55 xE4 ×3"] {
        assert_eq!(after(5, text, spaced).unwrap(), end);
    }
}

#[test]
fn a_sowing_of_more_than_a_lap_skips_its_pit_and_may_capture_its_own_gem() {
    let text = "0,1000:2/.,.:21 X";
    assert_eq!(after(2, text, "B1000").unwrap(), "00,.:21/0,0:21 O");
    assert_eq!(after(2, text, "B0001").unwrap(), "00,.:2/10,0:21 O");
}

#[test]
fn an_empty_opponent_is_fed_if_possible_while_gems_are_in_play() {
    assert_eq!(moves(2, "1,0000:2/.,.:21 X"), "B0000x1 B0000x2");
    assert!(after(2, "1,0000:2/.,.:21 X", "A1").unwrap_err().contains("must be fed"));
    assert_eq!(moves(2, "0,000:21/.,.:21 X"), "A0 B000");
}

/// It takes six pits for all the stones and a gem to fit on one side with no pit reaching across.
#[test]
fn an_opponent_who_cannot_be_fed_passes() {
    let text = "00000,0000,000,1,.,.:665544/.,.,.,.,.,.:33221 X";
    assert_eq!(moves(6, text), "A00000 B0000 C000 D1");
    assert_eq!(moves(6, &after(6, text, "D1").unwrap()), "pass");
    assert_eq!(after(6, text, "D1 E1").unwrap(), after(6, text, "D1 pass E1").unwrap());
}

#[test]
fn emptying_the_opponent_wins_with_half_the_points_and_loses_with_less() {
    let score = |text| game(2).score(&game(2).read_position(text).unwrap());
    assert_eq!(score("00,00:21/.,.:21 O"), Some(1));
    assert_eq!(score("00,00:2/.,.:211 O"), Some(-1));
    assert_eq!(score(".,.:21/00,00:21 X"), Some(-1));
    assert_eq!(score("00,00:21/.,.:21 X"), None);
}

/// Adds the result of every way to finish `name` with the beads of `hand` and a choice of gems.
fn try_all(
    game: &GlassBeadRules<2>,
    at: &Position,
    name: &str,
    hand: Heap,
    found: &mut BTreeSet<[u64; 2]>,
) {
    for bead in hand.kinds_from(STONE) {
        try_all(game, at, &format!("{name}{bead}"), hand - Heap::of(bead), found);
    }
    if !hand.is_empty() {
        return;
    }
    match game.read_move(at, name) {
        Ok(mv) => drop(found.insert(game.key(&game.play(at, mv)))),
        Err(error) if error.message.starts_with("the gems to choose") => {
            let holes = at.turn.order(["a", "b", "c", ""], ["A", "B", "C", ""]).0;
            for (hole, gem) in holes.into_iter().flat_map(|hole| (1..=3).map(move |n| (hole, n))) {
                try_all(game, at, &format!("{name}x{hole}{gem}"), hand, found);
            }
        }
        Err(_) => {}
    }
}

#[test]
fn moves_are_the_results_of_every_order_and_choice_once_each() {
    let (game, mut random) = (game(3), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let (mut holes, house) = (NO_BEADS, random.usize(..6));
        for bead in [0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3] {
            let anywhere = random.usize(..if bead == STONE { 6 } else { 8 });
            holes[if random.u32(..4) == 0 { house } else { anywhere }] += Heap::of(bead);
        }
        let turn = if house < 3 { Player::First } else { Player::Second };
        let (position, mut plain) = (Position { holes, turn }, BTreeSet::new());
        try_all(&game, &position, "pass", Heap::EMPTY, &mut plain);
        for (pit, letter) in game.board.side(turn).zip(turn.order("ABC", "abc").0.chars()) {
            try_all(&game, &position, &letter.to_string(), holes[pit], &mut plain);
        }
        let mut listed = Vec::new();
        game.for_each_move(&position, |mv| {
            assert_eq!(game.read_move(&position, &game.write_move(&position, mv)), Ok(mv));
            listed.push(game.key(&game.play(&position, mv)));
        });
        listed.sort_unstable();
        assert!(listed.into_iter().eq(plain), "{}", game.write_position(&position));
    }
}

#[test]
fn a_pit_with_trillions_of_sowings_is_never_listed() {
    let game = game(9);
    let house = format!("998877665544332211{}", "0".repeat(18));
    let text = format!("{house},.,.,.,.,.,.,.,.:./.,.,.,.,.,.,.,.,.:. X");
    let position = game.read_position(&text).unwrap();
    assert_eq!(game.write_position(&game.unpack(&game.key(&position))), text);
    assert_eq!(game.score(&position), None);
    let first = game.moves(&position, ControlFlow::Break).break_value().unwrap();
    for mv in [first, game.read_move(&position, &format!("A{house}")).unwrap()] {
        assert_eq!(game.read_move(&position, &game.write_move(&position, mv)), Ok(mv));
    }
}
