//! Forms as rules, with each `or` multiplied out and every variable safe.

use zermelo_core::text::{ReadError, Suggestion, slip_for};
use zermelo_core::{BadInput, Lease, refuse};

use crate::bits::ones_of;
use crate::kif::{self, Form, Line};
use crate::limits;
use crate::terms::{Pattern, Term, Terms};

/// The words that join conditions, and are not relations.
pub const CONNECTIVES: [&str; 5] = ["<=", "not", "or", "and", "distinct"];

/// A relation with its arguments.
#[derive(Clone)]
pub struct Sentence {
    pub line: Line,
    pub relation: Term,
    pub pattern: Pattern,
}

/// `distinct`, or its negation.
pub struct Comparison {
    pub sides: [Pattern; 2],
    pub equal: bool,
}

/// The head is true if all of `holds` are, none of `fails` is, and the comparisons pass.
pub struct Rule {
    pub line: Line,
    pub head: Sentence,
    pub holds: Vec<Sentence>,
    pub fails: Vec<Sentence>,
    pub comparisons: Vec<Comparison>,
}

impl Rule {
    pub fn conditions(&self) -> impl Iterator<Item = &Sentence> {
        self.holds.iter().chain(&self.fails)
    }

    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        std::iter::once(&self.head).chain(self.conditions())
    }
}

/// Conditions, each of which must be true or must be false.
type Body<'a> = Vec<(&'a Form, bool)>;

/// The words that the rules have so far, and the memory that they take.
struct Words<'a> {
    count: usize,
    memory: &'a Lease,
}

/// The rules of a text.
pub fn read(text: &str, terms: &mut Terms, memory: &Lease) -> Result<Vec<Rule>, ReadError> {
    limits::FORMAT.check_size(text.len() as u64)?;
    memory.grow(2 * text.len() + limits::FORM_BYTES * kif::words(text))?;
    let (mut rules, mut words) = (Vec::new(), Words { count: 0, memory });
    for form in &kif::read(text)? {
        let (head, conditions) = match (&*form.name, form.arguments.split_first()) {
            ("<=", Some(parts)) => parts,
            ("<=", None) => {
                refuse!(at form.line, "\"<=\" has no head; write (<= HEAD CONDITION…)")
            }
            ("=>" | "<-" | "=<" | "<", Some((head, _))) if !head.arguments.is_empty() => {
                refuse!(at form.line, "{:?} begins no rule; write (<= HEAD CONDITION…)", form.name)
            }
            _ => (form, &[][..]),
        };
        let bodies = all_of(conditions, true, &mut words)?;
        spend(&mut words, bodies.len() * head.size(), form.line)?;
        for body in bodies {
            rules.push(Builder { terms, variables: Vec::new() }.rule(form.line, head, &body)?);
        }
    }
    Ok(rules)
}

fn spend(words: &mut Words, more: usize, line: Line) -> Result<(), ReadError> {
    words.count += more;
    limits::EXPANDED.check(words.count).map_err(|cause| cause.located(line))?;
    Ok(words.memory.grow(more * limits::RULE_WORD_BYTES)?)
}

/// The ways in which all of the forms can have this truth.
fn all_of<'a>(
    forms: &'a [Form],
    truth: bool,
    words: &mut Words,
) -> Result<Vec<Body<'a>>, ReadError> {
    let size = |body: &Body| 1 + body.iter().map(|(form, _)| form.size()).sum::<usize>();
    let mut bodies = vec![Body::new()];
    for form in forms {
        let ways = ways(form, truth, words)?;
        let mut longer = Vec::new();
        for mut body in bodies {
            for (index, way) in ways.iter().enumerate() {
                let is_last = index + 1 == ways.len();
                spend(words, size(way) + if is_last { 0 } else { size(&body) }, form.line)?;
                let mut body = if is_last { std::mem::take(&mut body) } else { body.clone() };
                body.extend(way);
                limits::CONDITIONS.check(body.len()).map_err(|cause| cause.located(form.line))?;
                longer.push(body);
            }
        }
        bodies = longer;
    }
    Ok(bodies)
}

/// The ways in which a form can have this truth.
fn ways<'a>(form: &'a Form, truth: bool, words: &mut Words) -> Result<Vec<Body<'a>>, ReadError> {
    let Form { line, name, arguments } = form;
    match (&**name, truth, &arguments[..]) {
        ("not", _, [inner]) => ways(inner, !truth, words),
        ("not", ..) => {
            refuse!(at line, "\"not\" takes one condition; write (not (NAME ARGUMENT…))")
        }
        ("or" | "and", _, []) => refuse!(at line, "{name:?} joins nothing; write ({name} A B)"),
        ("and", true, _) | ("or", false, _) => all_of(arguments, truth, words),
        ("or" | "and", ..) => {
            let each = arguments.iter().map(|inner| ways(inner, truth, words));
            Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
        }
        _ => Ok(vec![vec![(form, truth)]]),
    }
}

struct Builder<'a> {
    terms: &'a mut Terms,
    /// The first use of each.
    variables: Vec<&'a Form>,
}

impl<'a> Builder<'a> {
    fn rule(mut self, line: Line, head: &'a Form, body: &Body<'a>) -> Result<Rule, BadInput> {
        let head = self.sentence(head)?;
        let mut rule =
            Rule { line, head, holds: Vec::new(), fails: Vec::new(), comparisons: Vec::new() };
        for &(form, truth) in body {
            match (&*form.name, &form.arguments[..]) {
                ("distinct", [a, b]) => {
                    let sides = [self.pattern(a)?, self.pattern(b)?];
                    rule.comparisons.push(Comparison { sides, equal: !truth });
                }
                ("distinct", _) => {
                    refuse!(at form.line, "\"distinct\" takes two terms; write (distinct ?a ?b)")
                }
                _ if truth => rule.holds.push(self.sentence(form)?),
                _ => rule.fails.push(self.sentence(form)?),
            }
        }
        self.check_safety(&rule)?;
        Ok(rule)
    }

    /// A variable takes its values from the conditions that must be true.
    fn check_safety(&self, rule: &Rule) -> Result<(), BadInput> {
        let bound = rule.holds.iter().fold(0, |all, holds| all | holds.pattern.variables());
        let Some(free) = (0..self.variables.len()).find(|number| bound >> number & 1 == 0) else {
            return Ok(());
        };
        let Form { line, name, .. } = self.variables[free];
        // A misspelt variable is used once, so it is the likeliest of the bound ones.
        let uses = |number: usize| {
            rule.sentences().filter(|used| used.pattern.variables() >> number & 1 != 0).count()
        };
        let lonely = ones_of(bound).filter(|&number| name.len() > 3 || uses(number) == 1);
        let guess = slip_for(name, lonely.map(|at| &*self.variables[at].name));
        let advice = guess.map_or(String::new(), |Suggestion(guess)| {
            format!("write {guess} if you meant it, or ")
        });
        refuse!(
            at line,
            "the variable {name} is unsafe: no condition outside \"not\" and \"distinct\" gives it a value; {advice}add a condition that lists its values"
        )
    }

    fn sentence(&mut self, form: &'a Form) -> Result<Sentence, BadInput> {
        let Form { line, name, .. } = form;
        if form.is_variable() {
            refuse!(
                at line,
                "the variable {name} stands for a relation; write (true {name}), or a name"
            );
        }
        if CONNECTIVES.contains(&&**name) {
            refuse!(
                at line,
                "{name:?} can't stand here; write a rule as (<= HEAD CONDITION…), with one relation as its head"
            );
        }
        Ok(Sentence { line: *line, relation: self.terms.word(name), pattern: self.pattern(form)? })
    }

    fn pattern(&mut self, form: &'a Form) -> Result<Pattern, BadInput> {
        let Form { line, name, arguments } = form;
        if form.is_variable() {
            if !arguments.is_empty() {
                refuse!(at line, "the variable {name} has arguments; put a name after \"(\"");
            }
            let known = self.variables.iter().position(|variable| variable.name == *name);
            self.variables.extend(known.is_none().then_some(form));
            limits::VARIABLES.check(self.variables.len()).map_err(|cause| cause.located(*line))?;
            return Ok(Pattern::Variable(known.unwrap_or(self.variables.len() - 1)));
        }
        let name = Pattern::Word(self.terms.word(name));
        if arguments.is_empty() {
            return Ok(name);
        }
        let arguments = arguments.iter().map(|argument| self.pattern(argument));
        Ok(Pattern::List(std::iter::once(Ok(name)).chain(arguments).collect::<Result<_, _>>()?))
    }
}
