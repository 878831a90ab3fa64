//! Proofs that outlast one search: certificates, and work that a folder keeps or a cluster shares.

mod certificate;
mod cluster;
mod export;
mod follow;
mod queue;
mod work;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use tracing::debug;
use zermelo_checker::Header;
use zermelo_core::INFINITY;
use zermelo_network::Manifest;
use zermelo_planner::{Analysis, Finding, Request};
use zermelo_proof::{Certifier, Journal, promises};

use crate::{
    Certified, Error, ErrorKind, Game, Network, OutputFile, OutputKind, Resources, Setup, Solution,
    SolveOptions, Solver,
};
pub use certificate::Certificate;
pub use cluster::Cluster;
pub(crate) use follow::Checked;
pub(crate) use queue::Queue;
pub use work::Simulation;

/// What a solver keeps for them.
#[derive(Default)]
pub(crate) struct Proofs {
    /// The folders that it has been given.
    pub libraries: Vec<PathBuf>,
    followed: Vec<Arc<follow::Followed>>,
    pub checked: Checked,
    journal: Option<(PathBuf, Journal)>,
    cluster: Option<Box<dyn Cluster>>,
    /// The tasks that the cluster has had.
    tasks: u64,
}

/// Whether a path is meant as a certificate: it is a file, and no part of a stored network.
pub fn is_certificate(path: &Path) -> bool {
    path.is_file() && !zermelo_network::is_stored_file(path)
}

/// The game of a folder or a certificate, which is given as a library.
pub fn game_of_library(path: &Path) -> Result<Game, Error> {
    if is_certificate(path) {
        Ok(Certificate::open(path)?.game().clone())
    } else {
        Ok(Network::open(path)?.game().clone())
    }
}

impl Solver {
    /// Checks a certificate, and follows it from now on.
    pub(crate) fn add_certificate(&mut self, path: &Path) -> Result<(), Error> {
        let resources = Resources::of(self.context().clone());
        let load = || {
            let mut certificate = Certificate::of_game(path, &self.game, &resources)?;
            certificate.replace_missing_libraries(&self.proofs.libraries);
            certificate.load(self.context())
        };
        let followed = self.proofs.checked.get_or(path, &self.game, load)?;
        self.proofs.followed.push(followed);
        Ok(())
    }

    /// Solves a position, with whatever certificates, folder and cluster it has.
    pub(crate) fn solve_and_prove(
        &mut self,
        setup: &Setup,
        options: &SolveOptions,
    ) -> Result<Solution, Error> {
        let (request, key) = (options.request()?, self.game.key_at(setup)?);
        if options.proof.is_some() {
            self.game.refuse_history("a certificate")?;
        }
        let output = options.proof.as_ref().map(|to| OutputFile::new(to, OutputKind::Certificate));
        let (output, game) = (output.transpose()?, self.game.clone());
        game.guarded(|| {
            let analysis = self.analyse(setup, &key, options, &request)?;
            let finding = analysis.finding;
            let mut solution = self.solution(&key, analysis, &request);
            if let Some(output) = output {
                solution.certificate =
                    Some(self.certify(setup, &finding, request.weak, &output)?);
            }
            Ok(solution)
        })
    }

    fn solution(&self, key: &[u64], analysis: Analysis<String>, request: &Request) -> Solution {
        let rules = self.game.rules();
        Solution::new(analysis, rules.node(key), request, rules.score_denominator())
    }

    /// Whether one win may score more than another.
    fn has_margins(&self) -> bool {
        let rules = &self.game.rules;
        rules.has_margins() || rules.ranks_by_distance() && rules.score_for(INFINITY) > 1
    }

    /// The answer of its certificates, if that is all that is asked.
    fn settled_by_certificates(
        &self,
        key: &[u64],
        request: &Request,
    ) -> Result<Option<Analysis<String>>, Error> {
        let is_enough = |it: &Analysis<_>| it.finding.estimate.is_none() && !request.all_moves;
        Ok(self.by_certificates(key, request.weak)?.filter(is_enough))
    }

    fn analyse(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        request: &Request,
    ) -> Result<Analysis<String>, Error> {
        if let Some(analysis) = self.settled_by_certificates(key, request)? {
            debug!("certificate: it has the answer");
            return Ok(analysis);
        } else if options.work.is_none() {
            self.planner.keep_tablebases_in(None).map_err(Error::planner)?;
        }
        let mut analysis = if options.work.is_some() || self.proofs.cluster.is_some() {
            self.by_tasks(setup, key, options, request)?
        } else {
            self.planner.solve(key, request).map_err(Error::planner)?
        };
        self.add_certificates(key, request.weak, &mut analysis)?;
        Ok(analysis)
    }

    /// Writes the certificate of what has been found.
    fn certify(
        &mut self,
        setup: &Setup,
        finding: &Finding,
        weak: bool,
        output: &OutputFile,
    ) -> Result<Certified, Error> {
        if finding.estimate.is_some() {
            let why = "the position was not proved within the limits, so it has no certificate";
            return Err(Error::new(ErrorKind::Interrupted, why));
        }
        let (started, game) = (Instant::now(), self.game.clone());
        let (key, searchable) = (game.key_at(setup)?, game.searchable());
        if self.divides(&key) {
            self.forget_searches()?;
        }
        // A book can't be checked, so no line ends in one.
        let is_book = |folder| Manifest::read(folder).is_ok_and(|it| it.plies().is_some());
        let folders = self.proofs.libraries.iter().map(PathBuf::as_path);
        let folders: Vec<&Path> = folders.filter(|folder| !is_book(folder)).collect();
        let networks = folders.iter().map(Network::open).collect::<Result<Vec<_>, _>>()?;
        let networks = RefCell::new(networks);
        let header = Header {
            game: game.identity.game.clone(),
            source: game.identity.source.clone(),
            position: setup.position.clone(),
            moves: setup.moves.clone(),
            symmetry: true,
            libraries: folders.iter().map(|folder| folder.display().to_string()).collect(),
            strategies: promises(
                finding,
                game.rules().node(&key).turn,
                self.has_margins() && !weak,
            ),
        };
        let library = |key: &[u64]| certificate::stored_score(&mut networks.borrow_mut(), key);
        let certifier =
            Certifier { game: &searchable, planner: &mut self.planner, library: &library };
        let mut draft = output.begin()?;
        let (tally, bytes) = certifier.write(&header, &key, &mut draft).map_err(Error::network)?;
        draft.finish()?;
        Ok(Certified::new(&game, &key, &header, tally, bytes, started))
    }

    /// Gives back the memory of the transposition tables.
    fn forget_searches(&mut self) -> Result<(), Error> {
        let resources = Resources::of(self.context().clone());
        let mut fresh = Solver::new(&self.game, &resources, Arc::default())?;
        self.proofs.libraries.iter().try_for_each(|folder| fresh.add_library(folder))?;
        self.planner = fresh.planner;
        Ok(())
    }
}
