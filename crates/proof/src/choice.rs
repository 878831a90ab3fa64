//! Chooses a strategy's moves so that its certificate is small: a move to a position that it has
//! already, or else among the quickest wins the one that leaves the fewest new replies.

use std::sync::Arc;

use zermelo_checker::{Claim, Visit};
use zermelo_core::{INFINITY, Score, Value, quoted};
use zermelo_dyngame::{Look, Searchable, Searches};
use zermelo_network::{Error, Truth};
use zermelo_planner::{self as planner, Analysis, Builds, Planner, Request};
use zermelo_search::fortress::{Defence, FortressQuery};
use zermelo_search::{Halt, SearchClock, UNLIMITED};

/// The transposition table may take this part of the memory. The rest is for the positions.
const TABLE_PARTS: usize = 4;

/// The work in which to look for a quicker win: at the start, and at least. It halves each ply,
/// as the strategy below a move shrinks.
const FIRST_HURRY: u64 = 1 << 26;
const LEAST_HURRY: u64 = 1 << 12;

/// The work of the first try at each move.
const FIRST_BUDGET: u64 = 1 << 7;

/// The replies to no more than so many good moves are counted.
const MAX_COMPARED: usize = 16;

/// The positions in which to look for a fortress, before the planner is asked.
const FORTRESS_EFFORT: u64 = 1 << 16;

pub struct Chooser<'a> {
    game: &'a Arc<dyn Searchable>,
    planner: &'a mut Planner,
    searches: Box<dyn Searches>,
    clock: SearchClock,
    /// The last claim's score, and the least value that has it.
    target: Option<(Score, Value)>,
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
    pub fn new(game: &'a Arc<dyn Searchable>, planner: &'a mut Planner) -> Chooser<'a> {
        let clock = SearchClock::start(&planner.context().quiet().part(TABLE_PARTS));
        Chooser { game, planner, searches: Arc::clone(game).searches(), clock, target: None }
    }

    /// The place in the game's order of a move that keeps the claim, which must hold here.
    pub fn choose(&mut self, claim: &Claim, visit: &Visit) -> Result<usize, Error> {
        let next = claim.successors(visit.key)?;
        let next: Vec<&[u64]> = next.chunks(visit.key.len()).collect();
        for (index, key) in next.iter().enumerate() {
            if next.len() == 1 || !is_new(claim, visit, key)? {
                return Ok(index);
            }
        }
        let mut good = self.by_lookup(claim, visit.key, &next)?;
        if good.is_empty() && claim.rules.can_loop() {
            good.extend(self.by_planner(claim, visit.key)?);
        } else if good.is_empty() {
            good = self.by_search(claim, visit, &next)?;
        }
        if self.clock.is_over() {
            return Err(Error::Interrupted);
        }
        good.truncate(MAX_COMPARED);
        let mut best = good.first().map(|&index| (usize::MAX, index));
        for &index in good.iter().filter(|_| good.len() > 1) {
            let mut replies = 0;
            for reply in claim.successors(next[index])?.chunks(visit.key.len()) {
                replies += usize::from(is_new(claim, visit, reply)?);
            }
            best = best.filter(|&(least, _)| least <= replies).or(Some((replies, index)));
        }
        best.map(|(_, index)| index).ok_or_else(|| {
            let position = quoted(&claim.rules.position_text(visit.key));
            Error::TooLarge(format!("the searches find no move that keeps the score in {position}"))
        })
    }

    /// The best moves by a network, a tablebase or a book, if one holds the position.
    fn by_lookup(
        &mut self,
        claim: &Claim,
        key: &[u64],
        next: &[&[u64]],
    ) -> Result<Vec<usize>, Error> {
        if self.planner.look_up(key).map_err(failed)?.is_none() {
            return Ok(Vec::new());
        }
        let mut truths: Vec<(usize, Truth)> = Vec::new();
        for (index, key) in next.iter().enumerate() {
            let truth = self.planner.look_up(key).map_err(failed)?;
            let same_mover = claim.rules.node(key).turn == claim.side;
            truths.extend(truth.map(|truth| (index, truth.one_ply_before(same_mover))));
        }
        let top = truths.iter().map(|(_, truth)| truth.merit()).max();
        truths.retain(|(_, truth)| truth.score >= claim.score && Some(truth.merit()) == top);
        Ok(truths.into_iter().map(|(index, _)| index).collect())
    }

    /// Where play can loop: the move of a small fortress, or the planner's, which makes progress.
    fn by_planner(&mut self, claim: &Claim, key: &[u64]) -> Result<Option<usize>, Error> {
        let mut name = None;
        if !claim.must_end() {
            let (attacker, target) = (!claim.side, least_value(&**self.game, 1 - claim.score));
            let (plies, effort) = (u32::MAX, FORTRESS_EFFORT);
            let query = FortressQuery { attacker, target, plies, effort, reach: 0 };
            if let Ok(Defence::Holds(mv)) = self.game.defend(key, query, &self.clock) {
                name = mv;
            }
        }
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

    /// Where it can't: the moves that are easiest to prove as good as the quickest win in sight.
    fn by_search(
        &mut self,
        claim: &Claim,
        visit: &Visit,
        next: &[&[u64]],
    ) -> Result<Vec<usize>, Error> {
        self.searches
            .prepare_proof(&self.clock.context, false, zermelo_specialists::hire)
            .map_err(failed)?;
        let known = self.target.filter(|&(score, _)| score == claim.score);
        let least = known.map_or_else(|| least_value(&**self.game, claim.score), |it| it.1);
        self.target = Some((claim.score, least));
        let hurry = (FIRST_HURRY >> visit.ply.min(63)).max(LEAST_HURRY);
        let target = if self.game.ranks_by_distance() {
            self.quickest(visit.key, least, hurry)
        } else if let Some(index) = self.near_win(claim, visit.key, least, hurry) {
            return Ok(vec![index]);
        } else {
            least
        };
        let (mut open, mut good): (Vec<usize>, _) = ((0..next.len()).collect(), Vec::new());
        let mut budget = FIRST_BUDGET;
        while good.is_empty() && open.len() > 1 && !self.clock.is_over() {
            open.retain(|&index| {
                let same = claim.rules.node(next[index]).turn == claim.side;
                let target = if same { target } else { 1 - target };
                let answer = self.searches.test(next[index], target, budget, &self.clock);
                good.extend(answer.is_ok_and(|it| (it >= target) == same).then_some(index));
                answer == Err(Halt::Paused)
            });
            budget = budget.saturating_mul(4);
        }
        // Some move keeps the claim, so the last one left needs no test.
        Ok(if good.is_empty() { open } else { good })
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

    /// The first move of the quickest win, in a game whose values don't tell how soon it is won.
    fn near_win(&mut self, claim: &Claim, key: &[u64], least: Value, work: u64) -> Option<usize> {
        self.clock.work_limit = self.clock.work() + work;
        let views = (3..64).step_by(2).map_while(|depth| {
            let view = self.searches.look_ahead(key, depth, Look::Mate, &self.clock).ok()?;
            (view.cut_short || view.decisive().is_some()).then_some(view)
        });
        let view = { views }.find(|view| view.decisive().is_some());
        self.clock.work_limit = UNLIMITED;
        let line = view.filter(|view| view.decisive() >= Some(least.max(1)))?.line;
        claim.rules.move_names(key).iter().position(|name| Some(name) == line.first())
    }
}

/// Whether a line through this position would need more entries, or would break the claim.
fn is_new(claim: &Claim, visit: &Visit, key: &[u64]) -> Result<bool, Error> {
    Ok(!claim.is_plain(key)? && visit.proved.rank(&claim.name(key)).is_none())
}
