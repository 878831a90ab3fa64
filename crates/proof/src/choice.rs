//! Chooses a strategy's moves so that its certificate is small: a move to a position that it has
//! already, or else among the quickest wins the one that leaves least to add. That is often the
//! reply that the same move got elsewhere, so pairings arise without being known.

use std::cmp::Reverse;
use std::sync::Arc;

use zermelo_checker::{Claim, Visit};
use zermelo_core::{INFINITY, Score, Value, quoted};
use zermelo_dyngame::{Searchable, Searches};
use zermelo_network::{Error, Node, Truth};
use zermelo_planner::{self as planner, Analysis, Builds, Planner, Request};
use zermelo_search::fortress::{Defence, FortressQuery};
use zermelo_search::{Halt, SearchClock};

use crate::trail::Trail;

/// The transposition table may take this part of the memory. The rest is for the positions.
const TABLE_PARTS: usize = 4;

/// The look for a quicker win gets so much work for each position that is expected below the move,
/// and at least so much.
const HURRY_A_POSITION: u64 = 8;
const LEAST_HURRY: u64 = 1 << 9;

/// What is expected below the first move, before any of it is written. It halves every two plies.
const FIRST_SIZE: u64 = 1 << 19;

/// The work of the first try at each move.
const FIRST_BUDGET: u64 = 1 << 7;

/// What a reply adds if it needs a new answer, and if it has one that leads back into the strategy.
const NEW_REPLY: u64 = 5;
const MET_REPLY: u64 = 1;

/// To count what a move adds takes the square of the width. Up to this width every move is counted
/// before any is tested. Beyond it, only as many good ones are as take about so much work.
const NARROW: usize = 8;
const COUNTING_WORK: usize = 1 << 13;

/// With no quick win to steer by, most moves of a won position are good, and so many are compared.
const MAX_UNRANKED: usize = 4;

/// The positions in which to look for a fortress before the planner is asked: at first, at most,
/// and at most where lines end in a tablebase.
const FORTRESS_EFFORTS: [u64; 3] = [1 << 10, 1 << 16, 1 << 28];

/// From this effort on, a second search looks ahead for each of about so many choices.
const FAR_EFFORT: u64 = 1 << 12;
const FAR_CHOICES: u64 = 64;

pub struct Chooser<'a> {
    /// The game that is over where play enters a given tablebase.
    game: Arc<dyn Searchable>,
    has_tablebase: bool,
    planner: &'a mut Planner,
    searches: Searches,
    clock: SearchClock,
    /// The last claim's score, and the least value that has it.
    target: Option<(Score, Value)>,
    /// A value that the move in hand is known to keep.
    kept: Value,
}

/// A position at which the side is to move.
struct Choice<'a> {
    claim: Claim<'a>,
    visit: &'a Visit<'a>,
    trail: &'a Trail,
    /// The position after each move.
    next: &'a [&'a [u64]],
}

impl Choice<'_> {
    /// What a move leaves to add, or else a number above `most`.
    fn cost(&self, index: usize, most: u64) -> Result<u64, Error> {
        let (claim, words, mut cost) = (&self.claim, self.visit.key.len(), 0);
        let is_kept = |node: Node| node.score.is_some_and(|it| claim.own(it) >= claim.score);
        for reply in claim.successors(self.next[index])?.chunks(words) {
            if self.trail.may_hold(reply) {
                continue;
            }
            let answers = claim.successors(reply)?;
            let mut answers = answers.chunks(words);
            let is_met = answers.clone().any(|answer| self.trail.may_hold(answer));
            if answers.len() > 0 && !answers.any(|it| is_kept(claim.rules.node(it))) {
                cost += if is_met { MET_REPLY } else { NEW_REPLY };
            }
            if cost > most {
                break;
            }
        }
        Ok(cost)
    }

    /// How many moves are worth comparing.
    fn most_compared(&self) -> usize {
        (COUNTING_WORK / self.next.len().pow(2)).max(1)
    }

    /// The first of these moves that leaves least to add.
    fn cheapest(&self, moves: &[usize]) -> Result<Option<usize>, Error> {
        let (mut best, mut most) = (None, u64::MAX);
        for &index in moves {
            let cost = self.cost(index, most)?;
            if cost == 0 {
                return Ok(Some(index));
            } else if cost <= most {
                (best, most) = (Some(index), cost - 1);
            }
        }
        Ok(best)
    }
}

fn failed(error: impl Into<planner::Error>) -> Error {
    match error.into() {
        planner::Error::Network(error) => error,
        planner::Error::Search(failure) => Error::TooLarge(failure.to_string()),
    }
}

/// The least value that stands for at least this score.
fn least_value(game: &dyn Searchable, score: Score) -> Value {
    let (mut low, mut high) = (-i64::from(INFINITY), i64::from(INFINITY));
    while low < high {
        let middle = (low + high).div_euclid(2);
        if game.score_for(middle as Value) >= score { high = middle } else { low = middle + 1 }
    }
    low as Value
}

impl<'a> Chooser<'a> {
    pub fn new(
        whole: &Arc<dyn Searchable>,
        planner: &'a mut Planner,
        start: &[u64],
    ) -> Chooser<'a> {
        let (game, _) = planner.searches_from(start);
        let clock = SearchClock::start(&planner.context().quiet().part(TABLE_PARTS));
        let searches = Arc::clone(&game).searches();
        let has_tablebase = !Arc::ptr_eq(&game, whole);
        Chooser { game, has_tablebase, planner, searches, clock, target: None, kept: -INFINITY }
    }

    /// The place in the game's order of a move that keeps the claim, which must hold here.
    pub fn choose(
        &mut self,
        claim: &Claim,
        visit: &Visit,
        trail: &mut Trail,
    ) -> Result<usize, Error> {
        let (game, next, mut claim) =
            (Arc::clone(&self.game), claim.successors(visit.key)?, *claim);
        let next: Vec<&[u64]> = next.chunks(visit.key.len()).collect();
        claim.rules = game.rules();
        self.kept = trail.secured();
        let index = self.pick(&Choice { claim, visit, trail, next: &next })?;
        trail.make(visit.key, next[index], self.kept);
        Ok(index)
    }

    fn pick(&mut self, choice: &Choice) -> Result<usize, Error> {
        let Choice { claim, visit, trail, next } = *choice;
        let is_held = |key: &&[u64]| next.len() == 1 || trail.holds(&claim, visit, key);
        if let Some(index) = next.iter().position(is_held) {
            return Ok(index);
        }
        for (index, key) in next.iter().enumerate() {
            if claim.is_plain(key)? {
                return Ok(index);
            }
        }
        let mut good = self.by_lookup(&claim, visit.key, next)?;
        if !good.is_empty() {
            // A library may hold only some of the moves.
            self.kept = -INFINITY;
        }
        if good.is_empty() && claim.rules.can_loop() {
            good.extend(self.by_planner(&claim, visit.key)?);
        } else if good.is_empty() {
            good = self.by_search(choice)?;
        }
        claim.rules.check_fault()?;
        if self.clock.is_over() {
            return Err(Error::Interrupted);
        }
        good.truncate(choice.most_compared());
        if let [index] = good[..] {
            return Ok(index);
        }
        choice.cheapest(&good)?.ok_or_else(|| {
            let position = quoted(&claim.rules.position_text(visit.key));
            Error::TooLarge(format!("the searches find no move that keeps the score in {position}"))
        })
    }

    /// What the planner has of a position. Its network may be of the game that ends in a tablebase.
    fn truth(&mut self, key: &[u64]) -> Result<Option<Truth>, Error> {
        match self.planner.networks().holding(&self.game, key) {
            Some(mapped) => Ok(mapped.truth(key)),
            None => self.planner.look_up(key).map_err(failed),
        }
    }

    /// The best moves by a network, a tablebase or a book, if one holds the position.
    fn by_lookup(
        &mut self,
        claim: &Claim,
        key: &[u64],
        next: &[&[u64]],
    ) -> Result<Vec<usize>, Error> {
        if self.truth(key)?.is_none() {
            return Ok(Vec::new());
        }
        let mut truths: Vec<(usize, Truth)> = Vec::new();
        for (index, key) in next.iter().enumerate() {
            let truth = self.truth(key)?;
            let same_mover = claim.rules.node(key).turn == claim.side;
            truths.extend(truth.map(|truth| (index, truth.one_ply_before(same_mover))));
        }
        let top = truths.iter().map(|(_, truth)| truth.merit()).max();
        truths.retain(|(_, truth)| truth.score >= claim.score && Some(truth.merit()) == top);
        Ok(truths.into_iter().map(|(index, _)| index).collect())
    }

    /// Where play can loop: the move of a small fortress, or the planner's, which makes progress.
    fn by_planner(&mut self, claim: &Claim, key: &[u64]) -> Result<Option<usize>, Error> {
        let mut name = if claim.must_end() { None } else { self.by_fortress(claim, key) };
        // A near win needs no network, which would be tried again from each position.
        let weak = (0..=1).contains(&claim.score);
        let near = Request { weak, builds: Builds::Never, depth: Some(9), ..Request::default() };
        let whole = Request { weak, ..Request::default() };
        for request in [near, whole].iter().skip(usize::from(!claim.must_end())) {
            if name.is_none() {
                let analysis = self.planner.solve(key, request).map_err(failed)?;
                let Analysis { finding, line, .. } = analysis;
                let holds = finding.estimate.is_none() && finding.lower >= claim.score;
                name = line.into_iter().next().filter(|_| holds);
            }
        }
        Ok(claim.rules.move_names(key).iter().position(|other| Some(other) == name.as_ref()))
    }

    /// The move of the smallest fortress that growing effort finds.
    fn by_fortress(&self, claim: &Claim, key: &[u64]) -> Option<String> {
        let (attacker, target) = (!claim.side, least_value(&*self.game, 1 - claim.score));
        let mut effort = FORTRESS_EFFORTS[0];
        while effort <= FORTRESS_EFFORTS[1 + usize::from(self.has_tablebase)] {
            let looks_far = effort >= FAR_EFFORT && self.game.evaluates();
            for reach in [0].into_iter().chain(looks_far.then_some(effort / FAR_CHOICES)) {
                let query = FortressQuery { attacker, target, plies: u32::MAX, effort, reach };
                match self.game.defend(key, query, &self.clock).ok()? {
                    Defence::Holds(name) => return name,
                    Defence::NotFound => return None,
                    Defence::OutOfEffort => {}
                }
            }
            effort *= 4;
        }
        None
    }

    /// Where it can't: moves that are easiest to prove as good as the quickest win in sight.
    fn by_search(&mut self, choice: &Choice) -> Result<Vec<usize>, Error> {
        let Choice { claim, visit, trail, next } = choice;
        self.searches
            .prepare_proof(&self.clock.context, false, zermelo_specialists::hire)
            .map_err(failed)?;
        let known = self.target.filter(|&(score, _)| score == claim.score);
        let least = known.map_or_else(|| least_value(&*self.game, claim.score), |it| it.1);
        self.target = Some((claim.score, least));
        let mut target = least;
        if self.game.ranks_by_distance() {
            let size = trail.mean_below(visit.ply).unwrap_or(FIRST_SIZE >> (visit.ply / 2).min(63));
            let work = (size * HURRY_A_POSITION).max(LEAST_HURRY);
            target = self.quickest(visit.key, least.max(self.kept), work);
        }
        self.kept = target;
        let (mut open, mut good): (Vec<usize>, _) = ((0..next.len()).collect(), Vec::new());
        let (mut budget, mut wanted) = (FIRST_BUDGET, choice.most_compared());
        if next.len() <= NARROW {
            open.sort_by_cached_key(|&index| choice.cost(index, u64::MAX).unwrap_or(u64::MAX));
            wanted = 1;
        } else if !self.game.ranks_by_distance() {
            open.sort_by_cached_key(|&index| Reverse(trail.last_made(visit.key, next[index])));
            wanted = wanted.min(MAX_UNRANKED);
        }
        while good.is_empty() && open.len() > 1 && !self.clock.is_over() {
            open.retain(|&index| {
                if good.len() == wanted {
                    return true;
                }
                let answer = self.keeps(choice, index, target, budget);
                good.extend((answer == Ok(true)).then_some(index));
                answer == Err(Halt::Paused)
            });
            budget = budget.saturating_mul(4);
        }
        // Some move keeps the claim, so the last one left needs no test.
        Ok(if good.is_empty() { open } else { good })
    }

    /// Whether a move is worth at least `target`.
    fn keeps(
        &mut self,
        choice: &Choice,
        index: usize,
        target: Value,
        work: u64,
    ) -> Result<bool, Halt> {
        let next = choice.next[index];
        let same = choice.claim.rules.node(next).turn == choice.claim.side;
        let target = if same { target } else { 1 - target };
        Ok((self.searches.test(next, target, work, &self.clock)? >= target) == same)
    }

    /// The value of the quickest win, if so much work finds one that is better than `least`.
    fn quickest(&mut self, key: &[u64], least: Value, work: u64) -> Value {
        let (mut target, end) = (self.game.known_bounds(key).upper, self.clock.work() + work);
        while target > least.max(0) && self.clock.work() < end {
            match self.searches.test(key, target, end - self.clock.work(), &self.clock) {
                Ok(answer) if answer >= target => return answer,
                Ok(answer) => target = answer,
                Err(_) => break,
            }
        }
        least
    }
}
