//! The commands that read a file of their own kind, or nothing.

use std::path::PathBuf;

use pyo3::prelude::*;
use zermelo::{Error, GoRecord, ProperBoard, Resources, SeasonResult, Stop, Theatres};

use crate::args::Args;
use crate::report::{Object, report};
use crate::run::run;

#[pyfunction]
pub fn games(py: Python) -> PyResult<Object> {
    report(py, &zermelo::games())
}

#[pyfunction]
pub fn cost(args: Args) -> PyResult<Object> {
    let (options, resources) = (args.options(&[])?, args.resources()?);
    report(args.py(), &run(args.py(), &resources.stop, || zermelo::cost(&options, &resources))?)
}

/// The report for a board of tic-tac-toe, its classic text, and any warnings.
#[pyfunction]
pub fn proper_board<'py>(
    board: &[u8],
    args: Args<'py>,
) -> PyResult<(Object<'py>, String, Vec<String>)> {
    let (options, resources) = (args.options(&["board"])?, args.resources()?);
    let (board, proper) = run(args.py(), &resources.stop, || {
        let board = ProperBoard::read(board)?;
        let proper = board.solve(&options, &resources)?;
        Ok((board, proper))
    })?;
    Ok((report(args.py(), &proper)?, board.text(&proper), board.warnings().to_vec()))
}

/// What reads the record that is given as text or as a file.
fn go_record(args: &Args) -> PyResult<impl FnOnce(&Resources) -> Result<GoRecord, Error> + use<>> {
    let text: Option<String> = args.optional("text")?;
    let file: PathBuf = if text.is_some() { PathBuf::new() } else { args.required("file")? };
    Ok(move |resources: &Resources| match text {
        Some(text) => GoRecord::read(text.as_bytes()),
        None => GoRecord::open_within(file, resources),
    })
}

/// The report, its picture, and the record with its analysis.
#[pyfunction]
pub fn go_endgame(args: Args) -> PyResult<(Object, String, String)> {
    let (options, resources) = (args.options(&[])?, args.resources()?);
    let read = go_record(&args)?;
    let endgame =
        run(args.py(), &resources.stop, || read(&resources)?.endgame(&options, &resources))?;
    Ok((report(args.py(), &endgame)?, endgame.svg(), endgame.sgf()))
}

/// The report, its picture, and the record with its variations.
#[pyfunction]
pub fn tsumego(args: Args) -> PyResult<(Object, String, String)> {
    let (options, resources) = (args.options(&[])?, args.resources()?);
    let read = go_record(&args)?;
    let solved =
        run(args.py(), &resources.stop, || read(&resources)?.tsumego(&options, &resources))?;
    Ok((report(args.py(), &solved)?, solved.svg(), solved.sgf()))
}

/// The report, and its chart or map. `after` says whether each season was won, and where.
#[pyfunction]
pub fn payola(
    after: Vec<(Option<String>, bool)>,
    args: Args,
) -> PyResult<(Object, Option<String>)> {
    let options = args.options(&["after", "power", "stake", "balance"])?;
    let setup = &args.options(&["after", "seed", "sweep"])?;
    let text: Option<String> = args.optional("text")?;
    let file: PathBuf = if text.is_some() { PathBuf::new() } else { args.required("file")? };
    let advice = run(args.py(), &Stop::default(), || {
        let mut theatres =
            text.map_or_else(|| Theatres::open_with(file, setup), |t| Theatres::read(&t, setup))?;
        for (theatre, is_won) in after {
            let result = if is_won { SeasonResult::Won } else { SeasonResult::Lost };
            theatres.advance(theatre.as_deref(), result)?;
        }
        theatres.advise(&options)
    })?;
    Ok((report(args.py(), &advice)?, advice.svg()))
}
