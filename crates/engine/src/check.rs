//! A first look at a game: random play, and the rules of a rule file that never fire in it.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use zermelo_core::{Phase, Progress};
use zermelo_rulefile::Audit;
use zermelo_search::Failure;

use crate::{Error, Game, Resources, Setup};

/// A game is given up after this many plies.
const MAX_GAME: u32 = 1000;

/// No game is begun after this many moves have been looked at, so that a check is always quick.
const MAX_WORK: u64 = 5_000_000;

/// A random move is one of the first this many.
const MAX_CHOICES: u64 = 1 << 16;

/// Symmetries are tested in each position until this many moves have been looked at.
const SYMMETRY_WORK: u64 = 10_000;

/// How [`Game::check`] plays.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How many random games to play. Without it, 1,000, or fewer if they are long.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub games: Option<u32>,
    /// The same seed gives the same games.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value = "1"))]
    pub seed: u64,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { games: None, seed: 1 }
    }
}

/// What random play shows of a game. It says little about best play.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Check {
    /// See [`Game::name`].
    pub game: String,
    /// The `name` in a rule file.
    pub title: Option<String>,
    /// The position that the games start from.
    pub position: String,
    /// The legal moves there.
    pub moves: Vec<String>,
    /// How many symmetries a rule file's game has, counting the identity.
    pub symmetries: Option<usize>,
    /// How many games were played.
    pub games: u32,
    /// Those that the first player won.
    pub first_wins: u32,
    /// Those that the second player won.
    pub second_wins: u32,
    /// Those that ended in a draw.
    pub draws: u32,
    /// Those given up after 1,000 plies.
    pub unfinished: u32,
    /// The plies of the shortest game that ended.
    pub shortest: Option<u32>,
    /// The plies of the longest game that ended.
    pub longest: Option<u32>,
    /// The mean number of legal moves.
    pub branching: f64,
    /// What looks wrong.
    pub warnings: Vec<CheckWarning>,
}

/// Something that may be a mistake in a game's rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CheckWarning {
    /// The line of the file, if one is to blame.
    pub line: Option<usize>,
    /// What looks wrong.
    pub message: String,
}

impl Game {
    /// A look at the rules themselves, if they are from a rule file.
    pub(crate) fn audit(&self) -> Result<Option<Box<dyn Audit>>, Error> {
        let audit =
            self.rule_file().map(|(source, suffix)| zermelo_rulefile::audit(source, suffix));
        audit.transpose().map_err(Error::refused)
    }

    /// Plays random games from a position. For a rule file it also tests the symmetries, and warns
    /// of each rule that fired in no move that the games had a chance to make.
    pub fn check(
        &self,
        setup: &Setup,
        options: &CheckOptions,
        resources: &Resources,
    ) -> Result<Check, Error> {
        if options.games == Some(0) {
            return Err(Error::bad_input("the games must number at least 1"));
        }
        let (start, context, rules) = (self.key_at(setup)?, self.context(resources)?, self.rules());
        let audit = self.audit()?;
        let audit = audit.as_deref();
        let mut fired = vec![false; audit.map_or(0, Audit::rule_count)];
        let mut check = Check {
            game: self.name().into(),
            title: audit.and_then(Audit::title).map(String::from),
            position: rules.position_text(&start),
            moves: rules.move_names(&start),
            symmetries: audit.map(Audit::symmetry_count),
            ..Check::default()
        };
        let failed = |fault| Error::failed(Failure::Game(fault));
        let (mut random, mut all_plies, mut work) = (Rng::with_seed(options.seed), 0u64, 0);
        while options.games.map_or(check.games < 1000 && work < MAX_WORK, |n| check.games < n) {
            let (mut key, mut plies) = (start.clone(), 0);
            while plies < MAX_GAME {
                if context.stopped() {
                    return Err(Error::failed(Failure::Interrupted));
                } else if let Some(audit) = audit {
                    audit.note_rules(&key, &mut fired);
                    if work < SYMMETRY_WORK {
                        audit.check_symmetries(&key).map_err(failed)?;
                    }
                }
                match rules.step_at_random(&mut key, MAX_CHOICES, &mut random) {
                    0 => break,
                    choices => (work, plies) = (work + choices, plies + 1),
                }
            }
            all_plies += u64::from(plies);
            context.report(Progress::new(Phase::Searching, all_plies));
            check.count(rules.node(&key).score, plies);
            rules.check_fault().map_err(failed)?;
        }
        check.branching = work as f64 / all_plies.max(1) as f64;
        check.warn(audit.map(|audit| audit.warnings(&fired)).unwrap_or_default());
        let never_true = self.gdl_warnings().into_iter();
        check
            .warnings
            .extend(never_true.map(|it| CheckWarning { line: Some(it.line), message: it.message }));
        Ok(check)
    }
}

impl Check {
    fn count(&mut self, score: Option<i64>, plies: u32) {
        self.games += 1;
        *match score {
            Some(1..) => &mut self.first_wins,
            Some(0) => &mut self.draws,
            Some(_) => &mut self.second_wins,
            None => &mut self.unfinished,
        } += 1;
        if score.is_some() {
            self.shortest = Some(self.shortest.map_or(plies, |shortest| shortest.min(plies)));
            self.longest = self.longest.max(Some(plies));
        }
    }

    fn warn(&mut self, unfired: Vec<(usize, String)>) {
        let general = if self.moves.is_empty() {
            Some("the game is over before its first move")
        } else {
            (self.games > 0 && self.unfinished == self.games).then_some("no game came to an end")
        };
        let general = general.map(|message| CheckWarning { line: None, message: message.into() });
        let unfired =
            unfired.into_iter().map(|(line, message)| CheckWarning { line: Some(line), message });
        self.warnings = general.into_iter().chain(unfired).collect();
    }
}
