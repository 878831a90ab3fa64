//! A game's endgame tablebases: those that the user gave, those built on the spot, and the game
//! that ends where play enters them (the forward proof of Gasser, 1996).

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use zermelo_core::{Context, Lease, Slices};
use zermelo_dyngame::{DynSliced, Searchable, Searches};
use zermelo_network::{Build, Error, Identity, Job, Library, Lookup, Reader, Scratch};

/// The blocks that a search has read may take this part of the memory.
const READER_PART: usize = 3;

/// The bytes of blocks that are kept between look-ups in slices that were built on the spot.
const KEPT_BYTES: usize = 1 << 20;

/// Which tablebases a search ends in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Given,
    Built,
}

/// The game that is over when play enters a tablebase, and its searches.
pub struct Forward {
    pub game: Arc<dyn Searchable>,
    pub searches: Searches,
    pub reader: Arc<Reader>,
    pub source: Source,
    _blocks: Lease,
}

pub struct Tablebases {
    sliced: Arc<dyn DynSliced>,
    identity: Arc<Identity>,
    slices: OnceLock<Arc<dyn Slices>>,
    pub given: Vec<Library>,
    scratch: Option<Scratch>,
    /// Where slices are built, if not in the scratch file.
    folder: Option<PathBuf>,
    /// What one of those holds, ready to be asked.
    built: Option<Library>,
    pub forward: Option<Forward>,
}

impl Tablebases {
    pub fn new(sliced: Arc<dyn DynSliced>, identity: Arc<Identity>) -> Tablebases {
        let slices = OnceLock::new();
        Tablebases {
            sliced,
            identity,
            slices,
            given: Vec::new(),
            scratch: None,
            folder: None,
            built: None,
            forward: None,
        }
    }

    pub fn slices(&self, context: &Context) -> &Arc<dyn Slices> {
        self.slices.get_or_init(|| self.sliced.slices(context.simd))
    }

    pub fn any_given(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn has_built(&self, slice: usize) -> bool {
        self.built.as_ref().is_some_and(|built| built.holds(slice))
    }

    /// Puts a question to the slices that have been built, if there are any.
    pub fn ask_built(
        &mut self,
        game: &dyn Searchable,
        question: &mut dyn FnMut(&dyn Lookup) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let Some(built) = &mut self.built else { return Ok(false) };
        built.forget(KEPT_BYTES);
        question(&built.lookup(game.rules()))
    }

    /// Builds in this folder from now on, and takes up its slices. Damaged ones are built again.
    pub fn keep_in(
        &mut self,
        folder: Option<&Path>,
        game: &dyn Searchable,
        context: &Context,
    ) -> Result<(), Error> {
        if self.folder.as_deref() == folder {
            return Ok(());
        }
        (self.forward, self.folder) = (None, None);
        self.built = self.scratch.as_ref().map(Scratch::library);
        if let Some(folder) = folder.filter(|folder| folder.exists()) {
            let (rules, slices) = (game.rules(), Arc::clone(self.slices(context)));
            let job = Job { rules, start: &rules.start_key(), symmetric: true, context };
            let build =
                Build { folder, identity: &self.identity, slices, outcomes: false, job: &job };
            let (library, all) = (build.library()?, 0..build.slices.materials().len());
            build.run(&all.filter(|&slice| library.holds(slice)).collect::<Vec<_>>())?;
            self.built = Some(build.library()?);
        }
        self.folder = folder.map(Path::to_owned);
        Ok(())
    }

    /// Builds slices, in its folder or a temporary file. Those that it finishes are kept even if it
    /// then fails.
    pub fn build(
        &mut self,
        game: &dyn Searchable,
        wanted: &[usize],
        context: &Context,
    ) -> Result<(), Error> {
        self.forward = None;
        zermelo_core::release_freed_memory();
        let (rules, slices) = (game.rules(), Arc::clone(self.slices(context)));
        let job = Job { rules, start: &rules.start_key(), symmetric: true, context };
        let (result, built) = if let Some(folder) = &self.folder {
            let build =
                Build { folder, identity: &self.identity, slices, outcomes: false, job: &job };
            (build.run(wanted).map(drop), build.library()?)
        } else {
            let scratch = match &mut self.scratch {
                Some(scratch) => scratch,
                empty => empty.insert(Scratch::new(&self.identity, slices, &job)?),
            };
            (scratch.build(wanted, &job), scratch.library())
        };
        self.built = Some(built);
        zermelo_core::release_freed_memory();
        result
    }

    /// The game that ends in these tablebases, for a search from `key`.
    pub fn enter(
        &mut self,
        source: Source,
        game: &dyn Searchable,
        key: &[u64],
        context: &Context,
    ) -> &Forward {
        let (slices, loops) = (self.slices(context), game.rules().can_loop());
        // Where every loop lies in a slice, play from outside them can't loop before it gets there.
        let may_loop = loops && (!slices.hold_all_loops() || slices.locate(key).is_some());
        let suits =
            |kept: &mut Forward| kept.source == source && kept.game.rules().can_loop() == may_loop;
        self.forward.take_if(|kept| !suits(kept));
        self.forward.get_or_insert_with(|| {
            let libraries = match source {
                Source::Given => self.given.clone(),
                Source::Built => self.built.iter().cloned().collect(),
            };
            let blocks = context.account.lease_up_to(context.memory() / READER_PART);
            let reader = Arc::new(Reader::new(libraries, blocks.bytes(), loops && !may_loop));
            let game = Arc::clone(&self.sliced).up_to(Arc::clone(&reader) as _, may_loop);
            Forward {
                searches: Arc::clone(&game).searches(),
                game,
                reader,
                source,
                _blocks: blocks,
            }
        })
    }
}
