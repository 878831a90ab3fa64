//! Guesses the *cost* of proving that a side reaches its goal: the logarithm of the proof's size. It only
//! steers the search.
//!
//! The guess is a sum of weights, one for each 3x3 window and a few for the chains and their eyes. They
//! start from nothing and are learnt during the search, from the sizes of the proofs that it finds and the
//! bounds that it backs up (TreeStrap: Veness and others, 2009).

use zermelo_core::{Account, Lease, Player};

use super::path::{Board, Step};
use crate::bits::Bits;

/// What twice the size adds to a cost.
const DOUBLING: i16 = 12;

pub const MAX_COST: i32 = 8000;

/// No lesson is of a higher cost than this, or of a greater error.
const MAX_LESSON: i32 = 400;
const MAX_ERROR: f32 = 60.0;

/// The part of an error that the windows take between them, and that each other weight takes.
const WINDOWS_RATE: f32 = 0.3;
const RATE: f32 = 0.003;

/// The weights are found by a hash of so many bits, unless that would take over a share of the memory.
const MAX_BITS: u32 = 19;
const MIN_BITS: u32 = 10;
const SHARES: usize = 16;

/// The cost of two proofs together.
#[inline]
pub fn add_costs(a: i16, b: i16) -> i16 {
    let nearness = (4 * DOUBLING - (a - b).abs()).max(0);
    (a.max(b) + nearness * nearness / (16 * DOUBLING)).min(MAX_COST as i16)
}

pub struct Guesser {
    weights: Vec<f32>,
    shift: u32,
    /// The weights of the last guess, those of the windows first.
    used: Vec<u32>,
    _lease: Lease,
}

impl<B: Bits> Board<B> {
    /// How many windows there are across the board, and down it.
    #[inline]
    pub fn windows(&self) -> (u32, u32) {
        (self.rules.grid.width.max(3) - 2, self.rules.grid.height.max(3) - 2)
    }
}

impl Guesser {
    pub fn new(points: u32, account: &Account) -> Guesser {
        let affordable = (account.free() / SHARES / size_of::<f32>()).max(1).ilog2();
        let bits = (points + 3).min(affordable).clamp(MIN_BITS, MAX_BITS);
        let _lease = account.lease_up_to(size_of::<f32>() << bits);
        Guesser { weights: vec![0.0; 1 << bits], shift: u64::BITS - bits, used: Vec::new(), _lease }
    }

    /// `symmetry` gives the least image of the side's stones.
    pub fn guess<B: Bits>(
        &mut self,
        board: &Board<B>,
        step: &Step<B>,
        (side, symmetry): (Player, usize),
    ) -> f32 {
        let (rules, life, roles) =
            (&board.rules, step.life(side), side as u64 * 2 + step.at.turn as u64);
        self.used.clear();
        let mut add = |kind: u32, value: u64| {
            let feature = value | (u64::from(kind) << 2 | roles) << 48;
            let mixed = (feature ^ feature >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.used.push((mixed >> self.shift) as u32);
        };
        let ((across, down), stride) = (board.windows(), (rules.grid.width + 1) & 31);
        let window = 7 | 7 << stride | 7 << (2 * stride);
        for row in 0..down {
            let [black, white] =
                [0, 1].map(|side| (step.images[side][symmetry] >> (row * stride)).low_word());
            for column in 0..across {
                let stones = (black >> column & window).wrapping_mul(0x2545_f491)
                    ^ (white >> column & window);
                add(16 + row * across + column, stones);
            }
        }

        let mut note = |kind, [a, b, c]: [u32; 3]| add(kind, u64::from(a << 20 | b << 10 | c));
        let (own, empty) = (step.of(side), rules.empty(&step.at));
        let other = step.of(!side) & !life.area;
        for (kind, stones) in [(0, own & !life.stones), (1, other)] {
            for (chain, liberties) in rules.chains(stones, empty) {
                note(kind, [liberties.count().min(7), chain.count().min(7), 0]);
            }
        }
        let (near, rest) = (rules.beside(own), rules.points & !own);
        let (liberties, bare) = (rules.beside(other) & empty, rest & !near);
        let far = (bare & !rules.beside(rest & near)).count();
        let closed = rest & !rules.spread(bare, rest);
        let eyes = rules.chains(closed, B::NONE).take(2).count() as u32;
        let regions = eyes + rules.chains(rest & !closed, B::NONE).take(2).count() as u32;
        // Euler's formula gives the chains less the regions that they surround.
        let pairs = own & own >> 1;
        let links = (pairs & !(pairs >> stride)).count() + (own & own >> stride).count();
        let euler = own.count() as i32 - links as i32;
        let (bare, area) = ((bare & !life.area).count(), life.area.count());
        let their_eyes = (liberties & !near & !rules.beside(empty)).count();
        note(2, [liberties.count(), 0, 0]);
        note(3, [(near & empty).count(), 0, 0]);
        note(4, [area, 0, 0]);
        note(5, [(liberties & !near).count().min(7), their_eyes.min(3), 0]);
        note(6, [bare.min(15), eyes, regions]);
        note(7, [(euler + 3).clamp(0, 9) as u32, area.min(1), far.min(11)]);
        note(8, [step.at.ko.count(), step.at.passes.into(), 0]);
        note(9, [own.count(), 0, 0]);
        note(10, [other.count(), 0, 0]);

        // Until it has learnt better, a side should spread over the board and divide it.
        let against = 100 + 3 * bare + 2 * far + 4 * other.count();
        let first =
            against as i32 + euler - (3 * eyes + 4 * regions + area + 8 * area.min(1)) as i32;
        self.used.iter().fold(first as f32, |sum, &index| sum + self.weights[index as usize])
    }

    /// Moves the guess towards a cost, or only up to it if that `is_bound`.
    pub fn learn<B: Bits>(
        &mut self,
        board: &Board<B>,
        step: &Step<B>,
        view: (Player, usize),
        (cost, is_bound): (i32, bool),
    ) {
        let error = cost.min(MAX_LESSON) as f32 - self.guess(board, step, view);
        let error = error.clamp(if is_bound { 0.0 } else { -MAX_ERROR }, MAX_ERROR);
        let (across, down) = board.windows();
        let (windows, others) = self.used.split_at((across * down) as usize);
        for (indices, rate) in [(windows, WINDOWS_RATE / windows.len() as f32), (others, RATE)] {
            indices.iter().for_each(|&index| self.weights[index as usize] += rate * error);
        }
    }
}
