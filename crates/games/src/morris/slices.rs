//! The moving phase in slices, one for each pair of stone counts.
//!
//! A *table* holds the boards with given counts for the mover and for the player who waits. Its row
//! is the class of the waiting stones, and its column the rank of the mover's among the other
//! points. So the unmoves of a position all lie in one row, and are found with one symmetry. A row
//! whose stones are symmetric holds some boards more than once, which wastes under one number in
//! twenty.

use std::ops::{BitOr, Range};
use std::sync::OnceLock;

#[cfg(target_arch = "x86_64")]
use zermelo_core::simd::Avx2;
use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Bundle, Exits, Expanded, Expansion, Game, Material, Place, Player, Retrograde, Sliced, Slices,
    TinySort,
};

use super::board::{ByBytes, Points, singles};
use super::ranks::{Class, Sets, count_classes};
use super::{FEWEST, MorrisRules, Position};
use crate::subsets::choose;

impl Sliced for MorrisRules {
    fn slices(&self, simd: bool) -> Box<dyn Slices> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect().filter(|_| simd) {
            return Box::new(Numbering::new(self.clone(), avx2));
        }
        Box::new(Numbering::new(self.clone(), Scalar))
    }
}

/// Where the boards with two given counts are.
#[derive(Clone, Copy, Default)]
struct Subslice {
    slice: usize,
    /// The mover's count, and the other's.
    counts: [usize; 2],
    first: u32,
    columns: u32,
}

struct Numbering<S> {
    simd: S,
    rules: MorrisRules,
    images: Vec<ByBytes<Points, 3>>,
    materials: Vec<Material>,
    /// By the mover's count and the other's.
    tables: [[Subslice; 10]; 10],
    /// For each slice: the table with the stronger side to move, and the one after it or the same.
    halves: Vec<[Subslice; 2]>,
    sets: [OnceLock<Sets>; 10],
}

/// A table with what it takes to number its boards.
#[derive(Clone, Copy)]
struct Ready<'a> {
    table: Subslice,
    mover: &'a Sets,
    waiting: &'a Sets,
}

impl<S: Simd> Numbering<S> {
    fn new(rules: MorrisRules, simd: S) -> Self {
        let board = &*rules.board;
        let image = |s| ByBytes::new(|point| board.image(1 << point, s) as u32, u32::bitor);
        let images: Vec<_> = (0..board.symmetries()).map(image).collect();
        let (rows, sizes) = (count_classes(board, &images), FEWEST as usize..=rules.men as usize);
        let mut pairs: Vec<[usize; 2]> = sizes
            .flat_map(|more| (FEWEST as usize..=more).map(move |fewer| [more, fewer]))
            .collect();
        pairs.tiny_sort_by_key(|[more, fewer]| more + fewer);

        let (mut tables, mut halves, mut materials) =
            ([[Subslice::default(); 10]; 10], vec![], vec![]);
        for (slice, &[more, fewer]) in pairs.iter().enumerate() {
            let (mut len, mut needs) = (0, Vec::new());
            for [mover, waiting] in
                [[more, fewer], [fewer, more]].into_iter().take(more - fewer + 1)
            {
                let columns = choose(board.points - waiting as u32, mover as u32);
                let (counts, first) = ([mover, waiting], len as u32);
                tables[mover][waiting] = Subslice { slice, counts, first, columns: columns as u32 };
                len += rows[waiting] * columns;
                needs.extend((waiting > FEWEST as usize).then(|| tables[waiting - 1][mover].slice));
            }
            halves.push([tables[more][fewer], tables[fewer][more]]);
            let (name, pieces) = (format!("{more}v{fewer}"), (more + fewer) as u32);
            materials.push(Material { name, pieces, len, needs });
        }
        Numbering { simd, rules, images, materials, tables, halves, sets: Default::default() }
    }

    #[inline(always)]
    fn ready(&self, [mover, waiting]: [usize; 2]) -> Ready<'_> {
        let sets = |size: usize| {
            self.sets[size].get_or_init(|| Sets::new(&self.rules.board, &self.images, size as u32))
        };
        Ready { table: self.tables[mover][waiting], mover: sets(mover), waiting: sets(waiting) }
    }

    /// The table that holds a number, and the one in which the other side moves.
    #[inline(always)]
    fn sides(&self, slice: usize, number: u32) -> [Ready<'_>; 2] {
        let halves = &self.halves[slice];
        let [mover, waiting] = halves[usize::from(number >= halves[1].first)].counts;
        [self.ready([mover, waiting]), self.ready([waiting, mover])]
    }

    /// The mover's stones at a number, and the waiting ones.
    #[inline(always)]
    fn board_at(&self, ready: Ready, number: u32) -> (Points, Class) {
        let Subslice { first, columns, .. } = ready.table;
        let class = ready.waiting.classes[((number - first) / columns) as usize];
        let packed = ready.mover.all[((number - first) % columns) as usize];
        (self.simd.deposit(packed, !class.least), class)
    }

    /// The first number of the row for these waiting stones, its class, and the symmetry that takes
    /// a board into it.
    #[inline(always)]
    fn row_of(&self, ready: Ready, waiting: Points) -> (u32, Class, &ByBytes<Points, 3>) {
        let (row, symmetry) = ready.waiting.class(waiting);
        let first = ready.table.first + row * ready.table.columns;
        (first, ready.waiting.classes[row as usize], &self.images[symmetry])
    }

    #[inline(always)]
    fn number(&self, ready: Ready, mover: Points, waiting: Points) -> u32 {
        let (first, class, image) = self.row_of(ready, waiting);
        first + ready.mover.rank(self.simd.extract(image.union(mover), !class.least))
    }

    /// The other images of `stones` on a board whose other stones are `class` and stay put.
    #[cold]
    fn twins(&self, stones: Points, class: Class) -> Vec<Points> {
        let symmetries = singles(class.fixed_by.into()).map(|bit| bit.trailing_zeros() as usize);
        let mut twins: Vec<Points> = symmetries.map(|s| self.images[s].union(stones)).collect();
        twins.retain(|&twin| twin != stones);
        twins.tiny_sort();
        twins.dedup();
        twins
    }

    #[inline(always)]
    fn has_lower_twin(&self, stones: Points, class: Class) -> bool {
        class.fixed_by != 0 && self.twins(stones, class).first().is_some_and(|&twin| twin < stones)
    }

    /// Expands the numbers of one row, from `first` and before `end`, and says where it stopped.
    #[inline(always)]
    fn expand_row(
        &self,
        slice: usize,
        [first, end]: [u32; 2],
        all: bool,
        places: &mut Vec<Place>,
        mut add: impl FnMut(Expanded),
    ) -> u32 {
        let (rules, board, [here, after]) =
            (&self.rules, &*self.rules.board, self.sides(slice, first));
        let Subslice { counts: [count, their_count], columns, .. } = here.table;
        let (theirs, column) =
            (self.board_at(here, first).1.least, (first - here.table.first) % columns);
        let (takeable, flying) = (board.takeable(theirs), rules.flies(count as u32));
        let fewer = (their_count > FEWEST as usize).then(|| self.ready([their_count - 1, count]));
        let length = (columns - column).min(end - first);

        for &packed in &here.mover.all[column as usize..][..length as usize] {
            let mine = self.simd.deposit(packed, !theirs);
            if rules.mill_wins() && board.mills(mine) | board.mills(theirs) != 0 {
                let (legal, end) = (board.mills(mine) == 0, places.len() as u32);
                add(Expanded { legal, unlisted: 0, end });
                continue;
            }
            let empty = board.all & !(mine | theirs);
            let mut unlisted = board.count_steps(mine, empty, flying);
            let (targets, edges) = match (all, flying) {
                (true, _) => (empty, u64::MAX),
                (false, true) => (empty & board.threats(mine), 0),
                (false, false) => (empty, board.closing_edges(mine)),
            };
            board.each_step_along(
                [mine, targets],
                flying,
                edges,
                #[inline(always)]
                |changed| {
                    let moved = mine ^ changed;
                    let takes = !(all || flying) || board.has_mill_at(moved, changed & empty);
                    unlisted -= u32::from(takes || all);
                    match (takes, fewer) {
                        (false, _) if !all => {}
                        (false, _) => {
                            places.push(Place::new(slice, self.number(after, theirs, moved).into()))
                        }
                        (true, None) => places.push(Place::LOST),
                        (true, Some(fewer)) => {
                            let (row, class, image) = self.row_of(fewer, moved);
                            let left = self.simd.extract(image.union(theirs), !class.least);
                            for taken in
                                singles(self.simd.extract(image.union(takeable), !class.least))
                            {
                                let number = row + fewer.mover.rank(left ^ taken);
                                places.push(Place::new(fewer.table.slice, number.into()));
                            }
                        }
                    }
                },
            );
            add(Expanded { legal: true, unlisted: unlisted as u8, end: places.len() as u32 });
        }
        first + length
    }

    /// The unmoves of `moved` in the row from `first`. A stone in a mill would have taken one.
    #[inline(always)]
    fn unmove(
        &self,
        back: Ready,
        first: u32,
        moved: Points,
        others: Points,
        out: &mut Vec<Bundle>,
    ) {
        let (board, flying) = (&*self.rules.board, self.rules.flies(back.table.counts[0] as u32));
        let (loose, empty) = (moved & !board.mills(moved), board.all & !(moved | others));
        if !flying {
            return board.each_step(
                loose,
                empty,
                false,
                #[inline(always)]
                |changed| {
                    let rank = back.mover.rank(self.simd.extract(moved ^ changed, !others));
                    out.push(Bundle::of((first + rank).into()));
                },
            );
        }
        // The flights of one stone have rising numbers, and many share a line.
        let (packed, empty) =
            (self.simd.extract(moved, !others), self.simd.extract(empty, !others));
        for stone in singles(self.simd.extract(loose, !others)) {
            let (mut bundles, mut count) = ([Bundle::default(); 32], 0);
            let mut last = Bundle { line: u64::MAX, lanes: 0 };
            for origin in singles(empty) {
                let next = Bundle::of((first + back.mover.rank(packed ^ stone | origin)).into());
                let is_new = next.line != last.line;
                count += usize::from(is_new);
                last = Bundle { lanes: next.lanes | if is_new { 0 } else { last.lanes }, ..next };
                bundles[count % 32] = last;
            }
            out.extend_from_slice(&bundles[1..=count]);
        }
    }
}

/// Every slice has under 2³² numbers.
impl<S: Simd> Retrograde for Numbering<S> {
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion) {
        self.simd.run(
            #[inline(always)]
            || {
                let (mut next, end) = (numbers.start as u32, numbers.end as u32);
                while next < end {
                    let add = |position| out.positions.push(position);
                    next = self.expand_row(slice, [next, end], all, &mut out.places, add);
                }
            },
        );
    }

    fn exits(&self, slice: usize, numbers: Range<u64>, out: &mut Exits) {
        self.simd.run(
            #[inline(always)]
            || {
                let (mut next, end) = (numbers.start as u32, numbers.end as u32);
                while next < end {
                    next = self.expand_row(
                        slice,
                        [next, end],
                        false,
                        &mut out.places,
                        #[inline(always)]
                        |Expanded { legal, unlisted, end }| {
                            let (origin, new) =
                                (out.staying.len(), end as usize - out.origins.len());
                            out.origins.extend(std::iter::repeat_n(origin as u32, new));
                            out.staying.push(if legal { unlisted } else { Exits::NO_POSITION });
                        },
                    );
                }
            },
        );
    }

    fn unmoves(&self, slice: usize, bundles: &[Bundle], _: bool, before: &mut Vec<Bundle>) {
        const TOGETHER: usize = 32;
        self.simd.run(
            #[inline(always)]
            || {
                let (halves, second) = (self.sides(slice, 0), self.halves[slice][1].first);
                let mut numbers = bundles.iter().flat_map(|bundle| bundle.numbers()).peekable();
                while numbers.peek().is_some() {
                    // Finding a row misses the cache, so many are found before any is used.
                    let mut rows = [None; TOGETHER];
                    for (row, number) in rows.iter_mut().zip(numbers.by_ref().map(|it| it as u32)) {
                        let half = usize::from(number >= second);
                        let (mover, moved) = self.board_at(halves[half], number);
                        if !self.has_lower_twin(mover, moved) {
                            let (first, class, image) = self.row_of(halves[1 - half], mover);
                            *row = Some((1 - half, first, image.union(moved.least), class));
                        }
                    }
                    for &(half, first, moved, class) in rows.iter().flatten() {
                        self.unmove(halves[half], first, moved, class.least, before);
                        if class.fixed_by != 0 {
                            for twin in self.twins(moved, class) {
                                self.unmove(halves[half], first, twin, class.least, before);
                            }
                        }
                    }
                }
            },
        );
    }

    fn turned(&self, slice: usize, numbers: &[u64], turned: &mut Vec<u64>) {
        self.simd.run(
            #[inline(always)]
            || {
                let ([one, two], second) = (self.sides(slice, 0), self.halves[slice][1].first);
                for number in numbers.iter().map(|&number| number as u32) {
                    let (here, other) = if number < second { (one, two) } else { (two, one) };
                    let (mover, waiting) = self.board_at(here, number);
                    turned.push(self.number(other, waiting.least, mover).into());
                }
            },
        );
    }
}

impl<S: Simd> Slices for Numbering<S> {
    fn scheme(&self) -> &'static str {
        "morris-rows-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        let Position { stones: stones @ [mover, waiting], hands: [0, 0], .. } =
            self.rules.unpack(&[key[0]])
        else {
            return None;
        };
        self.simd.run(
            #[inline(always)]
            || {
                let counts = stones.map(|set| set.count_ones() as usize);
                if counts[0].min(counts[1]) < FEWEST as usize {
                    return None;
                }
                let ready = self.ready(counts);
                Some(Place::new(ready.table.slice, self.number(ready, mover, waiting).into()))
            },
        )
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        let [here, _] = self.sides(place.slice(), place.number() as u32);
        let (mover, waiting) = self.board_at(here, place.number() as u32);
        let turn = if here.table.first == 0 { Player::First } else { Player::Second };
        key.extend(self.rules.key(&Position {
            stones: [mover, waiting.least],
            hands: [0; 2],
            turn,
        }));
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        let number = place.number() as u32;
        let [here, _] = self.sides(place.slice(), number);
        let Subslice { counts, first, columns, .. } = here.table;
        let images =
            self.images.len() as u32 / (1 + self.board_at(here, number).1.fixed_by.count_ones());
        let sides = if counts[0] == counts[1] { 2 } else { 1 };
        (images * sides, (number - (number - first) % columns + columns).into())
    }

    fn is_copy(&self, place: Place) -> bool {
        let [here, _] = self.sides(place.slice(), place.number() as u32);
        let (mover, waiting) = self.board_at(here, place.number() as u32);
        self.has_lower_twin(mover, waiting)
    }

    fn hold_all_loops(&self) -> bool {
        true
    }

    fn retrograde(&self) -> Option<&dyn Retrograde> {
        Some(self)
    }

    /// On a roomy board nearly everything is a draw, unless a side can fly.
    fn packed_bytes(&self, slice: usize) -> f64 {
        match (self.rules.board.rings, self.halves[slice][0].counts) {
            (3, [4 | 5, 4 | 5]) => 0.002,
            (3, [4..=6, 3]) => 0.07,
            (3, [6, _] | [_, 3]) => 0.18,
            _ => 0.35,
        }
    }
}
