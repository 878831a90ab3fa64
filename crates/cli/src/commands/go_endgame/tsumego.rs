//! A life-and-death problem for people.

use zermelo_engine::{GoStatus, Tsumego};

use crate::text::{fold, labelled};

pub fn text(solved: &Tsumego) -> String {
    let mut lines = vec![("Main line", solved.line.join(" "))];
    for (label, status) in [
        ("Lives", GoStatus::Lives),
        ("Seki", GoStatus::Seki),
        ("Ko", GoStatus::Ko),
        ("Dies", GoStatus::Dies),
        ("Not proved", GoStatus::Unknown),
    ] {
        let moves = solved.moves.iter().filter(|(_, after)| **after == status);
        let mut moves: Vec<String> = moves.map(|(point, _)| point.clone()).collect();
        moves.extend((solved.elsewhere == status).then(|| "elsewhere".into()));
        lines.push((label, fold(&moves)));
    }
    let mut assumed = "The stones in capitals are never captured.".to_owned();
    if !solved.closed.is_empty() {
        assumed += &format!("\nThese points count as such stones:\n{}", fold(&solved.closed));
    }
    lines.push(("Assumed", assumed));
    lines.retain(|(_, text)| !text.is_empty());
    let key = format!(
        "After {}'s move it lives (L), dies (D), or is a ko (K) or a seki (S).",
        solved.mover
    );
    format!("{}\n\n{}\n{key}\n\n{}", solved.summary(), solved.diagram(), labelled(&lines))
}
