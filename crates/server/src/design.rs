//! The designer's questions about a rule file: random play, and the report.

use serde::Deserialize;
use serde_json::json;
use zermelo_engine::{CheckOptions, ReportOptions, Setup};

use crate::games::Source;
use crate::tools::{Answer, Tools};

#[derive(Deserialize)]
pub struct Check {
    game: Source,
}

impl Check {
    pub fn run(&self, tools: &mut Tools) -> Answer {
        let game = tools.shared.games.game(&self.game)?;
        Ok(json!(game.check(&Setup::start(), &CheckOptions::default(), tools.clear())?))
    }
}

#[derive(Deserialize)]
pub struct Report {
    game: Source,
    title: String,
}

impl Report {
    /// The report's whole page.
    pub fn write(&self, tools: &mut Tools) -> Answer {
        let games = [tools.shared.games.game(&self.game)?];
        let mut report = zermelo_engine::report(&games, &ReportOptions::default(), tools.clear())?;
        report.games[0].name.clone_from(&self.title);
        Ok(json!(report.to_html()))
    }
}
