//! The seam between a game and a prover that knows only its outline.

use std::io;

use zermelo_core::{Context, Outline, Stones, Value};

use crate::alphabeta::Halt;
use crate::clock::SearchClock;

/// Makes the specialist for an outline, if there is one. Its tables may grow to so many bytes.
pub type Hire = fn(&Outline, &Context, usize) -> io::Result<Option<Box<dyn Specialist>>>;

/// A [`Prover`](crate::Prover) of the positions of an outline, on the outline's scale of values.
pub trait Specialist: Send {
    /// Its type, by which a test tells which specialist it has reached.
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }

    /// See [`Prover::make_room`](crate::Prover::make_room).
    fn make_room(&mut self);

    /// Whether it finds outcomes by proof-number search alone, and not by alpha-beta.
    fn uses_proof_numbers(&self) -> bool {
        false
    }

    /// See [`Prover::first_guess`](crate::Prover::first_guess).
    fn first_guess(&mut self, stones: &Stones, clock: &SearchClock) -> Option<Value>;

    /// See [`Prover::test`](crate::Prover::test). There is no result for stones that it can't take.
    fn test(
        &mut self,
        stones: &Stones,
        target: Value,
        budget: u64,
        clock: &SearchClock,
    ) -> Option<Result<Value, Halt>>;
}
