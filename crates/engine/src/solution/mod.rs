//! What a solve reports.

mod certified;
mod score;

use serde::{Deserialize, Serialize, Serializer};
use zermelo_network::Node;
use zermelo_planner::{Analysis, Finding, Request};

pub use certified::{Certified, CertifiedPosition};
pub use score::Score;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// `X`.
    #[cfg_attr(feature = "clap", value(alias = "x"))]
    First,
    /// `O`.
    #[cfg_attr(feature = "clap", value(alias = "o"))]
    Second,
}

impl Player {
    #[doc(hidden)]
    pub fn of(player: zermelo_core::Player) -> Player {
        player.order(Player::First, Player::Second).0
    }
}

/// The result of best play for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player can force a win.
    Win,
    /// Each player can force at least a draw.
    Draw,
    /// The opponent can force a win.
    Loss,
    /// A limit or a stop came before the proof.
    Unknown,
}

impl Outcome {
    #[doc(hidden)]
    pub fn of(score: Score) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][(score.numerator().signum() + 1) as usize]
    }
}

/// What is proved of a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ScoreBounds {
    /// The score is at least this.
    pub lower: Score,
    /// The score is at most this.
    pub upper: Score,
}

/// What is known of a position or of a move, from the side of the player to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verdict {
    /// The result of best play.
    pub outcome: Outcome,
    /// The score of best play, if it was asked for and proved.
    pub score: Option<Score>,
    /// The plies to the end when the winner hurries and the loser delays, unless it is a draw or
    /// they were not proved. A move's distance counts the move.
    pub distance: Option<u32>,
    /// Whether what was asked for is proved.
    pub exact: bool,
    /// What is proved of the score, even if `exact` is false.
    pub bounds: ScoreBounds,
    /// A guess at the score, present exactly when `exact` is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<f64>,
    /// How many plies ahead the estimate looked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// How many random games the estimate rests on, in a game that has no evaluation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playouts: Option<u64>,
}

impl Verdict {
    pub(crate) fn new(finding: Finding, weak: bool, denominator: Option<u64>) -> Verdict {
        let score = |numerator| Score::over(numerator, denominator);
        let exact = finding.estimate.is_none();
        let outcome = if exact { Outcome::of(score(finding.lower)) } else { Outcome::Unknown };
        Verdict {
            outcome,
            score: (exact && !weak).then_some(score(finding.lower)),
            distance: finding.distance.filter(|_| !weak),
            exact,
            bounds: ScoreBounds { lower: score(finding.lower), upper: score(finding.upper) },
            estimate: finding
                .estimate
                .map(|estimate| estimate.score / denominator.unwrap_or(1) as f64),
            depth: finding.estimate.map(|estimate| estimate.depth),
            playouts: finding.estimate.map(|estimate| estimate.playouts).filter(|&count| count > 0),
        }
    }
}

/// The verdict on one move. Its distance counts the move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MoveVerdict {
    /// The move.
    #[serde(skip)]
    pub name: String,
    /// What is known of it.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// The answer for one position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Solution {
    /// What is known of the position.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The player to move, from whose side everything here is told.
    pub mover: Player,
    /// Whether the game is already over.
    pub leaf: bool,
    /// A best move, or the best found if the verdict is not exact. None at a leaf.
    pub best: Option<String>,
    /// Best play by both sides, as far as it is known, starting with `best`.
    pub line: Vec<String>,
    /// Whether each player can force at least a draw, if the verdict is exact.
    pub fair: Option<bool>,
    /// The names of the strategies that the answer rests on, such as `alpha-beta` or `network`.
    pub method: Vec<String>,
    /// The positions that the search entered.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
    /// The verdict on each legal move, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_map_if_present")]
    #[cfg_attr(test, schemars(with = "Option<crate::schema::ByName<MoveVerdict>>"))]
    pub moves: Option<Vec<MoveVerdict>>,
    /// What was written, if a certificate was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<Certified>,
}

impl Solution {
    pub(crate) fn new(
        analysis: Analysis<String>,
        node: Node,
        request: &Request,
        denominator: Option<u64>,
    ) -> Solution {
        let judge = |(name, finding)| MoveVerdict {
            name,
            verdict: Verdict::new(finding, request.weak, denominator),
        };
        let verdict = Verdict::new(analysis.finding, request.weak, denominator);
        Solution {
            best: analysis.line.first().cloned(),
            line: analysis.line,
            fair: verdict.exact.then_some(verdict.outcome == Outcome::Draw),
            verdict,
            mover: Player::of(node.turn),
            leaf: node.score.is_some(),
            method: analysis.method.into_iter().map(Into::into).collect(),
            nodes: analysis.nodes,
            seconds: analysis.elapsed.as_secs_f64(),
            moves: request.all_moves.then(|| analysis.moves.into_iter().map(judge).collect()),
            certificate: None,
        }
    }
}

/// Writes moves as a JSON object, in the same order, under their names.
fn as_map_if_present<S: Serializer>(
    moves: &Option<Vec<MoveVerdict>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(moves.iter().flatten().map(|mv| (&mv.name, mv)))
}
