//! The proper strategy in one position, with its reasons.

use std::time::Instant;

use dashu_ratio::RBig;
use serde::{Serialize, Serializer};
use zermelo_equilibrium::{Advice, Mistake, MoveAdvice, Share};

use super::{Probability, ProperOptions, board};
use crate::{Exact, Game, Outcome, Player, Score};

/// The proper strategy of the player to move, from whose side everything here is told.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Proper {
    /// The position, as [`Setup::position`](crate::Setup::position) reads it.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// The result of best play.
    pub outcome: Outcome,
    /// The score of best play, unless only outcomes were counted.
    pub score: Option<Score>,
    /// Each move that keeps the value, with its probability. It is empty at a leaf.
    #[serde(serialize_with = "pairs_as_map")]
    #[cfg_attr(test, schemars(with = "crate::schema::ByName<Probability>"))]
    pub strategy: Vec<(String, Probability)>,
    /// What the strategy gains on average from the opponent's cheapest mistake, unless the opponent
    /// can make none.
    pub gain: Option<Exact>,
    /// Every legal move.
    #[serde(serialize_with = "moves_as_map")]
    #[cfg_attr(test, schemars(with = "crate::schema::ByName<ProperMove>"))]
    pub moves: Vec<ProperMove>,
    /// The board with the probabilities on it, as lines of text for a person to read.
    #[serde(skip)]
    pub board: String,
    /// The positions of the network, up to symmetry.
    pub positions: u64,
    /// The time taken.
    pub seconds: f64,
}

/// A legal move, and why it is played as often as it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ProperMove {
    /// The move.
    #[serde(skip)]
    pub name: String,
    /// The result of best play after it.
    pub outcome: Outcome,
    /// The score of best play after it, unless only outcomes were counted.
    pub score: Option<Score>,
    /// How often to play it, unless it gives up value or is the same as another.
    pub probability: Option<Probability>,
    /// The move that stands for it, if only distinct moves are played.
    pub same_as: Option<String>,
    /// If it keeps the value: the opponent's cheapest mistake below it, unless there can be none.
    pub mistake: Option<CheapestMistake>,
}

/// Of the opponent's first mistakes below a move, one that gains the least on average.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CheapestMistake {
    /// The play between the move and the mistake, unless it takes over 200 plies.
    pub line: Option<Vec<String>>,
    /// Where the mistake is made. Without a `line`, it may be a rotation or a reflection.
    pub position: String,
    /// The mistake.
    #[serde(rename = "move")]
    pub name: String,
    /// What it gives up.
    pub cost: Score,
    /// The probability that the strategy follows the line, once the move is played.
    pub chance: Probability,
    /// The cost times the chance. A move's probability is in inverse proportion to this.
    pub gain: Exact,
}

pub(super) fn pairs_as_map<S: Serializer>(
    pairs: &[(String, Probability)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, probability)| (name, probability)))
}

fn moves_as_map<S: Serializer>(moves: &[ProperMove], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(moves.iter().map(|mv| (&mv.name, mv)))
}

impl Proper {
    pub(super) fn new(
        game: &Game,
        key: &[u64],
        advice: Advice,
        options: &ProperOptions,
        started: Instant,
    ) -> Proper {
        let rules = game.rules();
        let (names, denominator) =
            (rules.move_names(key), rules.score_denominator().filter(|_| !options.weak));
        let score = |score| (!options.weak).then(|| Score::over(score, denominator));
        let gain_of = |mistake: &Mistake| {
            &mistake.chance * RBig::from_parts(mistake.cost.into(), denominator.unwrap_or(1).into())
        };
        let gain = advice.moves.iter().find_map(|mv| match (&mv.share, &mv.mistake) {
            (Share::Exactly(share), Some(mistake)) => Some(Exact::new(share * gain_of(mistake))),
            _ => None,
        });
        let explain = |mistake: Mistake| CheapestMistake {
            gain: Exact::new(gain_of(&mistake)),
            line: mistake.line,
            position: mistake.position,
            name: mistake.name,
            cost: Score::over(mistake.cost as i64, denominator),
            chance: Probability::new(mistake.chance, options.decimals),
        };
        let describe = |(mv, name): (MoveAdvice, &String)| ProperMove {
            name: name.clone(),
            outcome: Outcome::of(mv.score.into()),
            score: score(mv.score),
            same_as: if let Share::SameAs(first) = mv.share {
                Some(names[first].clone())
            } else {
                None
            },
            probability: Probability::of(mv.share, options.decimals),
            mistake: mv.mistake.map(explain),
        };
        let moves: Vec<ProperMove> = advice.moves.into_iter().zip(&names).map(describe).collect();
        let played = |mv: &ProperMove| Some((mv.name.clone(), mv.probability.clone()?));
        Proper {
            position: rules.position_text(key),
            mover: Player::of(advice.turn),
            outcome: Outcome::of(advice.score.into()),
            score: score(advice.score),
            strategy: moves.iter().filter_map(played).collect(),
            gain,
            board: board::draw(
                game,
                key,
                moves.iter().map(|mv| (&*mv.name, mv.probability.as_ref())),
            ),
            moves,
            positions: advice.positions as u64,
            seconds: started.elapsed().as_secs_f64(),
        }
    }
}
