//! Exact answers about two-player games.
//!
//! Name a game as on the command line, and solve a position of it:
//!
//! ```
//! use zermelo::{Game, Outcome, Resources, Setup, SolveOptions};
//!
//! let game = Game::new("tictactoe")?;
//! let setup = Setup::start().play("b2 b1");
//! let solution = game.solve(&setup, &SolveOptions::default(), &Resources::default())?;
//! assert_eq!(solution.verdict.outcome, Outcome::Win);
//! assert_eq!(solution.verdict.distance, Some(5));
//! # Ok::<(), zermelo::Error>(())
//! ```
//!
//! A [`Solver`] keeps what it has proved from one position to the next:
//!
//! ```
//! use zermelo::{Game, Resources, Setup, SolveOptions};
//!
//! let game = Game::new("connect4:5x4")?;
//! let mut resources = Resources::default();
//! resources.threads = Some(1);
//! let mut solver = game.solver(&resources)?;
//! for moves in ["", "3", "33"] {
//!     let solution = solver.solve(&Setup::start().play(moves), &SolveOptions::default())?;
//!     println!("{moves}: {:?}, best {:?}", solution.verdict.score, solution.best);
//! }
//! # Ok::<(), zermelo::Error>(())
//! ```
//!
//! [`Game::map`] finds the truth of every position, and can store it as a [`Network`]:
//!
//! ```
//! use zermelo::{Game, MapOptions, Resources, Setup};
//!
//! let map = Game::new("tictactoe")?.map(&Setup::start(), &MapOptions::default(), &Resources::default())?;
//! assert_eq!((map.positions, map.blue), (765, 463));
//! # Ok::<(), zermelo::Error>(())
//! ```
//!
//! Every report serialises, with `serde`, to the JSON that the command prints.
//!
//! The features `cli` (the command) and `serve` (the page's server) are on by default. A program
//! that needs neither builds sooner with `default-features = false`.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use zermelo_cli::{run_command, run_command_with};
pub use zermelo_engine::*;
#[cfg(feature = "serve")]
pub use zermelo_server::{ServeOptions, Server};
