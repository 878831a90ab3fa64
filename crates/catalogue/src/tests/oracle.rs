//! The truth of a position from the rules alone: by minimax, or where play may loop by the network.

use std::collections::HashMap;
use std::ops::ControlFlow;

use zermelo_core::{Context, Key, Playable, Score, Value};
use zermelo_network::{Graph, Job, Lookup, colour};

/// From the mover's side.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub score: Score,
    pub value: Value,
    /// With the winner hurrying and the loser delaying.
    pub plies: u32,
    /// The size of the game tree.
    pub lines: u64,
}

pub struct Oracle<'a, G: Playable> {
    pub game: &'a G,
    /// Positions whose moves are all here too.
    pub known: HashMap<G::Key, (G::Position, Truth)>,
    /// The most positions that it may hold.
    room: usize,
}

impl<'a, G: Playable> Oracle<'a, G> {
    pub fn new(game: &'a G) -> Self {
        Oracle::with_room(game, 6000)
    }

    pub fn with_room(game: &'a G, room: usize) -> Self {
        Oracle { game, known: HashMap::new(), room }
    }

    /// The truth, unless it takes too many positions.
    pub fn truth(&mut self, position: &G::Position) -> Option<Truth> {
        if let Some(&(_, truth)) = self.known.get(&self.game.key(position)) {
            Some(truth)
        } else if self.known.len() >= self.room {
            None
        } else if self.game.may_loop() {
            let found = self.by_network(position);
            self.room = if found.is_some() { self.room } else { 0 };
            found
        } else {
            self.by_minimax(position)
        }
    }

    pub fn of_move(&mut self, position: &G::Position, mv: G::Move) -> Option<Truth> {
        let (game, next) = (self.game, self.game.play(position, mv));
        let Truth { score, value, plies, lines } = self.truth(&next)?;
        let (score, value) =
            (game.carry(score, &next, position), game.carry(value, &next, position));
        Some(Truth { score, value, plies: plies + 1, lines })
    }

    fn by_minimax(&mut self, position: &G::Position) -> Option<Truth> {
        let game = self.game;
        let truth = if let Some(score) = game.score(position) {
            Truth {
                score: game.turn(position).view(score),
                value: game.final_value(position)?,
                plies: 0,
                lines: 1,
            }
        } else {
            let moves: Vec<Truth> = game
                .legal_moves(position)
                .into_iter()
                .map(|mv| self.of_move(position, mv))
                .collect::<Option<_>>()?;
            let score = moves.iter().map(|truth| truth.score).max()?;
            let plies = moves
                .iter()
                .filter(|truth| truth.score.signum() == score.signum())
                .map(|truth| truth.plies);
            Truth {
                score,
                value: moves.iter().map(|truth| truth.value).max()?,
                plies: if score > 0 { plies.min() } else { plies.max() }?,
                lines: moves.iter().fold(1, |lines, truth| truth.lines.saturating_add(lines)),
            }
        };
        self.known.insert(game.key(position), (position.clone(), truth));
        Some(truth)
    }

    /// In a game with loops a value is the score, since it can't count the plies played.
    fn by_network(&mut self, position: &G::Position) -> Option<Truth> {
        let (game, key, context) = (self.game, self.game.key(position), Context::new(1, 1 << 28));
        let job = Job { rules: game, start: key.as_ref(), symmetric: true, context: &context };
        let (network, _) = colour(&job, Some(self.room)).unwrap()?;
        let (network, graph) = (network.with(game), job.on_threads(|| Graph::track(&job)).unwrap());
        for words in (0..graph.turns().len()).map(|at| graph.key(at)).chain([key.as_ref()]) {
            let (key, found) = (G::Key::from_words(words), network.truth(words).unwrap().unwrap());
            let (score, plies) = (found.score, found.distance);
            let truth = Truth { score, value: score as Value, plies, lines: u64::MAX };
            self.known.insert(key.clone(), (game.unpack(&key), truth));
        }
        self.truth(position)
    }

    /// The score, and the plies unless it is a draw, if the oracle can tell or if the next few plies
    /// force the result.
    pub fn result(&mut self, position: &G::Position) -> Option<(Score, u32)> {
        if let Some(truth) = self.truth(position) {
            return Some((truth.score, truth.plies));
        }
        let depths = 0..=affordable_depth(self.game, position);
        let bounds: Vec<_> = depths.map(|depth| within(self.game, position, depth)).collect();
        let plies = bounds.iter().position(|&[lower, upper]| lower > 0 || upper < 0);
        let [lower, upper] = bounds[bounds.len() - 1];
        (lower == upper).then_some((lower, plies.unwrap_or(0) as u32))
    }
}

/// The bounds on the score that so many plies prove.
fn within<G: Playable>(game: &G, position: &G::Position, depth: u32) -> [Score; 2] {
    if let Some(score) = game.score(position) {
        return [game.turn(position).view(score); 2];
    } else if depth == 0 {
        return [-game.max_score(), game.max_score()];
    }
    game.legal_moves(position).into_iter().fold([Score::MIN; 2], |[lower, upper], mv| {
        let next = game.play(position, mv);
        let [a, b] = within(game, &next, depth - 1).map(|end| game.carry(end, &next, position));
        [lower.max(a.min(b)), upper.max(a.max(b))]
    })
}

/// The greatest depth, from 1 to 7, at which there are few lines. A capture can widen a game at once.
pub fn affordable_depth<G: Playable>(game: &G, position: &G::Position) -> u32 {
    let mut ends = vec![position.clone()];
    for depth in 0..7 {
        let mut next = Vec::new();
        for end in &ends {
            let over = game.moves(end, |mv| {
                next.push(game.play(end, mv));
                if next.len() > 3000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if over.is_break() {
                return depth.max(1);
            }
        }
        ends = next;
    }
    7
}
