//! The games that requests name or bring with them. No name is ever taken for a path.

use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use crate::locked;
use zermelo_core::{Account, Lease};
use zermelo_engine::{Error, ErrorKind, Game, internal};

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

/// A game, with the memory of the request that named it.
struct Kept {
    source: Source,
    game: Game,
    _upload: Lease,
}

/// The last few games, the latest first. They share an account, with those that jobs still use.
pub struct GameCache {
    kept: Mutex<Vec<Kept>>,
    account: Account,
}

impl GameCache {
    pub fn new(account: Account) -> GameCache {
        GameCache { kept: Mutex::default(), account }
    }

    pub fn game(&self, source: &Source) -> Result<Game, Error> {
        {
            let mut games = locked(&self.kept);
            if let Some(index) = games.iter().position(|kept| kept.source == *source) {
                games[..=index].rotate_right(1);
                return Ok(games[0].game.clone());
            }
        }
        let read = match self.read(source) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                locked(&self.kept).clear();
                self.read(source)?
            }
            read => read?,
        };
        let (game, mut games) = (read.game.clone(), locked(&self.kept));
        games.truncate(KEPT_GAMES - 1);
        games.insert(0, read);
        Ok(game)
    }

    fn read(&self, source: &Source) -> Result<Kept, Error> {
        let (game, bytes) = match source {
            Source::Name(name) => (Game::new(name)?, 0),
            Source::File(file, parameters, name) => {
                (Game::from_file(name, &file.bytes()?, parameters, &self.account)?, file.0.len())
            }
        };
        let upload = self.account.lease(bytes);
        let _upload = upload.map_err(|short| Error::new(ErrorKind::TooLarge, short.to_string()))?;
        Ok(Kept { source: source.clone(), game, _upload })
    }
}
