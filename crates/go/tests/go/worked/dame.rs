//! The moves that the dame force, and the last plays of a game.

use zermelo_go::Colour::Black;
use zermelo_go::{Analysis, Record, Rules};
use zermelo_thermography::{Method, Rational};

use super::of;
use crate::common::analyse;

#[test]
fn filling_the_dame_forces_a_connection() {
    let analysis = of("....XOOOOOOO./...X.XXXXXXO./....XO.....O./....XOOOOOOO./.X..XO......./\
         ....XO..O..O.");
    assert_eq!(analysis.forecast(Black), Rational::from(6));
}

#[test]
fn dead_stones_must_be_captured_once_their_neighbours_run_out_of_liberties() {
    // Black has 20 points and 3 prisoners to White's 32, but must take D1 off with C1 and C2.
    let analysis = of("...XO....../.X.XO...O../...XO....../..XXOOO..../..XOX.O.O../.X.OX.O..../\
         ...OX.O....");
    assert_eq!(analysis.refined(), Rational::from(-11), "{}", analysis.diagram());
}

#[test]
fn a_dame_that_threatens_a_double_atari_is_worth_a_point() {
    // Black has 22 points to White's 24. If White gets F4, Black must add a stone at D4.
    let rows = "..XO.O..../.XXO...O../...XOOO.../.X..X.O.../.....XO.O./.X..XXO.../.....XO...";
    for (mover, lead) in [("black", -2), ("white", -3)] {
        let analysis = of(&format!("{rows}\nto move: {mover}"));
        assert_eq!(analysis.refined(), Rational::from(lead), "{mover}\n{}", analysis.diagram());
    }
}

#[test]
fn the_last_two_points_are_played_out() {
    // Each side has a corridor of two points. The mover takes one point from the other's, or keeps
    // his own, and the other does the same: so the game is drawn whoever starts.
    let rows = "...XXXOO.../.X.X..OO.O./...XXXOO.../...XXOOO.../.X.XX..O.O./...XXOOO...";
    for mover in ["black", "white"] {
        let analysis = of(&format!("{rows}\nto move: {mover}"));
        assert_eq!(analysis.refined(), Rational::ZERO, "{mover}\n{}", analysis.diagram());
    }
}

#[test]
fn the_last_ko_goes_to_the_side_that_moves_first() {
    // Each side has 16 points. Black fills the ko at E1, or White takes a prisoner and fills it.
    let rows = "...XXOO.../.X.XXOO.O./...XXOO.../...XXOO.../.X.XXOO.O./...X.XO...";
    let lead = |mover| of(&format!("{rows}\nto move: {mover}")).refined();
    assert_eq!([lead("black"), lead("white")], [0, -1].map(Rational::from));
}

fn by_area(text: &str) -> Analysis {
    let record = Record::read(text.as_bytes()).unwrap();
    let mut position = record.position(record.plays().count()).unwrap();
    position.rules = Rules::Area;
    analyse(&position, Method::TopDown)
}

#[test]
fn by_area_the_last_stones_are_counted_as_they_are_played() {
    // Each lead is the difference of the two areas, once the line in its comment is played.
    let ko = "...XXOO.../.X.XXOO.O./...XXOO.../...XXOO.../.X.XXOO.O./...X.XO...";
    for (text, lead) in [
        // E1.
        (ko, 2),
        // E1, a pass, F1.
        (&format!("{ko}\nto move: white"), -2),
        // E3, a pass, D3, between walls that are proved.
        (".X.XO.O./XXXXOOOO/.XXO.O.O/XXXXOOOO/.X.XO.O.", 2),
        // E3, between such walls.
        (".X.XXO.O./XXXXXOOOO/.XX..OO.O/XXXXXOOOO/.X.XXO.O.", 5),
        // E3, a connection, D3.
        ("...XO.../.XXXO.../..XO.O../.XXXO.../...XO...", 2),
        // E4, D7, D4, D1.
        ("..X.O..../..XXO..../.X.XO..O./..XO.O.../.X.XO..O./..XXO..../..X.O....", -9),
    ] {
        assert_eq!(by_area(text).refined(), Rational::from(lead), "{text}");
    }
}

#[test]
fn by_area_a_dame_is_played_though_its_region_is_settled() {
    let analysis = by_area(
        "....XOOOOOOO./...X.XXXXXXO./....XOXX.OOO./....XOOOOOOO./.X..XO......./....XO..O..O.\n\
         to move: white",
    );
    assert_eq!(analysis.play(), analysis.position.board.point("J4").ok());
}
