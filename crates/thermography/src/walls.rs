//! Arithmetic on interned trajectories. Millions of positions share a few thousand walls, so each
//! operation is done once, and after that is a look-up.
//!
//! Every trajectory here is from its owner's side: Right's walls and scaffolds are negated. So one
//! rule serves both players, as in negamax.

use std::collections::HashMap;
use std::hash::Hash;

use foldhash::fast::FixedState;

use crate::interner::Interner;
use crate::settings::{MAX_CORNERS, MAX_PLACES};
use crate::thermograph::walls;
use crate::{Rational, Side, Thermograph, Trajectory};

/// An interned trajectory, or an infinite one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wall(u32);

impl Wall {
    /// The scaffold of a player with no move.
    pub const WORST: Wall = Wall(u32::MAX);
    const BEST: Wall = Wall(u32::MAX - 1);
}

/// A thermograph by the numbers of its trajectories, Left's and then Right's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub walls: [Wall; 2],
    pub scaffolds: [Wall; 2],
}

type Memo<K, V> = HashMap<K, V, FixedState>;

pub(crate) struct Walls {
    trajectories: Interner<Trajectory>,
    heap_bytes: usize,
    /// Whether a limit on corners or places has been passed. No later result may be used.
    pub is_too_intricate: bool,
    maxima: Memo<(Wall, Wall), Wall>,
    opposites: Memo<(Wall, i64, bool), Wall>,
    verticals: Memo<i64, Wall>,
    over_scaffolds: Memo<[Wall; 2], [Wall; 2]>,
    numbers: Memo<Rational, Shape>,
}

impl Walls {
    pub fn new() -> Walls {
        Walls {
            trajectories: Interner::new(),
            heap_bytes: 0,
            is_too_intricate: false,
            maxima: Memo::default(),
            opposites: Memo::default(),
            verticals: Memo::default(),
            over_scaffolds: Memo::default(),
            numbers: Memo::default(),
        }
    }

    fn intern(&mut self, trajectory: Trajectory) -> Wall {
        let (number, is_new) = self.trajectories.intern(trajectory);
        if is_new {
            self.heap_bytes += self.trajectories[number].heap_bytes();
            self.is_too_intricate |= self.trajectories[number].corners().nth(MAX_CORNERS).is_some();
        }
        Wall(number)
    }

    /// Interns Left's and Right's trajectories, each from its owner's side.
    fn intern_both(&mut self, [left, right]: [Option<Trajectory>; 2]) -> [Wall; 2] {
        [left, right.map(|right| right.negated())]
            .map(|trajectory| trajectory.map_or(Wall::WORST, |finite| self.intern(finite)))
    }

    #[inline]
    fn remembered<K: Eq + Hash + Clone, V: Copy>(
        &mut self,
        memo: fn(&mut Walls) -> &mut Memo<K, V>,
        key: K,
        work: impl FnOnce(&mut Walls) -> V,
    ) -> V {
        if let Some(&known) = memo(self).get(&key) {
            return known;
        }
        let result = work(self);
        memo(self).insert(key, result);
        result
    }

    /// The trajectory, from its owner's side, unless it is infinite.
    pub fn get(&self, wall: Wall) -> Option<&Trajectory> {
        (wall != Wall::WORST && wall != Wall::BEST).then(|| &self.trajectories[wall.0])
    }

    pub fn vertical(&mut self, value: i64) -> Wall {
        self.remembered(
            |walls| &mut walls.verticals,
            value,
            |walls| walls.intern(Trajectory::vertical(value.into())),
        )
    }

    #[inline]
    pub fn max(&mut self, a: Wall, b: Wall) -> Wall {
        if a == b || a == Wall::BEST || b == Wall::WORST {
            return a;
        } else if a == Wall::WORST || b == Wall::BEST {
            return b;
        }
        self.remembered(
            |walls| &mut walls.maxima,
            if a.0 < b.0 { (a, b) } else { (b, a) },
            |walls| walls.intern(walls.trajectories[a.0].max(&walls.trajectories[b.0])),
        )
    }

    /// Whether `a` is nowhere above `b`.
    #[inline]
    pub fn is_at_most(&mut self, a: Wall, b: Wall) -> bool {
        self.max(a, b) == b
    }

    /// What a player gets by banking `points`, paying the tax if `taxed`, and leaving his opponent
    /// with `wall`.
    #[inline]
    pub fn opposite(&mut self, wall: Wall, points: i64, taxed: bool) -> Wall {
        match wall {
            Wall::WORST => Wall::BEST,
            Wall::BEST => Wall::WORST,
            _ => self.remembered(
                |walls| &mut walls.opposites,
                (wall, points, taxed),
                |walls| {
                    let trajectory = &walls.trajectories[wall.0];
                    walls.intern(trajectory.transformed(-1, &points.into(), -i64::from(taxed)))
                },
            ),
        }
    }

    /// The walls over two scaffolds.
    pub fn over(&mut self, scaffolds: [Wall; 2]) -> [Wall; 2] {
        self.remembered(
            |store| &mut store.over_scaffolds,
            scaffolds,
            |store| {
                let right = store.get(scaffolds[1]).map(Trajectory::negated);
                store.intern_both(walls(store.get(scaffolds[0]), right.as_ref()).map(Some))
            },
        )
    }

    pub fn number(&mut self, number: &Rational) -> Shape {
        if number.binary_places().is_some_and(|places| places > MAX_PLACES) {
            self.is_too_intricate = true;
            return self.number(&Rational::ZERO);
        }
        self.remembered(
            |store| &mut store.numbers,
            number.clone(),
            |store| {
                let Thermograph { walls, scaffolds } = Thermograph::number(number);
                let walls = store.intern_both(walls.map(Some));
                Shape { walls, scaffolds: store.intern_both(scaffolds) }
            },
        )
    }

    /// The trajectory of `side`'s wall or scaffold, from Left's side.
    pub fn for_left(&self, wall: Wall, side: Side) -> Option<Trajectory> {
        Some(self.get(wall)?.transformed(side.sign(), &Rational::ZERO, 0))
    }

    pub fn thermograph(&self, shape: Shape) -> Thermograph {
        let both =
            |pair: [Wall; 2]| Side::BOTH.map(|side| self.for_left(pair[side as usize], side));
        Thermograph {
            walls: both(shape.walls).map(|wall| wall.expect("walls are finite")),
            scaffolds: both(shape.scaffolds),
        }
    }

    /// The bytes that it takes, with room for a table to double.
    pub fn bytes(&self) -> usize {
        fn memo<K, V>(memo: &Memo<K, V>) -> usize {
            memo.capacity() * (size_of::<(K, V)>() + 1) * 7 / 2
        }
        (self.trajectories.bytes() + self.heap_bytes)
            + (memo(&self.maxima) + memo(&self.opposites) + memo(&self.verticals))
            + (memo(&self.over_scaffolds) + memo(&self.numbers))
    }
}
