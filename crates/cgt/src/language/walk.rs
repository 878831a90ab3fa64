//! One part of a sum as a tree that thermography can walk: a canonical form, braces as they were
//! written (loops and all), a board or a region of Go.

use std::sync::Arc;

use zermelo_core::Player;
use zermelo_go::State;
use zermelo_thermography::{Error as Unsolved, Rational, Side, Tree};

use super::go::Region;
use super::place::{Place, signed_text};
use super::problem::Problem;
use super::sources::Board;
use crate::{Failure, Store, Value};

/// A thermographer checks its memory only between lists of options, so one list must be a small
/// part of it.
const BYTES_FOR_AN_OPTION: usize = 1 << 10;

/// A position of a [`Walk`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Follower {
    /// A canonical form.
    Value(Value),
    /// Braces, by their number.
    Written(usize),
    /// The key with Left to move.
    Board(Vec<u64>),
    /// A position of a region.
    Go(State),
}

/// Braces as they were written, or their negative.
pub(super) struct Written {
    pub place: Place,
    pub negated: bool,
    /// Each option, and an integer that is added to it.
    pub options: [Vec<(Follower, i32)>; 2],
}

#[derive(Clone)]
pub(super) enum Ground {
    Written(Arc<[Written]>),
    Board(Board),
    Go(Box<Region>),
}

/// One part of a sum, as a tree.
#[derive(Clone)]
pub struct Walk {
    /// The part itself.
    pub start: Follower,
    store: Arc<Store>,
    pub(super) ground: Ground,
    /// Whether the board or the region is played with the roles swapped.
    pub(super) negated: bool,
    failure: Option<Failure>,
}

impl Walk {
    pub(super) fn of_value(store: &Arc<Store>, value: Value) -> Walk {
        let (start, ground) = (Follower::Value(value), Ground::Written(Arc::new([])));
        Walk { start, store: Arc::clone(store), ground, negated: false, failure: None }
    }

    /// Whether its moves have a notation of their own.
    pub fn is_board(&self) -> bool {
        !matches!(self.ground, Ground::Written(_))
    }

    /// Whether it is a region of Go, whose silly lines hold cycles that are best barred.
    pub fn is_go(&self) -> bool {
        matches!(self.ground, Ground::Go(_))
    }

    /// A position on one line.
    pub fn name(&self, follower: &Follower) -> String {
        match (follower, &self.ground) {
            (Follower::Value(value), _) => self.store.label(*value).unwrap_or_else(|_| "…".into()),
            (Follower::Written(index), Ground::Written(all)) => {
                signed_text(&all[*index].place, all[*index].negated)
            }
            (Follower::Board(key), Ground::Board(board)) => board.position(key),
            _ => "a position of Go".into(),
        }
    }

    /// A position as lines of text, if it has a board.
    pub fn drawing(&self, follower: &Follower) -> Option<String> {
        match (follower, &self.ground) {
            (Follower::Board(key), Ground::Board(board)) => board.game.drawing(key),
            _ => None,
        }
    }

    /// Each option in the order of [`Tree::options`], with the move's notation or else the
    /// option's name, and the points that Left banks.
    pub fn moves(&mut self, follower: &Follower, side: Side) -> Vec<(String, Follower, i32)> {
        let mover = if self.negated { !side } else { side };
        let notations: Vec<String> = match (follower, &mut self.ground) {
            (Follower::Board(key), Ground::Board(board)) => {
                board.rules().move_names(&with_turn(board, key, mover))
            }
            (Follower::Go(state), Ground::Go(region)) => {
                (region.game.moves(state, mover.into()).iter())
                    .map(|mv| mv.point.map_or("dame".into(), |point| region.board.name(point)))
                    .collect()
            }
            _ => Vec::new(),
        };
        let (mut options, mut notations) = (Vec::new(), notations.into_iter());
        self.options(follower, side, &mut |option, points| options.push((option, points)));
        let named = |(option, points)| {
            (notations.next().unwrap_or_else(|| self.name(&option)), option, points)
        };
        options.into_iter().map(named).collect()
    }

    /// Fails if some options could not be listed.
    pub fn check(&self) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Why it has no thermograph, in its own names.
    pub fn explain(&self, error: Unsolved<Follower>) -> Problem {
        match error {
            Unsolved::Interrupted => Failure::Interrupted.into(),
            Unsolved::Intricate => Failure::Intricate.into(),
            Unsolved::TooLarge => Failure::Memory.into(),
            Unsolved::Cycle(cycle) => {
                let step = |((_, side), (next, _)): (&(_, Side), &(_, _))| {
                    format!("{side} moves to {}", self.name(next))
                };
                let mut steps: Vec<String> =
                    cycle.iter().zip(cycle.iter().cycle().skip(1)).take(8).map(step).collect();
                steps.extend((cycle.len() > steps.len()).then(|| "and so on".into()));
                Problem::input(format!(
                    "the game has a cycle that is not a simple ko: from {}, {}",
                    cycle.first().map(|(first, _)| self.name(first)).unwrap_or_default(),
                    steps.join(", "),
                ))
            }
        }
    }
}

pub(super) fn with_turn(board: &Board, key: &[u64], side: Side) -> Vec<u64> {
    let is_ready = (board.rules().node(key).turn == Player::First) == (side == Side::Left);
    (!is_ready).then(|| board.rules().other_turn_key(key)).flatten().unwrap_or_else(|| key.to_vec())
}

impl Tree for Walk {
    type Position = Follower;

    fn number(&mut self, follower: &Follower) -> Option<Rational> {
        match (follower, &mut self.ground) {
            (Follower::Value(value), _) => Some(self.store.as_number(*value)?.to_ratio().into()),
            (Follower::Go(state), Ground::Go(region)) => {
                region.game.number(state).map(|number| if self.negated { -number } else { number })
            }
            _ => None,
        }
    }

    fn options(&mut self, follower: &Follower, side: Side, visit: &mut impl FnMut(Follower, i32)) {
        let (mover, sign) = if self.negated { (!side, -1) } else { (side, 1) };
        match (follower, &mut self.ground) {
            (Follower::Value(value), _) => match self.store.options(*value, side) {
                Ok(options)
                    if options.len() * BYTES_FOR_AN_OPTION > self.store.context().memory() =>
                {
                    self.failure = Some(Failure::Memory);
                }
                Ok(options) => options.for_each(|option| visit(Follower::Value(option), 0)),
                Err(failure) => self.failure = Some(failure),
            },
            (Follower::Written(index), Ground::Written(all)) => {
                for (option, points) in &all[*index].options[side as usize] {
                    visit(option.clone(), *points);
                }
            }
            (Follower::Board(key), Ground::Board(board)) => {
                for next in board.rules().next_keys(&with_turn(board, key, mover)).chunks(key.len())
                {
                    visit(Follower::Board(with_turn(board, next, Side::Left)), 0);
                }
            }
            (Follower::Go(state), Ground::Go(region)) => {
                region.game.options(state, mover, &mut |next, points| {
                    visit(Follower::Go(next), sign * points)
                });
            }
            _ => {}
        }
    }

    fn bounds(&mut self, follower: &Follower) -> Option<(i32, i32)> {
        let (Follower::Go(state), Ground::Go(region)) = (follower, &mut self.ground) else {
            return None;
        };
        region
            .game
            .bounds(state)
            .map(|(least, most)| if self.negated { (-most, -least) } else { (least, most) })
    }
}
