//! What `payola` reports. Bids and costs are in pieces of silver, and are `None` where a plan has no
//! bid that breaks even.

use serde::Serialize;

use super::position::DiplomacyPosition;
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

/// The advice for a file of theatres, or for a position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PayolaAdvice {
    /// Each theatre, in the file's order. From a position, the defences come first.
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
    /// What the theatres against each opponent would cost in each posture toward him.
    pub postures: Vec<PostureCosts>,
    /// The position, if one was given.
    pub position: Option<DiplomacyPosition>,
    /// Each centre that is at stake in it: the defences from the dearest, and then the attacks from
    /// the one that gains most.
    pub centres: Vec<CentreAdvice>,
    /// Our retreats, builds or removals, if it is the season for them. There are then no theatres.
    pub adjustments: Vec<AdjustmentAdvice>,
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
    /// The centres at stake, such as `Tun`, if the theatre was found on the map.
    pub centres: Vec<String>,
    /// The units that can reach them within the year, or that the plan may bid for.
    pub units: Vec<String>,
    /// False if it is too large to solve. Its plan still does what it says.
    pub exact: bool,
    /// No plan for this theatre costs less. It is `cost` if that is exact.
    pub low: Option<Exact>,
    /// The best plan costs no more. It is `cost`.
    pub high: Option<Exact>,
    /// The armies that could change the fight by a convoy, which the plan leaves out.
    pub convoys: Vec<String>,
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
    /// For a plan from a position, the orders of each set of units that wins. A sheet pays one set.
    pub orders: Vec<Vec<String>>,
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

/// The cost of the present plans against one opponent, at three values of α.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PostureCosts {
    /// The opponent.
    pub name: String,
    /// At 1.
    pub war: Option<Exact>,
    /// At 1/4.
    pub peace: Option<Exact>,
    /// At -1/4.
    pub alliance: Option<Exact>,
}

/// The fight for one centre, if it had all the units to itself.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CentreAdvice {
    /// The centre.
    pub name: String,
    /// Whether we would take it or hold it.
    pub kind: TheatreKind,
    /// Whom we would fight.
    pub opponent: String,
    /// What it costs to end the year without it.
    pub stake: Exact,
    /// What the fight costs.
    pub cost: Option<Exact>,
    /// This season's total.
    pub bid: Option<Exact>,
    /// Whether no plan costs less.
    pub exact: bool,
    /// The theatre that has it. An attack has none if it is hopeless, or its units do better elsewhere.
    pub theatre: Option<String>,
}

/// One retreat, build or removal.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AdjustmentAdvice {
    /// The order to send.
    pub order: String,
    /// All that were weighed, from the best.
    pub choices: Vec<AdjustmentChoice>,
}

/// An order that could be given instead.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AdjustmentChoice {
    /// The order.
    pub order: String,
    /// How much more the fights that follow it cost than those that follow the best.
    pub extra_cost: Exact,
}
