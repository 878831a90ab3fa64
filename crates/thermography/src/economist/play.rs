//! The referee: whose turn it is, what he may do, and who owes what.
//!
//! The two players are called Left and Right after the roles that they hold unless a bid for a
//! role goes the other way. Every sum of money is from the Left player's side.

use super::{Board, Move, Spot, Unsolved};
use crate::{Rational, Side, Tree};

/// How turns come and what they cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TurnRules {
    /// Auctions set a tax on each move, and play goes on down to integers.
    Economic,
    /// Turns alternate without tax, until every part is a number.
    Alternating,
}

/// One part of the sum, as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// Its position.
    pub spot: Spot,
    /// What its moves have banked, for the role of Left.
    pub banked: i64,
    /// The player who holds the role of Left in it.
    pub left: Side,
}

impl Part {
    /// The role that a player has in it; and likewise the player who has a role.
    pub fn role(&self, player: Side) -> Side {
        if player == self.left { Side::Left } else { Side::Right }
    }
}

/// What the referee is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Both players' bids for the tax.
    Auction,
    /// This player's move or pass.
    Move(Side),
    /// Nothing: the game is over.
    Over,
}

/// A bid that the rules don't allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    /// It is below −1.
    #[error("the lowest tax is -1")]
    TooLow,
    /// It isn't below this tax, at which both have passed.
    #[error("a new bid must be below the last tax, {0}")]
    TooHigh(Rational),
    /// The bidder would have no move to make.
    #[error("a bidder must move, and there is no move to make")]
    NoMove,
}

/// A game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Play {
    /// The rules.
    pub rules: TurnRules,
    /// The parts.
    pub parts: Vec<Part>,
    /// What comes next.
    pub turn: Turn,
    /// The tax, once there has been an auction. In alternating play, where nobody pays it, the
    /// lowest that the greatest temperature has been.
    pub tax: Option<Rational>,
    /// The taxes that the Left player has received, less those that he has paid.
    pub cash: Rational,
    /// The part of the last move, unless a pass or an auction has come since.
    pub last_part: Option<usize>,
    /// Who didn't make the last move, and so wins a tied auction.
    next: Side,
    passed: bool,
    has_bid: bool,
}

impl Play {
    /// The start of an Economist's game.
    pub fn economic(parts: &[Spot]) -> Play {
        Play {
            rules: TurnRules::Economic,
            parts: parts.iter().map(|&spot| Part { spot, banked: 0, left: Side::Left }).collect(),
            turn: Turn::Auction,
            tax: None,
            cash: Rational::ZERO,
            last_part: None,
            next: Side::Left,
            passed: false,
            has_bid: false,
        }
    }

    /// The start of ordinary play.
    pub fn alternating<T: Tree>(board: &mut Board<T>, parts: &[Spot], first: Side) -> Play {
        let (rules, turn) = (TurnRules::Alternating, Turn::Move(first));
        let mut play = Play { rules, turn, next: first, ..Play::economic(parts) };
        play.cool(board);
        play
    }

    /// Before the first auction, gives a part's role of Left to the higher bidder, or on a tie to
    /// the Left player. Returns what the Left player gets for it, which is kept out of `cash`.
    pub fn sell_role(&mut self, part: usize, [left, right]: [Rational; 2]) -> Rational {
        self.parts[part].left = if left >= right { Side::Left } else { Side::Right };
        if left >= right { -left } else { right }
    }

    /// Whether a player may bid this tax.
    pub fn check_bid<T: Tree>(
        &self,
        board: &mut Board<T>,
        player: Side,
        bid: &Rational,
    ) -> Result<(), Foul> {
        match &self.tax {
            _ if *bid < Rational::MINUS_ONE => Err(Foul::TooLow),
            Some(tax) if bid >= tax => Err(Foul::TooHigh(tax.clone())),
            _ if self.moves(board, player).is_empty() => Err(Foul::NoMove),
            _ => Ok(()),
        }
    }

    /// Holds an auction with two lawful bids. The higher stands, and its bidder must move.
    pub fn auction(&mut self, [left, right]: [Option<Rational>; 2]) {
        let bidder = match left.cmp(&right) {
            std::cmp::Ordering::Greater => Side::Left,
            std::cmp::Ordering::Less => Side::Right,
            std::cmp::Ordering::Equal => self.next,
        };
        self.turn = Turn::Over;
        if let Some(tax) = left.max(right) {
            (self.tax, self.turn) = (Some(tax), Turn::Move(bidder));
            (self.has_bid, self.passed) = (true, false);
        }
    }

    /// The part in which the komaster has taken a ko and owes the follow-up.
    pub fn open_ko<T: Tree>(&self, board: &Board<T>) -> Option<usize> {
        self.parts.iter().position(|part| board.is_taken(part.spot))
    }

    fn owes_follow_up<T: Tree>(&self, board: &Board<T>, player: Side) -> bool {
        self.open_ko(board).is_some_and(|ko| self.parts[ko].role(player) == board.komaster())
    }

    /// The one part in which a player may move, if he is held to one. The komaster must follow up.
    /// Under the Economist's rules the koloser too may only answer in the ko or pass: a threat
    /// elsewhere, which the komaster would be forbidden to answer, would win him any amount.
    pub fn held_to<T: Tree>(&self, board: &Board<T>, player: Side) -> Option<usize> {
        let held = self.rules == TurnRules::Economic || self.owes_follow_up(board, player);
        self.open_ko(board).filter(|_| held)
    }

    /// A player's legal moves, each with its part. Nobody moves in a number without a tax to pay
    /// him for it.
    pub fn moves<T: Tree>(&self, board: &mut Board<T>, player: Side) -> Vec<(usize, Move)> {
        let (held_to, mut moves) = (self.held_to(board, player), Vec::new());
        for (index, part) in self.parts.iter().enumerate() {
            let in_play = self.rules == TurnRules::Economic || is_live(board, part.spot);
            if held_to.map_or(in_play, |ko| ko == index) {
                let options = board.moves(part.spot, part.role(player));
                moves.extend(options.into_iter().map(|option| (index, option)));
            }
        }
        moves
    }

    /// Whether the player to move may pass.
    pub fn may_pass<T: Tree>(&self, board: &Board<T>, player: Side) -> bool {
        !self.has_bid && !self.owes_follow_up(board, player)
    }

    /// Makes a legal move for the player whose turn it is, or passes.
    pub fn make<T: Tree>(
        &mut self,
        board: &mut Board<T>,
        choice: Option<(usize, Move)>,
    ) -> Result<(), Unsolved<T>> {
        let Turn::Move(player) = self.turn else { return Ok(()) };
        choice.map_or(Ok(()), |(_, chosen)| board.reach(chosen.to))?;
        self.turn = Turn::Move(!player);
        self.last_part = choice.map(|(part, _)| part);
        if let Some((part, Move { to, points, .. })) = choice {
            self.parts[part].spot = to;
            self.parts[part].banked += i64::from(points);
            (self.next, self.has_bid) = (!player, false);
            match (self.rules, &self.tax) {
                (TurnRules::Economic, Some(tax)) => {
                    self.cash = &self.cash - player.view(tax.clone())
                }
                _ => self.cool(board),
            }
        } else if self.passed {
            self.turn = if self.rules == TurnRules::Economic { Turn::Auction } else { Turn::Over };
        }
        self.passed = choice.is_none();
        Ok(())
    }

    fn cool<T: Tree>(&mut self, board: &mut Board<T>) {
        let temperature = self.temperature(board);
        self.tax = self.tax.take().into_iter().chain([temperature]).min();
        if !self.parts.iter().any(|part| is_live(board, part.spot)) {
            self.turn = Turn::Over;
        }
    }

    /// The greatest temperature of a part.
    pub fn temperature<T: Tree>(&self, board: &mut Board<T>) -> Rational {
        let temperatures = self.parts.iter().map(|part| board.thermograph(part.spot).temperature());
        temperatures.max().unwrap_or(Rational::MINUS_ONE)
    }

    /// The sum of the parts' means, with what they have banked.
    pub fn mean<T: Tree>(&self, board: &mut Board<T>) -> Rational {
        let mean = |part: &Part| part.left.view(board.thermograph(part.spot).mean() + part.banked);
        self.parts.iter().map(mean).sum()
    }

    /// The Left player's wealth with each part counted midway between its walls at a tax: on its
    /// mast, unless it has a hill there.
    pub fn wealth_at<T: Tree>(&self, board: &mut Board<T>, tax: &Rational) -> Rational {
        let count = |part: &Part| part.left.view(count(board, part.spot, tax) + part.banked);
        self.parts.iter().map(count).sum::<Rational>() + &self.cash
    }

    /// The Left player's wealth if the game ends now.
    pub fn result<T: Tree>(&self, board: &mut Board<T>) -> Rational {
        let lowest = if self.rules == TurnRules::Economic { -1 } else { 0 };
        self.wealth_at(board, &lowest.into())
    }

    /// The forecast of the result without taxes, and the bound on its error, which holds if there
    /// is no ko: the sum of the means, and half the greatest temperature for the player to move.
    pub fn forecast<T: Tree>(&self, board: &mut Board<T>) -> (Rational, Rational) {
        let mover = if let Turn::Move(player) = self.turn { player } else { self.next };
        let half = self.temperature(board).max(Rational::ZERO) / 2;
        (self.mean(board) + mover.view(half.clone()), half)
    }
}

/// Whether alternating play goes on at a spot.
pub(super) fn is_live<T: Tree>(board: &mut Board<T>, spot: Spot) -> bool {
    board.is_taken(spot) || board.thermograph(spot).temperature() >= Rational::ZERO
}

pub(super) fn count<T: Tree>(board: &mut Board<T>, spot: Spot, tax: &Rational) -> Rational {
    let thermograph = board.thermograph(spot);
    (thermograph.wall(Side::Left).at(tax) + thermograph.wall(Side::Right).at(tax)) / 2
}
