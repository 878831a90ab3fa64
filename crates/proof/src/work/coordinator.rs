//! Answers a request by tests, hands their tasks to workers, and keeps what comes back.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use zermelo_core::{Bounds, Context, INFINITY, Lease, Phase, Progress, Value};
use zermelo_dyngame::Searchable;
use zermelo_network as network;
use zermelo_planner::{Analysis, Error, Finding, Request};
use zermelo_search::principal_variation::Extent;
use zermelo_search::{Estimate, Failure, MAX_MOVES};

use super::journal::{Journal, Record};
use super::task::{Limits, Report, Task, Worker};
use super::tree::{Test, Tree};

/// The work in which to look for a quick end before the first test, for each side.
const GLANCE_WORK: u64 = 1 << 16;

/// After the proof, the distance may take this much work, and the rest of the line so much.
const DISTANCE_WORK: u64 = 1 << 26;
const LINE_WORK: u64 = 1 << 20;

/// The tree has this part of the memory set aside, since the transposition table would take it all.
const TREE_PART: usize = 32;

/// It may have so many bytes more, even where the prover has left none.
const FREE_TREE_BYTES: usize = 256 << 10;

/// Workers in other processes. If one dies, its task is theirs to repeat.
pub trait Workers {
    /// How many tasks they can have in hand.
    fn slots(&mut self) -> Result<usize, Error>;

    /// Begins a task, if possible on the worker that had the task `after`.
    fn submit(&mut self, id: u64, task: &Task, after: Option<u64>) -> Result<(), Error>;

    /// Has a task end soon. It still reports.
    fn cancel(&mut self, id: u64) -> Result<(), Error>;

    /// Waits a moment for a task to end.
    fn wait(&mut self) -> Result<Option<(u64, Report)>, Error>;
}

/// The proof of one position, of a game that can't loop, which is not a leaf.
pub struct Coordinator<'a> {
    game: Arc<dyn Searchable>,
    context: Context,
    limits: Limits,
    /// The text of the root.
    root: String,
    pub(super) tree: Tree,
    memory: Lease,
    journal: Option<&'a mut Journal>,
    /// It does the tasks if there are no `workers`, and the small searches in any case.
    local: &'a mut Worker,
    workers: Option<&'a mut dyn Workers>,
    running: HashMap<u64, Test>,
    cancelled: HashSet<u64>,
    submitted: u64,
    /// The last task that ended, and its line.
    last: (Option<u64>, Vec<String>),
    /// The last test that was begun of each position, in any run.
    begun: HashMap<usize, Value>,
    /// The nodes of the present test, and of the new work that other processes have done.
    spent: u64,
    remote: u64,
    /// The local worker's count of nodes at the start.
    before: u64,
}

impl<'a> Coordinator<'a> {
    /// Takes up the proof of `root` where the journal leaves off.
    pub fn new(
        root: &[u64],
        context: Context,
        limits: Limits,
        journal: Option<&'a mut Journal>,
        local: &'a mut Worker,
        workers: Option<&'a mut dyn Workers>,
    ) -> Coordinator<'a> {
        let game = Arc::clone(&local.game);
        let (mut tree, text) = (Tree::new(&game, root), local.name_of(root));
        let (mut begun, mut spent) = (HashMap::new(), 0);
        for record in journal.iter().flat_map(|journal| journal.records(&text)) {
            match &record {
                Record::Test { line, target } => {
                    begun.extend(tree.learn(line, *target, &Report::default()).zip(Some(*target)));
                    spent = 0;
                }
                Record::Task { line, target, report } => {
                    tree.learn(line, *target, report);
                    spent += report.nodes;
                }
                Record::Answer { .. } => {}
            }
        }
        tree.back_up();
        local.clock.context.deadline = context.deadline;
        Coordinator {
            memory: context.account.lease_up_to(context.memory() / TREE_PART),
            before: local.clock.nodes(),
            root: text,
            running: HashMap::new(),
            cancelled: HashSet::new(),
            submitted: 0,
            last: (None, Vec::new()),
            remote: 0,
            game,
            context,
            limits,
            tree,
            journal,
            local,
            workers,
            begun,
            spent,
        }
    }

    /// The new work so far.
    fn nodes(&self) -> u64 {
        self.remote + self.local.clock.nodes() - self.before
    }

    /// Answers the request, or as much of it as comes before a stop or the deadline.
    pub fn solve(mut self, request: &Request) -> Result<Analysis<String>, Error> {
        let (started, game, root) = (Instant::now(), Arc::clone(&self.game), self.key(0));
        if !game.has_at_most(&root, MAX_MOVES) {
            return Err(Failure::TooManyMoves.into());
        }
        let (next, mut moves) = (game.rules().next_keys(&root), Vec::new());
        for (name, key) in game.rules().move_names(&root).into_iter().zip(next.chunks(root.len())) {
            moves.push((self.tree.node(key, vec![name.clone()]), name));
        }
        self.best(&moves);
        self.prove(0, request.weak)?;
        if request.first_best {
            self.find_first_best(&moves)?;
        }
        for (node, _) in moves.iter().filter(|_| request.all_moves) {
            self.prove(*node, request.weak)?;
        }
        self.cancel_all_but(&HashSet::new())?;
        while !self.running.is_empty() && !self.context.stopped() {
            self.receive()?;
        }
        let mut line = Vec::from_iter(self.best(&moves));
        if !request.weak && self.is_met(self.tree.nodes[0].bounds, false) {
            self.add_distance(&mut line);
            self.extend(&mut line);
        }
        game.rules().check_fault()?;
        moves.retain(|_| request.all_moves);
        Ok(Analysis {
            finding: self.finding(0, request.weak),
            moves: moves.into_iter().map(|it| (it.1, self.finding(it.0, request.weak))).collect(),
            line,
            method: vec!["alpha-beta", "work"],
            nodes: self.nodes(),
            elapsed: started.elapsed(),
        })
    }

    fn key(&self, node: usize) -> Vec<u64> {
        self.tree.nodes[node].key.clone()
    }

    /// The root's move that is sure of the most. The root's lower bound becomes that move's.
    fn best(&mut self, moves: &[(usize, String)]) -> Option<String> {
        let lower = |node: usize| self.tree.seen_from(0, node).lower;
        let (node, name) = moves.iter().rev().max_by_key(|(node, _)| lower(*node))?;
        self.tree.nodes[0].bounds.lower = lower(*node);
        Some(name.clone())
    }

    /// Tests the root's moves in turn, up to the first that keeps its value.
    fn find_first_best(&mut self, moves: &[(usize, String)]) -> Result<(), Error> {
        let Some(value) = self.tree.nodes[0].bounds.exact() else { return Ok(()) };
        for &(node, _) in moves {
            let same = self.tree.nodes[node].mover == self.tree.nodes[0].mover;
            self.test((node, if same { value } else { 1 - value }))?;
            if self.tree.seen_from(0, node).lower >= value {
                break;
            }
        }
        Ok(())
    }

    fn is_met(&self, bounds: Bounds, weak: bool) -> bool {
        let score = |value| self.game.score_for(value);
        if weak { bounds.sign().is_some() } else { score(bounds.lower) == score(bounds.upper) }
    }

    /// What is known of the root, or of one of its moves, from the side of the root's mover.
    fn finding(&self, node: usize, weak: bool) -> Finding {
        let (bounds, own) = (self.tree.seen_from(0, node), &self.tree.nodes[node]);
        let (lower, upper) = (self.game.score_for(bounds.lower), self.game.score_for(bounds.upper));
        let is_leaf = self.game.rules().node(&own.key).score.is_some();
        let distance = own.bounds.exact().filter(|&value| value != 0).and_then(|value| {
            let plies = if is_leaf { Some(0) } else { self.game.distance_for(&own.key, value) };
            Some(plies? + u32::from(node != 0))
        });
        let guess = Estimate { score: 0.clamp(lower, upper) as f64, depth: 0, playouts: 0 };
        Finding { lower, upper, distance, estimate: (!self.is_met(bounds, weak)).then_some(guess) }
    }

    /// Narrows a position's bounds by tests, as MTD(f) does, until they tell what is asked.
    fn prove(&mut self, node: usize, weak: bool) -> Result<(), Error> {
        if self.is_met(self.tree.nodes[node].bounds, weak) || self.context.stopped() {
            return Ok(());
        }
        let key = self.key(node);
        let known = self.glance(&key);
        // The root's lower bound must come from a move.
        self.tree.narrow(
            node,
            Bounds { lower: if node == 0 { -INFINITY } else { known.lower }, ..known },
        );
        let guess =
            if weak { None } else { self.local.searches.first_guess(&key, &self.local.clock) };
        let mut resumed = self.begun.remove(&node);
        while !self.is_met(self.tree.nodes[node].bounds, weak) && !self.context.stopped() {
            let attained = self.tree.nodes[node].bounds;
            let bounds @ Bounds { lower, upper } = attained.and(known);
            let leap = if self.game.ranks_by_distance() { (upper - lower - 1) / 2 } else { 0 };
            let earlier = resumed.take().filter(|&target| attained.answer(target).is_none());
            let target = earlier.unwrap_or(match (guess, bounds.sign()) {
                _ if self.is_met(bounds, weak) && weak => lower.min(1),
                _ if self.is_met(bounds, weak) => lower,
                (Some(guess), _) => guess.clamp(lower + 1, upper),
                (_, Some(1)) => lower + 1 + leap,
                (_, Some(_)) => upper - leap,
                (_, None) => 1.min(upper),
            });
            if earlier.is_none() {
                self.spent = 0;
                self.note(Record::Test { line: self.tree.nodes[node].line.clone(), target })?;
            }
            self.test((node, target))?;
        }
        Ok(())
    }

    /// What the game knows of a position, with any quick win or loss that shallow tests find.
    fn glance(&mut self, key: &[u64]) -> Bounds {
        let mut bounds = self.game.known_bounds(key);
        if !self.game.ranks_by_distance() {
            return bounds;
        }
        for from_above in [true, false] {
            let target = |bounds: Bounds| match from_above {
                true => Some(bounds.upper).filter(|&target| target > 1),
                false => Some(bounds.lower + 1).filter(|&target| target < 0),
            };
            bounds = self.close_in(key, bounds, GLANCE_WORK.min(self.limits.work), &target);
        }
        bounds
    }

    /// Runs tests in this process, for as long as there are targets and work.
    fn close_in(
        &mut self,
        key: &[u64],
        mut bounds: Bounds,
        work: u64,
        target: &dyn Fn(Bounds) -> Option<Value>,
    ) -> Bounds {
        let Worker { searches, clock, .. } = &mut *self.local;
        let end = clock.work() + work;
        while let Some(target) = target(bounds).filter(|_| bounds.exact().is_none())
            && let Ok(answer) = searches.test(key, target, end.saturating_sub(clock.work()), clock)
        {
            bounds = bounds.and(Bounds::from_test(answer, target));
        }
        bounds
    }

    /// Looks for the root's exact value and its move, where that tells more than the score.
    fn add_distance(&mut self, line: &mut Vec<String>) {
        let (key, before) = (self.key(0), self.tree.nodes[0].bounds);
        let middle = |Bounds { lower, upper }| Some(lower + 1 + (upper - lower - 1) / 2);
        let bounds = self.close_in(&key, before, DISTANCE_WORK, &middle);
        if bounds != before && bounds.exact().is_some() {
            let (Worker { searches, clock, .. }, extent) =
                (&mut *self.local, Extent::Move(DISTANCE_WORK));
            let best = searches.principal_variation(&key, bounds, extent, None, clock);
            if !best.is_empty() {
                (*line, self.tree.nodes[0].bounds) = (best, bounds);
            }
        }
    }

    /// Goes on with best play, as far as a little more work finds it.
    fn extend(&mut self, line: &mut Vec<String>) {
        let (mut key, mut bounds) = (self.key(0), self.tree.nodes[0].bounds);
        let (Worker { searches, clock, .. }, rules) = (&mut *self.local, self.game.rules());
        let end = clock.work() + (self.spent / 16).clamp(LINE_WORK, DISTANCE_WORK);
        while let Some(next) = line.last().and_then(|name| self.game.key_after(&key, name)) {
            bounds = if rules.node(&next).turn == rules.node(&key).turn { bounds } else { -bounds };
            key = next;
            let extent = Extent::Move(end.saturating_sub(clock.work()));
            let Some(name) = searches.principal_variation(&key, bounds, extent, None, clock).pop()
            else {
                break;
            };
            line.push(name);
        }
    }

    fn note(&mut self, record: Record) -> Result<(), Error> {
        Ok(self.journal.as_mut().map_or(Ok(()), |journal| journal.add(&self.root, record))?)
    }

    /// Works on a test until it is answered, or until a stop.
    pub(super) fn test(&mut self, test: Test) -> Result<(), Error> {
        if test.0 == 0 && !self.tree.is_split(test) {
            let split = Some(self.local.split(&self.tree.nodes[0].key, test.1)?);
            self.take(test, Report { split, ..Report::default() })?;
        }
        let mut is_resumed = self.spent > 0;
        loop {
            let survey = self.tree.survey(test);
            let Some(done) = survey.done().filter(|_| !self.context.stopped()) else {
                return Ok(());
            };
            self.show(done, std::mem::take(&mut is_resumed));
            let mut frontier = survey.frontier();
            if self.workers.is_none() {
                let task = self.task(frontier[0].0);
                let report = self.local.run(&self.tree.nodes[0].key, &task)?;
                self.take(frontier[0].0, report)?;
                continue;
            }
            self.cancel_all_but(&frontier.iter().map(|&(test, _)| test).collect())?;
            let running: HashSet<Test> = self.running.values().copied().collect();
            let is_first_idle = !running.contains(&frontier[0].0);
            frontier.retain(|(test, _)| !running.contains(test));
            self.hand_out(frontier, is_first_idle)?;
            self.receive()?;
        }
    }

    fn task(&self, (node, target): Test) -> Task {
        Task { line: self.tree.nodes[node].line.clone(), target, limits: self.limits }
    }

    /// Gives each idle worker a task. The one that a lone search would be at never waits.
    fn hand_out(
        &mut self,
        mut choices: Vec<(Test, f64)>,
        mut is_first_idle: bool,
    ) -> Result<(), Error> {
        let slots = self.workers.as_mut().map_or(Ok(0), |workers| workers.slots())?.max(1);
        while self.running.len() < slots {
            let (after, last) = std::mem::take(&mut self.last);
            let first = std::mem::take(&mut is_first_idle).then_some(0);
            let Some(index) = first.or_else(|| self.tree.pick(&choices, &last)) else { break };
            let (test, _) = choices.remove(index);
            let task = self.task(test);
            self.submitted += 1;
            self.running.insert(self.submitted, test);
            self.workers.as_mut().map_or(Ok(()), |it| it.submit(self.submitted, &task, after))?;
        }
        Ok(())
    }

    fn cancel_all_but(&mut self, needed: &HashSet<Test>) -> Result<(), Error> {
        let Some(workers) = &mut self.workers else { return Ok(()) };
        for (&id, test) in &self.running {
            if !needed.contains(test) && self.cancelled.insert(id) {
                workers.cancel(id)?;
            }
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<(), Error> {
        if let Some((id, report)) = self.workers.as_mut().map_or(Ok(None), |it| it.wait())?
            && let Some(test) = self.running.remove(&id)
        {
            self.cancelled.remove(&id);
            self.remote += report.nodes;
            self.last = (Some(id), self.tree.nodes[test.0].line.clone());
            self.take(test, report)?;
        }
        Ok(())
    }

    fn take(&mut self, (node, target): Test, report: Report) -> Result<(), Error> {
        self.spent += report.nodes;
        if report.answer.is_none() && report.split.is_none() {
            return Ok(());
        }
        let line = self.tree.nodes[node].line.clone();
        if self.tree.learn(&line, target, &report).is_none() {
            let why = "a worker's moves are not legal here; give each the same game and version";
            return Err(network::Error::Refused(why.into()).into());
        }
        self.note(Record::Task { line, target, report })?;
        self.memory.grow_to(self.tree.bytes.saturating_sub(FREE_TREE_BYTES)).map_err(|_| {
            let why = "the top of the proof doesn't fit in memory; raise --memory or --task-time";
            network::Error::TooLarge(why.into()).into()
        })
    }

    /// Reports progress, with a guess at what is left of the present test.
    fn show(&self, done: f64, is_resumed: bool) {
        let Bounds { lower, upper } = self.tree.nodes[0].bounds;
        let left = (done > 0.0).then(|| (self.spent as f64 * (1.0 - done) / done) as u64);
        if is_resumed {
            let (spent, part) = (self.spent, 100.0 * done);
            let left = left.map_or(String::new(), |left| format!(", and about {left} are left"));
            let [lower, upper] = [lower, upper].map(|value| self.game.score_for(value));
            self.context.notify(&format!(
                "resuming a test at about {part:.0}%: {spent} nodes are done{left}. Earlier tests proved a score from {lower} to {upper}"
            ));
        }
        let scores = Some((self.game.score_for(lower), self.game.score_for(upper)));
        let progress = Progress::new(Phase::Searching, self.nodes());
        self.context.report(Progress { left, scores, ..progress });
    }
}
