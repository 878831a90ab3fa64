//! Depth-limited alpha-beta (principal variation search), for positions that can't be proved in
//! the time or depth allowed, and to choose the defences of a fortress.
//!
//! It gives the same worth as plain alpha-beta to the same depth, sooner: it remembers best moves
//! from one depth to the next, orders the rest by evaluation, and scouts with null windows.

use zermelo_core::{
    Bounds, Context, EVALUATION_LIMIT, EVALUATION_UNIT, INFINITY, Knowledge, Lease, Player, Value,
    hash,
};

use crate::clock::{SearchClock, Stopped, Tally};
use crate::horizon::{self, View};
use crate::limits::{MAX_MOVES, UNLIMITED, first_moves};

/// A search for a defence looks at no more moves of a position than this.
pub const MAX_DEFENCE_WIDTH: usize = 16;

const MAX_ENTRIES: usize = 1 << 21;

pub struct Entry<G: Knowledge> {
    key: G::Key,
    best: G::Move,
    depth: u32,
    worth: Bounds,
    cut_short: bool,
    partial: bool,
}

/// What one depth passes on to the next.
pub struct DepthLimitedSearch<G: Knowledge> {
    entries: Vec<Option<Entry<G>>>,
    most_entries: usize,
    lease: Lease,
    /// What its entries were made for.
    purpose: Purpose,
}

impl<G: Knowledge> DepthLimitedSearch<G> {
    /// A search that takes at most `memory` bytes, and none until it is used.
    pub fn new(context: &Context, memory: usize) -> DepthLimitedSearch<G> {
        let most_entries = (memory / size_of::<Option<Entry<G>>>()).clamp(1, MAX_ENTRIES);
        DepthLimitedSearch {
            entries: Vec::from([None]),
            most_entries,
            purpose: Purpose::Estimate,
            lease: context.account.lease_up_to(0),
        }
    }

    /// Searches `depth` plies ahead. Unless it `evaluates`, every position on the horizon is worth 0:
    /// that finds the same wins and losses far sooner, but gives no estimate.
    pub fn search(
        &mut self,
        game: &G,
        clock: &SearchClock,
        position: &G::Position,
        depth: u32,
        evaluates: bool,
    ) -> Result<View<G::Move>, Stopped> {
        let purpose = if evaluates { Purpose::Estimate } else { Purpose::Mate };
        if std::mem::replace(&mut self.purpose, purpose) != purpose {
            self.entries.fill_with(|| None);
        }
        // The entries keep pace with the work done, so that a small job stays small.
        let wanted = (clock.nodes() as usize)
            .saturating_add(1024)
            .next_power_of_two()
            .min(self.most_entries);
        if wanted > self.entries.len()
            && self.lease.resize(wanted * size_of::<Option<Entry<G>>>()).is_ok()
        {
            self.entries = Vec::new();
            self.entries.resize_with(wanted, || None);
        }
        let mut run = Run::new(game, clock, &mut self.entries, purpose);
        let (worth, mut next) = run.search(position, depth, -INFINITY, INFINITY, true)?;
        let (cut_short, partial) = (run.horizons > 0, run.omissions > 0);

        // The line's entries may have been replaced, so each move of it is searched for again.
        let (mut line, mut at) = (Vec::new(), position.clone());
        while let Some(mut mv) = next {
            if game.may_loop() {
                let (worth, left) = (game.carry(worth, position, &at), depth - line.len() as u32);
                mv = run.delaying_move(&at, left, worth).unwrap_or(mv);
            }
            line.push(mv);
            at = game.play(&at, mv);
            let (worth, left) = (game.carry(worth, position, &at), depth - line.len() as u32);
            next = run.search(&at, left, worth - 1, worth, true).ok().and_then(|found| found.1);
        }
        Ok(View { worth, cut_short, partial, line })
    }
}

/// What a search is for, which decides how it scores leaves and which moves it tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The worth on the scale of [`horizon`], by which a win within the depth is a proof.
    Estimate,
    /// The same with no evaluation at the horizon.
    Mate,
    /// How near `attacker` looks to `target`. Any lesser leaf is safe, and the sooner the safer.
    /// These are many short searches that prove nothing, so they neither sort nor scout.
    Defence { attacker: Player, target: Value },
}

impl Purpose {
    fn is_defence(self) -> bool {
        matches!(self, Purpose::Defence { .. })
    }
}

pub struct Run<'a, G: Knowledge> {
    game: &'a G,
    purpose: Purpose,
    /// Whether a position has an entry for each depth.
    by_depth: bool,
    /// The search fails once it has entered more positions than this.
    pub limit: u64,
    entries: &'a mut [Option<Entry<G>>],
    pub tally: Tally<'a>,
    /// The moves of each position on the path, with their priorities.
    moves: Vec<(i32, G::Move)>,
    /// The last move that refuted a line one ply from the horizon. It often refutes the next too.
    killer: Option<G::Move>,
    /// How often a result has leaned on the horizon.
    horizons: u64,
    /// How often a result has leaned on a list of moves that was cut short.
    omissions: u64,
}

impl<'a, G: Knowledge> Run<'a, G> {
    pub fn new(
        game: &'a G,
        clock: &'a SearchClock,
        entries: &'a mut [Option<Entry<G>>],
        purpose: Purpose,
    ) -> Self {
        Run {
            game,
            purpose,
            by_depth: game.may_loop() && !purpose.is_defence(),
            limit: UNLIMITED,
            entries,
            tally: Tally::new(clock),
            moves: Vec::new(),
            killer: None,
            horizons: 0,
            omissions: 0,
        }
    }

    /// The worth to `player`, failing soft.
    pub fn worth_to(
        &mut self,
        player: Player,
        position: &G::Position,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        Ok(if self.game.turn(position) == player {
            self.search(position, depth, alpha, beta, false)?.0
        } else {
            -self.search(position, depth, -beta, -alpha, false)?.0
        })
    }

    /// Makes ready for a new search, after one that failed midway.
    pub fn unwind(&mut self) {
        self.moves.clear();
    }

    /// The worth to the mover of a leaf that is met with `depth` plies to spare.
    #[inline]
    fn leaf(&self, position: &G::Position, value: Value, depth: u32) -> i32 {
        let Purpose::Defence { attacker, target } = self.purpose else {
            return horizon::of_leaf(value);
        };
        let side = if self.game.turn(position) == attacker { 1 } else { -1 };
        let safety = EVALUATION_LIMIT + EVALUATION_UNIT * depth as i32;
        side * if side * value >= target { EVALUATION_LIMIT } else { -safety }
    }

    /// The worth, failing soft, and a move that attains it if it is above `alpha`.
    fn search(
        &mut self,
        position: &G::Position,
        depth: u32,
        alpha: i32,
        beta: i32,
        need_move: bool,
    ) -> Result<(i32, Option<G::Move>), Stopped> {
        self.tally.enter()?;
        let game = self.game;
        if let Some(value) = game.final_value(position) {
            return Ok((self.leaf(position, value, depth), None));
        }
        if depth == 0 {
            self.horizons += 1;
            let worth =
                if self.purpose == Purpose::Mate { 0 } else { game.evaluate(position).units() };
            return Ok((worth, None));
        }

        let key = game.key(position);
        let slot = self.slot(&key, depth);
        let in_slot = |slot: usize| self.entries[slot].as_ref().filter(|entry| entry.key == key);
        let mut known = in_slot(slot);
        if known.is_none() && self.by_depth {
            known = in_slot(self.slot(&key, depth - 1));
        }
        if let Some(entry) = known.filter(|entry| entry.depth == depth && !need_move) {
            let Bounds { lower, upper } = entry.worth;
            if lower >= beta || upper <= alpha || lower == upper {
                self.horizons += u64::from(entry.cut_short);
                self.omissions += u64::from(entry.partial);
                return Ok((if lower >= beta { lower } else { upper }, None));
            }
        }

        let (first, horizons_before) = (self.moves.len(), self.horizons);
        let omissions_before = self.omissions;
        let is_full = !self.purpose.is_defence();
        let hint = known.map(|entry| entry.best).or(self.killer.filter(|_| is_full && depth == 1));
        let complete = self.list_moves(position, depth, hint);
        self.tally.listed(self.moves.len() - first)?;
        // Only a game that has just failed has no move here.
        let mut best = (-INFINITY, self.moves.get(first).ok_or(Stopped)?.1);
        for index in first..self.moves.len() {
            if self.tally.entered > self.limit {
                return Err(Stopped);
            }
            let (mv, floor) = (self.moves[index].1, alpha.max(best.0));
            let next = game.play(position, mv);
            let scouting = is_full && index > first && depth > 1;
            let mut worth =
                self.after(position, &next, depth, floor, if scouting { floor + 1 } else { beta })?;
            if scouting && floor < worth && worth < beta {
                worth = self.after(position, &next, depth, floor, beta)?;
            }
            if worth > best.0 {
                best = (worth, mv);
            }
            if worth >= beta {
                self.killer = if depth == 1 { Some(mv) } else { self.killer };
                break;
            }
        }
        self.moves.truncate(first);
        if is_full && !complete {
            // A move that was left out may save the game, so no loss is proved here.
            best.0 = best.0.max(-EVALUATION_LIMIT);
            self.horizons += 1;
            self.omissions += 1;
        }

        let lower = if best.0 > alpha { best.0 } else { -INFINITY };
        let upper = if best.0 < beta { best.0 } else { INFINITY };
        let (worth, cut_short) = (Bounds::new(lower, upper), self.horizons > horizons_before);
        let partial = self.omissions > omissions_before;
        self.store(slot, Entry { key, best: best.1, depth, worth, cut_short, partial });
        Ok((best.0, Some(best.1)))
    }

    /// In a loop a position recurs at many depths. With one slot for all of them, each would
    /// drive out the last, and the cost would grow exponentially even in a tiny game.
    fn slot(&self, key: &G::Key, depth: u32) -> usize {
        let spread = if self.by_depth { hash(&[depth.into()]) } else { 0 };
        (hash(key.as_ref()) ^ spread) as usize % self.entries.len()
    }

    /// In a loop a position also recurs with many windows, so there its bounds are merged.
    fn store(&mut self, slot: usize, mut entry: Entry<G>) {
        if self.by_depth
            && let Some(old) = &self.entries[slot]
            && (&old.key, old.depth) == (&entry.key, entry.depth)
        {
            entry.worth = entry.worth.and(old.worth);
            entry.cut_short |= old.cut_short;
            entry.partial |= old.partial;
        }
        self.entries[slot] = Some(entry);
    }

    /// If `worth` is a loss, a move that keeps it and puts it off to the last of the `depth` plies.
    fn delaying_move(&mut self, position: &G::Position, depth: u32, worth: i32) -> Option<G::Move> {
        if worth >= -EVALUATION_LIMIT {
            return None;
        }
        let (sooner, mv) = self.search(position, depth - 1, worth, worth + 1, true).ok()?;
        let mv = mv.filter(|_| sooner > worth)?;
        let next = self.game.play(position, mv);
        (self.after(position, &next, depth, worth - 1, worth).ok()? >= worth).then_some(mv)
    }

    /// The worth of `next` to the mover in `position`.
    fn after(
        &mut self,
        position: &G::Position,
        next: &G::Position,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.worth_to(self.game.turn(position), next, depth - 1, alpha, beta)
    }

    /// Lists moves, the most promising first, and says whether they are all.
    fn list_moves(&mut self, position: &G::Position, depth: u32, hint: Option<G::Move>) -> bool {
        let (game, first) = (self.game, self.moves.len());
        if self.purpose.is_defence() {
            let complete =
                first_moves(game, position, MAX_DEFENCE_WIDTH, |mv| self.moves.push((0, mv)));
            let listed = &mut self.moves[first..];
            if let Some(index) = listed.iter().position(|&(_, mv)| Some(mv) == hint) {
                listed[..=index].rotate_right(1);
            }
            return complete;
        }
        let complete = first_moves(game, position, MAX_MOVES, |mv| {
            let priority = if hint == Some(mv) {
                INFINITY
            } else if depth > 1 {
                let next = game.play(position, mv);
                game.carry(horizon::appraise(game, &next), &next, position)
            } else {
                0
            };
            self.moves.push((priority, mv));
        });
        sort_by_priority(&mut self.moves[first..]);
        complete
    }
}

/// Games with the same type of move share this sort.
fn sort_by_priority<M>(moves: &mut [(i32, M)]) {
    moves.sort_unstable_by_key(|&(priority, _)| -priority);
}
