//! A stone steps onto an enemy stone beside it, as in Clobber. No stone enters an empty square, so
//! each group of stones is a region, and one of a single colour is dead.

#[cfg(test)]
mod fit;

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;
use zermelo_cgt::Side;
use zermelo_core::{Context, Outline, Repertoire, Stencil, Stones};
use zermelo_games::shared::{Bits, Frame, PlainWord, flood};

use super::lattice::Lattice;
use super::search::Field;
use super::values::{Bank, Terrain, Values};
use crate::spread::Spread;

/// The most squares of a board whose key is two words.
const NARROW: u32 = 48;

/// The most stones of a region that is banked, at first and in the longest search.
const FIRST_REACH: u32 = 8;
const MAX_REACH: u32 = 16;

/// The reach grows while there has been this much work for each region that has a value. One more
/// stone saves about a quarter of the search, and makes two or three times as many regions.
const WORK_PER_REGION: u64 = 1024;

/// What a stone in each of the [`shapes`](Takings::shapes) adds to its side's `lean`, times
/// [`LEAN_UNIT`]. They only order moves. `cargo test -p zermelo-specialists fit -- --ignored` finds them.
const WEIGHTS: [i32; 7] = [14, -13, 22, 9, 20, 8, -9];
const LEAN_UNIT: i32 = 16;

/// A board is Left's stones and Right's. Its frame is no wider than it is tall, and its keys have
/// `WORDS` words.
#[derive(Clone)]
pub struct Takings<B, const WORDS: usize> {
    lattice: Arc<Lattice>,
    frame: Frame<B>,
    first_column: B,
    reach: u32,
    /// Exchanges the rows and columns, if the frame is square.
    transposed: Option<Arc<Spread<B>>>,
}

/// A region that has been moved to the top left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cropped<B> {
    stones: [B; 2],
    width: u32,
    height: u32,
}

/// The cells that a move leaves and enters, if it is a taking.
fn ends(&Stencil { bars, clears, puts, leaves }: &Stencil) -> Option<[u128; 2]> {
    let (from, to) = (clears & !puts, puts);
    let is_taking = bars == [clears, to, from, clears] && clears == from | to && leaves == 0;
    (is_taking && from.count() == 1 && to.count() == 1).then_some([from, to])
}

impl<B: PlainWord, const WORDS: usize> Takings<B, WORDS> {
    pub fn new(outline: &Outline, sides: &[Repertoire; 2]) -> Option<Self> {
        let cells = sides[0].stencils.iter().fold(0, |cells, it| cells | it.clears);
        let upright = |turned| {
            Lattice::new(outline, cells, turned).filter(|it| it.frame.width <= it.frame.height)
        };
        let lattice = upright(false).or_else(|| upright(true))?;
        let Frame { width, height, .. } = lattice.frame;
        if WORDS == 2 && width * height > NARROW {
            return None;
        }
        let both_ways =
            |pair: u128| [[pair ^ pair.rest(), pair.rest()], [pair.rest(), pair ^ pair.rest()]];
        let pairs = lattice.upright_pairs().chain(lattice.flat_pairs());
        let expected: BTreeSet<_> = pairs.flat_map(both_ways).collect();
        for side in sides {
            // A cell that is not in play has no square, so a move that names it is not expected.
            let squares = |it| Some(ends(it)?.map(|cell| lattice.of(cell)));
            if side.stencils.iter().map(squares).collect::<Option<_>>().as_ref() != Some(&expected)
            {
                return None;
            }
        }
        let frame = Frame::<B>::new(width, height);
        let images: Vec<B> = frame.all.cells().map(|it| frame.image(B::cell(it), 4)).collect();
        Some(Takings {
            lattice: Arc::new(lattice),
            frame,
            first_column: B::from_cells((0..height).map(|row| row * width)),
            reach: FIRST_REACH,
            transposed: (width == height).then(|| Arc::new(Spread::new(&images))),
        })
    }

    #[inline(always)]
    fn cropped(&self, stones: [B; 2]) -> Cropped<B> {
        let (all, pitch) = (stones[0] | stones[1], self.frame.width);
        let mut columns = 0u32;
        for column in 0..pitch {
            columns |= u32::from((all >> column & self.first_column).any()) << column;
        }
        let (left, top) = (columns.trailing_zeros(), all.first() / pitch);
        let (bottom, shift) = (Into::<u128>::into(all).ilog2() / pitch, top * pitch + left);
        Cropped {
            stones: [stones[0] >> shift, stones[1] >> shift],
            width: columns.ilog2() + 1 - left,
            height: bottom + 1 - top,
        }
    }

    /// A region's images in the mirrors.
    #[inline(always)]
    fn images(&self, Cropped { stones, width, height }: Cropped<B>) -> [[B; 2]; 4] {
        let mut mirrored = [B::NONE; 2];
        // A loop as long as the frame is wide is easier to predict than one for the region.
        for column in 0..self.frame.width {
            for (image, set) in mirrored.iter_mut().zip(stones) {
                *image = *image << 1 | set >> column & self.first_column;
            }
        }
        let margin = self.frame.width - width;
        let mirrored = [mirrored[0] >> margin, mirrored[1] >> margin];
        let slack = B::WIDTH - ((height - 1) * self.frame.width + width);
        let turned = |[a, b]: [B; 2]| [a.reversed() >> slack, b.reversed() >> slack];
        [stones, mirrored, turned(stones), turned(mirrored)]
    }

    #[inline(always)]
    fn least(&self, region: Cropped<B>) -> Cropped<B> {
        let [a, b, c, d] = self.images(region);
        Cropped { stones: lesser(lesser(a, b), lesser(c, d)), ..region }
    }

    /// Several regions, less those that cancel, in order, and one above another if they fit so.
    fn stacked(&self, regions: &[[B; 2]]) -> Option<[B; 2]> {
        let mut kept = SmallVec::<[(Cropped<B>, [B; 2]); 8]>::new();
        for &region in regions {
            let cropped = self.cropped(region);
            let negative = self.least(Cropped { stones: self.negative(cropped.stones), ..cropped });
            match kept.iter().position(|(other, _)| *other == negative) {
                Some(index) => drop(kept.swap_remove(index)),
                None => kept.push((self.least(cropped), region)),
            }
        }
        kept.sort_unstable();
        let rows = kept.iter().map(|(it, _)| it.height + 1).sum::<u32>().checked_sub(1)?;
        let (mut board, mut row) = ([B::NONE; 2], 0);
        for (cropped, mut stones) in kept {
            if rows <= self.frame.height {
                stones = cropped.stones.map(|set| set << (row * self.frame.width));
            }
            (board, row) = ([board[0] | stones[0], board[1] | stones[1]], row + cropped.height + 1);
        }
        Some(board)
    }

    /// The squares that are beside at least one of a set, and beside at least two.
    #[inline(always)]
    fn next_to(&self, set: B) -> (B, B) {
        let frame = &self.frame;
        let (a, b, c, d) = (frame.east(set), frame.west(set), frame.north(set), frame.south(set));
        (a | b | c | d, a & b | c & d | (a | b) & (c | d))
    }

    /// How many of a side's stones are in each of the shapes that tell most of the atomic weight.
    /// `linked` are the squares with two stones beside them.
    #[inline(always)]
    fn shapes(&self, own: B, enemy: B, linked: B) -> [i32; 7] {
        let (frame, two_friends) = (&self.frame, self.next_to(own).1);
        let (an_enemy, two_enemies) = self.next_to(enemy);
        let (by_tip, by_pressed) =
            (frame.beside(enemy & !linked), frame.beside(enemy & two_friends));
        let count = |squares: B| (own & squares).count() as i32;
        [
            count(linked),
            count(frame.beside(enemy & !two_friends) & !by_tip),
            count(by_tip & !frame.beside(own & an_enemy)),
            count(by_pressed & !linked),
            count(two_friends & two_enemies),
            count(frame.beside(own & !an_enemy) & !two_enemies),
            count(!frame.beside(enemy & !an_enemy) & !by_pressed),
        ]
    }

    #[inline(always)]
    fn worth(&self, own: B, enemy: B, linked: B) -> i32 {
        let counts = self.shapes(own, enemy, linked);
        (0..WEIGHTS.len()).map(|shape| WEIGHTS[shape] * counts[shape]).sum()
    }
}

#[inline(always)]
fn lesser<B: Bits>(a: [B; 2], b: [B; 2]) -> [B; 2] {
    std::hint::select_unpredictable((a[0] < b[0]) | (a[0] == b[0]) & (a[1] < b[1]), a, b)
}

impl<B: PlainWord, const WORDS: usize> Terrain for Takings<B, WORDS> {
    type Board = [B; 2];

    #[inline(always)]
    fn moves(&self, [left, right]: [B; 2], side: Side, mut visit: impl FnMut([B; 2])) {
        let (mine, theirs) = side.order(left, right);
        for from in (mine & self.frame.beside(theirs)).cells().map(B::cell) {
            for to in (theirs & self.frame.beside(from)).cells().map(B::cell) {
                visit([(left ^ to) & !from, (right ^ to) & !from]);
            }
        }
    }

    #[inline(always)]
    fn regions(&self, [left, right]: [B; 2], mut visit: impl FnMut([B; 2])) {
        let mut contacts = left & self.frame.beside(right);
        while contacts.any() {
            let group = flood(
                contacts ^ contacts.rest(),
                left | right,
                #[inline(always)]
                |set| self.frame.beside(set | self.frame.beside(set) & (left | right)),
            );
            contacts &= !group;
            visit([left & group, right & group]);
        }
    }

    #[inline(always)]
    fn standard(&self, region: [B; 2]) -> ([B; 2], bool) {
        let [a, b, c, d] = self.images(self.cropped(region));
        let same = lesser(lesser(a, b), lesser(c, d));
        let [a, b, c, d] = [[a[1], a[0]], [b[1], b[0]], [c[1], c[0]], [d[1], d[0]]];
        let least = lesser(same, lesser(lesser(a, b), lesser(c, d)));
        (least, least != same)
    }

    #[inline(always)]
    fn name(&self, [left, right]: [B; 2]) -> impl AsRef<[u64]> {
        left.pair(right)
    }
}

impl<B: PlainWord, const WORDS: usize> Field for Takings<B, WORDS> {
    /// Sums of all-small games are intricate, and larger ones cost more than they save.
    const SUM_LIMIT: Option<u32> = Some(20);

    fn board(&self, stones: &Stones) -> [B; 2] {
        [stones.mine, stones.theirs].map(|set| B::truncate(self.lattice.of(set)))
    }

    #[inline(always)]
    fn negative(&self, [left, right]: [B; 2]) -> [B; 2] {
        [right, left]
    }

    #[inline(always)]
    fn simplified(&self, board: [B; 2], mut take: impl FnMut([B; 2]) -> bool) -> Option<[B; 2]> {
        let mut large = SmallVec::<[[B; 2]; 8]>::new();
        self.regions(
            board,
            #[inline(always)]
            |region| {
                if (region[0] | region[1]).count() > self.reach || !take(region) {
                    large.push(region);
                }
            },
        );
        let &[region] = &large[..] else { return self.stacked(&large) };
        let least = self.least(self.cropped(region)).stones;
        Some(match &self.transposed {
            // Late in a game, positions are too seldom images of each other to be worth turning.
            Some(turn) if 3 * (least[0] | least[1]).count() >= 2 * self.frame.all.count() => {
                lesser(least, self.least(self.cropped(least.map(|set| turn.of(set)))).stones)
            }
            _ => least,
        })
    }

    #[inline(always)]
    fn key(&self, [left, right]: [B; 2], bits: u32) -> impl AsRef<[u64]> {
        let ([left, right], bits) = ([left.into(), right.into()], u64::from(bits));
        let words = if WORDS == 2 {
            [left as u64 | bits << NARROW, right as u64 | bits >> 16 << NARROW, 0, 0, 0]
        } else {
            [left as u64, (left >> 64) as u64, right as u64, (right >> 64) as u64, bits]
        };
        std::array::from_fn::<u64, WORDS, _>(|word| words[word])
    }

    /// Of moves that are as good, one that leaves less play is quicker to settle.
    #[inline(always)]
    fn priority(&self, [theirs, mine]: [B; 2], bank: Bank) -> i32 {
        let (frame, linked) = (&self.frame, self.next_to(mine | theirs).1);
        let lead = self.worth(mine, theirs, linked) - self.worth(theirs, mine, linked);
        let moves = (mine & frame.east(theirs) | theirs & frame.east(mine)).count()
            + (mine & frame.north(theirs) | theirs & frame.north(mine)).count();
        let play = 6 * moves + 12 * ((mine | theirs) & linked).count();
        lead - LEAN_UNIT * i32::from(bank.lean) - play as i32
    }

    fn afresh(&self) -> Self {
        Self { reach: FIRST_REACH, ..self.clone() }
    }

    fn catch_up(&mut self, work: u64, values: &Values, context: &Context) -> u64 {
        if self.reach < MAX_REACH && values.can_reach_further(work, WORK_PER_REGION, context) {
            self.reach += 1;
        }
        work.max(1 << 16)
    }
}
