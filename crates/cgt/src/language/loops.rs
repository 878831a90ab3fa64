//! Terms that loop: which they are, whether they are meant as kos, and their values as loopy games.

use std::collections::HashSet;

use super::object::Object;
use super::problem::Problem;
use super::terms::Kind;
use super::{Interpreter, TermId};
use crate::Side;
use crate::loopy::{Graph, Sides, Step};

/// Beside a ko's thermograph, its loopy value is found only if that takes this few steps.
const STEPS_BESIDE_A_KO: u64 = 200_000;

/// How the loops that a term leads to are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loops {
    /// By definitions alone, so that they may be kos.
    Definitions,
    /// Some by a label, a name such as `on`, a function or a board.
    Notation,
    /// Some are in a region of Go, which has no loopy value.
    Go,
}

impl Interpreter {
    /// Whether play from a term can reach a loop.
    pub fn loops(&mut self, term: TermId) -> Result<bool, Problem> {
        self.open(term)?;
        if let Some(known) = self.findings[term].loops {
            return Ok(known);
        }
        // If the search below comes back here, that is a loop.
        self.findings[term].loops = Some(true);
        let loops = self.store.clone().deeper(|| {
            let goes_by_value = match &self.terms[term].kind {
                Kind::Call(..) => true,
                Kind::Board(board) => board.rules().can_loop(),
                Kind::Position(position) => position.rules.may_loop(),
                Kind::Region(region) => return Ok(!region.has_form),
                _ => false,
            };
            if goes_by_value {
                return Ok(matches!(self.object(term)?, Object::Loopy(_)));
            }
            for operand in self.terms[term].operands() {
                if self.loops(operand)? {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        match loops {
            Ok(loops) => self.findings[term].loops = Some(loops),
            Err(_) => self.findings[term].loops = None,
        }
        loops
    }

    /// How its loops are written.
    pub fn kind_of_loops(&mut self, term: TermId) -> Result<Loops, Problem> {
        let (mut pending, mut seen, mut kind) = (vec![term], HashSet::new(), Loops::Definitions);
        while let Some(term) = pending.pop() {
            if seen.insert(term) && self.loops(term)? {
                kind = kind.max(match self.terms[term].kind {
                    Kind::Region(_) => Loops::Go,
                    Kind::Label(_) | Kind::Call(..) | Kind::Board(_) | Kind::Position(_) => {
                        Loops::Notation
                    }
                    _ => Loops::Definitions,
                });
                pending.extend(self.terms[term].operands());
            }
        }
        Ok(kind)
    }

    /// The loopy value of a ko, if it has one that is quick to find.
    pub fn sides_beside_ko(&mut self, term: TermId) -> Result<Option<Sides>, Problem> {
        self.if_quick(STEPS_BESIDE_A_KO, |interpreter| interpreter.sides_of(term))
    }

    /// The value of braces that lead to a loop.
    pub(super) fn sides_of_braces(&mut self, term: TermId) -> Result<Sides, Problem> {
        let store = self.store.clone();
        let mut side = |bias| {
            let graph = Graph::explore(&store, (term, false), |&(term, negated)| {
                self.step(term, negated, bias)
            })?;
            Ok::<_, Problem>(self.loopy.settle(&graph, bias)?)
        };
        Ok(Sides([side(Side::Left)?, side(Side::Right)?]))
    }

    fn step(
        &mut self,
        term: TermId,
        negated: bool,
        bias: Side,
    ) -> Result<Step<(TermId, bool)>, Problem> {
        let loops = self.loops(term)?;
        let listed = |options: &[TermId], negated| -> Result<Vec<_>, Problem> {
            options.iter().map(|&option| self.through_signs(option, negated)).collect()
        };
        Ok(match &self.terms[term].kind {
            Kind::Braces(sides) if loops => {
                let (left, right) = (&sides[usize::from(negated)], &sides[usize::from(!negated)]);
                Step::Options([listed(left, negated)?, listed(right, negated)?])
            }
            Kind::PlusMinus(options) if loops => {
                Step::Options([listed(options, false)?, listed(options, true)?])
            }
            _ => {
                let sides = self.sides_of(term)?;
                Step::Known(if negated { self.loopy.negative(sides)? } else { sides }.of(bias))
            }
        })
    }

    /// What a term is behind its names and minus signs, and whether that is negated.
    fn through_signs(&self, first: TermId, mut negated: bool) -> Result<(TermId, bool), Problem> {
        let mut term = first;
        for _ in 0..=self.terms.len() {
            term = self.follow(term)?;
            let Kind::Sum(terms) = &self.terms[term].kind else { return Ok((term, negated)) };
            let [(inner, minus)] = terms[..] else { return Ok((term, negated)) };
            (term, negated) = (inner, negated != minus);
        }
        Err(self.circular(first))
    }
}
