//! How often to play a move.

use std::fmt;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Serialize, Serializer};
use zermelo_equilibrium::Share;

use crate::Exact;

/// An exact probability, or the freedom to choose one. It prints, and serialises, as `1/13`, as
/// `0.077` if [decimals](crate::ProperOptions::decimals) were asked for, or as `*` where any mix
/// of the moves so marked is proper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probability {
    fraction: Option<RBig>,
    decimals: Option<u8>,
}

impl Probability {
    pub(super) fn new(fraction: RBig, decimals: Option<u8>) -> Probability {
        Probability { fraction: Some(fraction), decimals }
    }

    /// The probability of a move, if the strategy has it.
    pub(super) fn of(share: Share, decimals: Option<u8>) -> Option<Probability> {
        match share {
            Share::Exactly(fraction) => Some(Probability::new(fraction, decimals)),
            Share::Any => Some(Probability { fraction: None, decimals }),
            Share::Mistake | Share::SameAs(_) => None,
        }
    }

    pub(super) fn rounded(&self, decimals: u8) -> Probability {
        Probability { decimals: Some(decimals), ..self.clone() }
    }

    /// The fraction, unless any mix will do.
    pub fn exact(&self) -> Option<Exact> {
        self.fraction.clone().map(Exact::new)
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.fraction, self.decimals.map(usize::from)) {
            (None, _) => f.pad("*"),
            (Some(fraction), None) => f.pad(&fraction.to_string()),
            (Some(fraction), Some(places)) => {
                let units = (fraction * IBig::from(10).pow(places)).round().to_string();
                let digits = format!("{units:0>width$}", width = places + 1);
                let (whole, rest) = digits.split_at(digits.len() - places);
                f.pad(format!("{whole}.{rest}").trim_end_matches('.'))
            }
        }
    }
}

impl Serialize for Probability {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
