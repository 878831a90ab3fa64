//! The tokens of PGN (its standard, §7) and of PDN (version 3.0's reading grammar).

use zermelo_core::text::is_blank;

/// Which of the two grammars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Pgn,
    Pdn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'t> {
    LineEnd,
    /// `{…}`, or the rest of a line after `;`, `%`, or a `#` that begins it.
    Comment,
    /// `[Name "value"]`, with the value's escapes left in.
    Tag {
        name: &'t str,
        value: &'t str,
    },
    /// A line that begins like a tag, and is none.
    BadTag,
    /// PDN's `/FEN "…"/`, without the slashes.
    Setup(&'t str),
    /// `12.`, or `12...` before the second player's move. PGN's may have no dot.
    Number {
        number: u32,
        dots: usize,
    },
    /// A move, or anything else that the game will refuse as one.
    Move(&'t str),
    /// `!?`, `$2`, `+-` and the like.
    Annotation,
    /// A `*` that touches a move, with which older PDN marks a forced move.
    Star,
    Open,
    Close,
    /// `1-0`, `*` and the like, which end a game.
    Result,
    /// A comment, a tag or a setup that the text ends within. It lacks this character.
    Unclosed(char),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind<'t>,
    /// Its bytes in the text.
    pub start: usize,
    pub end: usize,
}

/// The results that both grammars have, and those that only PDN has.
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "1/2", "½-½"];
const PDN_RESULTS: [&str; 4] = ["2-0", "0-2", "1-1", "0-0"];

/// What annotators write after a move, for who stands better and why.
const JUDGEMENTS: &str = "+-−–=/#~±∓⩲⩱∞□→↑⇆⊕⨀‼⁇⁈⁉";

/// The tokens of a text, from a byte of it on.
pub struct Tokens<'t> {
    pub text: &'t str,
    pub at: usize,
    pub dialect: Dialect,
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let rest =
            self.text[self.at..].trim_start_matches(|letter| is_gap(letter) && !is_end(letter));
        let start = self.text.len() - rest.len();
        let (first, previous) = (rest.chars().next()?, self.text[..start].chars().next_back());
        let is_pdn = self.dialect == Dialect::Pdn;
        let (kind, length) = match first {
            '\n' | '\r' => (Kind::LineEnd, 1),
            ';' | '%' => (Kind::Comment, line_length(rest)),
            '#' if previous.is_some_and(is_end) => (Kind::Comment, line_length(rest)),
            '{' => match rest.find('}') {
                Some(end) => (Kind::Comment, end + 1),
                None => (Kind::Unclosed('}'), rest.len()),
            },
            '/' if is_pdn => match rest[1..].split_once('/') {
                Some((command, _)) => (Kind::Setup(command), command.len() + 2),
                None => (Kind::Unclosed('/'), rest.len()),
            },
            '[' => tag(rest),
            '(' => (Kind::Open, 1),
            ')' => (Kind::Close, 1),
            '*' if rest[1..].trim_start().starts_with("1.")
                && !rest[1..].trim_start().starts_with("1..") =>
            {
                (Kind::Result, 1)
            }
            '*' if is_pdn && previous.is_some_and(|it| is_digit(it) || "!?".contains(it)) => {
                (Kind::Star, 1)
            }
            '*' => (Kind::Result, 1),
            '$' if rest[1..].starts_with(is_digit) => {
                (Kind::Annotation, 1 + run(&rest[1..], is_digit))
            }
            '!' | '?' | '.' | '…' => {
                (Kind::Annotation, run(rest, |letter| "!?.…".contains(letter)))
            }
            _ => number(rest, self.dialect).unwrap_or_else(|| word(rest, self.dialect)),
        };
        self.at = start + length;
        Some(Token { kind, start, end: self.at })
    }
}

fn is_gap(letter: char) -> bool {
    is_blank(letter) || letter == ','
}

fn is_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r')
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// Whether a character ends a word with no space before it.
fn is_delimiter(letter: char) -> bool {
    is_gap(letter) || "[{();%$*!?".contains(letter)
}

/// How many bytes at the start of `text` belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn line_length(text: &str) -> usize {
    run(text, |letter| !is_end(letter))
}

fn number(text: &str, dialect: Dialect) -> Option<(Kind<'static>, usize)> {
    let (digits, rest) = text.split_at(run(text, is_digit));
    let after = rest[..run(rest, |letter| ". \t…".contains(letter))].trim_end();
    let dots = after.matches('.').count() + 3 * after.matches('…').count();
    // Four digits with no dot are a move in numeric notation, which must not vanish.
    let stands_alone = digits.len() < 4 && rest.chars().next().is_none_or(is_delimiter);
    let number = digits.parse().ok()?;
    (dots > 0 || dialect == Dialect::Pgn && stands_alone)
        .then_some((Kind::Number { number, dots }, digits.len() + after.len()))
}

fn word(text: &str, dialect: Dialect) -> (Kind<'_>, usize) {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let plain = first + run(&text[first..], |letter| !is_delimiter(letter));
    let length = numeric_move(text).filter(|_| dialect == Dialect::Pdn).unwrap_or(plain);
    let word = &text[..length];
    let is_result = word.len() < 12 && word.starts_with(['0', '1', '2', '½']) && {
        let bare = word.replace(' ', "").replace('–', "-");
        RESULTS.contains(&&*bare) || dialect == Dialect::Pdn && PDN_RESULTS.contains(&&*bare)
    };
    let unjudged = word.trim_end_matches(|letter| JUDGEMENTS.contains(letter));
    let kind = match word {
        _ if is_result => Kind::Result,
        // A null move, or one that was not recorded.
        "-" | "--" => Kind::Move(word),
        "e.p." | "ep" | "N" | "TN" => Kind::Annotation,
        _ if unjudged.is_empty() => Kind::Annotation,
        _ if matches!(&word[unjudged.len()..], "+" | "#") => Kind::Move(word),
        _ => Kind::Move(unjudged),
    };
    (kind, length)
}

/// The length of a move such as `10x3x12`. PDN allows spaces within it, as in `4- 8`.
fn numeric_move(text: &str) -> Option<usize> {
    let mut end = Some(run(text, is_digit)).filter(|&digits| digits > 0)?;
    let first_square = end;
    while let Some(rest) = text[end..].trim_start().strip_prefix(['-', '–', 'x', 'X', '×', ':'])
        && let rest = rest.trim_start()
        && rest.starts_with(is_digit)
    {
        end = text.len() - rest.len() + run(rest, is_digit);
    }
    (end > first_square).then_some(end)
}

/// A tag's parts may be on several lines. Its value may hold quotes that are not escaped, as many
/// programs write them, so it ends at the first quote that a `]` follows.
fn tag(text: &str) -> (Kind<'_>, usize) {
    let inside = text[1..].trim_start();
    let (name, rest) =
        inside.split_at(run(inside, |it| it.is_alphanumeric() || "_+#=:-".contains(it)));
    let (rest, bad) = (rest.trim_start(), (Kind::BadTag, line_length(text)));
    let length_to = |after: &str| text.len() - after.len();
    if rest.is_empty() {
        return (Kind::Unclosed(']'), text.len());
    } else if name.is_empty() {
        return bad;
    }
    let Some(quoted) = rest.strip_prefix('"') else {
        return match rest[..line_length(rest)].split_once(']') {
            Some((value, _)) if !value.is_empty() && !value.contains('[') => {
                (Kind::Tag { name, value }, length_to(rest) + value.len() + 1)
            }
            _ => bad,
        };
    };
    let mut is_escaped = false;
    for (at, letter) in quoted.char_indices() {
        let after = &quoted[at + letter.len_utf8()..];
        if letter == '"'
            && let Some(after) = after.trim_start().strip_prefix(']')
            && (!is_escaped || after.chars().next().is_none_or(is_end))
        {
            return (Kind::Tag { name, value: &quoted[..at] }, length_to(after));
        } else if letter == '\n' && after.trim_start_matches(' ').starts_with(['[', '\n', '\r']) {
            return bad;
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    (Kind::Unclosed(']'), text.len())
}
