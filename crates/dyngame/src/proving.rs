//! The searches that are compiled for each game. Each test of a position goes to the game's
//! specialist, or else to its own prover.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use zermelo_core::{
    Account, Context, Game, INFINITY, Key, Knowledge, LoopProver, Playable, Sketch, Value,
};
use zermelo_search::{
    Failure, Halt, Hire, MAX_PLIES, Plain, ProofNumbers, Prover, Pruning, SearchClock, SearchStack,
    Specialist, Stopped, View,
};

/// All that [`Searches`](crate::Searches) needs a game's type for. The methods are described there.
pub trait DynProver: Send {
    fn stack(&self) -> Box<dyn SearchStack>;

    fn is_ready(&self) -> bool;

    /// Either table may grow to `memory`, since each leases what it uses.
    fn prepare(&mut self, hire: Hire, context: &Context, memory: usize) -> Result<(), Failure>;

    fn make_room(&mut self);

    fn specialist(&self) -> Option<&dyn Specialist>;

    fn first_guess(&mut self, key: &[u64], clock: &SearchClock) -> Option<Value>;

    fn test(
        &mut self,
        key: &[u64],
        target: Value,
        work: u64,
        clock: &SearchClock,
    ) -> Result<Value, Halt>;

    fn loop_prover(&self) -> Option<(Box<dyn LoopProver>, bool)>;

    fn plain_search(
        &self,
        key: &[u64],
        depth: u32,
        pruning: Pruning,
        clock: &SearchClock,
    ) -> Result<View<String>, Stopped>;

    /// Swaps the game for a copy that learns, if it makes one.
    fn become_student(&mut self, account: &Account) -> Option<()>;

    fn practise(&self, key: &[u64], seed: u64, clock: &SearchClock) -> u64;
}

#[inline(never)]
pub(crate) fn unpack<G: Game>(game: &G, key: &[u64]) -> G::Position {
    game.unpack(&G::Key::from_words(key))
}

/// One copy of a game's `play` for the callers that are not in a hurry.
#[inline(never)]
pub(crate) fn played<G: Game>(game: &G, position: &G::Position, mv: G::Move) -> G::Position {
    game.play(position, mv)
}

pub struct GameProver<G: Playable> {
    game: Arc<G>,
    provers: Option<Provers<G>>,
}

impl<G: Playable> GameProver<G> {
    pub fn new(game: Arc<G>) -> Self {
        GameProver { game, provers: None }
    }
}

impl<G: Playable> DynProver for GameProver<G> {
    fn stack(&self) -> Box<dyn SearchStack> {
        <dyn SearchStack>::of(Arc::clone(&self.game))
    }

    fn is_ready(&self) -> bool {
        self.provers.is_some()
    }

    fn prepare(&mut self, hire: Hire, context: &Context, memory: usize) -> Result<(), Failure> {
        if const { !G::ALWAYS_LOOPS } {
            self.provers = Some(Provers::new(&*self.game, hire, context, memory)?);
        }
        Ok(())
    }

    fn make_room(&mut self) {
        if let Some(Provers { own, specialist }) = &mut self.provers {
            own.make_room();
            specialist.iter_mut().for_each(|specialist| specialist.make_room());
        }
    }

    fn specialist(&self) -> Option<&dyn Specialist> {
        self.provers.as_ref()?.specialist.as_deref()
    }

    fn first_guess(&mut self, key: &[u64], clock: &SearchClock) -> Option<Value> {
        if const { G::ALWAYS_LOOPS } {
            return None;
        }
        self.provers.as_mut()?.first_guess(&self.game, clock, &unpack(&*self.game, key))
    }

    fn test(
        &mut self,
        key: &[u64],
        target: Value,
        work: u64,
        clock: &SearchClock,
    ) -> Result<Value, Halt> {
        if const { G::ALWAYS_LOOPS } {
            return Err(Halt::Stopped);
        }
        let provers = self.provers.as_mut().ok_or(Halt::Stopped)?;
        provers.test(&self.game, clock, &unpack(&*self.game, key), target, work)
    }

    fn loop_prover(&self) -> Option<(Box<dyn LoopProver>, bool)> {
        if const { !G::CAN_LOOP } {
            return None;
        }
        Some(match self.game.loop_prover() {
            Some(own) => (own, true),
            None => (Box::new(ProofNumbers::new(Arc::clone(&self.game) as _)), false),
        })
    }

    fn plain_search(
        &self,
        key: &[u64],
        depth: u32,
        pruning: Pruning,
        clock: &SearchClock,
    ) -> Result<View<String>, Stopped> {
        let (game, mut position) = (&*self.game, unpack(&*self.game, key));
        let View { worth, cut_short, partial, line: moves } =
            Plain::new(game, clock).search(&position, depth, pruning)?;
        let mut line = Vec::new();
        for mv in moves {
            line.push(game.write_move(&position, mv));
            position = played(game, &position, mv);
        }
        Ok(View { worth, cut_short, partial, line })
    }

    fn become_student(&mut self, account: &Account) -> Option<()> {
        if const { !G::LEARNS_EVALUATION } {
            return None;
        }
        self.game = Arc::new(self.game.student(account)?);
        Some(())
    }

    fn practise(&self, key: &[u64], seed: u64, clock: &SearchClock) -> u64 {
        if const { !G::LEARNS_EVALUATION } {
            return 0;
        }
        self.game.practise(&unpack(&*self.game, key), seed, clock)
    }
}

struct Provers<G: Knowledge> {
    own: Prover<G>,
    specialist: Option<Box<dyn Specialist>>,
}

impl<G: Knowledge> Provers<G> {
    fn new(game: &G, hire: Hire, context: &Context, memory: usize) -> Result<Self, Failure> {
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

    fn first_guess(&mut self, game: &G, clock: &SearchClock, at: &G::Position) -> Option<Value> {
        match (&mut self.specialist, game.sketch(at)) {
            (Some(specialist), Sketch::Stones(stones)) => specialist.first_guess(&stones, clock),
            _ => self.own.first_guess(game, clock, at),
        }
    }

    /// See [`Prover::test`].
    fn test(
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
