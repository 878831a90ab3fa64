//! Moves and positions as KIF: `(mark 1 1)`, and `(cell 1 1 x) (control o)`.

use zermelo_core::text::slip_for;
use zermelo_core::{BadInput, Diagram, Game, Notation, quoted, refuse};

use crate::bits::Bits;
use crate::ending::Ending;
use crate::game::{Gdl, Position};
use crate::kif::{self, Form};
use crate::machine::Joint;

/// The position in which no fact holds.
const NO_FACTS: &str = "()";

/// A message lists no more moves than this.
const MAX_LISTED: usize = 8;

/// The words and bracketed lists of a text, which spaces or commas divide.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_gap);
        let mut depth = 0;
        let end = rest.char_indices().find_map(|(at, c)| {
            if depth == 0 && at > 0 && (c == '(' || is_gap(c)) {
                return Some(at);
            }
            depth += isize::from(c == '(') - isize::from(c == ')');
            (c == ')' && depth <= 0).then_some(at + 1)
        });
        let item;
        (item, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!item.is_empty()).then_some(item)
    })
}

fn form(item: &str) -> Option<Form> {
    kif::read(item).ok()?.pop()
}

/// A move's arguments run together, such as `3` for `(drop 3)`.
fn short(name: &str) -> String {
    name.split(' ').skip(1).flat_map(|word| word.split(['(', ')'])).collect()
}

impl Gdl {
    fn is_move(&self, text: &str) -> bool {
        self.layout.moves.iter().flatten().any(|name| name == text)
    }

    /// The number of a fact, which may be written within `true`.
    fn fact(&self, form: &Form) -> Option<usize> {
        let find = |form: &Form| {
            let text = form.to_string();
            self.layout.facts.iter().position(|fact| *fact == text)
        };
        match (&*form.name, &form.arguments[..]) {
            ("true", [inner]) => find(inner),
            _ => find(form),
        }
    }

    pub(crate) fn write_facts(&self, facts: &Bits) -> String {
        let written = facts.ones().enumerate().map(|(place, fact)| {
            let text = &self.layout.facts[fact];
            // The first must not read as a move.
            if place == 0 && self.is_move(text) || text.starts_with("(true ") {
                format!("(true {text})")
            } else {
                text.clone()
            }
        });
        let text = written.collect::<Vec<_>>().join(" ");
        if text.is_empty() { NO_FACTS.into() } else { text }
    }

    fn read_facts(&self, text: &str) -> Result<Bits, BadInput> {
        let mut facts = Bits::none(self.layout.facts.len());
        if text.trim() == NO_FACTS {
            return Ok(facts);
        }
        for item in items(text) {
            let Some(fact) = form(item).and_then(|form| self.fact(&form)) else {
                let all = || self.layout.facts.iter().map(String::as_str);
                let advice = match (slip_for(item, all()), all().next()) {
                    (Some(guess), _) => guess.to_string(),
                    (_, example) => format!("list facts such as {}", example.unwrap_or(NO_FACTS)),
                };
                refuse!("{} is not a fact that can hold in this game; {advice}", quoted(item));
            };
            facts.set(fact);
        }
        Ok(facts)
    }

    /// The position, if the rules make sense of it.
    fn checked(&self, facts: Bits) -> Result<Position, BadInput> {
        let status = self.examine(&facts).map_err(|violation| {
            let cause = violation.cause.split("; ").next().unwrap_or_default();
            BadInput::new(format!("{cause}; list every fact that holds, such as whose turn it is"))
        })?;
        if let Ending::Counted(counter) = &self.ending
            && !status.options.over
            && !counter.runs_out(&self.layout, &facts)
        {
            refuse!("play from here may never end; add the fact that counts the moves");
        }
        Ok(Position::new(facts))
    }
}

impl Notation for Gdl {
    fn write_move(&self, position: &Position, mv: Joint) -> String {
        let role = self.status(position).role;
        self.layout.moves[role][usize::from(mv[role])].clone()
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<Joint, BadInput> {
        let (moves, text) = (self.legal_moves(position), form(word).map(|form| form.to_string()));
        let mut names: Vec<String> =
            moves.iter().map(|&mv| self.write_move(position, mv)).collect();
        let exact = names.iter().position(|name| Some(name) == text.as_ref());
        let mut alike = (0..names.len()).filter(|&at| Some(short(&names[at])) == text);
        if let Some(at) = exact.or_else(|| alike.next().filter(|_| alike.next().is_none())) {
            return Ok(moves[at]);
        }
        if names.len() > MAX_LISTED {
            names.splice(MAX_LISTED.., [format!("and {} more", moves.len() - MAX_LISTED)]);
        }
        let role = &self.layout.roles[self.status(position).role];
        refuse!("{} is not legal for {role}, who can play {}", quoted(word), names.join(" "))
    }

    fn write_position(&self, position: &Position) -> String {
        self.write_facts(&position.facts)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        self.checked(self.read_facts(text)?)
    }

    fn read_board(&self, text: &str) -> Result<Position, BadInput> {
        let facts = self.read_facts(text)?;
        let board = self.checked(self.turns.given_to(0, &facts).unwrap_or(facts))?;
        Ok(self.board_of(&board).unwrap_or(board))
    }

    fn is_position(&self, text: &str) -> bool {
        let is_fact = |form: Form| self.fact(&form).is_some() && !self.is_move(&form.to_string());
        text.trim() == NO_FACTS || items(text).next().and_then(form).is_some_and(is_fact)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        items(text).collect()
    }

    fn players(&self) -> Option<[String; 2]> {
        Some(self.roles().map(String::from))
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        self.picture.as_ref()?.draw(&position.facts, &self.layout, &self.turns)
    }
}
