//! Forward tracking on disk. A ply is done in rounds, each of three steps on all threads: make some
//! moves, and write their keys sorted by bucket; find each bucket's ids; and put the ids in the runs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::buckets::{BUCKETS, Bucket, Buckets, KeyFile, bucket_of, id_of};
use super::{Edges, Record, Run, bytes_needed};
use crate::disk::{self, Spool};
use crate::explored::keys::KeySet;
use crate::explored::{Graph, PLY_BYTES};
use crate::{Error, Job, Phase, tasks};

const UNKNOWN: u32 = u32::MAX;

/// A round has about a move for each position known, to pay for reading those; or this many runs.
const RUNS_IN_A_ROUND: usize = 16;

/// Some keys of one bucket, which one thread expands with others.
type Piece = (usize, Range<usize>);

/// A run whose targets are still places in a list of keys.
struct Request {
    run: Run,
    /// Where the keys are in the round's file, and where their ids go.
    keys: u64,
    ids: u64,
    /// Where each bucket's keys begin in the list, and then where the last one's end.
    starts: Vec<u32>,
    magnitudes: BTreeSet<u64>,
}

struct Tracker<'a> {
    job: &'a Job<'a>,
    buckets: Buckets,
    edges: Edges,
    round: Spool,
    /// A run has about this many moves.
    run_moves: usize,
    /// The mean moves of a position in the last round.
    branching: usize,
}

/// Lists the rest of a graph, from the beginning of the ply that it has come to.
pub fn finish(job: &Job, graph: Graph) -> Result<(Buckets, Edges), Error> {
    let (width, context) = (job.start.len(), job.context);
    let edges = Edges {
        spool: Spool::new()?,
        plies: Vec::new(),
        graded: graph.graded,
        magnitudes: vec![0],
    };
    let mut tracker = Tracker {
        job,
        buckets: Buckets::new(width)?,
        edges,
        round: Spool::new()?,
        run_moves: (context.memory() / context.threads / (100 * width + 100))
            .clamp(1 << 8, 1 << 18),
        branching: graph.targets.len() / graph.turns.len().max(1) + 1,
    };
    let mut starts = tracker.take_over(graph)?;
    zermelo_core::release_freed_memory();
    loop {
        let ends = tracker.buckets.lens();
        if starts == ends {
            return Ok((tracker.buckets, tracker.edges));
        }
        tracker.edges.plies.push(Vec::new());
        let mut left: Vec<Piece> = (0..BUCKETS).map(|it| (it, starts[it]..ends[it])).collect();
        left.retain(|piece| !piece.1.is_empty());
        while !left.is_empty() {
            tracker.advance(&mut left, &ends)?;
        }
        starts = ends;
    }
}

impl Tracker<'_> {
    /// Writes out the plies that a graph has listed. Gives where the last begins in each bucket.
    fn take_over(&mut self, graph: Graph) -> Result<Vec<usize>, Error> {
        let plies: Vec<Range<usize>> = graph.ply_ranges().collect();
        let (last, mut ids, mut starts) = (&plies[plies.len() - 1], Vec::new(), Vec::new());
        for range in [0..last.start, last.clone()] {
            starts = self.buckets.lens();
            for first in range.clone().step_by(self.run_moves) {
                let mut keys = vec![Vec::new(); BUCKETS];
                for key in (first..range.end.min(first + self.run_moves)).map(|it| graph.key(it)) {
                    let bucket = bucket_of(key);
                    let index = self.buckets.all[bucket].len + keys[bucket].len() / key.len();
                    ids.push(id_of(bucket, index));
                    keys[bucket].extend_from_slice(key);
                }
                for (bucket, keys) in self.buckets.all.iter_mut().zip(keys) {
                    bucket.append(&self.buckets.file, &keys)?;
                }
            }
        }
        let (mut leaves, mut run, mut targets) =
            (graph.leaves.iter().peekable(), Vec::new(), Vec::new());
        for ply in &plies[..plies.len() - 1] {
            let mut runs = Vec::new();
            for position in ply.clone() {
                let score = leaves.next_if(|leaf| leaf.0 as usize == position).map_or(0, |it| it.1);
                targets.clear();
                targets.extend(graph.moves(position).iter().map(|&to| ids[to as usize]));
                let (id, turn) = (ids[position], graph.turns[position]);
                Record { id, turn, targets: &targets, score }.push(&mut run);
                if run.len() >= self.run_moves || position + 1 == ply.end {
                    runs.push(Run { at: self.edges.spool.append(&run)?, words: run.len() });
                    run.clear();
                }
            }
            self.edges.plies.push(runs);
        }
        self.note_scores(graph.leaves.iter().map(|leaf| leaf.1.unsigned_abs()).collect());
        Ok(starts)
    }

    fn note_scores(&mut self, mut magnitudes: BTreeSet<u64>) {
        magnitudes.extend(&self.edges.magnitudes);
        self.edges.magnitudes = magnitudes.into_iter().collect();
    }

    /// Takes some of the pieces that are `left` of a ply, which `ends` here in each bucket.
    fn advance(&mut self, left: &mut Vec<Piece>, ends: &[usize]) -> Result<(), Error> {
        let (job, width) = (self.job, self.buckets.file.width);
        let count = RUNS_IN_A_ROUND.max(self.buckets.len() / self.run_moves);
        let task_size = self.run_moves.div_ceil(self.branching);
        let runs: Vec<Vec<Piece>> = (0..count).map_while(|_| take(left, task_size)).collect();
        let bytes = runs.len() * self.run_moves * (16 * width + 16);
        disk::check_room(&std::env::temp_dir(), bytes as f64)?;

        self.round.rewind();
        let requests = tasks::map(runs.len(), &|run| self.expand(&runs[run]))?;
        let requests: Vec<Request> = requests.into_iter().flatten().collect();
        let (Buckets { file, all }, round) = (&mut self.buckets, &self.round);
        let graded = AtomicBool::new(true);
        tasks::each_mut(all, &|number, bucket| {
            job.check()?;
            let least = resolve((number, bucket), file, round, &requests)?;
            graded.fetch_and(least >= ends[number], Relaxed);
            Ok(())
        })?;
        self.edges.graded &= graded.into_inner();
        tasks::each(requests.len(), &|request| self.fill_in(&requests[request]))?;

        let positions: usize = runs.iter().flatten().map(|piece| piece.1.len()).sum();
        let moves: usize = requests.iter().map(|request| request.starts[BUCKETS] as usize).sum();
        self.branching = moves / positions + 1;
        self.note_scores(requests.iter().flat_map(|it| &it.magnitudes).copied().collect());
        if let Some(runs) = self.edges.plies.last_mut() {
            runs.extend(requests.iter().map(|request| request.run));
        }
        job.report(Phase::Tracking, self.buckets.len() as u64);
        let (ids, memory) = (self.buckets.ids(), job.context.memory());
        let need = bytes_needed(ids as f64) + self.edges.plies.len() as f64 * PLY_BYTES;
        if need > memory as f64 || ids >= UNKNOWN as usize {
            return Err(Error::memory_full(memory));
        }
        Ok(())
    }

    fn expand(&self, task: &[Piece]) -> Result<Vec<Request>, Error> {
        let (Job { rules, symmetric, context, .. }, file) = (*self.job, &self.buckets.file);
        let most_words = (context.memory() / context.threads / 40).min(1 << 24);
        let (mut requests, mut run, mut keys, mut places) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (bucket, range) in task {
            self.job.check()?;
            self.buckets.all[*bucket].each(file, range.clone(), |index, key| {
                let before = keys.len();
                let node = rules.successors(key, symmetric, before + most_words, &mut keys);
                let node = node.ok_or_else(|| crate::explored::too_many_moves(rules, key))?;
                places.clear();
                places.extend((before / file.width) as u32..(keys.len() / file.width) as u32);
                let (id, score) = (id_of(*bucket, index), node.score.unwrap_or(0));
                Record { id, turn: node.turn, targets: &places, score }.push(&mut run);
                if keys.len() >= 2 * self.run_moves * file.width {
                    requests.push(self.request(&mut run, &mut keys)?);
                }
                Ok(())
            })?;
        }
        if !run.is_empty() {
            requests.push(self.request(&mut run, &mut keys)?);
        }
        Ok(requests)
    }

    /// Writes a run and the keys that its moves lead to, and empties both lists.
    fn request(&self, run: &mut Vec<u32>, keys: &mut Vec<u64>) -> Result<Request, Error> {
        let width = self.buckets.file.width;
        let mut places: Vec<u32> = keys.chunks(width).map(|key| bucket_of(key) as u32).collect();
        let mut starts = vec![0; BUCKETS + 1];
        places.iter().for_each(|&bucket| starts[bucket as usize + 1] += 1);
        (0..BUCKETS).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
        let (mut free, mut sorted) = (starts.clone(), vec![0; keys.len()]);
        for (place, key) in places.iter_mut().zip(keys.chunks(width)) {
            let free = &mut free[*place as usize];
            (*place, *free) = (*free, *free + 1);
            sorted[*place as usize * width..]
                .iter_mut()
                .zip(key)
                .for_each(|(to, from)| *to = *from);
        }
        let leaves = Record::all(run).filter(|record| record.targets.is_empty());
        let mut magnitudes = BTreeSet::new();
        magnitudes.extend(leaves.map(|leaf| leaf.score.unsigned_abs()));
        substitute(run, &places);
        let request = Request {
            run: Run { at: self.edges.spool.append(run)?, words: run.len() },
            keys: self.round.append(&sorted)?,
            ids: self.round.reserve(size_of_val(&places[..])),
            starts,
            magnitudes,
        };
        run.clear();
        keys.clear();
        Ok(request)
    }

    fn fill_in(&self, request: &Request) -> Result<(), Error> {
        let (mut run, mut ids) = (Vec::new(), Vec::new());
        self.edges.spool.read(request.run.at, request.run.words, &mut run)?;
        self.round.read(request.ids, request.starts[BUCKETS] as usize, &mut ids)?;
        substitute(&mut run, &ids);
        self.edges.spool.write(request.run.at, &run)
    }
}

/// Takes pieces with up to so many keys in all, unless none is left.
fn take(left: &mut Vec<Piece>, mut keys: usize) -> Option<Vec<Piece>> {
    let mut task = Vec::new();
    while keys > 0
        && let Some((bucket, range)) = left.pop()
    {
        let end = range.end.min(range.start + keys);
        left.extend((end < range.end).then_some((bucket, end..range.end)));
        keys -= end - range.start;
        task.push((bucket, range.start..end));
    }
    (!task.is_empty()).then_some(task)
}

/// Replaces each target of a run by its entry in a table.
fn substitute(mut run: &mut [u32], table: &[u32]) {
    while let [_, head, rest @ ..] = run {
        let moves = *head as usize / 2;
        rest[..moves].iter_mut().for_each(|target| *target = table[*target as usize]);
        run = &mut rest[if moves == 0 { 2 } else { moves }..];
    }
}

/// Writes the id of every key that was asked of a bucket, and adds the new keys to it. Gives the least
/// place in the bucket that any of them has.
fn resolve(
    (number, bucket): (usize, &mut Bucket),
    file: &KeyFile,
    round: &Spool,
    requests: &[Request],
) -> Result<usize, Error> {
    let part =
        |request: &Request| request.starts[number] as usize..request.starts[number + 1] as usize;
    if requests.iter().all(|request| part(request).is_empty()) {
        return Ok(usize::MAX);
    }
    let (mut asked, mut answers, mut keys) = (KeySet::new(file.width), Vec::new(), Vec::new());
    for request in requests {
        let at = request.keys + (8 * file.width * part(request).start) as u64;
        keys.clear();
        round.read(at, part(request).len() * file.width, &mut keys)?;
        answers.extend(keys.chunks(file.width).map(|key| asked.add(key)));
    }
    let mut ids = vec![UNKNOWN; asked.len()];
    bucket.each(file, 0..bucket.len, |index, key| {
        if let Some(found) = asked.find(key) {
            ids[found as usize] = id_of(number, index);
        }
        Ok(())
    })?;
    keys.clear();
    let new = (0..).zip(&mut ids).filter(|(_, id)| **id == UNKNOWN);
    for (index, (place, id)) in (bucket.len..).zip(new) {
        *id = id_of(number, index);
        keys.extend_from_slice(asked.get(place));
    }
    bucket.append(file, &keys)?;

    answers.iter_mut().for_each(|answer| *answer = ids[*answer as usize]);
    let mut rest = &answers[..];
    for request in requests {
        let (own, later) = rest.split_at(part(request).len());
        round.write(request.ids + 4 * part(request).start as u64, own)?;
        rest = later;
    }
    Ok(ids.iter().min().map_or(usize::MAX, |&id| id as usize / BUCKETS))
}
