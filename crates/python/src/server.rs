//! The local page.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use pyo3::prelude::*;
use zermelo::{Error, ServeOptions, Stop};

use crate::args::{Args, checked};
use crate::run::{receive, run};

/// It serves, on a thread of its own, until it is told to stop.
#[pyclass(frozen)]
pub struct Server {
    #[pyo3(get)]
    address: String,
    stop: Stop,
    ended: Mutex<Receiver<Result<(), Error>>>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(args: Args) -> PyResult<Server> {
        let (resources, mut options) = (args.resources()?, args.options::<ServeOptions>(&[])?);
        options.libraries = args.or_default("library")?;
        let server =
            run(args.py(), &resources.stop, || zermelo::Server::bind(&options, &resources))?;
        let (address, (sender, ended)) = (format!("http://{}/", server.address()), channel());
        thread::Builder::new().spawn(move || sender.send(server.run()))?;
        Ok(Server { address, stop: resources.stop, ended: Mutex::new(ended) })
    }

    fn request_stop(&self) {
        self.stop.request();
    }

    fn wait(&self, py: Python) -> PyResult<()> {
        receive(py, &self.ended)?.map_or(Ok(()), checked)
    }
}
