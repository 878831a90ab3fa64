//! Kalah's endings in slices, one for each number of seeds left in the pits.
//!
//! Write the pits in unary from the mover's side, as a key does. The number of a board is the rank
//! of the places of its dividers in the combinatorial number system.

use zermelo_core::{Game, Material, Place, Player, Score, Sliced, Slices};

use super::pits::{MAX_PITS, Pits};
use super::{KalahRules, Position};

impl<const WORDS: usize> Sliced for KalahRules<WORDS> {
    const EXPANDS_TO_REAL_POSITIONS: bool = true;

    fn slices(&self, _simd: bool) -> Box<dyn Slices> {
        let mut choose = vec![[0u64; 2 * MAX_PITS]; 128];
        for items in 0..choose.len() {
            choose[items] = std::array::from_fn(|chosen| match (items, chosen) {
                (_, 0) => 1,
                (0, _) => 0,
                _ => choose[items - 1][chosen - 1].saturating_add(choose[items - 1][chosen]),
            });
        }
        let dividers = 2 * self.pits - 1;
        let material = |seeds: usize| Material {
            name: format!("seeds-{seeds}"),
            pieces: seeds as u32,
            len: choose[seeds + dividers][dividers],
            needs: (0..seeds).collect(),
        };
        let materials = (0..=self.total() as usize).map(material);
        let materials = materials.take_while(|material| material.len < Place::MAX).collect();
        let rules = KalahRules::<WORDS>::new(self.pits, self.seeds, self.sower.empty_capture);
        Box::new(Numbering { rules, choose, materials })
    }
}

struct Numbering<const WORDS: usize> {
    rules: KalahRules<WORDS>,
    choose: Vec<[u64; 2 * MAX_PITS]>,
    materials: Vec<Material>,
}

/// The place of each divider of a key, after its flag.
fn dividers(key: &[u64]) -> impl Iterator<Item = usize> {
    let mut rest = key.iter().rev().fold(0, |all, &word| all << 64 | u128::from(word)) >> 1;
    std::iter::repeat_with(move || {
        let place = rest.trailing_zeros() as usize;
        rest &= rest.wrapping_sub(1);
        place
    })
}

impl<const WORDS: usize> Slices for Numbering<WORDS> {
    fn scheme(&self) -> &'static str {
        "kalah-dividers-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        let (count, mut dividers) = (2 * self.rules.pits - 1, dividers(key));
        let term = |(divider, place): (usize, usize)| self.choose[place][divider];
        let number = (1..=count).zip(&mut dividers).map(term).fold(0, u64::saturating_add);
        let seeds = dividers.next()? - count;
        (seeds < self.materials.len()).then(|| Place::new(seeds, number))
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let (pits, mut holes, mut rest) = (self.rules.pits, [0; 2 * MAX_PITS], place.number());
        let mut end = place.slice() + 2 * pits - 1;
        for divider in (1..2 * pits).rev() {
            let at = (0..end).rfind(|&at| self.choose[at][divider] <= rest).unwrap_or_default();
            holes[divider] = (end - at - 1) as u8;
            (rest, end) = (rest - self.choose[at][divider], at);
        }
        holes[0] = end as u8;
        let pits = Pits::new(&holes[..pits], &holes[pits..2 * pits]);
        key.extend(self.rules.key(&Position { pits, stores: [0; 2], turn: Player::First }));
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        (2, self.materials[place.slice()].len)
    }

    fn hold_all_loops(&self) -> bool {
        true
    }

    fn banked(&self, key: &[u64]) -> Score {
        let mut last = dividers(key).skip(2 * self.rules.pits - 1).map(|place| place as Score);
        let [pits, mine, theirs] = [(); 3].map(|()| last.next().unwrap_or_default());
        (mine - pits) - (theirs - mine)
    }

    fn packed_bytes(&self, _slice: usize) -> f64 {
        0.42
    }
}
