//! What a position shows without search: Benson's life, and eye space too small for two eyes.

use super::arena::{ATTACKER, Arena, DEFENDER, Mask, State, at_most_one, lowest, singles};

pub enum Outlook {
    Alive,
    Dead,
    /// Guesses at the work of each side's proof: the attacker's, then the defender's.
    Open([u32; 2]),
}

impl Arena {
    pub fn outlook(&self, state: &State) -> Outlook {
        let (own, empty) = (state.stones[DEFENDER], self.empty(state));
        let chain = self.joined(own, self.target);
        if chain & self.touch[DEFENDER] != 0 {
            return Outlook::Alive;
        }
        let liberties = self.beside(chain) & empty;
        let is_taken = !state.defender_moves
            && at_most_one(liberties)
            && liberties.trailing_zeros() != u32::from(state.ko);
        if chain == 0 || is_taken {
            return Outlook::Dead;
        }
        // The attacker can fill an exposed point at no risk, so it is never an eye.
        let safe = self.safe(state, ATTACKER);
        let open = self.free & !safe;
        let exposed = (self.touch[ATTACKER] | self.beside(safe)) & open;
        let room = open & !own & !exposed;
        let false_eyes = self.false_eyes(open, exposed, room, chain);
        let can_link = self.touch[DEFENDER] & open != 0;
        if !can_link && self.is_one_eye(state, room, false_eyes, own & !chain & !exposed) {
            return Outlook::Dead;
        }
        let enclosed = room & !self.joined(open & !own, exposed);
        if (can_link || !at_most_one(enclosed)) && self.has_two_eyes(state, enclosed) {
            return Outlook::Alive;
        }
        let room = room & !false_eyes;
        let to_kill = room.count_ones().min(2 * liberties.count_ones()).max(1);
        let to_live = self.moves_to_two_eyes(state, open & !own, room, exposed);
        Outlook::Open([to_kill * to_kill, to_live * to_live + 1])
    }

    /// The points that are the only link to some stones whose other liberties are all exposed.
    fn false_eyes(&self, open: Mask, exposed: Mask, room: Mask, chain: Mask) -> Mask {
        let rest = open & !room;
        let loose = rest & !self.joined(rest, chain | !exposed);
        let links = self.parts(loose).map(|part| self.beside(part) & room);
        links.filter(|&link| at_most_one(link)).fold(0, |all, link| all | link)
    }

    /// Whether the room makes one eye at most, whoever moves. Stones that are `hidden` from the
    /// attacker's walls may be given up, to make an eye under them.
    fn is_one_eye(&self, state: &State, room: Mask, false_eyes: Mask, hidden: Mask) -> bool {
        let (real, inside) = (room & !false_eyes, state.stones[ATTACKER] & room);
        let size = real.count_ones();
        if size > 5 || size > 2 && self.beside(false_eyes) & real != 0 {
            return false;
        }
        let is_centre = |point| real & !self.beside(point) == point;
        let is_small = match size {
            0 | 1 => true,
            2 => is_centre(lowest(real)),
            _ => singles(inside & real).any(is_centre),
        };
        is_small && (hidden == 0 || room == 0 || at_most_one(room) && inside == 0)
    }

    /// Benson's test of the target, given the points that the defender's stones enclose.
    fn has_two_eyes(&self, state: &State, mut enclosed: Mask) -> bool {
        let (mut alive, empty) = (state.stones[DEFENDER], self.empty(state));
        loop {
            let is_lost = |chain: Mask| {
                let next_to = self.beside(chain);
                let spoilt = self.joined(enclosed, empty & !next_to);
                let eyes = self.parts(self.joined(enclosed & !spoilt, next_to));
                chain & self.touch[DEFENDER] == 0 && eyes.take(2).count() < 2
            };
            if is_lost(self.joined(alive, self.target)) {
                return false;
            }
            let lost = self.parts(alive).filter(|&chain| is_lost(chain)).fold(0, |a, b| a | b);
            if lost == 0 {
                return true;
            }
            alive &= !lost;
            enclosed &= !self.joined(enclosed, self.beside(lost));
        }
    }

    /// A guess: the stones that would close the two cheapest eyes.
    fn moves_to_two_eyes(&self, state: &State, gaps: Mask, mut room: Mask, exposed: Mask) -> u32 {
        let [a, b, c, d] = self.shifts(gaps);
        let weak = self.beside(state.stones[ATTACKER] & gaps) | self.beside(exposed & gaps);
        // The points that need at least one stone, two, three and four.
        let mut needs = [0; 4];
        for more in [a, b, c, d, weak] {
            needs = [
                needs[0] | more,
                needs[1] | needs[0] & more,
                needs[2] | needs[1] & more,
                needs[3] | needs[2] & more,
            ];
        }
        let mut total = 0;
        for _ in 0..2 {
            let cost = needs.iter().position(|need| room & !need != 0);
            let eye = lowest(cost.map_or(room, |cost| room & !needs[cost]));
            total += cost.unwrap_or(5) as u32;
            room &= !(eye | self.beside(eye));
        }
        total
    }
}
