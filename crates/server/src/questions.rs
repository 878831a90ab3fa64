//! All that the page can ask.

use serde::Deserialize;
use serde_json::json;

use crate::worker::{Answer, Tools};
use crate::{around, explorer, toyola, verdicts, views};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Games {},
    Position(explorer::Record),
    Judge(verdicts::Judge),
    Prove(verdicts::Place),
    Map(verdicts::Place),
    Verdicts(verdicts::Several),
    Proper(verdicts::Place),
    Bid(verdicts::Bid),
    Around(around::Around),
    Value(views::Sum),
    Thermograph(views::Sum),
    Go(views::Go),
    Economist(views::Economist),
    Toyola(toyola::Toyola),
    Payola(views::Payola),
}

/// How long the answer may take.
pub enum Length {
    Instant,
    Unknown,
    Long,
}

impl Question {
    pub fn length(&self) -> Length {
        match self {
            Question::Games {} | Question::Position(_) => Length::Instant,
            Question::Prove(_) | Question::Map(_) => Length::Long,
            _ => Length::Unknown,
        }
    }

    pub fn answer(&self, tools: &mut Tools) -> Answer {
        match self {
            Question::Games {} => Ok(json!(zermelo_engine::games())),
            Question::Position(record) => record.show(tools),
            Question::Judge(judge) => judge.glance(tools),
            Question::Prove(place) => place.prove(tools),
            Question::Map(place) => place.map(tools),
            Question::Verdicts(several) => several.judge(tools),
            Question::Proper(place) => place.proper(tools),
            Question::Bid(bid) => bid.advise(tools),
            Question::Around(around) => around.explore(tools),
            Question::Value(sum) => sum.value(tools.clear()),
            Question::Thermograph(sum) => sum.thermograph(tools.clear()),
            Question::Go(go) => go.count(tools.clear()),
            Question::Economist(game) => game.replay(tools.clear()),
            Question::Toyola(game) => game.replay(tools),
            Question::Payola(file) => file.advise(),
        }
    }
}
