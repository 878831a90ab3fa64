//! Tries to prove that Left wins a sum of canonical forms, without finding the sum.
//!
//! It is a small search of the forms' options, which their thermographs cut short. Only a win is a
//! proof: Left tries only her best few moves, and gives up when the budget is spent.

use smallvec::SmallVec;
use zermelo_cgt::{Side, Value};
use zermelo_core::{Bounds, Context, Lease, hash};
use zermelo_search::TranspositionTable;

use super::walls::{Sketch, TEMPERATURES, Wall, Walls, combine};
use crate::sums::values::Values;

/// The most forms of a sum that is kept in the table.
const KEYED: usize = 7;

const MAX_TABLE_BYTES: usize = 8 << 20;

/// The most sums that one contest enters, and the most moves that Left tries in each.
const BUDGET: i32 = 300;
const TRIES: usize = 3;

pub struct Contest {
    table: TranspositionTable,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Part {
    value: Value,
    sketch: Sketch,
}

struct Play<'a> {
    table: &'a TranspositionTable,
    values: &'a Values,
    walls: &'a Walls,
    /// A part that has become a number keeps its place.
    parts: SmallVec<[Part; 16]>,
    budget: i32,
}

/// The walls of the parts, added up.
#[derive(Clone, Copy)]
struct Totals {
    left: Wall,
    right: Wall,
}

impl Contest {
    pub fn new(context: &Context) -> Option<Contest> {
        let table =
            TranspositionTable::new(4, (context.memory() / 16).min(MAX_TABLE_BYTES)).ok()?;
        Some(Contest { table, lease: context.account.lease_up_to(64 << 10) })
    }

    /// Grows the table to suit the work so far.
    pub fn catch_up(&mut self, work: u64) {
        while self.table.can_grow()
            && work > 8 * self.table.capacity()
            && self.lease.resize(self.table.grown_bytes()).is_ok()
        {
            self.table.grow();
        }
    }

    /// Whether Left is proved to win, moving first or second.
    #[inline(always)]
    pub fn wins(
        &self,
        values: &Values,
        walls: &Walls,
        sum: impl Iterator<Item = Value>,
        is_first: bool,
        entered: &mut u64,
    ) -> bool {
        let mut play =
            Play { table: &self.table, values, walls, parts: SmallVec::new(), budget: BUDGET };
        for value in sum.filter(|&it| it != Value::ZERO) {
            let Some(sketch) = walls.of(values, value) else { return false };
            play.parts.push(Part { value, sketch });
        }
        let wins = play.wins(is_first) == Some(true);
        *entered += (BUDGET - play.budget) as u64;
        wins
    }
}

#[inline(always)]
fn plus(a: Wall, b: Wall) -> Wall {
    combine(a, b, i16::wrapping_add)
}

#[inline(always)]
fn minus(a: Wall, b: Wall) -> Wall {
    combine(a, b, i16::wrapping_sub)
}

#[inline(always)]
fn greatest(wall: Wall) -> i16 {
    wall.into_iter().fold(i16::MIN, i16::max)
}

#[inline(always)]
fn least(wall: Wall) -> i16 {
    wall.into_iter().fold(i16::MAX, i16::min)
}

/// What the walls tell, where `widest` is the widest part at each temperature. Cooling is additive,
/// and it moves a stop by no more than the temperature.
#[inline(always)]
fn at_sight(Totals { left, right }: Totals, widest: Wall, is_first: bool) -> Option<bool> {
    let (floor, ceiling) = if is_first {
        (plus(right, widest), plus(left, TEMPERATURES))
    } else {
        (minus(right, TEMPERATURES), minus(left, widest))
    };
    if greatest(floor) > 0 { Some(true) } else { (least(ceiling) < 0).then_some(false) }
}

impl Play<'_> {
    /// There is no answer if the budget or the memory runs out.
    fn wins(&mut self, is_first: bool) -> Option<bool> {
        let (mut totals, mut widths) = (Totals { left: [0; 8], right: [0; 8] }, [[0; 8]; 2]);
        let (mut number, mut forms) = (0, SmallVec::<[u32; 16]>::new());
        for &Part { value, sketch: Sketch { left, right, mean, is_number } } in &self.parts {
            totals = Totals { left: plus(totals.left, left), right: plus(totals.right, right) };
            let (width, [widest, next]) = (minus(left, right), widths);
            let next = combine(next, combine(widest, width, i16::min), i16::max);
            widths = [combine(widest, width, i16::max), next];
            if is_number { number += mean } else { forms.push(value.to_bits()) }
        }
        if forms.is_empty() {
            return Some(number >= i16::from(is_first));
        } else if let Some(wins) = at_sight(totals, widths[0], is_first) {
            return Some(wins);
        }
        let key = (forms.len() <= KEYED).then(|| {
            forms.sort_unstable();
            let mut key = [u64::from(number as u16) << 1 | u64::from(is_first), 0, 0, 0];
            for (place, &form) in (1..).zip(&forms) {
                key[place / 2] |= u64::from(form) << (32 * (place % 2));
            }
            (key, hash(&key))
        });
        if let Some(known) = key.and_then(|(key, hash)| self.table.probe(&key, hash).exact()) {
            return Some(known > 0);
        }
        let before = self.budget;
        self.budget -= 1;
        if self.budget < 0 {
            return None;
        }
        let wins = self.by_play(totals, widths, is_first)?;
        if let Some((key, hash)) = key {
            let work = (before - self.budget) as u64;
            self.table.store(&key, hash, Bounds::exactly(wins.into()), work);
        }
        Some(wins)
    }

    /// Some part is not a number, so by the translation theorem nobody need move in one that is.
    /// `widths` are the greatest and the next greatest of the parts' widths.
    #[inline(always)]
    fn by_play(&mut self, totals: Totals, widths: [Wall; 2], is_first: bool) -> Option<bool> {
        let (store, side) = (&self.values.store, if is_first { Side::Left } else { Side::Right });
        let mut open = SmallVec::<[(i32, u32, Part); 24]>::new();
        for (place, &Part { value, sketch: old }) in self.parts.iter().enumerate() {
            if old.is_number || self.parts[..place].iter().any(|it| it.value == value) {
                continue;
            }
            let width = minus(old.left, old.right);
            let others: Wall = std::array::from_fn(|it| {
                if width[it] == widths[0][it] { widths[1][it] } else { widths[0][it] }
            });
            let (left, right) = (minus(totals.left, old.left), minus(totals.right, old.right));
            for value in store.options(value, side).ok()? {
                let sketch = self.walls.of(self.values, value)?;
                let after =
                    Totals { left: plus(left, sketch.left), right: plus(right, sketch.right) };
                let widest = combine(others, minus(sketch.left, sketch.right), i16::max);
                match at_sight(after, widest, !is_first) {
                    Some(wins) if wins == is_first => return Some(wins),
                    Some(_) => {}
                    None => {
                        let gains = match side {
                            Side::Left => minus(sketch.right, old.right),
                            Side::Right => minus(old.left, sketch.left),
                        };
                        let gain = gains.into_iter().map(i32::from).sum::<i32>();
                        open.push((gain, place as u32, Part { value, sketch }));
                    }
                }
            }
        }
        let tries = if is_first { open.len().min(TRIES) } else { open.len() };
        for _ in 0..tries {
            let best = (0..open.len()).max_by_key(|&it| open[it].0)?;
            let (_, place, option) = open.swap_remove(best);
            let old = std::mem::replace(&mut self.parts[place as usize], option);
            let wins = self.wins(!is_first)?;
            self.parts[place as usize] = old;
            if wins == is_first {
                return Some(wins);
            }
        }
        Some(!is_first)
    }
}
