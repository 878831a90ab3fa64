//! The pruned tree, and its text.

use std::fmt;

use serde::Serialize;
use zermelo_bidding::{Auctions, TreeNode};

use super::{BidAdvice, BidMove};
use crate::{Game, Player};

/// A longer ratio is shown as a decimal.
const MAX_RATIO: usize = 19;

/// A longer name is cut short.
const MAX_NAME: usize = 60;

/// Best play as a tree. Node N keeps two daughters: 2N, the first player's choice, and 2N + 1, the
/// second's. It prints as an outline.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidTree {
    /// The nodes, in the order of their numbers.
    pub nodes: Vec<BidNode>,
    /// Whether every line ends at an honorary leaf, and none at the depth asked for.
    pub complete: bool,
}

/// A node of the pruned tree.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidNode {
    /// The root is 1.
    pub number: u64,
    /// The choice that leads here, unless it is the root.
    pub reached_by: Option<BidMove>,
    /// Best play here.
    #[serde(flatten)]
    pub advice: BidAdvice,
    /// Whether one of its two percentages is the highest in the tree.
    pub critical: bool,
    #[serde(skip)]
    pub(super) board: String,
}

/// A user's name for a position or a move, on one line of a bounded length.
fn tidy(name: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    let more = name.chars().nth(MAX_NAME).map(|_| "…".to_owned());
    name.chars().take(MAX_NAME).map(shown).chain(more).collect()
}

pub(super) fn board(game: &Game, auctions: &Auctions, key: &[u64]) -> String {
    match game.rules.board(auctions.board(key)) {
        Some(diagram) => zermelo_draw::board_text(&diagram),
        None => tidy(&auctions.rules().position_text(key)),
    }
}

fn letter(player: Player) -> char {
    if player == Player::First { 'X' } else { 'O' }
}

/// To a tenth, but never as nothing or everything unless it is.
fn percent(part: f64) -> String {
    match 100.0 * part {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        ..0.1 => "<0.1%".into(),
        99.9.. => ">99.9%".into(),
        percent => format!("{}%", (10.0 * percent).round() / 10.0),
    }
}

impl BidNode {
    pub(super) fn move_text(&self) -> String {
        self.reached_by.as_ref().map_or(String::new(), |BidMove { mover, name, .. }| {
            format!("{} {}", letter(*mover), name.as_deref().map_or("can't move".into(), tidy))
        })
    }

    pub(super) fn ratio_text(&self) -> String {
        let BidAdvice { low, high, .. } = self.advice;
        match self.advice.ratio.as_ref().map(ToString::to_string) {
            Some(ratio) if ratio == "inf" => "∞".into(),
            Some(ratio) if ratio.len() <= MAX_RATIO => ratio,
            _ if self.advice.rough => format!("{:.2e}–{:.2e}", 1.0 / high - 1.0, 1.0 / low - 1.0),
            _ => match 1.0 / low.midpoint(high) - 1.0 {
                ratio @ 1e-3..1e6 => format!("≈{ratio:.4}"),
                ratio => format!("≈{ratio:.3e}"),
            },
        }
    }

    /// X's bid and O's, which are empty at an honorary leaf.
    pub(super) fn bid_texts(&self) -> [String; 2] {
        self.advice.bids.map(|bids| [bids.first, bids.second].map(percent)).unwrap_or_default()
    }

    pub(super) fn marks(&self, has_daughters: bool) -> String {
        let leaf = self.advice.decided.map(|player| {
            let kind = if self.advice.moves.is_some() { "honorary leaf" } else { "leaf" };
            format!("{kind}: {} prevails", letter(player))
        });
        let goes_on = (leaf.is_none() && !has_daughters).then(|| "goes on".to_owned());
        let marks = [self.critical.then(|| "critical".to_owned()), leaf, goes_on];
        marks.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl BidTree {
    pub(super) fn new(game: &Game, auctions: &Auctions, depth: u32) -> BidTree {
        let node = |TreeNode { number, key, reached_by, advice, critical }| BidNode {
            number,
            reached_by: reached_by.map(|choice| BidMove::new(auctions, choice)),
            advice: BidAdvice::new(auctions, &key, advice),
            critical,
            board: board(game, auctions, &key),
        };
        let nodes: Vec<_> = auctions.tree(depth).into_iter().map(node).collect();
        let ends = |node: &BidNode| node.number.ilog2() < depth || node.advice.decided.is_some();
        BidTree { complete: nodes.iter().all(ends), nodes }
    }

    /// The places in `nodes` of a node's daughters.
    pub(super) fn daughters(&self, node: &BidNode) -> Option<[usize; 2]> {
        let first = self.nodes.binary_search_by_key(&(2 * node.number), |node| node.number).ok()?;
        (first + 1 < self.nodes.len()).then_some([first, first + 1])
    }

    /// The places in `nodes`, with each node before its first daughter's line and then its second's.
    pub(super) fn outline(&self) -> Vec<usize> {
        let (mut order, mut waiting) = (Vec::new(), vec![0]);
        while let Some((place, node)) = waiting.pop().and_then(|at| Some((at, self.nodes.get(at)?)))
        {
            order.push(place);
            waiting.extend(self.daughters(node).into_iter().flatten().rev());
        }
        order
    }
}

impl fmt::Display for BidTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows =
            vec![["Node", "Move", "Position", "Ratio", "X bids", "O bids", ""].map(String::from)];
        for node in self.outline().into_iter().map(|place| &self.nodes[place]) {
            // The bits of a node's number, after the first, spell the way to it.
            let branch = |above: u32| match (above, node.number >> above & 1) {
                (0, 0) => "├ ",
                (0, _) => "└ ",
                (_, 0) => "│ ",
                _ => "  ",
            };
            let branches: String = (0..node.number.ilog2()).rev().map(branch).collect();
            let [first, second] = node.bid_texts();
            rows.push([
                format!("{branches}{}", node.number),
                node.move_text(),
                tidy(&node.advice.position),
                node.ratio_text(),
                first,
                second,
                node.marks(self.daughters(node).is_some()),
            ]);
        }
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: [usize; 7] = std::array::from_fn(|column| width(column).unwrap_or(0));
        let line = |row: &[String; 7]| {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:<width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        };
        f.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
