//! The questions of the calculator, the Go endgame, the Economist's game and Payola.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::Upload;
use crate::worker::Answer;
use zermelo_core::options;
use zermelo_engine::{
    Contestant, EconomistOptions, GoColour, GoOptions, GoRecord, GoRegion, Komaster,
};
use zermelo_engine::{
    PayolaOptions, Referee, Resources, Role, Theatres, ThermographOptions, ValueOptions,
};

/// Left is Black in Go.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Left,
    Right,
}

impl Side {
    fn of<T: Copy>(side: Option<Side>, both: [T; 2]) -> Option<T> {
        side.map(|side| both[side as usize])
    }
}

#[derive(Deserialize)]
pub struct Sum {
    expression: String,
    komaster: Option<Side>,
    tax: Option<String>,
    #[serde(default)]
    scaffolds: bool,
}

impl Sum {
    fn komaster(&self) -> Option<Komaster> {
        Side::of(self.komaster, [Komaster::Left, Komaster::Right])
    }

    pub fn value(&self, resources: &Resources) -> Answer {
        let options = options!(ValueOptions { komaster: self.komaster(), no_files: true });
        let answer = zermelo_engine::value(&self.expression, &options, resources)?;
        let parts = answer.game().into_iter().flat_map(|game| &game.parts);
        let drawings = Value::from_iter(parts.map(|part| part.drawing.clone()));
        Ok(json!({"report": answer, "drawings": drawings}))
    }

    pub fn thermograph(&self, resources: &Resources) -> Answer {
        let options = options!(ThermographOptions {
            komaster: self.komaster(),
            tax: self.tax.clone(),
            scaffolds: self.scaffolds,
            no_files: true,
        });
        let report = zermelo_engine::thermograph(&self.expression, &options, resources)?;
        Ok(json!({"svg": report.svg(), "report": report}))
    }
}

#[derive(Deserialize)]
pub struct Go {
    file: Upload,
    after: Option<usize>,
    komaster: Option<Side>,
    komi: Option<String>,
    safe: Vec<String>,
    dead: Vec<String>,
    ignore_marks: bool,
}

impl Go {
    pub fn count(&self, resources: &Resources) -> Answer {
        let options = options!(GoOptions {
            after_move: self.after,
            komaster: Side::of(self.komaster, [GoColour::Black, GoColour::White]),
            komi: self.komi.clone(),
            safe: self.safe.clone(),
            dead: self.dead.clone(),
            ignore_marks: self.ignore_marks,
        });
        let record = GoRecord::read(&self.file.bytes()?)?;
        let report = record.endgame(&options, resources)?;
        let words = |GoRegion { value, .. }: &GoRegion| {
            let lines = [GoColour::Black, GoColour::White].map(|side| value.describe_line(side));
            json!({"kind": value.describe(), "lines": lines})
        };
        Ok(json!({
            "moves": record.moves(),
            "summary": report.summary(),
            "assumptions": report.assumptions(),
            "words": Value::from_iter(report.regions.iter().map(words)),
            "svg": report.board_svg(),
            "report": report,
        }))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Player {
    Sentestrat,
    Hotstrat,
    Thermostrat,
    Human,
}

impl Player {
    fn contestant(self) -> Contestant {
        match self {
            Player::Sentestrat => Contestant::Sentestrat,
            Player::Hotstrat => Contestant::Hotstrat,
            Player::Thermostrat => Contestant::Thermostrat,
            Player::Human => Contestant::Human,
        }
    }
}

/// The server keeps no game: each question brings all the answers so far.
#[derive(Deserialize)]
pub struct Economist {
    expression: String,
    left: Player,
    right: Player,
    komaster: Option<Side>,
    alternate: Option<Side>,
    answers: Vec<String>,
}

impl Economist {
    pub fn replay(&self, resources: &Resources) -> Answer {
        let options = options!(EconomistOptions {
            left: self.left.contestant(),
            right: self.right.contestant(),
            komaster: Side::of(self.komaster, [Komaster::Left, Komaster::Right]),
            alternate: Side::of(self.alternate, [Role::Left, Role::Right]),
            no_files: true,
        });
        let (question, ledger) = if [options.left, options.right].contains(&Contestant::Human) {
            let mut referee = Referee::new(&self.expression, &options, resources)?;
            self.answers.iter().try_for_each(|answer| referee.answer(answer))?;
            (referee.question()?, referee.ledger().clone())
        } else {
            (None, zermelo_engine::economist(&self.expression, &options, resources)?)
        };
        let parts = question.as_ref().map_or(&ledger.parts, |question| &question.parts);
        let drawings = Value::from_iter(parts.iter().map(|part| part.drawing.clone()));
        Ok(json!({"ledger": ledger, "question": question, "drawings": drawings}))
    }
}

#[derive(Deserialize)]
pub struct Payola {
    toml: String,
    sweep: Option<String>,
    seed: Option<u64>,
}

impl Payola {
    pub fn advise(&self) -> Answer {
        let options = options!(PayolaOptions { sweep: self.sweep.clone(), seed: self.seed });
        let report = Theatres::from_toml(&self.toml)?.advise(&options)?;
        Ok(json!({"svg": report.sweep_svg(), "report": report}))
    }
}
