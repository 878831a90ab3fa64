//! The record of a game on a sum. Every amount is from the Left player's side.

use serde::Serialize;

use super::Contestant;
use crate::{Exact, Komaster, Role};

/// The record of one game, so far.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ledger {
    /// The economic value: the sum of the means, each negated if the Right player has bought its
    /// role of Left.
    pub forecast: Exact,
    /// Once the game is over: the Left player's wealth, without the price of the roles.
    pub result: Option<Exact>,
    /// The taxes that he has received, less those that he has paid.
    pub taxes: Exact,
    /// What he has received for roles, less what he has paid.
    pub roles: Exact,
    /// The Left player.
    pub left: Contestant,
    /// The Right player.
    pub right: Contestant,
    /// The role that wins every ko, if there is one.
    pub komaster: Option<Komaster>,
    /// If there is a ko: whether the mean of some part depends on the komaster.
    pub hyperactive: Option<bool>,
    /// Whether a part's figures rest on a move that was barred for closing a cycle longer than a ko.
    /// Only Go bars moves.
    pub barred: bool,
    /// The parts at the start. Elsewhere they are known by their numbers, from 1.
    pub parts: Vec<LedgerPart>,
    /// In alternating play, what was known before the first move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ordinary: Option<OrdinaryPlay>,
    /// What happened, in order.
    pub log: Vec<LedgerEntry>,
    /// The same game with Right as komaster, if it is hyperactive and none was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_komaster: Option<Box<Ledger>>,
}

/// A part of the sum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LedgerPart {
    /// Its position.
    pub game: String,
    /// Its board, if it has one, as lines.
    #[serde(skip)]
    pub drawing: Option<String>,
    /// The player who holds its role of Left.
    pub left: Role,
    /// Its mean, for that role.
    pub mean: Exact,
    /// Its initial temperature.
    pub temperature: Exact,
}

/// A move in one part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PartMove {
    /// The part's number, from 1.
    pub part: usize,
    /// The move's notation on a board, or else the position that it leads to.
    #[serde(rename = "move")]
    pub name: String,
}

/// The prospects of the side to move in alternating play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OrdinaryPlay {
    /// Who is to move.
    pub mover: Role,
    /// The sum of the means, and half the greatest temperature for the mover.
    pub forecast: Exact,
    /// Without ko the exact result is within this much of the forecast.
    pub error_bound: Exact,
    /// The result of perfect play, if the sum is small enough to solve.
    pub exact: Option<Exact>,
    /// A move that gets it.
    pub best: Option<PartMove>,
    /// What each strategy would play.
    pub advice: Vec<StrategyAdvice>,
}

/// One strategy's choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StrategyAdvice {
    /// The strategy.
    pub strategy: Contestant,
    /// Its move; `None` is a pass.
    pub choice: Option<PartMove>,
    /// The result of perfect play after that move, if the sum is small enough to solve.
    pub exact: Option<Exact>,
}

/// One line of the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum LedgerEntry {
    /// The sale of a part's role of Left.
    #[non_exhaustive]
    Role {
        /// The part's number.
        part: usize,
        /// The Left player's bid.
        left_bid: Exact,
        /// The Right player's.
        right_bid: Exact,
        /// Who takes the role.
        buyer: Role,
        /// What the Left player gets.
        payment: Exact,
    },
    /// An auction for the tax. If nobody bids, the game is over.
    #[non_exhaustive]
    Auction {
        /// The Left player's bid, if any.
        left_bid: Option<Exact>,
        /// The Right player's.
        right_bid: Option<Exact>,
        /// The new tax.
        tax: Option<Exact>,
        /// Who must move.
        mover: Option<Role>,
    },
    /// The forecast of the board's final count, were play to alternate without tax from here. It
    /// is made at the start and at each drop, until it is exact.
    #[non_exhaustive]
    Forecast {
        /// The greatest temperature.
        temperature: Exact,
        /// The sum of the means, and half that temperature for the player to move.
        forecast: Exact,
        /// Without ko the true count is within this much of it.
        error_bound: Exact,
    },
    /// A move.
    #[non_exhaustive]
    Move {
        /// Who makes it.
        player: Role,
        /// The part and the move.
        #[serde(flatten)]
        choice: PartMove,
        /// Whether it takes a ko.
        ko: bool,
        /// Whether it is the komaster's forced follow-up.
        forced: bool,
        /// The part's mean before it.
        mean_before: Exact,
        /// The part's temperature before it.
        temperature_before: Exact,
        /// The part's mean after it.
        mean: Exact,
        /// The part's temperature after it.
        temperature: Exact,
        /// What the Left player gets in tax.
        payment: Exact,
        /// His taxes so far, and the sum of the means.
        wealth: Exact,
    },
    /// A pass.
    #[non_exhaustive]
    Pass {
        /// Who passes.
        player: Role,
    },
}
