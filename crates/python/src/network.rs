//! A stored network.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use serde::Serialize;
use zermelo::{Error, ExportOptions, Resources, Stop};

use crate::args::Args;
use crate::game::Game;
use crate::report::{Object, report};
use crate::run::{lock, run};
use crate::stream::Stream;

#[pyclass(frozen)]
pub struct Network {
    folder: PathBuf,
    game: Game,
    network: Mutex<zermelo::Network>,
}

impl Network {
    fn answer<'py, T: Serialize + Send>(
        &self,
        args: &Args<'py>,
        question: impl FnOnce(&mut zermelo::Network, &Resources) -> Result<T, Error> + Send,
    ) -> PyResult<Object<'py>> {
        let resources = self.game.resources(args)?;
        let work = || question(&mut lock(&self.network), &resources);
        report(args.py(), &self.game.run(args.py(), &resources.stop, work)?)
    }
}

#[pymethods]
impl Network {
    #[new]
    fn new(py: Python, folder: PathBuf) -> PyResult<Network> {
        let network = run(py, &Stop::default(), || zermelo::Network::open(&folder))?;
        let game = network.game().clone().into();
        Ok(Network { folder, game, network: Mutex::new(network) })
    }

    fn game(&self) -> Game {
        self.game.clone()
    }

    fn probe<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let place = args.place()?;
        self.answer(&args, |network, _| {
            let setup = place.unwrap_or_else(|| network.start().clone());
            network.probe(&setup)
        })
    }

    fn verify<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        self.answer(&args, |network, resources| network.verify(resources))
    }

    fn records<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let options = args.options(&[])?;
        self.answer(&args, |network, resources| network.records(&options, resources))
    }

    /// It opens the folder again, so that this network can be probed meanwhile.
    fn export(&self, args: Args) -> PyResult<Stream> {
        let (folder, mut options) = (self.folder.clone(), args.options::<ExportOptions>(&[])?);
        options.branch = args.place()?;
        self.game.stream(&args, move |_, resources, output| {
            zermelo::Network::open(folder)?.export(&options, resources, output)
        })
    }
}
