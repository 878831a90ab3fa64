//! Plays a board out in several of its reflections, and takes the commonest count.
//!
//! Moves that the reading finds equal are taken in the order of the points, and now and then one of
//! them is a mistake. Each reflection has another order, so they seldom make the same one.

use std::cmp::Reverse;

use super::{Ending, Finish};
use crate::{Board, Colour, Point, Points};

/// The vote ends once a count is this far ahead.
const MARGIN: usize = 2;

/// A reflection that is its own inverse.
#[derive(Clone, Copy)]
struct Reflection {
    columns: bool,
    rows: bool,
    is_diagonal: bool,
}

const REFLECTIONS: [Reflection; 6] = [
    Reflection { columns: false, rows: false, is_diagonal: false },
    Reflection { columns: true, rows: true, is_diagonal: false },
    Reflection { columns: false, rows: false, is_diagonal: true },
    Reflection { columns: true, rows: true, is_diagonal: true },
    Reflection { columns: true, rows: false, is_diagonal: false },
    Reflection { columns: false, rows: true, is_diagonal: false },
];

impl Reflection {
    fn point(self, board: &Board, point: Point) -> Point {
        let x = if self.columns { board.width - 1 - point.column() } else { point.column() };
        let y = if self.rows { board.height - 1 - point.row() } else { point.row() };
        if self.is_diagonal { Point::new(y, x) } else { Point::new(x, y) }
    }

    fn points(self, board: &Board, points: Points) -> Points {
        points.iter().map(|point| self.point(board, point)).collect()
    }

    fn finish(self, finish: &Finish) -> Finish {
        let Finish { board, safe, living, land, prisoners, ko } = *finish;
        let image = |points| self.points(&board, points);
        let Board { width, height, all, stones } = board;
        let (width, height) = if self.is_diagonal { (height, width) } else { (width, height) };
        Finish {
            board: Board { width, height, all: image(all), stones: stones.map(image) },
            safe: image(safe),
            living: image(living),
            land: land.map(image),
            prisoners,
            ko: ko.map(|point| self.point(&board, point)),
        }
    }
}

impl Finish {
    /// How the game ends, unless told to `stop`. Between equal plays it prefers the `hot` points.
    pub fn ending(
        &self,
        (mover, ko): (Colour, Option<Point>),
        hot: Points,
        stop: &dyn Fn() -> bool,
    ) -> Option<Ending> {
        let mut tally: Vec<(usize, Ending)> = Vec::new();
        for reflection in REFLECTIONS {
            let image = reflection.finish(&Finish { ko, ..*self });
            let hot = reflection.points(&self.board, hot);
            let Some(ending) = image.play_out(mover, hot, stop) else { continue };
            let filled = ending.filled.map(|points| reflection.points(&image.board, points));
            let first = ending.first.map(|point| reflection.point(&image.board, point));
            match tally.iter_mut().find(|(_, other)| other.lead == ending.lead) {
                Some((votes, _)) => *votes += 1,
                None => tally.push((1, Ending { filled, first, ..ending })),
            }
            tally.sort_by_cached_key(|&(votes, _)| Reverse(votes));
            if tally[0].0 >= tally.get(1).map_or(0, |next| next.0) + MARGIN {
                break;
            }
        }
        tally.first().map(|&(_, ending)| ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Record;

    #[test]
    fn every_reflection_of_an_oblong_board_fills_the_same_point() {
        // Black must connect E2, which is in atari. He is left with 7 points to 12.
        let rows = "..XXXO.../..XXOO.../..XXOO.../X.X.XO.../XXXXOOOOO";
        let board = Record::read(rows.as_bytes()).unwrap().position(0).unwrap().board;
        let points = |list| board.points(list).unwrap();
        let land = [points("A3:B5,B2,D2"), points("G2:J5")];
        let finish = Finish::new(board, points("C5,F5"), Points::NONE, land, Points::NONE);
        for reflection in REFLECTIONS {
            let image = reflection.finish(&finish);
            let ending = image.play_out(Colour::Black, Points::NONE, &|| false).unwrap();
            let filled = ending.filled.map(|points| reflection.points(&image.board, points));
            assert_eq!((ending.lead, filled), (-5, [points("D2"), Points::NONE]));
        }
    }
}
