//! Solving, and the commands that solve many positions.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use serde::Serialize;
use zermelo::internal::{BadInput, Record};
use zermelo::{BatchEntry, Error, ErrorKind, ReviewOptions, SampleOptions, Stop};

use crate::args::Args;
use crate::game::{Game, SentRecord};
use crate::report::{Object, report};
use crate::run::lock;

#[pyclass(frozen)]
pub struct Solver {
    game: Game,
    solver: Mutex<zermelo::Solver>,
    stop: Stop,
}

/// A bad line is an entry like any other. Any other error ends the batch.
fn kept(entry: BatchEntry) -> Result<BatchEntry, Error> {
    match &entry.result {
        Err(error) if error.kind() != ErrorKind::BadInput => Err(error.clone()),
        _ => Ok(entry),
    }
}

impl Solver {
    fn answer<'py, T: Serialize + Send>(
        &self,
        py: Python<'py>,
        question: impl FnOnce(&mut zermelo::Solver) -> Result<T, Error> + Send,
    ) -> PyResult<Object<'py>> {
        report(py, &self.game.run(py, &self.stop, || question(&mut lock(&self.solver)))?)
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(game: &Game, args: Args) -> PyResult<Solver> {
        let (resources, libraries): (_, Vec<PathBuf>) =
            (game.resources(&args)?, args.or_default("library")?);
        let solver = game.run(args.py(), &resources.stop, || {
            let mut solver = game.game.solver(&resources)?;
            libraries.iter().try_for_each(|folder| solver.add_library(folder))?;
            Ok(solver)
        })?;
        Ok(Solver { game: game.clone(), solver: Mutex::new(solver), stop: resources.stop })
    }

    fn solve<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let (setup, options) = (args.setup()?, args.options(&[])?);
        self.answer(args.py(), |solver| solver.solve(&setup, &options))
    }

    fn batch<'py>(&self, lines: &[u8], args: Args<'py>) -> PyResult<Object<'py>> {
        let options = args.options(&[])?;
        self.answer(args.py(), |solver| {
            solver.batch(lines, &options)?.map(|entry| kept(entry?)).collect::<Result<Vec<_>, _>>()
        })
    }

    /// As `batch`, for some of what `Game.records` gave.
    fn records<'py>(&self, records: Vec<SentRecord>, args: Args<'py>) -> PyResult<Object<'py>> {
        let options = args.options(&[])?;
        self.answer(args.py(), |solver| {
            let records = records.into_iter().take_while(|_| !self.stop.is_requested());
            let entries = records.map(|(line, input, is_refused, text)| {
                let content = if is_refused { Err(BadInput::new(text)) } else { Ok(text) };
                kept(solver.answer_record(Record { line, input, content }, &options))
            });
            entries.collect::<Result<Vec<_>, _>>()
        })
    }

    /// The rows, and how many positions were skipped.
    fn sample<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let mut options: SampleOptions = args.options(&[])?;
        options.from = args.setup()?;
        self.answer(args.py(), |solver| {
            let mut sample = solver.sample(&options)?;
            Ok((sample.by_ref().collect::<Result<Vec<_>, _>>()?, sample.skipped()))
        })
    }

    fn review<'py>(&self, lines: &[u8], args: Args<'py>) -> PyResult<Object<'py>> {
        let mut options: ReviewOptions = args.options(&["records"])?;
        options.from = args.setup()?;
        self.answer(args.py(), |solver| solver.review(lines, &options))
    }
}
