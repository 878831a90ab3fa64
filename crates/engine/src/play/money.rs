//! A game in which each move is auctioned, for whole coins.

use std::fmt;

use serde::Serialize;

use super::{Scoresheet, Sheet};
use crate::{
    BidMode, BidMoney, BidOptions, BidPair, BidReport, Error, Game, Player, Resources, Setup,
};

/// The coins that each player starts with, if none are given.
const PURSE: u64 = 100;

/// How an auction went.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Auction {
    /// The bids.
    pub bids: BidPair<u64>,
    /// Who has paid, and chooses the move. In a tie it is he who held the marker.
    pub winner: Player,
}

/// A game for money in progress. An [`auction`](BiddingMatch::auction) comes before each move.
pub struct BiddingMatch {
    sheet: Sheet,
    options: BidOptions,
    resources: Resources,
    /// The purses before the auction for each move, up to the next.
    purses: Vec<BidMoney>,
    /// The auction for the next move, if it has been held, and the purses after it.
    held: Option<(Auction, BidMoney)>,
    advice: Option<BidReport>,
}

impl Game {
    /// Starts a game in which the higher bidder chooses each move, whoever's turn it is. The purses
    /// are those of the options, or else 100 coins each. The mode must be control.
    ///
    /// ```
    /// use zermelo::{BidOptions, Game, Player, Resources, Setup};
    ///
    /// let (game, mut options) = (Game::new("tictactoe")?, BidOptions::default());
    /// options.money = Some("30:70".parse()?);
    /// let puzzle = Setup::position(".OX/.XO/...");
    /// let mut play = game.play_for_money(&puzzle, &options, &Resources::default())?;
    /// assert_eq!(play.auction(None, Some(0))?.winner, Player::First);
    /// assert_eq!(play.reply()?, "a1");
    /// assert_eq!(play.scoresheet().winner, Some(Player::First));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn play_for_money(
        &self,
        setup: &Setup,
        options: &BidOptions,
        resources: &Resources,
    ) -> Result<BiddingMatch, Error> {
        let money = options.money.unwrap_or(BidMoney::new(PURSE, PURSE));
        if options.mode != BidMode::Control {
            return Err(Error::bad_input("a game for money is played in control mode only"));
        } else if money.first.checked_add(money.second).is_none() {
            return Err(Error::bad_input("the two purses must add up to less than 2⁶⁴"));
        }
        let mut play = BiddingMatch {
            sheet: Sheet::new(self, setup)?,
            options: BidOptions { tree: None, ..options.clone() },
            resources: resources.clone(),
            purses: vec![money],
            held: None,
            advice: None,
        };
        play.hint()?;
        Ok(play)
    }
}

fn side<T>(pair: BidPair<T>, player: Player) -> T {
    if player == Player::First { pair.first } else { pair.second }
}

impl BiddingMatch {
    /// The moves so far, the purses, and how the game stands.
    pub fn scoresheet(&self) -> Scoresheet {
        let money = self.held.map_or(self.before(), |(_, after)| after);
        Scoresheet { money: Some(money), ..self.sheet.report() }
    }

    /// The legal moves, unless there are over 100,000.
    pub fn legal_moves(&self) -> Result<Vec<String>, Error> {
        self.sheet.legal_moves()
    }

    /// Who is to choose the next move, if its auction has been held.
    pub fn chooser(&self) -> Option<Player> {
        self.held.map(|(auction, _)| auction.winner)
    }

    fn before(&self) -> BidMoney {
        self.purses[self.sheet.plies()]
    }

    /// How the game stood before the auction for the next move.
    pub fn hint(&mut self) -> Result<&BidReport, Error> {
        let advice = match self.advice.take() {
            Some(advice) => advice,
            None => {
                let options = BidOptions { money: Some(self.before()), ..self.options.clone() };
                self.sheet.game.bid(&self.sheet.setup(), &options, &self.resources)?
            }
        };
        Ok(self.advice.insert(advice))
    }

    /// What the computer would bid for a player, and the move that it would then choose. One who
    /// can force nothing bids as if money were divisible, and hopes for a mistake.
    pub fn plan(&mut self, player: Player) -> Result<(u64, String), Error> {
        self.sheet.check_open()?;
        let BidMoney { first, second, .. } = self.before();
        let purse = side(BidPair { first, second }, player);
        let tied = self.held.is_some_and(|(Auction { bids, .. }, _)| bids.first == bids.second);
        let BidReport { advice, money, .. } = self.hint()?;
        let (coins, choice) = match money.as_ref().and_then(|it| side(it.bids.clone(), player)) {
            Some(bid) => (bid.coins, Some(bid.after_tie.filter(|_| tied).unwrap_or(bid.choice))),
            None => {
                let part = advice.bids.map_or(0.0, |bids| side(bids, player));
                let choice = advice.moves.clone().map(|moves| side(moves, player));
                (((part * purse as f64).round() as u64).min(purse), choice)
            }
        };
        Ok((coins, choice.and_then(|choice| choice.name).unwrap_or_default()))
    }

    /// Holds the auction for the next move. The computer bids for a side whose bid is `None`,
    /// without seeing the other's.
    pub fn auction(&mut self, first: Option<u64>, second: Option<u64>) -> Result<Auction, Error> {
        self.sheet.check_open()?;
        if self.held.is_some() {
            return Err(Error::bad_input("the auction is over, and its winner must choose a move"));
        }
        let mut money = self.before();
        let mut bid = |given: Option<u64>, player, letter, purse: u64| match given {
            Some(coins) if coins > purse => {
                Err(Error::bad_input(format!("{letter} has only {purse}, and can't bid {coins}")))
            }
            Some(coins) => Ok(coins),
            None => self.plan(player).map(|(coins, _)| coins),
        };
        let first = bid(first, Player::First, 'X', money.first)?;
        let second = bid(second, Player::Second, 'O', money.second)?;
        let first_wins = first > second || first == second && money.marker == Player::First;
        let (winner, loser, payer, payee) = if first_wins {
            (Player::First, Player::Second, &mut money.first, &mut money.second)
        } else {
            (Player::Second, Player::First, &mut money.second, &mut money.first)
        };
        *payer -= first.max(second);
        *payee += self.options.rule.passed_on(first.max(second));
        if first == second {
            money.marker = loser;
        }
        let auction = Auction { bids: BidPair { first, second }, winner };
        self.held = Some((auction, money));
        Ok(auction)
    }

    fn sold(&self) -> Result<(Auction, BidMoney), Error> {
        self.sheet.check_open()?;
        self.held.ok_or_else(|| Error::bad_input("the move has not been auctioned yet"))
    }

    /// Makes the move that the winner of the auction chooses.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let (_, money) = self.sold()?;
        self.sheet.play(text)?;
        self.purses.push(money);
        (self.held, self.advice) = (None, None);
        Ok(())
    }

    /// Has the computer choose the move for the winner of the auction, and gives its name.
    pub fn reply(&mut self) -> Result<String, Error> {
        let (_, name) = self.plan(self.sold()?.0.winner)?;
        self.play(&name)?;
        Ok(name)
    }

    /// Goes back to before the last auction, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        if self.held.take().is_some() {
            return true;
        }
        let undone = self.sheet.undo();
        if undone {
            self.purses.pop();
            self.advice = None;
        }
        undone
    }
}

impl fmt::Debug for BiddingMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BiddingMatch").field(&self.scoresheet()).finish()
    }
}
