//! The report of `bid`, for a person.

use zermelo_engine::{
    BidAdvice, BidCoins, BidGoal, BidMode, BidMove, BidOptions, BidProspect, BidReport, BidRule,
    Exact, Player,
};

use crate::text::{counted, duration, grouped, indent, labelled};

/// A longer fraction is left to the JSON.
const MAX_CHARS: usize = 64;

/// A longer fraction is left out of a sentence.
const SHORT: usize = 9;

pub fn report(report: &BidReport, options: &BidOptions) -> String {
    let mut parts = Vec::from_iter(report.money.as_ref().map(|money| purses(report, money)));
    parts.extend([answer(report), indent(&report.board, 2), labelled(&detail(report, options))]);
    parts.extend(warnings(report));
    if let Some(tree) = &report.tree {
        parts.push(tree.to_string());
        parts.extend((!tree.complete).then(|| "The tree goes on: --depth shows more.".to_owned()));
    }
    parts.join("\n\n")
}

fn letter(player: Player) -> &'static str {
    if player == Player::First { "X" } else { "O" }
}

/// The player against whom a draw or endless play counts.
fn seeker(report: &BidReport) -> Player {
    if report.goal == BidGoal::Win { Player::First } else { Player::Second }
}

fn prevails(report: &BidReport, player: Player) -> String {
    let result = if player == seeker(report) { "wins" } else { "wins or draws" };
    format!("{} {result}", letter(player))
}

/// To a hundredth, but never as nothing or everything unless it is.
fn percent(part: f64) -> String {
    match 100.0 * part {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        ..0.01 => "under 0.01%".into(),
        99.99.. => "over 99.99%".into(),
        percent => format!("{}%", (100.0 * percent).round() / 100.0),
    }
}

fn answer(report: &BidReport) -> String {
    let BidAdvice { low, high, .. } = report.advice;
    let wins = prevails(report, Player::First);
    let threshold =
        match (report.advice.decided, report.advice.share.as_ref().map(Exact::to_string)) {
            (Some(player), _) if report.advice.moves.is_none() => {
                return format!("The game is over, and {} has prevailed.", letter(player));
            }
            (Some(player), _) => {
                let needs_money = report.loops && player == seeker(report);
                let how = if needs_money { "with any money at all" } else { "whatever is bid" };
                return format!("{} {how}: this is an honorary leaf.", prevails(report, player));
            }
            (_, Some(share)) if share.len() <= SHORT => {
                format!("{wins} with more than {share} of all the money.")
            }
            _ if high - low > 1e-5 => {
                let (low, high) =
                    (percent((1e4 * low).floor() / 1e4), percent((1e4 * high).ceil() / 1e4));
                format!(
                    "The share of all the money that X must exceed is between {low} and {high}."
                )
            }
            _ if high < 1e-4 => format!("{wins} with even 0.01% of all the money."),
            _ if low > 1.0 - 1e-4 => "X needs over 99.99% of all the money.".to_owned(),
            _ => format!(
                "{wins} with more than about {} of all the money.",
                percent(low.midpoint(high))
            ),
        };
    match report.advice.bids.filter(|_| report.money.is_none()) {
        Some(bids) => {
            let (first, second) = (percent(bids.first), percent(bids.second));
            format!("{threshold} X bids {first} of his account, and O {second}.")
        }
        None => threshold,
    }
}

/// What `chooser` does with the auction, to follow "to".
fn choice(report: &BidReport, chooser: Player, choice: &BidMove) -> String {
    let is_plain = |name: &&String| !name.is_empty() && name.chars().all(|c| c.is_ascii_graphic());
    let name = choice.name.as_ref();
    let name = name.map(|name| Some(name).filter(is_plain).cloned().unwrap_or(format!("{name:?}")));
    let mover = letter(choice.mover);
    match name {
        Some(name) if choice.mover == chooser && name == "pass" => name,
        Some(name) if choice.mover == chooser => format!("play {name}"),
        Some(name) if report.mode == BidMode::Control => format!("choose {name} for {mover}"),
        Some(name) => format!("make {mover} move ({mover}'s best is {name})"),
        None if choice.mover == chooser => "end the game, having no move".to_owned(),
        None => format!("make {mover} move, which {mover} can't"),
    }
}

fn purses(report: &BidReport, money: &BidProspect) -> String {
    let (first, second) =
        (counted(money.purses.first, "coin", "coins"), grouped(money.purses.second));
    let result = match money.prevails {
        Some(player) => prevails(report, player),
        None if money.exact => {
            "neither can force his goal: each must guess the other's bids".into()
        }
        None => "it is too close to call".into(),
    };
    let mut lines = vec![if money.exact {
        let marker = letter(money.purses.marker);
        format!(
            "With {first} against O's {second}, and the marker with {marker}: {result}. This is exact."
        )
    } else {
        format!(
            "With {first} against O's {second}: {result}. This is approximate: it is rounded from the game with divisible money."
        )
    }];
    for (player, bid) in [(Player::First, &money.bids.first), (Player::Second, &money.bids.second)]
    {
        if let Some(BidCoins { coins, choice: usual, if_told, after_tie, .. }) = bid {
            let (coins, usual) = (counted(*coins, "coin", "coins"), choice(report, player, usual));
            let mut line = format!("{} bids {coins}, to {usual}.", letter(player));
            for (case, other) in [("If made to move", if_told), ("After a tie", after_tie)] {
                line.extend(
                    other.iter().map(|other| {
                        format!(" {case}, he should {}.", choice(report, player, other))
                    }),
                );
            }
            lines.push(line);
        }
    }
    lines.join("\n")
}

fn decimal(number: f64) -> String {
    match number {
        1e-4..1e9 => format!("{number:.9}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        ..1e-300 => "0 (under 1e-300)".into(),
        1e300.. => "∞ (over 1e300)".into(),
        _ => format!("{number:.6e}"),
    }
}

fn exactly(number: &Exact) -> String {
    let (text, float) = (number.to_string(), number.to_f64());
    if text.len() > MAX_CHARS {
        let length = grouped(text.len() as u64);
        format!("≈ {} (--json has the exact fraction, in {length} characters)", decimal(float))
    } else if let Some((_, below)) = text.split_once('/') {
        let ends =
            float >= 1e-4 && below.parse().is_ok_and(|below| 1_000_000u64.is_multiple_of(below));
        format!("{text} {} {}", if ends { '=' } else { '≈' }, decimal(float))
    } else {
        text.replace("inf", "∞")
    }
}

/// Rounds outwards, so that what is printed still encloses the number.
fn between(low: f64, high: f64) -> String {
    let places = (12 - high.clamp(1.0, 1e12).log10().floor() as i32) as usize;
    let scale = 10f64.powi(places as i32);
    let low = ((low * scale * (1.0 - 1e-15)).floor() / scale).max(0.0);
    let high = (high * scale * (1.0 + 1e-15)).ceil() / scale;
    if high > 1e12 {
        format!("at least {:.places$}", low.min(1e12))
    } else {
        format!("from {low:.places$} to {high:.places$}")
    }
}

fn detail(report: &BidReport, options: &BidOptions) -> Vec<(&'static str, String)> {
    let advice @ BidAdvice { low, high, .. } = &report.advice;
    let bounds = || between(*low, *high).replace("1.000000000001", "1");
    let ratios = || between((1.0 - high).next_down() / high, (1.0 - low).next_up() / low);
    let mut detail = vec![
        ("Share", advice.share.as_ref().map_or_else(bounds, exactly)),
        ("Cut-off ratio", advice.ratio.as_ref().map_or_else(ratios, exactly)),
    ];
    if let Some(moves) = &advice.moves {
        let (first, second) =
            (advice.bids.map(|bids| bids.first), advice.bids.map(|bids| bids.second));
        for (player, label, bid, best) in [
            (Player::First, "X bids", first, &moves.first),
            (Player::Second, "O bids", second, &moves.second),
        ] {
            let best = choice(report, player, best);
            if let Some(bid) = bid {
                detail.push((label, format!("{}, to {best}", percent(bid))));
            } else if advice.decided == Some(player) {
                detail.push(("Choice", format!("{} would {best}", letter(player))));
            }
        }
    }
    let rule = match &options.rule {
        rule if *rule == BidRule::POORMAN => "poorman rule".to_owned(),
        rule if *rule == BidRule::RICHMAN => "Richman rule".to_owned(),
        tax => format!("tax of {tax}"),
    };
    let mode = if report.mode == BidMode::Own { "own" } else { "control" };
    let goal = if report.goal == BidGoal::Win { "win" } else { "win or draw" };
    let positions = counted(report.positions, "position", "positions");
    let loops = if report.loops { ", with loops," } else { "" };
    detail.push(("Terms", format!("{rule}, {mode} mode; X must {goal}")));
    detail.push(("Network", format!("{positions}{loops} in {}", duration(report.seconds))));
    detail
}

fn warnings(report: &BidReport) -> Vec<String> {
    let (advice, mut warnings) = (&report.advice, Vec::new());
    if !report.closed {
        let gap = advice.high - advice.low;
        warnings.push(format!("The bounds did not close: they got to within {gap:.1e}. More --memory or --effort may bring them nearer, unless rounding is the limit."));
    }
    if advice.rough {
        warnings
            .push("The bids and the moves are rough: the bounds are too loose to fix them.".into());
    }
    let is_level = advice.bids.is_some_and(|bids| bids.first == 0.0 && bids.second == 0.0);
    if report.loops
        && report.money.is_none()
        && advice.moves.is_some()
        && (is_level || advice.decided == Some(seeker(report)))
    {
        warnings.push(format!(
            "Play can go round for ever, so {} may have to bid something to get on: --money says how much.",
            letter(seeker(report))
        ));
    }
    warnings
}
