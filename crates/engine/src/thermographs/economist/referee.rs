//! Runs a game, asks the strategies for their bids and moves, and keeps the ledger.

use zermelo_thermography::economist::{Board, Move, Play, Solver, Strategy, Turn};
use zermelo_thermography::{Rational, Side};

use super::super::names::Parts;
use super::super::{calculator, exact, komaster_of};
use super::setup::Setup;
use super::*;
use crate::{ErrorKind, Stop};

/// The referee of one game, in which either player may be a person.
///
/// ```
/// use zermelo::{Contestant, EconomistOptions, RefereeTopic, Referee, Resources};
///
/// let mut options = EconomistOptions::default();
/// options.left = Contestant::Human;
/// let mut referee = Referee::new("{4|0}", &options, &Resources::default())?;
/// let mut answers = ["3", "1"].into_iter();
/// while let Some(question) = referee.question()? {
///     referee.answer(match question.topic {
///         RefereeTopic::Role { .. } => "auto",
///         _ => answers.next().unwrap_or("pass"),
///     })?;
/// }
/// // The move was worth a tax of 2, and cost 3.
/// assert_eq!((referee.ledger().forecast.clone(), referee.ledger().result.clone()), (2.into(), Some(1.into())));
/// # Ok::<(), zermelo::Error>(())
/// ```
pub struct Referee {
    pub(super) board: Board<Parts>,
    pub(super) play: Play,
    /// How many of the parts' roles are sold.
    pub(super) sold: usize,
    /// The Left player's sealed bid, while the Right player is asked for his.
    sealed: Option<Option<Rational>>,
    /// Who decides for each player, unless a person does.
    pub(super) strategies: [Option<Strategy>; 2],
    roles: Rational,
    forecast_is_exact: bool,
    pub(super) solver: Solver,
    ledger: Ledger,
    stop: Stop,
}

/// A bid, a move or a pass.
pub(super) enum Decision {
    Bid(Option<Rational>),
    Move(Option<(usize, Move)>),
}

impl Referee {
    /// Sets out the parts of an expression.
    pub fn new(
        expression: &str,
        options: &EconomistOptions,
        resources: &Resources,
    ) -> Result<Referee, Error> {
        let komaster = options.komaster.map_or(Side::Left, Komaster::side);
        let Setup { mut board, spots, texts, hyperactive, context } =
            Setup::new(&mut calculator(options.no_files, resources)?, expression, komaster)?;
        let play = match options.alternate {
            Some(first) => Play::alternating(&mut board, &spots, first.side()),
            None => Play::economic(&spots),
        };
        let ledger = Ledger {
            forecast: exact(&play.mean(&mut board)),
            result: None,
            taxes: 0.into(),
            roles: 0.into(),
            left: options.left,
            right: options.right,
            komaster: hyperactive.map(|_| komaster_of(komaster)),
            hyperactive,
            barred: spots.iter().any(|&spot| board.rests_on_bar(spot)),
            parts: Vec::new(),
            ordinary: None,
            log: Vec::new(),
            right_komaster: None,
        };
        let sold = if options.alternate.is_some() { spots.len() } else { 0 };
        let (solver, stop) = (Solver::new(context), resources.stop.clone());
        let mut referee = Referee {
            board,
            play,
            sold,
            sealed: None,
            strategies: [options.left, options.right].map(Contestant::strategy),
            roles: Rational::ZERO,
            forecast_is_exact: false,
            solver,
            ledger,
            stop,
        };
        let parts = referee.parts().into_iter().zip(texts);
        referee.ledger.parts = parts.map(|(part, game)| LedgerPart { game, ..part }).collect();
        if let Some(first) = options.alternate {
            referee.ledger.ordinary = Some(referee.prospects(first.side()));
            referee.log_forecast();
        }
        Ok(referee)
    }

    /// The record so far.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub(super) fn into_ledger(self) -> Ledger {
        self.ledger
    }

    /// Lets the strategies play until a person must answer. `None` means that the game is over.
    pub fn question(&mut self) -> Result<Option<RefereeQuestion>, Error> {
        while let Some(player) = self.waiting_for() {
            if self.stop.is_requested() {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            let Some(strategy) = self.strategies[player as usize] else {
                return Ok(Some(self.ask(player)));
            };
            let decision = self.decide(strategy, player);
            self.apply(player, decision)?;
        }
        self.ledger.result = Some(exact(&self.play.result(&mut self.board)));
        Ok(None)
    }

    pub(super) fn waiting_for(&self) -> Option<Side> {
        match self.play.turn {
            Turn::Auction => Some(if self.sealed.is_none() { Side::Left } else { Side::Right }),
            Turn::Move(player) => Some(player),
            Turn::Over => None,
        }
    }

    pub(super) fn decide(&mut self, strategy: Strategy, player: Side) -> Decision {
        let (board, play) = (&mut self.board, &self.play);
        match (play.turn, play.parts.get(self.sold)) {
            (Turn::Auction, Some(part)) => Decision::Bid(Some(board.thermograph(part.spot).mean())),
            (Turn::Auction, None) => Decision::Bid(Strategy::bid(board, play, player)),
            _ => Decision::Move(strategy.choose(board, play)),
        }
    }

    pub(super) fn apply(&mut self, player: Side, decision: Decision) -> Result<(), Error> {
        match (decision, self.sealed.take()) {
            (Decision::Move(choice), _) => self.make(player, choice)?,
            (Decision::Bid(left), None) => self.sealed = Some(left),
            (Decision::Bid(Some(right)), Some(Some(left))) if self.sold < self.play.parts.len() => {
                self.sell_role([left, right]);
            }
            (Decision::Bid(right), Some(left)) => self.auction([left, right]),
        }
        Ok(())
    }

    fn sell_role(&mut self, bids: [Rational; 2]) {
        let [left_bid, right_bid] = bids.each_ref().map(exact);
        let payment = self.play.sell_role(self.sold, bids);
        let buyer = Role::of(self.play.parts[self.sold].left);
        (self.sold, self.roles) = (self.sold + 1, &self.roles + &payment);
        self.ledger.roles = exact(&self.roles);
        if buyer == Role::Right {
            self.ledger.parts[self.sold - 1].left = buyer;
            self.ledger.forecast = exact(&self.play.mean(&mut self.board));
        }
        let (part, payment) = (self.sold, exact(&payment));
        self.ledger.log.push(LedgerEntry::Role { part, left_bid, right_bid, buyer, payment });
    }

    fn auction(&mut self, bids: [Option<Rational>; 2]) {
        let [left_bid, right_bid] = bids.each_ref().map(|bid| bid.as_ref().map(exact));
        self.play.auction(bids);
        let (tax, mover) =
            (left_bid.clone().max(right_bid.clone()), self.waiting_for().map(Role::of));
        self.ledger.log.push(LedgerEntry::Auction { left_bid, right_bid, tax, mover });
        if mover.is_some() {
            self.log_forecast();
        }
    }

    fn log_forecast(&mut self) {
        let (forecast, bound) = self.play.forecast(&mut self.board);
        let was_exact = std::mem::replace(&mut self.forecast_is_exact, bound == Rational::ZERO);
        if was_exact && self.forecast_is_exact {
            return;
        }
        self.ledger.log.push(LedgerEntry::Forecast {
            temperature: exact(&self.play.temperature(&mut self.board)),
            forecast: exact(&forecast),
            error_bound: exact(&bound),
        });
    }

    fn make(&mut self, player: Side, choice: Option<(usize, Move)>) -> Result<(), Error> {
        let (before, mut after) = (self.play.clone(), self.play.clone());
        let made = after.make(&mut self.board, choice);
        self.board.tree().check()?;
        made.map_err(|cause| self.board.tree().explain(cause, Parts::name))?;
        let Some((index, chosen)) = choice else {
            self.play = after;
            self.ledger.log.push(LedgerEntry::Pass { player: Role::of(player) });
            return Ok(());
        };
        let choice = self.name(player, (index, chosen));
        let (mean_before, temperature_before) = self.figures(index);
        self.play = after;
        let (mean, temperature) = self.figures(index);
        let part = &before.parts[index];
        self.ledger.log.push(LedgerEntry::Move {
            player: Role::of(player),
            choice,
            ko: chosen.ko,
            forced: self.board.is_taken(part.spot) && part.role(player) == self.board.komaster(),
            mean_before,
            temperature_before,
            mean,
            temperature,
            payment: exact(&(&self.play.cash - &before.cash)),
            wealth: exact(&(self.play.mean(&mut self.board) + &self.play.cash)),
        });
        self.ledger.taxes = exact(&self.play.cash);
        if self.play.tax < before.tax && self.play.turn != Turn::Over {
            self.log_forecast();
        }
        Ok(())
    }

    /// A part's mean and temperature.
    pub(super) fn figures(&mut self, index: usize) -> (crate::Exact, crate::Exact) {
        let part = &self.play.parts[index];
        let thermograph = self.board.thermograph(part.spot);
        (exact(&(thermograph.mean() + part.banked)), exact(&thermograph.temperature()))
    }
}
