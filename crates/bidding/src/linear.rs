//! Linear equations that each give one unknown in terms of two others.
//!
//! Elimination suits loops that are long and thin, and works in fractions too. Where everything
//! soon leads to everything else its rows fill up, but there a Krylov method is quick.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;
use std::ops::{AddAssign, Mul};

use dashu_ratio::RBig;

use crate::limits::Limits;

/// The work that elimination may do, in products of floats: in all, and more for each unknown.
const WORK: (usize, usize) = (60_000_000, 1000);

/// The memory of an unknown before its row grows.
const UNKNOWN_BYTES: usize = 150;

const KRYLOV_STEPS: usize = 200;

/// An unknown is the constant, plus these other unknowns times their weights.
pub struct Equation<T> {
    pub constant: T,
    pub terms: [Option<(u32, T)>; 2],
}

pub trait Number: Clone + Default + AddAssign + for<'a> Mul<&'a Self, Output = Self> {
    /// 1 / (1 − self), if that is positive.
    fn repeated(self) -> Option<Self>;

    /// The work of a product and a sum, against that for floats, and the memory of the result.
    fn cost(&self) -> (usize, usize);
}

impl Number for f64 {
    fn repeated(self) -> Option<f64> {
        (self < 1.0).then(|| 1.0 / (1.0 - self))
    }

    fn cost(&self) -> (usize, usize) {
        (1, 0)
    }
}

impl Number for RBig {
    fn repeated(self) -> Option<RBig> {
        (self < RBig::ONE).then(|| RBig::ONE / (RBig::ONE - self))
    }

    fn cost(&self) -> (usize, usize) {
        let words = words(self);
        (words * (30 + words / 2), 16 * words.saturating_sub(2))
    }
}

/// Eliminates first the unknowns that add the fewest terms, as Markowitz did. Gives up if there is
/// no one solution, or if the rows fill up.
pub fn eliminate<T: Number>(
    count: usize,
    equation: impl Fn(usize) -> Equation<T>,
    limits: Limits,
) -> Option<Vec<T>> {
    let term_bytes = 2 * size_of::<(u32, T)>() + 8;
    let mut work = limits.times(WORK.0 + WORK.1 * count);
    let mut room = limits.bytes.checked_sub(count * (UNKNOWN_BYTES + 2 * term_bytes))?;
    // Each row's terms are in order. `users` has the rows that an unknown has been in.
    let (mut constants, mut rows) = (Vec::new(), Vec::<Vec<(u32, T)>>::new());
    let (mut users, mut uses) = (vec![Vec::<u32>::new(); count], vec![0; count]);
    let add = |row: &mut Vec<(u32, T)>, other: u32, weight: T| {
        let place = row.binary_search_by_key(&other, |term| term.0);
        match place {
            Ok(place) => row[place].1 += weight,
            Err(place) => row.insert(place, (other, weight)),
        }
        place.is_err()
    };
    for unknown in 0..count {
        let (Equation { constant, terms }, mut row) = (equation(unknown), Vec::with_capacity(2));
        for (other, weight) in terms.into_iter().flatten() {
            if add(&mut row, other, weight) {
                users[other as usize].push(unknown as u32);
                uses[other as usize] += 1;
            }
        }
        constants.push(constant);
        rows.push(row);
    }

    let remove = |row: &mut Vec<(u32, T)>, unknown: usize| {
        Some(row.remove(row.binary_search_by_key(&(unknown as u32), |term| term.0).ok()?).1)
    };
    let mut waiting: BinaryHeap<_> =
        (0..count).map(|unknown| Reverse((rows[unknown].len() * uses[unknown], unknown))).collect();
    let (mut order, mut is_gone) = (Vec::new(), vec![false; count]);
    while let Some(Reverse((promised, unknown))) = waiting.pop() {
        let fill = rows[unknown].len() * uses[unknown];
        if fill > promised {
            waiting.push(Reverse((fill, unknown)));
            continue;
        } else if fill.saturating_mul(waiting.len()) > work {
            // The rest are no cheaper than this one.
            return None;
        }
        let mut row = take(&mut rows[unknown]);
        if let Some(own) = remove(&mut row, unknown) {
            let scale = own.repeated()?;
            row.iter_mut().for_each(|(_, weight)| *weight = take(weight) * &scale);
            constants[unknown] = take(&mut constants[unknown]) * &scale;
        }
        is_gone[unknown] = true;
        row.iter().for_each(|&(other, _)| uses[other as usize] -= 1);
        for user in take(&mut users[unknown]).into_iter().filter(|&user| !is_gone[user as usize]) {
            let weight = remove(&mut rows[user as usize], unknown)?;
            let part = weight.clone() * &constants[unknown];
            work = work.checked_sub(part.cost().0)?;
            room = room.checked_sub(part.cost().1)?;
            constants[user as usize] += part;
            for (other, factor) in &row {
                let part = weight.clone() * factor;
                let (cost, bytes) = part.cost();
                work = work.checked_sub(cost + 4)?;
                if add(&mut rows[user as usize], *other, part) {
                    room = room.checked_sub(term_bytes + 2 * bytes)?;
                    users[*other as usize].push(user);
                    uses[*other as usize] += 1;
                }
            }
        }
        rows[unknown] = row;
        order.push(unknown);
    }
    for unknown in order.into_iter().rev() {
        for (other, weight) in take(&mut rows[unknown]) {
            let part = weight * &constants[other as usize];
            work = work.checked_sub(part.cost().0)?;
            constants[unknown] += part;
        }
        room = room.checked_sub(constants[unknown].cost().1)?;
    }
    Some(constants)
}

/// A rough solution, by van der Vorst's BiCGSTAB, unless that is slow to find one.
pub fn approximate(
    count: usize,
    equation: impl Fn(usize) -> Equation<f64>,
    limits: Limits,
) -> Option<Vec<f64>> {
    limits.bytes.checked_sub(count * UNKNOWN_BYTES)?;
    let split = |Equation { constant, terms }| (constant, terms.map(Option::unwrap_or_default));
    let (constants, rows): (Vec<f64>, Vec<[(u32, f64); 2]>) =
        (0..count).map(equation).map(split).unzip();
    let times = |x: &[f64]| -> Vec<f64> {
        let term = |(other, weight): (u32, f64)| weight * x[other as usize];
        rows.iter().zip(x).map(|(&[a, b], own)| own - term(a) - term(b)).collect()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let add =
        |a: &mut [f64], by: f64, b: &[f64]| a.iter_mut().zip(b).for_each(|(a, b)| *a += by * b);

    // Any vector will do to test against, but one with many zeros can break down at once.
    let mut random = fastrand::Rng::with_seed(0);
    let shadow: Vec<f64> = (0..count).map(|_| random.f64()).collect();
    let enough = 1e-12 * dot(&constants, &constants);
    let (mut solution, mut direction, mut rest) = (vec![0.0; count], constants.clone(), constants);
    for _ in 0..limits.times(KRYLOV_STEPS) {
        let (before, moved) = (dot(&shadow, &rest), times(&direction));
        let length = before / dot(&shadow, &moved);
        add(&mut solution, length, &direction);
        add(&mut rest, -length, &moved);
        let smoothed = times(&rest);
        let weight = dot(&smoothed, &rest) / dot(&smoothed, &smoothed);
        add(&mut solution, weight, &rest);
        add(&mut rest, -weight, &smoothed);
        match dot(&rest, &rest) {
            left if left <= enough => return Some(solution),
            left if !left.is_finite() => break,
            _ => {}
        }
        let kept = dot(&shadow, &rest) / before * length / weight;
        add(&mut direction, -weight, &moved);
        direction.iter_mut().zip(&rest).for_each(|(along, rest)| *along = rest + kept * *along);
    }
    None
}

/// The length of a fraction's denominator.
pub fn words(number: &RBig) -> usize {
    number.denominator().as_words().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_methods_solve_their_equations() {
        let (mut random, count) = (fastrand::Rng::with_seed(1), 300);
        let mut row = || (random.f64(), [(); 2].map(|()| (random.u32(..count as u32), 0.49)));
        let rows: Vec<_> = (0..count).map(|_| row()).collect();
        let equation = |at: usize| Equation { constant: rows[at].0, terms: rows[at].1.map(Some) };
        let limits = Limits { effort: 1, bytes: 1 << 30 };
        for found in [eliminate(count, equation, limits), approximate(count, equation, limits)] {
            let found = found.unwrap();
            for (own, (constant, terms)) in found.iter().zip(&rows) {
                let others: f64 =
                    terms.iter().map(|&(at, weight)| weight * found[at as usize]).sum();
                assert!((constant + others - own).abs() < 1e-4);
            }
        }
    }
}
