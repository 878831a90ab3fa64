//! Depth-limited alpha-beta (principal variation search), for positions that can't be proved in
//! the time or depth allowed, and to choose the defences of a fortress.
//!
//! It gives the same worth as plain alpha-beta to the same depth, sooner: it remembers best moves
//! from one depth to the next, orders the rest by evaluation, and scouts with null windows.

mod table;

use zermelo_core::{Bounds, Context, EVALUATION_LIMIT, INFINITY, Lease, Player};

use self::table::Entry;
pub use self::table::Table;
use crate::clock::{SearchClock, Stopped, Tally};
use crate::horizon::{Purpose, View};
use crate::limits::{MAX_MOVES, UNLIMITED};
use crate::stack::{Appraised, Listed, SearchStack, Status};

/// A search for a defence looks at no more moves of a position than this.
pub const MAX_DEFENCE_WIDTH: usize = 16;

const MAX_ENTRIES: usize = 1 << 21;

/// What one depth passes on to the next.
pub struct DepthLimitedSearch {
    table: Table,
    memory: usize,
    lease: Lease,
    /// What its entries were made for.
    purpose: Purpose,
}

impl DepthLimitedSearch {
    /// A search that takes at most `memory` bytes, and none until it is used. The game's keys have
    /// `key_words` words.
    pub fn new(context: &Context, key_words: usize, memory: usize) -> DepthLimitedSearch {
        DepthLimitedSearch {
            table: Table::new(key_words, 1),
            memory,
            purpose: Purpose::Estimate,
            lease: context.account.lease_up_to(0),
        }
    }

    /// Each entry is charged for a whole move, of which two bytes fit beside its depth, though it
    /// holds only the move's index. The signatures of chess and checkers rest on this size.
    fn most_entries(&self, key_words: usize, move_bytes: usize) -> usize {
        let bytes =
            Table::entry_bytes(key_words) + move_bytes.saturating_sub(2).next_multiple_of(8);
        (self.memory / bytes).clamp(1, MAX_ENTRIES)
    }

    /// Searches `depth` plies ahead. Unless it `evaluates`, every position on the horizon is worth 0:
    /// that finds the same wins and losses far sooner, but gives no estimate.
    pub fn search(
        &mut self,
        stack: &mut dyn SearchStack,
        clock: &SearchClock,
        key: &[u64],
        depth: u32,
        evaluates: bool,
    ) -> Result<View<String>, Stopped> {
        let purpose = if evaluates { Purpose::Estimate } else { Purpose::Mate };
        if std::mem::replace(&mut self.purpose, purpose) != purpose {
            self.table.clear();
        }
        // The entries keep pace with the work done, so that a small job stays small.
        let wanted = (clock.nodes() as usize)
            .saturating_add(1024)
            .next_power_of_two()
            .min(self.most_entries(key.len(), stack.facts().move_bytes));
        if wanted > self.table.entries()
            && self.lease.resize(wanted * Table::entry_bytes(key.len())).is_ok()
        {
            self.table.renew(wanted);
        }
        let mut at = Place { ply: 0, status: stack.set(0, key) };
        let (mover, mut run) = (at.status.turn, Run::new(stack, clock, &mut self.table, purpose));
        let (worth, mut next) = run.search(at, depth, -INFINITY, INFINITY, true)?;
        let (cut_short, partial) = (run.horizons > 0, run.omissions > 0);

        // The line's entries may have been replaced, so each move of it is searched for again.
        let mut line = Vec::new();
        while let Some(mut index) = next {
            let left = depth - at.ply as u32;
            if run.by_depth {
                let worth = at.status.seen_by(mover, worth);
                index = run.delaying_move(at, left, worth).unwrap_or(index);
            }
            let after = run.follow(at, index).ok_or(Stopped)?;
            line.push(run.stack.name(at.ply, index));
            at = after;
            let worth = at.status.seen_by(mover, worth);
            next = run.search(at, left - 1, worth - 1, worth, true).ok().and_then(|found| found.1);
        }
        Ok(View { worth, cut_short, partial, line })
    }
}

/// A position in the stack. Those after it go in the later places.
#[derive(Clone, Copy)]
pub struct Place {
    pub ply: usize,
    pub status: Status,
}

pub struct Run<'a> {
    pub stack: &'a mut dyn SearchStack,
    purpose: Purpose,
    /// Whether a position has an entry for each depth.
    by_depth: bool,
    /// The search fails once it has entered more positions than this.
    pub limit: u64,
    table: &'a mut Table,
    pub tally: Tally<'a>,
    /// How many moves of the stack are the caller's own.
    floor: usize,
    /// The moves of each position on the path: their priorities, and their indices in its list.
    order: Vec<(i32, u32)>,
    /// The keys of those positions, end to end.
    keys: Vec<u64>,
    /// How often a result has leaned on the horizon.
    horizons: u64,
    /// How often a result has leaned on a list of moves that was cut short.
    omissions: u64,
}

impl<'a> Run<'a> {
    pub fn new(
        stack: &'a mut dyn SearchStack,
        clock: &'a SearchClock,
        table: &'a mut Table,
        purpose: Purpose,
    ) -> Self {
        stack.set_killer(None);
        Run {
            by_depth: stack.facts().may_loop && !purpose.is_defence(),
            stack,
            purpose,
            limit: UNLIMITED,
            table,
            tally: Tally::new(clock),
            floor: 0,
            order: Vec::new(),
            keys: Vec::new(),
            horizons: 0,
            omissions: 0,
        }
    }

    /// The worth to `player`, failing soft.
    #[inline(always)]
    pub fn worth_to(
        &mut self,
        player: Player,
        at: Place,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let (alpha, beta) = if at.status.turn == player { (alpha, beta) } else { (-beta, -alpha) };
        Ok(at.status.seen_by(player, self.search(at, depth, alpha, beta, false)?.0))
    }

    /// Makes ready for a new search, which leaves the first `floor` moves of the stack alone.
    pub fn restart(&mut self, floor: usize) {
        self.floor = floor;
        self.order.clear();
        self.keys.clear();
    }

    /// The worth, failing soft, and the index of a move that attains it if it is above `alpha`.
    #[inline(always)]
    fn search(
        &mut self,
        at: Place,
        depth: u32,
        alpha: i32,
        beta: i32,
        need_move: bool,
    ) -> Result<(i32, Option<usize>), Stopped> {
        self.tally.enter()?;
        if let Some(value) = self.stack.final_value(at.ply, at.status) {
            return Ok((self.purpose.leaf(at.status.turn, value, depth), None));
        }
        if depth == 0 {
            self.horizons += 1;
            let is_blind = self.purpose == Purpose::Mate;
            return Ok((if is_blind { 0 } else { self.stack.evaluate(at.ply).units() }, None));
        }
        let (worth, index) =
            self.search_moves(at.ply, at.status.turn, depth, (alpha, beta), need_move)?;
        Ok((worth, index.map(|index| index as usize)))
    }

    fn search_moves(
        &mut self,
        ply: usize,
        mover: Player,
        depth: u32,
        (alpha, beta): (i32, i32),
        need_move: bool,
    ) -> Result<(i32, Option<u32>), Stopped> {
        let key_start = self.keys.len();
        self.stack.push_key(ply, &mut self.keys);
        let key = &self.keys[key_start..];
        let (hash, by_depth) = (zermelo_core::hash(key), self.by_depth);
        // In a loop a position recurs at many depths. With one slot for all of them, each would
        // drive out the last, and the cost would grow exponentially even in a tiny game.
        let spread = |depth: u32| if by_depth { zermelo_core::hash(&[depth.into()]) } else { 0 };
        let slot = self.table.slot(hash ^ spread(depth));
        let mut known = self.table.get(slot, key);
        if known.is_none() && by_depth {
            known = self.table.get(self.table.slot(hash ^ spread(depth - 1)), key);
        }
        if let Some(entry) = known.filter(|entry| entry.depth == depth && !need_move) {
            let Bounds { lower, upper } = entry.worth;
            if lower >= beta || upper <= alpha || lower == upper {
                self.horizons += u64::from(entry.cut_short);
                self.omissions += u64::from(entry.partial);
                self.keys.truncate(key_start);
                return Ok((if lower >= beta { lower } else { upper }, None));
            }
        }

        let (start, horizons_before) = (self.order.len(), self.horizons);
        let omissions_before = self.omissions;
        let is_full = !self.purpose.is_defence();
        let listed = self.list_moves(ply, depth, known.map(|entry| entry.best));
        self.tally.listed(listed.count)?;
        // Only a game that has just failed has no move here.
        let none = (-INFINITY, self.order.get(start).ok_or(Stopped)?.1);
        let mut best = match depth {
            1 => self.try_last_moves(ply, start, none, beta)?,
            _ => self.try_moves(ply, mover, start, none, depth, (alpha, beta))?,
        };
        self.order.truncate(start);
        if is_full && !listed.complete {
            // A move that was left out may save the game, so no loss is proved here.
            best.0 = best.0.max(-EVALUATION_LIMIT);
            self.horizons += 1;
            self.omissions += 1;
        }

        let lower = if best.0 > alpha { best.0 } else { -INFINITY };
        let upper = if best.0 < beta { best.0 } else { INFINITY };
        let (worth, cut_short) = (Bounds::new(lower, upper), self.horizons > horizons_before);
        let partial = self.omissions > omissions_before;
        let mut entry = Entry { best: best.1, depth, worth, cut_short, partial };
        let key = &self.keys[key_start..];
        // In a loop a position also recurs with many windows, so there its bounds are merged.
        if by_depth && let Some(old) = self.table.get(slot, key).filter(|old| old.depth == depth) {
            entry.worth = entry.worth.and(old.worth);
            entry.cut_short |= old.cut_short;
            entry.partial |= old.partial;
        }
        self.table.set(slot, key, entry);
        self.keys.truncate(key_start);
        Ok((best.0, Some(best.1)))
    }

    /// Improves on `best`, a worth and the index of its move, by the moves in the order from `start`.
    #[inline(always)]
    fn try_moves(
        &mut self,
        ply: usize,
        mover: Player,
        start: usize,
        mut best: (i32, u32),
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<(i32, u32), Stopped> {
        for rank in start..self.order.len() {
            if self.tally.entered > self.limit {
                return Err(Stopped);
            }
            let (index, floor) = (self.order[rank].1, alpha.max(best.0));
            let status = self.stack.play(ply, self.floor + start + index as usize, ply + 1);
            let next = Place { ply: ply + 1, status };
            let scouting = rank > start && !self.purpose.is_defence();
            let ceiling = if scouting { floor + 1 } else { beta };
            let mut worth = self.worth_to(mover, next, depth - 1, floor, ceiling)?;
            if scouting && floor < worth && worth < beta {
                worth = self.worth_to(mover, next, depth - 1, floor, beta)?;
            }
            if worth > best.0 {
                best = (worth, index);
            }
            if worth >= beta {
                break;
            }
        }
        Ok(best)
    }

    /// The same one ply from the horizon. Most positions lie there, so the game takes them in runs.
    #[inline(always)]
    fn try_last_moves(
        &mut self,
        ply: usize,
        start: usize,
        mut best: (i32, u32),
        beta: i32,
    ) -> Result<(i32, u32), Stopped> {
        let (first, mut rest) = (self.floor + start, &mut self.order[start..]);
        while !rest.is_empty() {
            let allowed = self.limit.checked_sub(self.tally.entered).ok_or(Stopped)?;
            let length = rest.len().min(allowed.saturating_add(1).min(self.tally.room()) as usize);
            let Appraised { count, leaves } =
                self.stack.appraise_moves(ply, first, &mut rest[..length], self.purpose, beta);
            best =
                rest[..count].iter().fold(best, |best, &it| if it.0 > best.0 { it } else { best });
            self.horizons += (count - leaves) as u64;
            self.tally.enter_all(count)?;
            if best.0 >= beta {
                // A move that refutes one line here often refutes the next too.
                self.stack.set_killer(Some(first + best.1 as usize));
                break;
            }
            rest = &mut rest[count..];
        }
        Ok(best)
    }

    /// Plays the move with this index, which is then its place in the stack too.
    fn follow(&mut self, at: Place, index: usize) -> Option<Place> {
        self.restart(0);
        // Only a game that has just failed has lost a move.
        let is_legal = self.stack.list(at.ply, 0, index + 1).count > index;
        let ply = at.ply + 1;
        is_legal.then(|| Place { ply, status: self.stack.play(at.ply, index, ply) })
    }

    /// If `worth` is a loss, a move that keeps it and puts it off to the last of the `depth` plies.
    fn delaying_move(&mut self, at: Place, depth: u32, worth: i32) -> Option<usize> {
        if worth >= -EVALUATION_LIMIT {
            return None;
        }
        let (sooner, index) = self.search(at, depth - 1, worth, worth + 1, true).ok()?;
        let index = index.filter(|_| sooner > worth)?;
        let next = self.follow(at, index)?;
        let kept = self.worth_to(at.status.turn, next, depth - 1, worth - 1, worth).ok()?;
        (kept >= worth).then_some(index)
    }

    /// Lists moves, and orders them with the most promising first.
    fn list_moves(&mut self, ply: usize, depth: u32, hint: Option<u32>) -> Listed {
        let (start, is_defence) = (self.order.len(), self.purpose.is_defence());
        let first = self.floor + start;
        let listed =
            self.stack.list(ply, first, if is_defence { MAX_DEFENCE_WIDTH } else { MAX_MOVES });
        self.order.extend((0..listed.count as u32).map(|index| (0, index)));
        let order = &mut self.order[start..];
        let mut hint = hint.map(|index| index as usize);
        if !is_defence && depth == 1 && hint.is_none() {
            hint = self.stack.find_killer(first);
        }
        let hint = hint.filter(|&index| index < listed.count);
        if is_defence {
            if let Some(index) = hint {
                order.copy_within(..index, 1);
                order[0].1 = index as u32;
            }
            return listed;
        }
        if depth > 1 {
            let (before, rest) = order.split_at_mut(hint.unwrap_or(listed.count));
            for part in [before, rest.get_mut(1..).unwrap_or_default()] {
                if !part.is_empty() {
                    self.stack.appraise_moves(ply, first, part, Purpose::Estimate, i32::MAX);
                }
            }
        }
        if let Some(index) = hint {
            order[index].0 = INFINITY;
        }
        order.sort_unstable_by_key(|&(priority, _)| -priority);
        listed
    }
}
