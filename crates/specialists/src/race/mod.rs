//! Races: pieces only step onwards, may take what they land on, and win by reaching a place.
//!
//! A piece *threatens* if it can reach the place at once. A short search of threats and forced replies
//! settles many positions, and so does a *runner*, which no enemy can stop or outrun.

mod playouts;

use std::ops::ControlFlow::{self, Break, Continue};

use zermelo_core::simd::Simd;
use zermelo_core::{
    HISTORY_LIMIT, Outline, Player, Provable, Repertoire, Stones, Successors, Value,
};
use zermelo_games::shared::Bits;

use crate::spread::{Spread, Symmetries};
use crate::twin::Twin;

/// More steps than any race has.
const NEVER: u8 = u8::MAX;

/// The searches of threats from one position and its successors stop after so many.
const MAX_FORCING: u64 = 1 << 10;

pub struct Race {
    cells: u64,
    sides: [Side; 2],
    symmetries: Symmetries<u64>,
}

struct Side {
    /// From each cell, where a piece may go if that is empty, and if an enemy is there.
    steps: [u64; 64],
    takes: [u64; 64],
    attacks: Spread<u64>,
    goal: u64,
    /// The cells from which one move may reach it.
    brink: u64,
    /// The fewest moves from each cell to the goal.
    distances: [u8; 64],
    runs: [Run; 64],
    wins_below: u32,
    stuck: Value,
    /// Whether a piece can always go on, unless one of its own is in the way.
    is_never_blocked: bool,
}

/// A way to the goal that takes nothing.
#[derive(Clone, Copy, Default)]
struct Run {
    steps: u8,
    path: u64,
    /// The cells from which an enemy could ever get to it.
    guards: u64,
}

#[derive(Clone, Copy)]
pub struct Position {
    mine: u64,
    theirs: u64,
    turn: Player,
}

impl Position {
    #[inline(always)]
    fn after(&self, from: u32, to: u32) -> Position {
        Position {
            mine: self.theirs & !(1 << to),
            theirs: self.mine ^ (1 << from | 1 << to),
            turn: !self.turn,
        }
    }

    #[inline(always)]
    fn passed(&self) -> Position {
        Position { mine: self.theirs, theirs: self.mine, turn: !self.turn }
    }
}

/// For each cell, the fewest moves that lead into `goal`.
fn distances(goal: u64, moves: impl Fn(usize) -> u64) -> [u8; 64] {
    let (mut distances, mut done, mut wave) = ([NEVER; 64], 0, goal);
    for distance in 0..64 {
        wave.cells().for_each(|cell| distances[cell as usize] = distance);
        done |= wave;
        wave = u64::from_cells((0..64).filter(|&cell| moves(cell as usize) & wave != 0)) & !done;
    }
    distances
}

impl Side {
    fn new(cells: u64, rules: &Repertoire) -> Option<Side> {
        let (mut steps, mut takes, mut goal) = ([0; 64], [0; 64], 0);
        for stencil in &rules.stencils {
            let ([empty, own, enemy, _], to) =
                (stencil.bars.map(|bar| bar as u64), stencil.puts as u64);
            let from = stencil.clears as u64 & !to;
            let is_step = from.count() == 1 && to.count() == 1 && stencil.leaves == 0;
            if !is_step
                || own != to
                || (empty & enemy & from) != from
                || (empty | enemy) & !(from | to) != 0
            {
                return None;
            }
            steps[from.first() as usize] |= to & !empty;
            takes[from.first() as usize] |= to & !enemy;
        }
        for &(pattern, result) in &rules.patterns {
            goal |= Some(pattern as u64).filter(|it| it.count() == 1 && result == 1)?;
        }
        let reach = distances(goal, |cell| steps[cell] | takes[cell]);
        let goes_on = |cell: u32| steps[cell as usize] & takes[cell as usize] != 0;
        (goal != 0 && !rules.must_capture && !rules.patterns_are_shared).then(|| Side {
            attacks: Spread::new(&takes[..cells.count() as usize]),
            brink: u64::from_cells((0..64).filter(|&cell| reach[cell as usize] == 1)),
            is_never_blocked: (cells & !goal).cells().all(goes_on),
            runs: [Run::default(); 64],
            distances: reach,
            wins_below: rules.wins_below,
            stuck: rules.stuck.into(),
            steps,
            takes,
            goal,
        })
    }

    fn plan_runs(&self, enemy: &Side) -> [Run; 64] {
        let quiet = distances(self.goal, |cell| self.steps[cell]);
        std::array::from_fn(|start| {
            let (mut path, mut cell) = (0, start);
            while (1..NEVER).contains(&quiet[cell]) {
                let nearer =
                    self.steps[cell].cells().filter(|&to| quiet[to as usize] < quiet[cell]);
                // The straightest way has the fewest guards.
                let nearer: Vec<u32> = nearer.collect();
                cell = nearer[nearer.len() / 2] as usize;
                path |= 1 << cell;
            }
            let guards = distances(path, |cell| enemy.steps[cell] | enemy.takes[cell]);
            Run {
                steps: quiet[start],
                path,
                guards: u64::from_cells((0..64).filter(|&it| guards[it as usize] < NEVER)),
            }
        })
    }

    #[inline(always)]
    fn targets(&self, at: &Position, from: u32) -> u64 {
        self.steps[from as usize % 64] & !(at.mine | at.theirs)
            | self.takes[from as usize % 64] & at.theirs
    }
}

impl Race {
    pub fn new(outline: &Outline, rules: &[Repertoire; 2]) -> Option<Race> {
        let cells = u64::try_from(outline.cells()).ok()?;
        let mut sides = [Side::new(cells, &rules[0])?, Side::new(cells, &rules[1])?];
        [sides[0].runs, sides[1].runs] =
            [sides[0].plan_runs(&sides[1]), sides[1].plan_runs(&sides[0])];
        Some(Race { cells, sides, symmetries: Symmetries::new(outline) })
    }

    #[inline(always)]
    fn side(&self, at: &Position) -> &Side {
        &self.sides[at.turn as usize]
    }

    /// The mover's pieces that can reach the goal at once.
    #[inline(always)]
    fn threats(&self, at: &Position) -> u64 {
        let side = self.side(at);
        u64::from_cells(
            (at.mine & side.brink).cells().filter(|&from| side.targets(at, from) & side.goal != 0),
        )
    }

    #[inline(always)]
    fn wins_at_once(&self, at: &Position) -> bool {
        let side = self.side(at);
        self.threats(at) != 0
            || at.theirs.count() <= side.wins_below && side.attacks.of(at.mine) & at.theirs != 0
    }

    /// Shows the moves that might stop all the opponent's threats: they take the piece, or change its goal.
    #[inline(always)]
    fn replies(
        &self,
        at: &Position,
        mut visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (side, threats) = (self.side(at), self.threats(&at.passed()));
        let goal = self.sides[!at.turn as usize].goal;
        for from in at.mine.cells() {
            let wanted = if threats == 0 || goal.has(from) { !0 } else { threats | goal };
            (side.targets(at, from) & wanted).cells().try_for_each(|to| visit(from, to))?;
        }
        Continue(())
    }

    #[inline(always)]
    fn has_runner(&self, at: &Position) -> bool {
        let (side, enemy) = (self.side(at), self.side(&at.passed()));
        let is_clear = |run: &Run| run.guards & at.theirs | run.path & at.mine == 0;
        let runs =
            at.mine.cells().map(|from| &side.runs[from as usize % 64]).filter(|run| is_clear(run));
        let Some(steps) = runs.map(|run| run.steps).min().filter(|&steps| steps < NEVER) else {
            return false;
        };
        // The enemy must not end the game meanwhile, by captures or by being stuck.
        (enemy.is_never_blocked && at.theirs != 0 || enemy.stuck < 0)
            && (enemy.wins_below <= 1 || at.mine.count() >= enemy.wins_below + u32::from(steps))
            && at.theirs.cells().all(|cell| enemy.distances[cell as usize % 64] >= steps)
    }

    /// Whether the mover wins by threats that leave the opponent only forced replies.
    fn forces_win(&self, at: &Position, entered: &mut u64) -> bool {
        if self.wins_at_once(at) {
            return true;
        }
        if *entered >= MAX_FORCING {
            return false;
        }
        let side = self.side(at);
        let mut near = at.mine.cells().filter(|&from| side.distances[from as usize % 64] == 2);
        near.any(|from| {
            (side.targets(at, from) & side.brink).cells().any(|to| {
                let next = at.after(from, to);
                if self.threats(&next.passed()) == 0 || self.wins_at_once(&next) {
                    return false;
                }
                *entered += 1;
                let escape = |from, to| {
                    if self.forces_win(&next.after(from, to), entered) {
                        Continue(())
                    } else {
                        Break(())
                    }
                };
                self.replies(&next, escape).is_continue()
                    && (self.side(&next).stuck < 0 || self.can_move(&next))
            })
        })
    }

    #[inline(always)]
    fn can_move(&self, at: &Position) -> bool {
        at.mine.cells().any(|from| self.side(at).targets(at, from) != 0)
    }

    #[inline(always)]
    fn turned(&self, at: Position) -> Position {
        if self.symmetries.count() == 1 {
            return at;
        }
        let [mine, theirs] = self.symmetries.least([at.mine, at.theirs]);
        Position { mine, theirs, ..at }
    }
}

impl Provable for Race {
    type Position = Position;

    const LEARNS_ORDER: bool = true;

    #[inline(always)]
    fn turn(&self, at: &Position) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Position) -> Position {
        self.turned(*at)
    }

    /// Some cell is empty, so the complements can stand for O's turn.
    #[inline(always)]
    fn table_key(&self, at: &Position) -> impl AsRef<[u64]> {
        let flip = (at.turn as u64).wrapping_neg();
        [at.mine ^ flip, at.theirs ^ flip]
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        _simd: S,
        at: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        let (side, enemy, mut entered) = (self.side(at), self.side(&at.passed()), 0);
        if self.has_runner(at) || self.forces_win(at, &mut entered) {
            return 1;
        }
        let (mut best, attacked) = (-1, enemy.attacks.of(at.theirs));
        let _ = self.replies(
            at,
            #[inline(always)]
            |from, to| {
                let next = at.after(from, to);
                if !self.can_move(&next) {
                    best = best.max(-enemy.stuck);
                } else if !self.forces_win(&next, &mut entered) {
                    let (takes, is_attacked) = (at.theirs.has(to), attacked.has(to));
                    let is_defended = side.attacks.of(next.theirs).has(to);
                    let progress = i32::from(enemy.distances[to as usize % 64].min(16));
                    let threatens = self.forces_win(&next.passed(), &mut entered);
                    let [gains, losses] =
                        [[takes, threatens], [is_attacked && !is_defended, enemy.goal.has(from)]]
                            .map(|facts| facts.into_iter().map(i32::from).sum::<i32>());
                    // Races are often lost by the side that must advance first.
                    let safety = i32::from(attacked.has(from)) - i32::from(is_attacked) - progress;
                    let priority = (4 * (gains - losses) + safety) * HISTORY_LIMIT / 15;
                    successors.push_move(self.turned(next), priority, (from << 6 | to) as u16);
                }
                if best >= target { Break(()) } else { Continue(()) }
            },
        );
        successors.entered(entered);
        best
    }
}

impl Twin for Race {
    type Game = Self;

    fn game(&self) -> &Self {
        self
    }

    fn position(&self, stones: &Stones) -> Option<Position> {
        let (mine, theirs) = (stones.mine as u64, stones.theirs as u64);
        let is_plain = stones.neutral == 0 && mine | theirs != self.cells;
        is_plain.then_some(Position { mine, theirs, turn: stones.turn })
    }
}
