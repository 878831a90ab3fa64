//! The bids that break even: winning an auction and losing it then cost the same.

use dashu_ratio::RBig;

use crate::plan::Plan;
use crate::tally::Tally;
use crate::theatre::Attitude;

/// What the cost of an outcome is reckoned by.
#[derive(Clone)]
pub struct Terms {
    /// What losing costs.
    pub stake: RBig,
    /// k = αβ: what we gain for each piece of a bid that the opponent has to beat.
    pub gain: RBig,
    /// What each piece of our own silver costs us: 1, unless the balance is short.
    pub premium: RBig,
}

impl Terms {
    /// The terms when silver is not short.
    pub fn new(stake: &RBig, attitude: &Attitude) -> Terms {
        let gain = &attitude.satisfaction * &attitude.overbid;
        Terms { stake: stake.clone(), gain, premium: RBig::ONE }
    }
}

/// A plan with its bids.
pub struct Priced<'a> {
    /// What it costs from here, however the auctions go.
    pub cost: RBig,
    /// This season's auction, unless the fight is over.
    pub auction: Option<Box<Auction<'a>>>,
}

/// One season of a priced plan.
pub struct Auction<'a> {
    /// The units to control.
    pub tally: &'a Tally,
    /// The total to bid for them.
    pub bid: RBig,
    /// What follows if we control them.
    pub won: Priced<'a>,
    /// What follows if we don't.
    pub lost: Priced<'a>,
}

/// A tally for which 1 + kρ ≤ 0. The opponent's spending pains us so much that losing the auction
/// costs more than winning it at every bid.
#[derive(Debug)]
pub struct NoBreakEven<'a>(pub &'a Tally);

/// Works back from the endings of a plan.
pub fn price<'a>(plan: &'a Plan, terms: &Terms) -> Result<Priced<'a>, NoBreakEven<'a>> {
    let ending = |cost: &RBig| Ok(Priced { cost: cost.clone(), auction: None });
    let (tally, won, lost) = match plan {
        Plan::Win => return ending(&RBig::ZERO),
        Plan::Lose => return ending(&terms.stake),
        Plan::Cost(cost) => return ending(cost),
        Plan::If { tally, won, lost } => (tally, price(won, terms)?, price(lost, terms)?),
    };
    let slope = &terms.premium + &terms.gain * tally.leverage();
    let (bid, cost) = if lost.cost <= won.cost {
        (RBig::ZERO, lost.cost.clone())
    } else if slope > RBig::ZERO {
        let bid = (&lost.cost - &won.cost) / slope;
        let cost = &won.cost + &terms.premium * &bid;
        (bid, cost)
    } else {
        return Err(NoBreakEven(tally));
    };
    Ok(Priced { cost, auction: Some(Box::new(Auction { tally, bid, won, lost })) })
}

impl Priced<'_> {
    /// This season's total.
    pub fn bid(&self) -> RBig {
        self.auction.as_ref().map_or(RBig::ZERO, |auction| auction.bid.clone())
    }

    /// The most silver that following the plan can take.
    pub fn most_spent(&self) -> RBig {
        let Some(Auction { tally, bid, won, lost }) = self.auction.as_deref() else {
            return RBig::ZERO;
        };
        (bid + won.most_spent()).max(bid * tally.paid_in_defeat() + lost.most_spent())
    }
}
