//! A game that splits into regions, as a ruleset. A position is a list of regions, each with a word
//! that says whether it is negated.

use std::sync::Arc;

use zermelo_core::{Part, Region, Regions};

use super::{Key, Position, Ruleset};
use crate::boards::{BoardError, player};
use crate::{Side, Store};

const WORDS: usize = size_of::<Region>() / 8 + 1;

struct Split(Box<dyn Regions>);

/// A board of a game whose regions are [in full](Regions::in_full).
pub fn of_regions(regions: Box<dyn Regions>, key: &[u64]) -> Position {
    let mut parts = Vec::new();
    regions.split(key, &mut parts);
    Position {
        key: keys(&parts, false).collect::<Vec<_>>().concat(),
        rules: Arc::new(Split(regions)),
    }
}

fn keys(parts: &[Part], minus: bool) -> impl Iterator<Item = Key> {
    parts.iter().filter_map(move |part| match part {
        Part::Region { region, negated, .. } => {
            Some([&region[..], &[u64::from(*negated != minus)]].concat())
        }
        _ => None,
    })
}

impl Ruleset for Split {
    fn options(
        &self,
        _store: &Store,
        key: &[u64],
        side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        let mut options = Vec::new();
        for (index, part) in key.chunks(WORDS).enumerate() {
            let (region, negated): (Region, _) =
                (std::array::from_fn(|word| part[word]), part[WORDS - 1] == 1);
            let (mover, mut choices) = (player(if negated { !side } else { side }), Vec::new());
            self.0.choices(&region, mover, &mut choices);
            for choice in choices {
                let (mut left, mut others) = (Vec::new(), self.parts(key));
                self.0.play(&region, mover, choice.id, &mut left);
                others.splice(index..=index, keys(&left, negated));
                options.push(others);
            }
        }
        Ok(options)
    }

    fn parts(&self, key: &[u64]) -> Vec<Key> {
        key.chunks(WORDS).map(<[u64]>::to_vec).collect()
    }

    fn is_impartial(&self) -> bool {
        self.0.is_impartial()
    }
}
