//! The positions from the start of the game to the one that is being searched.

use zermelo_core::{Game, Player, hash};

use crate::bits::Bits;
use crate::go::life::Life;
use crate::go::{GoRules, PASS, Position};

/// A board with four symmetries has each twice.
pub const SYMMETRIES: usize = 8;

/// The memory of a thread's [`Lives`].
const LIVES_BYTES: usize = 1 << 16;

type Images<B> = [B; SYMMETRIES];

/// The rules, with what the search looks up.
pub struct Board<B> {
    pub rules: GoRules<B>,
    pub superko: bool,
    /// The images of each point.
    images: Vec<Images<B>>,
    /// The symmetry that undoes each.
    inverses: [usize; SYMMETRIES],
}

/// A position, with what follows from its stones. A pair has Black's and then White's.
#[derive(Clone, Copy)]
pub struct Step<B> {
    pub at: Position<B>,
    pub images: [Images<B>; 2],
    lives: [Life<B>; 2],
    pub stones: [u16; 2],
    /// The most stones that any position before it has had.
    pub peak: u16,
}

/// The life of some sets of stones that were met lately.
pub struct Lives<B>(Vec<(B, Life<B>)>);

impl<B: Bits> Lives<B> {
    const SLOTS: usize = LIVES_BYTES / size_of::<(B, Life<B>)>();

    pub fn new(rules: &GoRules<B>) -> Lives<B> {
        Lives(vec![(B::NONE, rules.life(B::NONE)); Self::SLOTS])
    }

    #[inline]
    fn of(&mut self, rules: &GoRules<B>, stones: B) -> Life<B> {
        let slot = &mut self.0[hash(stones.pair(B::NONE).as_ref()) as usize % Self::SLOTS];
        if slot.0 != stones {
            *slot = (stones, rules.life(stones));
        }
        slot.1
    }
}

impl<B: Bits> Step<B> {
    #[inline(always)]
    pub fn life(&self, side: Player) -> &Life<B> {
        &self.lives[side as usize]
    }

    #[inline(always)]
    pub fn of(&self, side: Player) -> B {
        self.images[side as usize][0]
    }

    #[inline(always)]
    pub fn has_board_of(&self, other: &Step<B>) -> bool {
        self.images[0][0] == other.images[0][0] && self.images[1][0] == other.images[1][0]
    }

    #[inline(always)]
    fn total(&self) -> u16 {
        self.stones[0] + self.stones[1]
    }
}

impl<B: Bits> Board<B> {
    pub fn new(rules: GoRules<B>, superko: bool) -> Board<B> {
        let image = |point: usize, symmetry: usize| {
            B::cell(rules.images[symmetry % rules.images.len()][point].into())
        };
        let images: Vec<Images<B>> = (0..B::WIDTH as usize)
            .map(|point| std::array::from_fn(|symmetry| image(point, symmetry)))
            .collect();
        let inverses = std::array::from_fn(|symmetry| {
            let undoes = |&other: &usize| {
                let there = |at: u32| images[at as usize][symmetry].first() as usize;
                rules.points.cells().all(|at| images[there(at)][other] == B::cell(at))
            };
            (0..SYMMETRIES).find(undoes).expect("the symmetries are a group")
        });
        Board { images, inverses, superko, rules }
    }

    #[inline(always)]
    fn toggle(&self, images: &mut Images<B>, points: B) {
        for point in points.cells() {
            let change = &self.images[point as usize];
            *images = std::array::from_fn(|symmetry| images[symmetry] ^ change[symmetry]);
        }
    }

    /// The steps of a game so far.
    pub fn steps(&self, positions: &[Position<B>]) -> Vec<Step<B>> {
        let mut peak = 0;
        let step = |&at: &Position<B>| {
            let sets: [B; 2] = at.turn.order(at.mine, at.theirs).into();
            let images = sets.map(|set| {
                let mut images = [B::NONE; SYMMETRIES];
                self.toggle(&mut images, set);
                images
            });
            let (lives, stones) = (sets.map(|set| self.rules.life(set)), sets.map(B::count));
            let step = Step { at, images, lives, stones: stones.map(|count| count as u16), peak };
            peak = peak.max(step.total());
            step
        };
        positions.iter().map(step).collect()
    }

    /// Adds the step after a move.
    #[inline]
    pub fn play(&self, path: &mut Vec<Step<B>>, mv: u16, lives: &mut Lives<B>) {
        path.push(path[path.len() - 1]);
        let step = path.last_mut().expect("it was just pushed");
        let (before, side) = (step.at, step.at.turn as usize);
        (step.at, step.peak) = (self.rules.play(&before, mv), step.peak.max(step.total()));
        if mv == PASS {
            return;
        }
        self.toggle(&mut step.images[side], B::cell(mv.into()));
        step.stones[side] += 1;
        step.lives[side] = lives.of(&self.rules, step.at.theirs);
        let captives = before.theirs & !step.at.mine;
        if captives.any() {
            self.toggle(&mut step.images[1 - side], captives);
            step.stones[1 - side] -= captives.count() as u16;
            step.lives[1 - side] = lives.of(&self.rules, step.at.mine);
        }
    }

    /// How many plies back the last step was met before: its board under superko, which lets a pass
    /// keep one, and otherwise its whole position.
    #[inline]
    pub fn repetition(&self, path: &[Step<B>]) -> Option<usize> {
        let (last, earlier) = path.split_last()?;
        if last.total() > last.peak || self.superko && last.at.passes > 0 {
            return None;
        }
        let state = |step: &Step<B>| (step.at.turn, step.at.ko, step.at.passes);
        let is_same =
            |step| last.has_board_of(step) && (self.superko || state(step) == state(last));
        earlier.iter().rev().position(is_same).map(|back| back + 1)
    }

    /// The symmetry that gives the least image of a side's stones, and then of the other's.
    #[inline]
    pub fn least_symmetry(&self, step: &Step<B>, side: Player) -> usize {
        let (own, other) = side.order(&step.images[0], &step.images[1]);
        (0..SYMMETRIES).min_by_key(|&symmetry| (own[symmetry], other[symmetry])).unwrap_or(0)
    }

    /// The image of some points. The set of every bit is its own.
    #[inline]
    pub fn image(&self, set: B, symmetry: usize) -> B {
        if set == !B::NONE || symmetry == 0 {
            return set;
        }
        set.cells().fold(B::NONE, |image, point| image | self.images[point as usize][symmetry])
    }

    /// The points that have this image.
    #[inline]
    pub fn original(&self, image: B, symmetry: usize) -> B {
        self.image(image, self.inverses[symmetry])
    }

    /// The key of a step's image.
    #[inline]
    pub fn key(&self, step: &Step<B>, symmetry: usize) -> B::Pair {
        let Position { ko, turn, .. } = step.at;
        let (mine, theirs) = turn.order(step.images[0][symmetry], step.images[1][symmetry]);
        self.rules.key(&Position { mine, theirs, ko: self.image(ko, symmetry), ..step.at })
    }

    /// What a [`repetition`](Board::repetition) compares, of a step's image.
    #[inline]
    pub fn identity(&self, step: &Step<B>, symmetry: usize) -> B::Pair {
        match self.superko {
            true => step.images[0][symmetry].pair(step.images[1][symmetry]),
            false => self.key(step, symmetry),
        }
    }
}
