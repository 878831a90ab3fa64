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
    Expanded, Expansion, Game, Key, Material, Place, Player, Retrograde, Sliced, Slices,
};

use super::CheckersRules;
use super::board::{Position, Squares};
use crate::subsets::{Subsets, choose, members, rank};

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

#[inline(always)]
fn code((pieces, kings): Force) -> usize {
    (8 * pieces + kings) as usize % 64
}

#[derive(Clone, Copy)]
struct Layout {
    /// How many there are of X's men, O's men, X's kings and O's kings.
    sizes: [u32; 4],
    radixes: [u32; 4],
    /// The numbers for each side to move.
    half: u32,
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
        // With more pieces some slices of the full board would pass 2³² numbers.
        let most = if board.side == 8 { 6 } else { 8 };
        let forces = || (1..=board.men().min(most - 1)).flat_map(|n| (0..=n).map(move |k| (n, k)));
        let mut pairs: Vec<[Force; 2]> =
            forces().flat_map(|x| forces().map(move |o| [x, o])).collect();
        pairs.retain(|[x, o]| x >= o && x.0 + o.0 <= most);
        pairs.sort_by_key(|[x, o]| (x.0 + o.0, x.0 + o.0 - x.1 - o.1));

        let (mut slice_of, mut materials, mut layouts) = ([[0; 64]; 64], vec![], vec![]);
        for (slice, pair @ [x, o]) in (0..).zip(pairs) {
            (slice_of[code(x)][code(o)], slice_of[code(o)][code(x)]) = (slice, slice);
            let after = [pair, [o, x]].into_iter().flat_map(after_a_move);
            let after = after.map(|[a, b]| slice_of[code(a)][code(b)]).filter(|&to| to != slice);
            let mut needs: Vec<usize> = after.map(usize::from).collect();
            needs.sort_unstable();
            needs.dedup();

            let sizes = [x.0 - x.1, o.0 - o.1, x.1, o.1];
            let (for_men, free) = (squares - board.side / 2, squares - sizes[0] - sizes[1]);
            let among = [for_men, for_men, free, free - x.1];
            let radixes = std::array::from_fn(|digit| choose(among[digit], sizes[digit]) as u32);
            let half: u32 = radixes.iter().product();
            let letters = |(n, k): Force| "K".repeat(k as usize) + &"M".repeat((n - k) as usize);
            let (name, pieces) = (pair.map(letters).join("v"), x.0 + o.0);
            materials.push(Material { name, pieces, len: 2 * u64::from(half), needs });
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
    fn number(&self, layout: &Layout, &Position { sides: [x, o], kings, turn }: &Position) -> u32 {
        let men = (x | o) & !kings;
        let sets = [
            x & men,
            (o & men) >> (self.rules.board.side / 2),
            self.simd.extract(x & kings, !men),
            self.simd.extract(o & kings, !(men | x)),
        ];
        let mut number = turn as u32;
        for (set, radix) in sets.into_iter().zip(layout.radixes) {
            number = number * radix + rank(set.into());
        }
        number
    }

    /// The position at a number, and whether it is one.
    #[inline(always)]
    fn position(&self, layout: &Layout, mut number: u32) -> (Position, bool) {
        let mut sets: [Squares; 4] = [0; 4];
        for digit in (0..4).rev() {
            sets[digit] =
                self.subsets.get(layout.sizes[digit], number % layout.radixes[digit]) as u32;
            number /= layout.radixes[digit];
        }
        let (x_men, o_men) = (sets[0], sets[1] << (self.rules.board.side / 2));
        let x_kings = self.simd.deposit(sets[2], !(x_men | o_men));
        let o_kings = self.simd.deposit(sets[3], !(x_men | o_men | x_kings));
        let (sides, kings) = ([x_men | x_kings, o_men | o_kings], x_kings | o_kings);
        let turn = if number == 0 { Player::First } else { Player::Second };
        (Position { sides, kings, turn }, x_men & o_men == 0)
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
        Place::new(slice, self.number(&self.layouts[slice], &stronger_as_x).into())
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

    /// A step can't have been made from a position in which there was something to take.
    #[inline(always)]
    fn unmove(&self, layout: &Layout, number: u32, before: &mut Vec<u32>) {
        let (board, (position, _)) = (&self.rules.board, self.position(layout, number));
        let back = Position { turn: !position.turn, ..position };
        for direction in 0..4 {
            let arrived = board.step(board.empty(&back), direction) & back.facing(direction);
            for to in members(arrived.into()).map(|square| 1 << square) {
                let (changed, mut earlier) = (to | board.step(to, direction ^ 2), back);
                let of = |set: Squares| if set & to == 0 { set } else { set ^ changed };
                (earlier.sides, earlier.kings) =
                    ([of(back.sides[0]), of(back.sides[1])], of(back.kings));
                if board.takers(&earlier) == 0 {
                    before.push(self.number(layout, &earlier));
                }
            }
        }
    }
}

impl<S: Simd> Retrograde for Numbering<S> {
    fn expand(&self, slice: usize, numbers: Range<u32>, all: bool, out: &mut Expansion) {
        self.simd.run(
            #[inline(always)]
            || {
                for number in numbers {
                    let (position, legal) = self.position(&self.layouts[slice], number);
                    let unlisted =
                        if legal { self.list(&position, all, &mut out.places) } else { 0 };
                    let (unlisted, end) = (unlisted as u8, out.places.len() as u32);
                    out.positions.push(Expanded { legal, unlisted, end });
                }
            },
        );
    }

    fn unmoves(&self, slice: usize, numbers: &[u32], before: &mut Vec<u32>) {
        self.simd.run(
            #[inline(always)]
            || {
                for &number in numbers {
                    self.unmove(&self.layouts[slice], number, before);
                }
            },
        );
    }

    fn turned(&self, slice: usize, numbers: &[u32], turned: &mut Vec<u32>) {
        let half = self.layouts[slice].half;
        turned.extend(numbers.iter().map(|number| (number + half) % (2 * half)));
    }
}

impl<S: Simd> Slices for Numbering<S> {
    fn scheme(&self) -> &'static str {
        "checkers-ranks-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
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
                let is_held = x != 0 && o != 0 && (x | o).count_ones() <= self.most;
                if is_held { Some(self.place(&position)) } else { None }
            },
        )
    }

    fn why_outside(&self, _key: &[u64]) -> &'static str {
        "it has more pieces than any slice"
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let (position, _) = self.position(&self.layouts[place.slice()], place.number() as u32);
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
        0.35
    }
}
