//! The one test of every game. It runs on each of a family's `samples`, so a new line in the
//! catalogue is tested with no more code.

mod knowledge;
mod network;
mod rules;
mod slices;

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::{Game, GameVisitor, Playable, Sliced};

use super::{BadInput, Entry, open_among};

fn families<V: GameVisitor>() -> Vec<Entry<V>> {
    all!(families)
}

fn open<V: GameVisitor>(name: &str, visitor: V) -> Result<(String, V::Output), BadInput> {
    open_among(name, &families(), visitor)
}

#[derive(Clone, Copy)]
enum Check {
    DynRules,
    Knowledge,
    Estimates,
    Network,
}

impl GameVisitor for Check {
    type Output = ();

    fn accept<G: Playable>(self, game: G) {
        let (game, random) = (Arc::new(game), &mut Rng::with_seed(1));
        match self {
            Check::DynRules => rules::check(&*game, random),
            Check::Knowledge => knowledge::check_proofs(&game, random),
            Check::Network => network::check(&game, random),
            Check::Estimates => knowledge::check_estimates(&game, random),
        }
    }
}

#[derive(Clone, Copy)]
struct CheckSlices;

impl GameVisitor for CheckSlices {
    type Output = ();

    fn accept<G: Playable>(self, _game: G) {}

    fn accept_sliced<G: Playable + Sliced>(self, game: G) {
        slices::check(&game, &mut Rng::with_seed(1));
    }
}

fn on_every_game(check: impl GameVisitor<Output = ()> + Copy) {
    for family in families::<CheckSlices>() {
        assert!(!family.about.samples.is_empty(), "{} has no samples", family.about.name);
        for sample in family.about.samples {
            let name = format!("{}{sample}", family.about.name);
            println!("{name}");
            open(&name, check).unwrap();
        }
    }
}

const MAX_PLAYOUT: usize = 250;

/// Whether a position has too many moves for a test to go through them all.
fn is_too_wide<G: Game>(game: &G, position: &G::Position) -> bool {
    let mut count = 0;
    let over = game.moves(position, |_| {
        count += 1;
        if count > 400 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    over.is_break()
}

/// The positions of one random game, unless it is cut short by its length or its width.
/// `patience` is how often a move that ends the game, or lets
/// the opponent end it, is drawn again, so that play reaches late positions too.
fn playout<G: Game>(game: &G, random: &mut Rng, patience: usize) -> Vec<G::Position> {
    let ends_soon = |position: &G::Position| {
        let ends = |position: &G::Position| game.score(position).is_some();
        ends(position)
            || is_too_wide(game, position)
            || game.legal_moves(position).iter().any(|&mv| ends(&game.play(position, mv)))
    };
    let mut positions = vec![game.start()];
    loop {
        let position = &positions[positions.len() - 1];
        let moves = game.legal_moves(position);
        if moves.is_empty() || positions.len() > MAX_PLAYOUT {
            return positions;
        }
        let mut draw = || game.play(position, moves[random.usize(..moves.len())]);
        let next = (0..patience).map(|_| draw()).find(|next| !ends_soon(next));
        let next = next.unwrap_or_else(draw);
        if is_too_wide(game, &next) {
            return positions;
        }
        positions.push(next);
    }
}

#[test]
fn every_game_keeps_the_laws_of_rules_notation_and_symmetry() {
    on_every_game(Check::DynRules);
}

#[test]
fn every_search_of_every_game_agrees_with_minimax_on_the_rules_alone() {
    on_every_game(Check::Knowledge);
}

#[test]
fn every_slice_has_the_moves_of_the_rules_and_its_unmoves_invert_them() {
    on_every_game(CheckSlices);
}

#[test]
fn every_search_to_a_depth_gives_the_same_estimate() {
    on_every_game(Check::Estimates);
}

#[test]
fn search_agrees_with_the_network_of_every_game_and_each_index_is_one_to_one() {
    on_every_game(Check::Network);
}
