//! Sums, negatives, comparisons and outcomes of loopy games.

use std::cmp::Ordering;

use super::graph::{Graph, Step};
use super::order::{Claim, Order};
use super::{Loopy, Node, Sides, Standing};
use crate::{Ending, Failure, Side, Value};

impl Loopy {
    /// The stopper that has these options and also, for each side that `passes`, itself. At most
    /// one side may pass.
    pub fn stopper(
        &mut self,
        options: [&[Node]; 2],
        passes: Option<Side>,
    ) -> Result<Node, Failure> {
        let listed = |side: Side| {
            let pass = (passes == Some(side)).then_some(None);
            options[side as usize].iter().copied().map(Some).chain(pass).collect()
        };
        let step = |key: &Option<Node>| {
            key.map_or_else(|| Step::Options(Side::BOTH.map(listed)), Step::Known)
        };
        let graph = Graph::explore(&self.store, None, |key| Ok::<_, Failure>(step(key)))?;
        self.settle(&graph, Side::Left)
    }

    /// The side of `a + b` that has this bias: for stoppers, their upsum or their downsum.
    pub fn add_sides(&mut self, a: Node, b: Node, bias: Side) -> Result<Node, Failure> {
        let (a, b) = (a.min(b), a.max(b));
        let graph = Graph::explore(&self.store, (a, b), |&(a, b)| {
            self.store.step()?;
            Ok::<_, Failure>(match (a, b, self.sums.get(&(a, b, bias))) {
                (Node::ZERO, known, _) | (_, _, Some(&known)) => Step::Known(known),
                (Node::Short(a), Node::Short(b), _) => {
                    Step::Known(Node::Short(self.store.add(a, b)?))
                }
                _ => {
                    let moves = |side| -> Result<Vec<_>, Failure> {
                        let in_a = self.options(a, side)?.into_iter().map(|a| (a, b));
                        let in_b = self.options(b, side)?.into_iter().map(|b| (a, b));
                        Ok(in_a.chain(in_b).map(|(a, b)| (a.min(b), a.max(b))).collect())
                    };
                    Step::Options([moves(Side::Left)?, moves(Side::Right)?])
                }
            })
        })?;
        let sum = self.settle(&graph, bias)?;
        self.sums.set((a, b, bias), sum).map(|()| sum)
    }

    /// `a + b`.
    pub fn add(&mut self, a: Sides, b: Sides) -> Result<Sides, Failure> {
        let mut side = |bias| self.add_sides(a.of(bias), b.of(bias), bias);
        Ok(Sides([side(Side::Left)?, side(Side::Right)?]))
    }

    /// The negative of a side, which has the other bias.
    pub fn negative_side(&mut self, node: Node, bias: Side) -> Result<Node, Failure> {
        let graph = Graph::explore(&self.store, node, |&node| {
            Ok::<_, Failure>(match (node, self.negatives.get(&node)) {
                (Node::Short(value), _) => Step::Known(Node::Short(self.store.negative(value)?)),
                (_, Some(&known)) => Step::Known(known),
                _ => Step::Options([
                    self.options(node, Side::Right)?,
                    self.options(node, Side::Left)?,
                ]),
            })
        })?;
        let negative = self.settle(&graph, !bias)?;
        self.negatives.set(node, negative).map(|()| negative)
    }

    /// `−game`.
    pub fn negative(&mut self, game: Sides) -> Result<Sides, Failure> {
        let mut side = |bias| self.negative_side(game.of(bias), bias);
        Ok(Sides([side(Side::Right)?, side(Side::Left)?]))
    }

    /// `G:branch`, where G is given by the values of its options.
    pub fn ordinal_sum(&mut self, base: &[Vec<Value>; 2], branch: Sides) -> Result<Sides, Failure> {
        let mut side = |bias| {
            // `Ok` is a position of the branch, and `Err` an option of the base.
            let graph =
                Graph::explore(&self.store, Ok(branch.of(bias)), |key: &Result<Node, Value>| {
                    Ok::<_, Failure>(match *key {
                        Err(option) => Step::Known(Node::Short(option)),
                        Ok(Node::Short(value)) => {
                            Step::Known(Node::Short(self.store.ordinal_sum(base, value)?))
                        }
                        Ok(node) => {
                            let options = self.both_options(node)?;
                            Step::Options([0, 1].map(|side| {
                                let in_base = base[side].iter().copied().map(Err);
                                options[side].iter().copied().map(Ok).chain(in_base).collect()
                            }))
                        }
                    })
                })?;
            self.settle(&graph, bias)
        };
        Ok(Sides([side(Side::Left)?, side(Side::Right)?]))
    }

    /// A game H for which `G:H` is the stopper, if the stopper's form shows one.
    pub fn subordinate(
        &mut self,
        stopper: Node,
        base: &[Vec<Value>; 2],
    ) -> Result<Option<Node>, Failure> {
        let (store, root) = (self.store.clone(), Node::Short(self.store.game(&base[0], &base[1])?));
        let graph = Graph::explore(&store, stopper, |&node| {
            if node == root {
                return Ok::<_, Failure>(Step::Known(Node::ZERO));
            }
            let mut options = self.both_options(node)?;
            for (options, base) in options.iter_mut().zip(base) {
                options
                    .retain(|option| !matches!(option, Node::Short(value) if base.contains(value)));
            }
            Ok(Step::Options(options))
        })?;
        let branch = self.settle(&graph, Side::Left)?;
        Ok((self.ordinal_sum(base, branch.into())?.only() == Some(stopper)).then_some(branch))
    }

    /// Whether `a ≤ b`, for two sides with the same bias.
    pub fn side_at_most(&mut self, a: Node, b: Node, bias: Side) -> Result<bool, Failure> {
        Order::new(self, &[], bias).as_good(self, Side::Left, b, a)
    }

    /// Whether an onside and an offside can be those of one game: whether Left survives their
    /// difference, moving second, when she wins all endless play.
    pub fn are_sides(&mut self, onside: Node, offside: Node) -> Result<bool, Failure> {
        Order::without_bias(self).as_good(self, Side::Left, onside, offside)
    }

    /// How `a` stands to `b`: `None` if they are confused.
    pub fn compare(&mut self, a: Sides, b: Sides) -> Result<Option<Ordering>, Failure> {
        let mut at_most = |a: Sides, b: Sides| -> Result<bool, Failure> {
            let mut side = |bias| self.side_at_most(a.of(bias), b.of(bias), bias);
            Ok(side(Side::Left)? && side(Side::Right)?)
        };
        Ok(match (at_most(a, b)?, at_most(b, a)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    /// How the game ends for Left if she starts, and for Right if he does.
    pub fn endings(&mut self, game: Sides) -> Result<[Ending; 2], Failure> {
        let mut ending = |mover: Side| -> Result<Ending, Failure> {
            let mut mover_wins = |bias| {
                let claim = Claim { low: Node::ZERO, high: game.of(bias), mover };
                Order::new(self, &[], bias)
                    .holds(self, claim)
                    .map(|left| left == (mover == Side::Left))
            };
            Ok(match (mover_wins(!mover)?, mover_wins(mover)?) {
                (true, _) => Ending::Win,
                (false, true) => Ending::Draw,
                (false, false) => Ending::Loss,
            })
        };
        Ok([ending(Side::Left)?, ending(Side::Right)?])
    }

    /// The worse standing of the two sides, unless one is known to be no stopper.
    pub fn standing_of_sides(&self, game: Sides) -> Standing {
        let standings = game.0.map(|node| self.standing(node));
        if standings.contains(&Standing::NoStopper) {
            Standing::NoStopper
        } else {
            standings[0].max(standings[1])
        }
    }
}
