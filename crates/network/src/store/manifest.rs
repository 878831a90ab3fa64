//! `manifest.json`: what a stored network is of, and which of its slices are finished.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};
use zermelo_core::TinySort;

use super::names;
use crate::{DynRules, Error, Job, Method};

const FORMAT: &str = "zermelo-network";
/// The newest version. A folder has the lowest that can hold what it has.
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 1 << 24;

/// How to open a game again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Its full name, or for a game from a file, the kind of file.
    pub game: String,
    /// The text of that file.
    pub source: Option<String>,
}

/// The job that a folder holds. Two jobs with the same one write the same files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub game: String,
    /// The checksum of the source file.
    pub source: Option<String>,
    /// See [`fingerprint`].
    pub rules: String,
    pub start: String,
    pub symmetry: bool,
    pub method: Method,
    /// The last ply of an opening library.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plies: Option<u32>,
    /// Whether an endgame library leaves out distances.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outcomes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SliceEntry {
    pub name: String,
    pub scheme: String,
    pub covers: String,
    /// How the blocks of an endgame slice are coded, unless as in version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coding: Option<String>,
    pub distance_bits: u32,
    pub records: u64,
    pub record_bytes: u64,
    pub block_records: u64,
    pub file_bytes: u64,
}

impl SliceEntry {
    pub fn new(
        name: &str,
        scheme: &str,
        distance_bits: u32,
        records: u64,
        record_bytes: u64,
        block_records: u64,
    ) -> SliceEntry {
        let (name, scheme, covers) = (name.into(), scheme.into(), "reachable".into());
        SliceEntry {
            name,
            scheme,
            covers,
            coding: None,
            distance_bits,
            records,
            record_bytes,
            block_records,
            file_bytes: 0,
        }
    }

    pub fn unknown_scheme(&self, folder: &Path) -> Error {
        let SliceEntry { name, scheme, .. } = self;
        Error::Damaged(format!(
            "{folder:?} has a slice, {name}, whose scheme {scheme:?} this program doesn't know"
        ))
    }
}

/// The contents of `manifest.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u32,
    #[serde(flatten)]
    pub(crate) subject: Subject,
    pub(crate) complete: bool,
    pub(crate) slices: Vec<SliceEntry>,
    checksum: String,
}

pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// A digest of the keys, turns and scores met in some fixed games, so that a network is never read
/// with rules or keys other than those that built it.
pub fn fingerprint(rules: &dyn DynRules) -> String {
    const GAMES: u64 = 8;
    const MAX_PLIES: usize = 48;
    const MAX_MOVES: usize = 64;
    let mut digest = Xxh3::new();
    for game in 0..GAMES {
        let mut key = rules.start_key();
        digest.update(&game.to_le_bytes());
        for _ in 0..MAX_PLIES {
            let (node, mut next) = (rules.node(&key), Vec::new());
            rules.successors(&key, false, MAX_MOVES * key.len(), &mut next);
            let facts = [node.turn as u64, node.score.map_or(1 << 63, |score| score as u64)];
            for word in rules.class_key(&key, true).iter().chain(&facts).chain(&next) {
                digest.update(&word.to_le_bytes());
            }
            // The digest picks the move, so that no generator of random numbers is part of the format.
            let Some(choice) = (digest.digest() >> 40).checked_rem((next.len() / key.len()) as u64)
            else {
                break;
            };
            key = next[choice as usize * key.len()..][..key.len()].to_vec();
        }
    }
    format!("{:016x}", digest.digest())
}

impl Subject {
    pub fn new(identity: &Identity, job: &Job, method: Method) -> Subject {
        Subject {
            game: identity.game.clone(),
            source: identity.source.as_ref().map(|source| checksum(source.as_bytes())),
            rules: fingerprint(job.rules),
            start: job.rules.position_text(job.start),
            symmetry: job.symmetric,
            method,
            plies: None,
            outcomes: false,
        }
    }

    /// The seed of a slice's checksums, so that a file from another job or slice never passes.
    pub fn seed(&self, slice: &str) -> u64 {
        let Subject { game, source, rules, start, symmetry, .. } = self;
        let source = source.as_deref().unwrap_or_default();
        xxh3_64(format!("{game}\n{source}\n{rules}\n{start}\n{symmetry}\n{slice}").as_bytes())
    }

    /// The same, and so that no file passes under another coding.
    pub fn seed_of(&self, SliceEntry { name, coding, .. }: &SliceEntry) -> u64 {
        coding.as_ref().map_or_else(|| self.seed(name), |it| self.seed(&format!("{name}\n{it}")))
    }
}

impl Manifest {
    pub(crate) fn new(subject: Subject) -> Manifest {
        Manifest {
            format: FORMAT.into(),
            version: if subject.outcomes { 2 } else { 1 },
            subject,
            complete: false,
            slices: Vec::new(),
            checksum: String::new(),
        }
    }

    /// Names a finished slice.
    pub(crate) fn add(&mut self, entry: SliceEntry) {
        self.version = self.version.max(if entry.coding.is_some() { 2 } else { 1 });
        self.slices.retain(|other| other.name != entry.name);
        self.slices.push(entry);
        self.slices.tiny_sort_by(|a, b| a.name.cmp(&b.name));
    }

    pub(crate) fn check_rules(&self, folder: &Path, rules: &dyn DynRules) -> Result<(), Error> {
        if self.subject.rules == fingerprint(rules) {
            return Ok(());
        }
        let game = &self.subject.game;
        Err(Error::Damaged(format!(
            "{folder:?} was built with other rules for {game}; build it again"
        )))
    }

    /// Whether the folder holds endgame slices, and not the network from one position.
    pub fn is_library(&self) -> bool {
        self.subject.method == Method::Endgames
    }

    /// Whether images count as one, if the folder holds an indexed network.
    pub fn symmetry_of_index(&self) -> Option<bool> {
        (self.subject.method == Method::Indexed).then_some(self.subject.symmetry)
    }

    /// The last ply, if the folder holds an opening library.
    pub fn plies(&self) -> Option<u32> {
        self.subject.plies
    }

    /// The text of the file. Its checksum is of the same text with an empty checksum.
    pub(crate) fn text(&self) -> String {
        let render = |checksum| {
            serde_json::to_string_pretty(&Manifest { checksum, ..self.clone() }).unwrap_or_default()
                + "\n"
        };
        render(checksum(render(String::new()).as_bytes()))
    }

    /// Reads the manifest of a folder, finished or not.
    pub fn read(folder: &Path) -> Result<Manifest, Error> {
        Manifest::read_unless_newer(folder)?.map_err(|error| match error {
            Error::Damaged(why) => {
                Error::Damaged(format!("{why}; the command that built the folder will mend it"))
            }
            error => error,
        })
    }

    /// The same. The inner error says that the manifest is missing, damaged or another program's;
    /// the outer, that it is of a newer format or that the system refuses it.
    pub(crate) fn read_unless_newer(folder: &Path) -> Result<Result<Manifest, Error>, Error> {
        let (path, mut bytes) = (folder.join(names::MANIFEST), Vec::new());
        let not_ours = |why: &str| {
            Ok(Err(Error::Refused(format!("{folder:?} is not a stored network: {why}"))))
        };
        match File::open(&path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => {}
            Err(_) if !folder.exists() => return not_ours("there is no such folder or file"),
            Err(_) if !folder.is_dir() => return not_ours("it is not a folder"),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io("read", &path, &error));
            }
            Err(_) if names::is_stored_folder(folder) => {
                return Ok(Err(Error::Damaged(format!("{path:?} is missing"))));
            }
            Err(_) => return not_ours("it has no manifest.json"),
        }

        let json = serde_json::from_slice::<serde_json::Value>(&bytes).unwrap_or_default();
        if json["format"] != FORMAT && !names::is_stored_folder(folder) {
            return not_ours("its manifest.json is not one of Zermelo's");
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION.into())
        {
            return Err(Error::Damaged(format!(
                "{path:?} has format version {version}, which is newer than this program's {VERSION}; update Zermelo"
            )));
        }
        Ok(Manifest::parse(&path, &bytes))
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Manifest, Error> {
        let manifest: Manifest =
            serde_json::from_slice(bytes).map_err(|error| Error::damaged(path, error))?;
        // Copying a text file between systems may change its line endings.
        if manifest.text() != String::from_utf8_lossy(bytes).replace("\r\n", "\n") {
            return Err(Error::damaged(path, "it doesn't match its checksum"));
        }
        let is_plain =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let is_sane = |slice: &SliceEntry| {
            is_plain(&slice.name)
                && (1..=1 << 26).contains(&slice.block_records.saturating_mul(slice.record_bytes))
        };
        match manifest.slices.iter().find(|slice| !is_sane(slice)) {
            Some(slice) => {
                Err(Error::damaged(path, format_args!("the slice {:?} is impossible", slice.name)))
            }
            None => Ok(manifest),
        }
    }

    /// The game, with its source if it came from a file.
    pub fn identity(&self, folder: &Path) -> Result<Identity, Error> {
        let path = folder.join(names::SOURCE);
        let read = |expected: &String| {
            let bytes = std::fs::read(&path).map_err(|error| Error::damaged(&path, error))?;
            let text =
                String::from_utf8(bytes).ok().filter(|text| checksum(text.as_bytes()) == *expected);
            text.ok_or_else(|| Error::damaged(&path, "it doesn't match its checksum"))
        };
        Ok(Identity {
            game: self.subject.game.clone(),
            source: self.subject.source.as_ref().map(read).transpose()?,
        })
    }

    /// The first position, as text.
    pub fn start(&self) -> &str {
        &self.subject.start
    }
}
