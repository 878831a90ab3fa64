//! The report as one page of HTML, with no script and no other file.

mod charts;
mod course;
mod proved;
mod sampled;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answers::{Answer, Basis};
use super::{DesignReport, GameReport};

/// More games than this are also listed in a table, a row for each.
const MAX_UNLISTED: usize = 2;

/// A question, and each game's answer if it has one.
struct Section {
    id: &'static str,
    title: &'static str,
    about: &'static str,
    card: fn(&GameReport) -> Option<Markup>,
}

impl DesignReport {
    /// The page, which needs no other file and no network.
    pub fn to_html(&self) -> String {
        let names: Vec<&str> = self.games.iter().map(|game| game.name.as_str()).collect();
        let title = match names[..] {
            [first, _, _, _, .., last] => format!("{first} … {last}"),
            _ => names.join(" · "),
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (title) " – a designer's report" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    header {
                        p.eyebrow { "A designer's report" }
                        h1 { (title) }
                        ul.bases {
                            li { (badge(Basis::Proved)) " holds for certain." }
                            li { (badge(Basis::Sampled))
                                " comes from self-play, with a 95% interval in brackets." }
                        }
                    }
                    main {
                        @if self.games.len() > MAX_UNLISTED { (self.list()) }
                        div.cards { @for game in &self.games { (overview(game)) } }
                        (self.comparison())
                        @for section in &proved::SECTIONS { (self.section(section, Basis::Proved)) }
                        @for section in course::SECTIONS.iter().chain(&sampled::SECTIONS) { (self.section(section, Basis::Sampled)) }
                    }
                    footer {
                        "Made by Zermelo " (env!("CARGO_PKG_VERSION")) ". A ply is one player's move. "
                        "Rotations and reflections of a position count as one."
                    }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn list(&self) -> Markup {
        let rows = self.table();
        html! {
            div.scroll #variants tabindex="0" role="region" aria-label="A row for each game" {
                table.numbers {
                    thead { tr { @for heading in &rows[0] { th scope="col" { (heading) } } } }
                    tbody {
                        @for row in &rows[1..] {
                            tr {
                                th scope="row" { (row[0]) }
                                @for entry in &row[1..] { td.guess[entry.starts_with('≈')] { (entry) } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn comparison(&self) -> Markup {
        let answers: Vec<Vec<Answer>> = self.games.iter().map(GameReport::answers).collect();
        let is_known = |answer: &Answer| matches!(answer.basis, Basis::Proved | Basis::Sampled);
        let is_needed = |&row: &usize| answers.iter().any(|all| is_known(&all[row]));
        html! {
            section #summary {
                h2 { "At a glance" }
                div.scroll tabindex="0" role="region" aria-label="The games side by side" {
                    table.glance {
                        thead { tr { td {} @for game in &self.games { th scope="col" { (game.name) } } } }
                        tbody {
                            @for row in (0..answers.first().map_or(0, Vec::len)).filter(is_needed) {
                                tr {
                                    th scope="row" { (answers[0][row].question) }
                                    @for all in &answers { (cell(&all[row])) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    fn section(&self, section: &Section, basis: Basis) -> Markup {
        let cards: Vec<_> = self.games.iter().map(section.card).collect();
        let shown =
            self.games.iter().zip(&cards).filter_map(|(game, it)| Some((game, it.as_ref()?)));
        html! {
            @if cards.iter().any(Option::is_some) {
                section id=(section.id) {
                    h2 { (section.title) " " (badge(basis)) }
                    p.about { (section.about) }
                    div.cards {
                        @for (game, card) in shown {
                            article.card.sampled[basis == Basis::Sampled] {
                                @if self.games.len() > 1 { h3 { (game.name) } }
                                (card)
                            }
                        }
                    }
                }
            }
        }
    }
}

fn badge(basis: Basis) -> Markup {
    html! {
        @match basis {
            Basis::Proved => span.badge.proved { "■ Proved" },
            _ => span.badge.sampled { "≈ Sampled" },
        }
    }
}

fn cell(Answer { basis, text, .. }: &Answer) -> Markup {
    html! {
        @match basis {
            Basis::Proved => td { span.sign.proved role="img" aria-label="Proved:" { "■" } (text) },
            Basis::Sampled => td.guess { span.sign.sampled role="img" aria-label="Sampled:" { "≈" } (text) },
            Basis::Unknown | Basis::Needless => td.quiet { span.sign {} (text) },
        }
    }
}

fn headline(figure: &str, rest: &str) -> Markup {
    html! { p.headline { strong { (figure) } " " (rest) } }
}

/// `svg` comes from `draw`, which escapes all text.
fn board(svg: &str) -> Markup {
    html! { div.board { (PreEscaped(svg)) } }
}

fn overview(game: &GameReport) -> Markup {
    let strongest = game.sampled.as_ref().and_then(|sampled| sampled.most_telling());
    html! {
        article.card.overview {
            (board(&game.board))
            div {
                h2 { (game.name) }
                p.verdict { (game.result().unwrap_or_else(|| "Not solved".into())) }
                p.quiet {
                    (game.letters().0) " starts. "
                    @match (game.proved.fair, game.proved.fair_with_swap) {
                        (Some(true), _) => "It is fair, with or without swap.",
                        (_, Some(true)) => "With swap it is fair.",
                        (_, Some(false)) => "It is not fair, even with swap.",
                        (Some(false), None) => "It is not fair as it stands.",
                        (None, None) => {},
                    }
                }
                @if game.proved.fair.is_some() {
                    p { (badge(Basis::Proved)) }
                } @else if let Some(play) = strongest {
                    p.quiet { "In self-play " (game.letters().0) " wins " (play.wins.rate()) "." }
                    p { (badge(Basis::Sampled)) }
                }
                @if let Some(gaps) = game.gaps() { p.quiet { (gaps) } }
            }
        }
    }
}
