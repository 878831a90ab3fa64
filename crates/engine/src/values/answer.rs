//! Works out the answer to an expression that has been read.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_ratio::RBig;
use zermelo_cgt::language::{Interpreter, Problem, Question, Summand, Walk, Winner};
use zermelo_cgt::{Dyadic, Failure, Outcome, Side, Store, Value};
use zermelo_core::{Account, Context};
use zermelo_thermography::{
    self as thermography, Cycles, Method, Settings, Thermograph, Thermographer,
};

use super::report::*;
use crate::exact::Exact;
use crate::thermographs::sum_with_ko;

/// Beside a ko, the parts without loops are added up only while that takes this little.
const BYTES_TO_ADD: usize = 4 << 20;

/// The thermograph of a part with a loop, for the komaster and then for the other side.
type Fights = [Thermograph; 2];

/// The work on one answer.
pub(super) struct Answering<'a> {
    pub interpreter: &'a mut Interpreter,
    pub store: Arc<Store>,
    pub komaster: Option<Komaster>,
}

/// A context for thermography, which holds no lease but keeps within what the store has left.
pub(super) fn context_beside(store: &Store) -> Context {
    Context { account: Account::new(store.context().memory()), ..store.context().clone() }
}

impl Answering<'_> {
    pub fn answer(&mut self, question: Question) -> Result<ValueAnswer, Problem> {
        let term = match question {
            Question::Value(term) => term,
            Question::Comparison(a, relation, b) => {
                let (a, b) = (
                    self.interpreter.operand(a, "to compare")?,
                    self.interpreter.operand(b, "to compare")?,
                );
                let order = self.store.compare(a, b)?;
                let sign = match order {
                    Some(Ordering::Less) => "<",
                    Some(Ordering::Equal) => "==",
                    Some(Ordering::Greater) => ">",
                    None => "<>",
                };
                let result = relation.holds(order);
                return Ok(ValueAnswer::Comparison(ValueComparison {
                    result,
                    relation: sign.into(),
                }));
            }
        };
        if let Some((game, side)) = self.interpreter.incentives_of(term) {
            let game = self.interpreter.operand(game, "to use here")?;
            let texts =
                self.store.incentives(game, side)?.into_iter().map(|gain| self.store.text(gain));
            let mut incentives = texts.collect::<Result<Vec<_>, _>>()?;
            incentives.sort();
            return Ok(ValueAnswer::Incentives(Incentives { incentives }));
        }
        let parts = self.interpreter.parts(term)?;
        let game = if self.interpreter.loops(term)? {
            self.with_loops(&parts)?
        } else {
            self.without_loops(&parts)?
        };
        Ok(ValueAnswer::Game(Box::new(game)))
    }

    fn without_loops(&mut self, parts: &[Summand]) -> Result<GameValue, Problem> {
        let values = self.interpreter.values_of_parts(parts)?;
        let sum = self.interpreter.total(&values)?;
        let outcome = match self.store.outcome(sum) {
            Outcome::Left => OutcomeClass::Left,
            Outcome::Right => OutcomeClass::Right,
            Outcome::First => OutcomeClass::First,
            Outcome::Second => OutcomeClass::Second,
        };
        let has_board = parts.iter().any(|part| self.interpreter.is_board(part));
        // Without a board there is no part to show, and no move to name.
        let parts = if has_board { parts } else { &[] };
        let left_move =
            self.interpreter.winning_move(parts, &values, sum, Side::Left)?.map(winning_move);
        let right_move =
            self.interpreter.winning_move(parts, &values, sum, Side::Right)?.map(winning_move);
        // The thermograph and the text need room more than a later expression needs these tables.
        self.interpreter.make_room();
        Ok(GameValue {
            figures: self.figures(sum)?,
            value: Some(self.store.text(sum)?),
            outcome: Some(outcome),
            komaster: None,
            right_komaster: None,
            parts: parts.iter().map(|part| self.describe(part)).collect::<Result<_, _>>()?,
            left_move,
            right_move,
        })
    }

    fn figures(&self, value: Value) -> Result<ValueFigures, Failure> {
        let exact = |number: Dyadic| Exact::new(number.to_ratio());
        let (mean, temperature) = self.store.mean_and_temperature(value)?;
        Ok(ValueFigures {
            mean: exact(mean),
            temperature: Some(exact(temperature)),
            left_stop: Some(exact(self.store.stop(value, Side::Left)?)),
            right_stop: Some(exact(self.store.stop(value, Side::Right)?)),
        })
    }

    fn describe(&mut self, part: &Summand) -> Result<ValuePart, Problem> {
        let value = self.interpreter.value_of_part(part)?;
        let drawing = self.interpreter.drawing(part);
        let (figures, value) = (self.figures(value)?, Some(self.store.text(value)?));
        Ok(ValuePart { expression: part.text.clone(), value, figures, drawing })
    }

    fn with_loops(&mut self, parts: &[Summand]) -> Result<GameValue, Problem> {
        let komaster = self.komaster.unwrap_or(Komaster::Left);
        let (mut described, mut fights) = (Vec::new(), Vec::new());
        for part in parts {
            described.push(if part.loops {
                let walk = self.interpreter.walk_part(part, false)?;
                fights.push(self.fight(&walk, komaster.side())?);
                let figures = thermal_figures(&fights[fights.len() - 1][0]);
                ValuePart { expression: part.text.clone(), value: None, figures, drawing: None }
            } else {
                self.describe(part)?
            });
        }
        let values = self.interpreter.values_of_parts(parts)?;
        let (mut mean, mut are_numbers) = (RBig::ZERO, true);
        for &value in &values {
            mean += self.store.mean_and_temperature(value)?.0.to_ratio();
            are_numbers &= self.store.is_number(value);
        }
        let walks = self.walks_of_sum(parts, &values)?;
        let figures_for = |master: usize, side| {
            let whole = match (&fights[..], &walks) {
                ([only], _) if are_numbers => Some(only[master].shifted(&mean.clone().into())),
                (_, Some(walks)) => sum_with_ko(walks, side, context_beside(&self.store))
                    .map_err(Problem::source)?,
                (_, None) => None,
            };
            let means = fights.iter().map(|fight| fight[master].mean().to_big());
            Ok::<_, Problem>(whole.as_ref().map(thermal_figures).unwrap_or_else(|| ValueFigures {
                mean: Exact::new(means.fold(mean.clone(), |sum, mean| sum + mean)),
                temperature: None,
                left_stop: None,
                right_stop: None,
            }))
        };
        let figures = figures_for(0, komaster.side())?;
        let other = match self.komaster {
            None => Some(figures_for(1, thermography::Side::Right)?),
            Some(_) => None,
        };
        // A sum can be too large for one komaster alone, which is no difference between them.
        let differs = |other: &ValueFigures| {
            let are_whole = other.temperature.is_some() && figures.temperature.is_some();
            other.mean != figures.mean || are_whole && *other != figures
        };
        Ok(GameValue {
            value: None,
            outcome: None,
            komaster: Some(komaster),
            right_komaster: other.filter(differs),
            figures,
            parts: if parts.len() > 1 { described } else { Vec::new() },
            left_move: None,
            right_move: None,
        })
    }

    /// The parts of a sum with ko, with the `values` of those without loops added up, unless
    /// their sum is large.
    fn walks_of_sum(
        &mut self,
        parts: &[Summand],
        values: &[Value],
    ) -> Result<Option<Vec<(Walk, usize)>>, Problem> {
        let (most, mut sums) = (self.store.bytes() + BYTES_TO_ADD, [Value::ZERO; 2]);
        for &value in values {
            let sum = &mut sums[usize::from(self.store.is_nus(value))];
            match self.store.add(*sum, value) {
                Ok(total) if self.store.bytes() <= most => *sum = total,
                Err(Failure::Interrupted) => return Err(Failure::Interrupted.into()),
                _ => return Ok(None),
            }
        }
        let mut walks = Vec::from(sums.map(|sum| (self.interpreter.walk_value(sum), 1)));
        for (part, copies) in self.interpreter.distinct_loops(parts) {
            walks.push((self.interpreter.walk_part(part, false)?, copies));
        }
        Ok(Some(walks))
    }

    /// If a komaster was named, the other side's thermograph is not asked for.
    fn fight(&self, walk: &Walk, komaster: thermography::Side) -> Result<Fights, Problem> {
        let solve = |komaster| {
            let (method, cycles) = if walk.is_go() {
                (Method::TopDown, Cycles::Bar)
            } else {
                (Method::BottomUp, Cycles::Refuse)
            };
            let settings = Settings {
                komaster,
                method,
                cycles,
                context: context_beside(&self.store),
                ..Settings::default()
            };
            let mut thermographer = Thermographer::new(walk.clone(), settings);
            let thermograph = thermographer.thermograph(&walk.start);
            thermographer.tree().check()?;
            thermograph.map_err(|error| walk.explain(error))
        };
        let own = solve(komaster)?;
        Ok([own.clone(), if self.komaster.is_some() { own } else { solve(!komaster)? }])
    }
}

fn winning_move(Winner { part, name, after, drawing }: Winner) -> WinningMove {
    WinningMove { part, name, after, drawing }
}

fn thermal_figures(thermograph: &Thermograph) -> ValueFigures {
    let exact = |number: thermography::Rational| Exact::new(number.to_big());
    let [left_stop, right_stop] =
        thermography::Side::BOTH.map(|side| Some(exact(thermograph.stop(side))));
    ValueFigures {
        mean: exact(thermograph.mean()),
        temperature: Some(exact(thermograph.temperature())),
        left_stop,
        right_stop,
    }
}
