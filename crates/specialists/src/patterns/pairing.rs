//! Pairings (Hales and Jewett, 1963), found by bipartite matching.
//!
//! Lines that come together in the list, and have two or more gaps in common, form a *group*. If each
//! group gets two of its common gaps, and no cell goes to two groups, the breaker answers a stone on one
//! cell of a pair with the other. The maker then never fills a pair, and every line holds one. That is
//! so however the groups are chosen.
//!
//! ```text
//! . . . a a . . .     the four lines of five in a row of eight, as one group
//! . a a . . b b .     as two, which leave the middle to others
//! ```
//!
//! Groups start as long as they can be. Where cells run short, one is split, or two trade lines.

use zermelo_games::shared::Bits;

/// With more cells lacking than this, there is no attempt to say how many.
pub const HOPELESS: u32 = 24;

/// Groups are changed only if at most so many cells are lacking.
const MAX_REPAIRED: u32 = 10;

/// More than there can be, with 128 cells and those limits.
const MAX_GROUPS: usize = 128;

/// More lines than this are left in their order.
const MAX_CHAINED: usize = 1 << 10;

/// Puts lines in an order in which those that overlap most come together.
pub fn chain(lines: &mut [u128]) {
    for next in 0..if lines.len() <= MAX_CHAINED { lines.len() } else { 0 } {
        let last = lines[..next].last().copied().unwrap_or(0);
        let rank = |&it: &usize| (u32::MAX - (lines[it] & last).count().max(1), lines[it]);
        lines.swap(next, (next..lines.len()).min_by_key(rank).unwrap_or(next));
    }
}

#[derive(Clone, Copy)]
struct Group<B> {
    /// The gaps that all of its lines have.
    common: B,
    start: u32,
    end: u32,
}

/// Who has which cells.
#[derive(Clone, Copy)]
struct Shares<B> {
    taken: B,
    /// The group of each cell that is taken.
    owners: [u8; 128],
    /// The groups that need one more cell, and those that need two.
    short: [u128; 2],
}

struct Matching<'a, B> {
    lines: &'a [B],
    groups: [Group<B>; MAX_GROUPS],
    count: usize,
    shares: Shares<B>,
    /// The cells that the search for an augmenting path has been through.
    seen: B,
}

/// How many cells the best pairing found lacks, given the gaps of the maker's lines. If none, the maker
/// can't fill any, even with the move.
#[inline(never)]
pub fn shortfall<B: Bits>(lines: &[B]) -> u32 {
    let mut matching = Matching::new(lines);
    if matching.complete() { matching.shortfall() } else { HOPELESS }
}

impl<'a, B: Bits> Matching<'a, B> {
    #[inline(always)]
    fn new(lines: &'a [B]) -> Self {
        let groups = [Group { common: B::NONE, start: 0, end: 0 }; MAX_GROUPS];
        let shares = Shares { taken: B::NONE, owners: [0; 128], short: [0; 2] };
        Matching { lines, groups, count: 0, shares, seen: B::NONE }
    }

    fn shortfall(&self) -> u32 {
        2 * self.count as u32 - self.shares.taken.count()
    }

    /// Gives out as many cells as it can, unless that is hopeless.
    #[inline(always)]
    fn complete(&mut self) -> bool {
        let (mut group, mut all) = (self.groups[0], B::NONE);
        for (index, &gaps) in (0..).zip(self.lines) {
            let is_new = !(group.common & gaps).rest().any();
            self.count += usize::from(is_new);
            let (common, start) =
                if is_new { (gaps, index) } else { (group.common & gaps, group.start) };
            group = Group { common, start, end: index + 1 };
            self.groups[(self.count - 1) % MAX_GROUPS] = group;
            all |= gaps;
        }
        if 2 * self.count >= (all.count() + HOPELESS) as usize {
            return false;
        }
        // A search that fails has seen only cells that no later one can free.
        let mut spent = B::NONE;
        for group in (0..2 * self.count).map(|it| it / 2) {
            self.seen = spent;
            if !self.take(group) {
                let [one, _] = self.shares.short;
                self.shares.short[(one >> group) as usize & 1] |= 1 << group;
                spent = self.seen;
            }
        }
        for need in 0..if self.shortfall() <= MAX_REPAIRED { 2 } else { 0 } {
            for group in self.shares.short[need].cells() {
                if self.shares.short[need].has(group) {
                    self.repair(group as usize);
                }
            }
        }
        true
    }

    /// Finds one more cell for a group.
    #[inline(always)]
    fn take(&mut self, group: usize) -> bool {
        let free = self.groups[group % MAX_GROUPS].common & !self.shares.taken;
        if free.any() {
            self.shares.taken |= free ^ free.rest();
            self.shares.owners[free.first() as usize % 128] = group as u8;
        }
        free.any() || self.take_from_others(group)
    }

    fn take_from_others(&mut self, group: usize) -> bool {
        let cells = self.groups[group % MAX_GROUPS].common & !self.seen;
        self.seen |= cells;
        for cell in cells.cells().map(|cell| cell as usize % 128) {
            let owner = self.shares.owners[cell].into();
            if owner != group && self.take(owner) {
                self.shares.owners[cell] = group as u8;
                return true;
            }
        }
        false
    }

    fn take_afresh(&mut self, group: usize) -> bool {
        self.seen = B::NONE;
        self.take(group)
    }

    /// Tries to find a cell for a group that is short, by changing one of those that it competes with.
    fn repair(&mut self, needy: usize) {
        if self.take_afresh(needy) {
            return;
        }
        let (crowded, count) = (self.seen, self.count);
        let owners = crowded.cells().map(|cell| self.shares.owners[cell as usize % 128].into());
        for rival in (u128::from_cells(owners) | 1 << needy).cells().map(|it| it as usize) {
            let Group { start, end, .. } = self.groups[rival];
            self.groups[count] = Group { common: B::NONE, start: end, end };
            if self.regroup([rival, count], needy, crowded) {
                self.count += 1;
                return;
            }
            for border in [start, end] {
                if let Some(pair) = self.groups_around(border)
                    && self.regroup(pair, needy, crowded)
                {
                    return;
                }
            }
        }
    }

    /// The groups that end and start at a line, if they could trade.
    #[inline(always)]
    fn groups_around(&self, border: u32) -> Option<[usize; 2]> {
        let (before, after) = self.lines.split_at(border as usize);
        let groups = Some(&self.groups[..self.count]).filter(|_| {
            before.last().zip(after.first()).is_some_and(|(&a, &b)| (a & b).rest().any())
        })?;
        Some([
            groups.iter().position(|it| it.end == border)?,
            groups.iter().position(|it| it.start == border)?,
        ])
    }

    /// Moves the border between two groups, if both then have their pairs and the `needy` one gains
    /// a cell. That takes a new cell outside those that are `crowded`.
    fn regroup(&mut self, pair: [usize; 2], needy: usize, crowded: B) -> bool {
        let (old, lines) = (pair.map(|it| self.groups[it]), self.lines);
        let group = |start: u32, end: u32| {
            let lines = &lines[start as usize..end as usize];
            Group { common: lines.iter().fold(!B::NONE, |all, &it| all & it), start, end }
        };
        let had = old[0].common | old[1].common;
        for border in old[0].start + 1..old[1].end {
            let new = [group(old[0].start, border), group(border, old[1].end)];
            let (cells, is_split) = (new[0].common | new[1].common, !old[1].common.any());
            let (outside, free) = (cells & !crowded, cells & !self.shares.taken);
            let may_help = match is_split {
                true => outside.rest().rest().any() && free.rest().any(),
                false => (outside & !had).any() && new.iter().all(|it| it.common.rest().any()),
            };
            if !may_help {
                continue;
            }
            let before = self.shares;
            for cell in (had & before.taken).cells() {
                if pair.contains(&before.owners[cell as usize % 128].into()) {
                    self.shares.taken &= !B::cell(cell);
                }
            }
            (self.groups[pair[0]], self.groups[pair[1]]) = new.into();
            let takers = [pair[0], pair[0], pair[1], pair[1], needy];
            if takers[..5 - usize::from(pair.contains(&needy))]
                .iter()
                .all(|&it| self.take_afresh(it))
            {
                self.shares.short = before.short.map(|it| it & !(1 << pair[0] | 1 << pair[1]));
                return true;
            }
            (self.groups[pair[0]], self.groups[pair[1]]) = old.into();
            self.shares = before;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn a_pairing_that_lacks_nothing_has_a_pair_in_every_line() {
        let mut lines = Vec::new();
        for (x, y) in (0..64).map(|cell| (cell % 8, cell / 8)) {
            for (right, down) in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
                if (0..8).contains(&(x + 4 * right)) && y + 4 * down < 8 {
                    lines.push((0..5).map(|it| 1 << (8 * (y + it * down) + x + it * right)).sum());
                }
            }
        }
        chain(&mut lines);
        let (mut random, mut paired, mut repaired) = (Rng::with_seed(1), 0, 0);
        for _ in 0..4000 {
            let mut stones = |most| {
                (0..random.u32(most..2 * most)).fold(0, |all, _| all | 1 << random.u32(..64))
            };
            let (maker, breaker): (u128, u128) = (stones(4), stones(8));
            let open = lines.iter().filter(|&&line| line & breaker == 0);
            let gaps: Vec<u64> = open.map(|line| (line & !maker) as u64).collect();
            let mut matching = Matching::new(&gaps);
            if matching.complete() && matching.shortfall() == 0 {
                let mut pairs = vec![0u64; matching.count];
                for cell in matching.shares.taken.cells() {
                    pairs[usize::from(matching.shares.owners[cell as usize])] |= 1 << cell;
                }
                assert!(pairs.iter().all(|pair| pair.count() == 2));
                assert!(gaps.iter().all(|gaps| pairs.iter().any(|pair| pair & !gaps == 0)));
                paired += 1;
                repaired +=
                    u32::from(!matching.groups[..matching.count].is_sorted_by_key(|it| it.start));
            }
        }
        assert!((400..3600).contains(&paired) && repaired > 100, "{paired} and {repaired}");
    }
}
