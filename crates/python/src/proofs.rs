//! A certificate in a file, and the cluster that `zermelo._cluster.Pool` stands for.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::call::PyCallArgs;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use zermelo::internal::Cluster;
use zermelo::{Error, ErrorKind, ExportOptions, Resources};

use crate::args::Args;
use crate::game::Game;
use crate::report::{Object, report};
use crate::run::{lock, run};
use crate::stream::Stream;

#[pyclass(frozen)]
pub struct Certificate {
    game: Game,
    certificate: Arc<Mutex<zermelo::Certificate>>,
}

#[pymethods]
impl Certificate {
    #[new]
    fn new(path: PathBuf, game: Option<&Game>, args: Args) -> PyResult<Certificate> {
        let (resources, libraries): (_, Vec<PathBuf>) =
            (args.resources()?, args.or_default("library")?);
        let open = || zermelo::Certificate::open_with(path, game.map(|it| &it.game), &resources);
        let mut certificate = run(args.py(), &resources.stop, open)?;
        if !libraries.is_empty() {
            certificate.set_libraries(libraries);
        }
        let game = game.cloned().unwrap_or_else(|| certificate.game().clone().into());
        Ok(Certificate { game, certificate: Arc::new(Mutex::new(certificate)) })
    }

    fn verify<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let resources = self.game.resources(&args)?;
        let work = || lock(&self.certificate).verify(&resources);
        report(args.py(), &self.game.run(args.py(), &resources.stop, work)?)
    }

    fn probe<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let (place, resources) = (args.place()?, self.game.resources(&args)?);
        let work = || {
            let certificate = lock(&self.certificate);
            certificate.probe(place.as_ref().unwrap_or(certificate.start()), &resources)
        };
        report(args.py(), &self.game.run(args.py(), &resources.stop, work)?)
    }

    fn export(&self, args: Args) -> PyResult<Stream> {
        let (certificate, mut options) =
            (Arc::clone(&self.certificate), args.options::<ExportOptions>(&[])?);
        options.branch = args.place()?;
        self.game.stream(&args, move |_, resources, output| {
            lock(&certificate).export(&options, resources, output)
        })
    }
}

#[pyfunction]
pub fn is_certificate(path: PathBuf) -> bool {
    zermelo::internal::is_certificate(&path)
}

/// A pool keeps any exception of its own, and raises it again as it is closed.
pub struct Pool(pub Py<PyAny>);

fn failed(py: Python, error: &PyErr) -> Error {
    let is_input = error.is_instance_of::<pyo3::exceptions::PyValueError>(py);
    Error::new(
        if is_input { ErrorKind::BadInput } else { ErrorKind::Io },
        error.value(py).to_string(),
    )
}

impl Pool {
    /// Connects to a scheduler, for the command. Each worker is sent the game's own text.
    pub fn connect(
        address: &str,
        game: &zermelo::Game,
        resources: &Resources,
    ) -> Result<Box<dyn Cluster>, Error> {
        let args =
            (address, game.name(), &game.identity.source, resources.threads, resources.memory);
        Python::attach(|py| {
            let pool =
                py.import("zermelo._cluster").and_then(|it| it.call_method1("connect", args));
            Ok(Box::new(Pool(pool.map_err(|error| failed(py, &error))?.unbind())) as _)
        })
    }

    fn call<T>(&self, method: &str, args: impl for<'py> PyCallArgs<'py>) -> Result<T, Error>
    where
        T: for<'py> FromPyObjectOwned<'py>,
    {
        Python::attach(|py| {
            let result = self.0.bind(py).call_method1(method, args);
            let result = result.and_then(|it| it.extract::<T>().map_err(Into::into));
            result.map_err(|error| failed(py, &error))
        })
    }
}

impl Cluster for Pool {
    fn slots(&mut self) -> Result<usize, Error> {
        self.call("slots", ())
    }

    fn submit(&mut self, id: u64, task: &str, after: Option<u64>) -> Result<(), Error> {
        self.call::<Option<bool>>("begin", (id, task, after)).map(drop)
    }

    fn cancel(&mut self, id: u64) -> Result<(), Error> {
        self.call::<Option<bool>>("cancel", (id,)).map(drop)
    }

    fn wait(&mut self) -> Result<Option<(u64, String)>, Error> {
        self.call("wait", ())
    }
}
