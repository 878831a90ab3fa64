//! Opening libraries: every position up to some ply, each proved by search. They are stored as
//! explored networks are, but play goes on past their *edge*, so each position has its best move.

mod build;
mod journal;

use std::ops::ControlFlow;

use zermelo_core::{Score, quoted};

use crate::folder::{Checked, Visit};
use crate::truth::not_stored;
use crate::{DynRules, Error, Folder, Job, Lookup, Phase, Records, Stored, Truth};
pub use build::Opening;

/// What is proved of a position, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proved {
    /// The score of best play.
    pub score: Score,
    /// The plies to the end, unless it is a draw or they were not proved.
    pub distance: Option<u32>,
    /// The place of a best move among the legal ones, or 0 at a leaf.
    pub best: u32,
}

impl Proved {
    fn truth(self) -> Truth {
        let plies = if self.score == 0 { 0 } else { self.distance.unwrap_or(u32::MAX) };
        Truth { score: self.score, distance: plies, progress: plies }
    }

    /// A record has the best move where that of an explored network has the progress.
    fn as_record(self) -> Truth {
        Truth { progress: self.best, ..self.truth() }
    }

    fn of_record(record: Truth) -> Proved {
        Proved { score: record.score, distance: record.decisive_distance(), best: record.progress }
    }

    /// What follows from the moves of a position, if `known` has them all.
    fn by_moves(
        rules: &dyn DynRules,
        key: &[u64],
        mut known: impl FnMut(&[u64]) -> Result<Option<Proved>, Error>,
    ) -> Result<Option<Proved>, Error> {
        let (node, mut moves) = (rules.node(key), Vec::new());
        if let Some(score) = node.score.map(|score| node.turn.view(score)) {
            return Ok(Some(Proved::of_record(Truth::leaf(score))));
        }
        for next in rules.next_keys(key).chunks(key.len()) {
            let Some(proved) = known(next)? else { return Ok(None) };
            moves.push(proved.truth().one_ply_before(rules.node(next).turn == node.turn));
        }
        let Some(truth) = Truth::of_moves(moves.iter().copied()) else { return Ok(None) };
        let is_alike = |mv: &&Truth| mv.score.signum() == truth.score.signum();
        let is_timed = moves.iter().filter(is_alike).all(|mv| mv.decisive_distance().is_some());
        let best = moves.iter().position(|mv| mv.merit() == truth.merit()).unwrap_or(0) as u32;
        Ok(Some(Proved { score: truth.score, distance: is_timed.then_some(truth.distance), best }))
    }
}

/// An opening library in a folder.
pub struct Openings<'a> {
    /// Its records.
    pub stored: Stored<'a>,
    /// The ply of its edge.
    pub plies: u32,
}

impl Openings<'_> {
    /// Its best move is that of the canonical form.
    fn proved(&self, key: &[u64]) -> Result<Option<Proved>, Error> {
        Ok(self.stored.truth(key)?.map(Proved::of_record))
    }

    /// Whether the best move is legal, and keeps the score as far as the library can tell.
    fn best_keeps_score(&self, key: &[u64], proved: Proved) -> Result<bool, Error> {
        let (rules, next) = (self.rules(), self.rules().next_keys(key));
        let Some(after) = next.chunks(key.len()).nth(proved.best as usize) else {
            return Ok(next.is_empty());
        };
        let keeps_turn = rules.node(after).turn == rules.node(key).turn;
        let truth = self.truth(after)?.map(|truth| truth.one_ply_before(keeps_turn));
        Ok(truth.is_none_or(|truth| truth.score == proved.score))
    }

    /// Shows every position to `visit`.
    fn scan(
        &self,
        job: &Job,
        mut visit: impl FnMut(&[u64], Proved) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (slice, blocks) in self.block_counts().into_iter().enumerate() {
            for block in 0..blocks {
                job.check()?;
                self.stored
                    .scan(slice, block, |key, record| visit(key, Proved::of_record(record)))?;
            }
        }
        Ok(())
    }
}

impl Lookup for Openings<'_> {
    fn rules(&self) -> &dyn DynRules {
        self.stored.rules()
    }

    fn truth(&self, key: &[u64]) -> Result<Option<Truth>, Error> {
        Ok(self.proved(key)?.map(Proved::truth))
    }

    fn lacks(&self, key: &[u64]) -> Error {
        not_stored(self, key, format_args!("it is not in the library's first {} plies", self.plies))
    }

    fn best_move(&self, key: &[u64]) -> Result<Option<usize>, Error> {
        let (rules, Some(proved)) = (self.rules(), self.proved(key)?) else { return Ok(None) };
        let classes = |key: &[u64]| -> Vec<Vec<u64>> {
            rules.next_keys(key).chunks(key.len()).map(|next| rules.class_key(next, true)).collect()
        };
        let stored = classes(&rules.class_key(key, true));
        Ok(classes(key).iter().position(|class| stored.get(proved.best as usize) == Some(class)))
    }

    fn is_edge(&self, key: &[u64]) -> Result<bool, Error> {
        Ok(Proved::by_moves(self.rules(), key, |next| self.proved(next))?.is_none())
    }
}

impl Folder for Openings<'_> {
    fn is_symmetric(&self) -> bool {
        true
    }

    fn forget(&mut self, most: usize) {
        self.stored.forget(most);
    }

    fn block_counts(&self) -> Vec<u64> {
        self.stored.block_counts()
    }

    fn scan_block(&self, slice: usize, block: u64, visit: Visit) -> Result<(), Error> {
        let mut visit = |key: &[u64], record| -> ControlFlow<()> {
            visit(key, Proved::of_record(record).truth())
        };
        self.stored.scan_block(slice, block, &mut visit)
    }

    fn check_memory(&self, memory: usize) -> Result<(), Error> {
        self.stored.check_memory(memory)
    }

    /// Positions on the edge rest on searches, which it doesn't repeat.
    fn verify(&mut self, job: &Job) -> Result<Checked, Error> {
        self.check_memory(job.context.memory())?;
        self.stored.census(0)?;
        let mut checked = Checked::default();
        self.scan(job, |key, stored| {
            checked.positions += 1;
            job.report(Phase::Reading, checked.positions);
            let due = Proved::by_moves(job.rules, key, |next| self.proved(next))?;
            checked.edge += u64::from(due.is_none());
            let agrees = |due: Proved| {
                let distances = due.distance.zip(stored.distance);
                due.score == stored.score && distances.is_none_or(|(due, stored)| due == stored)
            };
            if due.is_none_or(agrees) && self.best_keeps_score(key, stored)? {
                return Ok(());
            }
            let position = quoted(&job.rules.position_text(key));
            let how = format!("what it holds for {position} doesn't follow from its moves");
            Err(Error::damaged(self.stored.path(0), how))
        })?;
        Ok(checked)
    }

    fn records(&mut self, job: &Job, _lasting: Option<[u32; 2]>) -> Result<Records, Error> {
        let mut longest: Option<(u32, Vec<u64>)> = None;
        self.scan(job, |key, Proved { score, distance, .. }| {
            if score > 0 && distance > longest.as_ref().map(|(plies, _)| *plies).or(Some(0)) {
                longest = distance.map(|plies| (plies, key.to_vec()));
            }
            Ok(())
        })?;
        Ok(Records { longest, ..Records::default() })
    }
}
