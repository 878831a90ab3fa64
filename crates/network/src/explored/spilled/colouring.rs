//! Colours a network whose moves are on disk, by value iteration.
//!
//! Every position begins as a draw. A sweep reads the runs from the last ply to the first, and gives each
//! position the truth that follows from its moves as they stand. Scores only move away from 0, and the
//! distances of a score only fall, so the sweeps end at the truth. One is enough if every move leads to the
//! next ply. A truth is one word:
//!
//! ```text
//! | the rank of the first player's score: 16 | turn: 1 | finite: 1 | distance: 23 | progress: 23 |
//! ```

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::{Player, Score, Zeroed};

use super::{Edges, Record, Run};
use crate::marks::Marks;
use crate::{Census, Error, Job, Phase, Truth, tasks};

const PLIES_BITS: u32 = 23;
const MAX_PLIES: u32 = (1 << PLIES_BITS) - 1;

/// Set once all play from a position is known to end.
const FINITE: u64 = 1 << 46;
const TURN: u64 = 1 << 47;

pub struct Truths {
    words: Zeroed<AtomicU64>,
    magnitudes: Vec<u64>,
    /// Whether [`FINITE`] is worked out. It is not where no loop is possible.
    may_loop: bool,
}

/// The truth in a word for one player, with the rank for the score.
#[inline(always)]
fn ranked(word: u64, player: Player) -> Truth {
    let [progress, distance] = [0, PLIES_BITS].map(|shift| (word >> shift) as u32 & MAX_PLIES);
    Truth { score: player.view(word as i64 >> 48), distance, progress }
}

impl Truths {
    #[inline(always)]
    fn word(&self, id: u32) -> u64 {
        self.words[id as usize].load(Relaxed)
    }

    /// The truth of a position for its mover.
    pub fn get(&self, id: u32) -> Truth {
        let word = self.word(id);
        let truth = ranked(word, if word & TURN == 0 { Player::First } else { Player::Second });
        let magnitude = self.magnitudes[truth.score.unsigned_abs() as usize] as Score;
        Truth { score: magnitude.wrapping_mul(truth.score.signum()), ..truth }
    }

    pub fn is_endless(&self, id: u32) -> bool {
        self.may_loop && self.word(id) & FINITE == 0
    }

    /// The word that follows from a position's moves.
    #[inline(always)]
    fn judge(&self, record: &Record, moves: &mut Vec<Truth>) -> Result<u64, Error> {
        let mut finite = if self.may_loop { FINITE } else { 0 };
        moves.clear();
        for word in record.targets.iter().map(|&to| self.word(to)) {
            finite &= word;
            moves.push(ranked(word, record.turn).one_ply_before(true));
        }
        let truth = Truth::of_moves(moves.iter().copied()).unwrap_or_else(|| {
            let rank = self.magnitudes.partition_point(|&it| it < record.score.unsigned_abs());
            Truth::leaf(record.turn.view(rank as Score * record.score.signum()))
        });
        if truth.distance.max(truth.progress) > MAX_PLIES {
            let why = format!("a network on disk holds distances of at most {MAX_PLIES} plies");
            return Err(Error::TooLarge(why));
        }
        let head = (record.turn.view(truth.score) as u64) << 48 | (record.turn as u64 * TURN);
        Ok(head | finite | u64::from(truth.distance) << PLIES_BITS | u64::from(truth.progress))
    }

    /// Reads a run, and starts to fetch the truths of its targets if `announces`.
    fn each(
        &self,
        (edges, run): (&Edges, Run),
        announces: bool,
        mut visit: impl FnMut(&Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        const AHEAD: usize = 6;
        let mut words = Vec::new();
        edges.spool.read(run.at, run.words, &mut words)?;
        let mut ahead = Record::all(if announces { &words } else { &[] }).skip(AHEAD);
        Record::all(&words).try_for_each(|record| {
            let coming = ahead.next().map_or(&[][..], |record| record.targets);
            coming.iter().for_each(|&to| self.words.prefetch(to as usize));
            visit(&record)
        })
    }
}

/// Gives the truths, and the counts of each ply.
pub fn colour(job: &Job, ids: usize, edges: &Edges) -> Result<(Truths, Vec<Census>), Error> {
    if edges.magnitudes.len() > i16::MAX as usize {
        let why = format!("a network on disk holds at most {} sizes of score", i16::MAX);
        return Err(Error::TooLarge(why));
    }
    let truths = Truths {
        words: Zeroed::new(ids).map_err(Error::no_memory)?,
        magnitudes: edges.magnitudes.clone(),
        may_loop: !edges.graded && job.rules.can_loop(),
    };
    // The positions that changed in the sweep before, unless this is the first.
    let (mut earlier, settled) = (None::<Marks>, AtomicU64::new(0));
    loop {
        let (changed, any) = (Marks::new(ids as u64)?, AtomicBool::new(false));
        let is_stale = |record: &Record| {
            earlier
                .as_ref()
                .is_none_or(|earlier| record.targets.iter().any(|&to| earlier.contains(to.into())))
        };
        let of_run = |run: Run| {
            job.check()?;
            let (mut moves, mut count) = (Vec::new(), 0);
            truths.each((edges, run), earlier.is_none(), |record| {
                if !is_stale(record) {
                    return Ok(());
                }
                let word = truths.judge(record, &mut moves)?;
                if word != truths.word(record.id) {
                    truths.words[record.id as usize].store(word, Relaxed);
                    count += 1;
                    changed.insert(record.id.into());
                    // What comes later in this sweep may as well hear of it now.
                    earlier.iter().for_each(|earlier| earlier.insert(record.id.into()));
                }
                Ok(())
            })?;
            any.fetch_or(count > 0, Relaxed);
            job.report(Phase::Colouring, settled.fetch_add(count, Relaxed));
            Ok::<_, Error>(())
        };
        for runs in edges.plies.iter().rev() {
            tasks::each(runs.len(), &|run| of_run(runs[run]))?;
        }
        if edges.graded || !any.into_inner() {
            break;
        }
        earlier = Some(changed);
    }

    let count = |run: Run| {
        let mut census = Census::default();
        truths.each((edges, run), true, |record| {
            census
                .count(record.targets.iter().map(|&to| ranked(truths.word(to), record.turn).score));
            Ok(())
        })?;
        job.check().map(|()| census)
    };
    let of_ply = |runs: &Vec<Run>| tasks::fold(runs.len(), &|run| count(runs[run]), &|a, b| a + b);
    let census = edges.plies.iter().map(of_ply).collect::<Result<_, _>>()?;
    Ok((truths, census))
}
