//! Cuts a life-and-death problem out of a board: the points in play, and the walls round them.

use crate::{Board, Colour, Point, Points, benson};

/// An empty area of this many points, beyond the group's reach, is the outside.
const OPEN_SPACE: usize = 7;

/// Says whether a chain can't be captured, given the points round the group.
pub(crate) type Judge<'a> = &'a dyn Fn(Colour, Points, Points) -> bool;

/// What a proof takes for granted.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// A stone of the chain whose life is in question.
    pub target: Point,
    /// Its colour.
    pub defender: Colour,
    /// That chain and the friends near it.
    pub group: Points,
    /// The points in play, with the stones that can be captured.
    pub free: Points,
    /// The stones that can't, and the empty points next to the frame, which count as such stones.
    pub walls: [Points; 2],
}

impl Frame {
    /// Frames the chain on a point, if there is one. Stones that are `safe` are walls, and so are
    /// those that face the outside.
    pub fn around(board: &Board, target: Point, safe: Points) -> Option<Frame> {
        Frame::judged(board, target, safe, None)
    }

    /// A frame of the given points. The chains that reach or touch it from outside are walls.
    pub fn within(board: &Board, target: Point, points: Points, safe: Points) -> Option<Frame> {
        let (defender, chain) = (board.at(target)?, board.chains_at(target.into()));
        let safe = board.chains_at(board.around(points | chain) | safe) - chain;
        let free = (points | chain) - safe;
        Some(Frame::walled(board, target, defender, free & board.stones[defender], free))
    }

    /// The frame of the group that looks the most shut in.
    pub fn likeliest(board: &Board, safe: Points) -> Option<Frame> {
        let alive = Colour::BOTH.map(|side| benson::alive(board, side, safe));
        let chains = Colour::BOTH.map(|side| board.stones[side] - alive[side]);
        let chains = if chains == [Points::NONE; 2] { board.stones } else { chains };
        let chains = chains.into_iter().flat_map(Points::parts);
        chains.filter_map(|chain| Frame::around(board, chain.first()?, safe)).max_by_key(|frame| {
            let lead = frame.group.len() as isize - frame.gaps(board).len() as isize;
            let room = (frame.free & board.empty()).len() as isize;
            (2 * lead - room, board.chains_at(frame.target.into()).len())
        })
    }

    /// The empty points that count as walls.
    pub fn gaps(&self, board: &Board) -> Points {
        (self.walls[0] | self.walls[1]) & board.empty()
    }

    pub(crate) fn judged(
        board: &Board,
        target: Point,
        safe: Points,
        judge: Option<Judge>,
    ) -> Option<Frame> {
        let defender = board.at(target)?;
        let (group, near) = reach(board, target, defender, safe, judge);
        let is_outside = |&space: &Points| {
            space.len() >= OPEN_SPACE && space.grown().meets(board.stones[!defender])
        };
        let outside: Points = (board.empty() - near).parts().filter(is_outside).collect();
        let mut walls: Points =
            Colour::BOTH.into_iter().map(|side| benson::alive(board, side, safe)).collect();
        let mut free = near;
        loop {
            let edge = board.around(free) - outside - walls;
            let Some(point) = edge.first() else { break };
            let Some(colour) = board.at(point) else {
                free |= (board.empty() - outside).joined_to(point.into());
                continue;
            };
            let chain = board.chains_at(point.into());
            let liberties = board.liberties(chain);
            let is_wall = match (judge, (liberties & outside).len()) {
                (Some(judge), _) => judge(colour, chain, near),
                (None, outer) if colour == defender => {
                    outer >= 3 && chain.grown().meets(free & board.stones[!defender])
                }
                (None, outer) => outer >= 2 || outer == 1 && liberties.len() >= 4,
            };
            if is_wall {
                walls |= chain;
            } else {
                free |= chain | liberties;
            }
        }
        Some(Frame::walled(board, target, defender, group, free))
    }

    /// A gap is the attacker's, unless only the defender's walls touch it.
    fn walled(
        board: &Board,
        target: Point,
        defender: Colour,
        group: Points,
        free: Points,
    ) -> Frame {
        let edge = board.around(free);
        let mut walls = board.stones.map(|stones| stones.joined_to(edge));
        let gaps = edge & board.empty();
        let friendly = (gaps & walls[defender].grown()) - walls[!defender].grown();
        walls[defender] |= friendly;
        walls[!defender] |= gaps - friendly;
        Frame { target, defender, group, free, walls }
    }
}

/// The target's group, and that with the empty points within two moves, or three along the edge.
fn reach(
    board: &Board,
    target: Point,
    defender: Colour,
    safe: Points,
    judge: Option<Judge>,
) -> (Points, Points) {
    let mut group = board.chains_at(target.into());
    let own = board.stones[defender] - board.chains_at(safe);
    loop {
        let first = board.liberties(group);
        let second = board.liberties(first);
        let near = group | first | second;
        let joins = |&chain: &Points| {
            chain.grown().meets(first) || !judge.is_some_and(|judge| judge(defender, chain, near))
        };
        let more: Points = (own.joined_to(near.grown()) - group).parts().filter(joins).collect();
        if more.is_empty() {
            let on_edge = |&point: &Point| board.around(point.into()).len() < 4;
            return (group, near | board.liberties(second).iter().filter(on_edge).collect());
        }
        group |= more;
    }
}
