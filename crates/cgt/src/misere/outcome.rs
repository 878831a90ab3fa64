//! Who wins a sum in misère play, by a search that never adds its parts up.

use super::{Class, Misere};
use crate::cache::{Cache, heap_bytes};
use crate::forms::Form;
use crate::{Failure, Outcome, Side};

struct Search<'a> {
    misere: &'a mut Misere,
    is_impartial: bool,
    /// By the sorted parts, and the mover.
    known: Cache<(Vec<Form>, Side), bool>,
}

impl Misere {
    /// Who wins the sum of any forms. Equality among impartial games doesn't hold beside partizan
    /// ones, so forms may have been simplified only if all are impartial.
    pub fn outcome(&mut self, parts: &[Form]) -> Result<Outcome, Failure> {
        let is_impartial = parts.iter().all(|&part| self.forms.impartial_height(part).is_some());
        let mut parts = parts.to_vec();
        if is_impartial {
            for part in &mut parts {
                *part = self.simplest(*part)?;
            }
        }
        let known = Cache::new(&self.store);
        let mut search = Search { misere: self, is_impartial, known };
        let left = search.wins_first(parts.clone(), Side::Left)?;
        Ok(Outcome::of_first_moves(left, search.wins_first(parts, Side::Right)?))
    }
}

impl Search<'_> {
    fn wins_first(&mut self, mut parts: Vec<Form>, mover: Side) -> Result<bool, Failure> {
        parts.retain(|&part| part != Form::ZERO);
        parts.sort_unstable();
        if let Some(wins) = self.by_genus(&parts)? {
            return Ok(wins);
        }
        let key = (parts, if self.is_impartial { Side::Left } else { mover });
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let wins = self.misere.store.clone().deeper(|| self.search(&key.0, mover))?;
        let bytes = heap_bytes(&key.0);
        self.known.set_holding(key, wins, bytes).map(|()| wins)
    }

    fn search(&mut self, parts: &[Form], mover: Side) -> Result<bool, Failure> {
        let (mut is_stuck, _held) =
            (true, self.misere.store.context().lease(2 * heap_bytes(parts))?);
        for (index, &part) in parts.iter().enumerate() {
            if index > 0 && parts[index - 1] == part {
                continue;
            }
            for option in self.misere.forms.options(part, mover)? {
                let mut after = parts.to_vec();
                (after[index], is_stuck) = (option, false);
                if !self.wins_first(after, !mover)? {
                    return Ok(true);
                }
            }
        }
        Ok(is_stuck)
    }

    /// Tame games are played as Nim is: normally, unless every part is fickle.
    fn by_genus(&mut self, parts: &[Form]) -> Result<Option<bool>, Failure> {
        if !self.is_impartial {
            return Ok(None);
        }
        let (mut sum, mut are_fickle) = (0, true);
        for &part in parts {
            let genus = self.misere.genus(part)?;
            if genus.class > Class::Tame {
                return Ok((parts.len() == 1).then_some(genus.misere() != 0));
            }
            sum ^= genus.normal;
            are_fickle &= genus.is_fickle();
        }
        Ok(Some(sum != u64::from(are_fickle)))
    }
}
