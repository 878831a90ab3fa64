//! The games on show, each with a picture of a position from random play.

use std::sync::OnceLock;

use fastrand::Rng;
use serde_json::{Value, json};
use zermelo_engine::{Error, Game};

use crate::assets;
use crate::explorer::picture;
use crate::tools::Answer;

/// A picture is of the middle of a random game that is cut off after this many plies.
const MAX_PLIES: usize = 32;
const MAX_CHOICES: u64 = 1 << 12;

/// At its default size this family would be tic-tac-toe a second time.
const MNK: &str = "mnk:5x4,k=4";

fn portrait(game: &Game) -> String {
    let (rules, mut random) = (game.rules(), Rng::with_seed(1913));
    let (mut key, mut keys) = (rules.start_key(), Vec::new());
    while keys.len() <= MAX_PLIES {
        keys.push(key.clone());
        if rules.step_at_random(&mut key, MAX_CHOICES, &mut random) == 0 {
            break;
        }
    }
    picture(game, &Vec::from_iter(keys[..keys.len().div_ceil(2)].iter().map(Vec::as_slice)), None)
}

pub fn built_in() -> Answer {
    let card = |info: zermelo_engine::GameInfo| {
        let name = if info.name == "mnk" { MNK } else { &info.name };
        let svg = portrait(&Game::new(name)?);
        Ok::<_, Error>(json!({"name": name, "summary": info.summary, "svg": svg}))
    };
    zermelo_engine::games().into_iter().map(card).collect()
}

/// The example rule files. Each begins with a comment that describes it, and has a `name`.
pub fn examples() -> Answer {
    static CARDS: OnceLock<Answer> = OnceLock::new();
    let card = |(name, text): (&str, &str)| {
        let comment = text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim);
        let comment = comment.collect::<Vec<_>>().join(" ");
        let title = text.lines().find_map(|line| line.strip_prefix("name = "));
        Ok::<_, Error>(json!({
            "name": name,
            "title": title.map(|title| title.trim_matches('"')),
            // What to try is said in the command's words.
            "summary": comment.split(" Try ").next(),
            "svg": portrait(&Game::from_rules(text)?),
        }))
    };
    CARDS.get_or_init(|| assets::examples().map(card).collect::<Result<Value, _>>()).clone()
}
