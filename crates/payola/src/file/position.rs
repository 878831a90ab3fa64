//! Reads the position in a Payola file, and checks hand-written theatres against it.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use zermelo_core::{BadInput, quoted, refuse};
use zermelo_toml::Content;

use super::listing::{self, Listing};
use super::table::{Entry, Section};
use crate::board::{NamedUnit, Piece, Position, Power, Province, Season, read_centre};
use crate::bribe::Bribe;
use crate::plan::Plan;
use crate::tally::Unit;

/// The keys that describe a position. It takes one of `units` to `position` to make one.
pub const KEYS: [&str; 9] =
    ["power", "season", "units", "centres", "centers", "dislodged", "position", "stakes", "stake"];

/// The position that the top of a file gives, if any.
pub fn read(top: &Section) -> Result<Option<Listing>, BadInput> {
    if !KEYS[2..7].iter().any(|key| top.get(key).is_some()) {
        return Ok(None);
    }
    let mut listing = match top.get("position") {
        Some(entry) => pasted(entry)?,
        None => Listing { position: Position::default(), season: None },
    };
    let position = &mut listing.position;
    for (key, add) in [
        ("units", Position::place as fn(&mut Position, Power, &str) -> Result<(), String>),
        ("centres", Position::own),
        ("centers", Position::own),
    ] {
        for entry in top.under(key)? {
            let power = power(entry, entry.key)?;
            each_name(entry, |name| add(position, power, name))?;
        }
    }
    for entry in top.under("dislodged")? {
        let power = power(entry, entry.key)?;
        if !matches!(entry.value.content, Content::Table(_)) {
            each_name(entry, |unit| position.dislodge(power, unit, None))?;
            continue;
        }
        for unit in entry.entries()? {
            let to = unit.items().iter().map(Entry::text).collect::<Result<Vec<_>, _>>()?;
            let to: Vec<&str> = to.iter().flat_map(|names| names.split(',')).collect();
            position.dislodge(power, unit.key, Some(&to)).map_err(|cause| unit.error(cause))?;
        }
    }
    if let Some(entry) = top.get("season") {
        let text = entry.text()?;
        let cause = format!(r#"season is "spring", "fall" or "winter", not {}"#, quoted(&text));
        listing.season = Some(Season::find(&text).ok_or_else(|| entry.error(cause))?);
    }
    Ok(Some(listing))
}

fn pasted(entry: Entry) -> Result<Listing, BadInput> {
    let Content::Text(text) = &entry.value.content else {
        return Err(entry.error("position must be a judge's listing, between ''' and '''"));
    };
    // Counted back from the end, since TOML drops a line break after opening quotes.
    let first_line = entry.value.last_line.saturating_sub(text.matches('\n').count());
    listing::read(text, first_line.max(entry.value.line))
}

pub fn power(entry: Entry, name: &str) -> Result<Power, BadInput> {
    Power::read(name).map_err(|cause| entry.error(cause))
}

/// Visits the names in a list, or in one text with commas.
fn each_name(
    entry: Entry,
    mut visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), BadInput> {
    for item in entry.items() {
        let text = item.text()?;
        let mut names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        names.try_for_each(&mut visit).map_err(|cause| item.error(cause))?;
    }
    Ok(())
}

/// The table `[stakes]`.
pub fn stakes(top: &Section) -> Result<BTreeMap<Province, RBig>, BadInput> {
    let mut stakes = BTreeMap::new();
    for entry in top.under("stakes")? {
        let centre = read_centre(entry.key).map_err(|cause| entry.error(cause))?;
        if stakes.insert(centre, entry.at_least(0, "the cost of losing")?).is_some() {
            return Err(entry.error(format_args!("{} has two stakes; take one out", centre.name())));
        }
    }
    Ok(stakes)
}

/// Refuses a position that no game could be in, or that has no units.
pub fn check(position: &Position) -> Result<(), BadInput> {
    if position.units.is_empty() && position.season != Season::Winter {
        refuse!(
            "the position has no units; list each power's, as in France = [\"F NAf\"] under [units]"
        );
    }
    if position.season == Season::Winter && !position.dislodged.is_empty() {
        refuse!("no unit is dislodged in the winter; give the season in which it was");
    }
    Ok(())
}

/// The unit that may stand there after one season.
fn find_later(position: &Position, named: NamedUnit) -> Result<Piece, String> {
    let can_come = |piece: &Piece| {
        position.units.iter().map(|unit| unit.piece).any(|unit| {
            let is_convoyed = piece.province().is_in(unit.convoyed_reach(position.fleets_at_sea()));
            unit == *piece
                || unit.moves().any(|next| next == *piece)
                || unit.arm == piece.arm && is_convoyed
        })
    };
    let place = named.at.province().name();
    named.pieces().find(can_come).ok_or_else(|| match named.piece() {
        Err(cause) if named.pieces().next().is_none() => cause,
        _ => format!("no such unit can be in {place} by next season; name one that can"),
    })
}

/// Says why a plan's first two seasons don't fit the position.
pub fn check_plan(position: &Position, plan: &Plan) -> Result<(), String> {
    let check = |plan: &Plan, find: &dyn Fn(NamedUnit) -> Result<Piece, String>| {
        let Plan::If { tally, .. } = plan else { return Ok(()) };
        tally.units().iter().try_for_each(|part| {
            let found = NamedUnit::read(&part.unit.to_string()).and_then(find);
            found.map(drop).map_err(|cause| format!("{} in the plan: {cause}", part.unit))
        })
    };
    check(plan, &|named| position.find(named))?;
    [true, false]
        .into_iter()
        .try_for_each(|won| check(plan.after(won), &|named| find_later(position, named)))
}

/// Says why an offer is not legal in the first season of a plan that names its unit.
pub fn check_offer(position: &Position, plan: &Plan, bribe: &Bribe) -> Result<(), String> {
    let needs = |unit: &Unit| match plan {
        Plan::If { tally, .. } => tally.units().iter().any(|part| part.unit == unit),
        _ => false,
    };
    if needs(&bribe.unit) {
        return bribe.check(&|named| position.find(named), position.fleets_at_sea());
    }
    // A unit of a later year, or one that an alternative builds, may be anywhere.
    bribe.check(&|named| find_later(position, named).or_else(|_| named.piece()), Province::seas())
}
