//! Endings of up to six pieces, a slice for each material. White has the stronger side's.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

#[cfg(target_arch = "x86_64")]
use zermelo_core::simd::Avx2;
use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Bundle, Exits, Expanded, Expansion, Game, Key, Material, Place, Player, Retrograde, Sliced,
    Slices, TinySort,
};

use super::ChessRules;
use super::board::{
    END_RANKS, FLIP, KING, KNIGHT, MIRROR, PAWN, QUEEN, ROOK, Role, Squares, TRANSPOSE, ahead,
    attacks, image, rank_of,
};
use super::lanes::{self, Places, Run};
use super::layout::{self, Force, Layout, MAX_ALIKE, Placement, shunt};
use super::position::{Position, each_move};
use crate::subsets::members;

impl Sliced for ChessRules {
    fn slices(&self, simd: bool) -> Box<dyn Slices> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect().filter(|_| simd) {
            return Box::new(Numbering::new(avx2));
        }
        Box::new(Numbering::new(Scalar))
    }
}

/// A force is a number with a digit in this base for each role.
const BASE: usize = MAX_ALIKE + 1;
const CODES: usize = BASE.pow(KING as u32);

/// How many forces have no more than [`MAX_ALIKE`] pieces.
const FORCES: usize = 126;

struct Numbering<S> {
    simd: S,
    materials: Vec<Material>,
    layouts: Vec<Layout>,
    /// The place of each code in the order of strength.
    strengths: [u8; CODES],
    /// The slice for White's strength and Black's.
    slice_of: Vec<[u16; FORCES]>,
}

#[inline(always)]
fn code(force: Force) -> usize {
    force.iter().rev().fold(0, |code, &count| code * BASE + count as usize)
}

fn size(force: &Force) -> u32 {
    force.iter().sum()
}

/// The materials that one move by the first side leads to.
fn after_a_move([mine, theirs]: [Force; 2]) -> Vec<[Force; 2]> {
    let less = |force: Force, role: usize| {
        let mut force = force;
        force[role] = force[role].checked_sub(1)?;
        Some(force)
    };
    let mut after: Vec<_> =
        (PAWN..KING).filter_map(|role| Some([mine, less(theirs, role)?])).collect();
    for (mut promoted, role) in (KNIGHT..KING).filter_map(|role| Some((less(mine, PAWN)?, role))) {
        promoted[role] += 1;
        let left = (KNIGHT..KING).filter_map(|victim| less(theirs, victim)).chain([theirs]);
        after.extend(left.map(|theirs| [promoted, theirs]));
    }
    after
}

impl<S: Simd> Numbering<S> {
    fn new(simd: S) -> Self {
        let of_code =
            |code: usize| std::array::from_fn(|role| (code / BASE.pow(role as u32) % BASE) as u32);
        let mut forces: Vec<Force> = (0..CODES).map(of_code).collect();
        forces.retain(|force| size(force) as usize <= MAX_ALIKE);
        forces.tiny_sort_by_key(size);
        let mut strengths = [0; CODES];
        (0..).zip(&forces).for_each(|(strength, &force)| strengths[code(force)] = strength);

        let pairs = (0..FORCES).flat_map(|white| (0..=white).map(move |black| [white, black]));
        let mut pairs: Vec<[Force; 2]> = pairs.map(|pair| pair.map(|side| forces[side])).collect();
        pairs.retain(|[white, black]| (size(white) + size(black)) as usize <= MAX_ALIKE);
        pairs.tiny_sort_by_key(|&[w, b]| {
            (size(&w) + size(&b), w[PAWN] + b[PAWN], Reverse([code(w), code(b)]))
        });

        let (mut slice_of, mut materials, mut layouts) =
            (vec![[0; FORCES]; FORCES], vec![], vec![]);
        let strength = |pair: [Force; 2]| pair.map(|force| usize::from(strengths[code(force)]));
        for (slice, pair @ [white, black]) in (0..).zip(pairs) {
            let ([a, b], layout) = (strength(pair), Layout::new(pair));
            (slice_of[a][b], slice_of[b][a]) = (slice, slice);
            let after = [pair, [black, white]].into_iter().flat_map(after_a_move).map(strength);
            let mut needs: Vec<usize> = after.map(|[a, b]| slice_of[a][b].into()).collect();
            needs.tiny_sort();
            needs.dedup();
            let (name, len) = (layout::name(pair), 2 * layout.half);
            materials.push(Material { name, pieces: layout.pieces, len, needs });
            layouts.push(layout);
        }
        Numbering { simd, materials, layouts, strengths, slice_of }
    }

    /// The slice of a position with few enough pieces, and whether its colours are exchanged there.
    #[inline(always)]
    fn slice(&self, position: &Position) -> (usize, bool) {
        let mut codes = [0; 2];
        for role in (PAWN..KING).rev() {
            for (code, side) in codes.iter_mut().zip(position.sides) {
                *code = *code * BASE + (side & position.roles[role]).count_ones() as usize;
            }
        }
        let [white, black] = [self.strengths[codes[0]], self.strengths[codes[1]]];
        (self.slice_of[usize::from(white)][usize::from(black)].into(), black > white)
    }

    #[inline(always)]
    fn place(&self, position: &Position) -> Place {
        let (slice, exchanged) = self.slice(position);
        let layout = &self.layouts[slice];
        let placement = layout.place(position, exchanged);
        let symmetry = layout.pair(placement.kings).symmetry.into();
        Place::new(slice, layout.number(&placement, symmetry))
    }

    /// Lists the moves that leave the slice, or `all`, and counts the rest.
    #[inline(always)]
    fn list(&self, position: &Position, all: bool, places: &mut Vec<Place>) -> u32 {
        let (mut unlisted, listed) = (0, places.len());
        let ControlFlow::<Infallible>::Continue(()) = position.each_piece(
            #[inline(always)]
            |(role, from, targets)| {
                let crowning = if role == PAWN { END_RANKS } else { 0 };
                let leaving = if all { !0 } else { position.occupied() | crowning };
                unlisted += (targets & !leaving).count_ones();
                each_move(
                    (role, from, targets & leaving),
                    #[inline(always)]
                    |mv| {
                        places.push(self.place(&position.play(mv)));
                        ControlFlow::Continue(())
                    },
                )
            },
        );
        if position.passed != 0 {
            let ControlFlow::<Infallible>::Continue(()) = position.each_rare_move(|mv| {
                places.push(self.place(&position.play(mv)));
                ControlFlow::Continue(())
            });
        }
        if unlisted == 0 && places.len() == listed && !position.is_in_check(position.turn) {
            places.push(Place::DRAWN);
        }
        unlisted
    }
}

impl<S: Simd> Places for Numbering<S> {
    fn of(&self, position: &Position) -> Place {
        self.simd.run(
            #[inline(always)]
            || self.place(position),
        )
    }

    fn with(&self, rest: &Position, piece: (Player, Role), squares: Squares, out: &mut Vec<Place>) {
        self.simd.run(
            #[inline(always)]
            || {
                let ((side, role), mut position) = (piece, *rest);
                if matches!(role, PAWN | KING) {
                    for square in members(squares) {
                        position = *rest;
                        position.put(side, role, 1 << square);
                        out.push(self.of(&position));
                    }
                    return;
                }
                // Only the digit of its group changes.
                position.put(side, role, squares & squares.wrapping_neg());
                let (slice, exchanged) = self.slice(&position);
                let (layout, owner) = (&self.layouts[slice], if exchanged { !side } else { side });
                let placement = layout.place(&position, exchanged);
                let symmetry = usize::from(layout.pair(placement.kings).symmetry);
                let flips = 7 * u32::from(symmetry & MIRROR != 0)
                    + 56 * u32::from((symmetry & FLIP != 0) != exchanged);
                let turn = if symmetry & TRANSPOSE != 0 { 3 } else { 0 };
                let bit = |square: u32| 1 << (((square ^ flips) * 65) >> turn & 63);
                let mut groups = layout.groups.iter().zip(placement.sets);
                let Some((group, set)) = groups.find(|(it, _)| (it.side, it.role) == (owner, role))
                else {
                    return;
                };
                let set = image(set, symmetry);
                let base = layout.number(&placement, symmetry) - group.term(set);
                let peers = set ^ bit(squares.trailing_zeros());
                for square in members(squares) {
                    out.push(Place::new(slice, base + group.term(peers | bit(square))));
                }
            },
        );
    }
}

/// The numbers from which a move leads to one position.
struct Unmoves<'a> {
    layout: &'a Layout,
    /// Whether the position is its own twin, so that each unmove comes with its image already.
    is_symmetric: bool,
    before: &'a mut Vec<Bundle>,
}

impl Unmoves<'_> {
    /// Adds every number of a placement: its twin, and those in which its mover could have taken en
    /// passant instead. Of these last, most are no position, and are ignored.
    #[inline(always)]
    fn add(&mut self, placement: &Placement) {
        let (layout, pair) = (self.layout, self.layout.pair(placement.kings));
        let symmetry = usize::from(pair.symmetry);
        for symmetry in
            [symmetry, symmetry ^ TRANSPOSE].into_iter().take(1 + usize::from(pair.has_twin))
        {
            if !self.is_symmetric || symmetry < TRANSPOSE {
                self.before.push(Bundle::of(layout.number(placement, symmetry)));
            }
        }
        if layout.has_en_passant {
            let (group, pawns) = exposed(layout, placement, !placement.turn);
            for pawn in members(pawns).map(|square| 1 << square) {
                let mut passed = *placement;
                passed.sets[group] ^= pawn | shunt(!placement.turn, pawn);
                self.before.push(Bundle::of(layout.number(&passed, symmetry)));
            }
        }
    }
}

/// The group of a side's pawns, in a slice with en passant, and those on its fourth rank.
#[inline(always)]
fn exposed(layout: &Layout, placement: &Placement, side: Player) -> (usize, Squares) {
    let group = layout.groups.len() - 1 - side as usize;
    (group, placement.sets[group] & rank_of(side, 4))
}

/// The squares from which a pawn came to a position without en passant.
#[inline(always)]
fn pawn_origins(layout: &Layout, placement: &Placement, pawn: Squares, empty: Squares) -> Squares {
    let step = ahead(placement.turn, pawn) & empty & !END_RANKS;
    let second = ahead(placement.turn, step) & empty & rank_of(!placement.turn, 2);
    let is_exposed = || layout.position(placement).with_passed(pawn).passed != 0;
    if second != 0 && layout.has_en_passant && is_exposed() { step } else { step | second }
}

#[inline(always)]
fn unmove(layout: &Layout, number: u64, before: &mut Vec<Bundle>) {
    let placement = layout.placement(number);
    let (pair, side) = (layout.pair(placement.kings), !placement.turn);
    let twin = pair.has_twin.then(|| layout.number(&placement, TRANSPOSE));
    if twin.is_some_and(|twin| twin < number) {
        return;
    }
    let mut unmoves = Unmoves { layout, is_symmetric: twin == Some(number), before };
    let (mut back, mut is_plain) = (Placement { turn: side, ..placement }, !pair.has_twin);
    if layout.has_en_passant {
        let group = exposed(layout, &placement, side).0;
        let passed = back.sets[group] & END_RANKS;
        if passed != 0 {
            back.sets[group] ^= passed | ahead(side, passed);
            return unmoves.add(&back);
        }
        is_plain = exposed(layout, &placement, !side).1 == 0;
    }

    // A plain unmove changes one digit of this.
    let base = layout.turned(number);
    let [king, other] = [side, !side].map(|side| placement.kings[side as usize]);
    let occupied = placement.sets.iter().fold(1 << king | 1 << other, |all, set| all | set);
    for (index, (group, set)) in layout.groups.iter().zip(placement.sets).enumerate() {
        if group.side != side {
            continue;
        }
        let rest = base - group.term(set);
        for to in members(set) {
            let origins = match group.role {
                PAWN => pawn_origins(layout, &placement, 1 << to, !occupied),
                role => attacks(side, role, to, occupied) & !occupied,
            };
            let sets = members(origins).map(|from| set ^ 1 << to ^ 1 << from);
            for set in sets {
                if is_plain {
                    unmoves.before.push(Bundle::of(rest + group.term(set)));
                } else {
                    let mut earlier = back;
                    earlier.sets[index] = set;
                    unmoves.add(&earlier);
                }
            }
        }
    }
    let rest = base - u64::from(pair.index) * layout.row;
    for from in members(attacks(side, KING, king, 0) & !occupied & !attacks(side, KING, other, 0)) {
        back.kings[side as usize] = from;
        let pair = layout.pair(back.kings);
        if is_plain && pair.symmetry == 0 && !pair.has_twin {
            unmoves.before.push(Bundle::of(rest + u64::from(pair.index) * layout.row));
        } else {
            unmoves.add(&back);
        }
    }
}

impl<S: Simd> Retrograde for Numbering<S> {
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion) {
        self.simd.run(
            #[inline(always)]
            || {
                let layout = &self.layouts[slice];
                for number in numbers {
                    let position = layout.position(&layout.placement(number));
                    let legal = layout.is_legal(&position);
                    let unlisted =
                        if legal { self.list(&position, all, &mut out.places) } else { 0 };
                    let (unlisted, end) = (unlisted as u8, out.places.len() as u32);
                    out.positions.push(Expanded { legal, unlisted, end });
                }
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
                        let (lane, end) = (lanes.trailing_zeros(), 64 * (line + 1));
                        let run = Run::new(layout, 64 * line + u64::from(lane)..end);
                        let taken = lanes & !0 >> (end - run.as_ref().map_or(end, Run::end));
                        if let Some(run) = run.filter(|run| !run.is_near_en_passant()) {
                            run.unmove(taken >> lane, may_merge, before);
                        } else {
                            for number in (Bundle { line, lanes: taken }).numbers() {
                                unmove(layout, number, before);
                            }
                        }
                        lanes ^= taken;
                    }
                }
            },
        );
    }

    fn turned(&self, slice: usize, numbers: &[u64], turned: &mut Vec<u64>) {
        turned.extend(numbers.iter().map(|&number| self.layouts[slice].turned(number)));
    }

    fn exits(&self, slice: usize, numbers: Range<u64>, out: &mut Exits) {
        self.simd.run(
            #[inline(always)]
            || {
                let (mut expansion, mut first) = (Expansion::default(), numbers.start);
                while first < numbers.end {
                    let run = Run::new(&self.layouts[slice], first..numbers.end);
                    let end = run.as_ref().map_or(numbers.end, Run::end);
                    if let Some(run) = run.filter(|run| !run.has_en_passant()) {
                        run.exits(self, out);
                    } else {
                        expansion.clear();
                        self.expand(slice, first..end, false, &mut expansion);
                        out.add(&expansion);
                    }
                    first = end;
                }
            },
        );
    }

    fn has_classes(&self) -> bool {
        true
    }

    fn classes(&self, slice: usize, numbers: Range<u64>, out: &mut Vec<u8>) {
        self.simd.run(
            #[inline(always)]
            || {
                let (layout, mut first) = (&self.layouts[slice], numbers.start);
                while first < numbers.end {
                    let run = Run::new(layout, first..numbers.end);
                    let end = run.as_ref().map_or(numbers.end, Run::end);
                    if let Some(run) = run.filter(|run| !run.has_en_passant()) {
                        run.classes(out);
                    } else {
                        for number in first..end {
                            let position = layout.position(&layout.placement(number));
                            let is_legal = layout.is_legal(&position);
                            out.push(if is_legal { lanes::class(&position) } else { 0 });
                        }
                    }
                    first = end;
                }
            },
        );
    }
}

impl<S: Simd> Slices for Numbering<S> {
    fn scheme(&self) -> &'static str {
        "chess-kings-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
    }

    fn usual_pieces(&self) -> u32 {
        5
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        let position = ChessRules.unpack(&Key::from_words(key));
        let is_small = position.occupied().count_ones() as usize <= 2 + MAX_ALIKE;
        (is_small && position.castling == 0).then(|| self.place(&position))
    }

    fn why_outside(&self, key: &[u64]) -> &'static str {
        if ChessRules.unpack(&Key::from_words(key)).occupied().count_ones() as usize > 2 + MAX_ALIKE
        {
            "the slices have at most six pieces"
        } else {
            "no slice has castling rights"
        }
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let layout = &self.layouts[place.slice()];
        key.extend(ChessRules.key(&layout.position(&layout.placement(place.number()))));
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        let (weight, alike) = self.layouts[place.slice()].weight(place.number());
        (weight, (place.number() + 1).next_multiple_of(alike))
    }

    fn is_copy(&self, place: Place) -> bool {
        let (layout, number) = (&self.layouts[place.slice()], place.number());
        let placement = layout.placement(number);
        layout.pair(placement.kings).has_twin && layout.number(&placement, TRANSPOSE) < number
    }

    fn hold_all_loops(&self) -> bool {
        false
    }

    fn retrograde(&self) -> Option<&dyn Retrograde> {
        Some(self)
    }

    /// An ending of minor pieces alone is mostly drawn.
    fn packed_bytes(&self, slice: usize) -> f64 {
        let groups = &self.layouts[slice].groups;
        let is_heavy = groups.iter().any(|group| matches!(group.role, PAWN | ROOK | QUEEN));
        if is_heavy { 0.12 } else { 0.07 }
    }
}
