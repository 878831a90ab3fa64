//! SGF's trees, nodes and properties. The crate `sgf-parse` reads them too, but its errors don't
//! say where they are.
//!
//! Nothing is copied: a node is a range of the file's text, and its properties are read from there
//! when they are wanted. So a file takes no more memory than its text, whatever it holds.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use zermelo_core::text::is_blank;
use zermelo_core::{BadInput, Span, refuse};

/// The most nodes in a main line.
const MAX_NODES: usize = 10_000;

/// The most letters of a property's name that count.
const MAX_NAME: usize = 40;

/// The bytes of a node in the file's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node(pub Range<usize>);

impl Node {
    /// Its line.
    pub fn span(&self, text: &str) -> Span {
        Span::of(text, self.0.clone()).whole_line()
    }

    pub fn properties<'t>(&self, text: &'t str) -> impl Iterator<Item = Property<'t>> + use<'t> {
        let mut reader = Reader { text: &text[..self.0.end], at: self.0.start };
        reader.skip(';');
        std::iter::from_fn(move || reader.peek().and_then(|_| reader.property().ok()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Property<'t> {
    pub name: Cow<'t, str>,
    /// The file's text, as far as the property's end.
    text: &'t str,
    start: usize,
    values_start: usize,
}

impl<'t> Property<'t> {
    pub fn error(&self, cause: impl Display) -> BadInput {
        Span::of(self.text, self.start..self.text.len())
            .error(format_args!("{}: {cause}", self.name))
    }

    /// Each value, without its escapes.
    pub fn values(&self) -> impl Iterator<Item = Cow<'t, str>> + use<'t> {
        let mut reader = Reader { text: self.text, at: self.values_start };
        std::iter::from_fn(move || reader.peek().and_then(|_| reader.value()).map(unescaped))
    }

    /// The first value, without the spaces around it.
    pub fn value(&self) -> String {
        self.values().next().unwrap_or_default().trim().to_owned()
    }
}

/// A `\` keeps the letter after it, unless that is a line break, which it removes.
fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains(['\\', '\r']) {
        return value.into();
    }
    let (mut plain, mut letters) = (String::new(), value.chars().peekable());
    let mut next = || {
        let letter = letters.next()?;
        letters.next_if(|&next| (letter, next) == ('\r', '\n'));
        Some(if letter == '\r' { '\n' } else { letter })
    };
    while let Some(letter) = next() {
        plain.extend(if letter == '\\' { next().filter(|&it| it != '\n') } else { Some(letter) });
    }
    plain.into()
}

/// Where the first game begins. Mail headers and the like may come before it, and some servers
/// leave out the first semicolon.
pub fn start(text: &str) -> Option<usize> {
    let opens_a_game = |&at: &usize| {
        let rest = text[at + 1..].trim_start();
        let after_name = rest.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        rest.starts_with(';') || after_name.len() < rest.len() && after_name.starts_with('[')
    };
    text.match_indices('(').map(|(at, _)| at).find(opens_a_game)
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Reader<'t> {
    /// The next letter that is not a space.
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start_matches(is_blank);
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn skip(&mut self, letter: char) {
        if self.peek() == Some(letter) {
            self.at += letter.len_utf8();
        }
    }

    fn span(&self) -> Span {
        Span::of(self.text, self.at..self.at)
    }

    fn property(&mut self) -> Result<Property<'t>, BadInput> {
        let start = self.at;
        self.at += self.text[start..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (name, values_start) = (name(&self.text[start..self.at]), self.at);
        let mut property = Property { name, text: &self.text[..self.at], start, values_start };
        while self.peek() == Some('[') {
            let unclosed = || property.error("the file ends before the `]` that closes its value");
            self.value().ok_or_else(unclosed)?;
            property.text = &self.text[..self.at];
        }
        if property.text.len() == values_start {
            return Err(property.error("a property needs a value in square brackets"));
        }
        Ok(property)
    }

    /// What stands between the `[` that is next and its `]`.
    fn value(&mut self) -> Option<&'t str> {
        let (rest, mut is_escaped) = (&self.text[self.at + 1..], false);
        let length = rest.bytes().position(|byte| {
            let closes = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        })?;
        self.at += length + 2;
        Some(&rest[..length])
    }

    /// Whether the `(` that is next begins a game: its first node has what only a root may have.
    fn is_at_root(mut self) -> bool {
        self.skip('(');
        self.skip(';');
        let mut properties = std::iter::from_fn(|| {
            self.peek().filter(char::is_ascii_alphabetic).and_then(|_| self.property().ok())
        });
        properties.any(|property| matches!(&*property.name, "GM" | "FF" | "SZ" | "PB" | "PW"))
    }
}

/// Old files spell names out, as in `AddBlack`; only the capitals count.
fn name(written: &str) -> Cow<'_, str> {
    if written.len() <= MAX_NAME && !written.contains(|letter: char| letter.is_ascii_lowercase()) {
        return written.into();
    }
    let has_capitals = written.contains(|letter: char| letter.is_ascii_uppercase());
    let letters = written.chars().filter(|letter| !(has_capitals && letter.is_ascii_lowercase()));
    letters.take(MAX_NAME).map(|letter| letter.to_ascii_uppercase()).collect()
}

/// The nodes of the first game, taking the first of each set of variations. The others are checked
/// and dropped. Some collections leave out each game's last `)`, so a game also ends with the file,
/// or where another begins.
pub fn main_line(text: &str, start: usize) -> Result<Vec<Node>, BadInput> {
    let mut reader = Reader { text, at: start };
    let (mut nodes, mut depth, mut on_main_line) = (Vec::<Node>::new(), 0_usize, true);
    let (mut has_stones, mut is_new_tree) = (false, false);
    loop {
        let letter = match reader.peek() {
            None if depth == 1 => return Ok(nodes),
            None => {
                refuse!(at reader.span(), "the file ends before the `)` that closes a variation")
            }
            Some('(') if depth == 1 && has_stones && reader.is_at_root() => return Ok(nodes),
            Some(letter) => letter,
        };
        // A tree's first node may lack its `;`.
        if on_main_line && (letter == ';' || std::mem::take(&mut is_new_tree) && letter != '(') {
            if nodes.len() == MAX_NODES {
                refuse!(at reader.span(), "the game has over {MAX_NODES} nodes");
            }
            nodes.push(Node(reader.at..reader.at));
        }
        match letter {
            ';' => {}
            '(' => depth += 1,
            ')' if depth == 1 => return Ok(nodes),
            ')' => (depth, on_main_line) = (depth - 1, false),
            _ if letter.is_ascii_alphabetic() => {
                let property = reader.property()?;
                has_stones |= matches!(&*property.name, "B" | "W" | "AB" | "AW");
                if let Some(Node(bytes)) = nodes.last_mut().filter(|_| on_main_line) {
                    bytes.end = property.text.len();
                }
                continue;
            }
            _ => refuse!(
                at reader.span(),
                "expected a property, `;`, `(` or `)`, but found {letter:?}"
            ),
        }
        reader.at += 1;
        is_new_tree = letter == '(';
    }
}
