//! Go endgames: the value of each play on a board, and the life of its groups.

mod report;
mod sum;
mod tsumego;
mod words;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zermelo_core::BadInput;
use zermelo_core::Context;
use zermelo_go::{Analysis, Colour, FORMAT, Marks, Play, Position, Record, Rules, Search};
use zermelo_thermography::Method;

use crate::input::InputFile;
use crate::{Error, ErrorKind, Resources};
pub use report::{GoEndgame, GoLeftOut, GoMoveReview, GoRegion, GoRegionKind, GoTally, GoValue};
pub(crate) use sum::go_sum;
pub use tsumego::{GoStatus, Tsumego, TsumegoOptions};

/// How many moves a review covers if it isn't told where to start.
const REVIEWED_MOVES: usize = 30;

/// A side in Go. Black is Left, and his points are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum GoColour {
    /// `X`.
    #[cfg_attr(feature = "clap", value(aliases = ["left", "b"]))]
    #[serde(alias = "left")]
    Black,
    /// `O`.
    #[cfg_attr(feature = "clap", value(aliases = ["right", "w"]))]
    #[serde(alias = "right")]
    White,
}

impl GoColour {
    fn of(colour: Colour) -> GoColour {
        [GoColour::Black, GoColour::White][colour]
    }

    fn inner(self) -> Colour {
        Colour::BOTH[self as usize]
    }
}

impl std::fmt::Display for GoColour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.inner().fmt(f)
    }
}

/// How a game of Go is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoRules {
    /// Territory and prisoners. A seki has no territory, and a bent four in the corner is dead.
    Japanese,
    /// Area. White gets a point for each handicap stone.
    Chinese,
    /// Area. White gets a point for each handicap stone but the first.
    Aga,
    /// Area, with nothing for the handicap.
    Area,
}

impl GoRules {
    fn of(rules: Rules) -> GoRules {
        [GoRules::Japanese, GoRules::Chinese, GoRules::Aga, GoRules::Area][rules as usize]
    }

    fn inner(self) -> Rules {
        [Rules::Japanese, Rules::Chinese, Rules::Aga, Rules::Area][self as usize]
    }
}

/// What to ask of a [`GoRecord`]. Points are lists of GTP names and rectangles, such as `A1,C3:D5`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GoOptions {
    /// Takes the position after this many moves. The default is the end of the main line, or 30
    /// moves before it in a review.
    #[cfg_attr(feature = "clap", arg(long = "move", value_name = "N"))]
    #[serde(rename = "move")]
    pub after_move: Option<usize>,
    /// Stones whose chains can't be captured.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINTS"))]
    pub safe: Vec<String>,
    /// Stones whose chains are lost.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINTS"))]
    pub dead: Vec<String>,
    /// The points of each region that is to be searched in full. The flag may be repeated.
    #[cfg_attr(feature = "clap", arg(long = "region", value_name = "POINTS"))]
    pub regions: Vec<String>,
    /// Passes over the file's marks, which may be a commentator's.
    #[cfg_attr(feature = "clap", arg(long))]
    pub ignore_marks: bool,
    /// Who wins every ko. Without one the figures are Black's, with White's beside them where
    /// they differ.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIDE", ignore_case = true))]
    pub komaster: Option<GoColour>,
    /// A decimal, in place of the file's komi.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NUMBER", allow_hyphen_values = true))]
    pub komi: Option<String>,
    /// Whose turn it is, in place of the file's word.
    #[cfg_attr(feature = "clap", arg(long = "to-move", value_name = "SIDE", ignore_case = true))]
    #[serde(rename = "to_move")]
    pub mover: Option<GoColour>,
    /// How to count, in place of the file's rules. If it names none, its komi decides.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RULES", ignore_case = true))]
    pub rules: Option<GoRules>,
    /// After this long only small regions are searched, and the rest are presumed or left out.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds))]
    #[serde(deserialize_with = "crate::options::some_seconds")]
    pub time: Option<Duration>,
    /// Also finds what each later move of the record lost.
    #[cfg_attr(feature = "clap", arg(long))]
    pub review: bool,
    /// Opens every follower, as a check on top-down thermography. It is much slower.
    #[cfg_attr(feature = "clap", arg(long))]
    pub bottom_up: bool,
}

/// A game of Go, or one position, from SGF or a text diagram.
///
/// ```
/// use zermelo::{GoOptions, GoRecord, GoRegionKind, Resources};
///
/// // White can push into Black's corridor of three points.
/// let record = GoRecord::read(b"XXXXO/X...O/XXXXO \n safe: A1 E1")?;
/// let endgame = record.endgame(&GoOptions::default(), &Resources::default())?;
/// let corridor = &endgame.regions[0].value;
/// assert_eq!(corridor.mean.to_string(), "5/4");
/// assert_eq!(corridor.temperature.to_string(), "3/4");
/// assert_eq!(corridor.kind, GoRegionKind::Gote);
/// assert_eq!(endgame.best.as_deref(), Some("D2"));
/// assert!(endgame.svg().starts_with("<svg") && endgame.sgf().starts_with("(;"));
/// # Ok::<(), zermelo::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GoRecord {
    record: Record,
    /// The file, as errors name it.
    name: Option<String>,
}

impl GoRecord {
    /// Reads the bytes of a file, in any common encoding.
    pub fn read(bytes: &[u8]) -> Result<GoRecord, Error> {
        Ok(GoRecord { record: Record::read(bytes).map_err(Error::unread)?, name: None })
    }

    /// Reads a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<GoRecord, Error> {
        GoRecord::open_within(path, &Resources::default())
    }

    /// As [`open`](GoRecord::open), but it refuses a file that is too large for the memory.
    pub fn open_within(path: impl AsRef<Path>, resources: &Resources) -> Result<GoRecord, Error> {
        let InputFile { name, reader: input, .. } = InputFile::open(path.as_ref())?;
        let (format, mut bytes) = (resources.narrowed(FORMAT), Vec::new());
        (input.take(format.max_bytes + 1).read_to_end(&mut bytes).map_err(Error::unreadable))
            .and_then(|size| format.check_size(size as u64).map_err(Error::refused))
            .and_then(|()| GoRecord::read(&bytes))
            .map_err(|error| error.at(&name))
            .map(|record| GoRecord { name: Some(name), ..record })
    }

    /// The number of moves in the main line, passes included.
    pub fn moves(&self) -> usize {
        self.record.plays().count()
    }

    /// Splits the board into regions and values them.
    pub fn endgame(&self, options: &GoOptions, resources: &Resources) -> Result<GoEndgame, Error> {
        let started = Instant::now();
        if options.review && self.moves() == 0 {
            return Err(self.refusal(BadInput::new("there are no moves to review".into())));
        }
        let unreviewed = if options.review { REVIEWED_MOVES } else { 0 };
        let first = options.after_move.unwrap_or(self.moves().saturating_sub(unreviewed));
        let mut position = self.position(first, options)?;
        if options.review && first == self.moves() {
            return Err(self.refusal(BadInput::new(format!(
                "move {first} is the last, so none is left to review"
            ))));
        }
        let (in_file, marks) = (position.marks.points(), marks(&position, options)?);
        position.overrule(&marks);
        if let Some(mover) = options.mover.map(GoColour::inner).filter(|&m| m != position.mover) {
            if options.review {
                return Err(Error::bad_input("in a review the record says who is to move"));
            }
            (position.mover, position.ko) = (mover, None);
        }
        let job = Job::new(options, resources)?;
        let analysis = job.pool.install(|| job.analyse(&position, None))?;
        let review = options.review.then(|| self.review(&job, first, &position, options));
        let review = review.transpose()?;
        Ok(GoEndgame::new(self.record.clone(), analysis, first, in_file, options, review, started))
    }

    fn refusal(&self, cause: BadInput) -> Error {
        let error = Error::refused(cause);
        self.name.as_ref().map_or(error.clone(), |name| error.at(name))
    }

    fn position(&self, moves: usize, options: &GoOptions) -> Result<Position, Error> {
        let mut position = self.record.position(moves).map_err(|cause| self.refusal(cause))?;
        if options.ignore_marks {
            position.marks = Marks::default();
        }
        position.rules = options.rules.map_or(position.rules, GoRules::inner);
        if let Some(komi) = &options.komi {
            position.komi = zermelo_go::komi(komi).map_err(Error::bad_input)?;
        } else if let Some(doubt) = &self.record.unread_komi {
            return Err(self.refusal(doubt.clone()));
        }
        Ok(position)
    }

    /// The marks of the `start` hold for as long as their stones stand.
    fn review(
        &self,
        job: &Job,
        first: usize,
        start: &Position,
        options: &GoOptions,
    ) -> Result<Vec<GoMoveReview>, Error> {
        let plays: Vec<(usize, Play)> = self.record.plays().enumerate().skip(first).collect();
        let review = |&(moves, play): &(usize, Play)| {
            let mut position = self.position(moves, options)?;
            position.inherit_marks(start);
            Ok(GoMoveReview::new(&job.analyse(&position, Some(play))?, moves + 1, play))
        };
        job.pool.install(|| plays.par_iter().map(review).collect())
    }
}

fn marks(position: &Position, options: &GoOptions) -> Result<Marks, Error> {
    let board = &position.board;
    let points = |what: &str, list: &str| {
        board.points(list).map_err(|cause| Error::bad_input(format!("{what}: {cause}")))
    };
    let stones = |what: &str, lists: &[String]| {
        board
            .stones_in(&lists.join(","))
            .map_err(|cause| Error::bad_input(format!("{what}: {cause}")))
    };
    Ok(Marks {
        safe: stones("the safe stones", &options.safe)?,
        dead: stones("the dead stones", &options.dead)?,
        regions: options
            .regions
            .iter()
            .map(|list| points("the region", list))
            .collect::<Result<_, _>>()?,
    })
}

/// The threads, and how each searches.
struct Job {
    pool: rayon::ThreadPool,
    context: Context,
    method: Method,
    komaster: Colour,
    listed: Arc<AtomicU64>,
}

impl Job {
    fn new(options: &GoOptions, resources: &Resources) -> Result<Job, Error> {
        let mut context = resources.context()?;
        if let Some(time) = options.time {
            context = context.within(time);
        }
        context.threads = context.threads.min(context.memory() / Search::MIN_BYTES).max(1);
        let context = context.part(context.threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(context.threads).build();
        let pool = pool
            .map_err(|error| Error::new(ErrorKind::Io, format!("can't start threads: {error}")))?;
        let method = if options.bottom_up { Method::BottomUp } else { Method::TopDown };
        let komaster = options.komaster.map_or(Colour::Black, GoColour::inner);
        Ok(Job { pool, context, method, komaster, listed: Arc::default() })
    }

    fn analyse(&self, position: &Position, review: Option<Play>) -> Result<Analysis, Error> {
        let (context, listed) = (self.context.clone(), Arc::clone(&self.listed));
        let search = Search { context, method: self.method, review, listed };
        Analysis::of(position, self.komaster, &search).map_err(|error| {
            let kind = match error {
                zermelo_go::Error::Marks(_) => ErrorKind::BadInput,
                zermelo_go::Error::Interrupted => ErrorKind::Interrupted,
            };
            Error::new(kind, error.to_string())
        })
    }
}
