//! What `verify`, `probe` and `export` do with a certificate, and `solve` with a folder of work.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use zermelo_engine::internal::is_certificate;
use zermelo_engine::{Certificate, ExportFormat, Network, Setup, Solver};

use crate::args::{Export, Probe, Solve};
use crate::{Failure, Run, text};

#[derive(Args)]
pub struct Verify {
    /// A folder that `map` or `endgames` wrote, or a certificate that `solve --proof` wrote
    #[arg(value_name = "DIR|FILE")]
    path: PathBuf,

    /// Refuse it unless it is of this game
    #[arg(long)]
    game: Option<String>,

    /// A library in which a certificate's lines end, if it has moved; may be repeated
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
}

impl Verify {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let game = self.game.as_deref().map(|name| run.game(name)).transpose()?;
        if !is_certificate(&self.path) {
            let mut network = Network::open(&self.path)?;
            if game.is_some() || !self.library.is_empty() {
                return Err(Failure::BadInput("--game and --library are for a certificate".into()));
            }
            let verified = network.verify(&run.resources)?;
            return run.report(&verified, || text::verified(&verified));
        }
        let mut certificate = Certificate::open_with(&self.path, game.as_ref(), &run.resources)?;
        if !self.library.is_empty() {
            certificate.set_libraries(self.library.clone());
        }
        let (board, certified) =
            (certificate.game().draw(certificate.start())?, certificate.verify(&run.resources)?);
        let is_embedded = game.is_none() && certificate.game().identity.source.is_some();
        run.report(&certified, || text::certified(&certified, &board, is_embedded))
    }
}

impl Run<'_> {
    pub fn probe_certificate(&self, args: &Probe) -> Result<(), Failure> {
        let certificate = Certificate::open_with(&args.dir, None, &self.resources)?;
        let setup = args.place.given().unwrap_or_else(|| certificate.start().clone());
        let (board, found) =
            (certificate.game().draw(&setup)?, certificate.probe(&setup, &self.resources)?);
        self.report(&found, || text::certified_position(&found, &board))
    }

    pub fn export_certificate(&self, args: &Export) -> Result<(), Failure> {
        let mut options = args.options(self.json)?;
        options.format = args.format.unwrap_or(ExportFormat::JsonLines);
        let certificate = Certificate::open_with(&args.dir, None, &self.resources)?;
        Ok(certificate.export(&options, &self.resources, io::stdout())?)
    }

    /// Connects a solver to the cluster that the arguments name, if they do.
    pub fn connect(&self, args: &Solve, solver: &mut Solver) -> Result<(), Failure> {
        let Some(address) = &args.scheduler else { return Ok(()) };
        let Some(connect) = self.connect else {
            return Err(Failure::BadInput(
                "--scheduler needs the command of the Python package, with its `cluster` extra"
                    .into(),
            ));
        };
        let cluster = connect(address, &solver.game, &self.resources)?;
        solver.set_cluster(cluster);
        Ok(())
    }

    pub fn simulate(
        &self,
        workers: &[usize],
        (setup, work): (&Setup, &Path),
        solver: &mut Solver,
    ) -> Result<(), Failure> {
        let runs = workers.iter().map(|&workers| solver.simulate(setup, work, workers));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        self.report(&json!({"simulations": runs}), || text::simulations(&runs))
    }
}
