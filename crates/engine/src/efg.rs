//! Unfolds a branch of any game into a tree, and writes it as an `.efg` file for Gambit.

use std::io::Write;

use zermelo_equilibrium::Loop;
use zermelo_network::{Job, Node, Phase};
use zermelo_rules::EfgWriter;

use crate::{Error, ErrorKind};

/// The most nodes in a tree. It keeps the file within what `Game::open` reads.
const MAX_NODES: usize = 5_000_000;

/// Writes the tree from the job's start. `solve` gives the mover's score where `depth` cuts it.
pub(crate) fn write(
    job: &Job,
    title: &str,
    depth: Option<u32>,
    mut solve: impl FnMut(&[u64]) -> Result<i64, Error>,
    output: impl Write,
) -> Result<(), Error> {
    walk(job, Phase::Tracking, depth, |_, _, _| Ok(()))?;
    let (rules, denominator) = (job.rules, job.rules.score_denominator().unwrap_or(1));
    let cut = depth.map_or(String::new(), |plies| format!(", cut after ply {plies}"));
    let comment = format!("Play from {}{cut}. Written by Zermelo.", rules.position_text(job.start));
    let mut file =
        EfgWriter::begin(output, title, &comment, denominator).map_err(Error::unwritable)?;
    walk(job, Phase::Writing, depth, |key, node, is_cut| {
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
    phase: Phase,
    depth: Option<u32>,
    mut visit: impl FnMut(&[u64], Node, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    let (rules, width) = (job.rules, job.start.len());
    // Keys are laid end to end. Those that are waiting have their plies beside them.
    let (mut path, mut next) = (Vec::new(), Vec::new());
    let (mut waiting, mut plies, mut nodes) = (job.start.to_vec(), vec![0usize], 1);
    while let Some(ply) = plies.pop() {
        job.check().map_err(Error::network)?;
        job.report(phase, (nodes - plies.len()) as u64);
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
