//! Tactical reading in a [`Window`]: a null-window search on the count, with null-move pruning.
//!
//! At each position one side is content with the count as it stands. He passes if he can, and else
//! may answer anywhere. The other must change the count within a few plays, of which captures and
//! answers to atari are free. So neither can push a loss beyond the horizon.

use std::cmp::Reverse;

use super::window::{Spot, Window};
use crate::region::{Mask, bits, count};
use crate::{Colour, Point, Points};

/// The plays that an attacker has for changing the count, and his opponent for changing it back.
const PLAYS: u8 = 3;
const COUNTER_PLAYS: u8 = 1;

/// The longest line, the most positions for one window, and the greatest gain that is told apart.
const MAX_PLY: usize = 24;
const MAX_STEPS: u32 = 10_000;
pub const MAX_GAIN: i32 = 5;

const TABLE_BITS: u32 = 14;

/// What was read in a window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stops {
    /// What each side gains if it moves first.
    pub gains: [i32; 2],
    /// How deep its move must be read: no deeper than an attack needs, so that it wastes no play.
    plays: [u8; 2],
}

impl Stops {
    /// What the first move is worth.
    pub fn swing(&self) -> i32 {
        self.gains[0] + self.gains[1]
    }
}

/// A position that was read.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    /// The plays that the mover and his opponent had left.
    plays: [u8; 2],
    wins: bool,
    best: u8,
}

/// The transposition table, whose keys differ for each window.
pub struct Reader {
    table: Vec<Entry>,
    windows: u64,
}

impl Default for Reader {
    fn default() -> Reader {
        Reader { table: vec![Entry::default(); 1 << TABLE_BITS], windows: 0 }
    }
}

struct Search<'a> {
    window: &'a Window,
    table: &'a mut [Entry],
    salt: u64,
    /// Where stones can be captured at the start. A ko there is an open one, and no invasion.
    ataris: Mask,
    /// The lead that Black needs.
    goal: i32,
    /// The side that wants a change, who fails if the steps run out.
    attacker: Colour,
    steps: u32,
}

#[derive(Clone, Copy)]
struct Turn {
    mover: Colour,
    /// The plays that the mover and his opponent have left.
    plays: [u8; 2],
    zone: Mask,
    /// The nodes beside the last move, and that move.
    last: Mask,
    /// Whether the last move was a new threat, and not an answer.
    is_fresh: bool,
    ply: usize,
}

impl Turn {
    fn next(self, cost: u8, last: Mask) -> Turn {
        let plays = [self.plays[1], self.plays[0] - cost];
        Turn {
            mover: !self.mover,
            plays,
            last,
            is_fresh: cost > 0 || self.ply == 0,
            ply: self.ply + 1,
            ..self
        }
    }
}

/// The liberties of the chains in a position, by how many each has.
#[derive(Default)]
struct Weaknesses {
    own: [Mask; 5],
    theirs: [Mask; 5],
    /// The moves that capture living stones.
    captures: Mask,
    /// The moves that answer the last one's atari.
    escapes: Mask,
    /// The liberties of the weakest chains at the last move.
    nearby: Mask,
}

impl Reader {
    fn search<'a>(&'a mut self, window: &'a Window) -> Search<'a> {
        self.windows += 1;
        let start = &window.start;
        let last_liberty = |side: Colour| {
            let chains = window.links.parts(start.stones[side]);
            let liberties = chains.filter_map(move |chain| window.chain(start, side, chain).1);
            liberties.filter(|&it| count(it) == 1).fold(0, |all, it| all | it)
        };
        Search {
            window,
            table: &mut self.table,
            salt: self.windows,
            ataris: last_liberty(Colour::Black) | last_liberty(Colour::White),
            goal: 0,
            attacker: Colour::Black,
            steps: MAX_STEPS,
        }
    }

    /// Reads deeper until the steps run out.
    pub fn stops(&mut self, window: &Window) -> Stops {
        let (mut search, mut stops) = (self.search(window), Stops::default());
        for plays in 1..=PLAYS {
            let gains = Colour::BOTH.map(|mover| {
                let mut reaches = |gain: i32| {
                    let turn = search.aim(mover, gain, plays);
                    search.wins(&window.start, turn).is_some()
                };
                let gain = (1..=MAX_GAIN).take_while(|&gain| reaches(gain)).last();
                gain.or_else(|| (-MAX_GAIN..=0).rev().find(|&it| reaches(it))).unwrap_or(-MAX_GAIN)
            });
            if search.steps == 0 && plays > 1 {
                break;
            }
            let is_known = |side: Colour| gains[side] > 0 && gains[side] == stops.gains[side];
            let plays =
                Colour::BOTH.map(|side| if is_known(side) { stops.plays[side] } else { plays });
            stops = Stops { gains, plays };
        }
        // One question's entries can mislead another, whose zone has grown differently.
        let mut attackers = Colour::BOTH.into_iter().filter(|&side| stops.gains[side] > 0);
        let fails = |side: Colour| {
            let mut search = self.search(window);
            let turn = search.aim(side, 1, stops.plays[side]);
            search.wins(&window.start, turn).is_none() && search.steps > 0
        };
        if attackers.clone().next().is_some() && attackers.all(fails) {
            stops.gains = [0; 2];
        }
        stops
    }

    /// The `most` plainest moves `among` some that keep the mover's gain.
    pub fn first_moves(
        &mut self,
        window: &Window,
        (mover, stops): (Colour, Stops),
        among: Points,
        most: usize,
    ) -> Vec<Point> {
        let (start, mut search) = (&window.start, self.search(window));
        let turn = search.aim(mover, stops.gains[mover], stops.plays[mover]);
        let after = |node| Some((node, window.play(start, mover, node)?));
        let legal = window.nodes_at(among) & start.empty & !start.ko;
        let mut moves: Vec<_> = bits(legal).filter_map(after).collect();
        moves.sort_by_cached_key(|(node, next)| {
            let weak = search.weaknesses(next, turn).own;
            let is_loose = next.living >> node & 1 == 0;
            let weakness = 4 * count(weak[1]) + 2 * count(weak[2]) + count(weak[3]);
            (
                Reverse(window.lead(next) * mover.sign()),
                window.zone >> node & 1 == 0,
                is_loose,
                weakness,
            )
        });
        let captures = search.weaknesses(start, turn).captures;
        let mut holding = |among: Mask, cost: u8| -> Vec<Point> {
            let holds = |(node, next): &&(usize, Spot)| {
                search.steps = MAX_STEPS;
                let reply = search.wins(next, turn.next(cost, window.links.of(*node) | 1 << node));
                reply.is_none() && search.steps > 0
            };
            let moves = moves.iter().filter(|played| among >> played.0 & 1 == 1).filter(holds);
            moves.take(most).filter_map(|played| window.point(played.0)).collect()
        };
        // A capture costs no play, so it may keep the gain and do nothing for it. It is the last resort.
        let is_attack = stops.gains[mover] > 0;
        let found = holding(!0, is_attack.into());
        if found.is_empty() && is_attack { holding(captures, 0) } else { found }
    }
}

impl Search<'_> {
    /// Starts the question whether a side can gain so much.
    fn aim(&mut self, mover: Colour, gain: i32, plays: u8) -> Turn {
        let lead = self.window.lead(&self.window.start);
        self.goal = [lead + gain, lead - gain + 1][mover];
        self.attacker = if gain > 0 { mover } else { !mover };
        let plays = if gain > 0 { [plays, COUNTER_PLAYS] } else { [COUNTER_PLAYS, plays] };
        Turn { mover, plays, zone: self.window.zone, last: 0, is_fresh: true, ply: 0 }
    }

    fn key(&self, spot: &Spot, mover: Colour) -> u64 {
        let needed = (self.goal - spot.prisoners) as u64;
        let parts = [spot.stones[0], spot.stones[1], spot.living, spot.land[0], spot.ko];
        parts.into_iter().chain([needed << 1 | mover as u64]).fold(self.salt, |key, part| {
            let wide = u128::from(key ^ part ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            (wide >> 64) as u64 ^ wide as u64
        })
    }

    /// If the mover reaches his goal, the node that does it, or no node for a pass.
    fn wins(&mut self, spot: &Spot, turn: Turn) -> Option<Mask> {
        let is_content = (self.window.lead(spot) >= self.goal) == (turn.mover == Colour::Black);
        self.steps = self.steps.saturating_sub(1);
        if turn.ply >= MAX_PLY || self.steps == 0 {
            return (turn.mover != self.attacker).then_some(0);
        }
        let key = self.key(spot, turn.mover);
        let slot = (key >> (u64::BITS - TABLE_BITS)) as usize;
        let (known, mut hint) = (self.table[slot], 0);
        if known.key == key {
            hint = 1_u64.checked_shl(known.best.into()).unwrap_or(0);
            let [winner, loser] = if known.wins { [0, 1] } else { [1, 0] };
            if turn.plays[winner] >= known.plays[winner] && turn.plays[loser] <= known.plays[loser]
            {
                return known.wins.then_some(hint);
            }
        }
        let best =
            if is_content { self.defend(spot, turn, hint) } else { self.attack(spot, turn, hint) };
        if self.steps > 0 {
            let (wins, best) = (best.is_some(), best.unwrap_or(0).trailing_zeros() as u8);
            self.table[slot] = Entry { key, plays: turn.plays, wins, best };
        }
        best
    }

    /// The mover is content, and must keep the count.
    fn defend(&mut self, spot: &Spot, mut turn: Turn, hint: Mask) -> Option<Mask> {
        let Weaknesses { own, theirs, captures, escapes, nearby } = self.weaknesses(spot, turn);
        turn.zone |= nearby | escapes;
        let urgent = hint | escapes;
        if let Some(answer) =
            self.try_moves(spot, turn, &[hint, captures, !0], urgent & !spot.ko, !0)
        {
            return Some(answer);
        }
        let Some(threat) = self.wins(&Spot { ko: 0, ..*spot }, turn.next(0, 0)) else {
            return Some(0);
        };
        turn.zone |= threat | own[1] | own[2] | own[3] | theirs[1] | theirs[2];
        let order = [captures, threat, theirs[1], own[2], theirs[2], !0];
        // An atari leaves no time for anything but a capture or an atari.
        let is_atari = escapes & threat != 0;
        let allowed = if is_atari {
            threat | theirs[1] | theirs[2] | self.window.links.beside(threat)
        } else {
            !0
        };
        // A run of ataris is read in one place at a time.
        let local = threat
            | self.window.links.beside(threat)
            | nearby
            | captures
            | own[1]
            | own[2] & !spot.land[!turn.mover];
        let allowed = if turn.is_fresh { allowed } else { allowed & local };
        self.try_moves(spot, turn, &order, allowed & !urgent & !spot.ko, !0)
    }

    /// The mover must change the count.
    fn attack(&mut self, spot: &Spot, mut turn: Turn, hint: Mask) -> Option<Mask> {
        let Weaknesses { own, theirs, captures, escapes, nearby } = self.weaknesses(spot, turn);
        let (window, mover, plays) = (self.window, turn.mover, usize::from(turn.plays[0]));
        turn.zone |= nearby | escapes;
        let free = (captures | escapes) & !spot.ko;
        let open =
            (spot.empty | (spot.stones[0] | spot.stones[1]) & !spot.living) & !spot.land[mover];
        let border = window.reached(spot, mover)
            & open
            & (window.links.beside(open) | spot.land[!mover] | window.edge);
        let pressing = theirs.iter().take(plays + 2).fold(0, |all, liberties| all | liberties);
        let nets = window.links.beside(theirs[1] | theirs[2]) & !spot.land[mover];
        let mut allowed = match plays {
            0 => free,
            1 => free | pressing | border,
            2 => free | pressing | border | own[1] | own[2],
            _ => free | pressing | border | own[1] | own[2] | nets,
        };
        // A ko inside a territory must be prevented, so the invader is taken to have a threat.
        let is_invasion = turn.ply > 0 && spot.ko & window.start.land[!mover] & !self.ataris != 0;
        if !is_invasion {
            allowed &= !spot.ko;
        }
        let order = [hint, captures, escapes, theirs[1], theirs[2], border, theirs[3], !0];
        self.try_moves(spot, turn, &order, allowed, free).or_else(|| {
            let can_wait = spot.ko != 0 && plays > 0;
            (can_wait && self.wins(&Spot { ko: 0, ..*spot }, turn.next(1, 0)).is_none())
                .then_some(0)
        })
    }

    /// The first `allowed` move that wins. Those that are not `free` cost a play.
    fn try_moves(
        &mut self,
        spot: &Spot,
        turn: Turn,
        order: &[Mask],
        allowed: Mask,
        free: Mask,
    ) -> Option<Mask> {
        let window = self.window;
        let mut untried = allowed & turn.zone & spot.empty & !window.large;
        for &group in order {
            for node in bits(group & untried) {
                let Some(next) = window.play(spot, turn.mover, node) else { continue };
                let (stone, beside) = (1 << node, window.links.of(node));
                if self
                    .wins(&next, turn.next(u8::from(free & stone == 0), stone | beside))
                    .is_none()
                {
                    return Some(stone);
                }
            }
            untried &= !group;
        }
        None
    }

    fn weaknesses(&self, spot: &Spot, turn: Turn) -> Weaknesses {
        let (window, links, mut found) = (self.window, &self.window.links, Weaknesses::default());
        let near = links.beside(turn.zone & spot.empty) | turn.last;
        let (mut atari, mut short, mut weakest) = (0, 0, 0);
        for side in [turn.mover, !turn.mover] {
            let is_own = side == turn.mover;
            // A chain that is short of liberties may get more by capturing dead stones.
            let pressed = if atari | short == 0 {
                0
            } else {
                links.beside(atari) | links.beside(short) & !spot.living
            };
            let mut stones = spot.stones[side] & (near | pressed);
            while stones != 0 {
                let (chain, liberties) = window.chain(spot, side, stones);
                stones &= !chain;
                let Some(liberties) = liberties else { continue };
                let number = count(liberties) as usize;
                let lists = if is_own { &mut found.own } else { &mut found.theirs };
                if let Some(list) = lists.get_mut(number) {
                    *list |= liberties;
                }
                if number <= 2 && chain & turn.last != 0 {
                    found.nearby |= liberties;
                }
                if number <= 2 && is_own && chain & spot.living != 0 {
                    short |= chain;
                }
                match (number, is_own) {
                    (1, true) if chain & turn.last != 0 => {
                        atari |= chain;
                        found.escapes |= liberties;
                    }
                    (1, false) => {
                        weakest |= chain;
                        if chain & spot.living != 0 {
                            found.captures |= liberties;
                        }
                    }
                    _ => {}
                }
            }
        }
        if atari != 0 && weakest != 0 {
            let captives = links.joined(weakest, links.beside(atari));
            found.escapes |= links.beside(captives) & spot.empty;
        }
        found
    }
}
