//! The games of an expression as trees whose positions and moves have names.

use zermelo_cgt::language::{Follower, Walk};
use zermelo_thermography::{Error as Unsolved, Place, Product, Rational, Side, Tree};

use crate::{Error, ErrorKind};

/// A tree that can be reported on.
pub(super) trait Named: Tree {
    /// The notation of one of `side`'s options, or else its name.
    fn move_name(&mut self, position: &Self::Position, side: Side, option: usize) -> String;

    /// Any failure that listing options had to keep to itself.
    fn check(&mut self) -> Result<(), Error>;

    fn explain(&mut self, cause: Unsolved<Self::Position>) -> Error;
}

impl Named for Walk {
    fn move_name(&mut self, position: &Follower, side: Side, option: usize) -> String {
        self.moves(position, side)
            .into_iter()
            .nth(option)
            .map(|(name, ..)| name)
            .unwrap_or_default()
    }

    fn check(&mut self) -> Result<(), Error> {
        Walk::check(self).map_err(Error::value)
    }

    fn explain(&mut self, cause: Unsolved<Follower>) -> Error {
        Error::value(Walk::explain(self, cause))
    }
}

/// Several games side by side. A position is one of one game's.
#[derive(Clone)]
pub(super) struct Parts(pub Vec<Walk>);

pub(super) type PartPlace = Place<(usize, Follower)>;

impl Tree for Parts {
    type Position = (usize, Follower);

    fn number(&mut self, (part, follower): &Self::Position) -> Option<Rational> {
        self.0[*part].number(follower)
    }

    fn options(
        &mut self,
        (part, follower): &Self::Position,
        side: Side,
        visit: &mut impl FnMut(Self::Position, i32),
    ) {
        self.0[*part].options(follower, side, &mut |option, points| visit((*part, option), points));
    }

    fn bounds(&mut self, (part, follower): &Self::Position) -> Option<(i32, i32)> {
        self.0[*part].bounds(follower)
    }
}

impl Parts {
    pub fn starts(&self) -> Vec<(usize, Follower)> {
        self.0.iter().map(|walk| walk.start.clone()).enumerate().collect()
    }

    pub fn name(&mut self, place: &PartPlace) -> String {
        match place {
            Place::Game((part, follower)) => self.0[*part].name(follower),
            Place::Number(number) => number.to_string(),
        }
    }

    pub fn drawing(&mut self, place: &PartPlace) -> Option<String> {
        let Place::Game((part, follower)) = place else { return None };
        self.0[*part].drawing(follower)
    }

    /// The names of `side`'s options, in the order in which they are listed.
    pub fn move_names(&mut self, place: &PartPlace, side: Side) -> Vec<String> {
        let number = match place {
            Place::Number(number) => number.clone(),
            Place::Game(position @ (part, follower)) => match self.number(position) {
                Some(number) => number,
                None => {
                    let moves = self.0[*part].moves(follower, side);
                    return moves.into_iter().map(|(name, ..)| name).collect();
                }
            },
        };
        let step = number.last_place().unwrap_or(1.into());
        vec![(number - side.view(step)).to_string()]
    }

    pub fn check(&mut self) -> Result<(), Error> {
        self.0.iter_mut().try_for_each(|walk| walk.check())
    }

    /// Explains a failure, given the names of a position's parts.
    pub fn explain<P>(
        &mut self,
        cause: Unsolved<P>,
        name: impl Fn(&mut Parts, &P) -> String,
    ) -> Error {
        match cause {
            Unsolved::Cycle(cycle) => {
                let names: Vec<_> =
                    cycle.iter().map(|(position, _)| name(self, position)).collect();
                Error::bad_input(format!(
                    "taken as one game, the sum has a cycle that is not a simple ko: {} -> {}",
                    names.join(" -> "),
                    names[0]
                ))
            }
            Unsolved::TooLarge => Error::new(
                ErrorKind::TooLarge,
                "the game has too many followers for the memory; allow more with --memory",
            ),
            Unsolved::Intricate => Error::value(zermelo_cgt::Failure::Intricate),
            Unsolved::Interrupted => Error::new(ErrorKind::Interrupted, "interrupted"),
        }
    }
}

impl Named for Product<Parts> {
    fn move_name(&mut self, parts: &Vec<PartPlace>, side: Side, option: usize) -> String {
        let (part, option) = self.part_of(parts, side, option);
        let Some(place) = parts.get(part) else { return "a move in an integer".into() };
        let (names, from) = (self.tree().move_names(place, side), self.tree().name(place));
        format!("{} in {from}", names[option])
    }

    fn check(&mut self) -> Result<(), Error> {
        self.tree().check()
    }

    fn explain(&mut self, cause: Unsolved<Vec<PartPlace>>) -> Error {
        self.tree().explain(cause, |parts, places| {
            places.iter().map(|place| parts.name(place)).collect::<Vec<_>>().join(" + ")
        })
    }
}
