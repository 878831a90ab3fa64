//! Places, such as `near 2 in dark` or `empty in beside enemy king`.

use zermelo_core::BadInput;

use super::regions::REGIONS;
use super::{Permits, Scope};
use crate::board::{Headings, MAX_CELLS, MAX_RAY, MAX_SIDE};
use crate::mask::{Bits, Mask, flood, spread};
use crate::phrases::{ALL_KINDS, ANYBODY, Contents, EMPTY, ENEMY, Kinds, NEUTRAL, OWN, Place};
use crate::position::PLAYERS;
use crate::read::{Field, Read, Section, Words};

/// The words, other than the names of regions and of pieces, that a place may begin with.
const BEGINNINGS: [&str; 13] = [
    "own",
    "enemy",
    "neutral",
    "any",
    "empty",
    "last",
    "here",
    "it",
    "beside",
    "seen",
    "surrounded",
    "attacked",
    "height",
];

/// Reading a place, and playing by it, recurse this deep at most.
const MAX_DEPTH: usize = 32;

/// The words that end a list of names.
pub const JOINTS: [&str; 6] = ["in", "except", "joined", "where", "and", "or"];

impl Place {
    pub(super) fn within(self, other: Place) -> Place {
        match (self, other) {
            (Place::Fixed(a), Place::Fixed(b)) => Place::Fixed(a & b),
            (a, b) => Place::In(Box::new([a, b])),
        }
    }

    fn except(self, other: Place) -> Place {
        match (self, other) {
            (Place::Fixed(a), Place::Fixed(b)) => Place::Fixed(a & !b),
            (a, b) => Place::Except(Box::new([a, b])),
        }
    }

    fn union(places: Vec<Place>) -> Place {
        let (mut fixed, mut others) = (Mask::NONE, Vec::new());
        for place in places {
            match place {
                Place::Fixed(cells) => fixed |= cells,
                place => others.push(place),
            }
        }
        if fixed.any() || others.is_empty() {
            others.insert(0, Place::Fixed(fixed));
        }
        if others.len() == 1 { others.remove(0) } else { Place::Union(others) }
    }

    fn spread(self, table: Vec<Mask>) -> Place {
        match self {
            Place::Fixed(cells) => Place::Fixed(spread(&table, cells)),
            place => Place::Spread(table, Box::new(place)),
        }
    }
}

impl Scope<'_> {
    /// A place, or a list of places.
    pub(super) fn place(&self, field: Field) -> Read<Place> {
        let read = |item: Field| {
            let mut words = item.words()?;
            let place = self.place_in(&mut words)?;
            if words.peek().is_empty() { Ok(place) } else { Err(self.not_a_place(&words)) }
        };
        Ok(Place::union(field.items().into_iter().map(read).collect::<Read<_>>()?))
    }

    /// The cells of a place that must be the same in every position.
    pub(super) fn fixed_place(&self, field: Field) -> Read<Mask> {
        match self.place(field)? {
            Place::Fixed(cells) => Ok(cells),
            _ => Err(field.fail(
                "this place can't depend on the pieces; name cells or regions, such as \"near 2\"",
            )),
        }
    }

    /// The place that a key names, or else the whole board.
    pub(super) fn place_or_all(&self, table: &Section, key: &str) -> Read<Place> {
        Ok(table.read(key, |field| self.place(field))?.unwrap_or(Place::Fixed(self.board.all())))
    }

    /// Reads a place from the start of a phrase.
    pub(super) fn place_in(&self, words: &mut Words) -> Read<Place> {
        let mut place = self.union(words)?;
        loop {
            place = if words.skip("in") {
                place.within(self.union(words)?)
            } else if words.skip("except") {
                place.except(self.union(words)?)
            } else if words.skip("where") {
                place.within(self.tested_cells(words)?)
            } else if words.skip("joined") {
                self.spend(words)?;
                let neighbours = self.board.neighbours(self.heading_or_all(words));
                expect(words, "to", "own joined to edge")?;
                match (place, self.union(words)?) {
                    (Place::Fixed(a), Place::Fixed(b)) => {
                        Place::Fixed(flood(&neighbours, a, a & b))
                    }
                    (a, b) => Place::Joined(neighbours, Box::new([a, b])),
                }
            } else {
                return Ok(place);
            };
        }
    }

    /// The cells that pass the conditions after `where`.
    fn tested_cells(&self, words: &mut Words) -> Read<Place> {
        if self.permits & Permits::TESTING != 0 {
            return Err(words
                .field
                .fail("one where is within another; join their tests by \"and\""));
        }
        self.spend(words)?;
        let scope = self.permitting(Permits::IT | Permits::TESTING);
        scope.conditions_in(words, &mut 0).map(Place::Where)
    }

    fn union(&self, words: &mut Words) -> Read<Place> {
        let mut places = vec![self.required_term(words)?];
        while let Some(place) = self.term(words)? {
            places.push(place);
        }
        Ok(Place::union(places))
    }

    fn required_term(&self, words: &mut Words) -> Read<Place> {
        self.term(words)?.ok_or_else(|| self.not_a_place(words))
    }

    /// One name of some cells, if one is next.
    fn term(&self, words: &mut Words) -> Read<Option<Place>> {
        if self.depth == MAX_DEPTH {
            return Err(words.field.fail(format_args!(
                "it is too deep; keep to {MAX_DEPTH} places within each other"
            )));
        }
        Scope { depth: self.depth + 1, ..*self }.inner_term(words)
    }

    fn inner_term(&self, words: &mut Words) -> Read<Option<Place>> {
        let board = self.board;
        if ["of", "from"].contains(&words.peek_second())
            && let Some(headings) = self.heading(words)
        {
            self.spend(words)?;
            let longest = if words.take() == "of" { 1 } else { MAX_RAY };
            return Ok(Some(self.required_term(words)?.spread(board.reach(headings, longest))));
        } else if let Some(cells) = self.region(words)? {
            return Ok(Some(Place::Fixed(cells)));
        } else if JOINTS.contains(&words.peek()) {
            return Ok(None);
        } else if let Some(place) = self.named_place(words)? {
            return Ok(Some(place));
        } else if let Some(place) = self.pieces_or_line(words)? {
            return self.spend(words).map(|()| Some(place));
        } else if !BEGINNINGS.contains(&words.peek()) && !["(", "line"].contains(&words.peek()) {
            return Ok(None);
        }
        self.spend(words)?;
        Ok(Some(match &*words.take() {
            "(" => {
                let place = self.place_in(words)?;
                expect(words, ")", "beside (own in edge)").map(|()| place)?
            }
            "empty" => Place::Holding(EMPTY, ALL_KINDS),
            "beside" => self.required_term(words)?.spread(board.neighbours(board.headings)),
            "seen" => {
                let rays = board.rays(self.heading_or_all(words), MAX_RAY);
                expect(words, "from", "seen from last")?;
                Place::Seen(rays, Box::new(self.required_term(words)?))
            }
            "height" => Place::Height(words.within("height", 0, MAX_CELLS)? as u32),
            "last" => {
                self.notes.borrow_mut().mentions_last = true;
                Place::Last
            }
            "here" => self.permit(words, Permits::HERE, "here").map(|()| Place::Here)?,
            "it" => self.permit(words, Permits::IT, "it").map(|()| Place::It)?,
            "line" => self.permit(words, Permits::LINE, "line").map(|()| Place::Line)?,
            word => self.plight(words, word)?,
        }))
    }

    /// One of the `[places]`, if its name is next. It may use only those above it.
    fn named_place(&self, words: &mut Words) -> Read<Option<Place>> {
        let Some((table, count)) = self.places else { return Ok(None) };
        let Some(index) = table.fields().take(count).position(|field| field.key == words.peek())
        else {
            return Ok(None);
        };
        self.spend(words)?;
        let scope = Scope { places: Some((table, index)), ..*self };
        let place = table.read_by(self.player).read(&words.take(), |field| scope.place(field))?;
        Ok(Some(place.unwrap_or(Place::Fixed(Mask::NONE))))
    }

    /// Refuses any of the `[places]` that can't be read, or whose name already means something.
    pub(super) fn check_named_places(&self) -> Read<()> {
        let Some((table, _)) = self.places else { return Ok(()) };
        let notes = Default::default();
        for (index, field) in table.fields().enumerate() {
            let name = field.key;
            let is_word = |list: &[&str]| list.contains(&name);
            let others = [
                "center", "boxes", "sides", "layer", "line", "piece", "pieces", "reserve", "of",
                "from", "to",
            ];
            if !name.starts_with(char::is_alphabetic)
                || !name.chars().all(|it| it.is_alphabetic() || it == '_')
            {
                return Err(field.fail("a place's name has only letters and _"));
            } else if [&REGIONS[..], &BEGINNINGS, &JOINTS, &others].into_iter().any(is_word)
                || ["", "s", "es"]
                    .iter()
                    .filter_map(|it| name.strip_suffix(it))
                    .any(|it| self.kinds_named(it) != 0)
            {
                return Err(field.fail("this word already has a meaning; choose another"));
            }
            for player in PLAYERS {
                let scope = Scope {
                    places: Some((table, index)),
                    player,
                    permits: !Permits::TESTING,
                    notes: &notes,
                    ..*self
                };
                table.read_by(player).read(name, |field| scope.place(field))?;
            }
        }
        Ok(())
    }

    /// The pieces that are `surrounded`, or else `attacked`.
    pub(super) fn plight(&self, words: &Words, word: &str) -> Read<Place> {
        if word == "surrounded" {
            return Ok(Place::Surrounded(self.board.neighbours(self.board.headings)));
        }
        self.permit(words, Permits::FORESIGHT, "attacked").map(|()| Place::Attacked)
    }

    /// Words such as `enemy`, `kings`, `any pieces` or `own line of 3`, if they are next.
    fn pieces_or_line(&self, words: &mut Words) -> Read<Option<Place>> {
        let whose = self.whose(words);
        if words.peek_second() == "of" && words.skip("line") {
            words.take();
            let pieces = Place::Holding(whose.unwrap_or(self.usual_owner(ALL_KINDS)), ALL_KINDS);
            return Ok(Some(Place::Lines(self.lines_in(words)?, Box::new(pieces))));
        }
        let kinds = self.kinds_in(words);
        let holding = |kinds| Place::Holding(whose.unwrap_or(self.usual_owner(kinds)), kinds);
        Ok(kinds.or(whose.map(|_| ALL_KINDS)).map(holding))
    }

    /// A word such as `enemy`, if one is next and is not the name of a piece.
    pub(super) fn whose(&self, words: &mut Words) -> Option<Contents> {
        let owners = [("own", OWN), ("enemy", ENEMY), ("neutral", NEUTRAL), ("any", ANYBODY)];
        let is_kind = self.kinds_named(words.peek()) != 0;
        owners.into_iter().find(|(word, _)| !is_kind && words.skip(word)).map(|owner| owner.1)
    }

    /// `pieces`, or some kinds by their name, its plural or a trait, if that is next.
    pub(super) fn kinds_in(&self, words: &mut Words) -> Option<Kinds> {
        let singular = |ending| words.peek().strip_suffix(ending);
        let mut named =
            ["", "s", "es"].into_iter().filter_map(singular).map(|it| self.kinds_named(it));
        let all = ["pieces", "piece"].contains(&words.peek()).then_some(ALL_KINDS);
        let kinds =
            all.filter(|_| words.peek() == "pieces").or(named.find(|&kinds| kinds != 0)).or(all)?;
        words.take();
        Some(kinds)
    }

    /// The lines that `3` or `3 orthogonal` names, after `line of`.
    pub(super) fn lines_in(&self, words: &mut Words) -> Read<Vec<Mask>> {
        let length = words.within("length", 1, MAX_SIDE)?;
        let is_named = ["orthogonal", "diagonal"].contains(&words.peek());
        let headings = if is_named { self.heading_or_all(words) } else { self.board.headings };
        Ok(self.board.runs(headings, length))
    }

    /// The direction that is next, or else those of the board.
    pub(super) fn heading_or_all(&self, words: &mut Words) -> Headings {
        self.heading(words).unwrap_or(self.board.headings)
    }

    fn not_a_place(&self, words: &Words) -> BadInput {
        if words.peek() == "-" {
            return words.expected("a place", "write a block of cells with a colon, as in a1:c2");
        }
        let pieces =
            self.kinds.iter().filter(|kind| kind.traits.is_empty()).map(|kind| &*kind.name);
        let named = self
            .places
            .iter()
            .flat_map(|(table, count)| table.fields().take(*count))
            .map(|it| it.key);
        let names = named.chain(REGIONS).chain(BEGINNINGS).chain(pieces);
        words.not_among("a place", &names.chain(["or a cell such as a1"]).collect::<Vec<_>>())
    }
}

/// Passes over a word that must be next.
pub(super) fn expect(words: &mut Words, word: &str, example: &str) -> Read<()> {
    match words.skip(word) {
        true => Ok(()),
        false => Err(words.expected(&format!("{word:?}"), &format!("write it as in {example:?}"))),
    }
}
