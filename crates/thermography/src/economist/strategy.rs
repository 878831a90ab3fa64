//! Sentestrat, Hotstrat and Thermostrat. Each looks only at the parts' thermographs, so its cost
//! grows with the number of parts and not with their product.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::rc::Rc;

use super::{Board, Move, Play, Turn, TurnRules};
use crate::{Rational, Side, Thermograph, Trajectory, Tree};

/// A rule for choosing the part to move in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Answers a move that leaves its part hotter than the tax; or else takes the hottest part.
    Sentestrat,
    /// Always takes the hottest part. It has no guarantee.
    Hotstrat,
    /// Takes the part whose hill is widest at the tax.
    Thermostrat,
}

/// Where to move in alternating play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// The part.
    pub part: usize,
    /// The tax at which to pick the best option there.
    pub tax: Rational,
}

/// The highest tax, up to the temperature and to `ceiling`, at which `side` may soundly move.
fn urgency(thermograph: &Thermograph, side: Side, ceiling: Option<&Rational>) -> Option<Rational> {
    let temperature = thermograph.temperature();
    let top = ceiling.map_or(&temperature, |ceiling| ceiling.min(&temperature));
    if thermograph.is_active_for(side, top) {
        return Some(top.clone());
    }
    let mut ranges = thermograph.active_ranges(&[side]).into_iter();
    ranges.rfind(|(from, _)| from <= top).map(|(_, to)| to)
}

/// The ambient temperature of *Winning Ways*: the least tax at which `side` is promised most by
/// moving first in the widest part and second in all the others.
fn ambient_temperature(parts: &[&Thermograph], side: Side) -> Rational {
    let widths =
        parts.iter().map(|part| part.wall(Side::Left).plus(&part.wall(Side::Right).negated()));
    let seconds =
        parts.iter().map(|part| part.wall(!side).transformed(side.sign(), &Rational::ZERO, 0));
    let widest = in_pairs(widths.collect(), Trajectory::max);
    let promise = in_pairs(seconds.collect(), Trajectory::plus).plus(&widest);
    let taxes = promise.corners().map(|(tax, _)| tax.max(Rational::ZERO));
    taxes.min_by_key(|tax| Reverse(promise.at(tax))).unwrap_or(Rational::ZERO)
}

/// Joins trajectories two by two, so that no corner is copied more than a few times.
fn in_pairs(
    mut all: Vec<Trajectory>,
    join: fn(&Trajectory, &Trajectory) -> Trajectory,
) -> Trajectory {
    while all.len() > 1 {
        let odd = (all.len() % 2 == 1).then(|| all.swap_remove(0));
        all = all.chunks(2).map(|pair| join(&pair[0], &pair[1])).chain(odd).collect();
    }
    all.pop().unwrap_or_else(|| Trajectory::vertical(Rational::ZERO))
}

impl Strategy {
    /// All three.
    pub const ALL: [Strategy; 3] =
        [Strategy::Sentestrat, Strategy::Hotstrat, Strategy::Thermostrat];

    /// Where `side` should move in alternating play; `None` if no move is worth making. `lowest`
    /// is the lowest that the greatest temperature has been, and `last` the part in which the
    /// opponent has just moved, where those are known.
    pub fn advise(
        self,
        parts: &[impl Borrow<Thermograph>],
        side: Side,
        lowest: Option<&Rational>,
        last: Option<usize>,
    ) -> Option<Advice> {
        let parts: Vec<&Thermograph> = parts.iter().map(Borrow::borrow).collect();
        let ceiling = match self {
            Strategy::Sentestrat => lowest.map(|lowest| lowest.max(&Rational::ZERO).clone()),
            Strategy::Hotstrat => None,
            Strategy::Thermostrat => Some(ambient_temperature(&parts, side)),
        };
        let urgencies = parts.iter().map(|part| urgency(part, side, ceiling.as_ref()));
        let tax = urgencies.flatten().max().filter(|tax| *tax >= Rational::ZERO)?;
        Some(Advice { part: self.pick(&parts, |_| side, &tax, last)?, tax })
    }

    /// The choice among the parts that are hot enough for a tax, and active at it.
    fn pick(
        self,
        parts: &[impl Borrow<Thermograph>],
        role: impl Fn(usize) -> Side,
        tax: &Rational,
        last: Option<usize>,
    ) -> Option<usize> {
        let merit = |(index, part): (usize, &Thermograph)| {
            let temperature = part.temperature();
            let first = match self {
                Strategy::Sentestrat => i64::from(last == Some(index) && temperature > *tax).into(),
                Strategy::Hotstrat => Rational::ZERO,
                Strategy::Thermostrat => part.width(tax),
            };
            (temperature >= *tax && part.is_active_for(role(index), tax)).then_some((
                first,
                temperature,
                Reverse(index),
            ))
        };
        let best = parts.iter().map(Borrow::borrow).enumerate().filter_map(merit).max();
        best.map(|(_, _, Reverse(index))| index)
    }

    /// A player's bid for the tax, which is the same in all three strategies: the greatest
    /// temperature, or with ko the next tax at which a part is active for him. Integers, whose
    /// temperature is −1, aren't worth a bid.
    pub fn bid<T: Tree>(board: &mut Board<T>, play: &Play, player: Side) -> Option<Rational> {
        let urgencies = play.parts.iter().filter_map(|part| {
            let thermograph = board.thermograph(part.spot);
            let is_integer = thermograph.temperature() == Rational::MINUS_ONE;
            urgency(&thermograph, part.role(player), play.tax.as_ref()).filter(|_| !is_integer)
        });
        urgencies.filter(|bid| play.tax.as_ref().is_none_or(|tax| bid < tax)).max()
    }

    /// The move of the player whose turn it is, with its part; `None` is a pass.
    pub fn choose<T: Tree>(self, board: &mut Board<T>, play: &Play) -> Option<(usize, Move)> {
        let (Turn::Move(player), Some(tax)) = (play.turn, &play.tax) else { return None };
        let role = |part: usize| play.parts[part].role(player);
        let best = |board: &mut Board<T>, part: usize, tax: &Rational| {
            Some((part, board.best(play.parts[part].spot, role(part), tax)?))
        };
        let mut parts: Vec<_> =
            play.parts.iter().map(|part| board.thermograph(part.spot)).collect();
        if let Some(ko) = play.open_ko(board) {
            if !play.may_pass(board, player)
                || board.is_active_for(play.parts[ko].spot, role(ko), tax)
            {
                return best(board, ko, tax);
            } else if play.held_to(board, player).is_some() {
                return None;
            }
            parts[ko] = Rc::new(Thermograph::number(&Rational::ZERO));
        }
        match play.rules {
            TurnRules::Economic => best(board, self.pick(&parts, role, tax, play.last_part)?, tax),
            TurnRules::Alternating => {
                let advice = self.advise(&parts, player, Some(tax), play.last_part)?;
                best(board, advice.part, &advice.tax)
            }
        }
    }
}
