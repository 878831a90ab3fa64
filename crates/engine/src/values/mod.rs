//! Combinatorial values: expressions, and what they are worth.
//!
//! Text becomes [`tokens`], then [`terms`], which [`evaluate`] turns into values in the store of
//! `zermelo_cgt`. A term with a loop has no value, and goes to thermography as a [`Walk`].

mod answer;
mod batch;
mod boards;
mod drafting;
mod evaluate;
mod functions;
mod go;
mod names;
mod parser;
mod problem;
mod report;
mod source;
mod terms;
mod tokens;
mod walk;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use zermelo_cgt::boards::Evaluator;
use zermelo_cgt::{Failure, Store, Value};
use zermelo_core::Context;

use crate::input::InputFile;
use crate::{Error, Resources};
pub use batch::{ValueBatch, ValueEntry};
pub(crate) use evaluate::Summand;
pub use report::{
    GameValue, Incentives, Komaster, OutcomeClass, ValueAnswer, ValueComparison, ValueFigures,
    ValuePart, WinningMove,
};
pub(crate) use tokens::FRACTIONS;
pub(crate) use walk::{Follower, Walk};
use zermelo_core::text::TextFormat;

use evaluate::Findings;
use functions::Library;
use names::Variables;
use parser::Parser;
use problem::Problem;
use terms::{Question, Term};

/// About the most memory that the terms take for each byte of an expression.
const BYTES_PER_LETTER: usize = size_of::<Term>();

/// How to read and answer expressions.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ValueOptions {
    /// Who wins every ko. Without one the figures are Left's, with Right's beside them where they
    /// differ.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIDE", ignore_case = true))]
    pub komaster: Option<Komaster>,
    /// Refuses `go("FILE")`, and files in `game(…)`. Set it for expressions from strangers.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub no_files: bool,
}

/// Answers one expression. For several, a [`Calculator`] is faster.
///
/// ```
/// use zermelo::{OutcomeClass, Resources, ValueOptions};
///
/// let value = |text| zermelo::value(text, &ValueOptions::default(), &Resources::default());
/// let answer = value("{3||2|1}")?;
/// let game = answer.game().unwrap();
/// assert_eq!(game.outcome, Some(OutcomeClass::Left));
/// assert_eq!(game.figures.mean.to_string(), "9/4");
///
/// assert_eq!(value("{0|^} == ^^*")?.to_string(), "true");
/// assert_eq!(value("cool({2|-1}, 1)")?.to_string(), "{1|0}");
/// assert_eq!(value("atomic_weight(^3*2)")?.to_string(), "3");
/// assert_eq!(value("left_incentives(^*)")?.to_string(), "v, v*");
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn value(
    expression: &str,
    options: &ValueOptions,
    resources: &Resources,
) -> Result<ValueAnswer, Error> {
    Calculator::new(options, resources)?.value(expression)
}

/// The expression in a file, or on standard input for `-`, in UTF-8 or UTF-16.
pub fn read_expression(path: impl AsRef<Path>) -> Result<String, Error> {
    const FORMAT: TextFormat = TextFormat {
        name: "an expression",
        max_bytes: 16 << 20,
        advice: "give names to the parts that it repeats",
        comment: None,
    };
    InputFile::open(path.as_ref())?.parse(&FORMAT, |text| Ok(text.trim_end().to_owned()))
}

/// Answers expressions, and remembers their definitions and the values that it has found.
///
/// ```
/// use zermelo::{Calculator, Resources, ValueOptions};
///
/// let mut calculator = Calculator::new(&ValueOptions::default(), &Resources::default())?;
/// calculator.value("G = domineering(2,2)")?;
/// assert_eq!(calculator.value("G + G")?.to_string(), "0");
///
/// let answer = calculator.value("G + 1/2")?;
/// let winning = answer.game().unwrap().right_move.as_ref().unwrap();
/// assert_eq!((winning.part, winning.after.matches('#').count()), (0, 2));
/// # Ok::<(), zermelo::Error>(())
/// ```
pub struct Calculator {
    options: ValueOptions,
    resources: Resources,
    context: Context,
    store: Arc<Store>,
    boards: Evaluator,
    /// Whether the store holds nothing of an earlier expression.
    is_fresh: bool,
    terms: Vec<Term>,
    findings: Vec<Findings>,
    variables: Variables,
    /// How many terms the variables need. The rest are those of the last expression.
    kept: usize,
    /// The bytes that the store's budget has set aside for the terms.
    paid: usize,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    /// Whether a `;` that follows no definition begins a comment.
    comments: bool,
    /// Whether definitions end with the expression.
    forgets: bool,
}

impl Calculator {
    /// A calculator that keeps within `resources`.
    pub fn new(options: &ValueOptions, resources: &Resources) -> Result<Calculator, Error> {
        let context = resources.context()?;
        let store = Arc::new(Store::new(&context).map_err(Error::value)?);
        Ok(Calculator {
            options: options.clone(),
            resources: resources.clone(),
            boards: Evaluator::new(Arc::clone(&store), &context),
            context,
            store,
            is_fresh: true,
            terms: Vec::new(),
            findings: Vec::new(),
            variables: Variables::new(),
            kept: 0,
            paid: 0,
        })
    }

    /// Answers an expression. If that succeeds, later ones can use the names that it defines.
    pub fn value(&mut self, expression: &str) -> Result<ValueAnswer, Error> {
        self.ask(expression, Reading::default())
    }

    fn ask(&mut self, expression: &str, reading: Reading) -> Result<ValueAnswer, Error> {
        let attempt = |calculator: &mut Calculator| {
            let (question, defined) = calculator.read(expression, reading.comments)?;
            let answer = calculator.answer(question)?;
            if !reading.forgets && !defined.is_empty() {
                calculator.variables.extend(defined);
                calculator.kept = calculator.terms.len();
            }
            Ok(answer)
        };
        // Earlier values may have taken the room that this one needs; and later ones will need it.
        loop {
            let was_fresh = std::mem::take(&mut self.is_fresh);
            let result = self.store.clone().budget().on_new_stack(|| attempt(self));
            if matches!(result, Err(Problem::Store(Failure::Memory))) {
                self.forget_values().map_err(Error::value)?;
                if !was_fresh {
                    continue;
                }
            }
            return result.map_err(Problem::error);
        }
    }

    fn forget_values(&mut self) -> Result<(), Failure> {
        self.store = Arc::new(Store::new(&self.context)?);
        self.boards = Evaluator::new(Arc::clone(&self.store), &self.context);
        self.findings.clear();
        (self.is_fresh, self.paid) = (true, 0);
        Ok(())
    }

    fn read(&mut self, expression: &str, comments: bool) -> Result<(Question, Variables), Problem> {
        self.terms.truncate(self.kept);
        self.findings.truncate(self.kept);
        let (store, no_files) = (&*self.store, self.options.no_files);
        let library = Library { store, resources: &self.resources, no_files };
        store.budget().give_back(std::mem::take(&mut self.paid));
        let bytes = expression.len() * BYTES_PER_LETTER + self.kept * size_of::<Term>();
        store.budget().take(bytes)?;
        self.paid = bytes;
        let read = Parser::new(expression, &mut self.terms, &library)?
            .expression(&self.variables, comments)?;
        self.findings.resize(self.terms.len(), Findings::default());
        Ok(read)
    }
}

/// What thermographs and the Economist's game need of an expression.
impl Calculator {
    /// The parts of a sum, through brackets, names and minus signs. They are good until the next
    /// expression is read.
    pub(crate) fn summands(&mut self, expression: &str) -> Result<Vec<Summand>, Error> {
        self.guarded(|calculator| match calculator.read(expression, false)?.0 {
            Question::Value(term) => calculator.parts(term),
            Question::Comparison(a, _, b) => {
                let [a, b] = [a, b].map(|term| &calculator.terms[term].place);
                Err(a.to(b).refuse("expected a game, not a comparison"))
            }
        })
    }

    /// The sum of those that have no loops.
    pub(crate) fn canonical_sum(&mut self, summands: &[Summand]) -> Result<Value, Error> {
        self.guarded(|calculator| {
            let values = calculator.values_of_parts(summands)?;
            calculator.total(&values)
        })
    }

    /// Without `as_written`, whatever has no loop goes by its canonical options.
    pub(crate) fn walk(&mut self, summand: &Summand, as_written: bool) -> Result<Walk, Error> {
        self.guarded(|calculator| calculator.walk_part(summand, as_written))
    }

    pub(crate) fn walk_value(&self, value: Value) -> Walk {
        Walk::of_value(&self.store, value)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// The stop, and the memory that is left.
    pub(crate) fn context(&self) -> Context {
        Context {
            account: zermelo_core::Account::new(self.store.budget().spare()),
            ..self.context.clone()
        }
    }

    fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Calculator) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        self.store.clone().budget().on_new_stack(|| work(self)).map_err(Problem::error)
    }
}

impl fmt::Debug for Calculator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Calculator").field("options", &self.options).finish_non_exhaustive()
    }
}
