//! The notation of a game whose moves are numbers.

macro_rules! numbered_moves {
    ($game:ty) => {
        impl zermelo_core::Notation for $game {
            fn write_move(&self, _: &Self::Position, mv: Self::Move) -> String {
                mv.to_string()
            }

            fn read_move(
                &self,
                _: &Self::Position,
                word: &str,
            ) -> Result<Self::Move, zermelo_core::BadInput> {
                Ok(word.parse().unwrap())
            }

            fn write_position(&self, position: &Self::Position) -> String {
                format!("{position:?}")
            }

            fn read_position(&self, _: &str) -> Result<Self::Position, zermelo_core::BadInput> {
                zermelo_core::refuse!("positions are not read")
            }
        }
    };
}
