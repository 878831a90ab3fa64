//! What the searches have found out about one position, put together.

use zermelo_core::{Bounds, INFINITY, Knowledge, Value};

use crate::horizon::{Estimate, View};
use crate::limits::{floor, safe_bounds};
use crate::mcts::Sampled;
use crate::mtdf::{Goal, Mtdf};
use crate::request::{Finding, Request};

/// The work on one position: the root of a request, or the position after one of its moves.
pub struct Job<'a, G: Knowledge> {
    pub proof: Mtdf<'a, G>,
    pub goal: Goal,
    /// The plies from the root.
    pub plies: u32,
    /// From the playouts if there were any, or else from the deepest horizon.
    pub estimate: Option<Estimate>,
    pub line: Vec<G::Move>,
    /// The deepest horizon that has been searched.
    pub depth: u32,
    /// The plies to the end, if deepening has shown them.
    pub distance: Option<u32>,
    /// Whether every horizon up to `depth` has been searched, with no move left out.
    thorough: bool,
    /// A value that any move keeps.
    floor: Value,
    /// The value that the line's first move is proved to keep.
    kept: Value,
    /// The best win that a horizon has shown, or 0.
    best_win: Value,
    /// Whether the search that gave the line met the goal by itself.
    line_is_proved: bool,
}

impl<'a, G: Knowledge> Job<'a, G> {
    pub fn new(game: &'a G, position: &'a G::Position, request: &Request, plies: u32) -> Self {
        // Wherever the prover may not be there to find the move for a bound, bounds bring theirs.
        let unaided = game.may_loop() || request.time.is_some() && !game.has_evaluation();
        let floor = if unaided && plies == 0 { floor(game, position) } else { -INFINITY };
        let mut bounds = safe_bounds(game, position);
        if game.may_loop() && plies == 0 {
            bounds.lower = floor;
        }
        Job {
            proof: Mtdf { game, position, bounds, shown: plies == 0 },
            goal: if request.weak { Goal::Outcome } else { Goal::Score },
            plies,
            estimate: None,
            line: Vec::new(),
            depth: 0,
            distance: None,
            thorough: true,
            floor,
            kept: floor,
            best_win: 0,
            line_is_proved: false,
        }
    }

    pub fn is_proved(&self) -> bool {
        self.goal.is_met(self.proof.game, self.proof.bounds)
    }

    /// Whether the goal is met, and the line's first move is known to attain it.
    pub fn is_proved_with_move(&self) -> bool {
        let Mtdf { game, bounds, .. } = self.proof;
        let attained = || self.goal.is_met(game, Bounds { lower: self.kept, ..bounds });
        self.is_proved() && !self.line.is_empty() && self.kept > -INFINITY && attained()
    }

    /// Whether it is won or lost, and deepening might still tell how soon.
    pub fn lacks_distance(&self) -> bool {
        let decided = self.proof.bounds.sign().is_some_and(|sign| sign != 0);
        decided && self.goal != Goal::Outcome && self.thorough && self.distance.is_none()
    }

    fn is_sampled(&self) -> bool {
        self.estimate.is_some_and(|estimate| estimate.playouts > 0)
    }

    /// Takes in a search to a horizon.
    pub fn record(&mut self, depth: u32, mut view: View<G::Move>) {
        let game = self.proof.game;
        let bounds = view.bounds(game);
        self.proof.bounds = self.proof.bounds.and(bounds);

        // A win first shows at the depth that the winner needs when the loser delays. It can't
        // have shown at depth 0, so at depth 1 it doesn't matter if moves were left out.
        self.thorough &= depth <= self.depth + 1 && !view.partial;
        self.depth = self.depth.max(depth);
        if view.decisive().is_some() && self.distance.is_none() && (self.thorough || depth == 1) {
            self.distance = Some(depth);
            let all_lose_alike = self.proof.bounds.upper == self.floor;
            if all_lose_alike && view.line.len() < depth as usize && !self.is_sampled() {
                // The last horizon's move lasted longer.
                view.line = self.line.first().map_or(view.line, |&mv| vec![mv]);
            }
        }

        if bounds == Bounds::UNKNOWN && self.is_sampled() {
            return;
        }
        if !self.is_sampled() {
            self.estimate = Some(Estimate { score: view.score(game), depth, playouts: 0 });
        }
        // With plies to spare, a search may reach the same win by way of a loop.
        let may_dawdle = game.may_loop() && (1..=self.best_win).contains(&bounds.lower);
        self.best_win = self.best_win.max(bounds.lower);
        if !may_dawdle {
            self.offer(view.line, bounds);
        }
    }

    /// Takes in a Monte Carlo search.
    pub fn record_sample(&mut self, sampled: Sampled<G::Move>) {
        self.proof.bounds = self.proof.bounds.and(sampled.bounds);
        self.estimate = Some(sampled.estimate);
        if !(1..=self.best_win).contains(&sampled.bounds.lower) {
            self.offer(sampled.line, sampled.bounds);
        }
    }

    /// Takes in a proof that the value is within `bounds`, and the move that keeps the lower.
    pub fn record_defence(&mut self, bounds: Bounds, mv: Option<G::Move>) {
        self.proof.bounds = self.proof.bounds.and(bounds);
        if let Some(mv) = mv {
            self.offer(vec![mv], bounds);
        }
    }

    /// Takes in what was proved of every move, if the position itself is not proved.
    pub fn record_moves(&mut self, moves: &[(G::Move, Bounds)]) {
        let Some(&(best, Bounds { lower, .. })) =
            moves.iter().rev().max_by_key(|(_, bounds)| bounds.lower)
        else {
            return;
        };
        if self.is_proved() {
            return;
        }
        let game = self.proof.game;
        let mut upper = moves.iter().fold(lower, |upper, (_, bounds)| upper.max(bounds.upper));
        // Where play can loop, a move that keeps a win need not be one that makes progress.
        if game.may_loop() && lower > 0 {
            upper = INFINITY;
        }
        let chosen = moves.iter().find(|(mv, _)| self.line.first() == Some(mv));
        let outdone = chosen.is_none_or(|(_, bounds)| bounds.upper < lower);
        self.proof.bounds = self
            .proof
            .bounds
            .and(Bounds::new(if upper == INFINITY { -INFINITY } else { lower }, upper));
        if outdone || self.is_proved() {
            self.line = vec![best];
        }
    }

    /// Takes the line of a search that proved `bounds`, unless the present one is sure of more.
    fn offer(&mut self, line: Vec<G::Move>, bounds: Bounds) {
        let Mtdf { game, position, .. } = self.proof;
        let kept = bounds.lower.max(self.floor);
        if kept >= self.kept {
            (self.line, self.kept) = (line, kept);
            let alone = bounds.and(safe_bounds(game, position));
            self.line_is_proved = self.goal.is_met(game, alone);
        }
    }

    /// Drops the part of a proved job's line that no proof vouches for.
    pub fn trim_line(&mut self) {
        if self.is_proved() && !self.line_is_proved {
            self.line.truncate(1);
        }
    }

    /// What is known, from the side of the mover in `root`.
    pub fn finding(&self, root: &G::Position) -> Finding {
        let Mtdf { game, position, bounds, .. } = self.proof;
        let told = bounds.exact().filter(|&value| value != 0).and_then(|value| {
            if game.score(position).is_some() { Some(0) } else { game.distance(position, value) }
        });
        let distance = told.or(self.distance).map(|distance| distance + self.plies);
        let bounds = game.carry(bounds, position, root);
        let (lower, upper) = (game.score_of(bounds.lower), game.score_of(bounds.upper));
        let estimate = self.estimate.filter(|_| !self.is_proved()).map(|estimate| {
            // Adding 0 turns −0 into 0.
            let score =
                game.carry(estimate.score, position, root).clamp(lower as f64, upper as f64) + 0.0;
            Estimate { score, depth: estimate.depth + self.plies, ..estimate }
        });
        Finding { lower, upper, distance, estimate }
    }
}
