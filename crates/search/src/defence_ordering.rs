//! Chooses the defence of a fortress by looking ahead. No result rests on the choice, only the cost.

use zermelo_core::{EVALUATION_LIMIT, EVALUATION_UNIT, INFINITY, Knowledge, Player, Value, hash};

use crate::limits::first_moves;

/// No more moves of a position than this are looked at.
pub const MAX_WIDTH: usize = 16;

const MAX_DEPTH: u32 = 32;
const MAX_MEMOS: usize = 1 << 16;

/// The clock is not read during a choice, so none has a greater reach.
const MAX_REACH: u64 = 1 << 17;

/// What a look found. Two positions with one hash share it, which can only mislead the choice.
#[derive(Clone, Copy, Default)]
struct Memo {
    hash: u64,
    depth: u32,
    lower: i32,
    upper: i32,
    best: usize,
}

pub struct DefenceOrdering<'a, G: Knowledge> {
    game: &'a G,
    attacker: Player,
    target: Value,
    /// A choice looks two plies further each time, until it has entered this many positions.
    reach: u64,
    /// A look is dropped if it takes `entered` past this.
    limit: u64,
    memos: Vec<Memo>,
    /// The moves of each position on the path.
    moves: Vec<G::Move>,
    pub entered: u64,
}

impl<'a, G: Knowledge> DefenceOrdering<'a, G> {
    pub fn new(game: &'a G, attacker: Player, target: Value, reach: u64, bytes: usize) -> Self {
        let most_memos = MAX_MEMOS.min(bytes / size_of::<Memo>());
        let memos = vec![Memo::default(); (reach as usize).min(most_memos).max(1)];
        let reach = reach.min(MAX_REACH);
        DefenceOrdering {
            game,
            attacker,
            target,
            reach,
            limit: 0,
            memos,
            moves: Vec::new(),
            entered: 0,
        }
    }

    /// The index of the position that looks to leave least to prove. Each comes with the relief of
    /// having met it, in hundredths of a point.
    pub fn choose(&mut self, options: impl Iterator<Item = (G::Position, i32)>) -> usize {
        let rate = |(index, (position, mut relief))| {
            first_moves(self.game, &position, MAX_WIDTH, |_| relief -= 1);
            (0, index, position, relief * EVALUATION_UNIT / 100)
        };
        let mut options: Vec<_> = options.enumerate().map(rate).collect();
        let enough = self.entered + self.reach;
        self.limit = u64::MAX;
        for depth in (2..=MAX_DEPTH).step_by(2) {
            let mut least = INFINITY;
            for (burden, _, position, relief) in &mut options {
                let beta = least.saturating_add((*relief).max(0)).min(INFINITY);
                let danger = self.danger(position, depth, -INFINITY, beta);
                // To have met a position is no comfort if it looks lost.
                let is_calm = danger < EVALUATION_UNIT / 10;
                *burden = danger.saturating_sub(if is_calm { *relief } else { (*relief).min(0) });
                least = least.min(*burden);
            }
            if self.entered > self.limit {
                break;
            }
            self.limit = enough + 3 * self.reach;
            options.sort_by_key(|&(burden, ..)| burden);
            if self.entered >= enough || least.saturating_abs() > EVALUATION_LIMIT / 2 {
                break;
            }
        }
        options[0].1
    }

    /// How good a position looks for the attacker, `depth` plies on. The sooner the defender can
    /// force a safe leaf, the worse.
    fn danger(&mut self, position: &G::Position, depth: u32, alpha: i32, beta: i32) -> i32 {
        let game = self.game;
        let side = if game.turn(position) == self.attacker { 1 } else { -1 };
        self.entered += 1;
        match game.final_value(position) {
            Some(value) if side * value >= self.target => return EVALUATION_LIMIT,
            Some(_) => return -EVALUATION_LIMIT - EVALUATION_UNIT * depth as i32,
            None if depth == 0 => return side * game.evaluate(position).units(),
            None => {}
        }
        let hash = hash(game.key(position).as_ref());
        let slot = hash as usize % self.memos.len();
        let memo = Some(self.memos[slot]).filter(|memo| memo.hash == hash);
        match memo.filter(|memo| memo.depth == depth) {
            Some(Memo { lower, upper, .. }) if lower >= beta || lower == upper => return lower,
            Some(Memo { upper, .. }) if upper <= alpha => return upper,
            _ => {}
        }

        let first = self.moves.len();
        first_moves(game, position, MAX_WIDTH, |mv| self.moves.push(mv));
        let count = self.moves.len() - first;
        let hint = memo.map(|memo| memo.best).filter(|&best| best < count);
        let (mut found, mut best) = (-side * INFINITY, 0);
        for index in hint.into_iter().chain((0..count).filter(|&index| Some(index) != hint)) {
            let (alpha, beta) =
                if side > 0 { (alpha.max(found), beta) } else { (alpha, beta.min(found)) };
            if alpha >= beta || self.entered > self.limit {
                break;
            }
            let next = game.play(position, self.moves[first + index]);
            let danger = self.danger(&next, depth - 1, alpha, beta);
            if side * danger > side * found {
                (found, best) = (danger, index);
            }
        }
        self.moves.truncate(first);
        let lower = if found > alpha { found } else { -INFINITY };
        let upper = if found < beta { found } else { INFINITY };
        if self.entered <= self.limit {
            self.memos[slot] = Memo { hash, depth, lower, upper, best };
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::Game;

    use super::*;
    use crate::web::Web;

    /// The danger from the first player, by plain minimax.
    fn plain(web: &Web, at: usize, depth: u32) -> i32 {
        match web.score(&at) {
            Some(score) if score > 0 => return EVALUATION_LIMIT,
            Some(_) => return -EVALUATION_LIMIT - EVALUATION_UNIT * depth as i32,
            None if depth == 0 => return 0,
            None => {}
        }
        let mut after = Vec::new();
        first_moves(web, &at, MAX_WIDTH, |next| after.push(plain(web, next, depth - 1)));
        after.sort_unstable();
        if web.turn(&at) == Player::First { after[after.len() - 1] } else { after[0] }
    }

    #[test]
    fn a_look_equals_plain_minimax_with_any_number_of_memos() {
        for seed in 0..200 {
            let web = Web::random(seed, 40, 1, true);
            let mut ordering = DefenceOrdering::new(&web, Player::First, 1, seed % 50, 1 << 20);
            ordering.limit = u64::MAX;
            for (at, depth) in (0..40).flat_map(|at| [(at, 2), (at, 5)]) {
                let found = ordering.danger(&at, depth, -INFINITY, INFINITY);
                assert_eq!(found, plain(&web, at, depth), "seed {seed}, position {at}");
            }
        }
    }
}
