//! Cells at random, for playouts.

use fastrand::Rng;
use zermelo_games::shared::Bits;

/// Any cell of a set.
#[inline]
pub fn pick<B: Bits>(set: B, random: &mut Rng) -> Option<u32> {
    set.any().then(|| set.cells().nth(random.usize(..set.count() as usize)))?
}

/// The cells that were empty at the start of a playout, and have not been drawn.
pub struct Deck {
    cells: [u8; 128],
    count: usize,
}

impl Deck {
    pub fn new(empty: u128) -> Deck {
        let mut cells = [0; 128];
        cells.iter_mut().zip(empty.cells()).for_each(|(card, cell)| *card = cell as u8);
        Deck { cells, count: empty.count() as usize }
    }

    /// One that is still `empty`.
    #[inline]
    pub fn draw(&mut self, empty: u128, random: &mut Rng) -> Option<u32> {
        while self.count > 0 {
            let drawn = random.usize(..self.count);
            self.count -= 1;
            self.cells.swap(drawn, self.count);
            if empty.has(self.cells[self.count].into()) {
                return Some(self.cells[self.count].into());
            }
        }
        None
    }
}
