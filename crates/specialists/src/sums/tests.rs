use std::collections::HashMap;

use fastrand::Rng;
use zermelo_core::{Player, Stencil};
use zermelo_games::shared::Bits;

use super::*;

/// A game on a rectangle in which the last move wins.
pub(super) struct Rules {
    width: i32,
    height: i32,
    sides: [Vec<Stencil>; 2],
}

type Shape = &'static [(i32, i32)];

const UPRIGHT: Shape = &[(0, 0), (0, 1)];
const FLAT: Shape = &[(0, 0), (1, 0)];

/// Each place where a shape fits, as its cells in order.
fn copies(width: i32, height: i32, shape: Shape) -> Vec<Vec<u128>> {
    let cell = |x: i32, y: i32| (x < width && y < height).then(|| 1u128 << (y * width + x));
    let copy = |at| shape.iter().map(|(x, y)| cell(at % width + x, at / width + y)).collect();
    (0..width * height).filter_map(copy).collect()
}

fn neighbours(width: i32, height: i32) -> impl Iterator<Item = (u128, u128)> {
    let pairs = [UPRIGHT, FLAT].into_iter().flat_map(move |shape| copies(width, height, shape));
    pairs.flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])])
}

fn laying(width: i32, height: i32, shapes: [&[Shape]; 2]) -> Rules {
    let lay = |cells: Vec<u128>| {
        let leaves = cells.iter().sum();
        Stencil { bars: [0, leaves, leaves, leaves], leaves, ..Stencil::default() }
    };
    let side = |shapes: &[Shape]| {
        shapes.iter().flat_map(|shape| copies(width, height, shape)).map(lay).collect()
    };
    Rules { width, height, sides: shapes.map(side) }
}

pub(super) fn domineering(width: i32, height: i32) -> Rules {
    laying(width, height, [&[UPRIGHT], &[FLAT]])
}

pub(super) fn clobber(width: i32, height: i32) -> Rules {
    let take = |(from, to)| Stencil {
        bars: [from | to, to, from, from | to],
        clears: from | to,
        puts: to,
        leaves: 0,
    };
    Rules { width, height, sides: [(); 2].map(|()| neighbours(width, height).map(take).collect()) }
}

/// A stone may not go beside a friend (1), as in Col, or beside an enemy (2), as in Snort.
fn shunning(width: i32, height: i32, shunned: [usize; 2]) -> Rules {
    let place = |bar: usize, puts: u128| {
        let mut bars = [0, puts, puts, puts];
        bars[bar] |=
            neighbours(width, height).filter(|it| it.0 == puts).map(|it| it.1).sum::<u128>();
        Stencil { bars, puts, ..Stencil::default() }
    };
    let side = |bar| (0..width * height).map(|cell| place(bar, 1 << cell)).collect();
    Rules { width, height, sides: shunned.map(side) }
}

fn blank() -> Stones {
    Stones { mine: 0, theirs: 0, neutral: 0, lead: 0, turn: Player::First }
}

impl Rules {
    fn successors(&self, at: Stones) -> impl Iterator<Item = Stones> {
        let contents = [!(at.mine | at.theirs | at.neutral), at.mine, at.theirs, at.neutral];
        let fits =
            move |it: &&Stencil| it.bars.iter().zip(contents).all(|(bar, set)| bar & set == 0);
        self.sides[at.turn as usize].iter().filter(fits).map(move |it| Stones {
            mine: at.theirs & !it.clears,
            theirs: at.mine & !it.clears | it.puts,
            neutral: at.neutral | it.leaves,
            turn: !at.turn,
            lead: 0,
        })
    }

    /// By the rules alone.
    fn wins(&self, at: Stones, known: &mut HashMap<([u128; 3], Player), bool>) -> bool {
        let key = ([at.mine, at.theirs, at.neutral], at.turn);
        known.get(&key).copied().unwrap_or_else(|| {
            let mut successors: Vec<Stones> = self.successors(at).collect();
            successors.sort_by_cached_key(|&next| self.successors(next).count());
            let wins = successors.into_iter().any(|next| !self.wins(next, known));
            known.insert(key, wins);
            wins
        })
    }

    pub(super) fn outline(&self) -> (Outline, [Repertoire; 2]) {
        let (width, count) = (self.width, self.width * self.height);
        let sides = self.sides.clone().map(|stencils| Repertoire {
            stencils,
            must_capture: false,
            patterns: Vec::new(),
            patterns_are_shared: false,
            wins_below: 0,
            stuck: -1,
        });
        let outline = Outline {
            spots: (0..count).map(|cell| (cell % width, cell / width)).collect(),
            symmetries: vec![(0..count as u32).rev().collect()],
            scale: Scale::Outcome,
            play: zermelo_core::Play::Stencils(sides.clone()),
        };
        (outline, sides)
    }

    /// Answers whether the mover wins.
    fn solver(&self, context: Context) -> impl FnMut(Stones) -> bool {
        let (outline, sides) = self.outline();
        let hired = hire(&outline, &sides, &context, context.memory(), &|| Ok(None));
        let (mut specialist, clock) = (hired.unwrap().unwrap(), SearchClock::start(&context));
        move |at| {
            specialist.make_room();
            specialist.test(&at, 1, UNLIMITED, &clock).unwrap().unwrap() > 0
        }
    }

    /// So many cells, most of which are beside an earlier one.
    fn clump(&self, size: u32, random: &mut Rng) -> u128 {
        let (pairs, mut cells) = (Vec::from_iter(neighbours(self.width, self.height)), 0u128);
        while cells.count() < size {
            let (from, to) = pairs[random.usize(..pairs.len())];
            if cells & from != 0 || random.u32(..3 * pairs.len() as u32) < 2 {
                cells |= to;
            }
        }
        cells
    }

    /// Checks positions of so many cells in play, and the position after each move, on one thread
    /// and on several, and with too little memory for the values.
    fn agrees_with_plain_search(&self, size: u32, positions: u32) {
        let starved = Context { simd: false, ..Context::new(1, 256 << 10) };
        let contexts = [Context::new(1, 64 << 20), Context::new(3, 64 << 20), starved];
        let mut solvers = contexts.map(|context| self.solver(context));
        let (mut random, mut known) = (Rng::with_seed(size.into()), HashMap::new());
        let (takes, mut seen) = (self.sides[0].iter().any(|it| it.clears != 0), [false; 2]);
        for _ in 0..positions {
            let (cells, colours) = (self.clump(size, &mut random), random.u128(..));
            let turn = if random.bool() { Player::First } else { Player::Second };
            let at = match takes {
                true => Stones { mine: cells & colours, theirs: cells & !colours, turn, ..blank() },
                false => Stones { neutral: !cells, turn, ..blank() },
            };
            known.clear();
            for at in [at].into_iter().chain(self.successors(at)) {
                let wins = self.wins(at, &mut known);
                seen[usize::from(wins)] = true;
                for solver in &mut solvers {
                    assert_eq!(solver(at), wins, "{}x{}: {at:?}", self.width, self.height);
                }
            }
        }
        assert_eq!(seen, [true; 2]);
    }
}

#[test]
fn dominoes_agree_with_plain_search() {
    for (width, height) in [(6, 6), (4, 9), (11, 11), (16, 3), (20, 2), (2, 17)] {
        domineering(width, height).agrees_with_plain_search(26, 8);
    }
    laying(7, 5, [&[FLAT], &[UPRIGHT]]).agrees_with_plain_search(26, 8);
}

#[test]
fn takings_agree_with_plain_search() {
    for (width, height, size) in [(4, 4, 14), (6, 5, 16), (12, 2, 17), (9, 9, 16), (60, 1, 24)] {
        clobber(width, height).agrees_with_plain_search(size, 12);
    }
}

#[test]
fn conflicts_agree_with_plain_search() {
    let (bent, long): (Shape, Shape) = (&[(0, 0), (1, 0), (0, 1)], &[(0, 0), (1, 0), (2, 0)]);
    laying(6, 5, [&[UPRIGHT, FLAT]; 2]).agrees_with_plain_search(19, 8);
    laying(6, 6, [&[bent, UPRIGHT], &[long, UPRIGHT]]).agrees_with_plain_search(21, 8);
    for shunned in [[1, 1], [2, 2], [1, 2]] {
        shunning(5, 4, shunned).agrees_with_plain_search(12, 6);
    }
}

/// The results are those in the tests of Obsequi. The winner is Vertical, Horizontal, or whoever moves
/// 1st or 2nd.
#[test]
fn large_rectangles_of_dominoes_have_their_published_winners() {
    let boards = [(6, 6, '1'), (7, 6, 'V'), (8, 6, 'H'), (7, 7, '1'), (8, 7, 'H'), (10, 5, 'H')];
    for (width, height, winner) in
        boards.into_iter().chain([(8, 8, '1'), (11, 4, 'V'), (13, 2, '2')])
    {
        let rules = domineering(width, height);
        let mut solver = rules.solver(Context::new(2, 64 << 20));
        let wins = [Player::First, Player::Second].map(|turn| solver(Stones { turn, ..blank() }));
        assert_eq!(wins, ["V1".contains(winner), "H1".contains(winner)], "{width}x{height}");
    }
}

#[test]
fn many_threads_with_little_memory_leave_room_for_values() {
    let (context, (outline, sides)) = (Context::new(8, 3 << 20), domineering(8, 8).outline());
    let hired = hire(&outline, &sides, &context, context.memory(), &|| Ok(None));
    let _stacks_of_another_prover = context.account.lease_up_to(3 << 20);
    let answer = hired.unwrap().unwrap().test(&blank(), 1, 1 << 22, &SearchClock::start(&context));
    assert_eq!(answer, Some(Ok(1)));
}

/// The results are those in the tests of MCGS.
#[test]
fn chequered_boards_of_clobber_have_their_published_winners() {
    for (width, height, wins) in [(12, 2, false), (13, 2, true), (37, 1, false), (40, 1, true)] {
        let colour = |parity| {
            let cells =
                (0..width * height).filter(|cell| (cell % width + cell / width) % 2 == parity);
            u128::from_cells(cells.map(|cell| cell as u32))
        };
        let rules = clobber(width, height);
        let start = Stones { mine: colour(0), theirs: colour(1), ..blank() };
        assert_eq!(rules.solver(Context::new(2, 64 << 20))(start), wins, "{width}x{height}");
    }
}
