//! The sections of the page on skill, the lead and the rules.

use maud::{Markup, html};

use super::{Section, charts, headline};
use crate::GameReport;
use crate::report::answers::counted;

pub const SECTIONS: [Section; 3] = [
    Section {
        id: "skill",
        title: "How much does skill matter?",
        about: "Each strength meets the one below it, and starts half of the games. The longer the \
            stronger player keeps winning, the more there is to learn.",
        card: ladder,
    },
    Section {
        id: "lead",
        title: "Changes of lead",
        about: "A player leads if he clearly wins more of the random games from a position, and \
            the winner leads at the end. That sees material and space, and little of tactics.",
        card: lead,
    },
    Section {
        id: "rules",
        title: "What decides a game?",
        about: "A goal decides the games whose result it gives. Any other rule decides those that \
            were won with it, in the last move. The last column is for the player who used it more.",
        card: rules,
    },
];

fn ladder(game: &GameReport) -> Option<Markup> {
    game.ladder.first()?;
    Some(html! {
        @for rung in &game.ladder {
            @let play = &rung.play;
            h4 { (rung.pairing()) ", in " (counted(play.games.into(), "game", "games")) }
            (charts::results(play, ["The stronger wins", "The weaker wins"]))
        }
    })
}

fn lead(game: &GameReport) -> Option<Markup> {
    let course = game.course.as_ref()?;
    Some(html! {
        (headline(&course.lead_changes?.mean(), "in a game"))
        p { (course.comebacks.rate()) " of games are won from behind." }
        p.quiet { (course.sample()) "." }
    })
}

fn rules(game: &GameReport) -> Option<Markup> {
    let course = game.course.as_ref().filter(|course| !course.rules.is_empty())?;
    Some(html! {
        table.numbers {
            thead { tr { @for name in ["Rule", "Used in", "Decides", "Its user wins"] { th scope="col" { (name) } } } }
            tbody {
                @for rule in &course.rules {
                    tr {
                        th scope="row" { (rule.title()) }
                        td { (rule.used.rate()) }
                        td { (rule.decided.rate()) }
                        td { (rule.user_wins.map_or("–".into(), |wins| wins.rate())) }
                    }
                }
            }
        }
        p.quiet { (course.sample()) "." }
    })
}
