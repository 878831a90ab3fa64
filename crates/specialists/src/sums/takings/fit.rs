//! Finds [`WEIGHTS`] by least squares, from the exact values of seeded regions.

use fastrand::Rng;

use super::*;
use crate::sums::tests::clobber;

const REGIONS: usize = 20_000;
const SHAPES: usize = WEIGHTS.len();

#[test]
#[ignore = "it is needed only when the shapes change"]
fn the_weights_are_the_best_fit() {
    let (outline, sides) = clobber(5, 6).outline();
    let rules = Takings::<u64, 2>::new(&outline, &sides).unwrap();
    let (values, mut random) = (Values::new(&Context::new(1, 1 << 30)).unwrap(), Rng::with_seed(1));
    // The normal equations, with their right-hand sides in the last column.
    let mut sums = [[0.0; SHAPES + 1]; SHAPES];
    for _ in 0..REGIONS {
        let mut all = 1u64 << random.u32(..30);
        for _ in 1..random.u32(9..=13) {
            let near: Vec<u32> = (rules.frame.beside(all) & !all).cells().collect();
            all |= 1 << near[random.usize(..near.len())];
        }
        let left = all & random.u64(..);
        let (right, linked) = (all ^ left, rules.next_to(all).1);
        let value = values.of(&rules, [left, right], &mut 0).unwrap();
        let lean = values.deposit(Bank::default(), value).unwrap().lean;
        let (ours, theirs) = (rules.shapes(left, right, linked), rules.shapes(right, left, linked));
        let mut row: Vec<i32> = (0..SHAPES).map(|shape| ours[shape] - theirs[shape]).collect();
        row.push(LEAN_UNIT * i32::from(lean));
        for (sums, &factor) in sums.iter_mut().zip(&row) {
            sums.iter_mut().zip(&row).for_each(|(sum, &other)| *sum += f64::from(factor * other));
        }
    }
    // Gauss and Seidel's iteration.
    let mut weights = [0.0; SHAPES];
    for shape in (0..SHAPES).cycle().take(10_000) {
        let fitted: f64 = sums[shape].iter().zip(weights).map(|(sum, weight)| sum * weight).sum();
        weights[shape] += (sums[shape][SHAPES] - fitted) / sums[shape][shape];
    }
    assert_eq!(weights.map(|weight| weight.round() as i32), WEIGHTS);
}
