//! Placing stones until one player's join some places, on any graph.
//!
//! A test of a distance has a [`Deadline`], and needs only the cells on chains that are short enough. A test of
//! the outcome asks whether one player, the *maker*, connects at all. If the two connections can't both be
//! made, that is Shannon's switching game, in which `links` and `inferior` leave few moves to try.

mod chains;
mod crossing;
mod inferior;

use zermelo_core::simd::Simd;
use zermelo_core::{
    Connection, INFINITY, OrderingScratch, Outline, Player, Provable, Stones, Successors, Value,
};
use zermelo_games::shared::{
    Bits, Deadline, Threat, bounds_by_needs, in_own_frame, threat, win_on,
};

use crate::spread::Symmetries;
use crate::twin::Twin;
use chains::{Chains, MAX_PLACES};
use inferior::{Sides, Switching};

/// With more stones than this, positions are too seldom images of each other to be worth turning.
const SYMMETRIC_STONES: u32 = 8;

pub struct Connections {
    cells: u64,
    chains: [Chains; 2],
    /// Whether one player's connection rules out the other's.
    is_exclusive: bool,
    /// Whether each connection is of two places, too.
    is_switching: bool,
    /// How near each cell is to all the others.
    centrality: [i32; 64],
    symmetries: Symmetries<u64>,
}

#[derive(Clone, Copy)]
pub struct Position {
    mine: u64,
    theirs: u64,
    empty: u64,
    turn: Player,
    /// Present in a switching game, where stones may have been filled in. The maker's value is then 1 or 0.
    maker: Option<Player>,
}

impl Connections {
    pub fn new(outline: &Outline, goals: &[Connection; 2]) -> Option<Connections> {
        let fits =
            |goal: &Connection| (2..=3).contains(&goal.number) && goal.places.len() <= MAX_PLACES;
        if outline.spots.len() > 64 || !goals.iter().all(fits) {
            return None;
        }
        let (cells, chains) = (outline.cells() as u64, goals.each_ref().map(Chains::new));
        let is_exclusive = crossing::must_cross(&outline.spots, goals);
        let remoteness =
            |cell: usize| chains.iter().map(|it| it.remoteness(1 << cell & cells)).sum::<u32>();
        Some(Connections {
            cells,
            centrality: std::array::from_fn(|cell| {
                -((3 * remoteness(cell) / cells.count()) as i32)
            }),
            is_switching: is_exclusive && goals.iter().all(|goal| goal.places.len() == 2),
            is_exclusive,
            chains,
            symmetries: Symmetries::new(outline),
        })
    }

    fn turned(&self, at: Position) -> Position {
        if (self.cells & !at.empty).count() > SYMMETRIC_STONES {
            return at;
        }
        let [empty, mine, theirs] = self.symmetries.least([at.empty, at.mine, at.theirs]);
        Position { mine, theirs, empty, ..at }
    }

    fn links(&self, player: Player, stones: u64, empty: u64) -> Threat {
        let chains = &self.chains[player as usize];
        threat(chains, chains.ends(), stones, empty)
    }

    /// The switching game of a position, and the mover's side in it.
    fn switching(&self, at: &Position, maker: Player) -> (Switching<'_>, Sides, usize) {
        let (mover, game) =
            (usize::from(at.turn != maker), Switching(&self.chains[maker as usize]));
        let stones = if mover == 0 { [at.mine, at.theirs] } else { [at.theirs, at.mine] };
        (game, Sides { stones, empty: at.empty }, mover)
    }

    /// Says whether the mover is seen to win the switching game. If not, it wins just if it does in one
    /// of the successors.
    fn decide(
        &self,
        at: &Position,
        maker: Player,
        successors: &mut impl Successors<Position>,
    ) -> bool {
        let (game, sides, mover) = self.switching(at, maker);
        let sides = game.fill_after(game.fill_for(sides, mover), mover);
        if let Some(winner) = game.winner(sides) {
            return winner == mover;
        }
        let defences = self.links(!at.turn, sides.stones[1 - mover], sides.empty).defences;
        if defences == 0 {
            return false;
        }
        let Threat { wins_first, linked, half_linked, .. } =
            self.links(at.turn, sides.stones[mover], sides.empty);
        if wins_first {
            return true;
        }
        // A move is as good as taking any of the cells that it gains.
        let (mut wanted, mut filled) = (defences & !game.vulnerable(sides, mover), [sides; 64]);
        for cell in wanted.cells() {
            if wanted.has(cell) {
                filled[cell as usize] = game.fill_for(sides.giving(mover, 1 << cell), mover);
                wanted &= filled[cell as usize].empty | 1 << cell;
            }
        }
        for cell in wanted.cells() {
            let on = |sets: [u64; 2]| sets.into_iter().filter(|set| set.has(cell)).count() as i32;
            let Sides { stones, empty } = game.fill_after(filled[cell as usize], mover);
            let gained = (stones[mover] ^ sides.stones[mover]).count() as i32;
            let (mine, theirs) = (stones[1 - mover], stones[mover]);
            let next = Position { mine, theirs, empty, turn: !at.turn, maker: Some(maker) };
            let priority =
                4 * (on(linked) + on(half_linked) + gained) + self.centrality[cell as usize];
            successors.push(self.turned(next), priority);
        }
        false
    }

    #[inline(always)]
    fn expand_race(
        &self,
        at: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        let left = at.empty.count();
        let mine = self.chains[at.turn as usize].routes(at.mine, at.empty);
        if mine.needs == 1 {
            return win_on(1, left);
        }
        let theirs = self.chains[!at.turn as usize].routes(at.theirs, at.empty);
        let after = |cell: u32| {
            let (mine, theirs, empty) = (at.theirs, at.mine | 1 << cell, at.empty ^ 1 << cell);
            self.turned(Position { mine, theirs, empty, turn: !at.turn, maker: None })
        };
        if theirs.wins.rest().any() {
            return -win_on(2, left);
        } else if let Some(answer) = bounds_by_needs(mine.needs, theirs.needs, left).answer(target)
        {
            return answer;
        } else if theirs.wins.any() {
            successors.push(after(theirs.wins.first()), 0);
            return -INFINITY;
        }
        let Deadline { maker_moves, stones, failure, left_out } = Deadline::new(target, left);
        let (maker, breaker) = if maker_moves { (&mine, &theirs) } else { (&theirs, &mine) };
        let mut wanted = maker.within(stones);
        if wanted == 0 {
            return failure;
        } else if !self.is_exclusive {
            wanted |= breaker.within(stones);
        }
        for cell in wanted.cells() {
            let priority =
                8 * (mine.promise(cell) + theirs.promise(cell)) + self.centrality[cell as usize];
            successors.push(after(cell), priority);
        }
        left_out
    }
}

impl Provable for Connections {
    type Position = Position;

    #[inline(always)]
    fn turn(&self, at: &Position) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Position) -> Position {
        self.turned(*at)
    }

    #[inline(always)]
    fn table_key(&self, at: &Position) -> impl AsRef<[u64]> {
        let maker = at.maker.map_or(0, |maker| 1 + maker as u64);
        [at.mine | at.empty, at.theirs | at.empty, maker << 1 | at.turn as u64]
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        at: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        if self.is_switching && (0..=1).contains(&target) {
            let maker = if target == 1 { at.turn } else { !at.turn };
            return target - Value::from(!self.decide(at, maker, successors));
        }
        in_own_frame(|| {
            simd.run(
                #[inline(always)]
                || self.expand_race(at, target, successors),
            )
        })
    }

    #[inline(always)]
    fn orders_by_search(&self, at: &Position) -> bool {
        at.maker.is_some()
    }

    /// By how few moves the opponent then has that don't lose at once to the mover's links.
    fn order_by_search<S: Simd>(
        &self,
        _simd: S,
        at: &Position,
        next: &Position,
        _target: Value,
        _scratch: &mut OrderingScratch,
    ) -> i32 {
        let (game, sides, mover) = self.switching(next, next.maker.unwrap_or(at.turn));
        let defences =
            self.links(at.turn, next.theirs, next.empty).defences & !game.vulnerable(sides, mover);
        if defences == 0 { 1 << 12 } else { -4 * defences.count() as i32 }
    }
}

impl Twin for Connections {
    type Game = Self;

    fn game(&self) -> &Self {
        self
    }

    fn position(&self, stones: &Stones) -> Option<Position> {
        let (mine, theirs) = (stones.mine as u64, stones.theirs as u64);
        let empty = self.cells & !(mine | theirs | stones.neutral as u64);
        Some(Position { mine, theirs, empty, turn: stones.turn, maker: None })
    }
}
