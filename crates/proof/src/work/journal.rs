//! The folder of a proof in progress: one file, to which a checksummed line is added for each
//! result. Each is a fact by itself, so a line that is cut short or damaged is only done again.
//! Memory holds only where each position's lines are.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};
use zermelo_core::{Context, Lease, OutOfMemory, Score, TinySort, Value};
use zermelo_dyngame::Searchable;
use zermelo_network::{Error, Identity};
use zermelo_planner::{Analysis, Finding, Request};

use super::task::Report;

const NAME: &str = "proof.journal";
const MAGIC: &str = "zermelo work 1 ";
const WAY_OUT: &str = "give --work a new or empty folder";

/// A kill loses no line that was written, and a power cut those of about this long.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// The memory of one entry of the index, and how many it may have however little memory is free.
const SPAN_BYTES: usize = 48;
const FREE_SPANS: usize = 1 << 12;

/// A line of this many bytes is read however little memory is free.
const MIN_LINE: u64 = 1 << 20;

/// The bounds and the distance of an exact [`Finding`].
type Kept = (Score, Score, Option<u32>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Record {
    /// A test of the position after these moves has begun, and is no part of another.
    Test {
        line: Vec<String>,
        target: Value,
    },
    Task {
        line: Vec<String>,
        target: Value,
        report: Report,
    },
    Answer {
        weak: bool,
        finding: Kept,
        line: Vec<String>,
        moves: Option<Vec<(String, Kept)>>,
    },
}

/// An open folder, which no other process can use meanwhile.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// The checksum of the first line, so that no line of another game passes.
    seed: u64,
    index: Index,
    /// The length of the file.
    end: u64,
    /// A longer line is passed over, as a damaged one is.
    max_line: u64,
    synced: Instant,
}

/// Where the lines of each position that was being solved are.
struct Index {
    /// The end of each run of its lines, by the hash of its text and the run's start.
    spans: BTreeMap<(u64, u64), u64>,
    memory: Lease,
}

impl Index {
    fn add(&mut self, root: &str, line: Range<u64>) -> Result<(), OutOfMemory> {
        let hash = xxh3_64(root.as_bytes());
        match self.spans.range_mut((hash, 0)..(hash, line.start)).next_back() {
            Some((_, end)) if *end == line.start => *end = line.end,
            _ => {
                self.memory.grow_to(self.spans.len().saturating_sub(FREE_SPANS) * SPAN_BYTES)?;
                self.spans.insert((hash, line.start), line.end);
            }
        }
        Ok(())
    }

    fn spans_of(&self, root: &str) -> impl Iterator<Item = Range<u64>> {
        let hash = xxh3_64(root.as_bytes());
        self.spans.range((hash, 0)..(hash, u64::MAX)).map(|(&(_, start), &end)| start..end)
    }
}

/// The position and the record of a line, if it is sound.
fn parse(line: &[u8], seed: u64) -> Option<(String, Record)> {
    let (sum, json) = line.trim_ascii_end().split_at_checked(17)?;
    let is_sound = sum == format!("{:016x} ", xxh3_64_with_seed(json, seed)).as_bytes();
    is_sound.then(|| serde_json::from_slice(json).ok())?
}

/// A checksum of the moves and the values in a few games, which a new version may have changed.
fn fingerprint(game: &dyn Searchable, source: &str) -> u64 {
    let (rules, mut digest) = (game.rules(), Xxh3::new());
    digest.update(source.as_bytes());
    for _ in 0..4 {
        let mut key = rules.start_key();
        for _ in 0..200 {
            if !game.has_at_most(&key, 4096) {
                break;
            }
            let mut names = rules.move_names(&key);
            names.tiny_sort();
            digest.update(names.concat().as_bytes());
            let choice = (digest.digest() as usize).checked_rem(names.len());
            let Some(next) = choice.and_then(|index| game.key_after(&key, &names[index])) else {
                digest.update(&game.known_bounds(&key).lower.to_le_bytes());
                break;
            };
            key = next;
        }
    }
    digest.digest()
}

impl Journal {
    /// Opens a folder, which must be new, empty, or that of a proof in the same game.
    pub fn open(
        folder: &Path,
        identity: &Identity,
        game: &dyn Searchable,
        context: &Context,
    ) -> Result<Journal, Error> {
        let path = folder.join(NAME);
        let failed = |error: io::Error| Error::Io(format!("can't work in {folder:?}: {error}"));
        let refused = |why: &str| Error::Refused(format!("{folder:?} {why}; {WAY_OUT}"));
        if folder.exists() && !folder.is_dir() {
            return Err(refused("is not a folder"));
        }
        fs::create_dir_all(folder).map_err(failed)?;
        if !path.exists() && fs::read_dir(folder).map_err(failed)?.next().is_some() {
            return Err(refused("holds other files"));
        }
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(failed)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Io(format!("another process is working in {folder:?}")));
            }
            locked => locked.map_err(|error| failed(error.into()))?,
        }
        let rules = fingerprint(game, identity.source.as_deref().unwrap_or_default());
        game.rules().check_fault()?;
        let head = format!("{MAGIC}{rules:016x} {}\n", identity.game.escape_debug());
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        (&mut reader).take(1 << 16).read_until(b'\n', &mut line).map_err(failed)?;
        if let Some(rest) = head.as_bytes().strip_prefix(&line[..]) {
            (&file).write_all(rest).map_err(failed)?;
        } else {
            let line = String::from_utf8_lossy(&line);
            let held = line.trim_end().strip_prefix(MAGIC).and_then(|rest| rest.split_once(' '));
            return Err(refused(&match held {
                Some((_, held)) if held != identity.game => format!("holds a proof of {held}"),
                Some(_) => "holds a proof under other rules, or by another version".into(),
                None => format!("has a {NAME} that this version didn't write"),
            }));
        }
        let (seed, max_line) =
            (xxh3_64(head.as_bytes()), (context.memory() as u64 / 2).max(MIN_LINE));
        let mut index = Index { spans: BTreeMap::new(), memory: context.account.lease_up_to(0) };
        let (mut end, mut is_ended) = (head.len() as u64, true);
        loop {
            line.clear();
            let read = (&mut reader).take(max_line).read_until(b'\n', &mut line).map_err(failed)?;
            if read == 0 {
                break;
            }
            let start = end;
            (end, is_ended) = (end + read as u64, line.ends_with(b"\n"));
            if let Some((root, _)) = parse(&line, seed) {
                index.add(&root, start..end).map_err(|OutOfMemory| {
                    Error::TooLarge(format!(
                        "{folder:?} holds more positions than the memory can index; raise --memory"
                    ))
                })?;
            }
        }
        if !is_ended {
            (&file).write_all(b"\n").map_err(failed)?;
            end += 1;
        }
        Ok(Journal { path, file, seed, index, end, max_line, synced: Instant::now() })
    }

    /// What the folder holds of a position. What can't be read is left out, and so is done again.
    pub(super) fn records<'a>(&'a self, root: &'a str) -> impl Iterator<Item = Record> {
        let lines = self.index.spans_of(root).flat_map(move |span| {
            let found = (&self.file).seek(SeekFrom::Start(span.start));
            let mut reader =
                BufReader::new((&self.file).take(found.map_or(0, |_| span.end - span.start)));
            std::iter::from_fn(move || {
                let mut line = Vec::new();
                let read = (&mut reader).take(self.max_line).read_until(b'\n', &mut line);
                (read.ok()? > 0).then_some(line)
            })
        });
        let records = lines.filter_map(move |line| parse(&line, self.seed));
        records.filter(move |(of, _)| of == root).map(|(_, record)| record)
    }

    pub(super) fn add(&mut self, root: &str, record: Record) -> Result<(), Error> {
        let start = self.end;
        let mut write = || {
            let json = serde_json::to_string(&(root, &record))?;
            let sum = xxh3_64_with_seed(json.as_bytes(), self.seed);
            let line = format!("{sum:016x} {json}\n");
            self.file.write_all(line.as_bytes())?;
            self.end += line.len() as u64;
            if self.synced.elapsed() >= SYNC_EVERY {
                self.file.sync_data()?;
                self.synced = Instant::now();
            }
            io::Result::Ok(())
        };
        write().map_err(|error| Error::Io(format!("can't write {:?}: {error}", self.path)))?;
        // With no room for it, a position that comes again in this run is solved again.
        let _ = self.index.add(root, start..self.end);
        Ok(())
    }

    /// The answer to the same request, if it has been given. It has cost no new work.
    pub fn answer(&self, root: &str, request: &Request) -> Option<Analysis<String>> {
        let found =
            |&(lower, upper, distance): &Kept| Finding { lower, upper, distance, estimate: None };
        self.records(root).find_map(|record| match record {
            Record::Answer { weak, finding, line, moves }
                if weak == request.weak && moves.is_some() == request.all_moves =>
            {
                Some(Analysis {
                    finding: found(&finding),
                    line,
                    moves: moves.into_iter().flatten().map(|it| (it.0, found(&it.1))).collect(),
                    method: vec!["work"],
                    nodes: 0,
                    elapsed: Duration::ZERO,
                })
            }
            _ => None,
        })
    }

    /// Keeps an answer, if all of it is proved.
    pub fn keep(
        &mut self,
        root: &str,
        request: &Request,
        analysis: &Analysis<String>,
    ) -> Result<(), Error> {
        let kept =
            |it: &Finding| it.estimate.is_none().then_some((it.lower, it.upper, it.distance));
        let moves = analysis.moves.iter().map(|(name, it)| Some((name.clone(), kept(it)?)));
        let Some((finding, moves)) = kept(&analysis.finding).zip(moves.collect()) else {
            return Ok(());
        };
        let (line, moves) = (analysis.line.clone(), request.all_moves.then_some(moves));
        self.add(root, Record::Answer { weak: request.weak, finding, line, moves })
    }
}
