//! The positions and moves that a search has in hand, with the game's type erased.
//!
//! A search that works through a [`SearchStack`] is compiled once for all games. Each game compiles
//! only the small methods here. The two that make many moves in one call are where searches spend
//! their time.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Neg;
use std::sync::Arc;

use zermelo_core::{Bounds, Eval, Key, Playable, Player, Score, Sketch, Stones, Value};

use crate::horizon::{self, Purpose};
use crate::limits::first_moves;
use crate::random_play::{MAX_CHOICES, RandomPlay};
use crate::slot::Slot;

/// What is the same in every position of a game.
#[derive(Clone, Copy)]
pub struct Facts {
    /// See [`Game::may_loop`](zermelo_core::Game::may_loop).
    pub may_loop: bool,
    /// See [`Evaluator::has_evaluation`](zermelo_core::Evaluator::has_evaluation).
    pub has_evaluation: bool,
    /// See [`Game::max_score`](zermelo_core::Game::max_score).
    pub max_score: Score,
    /// What a listed move takes.
    pub move_bytes: usize,
}

/// What a position says of itself.
#[derive(Clone, Copy)]
pub struct Status {
    /// Who moves.
    pub turn: Player,
    /// The first player's score, at a leaf.
    pub score: Option<Score>,
}

impl Status {
    /// Turns a number from the side of this position's mover to that of `side`, or back.
    pub(crate) fn seen_by<T: Neg<Output = T>>(self, side: Player, number: T) -> T {
        if self.turn == side { number } else { -number }
    }

    pub(crate) fn is_won_by(self, side: Player) -> bool {
        self.score.is_some_and(|score| side.view(score) > 0)
    }
}

/// The moves that were listed.
#[derive(Clone, Copy)]
pub struct Listed {
    /// How many they are.
    pub count: usize,
    /// Whether they are all the legal moves.
    pub complete: bool,
}

/// The moves that were appraised.
pub struct Appraised {
    /// How many they are.
    pub count: usize,
    /// How many of them end the game.
    pub leaves: usize,
}

/// A row of positions and a row of moves, each known by its place.
///
/// A position stays in its place until another is put there. Moves are listed from a place `first`,
/// which drops any from there on. A move has a meaning only beside the position that it was listed for.
pub trait SearchStack: Send + 'static {
    /// What is the same in every position.
    fn facts(&self) -> Facts;

    /// See [`Knowledge::score_of`](zermelo_core::Knowledge::score_of).
    fn score_of(&self, value: Value) -> Score;

    /// Whether the game has a [`fault`](zermelo_core::Game::fault).
    fn has_failed(&self) -> bool;

    /// Puts the position with this key in a place.
    fn set(&mut self, to: usize, key: &[u64]) -> Status;

    /// Puts the position after a move in a place, which may be the one that it is played from.
    fn play(&mut self, from: usize, mv: usize, to: usize) -> Status;

    /// Lists the first `most` moves of a position.
    fn list(&mut self, at: usize, first: usize, most: usize) -> Listed;

    /// Lists only the move with this id, if it is among the first `most`. It says how many it
    /// looked at, and whether it found one.
    fn list_by_id(&mut self, at: usize, first: usize, most: usize, id: u16) -> (usize, bool);

    /// Appraises moves in turn, until one is worth `enough` to the mover. Each comes as room for its
    /// worth, and how far after `first` it is listed.
    fn appraise_moves(
        &self,
        at: usize,
        first: usize,
        moves: &mut [(i32, u32)],
        purpose: Purpose,
        enough: i32,
    ) -> Appraised;

    /// Plays on in one place to the end of the game, and gives the score, unless `play` gives up.
    fn play_at_random(&mut self, at: usize, first: usize, play: &mut RandomPlay) -> Option<Score>;

    /// Exchanges two moves.
    fn swap_moves(&mut self, one: usize, other: usize);

    /// The name of a move.
    fn name(&self, at: usize, mv: usize) -> String;

    /// See [`Evaluator::move_id`](zermelo_core::Evaluator::move_id).
    fn move_id(&self, at: usize, mv: usize) -> u16;

    /// Adds the slot of each move from `first` on.
    fn push_slots(&self, at: usize, first: usize, slots: &mut Vec<Slot>);

    /// How far after `first` the [urgent reply](zermelo_core::Evaluator::urgent_reply) is listed, to
    /// the move that led to the position.
    fn find_urgent_reply(&self, at: usize, first: usize) -> Option<usize>;

    /// Remembers one move, to look for in other positions.
    fn set_killer(&mut self, mv: Option<usize>);

    /// How far after `first` that move is listed.
    fn find_killer(&self, first: usize) -> Option<usize>;

    /// Adds the words of a position's key.
    fn push_key(&self, at: usize, words: &mut Vec<u64>);

    /// The same for its canonical form.
    fn push_canonical_key(&self, at: usize, words: &mut Vec<u64>);

    /// See [`Knowledge::leaf_value`](zermelo_core::Knowledge::leaf_value).
    fn leaf_value(&self, at: usize, score: Score) -> Value;

    /// See [`Knowledge::bounds`](zermelo_core::Knowledge::bounds).
    fn bounds(&self, at: usize) -> Bounds;

    /// See [`Evaluator::evaluate`](zermelo_core::Evaluator::evaluate).
    fn evaluate(&self, at: usize) -> Eval;

    /// The position in the terms of the game's outline, if it is just some stones.
    fn stones(&self, at: usize) -> Option<Stones>;
}

impl dyn SearchStack {
    /// An empty stack for a game.
    pub fn of<G: Playable>(game: Arc<G>) -> Box<dyn SearchStack> {
        Box::new(Stack { game, positions: Vec::new(), moves: Vec::new(), killer: None })
    }

    /// The value of a position to its mover, if it is a leaf.
    pub(crate) fn final_value(&self, at: usize, status: Status) -> Option<Value> {
        status.score.map(|score| self.leaf_value(at, status.turn.view(score)))
    }

    /// The value of a leaf, or the bounds of any other position.
    pub(crate) fn static_bounds(&self, at: usize, status: Status) -> Bounds {
        self.final_value(at, status).map_or_else(|| self.bounds(at), Bounds::exactly)
    }

    /// The worth of any position to its mover on the scale of [`horizon`], without looking ahead.
    pub(crate) fn appraise(&self, at: usize, status: Status) -> i32 {
        self.final_value(at, status).map_or_else(|| self.evaluate(at).units(), horizon::of_leaf)
    }
}

struct Stack<G: Playable> {
    game: Arc<G>,
    /// Each with the move that led to it.
    positions: Vec<(G::Position, Option<G::Move>)>,
    moves: Vec<G::Move>,
    killer: Option<G::Move>,
}

impl<G: Playable> Stack<G> {
    fn at(&self, at: usize) -> &G::Position {
        &self.positions[at].0
    }

    #[inline(always)]
    fn put(&mut self, to: usize, position: G::Position, last: Option<G::Move>) -> Status {
        let status = Status { turn: self.game.turn(&position), score: self.game.score(&position) };
        match self.positions.get_mut(to) {
            Some(place) => *place = (position, last),
            None => self.grow(to, (position, last)),
        }
        status
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, to: usize, filling: (G::Position, Option<G::Move>)) {
        while self.positions.len() <= to {
            self.positions.push(filling.clone());
        }
    }

    fn find(&self, first: usize, mv: G::Move) -> Option<usize> {
        self.moves[first..].iter().position(|&listed| listed == mv)
    }
}

impl<G: Playable> SearchStack for Stack<G> {
    fn facts(&self) -> Facts {
        Facts {
            may_loop: self.game.may_loop(),
            has_evaluation: self.game.has_evaluation(),
            max_score: self.game.max_score(),
            move_bytes: size_of::<G::Move>(),
        }
    }

    fn score_of(&self, value: Value) -> Score {
        self.game.score_of(value)
    }

    fn has_failed(&self) -> bool {
        self.game.fault().is_some()
    }

    fn set(&mut self, to: usize, key: &[u64]) -> Status {
        self.put(to, self.game.unpack(&G::Key::from_words(key)), None)
    }

    fn play(&mut self, from: usize, mv: usize, to: usize) -> Status {
        let mv = self.moves[mv];
        self.put(to, self.game.play(self.at(from), mv), Some(mv))
    }

    #[inline(never)]
    fn list(&mut self, at: usize, first: usize, most: usize) -> Listed {
        let Stack { game, positions, moves, .. } = self;
        moves.truncate(first);
        let complete = first_moves(&**game, &positions[at].0, most, |mv| moves.push(mv));
        Listed { count: moves.len() - first, complete }
    }

    fn list_by_id(&mut self, at: usize, first: usize, most: usize, id: u16) -> (usize, bool) {
        let Stack { game, positions, moves, .. } = self;
        let (position, mut seen) = (&positions[at].0, 0);
        moves.truncate(first);
        let _ = game.moves_shared(position, &mut |mv| {
            seen += 1;
            if game.move_id(position, mv) == id {
                moves.push(mv);
            }
            if seen < most && moves.len() == first { Continue(()) } else { Break(()) }
        });
        (seen, moves.len() > first)
    }

    fn appraise_moves(
        &self,
        at: usize,
        first: usize,
        moves: &mut [(i32, u32)],
        purpose: Purpose,
        enough: i32,
    ) -> Appraised {
        let (game, position, listed) = (&*self.game, self.at(at), &self.moves[first..]);
        let (mover, mut count, mut leaves) = (game.turn(position), 0, 0);
        for (worth, index) in moves {
            let next = game.play(position, listed[*index as usize]);
            let (turn, value) = (game.turn(&next), game.final_value(&next));
            let own = match value {
                Some(value) => purpose.leaf(turn, value, 0),
                None if matches!(purpose, Purpose::Mate) => 0,
                None => game.evaluate(&next).units(),
            };
            *worth = if turn == mover { own } else { -own };
            (count, leaves) = (count + 1, leaves + usize::from(value.is_some()));
            if *worth >= enough {
                break;
            }
        }
        Appraised { count, leaves }
    }

    fn play_at_random(&mut self, at: usize, first: usize, play: &mut RandomPlay) -> Option<Score> {
        loop {
            if let Some(score) = self.game.score(self.at(at)) {
                return Some(score);
            }
            let index = play.choose(self.list(at, first, MAX_CHOICES).count)?;
            let (mv, position) = (self.moves[first + index], &mut self.positions[at].0);
            *position = self.game.play(position, mv);
        }
    }

    fn swap_moves(&mut self, one: usize, other: usize) {
        self.moves.swap(one, other);
    }

    fn name(&self, at: usize, mv: usize) -> String {
        self.game.write_move(self.at(at), self.moves[mv])
    }

    fn move_id(&self, at: usize, mv: usize) -> u16 {
        self.game.move_id(self.at(at), self.moves[mv])
    }

    fn push_slots(&self, at: usize, first: usize, slots: &mut Vec<Slot>) {
        let (game, position) = (&*self.game, self.at(at));
        let side = game.turn(position);
        slots.extend(
            self.moves[first..].iter().map(|&mv| Slot::new(side, game.move_id(position, mv))),
        );
    }

    fn find_urgent_reply(&self, at: usize, first: usize) -> Option<usize> {
        let (position, last) = self.positions.get(at)?;
        self.game.urgent_reply(position, (*last)?).and_then(|reply| self.find(first, reply))
    }

    fn set_killer(&mut self, mv: Option<usize>) {
        self.killer = mv.map(|mv| self.moves[mv]);
    }

    fn find_killer(&self, first: usize) -> Option<usize> {
        self.find(first, self.killer?)
    }

    fn push_key(&self, at: usize, words: &mut Vec<u64>) {
        words.extend_from_slice(self.game.key(self.at(at)).as_ref());
    }

    fn push_canonical_key(&self, at: usize, words: &mut Vec<u64>) {
        words.extend_from_slice(self.game.key(&self.game.canonical(self.at(at))).as_ref());
    }

    fn leaf_value(&self, at: usize, score: Score) -> Value {
        self.game.leaf_value(self.at(at), score)
    }

    fn bounds(&self, at: usize) -> Bounds {
        self.game.bounds(self.at(at))
    }

    fn evaluate(&self, at: usize) -> Eval {
        self.game.evaluate(self.at(at))
    }

    fn stones(&self, at: usize) -> Option<Stones> {
        match self.game.sketch(self.at(at)) {
            Sketch::Stones(stones) => Some(stones),
            _ => None,
        }
    }
}
