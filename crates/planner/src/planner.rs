//! Answers a request: first for the position, and then for each of its moves.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use tracing::debug;
use zermelo_core::{Bounds, Context, INFINITY, quoted};
use zermelo_dyngame::{DynSliced, Searchable, Searches};
use zermelo_network::{self as network, Identity, Job, Library, Lookup, Network, Truth};
use zermelo_search::{Failure, MAX_MOVES, MAX_PLIES};

use crate::cache::{NetworkCache, SMALL};
use crate::error::Error;
use crate::reach;
use crate::request::{Algorithm, Analysis, Builds, Finding, Request};
use crate::run::Run;
use crate::schedule;
use crate::tablebases::{Source, Tablebases};
use crate::task::Task;
use crate::workspace::{Stored, Workspace};

/// Solves positions of one game. What it proves for one position speeds up the next.
pub struct Planner {
    context: Context,
    workspace: Workspace,
    /// Whether the caller has heard that a position is out of reach.
    warned: Arc<AtomicBool>,
}

impl Planner {
    /// A planner that keeps within `context`, and keeps the networks that it colours in `networks`.
    pub fn new(
        game: Arc<dyn Searchable>,
        context: Context,
        networks: Arc<NetworkCache>,
    ) -> Planner {
        Planner { context, workspace: Workspace::new(game, networks), warned: Arc::default() }
    }

    /// Lets it build and search into the game's endgame slices.
    pub fn allow_tablebases(&mut self, sliced: Arc<dyn DynSliced>, identity: Arc<Identity>) {
        self.workspace.tablebases.get_or_insert_with(|| Tablebases::new(sliced, identity));
    }

    /// Answers from a stored folder from now on. If that is a tablebase, with these `slices`, the
    /// search for any other position ends where play enters it.
    pub fn add_library(&mut self, stored: Box<dyn Stored>, slices: Option<Library>) {
        self.workspace.stored.push(stored);
        if let (Some(tablebases), Some(slices)) = (&mut self.workspace.tablebases, slices) {
            tablebases.given.push(slices);
            tablebases.forward = None;
        }
    }

    /// Has the slices that it builds kept in a folder, or else in a temporary file.
    pub fn keep_tablebases_in(&mut self, folder: Option<&Path>) -> Result<(), Error> {
        let Workspace { game, tablebases, .. } = &mut self.workspace;
        Ok(tablebases.as_mut().map_or(Ok(()), |it| it.keep_in(folder, &**game, &self.context))?)
    }

    /// The game that a search from `key` plays, and its tables. It ends in any given tablebase.
    pub fn searches_from(&mut self, key: &[u64]) -> (Arc<dyn Searchable>, &mut Searches) {
        let Workspace { game, searches, tablebases, .. } = &mut self.workspace;
        let forward = tablebases.as_mut().filter(|it| it.any_given()).and_then(|it| {
            it.enter(Source::Given, &**game, key, &self.context);
            it.forward.as_mut()
        });
        forward.map_or((Arc::clone(game), searches), |it| (Arc::clone(&it.game), &mut it.searches))
    }

    /// What it may use.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The networks that it has coloured.
    pub fn networks(&self) -> &NetworkCache {
        &self.workspace.networks
    }

    /// The truth of a position, if a library, or a network or tablebase in hand, holds it.
    pub fn look_up(&mut self, key: &[u64]) -> Result<Option<Truth>, Error> {
        let (game, mut truth) = (Arc::clone(&self.workspace.game), None);
        if let Some(mapped) = self.workspace.networks.holding(&game, key) {
            return Ok(mapped.truth(key));
        }
        let mut ask = |held: &dyn Lookup| {
            truth = held.truth(key)?;
            Ok(truth.is_some())
        };
        if !self.workspace.ask_stored(&mut ask)?
            && let Some(tablebases) = &mut self.workspace.tablebases
        {
            tablebases.ask_built(&*game, &mut ask)?;
        }
        Ok(truth)
    }

    /// The context of one request: with its deadline, or else with a warning if it is out of reach.
    pub fn context_for(&self, key: &[u64], request: &Request) -> Context {
        match request.time {
            Some(time) => self.context.restarted().within(time),
            None if request.depth.is_some() => self.context.restarted(),
            None => reach::with_warning(&self.context, &self.workspace.game, key, &self.warned),
        }
    }

    /// Answers `request` for the position with this key.
    pub fn solve(&mut self, key: &[u64], request: &Request) -> Result<Analysis<String>, Error> {
        let (started, game) = (Instant::now(), Arc::clone(&self.workspace.game));
        let request = &self.bound_plain_search(key, request)?;
        let context = self.context_for(key, request);
        let (names, next) =
            if request.all_moves { list_moves(&*game, key)? } else { Default::default() };
        debug!("solving {}", quoted(&game.rules().position_text(key)));

        // The position itself may take half the time, and each move an equal part of what is left.
        let mut run = Run::new(&mut self.workspace, request, key, context);
        let mut root = Task::new(&game, key, 0, request);
        schedule::work(
            &mut run,
            &mut root,
            request.time.filter(|_| !names.is_empty()).map(|time| time / 2),
        )?;
        run.show(&root);
        let mut method = Vec::new();
        let moves = solve_moves(&mut run, &mut root, names, &next, &mut method)?;
        run.check_fault(&root)?;
        run.workspace.practice.earlier_work += run.clock.work();

        let is_exact =
            root.is_proved() && moves.iter().all(|(_, finding)| finding.estimate.is_none());
        let wants_proof = request.time.is_none() && !run.context.stopped();
        if let Some(why) = run.too_large.take().filter(|_| wants_proof && !root.is_proved()) {
            return Err(network::Error::TooLarge(format!("search finds no proof: {why}")).into());
        }
        let (of_moves, mut method) = (method, Vec::new());
        add_new(&mut method, root.method().chain(of_moves));
        if method.is_empty() && is_exact {
            method.push(if root.is_leaf { "rules" } else { "knowledge" });
        }
        Ok(Analysis {
            finding: root.finding(root.mover),
            nodes: run.clock.nodes().max(root.line().len() as u64 + 1),
            line: root.into_line(),
            moves,
            method,
            elapsed: started.elapsed(),
        })
    }

    /// A plain search with no limit ends only if no line is endless. Where play may loop, a small
    /// network must show that, and its longest game becomes the depth.
    fn bound_plain_search(&mut self, key: &[u64], request: &Request) -> Result<Request, Error> {
        let game = Arc::clone(&self.workspace.game);
        let is_unlimited = request.depth.is_none() && request.time.is_none();
        let is_plain = request.algorithm != Algorithm::Tuned && request.builds != Builds::Never;
        let has_libraries = !self.workspace.stored.is_empty();
        if !(is_plain && is_unlimited && game.rules().can_loop())
            || has_libraries && self.workspace.ask_stored(&mut |it| Ok(it.truth(key)?.is_some()))?
        {
            return Ok(*request);
        } else if game.rules().depends_on_history() {
            return Ok(Request { depth: Some(MAX_PLIES), ..*request });
        }
        let job = Job { rules: game.rules(), start: key, symmetric: true, context: &self.context };
        let longest = match network::colour(&job, Some(SMALL)) {
            Ok(Some((Network::Explored(network), _))) => network.longest_game(),
            Ok(_) | Err(network::Error::TooLarge(_)) => None,
            Err(error) => return Err(error.into()),
        };
        match longest.filter(|&plies| plies <= MAX_PLIES as usize) {
            Some(plies) => Ok(Request { depth: Some(plies.max(1) as u32), ..*request }),
            None => Err(network::Error::Refused(
                "a plain search may never end here, since play may loop or run very long; add --depth or --time, or leave out --algorithm".into(),
            )
            .into()),
        }
    }
}

/// The name of each move, and the keys that they lead to.
fn list_moves(game: &dyn Searchable, key: &[u64]) -> Result<(Vec<String>, Vec<u64>), Failure> {
    if !game.has_at_most(key, MAX_MOVES) {
        return Err(Failure::TooManyMoves);
    }
    Ok((game.rules().move_names(key), game.rules().next_keys(key)))
}

fn add_new(method: &mut Vec<&'static str>, names: impl Iterator<Item = &'static str>) {
    for name in names {
        if !name.is_empty() && !method.contains(&name) {
            method.push(name);
        }
    }
}

/// Solves the position after each move, and tells the root what that shows.
fn solve_moves(
    run: &mut Run,
    root: &mut Task,
    names: Vec<String>,
    next: &[u64],
    method: &mut Vec<&'static str>,
) -> Result<Vec<(String, Finding)>, Error> {
    // No move is better than the position. But where play can loop, or only deepening may run,
    // a loss is left to be found again, since only that tells its distance.
    let deepens = root.loops() || run.limits_search().is_some();
    let upper = root.bounds().upper.max(if deepens { 0 } else { -INFINITY });
    let (mut findings, mut proved) = (Vec::new(), Vec::new());
    for (index, (name, key)) in names.iter().zip(next.chunks(root.key.len())).enumerate() {
        debug!("solving the move {}", quoted(name));
        let mut task = Task::new(&root.game, key, 1, run.request);
        task.narrow(task.seen_by(root.mover, Bounds { upper, ..Bounds::UNKNOWN }));
        let time = run.time_left().map(|left| left / (names.len() - index) as u32);
        schedule::work(run, &mut task, time)?;
        findings.push(task.finding(root.mover));
        proved.push((name.as_str(), task.seen_by(root.mover, task.bounds())));
        add_new(method, task.method());
    }
    if !names.is_empty() && !root.is_proved() {
        // What was built for a move may hold the position too.
        schedule::work(run, root, Some(Duration::ZERO))?;
        root.working = "";
        root.take_from_moves(&proved);
    }
    Ok(names.into_iter().zip(findings).collect())
}
