//! Values, thermographs and the Economist's game.

use std::sync::Mutex;

use pyo3::prelude::*;
use zermelo::Stop;

use crate::args::Args;
use crate::report::{Object, report};
use crate::run::{lock, run};

#[pyclass(frozen)]
pub struct Calculator {
    calculator: Mutex<zermelo::Calculator>,
    stop: Stop,
}

#[pymethods]
impl Calculator {
    #[new]
    fn new(args: Args) -> PyResult<Calculator> {
        let (options, resources) = (args.options(&[])?, args.resources()?);
        let calculator =
            run(args.py(), &resources.stop, || zermelo::Calculator::new(&options, &resources))?;
        Ok(Calculator { calculator: Mutex::new(calculator), stop: resources.stop })
    }

    fn value<'py>(&self, py: Python<'py>, expression: &str) -> PyResult<Object<'py>> {
        report(py, &run(py, &self.stop, || lock(&self.calculator).value(expression))?)
    }

    fn batch<'py>(&self, py: Python<'py>, lines: &[u8]) -> PyResult<Object<'py>> {
        let work = || lock(&self.calculator).batch(lines)?.collect::<Result<Vec<_>, _>>();
        report(py, &run(py, &self.stop, work)?)
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        expression: &str,
        ranges: Vec<String>,
    ) -> PyResult<Object<'py>> {
        let work = || {
            let ranges = ranges.iter().map(|range| range.parse()).collect::<Result<Vec<_>, _>>()?;
            Ok(lock(&self.calculator).table(expression, &ranges)?.collect::<Vec<_>>())
        };
        report(py, &run(py, &self.stop, work)?)
    }
}

/// The report and its picture.
#[pyfunction]
pub fn heaps<'py>(code: &str, args: Args<'py>) -> PyResult<(Object<'py>, String)> {
    let (options, resources) = (args.options(&["code"])?, args.resources()?);
    let heaps = run(args.py(), &resources.stop, || zermelo::heaps(code, &options, &resources))?;
    Ok((report(args.py(), &heaps)?, heaps.svg()))
}

/// The report and its picture.
#[pyfunction]
pub fn thermograph<'py>(expression: &str, args: Args<'py>) -> PyResult<(Object<'py>, String)> {
    let (options, resources) = (args.options(&[])?, args.resources()?);
    let work = || zermelo::thermograph(expression, &options, &resources);
    let thermograph = run(args.py(), &resources.stop, work)?;
    Ok((report(args.py(), &thermograph)?, thermograph.svg()))
}

#[pyfunction]
pub fn economist<'py>(expression: &str, args: Args<'py>) -> PyResult<Object<'py>> {
    let (options, resources) = (args.options(&["answers"])?, args.resources()?);
    let work = || zermelo::economist(expression, &options, &resources);
    report(args.py(), &run(args.py(), &resources.stop, work)?)
}

/// The ledger after a person's answers, and the next question if there is one. A referee can't
/// move between threads, so each call plays the game from its start.
#[pyfunction]
pub fn referee<'py>(
    expression: &str,
    answers: Vec<String>,
    args: Args<'py>,
) -> PyResult<Object<'py>> {
    let (options, resources) = (args.options(&["answers"])?, args.resources()?);
    let state = run(args.py(), &resources.stop, || {
        let mut referee = zermelo::Referee::new(expression, &options, &resources)?;
        let mut question = referee.question()?;
        for answer in &answers {
            referee.answer(answer)?;
            question = referee.question()?;
        }
        Ok((referee.ledger().clone(), question))
    })?;
    report(args.py(), &state)
}
