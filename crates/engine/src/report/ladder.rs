//! How much skill matters: each strength of self-play meets the one below it.

use serde::Serialize;
use zermelo_network::Job;

use super::Study;
use super::selfplay::{ENOUGH_GAMES, SelfPlay, Tally, play_game};
use crate::Error;

/// Games between two strengths, each of which starts half of them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rung {
    /// The weaker player's playouts for each move.
    pub against: u32,
    /// The games, from the side of the stronger.
    #[serde(flatten)]
    pub play: SelfPlay,
}

impl Study<'_> {
    /// The rungs on which a game ended in the time, from the lowest up.
    pub(super) fn ladder(&self, part_of_time: f64) -> Result<Vec<Rung>, Error> {
        let (levels, mut rungs) = (self.levels(), Vec::new());
        for (done, pair) in levels.windows(2).enumerate() {
            let (against, playouts, mut tally) = (pair[0], pair[1], Tally::default());
            let play = |job: &Job, number: usize| {
                let mut random = self.dice(&[playouts.into(), against.into(), number as u64, 0]);
                let mut players = [playouts, against].map(|it| self.player(job, it, random.fork()));
                players.rotate_left(number % 2);
                let (result, plies) = play_game(job, &mut players, &self.start, 0, |_| {})?;
                Ok((plies, (result.map(|result| [result, -result][number % 2]), plies)))
            };
            // Games count in pairs, so that neither player has started more of them.
            let (part, mut first) = (part_of_time / (levels.len() - 1 - done) as f64, None);
            self.series(self.fewer_games(), part, play, |_, played| match first.take() {
                Some(first) => [first, played].into_iter().for_each(|it| tally.add(it)),
                None => first = Some(played),
            })?;
            rungs.extend(tally.rates(playouts).map(|play| Rung { against, play }));
        }
        Ok(rungs)
    }

    /// The greatest strength that has shown it can play enough games, or else the least.
    pub(super) fn quick_strength(&self, ladder: &[Rung]) -> u32 {
        // Between equals a game takes twice as long, and more to be judged.
        let enough = self.fewer_games().min(3 * ENOUGH_GAMES as usize);
        let quick = ladder.iter().rfind(|rung| rung.play.games as usize >= enough);
        quick.map_or(self.levels()[0], |rung| rung.play.playouts)
    }
}
