//! The nimbers of a game on heaps, and their period.

use serde::{Deserialize, Serialize};
use zermelo_cgt::heaps::{Code, Nimbers, Period, plot};

use crate::error::{Error, ErrorKind};
use crate::resources::Resources;

/// With no last heap given, the search for a period ends at this heap, or after this many moves.
const MAX_HEAP: u64 = 1 << 20;
const MAX_MOVES: u64 = 1 << 32;

/// A move that may leave three heaps takes about so many times as long.
const SLOWER: u64 = 16;

/// With no last heap given, so many are listed of a game that can have no proved period.
const FEW_HEAPS: u64 = 100;

/// What to ask of [`heaps`].
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HeapsOptions {
    /// The largest heap. Without it, they go on for a few seconds or until a period is proved.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub to: Option<u64>,
}

/// The nimbers of a game on heaps.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Heaps {
    /// The game's code, or its subtraction set.
    pub code: String,
    /// The least period of the nimbers, if the heaps that were worked out prove one.
    pub period: Option<u64>,
    /// The first heap from which that period holds.
    pub preperiod: Option<u64>,
    /// The nimber of each heap, from 0.
    pub values: Vec<u32>,
}

/// The nimbers of an octal game such as `0.77`, a subtraction game such as `{1,3,4}`, or a game
/// with a name, such as `kayles`.
///
/// ```
/// use zermelo::{HeapsOptions, Resources};
///
/// let kayles = zermelo::heaps("0.77", &HeapsOptions::default(), &Resources::default())?;
/// assert_eq!((kayles.period, kayles.preperiod), (Some(12), Some(71)));
/// assert_eq!(kayles.values[..6], [0, 1, 2, 3, 1, 4]);
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn heaps(code: &str, options: &HeapsOptions, resources: &Resources) -> Result<Heaps, Error> {
    let (code, context): (Code, _) = (code.parse().map_err(Error::refused)?, resources.context()?);
    let patience = if code.leaves_three_heaps() { MAX_MOVES / SLOWER } else { MAX_MOVES };
    let (last, max_moves) = match options.to {
        Some(last) => (last, u64::MAX),
        None => (if code.may_prove_a_period() { MAX_HEAP } else { FEW_HEAPS }, patience),
    };
    let bytes = usize::try_from(last)
        .ok()
        .and_then(|last| last.checked_add(1)?.checked_mul(size_of::<u32>()));
    let _listed = bytes.and_then(|bytes| context.lease(bytes).ok()).ok_or_else(|| {
        Error::new(ErrorKind::TooLarge, format!("the nimbers up to heap {last} don't fit in the memory allowed; lower --to, or raise --memory"))
    })?;
    let mut nimbers = Nimbers::new(code.clone(), &context);
    nimbers.extend(last, max_moves).map_err(Error::value)?;
    let period = nimbers.period();
    let last = options
        .to
        .or(period.map(|period| period.start + period.length - 1))
        .unwrap_or(nimbers.last_heap());
    let mut values = Vec::with_capacity(last as usize + 1);
    values.extend((0..=last).map_while(|heap| nimbers.get(heap)));
    Ok(Heaps {
        code: code.to_string(),
        period: period.map(|period| period.length),
        preperiod: period.map(|period| period.start),
        values,
    })
}

impl Heaps {
    /// A plot of the nimbers.
    pub fn svg(&self) -> String {
        let period =
            self.preperiod.zip(self.period).map(|(start, length)| Period { start, length });
        plot(Code::title(&self.code), &self.values, period)
    }

    /// The first heap with the largest nimber, and that nimber.
    #[doc(hidden)]
    pub fn largest(&self) -> Option<(usize, u32)> {
        let most = *self.values.iter().max()?;
        Some((self.values.iter().position(|&value| value == most)?, most))
    }

    /// What is proved of the period, in a sentence.
    pub fn summary(&self) -> String {
        let (code, last) = (Code::title(&self.code), self.values.len() - 1);
        match self.period.zip(self.preperiod) {
            Some((period, 0)) => {
                format!("The nimbers of {code} have period {period} from the start.")
            }
            Some((period, start)) => {
                format!("The nimbers of {code} have period {period} from heap {start} on.")
            }
            None => format!("The heaps up to {last} prove no period for {code}."),
        }
    }
}
