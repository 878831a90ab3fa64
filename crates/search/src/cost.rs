//! Measures what the plain searches cost on a uniform tree, beside the formulas of Knuth and
//! Moore, "An Analysis of Alpha-Beta Pruning" (1975), and Pearl, "The Solution for the Branching
//! Factor of the Alpha-Beta Pruning Algorithm and its Optimality" (1982).

use std::ops::ControlFlow;

use zermelo_core::{Context, EVALUATION_LIMIT, Evaluator, Game, Knowledge, Player, Score};

use crate::clock::SearchClock;
use crate::failure::Failure;
use crate::plain::{Plain, Pruning};

/// The most leaves that a tree may have.
pub const MAX_LEAVES: u64 = 500_000_000;

/// The order in which each position lists its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From the best to the worst.
    Best,
    /// From the worst to the best.
    Worst,
    /// The leaves are independent and alike, drawn from this seed.
    Random(u64),
}

/// A tree in which every position above the leaves has the same number of moves.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    width: u32,
    height: u32,
    order: Order,
}

impl Tree {
    /// The tree in the best order, unless it has no leaves or more than [`MAX_LEAVES`].
    pub fn new(width: u32, height: u32) -> Option<Tree> {
        let leaves = u64::from(width).checked_pow(height)?;
        (width > 0 && leaves <= MAX_LEAVES).then_some(Tree { width, height, order: Order::Best })
    }

    /// The same shape in another order.
    #[must_use]
    pub fn in_order(self, order: Order) -> Tree {
        Tree { order, ..self }
    }

    /// All the leaves: what negamax visits, and alpha-beta in the worst order.
    pub fn leaves(&self) -> u64 {
        u64::from(self.width).pow(self.height)
    }

    /// The leaves that alpha-beta visits in the best order.
    pub fn fewest_leaves(&self) -> u64 {
        let width = u64::from(self.width);
        width.pow(self.height.div_ceil(2)) + width.pow(self.height / 2) - 1
    }

    /// The limit of alpha-beta's growth per ply in random order: ξ / (1 − ξ), where ξ is the
    /// positive root of xᵈ + x − 1.
    pub fn random_growth(&self) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..60 {
            let x: f64 = (low + high) / 2.0;
            (low, high) = if x.powf(self.width.into()) + x < 1.0 { (x, high) } else { (low, x) };
        }
        low / (1.0 - low)
    }

    /// The leaves that negamax visits, which no order changes.
    pub fn negamax(&self, context: &Context) -> Result<u64, Failure> {
        self.visit(Pruning::None, context)
    }

    /// The leaves visited when only the parent's bound is passed down.
    pub fn shallow(&self, context: &Context) -> Result<u64, Failure> {
        self.visit(Pruning::Shallow, context)
    }

    /// The leaves that alpha-beta visits.
    pub fn alphabeta(&self, context: &Context) -> Result<u64, Failure> {
        self.visit(Pruning::Deep, context)
    }

    fn visit(&self, pruning: Pruning, context: &Context) -> Result<u64, Failure> {
        let clock = SearchClock::start(context);
        let mut plain = Plain::new(self, &clock);
        plain.search(&self.start(), self.height, pruning).map_err(|_| Failure::Interrupted)?;
        Ok(plain.leaves)
    }
}

/// A position is its ply, and its path as a number in base `width`. The second player's digits
/// count down, so that for each player a later move leads to leaves that he likes better.
impl Game for Tree {
    type Position = (u32, u32);
    type Move = u32;
    type Key = [u64; 1];

    fn start(&self) -> (u32, u32) {
        (0, 0)
    }

    fn turn(&self, &(ply, _): &(u32, u32)) -> Player {
        if ply % 2 == 0 { Player::First } else { Player::Second }
    }

    fn moves<B>(
        &self,
        &(ply, _): &(u32, u32),
        visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        (0..if ply < self.height { self.width } else { 0 }).try_for_each(visit)
    }

    fn play(&self, position: &(u32, u32), mv: u32) -> (u32, u32) {
        let digit = self.turn(position).order(mv, self.width - 1 - mv).0;
        (position.0 + 1, position.1 * self.width + digit)
    }

    fn score(&self, &(ply, path): &(u32, u32)) -> Option<Score> {
        (ply == self.height).then(|| match self.order {
            Order::Worst => Score::from(path),
            Order::Best => -Score::from(path),
            Order::Random(seed) => {
                let stream = fastrand::Rng::with_seed(seed).u64(..);
                let seed = stream ^ u64::from(path).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                fastrand::Rng::with_seed(seed).i64(0..self.max_score())
            }
        })
    }

    fn key(&self, &(ply, path): &(u32, u32)) -> [u64; 1] {
        [u64::from(ply) << 32 | u64::from(path)]
    }

    fn unpack(&self, &[key]: &[u64; 1]) -> (u32, u32) {
        ((key >> 32) as u32, key as u32)
    }

    fn may_loop(&self) -> bool {
        false
    }

    fn max_score(&self) -> Score {
        EVALUATION_LIMIT.into()
    }
}

impl Evaluator for Tree {}

impl Knowledge for Tree {}
