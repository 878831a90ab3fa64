//! What `payola` reports. Bids and costs are in pieces of silver, and are `None` where a plan has no
//! bid that breaks even.

use serde::Serialize;

use crate::Exact;

/// How a season's auction went for the side whose plan it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SeasonResult {
    /// It controlled the units of its tally.
    Won,
    /// It didn't.
    Lost,
}

/// Who holds a theatre's stake now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TheatreKind {
    /// The opponent does.
    Attack,
    /// We do.
    Defence,
}

/// The advice for a file of theatres.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PayolaAdvice {
    /// Each theatre, in the file's order.
    pub theatres: Vec<TheatreAdvice>,
    /// The cost of them all.
    pub cost: Option<Exact>,
    /// This season's sheet, such as `2 : F Pie - Tus`, for the units whose offers the file gives.
    pub offers: Vec<String>,
    /// The silver offered this season, to all units.
    pub offered: Exact,
    /// What whole amounts add to the cost, at worst.
    pub rounding_cost: Exact,
    /// The seed of the secret splits.
    pub seed: u64,
    /// The totals against each opponent.
    pub opponents: Vec<OpponentTotal>,
    /// The attack that costs least.
    pub cheapest_to_take: Option<String>,
    /// The defence that costs most.
    pub dearest_to_hold: Option<String>,
    /// What the plans can spend.
    pub budget: Budget,
    /// The costs at each α, if a sweep was asked for.
    pub sweep: Vec<SweepRow>,
    /// What to check before sending the sheet.
    pub warnings: Vec<String>,
}

/// The advice for one theatre.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TheatreAdvice {
    /// The theatre.
    pub name: String,
    /// Whom we fight there.
    pub opponent: String,
    /// Who holds the stake.
    pub kind: TheatreKind,
    /// Our plan.
    #[serde(flatten)]
    pub ours: PricedPlan,
    /// The same fight as the opponent sees it.
    pub theirs: PricedPlan,
    /// What each unit is offered this season.
    pub offers: Vec<UnitOffer>,
    /// The ratio of the attacker's stake to the defender's that he must pass to take it, when both
    /// follow this advice. `None` if no ratio will do.
    pub stake_ratio: Option<Exact>,
    /// Our other plans.
    pub alternatives: Vec<PlanCost>,
    /// The cheapest of them, if it costs less than the plan.
    pub better_plan: Option<String>,
}

/// One side's plan, with its bids.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PricedPlan {
    /// The plan.
    pub plan: String,
    /// What losing costs.
    pub stake: Exact,
    /// α.
    pub satisfaction: Exact,
    /// β.
    pub overbid: Exact,
    /// What the side spends, less α times what the other spends, plus the stake if it loses.
    pub cost: Option<Exact>,
    /// This season's total.
    pub bid: Option<Exact>,
    /// The tally for which no bid breaks even, if there is one.
    pub no_break_even: Option<String>,
    /// Every auction that can arise, each before those that follow it.
    pub seasons: Vec<Season>,
}

/// One auction of a plan.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Season {
    /// How the earlier ones went.
    pub after: Vec<SeasonResult>,
    /// The units to control.
    pub tally: String,
    /// What the other side must spend to beat each piece of the bid.
    pub leverage: Exact,
    /// The total to bid.
    pub bid: Exact,
    /// The cost from here.
    pub cost: Exact,
    /// The bid, unit by unit.
    pub units: Vec<UnitBid>,
}

/// One unit's part of a bid.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct UnitBid {
    /// The unit.
    pub unit: String,
    /// Its part, or the most that it can be if `secret`.
    pub bid: Exact,
    /// Whether it shares the bid with others in a split that is drawn at random.
    pub secret: bool,
}

/// What one unit is offered this season.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct UnitOffer {
    /// The unit.
    pub unit: String,
    /// A whole amount above 0.
    pub amount: Exact,
    /// The line to send, if the file gives the unit's offer.
    pub offer: Option<String>,
}

/// The price of an alternative plan.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlanCost {
    /// Its name in the file.
    pub name: String,
    /// Its cost.
    pub cost: Option<Exact>,
    /// Its first season's total.
    pub bid: Option<Exact>,
}

/// The sum of the theatres against one opponent.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OpponentTotal {
    /// The opponent.
    pub name: String,
    /// Their cost to us.
    pub cost: Option<Exact>,
    /// Our bids this season.
    pub bid: Option<Exact>,
}

/// The costs if α had one value everywhere.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SweepRow {
    /// α.
    pub satisfaction: Exact,
    /// The cost of all theatres.
    pub cost: Option<Exact>,
    /// The totals against each opponent.
    pub opponents: Vec<OpponentTotal>,
}

/// What the plans can spend, beside the balance.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Budget {
    /// The most that the exact bids can take, however the auctions go.
    pub most_spent: Exact,
    /// The silver that we have, if the file says.
    pub balance: Option<Exact>,
    /// Whether it is less than `most_spent`. The sheet then keeps to `shares`.
    pub short: bool,
    /// What each piece of silver is reckoned to cost so that the balance lasts: 1 unless short.
    #[cfg_attr(test, schemars(with = "crate::schema::ExactOrInfinite"))]
    pub premium: Exact,
    /// What each theatre gets.
    pub shares: Vec<TheatreShare>,
}

/// One theatre's part of the balance.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TheatreShare {
    /// The theatre.
    pub name: String,
    /// The most that it may spend.
    pub silver: Exact,
    /// This season's total within that.
    pub bid: Exact,
}
