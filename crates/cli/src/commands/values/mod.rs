//! Combinatorial values: `zermelo value` and `zermelo heaps`.

mod heaps;
mod prompt;
mod table;
mod words;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use zermelo_engine::{Calculator, Error, ErrorKind, ValueOptions, ValueRange};

use crate::input::Input;
use crate::{Failure, Run, unanswered};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Find the canonical form, outcome, mean and temperature of a combinatorial game
    #[command(after_help = words::LANGUAGE)]
    Value(Value),
    /// List the nimbers of an octal or subtraction game, and prove their period
    #[command(after_help = "Try: zermelo heaps 0.77")]
    Heaps(heaps::Heaps),
}

#[derive(Args)]
pub struct Value {
    /// A game or a comparison, such as "{2|1} + *" (- for standard input); without one, a prompt
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: Option<String>,

    /// Answer each line of a file (- for standard input), and print JSON Lines
    #[arg(long, value_name = "FILE", conflicts_with = "expression")]
    batch: Option<PathBuf>,

    /// Make a table, with a row for each value of a name, as in n=1..20; may be repeated
    #[arg(long = "for", value_name = "NAME=RANGE", requires = "expression")]
    ranges: Vec<ValueRange>,

    /// How to print that table [default: text on a terminal, and otherwise jsonl]
    #[arg(long, requires = "ranges", ignore_case = true)]
    format: Option<table::Format>,

    #[command(flatten)]
    options: ValueOptions,
}

/// The expression that an argument gives: itself, or all of standard input for `-`.
pub fn expression(argument: &str, run: &Run) -> Result<String, Failure> {
    // An expression may begin with a minus sign, so a mistyped option arrives here.
    let is_option =
        |name: &str| name.len() > 2 && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'-');
    if argument.strip_prefix("--").is_some_and(is_option) {
        return Err(Failure::BadInput(format!("unknown option {argument}; see --help")));
    }
    Ok(if argument == "-" {
        zermelo_engine::internal::read_expression(argument, &run.resources)?
    } else {
        argument.to_owned()
    })
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let args = match self {
            Command::Value(args) => args,
            Command::Heaps(args) => return args.run(run),
        };
        let mut calculator = Calculator::new(&args.options, &run.resources)?;
        match (&args.expression, &args.batch) {
            (Some(argument), _) if !args.ranges.is_empty() => table::print(
                run,
                calculator.table(&expression(argument, run)?, &args.ranges)?,
                args.format,
            ),
            (Some(argument), _) => {
                let answer = calculator.value(&expression(argument, run)?)?;
                run.bulk_report(&answer, || words::answer(&answer, &args.options))
            }
            (None, None) if io::stdin().is_terminal() => prompt::converse(run, &mut calculator),
            (None, batch) => answer_lines(run, &mut calculator, batch.as_deref()),
        }
    }
}

/// Answers a batch file, or else the lines that are piped to the prompt.
fn answer_lines(
    run: &Run,
    calculator: &mut Calculator,
    batch: Option<&Path>,
) -> Result<(), Failure> {
    let input = Input::open(batch.unwrap_or(Path::new("-")), &run.interrupt, run.console)?;
    let (name, mut tally) = (input.name.clone(), Tally::default());
    let entries = if batch.is_some() { calculator.batch(input) } else { calculator.script(input) };
    for entry in entries? {
        let entry = entry?;
        if batch.is_none() && prompt::is_farewell(&entry.input) {
            break;
        } else if batch.is_some() || run.json {
            run.console.bulk_json(&entry)?;
        } else if let Ok(answer) = &entry.result {
            run.bulk_report(answer, || words::brief(answer))?;
        }
        // The next line may take long, and Ctrl-C would lose what hasn't gone out.
        run.console.flush()?;
        tally.note(run, &name, entry.result.err());
    }
    tally.result(&name)
}

/// What has become of the lines of a batch, or the rows of a table.
#[derive(Default)]
struct Tally {
    lines: usize,
    bad_lines: usize,
    /// The first error that is not the input's fault.
    worst: Option<Error>,
}

impl Tally {
    fn note(&mut self, run: &Run, place: &str, error: Option<Error>) {
        self.lines += 1;
        if let Some(error) = error {
            run.console.complain(&format_args!("{place}, {error}"));
            self.bad_lines += 1;
            self.worst = self
                .worst
                .take()
                .or(Some(error).filter(|error| error.kind() != ErrorKind::BadInput));
        }
    }

    fn result(self, name: &str) -> Result<(), Failure> {
        self.worst
            .map_or_else(|| unanswered(name, self.bad_lines, self.lines), |error| Err(error.into()))
    }
}
