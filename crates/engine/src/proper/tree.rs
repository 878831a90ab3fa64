//! Unfolds a branch of any game into a tree, and writes it as an `.efg` file for Gambit.

use std::io::{BufWriter, Write};

use serde::Deserialize;
use zermelo_equilibrium::Loop;
use zermelo_network::{Job, Node};
use zermelo_rules::EfgWriter;

use crate::{Error, ErrorKind, Game, Resources, Setup, SolveOptions};

/// The most nodes in a tree. It keeps the file within what [`Game::open`] reads.
const MAX_NODES: usize = 5_000_000;

/// How much of a game to write as a tree.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EfgOptions {
    /// Cut the tree after this many plies. Each position at the cut is solved, and becomes a leaf
    /// with its score.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub depth: Option<u32>,
}

impl Game {
    /// Writes all play from `setup` as a tree in Gambit's `.efg` format. The payoffs are the score
    /// and its negative. A tree of over 5,000,000 nodes, or an endless one, is refused before
    /// anything is written.
    ///
    /// ```
    /// use zermelo::{EfgOptions, Game, Outcome, Resources, Setup, SolveOptions};
    ///
    /// let (resources, mut file) = (Resources::default(), Vec::new());
    /// let branch = Setup::start().play("b2 b1");
    /// Game::new("tictactoe")?.write_efg(&branch, &EfgOptions::default(), &resources, &mut file)?;
    /// let tree = Game::from_efg(String::from_utf8_lossy(&file))?;
    /// let solution = tree.solve(&Setup::start(), &SolveOptions::default(), &resources)?;
    /// assert_eq!(solution.verdict.outcome, Outcome::Win);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn write_efg(
        &self,
        setup: &Setup,
        options: &EfgOptions,
        resources: &Resources,
        output: impl Write,
    ) -> Result<(), Error> {
        let mut solver = options.depth.map(|_| self.solver(resources)).transpose()?;
        let solve = |key: &[u64]| {
            let at = Setup::position(self.rules().position_text(key));
            let solution =
                solver.as_mut().map(|solver| solver.solve(&at, &SolveOptions::default()));
            let score = solution.transpose()?.and_then(|solution| solution.verdict.score);
            Ok(score.ok_or_else(|| Error::new(ErrorKind::Interrupted, "interrupted"))?.numerator())
        };
        let mut output = BufWriter::with_capacity(1 << 16, output);
        self.with_job(setup, false, resources, |job| {
            write(job, self.name(), options.depth, solve, &mut output)
        })?;
        output.flush().map_err(Error::unwritable)
    }
}

/// Writes the tree from the job's start. `solve` gives the mover's score where `depth` cuts it.
pub(crate) fn write(
    job: &Job,
    title: &str,
    depth: Option<u32>,
    mut solve: impl FnMut(&[u64]) -> Result<i64, Error>,
    output: impl Write,
) -> Result<(), Error> {
    walk(job, depth, |_, _, _| Ok(()))?;
    let (rules, denominator) = (job.rules, job.rules.score_denominator().unwrap_or(1));
    let cut = depth.map_or(String::new(), |plies| format!(", cut after ply {plies}"));
    let comment = format!("Play from {}{cut}. Written by Zermelo.", rules.position_text(job.start));
    let mut file =
        EfgWriter::begin(output, title, &comment, denominator).map_err(Error::unwritable)?;
    walk(job, depth, |key, node, is_cut| {
        let written = match node.score {
            Some(score) => file.leaf(score),
            None if is_cut => file.leaf(node.turn.view(solve(key)?)),
            None => file.decision(node.turn, &rules.move_names(key)),
        };
        written.map_err(Error::unwritable)
    })
}

/// Shows `visit` each node before its subtrees, and whether the tree is cut there.
fn walk(
    job: &Job,
    depth: Option<u32>,
    mut visit: impl FnMut(&[u64], Node, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    let (rules, width) = (job.rules, job.start.len());
    // Keys are laid end to end. Those that are waiting have their plies beside them.
    let (mut path, mut next) = (Vec::new(), Vec::new());
    let (mut waiting, mut plies, mut nodes) = (job.start.to_vec(), vec![0usize], 1);
    while let Some(ply) = plies.pop() {
        job.check().map_err(Error::network)?;
        path.truncate(ply * width);
        path.extend(waiting.drain(waiting.len() - width..));
        let key = &path[ply * width..];
        if depth.is_some_and(|depth| ply == depth as usize) {
            visit(key, rules.node(key), true)?;
            continue;
        }
        // An endless descent soon repeats itself, and so meets the key at the last power of two.
        let earlier = &path[ply.next_power_of_two() / 2 * width..];
        if depth.is_none() && ply > 0 && earlier[..width] == *key {
            let lap = 1 + earlier.chunks(width).skip(1).take_while(|step| *step != key).count();
            let found =
                Loop::through(rules, &earlier.chunks(width).take(lap + 1).collect::<Vec<_>>());
            return Err(Error::bad_input(format!(
                "the game has a loop, so its tree is endless: {found}. Cut it with --depth"
            )));
        }
        next.clear();
        let (allowed, room) = (
            (MAX_NODES - nodes) * width,
            (job.context.memory() / 32).saturating_sub(path.len() + waiting.len()),
        );
        let Some(node) = rules.successors(key, false, allowed.min(room), &mut next) else {
            let limit = if room < allowed { "the memory" } else { "the limit of 5,000,000 nodes" };
            let message = format!(
                "the tree is too large for {limit}; choose a branch with --position or --moves, or cut it with --depth"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        };
        visit(key, node, false)?;
        nodes += next.len() / width;
        waiting.extend(next.chunks(width).rev().flatten());
        plies.resize(waiting.len() / width, ply + 1);
    }
    job.check().map_err(Error::network)
}
