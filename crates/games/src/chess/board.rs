//! Squares, sets of them, and what each piece attacks. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.

use cozy_chess::{self as cozy, BitBoard, Color, Square};
use zermelo_core::Player;

/// A set of squares.
pub type Squares = u64;

/// A kind of piece.
pub type Role = usize;

pub const PAWN: Role = 0;
pub const KNIGHT: Role = 1;
pub const BISHOP: Role = 2;
pub const ROOK: Role = 3;
pub const QUEEN: Role = 4;
pub const KING: Role = 5;
pub const LETTERS: [char; 6] = ['P', 'N', 'B', 'R', 'Q', 'K'];

pub const FILE_A: Squares = 0x0101_0101_0101_0101;
pub const END_RANKS: Squares = 0xff00_0000_0000_00ff;

/// A symmetry is a sum of these, which are applied in this order.
pub const MIRROR: usize = 1;
pub const FLIP: usize = 2;
pub const TRANSPOSE: usize = 4;

#[inline(always)]
fn square(index: u32) -> Square {
    Square::index(index as usize % 64)
}

pub fn name(index: u32) -> String {
    square(index).to_string()
}

pub fn named(text: &str) -> Option<u32> {
    text.parse::<Square>().ok().map(|square| square as u32)
}

pub fn colour(side: Player) -> &'static str {
    ["White", "Black"][side as usize]
}

/// One of a side's ranks, counting its first as 1.
#[inline(always)]
pub fn rank_of(side: Player, rank: u32) -> Squares {
    0xff << (8 * if side == Player::First { rank - 1 } else { 8 - rank })
}

/// The squares one step further from a side's first rank.
#[inline(always)]
pub fn ahead(side: Player, set: Squares) -> Squares {
    if side == Player::First { set << 8 } else { set >> 8 }
}

#[inline(always)]
pub fn beside(set: Squares) -> Squares {
    (set & !FILE_A) >> 1 | set << 1 & !FILE_A
}

#[inline(always)]
pub fn attacks(side: Player, role: Role, from: u32, occupied: Squares) -> Squares {
    let (from, occupied) = (square(from), BitBoard(occupied));
    let set = match role {
        PAWN => cozy::get_pawn_attacks(from, Color::index(side as usize)),
        KNIGHT => cozy::get_knight_moves(from),
        BISHOP => cozy::get_bishop_moves(from, occupied),
        ROOK => cozy::get_rook_moves(from, occupied),
        QUEEN => cozy::get_bishop_moves(from, occupied) | cozy::get_rook_moves(from, occupied),
        _ => cozy::get_king_moves(from),
    };
    set.0
}

/// What a bishop and a rook attack on an empty board.
#[inline(always)]
pub fn rays(from: u32) -> [Squares; 2] {
    [cozy::get_bishop_rays(square(from)).0, cozy::get_rook_rays(square(from)).0]
}

#[inline(always)]
pub fn between(a: u32, b: u32) -> Squares {
    cozy::get_between_rays(square(a), square(b)).0
}

#[inline(always)]
pub fn line_through(a: u32, b: u32) -> Squares {
    cozy::get_line_rays(square(a), square(b)).0
}

#[inline(always)]
pub fn image(mut set: Squares, symmetry: usize) -> Squares {
    if symmetry & MIRROR != 0 {
        set = set.reverse_bits().swap_bytes();
    }
    if symmetry & FLIP != 0 {
        set = set.swap_bytes();
    }
    if symmetry & TRANSPOSE != 0 {
        set = crate::bits::transposed(set);
    }
    set
}
