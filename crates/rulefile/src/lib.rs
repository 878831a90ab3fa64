//! Games from rule files, whose language docs/own-games/rules.md describes. This crate is internal: the
//! supported API is the `zermelo` crate.
//!
//! `read` turns TOML into fields that know their lines, `compile` turns those into the masks of
//! `rules` and `phrases`, once for each player, and `play` is the one game that runs on them.

mod audit;
mod board;
mod compile;
mod derive;
mod image;
mod key;
mod learn;
mod loops;
mod mask;
mod notation;
mod permutation;
mod phrases;
mod placement;
mod play;
mod position;
mod read;
mod rules;
mod slices;
mod symmetry;

use std::sync::Arc;

use zermelo_core::{BadInput, GameVisitor, Numbering};
use zermelo_dyngame::{DynGame, DynSliced, Erase};

pub use audit::Audit;
use board::Shape;
use image::Image;
pub use mask::{Bits, Mask};
use permutation::Symmetry;
pub use read::FORMAT;
pub use rules::{RuleGame, RuleKind};
use slices::Purpose;

/// What the name of every such game begins with.
pub const NAME: &str = "rules";

/// The game of a rule file, and its name with nothing left to a default, such as `rules:4x4,k=3`.
/// `suffix` is `[:SIZE][,KEY=VALUE…]`.
pub fn open(source: &str, suffix: &str) -> Result<(String, Arc<dyn DynGame>), BadInput> {
    let game = compile::compile(source, suffix)?;
    let (name, is_narrow) = (game.name.clone(), game.layout.fits::<u128>());
    Ok((
        name,
        if is_narrow {
            Erase.accept(game.finished::<u128>())
        } else {
            Erase.accept(game.finished::<Mask>())
        },
    ))
}

/// As [`open`], for a look at what the rules do in play. Keys are the same for both.
pub fn audit(source: &str, suffix: &str) -> Result<Box<dyn Audit>, BadInput> {
    let game = compile::compile(source, suffix)?;
    Ok(if game.layout.fits::<u128>() {
        Box::new(game.finished::<u128>())
    } else {
        Box::new(game.finished::<Mask>())
    })
}

/// Numbers for all that play may reach from the position with the key `start`, or why there are none.
pub fn dense_index(
    source: &str,
    suffix: &str,
    start: &[u64],
    symmetric: bool,
    simd: bool,
) -> Result<Arc<dyn Numbering>, BadInput> {
    let purpose = Purpose::Network { symmetric };
    let numbering = slices::derive(narrow(source, suffix)?, purpose, Some(start), simd);
    match numbering.materials() {
        [] => Err(BadInput::new(numbering.why_outside(&[]).into())),
        _ => Ok(numbering.into()),
    }
}

/// As [`open`], for the game's tablebase. If that has no slices, their `why_outside` says why.
pub fn sliced(source: &str, suffix: &str) -> Result<Arc<dyn DynSliced>, BadInput> {
    Ok(Arc::new(narrow(source, suffix)?))
}

fn narrow(source: &str, suffix: &str) -> Result<RuleGame<u128>, BadInput> {
    let game = compile::compile(source, suffix)?;
    game.layout
        .fits::<u128>()
        .then(|| game.finished())
        .ok_or_else(|| BadInput::new(slices::TOO_WIDE.into()))
}

impl<M: Bits> RuleGame<M> {
    /// As [`open`], but the game keeps its type. Every game fits a [`Mask`].
    pub fn read(source: &str, suffix: &str) -> Result<RuleGame<M>, BadInput> {
        let game = compile::compile(source, suffix)?;
        if !game.layout.fits::<M>() {
            zermelo_core::refuse!("the game needs wider masks");
        }
        Ok(game.finished())
    }
}

impl RuleGame {
    /// Finds the symmetries of a game that has just been compiled, and puts it on masks that fit it.
    fn finished<M: Bits>(self) -> RuleGame<M> {
        // Stored networks of plain square boards have only the rotations and reflections.
        let scrambles = self.board.shape == Shape::Cube || self.neutral != 0;
        let candidates = symmetry::candidates(&self.board, scrambles);
        let matching = |order| symmetry::matching(&candidates, &self.sides, order).cloned();
        let on_masks = |cells| Symmetry::new(cells, self.layout.levels);
        let symmetries = matching([0, 1]).map(on_masks).collect();
        let exchange = matching([1, 0]).next();
        let mirror = exchange.clone().filter(|_| self.layout.swaps).map(on_masks);
        let same = Image { cells: &candidates[0], compares: false };
        let game = RuleGame {
            points: None,
            model: None,
            surface: same.mask(&self.surface),
            sides: self.sides.each_ref().map(|side| same.side(side)),
            start: self.start.recast(),
            symmetries,
            exchange,
            mirror,
            name: self.name,
            title: self.title,
            board: self.board,
            kinds: self.kinds,
            neutral: self.neutral,
            given: self.given,
            groups: self.groups,
            captives: self.captives,
            both: self.both,
            layout: self.layout,
            max_score: self.max_score,
            loops: self.loops,
            fills_up: self.fills_up,
            labels: self.labels,
            unused: self.unused,
        };
        RuleGame { points: game.find_points(), ..game }
    }
}
