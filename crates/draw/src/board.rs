//! Boards as SVG.

use std::fmt::Write;

use zermelo_core::{Diagram, Look};

use crate::canvas::Canvas;
use crate::layout::{CAPTION, CELL, FRAME, HEX_ROW, Layout, Site, Spot};
use crate::layout::{caption_lines, is_hexagon, is_numbered, mark};
use crate::palette::{BLACK, DARK_WOOD, GRAIN, PALE_WOOD, Palette, sides};
use crate::pieces::{self, STONE};
use crate::{heaps, mancala, neutrals};

/// Draws a board. `title` is for those who can't see it.
pub fn board_svg(diagram: &Diagram, title: &str) -> String {
    board_svg_as(diagram, &Layout::of(diagram), title)
}

/// Draws a board in one of its layouts.
pub fn board_svg_as(diagram: &Diagram, layout: &Layout, title: &str) -> String {
    let palette = Palette::of(diagram.look);
    let mut canvas = Canvas::new(layout.width, layout.height, palette.ground, title);
    match diagram.look {
        Look::Heaps => heaps::draw(&mut canvas, diagram, layout),
        _ if diagram.rows.is_empty() => mancala::draw(&mut canvas, diagram, layout),
        _ => Cells { diagram, layout, palette: &palette }.draw(&mut canvas),
    }
    for (below, line) in caption_lines(diagram).into_iter().rev().enumerate() {
        let y = layout.height - (0.7 + below as f64) * CAPTION.0;
        canvas.text((layout.width / 2.0, y), 12.0, palette.label, line);
    }
    canvas.finish()
}

/// Adds to a board what only its past can tell: which covered squares make one domino. `earlier`
/// runs from the start to the board before this one, and is read only if it is needed.
pub fn recall(diagram: &mut Diagram, earlier: impl Iterator<Item = Diagram>) {
    if diagram.look == Look::Dominoes {
        let covered: Vec<_> = earlier.map(|it| it.marks).chain([diagram.marks.clone()]).collect();
        for pair in covered.windows(2) {
            let mut new = pair[1].iter().filter(|&it| !pair[0].contains(it)).map(|it| (it.0, it.1));
            diagram.lines.extend(new.next().zip(new.next()).map(|(from, to)| [from, to]));
        }
    }
}

/// A board of cells or points.
struct Cells<'a> {
    diagram: &'a Diagram,
    layout: &'a Layout,
    palette: &'a Palette,
}

impl Cells<'_> {
    fn draw(&self, canvas: &mut Canvas) {
        let Cells { diagram, layout, .. } = *self;
        match diagram.look {
            Look::Hex => self.sides(canvas),
            Look::Dominoes => {}
            _ => self.lines(canvas),
        }
        for spot in &layout.spots {
            let Site::Cell { row, place, column } = spot.site else { continue };
            if !is_numbered(diagram) {
                self.names(canvas, (spot.x, spot.y), (row, place, column));
            }
            self.ground(canvas, spot, row, place);
            let (owner, mark) = (diagram.rows[row][place], mark(diagram, row, place));
            match diagram.neutrals.iter().find(|it| (it.0, it.1) == (row, place)) {
                Some(_) if self.side_size(row, place).is_some() => {}
                Some(&(_, _, look)) => neutrals::draw(canvas, (spot.x, spot.y), look, mark),
                None => pieces::draw(canvas, diagram.look, (spot.x, spot.y), owner, mark),
            }
        }
        if diagram.look == Look::Dominoes {
            self.ends(&diagram.lines).for_each(|(from, to)| pieces::domino(canvas, from, to));
        }
    }

    fn centre(&self, at: (usize, usize)) -> Option<(f64, f64)> {
        let is_at =
            |spot: &&Spot| matches!(spot.site, Site::Cell { row, place, .. } if (row, place) == at);
        self.layout.spots.iter().find(is_at).map(|spot| (spot.x, spot.y))
    }

    fn ends(
        &self,
        lines: &[[(usize, usize); 2]],
    ) -> impl Iterator<Item = ((f64, f64), (f64, f64))> {
        lines.iter().filter_map(|&[from, to]| self.centre(from).zip(self.centre(to)))
    }

    /// The last row and the last column of a rectangle or a rhombus.
    fn corner(&self) -> (usize, usize) {
        (self.diagram.rows.len() - 1, self.diagram.rows[0].len().saturating_sub(1))
    }

    /// The lines of a board whose pieces stand on points.
    fn lines(&self, canvas: &mut Canvas) {
        let (mut lines, is_go) = (self.diagram.lines.clone(), self.diagram.look == Look::Go);
        if is_go && lines.is_empty() {
            let (bottom, right) = self.corner();
            lines.extend((0..=bottom).map(|row| [(row, 0), (row, right)]));
            lines.extend((0..=right).map(|column| [(0, column), (bottom, column)]));
        }
        let mut path = String::new();
        for (from, to) in self.ends(&lines) {
            let _ = write!(path, "M{:.1} {:.1}L{:.1} {:.1}", from.0, from.1, to.0, to.1);
        }
        if !path.is_empty() {
            canvas.stroke(&path, GRAIN, if is_go { 1.2 } else { 2.5 });
        }
    }

    /// Hex's sides: a band under the outer edges of the cells on each.
    fn sides(&self, canvas: &mut Canvas) {
        let (bottom, right) = self.corner();
        let mut paths = [String::new(), String::new()];
        for spot in &self.layout.spots {
            let Site::Cell { row, place, .. } = spot.site else { continue };
            let edges = [
                (row == 0, 0, (-24.0, -13.9), "l24-13.8l24 13.8"),
                (row == bottom, 0, (-24.0, 13.9), "l24 13.8l24-13.8"),
                (
                    place == 0,
                    1,
                    (-24.0, -13.9),
                    if row == bottom { "v27.8" } else { "v27.8l24 13.8" },
                ),
                (
                    place == right,
                    1,
                    (24.0, 13.9),
                    if row == 0 { "v-27.8" } else { "v-27.8l-24-13.8" },
                ),
            ];
            for (_, owner, (x, y), edge) in edges.into_iter().filter(|edge| edge.0) {
                let _ = write!(paths[owner], "M{:.1} {:.1}{edge}", spot.x + x, spot.y + y);
            }
        }
        for (path, side) in paths.iter().zip(sides(Look::Hex)) {
            canvas.stroke(path, side.colour, 11.0);
        }
    }

    fn ground(&self, canvas: &mut Canvas, spot: &Spot, row: usize, place: usize) {
        let Cells { diagram, palette, .. } = *self;
        let (at, owner, mark) =
            ((spot.x, spot.y), diagram.rows[row][place], mark(diagram, row, place));
        let is_neutral = diagram.neutrals.iter().any(|it| (it.0, it.1) == (row, place));
        let is_hole = owner.is_none() && mark == Some('#') && !is_neutral;
        let fill = if is_hole { GRAIN } else { palette.cell };
        let square =
            |canvas: &mut Canvas, fill| canvas.tile(at, (CELL - 3.0, CELL - 3.0), 5.0, fill);
        match diagram.look {
            Look::Go => {}
            Look::Plain if mark == Some(' ') => {}
            Look::Boxes if mark == Some('+') => canvas.disc(at, 7.0, GRAIN),
            Look::Boxes => {
                let size = self.side_size(row, place).filter(|_| !is_hole);
                size.into_iter().for_each(|size| {
                    canvas.tile(at, size, 4.0, if is_neutral { GRAIN } else { fill })
                });
            }
            Look::Dominoes if diagram.lines.iter().any(|ends| ends.contains(&(row, place))) => {
                square(canvas, palette.cell);
            }
            Look::Dominoes => square(canvas, fill),
            // The marks of such a board are its lines, for text.
            _ if !diagram.lines.is_empty() && owner.is_none() && mark.is_some() => {}
            _ if !diagram.lines.is_empty() => canvas.disc(at, 6.0, GRAIN),
            look @ (Look::Chess | Look::Checkers | Look::Amazons)
                if !is_hole || look == Look::Amazons =>
            {
                let is_dark = (diagram.rows.len() - row + place) % 2 == 1;
                canvas.tile(at, (CELL, CELL), 0.0, if is_dark { DARK_WOOD } else { PALE_WOOD });
                if is_numbered(diagram) && mark != Some(' ') {
                    canvas.text((at.0 - 17.5, at.1 - 18.5), 9.0, BLACK, &spot.name);
                }
            }
            Look::Rack => canvas.disc(at, STONE + 1.5, fill),
            Look::Othello => canvas.tile(at, (CELL - 2.0, CELL - 2.0), 2.0, fill),
            look if diagram.hexagonal => {
                // In Hex a cell takes its owner's colour, so that chains can be seen to join.
                let fill = match (look, owner) {
                    (Look::Havannah, _) => self.tint(row, place),
                    (Look::Hex, Some(owner)) => sides(look)[owner as usize].colour,
                    _ => fill,
                };
                let outline = "M0-26l22.5 13v26l-22.5 13l-22.5-13v-26z";
                if look == Look::Hex {
                    canvas.figure(at, 1.07, outline, palette.ground, "none");
                }
                canvas.figure(at, 1.0, outline, fill, "none");
            }
            // Where moves name no row, stones drop into slots.
            Look::Plain if diagram.row_names.is_empty() && diagram.rows.len() > 1 => {
                canvas.disc(at, STONE + 2.0, if is_hole { GRAIN } else { DARK_WOOD });
            }
            _ => square(canvas, fill),
        }
    }

    /// The size of a cell that is the side of a box.
    fn side_size(&self, row: usize, place: usize) -> Option<(f64, f64)> {
        let (long, short) = (2.0 * CELL - 18.0, 9.0);
        let size = if row.is_multiple_of(2) { (long, short) } else { (short, long) };
        (self.diagram.look == Look::Boxes && (row + place) % 2 == 1).then_some(size)
    }

    /// In Havannah the corners are darkest, and then the edges.
    fn tint(&self, row: usize, place: usize) -> &'static str {
        let rows = &self.diagram.rows;
        let is_end = place == 0 || place + 1 == rows[row].len();
        let is_outer = row == 0 || row + 1 == rows.len();
        if is_end && (is_outer || row == rows.len() / 2) {
            DARK_WOOD
        } else if is_end || is_outer {
            "#d6ae74"
        } else {
            PALE_WOOD
        }
    }

    /// The name of a row stands before its first cell, and that of a column above its top one.
    fn names(
        &self,
        canvas: &mut Canvas,
        (x, y): (f64, f64),
        (row, place, column): (usize, usize, usize),
    ) {
        let Cells { diagram, layout, palette } = *self;
        // A large board is shown small, so its labels are drawn large.
        let size = (layout.width.max(layout.height) / 30.0).clamp(12.0, 21.0);
        let away = (CELL + FRAME) / if layout.turned { -2.0 } else { 2.0 };
        if let Some(name) = diagram.row_names.get(row).filter(|_| place == 0) {
            let away = if diagram.look == Look::Hex { away + 7.0 } else { away };
            canvas.fitted_text((x - away, y), size, FRAME, palette.label, name);
        }
        let is_top = row == 0 || place >= diagram.rows[row - 1].len();
        if let Some(name) = diagram.column_names.get(column).filter(|_| is_top) {
            let at = match (is_hexagon(diagram), diagram.hexagonal) {
                (true, _) => (x + 0.42 * CELL, y - 0.84 * HEX_ROW),
                (false, true) => (x - 0.46 * CELL, y - 0.92 * HEX_ROW),
                (false, false) => (x, y - away),
            };
            canvas.fitted_text(at, size, CELL, palette.label, name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_covered_by_one_move_make_a_domino() {
        let covered = |squares: &[(usize, usize)]| Diagram {
            rows: vec![vec![None; 3]; 2],
            marks: squares.iter().map(|&(row, column)| (row, column, '#')).collect(),
            look: Look::Dominoes,
            ..Diagram::default()
        };
        let mut board = covered(&[(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]);
        recall(&mut board, [covered(&[(1, 1)]), covered(&[(0, 0), (1, 0), (1, 1)])].into_iter());
        assert_eq!(board.lines, [[(0, 0), (1, 0)], [(0, 1), (0, 2)]]);
    }
}
