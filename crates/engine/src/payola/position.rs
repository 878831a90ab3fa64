//! A position of Diplomacy as a report, and as a picture.

use serde::Serialize;
use zermelo_draw::{EuropeMap, MapOrder, MapProvince, MapUnit};
use zermelo_payola::board::{Action, Arm, Force, Order, Position, Power, Province};
use zermelo_payola::tactics::Adjustment;
use zermelo_payola::{Theatre, read_listing};

use crate::Error;

/// A position on the standard map.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DiplomacyPosition {
    /// Whose advice it is.
    pub power: Option<String>,
    /// `spring`, `fall` or `winter`, if the text says.
    pub season: Option<String>,
    /// All seven, in the order of the alphabet.
    pub powers: Vec<DiplomacyPower>,
    #[serde(skip)]
    map: EuropeMap,
}

/// What one power has.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DiplomacyPower {
    /// Such as `France`.
    pub name: String,
    /// Such as `F Spa/sc`.
    pub units: Vec<String>,
    /// Those that must retreat, as in `A Ven can retreat to Apu or Rom`.
    pub dislodged: Vec<String>,
    /// Such as `Mar`.
    pub centres: Vec<String>,
}

impl DiplomacyPosition {
    /// Reads a position as DPjudge lists it, or in the JSON of PyPI's `diplomacy`. It may be
    /// unfinished.
    ///
    /// ```
    /// let position = zermelo::DiplomacyPosition::read("France: Fleet North Africa.")?;
    /// assert_eq!(position.powers[2].units, ["F NAf"]);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn read(text: &str) -> Result<DiplomacyPosition, Error> {
        let listing = read_listing(text).map_err(Error::refused)?;
        let season = listing.season.map(|season| season.name().into());
        let mut position =
            DiplomacyPosition { season, ..DiplomacyPosition::new(&listing.position, None) };
        position.map.title = "Diplomacy".into();
        Ok(position)
    }

    /// A schematic map, as SVG. In a [`PayolaAdvice`](crate::PayolaAdvice) it has the theatres and
    /// this season's offers too.
    pub fn svg(&self) -> String {
        self.map.svg()
    }

    pub(super) fn new(position: &Position, us: Option<Power>) -> DiplomacyPosition {
        let holdings = |power: Power| {
            let units = position.units.iter().filter(|unit| unit.power == power);
            let dislodged = position.dislodged.iter().filter(|unit| unit.force.power == power);
            let dislodged = dislodged.map(|unit| {
                let open: Vec<String> =
                    position.retreats(unit).iter().map(|to| to.at.to_string()).collect();
                let open = if open.is_empty() { "nowhere".into() } else { open.join(" or ") };
                format!("{} can retreat to {open}", unit.force.piece)
            });
            DiplomacyPower {
                name: power.to_string(),
                units: units.map(|unit| unit.piece.to_string()).collect(),
                dislodged: dislodged.collect(),
                centres: Province::each(position.centres[power.index()])
                    .map(|c| c.to_string())
                    .collect(),
            }
        };
        let season = position.season.name();
        let title =
            us.map_or(format!("In the {season}"), |power| format!("{power} in the {season}"));
        DiplomacyPosition {
            power: us.map(|power| power.to_string()),
            season: Some(season.into()),
            powers: Power::all().map(holdings).collect(),
            map: draw(position, title),
        }
    }

    pub(super) fn mark_theatre(
        &mut self,
        theatre: &Theatre,
        position: &Position,
        us: Option<Power>,
    ) {
        for centre in theatre.grounds.iter().flat_map(|grounds| Province::each(grounds.centres)) {
            self.map.provinces[centre.index()].is_defended = Some(position.owner(centre) == us);
        }
    }

    pub(super) fn mark_order(&mut self, order: Order, label: String, position: &Position) {
        let (to, is_support) = match order.action {
            Action::Hold => (None, false),
            Action::Move(to) => (Some(to), false),
            Action::Support(_, to) | Action::Convoy(_, to) => {
                (Some(position.occupant(to).map_or(to.whole(), |unit| unit.piece.at)), true)
            }
        };
        let (from, to) = (order.piece.at.to_string(), to.map(|to| to.to_string()));
        self.map.orders.push(MapOrder { from, to, is_support, label });
    }

    pub(super) fn mark_adjustment(
        &mut self,
        adjustment: Adjustment,
        position: &Position,
        us: Power,
    ) {
        let (piece, action, label) = match adjustment {
            Adjustment::Retreat(piece, to) => (piece, Action::Move(to.at), ""),
            Adjustment::Disband(piece) | Adjustment::Remove(piece) => (piece, Action::Hold, "×"),
            Adjustment::Build(piece) => {
                self.map.units.push(map_unit(Force { power: us, piece }, false));
                (piece, Action::Hold, "+")
            }
        };
        self.mark_order(Order { piece, action }, label.into(), position);
    }
}

fn map_unit(Force { power, piece }: Force, is_dislodged: bool) -> MapUnit {
    let is_fleet = piece.arm == Arm::Fleet;
    MapUnit { place: piece.at.to_string(), power: power.index(), is_fleet, is_dislodged }
}

fn draw(position: &Position, title: String) -> EuropeMap {
    let province = |province: Province| {
        let owner = position.owner(province);
        let centre = owner.map_or(String::new(), |owner| format!(", a centre of {owner}"));
        let unit = position.occupant(province);
        let unit = unit.map_or(String::new(), |unit| format!(": {}'s {}", unit.power, unit.piece));
        MapProvince {
            place: province.to_string(),
            note: format!("{}{centre}{unit}", province.name()),
            pieces: province.pieces().map(|piece| piece.to_string()).collect(),
            is_centre: province.is_in(Province::centres()),
            owner: owner.map(Power::index),
            is_defended: None,
        }
    };
    let standing = position.units.iter().map(|unit| map_unit(*unit, false));
    let units = standing.chain(position.dislodged.iter().map(|unit| map_unit(unit.force, true)));
    EuropeMap {
        title,
        provinces: Province::all().map(province).collect(),
        units: units.collect(),
        orders: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_land_provinces_of_the_picture_touch_as_on_the_board() {
        let land = || Province::all().filter(|one| !one.is_in(Province::seas()));
        let pairs = land().flat_map(|a| land().map(move |b| (a, b)));
        let touching = pairs
            .filter(|(a, b)| b.is_in(a.neighbours()))
            .map(|(a, b)| (a.to_string(), b.to_string()));
        let mut board: Vec<(String, String)> = touching.filter(|(a, b)| a < b).collect();
        let mut drawn: Vec<_> =
            zermelo_draw::land_borders().into_iter().map(|(a, b)| (a.into(), b.into())).collect();
        board.sort();
        drawn.sort();
        assert_eq!(drawn, board);
    }
}
