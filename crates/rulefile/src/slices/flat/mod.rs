//! Moves and exact unmoves from flat tables, for plain rules: pieces that are placed, that step, slide or
//! fly, take by landing and promote; or one kind that shifts. `tables` compiles them, and `links` has what
//! depends on the stock.

mod links;
mod tables;

use std::sync::OnceLock;

use zermelo_core::simd::Simd;
use zermelo_core::{Glance, Moves, Place, Player, Target};

use super::domains::cells_in;
use super::ranks::Board;
use super::scheme::{Block, Purpose, Scheme};
use super::stock::{KINDS, TYPES, type_of};
use crate::rules::Both;
use links::{Links, NO_VICTIM};
use tables::{Goal, Side};

pub struct Flat {
    sides: [Side; 2],
    /// X's and O's goals that are tested after a move, and then those that are tested at their turns.
    goals: [Vec<Goal>; 4],
    both: Both,
    kinds: u8,
    /// For each stock, the goals whose conditions hold, a bit for each: X's, O's and the mover's at its turn.
    armed: Vec<[u32; 3]>,
    links: Vec<OnceLock<Box<Links>>>,
    /// Whether the pieces alone can end the game, so that some [`Links::prizes`] may exist.
    pub has_prizes: bool,
}

impl Flat {
    /// The first player's score, if a goal ends the game on a board of a stock with this `turn`.
    #[inline(always)]
    fn ending(&self, board: &Board, stock: u32, turn: Player) -> Option<i8> {
        let armed = self.armed.get(stock as usize)?;
        let first = if self.both == Both::Opponent { turn } else { !turn };
        let [a, b] = [first as usize, !first as usize];
        let met = tables::first_met(&self.goals[a], armed[a], board);
        if met.is_some() && self.both != Both::Draw {
            return met;
        }
        match (met, tables::first_met(&self.goals[b], armed[b], board)) {
            (Some(one), Some(other)) if one == -other => Some(0),
            (None, None) => tables::first_met(&self.goals[2 + turn as usize], armed[2], board),
            (one, other) => one.or(other),
        }
    }

    #[inline(always)]
    fn pieces(&self, board: &Board, player: Player) -> u64 {
        (0..self.kinds).fold(0, |all, kind| all | board.sets[type_of(player as usize, kind)])
    }

    /// Shows the board and the stock after each move that ends on one of the cells `onto`.
    #[inline(always)]
    fn each_move(
        &self,
        (links, turn): (&Links, Player),
        board: &mut Board,
        onto: u64,
        mut visit: impl FnMut(&Board, u32),
    ) {
        let (mover, side) = (turn as usize, &self.sides[turn as usize]);
        let (own, enemy) = (self.pieces(board, turn), self.pieces(board, !turn));
        let (occupied, before) = (own | enemy, [board.sets[0], board.sets[1]]);
        let shifters = own & side.shifts_own | !occupied & side.shifts_empty;
        for shift in side.shifts.iter().filter(|it| it.from & shifters != 0 && it.to & onto != 0) {
            [board.sets[0], board.sets[1]] = before.map(|set| shift.forward(set));
            board.sets[mover] |= shift.to;
            visit(
                board,
                if shift.from & own == 0 { links.grown } else { links.after[0][NO_VICTIM][0] },
            );
        }
        [board.sets[0], board.sets[1]] = before;

        for (kind, piece) in (0..).zip(&side.pieces) {
            let (ty, after) = (type_of(mover, kind), &links.after[usize::from(kind) % KINDS]);
            let set = board.sets[ty];
            if let Some(placed) = links.placed[usize::from(kind) % KINDS] {
                for to in cells_in(piece.drops & !occupied & onto) {
                    board.sets[ty] = set | 1 << to;
                    visit(board, placed);
                }
            }
            for from in cells_in(set & piece.travellers) {
                let [quiet, taking] = piece.forward.reach(from, occupied);
                board.sets[ty] = set ^ 1 << from;
                for to in cells_in((quiet & !occupied | taking & enemy) & onto).map(|to| 1u64 << to)
                {
                    let promotes = piece.promotes & to != 0;
                    let ends = if promotes { type_of(mover, piece.becomes) } else { ty };
                    let mut victim = NO_VICTIM;
                    if enemy & to != 0 {
                        let holds = |&kind: &u8| board.sets[type_of(1 - mover, kind)] & to != 0;
                        victim = (0..self.kinds).find(holds).map_or(NO_VICTIM, usize::from);
                    }
                    let (prey, lost) = (type_of(1 - mover, victim as u8), enemy & to);
                    board.sets[ends] ^= to;
                    board.sets[prey] ^= lost;
                    visit(board, after[victim][usize::from(promotes)]);
                    board.sets[ends] ^= to;
                    board.sets[prey] ^= lost;
                }
            }
            board.sets[ty] = set;
        }
    }

    #[inline(always)]
    fn links(&self, scheme: &Scheme, block: &Block) -> (&Links, Player) {
        let stock = block.stock as usize;
        (
            self.links[stock].get_or_init(|| Links::new(self, scheme, block)),
            scheme.stocks[stock].turn,
        )
    }

    #[inline(always)]
    pub fn glance(&self, scheme: &Scheme, block: &Block, mut board: Board) -> Glance {
        let (links, turn) = self.links(scheme, block);
        if scheme.purpose != Purpose::Tablebase {
            return Glance::Open;
        } else if self.ending(&board, block.stock, turn).is_some() {
            return Glance::Nothing;
        }
        let (prizes, mut wins) =
            (links.prizes.iter().fold(0, |all, &ty| all | board.sets[ty % TYPES]), false);
        if prizes != 0 {
            self.each_move(
                (links, turn),
                &mut board,
                prizes,
                #[inline(always)]
                |board, stock| wins |= self.ending(board, stock, !turn) == Some(turn.view(1)),
            );
        }
        if wins { Glance::WinsAtOnce } else { Glance::Open }
    }

    #[inline(always)]
    pub fn moves<S: Simd>(
        &self,
        simd: S,
        scheme: &Scheme,
        block: &Block,
        mut board: Board,
        out: &mut Moves,
    ) {
        let ((links, turn), before) = (self.links(scheme, block), out.targets.len());
        let is_tablebase = scheme.purpose == Purpose::Tablebase;
        if let Some(score) =
            if is_tablebase { None } else { self.ending(&board, block.stock, turn) }
        {
            return out.ends.push((before as u32, turn.view(score)));
        }
        self.each_move(
            (links, turn),
            &mut board,
            u64::MAX,
            #[inline(always)]
            |board, stock| {
                out.targets.push(
                    match if is_tablebase { self.ending(board, stock, !turn) } else { None } {
                        Some(score) => Target::End(turn.view(score)),
                        None => scheme
                            .place(simd, stock, board)
                            .map_or(Target::Outside, Target::Opponent),
                    },
                );
            },
        );
        let mut score = 0;
        if out.targets.len() == before {
            let at = scheme.position(&scheme.stocks[block.stock as usize], &board);
            score = at.map_or(0, |at| scheme.leaf_score(&at));
        }
        out.ends.push((out.targets.len() as u32, score));
    }

    /// Adds the numbers in the same slice that have a move to a board, or would if they were not leaves.
    #[inline(always)]
    pub fn unmoves<S: Simd>(
        &self,
        simd: S,
        scheme: &Scheme,
        block: &Block,
        mut board: Board,
        out: &mut Vec<u64>,
    ) {
        let (links, turn) = self.links(scheme, block);
        let (mover, side) = (!turn as usize, &self.sides[!turn as usize]);
        let occupied = self.pieces(&board, turn) | self.pieces(&board, !turn);
        if let Some(stock) = links.unshifted {
            let mut earlier = board;
            for shift in side.shifts.iter().filter(|it| it.to & board.sets[mover] != 0) {
                [earlier.sets[0], earlier.sets[1]] =
                    [0, 1].map(|ty| shift.backward(board.sets[ty]));
                earlier.sets[mover] |= shift.from;
                out.extend(scheme.place(simd, stock, &earlier).map(Place::number));
            }
        }
        for undo in &links.undos {
            let piece = &side.pieces[usize::from(undo.kind)];
            let (was, is) = (type_of(mover, undo.kind), type_of(mover, undo.became));
            let prey = type_of(1 - mover, undo.victim.unwrap_or(0));
            for to in cells_in(board.sets[is] & undo.arrivals) {
                let lost = u64::from(undo.victim.is_some()) << to;
                board.sets[is] ^= 1 << to;
                board.sets[prey] ^= lost;
                let mut origins = match undo.is_drop {
                    true => 0,
                    false => piece.backward.reach(to, occupied)[usize::from(lost != 0)] & !occupied,
                };
                for _ in 0..origins.count_ones() + u32::from(undo.is_drop) {
                    let from = origins & origins.wrapping_neg();
                    board.sets[was] ^= from;
                    out.extend(scheme.place(simd, undo.stock, &board).map(Place::number));
                    board.sets[was] ^= from;
                    origins ^= from;
                }
                board.sets[is] ^= 1 << to;
                board.sets[prey] ^= lost;
            }
        }
    }
}
