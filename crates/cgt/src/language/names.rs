//! What each name in an expression stands for.
//!
//! A name means its latest definition. If the expression hasn't defined it yet, it means the next
//! definition to come, which is how loops are written; failing that, the one from an earlier
//! expression. Within its own definition it keeps any earlier meaning, as in `G = G + 1`.

use std::collections::HashMap;

use zermelo_core::quoted;

use super::functions::Library;
use super::place::Place;
use super::problem::Problem;
use super::terms::{Kind, Term, TermId};

pub(super) type Variables = HashMap<String, TermId>;

/// The definitions of one expression, and the names that it uses.
#[derive(Default)]
pub(super) struct Scope {
    /// For each name: the number of each statement that defines it, and the term.
    definitions: HashMap<String, Vec<(usize, TermId)>>,
    statement: usize,
    /// Each use of a name, and the number of its statement.
    mentions: Vec<(TermId, usize)>,
}

impl Scope {
    pub fn mention(&mut self, term: TermId) {
        self.mentions.push((term, self.statement));
    }

    /// Ends a statement that is a definition.
    pub fn define(&mut self, name: Place, term: TermId) {
        self.definitions.entry(name.text().into()).or_default().push((self.statement, term));
        self.statement += 1;
    }

    /// Points each name at its term, and gives the last definition of each.
    pub fn resolve(
        self,
        terms: &mut [Term],
        earlier: &Variables,
        library: &Library,
    ) -> Result<Variables, Problem> {
        for &(mention, statement) in &self.mentions {
            let place = &terms[mention].place;
            let own = self.definitions.get(place.text()).map_or(&[][..], Vec::as_slice);
            let (before, after) = own.split_at(own.partition_point(|&(at, _)| at < statement));
            let inherited = earlier.get(place.text()).copied();
            let meaning = match (before.last(), after.first()) {
                (Some(&(_, term)), _) => term,
                (None, Some(&(at, term))) => inherited.filter(|_| at == statement).unwrap_or(term),
                (None, None) => inherited.ok_or_else(|| unknown(place, library))?,
            };
            terms[mention].kind = Kind::Name(meaning);
        }
        let last = |(name, all): (String, Vec<(usize, TermId)>)| Some((name, all.last()?.1));
        Ok(self.definitions.into_iter().filter_map(last).collect())
    }
}

fn unknown(place: &Place, library: &Library) -> Problem {
    let name = quoted(place.text());
    match library.usage(place.text()) {
        Some(usage) if usage.contains('(') => {
            place.refuse(format_args!("{name} is a function: write {usage}"))
        }
        Some(_) => place.refuse(format_args!("{name} needs a board or a size, in brackets")),
        None => place
            .refuse(format_args!("unknown name {name}; define it first, as in G = {{1|0}}; G + G")),
    }
}
