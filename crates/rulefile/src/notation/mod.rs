//! Moves as text: `b2`, `K@b2`, `4`, `a1-a2`, `a1xa3`, `xb2`, `a1-a4xd7`, `pass` and `swap`.

mod diagram;
mod positions;

use zermelo_core::{BadInput, Diagram, Game, Notation, quoted, refuse, words};

use crate::board::{Shape, bit};
use crate::play::{Move, PASS, SWAP};
use crate::position::{NOWHERE, Position};
use crate::rules::{Action, Method, RuleGame};

/// The most legal moves that an error lists.
const MAX_LISTED: usize = 12;

impl RuleGame {
    fn has_only(&self, test: fn(&Action) -> bool) -> bool {
        self.move_rules().all(|rule| test(&rule.action) || rule.action == Action::Pass)
    }

    fn has_choices(&self) -> bool {
        self.capture_rules().any(|rule| matches!(rule.method, Method::Line { .. }))
    }

    /// Whether a new piece might be of more than one kind, so that its move must say which.
    fn places_kinds(&self, at: &Position) -> bool {
        let side = self.side(at, at.turn);
        let adds =
            |action: &Action| matches!(action, Action::Place | Action::Drop(_) | Action::Flip(_));
        let named = side.moves.iter().filter(|rule| adds(&rule.action));
        let named = named.fold(0, |kinds, rule| kinds | rule.kinds);
        let exists = |&kind: &usize| side.limited >> kind & 1 == 0 || self.layout.keeps(kind);
        (0..self.kinds.len()).filter(exists).filter(|kind| named >> kind & 1 == 1).count() > 1
    }

    /// Why a word names no legal move.
    fn illegal(&self, at: &Position, word: &str, names: &[String]) -> BadInput {
        let cell = self.board.spot_named(word).and_then(|spot| self.board.cell_at(spot));
        let is_taken = cell.is_some_and(|cell| at.occupied() & bit(cell) != 0);
        let only_adds = self.has_only(|action| matches!(action, Action::Place | Action::Flip(_)));
        let cause = if is_taken && only_adds { "is taken" } else { "is not legal" };
        let more = if names.len() > MAX_LISTED { ", …" } else { "" };
        let names = names[..names.len().min(MAX_LISTED)].join(", ");
        BadInput::new(format!("{} {cause}; {} can play {names}{more}", quoted(word), at.turn))
    }
}

impl Notation for RuleGame {
    fn write_move(&self, at: &Position, mv: Move) -> String {
        let name = |cell| self.board.name(cell);
        let action = match mv.rule {
            SWAP => return "swap".into(),
            PASS => &Action::Pass,
            rule => &self.side(at, at.turn).moves[usize::from(rule)].action,
        };
        let kind = || match self.places_kinds(at) {
            true => format!("{}@", self.kinds[usize::from(mv.kind)].letters[0]),
            false => String::new(),
        };
        let text = match action {
            Action::Place | Action::Flip(_) => kind() + &name(mv.to),
            Action::Drop(_) => format!("{}{}", kind(), self.board.spot(mv.to).0 + 1),
            Action::Travel { .. } => {
                [name(mv.from), name(mv.to)].join(if mv.taken == NOWHERE { "-" } else { "x" })
            }
            Action::Remove(_) => format!("x{}", name(mv.from.min(mv.taken))),
            Action::Sow { .. } => (mv.from + 1).to_string(),
            Action::Pass => "pass".into(),
        };
        if mv.chosen == NOWHERE { text } else { format!("{text}x{}", name(mv.chosen)) }
    }

    fn read_move(&self, at: &Position, word: &str) -> Result<Move, BadInput> {
        let moves = self.legal_moves(at);
        let names: Vec<String> = moves.iter().map(|&mv| self.write_move(at, mv)).collect();
        if let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(word)) {
            return Ok(moves[index]);
        }
        // The signs between cells may be left out or mistaken, where that leaves no doubt.
        let bare = |text: &str| text.to_lowercase().replace(['-', '–', 'x', '×'], "");
        let mut alike = names.iter().zip(moves).filter(|(name, _)| bare(name) == bare(word));
        match (alike.next(), alike.next()) {
            (Some((_, mv)), None) if self.board.width < 24 => Ok(mv),
            (Some((a, _)), Some((b, _))) => refuse!("{} could be {a} or {b}", quoted(word)),
            _ => Err(self.illegal(at, &word.to_lowercase(), &names)),
        }
    }

    fn write_position(&self, at: &Position) -> String {
        self.position_text(at)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        self.position_from(text, true)
    }

    fn read_board(&self, text: &str) -> Result<Position, BadInput> {
        self.position_from(text, false)
    }

    fn is_position(&self, text: &str) -> bool {
        let word = text.split_whitespace().next().unwrap_or("");
        let is_cell = |letter| letter == '#' || self.read_cell(letter).is_some();
        text.contains('/')
            || self.board.height == 1 && !word.is_empty() && word.chars().all(is_cell)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let is_plain = !self.has_choices() && self.kinds.len() <= 1;
        let has_digits = self.board.shape == Shape::Pits
            || is_plain && self.has_only(|action| matches!(action, Action::Drop(_)));
        let has_cells =
            is_plain && self.has_only(|action| matches!(action, Action::Place | Action::Flip(_)));
        let mut moves = Vec::new();
        for word in words(text) {
            let bytes = word.as_bytes();
            let is_end = |&end: &usize| {
                bytes[end - 1].is_ascii_digit() && !bytes.get(end).is_some_and(u8::is_ascii_digit)
            };
            // Where each cell's name ends.
            let ends: Vec<usize> = (1..=word.len()).filter(is_end).collect();
            let is_cells = ends.last() == Some(&word.len());
            if has_digits && self.board.width <= 9 && bytes.iter().all(u8::is_ascii_digit) {
                moves.extend((0..word.len()).map(|at| &word[at..=at]));
            } else if has_cells && is_cells {
                moves
                    .extend([0].iter().chain(&ends).zip(&ends).map(|(&from, &to)| &word[from..to]));
            } else if self.layout.chains && !self.has_choices() && is_cells && ends.len() > 2 {
                // Each jump of `a1xc3xe5` begins with the cell that the last one ended with.
                let skip = |at: usize| at + usize::from(b"xX-".contains(&bytes[at]));
                let starts =
                    [0].into_iter().chain(ends[..ends.len() - 1].iter().copied().map(skip));
                moves.extend(starts.zip(&ends[1..]).map(|(from, &to)| &word[from..to]));
            } else {
                moves.push(word);
            }
        }
        moves
    }

    fn implied_move(&self, at: &Position) -> Option<Move> {
        let moves = self.legal_moves(at);
        let is_implied = |mv: &Move| mv.rule == PASS && (at.chain != NOWHERE || moves.len() == 1);
        moves.iter().copied().find(is_implied)
    }

    fn diagram(&self, at: &Position) -> Option<Diagram> {
        Some(self.picture(at))
    }
}
