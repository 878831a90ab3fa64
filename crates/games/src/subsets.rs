//! Sets of one size as numbers: a set's rank is its place among the integers with as many bits.

use std::sync::OnceLock;

use zermelo_core::Bundle;

/// Ranks are for sets with fewer members than this.
const SIZES: usize = 8;

pub const fn choose(items: u32, chosen: u32) -> u64 {
    let (mut ways, mut taken) = (1, 0);
    while taken < chosen {
        ways = ways * items.saturating_sub(taken) as u64 / (taken as u64 + 1);
        taken += 1;
    }
    ways
}

/// What a member adds to the rank, by how many are below it and by its bit.
static TERMS: [[u32; 64]; SIZES] = {
    let (mut terms, mut index) = ([[0; 64]; SIZES], 0);
    while index < 64 * SIZES {
        terms[index / 64][index % 64] = choose(index as u32 % 64, index as u32 / 64 + 1) as u32;
        index += 1;
    }
    terms
};

/// The members of a set, from the lowest.
#[inline(always)]
pub fn members(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let member = (set != 0).then_some(set.trailing_zeros());
            set &= set.wrapping_sub(1);
            member
        },
    )
}

#[inline(always)]
pub fn rank(set: u64) -> u32 {
    let mut rank = 0;
    for (below, member) in members(set).enumerate() {
        rank += TERMS[below % SIZES][member as usize % 64];
    }
    rank
}

/// Adds the numbers `base + rank(set)` of the sets that have some `peers`, and one member of `any`.
/// Those in which that member is the lowest are consecutive, and make two bundles at most.
#[inline(always)]
pub fn add_ranks(bundles: &mut Vec<Bundle>, base: u64, peers: u64, any: u64) {
    let (first, below) = (base + u64::from(rank(peers | 1)), peers.wrapping_sub(1) & !peers);
    let run = u128::from(any & below) << (first % 64);
    for (line, lanes) in [(first / 64, run as u64), (first / 64 + 1, (run >> 64) as u64)] {
        bundles.push(Bundle { line, lanes });
        bundles.truncate(bundles.len() - usize::from(lanes == 0));
    }
    for member in members(any & !below) {
        bundles.push(Bundle::of(base + u64::from(rank(peers | 1 << member))));
    }
}

/// The sets of each size within the lowest `items` bits, in order.
pub fn in_order(items: u32, size: u32) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set.checked_add(set & set.wrapping_neg()).filter(|_| set != 0)?;
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next).take(choose(items, size) as usize)
}

/// The inverse of [`rank`], by lists that are made when first needed.
pub struct Subsets {
    items: u32,
    lists: [OnceLock<Vec<u64>>; SIZES],
}

impl Subsets {
    pub fn new(items: u32) -> Subsets {
        Subsets { items, lists: Default::default() }
    }

    /// The sets of a size, by rank.
    #[inline(always)]
    pub fn list(&self, size: u32) -> &[u64] {
        self.lists[size as usize].get_or_init(|| in_order(self.items, size).collect())
    }

    #[inline(always)]
    pub fn get(&self, size: u32, rank: u32) -> u64 {
        self.list(size)[rank as usize]
    }
}
