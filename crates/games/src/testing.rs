//! What the games' tests share: a plain network, and the search.

use std::collections::HashMap;
use std::sync::Arc;

use zermelo_core::{Context, Game, Playable, Player, Score};
use zermelo_planner::typed::Solver;
use zermelo_planner::{Analysis, Request};

/// The search's answer for the start.
pub fn solve<G: Playable>(game: G, all_moves: bool) -> Analysis<G::Move> {
    answer(game, Request { all_moves, ..Request::default() })
}

/// The outcome of the start, and of each move from it.
pub fn solve_weakly<G: Playable>(game: G) -> Analysis<G::Move> {
    answer(game, Request { all_moves: true, weak: true, ..Request::default() })
}

fn answer<G: Playable>(game: G, request: Request) -> Analysis<G::Move> {
    let start = game.start();
    let mut solver = Solver::new(Arc::new(game), Context::new(1, 1 << 28));
    solver.solve(&start, &request).unwrap()
}

/// Every position that play reaches. The start is number 0.
pub struct Network<'a, G: Game> {
    game: &'a G,
    pub positions: Vec<G::Position>,
    /// Where each position's moves lead.
    pub successors: Vec<Vec<usize>>,
}

impl<'a, G: Game> Network<'a, G> {
    pub fn explore(game: &'a G) -> Self {
        let (mut positions, mut successors) = (vec![game.start()], Vec::new());
        let mut numbers = HashMap::from([(game.key(&positions[0]), 0)]);
        while let Some(position) = positions.get(successors.len()).cloned() {
            let number = |mv| {
                let next = game.play(&position, mv);
                *numbers.entry(game.key(&next)).or_insert_with(|| {
                    positions.push(next);
                    positions.len() - 1
                })
            };
            successors.push(game.legal_moves(&position).into_iter().map(number).collect());
        }
        Network { game, positions, successors }
    }

    /// For each position, whether `player` can force the game to end with a score of at least
    /// `least`.
    pub fn forces(&self, player: Player, least: Score) -> Vec<bool> {
        let mut forced = vec![false; self.positions.len()];
        loop {
            let mut changed = false;
            for (number, position) in self.positions.iter().enumerate().rev() {
                let mut options = self.successors[number].iter().map(|&next| forced[next]);
                let now = match self.game.score(position) {
                    Some(score) => player.view(score) >= least,
                    None if self.game.turn(position) == player => options.any(|forced| forced),
                    None => options.all(|forced| forced),
                };
                changed |= std::mem::replace(&mut forced[number], now) != now;
            }
            if !changed {
                return forced;
            }
        }
    }
}
