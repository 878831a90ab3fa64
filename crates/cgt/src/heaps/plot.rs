//! The nimbers of heaps as a picture.

use std::collections::BTreeSet;

use zermelo_draw::{Chart, Series};

use super::period::Period;

/// Dots that would fall in the same one of so many columns and rows are drawn once.
const COLUMNS: usize = 400;
const ROWS: usize = 200;

/// A dot for each heap, in SVG. Those before the period have a colour of their own.
pub fn plot(game: &str, values: &[u32], period: Option<Period>) -> String {
    let top = values.iter().max().map_or(1, |&most| most as usize + 1);
    let dots = |name: String, heaps: std::ops::Range<usize>| {
        let mut drawn = BTreeSet::new();
        let is_new = |&heap: &usize| {
            drawn.insert((heap * COLUMNS / values.len(), values[heap] as usize * ROWS / top))
        };
        Series {
            name,
            points: heaps
                .filter(is_new)
                .map(|heap| Some((heap as f64, values[heap].into())))
                .collect(),
        }
    };
    let series = match period {
        None => vec![dots("No period proved".into(), 0..values.len())],
        Some(Period { start, length }) => {
            let start = values.len().min(start as usize);
            let before = (start > 0).then(|| dots("Preperiod".into(), 0..start));
            [dots(format!("Period {length}"), start..values.len())]
                .into_iter()
                .chain(before)
                .collect()
        }
    };
    Chart { title: &format!("The nimbers of {game}"), across: "Heap", up: "Nimber", series }
        .scatter_svg()
}
