//! Moves, flips and stable discs, with one direction in each lane.

use zermelo_core::simd::{Quad, Simd};

/// The step across, down, and along each diagonal.
const STEPS: [u64; 4] = [1, 8, 7, 9];

/// The squares that a line in each direction can pass through without leaving its row's byte.
const INNER: [u64; 4] = [0x7e7e_7e7e_7e7e_7e7e, !0, 0x7e7e_7e7e_7e7e_7e7e, 0x7e7e_7e7e_7e7e_7e7e];

/// The squares of the first column.
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// What is seen from one square, in each direction.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Rays {
    /// The squares towards higher bits, and those towards lower ones.
    up: [u64; 4],
    down: [u64; 4],
    /// The square itself, and `up`.
    onward: [u64; 4],
    /// The square itself, `up` and `down`.
    line: [u64; 4],
}

/// The last is for a pass, and is blank.
static RAYS: [Rays; 65] = {
    const fn ray(square: usize, across: i32, down: i32) -> u64 {
        let (mut column, mut row) = (square as i32 % 8 + across, square as i32 / 8 + down);
        let mut ray = 0;
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            ray |= 1 << (8 * row + column);
            (column, row) = (column + across, row + down);
        }
        ray
    }
    let mut rays = [Rays { up: [0; 4], down: [0; 4], onward: [0; 4], line: [0; 4] }; 65];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (at, way) = (entry / 4, entry % 4);
        let (across, down) = [(1, 0), (0, 1), (-1, 1), (1, 1)][way];
        rays[at].up[way] = ray(at, across, down);
        rays[at].down[way] = ray(at, -across, -down);
        rays[at].onward[way] = rays[at].up[way] | 1 << at;
        rays[at].line[way] = rays[at].onward[way] | rays[at].down[way];
        entry += 1;
    }
    rays
};

/// Those of a square, or of a pass, which is the first of an empty set.
#[inline(always)]
fn rays(square: u32) -> &'static Rays {
    &RAYS[square.min(64) as usize]
}

/// One, two and four steps in each direction.
#[inline(always)]
fn strides<S: Simd>(simd: S) -> [S::Quad; 3] {
    let one = simd.quad(STEPS);
    [one, one << simd.splat(1), one << simd.splat(2)]
}

/// The squares of a ray that come before its first stop, going down.
#[inline(always)]
fn before<S: Simd>(simd: S, ray: S::Quad, mut stops: S::Quad) -> S::Quad {
    for stride in strides(simd) {
        stops = stops | stops >> stride;
    }
    ray.without(stops)
}

/// The runs of the opponent's discs that start beside one of the mover's, going up and going down.
/// They give the moves, and then each move's flips for less than [`flips`] costs.
#[derive(Clone, Copy)]
pub struct Runs<S: Simd> {
    simd: S,
    up: S::Quad,
    down: S::Quad,
}

impl<S: Simd> Runs<S> {
    /// From each side's discs, which are the same in every lane.
    #[inline(always)]
    pub fn new(simd: S, mine: S::Quad, theirs: S::Quad) -> Self {
        let [one, two, _] = strides(simd);
        let theirs = theirs & simd.quad(INNER);
        let (mut up, mut down) = (theirs & mine << one, theirs & mine >> one);
        (up, down) = (up | theirs & up << one, down | theirs & down >> one);
        let up_pairs = theirs & theirs << one;
        let down_pairs = up_pairs >> one;
        for _ in 0..2 {
            (up, down) = (up | up_pairs & up << two, down | down_pairs & down >> two);
        }
        Runs { simd, up, down }
    }

    /// The squares just past a run. The empty ones are the legal moves.
    #[inline(always)]
    pub fn reach(self) -> u64 {
        let one = self.simd.quad(STEPS);
        (self.up << one | self.down >> one).union()
    }

    /// An empty square and the discs that a move there flips, in every lane.
    #[inline(always)]
    pub fn changed(self, square: u32) -> S::Quad {
        let (simd, rays) = (self.simd, rays(square));
        let stops = simd.quad(rays.up).without(self.down);
        let up = (simd.quad(rays.onward) & (stops - simd.splat(1))).without(stops);
        let down = simd.quad(rays.down);
        (up | before(simd, down, down.without(self.up))).pooled()
    }
}

/// See [`Runs::reach`].
#[inline(always)]
pub fn reach<S: Simd>(simd: S, mine: u64, theirs: u64) -> u64 {
    Runs::new(simd, simd.splat(mine), simd.splat(theirs)).reach()
}

/// The discs that a move on `square` flips in each direction.
#[inline(always)]
fn flips_by_direction<S: Simd>(simd: S, mine: S::Quad, theirs: S::Quad, square: u32) -> S::Quad {
    let (up, down) = (simd.quad(rays(square).up), simd.quad(rays(square).down));

    // Upwards, a borrow finds the first square that is not theirs.
    let stops = up.without(theirs);
    let borrowed = stops - simd.splat(1);
    let up_flips = (up & borrowed & theirs).keep_if((stops & mine).without(borrowed));

    let down_run = before(simd, down, down.without(theirs));
    up_flips | down_run.keep_if(down_run >> simd.quad(STEPS) & down & mine)
}

/// The discs that a move on `square` flips.
#[inline(always)]
pub fn flips<S: Simd>(simd: S, mine: u64, theirs: u64, square: u32) -> u64 {
    flips_by_direction(simd, simd.splat(mine), simd.splat(theirs), square).union()
}

/// As [`Runs::changed`], where the runs are not known.
#[inline(always)]
pub fn changed<S: Simd>(simd: S, mine: S::Quad, theirs: S::Quad, square: u32) -> S::Quad {
    let played = simd.quad(rays(square).onward).without(simd.quad(rays(square).up));
    played | flips_by_direction(simd, mine, theirs, square).pooled()
}

/// By the place of a move in a full line, and the mover's discs there: how many it flips.
static FLIPS_IN_LINE: [[u8; 256]; 8] = {
    let (mut counts, mut entry) = ([[0; 256]; 8], 0);
    while entry < 8 * 256 {
        let (place, mine) = (entry / 256, entry % 256);
        let (above, below) = (mine >> (place + 1), mine & ((1 << place) - 1));
        let up = if above == 0 { 0 } else { usize::trailing_zeros(above) as usize };
        let down = if below == 0 { 0 } else { place - 1 - usize::ilog2(below) as usize };
        counts[place][mine] = (up + down) as u8;
        entry += 1;
    }
    counts
};

/// How many discs a move flips on the only empty square.
#[inline(always)]
pub fn last_flips(mine: u64, square: u32) -> i32 {
    let (column, row) = (square as usize % 8, square as usize / 8 % 8);
    // Each product gathers a line into the top byte.
    let diagonal = |way: usize| (mine & rays(square).line[way]).wrapping_mul(COLUMN) >> 56;
    let upright = (mine >> column & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let count = |place: usize, line: u64| i32::from(FLIPS_IN_LINE[place][line as u8 as usize]);
    count(column, mine >> (8 * row))
        + count(row, upright)
        + count(column, diagonal(2))
        + count(column, diagonal(3))
}

/// The squares beside any of `set`.
#[inline(always)]
pub fn beside(set: u64) -> u64 {
    let row = set | (set << 1 & !COLUMN) | (set >> 1 & !(COLUMN << 7));
    row | row << 8 | row >> 8
}

/// The squares of `set` that have no other beside them.
#[inline(always)]
pub fn lone(set: u64) -> u64 {
    let sides = (set << 1 & !COLUMN) | (set >> 1 & !(COLUMN << 7));
    set & !(sides | (sides | set) << 8 | (sides | set) >> 8)
}

/// For one player, and each direction, the squares where a disc of theirs might yet be flipped that
/// way. It can't be if the line is full, ends there, or goes on into one of their *stable* discs,
/// which are those exposed in no direction. Play only takes squares away, so an exposure is passed
/// down the search and need never be complete.
#[derive(Clone, Copy)]
pub struct Exposure<S: Simd> {
    simd: S,
    squares: S::Quad,
}

impl<S: Simd> Exposure<S> {
    /// That of the player with `discs`.
    #[inline(always)]
    pub fn new(simd: S, discs: u64, empty: u64, line_ends: [u64; 4]) -> Self {
        let inner = simd.splat(!0).without(simd.quad(line_ends));
        // Spread the empty squares along each line. Wrapping only makes fewer lines look full, and
        // an empty end spreads through the inner squares alone.
        let (mut up, mut down) = (simd.splat(empty), simd.splat(empty));
        let (mut up_path, mut down_path) = (inner, inner);
        for stride in strides(simd) {
            (up, down) = (up | up_path & up << stride, down | down_path & down >> stride);
            (up_path, down_path) = (up_path & up_path << stride, down_path & down_path >> stride);
        }
        let (mut exposure, mut known) = (Exposure { simd, squares: (up | down) & inner }, 0);
        loop {
            let stable = exposure.stable(discs);
            if stable == known {
                return exposure;
            }
            (exposure, known) = (exposure.spread(simd.splat(discs)), stable);
        }
    }

    /// One that knows of no stable disc.
    #[inline(always)]
    pub fn total(simd: S) -> Self {
        Exposure { simd, squares: simd.splat(!0) }
    }

    /// After a move on `square`, or a pass, has left these squares `empty`.
    #[inline(always)]
    pub fn after(self, square: u32, empty: S::Quad) -> Self {
        let line = self.simd.quad(rays(square).line);
        let full = line.without(self.simd.splat(!0).keep_if(line & empty));
        Exposure { squares: self.squares.without(full), ..self }
    }

    /// With the squares beside the stable ones among the player's `discs` made safe along that line.
    #[inline(always)]
    pub fn spread(self, discs: S::Quad) -> Self {
        let (stable, one) = (discs.without(self.squares.pooled()), self.simd.quad(STEPS));
        Exposure { squares: self.squares.without(stable << one | stable >> one), ..self }
    }

    /// Some of the player's `discs` that can never be flipped.
    #[inline(always)]
    pub fn stable(self, discs: u64) -> u64 {
        discs & !self.squares.union()
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::simd::Scalar;

    use super::*;

    /// The flips, found by walking each way from the square.
    fn walk(mine: u64, theirs: u64, square: u32) -> u64 {
        let mut flips = 0;
        for (across, down) in (-1..=1).flat_map(|across| (-1..=1).map(move |down| (across, down))) {
            let ray =
                (1..8).map(|n| (square as i32 % 8 + n * across, square as i32 / 8 + n * down));
            let on_board = ray.take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y));
            let mut run = 0;
            for disc in on_board.map(|(x, y)| 1 << (8 * y + x)) {
                flips |= if mine & disc != 0 { run } else { 0 };
                if theirs & disc == 0 {
                    break;
                }
                run |= disc;
            }
        }
        flips
    }

    fn agrees_with_walking<S: Simd>(simd: S) {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut word = || random.u64(..);
            let theirs = word() | word() & word();
            let mine = !theirs & word();
            for square in (0..64).filter(|square| (mine | theirs) >> square & 1 == 0) {
                let expected = walk(mine, theirs, square);
                assert_eq!(flips(simd, mine, theirs, square), expected);
                assert_eq!(reach(simd, mine, theirs) >> square & 1 == 1, expected != 0);
                let (mover, waiter) = (simd.splat(mine), simd.splat(theirs));
                let both = [
                    changed(simd, mover, waiter, square),
                    Runs::new(simd, mover, waiter).changed(square),
                ];
                assert_eq!(both.map(Quad::lanes), [[expected | 1 << square; 4]; 2]);
                let full = walk(mine, !mine, square).count_ones() as i32;
                assert_eq!(last_flips(mine, square), full);
            }
        }
    }

    #[test]
    fn flips_and_moves_equal_a_walk_along_each_ray() {
        agrees_with_walking(Scalar);
        #[cfg(target_arch = "x86_64")]
        if let Some(a) = zermelo_core::simd::Avx2::detect() {
            agrees_with_walking(a)
        }
    }
}
