//! Moves as numbers for any rules, by the interpreter; and candidates for unmoves, where the moves that
//! keep the forces only take one piece from cell to cell.

use zermelo_core::simd::Simd;
use zermelo_core::{Game as _, Moves, Place, Target};

use super::changes::prey_of;
use super::domains::{cells_in, is_plain, only_takes};
use super::ranks::Board;
use super::scheme::{Block, Purpose, Scheme};
use super::stock::{Game, Stock, TYPES};
use crate::mask::members;
use crate::phrases::{EMPTY, ENEMY};
use crate::position::{Ending, NOWHERE, PLAYERS, Position};
use crate::rules::{Action, Again, Chains, MoveRule, Sequel};

impl Scheme {
    /// The position of a board, with its ending.
    pub fn whole_position(&self, stock: &Stock, board: &Board) -> Option<Position<u128>> {
        let at = self.position(stock, board)?;
        Some(Position { ending: self.game.ending_as_set_up(&at), ..at })
    }

    /// Whether a board is a position that gets a number.
    pub fn is_numbered(&self, block: &Block, board: &Board) -> bool {
        self.whole_position(&self.stocks[block.stock as usize], board).is_some_and(|at| {
            let goes_on = at.ending == Ending::None;
            (goes_on || self.purpose != Purpose::Tablebase)
                && (at.chain == NOWHERE || goes_on && self.game.can_go_on(&at))
        })
    }

    /// The mover's score in a position with no move.
    pub fn leaf_score(&self, at: &Position<u128>) -> i8 {
        at.turn.view(self.game.score(at).unwrap_or(0)) as i8
    }

    #[inline(always)]
    pub fn interpret<S: Simd>(&self, simd: S, block: &Block, board: &Board, out: &mut Moves) {
        let (game, stock) = (&self.game, &self.stocks[block.stock as usize]);
        let is_tablebase = self.purpose == Purpose::Tablebase;
        let at = if is_tablebase {
            self.position(stock, board)
        } else {
            self.whole_position(stock, board)
        };
        let (at, before) = (at.unwrap_or(Position::BLANK), out.targets.len());
        // Most moves lead to the same stock as the move before.
        let mut known = (*stock, block.stock);
        game.for_each_move(&at, |mv| {
            let next = game.play(&at, mv);
            if is_tablebase && next.ending != Ending::None {
                let score = at.turn.view(game.score(&next).unwrap_or(0));
                return out.targets.push(Target::End(score as i8));
            }
            let place = simd.run(
                #[inline(always)]
                || {
                    let stock = game.stock_of(&next);
                    if stock != known.0 {
                        known = (stock, *self.places.get(&stock)?);
                    }
                    self.place(simd, known.1, &self.board_of(&next))
                },
            );
            let target = if next.turn == at.turn { Target::Mover } else { Target::Opponent };
            out.targets.push(place.map_or(Target::Outside, target));
        });
        let score = if out.targets.len() == before { self.leaf_score(&at) } else { 0 };
        out.ends.push((out.targets.len() as u32, score));
    }
}

/// Where a piece may have come from.
pub struct Origins {
    /// For each type, and each cell.
    cells: [Vec<u64>; TYPES],
    /// Whether a player may pass.
    passes: bool,
}

impl Origins {
    /// There are none if a move may keep the forces in any other way than by a pass or a piece's journey.
    pub fn new(game: &Game) -> Option<Origins> {
        let is_simple = |rule: &MoveRule<u128>| {
            is_plain(rule)
                && rule.action != Action::Give
                && (rule.onto == EMPTY || !rule.action.places())
                && rule.sequel == Sequel::default()
                && matches!(rule.again, Again::Never | Again::AfterCapture)
        };
        let is_simple = game.move_rules().all(is_simple)
            && game.capture_rules().all(|rule| only_takes(rule) && prey_of(rule) & !ENEMY == 0)
            && game.sides.iter().all(|side| side.chains != Chains::Optional)
            && !(game.layout.swaps || game.layout.last);
        let mut cells: [Vec<u64>; TYPES] =
            std::array::from_fn(|_| vec![0; game.layout.cells as usize]);
        for (player, side) in PLAYERS.into_iter().zip(&game.sides).filter(|_| is_simple) {
            for (rule, from) in
                side.moves.iter().flat_map(|it| game.board.cells().map(move |from| (it, from)))
            {
                for kind in members(game.existing(rule.kinds)) {
                    let origins = &mut cells[game.new_type(player, kind)];
                    cells_in(game.range(rule, from.into())).for_each(|to| origins[to] |= 1 << from);
                }
            }
        }
        let passes = game.sides.iter().any(|side| side.passes_when_stuck)
            || game.move_rules().any(|rule| rule.action == Action::Pass);
        is_simple.then_some(Origins { cells, passes })
    }

    /// Adds the numbers of the positions that may have a move to a board, and have its forces.
    #[inline(always)]
    pub fn unmoves<S: Simd>(
        &self,
        simd: S,
        scheme: &Scheme,
        block: &Block,
        mut board: Board,
        out: &mut Vec<u64>,
    ) {
        let (game, stock) = (&scheme.game, &scheme.stocks[block.stock as usize]);
        let earlier = scheme.places.get(&Stock { turn: !stock.turn, ..*stock });
        let Some(&earlier) = earlier.filter(|_| !stock.in_chain) else { return };
        // A clock has gone up by one, or has stopped.
        let [moves, quiet] = [0, 1].map(|clock| {
            let (now, limit) = (board.clocks[clock], game.layout.clocks[clock]);
            now.saturating_sub(1)..now + u16::from(now == limit)
        });
        let occupied = board.sets.iter().fold(0, |all, set| all | set);
        for clocks in moves.flat_map(|moves| quiet.clone().map(move |quiet| [moves, quiet])) {
            board.clocks = clocks;
            if self.passes {
                out.extend(scheme.place(simd, earlier, &board).map(Place::number));
            }
            for ty in (!stock.turn as usize..2 * game.kinds.len()).step_by(2) {
                let set = board.sets[ty];
                let free = !if game.layout.levels == 1 { occupied } else { set };
                for to in cells_in(set) {
                    for from in cells_in(self.cells[ty][to] & free) {
                        board.sets[ty] = set ^ 1 << to ^ 1 << from;
                        out.extend(scheme.place(simd, earlier, &board).map(Place::number));
                    }
                }
                board.sets[ty] = set;
            }
        }
    }
}
