//! Alpha-beta for the last squares, which the game searches by itself.
//!
//! Most positions of a proof are lopsided, so it is seldom in doubt whether one is a *cut node*, where
//! one move will do, or an *all node*, where every move must be refuted (Knuth and Moore, 1975). An all
//! node takes its moves as they come. A cut node looks for the move with the cheapest proof, which
//! leaves few replies and many stable discs. Often those discs alone reach the target. A wrong
//! expectation costs time, and changes no answer.

use std::any::Any;
use std::hint::select_unpredictable;

use zermelo_core::simd::{Quad, Scalar, Simd};
use zermelo_core::{INFINITY, Value};

use super::cache::{Cache, Slot};
use super::patterns::{DISC, Patterns};
use super::rays::{self, Exposure, Runs};
use super::{Board, count};
use crate::bits::Bits;

/// The most empty squares that it takes.
pub const MAX_EMPTY: u32 = 13;

/// With this many empty squares or more, a cut node sorts all its moves, with the help of patterns.
const SORTED: u32 = 12;

/// Once its first move has failed, it does so with this many.
const SORTED_AGAIN: u32 = 7;

/// An all node with fewer empty squares than this costs less than a look in the cache.
const CACHED: u32 = 6;

/// A move's rank starts from here, and never falls to 0.
const RANK: i32 = 1 << 12;

/// What it gains for each stable disc, and loses for each reply on a corner or a lone square.
const FOR_STABLE: i32 = 5;
const FOR_PRIZED_REPLY: i32 = 9;

/// What it loses by the number of replies.
const FOR_REPLIES: [i32; 16] =
    [0, 35, 61, 82, 101, 119, 136, 151, 167, 181, 196, 210, 224, 238, 251, 264];

/// What it gains by its lead over the target, in parts of a [`DISC`]. Once a move is likely to do, a
/// further lead is worth less.
#[inline(always)]
fn for_lead(lead: i32) -> i32 {
    let lead = lead.clamp(-100 * DISC, 40 * DISC);
    (13 * lead + 6 * lead.min(4 * DISC)) >> 5
}

/// The mover's discs, and the opponent's.
type Discs = (u64, u64);

/// Tests a position with 1 to [`MAX_EMPTY`] empty squares against `target`. It gives the answer, and
/// the number of positions entered below the first.
///
/// It takes any [`Simd`] without being generic, so that the search is compiled here, and not again in
/// each caller's crate.
#[inline(never)]
pub fn test(
    board: &Board,
    _simd: &dyn Any,
    cache: &mut [u64],
    discs: Discs,
    target: Value,
) -> (Value, u64) {
    let cache = Cache::new(cache);
    #[cfg(target_arch = "x86_64")]
    if let Some(&simd) = _simd.downcast_ref::<zermelo_core::simd::Avx2>() {
        return Ending { board, simd, cache, entered: 0 }.root(discs, target);
    }
    Ending { board, simd: Scalar, cache, entered: 0 }.root(discs, target)
}

/// Those of `moves` that are `wanted`, or all of them if none is.
#[inline(always)]
fn preferring(wanted: u64, moves: u64) -> u64 {
    select_unpredictable(moves & wanted != 0, moves & wanted, moves)
}

/// A position, with each set in every lane.
#[derive(Clone, Copy)]
struct Node<S: Simd> {
    mine: S::Quad,
    theirs: S::Quad,
    empty: S::Quad,
}

impl<S: Simd> Node<S> {
    #[inline(always)]
    fn after(self, changed: S::Quad) -> Self {
        let (mine, empty) = (self.theirs.without(changed), self.empty.without(changed));
        Node { mine, theirs: self.mine | changed, empty }
    }

    #[inline(always)]
    fn discs(self) -> Discs {
        (self.mine.lanes()[0], self.theirs.lanes()[0])
    }

    #[inline(always)]
    fn runs(self, simd: S) -> Runs<S> {
        Runs::new(simd, self.mine, self.theirs)
    }
}

/// A move of a cut node.
#[derive(Clone, Copy, Default)]
struct Choice {
    rank: i32,
    /// The square and its flips.
    changed: u64,
    replies: u64,
}

impl Choice {
    #[inline(always)]
    fn after(self, (mine, theirs): Discs) -> Discs {
        (theirs & !self.changed, mine | self.changed)
    }
}

struct Ending<'a, S> {
    board: &'a Board,
    simd: S,
    cache: Cache<'a>,
    entered: u64,
}

/// Each of these is one function, compiled for the instruction set.
impl<S: Simd> Ending<'_, S> {
    fn root(mut self, discs: Discs, target: Value) -> (Value, u64) {
        let (board, empty) = (self.board, self.empty(discs));
        let answer = match empty.count() {
            1 => board.last_one(Scalar, discs, empty.first()),
            2 => board.last_two(Scalar, discs, empty, &mut self.entered),
            _ => self.cut_node(discs, target),
        };
        (answer, self.entered)
    }

    /// Tests a position at which one move is expected to do, and of which nothing more is known.
    #[inline(always)]
    fn cut_node(&mut self, (mine, theirs): Discs, target: Value) -> Value {
        // It is all that the opponent can reach by a pass.
        -self.fresh_all_node((theirs, mine), 0, 1 - target)
    }

    /// As `all_node`, where the opponent's exposure is not known.
    #[inline(always)]
    fn fresh_all_node(&mut self, discs: Discs, moves: u64, target: Value) -> Value {
        self.simd.run(
            #[inline(always)]
            move || {
                let exposure = self.exposure(discs.1, self.empty(discs));
                self.all_node(discs, moves, exposure, target)
            },
        )
    }

    /// The best answer among `moves`, which are all expected to fail; or that of a pass, if there is
    /// none. The exposure is the opponent's.
    #[inline(always)]
    fn all_node(
        &mut self,
        discs: Discs,
        moves: u64,
        exposure: Exposure<S>,
        target: Value,
    ) -> Value {
        self.simd.run(
            #[inline(always)]
            move || self.visit_all_node(discs, moves, exposure, target),
        )
    }

    /// The best answer among `moves`, of which there are some, taken by rank. If one has failed
    /// already, the rest are expected to.
    #[inline(always)]
    fn sorted(&mut self, discs: Discs, moves: u64, has_failed: bool, target: Value) -> Value {
        self.simd.run(
            #[inline(always)]
            move || self.visit_sorted(discs, moves, has_failed, target),
        )
    }

    /// Tests a position with three empty squares. The exposure is the mover's.
    #[inline(always)]
    fn last_three(&mut self, discs: Discs, exposure: Exposure<S>, target: Value) -> Value {
        self.simd.run(
            #[inline(always)]
            move || self.visit_last_three(discs, exposure, target),
        )
    }
}

impl<S: Simd> Ending<'_, S> {
    #[inline(always)]
    fn empty(&self, (mine, theirs): Discs) -> u64 {
        self.board.squares & !(mine | theirs)
    }

    #[inline(always)]
    fn node(&self, discs: Discs) -> Node<S> {
        let (simd, empty) = (self.simd, self.empty(discs));
        Node { mine: simd.splat(discs.0), theirs: simd.splat(discs.1), empty: simd.splat(empty) }
    }

    #[inline(always)]
    fn exposure(&self, discs: u64, empty: u64) -> Exposure<S> {
        Exposure::new(self.simd, discs, empty, self.board.line_ends)
    }

    /// The least that a player with so many stable discs can score.
    #[inline(always)]
    fn assured(&self, stable: i32) -> Value {
        2 * stable - count(self.board.squares)
    }

    #[inline(always)]
    fn visit_all_node(
        &mut self,
        discs: Discs,
        mut moves: u64,
        exposure: Exposure<S>,
        target: Value,
    ) -> Value {
        let (node, empty) = (self.node(discs), self.empty(discs));
        let (prized, mut best) = (rays::lone(empty) | self.board.corners, -INFINITY);
        let left = empty.count() - u32::from(moves != 0);
        loop {
            let square = preferring(prized, moves).first();
            let next = node.after(rays::changed(self.simd, node.mine, node.theirs, square));
            let exposure = exposure.after(square, next.empty);
            self.entered += u64::from(moves != 0);
            moves &= !next.discs().1;
            best = best.max(-if left == 3 {
                self.last_three(next.discs(), exposure, 1 - target)
            } else {
                self.visit_cut_node(next, left, exposure, 1 - target)
            });
            if moves == 0 || best >= target {
                return best;
            }
        }
    }

    /// Tests a position with `left` empty squares. The exposure is the mover's.
    #[inline(always)]
    fn visit_cut_node(
        &mut self,
        node: Node<S>,
        left: u32,
        exposure: Exposure<S>,
        target: Value,
    ) -> Value {
        let (board, discs) = (self.board, node.discs());
        let (slot, empty) = (Slot::new(discs, left), self.empty(discs));
        if let Some(answer) = self.cache.probe(slot, target) {
            return answer;
        }
        let runs = node.runs(self.simd);
        let moves = runs.reach() & empty;
        if moves == 0 {
            let replies = rays::reach(self.simd, discs.1, discs.0) & empty;
            if replies == 0 {
                return board.final_score(discs.0, discs.1, empty);
            }
            self.entered += 1;
            return -self.all_node((discs.1, discs.0), replies, exposure, 1 - target);
        }
        if left >= SORTED {
            let answer = self.sorted(discs, moves, false, target);
            self.cache.store(slot, answer, target);
            return answer;
        }

        self.entered += 1;
        // Moves inside an empty corner are seldom best, and one with hardly a reply is seldom bettered.
        let inside_corners = rays::beside(empty & board.corners) & !board.line_ends[2];
        let mut rest = preferring(!inside_corners, moves);
        let (mut first, few) = (Choice::default(), 1 + i32::from(left > 5));
        // The second is that after the best move. A choice between vectors would be a branch.
        let mut exposures = [exposure; 2];
        while rest != 0 {
            let (choice, after) = match self.appraise(node, runs, exposure, rest.first(), target) {
                Ok(appraisal) => appraisal,
                Err(answer) => return answer,
            };
            exposures[usize::from(choice.rank > first.rank)] = after;
            first = select_unpredictable(choice.rank > first.rank, choice, first);
            rest = select_unpredictable(count(choice.replies) < few, 0, rest.rest());
        }
        let mut best = self.follow(discs, first, exposures[1], target);
        let others = moves & !first.changed;
        if best < target && others != 0 {
            best = best.max(if left >= SORTED_AGAIN && others.rest() != 0 {
                self.sorted(discs, others, true, target)
            } else {
                self.fresh_all_node(discs, others, target)
            });
        }
        self.cache.store(slot, best, target);
        best
    }

    /// Ranks a move; or gives the answer, if the mover's stable discs reach the target after it.
    #[inline(always)]
    fn appraise(
        &self,
        node: Node<S>,
        runs: Runs<S>,
        exposure: Exposure<S>,
        square: u32,
        target: Value,
    ) -> Result<(Choice, Exposure<S>), Value> {
        let changed = runs.changed(square);
        let next = node.after(changed);
        let exposure = exposure.after(square, next.empty).spread(next.theirs).spread(next.theirs);
        let stable = count(exposure.stable(next.discs().1));
        if self.assured(stable) >= target {
            return Err(self.assured(stable));
        }
        let empty = next.empty.lanes()[0];
        let replies = next.runs(self.simd).reach() & empty;
        let prized = replies & (rays::lone(empty) | self.board.corners);
        let rank = RANK + FOR_STABLE * stable
            - FOR_REPLIES[replies.count() as usize % 16]
            - FOR_PRIZED_REPLY * count(prized);
        Ok((Choice { rank, changed: changed.lanes()[0], replies }, exposure))
    }

    /// The mover's answer by a move that is expected to do.
    #[inline(always)]
    fn follow(
        &mut self,
        discs: Discs,
        choice: Choice,
        exposure: Exposure<S>,
        target: Value,
    ) -> Value {
        let (discs, target) = (choice.after(discs), 1 - target);
        let left = self.empty(discs).count();
        if left == 3 {
            return -self.last_three(discs, Exposure::total(self.simd), target);
        }
        let slot = (left >= CACHED).then(|| Slot::new(discs, left));
        if let Some(answer) = slot.and_then(|slot| self.cache.probe(slot, target)) {
            return -answer;
        }
        self.entered += u64::from(choice.replies == 0);
        let answer = self.all_node(discs, choice.replies, exposure, target);
        if let Some(slot) = slot {
            self.cache.store(slot, answer, target);
        }
        -answer
    }

    #[inline(always)]
    fn visit_sorted(&mut self, discs: Discs, moves: u64, has_failed: bool, target: Value) -> Value {
        let (node, empty) = (self.node(discs), self.empty(discs));
        let (runs, exposure) = (node.runs(self.simd), self.exposure(discs.0, empty));
        let mut list = [Choice::default(); MAX_EMPTY as usize];
        let list = &mut list[..moves.count() as usize];
        for (entry, square) in list.iter_mut().zip(moves.cells()) {
            match self.appraise(node, runs, exposure, square, target) {
                Ok((choice, _)) => *entry = choice,
                Err(answer) => {
                    self.entered += 1;
                    return answer;
                }
            }
        }
        for choice in &*list {
            let known =
                self.cache.probe(Slot::new(choice.after(discs), empty.count() - 1), 1 - target);
            if let Some(answer) = known.filter(|&answer| -answer >= target) {
                return -answer;
            }
        }

        bring_best_first(list);
        let mut is_hopeful = !has_failed && count(list[0].replies) <= count(moves);
        if let Some(patterns) = &self.board.patterns
            && empty.count() >= SORTED
        {
            is_hopeful = self.rank_by_patterns(patterns, discs, list, target) >= -DISC;
        }
        let mut best = -INFINITY;
        for place in 0..list.len() {
            bring_best_first(&mut list[place..]);
            self.entered += 1;
            best = best.max(if place == 0 && is_hopeful {
                let next = list[0].after(discs);
                self.follow(discs, list[0], self.exposure(next.1, self.empty(next)), target)
            } else {
                -self.cut_node(list[place].after(discs), 1 - target)
            });
            if best >= target {
                break;
            }
        }
        best
    }

    /// Adds to the ranks of those moves that might come first, and gives the lead of the one that does.
    #[inline(always)]
    fn rank_by_patterns(
        &self,
        patterns: &Patterns,
        (mine, theirs): Discs,
        list: &mut [Choice],
        target: Value,
    ) -> i32 {
        let reading = patterns.read(mine, theirs);
        let stage = patterns.stage(self.empty((mine, theirs)).count() - 1);
        let (mut highest, mut best_lead) = (0, 0);
        for place in 0..list.len() {
            bring_best_first(&mut list[place..]);
            let Choice { rank, changed, replies } = &mut list[place];
            if *rank + RANK + for_lead(best_lead.max(0) + 10 * DISC) <= highest {
                break;
            }
            let next = patterns.after(&reading, (*changed & !theirs).first(), *changed & theirs);
            let lead = -stage.evaluate(&next, replies.count()) - DISC * target.clamp(-99, 99);
            *rank += RANK + for_lead(lead);
            if *rank > highest {
                (highest, best_lead) = (*rank, lead);
            }
        }
        best_lead
    }

    #[inline(always)]
    fn visit_last_three(&mut self, discs: Discs, exposure: Exposure<S>, target: Value) -> Value {
        let (board, simd, node, empty) =
            (self.board, self.simd, self.node(discs), self.empty(discs));
        let runs = node.runs(simd);
        let mut moves = runs.reach() & empty;
        if moves == 0 {
            if rays::reach(simd, discs.1, discs.0) & empty == 0 {
                return board.final_score(discs.0, discs.1, empty);
            }
            self.entered += 1;
            return -self.last_three((discs.1, discs.0), Exposure::total(simd), 1 - target);
        }
        let (lone, mut best) = (rays::lone(empty), -INFINITY);
        while moves != 0 && best < target {
            let square = preferring(lone, moves).first();
            let next = node.after(runs.changed(square));
            moves ^= 1 << square;
            self.entered += 1;
            let exposure = exposure.after(square, next.empty);
            let assured = self.assured(count(exposure.stable(next.discs().1)));
            if assured >= target {
                return assured;
            }
            let left = empty ^ 1 << square;
            best = best.max(-board.last_two(simd, next.discs(), left, &mut self.entered));
        }
        best
    }
}

#[inline(always)]
fn bring_best_first(list: &mut [Choice]) {
    let ranked = (0..).zip(&*list).map(|(place, choice)| choice.rank << 4 | place);
    list.swap(0, ranked.fold(0, i32::max) as usize % 16);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use zermelo_core::{Bounds, Game};

    use super::super::{Position, cache};
    use super::*;

    /// Plain alpha-beta, by the rules alone.
    fn value(board: &Board, position: &Position, mut alpha: Value, beta: Value) -> Value {
        if let Some(score) = board.score(position) {
            return position.turn.view(score) as Value;
        }
        for mv in board.legal_moves(position) {
            if alpha < beta {
                alpha = alpha.max(-value(board, &board.play(position, mv), -beta, -alpha));
            }
        }
        alpha
    }

    /// Othello at some size, or a board with holes on which empty squares count for nobody.
    fn any_board(random: &mut Rng) -> Board {
        if random.bool() {
            let side = random.choice([6, 8]).unwrap();
            return Board::new(side, random.choice([4, side, side]).unwrap());
        }
        let (width, height) = (random.u32(4..=8), random.u32(4..=8));
        let holes = random.u64(..) & random.u64(..) & random.u64(..) & random.u64(..);
        let squares = !holes | Board::new(width, height).centre;
        Board { winner_takes_empties: false, ..Board::on(width, height, squares) }
    }

    #[test]
    fn every_answer_bounds_the_value_that_plain_search_finds() {
        let mut random = Rng::with_seed(1);
        let mut instruction_sets: Vec<Box<dyn Any>> = vec![Box::new(Scalar)];
        #[cfg(target_arch = "x86_64")]
        instruction_sets.extend(zermelo_core::simd::Avx2::detect().map(|it| Box::new(it) as _));
        for game in 0..200 {
            let (board, most) = (any_board(&mut random), if game < 24 { MAX_EMPTY } else { 9 });
            let (mut position, mut words) = (board.start(), vec![0; cache::WORDS]);
            while board.empty(&position) != 0 {
                if board.empty(&position).count() <= most {
                    let value = value(&board, &position, -99, 99);
                    let far = [random.i32(-66..=66), -INFINITY + 1, INFINITY];
                    for target in far.into_iter().chain(value - 1..=value + 2) {
                        let simd = &**random.choice(&instruction_sets).unwrap();
                        let cache = if random.bool() { &mut words[..] } else { &mut [] };
                        let discs = (position.mine, position.theirs);
                        let (answer, _) = test(&board, simd, cache, discs, target);
                        let Bounds { lower, upper } = Bounds::from_test(answer, target);
                        assert!((lower..=upper).contains(&value), "{position:?} against {target}");
                    }
                }
                let Some(mv) = random.choice(board.legal_moves(&position)) else { break };
                position = board.play(&position, mv);
            }
        }
    }
}
