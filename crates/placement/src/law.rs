//! Play on two sets of cells, one for each side.
//!
//! A side's set is its room: the cells that it may still use. Where groups need liberties, it is
//! the side's stones and the empty cells.

use zermelo_core::Choice;
use zermelo_core::bits::Bits;

use crate::geometry::{Geometry, Graph, Word, flood};
use crate::rules::{Cells, PlacementRules};

/// The rules, apart from the board and the figures.
#[derive(Debug)]
pub struct Law {
    /// `bars[a][b]`: whether a piece of side a's takes the cells beside it from side b's room.
    bars: [[bool; 2]; 2],
    /// The cells of each side's smallest figure.
    smallest: [u32; 2],
    needs_liberties: bool,
    /// Whether both sides have the same rules.
    pub is_fair: bool,
    pub is_impartial: bool,
}

impl Law {
    pub fn new(rules: &PlacementRules) -> Law {
        let [first, second] = &rules.moves;
        let bars = [[first.shuns_own, second.shuns_enemy], [first.shuns_enemy, second.shuns_own]];
        Law {
            bars,
            smallest: [first, second]
                .map(|moves| moves.figures.iter().map(|figure| figure.count()).min().unwrap_or(1)),
            needs_liberties: rules.needs_liberties,
            is_fair: first.figures == second.figures && bars[0] == [bars[1][1], bars[1][0]],
            is_impartial: rules.is_impartial(),
        }
    }

    /// The sets of a board that has these pieces of X's, of O's and of nobody's.
    pub fn sets(&self, rules: &PlacementRules, pieces: [Cells; 3]) -> [Cells; 2] {
        let (graph, filled) = (Graph(rules), pieces[0] | pieces[1] | pieces[2]);
        let mut sets = rules.moves.each_ref().map(|moves| moves.room & !filled);
        if !self.needs_liberties {
            (0..2).for_each(|side| sets = self.after(&graph, sets, side, pieces[side]));
            return sets;
        }
        let breathes = |stones: Cells| {
            flood(graph.beside(sets[0]) & stones, |set| graph.beside(set) & stones) == stones
        };
        // A group that has no liberty stays so, and bars every move.
        if breathes(pieces[0]) && breathes(pieces[1]) {
            [sets[0] | pieces[0], sets[1] | pieces[1]]
        } else {
            [0; 2]
        }
    }

    /// Roughly how much play there is. The search for nimbers tries the smallest first, and does
    /// best if moves count as well as cells.
    #[inline(always)]
    fn size<G: Geometry>(&self, geometry: &G, [first, second]: [G::Set; 2]) -> u32 {
        match () {
            _ if self.needs_liberties => (first & second).count(),
            _ if self.is_impartial => first.count() + geometry.count(0, first),
            _ => (first | second).count(),
        }
    }

    /// The cells on which a side may put a piece.
    #[inline(always)]
    fn room<G: Geometry>(&self, geometry: &G, sets: [G::Set; 2], side: usize) -> G::Set {
        if self.needs_liberties { lawful_points(geometry, sets)[side] } else { sets[side] }
    }

    #[inline(always)]
    fn after<G: Geometry>(
        &self,
        geometry: &G,
        mut sets: [G::Set; 2],
        side: usize,
        figure: G::Set,
    ) -> [G::Set; 2] {
        if self.needs_liberties {
            sets[1 - side] &= !figure;
            return sets;
        }
        let around =
            if self.bars[side] == [false; 2] { figure } else { figure | geometry.beside(figure) };
        [0, 1].map(|other| sets[other] & !if self.bars[side][other] { around } else { figure })
    }

    #[inline(always)]
    pub fn play<G: Geometry>(
        &self,
        geometry: &G,
        sets: [G::Set; 2],
        side: usize,
        choice: u32,
    ) -> [G::Set; 2] {
        self.after(geometry, sets, side, geometry.figure(side, choice))
    }

    /// A move promises more if it leaves the opponent fewer moves, and the mover more of his own.
    pub fn choices<G: Geometry>(
        &self,
        geometry: &G,
        sets: [G::Set; 2],
        side: usize,
        choices: &mut Vec<Choice>,
    ) {
        geometry.figures(side, self.room(geometry, sets, side), |id, figure| {
            if self.is_impartial {
                return choices.push(Choice { id, promise: 0 });
            }
            let after = self.after(geometry, sets, side, figure);
            let rooms = if self.needs_liberties { lawful_points(geometry, after) } else { after };
            let moves = |side: usize| geometry.count(side, rooms[side]) as i32;
            choices.push(Choice { id, promise: moves(side) - moves(1 - side) });
        });
    }

    /// Shows `visit` each independent part in which there may be a move, and its size.
    #[inline(always)]
    pub fn split<G: Geometry>(
        &self,
        geometry: &G,
        sets: [G::Set; 2],
        mut visit: impl FnMut([G::Set; 2], u32),
    ) {
        let sets = match () {
            _ if self.needs_liberties => sets,
            _ if self.is_impartial => [geometry.cover(0, sets[0]); 2],
            _ => [0, 1].map(|side| geometry.cover(side, sets[side])),
        };
        let mut rest = sets[0] | sets[1];
        while rest.any() {
            let part = match self.is_impartial && !self.bars[0][0] {
                true => flood(rest.lowest(), |set| geometry.mates(0, set) & rest),
                false => flood(rest.lowest(), |set| self.linked(geometry, sets, set)),
            };
            rest = rest ^ part;
            let part = sets.map(|set| set & part);
            visit(part, self.size(geometry, part));
        }
    }

    /// Whether the second player wins a part of an impartial game, by answering each move with its
    /// image under a half turn.
    #[inline(always)]
    pub fn is_mirrored<G: Geometry>(&self, geometry: &G, [room, _]: [G::Set; 2]) -> bool {
        self.is_impartial
            && !self.bars[0][0]
            && room.reversed_within(room) == room
            && has_an_answer_to_each_move(geometry, room)
    }

    /// The cells whose fate is tied to that of one in `set`.
    #[inline(always)]
    fn linked<G: Geometry>(&self, geometry: &G, sets: [G::Set; 2], set: G::Set) -> G::Set {
        let clash = self.bars[0][1] || self.bars[1][0];
        let of_side = |side: usize| {
            let (own, none) = (set & sets[side], G::Set::NONE);
            let kin = if self.needs_liberties || self.bars[side][side] { sets[side] } else { none };
            let reach = kin | if clash { sets[1 - side] } else { none };
            geometry.mates(side, own) & sets[side] | geometry.beside(own) & reach
        };
        of_side(0) | of_side(1)
    }

    /// Moves that the opponent can't take away, less the most that he could make.
    pub fn floor<G: Geometry>(&self, geometry: &G, sets: [G::Set; 2], side: usize) -> i32 {
        if self.needs_liberties {
            // A point that is barred stays barred.
            return -(lawful_points(geometry, sets)[1 - side].count() as i32);
        }
        let (theirs, mut reserved) = (sets[1 - side], 0);
        let mut safe = self.after(geometry, sets, 1 - side, theirs)[side];
        geometry.figures(side, safe, |_, figure| {
            if !(figure & !safe).any() {
                safe = self.after(geometry, [safe; 2], side, figure)[side];
                reserved += 1;
            }
        });
        reserved - (theirs.count() / self.smallest[1 - side]) as i32
    }
}

fn has_an_answer_to_each_move<G: Geometry>(geometry: &G, room: G::Set) -> bool {
    let mut answered = true;
    geometry.figures(0, room, |_, figure| {
        let (image, mut is_figure) = (figure.reversed_within(room), false);
        geometry.figures(0, image, |_, answer| is_figure |= answer == image);
        answered &= is_figure && !(image & figure).any();
    });
    answered
}

/// For each side, the points on which a stone takes no group's last liberty, and has one itself.
fn lawful_points<G: Geometry>(geometry: &G, sets: [G::Set; 2]) -> [G::Set; 2] {
    let empty = sets[0] & sets[1];
    let (mut breathing, mut capturing) = ([geometry.beside(empty); 2], [G::Set::NONE; 2]);
    for side in 0..2 {
        let mut stones = sets[side] & !empty;
        while stones.any() {
            let group = flood(stones.lowest(), |set| geometry.beside(set) & stones);
            let liberties = geometry.beside(group) & empty;
            stones = stones ^ group;
            if liberties == liberties.lowest() {
                capturing[1 - side] |= liberties;
            } else {
                breathing[side] |= liberties;
            }
        }
    }
    [0, 1].map(|side| empty & breathing[side] & !capturing[side])
}
