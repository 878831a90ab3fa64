//! Maps from a set of cells to the union of each cell's image, a byte at a time.

use zermelo_core::Outline;
use zermelo_games::shared::Bits;

/// A set of an outline's, on a word that holds it.
pub fn narrow<B: Bits>(set: u128) -> B {
    B::from_cells(set.cells())
}

/// For each byte of a set, the image of each of its values.
pub struct Spread<B>(Vec<[B; 256]>);

impl<B: Bits> Spread<B> {
    pub fn new(images: &[B]) -> Spread<B> {
        let table = |images: &[B]| {
            let mut table = [B::NONE; 256];
            for byte in 1..256usize {
                let image = images.get(byte.trailing_zeros() as usize).copied();
                table[byte] = table[byte & (byte - 1)] | image.unwrap_or(B::NONE);
            }
            table
        };
        Spread(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub fn of(&self, mut set: B) -> B {
        let mut image = B::NONE;
        for table in &self.0 {
            image |= table[usize::from(set.low_word() as u8)];
            set = set >> 8;
        }
        image
    }
}

/// The symmetries of an outline.
pub struct Symmetries<B>(Vec<Spread<B>>);

impl<B: Bits> Symmetries<B> {
    pub fn new(outline: &Outline) -> Symmetries<B> {
        let spread = |images: &Vec<u32>| {
            Spread::new(&images.iter().map(|&image| B::cell(image)).collect::<Vec<_>>())
        };
        Symmetries(outline.symmetries.iter().map(spread).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len() + 1
    }

    /// The least image of some sets, all under the same symmetry.
    #[inline(always)]
    pub fn least<const N: usize>(&self, sets: [B; N]) -> [B; N] {
        let mut least = sets;
        for symmetry in &self.0 {
            if symmetry.of(sets[0]) <= least[0] {
                least = least.min(sets.map(|set| symmetry.of(set)));
            }
        }
        least
    }
}
