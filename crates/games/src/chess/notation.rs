//! Moves in Standard Algebraic Notation. Reading also takes UCI, long algebraic and figurines.

use zermelo_core::text::{Divider, FileKind};
use zermelo_core::{BadInput, Diagram, Game, Look, Notation, Player, quoted, refuse};

use super::board::{KING, LETTERS, PAWN, QUEEN, Role, colour, name, named};
use super::position::{Move, Position};
use super::{ChessRules, fen};
use crate::movetext::{self, Dialect, GameDivider};

const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// What programs write in a `Variant` tag for the usual rules.
const STANDARD: [&str; 6] =
    ["Standard", "Chess", "Normal", "Classical", "Orthodox", "From Position"];

/// Whether a text begins with ranks between slashes, and not with a tag, a comment or a move.
fn is_fen(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    first.split(['[', '{', '(', ';', '%', '#']).next().is_some_and(|it| it.matches('/').count() > 2)
}

/// What a move's text says of it.
struct Pattern {
    role: Option<Role>,
    file: Option<u8>,
    rank: Option<u8>,
    to: u8,
    promotion: Option<Role>,
}

fn role_of(letter: char) -> Option<Role> {
    let figurine = "♙♘♗♖♕♔♟♞♝♜♛♚".chars().position(|figurine| figurine == letter);
    LETTERS.iter().position(|&capital| capital == letter).or(figurine.map(|index| index % 6))
}

impl Pattern {
    fn read(word: &str) -> Option<Pattern> {
        let mut letters: Vec<char> = word.chars().filter(|c| !"x×:-=/".contains(*c)).collect();
        let promotion = letters.pop_if(|last| !last.is_ascii_digit());
        let promotion = promotion.map(|letter| role_of(letter.to_ascii_uppercase()));
        let to = letters.split_off(letters.len().checked_sub(2)?);
        let mut rest = letters.into_iter().peekable();
        // A small b is a file.
        let as_role = |c: char| role_of(if c == 'b' { c } else { c.to_ascii_uppercase() });
        let role = rest.next_if(|&letter| as_role(letter).is_some()).and_then(as_role);
        let file = rest.next_if(|c| matches!(c, 'a'..='h')).map(|c| c as u8 - b'a');
        let rank = rest.next_if(|c| matches!(c, '1'..='8')).map(|c| c as u8 - b'1');
        let is_whole = file.is_some() && rank.is_some();
        rest.next().is_none().then_some(Pattern {
            role: role.or((!is_whole).then_some(PAWN)),
            file,
            rank,
            to: named(&String::from_iter(to))? as u8,
            promotion: promotion.map_or(Some(None), |role| role.map(Some))?,
        })
    }

    fn fits(&self, position: &Position, mv: Move) -> bool {
        let role = position.role_at(mv.from.into());
        // A pawn that takes names its file.
        let file = self.file.or((role == Some(PAWN)).then_some(self.to % 8));
        mv.to == self.to
            && self.role.is_none_or(|named| role == Some(named))
            && file.is_none_or(|file| mv.from % 8 == file)
            && self.rank.is_none_or(|rank| mv.from / 8 == rank)
            && self.promotion.is_none_or(|new| {
                role == Some(PAWN) && new != PAWN && new == usize::from(mv.becomes)
            })
    }
}

impl ChessRules {
    /// As much of a piece's square as tells it from the others that could make the move.
    fn origin(&self, position: &Position, mv: Move) -> String {
        let role = position.role_at(mv.from.into());
        let mut rivals = self.legal_moves(position);
        rivals.retain(|r| {
            r.to == mv.to && r.from != mv.from && position.role_at(r.from.into()) == role
        });
        let square = name(mv.from.into());
        let shares = |part: fn(u8) -> u8| rivals.iter().any(|r| part(r.from) == part(mv.from));
        match (shares(|square| square % 8), shares(|square| square / 8)) {
            _ if rivals.is_empty() => String::new(),
            (false, _) => square[..1].into(),
            (true, false) => square[1..].into(),
            (true, true) => square,
        }
    }
}

impl Notation for ChessRules {
    fn write_move(&self, position: &Position, mv: Move) -> String {
        let (next, to) = (position.play(mv), name(mv.to.into()));
        let takes = next.occupied().count_ones() < position.occupied().count_ones();
        let becomes = usize::from(mv.becomes);
        let text = if mv.is_castling() {
            if mv.to > mv.from { "O-O" } else { "O-O-O" }.into()
        } else if position.role_at(mv.from.into()) == Some(PAWN) {
            let from =
                if takes { format!("{}x", &name(mv.from.into())[..1]) } else { String::new() };
            let new =
                if becomes == PAWN { String::new() } else { format!("={}", LETTERS[becomes]) };
            format!("{from}{to}{new}")
        } else {
            let mark = if takes { "x" } else { "" };
            format!("{}{}{mark}{to}", LETTERS[becomes], self.origin(position, mv))
        };
        match next.is_in_check(next.turn) {
            false => text,
            true if next.can_move() => text + "+",
            true => text + "#",
        }
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<Move, BadInput> {
        let (bare, who) = (word.trim_end_matches(['+', '#', '!', '?']), colour(position.turn));
        let why = if position.is_in_check(position.turn) { ", being in check" } else { "" };
        let mut moves = self.legal_moves(position);
        let castling = bare.replace(['0', 'o'], "O").replace(['-', '–'], "");
        if let Some(side) = ["OO", "OOO"].iter().position(|&text| text == castling) {
            moves.retain(|mv| mv.is_castling() && (mv.to < mv.from) == (side == 1));
            let side = ["king", "queen"][side];
            let refusal = || BadInput::new(format!("{who} can't castle on the {side}'s side{why}"));
            return moves.pop().ok_or_else(refusal);
        }
        if matches!(bare, "--" | "Z0" | "0000" | "@@@@") {
            refuse!("{} is a null move, and a player of chess may not pass", quoted(word));
        }
        let Some(pattern) = Pattern::read(bare.trim_end_matches("e.p.")) else {
            refuse!("{} is not a move; write SAN, as in Nf3, or UCI, as in g1f3", quoted(word));
        };
        moves.retain(|&mv| pattern.fits(position, mv));
        match moves[..] {
            [mv] => Ok(mv),
            [] => {
                let piece = pattern.role.map_or("piece", |role| NAMES[role.min(KING)]);
                refuse!("{who} has no {piece} that can play {}{why}", quoted(word))
            }
            [first, second, ..] if first.from == second.from => {
                let example = self.write_move(position, Move { becomes: QUEEN as u8, ..first });
                refuse!("{} must say what the pawn becomes, as in {example}", quoted(word))
            }
            _ => {
                let names: Vec<_> = moves.iter().map(|&mv| self.write_move(position, mv)).collect();
                refuse!("{} could be {}", quoted(word), names.join(" or "))
            }
        }
    }

    fn write_position(&self, position: &Position) -> String {
        fen::write(position)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        fen::read(movetext::bare_position(text))
    }

    fn is_position(&self, text: &str) -> bool {
        is_fen(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        movetext::moves(text, Dialect::Pgn)
    }

    fn first_position<'t>(&self, list: &'t str) -> Result<Option<&'t str>, BadInput> {
        let is_standard = |name: &&str| STANDARD.iter().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(variant) = movetext::tag(list, "Variant").filter(|name| !is_standard(name)) {
            refuse!(
                "the game is of the variant {}, and only standard chess is read",
                quoted(variant)
            );
        }
        movetext::first_position(list, Dialect::Pgn)
    }

    fn divider(&self, kind: FileKind) -> Box<dyn Divider> {
        Box::new(GameDivider::new(Dialect::Pgn, kind, is_fen))
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        let square = |row: usize, column: usize| (56 - 8 * row + column) as u32;
        let owner = |square: u32| {
            let holds = |side: &Player| position.sides[*side as usize] >> square & 1 != 0;
            [Player::First, Player::Second].into_iter().find(holds)
        };
        let mark = |(row, column)| Some((row, column, fen::letter(position, square(row, column))?));
        Some(Diagram {
            rows: (0..8).map(|row| (0..8).map(|file| owner(square(row, file))).collect()).collect(),
            marks: (0..64).map(|cell| (cell / 8, cell % 8)).filter_map(mark).collect(),
            column_names: ('a'..='h').map(String::from).collect(),
            row_names: (1..=8).rev().map(|rank| rank.to_string()).collect(),
            caption: Some("X is White, and O is Black.".into()),
            look: Look::Chess,
            ..Diagram::default()
        })
    }
}
