//! Combinatorial values: `zermelo value`.

mod prompt;
mod words;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use zermelo_engine::{Calculator, ErrorKind, ValueOptions};

use crate::input::Input;
use crate::{Failure, Run, unanswered};

#[derive(Subcommand)]
pub enum Command {
    /// Find the canonical form, outcome, mean and temperature of a combinatorial game
    #[command(after_help = words::LANGUAGE)]
    Value(Value),
}

#[derive(Args)]
pub struct Value {
    /// A game or a comparison, such as "{2|1} + *" (- for standard input); without one, a prompt
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: Option<String>,

    /// Answer each line of a file (- for standard input), and print JSON Lines
    #[arg(long, value_name = "FILE", conflicts_with = "expression")]
    batch: Option<PathBuf>,

    #[command(flatten)]
    options: ValueOptions,
}

/// The expression that an argument gives: itself, or all of standard input for `-`.
pub fn expression(argument: &str) -> Result<String, Failure> {
    // An expression may begin with a minus sign, so a mistyped option arrives here.
    let is_option =
        |name: &str| name.len() > 2 && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'-');
    if argument.strip_prefix("--").is_some_and(is_option) {
        return Err(Failure::BadInput(format!("unknown option {argument}; see --help")));
    }
    Ok(if argument == "-" {
        zermelo_engine::internal::read_expression(argument)?
    } else {
        argument.to_owned()
    })
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Value(args) = self;
        let mut calculator = Calculator::new(&args.options, &run.resources)?;
        match (&args.expression, &args.batch) {
            (Some(argument), _) => {
                let answer = calculator.value(&expression(argument)?)?;
                run.report(&answer, || words::answer(&answer))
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
    let (name, mut lines, mut bad_lines, mut worst) = (input.name.clone(), 0, 0, None);
    let entries = if batch.is_some() { calculator.batch(input) } else { calculator.script(input) };
    for entry in entries? {
        let entry = entry?;
        if batch.is_none() && prompt::is_farewell(&entry.input) {
            break;
        } else if batch.is_some() || run.json {
            run.console.json(&entry)?;
        } else if let Ok(answer) = &entry.result {
            run.report(answer, || words::brief(answer))?;
        }
        // The next line may take long, and Ctrl-C would lose what hasn't gone out.
        run.console.flush()?;
        lines += 1;
        if let Err(error) = entry.result {
            run.console.complain(&format_args!("{name}, {error}"));
            bad_lines += 1;
            worst = worst.or(Some(error).filter(|error| error.kind() != ErrorKind::BadInput));
        }
    }
    worst.map_or_else(|| unanswered(&name, bad_lines, lines), |error| Err(error.into()))
}
