//! The moves of a game in progress.

use serde::Serialize;
use zermelo_core::quoted;
use zermelo_network::DynRules;

use crate::{BidMoney, Error, ErrorKind, Game, Player, Score, Setup};

const MAX_MOVES: usize = 100_000;

/// A game so far.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scoresheet {
    /// The moves since the match began.
    pub moves: Vec<String>,
    /// The position that they have led to.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// How many times the position has arisen, counting this one.
    pub occurrences: u32,
    /// Whether the game is over.
    pub over: bool,
    /// The first player's score, if it is over.
    pub score: Option<Score>,
    /// The winner, if it is over and not drawn.
    pub winner: Option<Player>,
    /// The purses, in a game for money.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub money: Option<BidMoney>,
    /// The board, as lines of text for a person to read.
    #[serde(skip)]
    pub board: String,
}

pub struct Sheet {
    pub game: Game,
    start: Setup,
    moves: Vec<String>,
    /// The start, and the position after each move.
    keys: Vec<Vec<u64>>,
}

impl Sheet {
    pub fn new(game: &Game, start: &Setup) -> Result<Sheet, Error> {
        let keys = vec![game.key_at(start)?];
        Ok(Sheet { game: game.clone(), start: start.clone(), moves: Vec::new(), keys })
    }

    pub fn rules(&self) -> &dyn DynRules {
        self.game.rules()
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    pub fn key(&self) -> &[u64] {
        &self.keys[self.plies()]
    }

    pub fn setup(&self) -> Setup {
        self.moves.iter().fold(self.start.clone(), |setup, name| setup.play(name))
    }

    pub fn check_open(&self) -> Result<(), Error> {
        match self.rules().node(self.key()).score {
            Some(_) => Err(Error::bad_input("the game is over")),
            None => Ok(()),
        }
    }

    pub fn legal_moves(&self) -> Result<Vec<String>, Error> {
        let (rules, key) = (self.rules(), self.key());
        if rules.successors(key, false, MAX_MOVES * key.len(), &mut Vec::new()).is_none() {
            let message = format!("the position has over {MAX_MOVES} moves, too many to list");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(rules.move_names(key))
    }

    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        self.check_open()?;
        let (_, names) = self.game.rules.replay(self.key(), text).map_err(|cause| {
            let place = format!("move 1 of {}: ", quoted(text));
            Error::bad_input(cause.message.strip_prefix(&place).unwrap_or(&cause.message))
        })?;
        let [name] = <[String; 1]>::try_from(names).map_err(|names| {
            Error::bad_input(format!("give one move at a time, not {}", quoted(&names.join(" "))))
        })?;
        let key = self.game.key_at(&self.setup().play(&name))?;
        self.rules().check_fault().map_err(|fault| Error::network(fault.into()))?;
        self.keys.push(key);
        self.moves.push(name);
        Ok(())
    }

    pub fn undo(&mut self) -> bool {
        self.moves.pop().and_then(|_| self.keys.pop()).is_some()
    }

    pub fn report(&self) -> Scoresheet {
        let (rules, key) = (self.rules(), self.key());
        let node = rules.node(key);
        let winner = |score: i64| if score > 0 { Player::First } else { Player::Second };
        Scoresheet {
            moves: self.moves.clone(),
            position: rules.position_text(key),
            mover: Player::of(node.turn),
            occurrences: self.keys.iter().filter(|&earlier| earlier == key).count() as u32,
            over: node.score.is_some(),
            score: node.score.map(|score| Score::over(score, rules.score_denominator())),
            winner: node.score.filter(|&score| score != 0).map(winner),
            money: None,
            board: self.game.picture(key),
        }
    }
}
