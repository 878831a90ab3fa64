//! Any game's board as SVG.

use crate::{Error, Game, Setup};

impl Game {
    /// The board as an SVG picture that needs no other file, and suits a light or a dark page. A
    /// game without a board shows its position as text.
    ///
    /// ```
    /// use zermelo::{Game, Setup};
    ///
    /// let svg = Game::new("connect4")?.draw_svg(&Setup::start().play("4453"))?;
    /// assert!(svg.starts_with("<svg"));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn draw_svg(&self, setup: &Setup) -> Result<String, Error> {
        Ok(self.picture_svg(&self.key_at(setup)?))
    }

    #[doc(hidden)]
    pub fn picture_svg(&self, key: &[u64]) -> String {
        let text = self.rules().position_text(key);
        match self.rules.board(key) {
            Some(diagram) => zermelo_draw::board_svg(&diagram, &text),
            None => zermelo_draw::plate_svg(&text),
        }
    }
}
