//! Where the units stand, who owns the centres, and the season.

use zermelo_core::quoted;

use super::map::{Arm, Piece, Power, Province, Provinces};
use super::spelling::{NamedUnit, Words, either};

/// There is a unit for each supply centre at most.
const MAX_UNITS: usize = 34;

/// A part of the year. Retreats belong to the season in which the units were dislodged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Season {
    /// The first moves.
    #[default]
    Spring,
    /// The second moves, after which centres change hands.
    Fall,
    /// Builds and removals.
    Winter,
}

impl Season {
    /// Finds the season in words such as `Fall of 1903`, or in a judge's code such as `F1903M`.
    pub fn find(text: &str) -> Option<Season> {
        let text = text.to_lowercase();
        text.split(|letter: char| !letter.is_alphanumeric()).find_map(|word| {
            let is_code =
                word.len() >= 3 && word.bytes().skip(1).take(2).all(|b| b.is_ascii_digit());
            match word.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
                _ if text.contains("adjustment") || is_code && word.ends_with('a') => {
                    Some(Season::Winter)
                }
                "spring" | "summer" => Some(Season::Spring),
                "fall" | "autumn" => Some(Season::Fall),
                "winter" => Some(Season::Winter),
                _ if is_code && word.starts_with('s') => Some(Season::Spring),
                _ if is_code && word.starts_with('f') => Some(Season::Fall),
                _ if is_code && word.starts_with('w') => Some(Season::Winter),
                _ => None,
            }
        })
    }

    /// Such as `spring`.
    pub fn name(self) -> &'static str {
        ["spring", "fall", "winter"][self as usize]
    }

    /// The seasons of movement before the centres are next counted.
    pub fn moves_left(self) -> usize {
        if self == Season::Fall { 1 } else { 2 }
    }
}

/// A unit with its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Force {
    /// Its owner.
    pub power: Power,
    /// Its kind and place.
    pub piece: Piece,
}

/// A unit that must retreat.
#[derive(Clone, Debug)]
pub struct Dislodged {
    /// The unit, where it was dislodged.
    pub force: Force,
    /// Where the judge lets it go, if that was given.
    pub retreats: Option<Vec<Piece>>,
}

/// A position on the standard map. Its methods refuse with a cause that has no place yet.
#[derive(Clone, Debug, Default)]
pub struct Position {
    /// The season.
    pub season: Season,
    /// The units, one to a province.
    pub units: Vec<Force>,
    /// Those that must retreat, which are not among `units`.
    pub dislodged: Vec<Dislodged>,
    /// The centres of each power.
    pub centres: [Provinces; 7],
}

impl Position {
    /// The unit in a province.
    pub fn occupant(&self, province: Province) -> Option<Force> {
        self.units.iter().copied().find(|unit| unit.piece.province() == province)
    }

    /// Who owns a centre.
    pub fn owner(&self, centre: Province) -> Option<Power> {
        Power::all().find(|power| centre.is_in(self.centres[power.index()]))
    }

    /// The provinces that hold a unit.
    pub fn occupied(&self) -> Provinces {
        self.units.iter().fold(0, |all, unit| all | unit.piece.province().bit())
    }

    /// The seas that hold a fleet.
    pub fn fleets_at_sea(&self) -> Provinces {
        self.occupied() & Province::seas()
    }

    /// Where a dislodged unit can go.
    pub fn retreats(&self, unit: &Dislodged) -> Vec<Piece> {
        let mut open = unit.retreats.clone().unwrap_or_else(|| unit.force.piece.moves().collect());
        open.retain(|piece| !piece.province().is_in(self.occupied()));
        open
    }

    /// The unit that a written one means.
    pub fn find(&self, named: NamedUnit) -> Result<Piece, String> {
        let province = named.at.province();
        match self.occupant(province).map(|unit| unit.piece) {
            Some(piece) if named.fits(piece) => Ok(piece),
            Some(piece) => Err(format!("the unit in {} is {piece}", province.name())),
            None => {
                let near = self.units.iter().filter(|unit| province.is_in(unit.piece.reach()));
                let near = either(near.map(|unit| unit.piece));
                let hint = if near.is_empty() {
                    "add it to the units".into()
                } else {
                    format!("did you mean {near}?")
                };
                Err(format!("no unit stands in {}; {hint}", province.name()))
            }
        }
    }

    fn read_force(&self, power: Power, text: &str) -> Result<Force, String> {
        if self.units.len() + self.dislodged.len() == MAX_UNITS {
            return Err(format!("a position has at most {MAX_UNITS} units; take one out"));
        }
        let piece = NamedUnit::read(text).and_then(NamedUnit::piece);
        Ok(Force { power, piece: piece.map_err(|cause| format!("{}: {cause}", quoted(text)))? })
    }

    /// Adds a unit such as `F Spa/sc`. PyPI's `diplomacy` puts a star before a dislodged one.
    pub fn place(&mut self, power: Power, text: &str) -> Result<(), String> {
        if let Some(text) = text.trim().strip_prefix('*') {
            return self.dislodge(power, text, None);
        }
        let force = self.read_force(power, text)?;
        if let Some(other) = self.occupant(force.piece.province()) {
            return Err(format!(
                "{}: {} already holds {}'s {}, and has room for one unit; move one, take it out, \
                 or list it as dislodged",
                quoted(text),
                force.piece.province().name(),
                other.power,
                other.piece
            ));
        }
        self.units.push(force);
        Ok(())
    }

    /// Adds a unit that must retreat, to one of the given places or else to any that is empty.
    pub fn dislodge(
        &mut self,
        power: Power,
        text: &str,
        to: Option<&[&str]>,
    ) -> Result<(), String> {
        let force = self.read_force(power, text)?;
        let piece = force.piece;
        if self.dislodged.iter().any(|other| other.force.piece.province() == piece.province()) {
            return Err(format!(
                "two units are dislodged from {}; take one out",
                piece.province().name()
            ));
        }
        let read = |text: &&str| {
            let named = NamedUnit::read(text)?;
            let fitting: Vec<Piece> = piece.moves().filter(|next| named.fits(*next)).collect();
            if fitting.is_empty() {
                let open = either(piece.moves().map(|next| next.at));
                return Err(format!("{piece} can't retreat to {}; it borders {open}", named.at));
            }
            Ok(fitting)
        };
        let retreats =
            to.map(|to| to.iter().map(read).collect::<Result<Vec<_>, _>>()).transpose()?;
        self.dislodged.push(Dislodged { force, retreats: retreats.map(|all| all.concat()) });
        Ok(())
    }

    /// Gives a power a centre.
    pub fn own(&mut self, power: Power, text: &str) -> Result<(), String> {
        let centre = read_centre(text)?;
        if let Some(other) = self.owner(centre).filter(|other| *other != power) {
            return Err(format!("{} already belongs to {other}; give it one owner", centre.name()));
        }
        self.centres[power.index()] |= centre.bit();
        Ok(())
    }

    /// The position once each centre has gone to the unit that stands in it.
    #[must_use]
    pub fn after_the_count(&self) -> Position {
        let mut centres = self.centres.map(|owned| owned & !self.occupied());
        for unit in &self.units {
            centres[unit.power.index()] |= unit.piece.province().bit() & Province::centres();
        }
        Position { season: Season::Winter, centres, ..self.clone() }
    }

    /// The armies, nearest first, that a convoy could land in `now` this season, or in `later` in
    /// the fall of a year whose spring this is. Some may lack the fleets for it.
    pub fn convoyed_to(&self, now: Provinces, later: Provinces) -> Vec<Piece> {
        let pieces = self.units.iter().map(|unit| unit.piece);
        let (mut armies, fleets): (Vec<Piece>, Vec<Piece>) =
            pieces.partition(|p| p.arm == Arm::Army);
        let at_sea = self.fleets_at_sea();
        let mut found: Vec<Piece> =
            armies.extract_if(.., |army| army.convoyed_reach(at_sea) & now != 0).collect();
        let around = |set| Province::each(set).fold(0, |all, one| all | one.neighbours());
        let mut seas = 0;
        // Each link of a chain needs one more fleet.
        for links in (1..).take_while(|_| self.season.moves_left() == 2) {
            let next = around(seas | later) & Province::seas();
            let able = fleets.iter().map(|fleet| fleet.range(1) & next).filter(|seas| *seas != 0);
            let longer = able.clone().fold(0, |all, seas| all | seas);
            if able.count() < links || longer == seas {
                break;
            }
            seas = longer;
            // A port next to the centre is no matter: from there the army can march in.
            let is_port = |port: Piece| {
                port.province().is_in(around(seas)) && later & !port.range(1) & around(seas) != 0
            };
            found.extend(armies.extract_if(.., |army| army.moves().chain([*army]).any(is_port)));
        }
        found
    }
}

/// Reads the name of a supply centre.
pub fn read_centre(text: &str) -> Result<Province, String> {
    let mut words = Words::of(text);
    let province = words.region()?.province();
    words.end()?;
    if province.is_in(Province::centres()) {
        return Ok(province);
    }
    let near = either(Province::each(province.neighbours() & Province::centres()));
    let hint = if near.is_empty() { "take it out".into() } else { format!("did you mean {near}?") };
    Err(format!("{} is not a supply centre; {hint}", province.name()))
}
