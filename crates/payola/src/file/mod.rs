//! Reads a Payola file: theatres, a position, or both.

mod derive;
mod listing;
mod position;
mod table;

use dashu_ratio::RBig;
use zermelo_core::text::{TextFormat, edits, unmarked};
use zermelo_core::{BadInput, quoted, refuse};
use zermelo_toml::Value;

use crate::board::{Position, Power};
use crate::bribe::Bribe;
use crate::campaign::{Campaign, Situation};
use crate::plan::Plan;
use crate::tally::Unit;
use crate::theatre::{Attitude, Kind, NAMELESS, Theatre};
pub use listing::Listing;
use table::{Entry, Section};

/// Any Payola file, as text. A saved game is the largest kind.
pub const FORMAT: TextFormat = TextFormat {
    name: "a Payola file",
    max_bytes: 4 << 20,
    advice: "give only the present position",
    comment: Some('#'),
};

const TOML: TextFormat = TextFormat {
    name: "a theatre file",
    max_bytes: 64 << 10,
    advice: "divide the theatres among files",
    ..FORMAT
};

/// What a judge's listing doesn't say. Each outranks the key of the same name in a file.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Who we are.
    pub power: Option<Power>,
    /// The stake of each centre that has none of its own.
    pub stake: Option<RBig>,
    /// Our silver.
    pub balance: Option<RBig>,
}

/// These may stand in a theatre, under its opponent or at the top; the nearest counts.
const ATTITUDE: [&str; 4] = ["satisfaction", "overbid", "their_satisfaction", "our_overbid"];
const TOP: [&str; 3] = ["balance", "theatre", "opponent"];
const THEATRE: [&str; 8] =
    ["name", "opponent", "stake", "plan", "offers", "kind", "their_stake", "alternatives"];

/// A table of the file, with the numbers of [`ATTITUDE`] that it gives.
#[derive(Default)]
struct Scope<'a> {
    table: Section<'a>,
    attitude: [Option<RBig>; 4],
}

impl<'a> Scope<'a> {
    fn read(entry: &Entry<'a>, other_keys: &[&str]) -> Result<Scope<'a>, BadInput> {
        let table = entry.table(&[other_keys, &ATTITUDE].concat())?;
        let mut attitude = [const { None }; 4];
        for (number, key) in attitude.iter_mut().zip(ATTITUDE) {
            let read = |entry: Entry| {
                if key.ends_with("overbid") { entry.at_least(1, "β") } else { entry.number() }
            };
            *number = table.get(key).map(read).transpose()?;
        }
        Ok(Scope { table, attitude })
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// How we regard an opponent and how he regards us, by the nearest scope that says.
fn attitudes(scopes: &[Option<&Scope>]) -> [Attitude; 2] {
    let nearest = |key: usize, default: &RBig| {
        let given = scopes.iter().flatten().find_map(|scope| scope.attitude[key].as_ref());
        given.unwrap_or(default).clone()
    };
    let ours = Attitude { satisfaction: nearest(0, &RBig::ONE), overbid: nearest(1, &RBig::ONE) };
    let theirs = Attitude {
        satisfaction: nearest(2, &ours.satisfaction),
        overbid: nearest(3, &ours.overbid),
    };
    [ours, theirs]
}

/// Reads a position as a judge lists it.
pub fn read_listing(text: &str) -> Result<Listing, BadInput> {
    FORMAT.check_size(text.len() as u64)?;
    listing::read(unmarked(text), 1)
}

impl Campaign {
    /// Reads the text of a Payola file, and finds the theatres of a position that has none.
    pub fn read(text: &str) -> Result<Campaign, BadInput> {
        Campaign::read_with(text, &Overrides::default())
    }

    /// The same, with what the text may leave out.
    pub fn read_with(text: &str, overrides: &Overrides) -> Result<Campaign, BadInput> {
        FORMAT.check_size(text.len() as u64)?;
        if listing::is_listing(unmarked(text)) {
            return read_campaign(&Scope::default(), Some(read_listing(text)?), overrides);
        }
        let value = &Value::parse(text, &TOML)?;
        let top = &Scope::read(&Entry { key: "", value }, &[&TOP[..], &position::KEYS].concat())?;
        read_campaign(top, position::read(&top.table)?, overrides)
    }

    /// The theatre with this name, in any letter case.
    pub fn theatre(&mut self, name: &str) -> Option<&mut Theatre> {
        self.theatres.iter_mut().find(|theatre| same_name(&theatre.name, name.trim()))
    }
}

fn read_campaign(
    top: &Scope,
    listing: Option<Listing>,
    overrides: &Overrides,
) -> Result<Campaign, BadInput> {
    let mut opponents: Vec<(Entry, Scope)> = Vec::new();
    for entry in top.table.under("opponent")? {
        let name = entry.name()?;
        if opponents.iter().any(|(other, _)| same_name(other.key, &name)) {
            return Err(entry.error(format_args!("{} is described twice", quoted(entry.key))));
        }
        opponents.push((entry, Scope::read(&entry, &[])?));
    }
    let number =
        |key, meaning| top.table.get(key).map(|entry| entry.at_least(0, meaning)).transpose();
    let balance = overrides.balance.clone().or(number("balance", "our silver")?);
    let power = top.table.get("power").map(|entry| position::power(entry, &entry.text()?));
    let power = overrides.power.or(power.transpose()?);
    let mut situation = listing.map(|listing| read_situation(listing, power)).transpose()?;
    let has_theatres = top.table.get("theatre").is_some();
    let theatres = match &mut situation {
        Some(situation) if !has_theatres => {
            let Some(power) = power else {
                refuse!(
                    "the position doesn't say who you are; add --power Italy, or power = \"Italy\" in a file"
                );
            };
            let mut his = [None; 8];
            for (entry, scope) in &opponents {
                his[position::power(*entry, entry.key)?.index()] = Some(scope);
            }
            let usual = overrides.stake.clone().or(number("stake", "the cost of losing")?);
            let (stakes, attitudes) =
                (position::stakes(&top.table)?, his.map(|his| attitudes(&[his, Some(top)])));
            let interests = derive::interests(&situation.position, power, stakes, usual, attitudes);
            derive::advise(situation, &interests)
        }
        _ => {
            if let Some(entry) = top.table.get("stakes").or(top.table.get("stake")) {
                return Err(entry
                    .error("a file with a [[theatre]] gives each its own stake; move this there"));
            }
            read_theatres(top, &opponents, situation.as_ref().map(|situation| &situation.position))?
        }
    };
    Ok(Campaign { balance, theatres, situation })
}

fn read_situation(listing: Listing, power: Option<Power>) -> Result<Situation, BadInput> {
    let Some(season) = listing.season else {
        refuse!(
            "the position has no season; add season = \"spring\" to a file, or a line such as \"Fall 1902\" to a listing"
        );
    };
    let (mut position, mut notes) = (Position { season, ..listing.position }, Vec::new());
    position::check(&position)?;
    if position.centres == [0; 7] {
        Power::all().for_each(|power| position.centres[power.index()] = power.homes());
        notes.push("no centres are listed, so each power is taken to own its home centres".into());
    }
    Ok(Situation {
        position,
        power,
        centres: Vec::new(),
        decisions: Vec::new(),
        notes,
        is_past: false,
    })
}

fn read_theatres(
    top: &Scope,
    opponents: &[(Entry, Scope)],
    position: Option<&Position>,
) -> Result<Vec<Theatre>, BadInput> {
    let mut theatres: Vec<Theatre> = Vec::new();
    for entry in top.table.get("theatre").map(|entry| entry.items()).unwrap_or_default() {
        let mut theatre = read_theatre(&entry, theatres.len() + 1, top, opponents, position)?;
        if theatres.iter().any(|other| same_name(&other.name, &theatre.name)) {
            let name = quoted(&theatre.name);
            return Err(entry.error(format_args!("a second theatre is named {name}")));
        }
        if let Some(other) = theatres.iter().find(|t| same_name(&t.opponent, &theatre.opponent)) {
            theatre.opponent.clone_from(&other.opponent);
        }
        theatres.push(theatre);
    }
    if theatres.is_empty() {
        refuse!("there is no [[theatre]] with a stake and a plan, and no position with [units]");
    }
    for (entry, _) in opponents {
        if !theatres.iter().any(|theatre| same_name(&theatre.opponent, entry.key)) {
            let name = quoted(entry.key);
            return Err(entry.error(format_args!("no theatre has the opponent {name}")));
        }
    }
    Ok(theatres)
}

fn read_theatre(
    entry: &Entry,
    number: usize,
    top: &Scope,
    opponents: &[(Entry, Scope)],
    position: Option<&Position>,
) -> Result<Theatre, BadInput> {
    let own = Scope::read(entry, &THEATRE)?;
    let table = &own.table;
    let required =
        |key| table.get(key).ok_or_else(|| entry.error(format!("the theatre has no {key}")));
    let text_or = |key, default: String| table.get(key).map_or(Ok(default), |entry| entry.text());
    let opponent = text_or("opponent", NAMELESS.into())?;

    let his = opponents.iter().find(|(entry, _)| same_name(entry.key, &opponent));
    let alike = |(other, _): &&(Entry, Scope)| edits(other.key, &opponent) <= 2;
    if let (None, Some((other, _))) = (his, opponents.iter().find(alike)) {
        let (name, other) = (quoted(&opponent), quoted(other.key));
        let cause =
            format!("is the opponent {name} meant to be {other}? If not, add [opponent.{name}]");
        return Err(required("opponent")?.error(cause));
    }
    let [ours, theirs] = attitudes(&[Some(&own), his.map(|(_, scope)| scope), Some(top)]);

    let read_stake = |entry: Entry| entry.at_least(0, "the cost of losing");
    let (stake, plan) = (read_stake(required("stake")?)?, required("plan")?.plan()?);
    let alternatives = (table.under("alternatives")?.iter())
        .map(|entry| Ok((entry.name()?, entry.plan()?)))
        .collect::<Result<Vec<_>, BadInput>>()?;
    let plans: Vec<&Plan> = alternatives.iter().map(|(_, plan)| plan).chain([&plan]).collect();
    let entries = table.under("offers")?;
    let offers = read_offers(&entries, &plans)?;
    if let Some(position) = position {
        let written = required("plan")?;
        position::check_plan(position, &plan).map_err(|cause| written.error(cause))?;
        for (entry, bribe) in entries.iter().zip(&offers) {
            let refusal =
                |cause| entry.error(format_args!("{} is not legal: {cause}", quoted(&bribe.text)));
            position::check_offer(position, &plan, bribe).map_err(refusal)?;
        }
    }
    Ok(Theatre {
        name: text_or("name", format!("Theatre {number}"))?,
        opponent,
        kind: table.get("kind").map_or(Ok(Kind::Defence), read_kind)?,
        their_stake: table.get("their_stake").map_or(Ok(stake.clone()), read_stake)?,
        offers,
        grounds: None,
        lapsed: Vec::new(),
        stake,
        ours,
        theirs,
        plan,
        alternatives,
    })
}

fn read_kind(entry: Entry) -> Result<Kind, BadInput> {
    match entry.text()?.to_lowercase().as_str() {
        "attack" => Ok(Kind::Attack),
        "defence" | "defense" => Ok(Kind::Defence),
        other => {
            Err(entry.error(format!(r#"kind is "attack" or "defence", not {}"#, quoted(other))))
        }
    }
}

fn read_offers(entries: &[Entry], plans: &[&Plan]) -> Result<Vec<Bribe>, BadInput> {
    let mut offers: Vec<Bribe> = Vec::new();
    for entry in entries {
        let (unit, offer) = (Unit::named(&entry.name()?), entry.text()?);
        let flaw = if offers.iter().any(|other| other.unit == unit) {
            "is given twice".into()
        } else if !plans.iter().any(|plan| plan.names(&unit)) {
            "is for a unit that no plan of the theatre names".into()
        } else {
            match Bribe::read(unit, offer) {
                Ok(bribe) => {
                    offers.push(bribe);
                    continue;
                }
                Err(flaw) => flaw,
            }
        };
        return Err(entry.error(format_args!("the offer to {} {flaw}", quoted(entry.key))));
    }
    Ok(offers)
}
