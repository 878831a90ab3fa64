//! Plans: the tally of each season, and what follows it.

use std::fmt;

use dashu_ratio::RBig;

use crate::tally::{Tally, Unit};

/// How a theatre can go from here.
#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    /// We have the stake.
    Win,
    /// We lose it.
    Lose,
    /// The fight ends at this cost.
    Cost(RBig),
    /// A season's auction.
    If {
        /// The units to control.
        tally: Tally,
        /// What follows if we do.
        won: Box<Plan>,
        /// What follows if we don't.
        lost: Box<Plan>,
    },
}

impl Plan {
    /// The same fight as the opponent sees it. An ending that costs us some part of our stake
    /// costs him the other part of his.
    #[must_use]
    pub fn opposed(&self, stake: &RBig, his_stake: &RBig) -> Plan {
        match self {
            Plan::Win => Plan::Lose,
            Plan::Lose => Plan::Win,
            Plan::Cost(cost) if stake.is_zero() => Plan::Cost(his_stake - cost),
            Plan::Cost(cost) => Plan::Cost(his_stake - cost * his_stake / stake),
            Plan::If { tally, won, lost } => Plan::If {
                tally: tally.opposed(),
                won: Box::new(lost.opposed(stake, his_stake)),
                lost: Box::new(won.opposed(stake, his_stake)),
            },
        }
    }

    /// The plan a season later. One that has ended stays as it is.
    pub fn after(&self, we_won: bool) -> &Plan {
        match self {
            Plan::If { won, .. } if we_won => won,
            Plan::If { lost, .. } => lost,
            _ => self,
        }
    }

    /// Whether any season needs the unit.
    pub fn names(&self, unit: &Unit) -> bool {
        let Plan::If { tally, won, lost } = self else { return false };
        tally.units().iter().any(|part| part.unit == unit) || won.names(unit) || lost.names(unit)
    }

    /// The tally, if it alone decides the stake.
    fn bare(&self) -> Option<&Tally> {
        match self {
            Plan::If { tally, won, lost } if (&**won, &**lost) == (&Plan::Win, &Plan::Lose) => {
                Some(tally)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |plan: &Plan| match (plan.bare(), plan) {
            (Some(tally), _) => tally.bracketed(),
            (None, Plan::If { .. }) => format!("({plan})"),
            _ => plan.to_string(),
        };
        match (self.bare(), self) {
            (Some(tally), _) => tally.fmt(f),
            (_, Plan::Win) => f.write_str("win"),
            (_, Plan::Lose) => f.write_str("lose"),
            (_, Plan::Cost(cost)) => cost.fmt(f),
            (_, Plan::If { tally, lost, .. }) if *tally == Tally::NOTHING => {
                write!(f, "wait, then {}", inner(lost))
            }
            (_, Plan::If { tally, won, lost }) => {
                write!(f, "if {tally} then {} else {}", inner(won), inner(lost))
            }
        }
    }
}
