//! Endgame libraries: building one, and proving a position by a search that ends in one.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use zermelo_network::{self as network, Build, Job};

use crate::{Error, Game, Resources, Setup};

/// What the program takes beside a slice, and what it takes to make a file safe on disk.
const OWN_BYTES: u64 = 6 << 20;
const SECONDS_TO_STORE: f64 = 0.008;

/// Which slices to build, and where.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EndgameOptions {
    /// A slice such as `KQvKR` or `4v4`, a number of pieces, or `all`.
    pub material: String,
    /// Leave out the slices that these need, which the folder must then have already.
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(default)]
    pub only: bool,
    /// Store only who wins, which takes far less disk than distances.
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(default)]
    pub outcomes: bool,
}

impl EndgameOptions {
    /// The slices that `material` names, with those that they need.
    pub fn new(material: impl Into<String>) -> EndgameOptions {
        EndgameOptions { material: material.into(), only: false, outcomes: false }
    }
}

/// The slices that a build was asked for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Endgames {
    /// Each of them, after those that it needs.
    pub slices: Vec<EndgameSlice>,
    /// The time taken.
    pub seconds: f64,
}

/// The counts of a slice: legal placements with either side to move, without symmetry.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EndgameSlice {
    /// Its name.
    pub name: String,
    /// All of them.
    pub positions: u64,
    /// Those that the mover wins. In a game that scores as it goes, the scores so far are level.
    pub wins: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those that the mover loses.
    pub losses: u64,
    /// The plies of the longest win, if it has one and holds distances.
    pub longest: Option<u32>,
    /// Whether this job built it, and didn't find it finished.
    pub built: bool,
}

/// What a build would take.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EndgamePlan {
    /// Each slice, after those that it needs.
    pub slices: Vec<SlicePlan>,
    /// The peak bytes of memory, over the slices that are not finished.
    pub memory: u64,
    /// The bytes that they would add to the disk.
    pub disk: u64,
    /// The least and the most that those bytes may be, by how much is drawn.
    pub disk_range: [u64; 2],
    /// The most bytes that any slice's parts would take on the disk besides, while it is built.
    pub work_disk: u64,
    /// The time that they would take.
    pub seconds: f64,
    /// The least and the most that it may be.
    pub seconds_range: [f64; 2],
    /// Whether the memory and the disk are there.
    pub fits: bool,
}

/// What one slice would take.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SlicePlan {
    /// Its name.
    pub name: String,
    /// The slices that must be built before it.
    pub needs: Vec<String>,
    /// The positions that it stores, with about one for each set of images.
    pub entries: u64,
    /// The peak bytes of memory.
    pub memory: u64,
    /// The bytes of its file.
    pub disk: u64,
    /// The least and the most that those may be.
    pub disk_range: [u64; 2],
    /// The most bytes that its parts take on the disk until it is finished.
    pub work_disk: u64,
    /// How many parts it is built in, which workers can share. It is 1 if it is built in memory.
    pub parts: u64,
    /// The time.
    pub seconds: f64,
    /// The least and the most that it may be.
    pub seconds_range: [f64; 2],
    /// Whether the folder has it already.
    pub finished: bool,
}

impl EndgamePlan {
    fn of(slices: Vec<SlicePlan>, fits: bool) -> EndgamePlan {
        let to_do = slices.iter().filter(|slice| !slice.finished);
        let bytes = |of: &dyn Fn(&SlicePlan) -> u64| to_do.clone().map(of).sum();
        let time = |of: &dyn Fn(&SlicePlan) -> f64| to_do.clone().map(of).fold(0.0, |a, b| a + b);
        EndgamePlan {
            memory: to_do.clone().map(|slice| slice.memory).max().unwrap_or(0),
            disk: bytes(&|slice| slice.disk),
            disk_range: [0, 1].map(|end| bytes(&|slice| slice.disk_range[end])),
            work_disk: to_do.clone().map(|slice| slice.work_disk).max().unwrap_or(0),
            seconds: time(&|slice| slice.seconds),
            seconds_range: [0, 1].map(|end| time(&|slice| slice.seconds_range[end])),
            fits,
            slices,
        }
    }
}

impl Game {
    /// Solves every position of some slices into a folder, which [`Network`](crate::Network) and
    /// [`Solver::add_library`](crate::Solver::add_library) read. It keeps what the folder has, and
    /// shares the work with any other job on the same folder.
    ///
    /// ```
    /// use zermelo::{EndgameOptions, Game, Outcome, Resources, Setup, SolveOptions};
    ///
    /// let (game, resources, folder) = (Game::new("morris:3")?, Resources::default(), tempfile::tempdir()?);
    /// let built = game.endgames(&EndgameOptions::new("all"), &folder, &resources)?;
    /// assert_eq!(built.slices[0].name, "3v3");
    ///
    /// let mut solver = game.solver(&resources)?;
    /// solver.add_library(&folder)?;
    /// let solution = solver.solve(&Setup::start(), &SolveOptions::default())?;
    /// assert_eq!((solution.verdict.outcome, solution.best), (Outcome::Win, Some("b2".into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn endgames(
        &self,
        options: &EndgameOptions,
        folder: impl AsRef<Path>,
        resources: &Resources,
    ) -> Result<Endgames, Error> {
        self.build_endgames(options, folder.as_ref(), resources)
    }

    fn build_endgames(
        &self,
        options: &EndgameOptions,
        folder: &Path,
        resources: &Resources,
    ) -> Result<Endgames, Error> {
        let started = Instant::now();
        self.with_build(options, folder, resources, |build, wanted| {
            let (built, library) = (build.run(wanted)?, build.library()?);
            let of_slice = |slice: &usize| {
                let network::Tally { outcomes: [losses, draws, wins], longest } =
                    library.tally(*slice)?;
                let (name, built) =
                    (build.slices.materials()[*slice].name.clone(), built.contains(slice));
                Ok(EndgameSlice {
                    name,
                    positions: losses + draws + wins,
                    wins,
                    draws,
                    losses,
                    longest,
                    built,
                })
            };
            let slices = wanted.iter().map(of_slice).collect::<Result<_, network::Error>>()?;
            Ok(Endgames { slices, seconds: started.elapsed().as_secs_f64() })
        })
    }

    /// Says what [`endgames`](Game::endgames) would take, and writes nothing.
    pub fn plan_endgames(
        &self,
        options: &EndgameOptions,
        folder: Option<&Path>,
        resources: &Resources,
    ) -> Result<EndgamePlan, Error> {
        self.with_build(options, folder.unwrap_or(&PathBuf::new()), resources, |build, wanted| {
            let unfinished = folder.map_or(Ok(wanted.to_vec()), |_| build.unfinished(wanted))?;
            let (materials, context) = (build.slices.materials(), build.job.context);
            let cores =
                std::thread::available_parallelism().map_or(1, usize::from).min(context.threads);
            let of_slice = |&slice: &usize| {
                let forecast = build.forecast(slice);
                let [least_disk, disk, most_disk] = forecast.disk.map(|bytes| bytes as u64);
                let [least, seconds, most] = forecast.seconds.map(|it| it / cores as f64);
                SlicePlan {
                    name: materials[slice].name.clone(),
                    needs: materials[slice]
                        .needs
                        .iter()
                        .map(|&need| materials[need].name.clone())
                        .collect(),
                    entries: materials[slice].len,
                    memory: (forecast.memory as u64).saturating_add(OWN_BYTES),
                    disk,
                    disk_range: [least_disk, most_disk],
                    work_disk: forecast.work_disk as u64,
                    parts: forecast.parts,
                    seconds: seconds + SECONDS_TO_STORE,
                    seconds_range: [least, most + 4.0 * SECONDS_TO_STORE],
                    finished: unfinished.binary_search(&slice).is_err(),
                }
            };
            let fits = build.check_room(&unfinished).is_ok();
            Ok(EndgamePlan::of(wanted.iter().map(of_slice).collect(), fits))
        })
    }

    fn with_build<T>(
        &self,
        options: &EndgameOptions,
        folder: &Path,
        resources: &Resources,
        work: impl FnOnce(&Build, &[usize]) -> Result<T, network::Error>,
    ) -> Result<T, Error> {
        let slices = self.endgame_slices()?;
        self.with_job(&Setup::start(), true, resources, |job: &Job| {
            let build = Build {
                folder,
                identity: &self.identity,
                slices,
                outcomes: options.outcomes,
                job,
            };
            if options.outcomes && !build.slices.hold_outcomes() {
                return Err(Error::bad_input(format!(
                    "the slices of {} hold what the mover has still to gain, and who wins depends on the score so far; leave out --outcomes",
                    self.name()
                )));
            }
            network::choose_slices(&*build.slices, &options.material, options.only)
                .and_then(|wanted| work(&build, &wanted))
                .map_err(Error::network)
        })
    }
}
