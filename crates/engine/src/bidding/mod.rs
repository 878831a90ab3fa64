//! Auctions for each move: how much of the money a player needs, and what he should bid.

mod advice;
mod options;
mod picture;
mod report;
mod tree;

use std::time::Instant;

use zermelo_bidding::{Auctions, Mode, Purses, Terms};
use zermelo_core::{Player as Side, quoted};
use zermelo_network::{self as network, Job};

use crate::{Error, Exact, Game, Player, Resources, Setup};
pub use advice::{BidAdvice, BidCoins, BidMove, BidPair, BidProspect};
pub use options::{BidGoal, BidMode, BidMoney, BidOptions, BidRule};
pub use report::BidReport;
pub use tree::{BidNode, BidTree};

/// The bounds count as closed when they are this near.
const CLOSED: f64 = 1e-9;

/// What a node of the tree takes, with its part of the picture.
const BYTES_FOR_A_NODE: usize = 3 << 10;

impl Game {
    /// Finds the share of the money that the first player needs when each move is auctioned, and
    /// each side's bid and move.
    ///
    /// ```
    /// use zermelo::{BidOptions, Game, Player, Resources, Setup};
    ///
    /// let mut options = BidOptions::default();
    /// options.money = Some("3:6".parse()?);
    /// options.tree = Some(4);
    /// let puzzle = Setup::position(".OX/.XO/...");
    /// let report = Game::new("tictactoe")?.bid(&puzzle, &options, &Resources::default())?;
    /// assert_eq!(report.advice.share.unwrap().to_string(), "2/7");
    /// assert_eq!(report.advice.bids.unwrap().second, 0.4);
    /// assert_eq!(report.money.unwrap().prevails, Some(Player::First));
    /// assert!(report.tree.unwrap().to_svg().contains("ratio 5/2"));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn bid(
        &self,
        setup: &Setup,
        options: &BidOptions,
        resources: &Resources,
    ) -> Result<BidReport, Error> {
        let started = Instant::now();
        options.check()?;
        let terms = Terms {
            tax: options.rule.tax(),
            mode: if options.mode == BidMode::Own { Mode::Own } else { Mode::Control },
            seeker: if options.goal == BidGoal::Win { Side::First } else { Side::Second },
            fractions: options.fractions,
            effort: options.effort as usize,
        };
        let purses = options.money.map(|money| Purses {
            coins: [money.first, money.second],
            marker: if money.marker == Player::First { Side::First } else { Side::Second },
        });
        let (start, context) =
            (self.unless_faulty(self.bidding_key(setup, options.mode))?, self.context(resources)?);
        let for_tree = options.tree.map_or(0, |depth| BYTES_FOR_A_NODE << (depth + 1));
        if for_tree > context.memory() / 2 {
            return Err(Error::new(
                crate::ErrorKind::TooLarge,
                "the tree is too deep for the memory; lower --depth, or allow more with --memory",
            ));
        }
        let _tree = context.account.lease_up_to(for_tree);
        let work = |job: &Job| {
            let auctions = Auctions::solve(job, &terms)?;
            let key = auctions.start();
            let advice = BidAdvice::new(&auctions, &key, auctions.advise(&key));
            let prospect = purses.map(|purses| auctions.with_purses(purses)).transpose()?;
            let money = options.money.zip(prospect);
            Ok(BidReport {
                closed: advice.high - advice.low <= CLOSED,
                advice,
                tax: Exact::new(options.rule.0.clone()),
                mode: options.mode,
                goal: options.goal,
                money: money.map(|(money, found)| BidProspect::new(&auctions, money, found)),
                tree: options.tree.map(|depth| BidTree::new(self, &auctions, depth)),
                positions: auctions.positions() as u64,
                loops: auctions.has_loops(),
                seconds: started.elapsed().as_secs_f64(),
                board: tree::board(self, &auctions, &key),
            })
        };
        let explain = |error| match error {
            network::Error::TooLarge(why) => Error::network(network::Error::TooLarge(format!(
                "{why}. Bidding needs every position that play can reach: try a smaller board or a later position"
            ))),
            error => Error::network(error),
        };
        self.with_job_from(&start, true, &context, |job| {
            job.on_threads(|| work(job)).map_err(explain)
        })
    }

    /// In `own` mode a board need not be one that alternating play reaches, unless moves follow.
    fn bidding_key(&self, setup: &Setup, mode: BidMode) -> Result<Vec<u64>, Error> {
        if mode == BidMode::Control {
            return self.key_at(setup);
        }
        let Some(sides) = self.rules().either_side() else {
            return Err(Error::bad_input(format!("{}: {}", self.name(), Auctions::NO_OWN_MODE)));
        };
        let Some(text) = &setup.position else { return self.key_at(setup) };
        let board = sides
            .read_board_key(text)
            .map_err(|cause| Error::refused(cause.at(format_args!("position {}", quoted(text)))))?;
        if setup.moves.trim().is_empty() {
            return Ok(board);
        }
        self.key_at(&Setup::position(text)).map_err(|error| {
            Error::bad_input(format!("{error}. A move list is played in turn, even in own mode"))
        })?;
        self.key_at(setup)
    }
}
