//! What can be asked of a folder, whether it holds a network or an endgame library.

use std::ops::ControlFlow;

use crate::{Error, Job, Lookup, Records, Truth};

/// A visitor of positions, which can stop.
pub type Visit<'a> = &'a mut dyn FnMut(&[u64], Truth) -> ControlFlow<()>;

/// What [`Folder::verify`] went through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checked {
    /// All the positions.
    pub positions: u64,
    /// Those whose moves the folder doesn't hold, so that only their checksums could be checked.
    pub edge: u64,
}

/// An open folder. It reads a block when it is first needed, and keeps it until told to
/// [`forget`](Folder::forget).
pub trait Folder: Lookup + Send + Sync {
    /// Whether the images of a position count as one.
    fn is_symmetric(&self) -> bool;

    /// Drops the blocks that have been read, if they take more than `most` bytes.
    fn forget(&mut self, most: usize);

    /// For each slice, how many blocks it has.
    fn block_counts(&self) -> Vec<u64>;

    /// Shows `visit` each position of a block, with one for all the images of a position if the
    /// folder is symmetric. The blocks hold each position once.
    fn scan_block(&self, slice: usize, block: u64, visit: Visit) -> Result<(), Error>;

    /// Refuses work that looks up the moves of whole slices, if they can't be held.
    fn check_memory(&self, memory: usize) -> Result<(), Error>;

    /// Checks every byte against its checksum and every position against its moves.
    fn verify(&mut self, job: &Job) -> Result<Checked, Error>;

    /// Finds the longest win and the mutual zugzwangs, or only those `lasting` these plies.
    fn records(&mut self, job: &Job, lasting: Option<[u32; 2]>) -> Result<Records, Error>;
}
