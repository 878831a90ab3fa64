//! The sections of the page that are proved.

use std::ops::Range;

use maud::{Markup, html};

use super::{Section, board, charts, headline};
use crate::report::answers::{counted, grouped, part, percent, plies};
use crate::{GameLengths, GameReport, Outcome};

/// A longer list of moves is cut short.
const MAX_SHOWN: usize = 120;

/// A chart of lengths leaves out a tail with less than this chance.
const TAIL: f64 = 0.001;

pub const SECTIONS: [Section; 8] = [
    Section {
        id: "openings",
        title: "Which openings win?",
        about: "Each first move, for the player who makes it. Under the swap rule the opponent may \
            change sides after it, so the game is then fair only if an opening draws.",
        card: openings,
    },
    Section {
        id: "margin",
        title: "The margin of draws",
        about: "The colours of all moves, over the positions first reached at each ply. A wide \
            band of drawing moves forgives; a narrow one leaves little room between win and loss.",
        card: margin,
    },
    Section {
        id: "only-moves",
        title: "How often will only one move do?",
        about: "Of the positions in which the mover has a choice and is not lost, those where \
            just one move keeps the win or the draw.",
        card: only_moves,
    },
    Section {
        id: "length",
        title: "How long is a game?",
        about: "The chance of ending at each ply, calculated over all games. Perfect players \
            choose evenly among the quickest wins, the draws or the slowest losses that keep the score.",
        card: length,
    },
    Section {
        id: "longest",
        title: "The longest win",
        about: "The position that takes longest to win, when the winner hurries and the loser delays, \
            whatever the score.",
        card: longest,
    },
    Section {
        id: "zugzwangs",
        title: "Zugzwangs",
        about: "Boards that play can reach with either side to move, and on which whoever moves loses.",
        card: zugzwangs,
    },
    Section {
        id: "loops",
        title: "Loops",
        about: "Whether a position can come back. Endless play counts as a draw.",
        card: loops,
    },
    Section {
        id: "bidding",
        title: "X's bidding share",
        about: "Suppose that the higher bidder chooses each move, and pays the bank. With more than \
            this part of all the money X forces a win, and with less O stops it.",
        card: bidding,
    },
];

fn openings(game: &GameReport) -> Option<Markup> {
    let all = &game.proved.openings;
    all.iter().find(|opening| opening.outcome != Outcome::Unknown)?;
    let kinds = [
        (Outcome::Win, "green", "▲ Winning"),
        (Outcome::Draw, "blue", "● Drawing"),
        (Outcome::Loss, "red", "▼ Losing"),
        (Outcome::Unknown, "grey", "? Not solved"),
    ];
    Some(html! {
        dl.openings {
            @for (outcome, class, name) in kinds {
                @let alike: Vec<_> = all.iter().filter(|it| it.outcome == outcome).collect();
                @if !alike.is_empty() {
                    dt class={ "ink-" (class) } { (name) }
                    dd {
                        @for opening in alike.iter().take(MAX_SHOWN) {
                            span class={ "chip ink-" (class) } {
                                (opening.moves.join(", "))
                                @match (opening.score.filter(|_| game.has_margins), opening.distance) {
                                    _ if outcome == Outcome::Draw => {},
                                    (Some(score), _) => small { " by " (score.max(-score)) },
                                    (None, Some(distance)) => small { " in " (distance) },
                                    (None, None) => {},
                                }
                            }
                        }
                        @if alike.len() > MAX_SHOWN { "and " (alike.len() - MAX_SHOWN) " more" }
                    }
                }
            }
        }
    })
}

fn margin(game: &GameReport) -> Option<Markup> {
    let map = game.proved.map.as_ref()?;
    let by_ply = &map.by_ply;
    let counts = |plies: Range<usize>| {
        [&by_ply.blue, &by_ply.green, &by_ply.red].map(|it| it[plies.clone()].iter().sum::<u64>())
    };
    let last = (0..map.plies.len()).rfind(|&ply| counts(ply..ply + 1) != [0; 3])?;
    let kinds = [("blue", "Drawing"), ("green", "Winning"), ("red", "Losing")];
    let moves = counted(map.green + map.blue + map.red, "move", "moves");
    Some(html! {
        (headline(&percent(map.margin), &format!("of {moves} draw")))
        (charts::by_ply(0..last + 1, kinds, true, |plies| {
            let counts = counts(plies);
            counts.map(|count| part(count, counts.iter().sum()))
        }))
    })
}

fn only_moves(game: &GameReport) -> Option<Markup> {
    let shape = game.proved.shape.as_ref()?;
    let (all, by_ply) = (shape.only_moves, &shape.only_moves_by_ply);
    let Some(last) = by_ply.iter().rposition(|ply| ply.choices > 0) else {
        return Some(headline("Never:", "there is no such choice"));
    };
    let choices = counted(all.choices, "choice", "choices");
    Some(html! {
        (headline(&percent(part(all.only, all.choices)), &format!("of {choices}")))
        (charts::by_ply(0..last + 1, [("accent", "Only one move")], true, |plies| {
            let some = by_ply[plies].iter();
            [part(some.clone().map(|it| it.only).sum(), some.map(|it| it.choices).sum())]
        }))
    })
}

fn length(game: &GameReport) -> Option<Markup> {
    let shape = game.proved.shape.as_ref()?;
    let (starter, other) = game.letters();
    let body = |GameLengths { ends, .. }: &GameLengths| {
        let (mut tail, finished) = (0.0, ends.iter().sum::<f64>());
        ends.iter().rposition(|chance| {
            tail += chance;
            tail > TAIL * finished
        })
    };
    let end = body(&shape.perfect).max(body(&shape.random)).map_or(0, |last| last + 1);
    Some(html! {
        @for (name, lengths) in [("Perfect play", &shape.perfect), ("Random play", &shape.random)] {
            h4 { (name) }
            p { (lengths.in_words()) "." }
            @if lengths.mean.is_some() {
                (charts::by_ply(0..end, [("accent", "Games that end")], false, |plies| {
                    [plies.filter_map(|ply| lengths.ends.get(ply)).fold(0.0, |sum, it| sum + it)]
                }))
            }
        }
        @let GameLengths { wins, draws, losses, unfinished, .. } = shape.random;
        (charts::bar(&[("green", wins), ("blue", draws), ("grey", unfinished), ("red", losses)]))
        p.quiet {
            "At random " (starter) " wins " (percent(wins)) " and " (other) " " (percent(losses))
            ", and " (percent(draws)) " are drawn."
        }
    })
}

fn longest(game: &GameReport) -> Option<Markup> {
    let shape = game.proved.shape.as_ref()?;
    Some(html! {
        @if let (Some(longest), Some(svg)) = (&shape.records.longest, &shape.longest_board) {
            (headline(&plies(longest.distance), "for the player to move"))
            (board(svg))
            p.caption { code { (longest.position) } }
        } @else {
            (headline("None:", "no position is won for the player to move"))
        }
    })
}

fn zugzwangs(game: &GameReport) -> Option<Markup> {
    let shape = game.proved.shape.as_ref()?;
    let slowest = shape.records.slowest_zugzwangs.first().zip(shape.zugzwang_board.as_ref());
    Some(html! {
        @match shape.records.zugzwangs {
            None => (headline("Not counted:", "the board decides the turn")),
            Some(count) => (headline(&grouped(count), if count == 1 { "board" } else { "boards" })),
        }
        @if let Some((zugzwang, svg)) = slowest {
            (board(svg))
            p.caption {
                "The slowest: X lasts " (plies(zugzwang.first)) ", and O " (zugzwang.second) ". "
                code { (zugzwang.position) }
            }
        }
    })
}

fn loops(game: &GameReport) -> Option<Markup> {
    game.proved.loops?;
    Some(html! {
        @if let Some(found) = game.proved.map.as_ref().and_then(|map| map.example_loop.as_ref()) {
            (headline("Yes:", &format!("this one takes {}", plies(found.moves.len() as u32))))
            p { "From " code { (found.position) } }
            p.chips {
                @for name in found.moves.iter().take(MAX_SHOWN) { span.chip { (name) } }
                @if found.moves.len() > MAX_SHOWN { "…" }
            }
        } @else {
            (headline("No:", "every game ends"))
        }
    })
}

fn bidding(game: &GameReport) -> Option<Markup> {
    let share = game.proved.bidding?;
    Some(html! {
        (headline(&game.share()?, "of all the money"))
        (charts::bar(&[("accent", share.low), ("grey", share.high - share.low)]))
    })
}
