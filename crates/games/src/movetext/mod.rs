//! The records of PGN and PDN: tags, then moves among numbers, comments and variations.

mod divider;
#[cfg(test)]
mod tests;
mod tokens;

use zermelo_core::{BadInput, quoted, refuse};

pub use divider::GameDivider;
pub use tokens::Dialect;
use tokens::{Kind, Tokens};

fn tokens(text: &str, dialect: Dialect) -> Tokens<'_> {
    Tokens { text, at: 0, dialect }
}

/// The value of a tag, unless it is empty.
pub fn tag<'t>(record: &'t str, wanted: &str) -> Option<&'t str> {
    let values = tokens(record, Dialect::Pgn).map_while(|token| match token.kind {
        Kind::Tag { name, value } => Some(name.eq_ignore_ascii_case(wanted).then(|| value.trim())),
        Kind::LineEnd | Kind::Comment => Some(None),
        _ => None,
    });
    values.flatten().find(|value| !value.is_empty())
}

/// A position without the tag or the quotes that may be around it.
pub fn bare_position(text: &str) -> &str {
    tag(text, "FEN").unwrap_or(text).trim().trim_matches('"')
}

/// The position from which a record is played, if it names one. An error says how the record breaks
/// the grammar.
pub fn first_position(record: &str, dialect: Dialect) -> Result<Option<&str>, BadInput> {
    let mut position = tag(record, "FEN");
    let (mut variations, mut moves, mut has_ended) = (Vec::new(), 0, false);
    for token in tokens(record, dialect) {
        let from = |start: usize| quoted(record[start..].lines().next().unwrap_or_default());
        match token.kind {
            Kind::LineEnd | Kind::Comment | Kind::Annotation => {}
            Kind::Unclosed(closer) => {
                refuse!("{} is never closed; add a \"{closer}\"", from(token.start))
            }
            Kind::BadTag => refuse!("{} is not a tag, such as [Event \"Name\"]", from(token.start)),
            kind if has_ended || moves > 0 && matches!(kind, Kind::Tag { .. }) => {
                refuse!("another game begins at {}; give one game", from(token.start))
            }
            Kind::Open => variations.push(token.start),
            Kind::Close if variations.pop().is_none() => {
                refuse!("the \")\" at {} closes no variation", from(token.start))
            }
            _ if !variations.is_empty() => {}
            Kind::Setup(_) if moves > 0 => refuse!(
                "the setup command {} changes the position during the game; make it a game of its own",
                quoted(&record[token.start..token.end])
            ),
            Kind::Setup(command) => {
                position = Some(command.trim().trim_start_matches("FEN").trim().trim_matches('"'));
            }
            Kind::Move(_) => moves += 1,
            Kind::Result => has_ended = true,
            _ => {}
        }
    }
    if let Some(&start) = variations.first() {
        refuse!("the variation {} is never closed; add a \")\"", quoted(&record[start..]));
    }
    if position.is_none() && tag(record, "SetUp") == Some("1") {
        refuse!("the game has [SetUp \"1\"], but no FEN tag gives its position");
    }
    Ok(position)
}

/// The moves of the main line, in a record that [`first_position`] accepts.
pub fn moves(record: &str, dialect: Dialect) -> Vec<&str> {
    let (mut moves, mut depth, mut lone_number) = (Vec::new(), 0_usize, None);
    for token in tokens(record, dialect) {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            Kind::Number { dots: 0, .. } => {
                moves.extend(lone_number.replace(&record[token.start..token.end]));
            }
            Kind::Move(word) => {
                lone_number = None;
                moves.push(word);
            }
            Kind::Result => lone_number = None,
            _ => {}
        }
    }
    // Digits that number no move are kept, to be refused.
    moves.extend(lone_number);
    moves
}
