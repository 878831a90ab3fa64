//! SGF's trees, nodes and properties. The crate `sgf-parse` reads them too, but its errors don't
//! say where they are.

use std::iter::Peekable;
use std::str::Chars;

/// The most nodes in a main line.
const MAX_LINE: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub line: usize,
    pub properties: Vec<Property>,
}

#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub line: usize,
    pub column: usize,
    pub name: String,
    pub values: Vec<String>,
}

impl Property {
    pub fn error(&self, cause: &str) -> String {
        format!("line {}, column {}: {}: {cause}", self.line, self.column, self.name)
    }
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

struct Reader<'a> {
    letters: Peekable<Chars<'a>>,
    line: usize,
    column: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<char> {
        let letter = self.letters.next()?;
        (self.line, self.column) =
            if letter == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        Some(letter)
    }

    /// The next letter that is not a space.
    fn peek(&mut self) -> Option<char> {
        while self.letters.peek()?.is_whitespace() {
            self.next();
        }
        self.letters.peek().copied()
    }

    fn error(&self, cause: &str) -> String {
        format!("line {}, column {}: {cause}", self.line, self.column)
    }

    fn property(&mut self) -> Result<Property, String> {
        let (line, column) = (self.line, self.column);
        let mut name = String::new();
        while self.letters.peek().is_some_and(char::is_ascii_alphanumeric) {
            name.extend(self.next());
        }
        // Old files spell names out, as in `AddBlack`; only the capitals count.
        if name.contains(|letter: char| letter.is_ascii_uppercase()) {
            name.retain(|letter| !letter.is_ascii_lowercase());
        }
        name = name.chars().take(40).collect::<String>().to_ascii_uppercase();
        let mut property = Property { line, column, name, values: Vec::new() };
        while self.peek() == Some('[') {
            self.next();
            let unclosed = || property.error("the file ends before the `]` that closes its value");
            property.values.push(self.value().ok_or_else(unclosed)?);
        }
        if property.values.is_empty() {
            return Err(property.error("a property needs a value in square brackets"));
        }
        Ok(property)
    }

    fn value(&mut self) -> Option<String> {
        let mut value = String::new();
        loop {
            match self.next()? {
                ']' => return Some(value),
                '\\' => value.extend(Some(self.next()?).filter(|&letter| letter != '\n')),
                letter => value.push(letter),
            }
        }
    }
}

/// The nodes of the first game, taking the first of each set of variations. The others are checked
/// and dropped.
pub fn main_line(text: &str, start: usize) -> Result<Vec<Node>, String> {
    let mut reader = Reader { letters: text.chars().peekable(), line: 1, column: 1 };
    for _ in text[..start].chars() {
        reader.next();
    }
    let (mut nodes, mut depth, mut on_main_line) = (Vec::<Node>::new(), 0_usize, true);
    loop {
        let Some(letter) = reader.peek() else {
            return Err(reader.error("the file ends before the `)` that closes the game"));
        };
        if on_main_line && (letter == ';' || nodes.is_empty() && letter != '(') {
            if nodes.len() == MAX_LINE {
                return Err(reader.error(&format!("the game has over {MAX_LINE} nodes")));
            }
            nodes.push(Node { line: reader.line, properties: Vec::new() });
        }
        match letter {
            ';' => {}
            '(' => depth += 1,
            ')' if depth == 1 => return Ok(nodes),
            ')' => (depth, on_main_line) = (depth - 1, false),
            _ if letter.is_ascii_alphabetic() => {
                let property = reader.property()?;
                if let Some(node) = nodes.last_mut().filter(|_| on_main_line) {
                    node.properties.push(property);
                }
                continue;
            }
            _ => {
                let cause = format!("expected a property, `;`, `(` or `)`, but found {letter:?}");
                return Err(reader.error(&cause));
            }
        }
        reader.next();
    }
}
