//! `serve`.

use std::path::PathBuf;

use clap::Subcommand;
use serde_json::json;

use crate::{Failure, Run};
use zermelo_core::options;
use zermelo_server::{ServeOptions, Server};

#[derive(Subcommand)]
pub enum Command {
    /// Explore games, values, Go endgames and auctions on a page in your browser
    Serve {
        /// The port on 127.0.0.1; 0 picks a free one [default: 1913, or a free one]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        port: Option<u16>,

        /// Use a stored network or a library for its game; may be repeated
        #[arg(long, value_name = "DIR")]
        library: Vec<PathBuf>,
    },
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Serve { port, library } = self;
        let options = options!(ServeOptions { port: *port, libraries: library.clone() });
        let server = Server::bind(&options, &run.resources)?;
        let address = format!("http://{}/", server.address());
        run.interrupt.during(false, || {
            run.report(&json!({"address": address}), || {
                format!("Open {address} in your browser. Ctrl-C stops the server.")
            })?;
            run.console.flush()?;
            Ok(server.run()?)
        })
    }
}
