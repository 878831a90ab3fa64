//! The sentences found so far, indexed so that a rule's conditions can be matched against them.

use std::collections::HashMap;
use std::ops::Range;

use hashbrown::HashTable;
use smallvec::SmallVec;
use zermelo_core::BadInput;

use crate::bits::ones_of;
use crate::limits;
use crate::rules::Sentence;
use crate::terms::{Pattern, Term, Terms, digest};

/// Keeping a row costs this many steps, so that the limit on steps bounds memory too.
const STEPS_TO_KEEP: usize = 12;

/// The sentences that fit one pattern. A row has the value of each of its variables.
struct PatternTable {
    relation: Term,
    pattern: Pattern,
    /// How many of the relation's sentences have been tried.
    tried: usize,
    sentences: Vec<Term>,
    cells: Vec<Term>,
    indexes: Vec<Index>,
}

/// The rows of a table, in groups by a digest of some of its columns.
#[derive(Default)]
struct Index {
    columns: u64,
    rows: usize,
    digests: HashTable<(u64, usize)>,
    groups: Vec<SmallVec<[u32; 4]>>,
}

/// A condition of a rule: its table, and the rule's variable for each column.
pub struct Source {
    table: usize,
    pub variables: Vec<usize>,
}

/// Rows that may agree with the variables that have values.
pub struct Candidates {
    /// The index and the group that `places` are in, unless they are rows themselves.
    group: Option<(usize, usize)>,
    pub places: Range<usize>,
}

pub struct Store {
    pub terms: Terms,
    found: Vec<bool>,
    relations: HashMap<Term, Vec<Term>>,
    tables: Vec<PatternTable>,
    patterns: HashMap<Pattern, usize>,
    steps: usize,
    /// Those of the tables and their indexes.
    table_bytes: usize,
}

/// The pattern with its variables numbered as they appear, so that rules can share its table.
fn renumbered(pattern: &Pattern, variables: &mut Vec<usize>) -> Pattern {
    match pattern {
        Pattern::Word(_) => pattern.clone(),
        Pattern::Variable(number) => {
            let known = variables.iter().position(|variable| variable == number);
            variables.extend(known.is_none().then_some(number));
            Pattern::Variable(known.unwrap_or(variables.len() - 1))
        }
        Pattern::List(parts) => {
            Pattern::List(parts.iter().map(|part| renumbered(part, variables)).collect())
        }
    }
}

impl Store {
    pub fn new(terms: Terms) -> Store {
        let (found, relations, tables, patterns) = Default::default();
        Store { terms, found, relations, tables, patterns, steps: 0, table_bytes: 0 }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.terms.bytes() + self.table_bytes
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), BadInput> {
        self.steps += steps;
        limits::STEPS.check(self.steps)
    }

    pub fn has(&self, sentence: Term) -> bool {
        self.found.get(sentence.index()) == Some(&true)
    }

    /// Says whether the sentence is new.
    pub fn add(&mut self, sentence: Term) -> bool {
        self.found.resize(self.terms.count(), false);
        let is_new = !std::mem::replace(&mut self.found[sentence.index()], true);
        if is_new {
            self.relations.entry(self.terms.name(sentence)).or_default().push(sentence);
        }
        is_new
    }

    pub fn sentences(&self, relation: Term) -> &[Term] {
        self.relations.get(&relation).map_or(&[], Vec::as_slice)
    }

    pub fn source(&mut self, condition: &Sentence) -> Source {
        let mut variables = Vec::new();
        let pattern = renumbered(&condition.pattern, &mut variables);
        let table = *self.patterns.entry(pattern.clone()).or_insert_with(|| {
            let (relation, (sentences, cells, indexes)) = (condition.relation, Default::default());
            self.tables.push(PatternTable {
                relation,
                pattern,
                tried: 0,
                sentences,
                cells,
                indexes,
            });
            self.tables.len() - 1
        });
        Source { table, variables }
    }

    /// Brings a table up to date, and counts its rows.
    pub fn refresh(&mut self, source: &Source) -> Result<usize, BadInput> {
        let table = &mut self.tables[source.table];
        let all = self.relations.get(&table.relation).map_or(&[][..], Vec::as_slice);
        let (fresh, before, mut values) = (&all[table.tried..], table.cells.len(), Vec::new());
        for &sentence in fresh {
            values.clear();
            if self.terms.fits(sentence, &table.pattern, &mut values) {
                table.sentences.push(sentence);
                table.cells.extend_from_slice(&values);
                self.table_bytes += 2 * limits::PART_BYTES * (1 + values.len());
            }
        }
        table.tried = all.len();
        let (rows, steps) = (table.sentences.len(), 2 + fresh.len() + table.cells.len() - before);
        self.spend(steps).map(|()| rows)
    }

    /// The candidates among `rows`, where `bound` has a bit for each variable with a value.
    pub fn candidates(
        &mut self,
        source: &Source,
        rows: Range<usize>,
        bound: u64,
        values: &[Term],
    ) -> Candidates {
        let Source { table, variables } = source;
        let is_bound = variables.iter().rev().map(|variable| bound >> variable & 1);
        let columns = is_bound.fold(0, |columns, bit| columns << 1 | bit);
        if columns == 0 {
            return Candidates { group: None, places: rows };
        }
        let PatternTable { indexes, cells, sentences, .. } = &mut self.tables[*table];
        let number =
            indexes.iter().position(|index| index.columns == columns).unwrap_or_else(|| {
                indexes.push(Index { columns, ..Index::default() });
                indexes.len() - 1
            });
        let Index { rows: indexed, digests, groups, .. } = &mut indexes[number];
        self.steps += 1 + number / 8 + STEPS_TO_KEEP * (sentences.len() - *indexed);
        self.table_bytes += limits::ROW_BYTES * (sentences.len() - *indexed);
        for row in std::mem::replace(indexed, sentences.len())..sentences.len() {
            let key = digest(ones_of(columns).map(|column| cells[row * variables.len() + column]));
            let entry = digests.entry(key, |entry| entry.0 == key, |entry| entry.0);
            let group = entry.or_insert((key, groups.len())).get().1;
            groups.resize(groups.len().max(group + 1), SmallVec::new());
            groups[group].push(row as u32);
        }
        let key = digest(ones_of(columns).map(|column| values[variables[column]]));
        let Some(&(_, group)) = digests.find(key, |entry| entry.0 == key) else {
            return Candidates { group: None, places: 0..0 };
        };
        let place = |row| groups[group].partition_point(|&other| (other as usize) < row);
        Candidates { group: Some((number, group)), places: place(rows.start)..place(rows.end) }
    }

    /// One of the candidates: its sentence, and its row.
    pub fn row(&self, source: &Source, among: &Candidates, place: usize) -> (Term, &[Term]) {
        let (table, width) = (&self.tables[source.table], source.variables.len());
        let in_group = |(index, group): (usize, usize)| table.indexes[index].groups[group][place];
        let row = among.group.map_or(place, |group| in_group(group) as usize);
        (table.sentences[row], &table.cells[row * width..][..width])
    }
}
