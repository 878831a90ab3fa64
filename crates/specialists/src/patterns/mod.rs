//! Placing stones until one player's fill a pattern, which is called a line here whatever its shape.
//!
//! A line is *open* to a player while it has only that player's stones, and its *gaps* are its empty
//! cells. A test of a value has a [`Deadline`], so only lines with few enough gaps count.

mod blocks;
mod pairing;
mod playouts;
mod potential;
mod threats;

use smallvec::SmallVec;
use zermelo_core::simd::Simd;
use zermelo_core::{INFINITY, Outline, Player, Provable, Stones, Successors, Value};
use zermelo_games::shared::{Bits, Deadline, bounds_by_needs, in_own_frame, win_on};

use crate::spread::{Symmetries, narrow};
use crate::twin::Twin;
use blocks::Blocks;
use pairing::{chain, shortfall};
pub use playouts::Forks;
use potential::{is_too_light, weight};
use threats::{ThreatSearch, forcing};

type List<B> = SmallVec<[B; 128]>;

/// With more stones than this, positions are too seldom images of each other to be worth turning.
const SYMMETRIC_STONES: u32 = 8;

pub struct Patterns<B> {
    cells: B,
    lines: [Vec<B>; 2],
    /// What marks O's turn in a key. There is nothing to mark if the players share their lines.
    turn_mark: B,
    symmetries: Symmetries<B>,
}

/// A stone that is in no open line may be in none of the sets.
#[derive(Clone, Copy)]
pub struct Position<B> {
    mine: B,
    theirs: B,
    empty: B,
    turn: Player,
}

/// One player's open lines.
struct Open<B> {
    lines: List<B>,
    gaps: List<B>,
    /// The fewest gaps of any.
    needs: u32,
    /// The cells that complete one.
    wins: B,
}

impl<B: Bits> Open<B> {
    #[inline(always)]
    fn new(all: &[B], stones: B, empty: B) -> Open<B> {
        let mut open =
            Open { lines: List::new(), gaps: List::new(), needs: 1 << 10, wins: B::NONE };
        for &line in all {
            if !(line & !(stones | empty)).any() {
                let gaps = line & empty;
                open.lines.push(line);
                open.gaps.push(gaps);
                open.needs = open.needs.min(gaps.count());
                open.wins |= if gaps.rest().any() { B::NONE } else { gaps };
            }
        }
        open
    }

    /// The cells of those that `blocked` leaves open.
    #[inline(always)]
    fn cells(&self, blocked: B) -> B {
        let unblocked = |line: B| if (line & blocked).any() { B::NONE } else { line };
        self.lines.iter().fold(B::NONE, |all, &line| all | unblocked(line))
    }
}

impl<B: Bits> Patterns<B> {
    pub fn new(outline: &Outline, lines: &[Vec<u128>; 2]) -> Option<Patterns<B>> {
        let differ = lines[0] != lines[1];
        let chained = |mut lines: Vec<u128>| {
            chain(&mut lines);
            lines.into_iter().map(narrow).collect()
        };
        (outline.spots.len() + usize::from(differ) <= B::WIDTH as usize).then(|| Patterns {
            cells: narrow(outline.cells()),
            lines: lines.clone().map(chained),
            turn_mark: if differ { B::cell(B::WIDTH - 1) } else { B::NONE },
            symmetries: Symmetries::new(outline),
        })
    }

    #[inline(always)]
    fn open(&self, at: &Position<B>) -> [Open<B>; 2] {
        [
            Open::new(&self.lines[at.turn as usize], at.mine, at.empty),
            Open::new(&self.lines[!at.turn as usize], at.theirs, at.empty),
        ]
    }

    #[inline(always)]
    fn turned(&self, at: Position<B>) -> Position<B> {
        if (self.cells & !at.empty).count() > SYMMETRIC_STONES {
            return at;
        }
        let [empty, mine, theirs] = self.symmetries.least([at.empty, at.mine, at.theirs]);
        Position { mine, theirs, empty, ..at }
    }

    #[inline(always)]
    fn expand_here(
        &self,
        at: &Position<B>,
        target: Value,
        successors: &mut impl Successors<Position<B>>,
    ) -> Value {
        let (left, [mine, theirs]) = (at.empty.count(), &self.open(at));
        if mine.needs == 1 {
            return win_on(1, left);
        } else if theirs.wins.rest().any() {
            return -win_on(2, left);
        } else if let Some(answer) = bounds_by_needs(mine.needs, theirs.needs, left).answer(target)
        {
            return answer;
        }
        let live = mine.cells(B::NONE);
        let after = |cell: B| {
            let (mine, theirs) = (at.theirs & theirs.cells(cell), (at.mine | cell) & live);
            self.turned(Position { mine, theirs, empty: at.empty ^ cell, turn: !at.turn })
        };
        if theirs.wins.any() {
            successors.push(after(theirs.wins), 0);
            return -INFINITY;
        }

        let Deadline { maker_moves, stones, failure, left_out } = Deadline::new(target, left);
        let (maker, breaker) = if maker_moves { (mine, theirs) } else { (theirs, mine) };
        let in_time = |open: &Open<B>| -> List<B> {
            open.gaps.iter().copied().filter(|gaps| gaps.count() <= stones).collect()
        };
        let (attack, defence) = (in_time(maker), in_time(breaker));
        if is_too_light(&attack, maker_moves) || maker_moves && shortfall(&attack) == 0 {
            return failure;
        }
        let mut blocks = Blocks::new(if maker_moves { &[] } else { &attack });
        if blocks.has_pairing(at.empty, 1) {
            return failure;
        }
        let (own, mut entered) = (if maker_moves { &attack } else { &defence }, 0);
        let win = ThreatSearch::run(own, &theirs.gaps, stones, &mut entered);
        let mut wanted = at.empty;
        if !maker_moves && win.is_none() {
            wanted &= ThreatSearch::defences(&attack, &mine.gaps, stones, &mut entered);
        }
        successors.entered(entered);
        if let Some(win) = win {
            return win_on(2 * win.stones - 1, left);
        }

        if blocks.has_pairing(wanted, blocks::MAX_TRIES) {
            return failure;
        }

        // A cell is no better than another that lies in all of its lines.
        let (mut weights, mut rivals, mut useful) = ([0u32; 128], [!B::NONE; 128], B::NONE);
        for &gaps in attack.iter().chain(&defence) {
            useful |= gaps;
            for cell in gaps.cells().map(|cell| cell as usize % 128) {
                weights[cell] += (weight(gaps) >> 16) as u32;
                rivals[cell] &= gaps;
            }
        }
        wanted &= useful;
        let mut undominated = useful;
        for cell in useful.cells() {
            if (rivals[cell as usize % 128] & undominated).rest().any() {
                undominated &= !B::cell(cell);
            }
        }
        // The maker's threats have just been searched, and one more is seldom what wins.
        let spent = if maker_moves { forcing(own) } else { B::NONE };
        for cell in (wanted & undominated).cells() {
            let weight = weights[cell as usize % 128] as i32;
            let weight = if spent.has(cell) { weight / 8 } else { weight };
            successors.push(after(B::cell(cell)), blocks.priority(cell).unwrap_or(weight));
        }
        left_out
    }
}

impl<B: Bits> Provable for Patterns<B> {
    type Position = Position<B>;

    const IS_BEST_FIRST: bool = true;

    #[inline(always)]
    fn turn(&self, at: &Position<B>) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Position<B>) -> Position<B> {
        let [mine, theirs] = self.open(at).map(|open| open.cells(B::NONE));
        self.turned(Position { mine: at.mine & mine, theirs: at.theirs & theirs, ..*at })
    }

    #[inline(always)]
    fn table_key(&self, at: &Position<B>) -> impl AsRef<[u64]> {
        let mark = if at.turn == Player::Second { self.turn_mark } else { B::NONE };
        (at.mine | at.empty | mark).pair(at.theirs | at.empty)
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        at: &Position<B>,
        target: Value,
        successors: &mut impl Successors<Position<B>>,
    ) -> Value {
        in_own_frame(|| {
            simd.run(
                #[inline(always)]
                || self.expand_here(at, target, successors),
            )
        })
    }
}

impl<B: Bits> Twin for Patterns<B> {
    type Game = Self;

    fn game(&self) -> &Self {
        self
    }

    fn position(&self, stones: &Stones) -> Option<Position<B>> {
        let empty = self.cells & !narrow::<B>(stones.mine | stones.theirs | stones.neutral);
        Some(Position {
            mine: narrow(stones.mine),
            theirs: narrow(stones.theirs),
            empty,
            turn: stones.turn,
        })
    }
}
