//! The Economist's game on the parts of an expression, and ordinary play beside it.

mod answers;
mod ledger;
mod prospects;
mod referee;
mod setup;

use serde::{Deserialize, Serialize};
use zermelo_thermography::economist::Strategy;

use super::Role;
use crate::{Error, Komaster, Resources};
pub use answers::{RefereeQuestion, RefereeTopic};
pub use ledger::{Ledger, LedgerEntry, LedgerPart, OrdinaryPlay, PartMove, StrategyAdvice};
pub use referee::Referee;

/// Who plays one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Contestant {
    /// Answers a move that leaves its part hotter than the tax; or else takes the hottest part.
    #[default]
    Sentestrat,
    /// Always takes the hottest part. It has no guarantee.
    Hotstrat,
    /// Takes the part whose hill is widest at the tax.
    Thermostrat,
    /// A person, who answers the referee's questions.
    Human,
}

impl Contestant {
    fn strategy(self) -> Option<Strategy> {
        match self {
            Contestant::Sentestrat => Some(Strategy::Sentestrat),
            Contestant::Hotstrat => Some(Strategy::Hotstrat),
            Contestant::Thermostrat => Some(Strategy::Thermostrat),
            Contestant::Human => None,
        }
    }
}

impl std::fmt::Display for Contestant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self.strategy() {
            Some(Strategy::Sentestrat) => "Sentestrat",
            Some(Strategy::Hotstrat) => "Hotstrat",
            Some(Strategy::Thermostrat) => "Thermostrat",
            None => "a person",
        })
    }
}

/// How to play a sum.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EconomistOptions {
    /// Who plays Left.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "S", ignore_case = true, default_value = "sentestrat")
    )]
    pub left: Contestant,
    /// Who plays Right.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "S", ignore_case = true, default_value = "sentestrat")
    )]
    pub right: Contestant,
    /// The role that wins every ko. The default is Left.
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            value_name = "SIDE",
            ignore_case = true,
            help = "Who wins every ko [default: play both ways if the means differ]"
        )
    )]
    pub komaster: Option<Komaster>,
    /// Plays by turns, without bids or tax, with this side first.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(alias = "first")]
    pub alternate: Option<Role>,
    /// Refuses an expression that would read a file.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub no_files: bool,
}

/// Has two strategies play a sum. If a part is hyperactive and no komaster is named, they play it
/// once for each. A game with a person in it needs a [`Referee`].
///
/// ```
/// use zermelo::{Contestant, EconomistOptions, Resources, Role, economist};
///
/// let (mut options, resources) = (EconomistOptions::default(), Resources::default());
/// options.right = Contestant::Thermostrat;
/// let ledger = economist("{3|{2|1}} + {{10|2}|0}", &options, &resources)?;
/// assert_eq!(ledger.result, Some(ledger.forecast));
///
/// options.alternate = Some(Role::Left);
/// let ledger = economist("{3|{2|1}} + {{10|2}|0}", &options, &resources)?;
/// assert_eq!(ledger.ordinary.unwrap().exact, Some(5.into()));
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn economist(
    expression: &str,
    options: &EconomistOptions,
    resources: &Resources,
) -> Result<Ledger, Error> {
    if [options.left, options.right].contains(&Contestant::Human) {
        return Err(Error::bad_input("a game with a person in it needs a Referee"));
    }
    let play = |options: &EconomistOptions| {
        let mut referee = Referee::new(expression, options, resources)?;
        referee.question()?;
        Ok::<_, Error>(referee.into_ledger())
    };
    let mut ledger = play(options)?;
    if options.komaster.is_none() && ledger.hyperactive == Some(true) {
        let options = EconomistOptions { komaster: Some(Komaster::Right), ..options.clone() };
        ledger.right_komaster = Some(Box::new(play(&options)?));
    }
    Ok(ledger)
}
