//! Winning lines of any shapes. Those that are shifts of each other share a lane.

use std::collections::BTreeMap;

use zermelo_core::simd::{Quad, Simd};

use super::lines::{Geometry, Lines};
use super::word::{Word, count_lanes};

/// The lines of a board.
pub struct Shapes<B> {
    batches: Vec<Batch<B>>,
    is_symmetric: bool,
}

/// Up to four shapes with the same number of cells.
struct Batch<B> {
    /// Each shape, with its first cell at bit 0.
    shapes: [B; 4],
    /// The first cells of its lines.
    starts: [B; 4],
    /// The distances to each of its other cells.
    steps: Vec<[B; 4]>,
}

#[derive(Clone, Copy)]
struct Loaded<'a, B, S> {
    batches: &'a [Batch<B>],
    simd: S,
}

impl<B: Word> Shapes<B> {
    pub(super) fn new(lines: &[B], is_symmetric: bool) -> Shapes<B> {
        let mut starts = BTreeMap::new();
        for &line in lines {
            *starts.entry((line.count(), line >> line.first())).or_insert(B::NONE) |=
                B::cell(line.first());
        }
        let all: Vec<_> = starts.into_iter().collect();
        let batch = |some: &[((u32, B), B)]| {
            let shapes: [B; 4] = std::array::from_fn(|lane| some[lane % some.len()].0.1);
            let step = |n| shapes.map(|shape| B::from(shape.cells().nth(n).unwrap_or(0)));
            Batch {
                shapes,
                starts: std::array::from_fn(|lane| some.get(lane).map_or(B::NONE, |it| it.1)),
                steps: (1..shapes[0].count() as usize).map(step).collect(),
            }
        };
        let batches = all.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|alike| alike.chunks(4));
        Shapes { batches: batches.map(batch).collect(), is_symmetric }
    }
}

impl<B: Word> Geometry<B> for Shapes<B> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> impl Lines<B> {
        Loaded { batches: &self.batches, simd }
    }

    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }
}

impl<B: Word> Batch<B> {
    /// The starts of the lines with none of their cells outside `set`; with at most one; and so on.
    #[inline(always)]
    fn lacking<S: Simd, const N: usize>(&self, simd: S, set: B) -> [B::Quad<S>; N] {
        let (set, mut lacking) = (B::quad(simd, [set; 4]), [B::quad(simd, self.starts); N]);
        lacking[0] = lacking[0] & set;
        for &step in &self.steps {
            let present = set >> B::quad(simd, step);
            for most in (1..N).rev() {
                lacking[most] = lacking[most] & present | lacking[most - 1];
            }
            lacking[0] = lacking[0] & present;
        }
        lacking
    }

    #[inline(always)]
    fn within<S: Simd>(&self, simd: S, set: B) -> B::Quad<S> {
        self.lacking::<S, 1>(simd, set)[0]
    }

    /// The cells of the lines with these starts.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, starts: B::Quad<S>) -> B::Quad<S> {
        let mut cells = starts;
        for &step in &self.steps {
            cells = cells | starts << B::quad(simd, step);
        }
        cells
    }
}

/// Folds over the batches with no closure, which might be compiled without the instruction set.
macro_rules! over {
    ($lines:ident, $start:expr, $join:tt, |$batch:ident, $simd:ident| $term:expr) => {{
        let (mut total, $simd) = ($start, $lines.simd);
        for $batch in $lines.batches {
            total $join $term;
        }
        total
    }};
}

impl<B: Word, S: Simd> Lines<B> for Loaded<'_, B, S> {
    #[inline(always)]
    fn any_within(self, set: B) -> bool {
        over!(self, B::NONE, |=, |batch, simd| batch.within(simd, set).union()).any()
    }

    #[inline(always)]
    fn all_within(self, set: B, mut test: impl FnMut(B) -> bool) -> bool {
        for batch in self.batches {
            for (starts, shape) in
                batch.within(self.simd, set).lanes().into_iter().zip(batch.shapes)
            {
                for start in starts.cells() {
                    if !test(shape << start) {
                        return false;
                    }
                }
            }
        }
        true
    }

    #[inline(always)]
    fn within(self, set: B) -> B {
        over!(self, B::NONE, |=, |batch, simd| batch.spread(simd, batch.within(simd, set)).union())
    }

    #[inline(always)]
    fn threats(self, stones: B) -> B {
        over!(self, B::NONE, |=, |batch, simd| {
            batch.spread(simd, batch.lacking::<S, 2>(simd, stones)[1]).union()
        })
    }

    #[inline(always)]
    fn count_within(self, set: B) -> i32 {
        over!(self, 0, +=, |batch, simd| count_lanes(batch.within(simd, set)))
    }

    #[inline(always)]
    fn count_half_made(self, stones: B, room: B) -> i32 {
        over!(self, 0, +=, |batch, simd| {
            count_lanes(batch.within(simd, stones | room) & batch.lacking::<S, 3>(simd, stones)[2])
        })
    }

    #[inline(always)]
    fn count_through(self, set: B, cell: B) -> i32 {
        over!(self, 0, +=, |batch, simd| {
            count_lanes(batch.spread(simd, batch.within(simd, set)) & B::quad(simd, [cell; 4]))
        })
    }
}
