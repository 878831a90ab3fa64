//! A cache of decoded pages, which threads share.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;
use zermelo_core::{Place, hash};

use super::Library;
use super::code::{self, Code, ILLEGAL};
use crate::Error;
use crate::tasks::lock;

/// A shard has at least this many bytes.
const SHARD_BYTES: usize = 1 << 20;
const MAX_SHARDS: usize = 64;

/// What a page takes beside its codes.
const OVERHEAD: usize = 128;

/// The stored codes of the numbers that are decoded together, in as few bits as they need.
pub struct Page {
    first: Place,
    len: u32,
    bits: u16,
    /// What stands for [`ILLEGAL`]. If it is 0, the codes of numbers that are no position mean nothing.
    gap: Code,
    bytes: Box<[u8]>,
}

impl Page {
    fn new(first: Place, mut codes: Vec<Code>, outcomes: bool, has_gaps: bool) -> Page {
        let kept = |code| if outcomes { code::outcome(code) } else { code };
        let most = || codes.iter().filter(|&&code| code != ILLEGAL).map(|&code| kept(code)).max();
        let gap = match has_gaps.then(most) {
            None => 0,
            Some(None | Some(..3)) => 3,
            Some(Some(3..255)) => 255,
            Some(_) => ILLEGAL,
        };
        codes.iter_mut().for_each(|code| *code = if *code == ILLEGAL { gap } else { kept(*code) });
        let four = |codes: &[Code]| codes.iter().rev().fold(0, |all, &code| all << 2 | code as u8);
        let (bits, bytes) = match codes.iter().fold(0, |all, code| all | code) {
            ..4 => (2, codes.chunks(4).map(four).collect()),
            4..256 => (8, codes.iter().map(|&code| code as u8).collect()),
            _ => (16, codes.iter().flat_map(|code| code.to_le_bytes()).collect()),
        };
        Page { first, len: codes.len() as u32, bits, gap, bytes }
    }

    #[inline(always)]
    pub fn holds(&self, place: Place) -> bool {
        place.table() == self.first.table()
            && place.number().wrapping_sub(self.first.number()) < self.len.into()
    }

    #[inline(always)]
    pub fn code(&self, place: Place) -> Code {
        let at = (place.number() - self.first.number()) as usize;
        let code = match self.bits {
            2 => Code::from(self.bytes[at / 4] >> (at % 4 * 2) & 3),
            8 => self.bytes[at].into(),
            _ => Code::from_le_bytes([self.bytes[2 * at], self.bytes[2 * at + 1]]),
        };
        if (code == self.gap) & (code != 0) { ILLEGAL } else { code }
    }
}

/// When the young pages fill half the room, they become the old, and the old are dropped.
#[derive(Default)]
struct Shard {
    young: HashMap<(usize, u64), Arc<Page>>,
    old: HashMap<(usize, u64), Arc<Page>>,
    bytes: usize,
}

pub struct Pages {
    shards: Vec<Mutex<Shard>>,
    /// The bytes of each shard.
    room: usize,
    /// Whether distances are dropped.
    outcomes: bool,
}

impl Pages {
    pub fn new(room: usize, outcomes: bool) -> Pages {
        let count = 1 << (room / SHARD_BYTES).clamp(1, MAX_SHARDS).ilog2();
        let shards = (0..count).map(|_| Mutex::default()).collect();
        Pages { shards, room: room / count, outcomes }
    }

    /// Drops all pages, if they take more than about `most` bytes.
    pub fn forget(&mut self, most: usize) {
        let bytes = |shard: &mut Mutex<Shard>| shard.get_mut().map_or(0, |shard| shard.bytes);
        if self.shards.iter_mut().map(bytes).sum::<usize>() > most {
            self.shards.fill_with(Mutex::default);
        }
    }

    /// Looks into the page of a place.
    #[inline]
    pub fn look<T>(
        &self,
        library: &Library,
        place: Place,
        look: impl FnOnce(&Arc<Page>) -> T,
    ) -> Result<T, Error> {
        let (slice, shift) = (place.slice(), library.coding(place.slice())?.page_len().ilog2());
        let key = (slice, place.number() >> shift);
        let shard = &self.shards[(hash(&[key.1]) >> 32) as usize & (self.shards.len() - 1)];
        let old = {
            let mut shard = lock(shard);
            if let Some(page) = shard.young.get(&key) {
                return Ok(look(page));
            }
            shard.old.remove(&key)
        };
        let first = Place::new(slice, key.1 << shift);
        let page = match old {
            Some(page) => page,
            None => {
                let codes = library.stored(slice, first.number()..first.number() + (1 << shift))?;
                let has_gaps = library.slices.numbering().is_some();
                Arc::new(Page::new(first, codes, self.outcomes, has_gaps))
            }
        };
        let (mut shard, bytes) = (lock(shard), page.bytes.len() + OVERHEAD);
        if shard.bytes + bytes > self.room / 2 {
            (shard.old, shard.bytes) = (std::mem::take(&mut shard.young), 0);
        }
        shard.bytes += bytes;
        Ok(look(shard.young.entry(key).or_insert(page)))
    }
}
