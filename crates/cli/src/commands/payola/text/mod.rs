//! Payola's advice for a person: the sheet, then each theatre, then the consultant.

mod position;

use zermelo_engine::{
    Exact, PayolaAdvice, PricedPlan, Season, SeasonResult, TheatreAdvice, TheatreKind,
};

use crate::text::{indent, numbers_table, table};

pub use position::orders;

/// The longest bar of a sweep.
const BAR: f64 = 30.0;

pub fn advice(advice: &PayolaAdvice) -> String {
    let cost = match &advice.cost {
        Some(cost) => format!("The plans cost {} AgP in all.", about(cost)),
        None => "The plans have no total cost, since one has no break-even bid.".into(),
    };
    let cautions = cautions(advice).join("\n");
    let offer = format!("Offer {} AgP this season. {cost}", advice.offered);
    let is_between_moves = advice.position.as_ref().is_some_and(|position| {
        position.season.as_deref() == Some("winter")
            || position.powers.iter().any(|power| !power.dislodged.is_empty())
    });
    let mut parts = match advice.theatres.first() {
        None if is_between_moves => vec![position::adjustments(advice), cautions],
        None => vec![
            "Offer nothing this season: no centre with a stake is worth a fight this year.".into(),
            cautions,
            position::centres(advice),
        ],
        Some(first) if first.centres.is_empty() => {
            let theatres = advice.theatres.iter().map(theatre).collect::<Vec<_>>().join("\n\n");
            vec![
                offer,
                sheet(advice),
                cautions,
                theatres,
                consultant(advice),
                budget(advice),
                sweep(advice),
            ]
        }
        Some(_) => {
            let theatres =
                advice.theatres.iter().map(position::theatre).collect::<Vec<_>>().join("\n\n");
            let (centres, postures) = (position::centres(advice), position::postures(advice));
            vec![
                offer,
                sheet(advice),
                cautions,
                theatres,
                centres,
                postures,
                budget(advice),
                sweep(advice),
            ]
        }
    };
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// What keeps the sheet from being ready to send.
pub fn cautions(advice: &PayolaAdvice) -> Vec<String> {
    let mut cautions: Vec<String> = advice.warnings.iter().map(|w| format!("Note: {w}.")).collect();
    if advice.budget.short {
        cautions.push("The balance is short, so the sheet offers less than the full bids.".into());
    }
    for TheatreAdvice { name, offers, ours, centres, .. } in &advice.theatres {
        let unwritten = offers.iter().filter(|offer| offer.offer.is_none());
        let unwritten: Vec<_> = unwritten.map(|o| format!("{} to {}", o.amount, o.unit)).collect();
        if !unwritten.is_empty() {
            let way = if centres.is_empty() { "`offers` in the file" } else { "the new position" };
            let unwritten = unwritten.join(", ");
            cautions
                .push(format!("{name}: offer {unwritten}. With {way}, this goes on the sheet."));
        }
        if ours.no_break_even.is_some() {
            cautions.push(format!("{name}: no break-even bid, so nothing is on the sheet."));
        }
    }
    cautions
}

/// A number of pieces, to two places if it is not whole.
fn silver(number: &Exact) -> String {
    let exact = number.to_string();
    if exact.contains('/') { format!("{:.2}", number.to_f64()) } else { exact }
}

/// The same, marked if it is rounded.
fn about(number: &Exact) -> String {
    let ends = number
        .to_string()
        .split_once('/')
        .is_none_or(|(_, below)| below.parse().is_ok_and(|below| 100u64.is_multiple_of(below)));
    format!("{}{}", if ends { "" } else { "about " }, silver(number))
}

/// The same with its fraction, if that is short enough to help.
fn exactly(number: &Exact) -> String {
    let (exact, rounded) = (number.to_string(), silver(number));
    if exact == rounded || exact.len() > 12 { rounded } else { format!("{rounded} ({exact})") }
}

fn or_none(number: &Option<Exact>) -> String {
    number.as_ref().map_or("none".into(), silver)
}

fn sheet(advice: &PayolaAdvice) -> String {
    let mut notes = Vec::new();
    if advice.rounding_cost != Exact::from(0) {
        notes.push(format!("Rounding to whole AgP costs {}.", silver(&advice.rounding_cost)));
    }
    let now = advice.theatres.iter().filter_map(|theatre| theatre.ours.seasons.first());
    if now.flat_map(|season| &season.units).any(|unit| unit.secret) {
        notes.push(format!("Keep the split secret; --seed {} repeats it.", advice.seed));
    }
    let parts = [indent(&advice.offers.join("\n"), 4), notes.join(" ")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn theatre(theatre: &TheatreAdvice) -> String {
    let TheatreAdvice { name, opponent, ours, theirs, .. } = theatre;
    let (kind, attacker) = match theatre.kind {
        TheatreKind::Attack => ("attack on", "our".into()),
        _ => ("defence against", format!("{opponent}'s")),
    };
    let mut lines = vec![plan("Our plan", ours), plan(&format!("As {opponent} sees it"), theirs)];
    if !ours.seasons.is_empty() {
        lines.push(theatre.stake_ratio.as_ref().map_or(
            "No stake makes the attack prevail.".into(),
            |ratio| {
                let over = if *ratio == Exact::from(1) {
                    "greater than".into()
                } else {
                    format!("over {} times", exactly(ratio))
                };
                format!("The attack prevails if {attacker} stake is {over} the defender's.")
            },
        ));
    }
    if !theatre.alternatives.is_empty() {
        let mut rows = vec![["Plan", "Cost", "Bid now"].map(String::from).into()];
        rows.push(vec!["ours".into(), or_none(&ours.cost), or_none(&ours.bid)]);
        let others = theatre.alternatives.iter();
        rows.extend(others.map(|p| vec![p.name.clone(), or_none(&p.cost), or_none(&p.bid)]));
        let verdict = (theatre.better_plan.as_ref())
            .map_or("No other plan is cheaper.".into(), |name| format!("{name:?} is cheaper."));
        lines.push(format!("{verdict}\n{}", indent(&table(&rows), 2)));
    }
    format!("{name}: {kind} {opponent}\n{}", indent(&lines.join("\n"), 2))
}

fn plan(whose: &str, plan: &PricedPlan) -> String {
    let PricedPlan { stake, satisfaction, overbid, .. } = plan;
    let head =
        format!("{whose}: {}\n  Stake {stake}, α = {satisfaction}, β = {overbid}.", plan.plan);
    let Some(cost) = &plan.cost else {
        let tally = plan.no_break_even.as_deref().unwrap_or_default();
        return format!(
            "{head} There is no break-even bid for {tally}, since 1 + αβρ ≤ 0:\n  \
             with so dear an ally, agree on the orders and don't bid."
        );
    };
    if plan.seasons.is_empty() {
        return format!("{head} The fight is over, at a cost of {}.", exactly(cost));
    }
    let mut rows = vec![["Season", "Control", "Bid", "Split"].map(String::from).into()];
    rows.extend(plan.seasons.iter().map(season));
    if plan.seasons.iter().all(|season| season.units.len() == 1) {
        rows[0].pop();
    }
    format!("{head} Cost {}.\n{}", exactly(cost), indent(&table(&rows), 2))
}

fn season(season: &Season) -> Vec<String> {
    let word = |result: &SeasonResult| if *result == SeasonResult::Won { "won" } else { "lost" };
    let after: Vec<&str> = season.after.iter().map(word).collect();
    let when = if after.is_empty() { "now".into() } else { format!("if {}", after.join(", ")) };
    let part = |unit: &zermelo_engine::UnitBid| {
        format!("{} {}{}", unit.unit, if unit.secret { "up to " } else { "" }, silver(&unit.bid))
    };
    let split = match &season.units[..] {
        [_] => String::new(),
        units if units.iter().all(|unit| unit.bid == season.bid) => "any, in secret".into(),
        units => units.iter().map(part).collect::<Vec<_>>().join(", "),
    };
    vec![when, season.tally.clone(), exactly(&season.bid), split]
}

fn consultant(advice: &PayolaAdvice) -> String {
    if advice.theatres.len() == 1 {
        return String::new();
    }
    let mut rows = vec![["Against", "Cost", "Bid now"].map(String::from).into()];
    let totals = advice.opponents.iter();
    rows.extend(totals.map(|t| vec![t.name.clone(), or_none(&t.cost), or_none(&t.bid)]));
    let mut lines = vec![table(&rows)];
    lines.extend(advice.cheapest_to_take.iter().map(|name| format!("Cheapest to take: {name}.")));
    lines.extend(advice.dearest_to_hold.iter().map(|name| format!("Dearest to hold: {name}.")));
    lines.join("\n")
}

fn budget(advice: &PayolaAdvice) -> String {
    let budget = &advice.budget;
    let most =
        format!("Before rounding, the plans can spend at most {} AgP", silver(&budget.most_spent));
    match &budget.balance {
        None => format!("{most}."),
        Some(balance) if !budget.short => format!("{most}, within the balance of {balance}."),
        Some(balance) => {
            let mut rows = vec![["Theatre", "Gets", "Bid now"].map(String::from).into()];
            let shares = budget.shares.iter();
            rows.extend(shares.map(|s| vec![s.name.clone(), silver(&s.silver), silver(&s.bid)]));
            format!(
                "{most}, but the balance is {balance}. The sheet keeps to these shares:\n{}",
                indent(&table(&rows), 2)
            )
        }
    }
}

fn sweep(advice: &PayolaAdvice) -> String {
    let Some(first) = advice.sweep.first() else { return String::new() };
    let apart = if first.opponents.len() > 1 { first.opponents.len() } else { 0 };
    let names = first.opponents[..apart].iter().map(|total| total.name.clone());
    let mut rows = vec![["α".into()].into_iter().chain(names).chain(["All".into()]).collect()];
    let costs = advice.sweep.iter().map(|row| row.cost.as_ref().map_or(0.0, Exact::to_f64));
    let greatest = costs.clone().fold(0.0, f64::max);
    for row in &advice.sweep {
        let costs = row.opponents[..apart].iter().map(|total| &total.cost).chain([&row.cost]);
        let cost = |cost: &Option<Exact>| {
            cost.as_ref().map_or("none".into(), |cost| format!("{:.2}", cost.to_f64()))
        };
        let alpha = ((row.satisfaction.to_f64() * 1e4).round() / 1e4).to_string();
        rows.push([alpha].into_iter().chain(costs.map(cost)).collect());
    }
    let bars = [0.0].into_iter().chain(costs).map(|cost| (BAR * cost.max(0.0) / greatest).round());
    let with_bar = |(line, bar): (&str, f64)| format!("{line}  {}", "█".repeat(bar as usize));
    let lines: Vec<String> = numbers_table(&rows).lines().zip(bars).map(with_bar).collect();
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    format!(
        "Cost by α (alliance below 0, peace near 0, war at 1):\n{}",
        indent(&lines.join("\n"), 2)
    )
}
