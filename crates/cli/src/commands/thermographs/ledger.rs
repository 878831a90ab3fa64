//! The ledger in words, and the referee's questions.

use zermelo_engine::{
    Exact, Ledger, LedgerEntry, LedgerPart, OrdinaryPlay, PartMove, RefereeQuestion, RefereeTopic,
    Role,
};

use super::text::{komaster, short};
use crate::text::{fold, indent, labelled, table};

pub fn ledger(ledger: &Ledger) -> String {
    let mut sections = vec![headline(ledger), parts(&ledger.parts)];
    sections.extend(ledger.ordinary.as_ref().map(prospects));
    sections.push(log(ledger));
    if ledger.ordinary.is_none() {
        let taxes = format!("{}, which is part of the result", signed(&ledger.taxes));
        let roles = format!("{}, which is not", signed(&ledger.roles));
        sections.push(labelled(&[("Left's taxes", taxes), ("Left's price of roles", roles)]));
    }
    if ledger.komaster.is_some() {
        sections.push("With ko, the bounds on the forecasts are not guaranteed.".into());
    }
    if ledger.barred {
        sections.push("Moves that close a cycle longer than a ko were barred.".into());
    }
    sections.extend(ledger.right_komaster.as_deref().map(self::ledger));
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

fn headline(ledger: &Ledger) -> String {
    let result = ledger.result.as_ref().map_or("nothing yet".into(), Exact::to_string);
    let measure = match &ledger.ordinary {
        None => format!("the economic value is {}", ledger.forecast),
        Some(OrdinaryPlay { exact: Some(exact), .. }) => format!("perfect play gives {exact}"),
        Some(ordinary) => format!("the forecast was {}", ordinary.forecast),
    };
    let ko = ledger.komaster.map_or(String::new(), |side| {
        let matters =
            if ledger.hyperactive == Some(true) { ", which affects the means" } else { "" };
        format!(" {} is komaster{matters}.", komaster(side))
    });
    format!("Left ({}) ends with {result} against {}; {measure}.{ko}", ledger.left, ledger.right)
}

fn signed(amount: &Exact) -> String {
    if *amount > Exact::from(0) { format!("+{amount}") } else { amount.to_string() }
}

fn parts(parts: &[LedgerPart]) -> String {
    let mut rows = vec![["part", "mean", "temperature", "game"].map(String::from).to_vec()];
    for (index, part) in parts.iter().enumerate() {
        let swapped = if part.left == Role::Right { "  (roles swapped)" } else { "" };
        let figures =
            [(index + 1).to_string(), part.mean.to_string(), part.temperature.to_string()];
        rows.push(figures.into_iter().chain([short(&part.game) + swapped]).collect());
        let lines = part.drawing.iter().flat_map(|drawing| drawing.lines());
        rows.extend(lines.map(|line| ["", "", "", line].map(String::from).to_vec()));
    }
    table(&rows)
}

fn choice(choice: Option<&PartMove>) -> String {
    choice
        .map_or("pass".into(), |choice| format!("{} in part {}", short(&choice.name), choice.part))
}

fn prospects(play: &OrdinaryPlay) -> String {
    let result = |exact: &Option<Exact>| exact.as_ref().map_or(String::new(), Exact::to_string);
    let then = if play.exact.is_some() { "then perfect play gives" } else { "" };
    let mut rows = vec![["advice", "move", then].map(String::from).to_vec()];
    for advice in &play.advice {
        rows.push(vec![
            advice.strategy.to_string(),
            choice(advice.choice.as_ref()),
            result(&advice.exact),
        ]);
    }
    if play.exact.is_some() {
        rows.push(vec!["exact".into(), choice(play.best.as_ref()), result(&play.exact)]);
    }
    let unsolved =
        if play.exact.is_none() { " The sum is too large to solve exactly." } else { "" };
    let OrdinaryPlay { mover, forecast, error_bound, .. } = play;
    format!(
        "With {mover} to move the forecast is {forecast} ± {error_bound}.{unsolved}\n{}",
        table(&rows)
    )
}

/// An entry that isn't a move, as a sentence.
fn sentence(entry: &LedgerEntry) -> String {
    let bid = |bid: &Option<Exact>| bid.as_ref().map_or("nothing".into(), Exact::to_string);
    match entry {
        LedgerEntry::Role { part, left_bid, right_bid, buyer, .. } => {
            format!(
                "Part {part}: bids of {left_bid} and {right_bid}; {buyer} buys the role of Left."
            )
        }
        LedgerEntry::Auction {
            left_bid, right_bid, tax: Some(tax), mover: Some(mover), ..
        } => {
            format!("Tax {tax}: bids of {} and {}; {mover} moves.", bid(left_bid), bid(right_bid))
        }
        LedgerEntry::Auction { .. } => "Nobody bids, and the game is counted.".into(),
        LedgerEntry::Forecast { temperature, forecast, error_bound, .. } => {
            format!(
                "Temperature {temperature}: without tax the board would end at {forecast} ± {error_bound}."
            )
        }
        LedgerEntry::Move { player, choice: made, .. } => {
            format!("{player} plays {}.", choice(Some(made)))
        }
        LedgerEntry::Pass { player, .. } => format!("{player} passes."),
        other => format!("{other:?}"),
    }
}

fn log(ledger: &Ledger) -> String {
    let columns = if ledger.ordinary.is_some() { 5 } else { 7 };
    let heading =
        ["player", "part", "move", "mean", "temperature", "tax", "wealth"].map(String::from);
    let row = |entry: &LedgerEntry| match entry {
        LedgerEntry::Move {
            player,
            choice,
            ko,
            forced,
            mean_before,
            temperature_before,
            mean,
            temperature,
            payment,
            wealth,
            ..
        } => {
            let note = [["", " (forced)"], [" (ko)", " (ko, forced)"]][usize::from(*ko)]
                [usize::from(*forced)];
            let cells = [
                player.to_string(),
                choice.part.to_string(),
                short(&choice.name) + note,
                format!("{mean_before} -> {mean}"),
                format!("{temperature_before} -> {temperature}"),
                signed(payment),
                wealth.to_string(),
            ];
            Some(cells[..columns].to_vec())
        }
        LedgerEntry::Pass { player, .. } => {
            Some(vec![player.to_string(), String::new(), "pass".into()])
        }
        _ => None,
    };
    // The moves are laid out as one table, and the sentences are set between its lines.
    let rows = [heading[..columns].to_vec()].into_iter().chain(ledger.log.iter().filter_map(row));
    let moves = indent(&table(&rows.collect::<Vec<_>>()), 2);
    let mut moves = moves.lines();
    let (mut heading, mut lines) = (moves.next(), Vec::new());
    for entry in &ledger.log {
        if row(entry).is_some() {
            lines.extend(heading.take().into_iter().chain(moves.next()).map(String::from));
        } else {
            lines.push(sentence(entry));
        }
    }
    lines.join("\n")
}

/// What has happened since the last question, and the next one.
pub fn question(news: &[LedgerEntry], question: &RefereeQuestion) -> String {
    let (mut lines, player) = (news.iter().map(sentence).collect::<Vec<_>>(), question.player);
    if !matches!(question.topic, RefereeTopic::Role { part: 2.., .. }) {
        lines.push(format!("\n{}\n", parts(&question.parts)));
    }
    lines.push(match &question.topic {
        RefereeTopic::Role { part, .. } => {
            format!("{player}, what do you bid for the role of Left in part {part}? (a number)")
        }
        RefereeTopic::Tax { below, .. } => {
            let below = below.as_ref().map_or(String::new(), |tax| format!(" below {tax}"));
            format!("{player}, what tax do you bid? (a number{below}, or pass)")
        }
        RefereeTopic::Move { tax, moves, may_pass, advice, .. } => {
            let listed: Vec<_> =
                moves.iter().map(|(label, to)| format!("{label}: {}  ", short(&to.name))).collect();
            let advice = advice.as_ref().map_or(String::new(), |advice| prospects(advice) + "\n\n");
            let tax = tax.as_ref().map_or(String::new(), |tax| format!(" at a tax of {tax}"));
            let pass = if *may_pass { ", or pass" } else { "" };
            format!(
                "{advice}{}\n{player}, your move{tax}? (a label or a part's number{pass})",
                fold(&listed)
            )
        }
        other => format!("{other:?}"),
    });
    lines.join("\n")
}
