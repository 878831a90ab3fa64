//! The one test of every game. It runs on each of a family's `samples` and on each rule file in
//! `examples/rules`, so a new line in the catalogue, or a new file, is tested with no more code.
//!
//! `ZERMELO_GAME=chess` picks the games with that in their names.

mod knowledge;
mod network;
mod oracle;
mod rules;
mod slices;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::{Context, Game, GameVisitor, Playable, Sliced};
use zermelo_dyngame::DynGame;
use zermelo_planner::typed::Solver;
use zermelo_rulefile::RuleGame;

use super::{BadInput, Entry, open_among};

fn families<V: GameVisitor>() -> Vec<Entry<V>> {
    all!(families)
}

fn open<V: GameVisitor>(name: &str, visitor: V) -> Result<(String, V::Output), BadInput> {
    open_among(name, &families(), visitor)
}

#[derive(Clone, Copy, PartialEq)]
enum Laws {
    Rules,
    Knowledge,
    Estimates,
    Network,
    Slices,
}

/// A visitor that checks some laws in so many random games, and counts the positions checked.
struct Check {
    laws: Laws,
    rounds: usize,
    erased: Arc<dyn DynGame>,
}

/// A game, and the copy of it whose searches the product runs.
struct Subject<G> {
    game: Arc<G>,
    erased: Arc<dyn DynGame>,
}

impl<G: Playable> Subject<G> {
    fn solver(&self, context: Context) -> Solver<G> {
        Solver::with_searches(Arc::clone(&self.game), Arc::clone(&self.erased) as _, context)
    }
}

impl Check {
    fn run<G: Playable>(&self, game: &Subject<G>) -> Option<usize> {
        let (rounds, random) = (self.rounds, &mut Rng::with_seed(1));
        Some(match self.laws {
            Laws::Rules => rules::check(&*game.game, rounds, random),
            Laws::Knowledge => knowledge::check_proofs(game, rounds, random),
            Laws::Network => network::check(game, None, rounds, random),
            Laws::Estimates => knowledge::check_estimates(game, rounds, random),
            Laws::Slices => return None,
        })
    }
}

impl GameVisitor for Check {
    /// None if the laws don't apply to the game.
    type Output = Option<usize>;

    fn accept<G: Playable>(self, game: G) -> Option<usize> {
        self.run(&Subject { game: Arc::new(game), erased: Arc::clone(&self.erased) })
    }

    fn accept_sliced<G: Playable + Sliced>(self, game: G) -> Option<usize> {
        let (game, random) = (Arc::new(game), &mut Rng::with_seed(1));
        if self.laws == Laws::Slices {
            return Some(slices::check(&*game, random));
        }
        let is_wanted = matches!(self.laws, Laws::Knowledge | Laws::Network) && game.may_loop();
        let ending = is_wanted.then(|| slices::small_ending(&*game, random)).flatten();
        let game = Subject { game, erased: Arc::clone(&self.erased) };
        let more = ending.map_or(0, |ending| match self.laws {
            Laws::Network => network::check(&game, Some(&ending), 1, random),
            _ => knowledge::check_ending(&game, &ending, random),
        });
        Some(self.run(&game)? + more)
    }
}

/// The rule files that have too many moves, at their own size, for each to be tried.
const SMALLER: [&str; 11] = [
    "amazons.toml:4",
    "atari-go.toml:4",
    "brandubh.toml:5",
    "gobblet-gobblers.toml,each=1",
    "hex.toml:4",
    "lines-of-action.toml:4",
    "nogo.toml:4",
    "order-and-chaos.toml:4,k=4",
    "pentago.toml:4,k=4",
    "qubic.toml:3",
    "quixo.toml:3",
];

/// Fails if it checks fewer than `least` positions of any family, or of any rule file. A file gets
/// a third of the rounds, and needs a third of the positions.
fn on_every_game(laws: Laws, rounds: usize, least: usize) {
    let wanted = std::env::var("ZERMELO_GAME").unwrap_or_default();
    let (mut games, mut thin) = (0, Vec::new());
    let mut note = |name: &str, checked: Option<usize>, least: usize| {
        println!("{name}: {checked:?} positions");
        games += usize::from(checked.is_some());
        thin.extend(checked.filter(|&checked| checked < least).map(|it| format!("{name}: {it}")));
    };
    for about in families::<Check>().into_iter().map(|family| family.about) {
        assert!(!about.samples.is_empty(), "{} has no samples", about.name);
        let names = about.samples.iter().map(|sample| format!("{}{sample}", about.name));
        let checked = names.filter(|name| name.contains(&wanted)).filter_map(|name| {
            println!("{name}");
            open(&name, Check { laws, rounds, erased: super::named(&name).unwrap().1 }).unwrap().1
        });
        note(about.name, checked.reduce(|a, b| a + b), least);
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/rules");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".toml") && name.contains(&wanted) {
            println!("{name}");
            let suffix = SMALLER.iter().find_map(|small| small.strip_prefix(name)).unwrap_or("");
            let source = std::fs::read_to_string(&path).unwrap();
            let game = RuleGame::<u128>::read(&source, suffix).unwrap();
            let erased = zermelo_rulefile::open(&source, suffix).unwrap().1;
            note(
                name,
                Check { laws, rounds: rounds.div_ceil(3), erased }.accept(game),
                least.div_ceil(3),
            );
        }
    }
    assert!(thin.is_empty(), "too few positions were checked: {thin:?}");
    assert!(games >= 4 || !wanted.is_empty(), "only {games} games were checked");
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
    on_every_game(Laws::Rules, 12, 40);
}

#[test]
fn every_search_of_every_game_agrees_with_an_oracle_that_knows_the_rules_alone() {
    on_every_game(Laws::Knowledge, 8, 3);
}

#[test]
fn every_slice_has_the_moves_of_the_rules_and_its_unmoves_invert_them() {
    on_every_game(Laws::Slices, 1, 100);
}

#[test]
fn every_search_to_a_depth_gives_the_same_estimate() {
    on_every_game(Laws::Estimates, 4, 10);
}

#[test]
fn search_agrees_with_the_network_of_every_game_and_each_index_is_one_to_one() {
    on_every_game(Laws::Network, 3, 1);
}
