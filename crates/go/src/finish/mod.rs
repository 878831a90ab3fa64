//! Plays out the last points and the dame on the whole board, as the players do before they count.
//!
//! A region's value takes the chains round it to have liberties without end. Here they have their
//! own, so the dame force the connections and captures that they would in a game (teire). Each move
//! is chosen by a short search round every weak chain and every open point.

mod reading;
mod vote;
mod window;

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use crate::{Board, Colour, Play, Point, Points};
use reading::{MAX_GAIN, Reader, Stops};
use window::{Chain, Outline, Window};

/// The most liberties of a chain that is read.
const WEAK: usize = 4;

/// The most points in the eye of a dead group, and the most stones that may be lost inside a territory.
const LARGE_EYE: usize = 8;
const FEW: usize = 2;

/// A threat of this many points is parried at once.
const URGENT: i32 = 3;

/// The most defences that are compared.
const DEFENCES: usize = 4;

/// The game ends at this many passes in a row. After one the sides reinforce, and after two they
/// attack what could not be reinforced.
const PASSES: usize = 4;

/// A board whose dead stones and territory are known, as it is played out.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// Without the points that are not played on.
    board: Board,
    /// The stones that can't be captured.
    safe: Points,
    /// Any other stone is dead, unless it stands in its own side's land.
    living: Points,
    land: [Points; 2],
    /// Black's prisoners less White's, since the start.
    prisoners: i32,
    ko: Option<Point>,
}

/// A board that was played out.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// Black's lead in territory, dead stones and new prisoners.
    pub lead: i32,
    /// The points that each side filled in its own territory.
    pub filled: [Points; 2],
    /// The stones that Black played after the first pass, less White's.
    pub late_stones: i32,
    /// The mover's first stone, unless the opponent played before it.
    pub first: Option<Point>,
}

/// Chooses the moves, and remembers what it has read.
#[derive(Default)]
struct Player {
    reader: Reader,
    known: HashMap<Outline, Stops>,
    /// The boards so far, none of which may come again.
    seen: HashSet<[Points; 2]>,
    hot: Points,
}

impl Finish {
    /// Nobody plays on the `closed` points, and they count for nothing.
    pub fn new(
        mut board: Board,
        safe: Points,
        dead: Points,
        mut land: [Points; 2],
        closed: Points,
    ) -> Finish {
        board.all -= closed;
        board.stones = board.stones.map(|stones| stones - closed);
        let mut living = board.occupied() - dead;
        // To capture the stones in its eye doesn't bring a dead group to life.
        for owner in Colour::BOTH {
            for eye in (board.all - (dead & board.stones[!owner])).parts() {
                let is_enclosed = eye.len() <= LARGE_EYE && eye.grown().meets(dead);
                if is_enclosed && !eye.meets(safe | board.stones[!owner]) {
                    living -= eye;
                    land[owner] |= eye;
                }
            }
        }
        let mut finish = Finish { board, safe, living, land, prisoners: 0, ko: None };
        finish.close_borders();
        // Nor does the capture of a stone or two that are no part of a wall.
        for owner in Colour::BOTH {
            let front = (finish.living & board.stones[!owner] | finish.neutral()).grown() | safe;
            for chain in (finish.living & board.stones[owner]).parts() {
                if chain.len() <= FEW && !chain.meets(front) {
                    finish.living -= chain;
                    finish.land[owner] |= chain;
                }
            }
        }
        finish
    }

    /// Each side's empty points, and those under dead stones.
    fn territory(&self) -> [Points; 2] {
        Colour::BOTH.map(|side| self.land[side] - self.board.stones[side])
    }

    /// Black's lead in territory, dead stones and new prisoners.
    fn lead(&self) -> i32 {
        self.prisoners + self.lead_in(self.board.all)
    }

    /// The territory and the dead stones on some points.
    pub fn lead_in(&self, points: Points) -> i32 {
        let total = |side: Colour| {
            let dead = self.board.stones[!side] - self.living - self.land[!side];
            side.sign() * ((self.territory()[side] & points).len() + (dead & points).len()) as i32
        };
        total(Colour::Black) + total(Colour::White)
    }

    /// Plays to the end, unless told to `stop`.
    fn play_out(
        mut self,
        mut mover: Colour,
        hot: Points,
        stop: &dyn Fn() -> bool,
    ) -> Option<Ending> {
        let (mut player, mut plays, mut passes) =
            (Player { hot, ..Player::default() }, Vec::new(), 0);
        let (land, starter) = (self.territory(), mover);
        let (mut before, mut first_pass) = (self, usize::MAX);
        self.share_out(hot);
        while passes < PASSES {
            if stop() || plays.len() > self.board.all.len() {
                return None;
            }
            player.seen.insert(self.board.stones);
            if let Some(Play { colour, point: Some(point) }) = player.choose(&self, mover, passes) {
                if colour != mover && self.neutral().is_empty() {
                    first_pass = first_pass.min(plays.len());
                }
                (before, self) = (self, self.after(colour, point));
                (mover, passes) = (!colour, 0);
                plays.push((colour, point));
            } else {
                (self.ko, mover, passes) = (None, !mover, passes + 1);
                first_pass = first_pass.min(plays.len());
            }
        }
        // A throw-in that was never answered or followed up only gave away a stone.
        if let Some(&(colour, point)) = plays.last()
            && before.land[!colour].has(point)
            && !self.living.has(point)
        {
            self = before;
            plays.pop();
        }
        let filled = Colour::BOTH.map(|side| {
            plays.iter().filter(|it| it.0 == side).map(|it| it.1).collect::<Points>() & land[side]
        });
        let late_stones = plays.iter().skip(first_pass).map(|it| it.0.sign()).sum();
        let first = plays.first().filter(|it| it.0 == starter && first_pass > 0).map(|it| it.1);
        Some(Ending { lead: self.lead(), filled, late_stones, first })
    }

    /// Gives a side those of some empty points that only it can reach in two moves, so that the
    /// count of an open border is nearly right before it is closed.
    fn share_out(&mut self, points: Points) {
        let board = &self.board;
        let near = board.stones.map(|it| board.liberties(board.liberties(it & self.living)));
        self.land =
            Colour::BOTH.map(|side| self.land[side] | ((points & near[side]) - near[!side]));
        self.close_borders();
    }

    /// Stones that capture living ones come to life, and so does all that joins them.
    fn after(mut self, side: Colour, point: Point) -> Finish {
        let (board, stone) = (&mut self.board, Points::from(point));
        board.stones[side] |= stone;
        let taken = board.smothered(!side) - board.chains_at(self.safe);
        board.stones[!side] -= taken;
        self.prisoners += side.sign() * taken.len() as i32;
        let is_ko = taken.len() == 1 && board.around(stone) - board.stones[!side] == taken;
        self.ko = taken.first().filter(|_| is_ko);
        let breach = taken & self.living;
        self.living =
            (self.living - taken) | board.stones[side].joined_to(self.living | breach.grown());
        self.land[side] |= breach;
        self.close_borders();
        self
    }

    /// Takes from the land what the opponent has reached, and adds what is now enclosed.
    fn close_borders(&mut self) {
        for side in Colour::BOTH {
            let front = (self.living & self.board.stones[!side]).grown() & self.land[side];
            self.living |= self.board.stones[side].joined_to(front);
        }
        let open = self.board.all - self.living;
        let pressed = Colour::BOTH.map(|side| (self.living & self.board.stones[!side]).grown());
        let land = Colour::BOTH.map(|side| (self.land[side] & open) - pressed[side]);
        self.land = Colour::BOTH
            .map(|side| open - (open - land[side]).joined_to(pressed[side] | land[!side].grown()));
    }

    /// The empty points that are nobody's.
    fn neutral(&self) -> Points {
        self.board.empty() - self.land[0] - self.land[1]
    }

    /// The chains that can be captured, those with the fewest liberties first.
    fn chains(&self) -> Vec<Chain> {
        let stones = self.board.stones.into_iter().flat_map(Points::parts);
        let chain = |stones| Chain { stones, liberties: self.board.liberties(stones) };
        let mut chains: Vec<Chain> = stones.filter(|it| !it.meets(self.safe)).map(chain).collect();
        chains.sort_by_cached_key(|chain| chain.liberties.len());
        chains
    }

    fn outline_at(&self, chains: &[Chain], point: Point) -> Outline {
        let liberties = self.board.liberties(point.into());
        Outline::round(self, chains, Chain { stones: Points::NONE, liberties })
    }

    /// The surroundings of each weak chain and of each neutral point.
    fn outlines(&self, chains: &[Chain]) -> Vec<Outline> {
        let is_weak = |it: &&Chain| it.liberties.len() <= WEAK && it.stones.meets(self.living);
        let weak = chains.iter().filter(is_weak).map(|&chain| Outline::round(self, chains, chain));
        weak.chain(self.neutral().iter().map(|point| self.outline_at(chains, point))).collect()
    }
}

impl Player {
    fn stops(&mut self, finish: &Finish, chains: &[Chain], outline: &Outline) -> Stops {
        *self.known.entry(*outline).or_insert_with(|| {
            Window::new(finish, chains, outline)
                .map_or(Stops::default(), |it| self.reader.stops(&it))
        })
    }

    /// The windows in which either side gains or loses, the most urgent first. A large loss that
    /// can't be stopped is left out: the stones' lives were judged with more care than this.
    fn spots(&mut self, finish: &Finish, chains: &[Chain]) -> Vec<(Outline, Stops)> {
        let read = |outline| (outline, self.stops(finish, chains, &outline));
        let mut spots: Vec<_> = finish.outlines(chains).into_iter().map(read).collect();
        let is_lost = |it: &Stops| it.gains.contains(&MAX_GAIN) && it.swing() < URGENT;
        spots.retain(|(_, stops)| stops.gains != [0; 2] && !is_lost(stops));
        spots.sort_by_cached_key(|it| Reverse((it.1.swing(), it.0.zone.meets(self.hot))));
        spots
    }

    /// A side's move in a window. Of several defences it takes the one that leaves the fewest
    /// weaknesses on the whole board.
    fn play_in(
        &mut self,
        finish: &Finish,
        chains: &[Chain],
        (outline, stops): &(Outline, Stops),
        colour: Colour,
        among: Points,
    ) -> Option<Play> {
        let window = Window::new(finish, chains, outline)?;
        let most = if stops.gains[colour] > 0 { 1 } else { DEFENCES };
        let moves = self.reader.first_moves(&window, (colour, *stops), among, most);
        let mut moves: Vec<_> =
            moves.into_iter().map(|at| (at, finish.after(colour, at))).collect();
        let gain = |next: &Finish| colour.sign() * (next.lead() - finish.lead());
        moves.retain(|(_, next)| !self.seen.contains(&next.board.stones) && gain(next) < MAX_GAIN);
        if moves.len() > 1 {
            moves.sort_by_cached_key(|(_, next)| {
                let spots = self.spots(next, &next.chains());
                let losses = spots.iter().map(|(_, stops)| stops.gains[!colour].max(0));
                (-gain(next), losses.sum::<i32>())
            });
        }
        Some(Play { colour, point: Some(moves.first()?.0) })
    }

    /// The next stone, which may be out of turn: the count takes the walls to stand, so a side
    /// that is about to lose some is given the move, unless the play there is a hot one.
    fn choose(&mut self, finish: &Finish, mover: Colour, passes: usize) -> Option<Play> {
        let (chains, all, hot) = (finish.chains(), finish.board.all, self.hot);
        let spots = self.spots(finish, &chains);
        let turns = spots.iter().filter_map(|spot @ (outline, stops)| {
            let is_threat =
                stops.gains[mover] >= URGENT && stops.swing() >= URGENT && stops.gains[!mover] <= 0;
            let is_threat = is_threat && !outline.zone.meets(hot);
            (stops.swing() > 0).then_some((spot, if is_threat { !mover } else { mover }))
        });
        let is_due = |(_, stops): &&(Outline, Stops)| match stops.gains[mover] {
            ..0 => passes >= 1,
            0 => false,
            1.. => passes >= 2 && stops.swing() == 0,
        };
        for (spot, side) in turns.chain(spots.iter().filter(is_due).map(|spot| (spot, mover))) {
            if let Some(play) = self.play_in(finish, &chains, spot, side, all) {
                return Some(play);
            }
        }
        let reached = (finish.living & finish.board.stones[mover]).grown();
        (finish.neutral() & reached).iter().find_map(|point| {
            let outline = finish.outline_at(&chains, point);
            let spot = (outline, self.stops(finish, &chains, &outline));
            self.play_in(finish, &chains, &spot, mover, point.into())
        })
    }
}
