//! The sections of the page that come from self-play.

use maud::{Markup, html};

use super::{Section, charts};
use crate::report::answers::{counted, most_even};
use crate::report::selfplay::MAX_GAME;
use crate::{GameReport, Interval, SampledOpening};

/// Of more openings, only the best and the worst are shown.
const MAX_SHOWN: usize = 40;

pub const SECTIONS: [Section; 2] = [
    Section {
        id: "self-play",
        title: "Self-play",
        about: "Two equal players judge each move by random playouts. The rates describe those \
            players, not best play: watch how they change with strength.",
        card: strengths,
    },
    Section {
        id: "sampled-openings",
        title: "Openings in self-play",
        about: "Each first move is forced, and the game played out. The most even one is the \
            candidate under the swap rule. Where intervals overlap, the order means little.",
        card: openings,
    },
];

fn strengths(game: &GameReport) -> Option<Markup> {
    let (sampled, (starter, other)) = (game.sampled.as_ref()?, game.letters());
    let names = [format!("{starter} wins"), format!("{other} wins")];
    let given_up = format!("Past {MAX_GAME} plies");
    Some(html! {
        @for play in &sampled.strengths {
            @let rates = [
                ("green", names[0].as_str(), play.wins),
                ("blue", "Draws", play.draws),
                ("grey", given_up.as_str(), play.unfinished),
                ("red", names[1].as_str(), play.losses),
            ];
            h4 { (counted(play.games.into(), "game", "games")) " " (play.strength()) }
            (charts::bar(&rates.map(|(class, _, rate)| (class, rate.estimate))))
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
        @if sampled.strengths.is_empty() { p { "No game ended in the time allowed." } }
        p.quiet { "Seed " (sampled.seed) "." }
    })
}

fn openings(game: &GameReport) -> Option<Markup> {
    let mut levels = game.sampled.as_ref()?.openings_by_strength();
    Some(html! {
        (ranking(game, levels.next()?)?)
        @for weaker in levels {
            details {
                summary { "The same " (weaker[0].play.strength()) }
                (ranking(game, weaker)?)
            }
        }
    })
}

fn ranking(game: &GameReport, openings: &[SampledOpening]) -> Option<Markup> {
    let mut all: Vec<&SampledOpening> = openings.iter().collect();
    let (even, fewest) = (most_even(openings)?, all.iter().map(|it| it.play.games).min()?);
    all.sort_by(|a, b| b.play.edge().total_cmp(&a.play.edge()));
    let hidden = MAX_SHOWN / 2..all.len().saturating_sub(MAX_SHOWN / 2);
    // The scale is centred on a half, and just holds every interval.
    let ends = all.iter().flat_map(|it| [it.play.wins.low, it.play.wins.high]);
    let reach = ends.fold(0.0, |reach, end| (end - 0.5).abs().max(reach));
    let place = |rate: f64| 0.5 + (rate - 0.5) / (2.0 * reach);
    Some(html! {
        p {
            "At least " (counted(fewest.into(), "game", "games")) " each, " (even.play.strength())
            ". The most even is " strong { (even.moves[0]) } "."
        }
        table.numbers.sampled-openings {
            thead { tr {
                th scope="col" { "Move" }
                th.half scope="col" { "50%" }
                th scope="col" { (game.letters().0) " wins" }
                th scope="col" { "Draws" }
            } }
            tbody {
                @for (rank, SampledOpening { moves, play }) in all.iter().enumerate() {
                    @let Interval { low, estimate, high } = play.wins;
                    @if !hidden.contains(&rank) {
                        tr {
                            th scope="row" title=(moves.join(" ")) { (moves[0]) }
                            td { (charts::whisker(place(low), place(estimate), place(high))) }
                            td { (play.wins.rate()) }
                            td { (play.draws.rate()) }
                        }
                    } @else if rank == hidden.start {
                        tr { td.quiet colspan="4" { (hidden.len()) " more" } }
                    }
                }
            }
        }
    })
}
