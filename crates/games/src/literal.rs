//! Boards as an expression writes them: `domineering("..#/...")`, `clobber(4,3)`, `nim(3,4,5)`.

use zermelo_core::{BadInput, Family, refuse};

use crate::partisan::{Text, measure};
use crate::{Amazons, Clobber, Domineering, Nim, Toads};

/// The games that an expression can name as functions.
pub const LITERALS: [&str; 5] =
    [Domineering::NAME, Amazons::NAME, Clobber::NAME, Toads::NAME, Nim::ABOUT.name];

/// What stands between the brackets.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'t> {
    /// A string, without its quotes.
    Text(&'t str),
    /// A whole number.
    Number(u64),
}

/// A board in the catalogue's terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    /// The game's name and size.
    pub game: String,
    /// The position, unless it is the start.
    pub position: Option<String>,
}

/// The board that one of the [`LITERALS`] means with these arguments. Two numbers are a width and
/// a height, and several strings are rows. The size and the position are checked when the game is
/// opened.
pub fn read_literal(name: &str, arguments: &[Argument]) -> Result<Literal, BadInput> {
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    for argument in arguments {
        match argument {
            Argument::Text(text) => texts.push(text.trim()),
            Argument::Number(number) => numbers.push(number.to_string()),
        }
    }
    let (is_nim, is_strip) = (name == Nim::ABOUT.name, name == Toads::NAME);
    let (game, position) = match (&texts[..], &numbers[..]) {
        ([], [_, ..]) if is_nim => (name.to_owned(), Some(numbers.join(","))),
        ([heaps], []) if is_nim => (name.to_owned(), Some((*heaps).to_owned())),
        _ if is_nim => refuse!("{name} takes its heaps, as in {name}(3,4,5)"),
        ([_, ..], []) => {
            let board = texts.join("/");
            let (width, height) = measure(&board)?;
            if is_strip && height > 1 {
                refuse!("{name} takes one row; add strips with +");
            }
            let size = if is_strip { Toads::size(width, 1) } else { format!("{width}x{height}") };
            (format!("{name}:{size}"), Some(board))
        }
        ([], [side]) => (format!("{name}:{side}"), None),
        _ if is_strip => refuse!("{name} takes a strip, as in {name}(\"TT..FF\"), or its length"),
        ([], [width, height]) => (format!("{name}:{width}x{height}"), None),
        _ => refuse!("{name} takes rows in quotes, or a width and a height, as in {name}(4,3)"),
    };
    Ok(Literal { game, position })
}

#[cfg(test)]
mod tests {
    use super::Argument::{Number, Text};
    use super::*;

    fn read(name: &str, arguments: &[Argument]) -> String {
        match read_literal(name, arguments) {
            Ok(Literal { game, position }) => format!("{game} {}", position.unwrap_or_default()),
            Err(error) => error.message,
        }
    }

    #[test]
    fn a_board_tells_its_own_size() {
        assert_eq!(read("domineering", &[Text("..#/...")]), "domineering:3x2 ..#/...");
        assert_eq!(read("amazons", &[Text("X.."), Text("..O")]), "amazons:3x2 X../..O");
        assert_eq!(read("toads", &[Text("TT..FF")]), "toads:6 TT..FF");
        assert_eq!(read("clobber", &[Number(4), Number(3)]), "clobber:4x3 ");
        assert_eq!(read("nim", &[Number(3), Number(4)]), "nim 3,4");
    }

    #[test]
    fn wrong_arguments_get_an_example() {
        assert!(read("clobber", &[Text("XO"), Number(3)]).ends_with("as in clobber(4,3)"));
        assert!(read("nim", &[]).ends_with("as in nim(3,4,5)"));
        assert_eq!(read("amazons", &[Text("")]), "the board has no squares");
    }
}
