//! Thermographs, with or without ko, and play in sums of games by their help.

mod analysis;
mod economist;
mod names;
mod report;
mod sums;

use serde::{Deserialize, Deserializer, Serialize};
use zermelo_thermography::{Rational, Side};

use crate::{Calculator, Error, Exact, Komaster, Resources, ValueOptions};
pub use economist::{
    Contestant, EconomistOptions, Ledger, LedgerEntry, LedgerPart, OrdinaryPlay, PartMove, Referee,
    RefereeQuestion, RefereeTopic, StrategyAdvice, economist,
};
pub use report::{
    AtTax, FollowerClass, FollowerCounts, LineMove, PlayKind, Stability, Thermograph,
};
pub(crate) use sums::sum_with_ko;

/// One of the two players of a combinatorial game. Positive values favour Left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Black in Go, and the vertical player in Domineering.
    Left,
    /// White, and the horizontal player.
    Right,
}

impl Role {
    fn of(side: Side) -> Role {
        [Role::Left, Role::Right][side as usize]
    }

    fn side(self) -> Side {
        Side::BOTH[self as usize]
    }
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.side().fmt(f)
    }
}

/// Which followers a thermograph is worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ThermographMethod {
    /// All of them.
    BottomUp,
    /// Only those that might move a wall. Inside a cave a scaffold may fall short of the true one.
    TopDown,
}

/// How to treat a follower that is just as hot as an ancestor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum SemiStable {
    /// It may be left for later.
    Stable,
    /// It is answered at once.
    Unstable,
}

fn is_unstable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(SemiStable::deserialize(deserializer)? == SemiStable::Unstable)
}

/// What to ask of [`thermograph`].
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ThermographOptions {
    /// Who wins every ko. The default is Left, with Right's case beside it if it differs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIDE", ignore_case = true))]
    pub komaster: Option<Komaster>,
    /// Takes the expression as one game, as written or by its board's moves, in place of its
    /// canonical form. Below the tax 0 the walls can differ.
    #[cfg_attr(feature = "clap", arg(long))]
    pub tree: bool,
    /// Which followers to open. The default is top-down for Go, and for a `tree` without loops
    /// unless exact scaffolds are needed; otherwise bottom-up.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub method: Option<ThermographMethod>,
    /// Draw the scaffolds too.
    #[cfg_attr(feature = "clap", arg(long))]
    pub scaffolds: bool,
    /// Say what it is worth at this tax, such as `3`, `-1/2` or `0.75`, and whether it is active.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NUMBER", allow_hyphen_values = true))]
    pub tax: Option<String>,
    /// Lists the followers that are up to this many moves away, and at most 10,000 of them.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(rename = "depth")]
    pub followers: Option<usize>,
    /// Treats a semi-stable follower as unstable, so that it is answered at once.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(rename = "semi_stable", deserialize_with = "is_unstable")]
    pub semi_stable_is_unstable: bool,
    /// Runs both methods, and counts the followers that top-down saves.
    #[cfg_attr(feature = "clap", arg(long))]
    pub savings: bool,
    /// Refuses an expression that would read a file.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub no_files: bool,
}

/// The thermograph of an expression.
///
/// ```
/// use zermelo::{Komaster, Resources, ThermographOptions, thermograph};
///
/// let (mut options, resources) = (ThermographOptions::default(), Resources::default());
/// let switch = thermograph("{3|{2|1}}", &options, &resources)?;
/// assert!(switch.svg().starts_with("<svg"));
/// assert_eq!(format!("{} {}", switch.mean, switch.temperature.unwrap()), "9/4 3/4");
///
/// options.komaster = Some(Komaster::Right);
/// let ko = thermograph("G = {1|H}; H = {G|0}; H", &options, &resources)?;
/// assert_eq!((ko.mean.to_string(), ko.hyperactive), ("1/3".into(), Some(false)));
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn thermograph(
    expression: &str,
    options: &ThermographOptions,
    resources: &Resources,
) -> Result<Thermograph, Error> {
    let tax = options.tax.as_deref().map(|tax| number(tax, "the tax")).transpose()?;
    if let Some(tax) = tax.as_ref().filter(|&tax| *tax < Rational::MINUS_ONE) {
        return Err(Error::bad_input(format!("the tax is {tax}, but the lowest tax is -1")));
    }
    let mut calculator = calculator(options.no_files, resources)?;
    sums::thermograph(&mut calculator, expression, &analysis::Request { options, tax })
}

fn calculator(no_files: bool, resources: &Resources) -> Result<Calculator, Error> {
    Calculator::new(&ValueOptions { no_files, ..ValueOptions::default() }, resources)
}

fn number(text: &str, what: &str) -> Result<Rational, Error> {
    let with_fraction = |&(letter, above, below): &(char, u8, u8)| {
        let whole = text.trim().strip_suffix(letter)?;
        let size = whole.trim_start_matches(['-', '−', '+']);
        let (sign, size) =
            (&whole[..whole.len() - size.len()], format!("0{size}").parse::<u32>().ok()?);
        Some(format!("{sign}{}/{below}", u64::from(size) * u64::from(below) + u64::from(above)))
    };
    let plain = zermelo_cgt::language::FRACTIONS.iter().find_map(with_fraction);
    plain.as_deref().unwrap_or(text).parse().map_err(|()| {
        let text = zermelo_core::quoted(text);
        Error::bad_input(format!("{what} must be a number such as 2, -1/2 or 0.75, not {text}"))
    })
}

fn exact(number: &Rational) -> Exact {
    Exact::new(number.to_big())
}

fn komaster_of(side: Side) -> Komaster {
    if side == Side::Left { Komaster::Left } else { Komaster::Right }
}
