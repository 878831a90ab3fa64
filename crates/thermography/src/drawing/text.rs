//! A thermograph in ASCII.

use super::{Extent, label, step_for};
use crate::{Rational, Side, Thermograph, Trajectory};

const MAX_ROWS: i64 = 18;
const MAX_COLUMNS: i64 = 56;
/// The columns left clear on each side.
const MARGIN: usize = 6;

/// Draws the walls, and with `scaffolds` those too, as dots.
pub fn text(thermograph: &Thermograph, scaffolds: bool) -> String {
    let Extent { top, least, greatest } = Extent::of(thermograph, scaffolds);
    let row_step = step_for(&(&top + 1), MAX_ROWS).max(Rational::new(1, 4));
    let column_step = step_for(&(&greatest - &least), MAX_COLUMNS).max(&row_step / 2);
    let column = |value: &Rational| {
        let steps = ((&greatest - value) / &column_step).to_f64().round() + MARGIN as f64;
        (steps >= 0.0).then_some(steps as usize)
    };
    let width = column(&least).unwrap_or(0) + MARGIN + 1;

    let mut rows = Vec::new();
    let mut tax = -(-&top / &row_step).floor() * &row_step;
    while tax >= Rational::MINUS_ONE {
        let mut cells = vec![if tax == Rational::ZERO { '-' } else { ' ' }; width];
        let mut plot = |trajectory: &Trajectory, mark: char| {
            if let Some(cell) = column(&trajectory.at(&tax)).and_then(|at| cells.get_mut(at)) {
                *cell = if matches!(*cell, '/' | '|' | '\\') && *cell != mark { '^' } else { mark };
            }
        };
        for scaffold in Side::BOTH.iter().filter_map(|&side| thermograph.scaffold(side)) {
            if scaffolds {
                plot(scaffold, '.');
            }
        }
        for wall in Side::BOTH.map(|side| thermograph.wall(side)) {
            plot(wall, ['/', '|', '\\'][(wall.slope_below(&tax).signum() + 1) as usize]);
        }
        rows.push((label(&tax), cells.into_iter().collect::<String>()));
        tax = tax - &row_step;
    }

    let mut marks = vec![thermograph.mean()];
    marks.extend(Side::BOTH.map(|side| thermograph.stop(side)));
    let corners = Side::BOTH.into_iter().flat_map(|side| thermograph.wall(side).corners());
    marks.extend(corners.map(|(_, value)| value));
    let (axis, labels) =
        value_axis(width, marks.iter().filter_map(|value| Some((column(value)?, label(value)))));

    let gutter = rows.iter().map(|(tax, _)| tax.len()).max().unwrap_or(0).max("tax".len());
    let mut lines = vec![format!("{:>gutter$}", "tax")];
    lines.extend(rows.iter().map(|(tax, cells)| format!("{tax:>gutter$} :{cells}")));
    lines.push(format!("{:gutter$} +{axis} value", ""));
    lines.push(format!("{:gutter$}  {labels}", ""));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// The axis with a tick for each mark whose label has room, and the line of labels.
fn value_axis(width: usize, marks: impl Iterator<Item = (usize, String)>) -> (String, String) {
    let (mut axis, mut labels) = (vec!['-'; width], vec![' '; width + 16]);
    for (column, label) in marks {
        let start = column.saturating_sub(label.len() / 2);
        let room = labels.get(start.saturating_sub(1)..=start + label.len());
        if room.is_some_and(|room| room.iter().all(|&cell| cell == ' ')) {
            labels.splice(start..start + label.len(), label.chars());
            axis[column] = '+';
        }
    }
    (axis.into_iter().collect(), labels.into_iter().collect())
}
