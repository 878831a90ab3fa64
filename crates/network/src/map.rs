//! Builds a whole network, by whichever method suits, to report on it, store it or ask it.

use std::cell::OnceCell;
use std::path::Path;

use zermelo_core::Index;

use crate::explored::Tracker;
use crate::explored::spilled::Spilled;
use crate::indexed::{self, Bytes, Passes};
use crate::store::{Subject, Writer, indexed_entry, keyed_entry, records, resume};
use crate::{
    Census, DynRules, Error, Explored, Identity, Job, Lookup, Loop, Method, Phase, Truth, loops,
};

/// A branch with no more positions than this is quicker to explore than to find in whole slices.
pub(crate) const SMALL_BRANCH: usize = 1 << 19;

/// What mapping found.
#[derive(Clone, Debug)]
pub struct Mapped {
    /// The method used.
    pub method: Method,
    /// The counts of the positions first reached at each ply.
    pub plies: Vec<Census>,
    /// The truth of the start.
    pub start: Truth,
    /// A loop, if there is one.
    pub example_loop: Option<Loop>,
}

/// Maps the network, and stores it if there is a folder for it. A folder that holds part of the
/// same job is taken up where it was left.
pub fn map(
    job: &Job,
    method: Option<Method>,
    out: Option<(&Path, &Identity)>,
) -> Result<Mapped, Error> {
    if let Some((folder, _)) = out {
        resume::contents(folder)?;
    }
    job.on_threads(|| {
        let index = if method == Some(Method::Explored) { None } else { job.rules.dense_index() };
        let Some((index, start)) =
            index.as_deref().and_then(|index| Some((index, index.locate(job.start)?)))
        else {
            if method == Some(Method::Indexed) {
                return Err(Error::Refused(
                    "this game has no dense index at this size and position; use --method explored"
                        .into(),
                ));
            }
            return explore(job, out);
        };
        if method.is_none() && job.start != job.rules.start_key() {
            let fits = indexed::bytes_needed(index, start.0, false) <= job.context.memory() as f64;
            if !fits {
                return explore(job, out);
            }
            match Explored::build(job, SMALL_BRANCH) {
                Ok(Some(explored)) => return map_explored(job, explored, out),
                Ok(None) | Err(Error::TooLarge(_)) => {}
                Err(error) => return Err(error),
            }
        }
        map_indexed(job, index, start, out)
    })
}

/// Maps by keys: in memory, or on disk if the network is large.
fn explore(job: &Job, out: Option<(&Path, &Identity)>) -> Result<Mapped, Error> {
    let (graph, is_whole) = Tracker::new(job).track_while_small()?;
    if is_whole {
        return map_explored(job, Explored::colour(job, graph)?, out);
    }
    let spilled = Spilled::build(job, graph)?;
    if let Some(out) = out {
        let mut writer = keyed_writer(job, out, spilled.positions())?;
        spilled.write(job, &mut writer)?;
        writer.finish()?;
    }
    let start = spilled.look_up(job, job.start)?.unwrap_or_default().0;
    let failure = OnceCell::new();
    let example_loop = loops::find(job, |key| match spilled.look_up(job, key) {
        Ok(found) => found.is_some_and(|(_, is_endless)| is_endless),
        Err(error) => failure.set(error).is_ok_and(|()| false),
    })?;
    let mapped = Mapped { method: Method::Explored, plies: spilled.census, start, example_loop };
    failure.into_inner().map_or(Ok(mapped), Err)
}

fn keyed_writer<'a>(
    job: &'a Job<'a>,
    out: (&Path, &Identity),
    positions: usize,
) -> Result<Writer<'a>, Error> {
    let expected = [keyed_entry(records::SCHEME, positions, job.start.len())];
    Writer::open(out, job, Subject::new(out.1, job, Method::Explored), &expected, false)
}

fn map_explored(
    job: &Job,
    explored: Explored,
    out: Option<(&Path, &Identity)>,
) -> Result<Mapped, Error> {
    let plies = explored.census()?;
    if let Some(out) = out {
        let mut writer = keyed_writer(job, out, explored.positions())?;
        writer.write_explored(&explored, &plies)?;
        writer.finish()?;
    }
    let start = explored.truth(job.rules, job.start).unwrap_or_default();
    let example_loop = loops::find(job, |key| explored.reaches_loop(job.rules, key))?;
    Ok(Mapped { method: Method::Explored, plies, start, example_loop })
}

fn check_memory(job: &Job, index: &dyn Index, first: usize, keep_all: bool) -> Result<(), Error> {
    let need = indexed::bytes_needed(index, first, keep_all);
    if need > job.context.memory() as f64 {
        Err(Error::needs_memory("about", need, job.context.memory()))
    } else {
        Ok(())
    }
}

fn map_indexed(
    job: &Job,
    index: &dyn Index,
    start: (usize, u64),
    out: Option<(&Path, &Identity)>,
) -> Result<Mapped, Error> {
    check_memory(job, index, start.0, false)?;
    let open = |out: (&Path, &Identity)| {
        let slices = start.0..index.slices().len();
        let expected: Vec<_> = slices.map(|slice| indexed_entry(index, slice)).collect();
        Writer::open(out, job, Subject::new(out.1, job, Method::Indexed), &expected, false)
    };
    let mut writer = out.map(open).transpose()?;
    if let Some(writer) = &writer {
        writer.check_disk(&index.slices()[start.0..])?;
    }
    let mut passes = Passes::track(job, index, start)?;
    let slices = passes.slices();

    // `later` is the slice after the one in hand, unless that was already stored.
    let (mut later, mut plies): (Option<Bytes>, Vec<Census>) = (None, Vec::new());
    for slice in slices.clone().rev() {
        let (name, after) = (
            &index.slices()[slice].name,
            index.slices().get(slice + 1).filter(|_| slice + 1 < slices.end),
        );
        let census = if let Some(census) = writer.as_ref().and_then(|writer| writer.finished(name))
        {
            later = None;
            census
        } else {
            if let (None, Some(writer), Some(after)) = (&later, &writer, after) {
                later = Some(writer.read_indexed(after)?);
            }
            let (bytes, census) = passes.colour(slice, later.take().as_ref())?;
            if let Some(writer) = &mut writer {
                writer.write_indexed(index, slice, &bytes, &census)?;
            }
            later = Some(bytes);
            census
        };
        plies.splice(..0, census);
        job.report(Phase::Colouring, plies.iter().map(Census::positions).sum());
    }
    if let Some(writer) = writer {
        if later.is_none() {
            later = Some(writer.read_indexed(&index.slices()[start.0])?);
        }
        writer.finish()?;
    }

    let byte =
        later.map_or(0, |bytes| bytes[start.1 as usize].load(std::sync::atomic::Ordering::Relaxed));
    let closed = index.slices()[slices].iter().any(|slice| slice.closed);
    let example_loop = if closed { loops::find(job, |_| true)? } else { None };
    Ok(Mapped {
        method: Method::Indexed,
        plies,
        start: indexed::decode(index, start.0, byte).unwrap_or_default(),
        example_loop,
    })
}

/// A coloured network in memory. It doesn't borrow its game, so it can be kept.
pub enum Network {
    /// By keys.
    Explored(Box<Explored>),
    /// The bytes of each slice that play reaches.
    Indexed(Vec<Option<Bytes>>),
}

/// Colours the whole network and keeps it, unless it has more than `most` positions. Also gives
/// how many it has.
pub fn colour(job: &Job, most: Option<usize>) -> Result<Option<(Network, u64)>, Error> {
    job.on_threads(|| {
        let index = if most.is_some() { None } else { job.rules.dense_index() };
        let Some((index, start)) =
            index.as_deref().and_then(|index| Some((index, index.locate(job.start)?)))
        else {
            let explored = Explored::build(job, most.unwrap_or(usize::MAX))?;
            let positions = explored.as_ref().map_or(0, Explored::positions) as u64;
            return Ok(explored.map(|explored| (Network::Explored(Box::new(explored)), positions)));
        };
        check_memory(job, index, start.0, true)?;
        let mut passes = Passes::track(job, index, start)?;
        let mut slices: Vec<Option<Bytes>> = index.slices().iter().map(|_| None).collect();
        let mut positions = 0;
        for slice in passes.slices().rev() {
            let (bytes, plies) =
                passes.colour(slice, slices.get(slice + 1).and_then(Option::as_ref))?;
            slices[slice] = Some(bytes);
            positions += plies.iter().map(Census::positions).sum::<u64>();
        }
        Ok(Some((Network::Indexed(slices), positions)))
    })
}

impl Network {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Network::Explored(explored) => explored.bytes(),
            Network::Indexed(slices) => slices.iter().flatten().map(|bytes| bytes.len()).sum(),
        }
    }

    /// The network with the game that it was built for, ready to be asked.
    pub fn with<'a>(&'a self, rules: &'a dyn DynRules) -> impl Lookup + 'a {
        let index = if let Network::Indexed(_) = self { rules.dense_index() } else { None };
        InMemory { network: self, rules, index }
    }
}

struct InMemory<'a> {
    network: &'a Network,
    rules: &'a dyn DynRules,
    index: Option<Box<dyn Index + 'a>>,
}

impl Lookup for InMemory<'_> {
    fn rules(&self) -> &dyn DynRules {
        self.rules
    }

    fn truth(&self, key: &[u64]) -> Result<Option<Truth>, Error> {
        Ok(match self.network {
            Network::Explored(explored) => explored.truth(self.rules, key),
            Network::Indexed(slices) => {
                self.index.as_deref().and_then(|index| indexed::truth(index, slices, key))
            }
        })
    }
}
