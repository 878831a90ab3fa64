//! One expression, answered for each value of some names.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use zermelo_cgt::language::{Reading, is_name};
use zermelo_core::quoted;

use super::Calculator;
use super::report::ValueAnswer;
use crate::error::Error;
use crate::spreadsheet;

const MAX_ROWS: u64 = 1_000_000;

/// A row has these beside its names, so no name may be one of them.
const FIELDS: [&str; 23] = [
    "value",
    "notation",
    "latex",
    "outcome",
    "mean",
    "temperature",
    "left_stop",
    "right_stop",
    "komaster",
    "right_komaster",
    "loopy",
    "parts",
    "left_move",
    "right_move",
    "onside",
    "offside",
    "genus",
    "result",
    "relation",
    "incentives",
    "list",
    "text",
    "error",
];

/// A name, and the integers that it stands for in turn. It is read from `n=1..20`, which includes
/// 20, or from a list such as `n=1,2,5..8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueRange {
    name: String,
    integers: Vec<i64>,
}

impl FromStr for ValueRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<ValueRange, Error> {
        let refuse = |why: &str| Error::bad_input(format!("{}: {why}", quoted(text)));
        let (name, list) = text
            .split_once('=')
            .ok_or_else(|| refuse("write a name and a range, as in n=1..20"))?;
        let name = name.trim();
        if !is_name(name) || FIELDS.contains(&name) || name.ends_with("_starts") {
            return Err(refuse("that name has a meaning already, or is none; use one such as n"));
        }
        let mut integers = Vec::new();
        for item in list.split(',') {
            let range = read_range(item)
                .ok_or_else(|| refuse("write integers, as in n=1..20 or n=1,2,4"))?;
            if range.is_empty() {
                return Err(refuse("a range must rise"));
            } else if range.end().abs_diff(*range.start()) >= MAX_ROWS - integers.len() as u64 {
                return Err(too_many_rows());
            }
            integers.extend(range);
        }
        Ok(ValueRange { name: name.into(), integers })
    }
}

fn read_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
}

fn too_many_rows() -> Error {
    Error::bad_input(format!("the limit for a table is {MAX_ROWS} rows"))
}

/// The rows of a table, in order. The last name changes fastest. It ends early after a stop.
pub struct ValueTable<'a> {
    calculator: &'a mut Calculator,
    expression: &'a str,
    ranges: &'a [ValueRange],
    rows: std::ops::Range<usize>,
}

/// The answer for one value of each name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValueRow {
    /// Each name, and its value.
    pub bindings: Vec<(String, i64)>,
    /// The answer, or why there is none.
    pub result: Result<ValueAnswer, Error>,
    /// The row as text, under the table's [`headings`](ValueTable::headings).
    pub cells: Vec<String>,
}

impl Calculator {
    /// Answers an expression for each value of some names.
    ///
    /// ```
    /// use zermelo::{Calculator, Resources, ValueOptions};
    ///
    /// let mut calculator = Calculator::new(&ValueOptions::default(), &Resources::default())?;
    /// let ranges = ["n=1..4".parse()?];
    /// let values = calculator.table("kayles(n)", &ranges)?.map(|row| Ok(row.result?.to_string()));
    /// assert_eq!(values.collect::<Result<Vec<_>, zermelo::Error>>()?, ["*", "*2", "*3", "*"]);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn table<'a>(
        &'a mut self,
        expression: &'a str,
        ranges: &'a [ValueRange],
    ) -> Result<ValueTable<'a>, Error> {
        let mut rows = 1usize;
        for (place, range) in ranges.iter().enumerate() {
            rows = rows.saturating_mul(range.integers.len());
            if ranges[..place].iter().any(|earlier| earlier.name == range.name) {
                return Err(Error::bad_input(format!("{} has two ranges", quoted(&range.name))));
            } else if rows as u64 > MAX_ROWS {
                return Err(too_many_rows());
            }
        }
        let bindings = bindings(ranges, 0);
        self.interpreter
            .check(expression, Reading { bindings: &bindings, ..Reading::default() })
            .map_err(Error::value)?;
        Ok(ValueTable { calculator: self, expression, ranges, rows: 0..rows })
    }
}

fn bindings(ranges: &[ValueRange], mut row: usize) -> Vec<(String, i64)> {
    let mut bindings = Vec::new();
    for ValueRange { name, integers } in ranges.iter().rev() {
        bindings.insert(0, (name.clone(), integers[row % integers.len()]));
        row /= integers.len();
    }
    bindings
}

impl ValueTable<'_> {
    /// The names, and then what is shown of each answer.
    pub fn headings(&self) -> Vec<String> {
        let names = self.ranges.iter().map(|range| &*range.name);
        names.chain(self.columns().iter().copied()).map(String::from).collect()
    }

    /// The most characters that each name's values take.
    pub fn widths(&self) -> Vec<usize> {
        let width = |range: &ValueRange| {
            range.integers.iter().map(|integer| integer.to_string().len()).fold(0, usize::max)
        };
        self.ranges.iter().map(width).collect()
    }

    fn columns(&self) -> &'static [&'static str] {
        match &self.calculator.options {
            options if options.outcome => &["outcome"],
            options if options.misere => &["outcome", "genus", "value"],
            _ => &["outcome", "mean", "temperature", "value"],
        }
    }
}

fn cell(answer: &ValueAnswer, column: &str, is_alone: bool) -> Option<String> {
    match (column, answer) {
        ("outcome", _) => answer
            .outcome()
            .map(|class| class.name().into())
            .or_else(|| answer.shown().filter(|_| is_alone)),
        ("value", _) => answer.shown(),
        ("genus", ValueAnswer::Misere(game)) => game.genus.clone(),
        ("mean", ValueAnswer::Game(game)) => Some(game.figures.mean.to_string()),
        ("temperature", ValueAnswer::Game(game)) => {
            game.figures.temperature.as_ref().map(ToString::to_string)
        }
        _ => None,
    }
}

impl Iterator for ValueTable<'_> {
    type Item = ValueRow;

    fn next(&mut self) -> Option<ValueRow> {
        let row = self.rows.next().filter(|_| !self.calculator.store().context().stopped())?;
        let (bindings, columns) = (bindings(self.ranges, row), self.columns());
        let result = self
            .calculator
            .ask(self.expression, Reading { bindings: &bindings, comments: false, forgets: true });
        let shown =
            columns.iter().map(|column| cell(result.as_ref().ok()?, column, columns.len() == 1));
        let cells = bindings
            .iter()
            .map(|(_, integer)| integer.to_string())
            .chain(shown.map(Option::unwrap_or_default))
            .collect();
        Some(ValueRow { bindings, result, cells })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.rows.len()))
    }
}

impl fmt::Debug for ValueTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueTable").field("expression", &self.expression).finish_non_exhaustive()
    }
}

impl ValueRow {
    /// Headings or cells as a line of CSV. What a spreadsheet would take for a formula, such as
    /// `+-1`, gets an apostrophe before it.
    pub fn csv(cells: &[String]) -> String {
        let is_number = |cell: &str| {
            cell.trim_start_matches('-').chars().all(|sign| sign.is_ascii_digit() || sign == '/')
        };
        let cells = cells
            .iter()
            .map(|cell| if is_number(cell) { cell.into() } else { spreadsheet::later_cell(cell) });
        let mut writer = spreadsheet::writer(Vec::new());
        let _ = writer.write_record(cells.map(|cell| cell.into_owned()));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).trim_end().into()
    }
}

/// Each name's value, with the fields of the answer or else an `error`.
impl Serialize for ValueRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Bindings<'a>(&'a [(String, i64)]);
        impl Serialize for Bindings<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                self.0.iter().try_for_each(|(name, integer)| map.serialize_entry(name, integer))?;
                map.end()
            }
        }
        #[derive(Serialize)]
        struct Flat<'a> {
            #[serde(flatten)]
            bindings: Bindings<'a>,
            #[serde(flatten)]
            answer: Option<&'a ValueAnswer>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
        }
        let (answer, error) =
            (self.result.as_ref().ok(), self.result.as_ref().err().map(Error::to_string));
        Flat { bindings: Bindings(&self.bindings), answer, error }.serialize(serializer)
    }
}
