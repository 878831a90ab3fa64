//! Reads a run of a numbered slice through: to check its laws, and to find its records.

use std::ops::Range;

use zermelo_core::{Glance, Moves, Numbering, Place, Player};

use super::{BATCH, of_move};
use crate::library::Library;
use crate::library::code::{Code, ILLEGAL};
use crate::library::tables::Tables;
use crate::{Census, Error, Job, Records, Truth};

impl Library {
    /// The first number of a run whose code doesn't follow from its moves. It counts the others.
    pub(in crate::library) fn first_wrong_numbered(
        &self,
        (numbering, tables): (&dyn Numbering, &Tables),
        (slice, run): (usize, Range<u64>),
        codes: &[Code],
        census: &mut Census,
    ) -> Result<Option<u64>, Error> {
        let held = |number: u64| codes[(number - run.start) as usize];
        let (mut numbers, mut glances) = (Vec::from_iter(run.clone()), Vec::new());
        numbering.glance(slice, &numbers, &mut glances);
        // A network holds nothing for the positions that play doesn't reach.
        let is_amiss = |(number, glance): &(u64, Glance)| match glance {
            Glance::Nothing => held(*number) != ILLEGAL,
            _ => held(*number) == ILLEGAL && !self.is_network(),
        };
        if let Some((number, _)) = run.clone().zip(glances).find(is_amiss) {
            return Ok(Some(number));
        }
        numbers.retain(|&number| held(number) != ILLEGAL);
        let (mut rest, mut after, mut truths) = (&numbers[..], Vec::new(), Vec::new());
        while !rest.is_empty() {
            let (mut moves, mut steps) = (Moves::default(), rest.chunks(BATCH));
            while moves.targets.len() < tables.batch
                && let Some(step) = steps.next()
            {
                numbering.moves(slice, step, &mut moves);
            }
            let places = Vec::from_iter(moves.targets.iter().filter_map(|it| it.place()));
            tables.gather(&places, &mut after)?;
            let mut after = after.iter().map(|&code| self.decode(code, 0));
            for (&number, (targets, score)) in rest.iter().zip(moves.each()) {
                truths.clear();
                truths.extend(targets.iter().filter_map(|&target| {
                    of_move(target, target.place().and_then(|_| after.next()?))
                }));
                census.count(truths.iter().map(|truth| truth.score));
                let truth = Truth::of_moves(truths.iter().copied());
                let truth = truth.unwrap_or(Truth::leaf(score.into()));
                if truths.len() < targets.len() || !self.agrees(held(number), truth) {
                    return Ok(Some(number));
                }
            }
            rest = &rest[moves.ends.len()..];
        }
        Ok(None)
    }

    /// The records of a run. A tablebase counts placements, without symmetry.
    pub(in crate::library) fn records_numbered(
        &self,
        (slice, run): (usize, Range<u64>),
        tables: &Tables,
        Job { rules, start, .. }: &Job,
        lasting: Option<[u32; 2]>,
    ) -> Result<Records, Error> {
        let (slices, mut records, mut keys) = (&*self.slices, Records::default(), Vec::new());
        let loses = |truth: &Truth| truth.score < 0 && truth.distance > 0;
        let can_turn = rules.other_turn_key(start).is_some();
        for (number, code) in run.clone().zip(tables.run(slice, run)?) {
            let (place, Some(truth)) = (Place::new(slice, number), self.decode(code, 0)) else {
                continue;
            };
            keys.clear();
            if truth.score > 0 && truth.distance > records.longest.as_ref().map_or(0, |it| it.0) {
                slices.key(place, &mut keys);
                records.longest = Some((truth.distance, keys.clone()));
            } else if can_turn && loses(&truth) {
                slices.keys(place, &mut keys);
                let mut views = keys.chunks(start.len());
                let count = views.len() as u64;
                if let Some(key) = views.find(|key| rules.node(key).turn == Player::First)
                    && let Some(turned) =
                        rules.other_turn_key(key).and_then(|it| slices.locate(&it))
                    && turned.slice() == slice
                    && let Some(other) = self.decode(tables.code(turned)?, 0).filter(loses)
                    && Records::is_wanted([truth.distance, other.distance], lasting)
                {
                    let weight = u64::from(slices.weight(place).0) / count;
                    records = records.merge(Records {
                        longest: None,
                        zugzwangs: Some(if self.is_network() { 1 } else { weight }),
                        slowest_zugzwangs: vec![([truth.distance, other.distance], key.into())],
                    });
                }
            }
        }
        Ok(records)
    }
}
