//! Differences and parts. Misère games can be cancelled, so `G − H` is unique if it exists.

use super::Misere;
use crate::cache::heap_bytes;
use crate::failure::Failure;
use crate::forms::Form;

impl Misere {
    /// The game whose sum with `part` is `whole`, if there is one.
    ///
    /// By Conway's difference lemma, either it is the difference of an option of each, or its
    /// options are all the differences that a move in one of them leaves.
    pub fn subtract(&mut self, whole: Form, part: Form) -> Result<Option<Form>, Failure> {
        if part == Form::ZERO || part == Form::STAR {
            return self.add(whole, part).map(Some);
        } else if let Some(&known) = self.differences.get(&(whole, part)) {
            return Ok(known);
        }
        let mut options = self.images(whole, |misere, option| misere.subtract(option, part))?;
        options.extend(self.images(part, |misere, option| misere.subtract(whole, option))?);
        let mut candidates = self
            .images(whole, |misere, whole| {
                misere.images(part, |misere, part| misere.subtract(whole, part))
            })?
            .concat();
        if let Some(options) = options.into_iter().collect() {
            candidates.push(Some(self.game(options)?));
        }
        let mut difference = None;
        for candidate in candidates.into_iter().flatten() {
            if difference.is_none() && self.add(candidate, part)? == whole {
                difference = Some(candidate);
            }
        }
        self.differences.set((whole, part), difference).map(|()| difference)
    }

    /// Whether it is simpler than its sum with a heap of 1.
    pub fn is_even(&mut self, game: Form) -> Result<bool, Failure> {
        let other = self.add(game, Form::STAR)?;
        Ok(self.birthday(game) < self.birthday(other))
    }

    fn even_part(&mut self, game: Form) -> Result<Form, Failure> {
        if self.is_even(game)? { Ok(game) } else { self.add(game, Form::STAR) }
    }

    /// Every even part, with 0 and the game's own among them. Of any two parts that make the game,
    /// one is a part of an option.
    fn even_parts(&mut self, game: Form) -> Result<Vec<Form>, Failure> {
        if let Some(known) = self.parts.get(&game) {
            return Ok(known.clone());
        }
        let mut candidates = self.images(game, Misere::even_parts)?.concat();
        candidates.push(Form::ZERO);
        candidates.sort_unstable();
        candidates.dedup();
        let mut parts = Vec::new();
        for part in candidates {
            if let Some(rest) = self.subtract(game, part)? {
                parts.extend([part, self.even_part(rest)?]);
            }
        }
        parts.sort_unstable();
        parts.dedup();
        self.parts.set_holding(game, parts.clone(), heap_bytes(&parts)).map(|()| parts)
    }

    /// The even parts, but for 0 and the game's own.
    pub fn proper_parts(&mut self, game: Form) -> Result<Vec<Form>, Failure> {
        let (own, mut parts) = (self.even_part(game)?, self.even_parts(game)?);
        parts.retain(|&part| part != Form::ZERO && part != own);
        Ok(parts)
    }

    /// Whether it has no proper parts, and is neither 0 nor a heap of 1.
    pub fn is_prime(&mut self, game: Form) -> Result<bool, Failure> {
        Ok(self.even_part(game)? != Form::ZERO && self.proper_parts(game)?.is_empty())
    }

    /// Each way to make it of even primes, with a heap of 1 if it is odd.
    pub fn partitions(&mut self, game: Form) -> Result<Vec<Vec<Form>>, Failure> {
        if self.even_part(game)? == Form::ZERO {
            return Ok(vec![if game == Form::ZERO { Vec::new() } else { vec![game] }]);
        }
        let (store, mut partitions) = (self.store.clone(), Vec::new());
        for part in self.even_parts(game)? {
            if self.is_prime(part)?
                && let Some(rest) = self.subtract(game, part)?
            {
                for mut partition in store.deeper(|| self.partitions(rest))? {
                    partition.push(part);
                    partition.sort_unstable();
                    partitions.push(partition);
                }
            }
        }
        partitions.sort_unstable();
        partitions.dedup();
        Ok(partitions)
    }

    /// Whether each of its options is a part of it.
    pub fn is_extraverted(&mut self, game: Form) -> Result<bool, Failure> {
        Ok(!self.images(game, |misere, option| misere.subtract(game, option))?.contains(&None))
    }

    /// Whether it is a part of each of its options.
    pub fn is_introverted(&mut self, game: Form) -> Result<bool, Failure> {
        Ok(!self.images(game, |misere, option| misere.subtract(option, game))?.contains(&None))
    }
}
