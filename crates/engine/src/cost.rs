//! What search costs on a uniform tree: measured, beside the formulas.

use serde::{Deserialize, Serialize, Serializer};
use zermelo_core::Context;
use zermelo_search::cost::{self as measure, MAX_LEAVES, Tree};

use crate::{Error, Resources};

const MAX_HEIGHT: u32 = 64;
const MAX_TRIALS: u32 = 1_000_000;

/// The default number of random trees is about this, over the leaves of one.
const LEAVES_IN_ALL_TRIALS: u64 = 200_000_000;

/// The order in which each position of the tree lists its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Order {
    /// From the best to the worst.
    Best,
    /// From the worst to the best.
    Worst,
    /// By chance: the leaves are independent and alike.
    #[default]
    Random,
}

/// The tree to measure.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CostOptions {
    /// The moves in each position.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", allow_negative_numbers = true))]
    pub width: u32,
    /// The plies to each leaf.
    #[cfg_attr(feature = "clap", arg(long, value_name = "H", allow_negative_numbers = true))]
    pub height: u32,
    /// The order of the moves.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true, default_value = "random"))]
    #[serde(default)]
    pub order: Order,
    /// How many random trees to average over. The default is 30 to 10,000, by their size.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub trials: Option<u32>,
    /// The seed of the random trees.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value = "0"))]
    #[serde(default)]
    pub seed: u64,
}

impl CostOptions {
    /// A tree of this shape, with the default trials and seed.
    pub fn new(width: u32, height: u32, order: Order) -> CostOptions {
        CostOptions { width, height, order, trials: None, seed: 0 }
    }
}

/// The leaves that each search visits. In random order they are means.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cost {
    /// The order of the moves.
    pub order: Order,
    /// By negamax.
    #[serde(serialize_with = "as_count")]
    pub negamax: f64,
    /// By shallow pruning, which passes down only the parent's bound.
    #[serde(serialize_with = "as_count")]
    pub shallow: f64,
    /// By alpha-beta.
    #[serde(serialize_with = "as_count")]
    pub alphabeta: f64,
    /// The trees measured.
    pub trials: u32,
    /// The formula for negamax, and for alpha-beta in the worst order: dʰ.
    pub most: u64,
    /// The formula for alpha-beta in the best order: d^⌈h/2⌉ + d^⌊h/2⌋ − 1.
    pub fewest: u64,
    /// The growth for each ply, in random order on trees of height 2 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
}

/// The factor by which each ply multiplies the cost, measured against a tree two plies lower.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Growth {
    /// For shallow pruning.
    pub shallow: f64,
    /// For alpha-beta.
    pub alphabeta: f64,
    /// Pearl's formula for the limit of alpha-beta's as the tree grows.
    pub limit: f64,
}

/// A whole number of leaves is written as an integer.
fn as_count<S: Serializer>(leaves: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if leaves.fract() == 0.0 {
        serializer.serialize_u64(*leaves as u64)
    } else {
        serializer.serialize_f64(*leaves)
    }
}

/// Runs negamax, shallow pruning and alpha-beta on a tree, and counts the leaves that each visits.
pub fn cost(options: &CostOptions, resources: &Resources) -> Result<Cost, Error> {
    let CostOptions { width, height, order, seed, .. } = *options;
    let Some(tree) = Tree::new(width, height).filter(|_| height <= MAX_HEIGHT) else {
        return Err(Error::bad_input(format!(
            "width {width} and height {height} are out of range: the tree must have \
             1 to {MAX_LEAVES} leaves, and a height of at most {MAX_HEIGHT}"
        )));
    };
    if let Some(trials) = options.trials.filter(|trials| !(1..=MAX_TRIALS).contains(trials)) {
        return Err(Error::bad_input(format!(
            "the trials must number 1 to {MAX_TRIALS}, not {trials}"
        )));
    }
    let orders: Vec<measure::Order> = match order {
        Order::Best => vec![measure::Order::Best],
        Order::Worst => vec![measure::Order::Worst],
        Order::Random => {
            let default = (LEAVES_IN_ALL_TRIALS / tree.leaves()).clamp(30, 10_000);
            let trials = options.trials.map_or(default, u64::from);
            (0..trials).map(|trial| measure::Order::Random(seed.rotate_left(32) ^ trial)).collect()
        }
    };

    let context = resources.context()?;
    let (shallow, alphabeta) = means(tree, &orders, &context)?;
    let lower = height.checked_sub(2).and_then(|height| Tree::new(width, height));
    let growth = match lower.filter(|_| order == Order::Random) {
        Some(lower) => {
            let below = means(lower, &orders, &context)?;
            let (shallow, alphabeta) = ((shallow / below.0).sqrt(), (alphabeta / below.1).sqrt());
            Some(Growth { shallow, alphabeta, limit: tree.random_growth() })
        }
        None => None,
    };
    Ok(Cost {
        order,
        negamax: tree.in_order(orders[0]).negamax(&context).map_err(Error::failed)? as f64,
        shallow,
        alphabeta,
        trials: orders.len() as u32,
        most: tree.leaves(),
        fewest: tree.fewest_leaves(),
        growth,
    })
}

/// The mean leaves of shallow pruning and of alpha-beta.
fn means(tree: Tree, orders: &[measure::Order], context: &Context) -> Result<(f64, f64), Error> {
    let (mut shallow, mut alphabeta) = (0, 0);
    for &order in orders {
        shallow += tree.in_order(order).shallow(context).map_err(Error::failed)?;
        alphabeta += tree.in_order(order).alphabeta(context).map_err(Error::failed)?;
    }
    Ok((shallow as f64 / orders.len() as f64, alphabeta as f64 / orders.len() as f64))
}
