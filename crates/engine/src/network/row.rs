//! The proved truth of one position and of each of its moves.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use zermelo_network::{Lookup, Truth, moves_of};

use crate::{Error, MoveVerdict, Outcome, Player, Score, Solution};

/// What a move does for the player who makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// It wins.
    Green,
    /// It draws, perhaps by endless play.
    Blue,
    /// It loses.
    Red,
}

/// The truth of a move, for the player who makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    #[serde(skip)]
    pub name: String,
    /// Whether it wins, draws or loses.
    pub colour: Colour,
    /// The score of best play after it.
    pub score: Score,
    /// The plies to the end, counting the move, unless it draws or they were not proved.
    pub distance: Option<u32>,
}

/// A position with its truth, for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Row {
    /// The position, as [`Setup::position`](crate::Setup::position) reads it.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// The result of best play.
    pub outcome: Outcome,
    /// The score of best play.
    pub score: Score,
    /// The plies to the end when the winner hurries and the loser delays, unless it is a draw or
    /// they were not proved.
    pub distance: Option<u32>,
    /// The truth of each legal move, or nothing on the `edge`.
    #[cfg_attr(test, schemars(with = "Option<crate::schema::ByName<MoveValue>>"))]
    pub moves: Vec<MoveValue>,
    /// Whether it is on the edge of an opening library, which doesn't hold its moves. The JSON then
    /// has null for them.
    #[cfg_attr(test, schemars(skip))]
    pub edge: bool,
}

/// Moves as a JSON object, in the same order, under their names.
pub(super) struct Moves<'a>(&'a [MoveValue]);

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|mv| (&mv.name, mv)))
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("Row", 6)?;
        row.serialize_field("position", &self.position)?;
        row.serialize_field("mover", &self.mover)?;
        row.serialize_field("outcome", &self.outcome)?;
        row.serialize_field("score", &self.score)?;
        row.serialize_field("distance", &self.distance)?;
        row.serialize_field("moves", &self.known_moves())?;
        row.end()
    }
}

impl MoveValue {
    fn new(name: String, score: Score, distance: Option<u32>) -> MoveValue {
        let colour = match Outcome::of(score) {
            Outcome::Win => Colour::Green,
            Outcome::Loss => Colour::Red,
            _ => Colour::Blue,
        };
        MoveValue { name, colour, score, distance }
    }
}

impl Row {
    pub(super) fn known_moves(&self) -> Option<Moves<'_>> {
        (!self.edge).then_some(Moves(&self.moves))
    }

    pub(super) fn look_up(network: &dyn Lookup, key: &[u64]) -> Result<Row, Error> {
        let truth = network.truth(key).map_err(Error::network)?;
        Row::new(network, key, truth.ok_or_else(|| Error::network(network.lacks(key)))?)
    }

    pub(super) fn new(network: &dyn Lookup, key: &[u64], truth: Truth) -> Result<Row, Error> {
        let (rules, edge) = (network.rules(), network.is_edge(key).map_err(Error::network)?);
        let moves =
            if edge { Vec::new() } else { moves_of(network, key).map_err(Error::network)?.0 };
        let score = |truth: Truth| Score::over(truth.score, rules.score_denominator());
        let value = |(name, truth): (String, Truth)| {
            MoveValue::new(name, score(truth), truth.decisive_distance())
        };
        Ok(Row {
            position: rules.position_text(key),
            mover: Player::of(rules.node(key).turn),
            outcome: Outcome::of(score(truth)),
            score: score(truth),
            distance: truth.decisive_distance(),
            moves: rules.move_names(key).into_iter().zip(moves).map(value).collect(),
            edge,
        })
    }

    /// The row for a solution with all its moves, if every score in it is proved.
    pub(crate) fn proved(position: String, solution: Solution) -> Option<Row> {
        let Solution { verdict, mover, moves, .. } = solution;
        let value = |MoveVerdict { name, verdict }| {
            Some(MoveValue::new(name, verdict.score?, verdict.distance))
        };
        let moves = moves?.into_iter().map(value).collect::<Option<_>>()?;
        Some(Row {
            position,
            mover,
            outcome: verdict.outcome,
            score: verdict.score?,
            distance: verdict.distance,
            moves,
            edge: false,
        })
    }
}
