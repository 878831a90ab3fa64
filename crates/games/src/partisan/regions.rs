//! A partisan game as a sum of regions.

use std::convert::Infallible;
use std::ops::ControlFlow;

use zermelo_core::{Choice, Game, Key, Part, Player, Region, Regions};

use super::frame::EIGHT;
use super::shape::{Shape, narrow_part, open, wide_part};
use super::{Frame, Move, Partisan, Rules, Word};

pub struct Sums<R, B, const N: usize, const WORDS: usize> {
    pub game: Partisan<R, B, N, WORDS>,
    /// See [`Regions::in_full`].
    pub in_full: bool,
}

#[inline(always)]
fn split<R: Rules<N>, B: Word, const N: usize>(
    frame: &Frame<B>,
    board: [B; N],
    in_full: bool,
    parts: &mut Vec<Part>,
    standard: impl Fn([B; N]) -> Part,
) {
    let board = R::live(frame, board);
    R::parts(frame, board, |squares| {
        let part = board.map(|set| set & squares);
        let integer = if in_full { None } else { R::integer(frame, part) };
        parts.push(integer.map_or_else(|| standard(part), Part::Integer));
    });
}

fn split_wide<R: Rules<N>, const N: usize>(
    frame: &Frame<u128>,
    board: [u128; N],
    in_full: bool,
    parts: &mut Vec<Part>,
) {
    split::<R, _, N>(frame, board, in_full, parts, |part| wide_part(frame, part, R::SYMMETRY));
}

#[inline(always)]
fn list<R: Rules<N>, B: Word, const N: usize>(
    frame: &Frame<B>,
    board: [B; N],
    side: Player,
    in_full: bool,
    choices: &mut Vec<Choice>,
) {
    let mut add = |mv: Move, promise| {
        choices.push(Choice { id: u32::from_le_bytes([mv[0], mv[1], mv[2], 0]), promise });
        ControlFlow::<Infallible>::Continue(())
    };
    let ControlFlow::Continue(()) = if in_full {
        R::moves(frame, board, side, |mv| add(mv, 0))
    } else {
        let promise = |mv| R::promise(frame, R::play(board, side, mv), side);
        R::sensible_moves(frame, board, side, |mv| add(mv, promise(mv)))
    };
}

impl<R: Rules<N>, B: Word, const N: usize, const WORDS: usize> Regions for Sums<R, B, N, WORDS> {
    fn family(&self) -> &'static str {
        R::NAME
    }

    fn split(&self, key: &[u64], parts: &mut Vec<Part>) {
        let board = self.game.unpack(&Key::from_words(key)).board.map(Into::into);
        let frame = Frame::new(self.game.frame.width, self.game.frame.height);
        split_wide::<R, N>(&frame, board, self.in_full, parts);
    }

    fn choices(&self, region: &Region, side: Player, choices: &mut Vec<Choice>) {
        match open(region) {
            Shape::Narrow(board) => list::<R, _, N>(&EIGHT, board, side, self.in_full, choices),
            Shape::Wide(frame, board) => {
                list::<R, _, N>(&frame, board, side, self.in_full, choices)
            }
        }
    }

    fn play(&self, region: &Region, side: Player, choice: u32, parts: &mut Vec<Part>) {
        let [mv @ .., _] = choice.to_le_bytes();
        match open(region) {
            Shape::Narrow(board) => {
                let standard = |part| narrow_part(part, R::SYMMETRY);
                split::<R, _, N>(&EIGHT, R::play(board, side, mv), self.in_full, parts, standard);
            }
            Shape::Wide(frame, board) => {
                split_wide::<R, N>(&frame, R::play(board, side, mv), self.in_full, parts);
            }
        }
    }

    fn floor(&self, region: &Region, side: Player) -> i32 {
        match open(region) {
            Shape::Narrow(board) => R::floor(&EIGHT, board, side),
            Shape::Wide(frame, board) => R::floor(&frame, board, side),
        }
    }

    fn small(&self) -> u32 {
        R::SMALL
    }

    fn in_full(&self) -> Option<Box<dyn Regions>> {
        Some(Box::new(Sums { game: Partisan { ..self.game }, in_full: true }))
    }
}
