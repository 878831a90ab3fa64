//! Builds a graph as its JSON is parsed. No tree of values is made, so memory stays modest, the
//! order of moves is kept, and a repeated name is seen.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;
use zermelo_core::text::unmarked;
use zermelo_core::{BadInput, Player, Score, Span, quoted, refuse};

use super::names::Names;
use super::{Edge, Graph, Vertex, score};

pub fn read(text: &str) -> Result<Graph, BadInput> {
    if u32::try_from(text.len()).is_err() {
        refuse!("a graph file must be smaller than 4 GiB");
    }
    let text = unmarked(text);
    let reader = Reader::run(text, None)?;
    if let Some(missing) = reader.vertices.iter().position(Option::is_none) {
        // Only the end of the file shows that it is missing. A second pass finds its mention.
        drop(reader);
        return Err(Reader::run(text, Some(missing as u32))
            .err()
            .unwrap_or_else(|| BadInput::new("a position is missing".into())));
    }
    let Reader { start, vertices, edges, names, labels, .. } = reader;
    Ok(Graph::new(start, vertices.into_iter().flatten().collect(), edges, names, labels))
}

#[derive(Default)]
struct Reader<'t> {
    start: u32,
    /// By the number of the name. A position that has only been mentioned is `None`.
    vertices: Vec<Option<Vertex>>,
    edges: Vec<Edge>,
    names: Names,
    labels: Names,
    /// The last position that used each label.
    users: Vec<Option<u32>>,
    /// A position that the file is known to lack.
    missing: Option<u32>,
    /// The position being read, for errors.
    position: Option<u32>,
    /// The text at fault, where the parser's own place would be past it.
    culprit: Option<&'t str>,
}

impl<'t> Reader<'t> {
    fn run(text: &'t str, missing: Option<u32>) -> Result<Reader<'t>, BadInput> {
        let mut reader = Reader { missing, ..Reader::default() };
        let mut json = serde_json::Deserializer::from_str(text);
        match Object(&mut reader, Part::File).deserialize(&mut json).and_then(|()| json.end()) {
            Ok(()) => Ok(reader),
            Err(error) => Err(reader.explain(text, &error)),
        }
    }

    /// Puts the line, the column in characters and the position before the cause.
    fn explain(&self, text: &str, error: &serde_json::Error) -> BadInput {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let suffix = format!(" at line {line} column {column}");
        let mut cause = BadInput::new(message.strip_suffix(&suffix).unwrap_or(&message).into());
        if !error.is_data() {
            cause = cause.at("invalid JSON");
        }
        if let Some(position) = self.position {
            cause = cause.at(format_args!("position {}", quoted(self.names.name(position))));
        }
        let offset = match self.culprit {
            Some(culprit) => culprit.as_ptr().addr() - text.as_ptr().addr(),
            None => {
                let lines = text.split_inclusive('\n').take(line.saturating_sub(1));
                lines.map(str::len).sum::<usize>() + column.saturating_sub(1)
            }
        };
        cause.located(Span::of(text, offset..offset + self.culprit.map_or(0, str::len)))
    }

    /// The number of a position, unless it is the one known to be missing.
    fn mention(&mut self, name: &str) -> Option<u32> {
        let number = self.names.number(name);
        self.vertices.resize(self.names.len(), None);
        (self.missing != Some(number)).then_some(number)
    }

    fn file<A: MapAccess<'t>>(&mut self, mut map: A) -> Result<(), A::Error> {
        let mut keys = Keys::new(["start", "positions"]);
        while let Some(key) = map.next_key_seed(Text("a key", |key: &str| keys.take(key)))? {
            if key == "positions" {
                map.next_value_seed(Object(self, Part::Positions))?;
                continue;
            }
            self.start = map.next_value_seed(Text("the start's name", |name: &str| {
                let Some(start) = self.mention(name) else {
                    refuse!("the start, {}, is not among the positions", quoted(name));
                };
                Ok(start)
            }))?;
        }
        match keys.seen {
            [false, _] => Err(Error::custom("\"start\" is missing: name the first position")),
            [_, false] => Err(Error::custom("\"positions\" is missing")),
            _ => Ok(()),
        }
    }

    fn positions<A: MapAccess<'t>>(&mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(number) = map.next_key_seed(Text("a name", |name: &str| {
            match self.mention(name).filter(|&number| self.vertices[number as usize].is_none()) {
                Some(number) => Ok(number),
                None => refuse!("position {} is repeated: give each its own name", quoted(name)),
            }
        }))? {
            self.position = Some(number);
            map.next_value_seed(Object(self, Part::Position(number)))?;
            self.position = None;
        }
        Ok(())
    }

    fn position<A: MapAccess<'t>>(&mut self, number: u32, mut map: A) -> Result<(), A::Error> {
        let mut keys = Keys::new(["turn", "moves", "score"]);
        let (mut turn, mut score, first) = (None, None, self.edges.len() as u32);
        while let Some(key) = map.next_key_seed(Text("a key", |key: &str| keys.take(key)))? {
            match key {
                "turn" => {
                    turn = Some(map.next_value_seed(Text("\"first\" or \"second\"", read_turn))?);
                }
                "moves" => map.next_value_seed(Object(self, Part::Moves(number)))?,
                _ => {
                    let json = map.next_value::<&RawValue>()?.get();
                    let read = score::read(json).inspect_err(|_| self.culprit = Some(json));
                    score = Some(read.map_err(Error::custom)?);
                }
            }
        }
        let vertex = vertex(turn, first..self.edges.len() as u32, score);
        self.vertices[number as usize] = Some(vertex.map_err(Error::custom)?);
        Ok(())
    }

    fn moves<A: MapAccess<'t>>(&mut self, position: u32, mut map: A) -> Result<(), A::Error> {
        while let Some(label) = map.next_key_seed(Text("a label", |text: &str| {
            let label = self.labels.number(text);
            self.users.resize(self.labels.len(), None);
            if self.users[label as usize].replace(position) == Some(position) {
                refuse!("move {} is repeated: give each its own label", quoted(text));
            }
            Ok(label)
        }))? {
            let target = map.next_value_seed(Text("a position's name", |name: &str| {
                let Some(target) = self.mention(name) else {
                    let (label, name) = (quoted(self.labels.name(label)), quoted(name));
                    refuse!("move {label} leads to {name}, which is not among the positions");
                };
                Ok(target)
            }))?;
            self.edges.push(Edge { label, target });
        }
        Ok(())
    }
}

fn read_turn(text: &str) -> Result<Player, BadInput> {
    match text {
        "first" => Ok(Player::First),
        "second" => Ok(Player::Second),
        _ => refuse!("the turn must be \"first\" or \"second\", not {}", quoted(text)),
    }
}

fn vertex(
    turn: Option<Player>,
    moves: Range<u32>,
    score: Option<Score>,
) -> Result<Vertex, BadInput> {
    match (turn, moves.is_empty(), score) {
        (_, true, Some(score)) => Ok(Vertex::Leaf(score)),
        (_, true, None) => refuse!("it is a dead end: give it moves or a score"),
        (_, false, Some(_)) => refuse!("it has both moves and a score: only a leaf has a score"),
        (Some(turn), false, None) => Ok(Vertex::Inner(turn, moves)),
        (None, false, None) => refuse!("\"turn\" is missing: say \"first\" or \"second\""),
    }
}

/// The keys that an object may have, once each.
struct Keys<const N: usize> {
    known: [&'static str; N],
    seen: [bool; N],
}

impl<const N: usize> Keys<N> {
    fn new(known: [&'static str; N]) -> Self {
        Keys { known, seen: [false; N] }
    }

    fn take(&mut self, key: &str) -> Result<&'static str, BadInput> {
        let Some(index) = self.known.iter().position(|&known| known == key) else {
            let known = self.known.map(quoted).join(", ");
            refuse!("unknown key {}: the keys here are {known}", quoted(key));
        };
        if std::mem::replace(&mut self.seen[index], true) {
            refuse!("the key {} is repeated", quoted(key));
        }
        Ok(self.known[index])
    }
}

#[derive(Clone, Copy)]
enum Part {
    File,
    Positions,
    Position(u32),
    Moves(u32),
}

/// Hands a JSON object to the method of the reader for that part of the file.
struct Object<'r, 't>(&'r mut Reader<'t>, Part);

impl<'t> DeserializeSeed<'t> for Object<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'t> Visitor<'t> for Object<'_, 't> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.1 {
            Part::File => "an object with \"start\" and \"positions\"",
            Part::Positions => "an object from names to positions",
            Part::Position(_) => "an object with \"turn\" and \"moves\", or with \"score\"",
            Part::Moves(_) => "an object from labels to positions' names",
        })
    }

    fn visit_map<A: MapAccess<'t>>(self, map: A) -> Result<(), A::Error> {
        match self.1 {
            Part::File => self.0.file(map),
            Part::Positions => self.0.positions(map),
            Part::Position(number) => self.0.position(number, map),
            Part::Moves(number) => self.0.moves(number, map),
        }
    }
}

/// Hands a JSON string, of which this is expected, to a function. Its errors get the string's place.
struct Text<F>(&'static str, F);

impl<'t, T, F: FnOnce(&str) -> Result<T, BadInput>> DeserializeSeed<'t> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'t>>(self, json: D) -> Result<T, D::Error> {
        json.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, BadInput>> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, as a string", self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (self.1)(text).map_err(E::custom)
    }
}
