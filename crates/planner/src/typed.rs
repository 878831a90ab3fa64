//! The planner's searches on a game's own positions and moves, for the tests of games.

use std::sync::Arc;

use zermelo_core::{Context, Playable};
use zermelo_dyngame::Searchable;

use crate::error::Error;
use crate::planner::Planner;
use crate::request::{Analysis, Builds, Request};

/// A planner that builds no networks, and so answers by search alone.
pub struct Solver<G> {
    game: Arc<G>,
    planner: Planner,
}

impl<G: Playable> Solver<G> {
    /// A solver that keeps within `context`.
    pub fn new(game: Arc<G>, context: Context) -> Solver<G> {
        Solver::with_searches(Arc::clone(&game), game, context)
    }

    /// The same, with the searches of an erased copy of the game, so that they aren't compiled again.
    pub fn with_searches(game: Arc<G>, erased: Arc<dyn Searchable>, context: Context) -> Solver<G> {
        Solver { planner: Planner::new(erased, context, Arc::default()), game }
    }

    /// Answers `request` for `position`.
    ///
    /// # Panics
    ///
    /// If the game can't read a move that it has named.
    pub fn solve(
        &mut self,
        position: &G::Position,
        request: &Request,
    ) -> Result<Analysis<G::Move>, Error> {
        let (game, request) = (&*self.game, Request { builds: Builds::Never, ..*request });
        let Analysis { finding, line, moves, method, nodes, elapsed } =
            self.planner.solve(game.key(position).as_ref(), &request)?;
        let read =
            |at: &G::Position, name: &str| game.read_move(at, name).expect("a name reads back");
        let mut at = position.clone();
        let follow = |name: &String| {
            let mv = read(&at, name);
            at = game.play(&at, mv);
            mv
        };
        let line = line.iter().map(follow).collect();
        let moves = moves.iter().map(|(name, finding)| (read(position, name), *finding)).collect();
        Ok(Analysis { finding, line, moves, method, nodes, elapsed })
    }
}
