//! What a game gives so that its endings can be solved into a library.

use std::ops::Range;

use crate::bits::Bits;
use crate::{Fault, Game, Numbering, Score};

/// A game whose late positions fall into slices.
pub trait Sliced: Game {
    /// Whether a search that ends in the slices may use the game's own
    /// [`expand`](crate::Knowledge::expand) and table keys. That needs its values to be its scores,
    /// and its representatives to be images of real positions; the shared tests check both.
    const EXPANDS_TO_REAL_POSITIONS: bool = false;

    /// The slices. `simd` says whether vector instructions may be used.
    fn slices(&self, simd: bool) -> Box<dyn Slices>;
}

/// The positions that share their pieces, with either side to move, numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material {
    /// Letters, digits and hyphens, such as `5v4`.
    pub name: String,
    /// How many pieces are on the board.
    pub pieces: u32,
    /// How many numbers it has.
    pub len: u64,
    /// The slices that its moves lead to, which all come before it.
    pub needs: Vec<usize>,
}

/// A slice and a number in it, or an end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u64);

impl Place {
    /// No slice has more numbers than this.
    pub const MAX: u64 = 1 << 48;
    /// The game is over, and drawn.
    pub const DRAWN: Place = Place(0);
    /// The game is over, and the player to move has lost.
    pub const LOST: Place = Place(1);

    /// A place in a slice.
    #[inline(always)]
    pub fn new(slice: usize, number: u64) -> Place {
        Place((slice as u64 + 1) * Place::MAX + number)
    }

    /// 0 for an end of the game, or else one more than the slice.
    #[inline(always)]
    pub fn table(self) -> usize {
        (self.0 / Place::MAX) as usize
    }

    /// The slice, of a place that is in one.
    #[inline(always)]
    pub fn slice(self) -> usize {
        self.table() - 1
    }

    /// The number.
    #[inline(always)]
    pub fn number(self) -> u64 {
        self.0 % Place::MAX
    }
}

/// A numbering of a game's endings. One number may stand for many images of a position, with the
/// players exchanged too.
pub trait Slices: Send + Sync {
    /// The name and version of the numbering. It changes whenever any position's number does.
    fn scheme(&self) -> &'static str;

    /// The slices, each after those that it needs.
    fn materials(&self) -> &[Material];

    /// The most pieces whose slices one machine builds in hours. `all` stops there, and a search
    /// from a position with more doesn't ask for its slice.
    fn usual_pieces(&self) -> u32 {
        u32::MAX
    }

    /// A name that the slice shares with others, such as `3v2`.
    fn group(&self, _slice: usize) -> Option<String> {
        None
    }

    /// The place of a position, unless no slice holds it.
    fn locate(&self, key: &[u64]) -> Option<Place>;

    /// Why a position has no place.
    fn why_outside(&self, _key: &[u64]) -> &'static str {
        "it is in no slice yet"
    }

    /// Adds the key of a position at this place, with nothing [`banked`](Slices::banked).
    fn key(&self, place: Place, key: &mut Vec<u64>);

    /// The same, and then that with the players exchanged, if the slice lists both.
    fn keys(&self, place: Place, keys: &mut Vec<u64>) {
        self.key(place, keys);
    }

    /// How many placements the number stands for, and where the run of numbers like it ends.
    fn weight(&self, place: Place) -> (u32, u64);

    /// Whether a lower number holds an image of the same position.
    fn is_copy(&self, _place: Place) -> bool {
        false
    }

    /// Whether every position that can recur lies in some slice.
    fn hold_all_loops(&self) -> bool;

    /// The moves as numbers, in a game that alternates and is won, drawn or lost.
    fn retrograde(&self) -> Option<&dyn Retrograde> {
        None
    }

    /// The same, for a game whose turns or unmoves are less regular.
    fn numbering(&self) -> Option<&dyn Numbering> {
        None
    }

    /// Whether the slices hold outcome and distance. Otherwise play must not loop, and they hold what
    /// the mover has still to gain, within ±127.
    fn hold_outcomes(&self) -> bool {
        self.retrograde().is_some() || self.numbering().is_some()
    }

    /// What the mover has gained already, which a place leaves out.
    fn banked(&self, _key: &[u64]) -> Score {
        0
    }

    /// A guess at the bytes that a number takes once compressed. No result rests on it.
    fn packed_bytes(&self, slice: usize) -> f64;
}

/// The moves of a run of numbers.
#[derive(Default)]
pub struct Expansion {
    /// One for each number.
    pub positions: Vec<Expanded>,
    /// Where the listed moves lead. A position with no move at all has lost.
    pub places: Vec<Place>,
}

impl Expansion {
    /// Empties it.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.places.clear();
    }
}

/// The moves of one number.
#[derive(Clone, Copy, Debug)]
pub struct Expanded {
    /// Whether the number is a position at all.
    pub legal: bool,
    /// How many moves are not listed, at most 254.
    pub unlisted: u8,
    /// Where its listed moves end in [`Expansion::places`].
    pub end: u32,
}

/// Of a run of numbers: how many moves stay in the slice, and where the others lead.
#[derive(Default)]
pub struct Exits {
    /// For each number, its moves that stay, or [`Exits::NO_POSITION`].
    pub staying: Vec<u8>,
    /// Where the other moves lead, in any order.
    pub places: Vec<Place>,
    /// For each of those, the index in `staying` of the number that it is made from.
    pub origins: Vec<u32>,
}

impl Exits {
    /// The count of a number that is no position.
    pub const NO_POSITION: u8 = u8::MAX;

    /// Empties it.
    pub fn clear(&mut self) {
        self.staying.clear();
        self.places.clear();
        self.origins.clear();
    }

    /// Adds the numbers of an expansion that lists only the moves that leave the slice.
    pub fn add(&mut self, Expansion { positions, places }: &Expansion) {
        let (first, listed) = (self.staying.len() as u32, self.places.len());
        self.places.extend(places);
        self.staying.extend(
            positions.iter().map(|it| if it.legal { it.unlisted } else { Exits::NO_POSITION }),
        );
        // The origin of a move is the count of the positions that end at or before it.
        self.origins.resize(self.places.len() + 1, 0);
        let origins = &mut self.origins[listed..];
        positions.iter().for_each(|position| origins[position.end as usize] += 1);
        origins.iter_mut().fold(first, |sum, origin| {
            *origin += sum;
            *origin
        });
        self.origins.pop();
    }
}

/// Some of the 64 numbers of a *line*, which begins at a multiple of 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    /// Its first number, over 64.
    pub line: u64,
    /// A bit for each number.
    pub lanes: u64,
}

impl Bundle {
    /// One number.
    #[inline(always)]
    pub fn of(number: u64) -> Bundle {
        Bundle { line: number / 64, lanes: 1 << (number % 64) }
    }

    /// Its numbers, from the lowest.
    #[inline(always)]
    pub fn numbers(self) -> impl Iterator<Item = u64> {
        self.lanes.cells().map(
            #[inline(always)]
            move |lane| 64 * self.line + u64::from(lane),
        )
    }
}

/// Moves and unmoves as numbers. Each method adds to its list.
pub trait Retrograde: Sync {
    /// Lists the moves that leave the slice, and counts or, if `all`, lists those that stay.
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion);

    /// The numbers from which a move leads to one of these. Over a whole slice each move that stays
    /// in it must come once, from an image of its result; but if `may_merge`, a number need not come
    /// again for each of its moves. Leaves and illegal numbers may come too.
    fn unmoves(&self, slice: usize, bundles: &[Bundle], may_merge: bool, before: &mut Vec<Bundle>);

    /// The number of each board with the other player to move.
    fn turned(&self, slice: usize, numbers: &[u64], turned: &mut Vec<u64>);

    /// What [`expand`](Retrograde::expand) gives without `all`, for whole lines but at the slice's
    /// end. A game may work on a line's numbers together.
    fn exits(&self, slice: usize, numbers: Range<u64>, out: &mut Exits) {
        let count = (numbers.end - numbers.start) as usize;
        let mut expansion =
            Expansion { positions: Vec::with_capacity(count), places: Vec::with_capacity(count) };
        self.expand(slice, numbers, false, &mut expansion);
        out.add(&expansion);
    }

    /// Whether it gives [`classes`](Retrograde::classes). Its files then leave out what follows from
    /// *captures*, the moves to fewer pieces or to an end, and a reader plays those out. So they must
    /// be few.
    fn has_classes(&self) -> bool {
        false
    }

    /// A class for each number of whole lines, from 0 to 8, which is quick to find and helps to
    /// predict its result. 0 is for no position, or one whose moves are all captures. Files depend
    /// on the classes as they do on the [`scheme`](Slices::scheme).
    fn classes(&self, _slice: usize, numbers: Range<u64>, out: &mut Vec<u8>) {
        out.extend(numbers.map(|_| 1));
    }
}

/// Solved positions, at which a search may stop.
pub trait Endings: Send + Sync {
    /// The mover's score, if the position is among them.
    fn score(&self, key: &[u64]) -> Option<Score>;

    /// The first failure to read one. As with [`Game::fault`], no result stands after it.
    fn fault(&self) -> Option<Fault>;
}
