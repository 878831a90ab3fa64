//! Take-and-break games on heaps (*Winning Ways*, chapter 4): their codes, their nimbers, and
//! proofs that those are periodic.

mod code;
mod period;
mod plot;
mod sparse;

use zermelo_core::{Context, Lease, Phase, Progress};

use crate::failure::Failure;
use crate::misere::mex;
pub use code::Code;
pub use period::Period;
pub use plot::plot;
use sparse::SparseSpace;

/// For a nimber and its place among the rare heaps, in lists that grow by doubling, and for the
/// search for a period.
const HEAP_BYTES: usize = 24;

/// The stop and the clock are looked at after about this many moves.
const MOVES_BETWEEN_REPORTS: u64 = 1 << 20;

/// The nimbers of a game's heaps, from 0 up.
pub struct Nimbers {
    code: Code,
    values: Vec<u32>,
    period: Option<Period>,
    /// Only for a game that leaves at most two heaps, and has a last digit.
    sparse: Option<SparseSpace>,
    /// How many moves have been looked at.
    moves: u64,
    reported: u64,
    context: Context,
    lease: Lease,
}

impl Nimbers {
    /// Nothing is worked out until it is asked for.
    pub fn new(code: Code, context: &Context) -> Nimbers {
        Nimbers {
            sparse: SparseSpace::new(&code, context),
            code,
            values: vec![0],
            period: None,
            moves: 0,
            reported: 0,
            context: context.clone(),
            lease: context.account.lease_up_to(0),
        }
    }

    /// The same by the definition alone: the oracle of the tests.
    pub fn plain(code: Code, context: &Context) -> Nimbers {
        Nimbers { sparse: None, ..Nimbers::new(code, context) }
    }

    /// The period, if the heaps so far prove it.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The largest heap that has been worked out.
    pub fn last_heap(&self) -> u64 {
        self.values.len() as u64 - 1
    }

    /// The nimber of a heap, if it has been worked out or follows from the period.
    pub fn get(&self, heap: u64) -> Option<u32> {
        let heap = match self.period {
            Some(Period { start, length }) if heap >= start => start + (heap - start) % length,
            _ => heap,
        };
        self.values.get(usize::try_from(heap).ok()?).copied()
    }

    /// Works until it has reached `last`, or proved a period, or looked at `max_moves` in all.
    pub fn extend(&mut self, last: u64, max_moves: u64) -> Result<(), Failure> {
        while self.period.is_none() && self.last_heap() < last && self.moves < max_moves {
            // A search for the period takes linear time, so it is made at growing intervals.
            let next = last.min(self.last_heap() + self.last_heap() / 8 + 64);
            self.lease.resize(HEAP_BYTES * next as usize)?;
            while self.last_heap() < next && self.moves < max_moves {
                let value = match &mut self.sparse {
                    Some(sparse) => sparse.next(&self.values, &mut self.moves)?,
                    None => self.by_definition()?,
                };
                self.values.push(value);
                self.moves += 1;
                self.report(last, max_moves)?;
            }
            self.period = period::prove(&self.code, &self.values);
        }
        Ok(())
    }

    fn report(&mut self, last: u64, max_moves: u64) -> Result<(), Failure> {
        if self.moves >= self.reported + MOVES_BETWEEN_REPORTS {
            self.reported = self.moves;
            let left = (max_moves == u64::MAX).then(|| last - self.last_heap());
            self.context
                .report(Progress { left, ..Progress::new(Phase::Searching, self.last_heap()) });
            if self.context.stopped() {
                return Err(Failure::Interrupted);
            }
        }
        Ok(())
    }

    fn by_definition(&mut self) -> Result<u32, Failure> {
        let mut reached = Vec::new();
        self.code.moves(self.values.len() as u64, &mut |heaps| {
            let value =
                heaps.iter().fold(0, |sum, &heap| sum ^ self.values[heap as usize]) as usize;
            if value >= reached.len() {
                reached.resize(value + 1, false);
            }
            reached[value] = true;
            self.moves += 1;
            if self.context.interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
        })?;
        Ok(mex((0..).zip(reached).filter_map(|(value, is_reached)| is_reached.then_some(value)))
            as u32)
    }
}
