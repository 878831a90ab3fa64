//! Moves and unmoves of 64 positions at once.
//!
//! The numbers of a *run* differ only in the square of one piece, the *rover*. A set of them is then a
//! set of squares, and a move of another piece is legal for all but those that the rover blocks, or
//! from which it gives check.
//!
//! The rover is the piece of a slice's lowest digit, so a run is a line of 64 numbers. If that digit
//! ranks several like pieces, it is the one on the lowest square, and its run ends at the next of its *peers*.

use std::ops::Range;

use zermelo_core::{Bundle, Exits, Place, Player};

use super::board::{
    BISHOP, END_RANKS, KING, KNIGHT, PAWN, QUEEN, ROOK, Role, Squares, TRANSPOSE, ahead, attacks,
    beside, between, image, rank_of, rays,
};
use super::layout::{Layout, Placement};
use super::position::Position;
use crate::subsets::{add_ranks, members, rank};

/// Finds the places of positions, in whatever slice.
pub trait Places {
    fn of(&self, position: &Position) -> Place;

    /// Adds the place of `rest` with one more piece, for each of some squares.
    fn with(&self, rest: &Position, piece: (Player, Role), squares: Squares, out: &mut Vec<Place>);
}

/// Each bit of a byte as a byte.
static SPREAD: [u64; 256] = {
    let (mut spread, mut index) = ([0; 256], 0);
    while index < 8 * 256 {
        spread[index / 8] |= ((index / 8) as u64 >> (index % 8) & 1) << (8 * (index % 8));
        index += 1;
    }
    spread
};

/// A byte for each square.
#[derive(Default)]
struct Counters([u64; 8]);

impl Counters {
    #[inline(always)]
    fn add(&mut self, squares: Squares, amount: u8) {
        for (rank, set) in self.0.iter_mut().zip(squares.to_le_bytes()) {
            *rank += SPREAD[usize::from(set)] * u64::from(amount);
        }
    }

    #[inline(always)]
    fn bytes(&self) -> [u8; 64] {
        let mut bytes = [0; 64];
        for (bytes, rank) in bytes.as_chunks_mut().0.iter_mut().zip(self.0) {
            *bytes = rank.to_le_bytes();
        }
        bytes
    }
}

/// The class of a legal position: 1, and 1 more if the mover attacks a piece other than the king, 2
/// if the other side does, and 4 in check.
#[inline(always)]
pub fn class(position: &Position) -> u8 {
    let mut attacked = [0; 2];
    for side in [Player::First, Player::Second] {
        for role in PAWN..=KING {
            for from in members(position.pieces(side, role)) {
                attacked[side as usize] |= attacks(side, role, from, position.occupied());
            }
        }
        attacked[side as usize] &= position.sides[!side as usize];
    }
    let (mine, theirs) = (attacked[position.turn as usize], attacked[!position.turn as usize]);
    let any = |set: Squares| u8::from(set != 0);
    let kings = position.roles[KING];
    1 + any(mine & !kings) + 2 * any(theirs & !kings) + 4 * any(theirs & kings)
}

/// Adds the numbers with the rover on each of some squares. `base` lacks the lowest digit.
#[inline(always)]
fn add(before: &mut Vec<Bundle>, base: u64, peers: Squares, squares: Squares) {
    match peers {
        0 => before.push(Bundle { line: base / 64, lanes: squares }),
        _ => add_ranks(before, base, peers, squares),
    }
}

/// The positions of one run, from some square of the rover's on.
pub struct Run<'a> {
    layout: &'a Layout,
    /// The number of the first, and the rover's squares.
    first: u64,
    squares: Range<u32>,
    /// Both leave out the rover.
    placement: Placement,
    rest: Position,
    owner: Player,
    role: Role,
}

impl<'a> Run<'a> {
    /// The run with which some numbers begin. None if the slice has only pawns.
    #[inline(always)]
    pub fn new(layout: &'a Layout, numbers: Range<u64>) -> Option<Run<'a>> {
        let rover = layout.groups.first().filter(|it| it.role != PAWN)?;
        let mut placement = layout.placement(numbers.start);
        let start = placement.sets[0].trailing_zeros();
        placement.sets[0] ^= 1 << start;
        let most = start + (numbers.end - numbers.start).min(64) as u32;
        Some(Run {
            layout,
            first: numbers.start,
            squares: start..placement.sets[0].trailing_zeros().min(most),
            placement,
            rest: layout.position(&placement),
            owner: rover.side,
            role: rover.role,
        })
    }

    /// The number after its last.
    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.first + self.squares.len() as u64
    }

    /// Its squares, as a set.
    #[inline(always)]
    fn span(&self) -> Squares {
        !0 >> (64 - self.squares.len()) << self.squares.start
    }

    /// Those of a byte for each square that are its own.
    #[inline(always)]
    fn keep(&self, bytes: &[u8; 64], out: &mut Vec<u8>) {
        out.extend_from_slice(&bytes[self.squares.start as usize..self.squares.end as usize]);
    }

    /// Whether a pawn might be taken en passant, which [`exits`](Run::exits) and
    /// [`classes`](Run::classes) don't know.
    #[inline(always)]
    pub fn has_en_passant(&self) -> bool {
        beside(self.rest.passed) & self.rest.pieces(self.rest.turn, PAWN) != 0
    }

    /// Whether an unmove might involve en passant: enemy pawns are on files side by side, and one is
    /// on its fourth rank.
    #[inline(always)]
    pub fn is_near_en_passant(&self) -> bool {
        let files = |set: Squares| set.to_le_bytes().into_iter().fold(0, |all, rank| all | rank);
        let is_exposed = |side: Player| {
            let fourth = self.rest.pieces(side, PAWN) & rank_of(side, 4);
            files(beside(fourth)) & files(self.rest.pieces(!side, PAWN)) != 0
        };
        self.layout.has_en_passant && (is_exposed(Player::First) || is_exposed(Player::Second))
    }

    /// The squares on which the rover would block every check by the rest, but for those `taken`:
    /// all of them if there is none.
    #[inline(always)]
    fn cover(&self, side: Player, king: u32, occupied: Squares, taken: Squares) -> Squares {
        let ([diagonal, straight], roles) = (rays(king), &self.rest.roles);
        let aimed = attacks(side, PAWN, king, 0) & roles[PAWN]
            | attacks(side, KNIGHT, king, 0) & roles[KNIGHT]
            | attacks(side, KING, king, 0) & roles[KING]
            | diagonal & (roles[BISHOP] | roles[QUEEN])
            | straight & (roles[ROOK] | roles[QUEEN]);
        let mut cover = !0;
        for from in members(aimed & self.rest.sides[!side as usize] & !taken) {
            let path = between(king, from);
            cover &= if path & occupied == 0 { path } else { !0 };
        }
        cover
    }

    /// The empty squares from which the rover would give no check to a king.
    #[inline(always)]
    fn harmless(&self, side: Player, king: u32, occupied: Squares) -> Squares {
        !occupied & if side == self.owner { !0 } else { !attacks(side, self.role, king, occupied) }
    }

    /// The lanes in which a side is not in check.
    #[inline(always)]
    fn safe(&self, side: Player) -> Squares {
        let (king, occupied) = (self.placement.kings[side as usize], self.rest.occupied());
        self.cover(side, king, occupied, 0) & self.harmless(side, king, occupied)
    }

    #[inline(always)]
    fn legal(&self) -> Squares {
        let is_apart = self.rest.occupied().count_ones() + 1 == self.layout.pieces;
        if is_apart && self.rest.passed == 0 { self.safe(!self.rest.turn) & self.span() } else { 0 }
    }

    /// The lanes in which a side attacks a piece other than the king.
    #[inline(always)]
    fn threats(&self, side: Player) -> Squares {
        let (rest, occupied, mut lanes) = (&self.rest, self.rest.occupied(), 0);
        let victims = rest.sides[!side as usize] & !rest.roles[KING];
        for role in PAWN..=KING {
            for from in members(rest.pieces(side, role)) {
                let attacked = attacks(side, role, from, occupied);
                lanes |= if side == self.owner { 0 } else { attacked };
                for victim in members(attacked & victims) {
                    lanes |= !between(from, victim);
                }
            }
        }
        for victim in members(if side == self.owner { victims } else { 0 }) {
            lanes |= attacks(side, self.role, victim, occupied);
        }
        lanes
    }

    /// Adds the [`class`] of each position, and 0 for each other number.
    #[inline(always)]
    pub fn classes(&self, out: &mut Vec<u8>) {
        let (legal, side, mut classes) = (self.legal(), self.rest.turn, Counters::default());
        if legal != 0 {
            classes.add(legal, 1);
            classes.add(legal & self.threats(side), 1);
            classes.add(legal & self.threats(!side), 2);
            classes.add(legal & !self.safe(side), 4);
        }
        self.keep(&classes.bytes(), out);
    }

    /// The rest without some pieces, and with the other side to move.
    #[inline(always)]
    fn without(&self, gone: Squares) -> Position {
        let mut rest = Position { turn: !self.rest.turn, ..self.rest };
        rest.sides.iter_mut().chain(&mut rest.roles).for_each(|set| *set &= !gone);
        rest
    }

    #[inline(always)]
    pub fn exits(&self, places: &impl Places, out: &mut Exits) {
        let (rest, side, legal) = (&self.rest, self.rest.turn, self.legal());
        if legal == 0 {
            return self.keep(&[Exits::NO_POSITION; 64], &mut out.staying);
        }
        let (king, occupied) = (self.placement.kings[side as usize], rest.occupied());
        let (first, mut counts, mut mobile) = (out.staying.len() as u32, Counters::default(), 0);
        let origins = |out: &mut Exits, lanes: Squares| {
            for lane in members(lanes) {
                out.origins.push(first + lane - self.squares.start);
            }
        };
        let to_one = |out: &mut Exits, lanes: Squares, place: Place| {
            origins(out, lanes);
            out.places.resize(out.origins.len(), place);
        };

        for role in PAWN..=KING {
            for from in members(rest.pieces(side, role)) {
                let attacked = attacks(side, role, from, occupied) & !rest.sides[side as usize];
                let (mut moves, mut becomes) = (attacked, role..role + 1);
                if role == PAWN {
                    let step = ahead(side, 1 << from) & !occupied;
                    let second = ahead(side, step) & !occupied & rank_of(side, 4);
                    moves = attacked & occupied | step | second;
                    if ahead(side, 1 << from) & END_RANKS != 0 {
                        becomes = KNIGHT..KING;
                    }
                }
                // The squares on which it takes the rover.
                let (prey, mut caught) = (if side == self.owner { 0 } else { attacked & legal }, 0);
                for to in members(moves | prey) {
                    let (king, square) = (if role == KING { to } else { king }, 1 << to);
                    let after = occupied ^ 1 << from | square;
                    let cover = self.cover(side, king, after, square);
                    caught |= if cover == !0 { prey & square } else { 0 };
                    let lanes = legal & cover & self.harmless(side, king, after);
                    let lanes = if moves & square == 0 { 0 } else { lanes & !between(from, to) };
                    mobile |= lanes;
                    if square & occupied == 0 && becomes.start == role {
                        counts.add(lanes, 1);
                    } else if lanes != 0 {
                        for role in becomes.clone() {
                            let mut next = self.without(1 << from | square);
                            next.put(side, role, square);
                            places.with(&next, (self.owner, self.role), lanes, &mut out.places);
                            origins(out, lanes);
                        }
                    }
                }
                mobile |= caught;
                for role in becomes.filter(|_| caught != 0) {
                    places.with(&self.without(1 << from), (side, role), caught, &mut out.places);
                    origins(out, caught);
                }
            }
        }

        counts.add(!legal, Exits::NO_POSITION);
        let mut counts = counts.bytes();
        if side == self.owner {
            let allowed = self.cover(side, king, occupied, 0) & !occupied;
            for lane in members(legal) {
                let moves = attacks(side, self.role, lane, occupied) & allowed;
                counts[lane as usize % 64] += moves.count_ones() as u8;
                mobile |= u64::from(moves != 0) << lane;
            }
            for victim in members(rest.sides[!side as usize] & !rest.roles[KING]) {
                let lanes = legal & attacks(side, self.role, victim, occupied);
                if lanes != 0 && self.cover(side, king, occupied, 1 << victim) == !0 {
                    let mut next = self.without(1 << victim);
                    next.put(side, self.role, 1 << victim);
                    to_one(out, lanes, places.of(&next));
                    mobile |= lanes;
                }
            }
        }
        if legal & !mobile != 0 {
            to_one(out, legal & !mobile & self.safe(side), Place::DRAWN);
        }
        self.keep(&counts, &mut out.staying);
    }

    /// The unmoves of some of its numbers, with the first in the lowest bit. Twins are both unmoved, and
    /// each leaves to the other what would have to be reflected in the diagonal.
    #[inline(always)]
    pub fn unmove(&self, numbers: u64, may_merge: bool, before: &mut Vec<Bundle>) {
        let (layout, side, occupied) = (self.layout, !self.rest.turn, self.rest.occupied());
        let (lanes, peers) = (numbers << self.squares.start, self.placement.sets[0]);
        let base = layout.turned(self.first) - u64::from(rank(peers | 1 << self.squares.start));
        if side == self.owner && may_merge {
            let mut origins = 0;
            for lane in members(lanes) {
                origins |= attacks(side, self.role, lane, occupied);
            }
            add(before, base, peers, origins & !occupied);
        } else if side == self.owner {
            for lane in members(lanes) {
                add(before, base, peers, attacks(side, self.role, lane, occupied) & !occupied);
            }
        }
        for to in members(if side == self.owner { peers } else { 0 }) {
            for from in members(attacks(side, self.role, to, occupied) & !occupied) {
                let lanes = lanes & !(between(from, to) | 1 << from);
                add(before, base, peers ^ 1 << to ^ 1 << from, lanes);
            }
        }
        for (group, set) in layout.groups.iter().zip(self.placement.sets).skip(1) {
            for to in members(if group.side == side { set } else { 0 }) {
                let mut origins = attacks(side, group.role, to, occupied) & !occupied;
                if group.role == PAWN {
                    let step = ahead(!side, 1 << to) & !occupied & !END_RANKS;
                    origins = step | ahead(!side, step) & !occupied & rank_of(side, 2);
                }
                let others = base - group.term(set);
                for from in members(origins) {
                    let base = others + group.term(set ^ 1 << to ^ 1 << from);
                    add(before, base, peers, lanes & !(between(from, to) | 1 << from));
                }
            }
        }

        let (kings, pair) = (self.placement.kings, layout.pair(self.placement.kings));
        let near = |side: Player| attacks(side, KING, kings[side as usize], 0);
        let mut back = Placement { turn: side, ..self.placement };
        let others = base - u64::from(pair.index) * layout.row;
        for from in members(near(side) & !near(!side) & !occupied) {
            back.kings[side as usize] = from;
            let (earlier, lanes) = (layout.pair(back.kings), lanes & !(1 << from));
            let symmetry = usize::from(earlier.symmetry);
            if symmetry == 0 {
                add(before, others + u64::from(earlier.index) * layout.row, peers, lanes);
            }
            let is_reflected = symmetry != 0 && (!pair.has_twin || symmetry < TRANSPOSE);
            let has_twin = earlier.has_twin && !pair.has_twin;
            for turn in usize::from(!is_reflected)..1 + usize::from(has_twin) {
                let symmetry = symmetry ^ (turn * TRANSPOSE);
                let base = layout.number_from(1, &back, symmetry);
                add(before, base, image(peers, symmetry), image(lanes, symmetry));
            }
        }
    }
}
