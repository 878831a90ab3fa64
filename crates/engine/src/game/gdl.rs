//! Games in the Game Description Language.

use zermelo_core::Lease;
use zermelo_network::Identity;

use crate::{Error, Game};

/// The name of all games that come from GDL.
pub(super) const GDL: &str = "gdl";

impl Game {
    /// The game that the text of a GDL (`.kif`) file describes: two players who take turns, with
    /// goals that have a constant sum. X is the role that moves first. Moves are written as in
    /// the file, and a position is the list of its facts.
    ///
    /// ```
    /// use zermelo::{Game, Resources, Setup, SolveOptions};
    ///
    /// let game = Game::from_gdl(
    ///     "(role ann) (role bob) (other ann bob) (other bob ann)
    ///      (init (heap 4)) (init (control ann))
    ///      (less 1 0) (less 2 1) (less 2 0) (less 3 2) (less 3 1) (less 4 3) (less 4 2)
    ///      (<= (legal ?p (leave ?n)) (true (control ?p)) (true (heap ?m)) (less ?m ?n))
    ///      (<= (legal ?p noop) (true (control ?q)) (other ?p ?q))
    ///      (<= (next (heap ?n)) (does ?p (leave ?n)))
    ///      (<= (next (control ?p)) (does ?p noop))
    ///      (<= terminal (true (heap 0)))
    ///      (<= (goal ?p 0) (true (control ?p)))
    ///      (<= (goal ?p 100) (true (control ?q)) (other ?p ?q))",
    /// )?;
    /// let solution = game.solve(&Setup::start(), &SolveOptions::default(), &Resources::default())?;
    /// assert_eq!(solution.best.as_deref(), Some("(leave 3)"));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn from_gdl(text: impl Into<String>) -> Result<Game, Error> {
        Game::read_gdl(text.into(), Lease::unlimited())
    }

    pub(super) fn read_gdl(source: String, memory: Lease) -> Result<Game, Error> {
        let rules = zermelo_gdl::open(&source, &memory).map_err(Error::unread)?;
        Ok(Game::of(Identity { game: GDL.into(), source: Some(source) }, rules, memory))
    }

    /// The conditions that can never hold, if the game is from GDL.
    #[doc(hidden)]
    pub fn gdl_warnings(&self) -> Vec<zermelo_gdl::Warning> {
        let source = self.identity.source.as_deref().filter(|_| self.name() == GDL);
        source.and_then(|source| zermelo_gdl::warnings(source).ok()).unwrap_or_default()
    }
}
