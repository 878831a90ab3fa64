//! Endings in slices by each side's kings and men. X has the stronger side's.
//!
//! From the highest, the digits of a number are the side to move, and the ranks of X's men, O's men,
//! X's kings and O's kings. Men are ranked among the squares that they may stand on, so a number in
//! which they meet is no position. Kings are ranked among the squares that are left.
//!
//! The numbers of a *run* differ only in the square of one piece, the *rover*: the first of the last
//! digit that has any. A run is decoded once, and a step of another piece is taken back in all its
//! positions together.

use std::ops::Range;

#[cfg(target_arch = "x86_64")]
use zermelo_core::simd::Avx2;
use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Bundle, Expanded, Expansion, Game, Key, Material, Place, Player, Retrograde, Sliced, Slices,
    TinySort,
};

use super::CheckersRules;
use super::board::{Position, Squares};
use super::ending::{Ending, Grid, Jumps};
use crate::subsets::{Subsets, add_ranks, choose, members, rank};

impl Sliced for CheckersRules {
    fn slices(&self, simd: bool) -> Box<dyn Slices> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect().filter(|_| simd) {
            return Box::new(Numbering::new(*self, avx2));
        }
        Box::new(Numbering::new(*self, Scalar))
    }
}

/// A side's pieces and how many of them are kings, which is the order of strength.
type Force = (u32, u32);

/// Classes are found for this many numbers at a time.
const BATCH: usize = 256;

/// The most pieces of one side.
const MAX_FORCE: u32 = 7;

#[inline(always)]
fn code((pieces, kings): Force) -> usize {
    (8 * pieces + kings) as usize % 64
}

#[derive(Clone, Copy)]
struct Layout {
    /// How many there are of X's men, O's men, X's kings and O's kings.
    sizes: [u32; 4],
    radixes: [u64; 4],
    /// The numbers for each side to move.
    half: u64,
    /// The digit of the rover, and a bit for each square that it is ranked among.
    rover: usize,
    lanes: u64,
}

/// Some numbers of one run.
struct Run {
    /// All the pieces but the rover.
    rest: Ending,
    /// The rover's square in each, from the lowest.
    squares: u64,
}

struct Numbering<S> {
    simd: S,
    rules: CheckersRules,
    grid: Grid,
    most: u32,
    materials: Vec<Material>,
    layouts: Vec<Layout>,
    /// By the codes of X's force and O's.
    slice_of: [[u16; 64]; 64],
    subsets: Subsets,
}

/// The forces after a move by the first side. One that takes may be crowned too.
fn after_a_move([(pieces, kings), (their_pieces, their_kings)]: [Force; 2]) -> Vec<[Force; 2]> {
    let their_men = their_pieces - their_kings;
    let left = (0..=their_kings).flat_map(|k| (0..=their_men).map(move |men| (k + men, k)));
    let pairs =
        left.flat_map(|left| (kings..=pieces.min(kings + 1)).map(move |k| [(pieces, k), left]));
    pairs.filter(|[_, (left, _)]| *left > 0).collect()
}

impl<S: Simd> Numbering<S> {
    fn new(rules: CheckersRules, simd: S) -> Self {
        let (board, squares) = (&rules.board, rules.board.squares);
        let most = if board.side == 8 { 10 } else { 8 };
        let forces = || (1..=board.men().min(MAX_FORCE)).flat_map(|n| (0..=n).map(move |k| (n, k)));
        let mut pairs: Vec<[Force; 2]> =
            forces().flat_map(|x| forces().map(move |o| [x, o])).collect();
        pairs.retain(|[x, o]| x >= o && x.0 + o.0 <= most);
        pairs.tiny_sort_by_key(|[x, o]| (x.0 + o.0, x.0 + o.0 - x.1 - o.1));

        let (mut slice_of, mut materials, mut layouts) = ([[0; 64]; 64], vec![], vec![]);
        for (slice, pair @ [x, o]) in (0..).zip(pairs) {
            (slice_of[code(x)][code(o)], slice_of[code(o)][code(x)]) = (slice, slice);
            let after = [pair, [o, x]].into_iter().flat_map(after_a_move);
            let after = after.map(|[a, b]| slice_of[code(a)][code(b)]).filter(|&to| to != slice);
            let mut needs: Vec<usize> = after.map(usize::from).collect();
            needs.tiny_sort();
            needs.dedup();

            let sizes = [x.0 - x.1, o.0 - o.1, x.1, o.1];
            let (for_men, free) = (squares - board.side / 2, squares - sizes[0] - sizes[1]);
            let among = [for_men, for_men, free, free - x.1];
            let radixes = std::array::from_fn(|digit| choose(among[digit], sizes[digit]));
            let half: u64 = radixes.iter().product();
            let letters = |(n, k): Force| "K".repeat(k as usize) + &"M".repeat((n - k) as usize);
            let (name, pieces) = (pair.map(letters).join("v"), x.0 + o.0);
            materials.push(Material { name, pieces, len: 2 * half, needs });
            let rover = sizes.iter().rposition(|&size| size > 0).unwrap_or(0);
            layouts.push(Layout { sizes, radixes, half, rover, lanes: (1 << among[rover]) - 1 });
        }
        Numbering {
            simd,
            rules,
            grid: Grid::new(board),
            most,
            materials,
            layouts,
            slice_of,
            subsets: Subsets::new(squares),
        }
    }

    /// The squares among which a digit ranks its pieces. It depends only on the digits before.
    #[inline(always)]
    fn among(&self, sets: &[u64; 4], digit: usize) -> u64 {
        let Grid { all, crowns, .. } = self.grid;
        let free = all & !(sets[0] | sets[1]);
        [all & !crowns[0], all & !crowns[1], free, free & !sets[2]][digit % 4]
    }

    /// The number of a position, with 0 for all but so many digits.
    #[inline(always)]
    fn number(&self, layout: &Layout, Ending { sets, turn }: &Ending, digits: usize) -> u64 {
        let mut number = *turn as u64;
        for digit in 0..4 {
            let set = if digit < digits { sets[digit] } else { 0 };
            let ranked = self.simd.extract_word(set, self.among(sets, digit));
            number = number * layout.radixes[digit] + u64::from(rank(ranked));
        }
        number
    }

    /// The run with which some numbers begin.
    #[inline(always)]
    fn run(&self, layout: &Layout, numbers: Range<u64>) -> Run {
        let (mut ranked, mut turn) = ([0; 4], numbers.start);
        for digit in (0..4).rev().filter(|&digit| layout.sizes[digit] > 0) {
            ranked[digit] =
                self.subsets.get(layout.sizes[digit], (turn % layout.radixes[digit]) as u32);
            turn /= layout.radixes[digit];
        }
        let all = ranked[layout.rover % 4];
        let peers = all & (all - 1);
        ranked[layout.rover % 4] = peers;
        let mut sets = [0; 4];
        for digit in 0..4 {
            sets[digit] = self.simd.deposit_word(ranked[digit], self.among(&sets, digit));
        }
        let first = all ^ peers;
        let wanted = (first << (numbers.end - numbers.start).min(32)) - first;
        let lanes = layout.lanes & wanted & peers.wrapping_sub(1) & !peers;
        let squares = self.simd.deposit_word(lanes, self.among(&sets, layout.rover));
        Run { rest: Ending { sets, turn: turn as usize }, squares }
    }

    /// Shows what is at each number, which may be no position.
    #[inline(always)]
    fn each_ending(&self, layout: &Layout, numbers: Range<u64>, mut visit: impl FnMut(&Ending)) {
        let mut first = numbers.start;
        while first < numbers.end {
            let Run { rest, squares } = self.run(layout, first..numbers.end);
            for square in members(squares) {
                let set = |digit| rest.sets[digit] | u64::from(digit == layout.rover) << square;
                visit(&Ending { sets: [set(0), set(1), set(2), set(3)], ..rest });
            }
            first += u64::from(squares.count_ones());
        }
    }

    /// The place of a position with few enough pieces.
    #[inline(always)]
    fn place(&self, ending: &Ending) -> Place {
        let force = |side: usize| {
            let [men, kings] = [ending.sets[side], ending.sets[side + 2]];
            code(((men | kings).count_ones(), kings.count_ones()))
        };
        let (x, o) = (force(0), force(1));
        if x.min(o) == 0 {
            return Place::LOST;
        }
        let stronger_as_x = if x >= o { *ending } else { ending.exchanged(&self.grid) };
        let slice = usize::from(self.slice_of[x][o]);
        Place::new(slice, self.number(&self.layouts[slice], &stronger_as_x, 4))
    }

    /// Adds the numbers with the rover on each of some squares.
    #[inline(always)]
    fn add(&self, layout: &Layout, Run { rest, squares }: &Run, before: &mut Vec<Bundle>) {
        let among = self.among(&rest.sets, layout.rover);
        let peers = self.simd.extract_word(rest.sets[layout.rover % 4], among);
        let base = self.number(layout, rest, layout.rover);
        add_ranks(before, base, peers, self.simd.extract_word(*squares, among));
    }

    /// Adds the positions one step before those of a run. A step can't have been made where there was
    /// something to take.
    #[inline(always)]
    fn unmove(&self, layout: &Layout, run: &Run, may_merge: bool, before: &mut Vec<Bundle>) {
        let (grid, rover) = (&self.grid, layout.rover);
        if rover % 2 != run.rest.turn {
            let rest = Ending { turn: rover % 2, ..run.rest };
            let quiet = rest.quiet_with(grid, rover);
            let mut origins = Ending::origins(grid, rover, run.squares);
            // Steps from one square in several directions need a bundle each.
            loop {
                let mut squares = 0;
                for set in &mut origins {
                    (*set, squares) = (*set & squares, squares | *set & quiet);
                }
                self.add(layout, &Run { rest, squares }, before);
                if may_merge || origins == [0; 4] {
                    break;
                }
            }
        }
        run.rest.each_unmove(
            grid,
            #[inline(always)]
            |&rest| {
                let squares = run.squares & rest.quiet_with(grid, rover);
                self.add(layout, &Run { rest, squares }, before);
            },
        );
    }
}

impl<S: Simd> Retrograde for Numbering<S> {
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion) {
        self.simd.run(
            #[inline(always)]
            || {
                let mut jumps = Jumps::new();
                self.each_ending(
                    &self.layouts[slice],
                    numbers,
                    #[inline(always)]
                    |ending| {
                        let (legal, mut unlisted) = (ending.is_legal(), 0);
                        if legal {
                            unlisted = ending.each_move(
                                &self.grid,
                                (all, &mut jumps),
                                #[inline(always)]
                                |after| out.places.push(self.place(after)),
                            );
                        }
                        let (unlisted, end) = (unlisted as u8, out.places.len() as u32);
                        out.positions.push(Expanded { legal, unlisted, end });
                    },
                );
            },
        );
    }

    fn unmoves(&self, slice: usize, bundles: &[Bundle], may_merge: bool, before: &mut Vec<Bundle>) {
        self.simd.run(
            #[inline(always)]
            || {
                let layout = &self.layouts[slice];
                for &Bundle { line, mut lanes } in bundles {
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros();
                        let run = self.run(layout, 64 * line + u64::from(lane)..64 * (line + 1));
                        let squares = self.simd.deposit_word(lanes >> lane, run.squares);
                        lanes &= !0 << lane << run.squares.count_ones();
                        self.unmove(layout, &Run { squares, ..run }, may_merge, before);
                    }
                }
            },
        );
    }

    fn turned(&self, slice: usize, numbers: &[u64], turned: &mut Vec<u64>) {
        let half = self.layouts[slice].half;
        turned.extend(numbers.iter().map(|number| (number + half) % (2 * half)));
    }

    fn has_classes(&self) -> bool {
        true
    }

    fn classes(&self, slice: usize, numbers: Range<u64>, out: &mut Vec<u8>) {
        self.simd.run(
            #[inline(always)]
            || {
                // The positions are held field by field, so that the compiler classes several at once.
                let (mut fields, mut classes, grid) = ([[0; BATCH]; 5], [0; BATCH], self.grid);
                for first in numbers.clone().step_by(BATCH) {
                    let mut len = 0;
                    self.each_ending(
                        &self.layouts[slice],
                        first..numbers.end.min(first + BATCH as u64),
                        #[inline(always)]
                        |&Ending { sets: [a, b, c, d], turn }| {
                            for (field, word) in fields.iter_mut().zip([a, b, c, d, turn as u64]) {
                                field[len % BATCH] = word;
                            }
                            len += 1;
                        },
                    );
                    let [a, b, c, d, turns] = &fields;
                    for (at, class) in classes.iter_mut().enumerate() {
                        let sets = [a[at], b[at], c[at], d[at]];
                        *class = Ending { sets, turn: turns[at] as usize }.class(&grid);
                    }
                    out.extend(classes[..len].iter().map(|&class| class as u8));
                }
            },
        );
    }
}

impl<S: Simd> Slices for Numbering<S> {
    fn scheme(&self) -> &'static str {
        "checkers-ranks-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
    }

    fn usual_pieces(&self) -> u32 {
        if self.rules.board.side == 8 { 6 } else { self.most }
    }

    fn group(&self, slice: usize) -> Option<String> {
        let [x_men, o_men, x_kings, o_kings] = self.layouts[slice].sizes;
        Some(format!("{}v{}", x_men + x_kings, o_men + o_kings))
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        let Position { sides: [x, o], kings, turn } = self.rules.unpack(&Key::from_words(key));
        self.simd.run(
            #[inline(always)]
            || {
                let is_force = |set: Squares| (1..=MAX_FORCE).contains(&set.count_ones());
                if !(is_force(x) && is_force(o) && (x | o).count_ones() <= self.most) {
                    return None;
                }
                let set = |set: Squares| self.simd.deposit_word(set.into(), self.grid.all);
                let sets = [set(x & !kings), set(o & !kings), set(x & kings), set(o & kings)];
                Some(self.place(&Ending { sets, turn: turn as usize }))
            },
        )
    }

    fn why_outside(&self, _key: &[u64]) -> &'static str {
        "it has more pieces than any slice"
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let numbers = place.number()..place.number() + 1;
        self.each_ending(&self.layouts[place.slice()], numbers, |ending| {
            let [x_men, o_men, x_kings, o_kings] =
                ending.sets.map(|set| self.simd.extract_word(set, self.grid.all) as Squares);
            let (sides, kings) = ([x_men | x_kings, o_men | o_kings], x_kings | o_kings);
            let turn = [Player::First, Player::Second][ending.turn];
            key.extend(self.rules.key(&Position { sides, kings, turn }));
        });
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        (1, self.materials[place.slice()].len)
    }

    fn hold_all_loops(&self) -> bool {
        false
    }

    fn retrograde(&self) -> Option<&dyn Retrograde> {
        Some(self)
    }

    fn packed_bytes(&self, _slice: usize) -> f64 {
        0.2
    }
}
