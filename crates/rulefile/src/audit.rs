//! Which of a file's rules fire in play, and whether its symmetries hold there.

use zermelo_core::{Fault, Game, Key as _, Notation};

use crate::play::SWAP;
use crate::position::{Ending, Key, Position};
use crate::rules::RuleGame;

/// What a game's rules have done in the positions that it has been shown.
pub struct Audit<'a> {
    game: &'a RuleGame,
    fired: Vec<bool>,
}

impl<'a> Audit<'a> {
    /// An audit that has seen nothing.
    pub fn new(game: &'a RuleGame) -> Audit<'a> {
        Audit { game, fired: vec![false; game.labels.len()] }
    }

    /// OrderingScratch the rules that fire in any move from the position with this key.
    pub fn see(&mut self, key: &[u64]) {
        let (game, at) = (self.game, self.game.unpack(&Key::from_words(key)));
        let side = game.side(&at, at.turn);
        self.see_end(&at);
        game.for_each_move(&at, |mv| {
            self.see_end(&game.play(&at, mv));
            if mv.rule < SWAP {
                let effects = game.apply(&mut { at }, mv);
                let captures = side.captures.iter().enumerate();
                let captures = captures.filter(|(index, _)| effects.captures >> index & 1 == 1);
                let promotion = effects.promotion.map(|n| side.promotions[usize::from(n)].id);
                let rules = captures.map(|(_, rule)| rule.id).chain(promotion);
                rules
                    .chain([side.moves[usize::from(mv.rule)].id])
                    .for_each(|id| self.fired[id] = true);
            }
        });
    }

    fn see_end(&mut self, at: &Position) {
        let game = self.game;
        if game.score(at).is_none() {
            return;
        }
        let goal = game.goal_met(None, at, !at.turn).map(|(goal, _)| goal.id);
        let verdict =
            game.verdict(at).filter(|_| matches!(at.ending, Ending::None | Ending::Counted));
        goal.into_iter().chain(verdict.map(|(id, _)| id)).for_each(|id| self.fired[id] = true);
    }

    /// Checks that each symmetry keeps the score and the moves of the position with this key.
    pub fn check_symmetries(&self, key: &[u64]) -> Result<(), Fault> {
        let (game, at) = (self.game, self.game.unpack(&Key::from_words(key)));
        // A swap may mirror the board, so the positions after moves are compared as classes.
        let sequels = |at: &Position| {
            let mut keys = Vec::new();
            game.for_each_move(at, |mv| keys.push(game.key(&game.canonical(&game.play(at, mv)))));
            keys.sort_unstable();
            (game.score(at), keys)
        };
        let expected = sequels(&at);
        match (1..game.symmetries()).find(|&n| sequels(&game.transform(&at, n)) != expected) {
            Some(n) => Err(Fault(format!("symmetry {n} fails at {}", game.write_position(&at)))),
            None => Ok(()),
        }
    }

    /// The line and the words of each warning, in the order of the file.
    pub fn warnings(&self) -> Vec<(usize, String)> {
        let labels = self.game.labels.iter().zip(&self.fired);
        let silent = labels.filter(|(label, fired)| !**fired && !label.complaint.is_empty());
        let silent =
            silent.map(|(label, _)| (label.line, format!("{} {}", label.subject, label.complaint)));
        let unused = self.game.unused.iter().map(|(line, name)| {
            (*line, format!("the parameter {name} is never used; write \"${name}\" where it goes"))
        });
        crate::board::tidy(silent.chain(unused).collect())
    }
}
