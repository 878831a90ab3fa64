//! The order of loopy games: `low ≤ high` if Left survives `high − low`, moving second.
//!
//! With Left as the bias, she survives endless play if it has endless moves in `high`; with Right,
//! if it has endless moves in `low`. That is a Büchi game on pairs of positions. For stoppers all
//! endless play has both.

use super::{Loopy, Node, Options, Standing};
use crate::cache::Cache;
use crate::{Failure, Side};

/// What an open claim takes, and each move from it, in lists that grow by doubling.
const CLAIM_BYTES: usize = 160;
const MOVE_BYTES: usize = 24;

/// That Left survives `high − low` when `mover` starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim {
    pub low: Node,
    pub high: Node,
    pub mover: Side,
}

/// Compares the drafts of one graph with each other, and with stored positions.
pub struct Order<'a> {
    drafts: &'a [Options],
    /// Whether moves in `high`, and in `low`, count towards Left's survival.
    counts: [bool; 2],
    known: Cache<Claim, bool>,
}

/// A claim that depends on others that are still open.
struct Open {
    claim: Claim,
    /// Each open claim that moves to it, and whether that move counts towards Left's survival.
    parents: Vec<(u32, bool)>,
    /// How many of its moves lead to claims that are not refuted.
    moves: u32,
    is_refuted: bool,
}

impl<'a> Order<'a> {
    pub fn new(loopy: &Loopy, drafts: &'a [Options], bias: Side) -> Order<'a> {
        Order {
            drafts,
            counts: Side::BOTH.map(|side| side == bias),
            known: Cache::new(&loopy.store),
        }
    }

    /// An order in which Left survives all endless play.
    pub fn without_bias(loopy: &Loopy) -> Order<'a> {
        Order { drafts: &[], counts: [true; 2], known: Cache::new(&loopy.store) }
    }

    /// Whether `side` likes `a` at least as well as `b`.
    pub fn as_good(
        &mut self,
        loopy: &mut Loopy,
        side: Side,
        a: Node,
        b: Node,
    ) -> Result<bool, Failure> {
        let (high, low) = side.order(a, b);
        self.holds(loopy, Claim { low, high, mover: Side::Right })
    }

    pub fn are_equal(&mut self, loopy: &mut Loopy, a: Node, b: Node) -> Result<bool, Failure> {
        Ok(self.as_good(loopy, Side::Left, a, b)? && self.as_good(loopy, Side::Right, a, b)?)
    }

    pub fn holds(&mut self, loopy: &mut Loopy, claim: Claim) -> Result<bool, Failure> {
        if let Some(known) = self.at_sight(loopy, claim)? {
            return Ok(known);
        }
        let lease = loopy.store.new_lease();
        let mut open = self.explore(loopy, claim, &lease)?;
        decide(&mut open, || loopy.store.step())?;
        for Open { claim, is_refuted, .. } in &open {
            let table = if is_lasting(loopy, *claim) { &mut loopy.claims } else { &mut self.known };
            table.set(*claim, !is_refuted)?;
        }
        Ok(!open[0].is_refuted)
    }

    fn at_sight(&self, loopy: &Loopy, claim: Claim) -> Result<Option<bool>, Failure> {
        Ok(match (claim.low, claim.high, claim.mover) {
            (Node::Short(low), Node::Short(high), Side::Right) => {
                Some(loopy.store.at_most(low, high)?)
            }
            (Node::Short(low), Node::Short(high), Side::Left) => {
                Some(!loopy.store.at_most(high, low)?)
            }
            // She copies his moves.
            (low, high, Side::Right) if low == high => Some(true),
            _ if is_lasting(loopy, claim) => loopy.claims.get(&claim).copied(),
            _ => self.known.get(&claim).copied(),
        })
    }

    /// All the open claims that one depends on, with itself first.
    fn explore(
        &self,
        loopy: &Loopy,
        first: Claim,
        lease: &zermelo_core::Lease,
    ) -> Result<Vec<Open>, Failure> {
        let opened = |claim| Open { claim, parents: Vec::new(), moves: 0, is_refuted: false };
        let (mut open, mut numbers) = (vec![opened(first)], Cache::new(&loopy.store));
        numbers.set(first, 0)?;
        let mut next = 0;
        while next < open.len() {
            loopy.store.step()?;
            let mover = open[next].claim.mover;
            let Some(moves) = self.open_moves(loopy, open[next].claim)? else {
                // The mover wins at once. For Left that is as good as to move here for ever.
                open[next].is_refuted = mover == Side::Right;
                open[next].moves = 1;
                open[next].parents.push((next as u32, true));
                next += 1;
                continue;
            };
            lease.grow(CLAIM_BYTES + MOVE_BYTES * moves.len())?;
            open[next].moves = moves.len() as u32;
            open[next].is_refuted = moves.is_empty() && mover == Side::Left;
            for (claim, counts) in moves {
                let number = numbers.get(&claim).copied().unwrap_or(open.len());
                if number == open.len() {
                    numbers.set(claim, number)?;
                    open.push(opened(claim));
                }
                open[number].parents.push((next as u32, counts));
            }
            next += 1;
        }
        Ok(open)
    }

    /// The moves whose results are not known, and whether each counts towards Left's survival; or
    /// `None` if one is known to suit the mover.
    fn open_moves(
        &self,
        loopy: &Loopy,
        claim: Claim,
    ) -> Result<Option<Vec<(Claim, bool)>>, Failure> {
        let (Claim { low, high, mover }, mut moves) = (claim, Vec::new());
        let in_high = loopy.options_among(self.drafts, high, mover)?.into_iter();
        let in_low = loopy.options_among(self.drafts, low, !mover)?.into_iter();
        let in_high = in_high.map(|high| (Claim { low, high, mover: !mover }, self.counts[0]));
        let in_low = in_low.map(|low| (Claim { low, high, mover: !mover }, self.counts[1]));
        for (next, counts) in in_high.chain(in_low) {
            match self.at_sight(loopy, next)? {
                Some(survives) if survives == (mover == Side::Left) => return Ok(None),
                Some(_) => {}
                None => moves.push((next, counts)),
            }
        }
        Ok(Some(moves))
    }
}

/// Whether a claim is about stoppers alone, and so holds under either bias.
fn is_lasting(loopy: &Loopy, claim: Claim) -> bool {
    [claim.low, claim.high].iter().all(|&node| loopy.standing(node) == Standing::Stopper)
}

/// Refutes each claim from which Left can't keep making moves that count.
fn decide(open: &mut [Open], step: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
    let mut refuted: Vec<usize> =
        (0..open.len()).filter(|&number| open[number].is_refuted).collect();
    loop {
        while let Some(number) = refuted.pop() {
            for index in 0..open[number].parents.len() {
                let parent = open[number].parents[index].0 as usize;
                let Open { claim, moves, is_refuted, .. } = &mut open[parent];
                *moves -= 1;
                if !*is_refuted && (claim.mover == Side::Right || *moves == 0) {
                    *is_refuted = true;
                    refuted.push(parent);
                }
            }
        }
        step()?;
        refuted = without_progress(open);
        if refuted.is_empty() {
            return Ok(());
        }
        refuted.iter().for_each(|&number| open[number].is_refuted = true);
    }
}

/// The unrefuted claims from which Left can't force a move that counts, to an unrefuted claim.
fn without_progress(open: &[Open]) -> Vec<usize> {
    // How many more of a claim's moves must be found good.
    let needs = |claim: &Open| if claim.claim.mover == Side::Left { 1 } else { claim.moves };
    let mut needs: Vec<u32> = open.iter().map(needs).collect();
    let standing = || (0..open.len()).filter(|&number| !open[number].is_refuted);
    let mut good: Vec<usize> = standing().filter(|&number| needs[number] == 0).collect();
    let mut credit = |child: usize, counting: bool, good: &mut Vec<usize>| {
        for &(parent, _) in open[child].parents.iter().filter(|(_, counts)| *counts == counting) {
            let parent = parent as usize;
            if needs[parent] == 1 && !open[parent].is_refuted {
                good.push(parent);
            }
            needs[parent] = needs[parent].saturating_sub(1);
        }
    };
    standing().for_each(|child| credit(child, true, &mut good));
    while let Some(child) = good.pop() {
        credit(child, false, &mut good);
    }
    standing().filter(|&number| needs[number] > 0).collect()
}
