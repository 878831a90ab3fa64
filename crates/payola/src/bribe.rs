//! An offer without its amount, as a player writes it: a sign, a unit, and one or more orders.

use zermelo_core::quoted;

use crate::board::{Action, Finder, NamedUnit, Order, Position, Province, Provinces, Words};
use crate::tally::Unit;

/// The signs of a bribe: for the order named, for any other, for any that stays, for any move, and
/// for any order at all.
const SIGNS: [char; 5] = [':', '!', '@', '>', '&'];

/// A hand-written offer, such as `: F Pie - Tus`.
#[derive(Clone, Debug)]
pub struct Bribe {
    /// The unit, as the plan names it.
    pub unit: Unit,
    /// The line of the sheet, less its amount.
    pub text: String,
}

impl Bribe {
    /// Refuses a text that is no bribe, or is one to another unit. The cause follows the words
    /// "the offer to F Pie".
    pub fn read(unit: Unit, text: String) -> Result<Bribe, String> {
        let Some(order) = text.strip_prefix(SIGNS) else {
            return Err("must begin with its sign (: ! @ > &), with no amount before it".into());
        };
        if !order.trim_start().starts_with(char::is_alphanumeric) {
            return Err(format!("must have one sign and then its order, as in \": {unit} H\""));
        }
        let (name, mut words) = (unit.to_string(), Words::of(order));
        let is_same = match (NamedUnit::read(&name), words.unit()) {
            (Ok(named), Ok(ordered)) if named.pieces().next().is_some() => {
                named.pieces().any(|piece| ordered.fits(piece))
            }
            // A name from another map must be repeated as it stands.
            _ => {
                words = Words::of(order);
                words.take_all(&Words::of(&name))
            }
        };
        if !is_same {
            let order = quoted(order.trim());
            return Err(format!("is {order}, an order to another unit; it must begin with {unit}"));
        }
        if words.is_done() {
            return Err(format!("has no order; write one, as in \": {unit} H\""));
        }
        Ok(Bribe { unit, text })
    }

    fn sign(&self) -> char {
        self.text.chars().next().unwrap_or_default()
    }

    /// The orders that it names, which bars divide. A comment follows `%`.
    pub fn orders(&self, find: Finder) -> Result<Vec<Order>, String> {
        let text = self.text[1..].split('%').next().unwrap_or_default();
        let mut parts = text.split('|').map(Words::of);
        let mut first = parts.next().unwrap_or_else(|| Words::of(""));
        let piece = find(first.unit()?)?;
        [first]
            .into_iter()
            .chain(parts)
            .map(|mut words| Order::read(piece, &mut words, find))
            .collect()
    }

    /// The first order that it pays for by name, if that fits a position.
    pub fn order_in(&self, position: &Position) -> Option<Order> {
        let orders = self.orders(&|named| position.find(named)).ok();
        orders.filter(|_| self.sign() != '!')?.first().copied()
    }

    /// Says why a judge would refuse it, when `fleets` are the seas that hold a fleet.
    pub fn check(&self, find: Finder, fleets: Provinces) -> Result<(), String> {
        self.orders(find)?.into_iter().try_for_each(|order| order.check(fleets))
    }

    /// Its orders, if all their names are on the standard map.
    fn on_standard_map(&self) -> Option<Vec<Order>> {
        self.orders(&|named| named.piece()).ok()
    }

    /// Says why it is legal in no position of the standard map, if its names are from that map.
    pub fn doubt(&self) -> Option<String> {
        let mut words = Words::of(&self.text);
        let named = words.unit().ok()?;
        if named.pieces().next().is_none() {
            return named.piece().err();
        }
        self.on_standard_map()?.into_iter().find_map(|order| order.check(Province::seas()).err())
    }

    /// Whether a unit that takes it stays where it is.
    pub fn keeps_in_place(&self) -> bool {
        let is_move = |order: &Order| matches!(order.action, Action::Move(_));
        let stays = || match self.on_standard_map() {
            Some(orders) => !orders.iter().any(is_move),
            None => {
                !self.text.contains('-') || self.text.contains(" S ") || self.text.contains(" C ")
            }
        };
        matches!(self.sign(), ':' | '@') && stays()
    }

    /// The province that it pays the unit to stay out of, if a hold would earn the pay.
    pub fn only_delays(&self) -> Option<Province> {
        let orders = self.on_standard_map().filter(|_| self.sign() == '!')?;
        if orders.iter().any(|order| order.action == Action::Hold) {
            return None;
        }
        orders.iter().find_map(|order| match order.action {
            Action::Move(to) => Some(to.province()),
            _ => None,
        })
    }
}
