//! A plan as the search leaves it, before it is put in exact numbers.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::outline::Outline;
use crate::board::{Order, Province, Provinces};
use crate::plan::Plan;
use crate::tally::Tally;

pub enum Draft {
    /// The year ends, and these centres are not ours.
    Ends(Provinces),
    /// A season in which each of `ways` is the orders of a coalition that wins.
    Auction { ways: Vec<Vec<Order>>, won: Rc<Draft>, lost: Rc<Draft> },
    /// A spring in which no bid helps.
    Wait(Rc<Draft>),
    /// A fall that is known only in outline.
    Outline(Province, Outline),
}

impl Draft {
    /// The same, for a spring whose quote has no coalition.
    pub fn after_waiting(self: Rc<Draft>) -> Rc<Draft> {
        if self.endings().len() == 1 { self } else { Rc::new(Draft::Wait(self)) }
    }

    /// The centres that are not ours, at each end of the plan.
    pub fn endings(&self) -> Vec<Provinces> {
        match self {
            Draft::Ends(centres) => vec![*centres],
            Draft::Auction { won, lost, .. } => [won.endings(), lost.endings()].concat(),
            Draft::Wait(fall) => fall.endings(),
            Draft::Outline(centre, _) => vec![0, centre.bit()],
        }
    }

    /// The plan, in which to end without some centres costs `loss`, and `stake` at worst.
    pub fn plan(&self, loss: &dyn Fn(Provinces) -> RBig, stake: &RBig) -> Plan {
        let auction = |tally, won: &Draft, lost: &Draft| Plan::If {
            tally,
            won: Box::new(won.plan(loss, stake)),
            lost: Box::new(lost.plan(loss, stake)),
        };
        match self {
            Draft::Ends(centres) => match loss(*centres) {
                cost if cost.is_zero() => Plan::Win,
                cost if cost == *stake => Plan::Lose,
                cost => Plan::Cost(cost),
            },
            Draft::Auction { ways, won, lost } => auction(Tally::of_orders(ways), won, lost),
            Draft::Wait(fall) => auction(Tally::NOTHING, fall, fall),
            Draft::Outline(centre, outline) => {
                auction(outline.tally(), &Draft::Ends(0), &Draft::Ends(centre.bit()))
            }
        }
    }
}
