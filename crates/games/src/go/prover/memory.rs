//! The transposition table. A position, in its least image, may have a proof and a guess for each side.
//!
//! ```text
//! | key | header | a proof's stones made: 2 words | its zone and stones kept | the 2 identities that it needs |
//! ```
//!
//! A second table has the last few *patterns* for each set of the winner's stones: the proofs with a
//! [zone](super::zone), which serve any position that agrees on it.
//!
//! ```text
//! | key | each one's zone and the loser's stones in it … | each one's header and stones kept … |
//! ```

use zermelo_core::{Account, Game, Key, Player, SharedTable, Value, hash};

use super::path::{Board, Step};
use super::proof::{Made, Proof};
use crate::bits::Bits;
use crate::go::Position;

/// A proof that needs more positions than this is not stored.
const MAX_NEEDS: usize = 2;

const PATTERNS: usize = 8;

pub struct Tables {
    positions: SharedTable,
    patterns: SharedTable,
}

/// What a search wants of the table.
#[derive(Clone, Copy)]
pub struct Query {
    /// The score that each side needs.
    pub goals: [Value; 2],
    /// The side that endless play suits.
    pub endless: Player,
    /// The side whose costs are guessed.
    pub attacker: Player,
    /// The number of the question, since a guess serves only one.
    pub question: u8,
    /// Whether a guess serves only one path too.
    pub is_by_path: bool,
}

/// All that is stored for a position.
pub struct Known<B> {
    pub cost: Option<i16>,
    /// With its winner.
    pub proof: Option<(Player, Proof<B>)>,
}

impl<B: Bits> Known<B> {
    #[inline]
    fn offer(&mut self, winner: Player, proof: Proof<B>) {
        if self.proof.as_ref().is_none_or(|(_, old)| proof.rank() < old.rank()) {
            self.proof = Some((winner, proof));
        }
    }
}

/// The fields of a record that fit one word.
struct Header {
    side: Player,
    is_proof: bool,
    is_endless: bool,
    is_doubtful: bool,
    /// A guess's question, how many needs a proof has, or the fewest stones that a pattern makes.
    count: u8,
    living: u8,
    score: i16,
    cost: i16,
}

impl Header {
    #[inline(always)]
    fn of<B>(side: Player, proof: &Proof<B>, count: u8) -> Header {
        let Proof { score, cost, is_endless, is_doubtful, .. } = *proof;
        let living = proof.made.living;
        Header { side, is_proof: true, is_endless, is_doubtful, count, living, score, cost }
    }

    #[inline(always)]
    fn pack(&self) -> u64 {
        let flags = u8::from(self.is_proof)
            | u8::from(self.is_endless) << 1
            | u8::from(self.is_doubtful) << 2;
        let ([a, b], [c, d]) = (self.score.to_le_bytes(), self.cost.to_le_bytes());
        u64::from_le_bytes([self.side as u8, flags, self.count, self.living, a, b, c, d])
    }

    #[inline(always)]
    fn unpack(word: u64) -> Header {
        let [side, flags, count, living, a, b, c, d] = word.to_le_bytes();
        let side = if side == 0 { Player::First } else { Player::Second };
        let [is_proof, is_endless, is_doubtful] = [1, 2, 4].map(|bit| flags & bit != 0);
        let (score, cost) = (i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d]));
        Header { side, is_proof, is_endless, is_doubtful, count, living, score, cost }
    }

    #[inline(always)]
    fn serves(&self, query: &Query) -> bool {
        self.is_proof
            && Value::from(self.score) >= query.goals[self.side as usize]
            && (!self.is_endless || self.side == query.endless)
    }

    #[inline(always)]
    fn guesses(&self, query: &Query) -> bool {
        !self.is_proof && (self.side, self.count) == (query.attacker, query.question)
    }

    #[inline(always)]
    fn proof<B>(&self, made: Made<B>, zone: B) -> Proof<B> {
        let Header { score, cost, is_endless, is_doubtful, .. } = *self;
        Proof { score, cost, is_endless, is_doubtful, needs: 0, made, zone }
    }
}

/// Where the last step of a path is in a table.
pub struct Place<'a, B: Bits> {
    board: &'a Board<B>,
    path: &'a [Step<B>],
    pub symmetry: usize,
    key: B::Pair,
    pub hash: u64,
}

impl<'a, B: Bits> Place<'a, B> {
    const WORDS: usize = size_of::<B::Pair>() / size_of::<u64>();

    pub fn tables(account: &Account) -> Tables {
        Tables {
            positions: SharedTable::new((2 + MAX_NEEDS) * Self::WORDS + 3, account),
            patterns: SharedTable::new(Self::WORDS + PATTERNS * (2 * Self::WORDS + 1), account),
        }
    }

    #[inline]
    pub fn of(board: &'a Board<B>, path: &'a [Step<B>]) -> Self {
        let step = &path[path.len() - 1];
        let symmetry = board.least_symmetry(step, Player::First);
        let key = board.key(step, symmetry);
        Place { board, path, symmetry, hash: hash(key.as_ref()), key }
    }

    /// The place of the patterns for a side's stones.
    #[inline]
    pub fn of_patterns(&self, side: Player) -> Self {
        let (board, path, step) = (self.board, self.path, self.step());
        let symmetry = side.order(Some(self.symmetry), None).0;
        let symmetry = symmetry.unwrap_or_else(|| board.least_symmetry(step, side));
        let stones = step.images[side as usize][symmetry];
        let (mine, theirs) =
            if side == step.at.turn { (stones, B::NONE) } else { (B::NONE, stones) };
        let key = board.rules.key(&Position { mine, theirs, ko: B::NONE, passes: 0, ..step.at });
        Place { board, path, symmetry, hash: hash(key.as_ref()), key }
    }

    #[inline(always)]
    fn step(&self) -> &Step<B> {
        &self.path[self.path.len() - 1]
    }

    #[inline(always)]
    fn sets(words: &[u64]) -> (B, B) {
        B::unpair(&B::Pair::from_words(words))
    }

    /// A hash of the position and of the set of those before it.
    fn route(&self) -> u64 {
        let steps = self.path.iter().map(|step| hash(self.board.key(step, 0).as_ref()));
        hash(&[self.hash, steps.fold(0, u64::wrapping_add)])
    }

    #[inline]
    pub fn recall(&self, tables: &Tables, query: &Query) -> Known<B> {
        let mut known = Known { cost: None, proof: None };
        tables.positions.find(self.hash, |record| {
            let (key, rest) = record.split_at(Self::WORDS);
            if key != self.key.as_ref() {
                return;
            }
            let header = Header::unpack(rest[0]);
            if header.serves(query) {
                let stones = (u128::from(rest[2]) << 64 | u128::from(rest[1])).to_le_bytes();
                let (sets, needs) = rest[3..].split_at(Self::WORDS);
                let (zone, kept) = Self::sets(sets);
                let proof = header.proof(Made { stones, kept, living: header.living }, zone);
                let needs = &needs[..usize::from(header.count) * Self::WORDS];
                if let Some(proof) = self.fit(header.side, proof, needs) {
                    known.offer(header.side, proof);
                }
            } else if header.guesses(query) && !query.is_by_path {
                known.cost = Some(header.cost);
            }
        });
        if query.is_by_path {
            let route = self.route();
            tables.positions.find(route, |record| {
                let (key, rest) = record.split_at(Self::WORDS);
                let header = Header::unpack(rest[0]);
                if key == self.key.as_ref() && header.guesses(query) && rest[1] == route {
                    known.cost = Some(header.cost);
                }
            });
        }
        known
    }

    /// Adds the attacker's patterns that the position agrees with.
    #[inline]
    pub fn match_patterns(&self, tables: &Tables, query: &Query, known: &mut Known<B>) {
        let (step, side) = (self.step(), query.attacker);
        // A pattern knows of no ko that bars its winner, and of no pass that lets the loser end the game.
        if if step.at.turn == side { step.at.ko.any() } else { step.at.passes > 0 } {
            return;
        }
        let losers = step.images[!side as usize][self.symmetry];
        tables.patterns.find(self.hash, |record| {
            let (key, rest) = record.split_at(Self::WORDS);
            if key != self.key.as_ref() {
                return;
            }
            let (patterns, rest) = rest.split_at(PATTERNS * Self::WORDS);
            for (pattern, rest) in
                patterns.chunks_exact(Self::WORDS).zip(rest.chunks_exact(1 + Self::WORDS))
            {
                let (zone, stones) = Self::sets(pattern);
                if losers & zone != stones {
                    continue;
                }
                let header = Header::unpack(rest[0]);
                if header.side == side && header.serves(query) {
                    let made =
                        Made::at_least(header.count, Self::sets(&rest[1..]).0, header.living);
                    if let Some(proof) = self.fit(side, header.proof(made, zone), &[]) {
                        known.offer(side, proof);
                    }
                }
            }
        });
    }

    /// A stored proof as it stands on this path, if its needs are there.
    fn fit(&self, winner: Player, mut proof: Proof<B>, needs: &[u64]) -> Option<Proof<B>> {
        let (board, (last, earlier)) = (self.board, self.path.split_last()?);
        let is =
            |step: &Step<B>, need: &[u64]| board.identity(step, self.symmetry).as_ref() == need;
        for need in needs.chunks_exact(Self::WORDS) {
            let back = earlier.iter().rev().position(|step| is(step, need))?;
            proof.needs |= Proof::<B>::needing(back + 1).needs;
        }
        proof.zone = board.original(proof.zone, self.symmetry);
        proof.made.kept = board.original(proof.made.kept, self.symmetry);
        // Its own board and those that it needs were on the path when it was proved.
        let is_in_the_way = |step: &Step<B>| {
            let is_own = || match proof.has_zone() {
                true => step.of(winner) == last.of(winner),
                false => step.has_board_of(last),
            };
            proof.made.may_hold(step, winner)
                && !is_own()
                && !needs.chunks_exact(Self::WORDS).any(|need| is(step, need))
        };
        proof.is_doubtful |= board.superko && earlier.iter().any(is_in_the_way);
        Some(proof)
    }

    /// A proof takes the place of its winner's guess, but a guess never that of a proof.
    #[inline]
    fn store(
        &self,
        tables: &Tables,
        (hash, header): (u64, Header),
        effort: u64,
        rest: impl FnOnce(&mut [u64]),
    ) {
        let (key, words) = (self.key.as_ref(), Self::WORDS);
        let is_same = |record: &[u64]| {
            let old = Header::unpack(record[words]);
            let may_go = header.is_proof || !old.is_proof && record[words + 1] == hash;
            &record[..words] == key && old.side == header.side && may_go
        };
        tables.positions.store(hash, effort, is_same, |record| {
            record[..words].copy_from_slice(key);
            record[words] = header.pack();
            rest(&mut record[words + 1..]);
        });
    }

    #[inline]
    pub fn store_guess(&self, tables: &Tables, query: &Query, cost: i16, effort: u64) {
        let header = Header::of(query.attacker, &Proof::<B>::empty(), query.question);
        let hash = if query.is_by_path { self.route() } else { self.hash };
        let guess = (hash, Header { is_proof: false, cost, ..header });
        self.store(tables, guess, effort, |rest| rest[0] = hash);
    }

    /// Stores a proof, and says whether its needs were few enough.
    pub fn store_proof(
        &self,
        tables: &Tables,
        winner: Player,
        proof: &Proof<B>,
        effort: u64,
    ) -> bool {
        let (board, path, needs) = (self.board, self.path, proof.needs.count_ones());
        if proof.needs < 0 || needs as usize > MAX_NEEDS {
            return false;
        }
        self.store(tables, (self.hash, Header::of(winner, proof, needs as u8)), effort, |rest| {
            let stones = u128::from_le_bytes(proof.made.stones);
            (rest[0], rest[1]) = (stones as u64, (stones >> 64) as u64);
            let [zone, kept] =
                [proof.zone, proof.made.kept].map(|it| board.image(it, self.symmetry));
            let needs =
                (proof.needs as u128).cells().map(|back| &path[path.len() - 1 - back as usize]);
            let pairs = [zone.pair(kept)].into_iter();
            let pairs = pairs.chain(needs.map(|step| board.identity(step, self.symmetry)));
            for (slot, pair) in rest[2..].chunks_exact_mut(Self::WORDS).zip(pairs) {
                slot.copy_from_slice(pair.as_ref());
            }
        });
        true
    }

    /// Stores a proof that has a zone, in place of the oldest.
    pub fn store_pattern(&self, tables: &Tables, winner: Player, proof: &Proof<B>, effort: u64) {
        let (key, words) = (self.key.as_ref(), Self::WORDS);
        let [zone, kept] =
            [proof.zone, proof.made.kept].map(|it| self.board.image(it, self.symmetry));
        let stones = self.step().images[!winner as usize][self.symmetry] & zone;
        let write = |record: &mut [u64]| {
            record[..words].copy_from_slice(key);
            let (patterns, rest) = record[words..].split_at_mut(PATTERNS * words);
            patterns.copy_within(..(PATTERNS - 1) * words, words);
            patterns[..words].copy_from_slice(zone.pair(stones).as_ref());
            rest.copy_within(..(PATTERNS - 1) * (1 + words), 1 + words);
            rest[0] = Header::of(winner, proof, proof.made.stones[0]).pack();
            rest[1..=words].copy_from_slice(kept.pair(B::NONE).as_ref());
        };
        tables.patterns.store(self.hash, effort, |record| &record[..words] == key, write);
    }
}
