//! A game for money against the computer. The server keeps no game: each question brings all that
//! the person has said so far.

use serde::Deserialize;
use serde_json::json;
use zermelo_core::quoted;

use crate::games::Source;
use crate::options::Options;
use crate::tools::{Answer, Tools};
use zermelo_engine::{Error, Player, Setup};

#[derive(Deserialize)]
pub struct Toyola {
    game: Source,
    person_is_first: bool,
    /// The person's bids, each followed by a move if it won.
    answers: Vec<String>,
    #[serde(flatten)]
    options: Options,
}

impl Toyola {
    pub fn replay(&self, tools: &mut Tools) -> Answer {
        let options = self.options.read()?;
        let game = tools.shared.games.game(&self.game)?;
        let mut play = game.play_for_money(&Setup::start(), &options, tools.clear())?;
        let person = if self.person_is_first { Player::First } else { Player::Second };
        let mut auctions = Vec::new();
        for answer in &self.answers {
            if play.chooser().is_some() {
                play.play(answer)?;
                continue;
            }
            let bid = Some(answer.parse().map_err(|_| {
                Error::bad_input(format!("the bid {} is not a whole number", quoted(answer)))
            })?);
            let (first, second) = if self.person_is_first { (bid, None) } else { (None, bid) };
            auctions.push(play.auction(first, second)?);
            if play.chooser() != Some(person) {
                play.reply()?;
            }
        }
        let sheet = play.scoresheet();
        let plan = (!sheet.over).then(|| play.plan(person)).transpose()?;
        Ok(json!({"sheet": sheet, "auctions": auctions, "plan": plan, "hint": play.hint()?}))
    }
}
