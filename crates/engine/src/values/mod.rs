//! Combinatorial values: expressions, and what they are worth.
//!
//! The language is in `zermelo_cgt`. This module gives it boards and files, and makes reports of
//! what it finds.

mod answer;
mod batch;
mod heaps;
mod report;
mod sources;
mod table;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use zermelo_cgt::language::{Interpreter, Reading, Summand, Walk};
use zermelo_cgt::{Store, Value};
use zermelo_core::Context;
use zermelo_core::text::TextFormat;

use crate::input::InputFile;
use crate::{Error, Resources};
pub use batch::{ValueBatch, ValueEntry};
pub use heaps::{Heaps, HeapsOptions, heaps};
pub use report::{
    GameValue, Incentives, Komaster, LoopyValue, MisereValue, OutcomeClass, ValueAnswer,
    ValueComparison, ValueFigures, ValueList, ValueOutcome, ValuePart, ValueProperty, ValueText,
    WinningMove,
};
pub use table::{ValueRange, ValueRow, ValueTable};

use answer::{Answering, context_beside};
use sources::Games;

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
    /// Finds only who wins, by a search that needs no canonical form.
    #[cfg_attr(feature = "clap", arg(long))]
    pub outcome: bool,
    /// Whoever can't move wins. The game is taken as it is written.
    #[cfg_attr(feature = "clap", arg(long))]
    pub misere: bool,
    /// Gives the value for LaTeX's math mode.
    #[cfg_attr(feature = "clap", arg(long))]
    pub latex: bool,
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
/// assert_eq!(value("on + off")?.to_string(), "dud");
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
pub fn read_expression(path: impl AsRef<Path>, resources: &Resources) -> Result<String, Error> {
    const FORMAT: TextFormat = TextFormat {
        name: "an expression",
        max_bytes: 16 << 20,
        advice: "give names to the parts that it repeats",
        comment: None,
    };
    InputFile::open(path.as_ref())?
        .parse(&resources.narrowed(FORMAT), |text| Ok(text.trim_end().to_owned()))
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
    interpreter: Interpreter,
}

impl Calculator {
    /// A calculator that keeps within `resources`.
    pub fn new(options: &ValueOptions, resources: &Resources) -> Result<Calculator, Error> {
        let games = Games { resources: resources.clone(), no_files: options.no_files };
        let interpreter = Interpreter::new(Arc::new(games), &resources.context()?);
        Ok(Calculator { options: options.clone(), interpreter: interpreter.map_err(Error::value)? })
    }

    /// Answers an expression. If that succeeds, later ones can use the names that it defines.
    pub fn value(&mut self, expression: &str) -> Result<ValueAnswer, Error> {
        self.ask(expression, Reading::default())
    }

    fn ask(&mut self, expression: &str, reading: Reading) -> Result<ValueAnswer, Error> {
        let options = &self.options;
        let answer = self.interpreter.ask(expression, reading, |interpreter, question| {
            let store = Arc::clone(interpreter.store());
            Answering { interpreter, store, options }.answer(question)
        });
        answer.map_err(Error::value)
    }
}

/// What thermographs and the Economist's game need of an expression.
impl Calculator {
    /// The parts of a sum, through brackets, names and minus signs. They are good until the next
    /// expression is read.
    pub(crate) fn summands(&mut self, expression: &str) -> Result<Vec<Summand>, Error> {
        let reading = Reading { forgets: true, ..Reading::default() };
        let parts = self.interpreter.ask(expression, reading, |interpreter, question| {
            interpreter.parts(interpreter.game_of(question)?)
        });
        parts.map_err(Error::value)
    }

    /// The sum of those that have no loops.
    pub(crate) fn canonical_sum(&mut self, summands: &[Summand]) -> Result<Value, Error> {
        let sum = self.interpreter.guarded(|interpreter| {
            let values = interpreter.values_of_parts(summands)?;
            interpreter.total(&values)
        });
        sum.map_err(Error::value)
    }

    /// Those that have loops, each once, with the number of times that the sum names it.
    pub(crate) fn distinct_loops<'a>(&self, summands: &'a [Summand]) -> Vec<(&'a Summand, usize)> {
        self.interpreter.distinct_loops(summands)
    }

    /// Without `as_written`, whatever has no loop goes by its canonical options.
    pub(crate) fn walk(&mut self, summand: &Summand, as_written: bool) -> Result<Walk, Error> {
        let walk =
            self.interpreter.guarded(|interpreter| interpreter.walk_part(summand, as_written));
        walk.map_err(Error::value)
    }

    pub(crate) fn walk_value(&self, value: Value) -> Walk {
        self.interpreter.walk_value(value)
    }

    pub(crate) fn store(&self) -> &Store {
        self.interpreter.store()
    }

    /// The stop, and the memory that is left.
    pub(crate) fn context(&self) -> Context {
        context_beside(self.store())
    }
}

impl fmt::Debug for Calculator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Calculator").field("options", &self.options).finish_non_exhaustive()
    }
}
