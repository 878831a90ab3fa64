//! Says how large a game's network is, and how it would be mapped, without mapping it.

use zermelo_core::Numbering;

use crate::explored::{RandomPlay, Rough, Tracker};
use crate::map::SMALL_BRANCH;
use crate::{Error, Job, Method, disk, indexed, library};

/// Exact counting stops after this many moves.
const EXACT_MOVES: usize = 1 << 21;

/// It goes on to this many, if that is likely to settle whether the network fits.
const MAX_EXACT_MOVES: usize = 1 << 25;

/// What a sample says of a game's size.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The random games played.
    pub games: u32,
    /// The mean number of moves in the positions that they passed through.
    pub branching: f64,
    /// Their mean length in plies.
    pub length: f64,
    /// The decimal logarithm of the number of different games.
    pub log_tree: f64,
    /// The number of positions.
    pub positions: Rough,
    /// Whether `positions` was counted.
    pub exact: bool,
    /// The memory that a job would need in order to map it.
    pub bytes: Rough,
    /// The bytes of its temporary files.
    pub disk: Rough,
    /// The bytes that are free for those.
    pub free_disk: f64,
    /// The method that it would use.
    pub method: Method,
}

/// Samples the game from the job's start, to be mapped by the method `asked` for or else the one that
/// suits; or on a `numbering`, if there is one.
pub fn survey(
    job: &Job,
    asked: Option<Method>,
    numbering: Option<&dyn Numbering>,
) -> Result<Survey, Error> {
    job.on_threads(|| {
        let (mut tracker, memory) = (Tracker::new(job), job.context.memory());
        let mut exact = count(&mut tracker, EXACT_MOVES, memory)?;
        let play = RandomPlay::new(job)?;
        let project = |tracker: &Tracker| {
            let whole = tracker.project(&play)?;
            Ok::<_, Error>((whole.positions, whole.costs(job.start.len(), memory)))
        };
        let (mut positions, (mut bytes, mut disk)) = project(&tracker)?;
        let is_in_doubt = (bytes.low..bytes.high).contains(&(memory as f64));
        if is_in_doubt && positions.guess * play.branching() <= MAX_EXACT_MOVES as f64 {
            exact = count(&mut tracker, MAX_EXACT_MOVES, memory)?;
            (positions, (bytes, disk)) = project(&tracker)?;
        }
        let mut by_index = None;
        if let Some(numbering) = numbering {
            positions =
                positions.at_most(numbering.materials().iter().map(|it| it.len as f64).sum());
            by_index = Some(library::bytes_to_map(numbering));
        } else if let Some(index) = job.rules.dense_index()
            && let Some((first, _)) = index.locate(job.start)
        {
            let numbers: u64 = index.slices()[first..].iter().map(|slice| slice.len).sum();
            positions = positions.at_most(numbers as f64);
            // A branch is explored if it is small, or if that is its only hope.
            let need = indexed::bytes_needed(&*index, first, false);
            let is_small = positions.guess <= SMALL_BRANCH as f64 && bytes.high <= memory as f64;
            let is_better = if need <= memory as f64 { !is_small } else { need < bytes.low };
            let suits = is_better || job.start == job.rules.start_key();
            by_index = asked.map_or(suits, |asked| asked == Method::Indexed).then_some(need);
        }
        let method = if by_index.is_some() { Method::Indexed } else { Method::Explored };
        if let Some(need) = by_index {
            (bytes, disk) = (Rough::exactly(need), Rough::exactly(0.0));
        }
        Ok(Survey {
            games: play.games() as u32,
            branching: play.branching(),
            length: play.length(),
            log_tree: play.log_tree(),
            positions,
            exact,
            bytes,
            disk,
            free_disk: disk::free_bytes(&std::env::temp_dir()),
            method,
        })
    })
}

/// Lists positions up to so many moves, or until the memory is full. Says whether that was all.
fn count(tracker: &mut Tracker, most_moves: usize, memory: usize) -> Result<bool, Error> {
    while tracker.moves() < most_moves && !tracker.is_full(memory) {
        match tracker.advance() {
            Ok(true) => {}
            Ok(false) => return Ok(true),
            Err(Error::TooLarge(_)) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(false)
}
