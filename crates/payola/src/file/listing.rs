//! Reads a position as a judge lists it: DPjudge's text, or the JSON of PyPI's `diplomacy`.
//!
//! ```text
//! Status of the Movement phase for Fall of 1902.
//!
//! France: Fleet Spain (south coast).
//! Italy:  Army Venice can retreat to Apulia or Rome.
//!
//! Ownership of supply centers:
//!
//! Italy:  Naples, Rome, Venice.
//! ```

use std::collections::BTreeMap;

use serde::Deserialize;
use zermelo_core::text::slip_for;
use zermelo_core::{BadInput, Span, quoted, refuse};

use crate::board::{NamedUnit, Position, Power, Season, Words};

/// A position as it was written.
pub struct Listing {
    /// All but the season.
    pub position: Position,
    /// The season, if the text tells.
    pub season: Option<Season>,
}

/// Whether a text is a judge's, and not TOML.
pub fn is_listing(text: &str) -> bool {
    let lines = || text.lines().map(str::trim_start);
    let is_toml = |line: &str| {
        let key = line.split_once('=').map_or("", |(key, _)| key.trim());
        line.starts_with("[[")
            || !key.is_empty() && key.chars().all(|c| c.is_ascii_lowercase() || c == '_')
    };
    is_json(text) || !lines().any(is_toml) && lines().any(|line| heading(line).is_some())
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// `first_line` is the line of a larger file on which the text begins.
pub fn read(text: &str, first_line: usize) -> Result<Listing, BadInput> {
    if is_json(text) { read_json(text, first_line) } else { read_lines(text, first_line) }
}

fn has_arm(item: &str) -> bool {
    let mut words = Words::of(item);
    words.take(&["a", "army", "f", "fleet"]) && !words.is_done()
}

/// Whether a line is short enough to be a unit, though its province may be misspelt.
fn is_like_a_unit(line: &str) -> bool {
    has_arm(line) && line.split_whitespace().count() <= 3
}

fn items_of(list: &str) -> impl Iterator<Item = &str> + Clone {
    let items = list.split([',', ';']).flat_map(|item| item.split(" and "));
    items.map(|item| item.trim().trim_end_matches('.')).filter(|item| !item.is_empty())
}

/// Whether a unit follows the last colon of a text.
fn lists_units(text: &str) -> bool {
    let mut items = text.rsplit(':').take(1).flat_map(items_of);
    items.any(|item| has_arm(item) && NamedUnit::read(item).is_ok())
}

/// The name and the rest of a line such as `Italy: Army Rome.`, whose name is or should be a power.
fn heading(line: &str) -> Option<(&str, &str)> {
    let is_power = |name: &str| {
        Power::read(name).is_ok() || slip_for(name, Power::all().map(Power::name)).is_some()
    };
    if let Some((name, rest)) = line.split_once(':') {
        // As in `Austria (Bob):`.
        let name = name.split_once('(').map_or(name, |(name, _)| name);
        let is_place = |item: &str| NamedUnit::read(item).is_ok();
        let is_list = rest.split(',').next().is_some_and(is_place) && !name.trim().contains(' ');
        return (is_power(name.trim()) || is_list).then_some((name.trim(), rest.trim()));
    }
    // As in `The Italian Army in Venice can retreat to Rome.`
    let line = line.strip_prefix("The ").filter(|_| line.contains(" can retreat")).unwrap_or(line);
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let rest = rest.trim_start_matches(['-', '–', ' ']);
    (name.len() > 2 && is_power(name) && (rest.is_empty() || has_arm(rest)))
        .then_some((name, rest.trim()))
}

/// A power's line, with the lines onto which it runs.
struct Entry<'a> {
    line: usize,
    name: &'a str,
    items: String,
}

fn read_lines(text: &str, first_line: usize) -> Result<Listing, BadInput> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut entries, mut season, mut is_open) = (Vec::<Entry>::new(), None, false);
    for (line, written) in (first_line..).zip(text.lines()) {
        // A listing that was sent on by mail is quoted, and one that was typed may have bullets.
        let written = written.trim_start_matches(['>', ' ', '\t', '-', '•', '*']).trim();
        let lower = written.to_lowercase();
        if lower.contains("results for") || lower.contains("orders for") && lower.contains(" of ") {
            refuse!(at Span::line(line), "these are a season's orders, and not a position; paste the judge's list of units and centres");
        } else if let Some((name, rest)) = heading(written) {
            entries.push(Entry { line, name, items: rest.into() });
            is_open = !rest.ends_with('.');
        } else if let Some(found) = Season::find(written).filter(|_| !written.starts_with('#')) {
            // DPjudge's roster of players comes before the status.
            if lower.starts_with("status of") {
                entries.clear();
                season = None;
            }
            // Mail ends by naming the next season, or its deadline.
            (season, is_open) = (season.or(Some(found)), false);
        } else if lists_units(written) && !written.starts_with('#') && written.contains(':') {
            refuse!(at Span::line(line), "{} doesn't begin with a power; write it as in \"Italy: A Rom\"", quoted(written));
        } else if written.is_empty() || written.contains([':', '#']) {
            is_open = false;
        } else if let Some(entry) = entries
            .last_mut()
            .filter(|_| is_open || NamedUnit::read(written).is_ok() || is_like_a_unit(written))
        {
            entry.items += if has_arm(written) { ", " } else { " " };
            entry.items += written;
            is_open = !written.ends_with('.');
        } else if has_arm(written) && NamedUnit::read(written).is_ok() {
            refuse!(at Span::line(line), "{} has no owner; write it as in \"Italy: A Rom\"", quoted(written));
        }
    }
    let mut position = Position::default();
    for entry in &entries {
        read_entry(entry, &mut position).map_err(|cause| Span::line(entry.line).error(cause))?;
    }
    Ok(Listing { position, season })
}

fn read_entry(entry: &Entry, position: &mut Position) -> Result<(), String> {
    let is_nobody = ["unowned", "neutral", "master"].contains(&entry.name.to_lowercase().as_str());
    // A count, as in `Italy: 4 Supply centers, 3 Units: Builds 1 unit.` It may come before a list.
    let is_count = entry.items.starts_with(|letter: char| letter.is_ascii_digit());
    if is_nobody || is_count && !lists_units(&entry.items) {
        return Ok(());
    }
    let power = Power::read(entry.name)?;
    let list = entry.items.rsplit(':').next().filter(|_| is_count).unwrap_or(&entry.items);
    let text = list.trim_end_matches('.');
    if let Some((unit, to)) = text.split_once(" can retreat to ") {
        let to: Vec<&str> = to
            .split(" or ")
            .flat_map(|part| part.split(','))
            .filter(|to| *to != "nowhere")
            .collect();
        return position.dislodge(power, unit, Some(&to));
    }
    let items = items_of(text);
    if items.clone().any(has_arm) {
        items.into_iter().try_for_each(|item| position.place(power, item))
    } else {
        items.into_iter().try_for_each(|item| position.own(power, item))
    }
}

type Retreats = BTreeMap<String, Vec<String>>;

/// What `get_state`, `to_dict` and `to_saved_game_format` give, and each phase of the last.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Saved {
    name: String,
    phase: String,
    map: Option<String>,
    map_name: Option<String>,
    units: BTreeMap<String, Vec<String>>,
    #[serde(alias = "centres")]
    centers: BTreeMap<String, Vec<String>>,
    retreats: BTreeMap<String, Retreats>,
    powers: BTreeMap<String, SavedPower>,
    state: Option<Box<Saved>>,
    #[serde(deserialize_with = "last")]
    phases: Option<Box<Saved>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedPower {
    units: Vec<String>,
    centers: Vec<String>,
    retreats: Retreats,
}

/// Keeps only the last phase, so that a long game takes no more memory than a short one.
fn last<'de, D: serde::Deserializer<'de>>(phases: D) -> Result<Option<Box<Saved>>, D::Error> {
    struct Last;
    impl<'de> serde::de::Visitor<'de> for Last {
        type Value = Option<Box<Saved>>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list of phases")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            self,
            mut phases: A,
        ) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| phases.next_element().transpose())
                .try_fold(None, |_, phase| phase.map(Some))
        }
    }
    phases.deserialize_seq(Last)
}

fn read_json(text: &str, first_line: usize) -> Result<Listing, BadInput> {
    let mut saved: Saved = serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Span::line(first_line + error.line().saturating_sub(1))
            .error(format_args!("{cause}; give what json.dumps(game.get_state()) writes"))
    })?;
    if let Some(map) =
        saved.map.iter().chain(&saved.map_name).find(|map| !map.starts_with("standard"))
    {
        refuse!("the game's map is {}, and only the standard map is known", quoted(map));
    }
    while let Some(inner) = saved.phases.take().or(saved.state.take()) {
        saved = *inner;
    }
    let mut powers = saved.powers;
    for (name, units) in saved.units {
        powers.entry(name).or_default().units = units;
    }
    for (name, centres) in saved.centers {
        powers.entry(name).or_default().centers = centres;
    }
    for (name, retreats) in saved.retreats {
        powers.entry(name).or_default().retreats = retreats;
    }
    let mut position = Position::default();
    for (name, SavedPower { units, centers, retreats }) in &powers {
        let power = Power::read(name).map_err(BadInput::new)?;
        let at = |key| move |cause| BadInput::new(cause).at(format_args!("the {key} of {power}"));
        let has_retreats =
            |unit: &&String| unit.strip_prefix('*').is_some_and(|unit| retreats.contains_key(unit));
        for unit in units.iter().filter(|unit| !has_retreats(unit)) {
            position.place(power, unit).map_err(at("units"))?;
        }
        for (unit, to) in retreats {
            let to: Vec<&str> = to.iter().map(String::as_str).collect();
            position.dislodge(power, unit, Some(&to)).map_err(at("retreats"))?;
        }
        centers.iter().try_for_each(|centre| position.own(power, centre)).map_err(at("centers"))?;
    }
    Ok(Listing { position, season: Season::find(&saved.name).or(Season::find(&saved.phase)) })
}
