//! Sends each test of a position to the game's specialist, or else to its own prover.

use std::ops::ControlFlow::{Break, Continue};

use zermelo_core::{Context, INFINITY, Knowledge, Sketch, Value};
use zermelo_search::{Failure, Halt, Hire, MAX_PLIES, Prover, SearchClock, Specialist};

pub struct Provers<G: Knowledge> {
    own: Prover<G>,
    specialist: Option<Box<dyn Specialist>>,
}

impl<G: Knowledge> Provers<G> {
    /// Either table may grow to `memory`, since each leases what it uses.
    pub fn new(game: &G, hire: Hire, context: &Context, memory: usize) -> Result<Self, Failure> {
        let (start, mut width) = (game.start(), 0);
        let _ = game.moves_shared(&start, &mut |_| {
            width += 1;
            if width < MAX_PLIES as usize { Continue(()) } else { Break(()) }
        });
        let specialist = match game.outline() {
            Some(outline) => hire(&outline, context, memory)?,
            None => None,
        };
        Ok(Provers { own: Prover::new(game, &start, width, context, memory)?, specialist })
    }

    pub fn has_specialist(&self) -> bool {
        self.specialist.is_some()
    }

    pub fn make_room(&mut self) {
        self.own.make_room();
        if let Some(specialist) = &mut self.specialist {
            specialist.make_room();
        }
    }

    pub fn uses_proof_numbers(&self) -> bool {
        self.specialist.as_ref().is_some_and(|specialist| specialist.uses_proof_numbers())
    }

    pub fn first_guess(
        &mut self,
        game: &G,
        clock: &SearchClock,
        at: &G::Position,
    ) -> Option<Value> {
        match (&mut self.specialist, game.sketch(at)) {
            (Some(specialist), Sketch::Stones(stones)) => specialist.first_guess(&stones, clock),
            _ => self.own.first_guess(game, clock, at),
        }
    }

    /// See [`Prover::test`].
    pub fn test(
        &mut self,
        game: &G,
        clock: &SearchClock,
        at: &G::Position,
        target: Value,
        budget: u64,
    ) -> Result<Value, Halt> {
        if let Some(specialist) = &mut self.specialist {
            match (game.sketch(at), game.static_bounds(at).answer(target)) {
                (Sketch::None, _) => {}
                (_, Some(answer)) => return Ok(answer),
                (Sketch::Stones(stones), None) => {
                    if let Some(result) = specialist.test(&stones, target, budget, clock) {
                        return result;
                    }
                }
                (Sketch::BestOf(choices), None) => {
                    let mut best = -INFINITY;
                    for next in choices {
                        let same = game.turn(&next) == game.turn(at);
                        let aim = if same { target } else { 1 - target };
                        let answer = self.test(game, clock, &next, aim, budget)?;
                        best = best.max(game.carry(answer, &next, at));
                        if best >= target {
                            break;
                        }
                    }
                    return Ok(best);
                }
            }
        }
        self.own.test(game, clock, at, target, budget)
    }
}
