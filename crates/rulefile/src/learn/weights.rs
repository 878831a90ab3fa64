//! A weight for each feature, trained by AdaGrad (Duchi, Hazan and Singer, 2011): one that is seldom seen
//! keeps a long step, and one that is on every board soon has a short one.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::features::{Features, Sight};

/// The first step of a weight, times the root of the features that a position has.
const RATE: f32 = 0.3;

/// Each is the bits of an `f32`. The searches read them between the rounds of training.
pub struct Weights {
    weights: Vec<AtomicU32>,
    progress: Mutex<Vec<Progress>>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// The sum of the squares of its gradients.
    squares: f32,
    /// How much of its feature the position in hand has.
    amount: f32,
}

/// The one hand that changes the weights.
pub struct Trainer<'a> {
    weights: &'a Weights,
    progress: MutexGuard<'a, Vec<Progress>>,
    seen: Vec<usize>,
}

impl Weights {
    pub fn bytes(features: usize) -> usize {
        features * (size_of::<AtomicU32>() + size_of::<Progress>())
    }

    pub fn new(features: usize) -> Weights {
        let weights = (0..features).map(|_| AtomicU32::new(0)).collect();
        Weights { weights, progress: vec![Progress::default(); features].into() }
    }

    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        f32::from_bits(self.weights[index].load(Relaxed))
    }

    pub fn trainer(&self) -> Trainer<'_> {
        let progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        Trainer { weights: self, progress, seen: Vec::new() }
    }
}

impl Trainer<'_> {
    /// Takes a step against the `error`, by which the worth of a position falls short.
    pub fn correct(&mut self, features: &Features, sight: &Sight, error: f32) {
        features.visit(sight, |index, amount| {
            self.progress[index].amount += amount;
            self.seen.push(index);
        });
        let rate = RATE / (self.seen.len() as f32).sqrt();
        for index in self.seen.drain(..) {
            let Progress { squares, amount } = &mut self.progress[index];
            if *amount != 0.0 {
                let gradient = error * std::mem::take(amount);
                *squares += gradient * gradient;
                let weight = self.weights.get(index) + rate * gradient / (1.0 + *squares).sqrt();
                self.weights.weights[index].store(weight.to_bits(), Relaxed);
            }
        }
    }
}
