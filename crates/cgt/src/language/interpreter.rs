//! Reads one expression after another, and keeps their definitions and values.

use std::sync::Arc;

use zermelo_core::{Context, Lease};

use super::functions::{Function, Library};
use super::names::Variables;
use super::parser::Parser;
use super::problem::Problem;
use super::sources::Sources;
use super::terms::{Findings, Kind, Question, Term, TermId};
use super::walk::Walk;
use crate::boards::Evaluator;
use crate::{Failure, Side, Store, Value};

/// About the most memory that the terms take for each byte of an expression.
const BYTES_PER_LETTER: usize = size_of::<Term>();

/// How to read an expression.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Whether a `;` that follows no definition begins a comment.
    pub comments: bool,
    /// Whether definitions end with the expression.
    pub forgets: bool,
}

/// Finds what expressions are worth.
pub struct Interpreter {
    pub(super) sources: Arc<dyn Sources>,
    pub(super) store: Arc<Store>,
    pub(super) boards: Evaluator,
    /// Whether the store holds nothing of an earlier expression.
    is_fresh: bool,
    pub(super) terms: Vec<Term>,
    pub(super) findings: Vec<Findings>,
    variables: Variables,
    /// How many terms the variables need. The rest are those of the last expression.
    kept: usize,
    /// For the terms.
    lease: Lease,
}

impl Interpreter {
    /// An interpreter that keeps within `context`.
    pub fn new(sources: Arc<dyn Sources>, context: &Context) -> Result<Interpreter, Failure> {
        let store = Arc::new(Store::new(context)?);
        Ok(Interpreter {
            sources,
            boards: Evaluator::new(Arc::clone(&store), context),
            lease: store.new_lease(),
            store,
            is_fresh: true,
            terms: Vec::new(),
            findings: Vec::new(),
            variables: Variables::new(),
            kept: 0,
        })
    }

    /// The canonical forms met so far.
    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Reads an expression, and has `answer` work on it. If that succeeds, later expressions can
    /// use the names that it defines. Its terms are good until the next is read.
    pub fn ask<T>(
        &mut self,
        expression: &str,
        reading: Reading,
        mut answer: impl FnMut(&mut Interpreter, Question) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        // Earlier values may have taken the room that this one needs; and later ones will need it.
        loop {
            let was_fresh = std::mem::take(&mut self.is_fresh);
            let result = self.guarded(|interpreter| {
                let (question, defined) = interpreter.read(expression, reading.comments)?;
                let answer = answer(interpreter, question)?;
                if !reading.forgets && !defined.is_empty() {
                    interpreter.variables.extend(defined);
                    interpreter.kept = interpreter.terms.len();
                }
                Ok(answer)
            });
            if matches!(result, Err(Problem::Store(Failure::Memory))) {
                self.forget_values()?;
                if !was_fresh {
                    continue;
                }
            }
            return result;
        }
    }

    /// Runs work on a stack that is leased.
    pub fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Interpreter) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.store.clone().on_new_stack(|| work(self))
    }

    /// Frees what only saves time, if most of the memory is taken.
    pub fn make_room(&self) {
        if self.store.context().memory() < self.store.bytes() {
            self.store.forget_sums();
            self.boards.forget();
        }
    }

    fn forget_values(&mut self) -> Result<(), Failure> {
        // A store takes its measure from what is free, so the old one must be gone by then.
        let context = self.store.context().clone();
        self.lease.resize(0)?;
        self.use_store(&Context::new(1, 1 << 20))?;
        self.use_store(&context)
    }

    fn use_store(&mut self, context: &Context) -> Result<(), Failure> {
        self.store = Arc::new(Store::new(context)?);
        self.boards = Evaluator::new(Arc::clone(&self.store), context);
        self.findings.clear();
        self.is_fresh = true;
        Ok(())
    }

    fn read(&mut self, expression: &str, comments: bool) -> Result<(Question, Variables), Problem> {
        self.terms.truncate(self.kept);
        self.findings.truncate(self.kept);
        self.lease.resize(expression.len() * BYTES_PER_LETTER + self.kept * size_of::<Term>())?;
        let library = Library { store: &self.store, sources: &*self.sources };
        let read = Parser::new(expression, &mut self.terms, &library)?
            .expression(&self.variables, comments)?;
        self.findings.resize(self.terms.len(), Findings::default());
        Ok(read)
    }

    /// The term of a question that must be a game.
    pub fn game_of(&self, question: Question) -> Result<TermId, Problem> {
        match question {
            Question::Value(term) => Ok(term),
            Question::Comparison(a, _, b) => {
                let [a, b] = [a, b].map(|term| &self.terms[term].place);
                Err(a.to(b).refuse("expected a game, not a comparison"))
            }
        }
    }

    /// The game and the side, if a term asks for incentives.
    pub fn incentives_of(&self, term: TermId) -> Option<(TermId, Side)> {
        match &self.terms[term].kind {
            Kind::Call(Function::Incentives(side), games) => Some((games[0], *side)),
            _ => None,
        }
    }

    /// A canonical form as a tree.
    pub fn walk_value(&self, value: Value) -> Walk {
        Walk::of_value(&self.store, value)
    }
}
