//! Every sentence that might be true in some position, and each way in which a rule gives it.
//!
//! Fixed relations are worked out exactly. For the rest, a negated condition is taken to pass,
//! whatever is `init` or `next` is taken as `true`, and whatever is `legal` as done. The least set
//! that is closed under this holds all that play can reach. Evaluation is semi-naive, so it meets
//! each instance of a rule once.

use std::ops::Range;

use zermelo_core::text::ReadError;
use zermelo_core::{BadInput, Lease, OutOfMemory};

use crate::join::{Candidates, Source, Store};
use crate::kif::Line;
use crate::limits;
use crate::rules::{Rule, Sentence};
use crate::strata::{Keywords, Strata};
use crate::terms::{Pattern, Term, Terms};

/// A rule with values for its variables, and without its fixed conditions.
pub struct Instance {
    pub line: Line,
    pub head: Term,
    pub conditions: Range<u32>,
}

pub struct Derived<'m> {
    pub store: Store,
    pub instances: Vec<Instance>,
    /// Sentences, and whether each must be true.
    pub conditions: Vec<(Term, bool)>,
    keywords: Keywords,
    memory: &'m Lease,
    /// What was leased before any of this.
    earlier_bytes: usize,
}

/// A rule, and how far its work has come.
struct Task<'a> {
    rule: &'a Rule,
    /// Whether play needs its instances, and not only their heads.
    kept: bool,
    sources: Vec<Source>,
    /// The rows of each source that have been joined, unless none ever were.
    joined: Option<Vec<usize>>,
    /// Which of the conditions that must hold can vary in play.
    varying: Vec<usize>,
    /// The conditions that must fail: those that can vary, and the variables of those that can't.
    varying_fails: Vec<&'a Pattern>,
    fixed_fails: Vec<(u64, &'a Pattern)>,
    /// The variables of each comparison.
    compared: Vec<u64>,
    /// The steps that one instance costs.
    cost: usize,
}

/// A join that is under way.
struct Partial {
    rows: Vec<Range<usize>>,
    matched: Vec<Option<Term>>,
    values: [Term; limits::VARIABLES.most],
    found_new: bool,
}

pub fn derive<'m>(
    rules: &[Rule],
    strata: &Strata,
    terms: Terms,
    memory: &'m Lease,
) -> Result<Derived<'m>, ReadError> {
    let keywords = strata.keywords;
    let (store, instances, conditions) = (Store::new(terms), Vec::new(), Vec::new());
    let mut derived =
        Derived { store, instances, conditions, keywords, memory, earlier_bytes: memory.bytes() };
    let stratum = |rule: &Rule| strata.of(rule.head.relation);
    let mut rules: Vec<&Rule> = rules.iter().filter(|rule| stratum(rule).needed).collect();
    rules.sort_by_cached_key(|rule| stratum(rule).level);
    let (fixed, varying): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|rule| stratum(rule).fixed);
    for level in fixed.chunk_by(|a, b| stratum(a).level == stratum(b).level) {
        derived.close(level, strata)?;
    }
    derived.close(&varying, strata)?;
    derived.lease()?;
    Ok(derived)
}

impl<'a> Task<'a> {
    fn new(rule: &'a Rule, strata: &Strata, store: &mut Store) -> Task<'a> {
        let varies = |sentence: &Sentence| !strata.of(sentence.relation).fixed;
        let fails = |varying| {
            rule.fails.iter().filter(move |fails| varies(fails) == varying).map(|it| &it.pattern)
        };
        let sides = rule.comparisons.iter().map(|comparison| &comparison.sides);
        let words = rule.fails.iter().chain([&rule.head]).map(|sentence| &sentence.pattern);
        let words: usize = words.chain(sides.clone().flatten()).map(Pattern::size).sum();
        Task {
            rule,
            kept: varies(&rule.head),
            sources: rule.holds.iter().map(|holds| store.source(holds)).collect(),
            joined: None,
            varying: (0..rule.holds.len()).filter(|&at| varies(&rule.holds[at])).collect(),
            varying_fails: fails(true).collect(),
            fixed_fails: fails(false).map(|pattern| (pattern.variables(), pattern)).collect(),
            compared: sides.map(|[a, b]| a.variables() | b.variables()).collect(),
            cost: rule.holds.len() + words / 2,
        }
    }
}

impl Derived<'_> {
    /// Takes the memory for all that has been found.
    fn lease(&self) -> Result<(), OutOfMemory> {
        let instances = limits::INSTANCE_BYTES * self.instances.len()
            + limits::CONDITION_BYTES * self.conditions.len();
        self.memory.grow_to(self.earlier_bytes + self.store.bytes() + instances)
    }

    /// Applies the rules until they give nothing new.
    fn close(&mut self, rules: &[&Rule], strata: &Strata) -> Result<(), ReadError> {
        let mut tasks: Vec<Task> =
            rules.iter().map(|rule| Task::new(rule, strata, &mut self.store)).collect();
        loop {
            let mut found_new = false;
            for task in &mut tasks {
                found_new |= self.advance(task).map_err(|error| match error {
                    ReadError::Bad(cause) => cause.located(task.rule.line).into(),
                    other => other,
                })?;
            }
            tasks.retain(|task| !task.sources.is_empty());
            if !found_new {
                return Ok(());
            }
        }
    }

    /// Finds the instances that use a row which the task has not seen. Says whether any head is new.
    fn advance(&mut self, task: &mut Task) -> Result<bool, ReadError> {
        let sizes = task.sources.iter().map(|source| self.store.refresh(source));
        let sizes = sizes.collect::<Result<Vec<usize>, _>>()?;
        self.lease()?;
        if task.joined.as_ref() == Some(&sizes) || sizes.contains(&0) {
            return Ok(false);
        }
        let mut partial = Partial {
            rows: sizes.iter().map(|&size| 0..size).collect(),
            matched: vec![None; sizes.len()],
            values: [Term::default(); _],
            found_new: false,
        };
        match task.joined.replace(sizes.clone()) {
            None => self.join(task, &mut partial, None, 0)?,
            // An instance is found with the first of its conditions that has a new row.
            Some(old) => {
                for at in (0..sizes.len()).filter(|&at| old[at] < sizes[at]) {
                    partial.rows[at] = old[at]..sizes[at];
                    self.join(task, &mut partial, None, 0)?;
                    partial.rows[at] = 0..old[at];
                }
            }
        }
        Ok(partial.found_new)
    }

    /// Goes on with the condition that has the fewest candidates. `bound` has a bit for each
    /// variable with a value, and `before` those that had one at the last call.
    fn join(
        &mut self,
        task: &Task,
        partial: &mut Partial,
        before: Option<u64>,
        bound: u64,
    ) -> Result<(), ReadError> {
        self.lease()?;
        self.store.spend(1 + (task.sources.len() + task.compared.len()) / 4)?;
        if !self.passes(task, &partial.values, before, bound)? {
            return Ok(());
        }
        let mut fewest: Option<(usize, Candidates)> = None;
        for (at, source) in task.sources.iter().enumerate() {
            let count = fewest.as_ref().map_or(usize::MAX, |(_, fewest)| fewest.places.len());
            if partial.matched[at].is_none() && count > 1 {
                let rows = partial.rows[at].clone();
                let candidates = self.store.candidates(source, rows, bound, &partial.values);
                if candidates.places.len() < count {
                    fewest = Some((at, candidates));
                }
            }
        }
        let Some((at, candidates)) = fewest else { return Ok(self.conclude(task, partial)?) };
        let source = &task.sources[at];
        let wider = source.variables.iter().fold(bound, |all, variable| all | 1 << variable);
        for place in candidates.places.clone() {
            let (sentence, row) = self.store.row(source, &candidates, place);
            let agrees = source.variables.iter().zip(row).all(|(&variable, &value)| {
                if bound >> variable & 1 == 0 {
                    partial.values[variable] = value;
                }
                partial.values[variable] == value
            });
            if agrees {
                partial.matched[at] = Some(sentence);
                self.join(task, partial, Some(bound), wider)?;
            }
        }
        partial.matched[at] = None;
        Ok(())
    }

    /// Makes the comparisons and fixed negations whose last variable has just been given a value.
    fn passes(
        &mut self,
        task: &Task,
        values: &[Term],
        before: Option<u64>,
        bound: u64,
    ) -> Result<bool, BadInput> {
        let is_due =
            |used: u64| used & !bound == 0 && before.is_none_or(|before| used & !before != 0);
        let store = &mut self.store;
        for (comparison, &used) in task.rule.comparisons.iter().zip(&task.compared) {
            if is_due(used) {
                let [a, b] = &comparison.sides;
                store.spend((a.size() + b.size()) / 4)?;
                if (store.terms.fill(a, values)? == store.terms.fill(b, values)?)
                    != comparison.equal
                {
                    return Ok(false);
                }
            }
        }
        for &(_, pattern) in task.fixed_fails.iter().filter(|(used, _)| is_due(*used)) {
            store.spend(pattern.size() / 2)?;
            let sentence = store.terms.fill(pattern, values)?;
            if store.has(sentence) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn conclude(&mut self, task: &Task, partial: &mut Partial) -> Result<(), BadInput> {
        self.store.spend(task.cost)?;
        let head = self.store.terms.fill(&task.rule.head.pattern, &partial.values)?;
        if self.store.add(head) {
            partial.found_new = true;
            self.follow(head)?;
        }
        if task.kept {
            let start = self.conditions.len() as u32;
            let holds = task.varying.iter().filter_map(|&at| partial.matched[at]);
            self.conditions.extend(holds.map(|sentence| (sentence, true)));
            for pattern in &task.varying_fails {
                self.conditions.push((self.store.terms.fill(pattern, &partial.values)?, false));
            }
            let conditions = start..self.conditions.len() as u32;
            self.instances.push(Instance { line: task.rule.line, head, conditions });
            limits::GROUND_RULES.check(self.instances.len())?;
        }
        Ok(())
    }

    /// Adds the `true` or `does` that a new sentence makes possible.
    fn follow(&mut self, head: Term) -> Result<(), BadInput> {
        let Keywords { init, holds, next, legal, does, .. } = self.keywords;
        let (parts, limit) = match *self.store.terms.parts(head) {
            [name, fact] if name == init || name == next => (vec![holds, fact], limits::FACTS),
            [name, role, mv] if name == legal => (vec![does, role, mv], limits::MOVES),
            _ => return Ok(()),
        };
        let sentence = self.store.terms.list(&parts)?;
        self.store.add(sentence);
        limit.check(self.store.sentences(parts[0]).len())
    }
}
