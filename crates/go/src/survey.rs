//! What can be told of a board without search: which stones are lost, which chains are sound,
//! and how far each side is from each point.

use std::ops::RangeInclusive;

use crate::life::Frame;
use crate::playout::Ownership;
use crate::{Board, Colour, Point, Points};

/// A chain is presumed dead, or alive, when its share in the playouts passes this.
const SURE: f32 = 0.4;

/// A range takes a point to be one side's when its share passes this.
const ALL_BUT_SURE: f32 = 0.9;

/// The least share of a point of solid territory.
const SOLID: f32 = 0.5;

/// Solid territory has a point whose share is nearly that of its walls, and at least `CORE`.
const NEARLY_AS_SURE: f32 = 0.15;
const CORE: f32 = 0.75;

/// The least mean share of an area that one side has closed. Random invaders often live in a wide
/// one, so this is low.
const CLOSED: f32 = 0.25;

/// The most points through which a closed area may be entered.
const MAX_GAP: usize = 6;

/// The fewest stones that shut an invader in.
const LONG_WALL: usize = 10;

/// The furthest that an intrusion is followed.
const FURTHEST: usize = 6;

pub struct Survey {
    pub board: Board,
    /// Stones presumed dead.
    pub dead: Points,
    /// Stones presumed alive, though they may still need to connect.
    pub alive: Points,
    /// The empty points and dead stones that each side is likely to own.
    held: [Points; 2],
    /// For each side and each `n`, the points that it can reach in `n` moves.
    reach: [[Points; FURTHEST + 1]; 2],
    ownership: Ownership,
}

impl Survey {
    /// `lifted` is where each side has taken off stones that the user called dead.
    pub fn new(board: &Board, safe: Points, lifted: [Points; 2]) -> Survey {
        let ownership = Ownership::of(board, safe);
        let (mut dead, mut alive) = (Points::NONE, safe);
        for colour in Colour::BOTH {
            for chain in (board.stones[colour] - safe).parts() {
                match ownership.share(colour, chain) {
                    share if share > SURE => alive |= chain,
                    share if share < -SURE => dead |= chain,
                    _ => {}
                }
            }
        }
        // Random play lets loose stones live too often inside a long wall.
        for owner in Colour::BOTH {
            let walls = alive & board.stones[owner];
            for area in (board.all - walls).parts() {
                let invaders = area & board.stones[!owner];
                let is_shut_in = board.around(area).len() >= LONG_WALL.max(2 * invaders.len());
                if is_shut_in && !invaders.meets(alive) && ownership.share(owner, invaders) > 0.0 {
                    dead |= invaders;
                }
            }
        }
        let reach = Colour::BOTH.map(|colour| {
            let (own, mut reached) = (board.stones[colour], board.stones[colour] - dead);
            std::array::from_fn(|_| {
                let so_far = reached;
                reached |= board.liberties(reached);
                reached |= own.joined_to(reached.grown());
                so_far
            })
        });
        let mut survey =
            Survey { board: *board, dead, alive, held: [Points::NONE; 2], reach, ownership };
        survey.held = Colour::BOTH.map(|owner| survey.held_by(owner, lifted[owner]));
        survey
    }

    fn held_by(&self, owner: Colour, lifted: Points) -> Points {
        let (board, share) = (&self.board, |points| self.ownership.share(owner, points));
        let (walls, dead) = (self.alive & board.stones[owner], self.dead & board.stones[!owner]);
        let open = board.empty() | dead;
        let is_solid = |&area: &Points| {
            let least = share(board.around(area) & board.stones[owner]) - NEARLY_AS_SURE;
            area.iter().any(|at| share(at.into()) > least.max(CORE))
        };
        let likely: Points = open.iter().filter(|&at| share(at.into()) > SOLID).collect();
        let solid: Points = likely.parts().filter(is_solid).collect();
        let is_closed = |&area: &Points| {
            let gaps = board.around(area) - walls;
            gaps.len() <= MAX_GAP
                && (gaps - solid).is_empty()
                && (share(area) > CLOSED || area.meets(lifted))
        };
        solid | dead | (open - self.reach[!owner][3]).parts().filter(is_closed).collect()
    }

    /// Takes back all that was presumed of some points.
    pub fn reopen(&mut self, points: Points) {
        (self.alive, self.dead) = (self.alive - points, self.dead - points);
        self.held = self.held.map(|held| held - points);
    }

    /// A side's share of some points in the playouts, from −1 to 1.
    pub fn share(&self, colour: Colour, points: Points) -> f32 {
        self.ownership.share(colour, points)
    }

    /// Black's likely lead in territory and prisoners on some points; and the least and the most,
    /// if each side gets all of them that are not surely the other's.
    pub fn estimate(&self, points: Points) -> (i64, [i64; 2]) {
        let [black, white] = self.board.stones.map(|stones| (stones & points).len() as i64);
        let area = self.share(Colour::Black, points) * points.len() as f32;
        let likely = area.round() as i64 - black + white;
        let most = |side: Colour| {
            let is_kept = |&at: &Point| self.share(!side, at.into()) > ALL_BUT_SURE;
            let kept = points.iter().filter(is_kept).count();
            i64::from(side.sign()) * (points.len() as i64 - 2 * kept as i64) - black + white
        };
        (likely, [most(Colour::White).min(likely), most(Colour::Black).max(likely)])
    }

    /// A frame round the chain on a point, whose walls are the chains that live without it.
    /// A gap in solid territory is its owner's.
    pub fn frame(&self, target: Point, safe: Points) -> Option<Frame> {
        let judge = |colour, chain, near| self.stands_apart(colour, chain, near);
        let mut frame = Frame::judged(&self.board, target, safe, &judge)?;
        for gap in frame.gaps(&self.board).iter().map(Points::from) {
            let owner = self.favourite(gap);
            if self.share(owner, gap) > SOLID {
                frame.walls[owner] |= gap;
                frame.walls[!owner] -= gap;
            }
        }
        Some(frame)
    }

    /// Whether a living chain has room for two eyes away from the points `near` another group.
    fn stands_apart(&self, owner: Colour, chain: Points, near: Points) -> bool {
        let land = (self.alive & self.board.stones[owner] | self.held[owner]) - near;
        let eyes = land.joined_to(chain) & self.held[owner];
        let liberties = self.board.liberties(chain);
        let can_breathe = liberties.len() + (liberties - near).len() > 2;
        can_breathe && (eyes.len() >= 6 || eyes.parts().count() >= 2)
    }

    /// Whether dead stones are loose ones, with far more room round them than they have closed off.
    pub fn is_stranded(&self, stones: Points) -> bool {
        let area = (self.board.empty() | self.dead).joined_to(stones);
        (area & self.board.empty()).len() >= 3 * stones.len()
    }

    /// Whether some points are a wide space between walls, with no boundary yet drawn across it.
    pub fn is_open_space(&self, points: Points) -> bool {
        let nobodys = (points & self.board.empty()) - self.held[0] - self.held[1];
        let is_wide = |part: Points| part.len() >= 6 && self.board.has_loop(part);
        !points.meets(self.board.occupied() - self.dead) && nobodys.parts().any(is_wide)
    }

    /// The side that the playouts favour on some points.
    pub fn favourite(&self, points: Points) -> Colour {
        if self.ownership.share(Colour::Black, points) < 0.0 {
            Colour::White
        } else {
            Colour::Black
        }
    }

    /// What a side holds that is more than `depth` moves from the opponent. A dead chain that he
    /// can join, and then play on from, is within his reach.
    pub fn beyond(&self, owner: Colour, depth: usize) -> Points {
        let reach = |depth: usize| self.reach[!owner][depth.clamp(1, FURTHEST)];
        self.held[owner] - (reach(depth) & self.board.empty()) - reach(depth - 1)
    }

    /// The points on which a side's monkey jumps are played and answered. One goes from a living
    /// stone on the second line to the first, three points along.
    pub fn monkey_jumps(&self, side: Colour) -> Points {
        let (board, mut all) = (&self.board, Points::NONE);
        let second_line = board.above_line(1) - board.above_line(2);
        for stone in (self.alive & board.stones[side] & second_line).iter() {
            for (down, along) in [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| ((x, y), (y, x))) {
                for way in [1, -1] {
                    let row = |depth: isize, steps: RangeInclusive<isize>| -> Points {
                        let at = |step: isize| {
                            let x = depth * down.0 + way * step * along.0;
                            board.step(stone, x, depth * down.1 + way * step * along.1)
                        };
                        steps.filter_map(at).collect()
                    };
                    let path = (row(1, 0..=3) | row(0, 1..=2)) & board.empty();
                    if row(2, 0..=0).is_empty() && path.len() == 6 {
                        all |= (row(1, 0..=4) | row(0, 1..=4)) & board.empty();
                    }
                }
            }
        }
        all
    }

    /// Whether some points all lie in one side's territory, out of the other's reach.
    pub fn is_closed(&self, points: Points) -> bool {
        let is_his =
            |owner| (points - self.beyond(owner, FURTHEST) - self.board.stones[owner]).is_empty();
        Colour::BOTH.into_iter().any(is_his)
    }

    /// Whether a living chain has two liberties in territory that is far from the opponent.
    pub fn borders_territory(&self, owner: Colour, chain: Points) -> bool {
        chain.meets(self.alive)
            && (self.board.liberties(chain) & self.beyond(owner, 3)).len() >= 2
            && self.board.liberties(chain).len() >= 4
    }

    /// Whether a living chain has more than `liberties` liberties, or two that the opponent can't
    /// fill from outside. A false eye is not one of those: he can force its owner to fill it.
    pub fn is_sound(&self, owner: Colour, chain: Points, liberties: usize) -> bool {
        let all = self.board.liberties(chain);
        let exposed = self.reach[!owner][1];
        let friends = self.board.stones[owner].joined_to(all.grown()) - chain;
        let theirs = friends.parts().map(|friend| self.board.liberties(friend));
        let false_eyes: Points =
            theirs.filter(|&points| points.len() == 2 && points.meets(exposed)).collect();
        let inner = (all - exposed - false_eyes).len();
        chain.meets(self.alive) && (all.len() > liberties || inner >= 2)
    }
}
