//! Compiles plain rules to tables of cells.

use std::sync::OnceLock;

use zermelo_core::Player;

use super::Flat;
use crate::board::tidy;
use crate::mask::{Cell, members};
use crate::phrases::{EMPTY, ENEMY, OWN, Place};
use crate::play::allows;
use crate::position::{PLAYERS, STORE};
use crate::rules::{self, Action, Again, Compulsion, MoveRule, Sequel, Way};
use crate::slices::domains::cells_in;
use crate::slices::ranks::{Board, SMALL};
use crate::slices::scheme::Scheme;
use crate::slices::stock::{Game, TYPES};

/// The journeys from each cell, or to each. Each gives the far ends of those that take nothing, and of
/// those that take.
#[derive(Clone)]
pub struct Paths {
    near: Vec<[u64; 2]>,
    /// With the cells between, which must be empty.
    far: Vec<Vec<(u64, [u64; 2])>>,
}

impl Paths {
    fn add(&mut self, cell: usize, between: u64, ends: [u64; 2]) {
        match between {
            0 => self.near[cell] = [0, 1].map(|n| self.near[cell][n] | ends[n]),
            _ => self.far[cell].push((between, ends)),
        }
    }

    #[inline(always)]
    pub fn reach(&self, cell: usize, occupied: u64) -> [u64; 2] {
        self.far[cell].iter().fold(self.near[cell], |[quiet, taking], &(between, ends)| {
            let clear = u64::from(between & occupied != 0).wrapping_sub(1);
            [quiet | ends[0] & clear, taking | ends[1] & clear]
        })
    }
}

/// What one kind of piece can do.
#[derive(Clone)]
pub struct Piece {
    pub drops: u64,
    /// The cells from which it has any journey.
    pub travellers: u64,
    pub forward: Paths,
    pub backward: Paths,
    pub promotes: u64,
    pub becomes: u8,
}

/// A piece goes to the end of a ray, whose pieces close the gap.
pub struct Shift {
    pub from: u64,
    pub to: u64,
    ray: u64,
    /// The rotation to the left that takes a cell to the next on the ray.
    step: u32,
}

impl Shift {
    /// What it does to a set of cells, leaving out the piece that goes round.
    #[inline(always)]
    pub fn forward(&self, set: u64) -> u64 {
        set & !(self.ray | self.from) | (set & self.ray).rotate_right(self.step)
    }

    #[inline(always)]
    pub fn backward(&self, set: u64) -> u64 {
        set & !(self.ray | self.from) | set.rotate_left(self.step) & self.ray
    }
}

pub struct Side {
    pub pieces: Vec<Piece>,
    pub shifts: Vec<Shift>,
    /// All cells if the mover's pieces may be shifted, or else none; and the same for empty cells.
    pub shifts_own: u64,
    pub shifts_empty: u64,
}

enum Test {
    Patterns(Vec<u64>),
    /// For each set of a small board, a bit that says whether it has a pattern.
    Sets(Vec<u64>),
    Reach {
        place: u64,
        number: Option<usize>,
    },
    Always,
}

pub struct Goal {
    types: Vec<usize>,
    test: Test,
    /// The first player's.
    score: i8,
}

/// The score of the first goal that is met, of those that are `armed`.
#[inline(always)]
pub fn first_met(goals: &[Goal], armed: u32, board: &Board) -> Option<i8> {
    for goal in members(armed).map(|index| &goals[usize::from(index)]) {
        let pieces = goal.types.iter().fold(0, |all, &ty| all | board.sets[ty % TYPES]);
        let is_met = match &goal.test {
            Test::Patterns(patterns) => patterns.iter().any(|pattern| pattern & !pieces == 0),
            Test::Sets(sets) => sets[pieces as usize / 64] >> (pieces % 64) & 1 == 1,
            Test::Reach { place, number: None } => pieces != 0 && pieces & !place == 0,
            Test::Reach { place, number: Some(number) } => {
                (pieces & place).count_ones() as usize >= *number
            }
            Test::Always => true,
        };
        if is_met {
            return Some(goal.score);
        }
    }
    None
}

fn fixed(place: &Place<u128>) -> Option<u64> {
    if let Place::Fixed(cells) = place { Some(*cells as u64) } else { None }
}

fn set_of(cells: &[Cell]) -> u64 {
    cells.iter().fold(0, |all, cell| all | 1 << cell)
}

fn goal(game: &Game, goal: &rules::Goal<u128>, player: Player) -> Option<Goal> {
    let test = match &goal.test {
        rules::Test::Patterns(patterns) => {
            let patterns = tidy(patterns.iter().flatten().map(|&pattern| pattern as u64).collect());
            if game.layout.cells as usize <= SMALL {
                let has = |set: u64| u64::from(patterns.iter().any(|pattern| pattern & !set == 0));
                let word = |word: u64| (0..64).map(|bit| has(64 * word + bit) << bit).sum();
                Test::Sets((0..(1u64 << game.layout.cells).div_ceil(64)).map(word).collect())
            } else {
                Test::Patterns(patterns)
            }
        }
        &rules::Test::Reach { place, number } => Test::Reach { place: place as u64, number },
        rules::Test::Always => Test::Always,
        rules::Test::Exact(_) | rules::Test::Connect { .. } => return None,
    };
    let types = game.types_of(goal.whose, goal.kinds, player).collect();
    Some(Goal { types, test, score: player.view(goal.result?) })
}

impl Side {
    fn new(game: &Game, rules: &rules::Side<u128>) -> Option<Side> {
        let is_plain =
            rules.after.is_empty() && rules.captures.is_empty() && !rules.passes_when_stuck;
        (is_plain && rules.compulsion == Compulsion::None).then_some(())?;
        let cells = game.layout.cells as usize;
        let paths = Paths { near: vec![[0; 2]; cells], far: vec![Vec::new(); cells] };
        let (forward, backward) = (paths.clone(), paths);
        let piece = Piece { drops: 0, travellers: 0, forward, backward, promotes: 0, becomes: 0 };
        let pieces = vec![piece; game.kinds.len()];
        let mut side = Side { pieces, shifts: Vec::new(), shifts_own: 0, shifts_empty: 0 };
        for promotion in &rules.promotions {
            let piece = &mut side.pieces[usize::from(promotion.kind)];
            (piece.promotes, piece.becomes) = (promotion.place as u64, promotion.becomes);
        }
        for rule in &rules.moves {
            let is_bare = rule.when.is_empty() && rule.after.is_empty() && rule.company.is_none();
            let is_single =
                rule.group == 0 && rule.sequel == Sequel::default() && rule.again == Again::Never;
            (is_bare && is_single && rule.leaves.is_none() && !rule.carries).then_some(())?;
            match &rule.action {
                Action::Travel(Way::Shift(rays))
                    if rules.moves.len() == 1 && game.kinds.len() == 1 =>
                {
                    side.add_shifts(rule, rays)?;
                }
                _ => members(game.existing(rule.kinds))
                    .try_for_each(|kind| side.pieces[usize::from(kind)].add(rule))?,
            }
        }
        Some(side)
    }

    fn add_shifts(&mut self, rule: &MoveRule<u128>, rays: &[Vec<Vec<Cell>>]) -> Option<()> {
        (rule.whose & !(OWN | EMPTY) == 0 && rule.onto == EMPTY).then_some(())?;
        [self.shifts_own, self.shifts_empty] =
            [OWN, EMPTY].map(|it| if rule.whose & it == 0 { 0 } else { !0 });
        for from in cells_in(fixed(&rule.from)?) {
            // Where two rays have one end, the first has the move.
            let mut open = fixed(&rule.to)? & !(1 << from);
            for ray in &rays[from] {
                let (to, step) = (1 << ray.last()?, i32::from(ray[0]) - from as i32);
                let is_even =
                    (1..).zip(ray).all(|(n, &cell)| i32::from(cell) == from as i32 + n * step);
                is_even.then_some(())?;
                if open & to != 0 {
                    open ^= to;
                    let step = step.rem_euclid(64) as u32;
                    self.shifts.push(Shift { from: 1 << from, to, ray: set_of(ray), step });
                }
            }
        }
        Some(())
    }
}

impl Piece {
    fn add(&mut self, rule: &MoveRule<u128>) -> Option<()> {
        let (starts, ends) = (fixed(&rule.from)?, fixed(&rule.to)?);
        let way = match &rule.action {
            Action::Place if rule.onto == EMPTY => {
                self.drops |= ends;
                return Some(());
            }
            Action::Travel(way) if rule.whose == OWN && rule.onto & !(EMPTY | ENEMY) == 0 => way,
            _ => return None,
        };
        self.travellers |= starts;
        let mut add = |from: usize, between: u64, to: usize| {
            if ends >> to & 1 == 1 && to != from && between & (1 << from | 1 << to) == 0 {
                let end = |cell: usize| {
                    [EMPTY, ENEMY].map(|onto| u64::from(rule.onto & onto != 0) << cell)
                };
                self.forward.add(from, between, end(to));
                self.backward.add(to, between, end(from));
            }
        };
        for from in cells_in(starts) {
            match way {
                Way::Fly => cells_in(ends).for_each(|to| add(from, 0, to)),
                Way::Slide { rays, lengths, furthest: false } => {
                    for ray in &rays[from] {
                        let stops = (0..ray.len()).filter(|stop| allows(*lengths, stop + 1));
                        stops.for_each(|stop| add(from, set_of(&ray[..stop]), ray[stop].into()));
                    }
                }
                _ => return None,
            }
        }
        Some(())
    }
}

impl Flat {
    /// There are no tables unless the rules are plain.
    pub fn new(scheme: &Scheme) -> Option<Flat> {
        let (game, layout) = (&scheme.game, &scheme.game.layout);
        let has_more = layout.swaps || layout.chains || layout.last || layout.due || layout.held;
        let is_bare = layout.levels == 1 && layout.clocks == [0; 2] && !layout.keeps(STORE);
        (is_bare && !has_more && game.neutral == 0).then_some(())?;
        let [first, second] = &game.sides;
        let sides = [Side::new(game, first)?, Side::new(game, second)?];
        let lists = [&first.goals, &second.goals, &first.turn_goals, &second.turn_goals];
        let mut goals: [Vec<Goal>; 4] = Default::default();
        for ((compiled, list), player) in goals.iter_mut().zip(lists).zip(PLAYERS.repeat(2)) {
            *compiled = list.iter().map(|it| goal(game, it, player)).collect::<Option<_>>()?;
            (list.len() <= 32).then_some(())?;
        }
        let armed = scheme.stocks.iter().map(|stock| {
            let armed = |list: usize| {
                let holds =
                    lists[list].iter().map(|it| game.decide(&it.when, stock, PLAYERS[list % 2]));
                holds
                    .zip(0..)
                    .map(|(holds, index)| Some(u32::from(holds?) << index))
                    .sum::<Option<u32>>()
            };
            Some([armed(0)?, armed(1)?, armed(2 + stock.turn as usize)?])
        });
        let (armed, kinds) = (armed.collect::<Option<_>>()?, game.kinds.len() as u8);
        let links = scheme.stocks.iter().map(|_| OnceLock::new()).collect();
        let has_prizes = scheme.stocks.iter().any(|stock| game.is_over(stock));
        Some(Flat { sides, goals, both: game.both, kinds, armed, links, has_prizes })
    }
}
