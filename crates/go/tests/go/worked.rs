//! Positions whose values are in the literature, chiefly Berlekamp and Wolfe's *Mathematical Go*.

mod dame;
mod groups;

use crate::common::analyse;
use zermelo_go::Colour::{Black, White};
use zermelo_go::{Analysis, Colour, Record};
use zermelo_thermography::{Kind, Method, Rational, Side};

fn of(text: &str) -> Analysis {
    let record = Record::read(text.as_bytes()).unwrap();
    analyse(&record.position(record.plays().count()).unwrap(), Method::TopDown)
}

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/go");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

/// The hottest region's count and miai value.
fn figures(analysis: &Analysis, komaster: Colour) -> String {
    let thermograph = &analysis.regions[0].values[komaster].thermograph;
    format!("{}, {}", thermograph.mean(), thermograph.temperature())
}

fn line(analysis: &Analysis, first: Colour) -> String {
    let plays = analysis.regions[0].values[Black].lines[first].iter();
    plays
        .map(|play| analysis.position.board.name(play.point.unwrap()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn corridors_follow_the_formula() {
    for length in 1..=12 {
        let (wall, gap) = ("X".repeat(length), ".".repeat(length));
        let analysis =
            of(&format!("X{wall}O/X{gap}O\nsafe: A2:{}2", &"ABCDEFGHJKLMNO"[length + 1..][..1]));
        let (thermograph, tail) =
            (&analysis.regions[0].values[Black].thermograph, Rational::new(2, 1 << length));
        assert_eq!(thermograph.mean(), Rational::from(length as i64 - 2) + tail.clone());
        assert_eq!(thermograph.temperature(), Rational::from(1) - tail);
    }
}

#[test]
fn a_hane_and_connection_on_the_edge_is_two_points_in_gote() {
    let analysis = of(&example("hane.sgf"));
    assert_eq!(figures(&analysis, Black), "0, 1");
    assert_eq!(analysis.regions[0].values[Black].kind, Kind::Gote);
    assert_eq!([line(&analysis, Black), line(&analysis, White)], ["E1 F1 D1", "D1 C1 E1"]);
}

#[test]
fn the_smallest_ko_is_worth_a_third_of_a_point_to_either_komaster() {
    let analysis = of(&example("third-point-ko.sgf"));
    assert_eq!(Colour::BOTH.map(|side| figures(&analysis, side)), ["1/3, 1/3"; 2]);
    assert_eq!(analysis.regions[0].values[Black].kind, Kind::Ko);
    assert_eq!(line(&analysis, Black), "E1 D1");
}

#[test]
fn a_ko_that_was_just_taken_is_not_the_move_to_play() {
    let analysis = of(&example("third-point-ko.sgf").replace(")\n", ";B[ec])"));
    assert_eq!(figures(&analysis, Black), "-1/3, 1/3");
    assert_eq!((analysis.settled(), analysis.best()), (1, None));
}

#[test]
fn the_thousand_year_ko_is_hyperactive_and_a_seki_once_filled() {
    let open = of(&example("thousand-year-ko.sgf"));
    assert!(open.regions[0].is_hyperactive());
    // As komaster Black forces a direct ko between 24 (ten stones more, and their points) and −7.
    assert_eq!(figures(&open, Black), "41/3, 31/3");
    // Otherwise he settles for one prisoner, which takes two moves.
    let value = &open.regions[0].values[White].thermograph;
    assert_eq!(value.mean() + value.temperature() * Rational::from(2), Rational::from(1));

    let filled = of(&example("thousand-year-ko.sgf").replace(")\n", ";B[fe];W[];B[ee])"));
    assert!(!filled.seki.is_empty() && filled.regions.is_empty());
    assert!(filled.dead.is_empty());
}

#[test]
fn a_push_that_threatens_three_stones_is_sente() {
    // White's D1 threatens to save three stones; Black's is worth one point in reverse sente.
    let analysis = of("XXXXXXO/OOO..OO\nsafe: A2 G2");
    assert_eq!(figures(&analysis, Black), "6, 1");
    assert_eq!(analysis.regions[0].values[Black].kind, Kind::Sente(Side::Right));
    assert_eq!(line(&analysis, White), "E1 D1");
}

#[test]
fn three_points_in_a_row_live_or_die_by_the_middle_one() {
    // Black's play wins five stones and seven points; White's makes two points.
    let analysis = of("XXXXXX/OOOOX./...OXX\nsafe: E1");
    assert_eq!(figures(&analysis, Black), "5, 7");
    assert_eq!([line(&analysis, Black), line(&analysis, White)], ["B1"; 2]);
}

#[test]
fn a_dame_that_shares_a_region_is_still_a_play() {
    let analysis = of("XXXXO/X.X.O/XXXXO\nregion: B2 D2");
    assert_eq!(figures(&analysis, Black), "1, 0");
    assert_eq!([line(&analysis, Black), line(&analysis, White)], ["D2"; 2]);
}

#[test]
fn two_eyes_are_proved_safe_and_false_ones_are_not() {
    assert_eq!(of(".X.XO.O./XXXXOOOO").safe.len(), 12);
    let false_eye = of(".X.XO.O./XXOOOOOO");
    assert!(!false_eye.safe.meets(false_eye.position.board.stones[Black]));
}

#[test]
fn a_real_looking_board_needs_no_marks() {
    let analysis = of(&example("small.txt"));
    assert_eq!(analysis.dead, analysis.position.board.points("B5 H5").unwrap());
    assert!(analysis.left_out.is_empty() && analysis.safe.is_empty());
}

#[test]
fn an_open_space_is_left_out_whole_but_a_wide_territory_with_a_gap_is_counted() {
    let open = of(".X.XO.O./XXXXOOOO/X......O/X......O/X......O");
    let [low, high] = open.range();
    assert!(low < open.forecast(Black) && open.forecast(Black) < high);
    assert_eq!(open.left_out, [open.position.board.points("B1:G3").unwrap()]);
    let walled = of(&("........XO........./".repeat(18) + &".".repeat(19)));
    assert_eq!((figures(&walled, Black), walled.left_out.len()), ("0, 1".into(), 0));
    assert_eq!(walled.settled(), -19);
}

#[test]
fn an_empty_board_is_left_out_and_not_guessed() {
    for game in ["(;SZ[19])", "(;SZ[19];B[dd])", "(;SZ[9];B[ee];W[cc])"] {
        let analysis = of(game);
        assert_eq!((analysis.left_out.len(), analysis.settled()), (1, 0), "{game}");
        assert!(analysis.regions.is_empty());
    }
}

#[test]
fn a_seki_survives_an_endless_throw_in() {
    // Each group has one eye. White can send two stones at D1 and get one back, for ever.
    let rows = ".OX.XXXXX/OOXXXXXXX/OXOOOOOXX/OXXXOO.OX/OX.XXOOOX/OOX.O.OOX";
    let analysis = of(&format!("{rows}\nsafe: A1 J1"));
    assert!(analysis.dead.is_empty() && analysis.left_out.is_empty(), "{}", analysis.diagram());
    assert!(analysis.in_regions(Black) <= Rational::from(1));
    assert!(analysis.in_regions(Black) >= Rational::from(-1));
}
