//! A game on any graph, in which each side has moves of its own, and a plain account of its auctions.

use std::ops::ControlFlow;

use fastrand::Rng;
use zermelo_bidding::Mode;
use zermelo_core::{BadInput, Game, Notation, Player, Score};

use crate::PLAYERS;

/// X's moves and O's from each vertex, or its score. A side with no move has lost.
#[derive(Debug)]
pub struct Web(pub Vec<Result<[Vec<usize>; 2], Score>>);

/// Three times a vertex, plus the side that must move there, or 2 if neither has been told to.
pub type State = usize;

impl Web {
    pub fn random(random: &mut Rng, inner: usize, loops: bool) -> Web {
        let vertex = |at: usize| {
            let first = if loops { 0 } else { at + 1 };
            Ok([(); 2].map(|()| {
                let count = [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3][random.usize(..12)];
                (0..count).map(|_| random.usize(first..inner + 3)).collect()
            }))
        };
        Web((0..inner).map(vertex).chain([Err(1), Err(0), Err(-1)]).collect())
    }

    pub fn states(&self) -> usize {
        3 * self.0.len()
    }

    pub fn first_state(mode: Mode) -> State {
        if mode == Mode::Own { 2 } else { 0 }
    }

    /// The state that has this key in a network of auctions.
    pub fn state(key: &[u64]) -> State {
        match *key {
            [state] => state as usize,
            [board, 0] => board as usize + 2,
            [board, told] => (board + told - 1) as usize,
            _ => unreachable!(),
        }
    }

    /// The key, in the ordinary game, from which to solve a state.
    pub fn start_at(state: State) -> [u64; 1] {
        [if state % 3 == 2 { state - 2 } else { state } as u64]
    }

    /// Where X and O could take the game, or its score.
    pub fn options(&self, state: State) -> Result<[Vec<State>; 2], Score> {
        let lists = self.0[state / 3].as_ref().map_err(|score| *score)?;
        match state % 3 {
            2 => Ok([0, 1].map(|side| match &lists[side][..] {
                [] => vec![state - 2 + side],
                list => list.iter().map(|to| 3 * to + 2).collect(),
            })),
            side if lists[side].is_empty() => Err(PLAYERS[side].view(-1)),
            side => Ok([(); 2].map(|()| lists[side].iter().map(|to| 3 * to + 1 - side).collect())),
        }
    }
}

impl Game for Web {
    type Position = State;
    type Move = usize;
    type Key = [u64; 1];

    fn start(&self) -> State {
        0
    }

    fn turn(&self, state: &State) -> Player {
        PLAYERS[state % 3]
    }

    fn moves<B>(
        &self,
        state: &State,
        visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.0[state / 3].iter().flat_map(|lists| &lists[state % 3]).copied().try_for_each(visit)
    }

    fn play(&self, state: &State, to: usize) -> State {
        3 * to + 1 - state % 3
    }

    fn score(&self, state: &State) -> Option<Score> {
        self.options(*state).err()
    }

    fn key(&self, state: &State) -> [u64; 1] {
        [*state as u64]
    }

    fn unpack(&self, key: &[u64; 1]) -> State {
        key[0] as State
    }

    fn with_other_turn(&self, state: &State) -> Option<State> {
        Some(self.play(state, state / 3))
    }
}

impl Notation for Web {
    fn write_move(&self, _: &State, to: usize) -> String {
        to.to_string()
    }

    fn read_move(&self, _: &State, word: &str) -> Result<usize, BadInput> {
        self.read_position(word)
    }

    fn write_position(&self, state: &State) -> String {
        state.to_string()
    }

    fn read_position(&self, text: &str) -> Result<State, BadInput> {
        text.parse().map_err(|_| BadInput::new("not a number".into()))
    }
}
