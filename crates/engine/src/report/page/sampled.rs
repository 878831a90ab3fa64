//! The sections of the page that come from self-play.

use maud::{Markup, html};

use super::{Section, charts};
use crate::report::answers::counted;
use crate::report::ranking::clearly_most_even;
use crate::{GameReport, Interval, Outcome, SampledOpening};

/// Of more openings, only the first are shown.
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
            candidate under the swap rule. Where intervals overlap, the sample can't tell them apart.",
        card: openings,
    },
];

fn strengths(game: &GameReport) -> Option<Markup> {
    let (sampled, (starter, other)) = (game.sampled.as_ref()?, game.letters());
    let names = [format!("{starter} wins"), format!("{other} wins")];
    Some(html! {
        @for play in &sampled.strengths {
            h4 { (counted(play.games.into(), "game", "games")) " " (play.strength()) }
            (charts::results(play, [&names[0], &names[1]]))
        }
        @if sampled.strengths.is_empty() { p { "No game ended in the time allowed." } }
        p.quiet { "Seed " (sampled.seed) "." }
    })
}

fn openings(game: &GameReport) -> Option<Markup> {
    let mut levels = game.sampled.as_ref()?.openings_by_strength();
    Some(html! {
        (table(game, levels.next()?)?)
        @for weaker in levels {
            details {
                summary { "The same " (weaker[0].play.strength()) }
                (table(game, weaker)?)
            }
        }
    })
}

fn table(game: &GameReport, openings: &[SampledOpening]) -> Option<Markup> {
    let all = &openings[..openings.len().min(MAX_SHOWN)];
    let (open, fewest) = (game.not_solved(openings), all.iter().map(|it| it.play.games).min()?);
    // The scale is centred on a half, and just holds every interval.
    let ends = all.iter().flat_map(|it| [it.play.wins.low, it.play.wins.high]);
    let reach = ends.fold(0.0, |reach, end| (end - 0.5).abs().max(reach));
    let place = |rate: f64| 0.5 + (rate - 0.5) / (2.0 * reach);
    Some(html! {
        p {
            "At least " (counted(fewest.into(), "game", "games")) " each, " (all[0].play.strength()) ". "
            @match clearly_most_even(&open) {
                _ if open.len() < 2 => {},
                Some(even) => { "Of those not solved, the most even is " strong { (even.moves[0]) } "." },
                None => "None is clearly the most even.",
            }
        }
        table.numbers.sampled-openings {
            thead { tr {
                th scope="col" { "Move" }
                th.half scope="col" { "50%" }
                th scope="col" { (game.letters().0) " wins" }
                th scope="col" { "Draws" }
            } }
            tbody {
                @for opening in all {
                    @let SampledOpening { moves, play } = opening;
                    @let Interval { low, estimate, high } = play.wins;
                    tr {
                        th scope="row" title=(moves.join(" ")) {
                            (moves[0])
                            @match game.outcome_of(opening) {
                                Outcome::Win => small.ink-green { " proved to win" },
                                Outcome::Draw => small.ink-blue { " proved to draw" },
                                Outcome::Loss => small.ink-red { " proved to lose" },
                                Outcome::Unknown => {},
                            }
                        }
                        td { (charts::whisker(place(low), place(estimate), place(high))) }
                        td { (play.wins.rate()) }
                        td { (play.draws.rate()) }
                    }
                }
                @if openings.len() > all.len() {
                    tr { td.quiet colspan="4" { (openings.len() - all.len()) " more, which --json lists" } }
                }
            }
        }
    })
}
