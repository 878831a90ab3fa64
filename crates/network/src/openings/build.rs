//! Builds an opening library from the last ply back. Its owner searches the positions that it asks
//! for, which are those on the edge; the rest follow from their moves.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::Proved;
use super::journal::Journal;
use crate::store::{Subject, Writer, keyed_entry, records, resume};
use crate::{Error, Identity, Job, Method, Phase, in_units};

/// The bytes that a position takes beside two copies of its key, with room for tables to double.
const BYTES_EACH: usize = 200;

/// An opening library on its way into a folder.
pub struct Opening<'a> {
    job: &'a Job<'a>,
    /// None for a worker that has only a part of the edge.
    writer: Option<Writer<'a>>,
    journal: Journal,
    /// Up to symmetry, by the ply at which they are first reached.
    keys: Vec<Vec<u64>>,
    proved: HashMap<Vec<u64>, Option<Proved>>,
    /// The places in `keys` that this job has still to settle.
    to_do: Range<usize>,
}

impl<'a> Opening<'a> {
    /// Takes up the work in a folder. A `part` is one of so many shares of the edge, counted from 0,
    /// which other workers may be solving beside it.
    pub fn begin(
        (folder, identity): (&Path, &Identity),
        job: &'a Job<'a>,
        plies: u32,
        part: Option<(u32, u32)>,
    ) -> Result<Opening<'a>, Error> {
        let subject =
            Subject { plies: Some(plies), ..Subject::new(identity, job, Method::Openings) };
        resume::contents(folder)?;
        let (keys, edge) = list(job, plies)?;
        let seed = subject.seed(records::SLICE);
        let expected = [keyed_entry(records::OPENING_SCHEME, keys.len(), job.start.len())];
        let writer = Writer::open((folder, identity), job, subject, &expected, part.is_some())?;
        let journal = Journal::open(folder, part.map(|(index, _)| index), seed, job.start.len())?;

        let mut proved: HashMap<_, _> = keys.iter().map(|key| (key.clone(), None)).collect();
        let mut recall = |key: &[u64], known| {
            proved.get_mut(key).into_iter().for_each(|slot| *slot = Some(known))
        };
        journal.read(&mut recall)?;
        writer.read_records(|key, record| recall(key, Proved::of_record(record)));

        let share =
            |index: u32, count: u32| edge + (keys.len() - edge) * index as usize / count as usize;
        let to_do = part
            .map_or(0..keys.len(), |(index, count)| share(index, count)..share(index + 1, count));
        Ok(Opening { job, writer: part.is_none().then_some(writer), journal, keys, proved, to_do })
    }

    /// How many positions the whole library has, up to symmetry.
    pub fn positions(&self) -> u64 {
        self.keys.len() as u64
    }

    /// How many of them this job has still to settle.
    pub fn left(&self) -> u64 {
        self.to_do.len() as u64
    }

    /// The next position that needs a search.
    pub fn unproved(&mut self) -> Result<Option<Vec<u64>>, Error> {
        let rules = self.job.rules;
        while let Some(place) = self.to_do.next_back() {
            self.job.check()?;
            let key = &self.keys[place];
            if self.proved[key].is_some() {
                continue;
            }
            let known =
                |next: &[u64]| Ok(self.proved.get(&rules.class_key(next, true)).copied().flatten());
            // Where play can loop, only a search knows which winning move makes progress.
            let is_safe = |proved: &Proved| proved.score <= 0 || !rules.can_loop();
            match Proved::by_moves(rules, key, known)?.filter(is_safe) {
                None => return Ok(Some(key.clone())),
                proved => drop(self.proved.insert(key.clone(), proved)),
            }
        }
        Ok(None)
    }

    /// Takes the result of the search for the position that [`unproved`](Opening::unproved) gave.
    pub fn record(&mut self, key: Vec<u64>, proved: Proved) -> Result<(), Error> {
        self.journal.add(&key, proved)?;
        self.proved.insert(key, Some(proved));
        Ok(())
    }

    /// Stores the library, unless this job has only a part of it.
    pub fn finish(self) -> Result<(), Error> {
        let Some(mut writer) = self.writer else { return Ok(()) };
        let records =
            self.proved.iter().filter_map(|(key, proved)| Some((&key[..], (*proved)?.as_record())));
        let mut records: Vec<_> = records.collect();
        records.sort_unstable_by_key(|(key, _)| *key);
        self.job.on_threads(|| {
            writer.write_records(
                records::OPENING_SCHEME,
                records.len(),
                |place| records[place],
                &[],
            )
        })?;
        writer.finish()?;
        self.journal.discard()
    }
}

/// The positions by ply, and where the last ply begins.
fn list(job: &Job, plies: u32) -> Result<(Vec<Vec<u64>>, usize), Error> {
    let (rules, words) = (job.rules, job.start.len());
    let most = job.context.memory() / (BYTES_EACH + 16 * words);
    let (mut keys, mut edge, mut next) = (vec![rules.class_key(job.start, true)], 0, Vec::new());
    let mut seen = std::collections::HashSet::from([keys[0].clone()]);
    for ply in 1..=plies {
        let parents = std::mem::replace(&mut edge, keys.len())..keys.len();
        if parents.is_empty() {
            break;
        }
        for parent in parents {
            job.check()?;
            job.report(Phase::Tracking, keys.len() as u64);
            next.clear();
            let listed = rules.successors(&keys[parent], true, most * words, &mut next);
            keys.extend(next.chunks(words).filter(|key| seen.insert(key.to_vec())).map(Vec::from));
            if listed.is_none() || keys.len() > most {
                let have = in_units(job.context.memory() as f64);
                return Err(Error::TooLarge(format!(
                    "the positions up to ply {ply} need more than the {have} of memory that their list has; ask for fewer plies"
                )));
            }
        }
    }
    Ok((keys, edge))
}
