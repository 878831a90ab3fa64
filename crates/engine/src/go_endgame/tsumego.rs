//! Life and death: the proved status of one group.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use zermelo_go::{Colour, Frame, Point, Points, Position, Status};

use super::report::names;
use super::{GoColour, GoRecord, GoRules};
use crate::{Error, ErrorKind, Resources};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// What to ask in [`GoRecord::tsumego`]. Points are written as in [`GoOptions`](super::GoOptions).
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TsumegoOptions {
    /// A stone of the chain whose life is in question. The default is the one that the file marks
    /// with a cross, or else the group that looks the most shut in.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINT"))]
    pub target: Option<String>,
    /// Whose turn it is, in place of the file's word.
    #[cfg_attr(feature = "clap", arg(long = "to-move", value_name = "SIDE", ignore_case = true))]
    #[serde(rename = "to_move")]
    pub mover: Option<GoColour>,
    /// Takes the position after this many moves. The default is the start of a problem, or the end
    /// of a game.
    #[cfg_attr(feature = "clap", arg(long = "move", value_name = "N"))]
    #[serde(rename = "move")]
    pub after_move: Option<usize>,
    /// Stones whose chains can't be captured.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINTS"))]
    pub safe: Vec<String>,
    /// The points in play, in place of the frame that it would choose.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINTS"))]
    pub region: Option<String>,
    /// The rules, in place of the file's. They decide a bent four in the corner.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RULES", ignore_case = true))]
    pub rules: Option<GoRules>,
    /// The most time to take: a minute by default.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds))]
    #[serde(deserialize_with = "crate::options::some_seconds")]
    pub time: Option<Duration>,
}

/// What becomes of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoStatus {
    /// It makes two eyes or links to safe stones, whoever wins the kos.
    Lives,
    /// It is captured, whoever wins the kos.
    Dies,
    /// It depends on ko threats.
    Ko,
    /// It is never captured, but can't be sure of two eyes.
    Seki,
    /// The time or the memory ran out.
    Unknown,
}

impl GoStatus {
    fn of(status: Option<Status>) -> GoStatus {
        match status {
            Some(Status::Lives) => GoStatus::Lives,
            Some(Status::Dies) => GoStatus::Dies,
            Some(Status::Seki) => GoStatus::Seki,
            Some(Status::KoForAttacker | Status::KoForDefender) => GoStatus::Ko,
            None => GoStatus::Unknown,
        }
    }
}

/// A life-and-death problem, solved. Points have their GTP names.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tsumego {
    /// What becomes of the target under best play.
    pub status: GoStatus,
    /// Whether `status` is proved, with no doubt about the walls or the edge of the frame.
    pub exact: bool,
    /// The key move. None if a play elsewhere does as well.
    pub best: Option<String>,
    /// The status after each legal move in the frame.
    pub moves: BTreeMap<String, GoStatus>,
    /// The status if the mover plays elsewhere.
    pub elsewhere: GoStatus,
    /// The main line.
    pub line: Vec<String>,
    /// In a ko, who takes first: the other side needs the first threat.
    pub takes_first: Option<GoColour>,
    /// A stone of the chain in question.
    pub target: String,
    /// Its colour.
    pub defender: GoColour,
    /// Whose turn it is.
    pub mover: GoColour,
    /// The points in play.
    pub frame: Vec<String>,
    /// The stones round them that are taken to be safe.
    pub safe: Vec<String>,
    /// The empty points next to the frame, which count as safe stones.
    pub closed: Vec<String>,
    /// The time taken.
    pub seconds: f64,
    #[serde(skip)]
    source: Box<zermelo_go::Tsumego>,
}

impl GoRecord {
    /// Proves whether a group lives or dies.
    ///
    /// ```
    /// use zermelo::{GoRecord, GoStatus, Resources, TsumegoOptions};
    ///
    /// let record = GoRecord::read(b"...OX../OOOOX../XXXXX../......./.......")?;
    /// let solved = record.tsumego(&TsumegoOptions::default(), &Resources::default())?;
    /// assert_eq!((solved.status, solved.best.as_deref()), (GoStatus::Dies, Some("B5")));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn tsumego(
        &self,
        options: &TsumegoOptions,
        resources: &Resources,
    ) -> Result<Tsumego, Error> {
        let started = Instant::now();
        let at = |moves| self.record.position(moves).map_err(|cause| self.refusal(cause));
        // A problem's main line is its answer. A game sets up no white stones.
        let is_problem = !at(0)?.board.stones[Colour::White].is_empty();
        let mut position =
            at(options.after_move.unwrap_or(if is_problem { 0 } else { self.moves() }))?;
        if let Some(mover) = options.mover.map(GoColour::inner).filter(|&m| m != position.mover) {
            (position.mover, position.ko) = (mover, None);
        }
        position.rules = options.rules.map_or(position.rules, GoRules::inner);
        let frames = frames(&position, options).map_err(Error::bad_input)?;
        let context = resources.context()?.within(options.time.unwrap_or(DEFAULT_TIME));
        let solved = zermelo_go::Tsumego::solve(&position, &frames, &context).map_err(|open| {
            let target = position.board.name(open.target);
            let advice = "name another with --target, or narrow it with --region or --safe";
            Error::new(
                ErrorKind::TooLarge,
                format!("the group at {target} is too open to search; {advice}"),
            )
        })?;
        if context.interrupted() && solved.status.is_none() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        Ok(Tsumego::new(solved, started))
    }
}

/// The frame of the target, or else of each likely one.
fn frames(position: &Position, options: &TsumegoOptions) -> Result<Vec<Frame>, String> {
    let board = &position.board;
    let safe = board.stones_in(&options.safe.join(","));
    let safe = safe.map_err(|cause| format!("the safe stones: {cause}"))?;
    let region = options.region.as_deref().map(|list| board.points(list)).transpose();
    let region = region.map_err(|cause| format!("the region: {cause}"))?;
    let named = options.target.as_deref().map(|name| board.point(name.trim())).transpose();
    let named = named.map_err(|cause| format!("the target: {cause}"))?;
    let targets = match named.or(position.marks.dead.first()) {
        Some(target) => vec![target],
        None => Frame::likely_targets(board, safe),
    };
    if targets.is_empty() {
        return Err("there is no group to ask about".into());
    }
    let frame = |target: Point| {
        let name = board.name(target);
        if board
            .stones
            .iter()
            .flat_map(|side| side.parts())
            .any(|it| it.has(target) && it.meets(safe))
        {
            return Err(format!("the target {name} is among the safe stones"));
        }
        let frame = match region {
            Some(region) => Frame::within(board, target, region, safe),
            None => zermelo_go::Tsumego::frame(position, target, safe),
        };
        frame.ok_or_else(|| format!("the target: there is no stone at {name}"))
    };
    targets.into_iter().take(if region.is_some() { 1 } else { usize::MAX }).map(frame).collect()
}

fn takes_first(status: Status, defender: Colour) -> Option<Colour> {
    status.is_ko().then_some(if status == Status::KoForDefender { defender } else { !defender })
}

impl Tsumego {
    fn new(solved: zermelo_go::Tsumego, started: Instant) -> Tsumego {
        let (board, frame) = (&solved.position.board, &solved.frame);
        let name = |point: Point| board.name(point);
        let moves =
            solved.tries.iter().filter_map(|it| Some((name(it.point?), GoStatus::of(it.status))));
        let walls: Points = frame.walls.into_iter().collect();
        Tsumego {
            status: GoStatus::of(solved.status),
            exact: solved.status.is_some() && !solved.is_cramped && solved.weak_walls().is_empty(),
            best: solved.best().map(name),
            moves: moves.collect(),
            elsewhere: GoStatus::of(solved.tries[0].status),
            line: solved.line.iter().filter_map(|play| play.point).map(name).collect(),
            takes_first: solved
                .status
                .and_then(|it| takes_first(it, frame.defender))
                .map(GoColour::of),
            target: name(frame.target),
            defender: GoColour::of(frame.defender),
            mover: GoColour::of(solved.position.mover),
            frame: names(board, frame.free),
            safe: names(board, walls & board.occupied()),
            closed: names(board, frame.gaps(board)),
            seconds: started.elapsed().as_secs_f64(),
            source: Box::new(solved),
        }
    }

    fn verdict(&self, status: Status) -> String {
        let group = format!("{}'s group at {}", self.defender, self.target);
        match (status, takes_first(status, self.defender.inner())) {
            (_, Some(first)) => format!("{group} is in ko, and {first} takes first."),
            (Status::Dies, _) => format!("{group} dies."),
            (Status::Seki, _) => format!("{group} lives in seki."),
            _ => format!("{group} lives."),
        }
    }

    /// The status and the key move, in a sentence or two.
    pub fn summary(&self) -> String {
        let Some(status) = self.source.status else {
            return format!(
                "The status of {}'s group at {} is not proved. Allow more --time or --memory, or narrow the --region.",
                self.defender, self.target
            );
        };
        let play = match &self.best {
            Some(best) => format!("{} should play {best}.", self.mover),
            None => format!("{} can play elsewhere.", self.mover),
        };
        let board = &self.source.position.board;
        let proviso = match self.source.weak_walls().first().map(|wall| board.name(wall)) {
            Some(wall) => format!(" That is if the wall at {wall} holds, which is not proved."),
            None if self.source.is_cramped => {
                " That is if no play beyond the frame helps, which is not proved.".into()
            }
            None => String::new(),
        };
        format!("{} {play}{proviso}", self.verdict(status))
    }

    /// The board in letters, beside the verdict on each first move.
    pub fn diagram(&self) -> String {
        self.source.diagram()
    }

    /// A picture of the problem, with the verdict on each first move.
    pub fn svg(&self) -> String {
        let key = "After a first move it lives (L), dies (D), or is a ko (K) or a seki (S).";
        self.source.svg(&[self.summary(), key.into()])
    }

    /// The same picture without its caption.
    #[doc(hidden)]
    pub fn board_svg(&self) -> String {
        self.source.svg(&[])
    }

    /// The problem, with a variation for each first move.
    pub fn sgf(&self) -> String {
        self.source.sgf(&self.summary(), |status| self.verdict(status))
    }
}
