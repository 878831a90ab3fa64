//! The sparse space method (*Winning Ways*, chapter 4; Gangolli and Plambeck, "A Note on
//! Periodicity in Some Octal Games").
//!
//! A mask divides nimbers into *common* ones, with an odd number of its bits, and *rare* ones. Two
//! common heaps never add up to a common nimber. So once the few splits with a rare heap are known,
//! the least common nimber that is not reached is never reached, and the other splits need only be
//! tried until they have reached each rare nimber below it. The mask affects the time alone.

use zermelo_core::{Context, Lease};

use super::code::Code;
use crate::failure::Failure;

/// With more than one rare heap in this many, it is quicker to try every split.
const MIN_SPARSENESS: usize = 5;

/// Which heaps are common.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mask {
    bits: usize,
    /// If there is one, the two kinds change places in the heaps that don't have this parity.
    parity: Option<usize>,
}

impl Mask {
    #[inline]
    fn is_common(self, heap: usize, value: usize) -> bool {
        let swapped = self.parity.map_or(0, |parity| heap ^ parity);
        ((value & self.bits).count_ones() as usize ^ swapped) % 2 == 1
    }
}

/// What is known of the ways to split one number of counters in two. Each digit with a 4 in it asks
/// in its turn.
#[derive(Clone, Default)]
struct Splits {
    total: usize,
    reached: Vec<bool>,
    /// Every split whose lesser heap is below this has been tried.
    untried: usize,
}

pub struct SparseSpace {
    code: Code,
    /// The counters taken by each digit that splits.
    splitting: Vec<usize>,
    mask: Mask,
    /// Each rare heap and its nimber, unless there are too many.
    rare: Option<Vec<(u32, u32)>>,
    /// By the total, modulo their number.
    splits: Vec<Splits>,
    /// The nimbers of the options so far. Its length is a power of two above every nimber.
    reached: Vec<bool>,
    lease: Lease,
}

impl SparseSpace {
    /// `None` if the method doesn't apply.
    pub fn new(code: &Code, context: &Context) -> Option<SparseSpace> {
        let splitting = code.digits.iter().filter(|&(_, digit)| digit & 4 != 0);
        let splitting: Vec<usize> = splitting.map(|&(taken, _)| taken as usize).collect();
        let span =
            splitting.last().zip(splitting.first()).map_or(0, |(last, first)| last - first + 1);
        (code.tail.is_none() && code.digits.iter().all(|&(_, digit)| digit < 8)).then(|| {
            SparseSpace {
                code: code.clone(),
                splitting,
                mask: Mask::default(),
                rare: None,
                splits: vec![Splits::default(); span],
                reached: vec![false],
                lease: context.account.lease_up_to(0),
            }
        })
    }

    /// The nimber of the heap after these. It adds to the count of `moves` that were looked at.
    pub fn next(&mut self, values: &[u32], moves: &mut u64) -> Result<u32, Failure> {
        let heap = values.len();
        self.learn(values)?;
        self.reached.fill(false);
        for &(taken, digit) in &self.code.digits {
            match heap.checked_sub(taken as usize) {
                Some(0) if digit & 1 != 0 => self.reached[0] = true,
                Some(rest @ 1..) if digit & 2 != 0 => self.reached[values[rest] as usize] = true,
                _ => {}
            }
        }
        *moves += self.code.digits.len() as u64;
        let digits = self.splitting.partition_point(|&taken| taken + 2 <= heap);
        for digit in 0..digits {
            self.try_rare_splits(heap - self.splitting[digit], values, moves);
        }
        let is_unreachable =
            |&value: &usize| !self.reached[value] && self.mask.is_common(heap, value);
        let bound = (0..self.reached.len()).find(is_unreachable).unwrap_or(self.reached.len());
        let mut missing = self.reached[..bound].iter().filter(|&&is_reached| !is_reached).count();
        for digit in (0..digits).rev() {
            if missing > 0 {
                self.try_common_splits(
                    heap - self.splitting[digit],
                    values,
                    bound,
                    &mut missing,
                    moves,
                );
            }
        }
        Ok(self.reached.iter().position(|&is_reached| !is_reached).unwrap_or(self.reached.len())
            as u32)
    }

    /// Takes in the last heap.
    fn learn(&mut self, values: &[u32]) -> Result<(), Failure> {
        let (heap, value) = (values.len() - 1, values[values.len() - 1]);
        if value as usize >= self.reached.len() {
            let width = 2 * self.reached.len();
            // Choosing a mask takes two counts for each nimber.
            self.lease.resize((self.splits.len() + 20) * (width + size_of::<Splits>()))?;
            self.reached.resize(width, false);
            self.splits.fill(Splits::default());
        }
        if heap.is_power_of_two() && !self.splitting.is_empty() {
            self.choose_mask(values);
        } else if let Some(rare) = &mut self.rare
            && !self.mask.is_common(heap, value as usize)
        {
            rare.push((heap as u32, value));
        }
        Ok(())
    }

    /// Finds the mask with the fewest rare heaps, by a Walsh-Hadamard transform of the counts.
    fn choose_mask(&mut self, values: &[u32]) {
        let parity = self.splitting[0] % 2;
        let may_swap = self.splitting.iter().all(|taken| taken % 2 == parity);
        let mut best = (i64::MAX, Mask::default());
        for parity in [None].into_iter().chain(may_swap.then_some(Some(parity))) {
            // For each mask, the rare heaps less the common ones.
            let mut excess = vec![0i64; self.reached.len()];
            for (heap, &value) in values.iter().enumerate() {
                excess[value as usize] +=
                    if (Mask { bits: 0, parity }).is_common(heap, 0) { -1 } else { 1 };
            }
            for bit in (0..excess.len().ilog2()).map(|place| 1 << place) {
                for low in (0..excess.len()).filter(|low| low & bit == 0) {
                    (excess[low], excess[low | bit]) =
                        (excess[low] + excess[low | bit], excess[low] - excess[low | bit]);
                }
            }
            for (bits, &excess) in excess.iter().enumerate() {
                if excess < best.0 {
                    best = (excess, Mask { bits, parity });
                }
            }
        }
        self.mask = best.1;
        let heaps = (0u32..).zip(values.iter().copied()).skip(1);
        let rare: Vec<_> = heaps
            .filter(|&(heap, value)| !self.mask.is_common(heap as usize, value as usize))
            .collect();
        self.rare = (rare.len() * MIN_SPARSENESS < values.len()).then_some(rare);
        self.splits.fill(Splits::default());
    }

    /// Marks what the splits with a rare heap reach; or all splits, if those aren't few.
    fn try_rare_splits(&mut self, total: usize, values: &[u32], moves: &mut u64) {
        let (width, span) = (self.reached.len(), self.splits.len());
        let splits = &mut self.splits[total % span];
        if splits.total != total {
            splits.total = total;
            splits.reached.clear();
            splits.reached.resize(width, false);
            let (reached, last) =
                (&mut splits.reached[..], self.code.largest_lesser(total as u64) as usize);
            if let Some(rare) = &self.rare {
                let rare = &rare[..rare.partition_point(|&(heap, _)| (heap as usize) < total)];
                let mut mark = |rare: &[(u32, u32)]| {
                    rare.iter().for_each(|&(heap, value)| {
                        reached[(value ^ values[total - heap as usize]) as usize] = true
                    });
                };
                match rare.binary_search_by_key(&total, |&(heap, _)| 2 * heap as usize) {
                    Ok(half) if self.code.unequal => {
                        [&rare[..half], &rare[half + 1..]].into_iter().for_each(mark)
                    }
                    _ => mark(rare),
                }
                (splits.untried, *moves) = (1, *moves + rare.len() as u64);
            } else {
                for (a, b) in values[1..=last].iter().zip(values[total - last..total].iter().rev())
                {
                    reached[(a ^ b) as usize] = true;
                }
                (splits.untried, *moves) = (last + 1, *moves + last as u64);
            }
        }
        self.reached.iter_mut().zip(&splits.reached).for_each(|(all, these)| *all |= these);
    }

    /// Tries more splits, until no nimber below `bound` is `missing`.
    fn try_common_splits(
        &mut self,
        total: usize,
        values: &[u32],
        bound: usize,
        missing: &mut usize,
        moves: &mut u64,
    ) {
        let (span, last) = (self.splits.len(), self.code.largest_lesser(total as u64) as usize);
        let splits = &mut self.splits[total % span];
        let (first, reached) = (splits.untried, &mut splits.reached[..]);
        let mut pairs = values[first..last + 1]
            .iter()
            .zip(values[total - last..total + 1 - first].iter().rev());
        while *missing > 0
            && let Some((a, b)) = pairs.find(|&(a, b)| !reached[(a ^ b) as usize])
        {
            let value = (a ^ b) as usize;
            reached[value] = true;
            *missing -= usize::from(value < bound && !self.reached[value]);
            self.reached[value] = true;
        }
        splits.untried = last + 1 - pairs.len();
        *moves += (splits.untried - first) as u64;
    }
}
