//! Lines of four, found in all four directions at once.

use zermelo_core::simd::{Quad, Scalar, Simd};

use super::lines::{Geometry, Lines};
use super::word::{Word, count_lanes};

pub struct Fours<B> {
    stride: u32,
    /// One, two and three steps up, across, and along each diagonal.
    steps: [[B; 4]; 3],
}

/// The steps, loaded into lanes.
#[derive(Clone, Copy)]
struct Loaded<B: Word, S: Simd> {
    simd: S,
    one: B::Quad<S>,
    two: B::Quad<S>,
    three: B::Quad<S>,
}

impl<B: Word> Fours<B> {
    pub fn new(stride: u32) -> Fours<B> {
        let directions = [1, stride, stride - 1, stride + 1];
        Fours { stride, steps: [1, 2, 3].map(|count| directions.map(|step| B::from(count * step))) }
    }
}

impl<B: Word> Geometry<B> for Fours<B> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> impl Lines<B> {
        let [one, two, three] = self.steps;
        let (one, two, three) = (B::quad(simd, one), B::quad(simd, two), B::quad(simd, three));
        Loaded::<B, S> { simd, one, two, three }
    }

    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        true
    }

    #[inline(always)]
    fn has_line(&self, stones: B) -> bool {
        if self.stride == 8 {
            // Constant shifts are much the quicker without vector instructions.
            let starts =
                |step: u32| stones & stones >> step & (stones & stones >> step) >> (2 * step);
            return (starts(1) | starts(7) | starts(8) | starts(9)).any();
        }
        self.load(Scalar).any_within(stones)
    }
}

impl<B: Word, S: Simd> Loaded<B, S> {
    #[inline(always)]
    fn splat(self, set: B) -> B::Quad<S> {
        B::quad(self.simd, [set; 4])
    }

    /// In each direction, the first cell of every line that lies within `set`.
    #[inline(always)]
    fn starts(self, set: B) -> B::Quad<S> {
        let set = self.splat(set);
        let pairs = set & set >> self.one;
        pairs & pairs >> self.two
    }

    /// The cells of the lines with these starts.
    #[inline(always)]
    fn spread(self, starts: B::Quad<S>) -> B::Quad<S> {
        let pairs = starts | starts << self.one;
        pairs | pairs << self.two
    }
}

impl<B: Word, S: Simd> Lines<B> for Loaded<B, S> {
    #[inline(always)]
    fn any_within(self, set: B) -> bool {
        self.starts(set).union().any()
    }

    #[inline(always)]
    fn all_within(self, set: B, mut test: impl FnMut(B) -> bool) -> bool {
        let shapes = self.spread(self.splat(B::ONE)).lanes();
        for (starts, shape) in self.starts(set).lanes().into_iter().zip(shapes) {
            for start in starts.cells() {
                if !test(shape << start) {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn within(self, set: B) -> B {
        self.spread(self.starts(set)).union()
    }

    #[inline(always)]
    fn threats(self, stones: B) -> B {
        let stones = self.splat(stones);
        let (before, after) = (stones << self.one, stones >> self.one);
        let two_before = before & stones << self.two;
        let two_after = after & stones >> self.two;
        (two_before & (stones << self.three | after) | two_after & (stones >> self.three | before))
            .union()
    }

    #[inline(always)]
    fn count_within(self, set: B) -> i32 {
        count_lanes(self.starts(set))
    }

    #[inline(always)]
    fn count_half_made(self, stones: B, room: B) -> i32 {
        let set = self.splat(stones);
        let (either, both) = (set | set >> self.one, set & set >> self.one);
        let two = both | both >> self.two | either & either >> self.two;
        count_lanes(self.starts(stones | room) & two)
    }

    #[inline(always)]
    fn count_through(self, set: B, cell: B) -> i32 {
        count_lanes(self.spread(self.starts(set)) & self.splat(cell))
    }
}
