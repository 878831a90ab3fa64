//! Lists of families of games, whose types are forgotten where the list is compiled.

pub use zermelo_core::GameVisitor;
use zermelo_core::{About, BadInput, Family, Parameters};

/// A family, ready to hand its games to a visitor of type `V`.
pub struct Entry<V: GameVisitor> {
    /// See [`Family::ABOUT`].
    pub about: About,
    /// See [`Family::settle`].
    pub settle: fn(&mut Parameters),
    /// See [`Family::build`].
    pub build: fn(&Parameters, V) -> Result<V::Output, BadInput>,
}

impl<V: GameVisitor> Entry<V> {
    /// The entry of the family `F`.
    pub fn of<F: Family>() -> Entry<V> {
        Entry { about: F::ABOUT, settle: F::settle, build: F::build }
    }
}

/// Defines the functions that list these families. The crate that uses it compiles their searches.
#[macro_export]
macro_rules! families {
    ($($family:ty),* $(,)?) => {
        /// The families, for any visitor.
        pub fn families<V: $crate::families::GameVisitor>() -> Vec<$crate::families::Entry<V>> {
            vec![$($crate::families::Entry::of::<$family>()),*]
        }

        /// The families, with their games' types erased.
        #[inline(never)]
        pub fn erased() -> Vec<$crate::families::Entry<$crate::Erase>> {
            families()
        }

        /// The same, for the endgame slices of those that have any.
        #[inline(never)]
        pub fn sliced() -> Vec<$crate::families::Entry<$crate::EraseSliced>> {
            families()
        }
    };
}
