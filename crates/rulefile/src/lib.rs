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
mod symmetry;

use std::sync::Arc;

use zermelo_core::{BadInput, GameVisitor};
use zermelo_dyngame::{DynGame, Erase};

pub use audit::Audit;
use board::Shape;
use image::Image;
pub use mask::{Bits, Mask};
use permutation::Symmetry;
pub use read::FORMAT;
pub use rules::{RuleGame, RuleKind};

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
        let matching = |order| {
            let matching = symmetry::matching(&candidates, &self.sides, order);
            matching.map(|cells| Symmetry::new(cells.clone(), self.layout.levels))
        };
        let symmetries = matching([0, 1]).collect();
        let mirror = self.layout.swaps.then(|| matching([1, 0]).next()).flatten();
        let same = Image { cells: &candidates[0], compares: false };
        let game = RuleGame {
            points: None,
            surface: same.mask(&self.surface),
            sides: self.sides.each_ref().map(|side| same.side(side)),
            start: self.start.recast(),
            symmetries,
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
