//! Batch files of Connect Four. Pascal Pons's test sets put a score after the moves, so `4 4` may
//! be one move and its score, or two moves. The lines before it tell which.

use std::io;

use zermelo_core::text::{Divider, Lines, OnePerLine, Record};
use zermelo_core::{BadInput, refuse};

/// Divides a batch file, and drops its scores.
pub struct ScoredLines {
    width: u32,
    /// Whether an earlier move list had a score, and whether one had none.
    seen_scored: bool,
    seen_plain: bool,
}

impl ScoredLines {
    pub fn new(width: u32) -> ScoredLines {
        ScoredLines { width, seen_scored: false, seen_plain: false }
    }

    fn without_score(&mut self, line: String) -> Result<String, BadInput> {
        let is_column = |word: &str| {
            word.parse().is_ok_and(|column| (1..=self.width).contains(&column))
                && !word.starts_with('+')
        };
        match *line.split_whitespace().take(3).collect::<Vec<_>>() {
            _ if line.contains('/') => {}
            [first, second] if is_column(first) && is_column(second) => {
                match (self.seen_scored, self.seen_plain) {
                    (true, false) => return Ok(first.into()),
                    (false, true) => {}
                    _ => refuse!(
                        "\"{first} {second}\" may be two moves, or the move {first} with its score, \
                         as in Pons's test sets; write {first},{second} for two moves, or {first} for one"
                    ),
                }
            }
            [moves, _score] if !moves.ends_with([',', '.']) => {
                self.seen_scored = true;
                return Ok(moves.into());
            }
            _ => self.seen_plain |= line.starts_with(|letter: char| letter.is_ascii_digit()),
        }
        Ok(line)
    }
}

impl Divider for ScoredLines {
    fn next_record(&mut self, lines: &mut Lines) -> io::Result<Option<Record>> {
        let record = OnePerLine.next_record(lines)?;
        Ok(record.map(|record| Record {
            content: record.content.and_then(|line| self.without_score(line)),
            ..record
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last(file: &str) -> Result<String, BadInput> {
        let (mut lines, mut divider) = (Lines::new(file.as_bytes()), ScoredLines::new(7));
        std::iter::from_fn(|| divider.next_record(&mut lines).unwrap()).last().unwrap().content
    }

    #[test]
    fn the_lines_before_it_tell_a_score_from_a_second_move() {
        for (file, moves) in [
            ("4453 -2\n7 2", "7"),
            ("4 0\n4 4", "4"),
            ("4 4 5 3\n4 4", "4 4"),
            ("4453\n4 4", "4 4"),
            ("4453 2", "4453"),
            ("4 -1", "4"),
            ("4, 4", "4, 4"),
            ("1. 4", "1. 4"),
        ] {
            assert_eq!(last(file).as_deref(), Ok(moves), "{file}");
        }
        for file in ["4 4", "3 3\n4 4", "4453 2\n4 4 5\n4 4"] {
            let message = last(file).unwrap_err().message;
            assert!(message.contains("two moves, or the move 4 with its score"), "{message}");
        }
    }
}
