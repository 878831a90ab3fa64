//! The numbers of one slice. From the highest, their digits are the side to move, the pair of kings,
//! and the rank of each *group* of like pieces, pawns first.
//!
//! A board is turned so that its kings are the least of their images: 462 pairs, or 1,806 with pawns.
//! If both then stand on the long diagonal, it has a twin, which is numbered too. A pawn that may be
//! taken en passant is numbered as if it stood on its first rank.

use std::sync::LazyLock;

use zermelo_core::Player;

use super::board::{
    END_RANKS, KING, LETTERS, MIRROR, PAWN, Role, Squares, TRANSPOSE, ahead, attacks, image,
    rank_of,
};
use super::position::Position;
use crate::subsets::{Subsets, choose, rank};

/// The most pieces beside the kings.
pub const MAX_ALIKE: usize = 4;

/// How many of each role but the king a side has.
pub type Force = [u32; KING];

/// Where two kings lead.
#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub index: u16,
    /// The first symmetry that takes them to their least image.
    pub symmetry: u8,
    pub has_twin: bool,
}

struct Pairs {
    of: [[Pair; 64]; 64],
    kings: Vec<[u32; 2]>,
}

static PAIRS: [LazyLock<Pairs>; 2] =
    [LazyLock::new(|| Pairs::new(8)), LazyLock::new(|| Pairs::new(MIRROR + 1))];
static SUBSETS: LazyLock<Subsets> = LazyLock::new(|| Subsets::new(64));

impl Pairs {
    fn new(symmetries: usize) -> Pairs {
        let mut pairs = Pairs { of: [[Pair::default(); 64]; 64], kings: Vec::new() };
        for kings @ [white, black] in (0..64 * 64).map(|index| [index / 64, index % 64]) {
            if white == black || attacks(Player::First, KING, white, 0) >> black & 1 != 0 {
                continue;
            }
            let turned = |symmetry| kings.map(|king| image(1 << king, symmetry).trailing_zeros());
            let symmetry = (0..symmetries).min_by_key(|&symmetry| turned(symmetry)).unwrap_or(0);
            pairs.kings.extend((symmetry == 0).then_some(kings));
            let (least, twin) = (turned(symmetry), symmetry ^ TRANSPOSE);
            pairs.of[white as usize][black as usize] = Pair {
                index: pairs.kings.partition_point(|&kings| kings < least) as u16,
                symmetry: symmetry as u8,
                has_twin: twin < symmetries && turned(twin) == least,
            };
        }
        pairs
    }
}

/// The pieces of one side and role.
#[derive(Clone, Copy)]
pub struct Group {
    pub side: Player,
    pub role: Role,
    pub size: u32,
    /// The lowest square that they are numbered on.
    low: u32,
    radix: u64,
    pub stride: u64,
}

impl Group {
    /// What these squares add to a number.
    #[inline(always)]
    pub fn term(&self, set: Squares) -> u64 {
        let set = set >> self.low;
        self.stride * u64::from(if self.size == 1 { set.trailing_zeros() } else { rank(set) })
    }
}

/// The digits of a number, as squares. Pieces may share one.
#[derive(Clone, Copy)]
pub struct Placement {
    pub turn: Player,
    pub kings: [u32; 2],
    pub sets: [Squares; MAX_ALIKE],
}

pub struct Layout {
    pub groups: Vec<Group>,
    pub pieces: u32,
    /// Whether both sides have pawns.
    pub has_en_passant: bool,
    /// The numbers for each pair of kings, and for each side to move.
    pub row: u64,
    pub half: u64,
    pairs: &'static Pairs,
}

/// As in `KRBvKR`.
pub fn name(forces: [Force; 2]) -> String {
    let letters = |force: Force| {
        (PAWN..KING).rev().flat_map(move |role| (0..force[role]).map(move |_| LETTERS[role]))
    };
    forces.map(|force| ['K'].into_iter().chain(letters(force)).collect::<String>()).join("v")
}

/// Moves a pawn between its fourth rank and its first.
#[inline(always)]
pub fn shunt(side: Player, pawn: Squares) -> Squares {
    let is_upward = (pawn & END_RANKS != 0) == (side == Player::First);
    if is_upward { pawn << 24 } else { pawn >> 24 }
}

impl Layout {
    pub fn new(forces: [Force; 2]) -> Layout {
        let has_pawns = forces.iter().any(|force| force[PAWN] > 0);
        let has_en_passant = forces.iter().all(|force| force[PAWN] > 0);
        let (mut groups, mut row) = (Vec::new(), 1);
        for role in (PAWN..KING).rev() {
            for side in [Player::Second, Player::First] {
                let (low, squares) = match (role, has_en_passant) {
                    (PAWN, true) => (8 * side as u32, 56),
                    (PAWN, false) => (8, 48),
                    _ => (0, 64),
                };
                let size = forces[side as usize][role];
                let radix = choose(squares, size);
                groups.extend((size > 0).then_some(Group {
                    side,
                    role,
                    size,
                    low,
                    radix,
                    stride: row,
                }));
                row *= radix;
            }
        }
        let (pairs, others) = (&*PAIRS[usize::from(has_pawns)], forces.as_flattened().iter());
        let (half, pieces) = (row * pairs.kings.len() as u64, 2 + others.sum::<u32>());
        Layout { groups, pieces, has_en_passant, row, half, pairs }
    }

    #[inline(always)]
    pub fn pair(&self, [white, black]: [u32; 2]) -> Pair {
        self.pairs.of[white as usize % 64][black as usize % 64]
    }

    /// The number of the same board with the other side to move.
    #[inline(always)]
    pub fn turned(&self, number: u64) -> u64 {
        if number < self.half { number + self.half } else { number - self.half }
    }

    /// The number of a placement under a symmetry that takes its kings to their least image.
    #[inline(always)]
    pub fn number(&self, placement: &Placement, symmetry: usize) -> u64 {
        self.number_from(0, placement, symmetry)
    }

    /// The same, with 0 for the digits below one.
    #[inline(always)]
    pub fn number_from(&self, digit: usize, placement: &Placement, symmetry: usize) -> u64 {
        let pair = u64::from(self.pair(placement.kings).index);
        let mut number = placement.turn as u64 * self.half + pair * self.row;
        for (group, set) in self.groups.iter().zip(placement.sets).skip(digit) {
            number += group.term(image(set, symmetry));
        }
        number
    }

    #[inline(always)]
    pub fn placement(&self, number: u64) -> Placement {
        let (turn, mut rest) = match number.checked_sub(self.half) {
            None => (Player::First, number),
            Some(rest) => (Player::Second, rest),
        };
        let mut sets = [0; MAX_ALIKE];
        for (group, set) in self.groups.iter().zip(&mut sets) {
            let digit = (rest % group.radix) as u32;
            rest /= group.radix;
            *set = if group.size == 1 { 1 << digit } else { SUBSETS.get(group.size, digit) }
                << group.low;
        }
        Placement { turn, kings: self.pairs.kings[rest as usize], sets }
    }

    /// The placement of a position with this material, or with its colours exchanged.
    #[inline(always)]
    pub fn place(&self, position: &Position, exchanged: bool) -> Placement {
        let owner = |side: Player| if exchanged { !side } else { side };
        let mut sets = [0; MAX_ALIKE];
        for (group, set) in self.groups.iter().zip(&mut sets) {
            let side = owner(group.side);
            let pieces = position.pieces(side, group.role);
            let passed = pieces & position.passed;
            *set = pieces ^ passed | shunt(side, passed);
            *set = if exchanged { set.swap_bytes() } else { *set };
        }
        let king = |side| position.king(owner(side)) ^ if exchanged { 56 } else { 0 };
        Placement {
            turn: owner(position.turn),
            kings: [king(Player::First), king(Player::Second)],
            sets,
        }
    }

    /// The position, which may be no legal one.
    #[inline(always)]
    pub fn position(&self, placement: &Placement) -> Position {
        let mut position = Position { turn: placement.turn, ..Position::EMPTY };
        position.put(Player::First, KING, 1 << placement.kings[0]);
        position.put(Player::Second, KING, 1 << placement.kings[1]);
        for (group, mut set) in self.groups.iter().zip(placement.sets) {
            if group.role == PAWN && set & END_RANKS != 0 {
                let passed = shunt(group.side, set & END_RANKS);
                set = set & !END_RANKS | passed;
                position.passed |= passed;
            }
            position.put(group.side, group.role, set);
        }
        position
    }

    #[inline(always)]
    pub fn is_legal(&self, position: &Position) -> bool {
        let Position { turn, passed, .. } = *position;
        let can_be_taken = || {
            let behind = ahead(turn, passed);
            (passed & rank_of(!turn, 4)).is_power_of_two()
                && passed.is_power_of_two()
                && (behind | ahead(turn, behind)) & position.occupied() == 0
                && Position { passed: 0, ..*position }.with_passed(passed).passed != 0
        };
        position.occupied().count_ones() == self.pieces
            && !position.is_in_check(!turn)
            && (passed == 0 || can_be_taken())
    }

    /// How many placements a number stands for, and how many numbers in a row are like it. One with
    /// en passant stands for none, since the same placement has a number without.
    pub fn weight(&self, number: u64) -> (u32, u64) {
        let placement = self.placement(number);
        match self.groups.iter().find(|group| group.role == PAWN) {
            Some(pawns) if self.has_en_passant => {
                (if self.position(&placement).passed == 0 { 2 } else { 0 }, pawns.stride)
            }
            Some(_) => (2, self.row),
            _ => (if self.pair(placement.kings).has_twin { 4 } else { 8 }, self.row),
        }
    }
}
