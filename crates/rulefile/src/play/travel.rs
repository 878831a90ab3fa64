//! Where a piece on the board can go.

use super::company::has_company;
use super::runs::{allows, run};
use super::scene::Scene;
use super::{Flow, GO_ON, Part, Visit};
use crate::mask::{Bits, Cell, cells_of, members};
use crate::phrases::{Contents, EMPTY, OWN, Place};
use crate::position::{NOWHERE, Position};
use crate::rules::{Action, Distance, MoveRule, RuleGame, Side, Way};

impl<M: Bits> RuleGame<M> {
    /// Shows each piece's moves by some `rules`, a bit for each.
    #[inline(always)]
    pub(super) fn travels(
        &self,
        side: &Side<M>,
        rules: u32,
        at: &Position<M>,
        visit: Visit,
    ) -> Flow {
        let travellers = side.needs.travellers;
        let movers = match at.chain {
            NOWHERE => at.holding(travellers, at.turn) & self.surface,
            chain => M::bit(chain),
        };
        for from in cells_of(movers) {
            let kind = if self.layout.planes == 0 { 0 } else { at.kind_at(from) };
            let mut reached = M::bit(from);
            for index in members(rules) {
                let rule = &side.moves[usize::from(index)];
                let kind = match travellers {
                    OWN => kind,
                    _ if !at.holding(rule.whose, at.turn).has(from) => continue,
                    _ if at.occupied().has(from) => kind,
                    // An empty cell that is shifted gets a piece.
                    _ => rule.kinds.trailing_zeros() as u8,
                };
                if let Action::Travel(way) = &rule.action
                    && rule.kinds >> kind & 1 == 1
                    && self.cells(&rule.from, at, M::bit(from)).any()
                    && has_company(rule, at, from)
                {
                    let part = Part { kind, from, ..Part::by(index) };
                    self.journeys(rule, way, at, part, &mut reached, visit)?;
                }
            }
        }
        GO_ON
    }

    /// Shows the cells, other than those `done`, that a piece can go to in one way.
    #[inline(always)]
    fn journeys(
        &self,
        rule: &MoveRule<M>,
        way: &Way<M>,
        at: &Position<M>,
        part: Part,
        done: &mut M,
        visit: Visit,
    ) -> Flow {
        let from = usize::from(part.from);
        let makes_room = matches!(way, Way::Shift(_) | Way::Push { .. } | Way::Exchange { .. });
        let landings = if makes_room { M::ALL } else { self.landings(rule, at, part) };
        let open = match &rule.to {
            Place::Fixed(place) => *place & landings,
            place => self.scene_from(at, part.from).cells(place, landings & self.surface),
        };
        let (occupied, own) = (at.occupied(), at.pieces[at.turn as usize]);
        let mut offer = |to: Cell, passed: Cell, ray: u8| {
            if !(open & !*done).has(to) {
                return GO_ON;
            }
            *done |= M::bit(to);
            let lands_on_prey = || {
                rule.onto != EMPTY && (occupied & !own).has(to) && {
                    self.layout.levels == 1 || at.holding(rule.onto, at.turn).has(to)
                }
            };
            let taken = if passed == NOWHERE && lands_on_prey() { to } else { passed };
            visit(&Part { to, taken, ray, ..part }.alone())
        };
        match way {
            Way::Slide { rays, lengths, furthest } => {
                for ray in &rays[from] {
                    let clear = run(ray, !occupied);
                    let reach =
                        clear + usize::from(ray.get(clear).is_some_and(|&c| landings.has(c)));
                    let nearest = if *furthest { reach.saturating_sub(1) } else { 0 };
                    for (length, &to) in (nearest + 1..).zip(&ray[nearest..reach]) {
                        if allows(*lengths, length) {
                            offer(to, NOWHERE, 0)?;
                        }
                    }
                }
                GO_ON
            }
            Way::Jump { rays, over, takes } => {
                let hurdles = at.holding(*over, at.turn);
                rays[from].iter().filter(|ray| hurdles.has(ray[0])).try_for_each(|ray| {
                    let is_prey = *takes && (occupied & !own).has(ray[0]);
                    offer(ray[1], if is_prey { ray[0] } else { NOWHERE }, 0)
                })
            }
            Way::Fly => cells_of(open).try_for_each(|to| offer(to, NOWHERE, 0)),
            _ => self.rarer_journeys(way, at, part.from, landings, &mut offer),
        }
    }

    fn scene_from<'a>(&'a self, at: &'a Position<M>, here: Cell) -> Scene<'a, M> {
        Scene { here, ..self.scene(at, at.turn) }
    }

    /// `offer` takes the cell that is reached, a piece that is taken on the way, and the ray.
    #[inline(never)]
    fn rarer_journeys(
        &self,
        way: &Way<M>,
        at: &Position<M>,
        here: Cell,
        landings: M,
        offer: &mut dyn FnMut(Cell, Cell, u8) -> Flow,
    ) -> Flow {
        let (from, empty) = (usize::from(here), !at.occupied());
        let holding = |contents: &Contents| at.holding(*contents, at.turn);
        let prey = |takes: bool| if takes { !empty & !holding(&OWN) } else { M::NONE };
        match way {
            Way::Glide { rays, over, distance } => rays[from].iter().try_for_each(|(ray, line)| {
                let ray = &ray[..ray.len().min(run(ray, holding(over)) + 1)];
                let lengths = match distance {
                    Distance::Any(lengths) => *lengths,
                    Distance::Furthest => {
                        ray.iter().rposition(|&cell| landings.has(cell)).map_or(0, |n| 1 << n)
                    }
                    Distance::Counted(sum) => {
                        let count =
                            Scene { line: Some(line), ..self.scene_from(at, here) }.sum(sum);
                        if (1..=ray.len() as i32).contains(&count) { 1 << (count - 1) } else { 0 }
                    }
                };
                let mut stops = (1..).zip(ray).filter(|&(length, _)| allows(lengths, length));
                stops.try_for_each(|(_, &to)| offer(to, NOWHERE, 0))
            }),
            Way::Hops { rays, over, takes, hops, long } => {
                for (number, ray) in (0..).zip(&rays[from]) {
                    let (mut rest, mut taken) = (&ray[..], NOWHERE);
                    for count in 1..=hops.ilog2() as usize + 1 {
                        rest = &rest[if *long { run(rest, empty) } else { 0 }..];
                        let [hurdle, beyond @ ..] = rest else { break };
                        if beyond.is_empty() || !holding(over).has(*hurdle) {
                            break;
                        } else if prey(*takes).has(*hurdle) {
                            taken = *hurdle;
                        }
                        let clear = run(beyond, empty);
                        let reach = if *long { beyond.len().min(clear + 1) } else { 1 };
                        if allows(*hops, count) {
                            beyond[..reach].iter().try_for_each(|&to| offer(to, taken, number))?;
                        }
                        if clear == 0 {
                            break;
                        }
                        rest = &beyond[1..];
                    }
                }
                GO_ON
            }
            Way::Shift(rays) => (0..)
                .zip(&rays[from])
                .try_for_each(|(number, ray)| offer(ray[ray.len() - 1], NOWHERE, number)),
            Way::Push { rays, over, lengths, takes } => {
                for (number, ray) in (0..).zip(&rays[from]) {
                    let length = run(ray, !empty);
                    let falls = (length == ray.len()).then(|| ray[length - 1]);
                    if length > 0
                        && allows(*lengths, length)
                        && run(ray, holding(over)) == length
                        && (*takes || falls.is_none())
                    {
                        let taken = falls.filter(|&cell| prey(true).has(cell));
                        offer(ray[0], taken.unwrap_or(NOWHERE), number)?;
                    }
                }
                GO_ON
            }
            Way::Exchange { rays, with } => {
                let mut others = rays[from].iter().filter(|ray| holding(with).has(ray[0]));
                others.try_for_each(|ray| offer(ray[0], NOWHERE, 0))
            }
            Way::Slide { .. } | Way::Jump { .. } | Way::Fly => GO_ON,
        }
    }
}
