//! Life, death and seki: in problems from the books, and in the count of a board.

use zermelo_core::Context;
use zermelo_go::Colour::{Black, White};
use zermelo_go::{
    Analysis, Colour, Frame, Points, Position, Prover, Record, Rules, Status, Tsumego,
};
use zermelo_thermography::{Method, Rational};

use super::{analyse, of};

const BENT_FOUR: &str = "XX.OX.X../XOOOXXX../.OXXX..../OOX...X../XXXXXXXXX/OOOOOOOOO/....O..../\
         .O..O..O./....O....";

fn solved(position: &Position, context: &Context) -> Tsumego {
    let likely = || Frame::likely_targets(&position.board, Points::NONE);
    let targets = position.marks.dead.first().map_or_else(likely, |target| vec![target]);
    let frame = |target| Tsumego::frame(position, target, Points::NONE).unwrap();
    Tsumego::solve(position, &targets.into_iter().map(frame).collect::<Vec<_>>(), context).unwrap()
}

fn position(rows: &str) -> Position {
    Record::read(rows.as_bytes()).unwrap().position(0).unwrap()
}

fn solve(rows: &str, mover: Colour, rules: Rules) -> (Status, Option<String>) {
    let mut position = position(rows);
    (position.mover, position.rules) = (mover, rules);
    let solved = solved(&position, &Context::new(1, 1 << 28));
    assert!(solved.tries.iter().all(|tried| tried.status.is_some()));
    (solved.status.unwrap(), solved.best().map(|best| position.board.name(best)))
}

fn names(analysis: &Analysis, points: Points) -> String {
    points.iter().map(|at| analysis.position.board.name(at)).collect::<Vec<_>>().join(" ")
}

#[test]
fn on_the_second_line_six_die_eight_live_and_seven_depend_on_the_move() {
    let status = |stones: usize, mover| {
        let [open, wall, row] = [".", "X", "O"].map(|point| point.repeat(stones));
        let rows = format!("...{open}.../...{open}.../.XX{wall}XX./..X{row}X../...{open}...");
        let board = position(&rows).board;
        let target = Frame::likely_targets(&board, Points::NONE)[0];
        let frame = Frame::around(&board, target, Points::NONE).unwrap();
        let context = Context::new(1, 1 << 28);
        let mut prover = Prover::new(&board, &frame, (mover, None), true, &context).unwrap();
        prover.status(prover.start).unwrap()
    };
    assert_eq!([status(6, White), status(7, Black)], [Status::Dies; 2]);
    assert_eq!([status(7, White), status(8, Black)], [Status::Lives; 2]);
}

#[test]
fn six_points_in_the_corner_are_a_ko_with_one_outside_liberty_and_dead_with_none() {
    let corner = |end| format!("...OX../...OX../OOOOX../XXX{end}X../..XXX../......./.......");
    assert_eq!(solve(&corner("X"), Black, Rules::Japanese), (Status::Dies, Some("B6".into())));
    let (status, key) = solve(&corner("."), Black, Rules::Japanese);
    assert!(status.is_ko());
    assert_eq!(key.as_deref(), Some("B7"));
}

#[test]
fn a_wall_that_is_short_of_liberties_can_be_captured() {
    // Black has one eye at most, but three liberties to the two of White's cutting stones.
    let race =
        "........./........./........./........./.O......./..O.X..../OOOXXX.../XXXOOX.../.........";
    let solved = solved(&position(&format!("{race}\ndead: A2")), &Context::new(1, 1 << 28));
    assert_eq!(solved.status, Some(Status::Lives));
    assert!(solved.frame.free.has(solved.position.board.point("D2").unwrap()));
}

#[test]
fn the_monkey_jump_is_worth_more_than_the_crawl_on_every_side() {
    let rows = [
        "X.X.XXXXXOO.O.O",
        "XXXXXXXXXOOOOOO",
        "XXXXXXXXXOOOOOO",
        ".........OOOOOO",
        "...........OOOO",
    ];
    let column = |x: usize| rows.iter().rev().map(|row| &row[x..=x]).collect::<String>();
    let turned: Vec<String> = (0..rows[0].len()).rev().map(column).collect();
    for (rows, jump) in [(rows.join("/"), "G1"), (turned.join("/"), "A7")] {
        let analysis = of(&format!("{rows}\nto move: white"));
        assert_eq!(names(&analysis, analysis.play().unwrap().into()), jump);
    }
}

#[test]
fn a_bent_four_is_dead_by_japanese_rules_and_a_ko_by_area() {
    let problem = format!("{BENT_FOUR}\ndead: B8");
    assert_eq!(solve(&problem, White, Rules::Japanese).0, Status::Dies);
    assert_eq!(solve(&problem, White, Rules::Chinese).0, Status::KoForAttacker);
    let analysis = of(BENT_FOUR);
    assert_eq!(Colour::BOTH.map(|side| analysis.forecast(side)), [8, 8].map(Rational::from));
}

#[test]
fn a_seki_has_no_dead_stones_and_no_territory() {
    let with_dame = "........./........./..X...X../........./........./XXXXXXXX./.......X./\
         OOOOOOOX./O.XXX.OX.";
    let in_corner = "..XO...../..XOOOOOO/..XOXXXXX/..XOXXXX./..XOXXXOX/..XOXX.O.";
    for (rows, lead) in [(with_dame, 47), (in_corner, 7)] {
        let analysis = of(rows);
        assert_eq!(analysis.forecast(Black), Rational::from(lead), "{}", analysis.diagram());
        assert!(analysis.lost.is_empty() && !analysis.seki.is_empty());
    }
    let of_three = of(".O.X.O./OOOXOOO/XXOOXXX/.XXXX.X/XXXXXXX/OOOOOOO/.O.O.O.");
    assert!(
        of_three.lost.is_empty() && of_three.seki.has(of_three.position.board.point("D7").unwrap())
    );
}

#[test]
fn an_unsettled_corner_is_a_region_with_a_range() {
    let analysis = of(".O......./OOOO.X.../.XXXXX.X./XX......./...X..X../XXXXXXXXX/OOOOOOOOO/\
         ....O..../.O..O..O.");
    assert_eq!(names(&analysis, analysis.play().unwrap().into()), "D9");
    assert!(names(&analysis, analysis.unsettled()).contains("A8 B8 C8 D8"));
    let [low, high] = analysis.range();
    assert!(low < Rational::from(10) && high >= Rational::from(23), "{low} to {high}");
}

#[test]
fn the_points_beside_a_marked_region_belong_to_the_nearest_wall() {
    let rows = ".O......./OOOO.X.../.XXXXX.../........./.X......./........./........./\
         ........./.........";
    let analysis = of(&format!("{rows}\nregion: A9:F9 A8:E8 A7"));
    assert_eq!(names(&analysis, analysis.play().unwrap().into()), "D9");
}

#[test]
fn a_ko_that_only_one_side_can_lose_makes_no_seki() {
    // White has an eye at D2. He takes the ko at A1 when he likes, and then A2.
    let analysis = of("........./XXX....X./OOXXXX.../.OOOOX.X./XOO.OX.../.XOOOX...");
    assert_eq!(names(&analysis, analysis.lost), "A2 B1", "{}", analysis.diagram());
    assert!(analysis.seki.is_empty());
}

#[test]
fn dead_stones_are_listed_even_inside_a_region() {
    let analysis = of(".O..O..O..O..O./.............../OOOOOOOOOOOOOOO/XXXXXXXXXXXXXXX/\
         .............../..X...X...X..X./.............../.............../\
         .XXXXXXXXXX..../..XOOOOOOX...../...............");
    assert_eq!(names(&analysis, analysis.lost), "D2 E2 F2 G2 H2 J2");
}

#[test]
fn area_counts_stones_and_pays_white_for_the_handicap() {
    // Black has four columns and White three, and Black has filled two points of his own.
    let game = |info| format!("(;SZ[7]{info}AB[da:dg][bb][bf]AW[ea:eg])");
    for (info, lead) in [("", 5), ("RU[Chinese]", 7), ("RU[Chinese]HA[2]", 5), ("RU[AGA]HA[2]", 6)]
    {
        let position = Record::read(game(info).as_bytes()).unwrap().position(0).unwrap();
        let analysis = analyse(&position, Method::TopDown);
        assert_eq!(analysis.forecast(Black), Rational::from(lead), "{info}");
    }
}

#[test]
fn a_group_that_fails_is_proved_dead_only_if_no_way_out_would_help() {
    let solve =
        |rows: &str| solved(&position(&format!("{rows}\ndead: A2")), &Context::new(1, 1 << 28));
    let under_a_wall = solve("........../........../OOOOOOO.../XX......../..........");
    assert_eq!((under_a_wall.status, under_a_wall.is_cramped), (Some(Status::Dies), false));
    assert!(under_a_wall.frame.gaps(&under_a_wall.position.board).len() > 1);
}
