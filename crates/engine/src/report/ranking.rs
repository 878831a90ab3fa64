//! Which opening stands out in self-play. One does only if its interval is clear of all the others.

use super::selfplay::{SampledOpening, SelfPlay};

/// An interval for the starter's wins less his losses, as a part of the games.
fn lead(play: &SelfPlay) -> [f64; 2] {
    [play.wins.low - play.losses.high, play.wins.high - play.losses.low]
}

pub fn clearly_best<'a>(openings: &[&'a SampledOpening]) -> Option<&'a SampledOpening> {
    clearly_greatest(openings, lead)
}

pub fn clearly_most_even<'a>(openings: &[&'a SampledOpening]) -> Option<&'a SampledOpening> {
    clearly_greatest(openings, |play| {
        let [low, high] = lead(play);
        [-low.abs().max(high.abs()), -0f64.clamp(low, high).abs()]
    })
}

fn clearly_greatest<'a>(
    openings: &[&'a SampledOpening],
    interval: impl Fn(&SelfPlay) -> [f64; 2],
) -> Option<&'a SampledOpening> {
    let low = |opening: &&SampledOpening| interval(&opening.play)[0];
    let top = openings.iter().max_by(|a, b| low(a).total_cmp(&low(b)))?;
    let rivals = openings.iter().filter(|other| interval(&other.play)[1] >= low(top));
    (rivals.count() == 1).then_some(top)
}
