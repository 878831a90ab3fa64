//! What the rules alone say of a position.

use serde::Serialize;

use crate::{Error, ErrorKind, Game, Player, Score, Setup};

const MAX_MOVES: usize = 1 << 20;

/// A position, with its turn and its legal moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Standing {
    /// The position, as [`Setup::position`] reads it.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// That player's score, if the game is over.
    pub score: Option<Score>,
    /// The name of each legal move.
    pub moves: Vec<String>,
}

impl Game {
    /// The turn and the legal moves of a position, without any search.
    ///
    /// ```
    /// use zermelo::{Game, Setup};
    ///
    /// let standing = Game::new("connect4:3x2")?.standing(&Setup::start().play("22"))?;
    /// assert_eq!(standing.position, ".O./.X. X");
    /// assert_eq!(standing.moves, ["1", "3"]);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn standing(&self, setup: &Setup) -> Result<Standing, Error> {
        let (rules, key) = (self.rules(), self.unless_faulty(self.key_at(setup))?);
        let Some(node) = rules.successors(&key, false, MAX_MOVES * key.len(), &mut Vec::new())
        else {
            let message = format!("the position has over {MAX_MOVES} moves");
            return Err(Error::new(ErrorKind::TooLarge, message));
        };
        let score = |score| Score::over(node.turn.view(score), rules.score_denominator());
        self.unless_faulty(Ok(Standing {
            position: rules.position_text(&key),
            mover: Player::of(node.turn),
            score: node.score.map(score),
            moves: rules.move_names(&key),
        }))
    }
}
