//! Divides a file of PGN or PDN into its games.
//!
//! A game ends at its result (PGN §8.2.6), wherever its lines are broken. Where a result is missing,
//! it ends at the next game's tags. The same file may hold positions and plain move lists, one to a
//! line: a game with no tags goes on past its line only if its moves are numbered.

use std::io;

use zermelo_core::BadInput;
use zermelo_core::text::{Divider, FileKind, Line, Lines, Record};

use super::tokens::{Dialect, Kind, Token, Tokens};

/// The most bytes in a game, with its comments, and in a line.
const MAX_GAME_BYTES: usize = 1 << 20;

pub struct GameDivider {
    dialect: Dialect,
    kind: FileKind,
    /// Whether a line is a position, and so a record by itself.
    is_position: fn(&str) -> bool,
    /// A line end, and then the lines in hand, each with its own.
    text: String,
    /// How much of `text` has been used.
    at: usize,
    /// The number of the last line in `text`.
    last_line: u64,
    /// While the rest of a refused game is passed over: whether that is still among its tags.
    skipping: Option<bool>,
}

/// What has been read of one game.
#[derive(Default)]
struct Game {
    /// The line on which it starts, once it has a token.
    line: Option<u64>,
    /// Its bytes in the divider's text.
    start: usize,
    end: usize,
    /// In lower case.
    tags: Vec<String>,
    has_body: bool,
    /// How many variations are open.
    depth: usize,
    /// Those of the main line.
    moves: usize,
    /// The first and the latest move number, and how many moves stand under the latest.
    numbers: Option<(u32, u32)>,
    under_number: usize,
    /// The number that it begins with, if it has no tags.
    opening_number: Option<u32>,
    /// The line ends since its last token, or 2 after a `*` that may have been meant as its end.
    breaks: usize,
}

impl Game {
    /// Whether it is a plain move list, which ends with its line.
    fn is_plain_list(&self) -> bool {
        self.line.is_some() && self.tags.is_empty() && self.numbers.is_none() && self.moves > 0
    }

    /// Whether a token belongs to the next game, although this one has had no result. `rest` are
    /// the tokens after it.
    fn ends_before(&self, kind: Kind, rest: Tokens) -> bool {
        match kind {
            Kind::Tag { name, .. } if !self.has_body => {
                let name = name.to_lowercase();
                self.tags.contains(&name) && (self.breaks > 1 || name == "event" || name == "fen")
            }
            Kind::Tag { .. } => true,
            Kind::BadTag | Kind::Unclosed(']') => self.has_body && self.breaks > 0,
            _ if self.depth > 0 || self.breaks == 0 || self.moves == 0 => false,
            Kind::Number { number, dots } => {
                let (first, latest) = self.numbers.unwrap_or((1, 1));
                let is_tagged = !self.tags.is_empty();
                let is_reply =
                    number == latest && self.under_number == 1 && (dots > 1 || is_tagged);
                number <= first && !is_reply && (!is_tagged || self.breaks > 1)
            }
            // A plain list may follow a numbered one. It has more moves than the number has room for.
            Kind::Move(_) if self.tags.is_empty() && self.under_number <= 2 => {
                let mut moves = self.under_number + 1;
                for token in rest.take_while(|token| token.kind != Kind::LineEnd) {
                    match token.kind {
                        Kind::Move(_) => moves += 1,
                        Kind::Annotation | Kind::Comment | Kind::Star => {}
                        _ => return false,
                    }
                }
                moves > 2
            }
            _ => false,
        }
    }

    fn add(&mut self, kind: Kind) {
        self.breaks = if kind == Kind::Star { 2 } else { 0 };
        match kind {
            Kind::Tag { name, .. } => return self.add_tag(name),
            Kind::BadTag if !self.has_body => return self.add_tag(""),
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            _ if self.depth > 0 => {}
            Kind::Number { number, dots } => {
                if !self.has_body && self.tags.is_empty() {
                    self.opening_number = Some(number);
                }
                self.numbers = Some((self.numbers.map_or(number, |(first, _)| first), number));
                self.under_number = usize::from(dots > 1);
            }
            Kind::Move(_) => {
                self.moves += 1;
                self.under_number += 1;
            }
            _ => {}
        }
        self.has_body = true;
    }

    fn add_tag(&mut self, name: &str) {
        // A repeat is looked for among the first tags alone, so that many take no more than their time.
        const MAX_TAGS: usize = 200;
        if self.tags.len() < MAX_TAGS {
            self.tags.push(name.to_lowercase());
        }
    }
}

impl GameDivider {
    pub fn new(dialect: Dialect, kind: FileKind, is_position: fn(&str) -> bool) -> GameDivider {
        let text = "\n".into();
        GameDivider { dialect, kind, is_position, text, at: 1, last_line: 0, skipping: None }
    }

    fn tokens(&self, at: usize) -> Tokens<'_> {
        Tokens { text: &self.text, at, dialect: self.dialect }
    }

    /// The number of the line in which a byte of the text lies.
    fn line_at(&self, at: usize) -> u64 {
        self.last_line + 1 - self.text[at..].matches('\n').count() as u64
    }

    fn begins_line(&self, at: usize) -> bool {
        self.text[..at].ends_with('\n')
    }

    fn forget_text(&mut self) {
        self.text.truncate(1);
        self.at = 1;
    }

    /// Reads lines up to one that has `closer`, or else one line. Returns false if there were no
    /// more. If the game can't be held, the inner error is its record.
    fn read_on(
        &mut self,
        lines: &mut Lines,
        game: &Game,
        closer: Option<char>,
    ) -> io::Result<Result<bool, Record>> {
        let mut has_read = false;
        while let Some(line) = lines.read_up_to(MAX_GAME_BYTES)? {
            self.last_line = line.number;
            let is_tag = line.text.trim_start().starts_with('[');
            if self.skipping.is_some_and(|in_tags| in_tags || !is_tag) {
                self.skipping = Some(is_tag);
                continue;
            }
            self.skipping = None;
            let is_too_long = self.text.len() + line.text.len() > game.start + MAX_GAME_BYTES;
            let checked = line.check().and_then(|()| match is_too_long {
                true => Err(BadInput::new(format!(
                    "the game is longer than {MAX_GAME_BYTES} bytes; is a comment never closed?"
                ))),
                false => Ok(()),
            });
            if let Err(cause) = checked {
                let start = self.text[game.start..].trim_start();
                let start = if start.is_empty() { &line.text } else { start };
                let input = Line { text: start.into(), too_long: true, ..line }.echo();
                let is_whole_game = is_tag || closer.is_some() || !game.tags.is_empty();
                self.skipping = is_whole_game.then_some(is_tag);
                self.forget_text();
                let line = game.line.unwrap_or(self.last_line);
                return Ok(Err(Record { line, input, content: Err(cause) }));
            }
            self.text.extend([&line.text, "\n"]);
            has_read = true;
            if closer.is_none_or(|closer| line.text.contains(closer)) {
                break;
            }
        }
        Ok(Ok(has_read))
    }

    /// The line that is about to be read, if it is a position.
    fn position_ahead(&self, game: &Game) -> Option<Line> {
        let begins_line = self.begins_line(self.at) && game.depth == 0;
        let text = begins_line.then(|| self.text[self.at..].lines().next()).flatten()?;
        (self.is_position)(text.trim_start()).then(|| Line {
            number: self.line_at(self.at),
            text: text.into(),
            too_long: false,
        })
    }

    fn record(&self, game: &Game) -> Option<Record> {
        let line = game.line?;
        let input = self.text[game.start..game.end].trim().to_owned();
        let content = match game.opening_number {
            Some(number @ 2..) if self.kind == FileKind::Batch => Err(BadInput::new(format!(
                "the moves begin at number {number}, but no FEN tag gives their position"
            ))),
            _ => Ok(input.clone()),
        };
        Some(Record { line, input, content })
    }
}

impl Divider for GameDivider {
    fn next_record(&mut self, lines: &mut Lines) -> io::Result<Option<Record>> {
        let (mut game, mut has_more) = (Game { start: self.at, ..Game::default() }, true);
        loop {
            if let Some(line) = self.position_ahead(&game) {
                if game.line.is_some() {
                    return Ok(self.record(&game));
                }
                self.at += line.text.len();
                return Ok(Record::of_line(&line));
            }
            let token = self.tokens(self.at).next();
            let closer = match token.map(|token| token.kind) {
                None if !has_more => return Ok(self.record(&game)),
                None => Some(None),
                // A tag that is broken shows in the next line.
                Some(Kind::Unclosed(closer)) if has_more && !game.is_plain_list() => {
                    Some(Some(closer).filter(|&closer| closer != ']'))
                }
                Some(_) => None,
            };
            if let Some(closer) = closer {
                if token.is_none() && game.line.is_none() {
                    self.forget_text();
                    game.start = self.at;
                }
                match self.read_on(lines, &game, closer)? {
                    Ok(has_read) => has_more = has_read,
                    Err(refusal) => return Ok(Some(refusal)),
                }
                continue;
            }
            let Some(Token { kind, mut end, .. }) = token else { continue };
            match kind {
                Kind::LineEnd if game.is_plain_list() => return Ok(self.record(&game)),
                Kind::LineEnd if game.line.is_none() => game.start = end,
                Kind::LineEnd => game.breaks += 1,
                // A remark on a line of its own may be about what comes next.
                Kind::Comment if game.breaks > 0 => {}
                Kind::Comment => game.end = end,
                // A judgement may follow the last game's result.
                Kind::Annotation if game.line.is_none() && !self.begins_line(game.start) => {}
                _ if game.line.is_some() && game.ends_before(kind, self.tokens(end)) => {
                    return Ok(self.record(&game));
                }
                _ => {
                    game.line = game.line.or_else(|| Some(self.line_at(game.start)));
                    game.add(kind);
                    let is_last = match kind {
                        Kind::Result => game.depth == 0,
                        kind => matches!(kind, Kind::Unclosed(_)),
                    };
                    if is_last && self.text[end..].trim_start_matches(' ').starts_with(';') {
                        end = self.tokens(end).next().map_or(end, |remark| remark.end);
                    }
                    game.end = end;
                    if is_last {
                        self.at = end;
                        return Ok(self.record(&game));
                    }
                }
            }
            self.at = end;
        }
    }
}
