//! Numbers the boards of one stock, up to symmetry.
//!
//! The pieces of a type are a *group*, which is ranked among the cells that the groups before it leave, in
//! the combinatorial number system. The first few groups are the *lead*. A table gives the orbit of each
//! placement of those, and a symmetry that makes it the orbit's least. The other groups are ranked in that
//! image. If several symmetries do so, the least number is the position's, and the others are no position.
//!
//! ```text
//! | orbit of the lead | the other groups | the piece in a chain | last | two clocks |
//! ```

use std::sync::{Arc, LazyLock, OnceLock};

use zermelo_core::TinySort;
use zermelo_core::simd::{Scalar, Simd};

use super::domains::{Sets, cells_in};
use super::stock::{QuickMap, TYPES};
use crate::mask::Cell;
use crate::permutation::Permutation;
use crate::position::NOWHERE;

/// The most placements of a lead of one group, and of several.
const MAX_SINGLE_LEAD: u64 = 1 << 20;
const MAX_LEAD: u64 = 1 << 12;

/// A lead is long enough when it has this many placements for each symmetry.
const LEAD_PER_SYMMETRY: u64 = 32;

/// Boards of up to this many cells are ranked by tables of all their sets.
pub const SMALL: usize = 16;

static CHOOSE: LazyLock<[[u64; 65]; 65]> = LazyLock::new(|| {
    let mut choose = [[0; 65]; 65];
    for n in 0..65 {
        choose[n][0] = 1;
        (1..=n).for_each(|k| choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k]);
    }
    choose
});

/// The rank of each small set among those of its size, and the sets of each size in order.
struct SmallSets {
    ranks: Box<[u16; 1 << SMALL]>,
    by_size: [Vec<u16>; SMALL + 1],
}

static SMALL_SETS: LazyLock<SmallSets> = LazyLock::new(|| {
    let mut sets = SmallSets { ranks: Box::new([0; 1 << SMALL]), by_size: Default::default() };
    for set in 0..=u16::MAX {
        let alike = &mut sets.by_size[set.count_ones() as usize];
        sets.ranks[usize::from(set)] = alike.len() as u16;
        alike.push(set);
    }
    sets
});

/// All that a position has beside its stock.
#[derive(Clone, Copy)]
pub struct Board {
    pub sets: Sets,
    pub chain: Cell,
    pub last: Cell,
    pub clocks: [u16; 2],
}

impl Board {
    pub const EMPTY: Board =
        Board { sets: [0; TYPES], chain: NOWHERE, last: NOWHERE, clocks: [0; 2] };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    /// Its type, and the type that stands for it when the players are exchanged.
    pub types: [u8; 2],
    pub count: u8,
    /// Pieces of different layers may share a cell.
    pub layer: u8,
    pub is_movers: bool,
    pub domain: u64,
    /// Whether the group before it is of another layer.
    pub is_fresh: bool,
    pub len: u64,
}

struct Orbit {
    least: u32,
    /// The symmetries, other than the identity, that keep the least placement.
    stabiliser: Box<[u8]>,
}

struct LeadTable {
    /// For each placement: `| orbit | whether it has a stabiliser: 1 | symmetry: 8 |`.
    placements: Vec<u32>,
    orbits: Vec<Orbit>,
}

pub struct Lead {
    groups: Vec<Group>,
    table: OnceLock<LeadTable>,
}

/// The numbering of one stock's boards.
pub struct Class {
    groups: Vec<Group>,
    lead: Arc<Lead>,
    /// The numbers for each orbit of the lead.
    block: u64,
    /// The bases of the last four digits, and their product.
    extras: [u64; 4],
    extra: u64,
    /// It stops at the greatest number.
    pub len: u64,
}

/// The leads that classes share, with the number of their orbits.
pub type Leads = QuickMap<Vec<Group>, (Arc<Lead>, u64)>;

/// A group of symmetries. If one exchanges the players, each of the others after that comes next.
pub struct Ranker {
    pub order: usize,
    cells: Vec<Permutation>,
    /// For each permutation and each byte of a set, the image of each of its values.
    bytes: Vec<[u64; 256]>,
    small_bytes: Vec<[[u16; 256]; 2]>,
    width: usize,
    /// The symmetry that is `b` and then `a`, at `a * order + b`.
    products: Vec<u8>,
    choose: &'static [[u64; 65]; 65],
    small: Option<&'static SmallSets>,
}

pub fn compose(second: &[Cell], first: &[Cell]) -> Permutation {
    first.iter().map(|&cell| second[usize::from(cell)]).collect()
}

pub fn image(cells: &[Cell], set: u64) -> u64 {
    cells_in(set).filter_map(|cell| cells.get(cell)).fold(0, |all, cell| all | 1 << cell)
}

impl Ranker {
    /// The first symmetry is the identity.
    pub fn new(symmetries: &[Permutation], exchange: Option<&Permutation>) -> Ranker {
        let exchanged =
            exchange.into_iter().flat_map(|x| symmetries.iter().map(|it| compose(it, x)));
        let cells: Vec<Permutation> = symmetries.iter().cloned().chain(exchanged).collect();
        let numbers: QuickMap<&Permutation, u8> = symmetries.iter().zip(0..).collect();
        let pairs = symmetries.iter().flat_map(|a| symmetries.iter().map(|b| compose(a, b)));
        let products = pairs.map(|product| numbers[&product]).collect();
        let small = (cells[0].len() <= SMALL).then(|| &*SMALL_SETS);
        let width = cells[0].len().div_ceil(8).max(2);
        let table = |cells: &Permutation, byte: usize| -> [u64; 256] {
            std::array::from_fn(|value| image(cells, (value as u64) << (8 * byte)))
        };
        let bytes =
            Vec::from_iter(cells.iter().flat_map(|it| (0..width).map(|byte| table(it, byte))));
        let narrow = |pair: &[[u64; 256]]| [0, 1].map(|byte| pair[byte].map(|set| set as u16));
        let small_bytes = bytes.chunks(width).filter(|_| small.is_some()).map(narrow).collect();
        let order = symmetries.len();
        Ranker { order, cells, bytes, small_bytes, width, products, choose: &CHOOSE, small }
    }

    /// The image of a set under a permutation.
    #[inline(always)]
    pub fn map(&self, view: usize, set: u64) -> u64 {
        if self.small.is_some() {
            let [low, high] = &self.small_bytes[view];
            return (low[set as usize & 255] | high[(set >> 8) as usize & 255]).into();
        }
        let tables = self.bytes[view * self.width..][..self.width].iter();
        tables.zip(set.to_le_bytes()).fold(0, |all, (table, byte)| all | table[usize::from(byte)])
    }

    pub fn map_cell(&self, view: usize, cell: Cell) -> Cell {
        self.cells[view].get(usize::from(cell)).copied().unwrap_or(NOWHERE)
    }

    /// The numbering of some groups, whose `is_fresh` and `len` it fills in.
    pub fn class(&self, mut groups: Vec<Group>, extras: [u64; 4], leads: &mut Leads) -> Class {
        let choose = |cells: u32, count: u8| {
            self.choose[cells as usize].get(usize::from(count)).copied().unwrap_or(0)
        };
        groups.tiny_sort_by_key(|it| {
            (it.layer, it.domain.count_ones(), choose(it.domain.count_ones(), it.count))
        });
        for index in 0..groups.len() {
            let Group { layer, domain, count, .. } = groups[index];
            let earlier = groups[..index].iter().filter(|other| other.layer == layer);
            let within = earlier.clone().filter(|other| other.domain & !domain == 0);
            let cells =
                domain.count_ones().saturating_sub(within.map(|it| u32::from(it.count)).sum());
            (groups[index].is_fresh, groups[index].len) =
                (earlier.count() == 0, choose(cells, count));
        }
        let (mut leading, mut placements) = (0, 1u64);
        while let Some(group) = groups.get(leading).filter(|_| self.order > 1)
            && placements < LEAD_PER_SYMMETRY * self.order as u64
            && placements.saturating_mul(group.len)
                <= if leading == 0 { MAX_SINGLE_LEAD } else { MAX_LEAD }
        {
            (leading, placements) = (leading + 1, placements * group.len);
        }
        let bare = |(group, ty): (&Group, u8)| Group { types: [ty; 2], is_movers: false, ..*group };
        let entry = leads.entry(groups[..leading].iter().zip(0..).map(bare).collect());
        let (lead, orbits) = entry.or_insert_with_key(|groups| {
            let lead = Lead { groups: groups.clone(), table: OnceLock::new() };
            let orbits = match &groups[..] {
                [group] => self.count_orbits(group),
                _ => self.table(&lead).orbits.len() as u64,
            };
            (Arc::new(lead), orbits)
        });
        let extra = extras.iter().product();
        let block =
            groups[leading..].iter().map(|group| group.len).fold(extra, u64::saturating_mul);
        Class {
            groups,
            lead: Arc::clone(lead),
            block,
            extras,
            extra,
            len: block.saturating_mul(*orbits),
        }
    }

    /// Burnside's lemma: a symmetry keeps the sets that are made of its whole cycles.
    fn count_orbits(&self, group: &Group) -> u64 {
        let kept_by = |cells: &Permutation| {
            let (mut ways, mut left) = ([0u64; 256], group.domain);
            ways[0] = 1;
            while left != 0 {
                let (mut cell, mut length) = (left.trailing_zeros() as usize, 0);
                while left >> cell & 1 == 1 {
                    (left, cell, length) = (left ^ 1 << cell, cells[cell].into(), length + 1);
                }
                (length..=64).rev().for_each(|size| ways[size] += ways[size - length]);
            }
            ways[usize::from(group.count)]
        };
        self.cells[..self.order].iter().map(kept_by).sum::<u64>() / self.order as u64
    }

    #[inline(always)]
    fn table<'a>(&self, lead: &'a Lead) -> &'a LeadTable {
        lead.table.get_or_init(|| self.tabulate(&lead.groups))
    }

    #[cold]
    #[inline(never)]
    fn tabulate(&self, groups: &[Group]) -> LeadTable {
        const UNSEEN: u32 = u32::MAX;
        let len: u64 = groups.iter().map(|group| group.len).product();
        let mut table = LeadTable { placements: vec![UNSEEN; len as usize], orbits: Vec::new() };
        let inverses =
            self.products.chunks(self.order).flat_map(|row| row.iter().position(|&it| it == 0));
        let inverses: Vec<usize> = inverses.collect();
        for least in 0..len {
            let mut board = Board::EMPTY;
            if table.placements[least as usize] != UNSEEN
                || self.unrank_groups(Scalar, groups, least, &mut board, &mut 0).is_none()
            {
                continue;
            }
            let rank = |view| self.rank_groups(Scalar, groups, &board, (0, view), &mut 0);
            let images: Vec<u64> = (0..self.order).filter_map(rank).collect();
            let keeps = (1..self.order).filter(|&view| images[view] == least);
            let stabiliser: Box<[u8]> = keeps.map(|view| view as u8).collect();
            let head = (table.orbits.len() as u32) << 9 | u32::from(!stabiliser.is_empty()) << 8;
            for (image, &inverse) in images.into_iter().zip(&inverses) {
                table.placements[image as usize] = head | inverse as u32;
            }
            table.orbits.push(Orbit { least: least as u32, stabiliser });
        }
        table
    }

    /// Ranks some groups as they are under a permutation, with the players exchanged if `twin` is 1, and
    /// adds their cells to those `taken`. There is no rank if a piece is out of its domain.
    #[inline(always)]
    fn rank_groups<S: Simd>(
        &self,
        simd: S,
        groups: &[Group],
        board: &Board,
        (twin, view): (usize, usize),
        taken: &mut u64,
    ) -> Option<u64> {
        let (mut number, mut astray) = (0u64, 0);
        for group in groups {
            *taken &= u64::from(group.is_fresh).wrapping_sub(1);
            let mut set = self.map(view, board.sets[usize::from(group.types[twin % 2]) % TYPES]);
            let free = group.domain & !*taken;
            (astray, *taken) = (astray | set & !free, *taken | set);
            let mut rank = 0;
            if let Some(small) = self.small {
                rank = small.ranks[usize::from(simd.extract_word(set, free) as u16)].into();
            } else {
                for piece in 1..=usize::from(group.count).min(64) {
                    rank += self.choose[(free & set.wrapping_sub(1) & !set).count_ones() as usize]
                        [piece];
                    set &= set.wrapping_sub(1);
                }
            }
            number = number.wrapping_mul(group.len).wrapping_add(rank);
        }
        (astray == 0).then_some(number)
    }

    /// The inverse, unless the groups before one leave it too few cells.
    #[inline(always)]
    fn unrank_groups<S: Simd>(
        &self,
        simd: S,
        groups: &[Group],
        mut number: u64,
        board: &mut Board,
        taken: &mut u64,
    ) -> Option<()> {
        let mut ranks = [0; TYPES];
        for (rank, group) in ranks.iter_mut().zip(groups).rev() {
            (number, *rank) = (number / group.len, number % group.len);
        }
        for (mut rank, group) in ranks.into_iter().zip(groups) {
            *taken &= u64::from(group.is_fresh).wrapping_sub(1);
            let (free, count) = (group.domain & !*taken, usize::from(group.count));
            let (mut cell, mut packed) = (free.count_ones() as usize, 0u64);
            (rank < self.choose[cell][count]).then_some(())?;
            if let Some(small) = self.small {
                packed = small.by_size[count][rank as usize].into();
            } else {
                for piece in (1..=count).rev() {
                    while self.choose[cell][piece] > rank {
                        cell -= 1;
                    }
                    (rank, packed) = (rank - self.choose[cell][piece], packed | 1 << cell);
                }
            }
            let set = simd.deposit_word(packed, free);
            board.sets[usize::from(group.types[0]) % TYPES] = set;
            *taken |= set;
        }
        Some(())
    }

    fn movers(&self, class: &Class, board: &Board, twin: usize) -> u64 {
        let groups = class.groups.iter().filter(|group| group.is_movers);
        groups.fold(0, |all, group| all | board.sets[usize::from(group.types[twin])])
    }

    /// The digits after the lead's, under a permutation. `under` has the cells of the lead's last layer.
    #[inline(always)]
    fn rank_rest<S: Simd>(
        &self,
        simd: S,
        class: &Class,
        board: &Board,
        (twin, view): (usize, usize),
        mut under: u64,
    ) -> Option<u64> {
        let groups = &class.groups[class.lead.groups.len()..];
        let number = self.rank_groups(simd, groups, board, (twin, view), &mut under)?;
        if class.extra == 1 {
            return Some(number);
        }
        let before_chain = match self.map_cell(view, board.chain) {
            NOWHERE => 0,
            chain => {
                (self.map(view, self.movers(class, board, twin)) & ((1 << chain) - 1)).count_ones()
            }
        };
        let last = self.map_cell(view, board.last).wrapping_add(1);
        let digits = [before_chain as u16, last, board.clocks[0], board.clocks[1]];
        Some(
            digits
                .into_iter()
                .zip(class.extras)
                .fold(number, |all, (it, base)| all * base + u64::from(it)),
        )
    }

    /// The number of a board, which is of the class's twin if `twin` is 1.
    #[inline(always)]
    pub fn rank<S: Simd>(&self, simd: S, class: &Class, board: &Board, twin: usize) -> Option<u64> {
        let (table, first, mut under) = (self.table(&class.lead), twin * self.order, 0);
        let lead = &class.groups[..class.lead.groups.len()];
        let entry = table.placements
            [self.rank_groups(simd, lead, board, (twin, first), &mut under)? as usize];
        let (orbit, symmetry) = (entry as usize >> 9, entry as usize & 255);
        let under = self.map(symmetry, under);
        let mut rest = self.rank_rest(simd, class, board, (twin, first + symmetry), under)?;
        if entry & 256 != 0 {
            for &other in &table.orbits[orbit].stabiliser {
                let view =
                    first + usize::from(self.products[usize::from(other) * self.order + symmetry]);
                rest = rest.min(self.rank_rest(simd, class, board, (twin, view), under)?);
            }
        }
        Some(orbit as u64 * class.block + rest)
    }

    /// The board of a number, unless it has none. Another number may stand for it.
    #[inline(always)]
    pub fn unrank<S: Simd>(&self, simd: S, class: &Class, number: u64) -> Option<Board> {
        let (mut board, mut taken, mut rest) = (Board::EMPTY, 0, number % class.block);
        let least = self.table(&class.lead).orbits[(number / class.block) as usize].least;
        let (lead, groups) = class.groups.split_at(class.lead.groups.len());
        self.unrank_groups(simd, lead, least.into(), &mut board, &mut taken)?;
        let mut digits = [0; 4];
        for (digit, base) in digits.iter_mut().zip(class.extras).rev().filter(|(_, base)| *base > 1)
        {
            (rest, *digit) = (rest / base, (rest % base) as u16);
        }
        self.unrank_groups(simd, groups, rest, &mut board, &mut taken)?;
        (board.chain, board.last) = (digits[0], digits[1].wrapping_sub(1));
        board.clocks = [digits[2], digits[3]];
        Some(board)
    }

    /// Turns the digit that [`unrank`](Ranker::unrank) leaves in a board's `chain` into a cell.
    #[inline(always)]
    pub fn find_chain(&self, class: &Class, board: &mut Board, in_chain: bool) -> Option<()> {
        board.chain = match in_chain {
            true => cells_in(self.movers(class, board, 0)).nth(board.chain.into())? as Cell,
            false => NOWHERE,
        };
        Some(())
    }

    /// Whether a number's lead has a symmetry of its own, and where the numbers with that lead end.
    #[inline(always)]
    pub fn is_tied(&self, class: &Class, number: u64) -> (bool, u64) {
        let orbit = number / class.block;
        let stabiliser = &self.table(&class.lead).orbits[orbit as usize].stabiliser;
        (!stabiliser.is_empty(), (orbit + 1) * class.block)
    }

    /// How many different images a board has.
    pub fn images(&self, class: &Class, board: &Board) -> u32 {
        let keeps = |&view: &usize| {
            let mut sets = class.groups.iter().map(|group| board.sets[usize::from(group.types[0])]);
            sets.all(|set| self.map(view, set) == set)
                && [board.chain, board.last].iter().all(|&cell| self.map_cell(view, cell) == cell)
        };
        (self.order / (0..self.order).filter(keeps).count()) as u32
    }
}
