//! A proper strategy as text for a person.

use zermelo_engine::{Exact, Outcome, Proper, ProperMove};

use crate::text::{
    counted, duration, game_over, indent, labelled, letters, printable, result, signed, table,
};

/// A longer way to a mistake shows only its ends.
const MAX_LINE: usize = 12;

pub fn proper(proper: &Proper, decimals: Option<u8>) -> String {
    let board = indent(&proper.board, 2);
    if proper.moves.is_empty() {
        return format!("{}\n\n{board}", game_over(proper.mover, proper.outcome));
    }
    let (mover, opponent) = letters(proper.mover);
    // A float has no more places than this.
    let number = |exact: &Exact| match decimals {
        Some(places) => {
            let (places, float) = (usize::from(places).min(15), exact.to_f64());
            let is_tiny = float != 0.0 && float.abs() < 0.1f64.powi(places as i32);
            if is_tiny { format!("{float:.1e}") } else { format!("{float:.places$}") }
        }
        None => exact.to_string(),
    };
    let answer =
        format!("{} {}", result(proper.mover, proper.outcome, proper.score, None), advice(proper));

    let mut detail = vec![("To move", mover.to_string())];
    detail.extend(proper.score.map(|score| ("Score", format!("{} for {mover}", signed(score)))));
    detail.extend(proper.gain.as_ref().map(|gain| {
        ("Gain", format!("{} on average from {opponent}'s cheapest mistake", number(gain)))
    }));
    let positions = counted(proper.positions, "position", "positions");
    detail.push(("Network", format!("{positions} in {}", duration(proper.seconds))));

    let mut rows = vec![["Move", "Probability", "Gain", "Why"].map(String::from).to_vec()];
    rows.extend(proper.moves.iter().map(|mv| {
        let gain = mv.mistake.as_ref().filter(|_| mv.probability.is_some());
        vec![
            mv.name.clone(),
            mv.probability.as_ref().map_or("-".to_owned(), ToString::to_string),
            gain.map_or(String::new(), |mistake| number(&mistake.gain)),
            reason(mv, opponent),
        ]
    }));
    let mut parts = vec![answer, board, labelled(&detail), table(&rows)];
    parts.extend(proper.gain.is_some().then(|| {
        format!(
            "A move's gain is the cost of {opponent}'s cheapest mistake below it, times the chance that\n\
             {mover} takes the line to it. The probabilities make up for the differences in gain."
        )
    }));
    parts.join("\n\n")
}

/// What to play, in a sentence.
fn advice(proper: &Proper) -> String {
    let (mover, opponent) = letters(proper.mover);
    let zero = Some(Exact::from(0));
    let played: Vec<_> =
        proper.strategy.iter().filter(|(_, share)| share.exact() != zero).collect();
    let (count, most) = (played.len(), played.iter().filter_map(|(_, share)| share.exact()).max());
    let likeliest: Vec<_> = played.iter().filter(|(_, share)| share.exact() == most).collect();
    match likeliest[..] {
        _ if most.is_none() => {
            format!(
                "{mover} may mix {count} moves freely: {opponent} can make no mistake after them."
            )
        }
        [(name, _)] if count == 1 => format!("{mover} plays {}.", printable(name)),
        [(name, share)] => {
            format!(
                "{mover} mixes {count} moves, and plays {} most often: {share}.",
                printable(name)
            )
        }
        [(_, share), ..] if likeliest.len() <= 6 && likeliest.len() < count => {
            let names: Vec<_> = likeliest.iter().map(|(name, _)| printable(name)).collect();
            format!("{mover} mixes {count} moves, most often {}: {share} each.", names.join(", "))
        }
        _ if likeliest.len() == count => format!("{mover} mixes {count} moves evenly."),
        _ => format!("{mover} mixes {count} moves."),
    }
}

fn reason(mv: &ProperMove, opponent: char) -> String {
    if let Some(other) = &mv.same_as {
        return format!("the same as {other}");
    } else if mv.probability.is_none() {
        let result = match mv.outcome {
            Outcome::Win => "wins less",
            Outcome::Draw => "only draws",
            _ => "loses",
        };
        return mv.score.map_or(result.to_owned(), |score| format!("{result}: {}", signed(score)));
    }
    let Some(mistake) = &mv.mistake else { return format!("{opponent} can make no mistake") };
    let when = match mistake.line.as_deref() {
        Some([]) => "at once".to_owned(),
        Some(line) if line.len() <= MAX_LINE => format!("after {}", line.join(" ")),
        Some(line) => {
            format!("after {} … {}", line[..6].join(" "), line[line.len() - 4..].join(" "))
        }
        None => format!("much later, in {}", mistake.position),
    };
    let is_sure = mistake.chance.exact() == Some(Exact::from(1));
    let chance = if is_sure { String::new() } else { format!(" (chance {})", mistake.chance) };
    format!("{opponent} can lose {} by {} {when}{chance}", mistake.cost, mistake.name)
}
