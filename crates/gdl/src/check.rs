//! What GDL asks of its keywords, and the slips that it would let pass in silence.

use std::collections::{HashMap, HashSet};

use zermelo_core::text::{Suggestion, edits, slip_for};
use zermelo_core::{BadInput, refuse};

use crate::rules::{CONNECTIVES, Rule, Sentence};
use crate::terms::{Pattern, Term, Terms};

/// Each keyword, its count of arguments, and its use.
const KEYWORDS: [(&str, usize, &str); 8] = [
    ("role", 1, "(role NAME)"),
    ("init", 1, "(init (NAME ARGUMENT…))"),
    ("true", 1, "(true (NAME ARGUMENT…))"),
    ("next", 1, "(next (NAME ARGUMENT…))"),
    ("legal", 2, "(legal ROLE (NAME ARGUMENT…))"),
    ("does", 2, "(does ROLE (NAME ARGUMENT…))"),
    ("goal", 2, "(goal ROLE 100)"),
    ("terminal", 0, "terminal"),
];

/// A goal's number.
pub fn points(text: &str) -> Option<i64> {
    text.parse().ok().filter(|points| (0..=100).contains(points))
}

/// Checks the rules, and gives the two roles.
pub fn check(rules: &[Rule], terms: &mut Terms) -> Result<[Term; 2], BadInput> {
    arities(rules, terms)?;
    let roles = roles(rules, terms)?;
    let sheet = Sheet { rules, terms };
    sheet.heads()?;
    sheet.relations_are_defined()?;
    sheet.roles_are_declared(roles)?;
    sheet.names_are_made("true", &["init", "next"])?;
    sheet.names_are_made("does", &["legal"])?;
    Ok(roles)
}

fn arities(rules: &[Rule], terms: &Terms) -> Result<(), BadInput> {
    let mut first = HashMap::new();
    for Sentence { line, relation, pattern } in rules.iter().flat_map(Rule::sentences) {
        let (name, count) = (terms.spelling(*relation), pattern.arguments().len());
        let arguments = format_args!("{count} argument{}", if count == 1 { "" } else { "s" });
        if let Some((_, due, usage)) = KEYWORDS.iter().find(|keyword| keyword.0 == name)
            && count != *due
        {
            refuse!(at * line, "{name:?} has {arguments}, but takes {due}; write {usage}");
        }
        let (earlier, due) = *first.entry(relation).or_insert((line, count));
        if count != due {
            refuse!(
                at * line,
                "{name:?} has {arguments} here, but {due} on {earlier}; make them agree, or rename one"
            );
        }
    }
    Ok(())
}

fn roles(rules: &[Rule], terms: &mut Terms) -> Result<[Term; 2], BadInput> {
    let (role, mut roles, mut last) = (terms.word("role"), Vec::new(), None);
    for rule in rules.iter().filter(|rule| rule.head.relation == role) {
        let line = rule.line;
        if rule.conditions().next().is_some() || !rule.comparisons.is_empty() {
            refuse!(at line, "a role has conditions; declare each as a plain fact, (role NAME)");
        }
        let name =
            terms.fill(&rule.head.pattern.arguments()[0], &[]).map_err(|why| why.located(line))?;
        if terms.text(name) == "random" {
            refuse!(
                at line, "the role \"random\" is GDL-II's chance; only games without chance are read"
            );
        }
        if !roles.contains(&name) {
            roles.push(name);
            last = Some(line);
        }
        if roles.len() > 2 {
            let name = terms.text(name);
            refuse!(at line, "{name:?} is a third role; only games for two players are read");
        }
    }
    let heads = rules.iter().map(|rule| (rule.line, terms.spelling(rule.head.relation)));
    let mut slips = heads.filter(|(_, name)| roles.len() < 2 && slip_for(name, ["role"]).is_some());
    if let Some((line, name)) = slips.next() {
        refuse!(
            at line, "a game needs two roles, and {name:?} declares none; {}", Suggestion("role")
        );
    }
    match (roles.try_into(), last) {
        (Ok(roles), _) => Ok(roles),
        (_, Some(line)) => {
            refuse!(at line, "there is one role; only games for two players are read")
        }
        _ => refuse!("there are no roles; declare two, such as (role white) (role black)"),
    }
}

struct Sheet<'a> {
    rules: &'a [Rule],
    terms: &'a Terms,
}

impl Sheet<'_> {
    fn name(&self, sentence: &Sentence) -> &str {
        self.terms.spelling(sentence.relation)
    }

    fn defined(&self) -> impl Iterator<Item = &Sentence> {
        self.rules.iter().map(|rule| &rule.head)
    }

    fn used(&self) -> impl Iterator<Item = &Sentence> {
        self.rules.iter().flat_map(Rule::conditions)
    }

    fn heads(&self) -> Result<(), BadInput> {
        let used: HashSet<Term> = self.used().map(|sentence| sentence.relation).collect();
        for head in self.defined() {
            let (line, name) = (head.line, self.name(head));
            match (name, head.pattern.arguments()) {
                ("true", _) => {
                    refuse!(at line, "no rule may conclude \"true\"; use \"init\" or \"next\"")
                }
                ("does", _) => refuse!(at line, "no rule may conclude \"does\"; use \"legal\""),
                ("sees", [_, _]) if !used.contains(&head.relation) => refuse!(
                    at line, "\"sees\" is GDL-II's hidden information; only games of perfect information are read"
                ),
                ("goal", [_, Pattern::Word(word)])
                    if points(self.terms.spelling(*word)).is_none() =>
                {
                    let word = self.terms.spelling(*word);
                    refuse!(at line, "the goal is {word:?}; write a whole number from 0 to 100")
                }
                _ => {}
            }
        }
        // A head that nothing uses, and that is nearly a keyword, is a slip; but `(int 1)` is not.
        for head in self.defined().filter(|head| !used.contains(&head.relation)) {
            let (line, name, count) = (head.line, self.name(head), head.pattern.arguments().len());
            let like = KEYWORDS.iter().filter(|it| it.1 == count).map(|keyword| keyword.0);
            if let Some(guess) = slip_for(name, like)
                && edits(name, guess.0) == 1
                && !matches!(head.pattern.arguments(), [Pattern::Word(_) | Pattern::Variable(_)])
            {
                refuse!(at line, "no rule uses {name:?}; {guess}");
            }
        }
        for (keyword, example) in [
            ("legal", "(<= (legal ROLE MOVE) CONDITION…)"),
            ("terminal", "(<= terminal CONDITION…)"),
            ("goal", "(<= (goal ROLE 100) CONDITION…)"),
        ] {
            if !self.defined().any(|head| self.name(head) == keyword) {
                refuse!("no rule concludes {keyword:?}; add one such as {example}");
            }
        }
        Ok(())
    }

    fn relations_are_defined(&self) -> Result<(), BadInput> {
        let mut known: HashSet<&str> = self.defined().map(|head| self.name(head)).collect();
        known.extend(["true", "does"].into_iter().chain(CONNECTIVES));
        let Some(unknown) = self.used().find(|used| !known.contains(self.name(used))) else {
            return Ok(());
        };
        let (line, name) = (unknown.line, self.name(unknown));
        let advice = if self.made(&["init", "next"]).any(|made| made == Some(name)) {
            format!("it is a fact of the position, so write (true ({name} …))")
        } else {
            slip_for(name, known)
                .map_or("define it, or remove the condition".into(), |guess| guess.to_string())
        };
        refuse!(at line, "no fact or rule defines {name:?}; {advice}")
    }

    fn roles_are_declared(&self, roles: [Term; 2]) -> Result<(), BadInput> {
        for sentence in self.rules.iter().flat_map(Rule::sentences) {
            if let ("legal" | "does" | "goal", [Pattern::Word(word), _]) =
                (self.name(sentence), sentence.pattern.arguments())
                && !roles.contains(word)
            {
                let [word, a, b] = [*word, roles[0], roles[1]].map(|term| self.terms.text(term));
                refuse!(at sentence.line, "{word:?} is not a role; write {a:?} or {b:?}");
            }
        }
        Ok(())
    }

    /// The name of the fact or move in a keyword's sentence, unless it is a variable.
    fn subject(&self, sentence: &Sentence) -> Option<&str> {
        Some(self.terms.spelling(sentence.pattern.arguments().last()?.name()?))
    }

    fn made(&self, makers: &[&str]) -> impl Iterator<Item = Option<&str>> {
        self.defined()
            .filter(|head| makers.contains(&self.name(head)))
            .map(|head| self.subject(head))
    }

    /// A condition on a fact or move that can never be is legal, and old files have some. So it
    /// is refused only if it looks like a slip for one that can.
    fn names_are_made(&self, reader: &str, makers: &[&str]) -> Result<(), BadInput> {
        const MAX_GUESSES: usize = 20;
        let Some(made) = self.made(makers).collect::<Option<HashSet<&str>>>() else {
            return Ok(());
        };
        let read = self.used().filter(|used| self.name(used) == reader);
        let named = read.filter_map(|used| Some((used.line, self.subject(used)?)));
        for (line, name) in named.filter(|(_, name)| !made.contains(name)).take(MAX_GUESSES) {
            if let Some(guess) = slip_for(name, made.iter().copied()).filter(|_| name.len() > 2) {
                let makers = makers.join("\" or \"");
                refuse!(at line, "no \"{makers}\" gives {name:?}; {guess}");
            }
        }
        Ok(())
    }
}
