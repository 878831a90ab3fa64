//! Portable Draughts Notation: moves by the numbers of their squares, and positions in its FEN.

use zermelo_core::text::{Divider, FileKind};
use zermelo_core::{BadInput, Diagram, Game, Look, Notation, Player, quoted, refuse};

use super::CheckersRules;
use super::board::{Move, Position, Squares};
use crate::movetext::{self, Dialect, GameDivider};
use crate::subsets::members;

const COLOURS: [&str; 2] = ["Black", "White"];

fn side_of(letter: char) -> Option<Player> {
    match letter.to_ascii_uppercase() {
        'B' | 'R' => Some(Player::First),
        'W' => Some(Player::Second),
        _ => None,
    }
}

const ONLY: &str = "and only English draughts is read";

/// Whether a text begins with a square as the games with algebraic notation name it, such as `b6`.
fn is_algebraic(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..])
}

/// What follows the side to move, if a text begins with one.
fn after_side(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '"']);
    text.strip_prefix(|letter| side_of(letter).is_some()).filter(|_| !is_algebraic(text))
}

/// Whether a line is a position beyond doubt, so that it ends the game before it.
fn is_fen(line: &str) -> bool {
    after_side(line).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

/// Refuses a record whose squares show that it is of another game, though no tag says so. A square
/// or two off the board are more likely to be slips.
fn check_squares(record: &str, position: Option<&str>) -> Result<(), BadInput> {
    let moves = movetext::moves(record, Dialect::Pdn);
    if 2 * moves.iter().filter(|word| is_algebraic(word)).count() > moves.len() {
        refuse!(
            "the game names its squares by letter, as in {}, like Russian or Czech draughts, {ONLY}",
            quoted(moves[0])
        );
    }
    let numbers = moves.into_iter().chain(position);
    let numbers = numbers.flat_map(|text| text.split(|letter: char| !letter.is_ascii_digit()));
    let squares: Vec<u32> = numbers.filter_map(|digits| digits.parse().ok()).collect();
    let beyond = || squares.iter().filter(|square| (33..=50).contains(*square));
    match beyond().max() {
        Some(last) if beyond().count() > 2 => {
            refuse!("the game has squares up to {last}, like International draughts, {ONLY}")
        }
        _ => Ok(()),
    }
}

/// The other games that PDN's `GameType` tag numbers.
const GAME_TYPES: [(&str, &str); 15] = [
    ("0", "chess"),
    ("20", "International draughts"),
    ("22", "Italian draughts"),
    ("23", "pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts"),
    ("41", "Spantsiretti draughts"),
    ("50", "Othello"),
];

impl CheckersRules {
    /// Refuses a record that says that it has other rules, another board or other numbers on it.
    fn check_game_type(&self, record: &str) -> Result<(), BadInput> {
        let is_english = |name: &str| {
            let name = name.to_lowercase();
            let kind = name.trim_end_matches("draughts").trim_end_matches("checkers").trim();
            matches!(kind, "" | "english" | "american" | "standard" | "from position")
        };
        if let Some(variant) = movetext::tag(record, "Variant").filter(|name| !is_english(name)) {
            refuse!("the game is of the variant {}, {ONLY}", quoted(variant));
        }
        let Some(written) = movetext::tag(record, "GameType").filter(|name| !is_english(name))
        else {
            return Ok(());
        };
        let fields: Vec<_> = written.split(',').map(str::trim).collect();
        if fields[0] != "21" {
            let known = GAME_TYPES.iter().find(|(number, _)| *number == fields[0]);
            let name = known.map_or("of an unknown kind", |(_, name)| name);
            refuse!("the game is {name} (GameType {}), {ONLY}", quoted(written));
        }
        let side = self.board.side.to_string();
        let (usual, ours) =
            (["21", "B", "8", "8", "N1", "0"], ["21", "B", &side, &side, "N1", "0"]);
        let given = |index: usize| fields.get(index).unwrap_or(&usual[index]);
        if (0..ours.len()).any(|index| !given(index).eq_ignore_ascii_case(ours[index])) {
            let (written, ours) = (quoted(written), ours.join(","));
            refuse!("GameType {written} has another board or notation than this game's, {ours}");
        }
        Ok(())
    }

    /// The squares on which a move begins, lands and ends.
    fn path(&self, mv: Move) -> Vec<u32> {
        let jump = |at: &mut Squares, index: u32| {
            let direction = (mv.jumps >> (2 * index) & 3) as usize;
            *at = self.board.step(self.board.step(*at, direction), direction);
            Some(*at)
        };
        let landings = (1..mv.taken.count_ones()).rev().scan(mv.from, jump);
        [mv.from].into_iter().chain(landings).chain([mv.to]).map(u32::trailing_zeros).collect()
    }

    fn read_square(&self, text: &str) -> Result<u32, BadInput> {
        let number = text.parse::<u32>().ok().filter(|_| !text.starts_with('+'));
        match number.and_then(|number| number.checked_sub(1)) {
            Some(square) if square < self.board.squares => Ok(square),
            _ => refuse!("{} is not a square from 1 to {}", quoted(text), self.board.squares),
        }
    }

    /// Puts a list such as `1-3,K7` on the board.
    fn read_pieces(
        &self,
        position: &mut Position,
        side: Player,
        list: &str,
    ) -> Result<(), BadInput> {
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let range = item.trim_start_matches(['K', 'k']);
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (self.read_square(first)?, self.read_square(last)?);
            for square in first.min(last)..=first.max(last) {
                let (set, is_king) = (1 << square, range != item);
                if self.board.empty(position) & set == 0 {
                    refuse!("square {} is given twice", square + 1);
                } else if !is_king && self.board.crowns[side as usize] & set != 0 {
                    let (who, number) = (COLOURS[side as usize], square + 1);
                    refuse!("{who}'s man on {number} would have been crowned; write K{number}");
                }
                position.sides[side as usize] |= set;
                position.kings |= if is_king { set } else { 0 };
            }
        }
        let (count, most) = (position.sides[side as usize].count_ones(), self.board.men());
        if count > most {
            refuse!("{} has {count} pieces, and the most is {most}", COLOURS[side as usize]);
        }
        Ok(())
    }
}

impl Notation for CheckersRules {
    fn write_move(&self, _position: &Position, mv: Move) -> String {
        let numbers: Vec<_> = self.path(mv).iter().map(|square| (square + 1).to_string()).collect();
        numbers.join(if mv.taken == 0 { "-" } else { "x" })
    }

    /// A capture may leave out the squares between, and may be written with a hyphen.
    fn read_move(&self, position: &Position, word: &str) -> Result<Move, BadInput> {
        let parts = word.split(['-', '–', 'x', 'X', '×', ':']).map(str::trim);
        if parts.clone().count() < 2 || !word.starts_with(|letter: char| letter.is_ascii_digit()) {
            refuse!("{} is not a move; write 11-15, or 15x22 to take", quoted(word));
        }
        let squares = parts.map(|part| self.read_square(part)).collect::<Result<Vec<_>, _>>()?;
        let (legal, who) = (self.legal_moves(position), COLOURS[position.turn as usize]);
        let names = |moves: &[Move]| {
            moves.iter().map(|&mv| self.write_move(position, mv)).collect::<Vec<_>>().join(" or ")
        };
        if let Some(&mv) = legal.iter().find(|&&mv| self.path(mv) == squares) {
            return Ok(mv);
        }
        let has_ends = |mv: &Move| squares == [mv.from, mv.to].map(u32::trailing_zeros);
        let fitting: Vec<Move> = legal.iter().copied().filter(has_ends).collect();
        match fitting.first() {
            Some(&mv) if fitting.iter().all(|other| other.taken == mv.taken) => Ok(mv),
            Some(_) => refuse!("{} could be {}", quoted(word), names(&fitting)),
            None if position.mine() >> squares[0] & 1 == 0 => {
                refuse!("{who} is to move, and has no piece on {}", squares[0] + 1)
            }
            None if self.board.takers(position) != 0 => {
                refuse!("{who} must take: {}", names(&legal))
            }
            None => refuse!("{who} can't play {}; the moves are {}", quoted(word), names(&legal)),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        let piece = |square: u32| {
            format!("{}{}", if position.kings >> square & 1 == 0 { "" } else { "K" }, square + 1)
        };
        let [black, white] =
            position.sides.map(|set| members(set.into()).map(piece).collect::<Vec<_>>().join(","));
        format!("{}:W{white}:B{black}", ["B", "W"][position.turn as usize])
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let text: String = movetext::bare_position(text).split_whitespace().collect();
        let mut fields = text.trim_end_matches(['.', ':']).split(':');
        let turn = fields.next().and_then(|field| side_of(field.parse().ok()?));
        let Some(turn) = turn.filter(|_| text.contains(':')) else {
            refuse!("a position begins with the side to move, as in B:W18,K22:B1-3");
        };
        let mut position = Position { sides: [0; 2], kings: 0, turn };
        // Some sites add move counters, as in `H0:F1`.
        for field in fields.filter(|field| !field.starts_with(['H', 'F'])) {
            let Some(side) = field.chars().next().and_then(side_of) else {
                refuse!("a list of pieces begins with W or B, unlike {}", quoted(field));
            };
            self.read_pieces(&mut position, side, &field[1..])?;
        }
        if position.theirs() == 0 {
            let [mover, other] = [turn, !turn].map(|side| COLOURS[side as usize]);
            refuse!("{other} has no pieces, so the game ended before {mover}'s turn");
        }
        Ok(position)
    }

    fn is_position(&self, text: &str) -> bool {
        after_side(text).is_some()
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        movetext::moves(text, Dialect::Pdn)
    }

    fn first_position<'t>(&self, list: &'t str) -> Result<Option<&'t str>, BadInput> {
        self.check_game_type(list)?;
        let position = movetext::first_position(list, Dialect::Pdn)?;
        if self.board.squares <= 32 {
            check_squares(list, position)?;
        }
        Ok(position)
    }

    fn divider(&self, kind: FileKind) -> Box<dyn Divider> {
        Box::new(GameDivider::new(Dialect::Pdn, kind, is_fen))
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        let (side, each) = (self.board.side as usize, self.board.side as usize / 2);
        let kings = if position.kings == 0 { "" } else { "; their kings are K and Q" };
        let mut diagram = Diagram {
            rows: vec![vec![None; side]; side],
            row_names: (0..side)
                .map(|row| format!("{}-{}", row * each + 1, (row + 1) * each))
                .collect(),
            caption: Some(format!("X is Black, and O is White{kings}.")),
            look: Look::Checkers,
            ..Diagram::default()
        };
        for (row, column) in (0..side * side).map(|cell| (cell / side, cell % side)) {
            let Some(square) = self.board.square(row as u32, column as u32) else {
                diagram.marks.push((row, column, ' '));
                continue;
            };
            for (owner, king) in [(Player::First, 'K'), (Player::Second, 'Q')] {
                if position.sides[owner as usize] >> square & 1 != 0 {
                    diagram.rows[row][column] = Some(owner);
                    diagram
                        .marks
                        .extend((position.kings >> square & 1 != 0).then_some((row, column, king)));
                }
            }
        }
        Some(diagram)
    }
}
