//! Endings in slices by each side's kings and men. X has the stronger side's.
//!
//! From the highest, the digits of a number are the side to move, and the ranks of X's men, O's men,
//! X's kings and O's kings. Men are ranked among the squares that they may stand on, so a number in
//! which they meet is no position. Kings are ranked among the squares that are left.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

#[cfg(target_arch = "x86_64")]
use zermelo_core::simd::Avx2;
use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Bundle, Expanded, Expansion, Game, Key, Material, Place, Player, Retrograde, Sliced, Slices,
    TinySort,
};

use super::CheckersRules;
use super::batch::Batch;
use super::board::{Position, Squares};
use crate::subsets::{Subsets, choose, rank};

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
}

struct Numbering<S> {
    simd: S,
    rules: CheckersRules,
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
            layouts.push(Layout { sizes, radixes, half });
        }
        Numbering {
            simd,
            rules,
            most,
            materials,
            layouts,
            slice_of,
            subsets: Subsets::new(squares),
        }
    }

    #[inline(always)]
    fn number(&self, layout: &Layout, &Position { sides: [x, o], kings, turn }: &Position) -> u64 {
        let men = (x | o) & !kings;
        let sets = [
            x & men,
            (o & men) >> (self.rules.board.side / 2),
            self.simd.extract(x & kings, !men),
            self.simd.extract(o & kings, !(men | x)),
        ];
        let mut number = turn as u64;
        for (set, radix) in sets.into_iter().zip(layout.radixes) {
            number = number * radix + u64::from(rank(set.into()));
        }
        number
    }

    /// Shows the position at each number, and whether it is one.
    #[inline(always)]
    fn each_position(
        &self,
        layout: &Layout,
        numbers: Range<u64>,
        mut visit: impl FnMut(&Position, bool),
    ) {
        let (mut digits, mut turn) = ([0; 4], numbers.start);
        let lists: [&[u64]; 4] =
            std::array::from_fn(|digit| self.subsets.list(layout.sizes[digit]));
        for digit in (0..4).rev() {
            (digits[digit], turn) = (turn % layout.radixes[digit], turn / layout.radixes[digit]);
        }
        for _ in numbers {
            let set = |digit: usize| lists[digit][digits[digit] as usize] as Squares;
            let (x_men, o_men) = (set(0), set(1) << (self.rules.board.side / 2));
            let x_kings = self.simd.deposit(set(2), !(x_men | o_men));
            let o_kings = self.simd.deposit(set(3), !(x_men | o_men | x_kings));
            let (sides, kings) = ([x_men | x_kings, o_men | o_kings], x_kings | o_kings);
            let mover = if turn == 0 { Player::First } else { Player::Second };
            visit(&Position { sides, kings, turn: mover }, x_men & o_men == 0);

            let mut carry = 1;
            for digit in (0..4).rev() {
                let sum = digits[digit] + carry;
                carry = u64::from(sum == layout.radixes[digit]);
                digits[digit] = if carry == 0 { sum } else { 0 };
            }
            turn += carry;
        }
    }

    #[inline(always)]
    fn position(&self, layout: &Layout, number: u64) -> Position {
        let mut found = Position { sides: [0; 2], kings: 0, turn: Player::First };
        self.each_position(layout, number..number + 1, |position, _| found = *position);
        found
    }

    /// The place of a position with few enough pieces.
    #[inline(always)]
    fn place(&self, position: &Position) -> Place {
        let (Position { sides: [x, o], kings, turn }, board) = (*position, &self.rules.board);
        if position.mine() == 0 {
            return Place::LOST;
        }
        let x_code = code((x.count_ones(), (x & kings).count_ones()));
        let o_code = code((o.count_ones(), (o & kings).count_ones()));
        let stronger_as_x = if x_code >= o_code {
            *position
        } else {
            Position {
                sides: [board.turned(o), board.turned(x)],
                kings: board.turned(kings),
                turn: !turn,
            }
        };
        let slice = usize::from(self.slice_of[x_code][o_code]);
        Place::new(slice, self.number(&self.layouts[slice], &stronger_as_x))
    }

    /// Lists the moves that leave the slice, or `all`, and counts the rest.
    #[inline(always)]
    fn list(&self, position: &Position, all: bool, places: &mut Vec<Place>) -> u32 {
        let (board, listed) = (&self.rules.board, places.len());
        let takers = board.takers(position);
        if takers != 0 {
            let ControlFlow::<Infallible>::Continue(()) =
                board.each_capture(position, takers, |mv| {
                    self.simd.run(
                        #[inline(always)]
                        || places.push(self.place(&board.play(position, mv))),
                    );
                    ControlFlow::Continue(())
                });
            return 0;
        }
        let crowning = (!position.kings, board.crowns[position.turn as usize]);
        let ControlFlow::<Infallible>::Continue(()) = board.each_step(
            position,
            if all { (!0, !0) } else { crowning },
            #[inline(always)]
            |mv| {
                places.push(self.place(&board.play(position, mv)));
                ControlFlow::Continue(())
            },
        );
        board.count_steps(position) - (places.len() - listed) as u32
    }

    /// Adds the positions one step before a number.
    #[inline(always)]
    fn step_back(&self, layout: &Layout, number: u64, earlier: &mut Batch) {
        let (board, position) = (&self.rules.board, self.position(layout, number));
        let (back, mut steps) = (Position { turn: !position.turn, ..position }, 0);
        for direction in 0..4 {
            let arrived = board.step(board.empty(&back), direction) & back.facing(direction);
            steps |= u128::from(arrived) << (32 * direction);
        }
        while steps != 0 {
            let bit = steps.trailing_zeros() as usize;
            let to = 1 << (bit % 32);
            let changed = to | board.step(to, (bit / 32) ^ 2);
            let kings = back.kings ^ if back.kings & to == 0 { 0 } else { changed };
            earlier.push([back.mine() ^ changed, back.theirs(), kings], back.turn);
            steps &= steps - 1;
        }
    }

    /// Numbers those positions. A step can't have been made where there was something to take.
    #[inline(always)]
    fn number_quiet(&self, layout: &Layout, earlier: &mut Batch, before: &mut Vec<Bundle>) {
        earlier.each_quiet(
            &self.rules.board,
            #[inline(always)]
            |position| before.push(Bundle::of(self.number(layout, &position))),
        );
    }
}

impl<S: Simd> Retrograde for Numbering<S> {
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion) {
        self.simd.run(
            #[inline(always)]
            || {
                self.each_position(
                    &self.layouts[slice],
                    numbers,
                    #[inline(always)]
                    |position, legal| {
                        let unlisted =
                            if legal { self.list(position, all, &mut out.places) } else { 0 };
                        let (unlisted, end) = (unlisted as u8, out.places.len() as u32);
                        out.positions.push(Expanded { legal, unlisted, end });
                    },
                );
            },
        );
    }

    fn unmoves(&self, slice: usize, bundles: &[Bundle], _: bool, before: &mut Vec<Bundle>) {
        self.simd.run(
            #[inline(always)]
            || {
                let (layout, mut earlier) = (&self.layouts[slice], Batch::EMPTY);
                for bundle in bundles {
                    for number in bundle.numbers() {
                        self.step_back(layout, number, &mut earlier);
                        if earlier.len > Batch::MAX - 4 * MAX_FORCE as usize {
                            self.number_quiet(layout, &mut earlier, before);
                        }
                    }
                }
                self.number_quiet(layout, &mut earlier, before);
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
                let mut batch = Batch::EMPTY;
                for first in numbers.clone().step_by(Batch::MAX) {
                    self.each_position(
                        &self.layouts[slice],
                        first..numbers.end.min(first + Batch::MAX as u64),
                        #[inline(always)]
                        |it, _| batch.push([it.mine(), it.theirs(), it.kings], it.turn),
                    );
                    batch.take_classes(&self.rules.board, out);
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
        let position = self.rules.unpack(&Key::from_words(key));
        self.simd.run(
            #[inline(always)]
            || {
                let [x, o] = position.sides;
                let is_force = |set: Squares| (1..=MAX_FORCE).contains(&set.count_ones());
                let is_held = is_force(x) && is_force(o) && (x | o).count_ones() <= self.most;
                if is_held { Some(self.place(&position)) } else { None }
            },
        )
    }

    fn why_outside(&self, _key: &[u64]) -> &'static str {
        "it has more pieces than any slice"
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let position = self.position(&self.layouts[place.slice()], place.number());
        key.extend(self.rules.key(&position));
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
