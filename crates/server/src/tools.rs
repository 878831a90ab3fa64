//! What the answer to a question is made with.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use zermelo_engine::internal::NetworkCache;
use zermelo_engine::{Error, ErrorKind, Game, Resources, Solver};

use crate::games::GameCache;

pub type Answer = Result<Value, Error>;

/// What all workers share.
pub struct Shared {
    pub games: GameCache,
    pub networks: NetworkCache,
    pub libraries: Vec<PathBuf>,
}

/// What a job works with.
pub struct Tools {
    pub shared: Arc<Shared>,
    resources: Resources,
    /// The last solver, whose table makes the next position of its game quick.
    solver: Option<Solver>,
}

impl Tools {
    pub fn new(shared: Arc<Shared>, resources: Resources) -> Tools {
        Tools { shared, resources, solver: None }
    }

    /// All of the worker's memory that no network holds, for work that is no search.
    pub fn clear(&mut self) -> &Resources {
        self.solver = None;
        &self.resources
    }

    /// What its solver leaves of the memory, for work beside that.
    pub fn watched(&self) -> &Resources {
        &self.resources
    }

    pub fn solver(&mut self, game: &Game) -> Result<&mut Solver, Error> {
        let solver = match self.solver.take().filter(|solver| solver.game.is(game)) {
            Some(solver) => solver,
            None => {
                let mut solver = self.shared.networks.solver(game, &self.resources)?;
                for folder in &self.shared.libraries {
                    // A library of another game is bad input.
                    match solver.add_library(folder) {
                        Err(error) if error.kind() != ErrorKind::BadInput => return Err(error),
                        _ => {}
                    }
                }
                solver
            }
        };
        Ok(self.solver.insert(solver))
    }
}
