//! Games against the computer, and the designer's report.

use std::sync::Mutex;

use pyo3::prelude::*;
use serde::Serialize;
use zermelo::{Error, PlayOptions, ReportOptions, Stop};

use crate::args::Args;
use crate::game::Game;
use crate::report::{Object, report};
use crate::run::{exception, lock, run};

/// A game in progress, which one call at a time may use.
struct SharedMatch<M> {
    game: Game,
    play: Mutex<M>,
    stop: Stop,
}

impl<M: Send> SharedMatch<M> {
    fn new(
        game: &Game,
        args: &Args,
        start: impl FnOnce(&zermelo::Setup, &zermelo::Resources) -> Result<M, Error> + Send,
    ) -> PyResult<SharedMatch<M>> {
        game.ask(args, |_, setup, resources| {
            let play = Mutex::new(start(setup, resources)?);
            Ok(SharedMatch { game: game.clone(), play, stop: resources.stop.clone() })
        })
    }

    fn act<'py, T: Serialize + Send>(
        &self,
        py: Python<'py>,
        action: impl FnOnce(&mut M) -> Result<T, Error> + Send,
    ) -> PyResult<Object<'py>> {
        report(py, &self.game.run(py, &self.stop, || action(&mut lock(&self.play)))?)
    }
}

/// The methods that both kinds of match have, and then those of one kind.
macro_rules! match_class {
    ($name:ident { $($own:tt)* }) => {
        #[pyclass(frozen)]
        pub struct $name(SharedMatch<zermelo::$name>);

        #[pymethods]
        impl $name {
            fn scoresheet<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                self.0.act(py, |play| Ok(play.scoresheet()))
            }

            fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                self.0.act(py, |play| play.legal_moves())
            }

            fn play<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
                self.0.act(py, |play| play.play(name))
            }

            fn reply<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                self.0.act(py, |play| play.reply())
            }

            fn hint<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                self.0.act(py, |play| Ok(play.hint()?.to_owned()))
            }

            fn undo<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                self.0.act(py, |play| Ok(play.undo()))
            }

            $($own)*
        }
    };
}

match_class!(Match {
    #[new]
    fn new(game: &Game, args: Args) -> PyResult<Match> {
        let mut options: PlayOptions = args.options(&["bidding", "money", "rule", "goal"])?;
        options.libraries = args.or_default("library")?;
        SharedMatch::new(game, &args, |setup, resources| game.game.play(setup, &options, resources))
            .map(Match)
    }
});

match_class!(BiddingMatch {
    #[new]
    fn new(game: &Game, args: Args) -> PyResult<BiddingMatch> {
        let options = args.options(&["bidding", "opponent", "errors", "time", "seed"])?;
        let rules = &game.game;
        SharedMatch::new(game, &args, |setup, resources| rules.play_for_money(setup, &options, resources))
            .map(BiddingMatch)
    }

    fn auction<'py>(&self, args: Args<'py>) -> PyResult<Object<'py>> {
        let (first, second) = (args.optional("first")?, args.optional("second")?);
        self.0.act(args.py(), |play| play.auction(first, second))
    }
});

/// The names that a sweep stands for.
#[pyfunction]
pub fn sweep(name: &str) -> PyResult<Vec<String>> {
    zermelo::sweep(name).map_err(|error| exception(&error))
}

/// The report on games under these headings, and its page.
#[pyfunction]
pub fn design_report<'py>(
    games: Vec<(String, PyRef<Game>)>,
    args: Args<'py>,
) -> PyResult<(Object<'py>, String)> {
    let (py, resources) = (args.py(), args.resources()?);
    let mut options: ReportOptions = args.options(&["subjects"])?;
    options.from = args.setup()?;
    let (names, games): (Vec<String>, Vec<Game>) =
        games.into_iter().map(|(name, game)| (name, game.clone())).unzip();
    let result = run(py, &resources.stop, || {
        let rules: Vec<_> = games.iter().map(|game| game.game.clone()).collect();
        let design = zermelo::report(&rules, &options, &resources);
        games.iter().try_for_each(Game::fault).and(design)
    });
    let mut design = games.iter().fold(result, |result, game| game.passing_on(py, result))?;
    design.games.iter_mut().zip(names).for_each(|(game, name)| game.name = name);
    Ok((report(py, &design)?, design.to_html()))
}
