//! Games that users write in Rust, and what a program needs to work with any game's positions.

mod erased;
mod expression;
mod planes;
mod standing;

use std::fmt::Display;

use zermelo_network::Identity;

use crate::{Error, ErrorKind, Game, Player};
pub use planes::Planes;
pub use standing::Standing;

/// It begins the name of every such game, so that none is taken for one in the catalogue.
pub(crate) const CUSTOM: &str = "custom:";

/// The rules of a two-player, zero-sum game with no chance and nothing hidden. [`Game::custom`]
/// makes of them a [`Game`], with every analysis.
///
/// The same question must always get the same answer. A method that can't answer should panic:
/// the analysis then ends with an error of the kind [`ErrorKind::Game`], as does any later one.
///
/// ```
#[doc = include_str!("../../../zermelo/examples/chomp.rs")]
/// ```
pub trait CustomGame: Send + Sync + 'static {
    /// All that decides the rest of the game, the player to move included.
    type Position: Send + Sync + 'static;

    /// A move. It displays as its name, which no other move of its position may have. Spaces and
    /// commas in a name become `-`, because they divide the moves of a list.
    type Move: Display + Send + Sync + 'static;

    /// The game's name, with its size and options. A stored network opens only for the same name.
    fn name(&self) -> String;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// Who moves. Turns need not alternate. At a leaf it is the side from which results are told.
    fn turn(&self, position: &Self::Position) -> Player;

    /// The first player's score, if the game is over. Positive is a win, and endless play scores 0.
    fn score(&self, position: &Self::Position) -> Option<i64>;

    /// The legal moves of a position that has no score: at least one, always in the same order.
    fn moves(&self, position: &Self::Position) -> Vec<Self::Move>;

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, mv: &Self::Move) -> Self::Position;

    /// The whole position, on one line. Rows such as `X../.O./... X` are drawn as a board.
    fn write(&self, position: &Self::Position) -> String;

    /// The inverse of [`write`](CustomGame::write). An error says what is wrong with the text.
    fn read(&self, text: &str) -> Result<Self::Position, String>;

    /// No score is further from 0 than this, which is at most 500,000.
    fn max_score(&self) -> i64 {
        1
    }

    /// Whether a position might recur, or a game last over 1,000 plies. If not, solving can search
    /// to the leaves without listing every position, which is far faster but gives no distance.
    fn may_loop(&self) -> bool {
        true
    }

    /// The position's image under each symmetry of the rules that keeps the players, such as the
    /// seven other ways to turn and flip a square board. Every position must have as many.
    fn images(&self, _position: &Self::Position) -> Vec<Self::Position> {
        Vec::new()
    }

    /// The same board with `side` to move, if either side can move from any board. Bids for one's
    /// own move need it, and so do values.
    fn with_turn(&self, _position: &Self::Position, _side: Player) -> Option<Self::Position> {
        None
    }

    /// Whether turns alternate, and the only way to lose is to have no move. Such a game has
    /// values: see [`Game::to_expression`].
    fn last_move_wins(&self) -> bool {
        false
    }

    /// A guess at the first player's score, for a position that has none yet. If the start has one,
    /// estimates come from a search on it and not from playouts, and it orders moves.
    ///
    /// No proof rests on it. If it panics, it is not asked again, and the analysis goes on.
    fn evaluate(&self, _position: &Self::Position) -> Option<f64> {
        None
    }

    /// How soon a proof should try a legal move, the highest first. It is used if the start's first
    /// move has one, and after that `None` counts as 0.
    ///
    /// No proof rests on it. If it panics, it is not asked again, and the analysis goes on.
    fn priority(&self, _position: &Self::Position, _mv: &Self::Move) -> Option<f64> {
        None
    }

    /// The most bytes that [`pack`](CustomGame::pack) gives, up to 4,096. Tables and networks take
    /// this much for each position. The default is 16 more than the start takes.
    fn key_bytes(&self) -> usize {
        self.pack(&self.start()).len() + 16
    }

    /// The whole position as bytes: by default, its text. A tighter form is smaller and faster.
    fn pack(&self, position: &Self::Position) -> Vec<u8> {
        self.write(position).into_bytes()
    }

    /// The inverse of [`pack`](CustomGame::pack), whose bytes come back padded with zeros to
    /// [`key_bytes`](CustomGame::key_bytes).
    fn unpack(&self, bytes: &[u8]) -> Self::Position {
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_end_matches('\0');
        self.read(text).unwrap_or_else(|why| panic!("{text:?} can't be read back: {why}"))
    }
}

impl Game {
    /// The game that has these rules. Its [`name`](Game::name) is theirs, after `custom:`.
    ///
    /// It plays a few random games first, and refuses rules whose text or bytes don't read back as
    /// the same position, whose moves share a name, or whose images play differently.
    pub fn custom(rules: impl CustomGame) -> Result<Game, Error> {
        Game::adopt(erased::erase(rules))
    }

    fn adopt(code: Box<dyn zermelo_custom::Code>) -> Result<Game, Error> {
        let (name, rules) = zermelo_custom::adopt(code).map_err(faulty)?;
        let identity = Identity { game: format!("{CUSTOM}{name}"), source: None };
        Ok(Game::of(identity, rules, zermelo_core::Lease::unlimited()))
    }

    /// Passes on an answer, unless the game's own code failed in finding it.
    pub(crate) fn unless_faulty<T>(&self, answer: Result<T, Error>) -> Result<T, Error> {
        self.rules().check_fault().map_err(faulty).and(answer)
    }

    /// Does some work, and then as [`unless_faulty`](Game::unless_faulty). A game that has failed
    /// contradicts what it said before, so a panic in the work is put down to that failure.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let answer = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        self.unless_faulty(Ok(()))?;
        answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn faulty(fault: zermelo_core::Fault) -> Error {
    Error::new(ErrorKind::Game, fault.to_string())
}
