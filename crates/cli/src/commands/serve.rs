//! `serve`.

use clap::Subcommand;
use serde_json::json;

use crate::{Failure, Run};
use zermelo_server::{ServeOptions, Server};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Explore games, values, Go endgames and auctions on a page in your browser
    Serve(ServeOptions),
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Serve(options) = self;
        let server = Server::bind(options, &run.resources)?;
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
