//! Counts the boards that look like those of a sample, whether or not play reaches them.
//!
//! Every game writes a position as text, most often with a letter for each cell. Among texts of one
//! length, each place has some letters, and each letter occurs so many times. Each of those facts
//! bounds the number of texts.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::Job;

/// Longer texts are too slow to count, and their count is too large to tell anything.
const MAX_LETTERS: usize = 500;

/// The count, with one for all the images of a board if the job is symmetric.
pub fn count<'a>(job: &Job, sample: impl Iterator<Item = &'a [u64]>) -> f64 {
    let (mut by_length, mut random) = (BTreeMap::<usize, Looks>::new(), Rng::with_seed(0));
    let mut symmetries = 1;
    for key in sample {
        let images = if job.symmetric { job.rules.image_keys(key) } else { vec![key.to_vec()] };
        symmetries = symmetries.max(images.len());
        let text = job.rules.position_text(&images[random.usize(..images.len())]);
        let letters: Vec<char> = text.chars().collect();
        if letters.len() > MAX_LETTERS {
            return f64::INFINITY;
        }
        by_length.entry(letters.len()).or_insert_with(|| Looks::of(&letters)).add(&letters);
    }
    by_length.values().map(Looks::count).sum::<f64>() / symmetries as f64
}

/// What some texts of one length have in common.
struct Looks {
    /// The letters that each place has had.
    places: Vec<BTreeSet<char>>,
    /// The fewest and the most times that each letter has occurred.
    times: BTreeMap<char, (usize, usize)>,
}

fn times(letter: char, text: &[char]) -> usize {
    text.iter().filter(|&&other| other == letter).count()
}

impl Looks {
    fn of(text: &[char]) -> Looks {
        let times = text.iter().map(|&letter| (letter, (times(letter, text), 0))).collect();
        Looks { places: vec![BTreeSet::new(); text.len()], times }
    }

    fn add(&mut self, text: &[char]) {
        for (place, &letter) in self.places.iter_mut().zip(text) {
            if place.insert(letter) {
                self.times.entry(letter).or_default();
            }
        }
        for (&letter, (fewest, most)) in &mut self.times {
            let times = times(letter, text);
            (*fewest, *most) = (times.min(*fewest), times.max(*most));
        }
    }

    fn count(&self) -> f64 {
        let by_places: f64 = self.places.iter().map(|letters| letters.len() as f64).product();
        by_places.min(self.arrangements())
    }

    /// The ways to fill the places that vary, with each letter as often as it has occurred.
    fn arrangements(&self) -> f64 {
        let fixed = self.places.iter().filter(|letters| letters.len() == 1);
        let fixed: Vec<char> = fixed.flatten().copied().collect();
        let free = self.places.len() - fixed.len();
        // The ways to fill each number of the free places with the letters so far.
        let mut ways = vec![0.0; free + 1];
        ways[0] = 1.0;
        for (&letter, &(fewest, most)) in &self.times {
            let (fewest, most) = (fewest - times(letter, &fixed), most - times(letter, &fixed));
            let mut after = vec![0.0; free + 1];
            for (filled, mut ways) in ways.into_iter().enumerate() {
                for more in 0..=most.min(free - filled) {
                    after[filled + more] += if more >= fewest { ways } else { 0.0 };
                    ways *= (free - filled - more) as f64 / (more + 1) as f64;
                }
            }
            ways = after;
        }
        ways[free]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_counted_by_their_places_or_by_their_pieces() {
        let count = |texts: &[&str]| {
            let texts: Vec<Vec<char>> = texts.iter().map(|text| text.chars().collect()).collect();
            let mut looks = Looks::of(&texts[0]);
            texts.iter().for_each(|text| looks.add(text));
            looks.count()
        };
        assert_eq!(count(&["../..", "XX/XX", "OO/OO"]), 81.0);
        assert_eq!(count(&["XO/..", ".X/O.", "../XO", "O./.X"]), 12.0);
    }
}
