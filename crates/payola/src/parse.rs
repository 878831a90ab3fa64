//! Reads a plan.
//!
//! ```text
//! plan  = "win" | "lose" | number | "if" tally "then" plan "else" plan | tally | "(" plan ")"
//! tally = all ("or" all)*
//! all   = part ("and" part)*
//! part  = unit | "(" tally ")" | ["any"] count "of" "(" tally ("," tally)* ")"
//! ```

use zermelo_core::quoted;

use crate::coalitions::{Coalitions, MAX_UNITS, Set};
use crate::number::read_number;
use crate::plan::Plan;
use crate::tally::{Tally, Unit};

const MAX_WORDS: usize = 2000;
const MAX_DEPTH: usize = 32;
const KEYWORDS: [&str; 10] = ["if", "then", "else", "and", "or", "win", "lose", "(", ")", ","];
const COUNTS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const COASTS: [&str; 4] = ["(nc)", "(sc)", "(ec)", "(wc)"];

/// What is wrong with a plan, and at which of its bytes.
#[derive(Debug)]
pub struct Flaw {
    pub offset: usize,
    pub cause: String,
}

pub fn read_plan(text: &str) -> Result<Plan, Flaw> {
    let mut reader = Reader { words: words(text), next: 0, end: text.trim_end().len() };
    if let Some(&(offset, _)) = reader.words.get(MAX_WORDS) {
        return Err(Flaw { offset, cause: format!("a plan has at most {MAX_WORDS} words") });
    }
    let plan = reader.plan(0)?;
    if reader.peek().is_some() { Err(reader.expected("the end of the plan")) } else { Ok(plan) }
}

/// Each word with its offset. A bracket is a word, except round a coast, as in `F Spa(sc)`; and so
/// is a comma, except in a number.
fn words(text: &str) -> Vec<(usize, &str)> {
    let coast = |rest: &str| {
        rest.get(..4).is_some_and(|start| COASTS.iter().any(|c| c.eq_ignore_ascii_case(start)))
    };
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() && words.len() <= MAX_WORDS {
        let ends = |letter: char| {
            letter.is_whitespace() || "()".contains(letter) || letter == ',' && !is_number(rest)
        };
        let length = match rest.find(ends).unwrap_or(rest.len()) {
            length if coast(&rest[length..]) => length + 4,
            length => length.max(1),
        };
        words.push((text.len() - rest.len(), &rest[..length]));
        rest = rest[length..].trim_start();
    }
    words
}

fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit() || "+-−.".contains(letter))
}

fn is_name(word: &str) -> bool {
    !is_number(word) && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

struct Reader<'t> {
    words: Vec<(usize, &'t str)>,
    next: usize,
    end: usize,
}

impl<'t> Reader<'t> {
    fn peek(&self) -> Option<&'t str> {
        self.words.get(self.next).map(|&(_, word)| word)
    }

    fn flaw(&self, cause: String) -> Flaw {
        Flaw { offset: self.words.get(self.next).map_or(self.end, |&(offset, _)| offset), cause }
    }

    fn expected(&self, what: &str) -> Flaw {
        if self.peek() == Some(",") {
            return self
                .flaw(r#"join units with "and" or "or", or write "any 2 of (A, B, C)""#.into());
        }
        let found = self.peek().map_or("the plan ends".into(), |w| format!("found {}", quoted(w)));
        self.flaw(format!("expected {what}, but {found}"))
    }

    fn take(&mut self, keyword: &str) -> bool {
        let found = self.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        self.next += usize::from(found);
        found
    }

    fn require(&mut self, keyword: &str) -> Result<(), Flaw> {
        if self.take(keyword) { Ok(()) } else { Err(self.expected(&quoted(keyword))) }
    }

    fn within(&self, depth: usize) -> Result<(), Flaw> {
        if depth <= MAX_DEPTH {
            return Ok(());
        }
        Err(self.flaw(format!("a plan nests at most {MAX_DEPTH} deep")))
    }

    fn plan(&mut self, depth: usize) -> Result<Plan, Flaw> {
        self.within(depth)?;
        let first = (self.next..self.words.len()).find(|&index| self.words[index].1 != "(");
        let is_tally = |first: usize| is_name(self.words[first].1) || self.count(first).is_some();
        let (tally, won, lost) = if first.is_some_and(is_tally) {
            (self.tally(depth)?, Plan::Win, Plan::Lose)
        } else if self.take("if") {
            let tally = self.tally(depth)?;
            self.require("then")?;
            let won = self.plan(depth + 1)?;
            self.require("else")?;
            (tally, won, self.plan(depth + 1)?)
        } else {
            return self.ending(depth);
        };
        Ok(Plan::If { tally, won: Box::new(won), lost: Box::new(lost) })
    }

    fn ending(&mut self, depth: usize) -> Result<Plan, Flaw> {
        if self.take("(") {
            let plan = self.plan(depth + 1)?;
            self.require(")").map(|()| plan)
        } else if self.take("win") {
            Ok(Plan::Win)
        } else if self.take("lose") {
            Ok(Plan::Lose)
        } else if let Some(word) = self.peek().filter(|word| is_number(word)) {
            let cost = read_number(word).map_err(|cause| self.flaw(cause.message))?;
            self.next += 1;
            Ok(Plan::Cost(cost))
        } else {
            Err(self.expected(r#""win", "lose", a cost, "if" or a unit"#))
        }
    }

    fn tally(&mut self, depth: usize) -> Result<Tally, Flaw> {
        let (start, mut named) = (self.flaw(String::new()).offset, Named::default());
        let formula = self.formula(depth, &mut named)?;
        let Named { units, repeat } = named;
        if let Some(tree) = formula.tree(&units).filter(|_| repeat.is_none()) {
            return Ok(tree);
        }
        if units.len() > MAX_UNITS {
            let limit =
                format!("a tally that counts units, or names one twice, has at most {MAX_UNITS}");
            let Flaw { offset, cause } =
                repeat.unwrap_or(Flaw { offset: start, cause: "it has too many units".into() });
            return Err(Flaw { offset, cause: format!("{cause}; {limit}") });
        }
        let coalitions = Coalitions::of(units.len(), |held| formula.is_met(held));
        let plain = coalitions.wording(&units.iter().map(Unit::to_string).collect::<Vec<_>>());
        match repeat {
            // Where no unit need be repeated, it is more likely a slip for another.
            Some(Flaw { offset, cause }) if plain.is_tree => Err(Flaw {
                offset,
                cause: format!("{cause}, which comes to {}", quoted(&plain.text)),
            }),
            _ => Ok(Tally::of_coalitions(units, coalitions)),
        }
    }

    fn formula(&mut self, depth: usize, named: &mut Named) -> Result<Formula, Flaw> {
        self.within(depth)?;
        let any = self.joined("or", |reader| {
            let all = reader.joined("and", |reader| reader.part(depth, named))?;
            Ok(Formula::at_least(all.len(), all))
        })?;
        Ok(Formula::at_least(1, any))
    }

    fn joined(
        &mut self,
        keyword: &str,
        mut part: impl FnMut(&mut Self) -> Result<Formula, Flaw>,
    ) -> Result<Vec<Formula>, Flaw> {
        let mut parts = vec![part(self)?];
        while self.take(keyword) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    /// The number in `any two of` or `2 of`, if that begins at this word; and the word after it.
    fn count(&self, first: usize) -> Option<(usize, usize)> {
        let word = |index: usize| self.words.get(index).map(|(_, word)| word.to_lowercase());
        let at = first + usize::from(word(first)? == "any");
        let number = word(at)?;
        let spelt = COUNTS.iter().position(|count| *count == number).map(|index| index + 1);
        Some((spelt.or(number.parse().ok())?, at + 2))
            .filter(|_| word(at + 1).as_deref() == Some("of"))
    }

    fn part(&mut self, depth: usize, named: &mut Named) -> Result<Formula, Flaw> {
        if self.take("(") {
            let formula = self.formula(depth + 1, named)?;
            return self.require(")").map(|()| formula);
        }
        if let Some((count, next)) = self.count(self.next) {
            let mut flaw = self.flaw(String::new());
            self.next = next;
            self.require("(")?;
            let parts = self.joined(",", |reader| reader.formula(depth + 1, named))?;
            self.require(")")?;
            flaw.cause =
                format!("the count must be from 1 to {}, as many as are listed", parts.len());
            return if (1..=parts.len()).contains(&count) {
                Ok(Formula::at_least(count, parts))
            } else {
                Err(flaw)
            };
        }
        let words = self.words[self.next..].iter().map(|&(_, word)| word);
        let words: Vec<&str> = words.take_while(|word| is_name(word)).collect();
        if words.is_empty() {
            return Err(self.expected("a unit, such as F Pie"));
        }
        let name = words.join(" ");
        if let Some(cause) = name_flaw(&words) {
            return Err(self.flaw(format!("{} is not one unit: {cause}", quoted(&name))));
        }
        let unit = Unit::named(&name);
        let index = named.units.iter().position(|other| *other == unit);
        if index.is_none() {
            named.units.push(unit);
        } else if named.repeat.is_none() {
            named.repeat =
                Some(self.flaw(format!("the unit {} is named twice in one tally", quoted(&name))));
        }
        self.next += words.len();
        Ok(Formula::Unit(index.unwrap_or(named.units.len() - 1)))
    }
}

/// The units of the tally that is being read, and the first place where one is named again.
#[derive(Default)]
struct Named {
    units: Vec<Unit>,
    repeat: Option<Flaw>,
}

/// A tally as it is written.
enum Formula {
    /// By its index.
    Unit(usize),
    AtLeast(usize, Vec<Formula>),
}

impl Formula {
    fn at_least(count: usize, mut parts: Vec<Formula>) -> Formula {
        if parts.len() == 1 { parts.remove(0) } else { Formula::AtLeast(count, parts) }
    }

    fn is_met(&self, held: Set) -> bool {
        match self {
            Formula::Unit(index) => held >> index & 1 == 1,
            Formula::AtLeast(count, parts) => {
                parts.iter().filter(|part| part.is_met(held)).count() >= *count
            }
        }
    }

    /// The tally, if it has only `and` and `or`.
    fn tree(&self, units: &[Unit]) -> Option<Tally> {
        let (count, parts) = match self {
            Formula::Unit(index) => return Some(Tally::Unit(units[*index].clone())),
            Formula::AtLeast(count, parts) => (*count, parts),
        };
        let parts: Vec<Tally> = parts.iter().map(|part| part.tree(units)).collect::<Option<_>>()?;
        if count == 1 {
            Some(Tally::Any(parts))
        } else {
            (count == parts.len()).then_some(Tally::All(parts))
        }
    }
}

/// Catches a slip that would otherwise pass as the name of a unit, and change every bid.
fn name_flaw(words: &[&str]) -> Option<&'static str> {
    let is_kind = |word: &&str| ["a", "f"].iter().any(|kind| kind.eq_ignore_ascii_case(word));
    let is_slip = |word: &str| {
        ["loss", "lost", "loose", "won", "wins", "not"].iter().any(|s| s.eq_ignore_ascii_case(word))
    };
    let is_near = |word: &str, known: &[&str]| {
        known.iter().any(|known| zermelo_core::text::edits(word, known) == 1)
    };
    // Fin is a province; a word of one letter, or after A or F, is always a name.
    let is_ending = words.len() == 1
        && is_near(words[0], &["win", "lose"])
        && !words[0].eq_ignore_ascii_case("fin");
    let has_joint = words.windows(3).any(|three| {
        !is_kind(&three[0])
            && three[1].len() > 1
            && is_near(three[1], &["and", "or", "then", "else"])
    });
    let is_strange = |letter: char| !letter.is_alphanumeric() && !"/()-_.'".contains(letter);
    if words.iter().any(|word| word.contains(is_strange)) {
        Some(r#"a name has letters, digits and / - _ . '; join units with "and" or "or""#)
    } else if words.iter().filter(|word| is_kind(word)).count() > 1 || has_joint {
        Some(r#"an "and", "or", "then" or "else" is missing or misspelt"#)
    } else if is_slip(words[0]) || is_ending {
        Some("the words of a plan are if, then, else, and, or, win and lose")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plans_read_in_any_case_and_print_plainly() {
        for (text, printed) in [
            (
                "IF F Pie THEN (F Tus OR A Nap) Else F Mar",
                "if F Pie then (F Tus or A Nap) else F Mar",
            ),
            ("A or B and C", "A or (B and C)"),
            ("Any two of (A, B,C)", "any 2 of (A, B, C)"),
            ("A and B or A and C or B and C", "any 2 of (A, B, C)"),
            (
                "if D and 2 of (A, B, C) then 2 else 1 of (A, B)",
                "if D and any 2 of (A, B, C) then 2 else (A or B)",
            ),
            ("((A or B)) and\n C", "(A or B) and C"),
            ("if A then win else LOSE", "A"),
            (
                "if F Spa(sc) then (-2.5) else if F Stp (nc) then 3 else (win)",
                "if F Spa(sc) then -5/2 else (if F Stp (nc) then 3 else win)",
            ),
        ] {
            let plan = read_plan(text).unwrap();
            assert_eq!(plan.to_string(), printed);
            assert_eq!(read_plan(printed).unwrap(), plan);
        }
    }

    #[test]
    fn a_bad_plan_is_refused_at_its_place() {
        for (text, offset, cause) in [
            ("", 0, "the plan ends"),
            ("if F Pie then win", 17, r#"expected "else""#),
            ("F Tus or (A Nap and f  tus)", 20, r#""f tus" is named twice"#),
            ("F Tus A Nap", 0, "is missing"),
            ("F Tus, A Nap", 5, "join units"),
            ("any 4 of (A, B, C)", 0, "from 1 to 3"),
            ("(A and B) or (A and C)", 14, r#"comes to "A and (B or C)""#),
            ("if A then 2,5 else win", 10, "decimal comma"),
            ("if A then win else loose", 19, "the words of a plan"),
            ("if F Pie then wni else lose", 14, "the words of a plan"),
            ("F Tus ro Nap", 0, "misspelt"),
            ("A or win", 5, "expected a unit"),
            ("A)", 1, "the end of the plan"),
            (&"(".repeat(100), 33, "nests at most"),
            (&"(".repeat(100_000), 2000, "at most 2000 words"),
        ] {
            let flaw = read_plan(text).unwrap_err();
            assert!(flaw.offset == offset && flaw.cause.contains(cause), "{flaw:?}");
        }
    }
}
