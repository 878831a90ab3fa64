//! Best play in one position, with money that divides and with whole coins.

use dashu_ratio::RBig;
use serde::Serialize;
use zermelo_bidding::{Advice, Auctions, CoinBid, Daughter, Prospect};

use super::BidMoney;
use crate::{Exact, Player};

/// Best play in one position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidAdvice {
    /// The position.
    pub position: String,
    /// The part of all the money that the first player must exceed, if it is known exactly.
    pub share: Option<Exact>,
    /// The second player prevails with more than this many times the first player's money. It is
    /// known when the share is.
    #[cfg_attr(test, schemars(with = "Option<crate::schema::ExactOrInfinite>"))]
    pub ratio: Option<Exact>,
    /// The share is proved to be at least this.
    pub low: f64,
    /// The share is proved to be at most this.
    pub high: f64,
    /// The bids, as parts of each player's own account, unless this is an honorary leaf.
    pub bids: Option<BidPair<f64>>,
    /// What each player should choose on winning the auction, unless the game is over.
    pub moves: Option<BidPair<BidMove>>,
    /// At an honorary leaf, where the share is 0 or 1, the player who prevails.
    pub decided: Option<Player>,
    /// Whether the bounds are too loose for the bids and the moves to be trusted.
    pub rough: bool,
}

/// One thing for each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
#[cfg_attr(test, schemars(rename = "BidPair_{T}"))]
pub struct BidPair<T> {
    /// X's.
    pub first: T,
    /// O's.
    pub second: T,
}

/// What the winner of an auction chooses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidMove {
    /// The side that moves.
    pub mover: Player,
    /// The move. If the opponent is told to move in `own` mode, it is his best, or none if he has none.
    #[serde(rename = "move")]
    pub name: Option<String>,
    /// The position after it.
    pub position: String,
}

/// How the game stands with given purses.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidProspect {
    /// The purses.
    pub purses: BidMoney,
    /// Whether the game in whole coins was solved. If not, all of this is approximate: it is
    /// rounded from the game in which money divides without end.
    pub exact: bool,
    /// Who can force his goal. It is none if neither can, or if the approximation can't tell.
    pub prevails: Option<Player>,
    /// The bids. If the game was solved, only the player who prevails has one.
    pub bids: BidPair<Option<BidCoins>>,
}

/// A bid in whole coins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidCoins {
    /// The bid.
    pub coins: u64,
    /// What to choose on winning with it.
    pub choice: BidMove,
    /// In `own` mode, the move to make on losing the auction and being told to move, if not `choice`.
    pub if_told: Option<BidMove>,
    /// What to do instead after a tie, if the marker's changing hands calls for something else.
    pub after_tie: Option<BidMove>,
}

impl<T> BidPair<T> {
    fn of([first, second]: [T; 2]) -> BidPair<T> {
        BidPair { first, second }
    }
}

impl BidAdvice {
    pub(super) fn new(auctions: &Auctions, key: &[u64], advice: Advice) -> BidAdvice {
        let ratio = |share: &RBig| {
            if share.is_zero() {
                Exact::INFINITY
            } else {
                Exact::new(RBig::ONE / share - RBig::ONE)
            }
        };
        let moves = advice.choices.map(|both| both.map(|choice| BidMove::new(auctions, choice)));
        BidAdvice {
            position: auctions.rules().position_text(key),
            ratio: advice.share.exact.as_ref().map(ratio),
            share: advice.share.exact.map(Exact::new),
            low: advice.share.low,
            high: advice.share.high,
            bids: advice.bids.map(BidPair::of),
            moves: moves.map(BidPair::of),
            decided: advice.decided.map(Player::of),
            rough: advice.rough,
        }
    }
}

impl BidMove {
    pub(super) fn new(auctions: &Auctions, choice: Daughter) -> BidMove {
        let position = auctions.rules().position_text(&choice.key);
        BidMove { mover: Player::of(choice.mover), name: choice.name, position }
    }
}

impl BidProspect {
    pub(super) fn new(auctions: &Auctions, purses: BidMoney, found: Prospect) -> BidProspect {
        let in_coins = |bid: CoinBid| BidCoins {
            coins: bid.coins,
            choice: BidMove::new(auctions, bid.choice),
            if_told: bid.if_told.map(|choice| BidMove::new(auctions, choice)),
            after_tie: bid.after_tie.map(|choice| BidMove::new(auctions, choice)),
        };
        BidProspect {
            purses,
            exact: found.exact,
            prevails: found.prevails.map(Player::of),
            bids: BidPair::of(found.bids.map(|bid| bid.map(in_coins))),
        }
    }
}
