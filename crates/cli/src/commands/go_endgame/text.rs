//! A Go endgame for people.

use zermelo_engine::{Exact, GoColour, GoEndgame, GoMoveReview, GoRegion, GoRules, GoValue};

use crate::text::{counted, fold, labelled, table};

pub fn endgame(endgame: &GoEndgame) -> String {
    let key = "Small stones are dead or in play. + is Black's territory, - White's, and * a dame.";
    let seki = if endgame.seki.is_empty() { "" } else { " = is a seki." };
    let mut parts = vec![endgame.summary(), format!("{}\n{key}{seki}", endgame.diagram())];
    parts.extend(regions(endgame));
    parts.push(labelled(&detail(endgame)));
    parts.extend(endgame.review.as_deref().map(review));
    parts.join("\n\n")
}

fn row(label: String, value: &GoValue) -> Vec<String> {
    let line = |first| Some(value.describe_line(first)).filter(|line| !line.is_empty());
    let [black, white] = [GoColour::Black, GoColour::White].map(|c| line(c).unwrap_or("-".into()));
    let (mean, temperature) = (mixed(&value.mean), mixed(&value.temperature));
    let temperature = if value.temperature < Exact::from(0) { "-".into() } else { temperature };
    vec![label, mean, temperature, value.describe(), black, white]
}

fn regions(endgame: &GoEndgame) -> Option<String> {
    let heading = ["Region", "Count", "Miai value", "Kind", "Black plays", "White plays"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    for region in &endgame.regions {
        let Some(label) = &region.label else { continue };
        match &region.white_komaster {
            None => rows.push(row(label.clone(), &region.value)),
            Some(other) => rows.extend([
                row(format!("{label}, Black komaster"), &region.value),
                row(format!("{label}, White komaster"), other),
            ]),
        }
    }
    (rows.len() > 1).then(|| table(&rows))
}

/// A number as Go books write it, such as `-2 1/3`.
fn mixed(number: &Exact) -> String {
    let text = number.to_string();
    let parts = text.split_once('/').and_then(|(a, b)| a.parse::<i64>().ok().zip(b.parse().ok()));
    match parts {
        Some((above, below)) if above.abs() > below => {
            format!("{} {}/{below}", above / below, above.abs() % below)
        }
        _ => text,
    }
}

fn detail(endgame: &GoEndgame) -> Vec<(&'static str, String)> {
    let tally = |tally: zermelo_engine::GoTally| {
        let prisoners = counted(tally.prisoners as u64, "prisoner", "prisoners");
        format!(
            "{} of territory and {prisoners}",
            counted(tally.territory as u64, "point", "points")
        )
    };
    let labels = |wanted: fn(&GoRegion) -> bool| -> Vec<String> {
        endgame.regions.iter().filter(|r| wanted(r)).filter_map(|r| r.label.clone()).collect()
    };
    let dame = endgame.regions.iter().filter(|region| region.label.is_none());
    let dame: Vec<String> = dame.flat_map(|region| region.points.clone()).collect();
    let barred = labels(|region| region.barred);
    let for_area = match endgame.rules {
        GoRules::Japanese => String::new(),
        _ => format!(" {} for area,", mixed(&endgame.for_area)),
    };
    let count = format!(
        "{} settled,{for_area} {} in the regions and {} for {}'s turn, less {} komi: {}",
        endgame.settled,
        mixed(&endgame.in_regions),
        mixed(&endgame.turn),
        endgame.mover,
        endgame.komi.to_f64(),
        mixed(&endgame.forecast)
    );
    let mut lines = vec![("Black", tally(endgame.black)), ("White", tally(endgame.white))];
    lines.extend([("Count", count), ("Dame", fold(&dame)), ("Dead", fold(&endgame.dead))]);
    lines.extend([("Seki", fold(&endgame.seki)), ("Unsettled", fold(&endgame.unsettled))]);
    lines.push(("Must fill", fold(&endgame.forced)));
    if !endgame.marked.is_empty() {
        let advice = "These are marked in the file; --ignore-marks passes over them.";
        lines.push(("Marked", format!("{}\n{advice}", fold(&endgame.marked))));
    }
    for region in &endgame.left_out {
        let (first, last) = (&region.points[0], &region.points[region.points.len() - 1]);
        let (label, size) = (&region.label, region.points.len());
        let advice = "Narrow it with --safe, --dead or --region, take a later --move, or allow more --memory.";
        lines
            .push(("Left out", format!("{label}: {size} points from {first} to {last}\n{advice}")));
    }
    lines.push(("Assumed", endgame.assumptions()));
    if !barred.is_empty() {
        lines.push((
            "Barred",
            format!(
                "a cycle longer than a ko, which may change the value of {}",
                barred.join(", ")
            ),
        ));
    }
    if let Some(result) = &endgame.result {
        lines.push(("Recorded", result.chars().take(40).flat_map(char::escape_debug).collect()));
    }
    lines.retain(|(_, text)| !text.is_empty());
    lines
}

fn review(moves: &[GoMoveReview]) -> String {
    let heading = ["Move", "Player", "Played", "Lost", "Best", "Forecast before"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    let decimal = |points: &Option<Exact>| {
        points.as_ref().map_or("?".into(), |points| format!("{:.2}", points.to_f64()))
    };
    for play in moves {
        let is_sound = play.loss == Some(0.into());
        let best = if is_sound { "" } else { play.best.as_deref().unwrap_or("pass") };
        let (number, mover) = (play.number.to_string(), play.mover.to_string());
        let (loss, forecast) = (decimal(&play.loss), decimal(&play.forecast));
        rows.push(vec![number, mover, play.played.clone(), loss, best.into(), forecast]);
    }
    let [black, white] = [GoColour::Black, GoColour::White].map(|colour| {
        let losses = moves.iter().filter(|play| play.mover == colour).flat_map(|play| &play.loss);
        losses.fold(0.0, |total, loss| total + loss.to_f64())
    });
    let mut text =
        format!("Black lost {black:.2} points, and White {white:.2}.\n\n{}", table(&rows));
    if moves.iter().any(|play| play.loss.is_none()) {
        text += "\n? is a move in a region left out, or a fight in presumed territory.";
    }
    text
}
