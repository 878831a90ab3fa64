//! Reads a theatre file.

mod table;

use dashu_ratio::RBig;
use zermelo_core::text::{TextFormat, edits};
use zermelo_core::{BadInput, quoted, refuse};
use zermelo_toml::Value;

use crate::{Attitude, Bribe, Campaign, Kind, Plan, Theatre, Unit};
use table::{Entry, Table};

/// A theatre file, as text.
pub const FORMAT: TextFormat = TextFormat {
    name: "a theatre file",
    max_bytes: 64 << 10,
    advice: "divide the theatres among files",
    comment: Some('#'),
};

/// These may stand in a theatre, under its opponent or at the top; the nearest counts.
const ATTITUDE: [&str; 4] = ["satisfaction", "overbid", "their_satisfaction", "our_overbid"];
const TOP: [&str; 3] = ["balance", "theatre", "opponent"];
const THEATRE: [&str; 8] =
    ["name", "opponent", "stake", "plan", "offers", "kind", "their_stake", "alternatives"];

/// The opponent of a theatre that names none.
const NAMELESS: &str = "the opponent";

/// A table of the file, with the numbers of [`ATTITUDE`] that it gives.
struct Scope<'a> {
    table: Table<'a>,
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

impl Campaign {
    /// Reads the text of a theatre file.
    pub fn read(text: &str) -> Result<Campaign, BadInput> {
        let value = &Value::parse(text, &FORMAT)?;
        read_campaign(&Scope::read(&Entry { key: "", value }, &TOP)?)
    }

    /// The theatre with this name, in any letter case.
    pub fn theatre(&mut self, name: &str) -> Option<&mut Theatre> {
        self.theatres.iter_mut().find(|theatre| same_name(&theatre.name, name.trim()))
    }
}

fn read_campaign(top: &Scope) -> Result<Campaign, BadInput> {
    let mut opponents: Vec<(Entry, Scope)> = Vec::new();
    for entry in top.table.under("opponent")? {
        let name = entry.name()?;
        if opponents.iter().any(|(other, _)| same_name(other.key, &name)) {
            return Err(entry.error(format_args!("{} is described twice", quoted(entry.key))));
        }
        opponents.push((entry, Scope::read(&entry, &[])?));
    }
    let mut theatres: Vec<Theatre> = Vec::new();
    for entry in top.table.get("theatre").map(|entry| entry.items()).unwrap_or_default() {
        let mut theatre = read_theatre(&entry, theatres.len() + 1, top, &opponents)?;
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
        refuse!("there is no [[theatre]]; each needs a stake and a plan");
    }
    for (entry, _) in &opponents {
        if !theatres.iter().any(|theatre| same_name(&theatre.opponent, entry.key)) {
            let name = quoted(entry.key);
            return Err(entry.error(format_args!("no theatre has the opponent {name}")));
        }
    }
    let balance = top.table.get("balance").map(|entry| entry.at_least(0, "our silver"));
    Ok(Campaign { balance: balance.transpose()?, theatres })
}

fn read_theatre(
    entry: &Entry,
    number: usize,
    top: &Scope,
    opponents: &[(Entry, Scope)],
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
    let scopes = [Some(&own), his.map(|(_, scope)| scope), Some(top)];
    let nearest = |key: usize, default: &RBig| {
        let given = scopes.iter().flatten().find_map(|scope| scope.attitude[key].as_ref());
        given.unwrap_or(default).clone()
    };
    let ours = Attitude { satisfaction: nearest(0, &RBig::ONE), overbid: nearest(1, &RBig::ONE) };
    let theirs = Attitude {
        satisfaction: nearest(2, &ours.satisfaction),
        overbid: nearest(3, &ours.overbid),
    };

    let read_stake = |entry: Entry| entry.at_least(0, "the cost of losing");
    let (stake, plan) = (read_stake(required("stake")?)?, required("plan")?.plan()?);
    let alternatives = (table.under("alternatives")?.iter())
        .map(|entry| Ok((entry.name()?, entry.plan()?)))
        .collect::<Result<Vec<_>, BadInput>>()?;
    let plans: Vec<&Plan> = alternatives.iter().map(|(_, plan)| plan).chain([&plan]).collect();
    Ok(Theatre {
        name: text_or("name", format!("Theatre {number}"))?,
        opponent,
        kind: table.get("kind").map_or(Ok(Kind::Defence), read_kind)?,
        their_stake: table.get("their_stake").map_or(Ok(stake.clone()), read_stake)?,
        offers: read_offers(&table.under("offers")?, &plans)?,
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
