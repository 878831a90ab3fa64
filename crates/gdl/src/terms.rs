//! Terms without variables, each kept once, and patterns that stand for many of them.

use std::cmp::Ordering;
use std::collections::HashMap;

use hashbrown::HashTable;
use smallvec::SmallVec;
use zermelo_core::{BadInput, hash};

use crate::limits;

/// A word, or a name with arguments. Equal terms have equal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term(u32);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A term that may have variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Word(Term),
    Variable(usize),
    /// A name and then its arguments.
    List(Vec<Pattern>),
}

impl Pattern {
    /// A bit for each of its variables.
    pub fn variables(&self) -> u64 {
        match self {
            Pattern::Word(_) => 0,
            Pattern::Variable(number) => 1 << number,
            Pattern::List(parts) => parts.iter().fold(0, |all, part| all | part.variables()),
        }
    }

    pub fn name(&self) -> Option<Term> {
        match self {
            Pattern::Word(word) => Some(*word),
            Pattern::Variable(_) => None,
            Pattern::List(parts) => parts[0].name(),
        }
    }

    pub fn arguments(&self) -> &[Pattern] {
        if let Pattern::List(parts) = self { &parts[1..] } else { &[] }
    }

    /// The count of its words and variables.
    pub fn size(&self) -> usize {
        1 + self.arguments().iter().map(Pattern::size).sum::<usize>()
    }
}

pub fn digest(terms: impl IntoIterator<Item = Term>) -> u64 {
    terms.into_iter().fold(0, |digest, term| hash(&[digest ^ u64::from(term.0)]))
}

#[derive(Clone, Copy)]
struct Node {
    /// Where its parts start, or for a word, which spelling it has.
    start: u32,
    parts: u16,
    /// The length of its text, whose limit also bounds its depth.
    bytes: u16,
}

#[derive(Default)]
pub struct Terms {
    nodes: Vec<Node>,
    parts: Vec<Term>,
    spellings: Vec<String>,
    words: HashMap<String, Term>,
    lists: HashTable<(u32, Term)>,
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        limits::TERM_NODE_BYTES * self.nodes.len() + limits::PART_BYTES * self.parts.len()
    }

    pub fn word(&mut self, text: &str) -> Term {
        if let Some(&term) = self.words.get(text) {
            return term;
        }
        let term = Term(self.nodes.len() as u32);
        let start = self.spellings.len() as u32;
        self.nodes.push(Node { start, parts: 0, bytes: text.len() as u16 });
        self.spellings.push(text.into());
        self.words.insert(text.into(), term);
        term
    }

    pub fn list(&mut self, parts: &[Term]) -> Result<Term, BadInput> {
        let spread = |short: u32| u64::from(short) << 32 | u64::from(short);
        let short = digest(parts.iter().copied()) as u32;
        let is_it = |&(other, term): &(u32, Term)| other == short && self.parts(term) == parts;
        if let Some(&(_, term)) = self.lists.find(spread(short), is_it) {
            return Ok(term);
        }
        let bytes = parts.iter().map(|part| self.nodes[part.index()].bytes as usize + 1);
        let bytes = bytes.sum::<usize>() + 1;
        limits::TERM_BYTES.check(bytes)?;
        limits::TERMS.check(self.nodes.len())?;
        let (term, start) = (Term(self.nodes.len() as u32), self.parts.len() as u32);
        self.nodes.push(Node { start, parts: parts.len() as u16, bytes: bytes as u16 });
        self.parts.extend_from_slice(parts);
        self.lists.insert_unique(spread(short), (short, term), |&(short, _)| spread(short));
        Ok(term)
    }

    /// The name and the arguments, or nothing for a word.
    pub fn parts(&self, term: Term) -> &[Term] {
        match self.nodes[term.index()] {
            Node { parts: 0, .. } => &[],
            Node { start, parts, .. } => &self.parts[start as usize..][..parts as usize],
        }
    }

    pub fn name(&self, term: Term) -> Term {
        self.parts(term).first().copied().unwrap_or(term)
    }

    /// The word, or the name of a list.
    pub fn spelling(&self, term: Term) -> &str {
        &self.spellings[self.nodes[self.name(term).index()].start as usize]
    }

    pub fn text(&self, term: Term) -> String {
        match self.parts(term) {
            [] => self.spelling(term).into(),
            parts => {
                let parts: Vec<String> = parts.iter().map(|&part| self.text(part)).collect();
                format!("({})", parts.join(" "))
            }
        }
    }

    /// The order of the text, word by word, with numbers first and in their own order.
    pub fn compare(&self, a: Term, b: Term) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        let rank = |term| {
            let text = self.spelling(term);
            let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
            (if is_number { text.len() } else { usize::MAX }, text)
        };
        if self.name(a) != self.name(b) {
            return rank(a).cmp(&rank(b));
        }
        let (a, b) = (self.parts(a), self.parts(b));
        let differing = a.iter().zip(b).find(|(a, b)| a != b);
        differing.map_or(a.len().cmp(&b.len()), |(&a, &b)| self.compare(a, b))
    }

    /// The pattern with each variable replaced by its value.
    pub fn fill(&mut self, pattern: &Pattern, values: &[Term]) -> Result<Term, BadInput> {
        match pattern {
            Pattern::Word(word) => Ok(*word),
            Pattern::Variable(number) => Ok(values[*number]),
            Pattern::List(patterns) => {
                let mut parts = SmallVec::<[Term; 8]>::new();
                for pattern in patterns {
                    parts.push(self.fill(pattern, values)?);
                }
                self.list(&parts)
            }
        }
    }

    /// Whether the term fits a pattern whose variables are numbered in the order in which they
    /// appear. Adds their values to `values`.
    pub fn fits(&self, term: Term, pattern: &Pattern, values: &mut Vec<Term>) -> bool {
        match pattern {
            Pattern::Word(word) => term == *word,
            Pattern::Variable(number) => {
                if *number == values.len() {
                    values.push(term);
                }
                values[*number] == term
            }
            Pattern::List(patterns) => {
                let parts = self.parts(term);
                parts.len() == patterns.len()
                    && parts.iter().zip(patterns).all(|(&part, at)| self.fits(part, at, values))
            }
        }
    }
}
