//! Text diagrams: rows of `X`, `O` and `.`, with or without spaces, coordinates or the frame that
//! Sensei's Library draws, and settings such as `komi: 6.5`.

use zermelo_core::text::{TextFormat, is_blank};
use zermelo_core::{BadInput, Span, quoted, refuse};

use super::komi::komi;
use super::syntax::Node;
use crate::Colour::{self, Black, White};
use crate::record::Step;
use crate::{Board, COLUMNS, MAX_SIDE, Position, Record};

type Row = Vec<Option<Colour>>;

const FORMAT: TextFormat = TextFormat {
    name: "a diagram",
    max_bytes: 256 << 10,
    advice: "if it is SGF, it must begin `(;`",
    comment: Some('#'),
};

pub fn record(text: &str) -> Result<Record, BadInput> {
    FORMAT.check_size(text.len() as u64)?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rows, mut settings, mut first_line) = (Vec::<Row>::new(), Vec::new(), 0);
    let mut may_be_title = true;
    for (number, line) in (1..).zip(text.lines()) {
        let place = |cause: String| Span::line(number).error(cause);
        let line = line.trim_matches(is_blank);
        let line = match line.strip_prefix("$$") {
            Some(rest) if std::mem::take(&mut may_be_title) && is_title(rest) => {
                if rest.starts_with(['B', 'W']) {
                    settings.push((number, "to move", &rest[..1]));
                }
                continue;
            }
            Some(rest) => without_markup(rest).map_err(place)?,
            None => {
                let line = without_comment(line).map_err(place)?;
                if let Some((name, value)) = line.split_once(':') {
                    settings.push((number, name.trim(), value.trim()));
                    continue;
                }
                line.to_owned()
            }
        };
        for text in line.split('/').filter(|text| !is_frame(text)) {
            add_row(&mut rows, text).map_err(place)?;
            first_line = if first_line == 0 { number } else { first_line };
        }
    }
    let Some(width) = rows.first().map(Vec::len) else {
        refuse!("it holds neither SGF, which begins `(;`, nor rows of X, O and .");
    };
    let mut start = Position::new(Board::new(width, rows.len()));
    let offset = text.split_inclusive('\n').take(first_line - 1).map(str::len).sum();
    let mut step = Step { node: Node(offset..offset), ..Step::default() };
    for point in start.board.all.iter() {
        if let Some(colour) = rows[point.row()][point.column()] {
            step.added[colour].insert(point);
        }
    }
    for (number, name, value) in settings {
        set(&mut start, &mut step, name, value).map_err(|cause| Span::line(number).error(cause))?;
    }
    Ok(Record { start, result: None, unread_komi: None, steps: vec![step], text: text.into() })
}

/// Whether the first `$$` line is a title, and not already the board.
fn is_title(text: &str) -> bool {
    !text.contains('|') && text.contains(|letter| !"XO.,+- ".contains(letter))
}

/// A line of Sensei's Library, with its marked stones and lettered points made plain.
fn without_markup(text: &str) -> Result<String, String> {
    let is_link_or_arrow = text.trim_start().starts_with(['[', '{']);
    let plain = |letter| match letter {
        'B' | '#' | 'Y' | 'Z' => Ok('X'),
        'W' | '@' | 'Q' | 'P' => Ok('O'),
        'C' | 'S' | 'T' | 'M' | 'a'..='z' => Ok('.'),
        '0'..='9' => Err("numbered moves are not read; write each as X, O or .".to_owned()),
        _ => Ok(letter),
    };
    if is_link_or_arrow { Ok(String::new()) } else { text.chars().map(plain).collect() }
}

/// Some programs write `#` for a black stone, and such a row must not pass for a comment.
fn without_comment(line: &str) -> Result<&str, String> {
    let (before, comment) = line.split_once('#').unwrap_or((line, ""));
    let is_board = |letter: char| letter.is_ascii_digit() || "XOxo.,+#|/ \t".contains(letter);
    if comment.contains(['X', 'O', 'x', 'o', '.']) && comment.chars().all(is_board) {
        return Err("`#` starts a comment, but points follow it; a black stone is X".into());
    }
    Ok(before)
}

/// Whether a line is blank, a rule, or the letters of the columns.
fn is_frame(text: &str) -> bool {
    let letters = || text.chars().filter(|letter| !letter.is_whitespace());
    let heading: String = letters().collect::<String>().to_ascii_uppercase();
    COLUMNS.starts_with(&heading)
        || text.contains("--") && letters().all(|letter| matches!(letter, '-' | '+'))
}

fn add_row(rows: &mut Vec<Row>, text: &str) -> Result<(), String> {
    let is_margin =
        |letter: char| letter.is_whitespace() || letter.is_ascii_digit() || letter == '|';
    let row: Row = (text.trim_matches(is_margin).chars())
        .filter(|&letter| !letter.is_whitespace() && !matches!(letter, '(' | ')'))
        .map(|letter| match letter {
            'X' | 'x' | '●' => Ok(Some(Black)),
            'O' | 'o' | '○' => Ok(Some(White)),
            '.' | ',' | '+' | '·' => Ok(None),
            _ => Err(format!("{letter:?} is not X, O or . (and SGF begins `(;`)")),
        })
        .collect::<Result<_, _>>()?;
    if row.is_empty() || row.len() > MAX_SIDE || rows.len() == MAX_SIDE {
        return Err(format!("a side of the board must be 1 to {MAX_SIDE} points"));
    }
    if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
        return Err(format!("the row has {} points, but the first has {}", row.len(), first.len()));
    }
    rows.push(row);
    Ok(())
}

fn set(start: &mut Position, step: &mut Step, name: &str, value: &str) -> Result<(), String> {
    let board = Board { stones: step.added, ..start.board };
    let prisoners = || {
        let bad = |_| format!("prisoners are a whole number, not {}", quoted(value));
        value.parse::<u16>().map(i32::from).map_err(bad)
    };
    match name.to_ascii_lowercase().as_str() {
        "safe" => step.marks.safe |= board.stones_in(value)?,
        "dead" => step.marks.dead |= board.stones_in(value)?,
        "region" => step.marks.regions.push(board.points(value)?),
        "komi" => start.komi = komi(value)?,
        "captured by black" => start.prisoners[Black] = prisoners()?,
        "captured by white" => start.prisoners[White] = prisoners()?,
        "to move" => {
            start.mover = match value.to_ascii_lowercase().as_str() {
                "black" | "b" | "x" => Black,
                "white" | "w" | "o" => White,
                _ => return Err(format!("black or white is to move, not {}", quoted(value))),
            }
        }
        _ => {
            return Err(format!(
                "{} is not a setting; they are: to move, komi, captured by black, \
                 captured by white, safe, dead, region",
                quoted(name)
            ));
        }
    }
    Ok(())
}
