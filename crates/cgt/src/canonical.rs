//! From lists of options to the canonical form: delete dominated options, and bypass reversible ones.

use hashbrown::HashTable;

use crate::cuts::Cuts;
use crate::store::{List, make_room, mix};
use crate::{Failure, Side, Store, Value};

/// Most forms are settled in fewer comparisons than this, and need no table of their own.
const UNREMEMBERED: usize = 64;

impl Store {
    /// The value of `{left | right}`. The options may be in any order, and may repeat.
    pub fn game(&self, left: &[Value], right: &[Value]) -> Result<Value, Failure> {
        let cuts = self.cuts_of_form(left, right);
        if let Some(number) = self.number_between(left, right, cuts)? {
            return Ok(number);
        }
        let (mut best_left, mut best_right) = (List::new(), List::new());
        self.undominated(Side::Left, left, &mut best_left)?;
        self.undominated(Side::Right, right, &mut best_right)?;
        let (left, right) = (&best_left[..], &best_right[..]);
        if let Some(known) = self.recognise(left, right)?.or_else(|| self.records.find(left, right))
        {
            return Ok(known);
        }
        let mut form = Form { store: self, left, right, cuts, steps: 0, known: HashTable::new() };
        match (form.bypass(Side::Left)?, form.bypass(Side::Right)?) {
            (None, None) => self.intern(left, right),
            (new_left, new_right) => {
                let left = new_left.as_deref().unwrap_or(left);
                let right = new_right.as_deref().unwrap_or(right);
                self.recognise(left, right)?.map_or_else(|| self.intern(left, right), Ok)
            }
        }
    }

    /// Fills `best` with the options that no other is as good as, sorted.
    #[inline]
    pub(crate) fn undominated(
        &self,
        side: Side,
        options: &[Value],
        best: &mut List,
    ) -> Result<(), Failure> {
        for &option in options {
            self.offer(side, option, best)?;
        }
        best.sort_unstable();
        Ok(())
    }

    /// Adds an option to some that are confused with each other, and keeps them so.
    #[inline]
    fn offer(&self, side: Side, option: Value, best: &mut List) -> Result<(), Failure> {
        if best.contains(&option) {
            return Ok(());
        }
        for index in 0..best.len() {
            if self.as_good(side, best[index], option)? {
                // An option that beats one tends to beat the next.
                best.swap(0, index);
                return Ok(());
            }
        }
        for index in (0..best.len()).rev() {
            if self.as_good(side, option, best[index])? {
                best.swap_remove(index);
            }
        }
        best.push(option);
        self.step()
    }
}

/// A game that has no handle yet. It is not a number, and has no dominated option.
struct Form<'a> {
    store: &'a Store,
    left: &'a [Value],
    right: &'a [Value],
    cuts: Cuts,
    steps: usize,
    known: HashTable<(Value, Side, bool)>,
}

impl Form<'_> {
    /// One side's canonical options, sorted, if any of those that it has is reversible.
    fn bypass(&mut self, side: Side) -> Result<Option<List>, Failure> {
        let (store, options) = (self.store, side.order(self.left, self.right).0);
        let (mut kept, mut pending) = (List::new(), List::new());
        for &option in options {
            match self.reversal(side, option)? {
                Some(reply) => pending.extend(store.options(reply, side)?),
                None => kept.push(option),
            }
        }
        if kept.len() == options.len() {
            return Ok(None);
        }
        let mut next = 0;
        while let Some(&option) = pending.get(next) {
            next += 1;
            if pending[..next - 1].contains(&option) {
                continue;
            }
            match self.reversal(side, option)? {
                Some(reply) => pending.extend(store.options(reply, side)?),
                None => store.offer(side, option, &mut kept)?,
            }
        }
        kept.sort_unstable();
        Ok(Some(kept))
    }

    /// A reply to an option that leaves `side` no better off than in this game.
    fn reversal(&mut self, side: Side, option: Value) -> Result<Option<Value>, Failure> {
        // In a game that is not a number, a number that is reversible is also dominated. Replies in
        // ups and nimbers leave the stops as they are, so there is no need to list them to see that.
        let stop = |cuts: Cuts| cuts.rough_stop(!side, side);
        let is_sound = self.store.is_number(option)
            || (self.store.is_nus(option) && stop(self.store.cuts(option)) > stop(self.cuts));
        if !is_sound {
            for reply in self.store.options(option, !side)? {
                if self.as_good(side, reply)? {
                    return Ok(Some(reply));
                }
            }
        }
        Ok(None)
    }

    /// Whether `side` likes this game at least as well as `other`.
    #[inline]
    fn as_good(&mut self, side: Side, other: Value) -> Result<bool, Failure> {
        let (high, low) = side.order(self.cuts, self.store.cuts(other));
        low.at_most(high).map_or_else(|| self.as_good_by_play(side, other), Ok)
    }

    fn as_good_by_play(&mut self, side: Side, other: Value) -> Result<bool, Failure> {
        let hash = |&(other, ..): &(Value, Side, bool)| mix(other.to_bits().into());
        let place = hash(&(other, side, false));
        if let Some(entry) = self.known.find(place, |entry| (entry.0, entry.1) == (other, side)) {
            return Ok(entry.2);
        }
        let (store, lease) = (self.store, &self.store.lease);
        let as_good = !store.deeper(|| self.has_refutation(side, other))?;
        self.steps += 1;
        if self.steps > UNREMEMBERED {
            make_room(&mut self.known, hash, lease)?;
            self.known.insert_unique(place, (other, side, as_good), hash);
        }
        Ok(as_good)
    }

    /// Whether the opponent of `side` wins this game minus `other`, moving first.
    fn has_refutation(&mut self, side: Side, other: Value) -> Result<bool, Failure> {
        for &option in side.order(self.left, self.right).1 {
            if self.store.as_good(side, other, option)? {
                return Ok(true);
            }
        }
        if !self.store.is_number(other) {
            for option in self.store.options(other, side)? {
                if self.as_good(!side, option)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Drop for Form<'_> {
    fn drop(&mut self) {
        if self.steps > UNREMEMBERED {
            self.store.lease.shrink(self.known.allocation_size());
        }
    }
}
