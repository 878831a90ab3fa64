//! A game's endgame slices, and a rule file's dense index.

use std::sync::Arc;

use zermelo_core::{Numbering, Slices};
use zermelo_dyngame::DynSliced;
use zermelo_network::Manifest;

use crate::resources::may_use_simd;
use crate::{Error, Game, Setup};

fn no_slices(why: impl std::fmt::Display) -> Error {
    Error::bad_input(format!(
        "this game has no endgame slices: {why}; `map --out` stores its whole network"
    ))
}

impl Game {
    /// The game that can end in its tablebases.
    pub(crate) fn sliced(&self) -> Result<Arc<dyn DynSliced>, Error> {
        if let Some((source, suffix)) = self.rule_file() {
            return zermelo_rulefile::sliced(source, suffix).map_err(no_slices);
        }
        zermelo_catalogue::sliced(self.name()).ok_or_else(|| {
            let (name, others) = (self.name(), zermelo_catalogue::sliced_families().join(", "));
            Error::bad_input(format!(
                "{name} has no endgame slices (the games that do are {others}, and most rule files); `map --out` stores its whole network"
            ))
        })
    }

    /// The slices of its tablebase.
    pub(crate) fn endgame_slices(&self) -> Result<Arc<dyn Slices>, Error> {
        let slices = self.sliced()?.slices(may_use_simd());
        if slices.materials().is_empty() {
            Err(no_slices(slices.why_outside(&[])))
        } else {
            Ok(slices)
        }
    }

    /// The index of the network from `start`, if the game is from a rule file.
    pub(crate) fn rule_index(
        &self,
        start: &[u64],
        symmetric: bool,
    ) -> Result<Option<Arc<dyn Numbering>>, Error> {
        let derive = |(source, suffix)| {
            zermelo_rulefile::dense_index(source, suffix, start, symmetric, may_use_simd())
        };
        self.rule_file().map(derive).transpose().map_err(|why| {
            Error::bad_input(format!("this game has no dense index: {why}; use --method explored"))
        })
    }

    /// The slices of a folder of this game, if it is a tablebase or a rule file's indexed network.
    pub(crate) fn slices_in(&self, manifest: &Manifest) -> Result<Option<Arc<dyn Slices>>, Error> {
        match manifest.symmetry_of_index().filter(|_| self.rule_file().is_some()) {
            Some(symmetric) => {
                let start = self.key_at(&Setup::position(manifest.start()))?;
                Ok(self.rule_index(&start, symmetric)?.map(|index| index as _))
            }
            None => manifest.is_library().then(|| self.endgame_slices()).transpose(),
        }
    }
}
