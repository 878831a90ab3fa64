//! The designer's report: what can be proved of a game in a given time, and self-play for the rest.

mod answers;
mod course;
mod ladder;
mod page;
mod player;
mod proved;
mod ranking;
mod selfplay;
mod shape;
mod sweep;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Game, Player, Resources, Setup};
pub use answers::{Basis, counted, grouped};
pub use course::{Course, RuleUse};
pub use ladder::Rung;
pub use proved::{FirstShare, OpeningValue, ProvedFacts};
pub use selfplay::{Interval, SampledFacts, SampledOpening, SelfPlay};
pub use shape::{GameLengths, NetworkShape, OnlyMoves};
pub use sweep::sweep;

/// The most memory to use, unless the resources name an amount.
const DEFAULT_BYTES: u64 = 1 << 30;

const MAX_GAMES: u32 = 1_000_000;
const MAX_PLAYOUTS: u32 = 1_000_000;
const MAX_STRENGTHS: usize = 12;

/// How much work to put into a report.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportOptions {
    /// Where each game starts.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub from: Setup,
    /// About the most time for each game: half a minute by default.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds, default_value = "30", hide_default_value = true))]
    #[serde(deserialize_with = "crate::options::seconds")]
    pub time: Duration,
    /// Sample each strength and each opening even if the whole network is known.
    #[cfg_attr(feature = "clap", arg(long))]
    pub sample: bool,
    /// The strengths of self-play, as playouts for each move. At 0 it moves at random.
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            value_name = "N,…",
            allow_negative_numbers = true,
            value_delimiter = ',',
            default_value = "0,30,300"
        )
    )]
    pub playouts: Vec<u32>,
    /// The most games at each strength, and after each opening: 1,000 by default.
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            value_name = "N",
            allow_negative_numbers = true,
            default_value = "1000",
            hide_default_value = true
        )
    )]
    pub games: u32,
    /// The seed of self-play.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value = "0"))]
    pub seed: u64,
}

impl Default for ReportOptions {
    fn default() -> ReportOptions {
        ReportOptions {
            from: Setup::start(),
            time: Duration::from_secs(30),
            sample: false,
            playouts: vec![0, 30, 300],
            games: 1000,
            seed: 0,
        }
    }
}

/// Some games, side by side.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DesignReport {
    /// Each game, in order.
    pub games: Vec<GameReport>,
}

/// What is known of one game. Results are from the side of the player who starts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameReport {
    /// The game's [name](Game::name). Change it to change the headings of the page.
    pub name: String,
    /// The start.
    pub position: String,
    /// The player who starts.
    pub mover: Player,
    /// What is certain.
    pub proved: ProvedFacts,
    /// What self-play suggests, if there was any.
    pub sampled: Option<SampledFacts>,
    /// How much skill matters: each strength against the one below it.
    pub ladder: Vec<Rung>,
    /// Changes of lead, and what each rule decides, unless no game ended in the time.
    pub course: Option<Course>,
    /// The time taken.
    pub seconds: f64,
    /// The start, as SVG.
    #[serde(skip)]
    board: String,
    /// Whether a score says by how much the game is won.
    #[serde(skip)]
    has_margins: bool,
}

/// Reports on each game: whether it is fair, which openings win, and what play is like. Without
/// a limit in `resources`, it uses at most 1 GiB of memory.
///
/// ```
/// use zermelo::{Game, ReportOptions, Resources};
///
/// let games = [Game::new("tictactoe")?, Game::new("hex:2")?];
/// let report = zermelo::report(&games, &ReportOptions::default(), &Resources::default())?;
/// assert_eq!(report.games[0].proved.fair, Some(true));
/// assert_eq!(report.games[1].proved.fair, Some(false));
/// assert!(report.to_html().contains("Which openings win?"));
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn report(
    games: &[Game],
    options: &ReportOptions,
    resources: &Resources,
) -> Result<DesignReport, Error> {
    options.check()?;
    if games.is_empty() {
        return Err(Error::bad_input("a report needs at least one game"));
    }
    let mut resources = resources.clone();
    if resources.memory.is_none() && resources.context()?.memory() as u64 > DEFAULT_BYTES {
        resources.memory = Some(DEFAULT_BYTES);
    }
    let studies = games
        .iter()
        .map(|game| Study::new(game, options, &resources).map_err(|error| error.at(game.name())));
    let studies: Vec<Study> = studies.collect::<Result<_, _>>()?;
    Ok(DesignReport { games: studies.into_iter().map(Study::run).collect::<Result<_, _>>()? })
}

impl ReportOptions {
    fn check(&self) -> Result<(), Error> {
        let why = if !(1..=MAX_GAMES).contains(&self.games) {
            format!("the games must number 1 to {MAX_GAMES}, not {}", self.games)
        } else if !(1..=MAX_STRENGTHS).contains(&self.playouts.len()) {
            format!("the strengths must number 1 to {MAX_STRENGTHS}, not {}", self.playouts.len())
        } else if let Some(many) = self.playouts.iter().find(|&&count| count > MAX_PLAYOUTS) {
            format!("the playouts for a move must be at most {MAX_PLAYOUTS}, not {many}")
        } else {
            return Ok(());
        };
        Err(Error::bad_input(why))
    }
}

/// The work on one game.
struct Study<'a> {
    game: &'a Game,
    options: &'a ReportOptions,
    resources: &'a Resources,
    start: Vec<u64>,
    began: Instant,
}

impl<'a> Study<'a> {
    fn new(
        game: &'a Game,
        options: &'a ReportOptions,
        resources: &'a Resources,
    ) -> Result<Study<'a>, Error> {
        let start = game.key_at(&options.from)?;
        if game.rules().node(&start).score.is_some() {
            return Err(Error::bad_input(
                "the game is already over, so there is nothing to report",
            ));
        }
        game.context(resources)?;
        Ok(Study { game, options, resources, start, began: Instant::now() })
    }

    fn run(mut self) -> Result<GameReport, Error> {
        self.began = Instant::now();
        let (rules, openings) = (self.game.rules(), self.openings());
        let proved = self.prove(&openings)?;
        let wants_sample = self.options.sample || proved.shape.is_none();
        // A game that is solved at once should not take the whole time, however long it is played.
        let [for_ladder, for_course] = if wants_sample { [0.25, 0.3] } else { [0.05, 0.05] };
        let ladder = self.ladder(for_ladder)?;
        Ok(GameReport {
            course: self.course(self.quick_strength(&ladder), for_course)?,
            ladder,
            name: self.game.name().to_owned(),
            position: rules.position_text(&self.start),
            mover: Player::of(rules.node(&self.start).turn),
            sampled: wants_sample.then(|| self.sample(&openings)).transpose()?,
            proved,
            seconds: self.began.elapsed().as_secs_f64(),
            board: self.game.picture_svg(&self.start),
            has_margins: self.game.rules.has_margins(),
        })
    }

    /// A part of the time that is left. Work that overran doesn't starve what comes after it.
    fn part_of_time(&self, part: f64) -> Duration {
        // The bound keeps sums of times far from overflow.
        let all = self.options.time.min(Duration::from_secs(1 << 32));
        all.saturating_sub(self.began.elapsed()).max(all / 10).mul_f64(part)
    }

    /// Does work in a part of the time that is left. It has no result if it is too slow or too large.
    fn attempt<T>(
        &self,
        part: f64,
        work: impl FnOnce(&Resources) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let result = work(&self.resources.within(self.part_of_time(part)));
        if self.resources.stop.is_requested() {
            return Err(Error::network(zermelo_network::Error::Interrupted));
        }
        match result {
            Err(error) if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::Interrupted) => {
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}
