//! Guy and Smith's periodicity theorem.
//!
//! Say that a move takes at most t counters and leaves at most k heaps, and that G(n + p) = G(n)
//! for all n from n₀ ≥ 1 up to k·n₀ + (k − 1)·p + t. Beyond that, every move from n + p leaves a heap of
//! at least n₀ + p, and so matches a move from n. So G(n + p) = G(n) for ever.

use super::code::Code;

/// From heap `start` on, the nimbers repeat after every `length` heaps. Neither can be less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The preperiod.
    pub start: u64,
    /// The period.
    pub length: u64,
}

/// The period, if the nimbers of these first heaps prove one.
pub fn prove(code: &Code, values: &[u32]) -> Option<Period> {
    if !code.may_prove_a_period() {
        return None;
    }
    let most_taken = code.digits.last().map_or(0, |&(taken, _)| taken);
    let most_left =
        code.digits.iter().map(|&(_, digit)| u64::from(digit.ilog2())).fold(1, u64::max);
    // The Z algorithm, from the end: how many of the last values recur p heaps sooner.
    let (count, back) = (values.len(), |steps: usize| values[values.len() - 1 - steps]);
    let (mut matches, mut window) = (vec![0u32; count], 0..0);
    for p in 1..count {
        let mut matched = if p < window.end {
            (window.end - p).min(matches[p - window.start] as usize)
        } else {
            0
        };
        while p + matched < count && back(matched) == back(p + matched) {
            matched += 1;
        }
        matches[p] = matched as u32;
        if p + matched > window.end {
            window = p..p + matched;
        }
        let (start, length) = ((count - p - matched) as u64, p as u64);
        if most_left * (start.max(1) + length) + most_taken <= count as u64 {
            return Some(Period { start, length });
        }
    }
    None
}
