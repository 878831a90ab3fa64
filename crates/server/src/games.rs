//! The games that requests name or bring with them. No name is ever taken for a path.

use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use crate::locked;
use zermelo_engine::{Error, Game, internal};

const KEPT_GAMES: usize = 4;

/// The bytes of a user's file, in Base64.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Upload(String);

impl Upload {
    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        let bytes = BASE64_STANDARD.decode(&self.0);
        bytes.map_err(|error| Error::bad_input(format!("the file is not in Base64: {error}")))
    }

    pub fn text(&self) -> Result<String, Error> {
        internal::decode(&self.bytes()?)
    }
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Name(String),
    /// With the size and the parameters that would follow its path, and its name, which only tells
    /// its format.
    File(Upload, String, #[serde(default)] String),
}

/// The last few games, the latest first.
#[derive(Default)]
pub struct GameCache(Mutex<Vec<(Source, Game)>>);

impl GameCache {
    pub fn game(&self, source: &Source) -> Result<Game, Error> {
        let kept = {
            let mut games = locked(&self.0);
            games.iter().position(|(kept, _)| kept == source).map(|index| {
                games[..=index].rotate_right(1);
                games[0].1.clone()
            })
        };
        if let Some(game) = kept {
            return Ok(game);
        }
        let game = match source {
            Source::Name(name) => Game::new(name)?,
            Source::File(file, parameters, name) => {
                Game::from_file(name, &file.bytes()?, parameters)?
            }
        };
        let mut games = locked(&self.0);
        games.truncate(KEPT_GAMES - 1);
        games.insert(0, (source.clone(), game.clone()));
        Ok(game)
    }
}
