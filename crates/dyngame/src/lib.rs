//! A game with its type forgotten. From here up a position is the words of its key, and a move is
//! its name.

pub mod families;
mod proving;
mod search;
mod searches;
mod successors;

use std::sync::Arc;

use zermelo_core::text::{Divider, FileKind, unmarked};
use zermelo_core::{BadInput, Context, Diagram, Endings, GameVisitor, Playable, Sliced, Slices};
use zermelo_search::{Failure, WithTablebase};

use proving::unpack;
pub use search::Searchable;
pub use searches::{Look, MONTE_CARLO_PART, Searches};
pub use successors::Expansion;

/// Any game.
pub trait DynGame: Searchable {
    /// The key after `moves`, played from `position` or else from the start.
    fn locate(&self, position: Option<&str>, moves: &str) -> Result<Vec<u64>, BadInput>;

    /// Every position of a record, as text, and the moves between them.
    fn replay(&self, key: &[u64], record: &str) -> Result<(Vec<String>, Vec<String>), BadInput>;

    /// The board, if the game has one to draw.
    fn board(&self, key: &[u64]) -> Option<Diagram>;

    /// Whether a score says by how much a game is won, and not only who wins or how soon.
    fn has_margins(&self) -> bool;

    /// The names of X and O, if a user's file gives them.
    fn player_names(&self) -> Option<[String; 2]>;

    /// The move list in a record of a batch file, unless the record is a position.
    fn move_list<'t>(&self, record: &'t str) -> Option<&'t str>;

    /// What divides a file into records.
    fn file_divider(&self, kind: FileKind) -> Box<dyn Divider>;

    /// Counts the lines of play of exactly `depth` plies.
    fn perft(&self, key: &[u64], depth: u32, context: &Context) -> Result<u64, Failure>;
}

/// The visitor that erases a game's type.
pub struct Erase;

impl GameVisitor for Erase {
    type Output = Arc<dyn DynGame>;

    fn accept<G: Playable>(self, game: G) -> Arc<dyn DynGame> {
        Arc::new(game)
    }
}

type Located = Result<Vec<u64>, BadInput>;

/// A byte order mark is dropped, unless it is part of a name.
fn with_or_without_marks(
    position: Option<&str>,
    moves: &str,
    read: &dyn Fn(Option<&str>, &str) -> Located,
) -> Located {
    let bare = (position.map(unmarked), unmarked(moves));
    match read(position, moves) {
        Err(_) if bare != (position, moves) => read(bare.0, bare.1),
        found => found,
    }
}

fn two_starts() -> BadInput {
    BadInput::new("the moves name their own first position; leave out the other".into())
}

impl<G: Playable> DynGame for G {
    fn locate(&self, position: Option<&str>, moves: &str) -> Result<Vec<u64>, BadInput> {
        with_or_without_marks(position, moves, &|position, moves| {
            let start = match position {
                Some(_) if self.first_position(moves)?.is_some() => return Err(two_starts()),
                Some(text) => self.read_position(text).map_err(|cause| cause.in_position(text))?,
                None => self.start(),
            };
            Ok(self.key(&self.play_list(start, moves)?).as_ref().to_vec())
        })
    }

    fn replay(&self, key: &[u64], record: &str) -> Result<(Vec<String>, Vec<String>), BadInput> {
        let (mut positions, mut moves) = (Vec::new(), Vec::new());
        let end = self.follow_list(unpack(self, key), record, &mut |position, mv| {
            positions.push(self.write_position(position));
            moves.push(self.write_move(position, mv));
        })?;
        positions.push(self.write_position(&end));
        Ok((positions, moves))
    }

    fn board(&self, key: &[u64]) -> Option<Diagram> {
        self.diagram(&unpack(self, key))
    }

    fn has_margins(&self) -> bool {
        self.max_score() > 1 && !self.values_tell_distance()
    }

    fn player_names(&self) -> Option<[String; 2]> {
        self.players()
    }

    fn move_list<'t>(&self, record: &'t str) -> Option<&'t str> {
        (!self.is_position(record)).then_some(record)
    }

    fn file_divider(&self, kind: FileKind) -> Box<dyn Divider> {
        self.divider(kind)
    }

    fn perft(&self, key: &[u64], depth: u32, context: &Context) -> Result<u64, Failure> {
        zermelo_search::perft(self, &unpack(self, key), depth, context)
    }
}

/// Any game that has endgame slices.
pub trait DynSliced: Send + Sync {
    /// See [`Sliced::slices`].
    fn slices(&self, simd: bool) -> Arc<dyn Slices>;

    /// The game that is over when play reaches `endings`. See [`WithTablebase`].
    fn up_to(self: Arc<Self>, endings: Arc<dyn Endings>, may_loop: bool) -> Arc<dyn Searchable>;
}

/// The visitor that erases the type of a game with slices, and drops any other.
pub struct EraseSliced;

impl GameVisitor for EraseSliced {
    type Output = Option<Arc<dyn DynSliced>>;

    fn accept<G: Playable>(self, _game: G) -> Self::Output {
        None
    }

    fn accept_sliced<G: Playable + Sliced>(self, game: G) -> Self::Output {
        Some(Arc::new(game))
    }
}

impl<G: Playable + Sliced> DynSliced for G {
    fn slices(&self, simd: bool) -> Arc<dyn Slices> {
        Sliced::slices(self, simd).into()
    }

    fn up_to(self: Arc<Self>, endings: Arc<dyn Endings>, may_loop: bool) -> Arc<dyn Searchable> {
        Arc::new(WithTablebase { game: self, endings, may_loop })
    }
}
