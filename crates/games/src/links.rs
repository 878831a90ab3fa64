//! Virtual connections, by the H-search of Vadim Anshelevich (2002).
//!
//! A *link* joins two places even if the opponent moves first, and a *half link* if its owner does.
//! Each needs only the empty cells of its *carrier*. Links through a group make a link, links through
//! an empty cell make a half link, and half links with no cell common to all make a link.
//!
//! A place is an *anchor*, which is an edge or a group, or else an empty cell. Between two empty
//! cells only neighbours and bridges count. Lists have a fixed length, so some links are missed.

use std::cell::RefCell;

use crate::bits::Bits;

const MAX_LINKS: usize = 4;
const MAX_HALVES: usize = 8;

/// A link is made of at most this many half links.
const MAX_UNITED: u32 = 4;

/// Anchors are numbered from 0, the edges first, and a cell is this much above its bit.
const MAX_ANCHORS: usize = 32;
const PLACES: usize = MAX_ANCHORS + 64;

/// What a player's links say about joining its edges.
#[derive(Clone, Copy)]
pub struct Threat {
    /// Whether it wins with the move.
    pub wins_first: bool,
    /// The opponent's moves that may stop it.
    pub defences: u64,
    /// The cells that are linked to each edge.
    pub linked: [u64; 2],
    /// Those that are half linked, or better.
    pub half_linked: [u64; 2],
}

/// The carriers between two places.
#[derive(Clone, Copy, Default)]
struct Pair {
    links: [u64; MAX_LINKS],
    halves: [u64; MAX_HALVES],
    /// The cells that are in every half link.
    common: u64,
    link_count: u8,
    /// How many of the links have been combined with others.
    combined: u8,
    half_count: u8,
}

#[derive(Default)]
struct Search {
    /// By the lower place, which is an anchor, and then by the higher.
    pairs: Vec<[Pair; PLACES]>,
    /// Pairs with a link that waits to be combined.
    queue: Vec<(u8, u8)>,
    /// For each anchor, the cells with which it has a combined link.
    reached: [u64; MAX_ANCHORS],
    anchors: usize,
}

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// The cell of a place, or none for an anchor.
#[inline]
fn cell_of(place: usize) -> u64 {
    place.checked_sub(MAX_ANCHORS).map_or(0, |cell| 1 << (cell % 64))
}

/// The cells of a board of one word, as one player's chains join them.
pub trait Graph {
    /// Adds to `reached` the cells around every stone that is joined to it.
    fn reach(&self, reached: u64, stones: u64) -> u64;

    /// The cells that touch each cell.
    fn neighbours(&self) -> &[u64; 64];

    /// What [`bridges`] makes of those.
    fn bridged(&self) -> &[u64; 64];
}

/// For each cell, those that don't touch it but share two neighbours or more with it.
pub fn bridges(near: &[u64; 64]) -> [u64; 64] {
    std::array::from_fn(|cell| {
        let shares_two = |&other: &u32| (near[cell] & near[other as usize]).count() >= 2;
        u64::from_cells((0..64).filter(shares_two)) & !near[cell] & !(1 << cell)
    })
}

/// What the links of a player with the stones `own` say about joining two `edges`.
pub fn threat(board: &impl Graph, edges: [u64; 2], own: u64, empty: u64) -> Threat {
    SEARCH.with_borrow_mut(|search| search.run(board, edges, own, empty))
}

impl Search {
    fn run(&mut self, board: &impl Graph, edges: [u64; 2], mut own: u64, empty: u64) -> Threat {
        let mut threat =
            Threat { wins_first: true, defences: 0, linked: [0; 2], half_linked: [0; 2] };
        self.queue.clear();
        self.anchors = 0;
        if board.reach(edges[0], own) & own & edges[1] != 0 {
            return threat;
        }
        // A group that is left out only makes for fewer links.
        while self.anchors < 2 || own != 0 && self.anchors < MAX_ANCHORS {
            let start = edges.get(self.anchors).copied().unwrap_or(own & !own.rest());
            let reached = board.reach(start, own);
            own &= !reached;
            self.add_anchor(reached & empty, empty);
        }
        let mut next = 0;
        while next < self.queue.len() && self.pairs[0][1].link_count == 0 {
            let (anchor, place) = self.queue[next];
            self.combine(board, empty, anchor.into(), place.into());
            next += 1;
        }

        let across = &self.pairs[0][1];
        threat.wins_first = across.link_count + across.half_count > 0;
        threat.defences = if across.link_count > 0 { 0 } else { across.common & empty };
        for edge in 0..2 {
            let has_half =
                |&cell: &u32| self.pairs[edge][MAX_ANCHORS + cell as usize].half_count > 0;
            threat.linked[edge] = self.reached[edge];
            threat.half_linked[edge] =
                self.reached[edge] | u64::from_cells(empty.cells().filter(has_half));
        }
        threat
    }

    fn add_anchor(&mut self, neighbours: u64, empty: u64) {
        let anchor = self.anchors;
        self.anchors += 1;
        if self.pairs.len() == anchor {
            self.pairs.push([Pair::default(); PLACES]);
        }
        let earlier = (0..anchor).map(|other| (other, anchor));
        let cells = empty.cells().map(|cell| (anchor, MAX_ANCHORS + cell as usize));
        for (low, high) in earlier.chain(cells) {
            let pair = &mut self.pairs[low][high];
            (pair.link_count, pair.combined, pair.half_count, pair.common) = (0, 0, 0, !0);
        }
        self.reached[anchor] = 0;
        for cell in neighbours.cells() {
            self.add_link(anchor, MAX_ANCHORS + cell as usize, 0);
        }
    }

    /// Joins the pair's next link to every combined one that shares an end with it.
    fn combine(&mut self, board: &impl Graph, empty: u64, anchor: usize, place: usize) {
        let pair = &mut self.pairs[anchor][place];
        let carrier = pair.links[usize::from(pair.combined) % MAX_LINKS];
        pair.combined += 1;
        if cell_of(place) == 0 {
            for (end, middle) in [(anchor, place), (place, anchor)] {
                self.through(end, middle, carrier, self.reached[middle]);
            }
            return;
        }
        self.reached[anchor] |= cell_of(place);
        self.through(place, anchor, carrier, 0);
        self.through(anchor, place, carrier, 0);

        let (cell, free) = (place - MAX_ANCHORS, empty & !carrier);
        let half = carrier | cell_of(place);
        for other in (board.neighbours()[cell] & free).cells() {
            self.add_half(anchor, MAX_ANCHORS + other as usize, half);
        }
        for other in (board.bridged()[cell] & free).cells() {
            let bridge = board.neighbours()[cell] & board.neighbours()[other as usize];
            if bridge & !free == 0 {
                self.add_half(anchor, MAX_ANCHORS + other as usize, half | bridge);
            }
        }
    }

    /// Carries a link from `end` to `middle` on to the other anchors, and to `cells`.
    #[inline(always)]
    fn through(&mut self, end: usize, middle: usize, carrier: u64, cells: u64) {
        // Links by way of an edge would be many, and seldom help.
        if middle < 2 {
            return;
        }
        let cells = (cells & !carrier).cells().map(|cell| MAX_ANCHORS + cell as usize);
        for far in (0..self.anchors).filter(|&far| far != end && far != middle).chain(cells) {
            let (low, high) = (far.min(middle), far.max(middle));
            for index in 0..usize::from(self.pairs[low][high].combined) {
                let onward = self.pairs[low][high].links[index % MAX_LINKS];
                if onward & (carrier | cell_of(end)) != 0 {
                    continue;
                }
                match cell_of(middle) {
                    0 => self.add_link(end.min(far), end.max(far), carrier | onward),
                    key => self.add_half(end.min(far), end.max(far), carrier | onward | key),
                }
            }
        }
    }

    #[inline]
    fn add_link(&mut self, anchor: usize, place: usize, carrier: u64) {
        let pair = &mut self.pairs[anchor][place];
        let count = usize::from(pair.link_count);
        if count < MAX_LINKS && pair.links[..count].iter().all(|link| link & !carrier != 0) {
            pair.links[count] = carrier;
            pair.link_count += 1;
            self.queue.push((anchor as u8, place as u8));
        }
    }

    #[inline]
    fn add_half(&mut self, anchor: usize, place: usize, carrier: u64) {
        let pair = &mut self.pairs[anchor][place];
        let count = usize::from(pair.half_count);
        let is_wider = |other: &u64| other & !carrier == 0;
        let links = &pair.links[..pair.link_count.into()];
        if links.iter().any(is_wider) || pair.halves[..count].iter().any(is_wider) {
            return;
        }
        pair.common &= carrier;
        let halves = pair.halves;
        let mut kept = 0;
        for &half in &halves[..count] {
            pair.halves[kept] = half;
            kept += usize::from(carrier & !half != 0);
        }
        if kept < MAX_HALVES {
            pair.halves[kept] = carrier;
            kept += 1;
        }
        pair.half_count = kept as u8;
        if pair.common == 0 {
            self.unite(anchor, place, &halves[..count], carrier, carrier, MAX_UNITED - 1);
        }
    }

    /// Adds up to `more` of the `halves` to those that have this `union` and these `common` cells.
    fn unite(
        &mut self,
        anchor: usize,
        place: usize,
        halves: &[u64],
        union: u64,
        common: u64,
        more: u32,
    ) {
        if halves.iter().fold(common, |common, half| common & half) != 0 {
            return;
        }
        for (index, &half) in halves.iter().enumerate() {
            if common & half == 0 {
                self.add_link(anchor, place, union | half);
            } else if more > 1 && common & !half != 0 {
                self.unite(
                    anchor,
                    place,
                    &halves[index + 1..],
                    union | half,
                    common & half,
                    more - 1,
                );
            }
        }
    }
}
