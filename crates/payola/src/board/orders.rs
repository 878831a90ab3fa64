//! Orders of a movement season, in the judge's syntax.

use std::fmt;

use super::map::{Arm, Piece, Province, Provinces, Region};
use super::spelling::{NamedUnit, Words, either};

/// What a unit is told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `H`.
    Hold,
    /// `- Tun`.
    Move(Region),
    /// `S A Rom - Ven`. The province is the unit's own if it is supported to hold.
    Support(Piece, Province),
    /// `C A Nap - Tun`.
    Convoy(Piece, Province),
}

/// A unit and its action. It prints as `A Alb S F ION - Gre`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// Who is told.
    pub piece: Piece,
    /// What it is told.
    pub action: Action,
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let piece = self.piece;
        match self.action {
            Action::Hold => write!(f, "{piece} H"),
            Action::Move(to) => write!(f, "{piece} - {to}"),
            Action::Support(other, to) if other.province() == to => write!(f, "{piece} S {other}"),
            Action::Support(other, to) => write!(f, "{piece} S {other} - {to}"),
            Action::Convoy(army, to) => write!(f, "{piece} C {army} - {to}"),
        }
    }
}

/// Finds the piece that a written unit means.
pub type Finder<'a> = &'a dyn Fn(NamedUnit) -> Result<Piece, String>;

const MOVES: [&str; 5] = ["-", "m", "move", "moves", "to"];
const HOLDS: [&str; 5] = ["h", "hold", "holds", "stand", "stands"];

impl Order {
    /// Reads what follows the unit in an order.
    pub fn read(piece: Piece, words: &mut Words, find: Finder) -> Result<Order, String> {
        let destination = |words: &mut Words| {
            words.take(&["to"]);
            let mut to = words.region()?;
            // DPjudge names each sea of a convoy on the way.
            while words.take(&["-"]) {
                to = words.region()?;
            }
            Ok::<Region, String>(to)
        };
        let aided = |words: &mut Words| {
            words.nationality();
            let other = find(words.unit()?)?;
            words.take(&HOLDS);
            let to = if words.take(&MOVES) { destination(words)? } else { other.at };
            Ok::<_, String>((other, to.province()))
        };
        let action = if words.take(&HOLDS) {
            Action::Hold
        } else if words.take(&MOVES) {
            let to = destination(words)?;
            while words.take(&["via", "by", "convoy"]) {}
            // A coast may be left out where the fleet can reach only one.
            let coasts: Vec<Piece> =
                piece.moves().filter(|next| next.province().whole() == to).collect();
            Action::Move(if let [only] = coasts[..] { only.at } else { to })
        } else if words.take(&["s", "sup", "support", "supports"]) {
            aided(words).map(|(other, to)| Action::Support(other, to))?
        } else if words.take(&["c", "convoy", "convoys"]) {
            aided(words).map(|(army, to)| Action::Convoy(army, to))?
        } else {
            return Err(format!("{piece} needs an order: H, or - and a province, or S, or C"));
        };
        words.end().map(|()| Order { piece, action })
    }

    /// The province of the unit, and the one into which it moves or gives aid.
    pub fn provinces(self) -> Provinces {
        let other = match self.action {
            Action::Hold => 0,
            Action::Move(to) => to.province().bit(),
            Action::Support(_, to) | Action::Convoy(_, to) => to.bit(),
        };
        self.piece.province().bit() | other
    }

    /// Says why the order is not legal, when `fleets` are the seas that hold a fleet.
    pub fn check(self, fleets: Provinces) -> Result<(), String> {
        let Order { piece, action } = self;
        let cannot_reach = |piece: Piece, to: Province| {
            let moves = either(piece.moves().map(|next| next.at));
            Err(format!("{piece} can't reach {}; it can move to {moves}", to.name()))
        };
        let can_go = |piece: Piece, to: Province, fleets| {
            to.is_in(piece.reach() | piece.convoyed_reach(fleets))
        };
        let others = fleets & !piece.province().bit();
        match action {
            Action::Hold => Ok(()),
            Action::Move(to) if piece.moves().any(|next| next.at == to) => Ok(()),
            Action::Move(to) if to.coast().is_none() && piece.arm == Arm::Army => {
                if can_go(piece, to.province(), fleets) {
                    Ok(())
                } else {
                    cannot_reach(piece, to.province())
                }
            }
            Action::Move(to) if to.province().is_in(piece.reach()) => {
                let coasts = piece.moves().filter(|next| next.province() == to.province());
                Err(format!("{piece} must be ordered to {}", either(coasts.map(|next| next.at))))
            }
            Action::Move(to) => cannot_reach(piece, to.province()),
            Action::Support(other, _) if other == piece => {
                Err("a unit can't support itself".into())
            }
            Action::Support(_, to) if !to.is_in(piece.reach()) => {
                Err(format!("{piece} can't give support in {}, which it can't reach", to.name()))
            }
            Action::Support(other, to) if to == other.province() || can_go(other, to, others) => {
                Ok(())
            }
            Action::Support(other, to) => cannot_reach(other, to),
            Action::Convoy(army, to) => {
                let sea = piece.province();
                let links = |end: Province| sea.is_in(linked_seas(end, fleets));
                let is_route =
                    to.is_in(army.convoyed_reach(fleets)) && links(army.province()) && links(to);
                if is_route {
                    return Ok(());
                }
                Err(format!("{piece} is on no chain of fleets at sea that takes {army} to {to}"))
            }
        }
    }
}

/// The seas of `fleets` that a chain of them joins to a coast.
fn linked_seas(coast: Province, fleets: Provinces) -> Provinces {
    let fleets = fleets & Province::seas();
    let mut linked = coast.neighbours() & fleets;
    loop {
        let more = Province::each(linked).fold(linked, |all, sea| all | sea.neighbours() & fleets);
        if more == linked {
            return linked;
        }
        linked = more;
    }
}

impl Piece {
    /// Where fleets in these seas could convoy it.
    pub fn convoyed_reach(self, fleets: Provinces) -> Provinces {
        if self.arm == Arm::Fleet {
            return 0;
        }
        let seas = Province::each(linked_seas(self.province(), fleets));
        seas.fold(0, |all, sea| all | sea.neighbours()) & !Province::seas() & !self.province().bit()
    }
}
