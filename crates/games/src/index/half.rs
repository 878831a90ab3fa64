//! The tables for one half of a board.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::Zeroed;

use super::Stones;

/// A half has at most this many codes, which keeps its tables quick to build for one probe.
const MAX_CODES: u32 = 1 << RANK_BITS;
const RANK_BITS: u32 = 22;

/// A class is a count of X and a count of O, each below 32.
pub const CLASSES: usize = 1 << 10;

pub fn class_of(first: u32, second: u32) -> usize {
    (first << 5 | second) as usize
}

/// The content of some stacks.
#[derive(Clone, Copy, Default)]
struct Content {
    stones: Stones,
    code: u32,
    class: u32,
}

/// The start of each class, and the stones and code of every rank.
type Boards = (Vec<u32>, Vec<(Stones, u32)>);

pub struct Half {
    /// Each stack's cells, and the worth of its digit.
    stacks: Vec<(Vec<u32>, u32)>,
    most_each: u32,
    /// For each code, its class above its rank.
    places: Zeroed<AtomicU32>,
    sizes: Box<[u32; CLASSES]>,
    /// A probe needs none.
    boards: OnceLock<Boards>,
}

impl Half {
    /// The tables for boards with at most `most_each` stones of a colour, unless they are too large.
    pub fn new(stacks: &[Vec<u32>], most_each: u32) -> Option<Half> {
        let (mut codes, mut weighted) = (1u32, Vec::new());
        for stack in stacks {
            weighted.push((stack.clone(), codes));
            let digits = 1u32.checked_shl(stack.len() as u32 + 1)? - 1;
            codes = codes.checked_mul(digits).filter(|&codes| codes <= MAX_CODES)?;
        }
        let (places, mut sizes) =
            (Zeroed::<AtomicU32>::new(codes as usize).ok()?, Box::new([0; CLASSES]));
        for_each_content(&weighted, most_each, |Content { code, class, .. }| {
            places[code as usize].store(class << RANK_BITS | sizes[class as usize], Relaxed);
            sizes[class as usize] += 1;
        });
        Some(Half { stacks: weighted, most_each, places, sizes, boards: OnceLock::new() })
    }

    /// Each cell, and what an X on it adds to the code.
    pub fn weights(&self) -> impl Iterator<Item = (u32, u32)> {
        self.stacks.iter().flat_map(|(cells, worth)| {
            cells.iter().enumerate().map(move |(row, &cell)| (cell, worth << row))
        })
    }

    #[inline(always)]
    pub fn size(&self, class: usize) -> u64 {
        self.sizes[class % CLASSES].into()
    }

    /// The class and rank of a code.
    #[inline(always)]
    pub fn place(&self, code: u32) -> (usize, u64) {
        let place = self.places[code as usize].load(Relaxed);
        ((place >> RANK_BITS) as usize, (place % MAX_CODES).into())
    }

    /// The stones and code of a class and rank.
    #[inline(always)]
    pub fn board(&self, class: usize, rank: u64) -> (Stones, u32) {
        let (starts, boards) = self.boards.get_or_init(|| self.list_boards());
        boards[starts[class] as usize + rank as usize]
    }

    fn list_boards(&self) -> Boards {
        let starts: Vec<u32> = self
            .sizes
            .iter()
            .scan(0, |sum, size| Some(std::mem::replace(sum, *sum + size)))
            .collect();
        let mut boards = vec![([0; 2], 0); self.sizes.iter().sum::<u32>() as usize];
        for_each_content(&self.stacks, self.most_each, |Content { stones, code, .. }| {
            let (class, rank) = self.place(code);
            boards[starts[class] as usize + rank as usize] = (stones, code);
        });
        (starts, boards)
    }
}

/// Visits every content of the stacks in the order of their codes.
fn for_each_content(stacks: &[(Vec<u32>, u32)], most_each: u32, mut visit: impl FnMut(Content)) {
    fn combine(
        digits: &[Vec<Content>],
        above: Content,
        most_each: u32,
        visit: &mut impl FnMut(Content),
    ) {
        let Some((highest, lower)) = digits.split_last() else { return visit(above) };
        for digit in highest {
            let stones = [above.stones[0] | digit.stones[0], above.stones[1] | digit.stones[1]];
            let content =
                Content { stones, code: above.code + digit.code, class: above.class + digit.class };
            if content.class >> 5 > most_each || content.class % 32 > most_each {
                continue;
            }
            if lower.is_empty() {
                visit(content)
            } else {
                combine(lower, content, most_each, visit)
            }
        }
    }

    let digits = |(cells, worth): &(Vec<u32>, u32)| {
        let content = |digit: u32| {
            let (mut stones, mut rest) = ([0u64; 2], digit);
            for cell in &cells[..(digit + 1).ilog2() as usize] {
                stones[(rest - 1) as usize % 2] |= 1 << cell;
                rest = (rest - 1) / 2;
            }
            Content {
                stones,
                code: digit * worth,
                class: class_of(stones[0].count_ones(), stones[1].count_ones()) as u32,
            }
        };
        (0..(2 << cells.len()) - 1).map(content).collect()
    };
    combine(
        &stacks.iter().map(digits).collect::<Vec<_>>(),
        Content::default(),
        most_each,
        &mut visit,
    );
}
