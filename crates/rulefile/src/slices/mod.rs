//! A numbering of a rule file's positions, for tablebases and indexed networks, from its constructs.
//!
//! A position is a `stock` and a board. `changes` finds the stocks that play can reach and `domains` the
//! cells, `ranks` numbers the boards of a stock, and `scheme` lays those out in slices. Moves as numbers
//! come from `flat` tables where the rules are plain, and are `interpreted` otherwise.
//!
//! Stored folders hold these numbers. A change to any of them needs a new name for the scheme.

mod changes;
mod domains;
mod flat;
mod interpreted;
mod names;
mod ranks;
mod scheme;
mod stock;

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Backward, Game as _, Glance, Key as _, Material, Moves, Numbering, Place, Sliced, Slices,
};

use crate::board::Shape;
use crate::key::Key;
use crate::phrases::EMPTY;
use crate::position::{Ending, Position};
use crate::rules::Action;
use domains::only_takes;
use flat::Flat;
use interpreted::Origins;
use ranks::Board;
pub use scheme::Purpose;
use scheme::{Block, MAX_LEN, Scheme};
use stock::{Game, KINDS};

pub const TOO_WIDE: &str = "its board has over 64 cells, or over 128 with the levels of its stacks";

/// Why a game can't be numbered, if its constructs say so.
fn obstacle(game: &Game, purpose: Purpose) -> Option<&'static str> {
    // Then the kinds in a stack tell their order.
    let is_sorted = (0..).zip(&game.kinds).all(|(index, kind)| kind.covers >> index == 0)
        && game.move_rules().all(|it| it.onto == EMPTY && !it.carries && it.leaves.is_none())
        && game.sides.iter().all(|side| side.promotions.is_empty())
        && game.capture_rules().all(|rule| rule.flips || only_takes(rule));
    let lifts =
        game.move_rules().any(|rule| matches!(rule.action, Action::Lay { lifts: true, .. }));
    let obstacles = [
        (game.board.shape == Shape::Pits, "it has pits, and only pieces on cells are numbered"),
        (game.layout.cells > 64, TOO_WIDE),
        (
            game.max_score > 1,
            "it is scored by a margin, and a slice holds only who wins and how soon",
        ),
        (game.kinds.len() > KINDS, "it has over 8 kinds of piece"),
        (game.move_rules().any(|rule| rule.scores.is_some()), "a move scores points"),
        (
            game.layout.levels > 1 && !is_sorted,
            "its stacks are not always in the order in which their kinds are listed",
        ),
        (lifts && purpose == Purpose::Tablebase, "a piece that moves lies on several cells"),
    ];
    obstacles.into_iter().find_map(|(holds, why)| holds.then_some(why))
}

/// The numbering of all that play may reach from a position, or else from the start. If the game has
/// none, it has no slices, and [`Slices::why_outside`] says why.
pub fn derive(
    game: Game,
    purpose: Purpose,
    root: Option<&[u64]>,
    simd: bool,
) -> Box<dyn Numbering> {
    let root = root.map_or(game.start, |key| game.unpack(&Key::from_words(key)));
    let mut scheme = Scheme::empty(game, purpose);
    let mut obstacle = obstacle(&scheme.game, purpose);
    if obstacle.is_none() && !scheme.is_tidy(&root) {
        obstacle = Some("a stack of the first position is not in the order of the kinds");
    }
    let obstacle = obstacle.or_else(|| scheme.fill(&root).err());
    let obstacle =
        obstacle.or(scheme.materials.is_empty().then_some("it is over before it begins"));
    let (flat, origins) = match obstacle {
        None => (Flat::new(&scheme), Origins::new(&scheme.game)),
        Some(_) => (None, None),
    };
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = zermelo_core::simd::Avx2::detect().filter(|_| simd) {
        return Box::new(Numbered { scheme, flat, origins, obstacle, simd });
    }
    let _ = simd;
    Box::new(Numbered { scheme, flat, origins, obstacle, simd: Scalar })
}

impl Sliced for Game {
    fn slices(&self, simd: bool) -> Box<dyn Slices> {
        derive(self.clone(), Purpose::Tablebase, None, simd)
    }
}

impl Scheme {
    /// Whether a position's stock and board say all about it, as they don't of a stack out of order.
    fn is_tidy(&self, at: &Position<u128>) -> bool {
        let again = || self.position(&self.game.stock_of(at), &self.board_of(at));
        self.game.layout.levels == 1 || again() == Some(Position { ending: Ending::None, ..*at })
    }
}

struct Numbered<S> {
    scheme: Scheme,
    flat: Option<Flat>,
    origins: Option<Origins>,
    obstacle: Option<&'static str>,
    simd: S,
}

impl<S: Simd> Numbered<S> {
    /// Shows the board of each number, if it has one, in code that is compiled for the instruction set.
    #[inline(always)]
    fn each_board(
        &self,
        slice: usize,
        numbers: &[u64],
        mut visit: impl FnMut(&Block, u64, Option<Board>),
    ) {
        let scheme = &self.scheme;
        let mut block = scheme.block_of(slice, 0);
        self.simd.run(
            #[inline(always)]
            || {
                for &number in numbers {
                    if number.wrapping_sub(block.first) >= block.class.len {
                        block = scheme.block_of(slice, number);
                    }
                    visit(block, number, scheme.board(self.simd, block, number));
                }
            },
        );
    }

    fn board_at(&self, place: Place) -> Option<(&Block, Board)> {
        let block = self.scheme.block_of(place.slice(), place.number());
        Some((block, self.scheme.board(self.simd, block, place.number())?))
    }

    /// Adds the key of each position that the slice counts at a place, up to `most`.
    fn add_keys(&self, place: Place, most: usize, keys: &mut Vec<u64>) {
        let (scheme, game) = (&self.scheme, &self.scheme.game);
        let Some((block, board)) = self.board_at(place) else { return };
        let stock = &scheme.stocks[block.stock as usize];
        for view in (0..2).filter(|&view| block.views[view]).take(most) {
            let at = match view {
                0 => scheme.whole_position(stock, &board),
                _ => scheme.whole_position(&game.twin_stock(stock), &scheme.twin_board(&board)),
            };
            at.iter().for_each(|at| keys.extend_from_slice(game.key(at).as_ref()));
        }
    }
}

impl<S: Simd> Slices for Numbered<S> {
    fn scheme(&self) -> &'static str {
        match self.scheme.purpose {
            Purpose::Tablebase => "rule-endings-1",
            Purpose::Network { .. } => "rule-network-1",
        }
    }

    fn materials(&self) -> &[Material] {
        &self.scheme.materials
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        let (scheme, game) = (&self.scheme, &self.scheme.game);
        let at = game.unpack(&Key::from_words(key));
        let is_tablebase = scheme.purpose == Purpose::Tablebase;
        (self.obstacle.is_none() && !(is_tablebase && at.ending != Ending::None)).then_some(())?;
        let stock = *scheme.places.get(&game.stock_of(&at))?;
        let slice = scheme.blocks[scheme.homes[stock as usize]?.block as usize].slice;
        (scheme.materials[slice].len < MAX_LEN && scheme.is_tidy(&at)).then_some(())?;
        // A mirror may take the pieces to cells that play never does, as from dark squares to light.
        let images = if is_tablebase && scheme.ranker.order < game.symmetries() {
            game.symmetries()
        } else {
            0
        };
        let mut images = [at].into_iter().chain((1..images).map(|it| game.transform(&at, it)));
        images.find_map(|at| scheme.place(self.simd, stock, &scheme.board_of(&at)))
    }

    fn why_outside(&self, _key: &[u64]) -> &'static str {
        self.obstacle.unwrap_or("no play from the start leads to such pieces on such cells")
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        self.add_keys(place, 1, key);
    }

    fn keys(&self, place: Place, keys: &mut Vec<u64>) {
        self.add_keys(place, 2, keys);
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        let (ranker, number) = (&self.scheme.ranker, place.number());
        let block = self.scheme.block_of(place.slice(), number);
        let views = block.views.iter().filter(|&&is_counted| is_counted).count() as u32;
        match ranker.is_tied(&block.class, number - block.first) {
            (false, end) => (views * ranker.order as u32, block.first + end),
            (true, _) => {
                let images = self.board_at(place).map(|it| ranker.images(&block.class, &it.1));
                (views * images.unwrap_or(0), number + 1)
            }
        }
    }

    fn hold_all_loops(&self) -> bool {
        false
    }

    fn numbering(&self) -> Option<&dyn Numbering> {
        Some(self)
    }

    fn packed_bytes(&self, _slice: usize) -> f64 {
        0.25
    }
}

impl<S: Simd> Numbering for Numbered<S> {
    fn glance(&self, slice: usize, numbers: &[u64], glances: &mut Vec<Glance>) {
        let scheme = &self.scheme;
        self.each_board(
            slice,
            numbers,
            #[inline(always)]
            |block, number, board| {
                let (class, number) = (&block.class, number - block.first);
                glances.push(match (board, &self.flat) {
                    (None, _) => Glance::Nothing,
                    (Some(board), _)
                        if scheme.ranker.is_tied(class, number).0
                            && scheme.ranker.rank(self.simd, class, &board, 0) != Some(number) =>
                    {
                        Glance::Nothing
                    }
                    (Some(board), Some(flat)) => flat.glance(scheme, block, board),
                    (Some(board), None) if scheme.is_numbered(block, &board) => Glance::Open,
                    (Some(_), None) => Glance::Nothing,
                });
            },
        );
    }

    fn may_win_at_once(&self) -> bool {
        self.flat.as_ref().is_some_and(|flat| flat.has_prizes)
    }

    fn moves(&self, slice: usize, numbers: &[u64], moves: &mut Moves) {
        self.each_board(
            slice,
            numbers,
            #[inline(always)]
            |block, _, board| match (board, &self.flat) {
                (Some(board), Some(flat)) => {
                    flat.moves(self.simd, &self.scheme, block, board, moves)
                }
                (Some(board), None) => self.scheme.interpret(self.simd, block, &board, moves),
                (None, _) => moves.ends.push((moves.targets.len() as u32, 0)),
            },
        );
    }

    fn backward(&self, slice: usize) -> Backward {
        match &self.scheme.slices[slice] {
            slice if !slice.stays => Backward::Never,
            _ if self.flat.is_some() => Backward::Exact,
            slice if self.origins.is_some() && !slice.is_mixed => Backward::Candidates,
            _ => Backward::Unknown,
        }
    }

    fn unmoves(&self, slice: usize, numbers: &[u64], before: &mut Vec<u64>) {
        let (simd, scheme) = (self.simd, &self.scheme);
        self.each_board(
            slice,
            numbers,
            #[inline(always)]
            |block, _, board| match (board, &self.flat, &self.origins) {
                (Some(board), Some(flat), _) => flat.unmoves(simd, scheme, block, board, before),
                (Some(board), None, Some(origins)) => {
                    origins.unmoves(simd, scheme, block, board, before)
                }
                _ => {}
            },
        );
    }
}
