//! The terms of an auction.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Deserializer, Serialize};
use zermelo_bidding::Tax;
use zermelo_core::quoted;
use zermelo_core::text::{NumberError, read_number};

use crate::{Error, Player};

const MAX_TREE: u32 = 12;
const GREATEST_EFFORT: u32 = 1_000_000;
const MAX_TAX: usize = 40;

/// Where a winning bid goes: a part, the tax, to the bank, and the rest to the opponent.
///
/// It reads from `poorman` (a tax of 1), `richman` (0), or a tax such as `0.25`, `1/4` or `25%`.
///
/// ```
/// use zermelo::BidRule;
///
/// assert_eq!("100%".parse::<BidRule>()?, BidRule::POORMAN);
/// assert_eq!("0.25".parse::<BidRule>()?.to_string(), "1/4");
/// # Ok::<(), zermelo::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BidRule(pub(super) RBig);

impl BidRule {
    /// The bank takes the winning bid, as in Payola.
    pub const POORMAN: BidRule = BidRule(RBig::ONE);
    /// The opponent takes the winning bid.
    pub const RICHMAN: BidRule = BidRule(RBig::ZERO);

    pub(super) fn tax(&self) -> Tax {
        Tax::new(self.0.clone()).expect("a rule's tax is from 0 to 1")
    }

    /// The whole coins that the opponent gets from a winning bid.
    pub(crate) fn passed_on(&self, bid: u64) -> u64 {
        self.tax().passed_on(bid as usize) as u64
    }
}

impl FromStr for BidRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<BidRule, Error> {
        let refuse = |why: &str| Error::bad_input(format!("the rule {} {why}", quoted(text)));
        let word = text.trim().to_ascii_lowercase();
        let (number, whole) =
            word.strip_suffix('%').map_or((&*word, 1u8), |percent| (percent, 100));
        let tax = match (word.as_str(), read_number(number, MAX_TAX)) {
            ("poorman", _) => return Ok(BidRule::POORMAN),
            ("richman", _) => return Ok(BidRule::RICHMAN),
            _ if word.len() > MAX_TAX => {
                return Err(refuse(&format!("is longer than {MAX_TAX} characters")));
            }
            (_, Err(NumberError::DecimalComma)) => {
                return Err(refuse("has a decimal comma; write a point, as in 0.25"));
            }
            (_, number) => number.ok().map(|number| number / UBig::from(whole)),
        };
        tax.filter(|tax| (RBig::ZERO..=RBig::ONE).contains(tax)).map(BidRule).ok_or_else(|| {
            refuse("is not poorman, richman, or a tax from 0 to 1 such as 0.25, 1/4 or 25%")
        })
    }
}

impl<'de> Deserialize<'de> for BidRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<BidRule, D::Error> {
        crate::options::parsed(deserializer)
    }
}

impl fmt::Display for BidRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            tax if tax.is_one() => f.pad("poorman"),
            tax if tax.is_zero() => f.pad("richman"),
            tax => f.pad(&tax.to_string()),
        }
    }
}

/// What the winner of an auction gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BidMode {
    /// Turns go as the rules say, and he chooses the move, whoever's turn it is.
    Control,
    /// He chooses which side moves, and that side makes a move of its own.
    Own,
}

/// What the first player must achieve. The second wants to stop him.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BidGoal {
    /// A win. A draw or endless play counts against him.
    Win,
    /// A win, a draw or endless play.
    Draw,
}

/// The whole coins that each player holds. It reads from `A:B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidMoney {
    /// The first player's coins.
    pub first: u64,
    /// The second player's coins.
    pub second: u64,
    /// Who holds the marker. He wins a tied auction, and then hands it over.
    pub marker: Player,
}

impl BidMoney {
    /// These purses, with the marker in the first player's hands.
    pub fn new(first: u64, second: u64) -> BidMoney {
        BidMoney { first, second, marker: Player::First }
    }
}

impl FromStr for BidMoney {
    type Err = Error;

    fn from_str(text: &str) -> Result<BidMoney, Error> {
        let coins = |text: &str| text.trim().parse().ok();
        let money =
            text.split_once(':').and_then(|(a, b)| Some(BidMoney::new(coins(a)?, coins(b)?)));
        money.ok_or_else(|| {
            Error::bad_input(format!(
                "the money {} is not X's coins and O's, as two whole numbers below 2⁶⁴ such as 30:70",
                quoted(text)
            ))
        })
    }
}

impl<'de> Deserialize<'de> for BidMoney {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<BidMoney, D::Error> {
        crate::options::parsed(deserializer)
    }
}

/// What to ask of [`Game::bid`](crate::Game::bid).
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BidOptions {
    /// Who gets a winning bid: the bank (poorman, the default), the opponent (richman), or the bank
    /// this part of it, such as 0.25 or 1/4.
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            value_name = "poorman|richman|TAX",
            default_value = "poorman",
            hide_default_value = true,
            allow_hyphen_values = true
        )
    )]
    pub rule: BidRule,
    /// What the winner of an auction gets. The default is control.
    #[cfg_attr(
        feature = "clap",
        arg(long, ignore_case = true, default_value = "control", hide_default_value = true)
    )]
    pub mode: BidMode,
    /// What X must achieve. The default is a win.
    #[cfg_attr(
        feature = "clap",
        arg(long, ignore_case = true, default_value = "win", hide_default_value = true)
    )]
    pub goal: BidGoal,
    /// X's coins and O's, such as 30:70, to be told who prevails and what to bid in coins.
    #[cfg_attr(feature = "clap", arg(long, value_name = "A:B", allow_hyphen_values = true))]
    pub money: Option<BidMoney>,
    /// Asks for the pruned tree, to this depth in auctions: at most 12.
    #[cfg_attr(
        feature = "clap",
        arg(
            id = "depth",
            long = "depth",
            value_name = "N",
            allow_negative_numbers = true,
            help = "The auctions to follow in the tree, at most 12 [default: 4]"
        )
    )]
    #[serde(rename = "depth")]
    pub tree: Option<u32>,
    /// Whether to look for exact fractions as well as bounds. It does by default.
    #[cfg_attr(feature = "clap", arg(long = "bounds", action = clap::ArgAction::SetFalse, help = "Give bounds only, without looking for exact fractions"))]
    #[serde(rename = "bounds", deserialize_with = "crate::options::negated")]
    pub fractions: bool,
    /// Multiplies the limits on the work for fractions, loops and whole coins: 1 to 1,000,000.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "N", allow_negative_numbers = true, default_value = "1")
    )]
    pub effort: u32,
}

impl Default for BidOptions {
    fn default() -> BidOptions {
        BidOptions {
            rule: BidRule::POORMAN,
            mode: BidMode::Control,
            goal: BidGoal::Win,
            money: None,
            tree: None,
            fractions: true,
            effort: 1,
        }
    }
}

impl BidOptions {
    pub(super) fn check(&self) -> Result<(), Error> {
        let why = match (self.tree, self.effort) {
            (Some(depth), _) if depth > MAX_TREE => {
                format!("the tree's depth must be at most {MAX_TREE}, not {depth}")
            }
            (_, 1..=GREATEST_EFFORT) => return Ok(()),
            (_, effort) => format!("the effort must be 1 to {GREATEST_EFFORT}, not {effort}"),
        };
        Err(Error::bad_input(why))
    }
}
