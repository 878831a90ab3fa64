//! The value of one region, for each komaster.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use zermelo_core::Context;
use zermelo_thermography::{
    Error, Kind, Method, Rational, SemiStable, Settings, Thermograph, Thermographer,
};

use crate::region::Unsolved;
use crate::{Colour, Play, RegionGame, State};

/// A region's worth when one side wins every ko.
#[derive(Clone, Debug)]
pub struct Value {
    /// Its mean is the count, and its temperature the miai value.
    pub thermograph: Thermograph,
    /// Sente, gote or ko.
    pub kind: Kind,
    /// The line that each side starts. Both are empty if a move would lose points.
    pub lines: [Vec<Play>; 2],
    /// How many followers got a thermograph.
    pub followers: u64,
    /// The thermograph after the move under review, if that is in this region.
    pub after_review: Option<Thermograph>,
}

/// How to search a region.
#[derive(Clone)]
pub struct Search {
    /// The memory of one thread, and the stop.
    pub context: Context,
    /// Top-down, unless the two are being compared.
    pub method: Method,
    /// A move whose result is wanted too.
    pub review: Option<Play>,
    /// The positions that all regions have had so far, for reports of progress.
    pub listed: Arc<AtomicU64>,
}

impl From<Error<State>> for Unsolved {
    fn from(error: Error<State>) -> Unsolved {
        debug_assert!(!matches!(error, Error::Cycle(_)), "a long cycle was not barred");
        if error == Error::Interrupted { Unsolved::Interrupted } else { Unsolved::TooLarge }
    }
}

impl Search {
    /// The least memory that is worth a thread.
    pub const MIN_BYTES: usize = 64 << 20;

    /// The values with Black and with White as komaster.
    pub(crate) fn values(&self, game: &RegionGame) -> Result<[Value; 2], Unsolved> {
        let (black, has_ko) = self.value(game, Colour::Black)?;
        let white = if has_ko { self.value(game, Colour::White)?.0 } else { black.clone() };
        Ok([black, white])
    }

    /// Also tells whether any ko was met.
    fn value(&self, game: &RegionGame, komaster: Colour) -> Result<(Value, bool), Unsolved> {
        let (komaster, method, context) = (komaster.into(), self.method, self.context.clone());
        let settings = Settings { komaster, method, context, ..Settings::default() };
        let mut search = Thermographer::new(game.clone(), settings);
        let shifted = |graph: Thermograph, points: i32| {
            graph.shifted(&i64::from(game.banked + points).into())
        };
        let thermograph = shifted(search.thermograph(&game.start)?, 0);
        let followers = search.counts().solved;
        let (kind, lines) = main_lines(&mut search, game, thermograph.temperature())?;
        let reviewed = self.review.and_then(|play| game.first_move(play.colour, play.point?));
        let after_review = match reviewed {
            Some(played) => Some(shifted(search.thermograph(&played.next)?, played.points)),
            None => None,
        };
        Ok((Value { thermograph, kind, lines, followers, after_review }, search.counts().kos > 0))
    }
}

fn main_lines(
    search: &mut Thermographer<RegionGame>,
    game: &RegionGame,
    temperature: Rational,
) -> Result<(Kind, [Vec<Play>; 2]), Unsolved> {
    let mut lines = [Vec::new(), Vec::new()];
    if temperature < Rational::ZERO {
        return Ok((Kind::Settled, lines));
    }
    // Below 0 a move earns a point, so a look downwards from 0 would favour idle throw-ins.
    let is_neutral = temperature == Rational::ZERO;
    let tax = if is_neutral { Rational::new(1, 1 << 20) } else { temperature };
    for first in Colour::BOTH {
        let (mut state, mut dame) = (game.start, game.dame.iter());
        for step in search.line(&game.start, first.into(), &tax, SemiStable::Stable)? {
            let colour = step.side.into();
            let point = game.moves(&state, colour)[step.option].point.or_else(|| dame.next());
            lines[first].push(Play { colour, point });
            state = step.position;
        }
    }
    Ok((if is_neutral { Kind::Gote } else { search.kind(&game.start)? }, lines))
}
