//! Solving, and the commands that solve many positions.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use serde::Serialize;
use zermelo::{Error, ErrorKind, ReviewOptions, SampleOptions, Stop};

use crate::args::Args;
use crate::game::Game;
use crate::report::{Object, report};
use crate::run::lock;

#[pyclass(frozen)]
pub struct Solver {
    game: Game,
    solver: Mutex<zermelo::Solver>,
    stop: Stop,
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

    /// `skipped` lines of the file come before these, and count in the places of errors.
    fn batch<'py>(&self, lines: &[u8], skipped: u64, args: Args<'py>) -> PyResult<Object<'py>> {
        let (input, options) = (io::repeat(b'\n').take(skipped).chain(lines), args.options(&[])?);
        self.answer(args.py(), |solver| {
            let entries = solver.batch(input, &options)?.map(|entry| {
                let entry = entry?;
                match &entry.result {
                    Err(error) if error.kind() != ErrorKind::BadInput => Err(error.clone()),
                    _ => Ok(entry),
                }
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
