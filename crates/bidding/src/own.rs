//! The game of `own` mode, as a network can track it.
//!
//! A key is a board and then a tag. An open board leads to X's moves and then to O's. A side with
//! no move has one all the same, to a leaf: the same board, tagged with the side that was told.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use zermelo_core::{Fault, Index, Player, Regions, Score};
use zermelo_network::{DynRules, EitherSide, Node};

const SIDES: [Player; 2] = [Player::First, Player::Second];

/// The tag of a board on which nobody has been told to move.
const OPEN: u64 = 0;

#[derive(Clone, Copy)]
pub struct Own<'a> {
    pub rules: &'a dyn DynRules,
    pub sides: &'a dyn EitherSide,
}

pub fn board(key: &[u64]) -> &[u64] {
    &key[..key.len() - 1]
}

fn tagged(board: &[u64], tag: u64) -> Vec<u64> {
    [board, &[tag]].concat()
}

impl Own<'_> {
    /// The key for a position of the ordinary game.
    pub fn key(&self, position: &[u64]) -> Vec<u64> {
        tagged(&self.sides.board_key(position), OPEN)
    }

    /// Shows `visit` the board and the tag of each position that follows if `side` is told to move.
    pub fn told(
        &self,
        key: &[u64],
        side: Player,
        symmetric: bool,
        mut visit: impl FnMut(&[u64], u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let each = &mut |after: &[u64]| visit(after, OPEN);
        match self.sides.side_successors(board(key), side, symmetric, each)? {
            Some(_) => visit(board(key), 1 + side as u64),
            None => Continue(()),
        }
    }

    /// How many of the moves of a position that is not a leaf are X's.
    pub fn first_moves(&self, key: &[u64]) -> u32 {
        let mut count = 0;
        let _ = self.told(key, Player::First, false, |_, _| {
            count += 1;
            Continue(())
        });
        count
    }

    fn score(&self, key: &[u64]) -> Option<Score> {
        let score = |side| self.sides.side_score(board(key), side);
        match key[key.len() - 1] {
            OPEN => score(Player::First).filter(|first| {
                score(Player::Second).is_some_and(|second| second.signum() == first.signum())
            }),
            tag => score(SIDES[tag as usize - 1]),
        }
    }
}

impl DynRules for Own<'_> {
    fn start_key(&self) -> Vec<u64> {
        self.key(&self.rules.start_key())
    }

    fn node(&self, key: &[u64]) -> Node {
        Node { turn: Player::First, score: self.score(key) }
    }

    fn successors(
        &self,
        key: &[u64],
        symmetric: bool,
        most_words: usize,
        next: &mut Vec<u64>,
    ) -> Option<Node> {
        let node = self.node(key);
        for side in SIDES.into_iter().filter(|_| node.score.is_none()) {
            let listed = self.told(key, side, symmetric, |board, tag| {
                next.extend_from_slice(board);
                next.push(tag);
                if next.len() > most_words { Break(()) } else { Continue(()) }
            });
            listed.continue_value()?;
        }
        Some(node)
    }

    fn step_at_random(&self, key: &mut [u64], most_moves: u64, random: &mut Rng) -> u64 {
        let mut next = Vec::new();
        self.successors(key, false, key.len().saturating_mul(most_moves as usize - 1), &mut next);
        if let Some(chosen) = random.choice(next.chunks(key.len())) {
            key.copy_from_slice(chosen);
        }
        (next.len() / key.len()) as u64
    }

    fn class_key(&self, key: &[u64], symmetric: bool) -> Vec<u64> {
        tagged(&self.rules.class_key(board(key), symmetric), key[key.len() - 1])
    }

    fn image_keys(&self, key: &[u64]) -> Vec<Vec<u64>> {
        let images = self.rules.image_keys(board(key));
        images.iter().map(|image| tagged(image, key[key.len() - 1])).collect()
    }

    fn other_turn_key(&self, _key: &[u64]) -> Option<Vec<u64>> {
        None
    }

    /// Without a last word for the turn, if the board reads back without it.
    fn position_text(&self, key: &[u64]) -> String {
        let text = self.rules.position_text(board(key));
        let reads_back =
            |short: &&str| self.sides.read_board_key(short).is_ok_and(|found| found == board(key));
        text.strip_suffix(" X")
            .or(text.strip_suffix(" O"))
            .filter(reads_back)
            .unwrap_or(&text)
            .to_owned()
    }

    /// The name is empty where a side has no move.
    fn move_names(&self, key: &[u64]) -> Vec<String> {
        let of_side = |side| {
            let mut names = self.sides.side_move_names(board(key), side);
            names.resize(names.len().max(1), String::new());
            names
        };
        SIDES.into_iter().filter(|_| self.score(key).is_none()).flat_map(of_side).collect()
    }

    fn can_loop(&self) -> bool {
        self.rules.can_loop()
    }

    fn rough_count(&self, key: &[u64], symmetric: bool) -> Option<f64> {
        self.rules.rough_count(board(key), symmetric)
    }

    fn dense_index(&self) -> Option<Box<dyn Index + '_>> {
        None
    }

    fn score_denominator(&self) -> Option<u64> {
        self.rules.score_denominator()
    }

    fn is_won_by_last_move(&self) -> bool {
        false
    }

    fn as_regions(&self) -> Option<Box<dyn Regions>> {
        None
    }

    fn check_fault(&self) -> Result<(), Fault> {
        self.rules.check_fault()
    }
}
