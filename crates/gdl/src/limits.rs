//! The limits that docs/own-games/gdl.md states.

use zermelo_core::BadInput;
use zermelo_core::text::TextFormat;

/// The most that there may be of something.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    of: &'static str,
    advice: &'static str,
}

const SHRINK: &str = "try a smaller board, or split a rule with many variables into smaller rules";
const SPLIT: &str = "move part of it into a relation of its own";

const fn limit(most: usize, of: &'static str, advice: &'static str) -> Limit {
    Limit { most, of, advice }
}

/// A GDL file, as text.
pub const FORMAT: TextFormat = TextFormat {
    name: "a GDL file",
    max_bytes: 4 << 20,
    advice: "write rules with variables in place of lists",
    comment: Some(';'),
};

pub const NESTING: Limit = limit(64, "brackets within each other", "look for a missing \")\"");
pub const RELATIONS: Limit = limit(2_000, "relations", "give one relation an argument instead");
pub const VARIABLES: Limit = limit(64, "variables in a rule", SPLIT);
pub const CONDITIONS: Limit = limit(500, "conditions in a rule", SPLIT);
pub const EXPANDED: Limit = limit(2_000_000, "words once each \"or\" is multiplied out", SPLIT);
pub const TERM_BYTES: Limit =
    limit(1_000, "bytes in a term", "a term must not grow for ever, so count with a table");
pub const TERMS: Limit = limit(2_000_000, "terms without variables", SHRINK);
pub const GROUND_RULES: Limit = limit(2_000_000, "rules without variables", SHRINK);
pub const STEPS: Limit = limit(60_000_000, "steps to replace the variables", SHRINK);
pub const FACTS: Limit = limit(16_384, "facts that a position may hold", SHRINK);
pub const MOVES: Limit = limit(65_535, "different moves", SHRINK);

// The most bytes that reading takes for each thing, with the slack of the lists that hold it.
/// A word of the text as a form, and as a part of a rule with each `or` multiplied out.
pub const FORM_BYTES: usize = 200;
pub const RULE_WORD_BYTES: usize = 100;
/// A term without variables, as a sentence and as an atom; and each of its parts.
pub const TERM_NODE_BYTES: usize = 100;
pub const PART_BYTES: usize = 4;
/// A row in an index of sentences.
pub const ROW_BYTES: usize = 80;
/// A rule without variables, as an instance and as a clause; and each of its conditions.
pub const INSTANCE_BYTES: usize = 32;
pub const CONDITION_BYTES: usize = 12;
/// A clause while it is compiled, and each step that it may become.
pub const CLAUSE_BYTES: usize = 64;
pub const STEP_BYTES: usize = 40;

impl Limit {
    #[inline]
    pub fn check(self, count: usize) -> Result<(), BadInput> {
        if count <= self.most { Ok(()) } else { Err(self.refusal()) }
    }

    #[cold]
    fn refusal(self) -> BadInput {
        let Limit { most, of, advice } = self;
        BadInput::new(format!("the game is past the limit of {most} {of}; {advice}"))
    }
}
