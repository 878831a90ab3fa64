//! A placing game as an outline, whose cells are the board's in reading order.

use zermelo_core::{Game, Outline, Play, Player, Scale, Sketch, Stones};

use super::{Goal, Placing, Position, SWAP};
use crate::bits::Bits;

/// The outline of a board with these `cells`, in rising order.
fn outline(
    cells: &[u32],
    square: &dyn Fn(u32) -> (u32, u32),
    images: &[Vec<u16>],
    scale: Scale,
    play: Play,
) -> Outline {
    let number = |image: u16| cells.partition_point(|&cell| cell < image.into()) as u32;
    let numbers =
        |images: &Vec<u16>| cells.iter().map(|&cell| number(images[cell as usize])).collect();
    let spots =
        cells.iter().map(|&cell| square(cell)).map(|(column, row)| (column as i32, row as i32));
    Outline {
        spots: spots.collect(),
        symmetries: images[1..].iter().map(numbers).collect(),
        scale,
        play,
    }
}

impl<B: Bits, G: Goal<B>> Placing<B, G> {
    fn number(&self, cell: u32) -> u32 {
        self.cells.count() - (self.cells >> cell).count()
    }

    #[inline(never)]
    fn numbers(&self, set: B) -> u128 {
        u128::from_cells(set.cells().map(|cell| self.number(cell)))
    }

    fn has_outline(&self) -> bool {
        (!self.swap || G::SCALE == Scale::Outcome) && self.goal.has_specialist(self.cells.count())
    }

    pub(super) fn as_outline(&self) -> Option<Outline> {
        let play =
            self.has_outline().then(|| self.goal.play(self.cells, &|set| self.numbers(set)))??;
        let mut cells = Vec::new();
        self.cells.cells().for_each(|cell| cells.push(cell));
        Some(outline(&cells, &|cell| self.square(cell), &self.images, G::SCALE, play))
    }

    pub(super) fn as_stones(&self, at: &Position<B>) -> Sketch<Position<B>> {
        if !self.has_outline() {
            return Sketch::None;
        } else if self.swap && at.turn == Player::First && !(at.mine | at.theirs).any() {
            let openings = self.legal_moves(at).into_iter().map(|mv| self.play(at, mv));
            return Sketch::BestOf(openings.collect());
        } else if self.can_swap(at) && !at.declined {
            return Sketch::BestOf(vec![self.play(at, SWAP), Position { declined: true, ..*at }]);
        }
        let (mine, theirs) = (self.numbers(at.mine), self.numbers(at.theirs));
        Sketch::Stones(Stones { mine, theirs, neutral: 0, lead: 0, turn: at.turn })
    }
}
