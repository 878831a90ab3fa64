//! The advice that comes from a position.

use zermelo_engine::{
    AdjustmentAdvice, CentreAdvice, PayolaAdvice, Season, SeasonResult, TheatreAdvice, TheatreKind,
};

use super::{about, exactly, or_none, silver};
use crate::text::{counted, indent, table};

/// The most coalitions of a season that are shown with their orders.
const MAX_SHOWN: usize = 4;

/// The most units of a fall in outline that are named by their roles.
const MAX_ROLES: usize = 3;

/// A longer plan is clearer as its table of orders.
const MAX_PLAN: usize = 72;

/// For a season of retreats, or a winter.
pub fn adjustments(advice: &PayolaAdvice) -> String {
    if advice.adjustments.is_empty() {
        return "There is nothing to order: no offers are made now, and you have no retreat, build or removal.".into();
    }
    let choices = |decision: &AdjustmentAdvice| {
        let mut rows = vec![["Choice", "Costs more by"].map(String::from).into()];
        rows.extend(
            decision.choices.iter().map(|one| vec![one.order.clone(), silver(&one.extra_cost)]),
        );
        table(&rows)
    };
    let mut parts =
        vec!["No offers are made now. Send these orders:".into(), indent(&orders(advice), 4)];
    parts.extend(
        advice.adjustments.iter().filter(|decision| decision.choices.len() > 1).map(choices),
    );
    parts.join("\n\n")
}

/// The offers, or else the retreats, builds or removals.
pub fn orders(advice: &PayolaAdvice) -> String {
    let adjustments = advice.adjustments.iter().map(|decision| &decision.order);
    advice.offers.iter().chain(adjustments).map(String::as_str).collect::<Vec<_>>().join("\n")
}

pub fn theatre(theatre: &TheatreAdvice) -> String {
    let TheatreAdvice { name, opponent, ours, .. } = theatre;
    let kind =
        if theatre.kind == TheatreKind::Attack { "attack against" } else { "defence against" };
    let cost = match (&ours.cost, &theatre.low) {
        (None, _) => "no bid breaks even".into(),
        (Some(cost), Some(low)) if low < cost && low.to_f64() < 0.01 => {
            format!("cost at most {}", about(cost))
        }
        (Some(cost), Some(low)) if low < cost => {
            format!(
                "cost {} (no plan costs under {})",
                about(cost),
                (low.to_f64() * 100.0).floor() / 100.0
            )
        }
        (Some(cost), _) => format!("cost {}", about(cost)),
    };
    let mut lines = vec![format!("Units: {}", theatre.units.join(", "))];
    if ours.seasons.is_empty() {
        lines.extend(ours.cost.as_ref().map(|_| match ours.plan.as_str() {
            "win" => "It is won without a bid.".into(),
            _ => {
                "No bid was found that helps, with the units that the other theatres leave.".into()
            }
        }));
    } else {
        if ours.plan.len() <= MAX_PLAN {
            lines.push(format!("Plan: {}", ours.plan));
        }
        let mut rows = vec![["Season", "Bid", "Orders"].map(String::from).into()];
        let waits = ours.seasons[0].units.is_empty();
        rows.extend(ours.seasons.iter().flat_map(|one| season(one, waits)));
        lines.push(table(&rows));
    }
    format!(
        "{name}: {kind} {opponent}. Stake {}, {cost}.\n{}",
        ours.stake,
        indent(&lines.join("\n"), 2)
    )
}

fn season(season: &Season, waits: bool) -> Vec<Vec<String>> {
    let when = match season.after[..] {
        [] => "now",
        _ if waits => "fall",
        [SeasonResult::Won] => "if won",
        _ => "if lost",
    };
    let mut ways: Vec<String> = season.orders.iter().map(|orders| orders.join(", ")).collect();
    if ways.len() > MAX_SHOWN + 1 {
        let others = ways.split_off(MAX_SHOWN).len();
        ways.push(format!("one of {}", counted(others as u64, "other way", "other ways")));
    }
    let mut ways = ways.into_iter();
    let unknown = match season.units.len() {
        0 => "none".into(),
        1..=MAX_ROLES => format!("to {}", season.tally),
        count => format!("to as many as {count} units nearby"),
    };
    let first = vec![when.into(), exactly(&season.bid), ways.next().unwrap_or(unknown)];
    [first]
        .into_iter()
        .chain(ways.map(|way| vec![String::new(), String::new(), format!("or {way}")]))
        .collect()
}

/// Each centre as if it were the only one.
pub fn centres(advice: &PayolaAdvice) -> String {
    if advice.centres.len() < 2 {
        return String::new();
    }
    let row = |centre: &CentreAdvice| {
        let aim = if centre.kind == TheatreKind::Attack { "take" } else { "hold" };
        let left = if centre.theatre.is_none() && aim == "take" { "not pressed" } else { "" };
        let name = format!("{aim} {}", centre.name);
        vec![
            name,
            centre.stake.to_string(),
            or_none(&centre.cost),
            or_none(&centre.bid),
            left.into(),
        ]
    };
    let mut rows = vec![["To", "Stake", "Cost", "Bid now"].map(String::from).into()];
    rows.extend(advice.centres.iter().map(row));
    format!("Each centre, if it had all the units to itself:\n{}", indent(&table(&rows), 2))
}

pub fn postures(advice: &PayolaAdvice) -> String {
    let mut rows =
        vec![["Against", "Now", "At war", "At peace", "Allied"].map(String::from).into()];
    for (total, posture) in advice.opponents.iter().zip(&advice.postures) {
        let costs = [&total.cost, &posture.war, &posture.peace, &posture.alliance];
        rows.push([total.name.clone()].into_iter().chain(costs.map(or_none)).collect());
    }
    if rows.len() == 1 {
        return String::new();
    }
    format!("What the plans cost, with α at 1, 1/4 and -1/4:\n{}", indent(&table(&rows), 2))
}
