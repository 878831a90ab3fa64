//! The nimber of an impartial game, without those of most of its followers (Lemoine and Viennot,
//! "Nimbers Are Inevitable").
//!
//! To ask whether a position has the nimber n is to ask who wins its sum with a heap of n, which a
//! search answers with cut-offs. Where a move leaves a sum, all but the largest part are valued.

use std::hash::Hash;
use std::ops::Range;

use zermelo_core::Lease;

use crate::cache::Cache;
use crate::{Failure, Store};

/// An impartial game in which no position recurs.
pub trait ImpartialGame {
    type Key: Clone + Eq + Hash;
    type Error: From<Failure>;

    /// Shows `visit` the positions that each move leaves, each with a measure of its difficulty.
    /// The first move that `visit` accepts ends the list.
    fn options(
        &mut self,
        key: &Self::Key,
        visit: impl FnMut(&[(Self::Key, u32)]) -> bool,
    ) -> Result<(), Self::Error>;

    /// The key as one word, if it is so short.
    fn as_word(_key: &Self::Key) -> Option<u64> {
        None
    }

    /// The bytes that a key holds outside itself.
    fn heap_bytes(key: &Self::Key) -> usize;
}

/// What is known of a position's nimber. With the top bit set, the rest is the nimber; otherwise
/// bit n says that it is not n.
#[derive(Clone, Copy, Default)]
pub struct Knowledge(u64);

impl Knowledge {
    const EXACT: u64 = 1 << 63;

    fn nimber(self) -> Option<u64> {
        self.0.checked_sub(Knowledge::EXACT)
    }

    /// Whether the nimber is this one, if that is known.
    pub fn is(self, nimber: u64) -> Option<bool> {
        self.nimber()
            .map(|own| own == nimber)
            .or((nimber < 63 && self.0 >> nimber & 1 == 1).then_some(false))
    }
}

/// What is known of one game's positions. Most keys are one word, so those are kept apart.
pub struct Known<K> {
    short: Cache<u64, Knowledge>,
    long: Cache<K, Knowledge>,
}

impl<K: Eq + Hash> Known<K> {
    pub fn new(store: &Store) -> Known<K> {
        Known { short: Cache::new(store), long: Cache::new(store) }
    }

    #[inline(always)]
    fn get<G: ImpartialGame<Key = K>>(&self, key: &K) -> Knowledge {
        G::as_word(key)
            .map_or_else(|| self.long.get(key), |word| self.short.get(&word))
            .copied()
            .unwrap_or_default()
    }
}

/// A move whose result isn't known yet.
struct Pending {
    /// The nimber that its open parts must add up to.
    nimber: u64,
    /// Their places on the stack, with the hardest last.
    parts: Range<usize>,
    difficulty: u32,
}

pub struct NimberSearch<'a, G: ImpartialGame> {
    store: &'a Store,
    pub game: G,
    known: &'a mut Known<G::Key>,
    // Stacks that the levels of the recursion share.
    moves: Vec<Pending>,
    parts: Vec<(G::Key, u32)>,
    /// How many parts the lease is for.
    paid: usize,
    lease: Lease,
}

impl<'a, G: ImpartialGame> NimberSearch<'a, G> {
    pub fn new(store: &'a Store, game: G, known: &'a mut Known<G::Key>) -> Self {
        NimberSearch {
            store,
            game,
            known,
            moves: Vec::new(),
            parts: Vec::new(),
            paid: 0,
            lease: store.new_lease(),
        }
    }

    pub fn knowledge(&self, key: &G::Key) -> Knowledge {
        self.known.get::<G>(key)
    }

    fn learn(
        &mut self,
        key: &G::Key,
        change: impl FnOnce(Knowledge) -> Knowledge,
    ) -> Result<(), Failure> {
        let knowledge = change(self.knowledge(key));
        match G::as_word(key) {
            Some(word) => self.known.short.set(word, knowledge),
            None if let Some(known) = self.known.long.get_mut(key) => {
                *known = knowledge;
                Ok(())
            }
            None => self.known.long.set_holding(key.clone(), knowledge, G::heap_bytes(key)),
        }
    }

    pub fn nimber(&mut self, key: &G::Key) -> Result<u64, G::Error> {
        self.nimber_up_to(key, u64::MAX)
    }

    /// The least nimber that no option has, which is known to be at most `most`.
    fn nimber_up_to(&mut self, key: &G::Key, most: u64) -> Result<u64, G::Error> {
        let knowledge = self.knowledge(key);
        if let Some(nimber) = knowledge.nimber() {
            return Ok(nimber);
        }
        let mut least = 0;
        while least < most && (knowledge.is(least).is_some() || self.reaches(key, least)?) {
            least += 1;
        }
        self.learn(key, |_| Knowledge(Knowledge::EXACT + least))?;
        Ok(least)
    }

    /// Whether the first player loses the sum with a heap.
    pub fn has_nimber(&mut self, key: &G::Key, nimber: u64) -> Result<bool, G::Error> {
        match self.knowledge(key).is(nimber) {
            Some(known) => Ok(known),
            None => Ok(!self.reaches(key, nimber)? && self.nimber_up_to(key, nimber)? == nimber),
        }
    }

    /// Whether some option has this nimber. If so, it is noted that the position hasn't.
    fn reaches(&mut self, key: &G::Key, nimber: u64) -> Result<bool, G::Error> {
        let (moves, parts) = (self.moves.len(), self.parts.len());
        let reaches = self.store.deeper(|| self.search(key, nimber))?;
        self.moves.truncate(moves);
        self.parts.truncate(parts);
        if reaches && nimber < 63 {
            self.learn(key, |knowledge| Knowledge(knowledge.0 | 1 << nimber))?;
        }
        Ok(reaches)
    }

    fn search(&mut self, key: &G::Key, nimber: u64) -> Result<bool, G::Error> {
        let first = self.moves.len();
        if self.list(key, nimber)? {
            return Ok(true);
        }
        self.moves[first..]
            .sort_unstable_by_key(|pending| (pending.difficulty, pending.parts.start));
        for index in first..self.moves.len() {
            let (mut nimber, parts) = (self.moves[index].nimber, self.moves[index].parts.clone());
            for part in parts.start..parts.end - 1 {
                nimber ^= self.nimber(&self.parts[part].0.clone())?;
            }
            if self.has_nimber(&self.parts[parts.end - 1].0.clone(), nimber)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks up every option, and says whether one is known to have the nimber. Those of which
    /// nothing is known go on the stack.
    fn list(&mut self, key: &G::Key, wanted: u64) -> Result<bool, G::Error> {
        let (NimberSearch { game, known, moves, parts, .. }, mut is_found) = (&mut *self, false);
        game.options(key, |option| {
            let (first, mut nimber, mut last) = (parts.len(), wanted, Knowledge::default());
            for part in option {
                let knowledge = known.get::<G>(&part.0);
                match knowledge.nimber() {
                    Some(own) => nimber ^= own,
                    None => {
                        parts.push(part.clone());
                        last = knowledge;
                    }
                }
            }
            match &mut parts[first..] {
                [] => is_found = nimber == 0,
                [_] if last.is(nimber).is_some() => parts.truncate(first),
                open => {
                    open.sort_unstable_by_key(|part| part.1);
                    // To have a nimber, a position must be shown not to have each one below it.
                    let unproved =
                        (0..nimber.min(63)).filter(|&lower| last.is(lower).is_none()).count();
                    let difficulty = open[open.len() - 1].1 + 2 * unproved as u32;
                    moves.push(Pending { nimber, difficulty, parts: first..parts.len() });
                }
            }
            is_found
        })?;
        if self.parts.len() > self.paid {
            let bytes =
                2 * (size_of::<Pending>() + size_of::<(G::Key, u32)>()) + G::heap_bytes(key);
            self.lease.grow((self.parts.len() - self.paid) * bytes).map_err(Failure::from)?;
            self.paid = self.parts.len();
        }
        Ok(is_found)
    }
}
