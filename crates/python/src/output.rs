//! A file that a function writes to its `out`.

use std::path::PathBuf;

use pyo3::prelude::*;
use zermelo::{OutputFile, OutputKind};

use crate::args::checked;
use crate::run::bad_input;

#[pyclass(frozen)]
pub struct Output(OutputFile);

#[pymethods]
impl Output {
    /// `input` is the file that the job reads, if there is one.
    #[new]
    fn new(path: PathBuf, format: &str, input: Option<PathBuf>) -> PyResult<Output> {
        let kind = match &*format.to_ascii_lowercase() {
            "html" => OutputKind::Html,
            "csv" => OutputKind::Csv,
            "json" => OutputKind::Json,
            "jsonl" => OutputKind::JsonLines,
            "dot" => OutputKind::Dot,
            "efg" => OutputKind::Efg,
            _ => return Err(bad_input(format!("format={format:?}: there is no such format"))),
        };
        let file = checked(OutputFile::new(path, kind))?;
        checked(input.into_iter().try_fold(file, OutputFile::apart_from)).map(Output)
    }

    /// Writes the bytes that an iterable gives. If it raises, the path is left as it was.
    fn write(&self, py: Python, pieces: &Bound<PyAny>) -> PyResult<()> {
        let mut draft = checked(py.detach(|| self.0.begin()))?;
        for piece in pieces.try_iter()? {
            let piece = piece?;
            let bytes: &[u8] = piece.extract()?;
            checked(py.detach(|| draft.append(bytes)))?;
        }
        checked(py.detach(|| draft.finish()))
    }
}
