//! Bids for Payola, the variant of Diplomacy in which each unit obeys whoever pays it most.

mod advice;
mod chart;
mod consultant;
mod position;
mod report;
mod sheet;

use std::path::Path;

use dashu_ratio::RBig;
use serde::Deserialize;
use zermelo_core::quoted;
use zermelo_payola::board::Power;
use zermelo_payola::{Campaign, Overrides, Theatre, read_number};

use crate::Error;
use crate::input::InputFile;
pub use position::{DiplomacyPosition, DiplomacyPower};
pub use report::{
    AdjustmentAdvice, AdjustmentChoice, Budget, CentreAdvice, OpponentTotal, PayolaAdvice,
    PlanCost, PostureCosts, PricedPlan, Season, SeasonResult, SweepRow, TheatreAdvice, TheatreKind,
    TheatreShare, UnitBid, UnitOffer,
};

/// The most values of α in a sweep.
const MAX_STEPS: usize = 101;

/// One power's fights in a game of Payola, as a file gives them or as they are found in a position.
///
/// ```
/// use zermelo::{Exact, PayolaOptions, SeasonResult, Theatres};
///
/// let mut theatres = Theatres::from_toml(
///     r#"[[theatre]]
///     stake = 20
///     plan = "if F NAf then win else F Tun"
///     offers = { "F NAf" = ": F NAf - MAO", "F Tun" = "> F Tun - NAf" }"#,
/// )?;
/// let advice = theatres.advise(&PayolaOptions::default())?;
/// assert_eq!(advice.cost, Some(Exact::from(5)));
/// assert_eq!(advice.offers, ["5 : F NAf - MAO"]);
///
/// theatres.advance(None, SeasonResult::Lost)?;
/// assert_eq!(theatres.advise(&PayolaOptions::default())?.offers, ["10 > F Tun - NAf"]);
/// # Ok::<(), zermelo::Error>(())
/// ```
///
/// The same from the position alone:
///
/// ```
/// use zermelo::{PayolaOptions, PayolaSetup, Theatres};
///
/// let mut setup = PayolaSetup::default();
/// setup.power = Some("Italy".into());
/// let theatres = Theatres::read("Spring 1903\nFrance: F NAf\nItaly: Tunis", &setup)?;
/// assert_eq!(theatres.advise(&PayolaOptions::default())?.offers, ["5 : F NAf - MAO"]);
/// # Ok::<(), zermelo::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Theatres(Campaign);

/// What a judge's listing doesn't say. Each outranks the key of the same name in a file.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PayolaSetup {
    /// The power that you play, such as Italy.
    #[cfg_attr(feature = "clap", arg(long, value_name = "POWER"))]
    pub power: Option<String>,
    /// What each centre of a position is worth, unless it has a stake of its own. By default 20.
    #[cfg_attr(feature = "clap", arg(long, value_name = "AGP"))]
    pub stake: Option<String>,
    /// Your silver. By default there is no limit.
    #[cfg_attr(feature = "clap", arg(long, value_name = "AGP"))]
    pub balance: Option<String>,
}

impl PayolaSetup {
    fn overrides(&self) -> Result<Overrides, Error> {
        let amount = |name: &str, text: &Option<String>| {
            let read = |text: &str| match read_number(text).map_err(Error::refused)? {
                number if number < RBig::ZERO => Err(Error::bad_input("it must be at least 0")),
                number => Ok(number),
            };
            text.as_deref().map(read).transpose().map_err(|error| error.at(name))
        };
        Ok(Overrides {
            power: self.power.as_deref().map(Power::read).transpose().map_err(Error::bad_input)?,
            stake: amount("stake", &self.stake)?,
            balance: amount("balance", &self.balance)?,
        })
    }
}

/// What to ask of [`Theatres::advise`].
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PayolaOptions {
    /// Repeats the secret splits of an earlier sheet. By default they are drawn afresh.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S"))]
    pub seed: Option<u64>,
    /// Also price every theatre over a range of α, written `FROM..TO` or `FROM..TO:STEP`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RANGE", num_args = 0..=1, require_equals = true, default_missing_value = PayolaOptions::USUAL_SWEEP, help = "Show how the costs move with α; --sweep=FROM..TO[:STEP] sets the range"))]
    pub sweep: Option<String>,
}

impl PayolaOptions {
    /// The range that the command sweeps unless it is given another.
    pub const USUAL_SWEEP: &str = "-0.25..2:0.25";
}

impl Theatres {
    /// Reads the text of a Payola file.
    pub fn from_toml(text: &str) -> Result<Theatres, Error> {
        Theatres::read(text, &PayolaSetup::default())
    }

    /// Reads a Payola file's text, or a position as a judge lists it. It finds the theatres of a
    /// position, which may take a few seconds.
    pub fn read(text: &str, setup: &PayolaSetup) -> Result<Theatres, Error> {
        Campaign::read_with(text, &setup.overrides()?).map(Theatres).map_err(Error::refused)
    }

    /// Reads a Payola file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Theatres, Error> {
        Theatres::open_with(path, &PayolaSetup::default())
    }

    /// As [`read`](Theatres::read), from a file.
    pub fn open_with(path: impl AsRef<Path>, setup: &PayolaSetup) -> Result<Theatres, Error> {
        let overrides = setup.overrides()?;
        let read = |text: String| Campaign::read_with(&text, &overrides).map_err(Error::refused);
        InputFile::open(path.as_ref())?.parse(&zermelo_payola::FORMAT, read).map(Theatres)
    }

    /// Whether a position was given, and so there is a map.
    pub fn has_position(&self) -> bool {
        self.0.situation.is_some()
    }

    /// Moves the named theatre, or else every theatre, on by one season. Its alternatives lapse,
    /// and so do the offers to units that may have moved.
    pub fn advance(&mut self, theatre: Option<&str>, result: SeasonResult) -> Result<(), Error> {
        self.0.situation.iter_mut().for_each(|situation| situation.pass());
        let advance = |theatre: &mut Theatre| theatre.advance(result == SeasonResult::Won);
        let Some(name) = theatre else {
            self.0.theatres.iter_mut().for_each(advance);
            return Ok(());
        };
        self.0.theatre(name).map(advance).ok_or_else(|| {
            let names: Vec<&str> = self.0.theatres.iter().map(|t| t.name.as_str()).collect();
            let (name, names) = (quoted(name), names.join(", "));
            Error::bad_input(format!("there is no theatre {name} (the theatres are {names})"))
        })
    }

    /// Finds the bids, this season's offers, and the consultant's answers.
    pub fn advise(&self, options: &PayolaOptions) -> Result<PayolaAdvice, Error> {
        let sweep = options.sweep.as_deref().map(|text| {
            read_range(text).map_err(|error| error.at(format_args!("sweep {}", quoted(text))))
        });
        let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
        Ok(advice::advise(&self.0, &sweep.transpose()?.unwrap_or_default(), seed))
    }
}

fn read_range(text: &str) -> Result<Vec<RBig>, Error> {
    let number = |text| read_number(text).map_err(Error::refused);
    let (ends, step) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
    let Some((from, to)) = ends.split_once("..") else {
        return Err(Error::bad_input("write FROM..TO or FROM..TO:STEP, as in 0..2:0.25"));
    };
    let (from, to) = (number(from)?, number(to)?);
    let step = step.map_or_else(|| Ok((&to - &from) / RBig::from(10)), number)?;
    if to <= from || step <= RBig::ZERO {
        return Err(Error::bad_input("it must rise, by a positive step"));
    }
    let values = std::iter::successors(Some(from), |value| Some(value + &step));
    let values: Vec<RBig> = values.take_while(|value| *value <= to).take(MAX_STEPS + 1).collect();
    if values.len() > MAX_STEPS {
        return Err(Error::bad_input(format!("it has more than {MAX_STEPS} values")));
    }
    Ok(values)
}
