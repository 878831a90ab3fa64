//! `gtp` and `uci`: the solver behind the protocols that boards and match runners speak.

mod clock;
mod gtp;
mod gtp_board;
mod uci;
mod uci_search;

use std::path::PathBuf;

use clap::Subcommand;

use crate::{Failure, Run};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Play Go, Hex, Havannah, Othello or another game by the Go Text Protocol
    Gtp(gtp::Options),
    /// Play and analyse chess by the Universal Chess Interface
    Uci {
        /// Use an endgame library; may be repeated
        #[arg(long, value_name = "DIR")]
        library: Vec<PathBuf>,
    },
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        // The controller's stop ends one search. Ctrl-C still ends the program.
        let mut resources = run.resources.clone();
        resources.stop = zermelo_engine::Stop::default();
        match self {
            Command::Gtp(options) => gtp::serve(options, resources, run.console),
            Command::Uci { library } => uci::serve(library, resources, run.console),
        }
    }
}
