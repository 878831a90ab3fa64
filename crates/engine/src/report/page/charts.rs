//! Charts made of plain boxes, which fit any width and take the page's colours.

use std::ops::Range;

use maud::{Markup, html};

use crate::SelfPlay;
use crate::report::answers::percent;
use crate::report::selfplay::MAX_GAME;

/// Plies are put together so that a chart has no more columns than this.
const MAX_COLUMNS: usize = 48;
const MAX_TICKS: usize = 9;

/// A class in the style sheet, and what it stands for.
pub type Kind<'a> = (&'static str, &'a str);

pub fn legend(kinds: &[Kind]) -> Markup {
    html! {
        ul.legend { @for (class, name) in kinds { li { span class={ "swatch " (class) } {} (name) } } }
    }
}

fn name(plies: &Range<usize>) -> String {
    match plies.len() {
        1 => plies.start.to_string(),
        _ => format!("{}–{}", plies.start, plies.end - 1),
    }
}

/// A column for each ply, with the same numbers in a table below. `parts` gives the height of each
/// kind over some plies, from the bottom up. The scale fits the tallest column, unless `whole`.
pub fn by_ply<const N: usize>(
    plies: Range<usize>,
    kinds: [Kind; N],
    whole: bool,
    parts: impl Fn(Range<usize>) -> [f64; N],
) -> Markup {
    let width = plies.len().div_ceil(MAX_COLUMNS).max(1);
    let group = |first: usize| first..plies.end.min(first + width);
    let columns: Vec<_> =
        plies.clone().step_by(width).map(|first| (group(first), parts(group(first)))).collect();
    let tallest = columns.iter().map(|(_, parts)| parts.iter().sum()).fold(0.0, f64::max);
    let tops = [0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8];
    let top = tops.into_iter().find(|&top| !whole && top >= tallest).unwrap_or(1.0);
    let every = [1, 2, 5].into_iter().find(|step| columns.len() <= step * MAX_TICKS).unwrap_or(10);
    let told = |(plies, parts): &(Range<usize>, [f64; N])| {
        let each = kinds.iter().zip(parts).map(|(kind, &it)| format!("{} {}", kind.1, percent(it)));
        format!("Ply {}: {}", name(plies), each.collect::<Vec<_>>().join(", "))
    };
    html! {
        div.chart role="img" aria-label="A chart by ply. The table after it has its numbers." {
            div.scale { @for part in [1.0, 0.5, 0.0] { span { (format!("{:.0}%", 100.0 * part * top)) } } }
            div.plot {
                @for (at, column) in columns.iter().enumerate() {
                    div.column title=(told(column)) {
                        @for ((class, _), &part) in kinds.iter().zip(&column.1) {
                            @if part > 0.0 {
                                i class=(class) style=(format!("height:{:.2}%", 100.0 * part / top)) {}
                            }
                        }
                        @if at % every == 0 { span.tick { (column.0.start) } }
                    }
                }
            }
        }
        @if N > 1 { (legend(&kinds)) }
        details {
            summary { @if width == 1 { "Numbers by ply" } @else { "Numbers, " (width) " plies to a column" } }
            table.numbers {
                thead { tr { th scope="col" { "Ply" } @for (_, name) in kinds { th scope="col" { (name) } } } }
                tbody {
                    @for (plies, parts) in &columns {
                        tr { th scope="row" { (name(plies)) } @for &part in parts { td { (percent(part)) } } }
                    }
                }
            }
        }
    }
}

/// One bar, shared among kinds. The numbers must stand beside it.
pub fn bar(parts: &[(&str, f64)]) -> Markup {
    html! {
        div.bar aria-hidden="true" {
            @for (class, part) in parts.iter().filter(|(_, part)| *part > 0.0) {
                i class=(class) style=(format!("width:{:.2}%", 100.0 * part)) {}
            }
        }
    }
}

/// The results of some games as a bar, with their numbers.
pub fn results(play: &SelfPlay, [wins, losses]: [&str; 2]) -> Markup {
    let given_up = format!("Past {MAX_GAME} plies");
    let rates = [
        ("green", wins, play.wins),
        ("blue", "Draws", play.draws),
        ("grey", given_up.as_str(), play.unfinished),
        ("red", losses, play.losses),
    ];
    html! {
        (bar(&rates.map(|(class, _, rate)| (class, rate.estimate))))
        dl.rates {
            @for (class, name, rate) in rates {
                @if class != "grey" || rate.estimate > 0.0 {
                    dt { span class={ "swatch " (class) } {} (name) }
                    dd { (rate.rate()) }
                }
            }
            @if let Some(length) = play.length { dt { "Length" } dd { (length.plies()) } }
        }
    }
}

/// A point from 0 to 1 with its interval, on a scale that is marked at a half.
pub fn whisker(low: f64, point: f64, high: f64) -> Markup {
    html! {
        div.whisker aria-hidden="true" {
            i style=(format!("left:{:.1}%;width:{:.1}%", 100.0 * low, 100.0 * (high - low))) {}
            b style=(format!("left:{:.1}%", 100.0 * point)) {}
        }
    }
}
