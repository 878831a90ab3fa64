//! The report in Go players' words, and the pictures and records that carry them.

use std::collections::BTreeMap;

use super::{GoColour, GoEndgame, GoMoveReview, GoRegionKind, GoRules, GoValue};
use crate::Exact;
use crate::report::counted;

/// A number of points to two decimal places at most.
fn decimal(points: f64) -> String {
    format!("{points:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A lead, such as `Black by 2.5`.
fn lead(points: &Exact) -> String {
    match points.to_f64() {
        0.0 => "a draw".into(),
        lead => {
            format!("{} by {}", if lead > 0.0 { "Black" } else { "White" }, decimal(lead.abs()))
        }
    }
}

impl GoValue {
    /// Its kind as a Go player says it, such as `White's sente`.
    pub fn describe(&self) -> String {
        match (self.kind, self.sente) {
            (GoRegionKind::Sente, Some(colour)) => format!("{colour}'s sente"),
            (GoRegionKind::Sente, None) => "double sente".into(),
            (kind, _) => format!("{kind:?}").to_lowercase(),
        }
    }

    /// The line that a side starts, such as `E1 F1 D1`. A `+` joins two plays by one side, as when
    /// he takes a ko and fills it.
    pub fn describe_line(&self, first: GoColour) -> String {
        let (points, players) = ([&self.black, &self.white], &self.players[first.inner()]);
        let joints = players.windows(2).map(|pair| if pair[0] == pair[1] { "+" } else { " " });
        let plays = [""].into_iter().chain(joints).zip(points[first.inner()]);
        plays.flat_map(|(joint, point)| [joint, point]).collect()
    }

    fn caption(&self, label: &str) -> String {
        let mut line = format!("{label}: count {}, ", self.mean);
        if self.kind != GoRegionKind::Settled {
            line += &format!("miai value {}, ", self.temperature);
        }
        line += &self.describe();
        for side in [GoColour::Black, GoColour::White] {
            let plays = self.describe_line(side);
            if !plays.is_empty() {
                line += &format!("; {side} {plays}");
            }
        }
        line
    }
}

impl GoMoveReview {
    fn comment(&self) -> String {
        let played = if self.played == "pass" { "The pass" } else { &self.played };
        let best = self.best.as_deref().unwrap_or("a pass");
        match self.loss.as_ref().map(Exact::to_f64) {
            None => format!("{played} is not judged."),
            Some(0.0) => format!("{played} loses nothing."),
            Some(loss) => format!("{played} loses {}; best is {best}.", decimal(loss)),
        }
    }
}

impl GoEndgame {
    /// The forecast and the move to play, in a sentence or two.
    pub fn summary(&self) -> String {
        let mut forecast = lead(&self.forecast);
        if let Some(other) = &self.white_komaster_forecast {
            forecast += &format!(" if Black wins the kos, {} if White does", lead(other));
        }
        let labels: Vec<&str> = self.left_out.iter().map(|region| region.label.as_str()).collect();
        let opening = match labels.as_slice() {
            [] => "Forecast".into(),
            [label] => format!("Region {label} is too large to value. With an estimate of it"),
            labels => format!(
                "Regions {} are too large to value. With an estimate of them",
                labels.join(", ")
            ),
        };
        let is_urgent = match self.source.1.is_played_out() {
            true => self.refined != self.forecast,
            false => {
                self.white_komaster_forecast.is_none()
                    && (self.refined.to_f64() - self.forecast.to_f64()).abs() > 1.0
            }
        };
        let play = match (&self.best, self.complete) {
            (Some(best), true) if is_urgent => {
                format!(
                    "{} should play {best}, which makes it {}.",
                    self.mover,
                    lead(&self.refined)
                )
            }
            (Some(best), true) => format!("{} should play {best}.", self.mover),
            (Some(best), false) => format!("{}'s best play elsewhere is {best}.", self.mover),
            (None, true) if is_urgent => {
                format!("{} should pass, which makes it {}.", self.mover, lead(&self.refined))
            }
            (None, true) => format!("{} should pass.", self.mover),
            (None, false) => format!("{} has no play elsewhere.", self.mover),
        };
        format!("{opening}: {forecast}. {play}{}", self.doubt())
    }

    /// A sentence that names the unsettled groups and gives the range, if there is any doubt.
    fn doubt(&self) -> String {
        const MAX_NAMED: usize = 3;
        let analysis = &self.source.1;
        let groups = analysis.doubts.iter().filter_map(|doubt| doubt.stones.first());
        let mut groups: Vec<String> = groups.map(|at| analysis.position.board.name(at)).collect();
        let range = format!("from {} to {}", lead(&self.low), lead(&self.high));
        let subject = match groups.len() {
            0 if self.complete => return String::new(),
            0 => return format!(" The result may be {range}."),
            1 => format!("The group at {} is", groups[0]),
            many => {
                groups.truncate(MAX_NAMED);
                let others = if many > MAX_NAMED { " and others" } else { "" };
                format!("The groups at {}{others} are", groups.join(", "))
            }
        };
        format!(" {subject} unsettled: {range}.")
    }

    /// What the count takes for granted, a sentence to a line.
    pub fn assumptions(&self) -> String {
        let (proved, presumed) = (self.safe.len(), self.presumed_safe.len());
        let mut text = format!(
            "Safe stones are never captured: {proved} are proved or marked, and {presumed} presumed."
        );
        text += match self.rules {
            GoRules::Japanese => "\nThe score is territory and prisoners, as in Japanese rules.",
            GoRules::Chinese => "\nThe score is area, as in Chinese rules.",
            GoRules::Aga => "\nThe score is area, as in AGA rules.",
            GoRules::Area => "\nThe score is area, with nothing for a handicap.",
        };
        if !self.presumed_territory.is_empty() {
            let points = counted(self.presumed_territory.len() as u64, "point", "points");
            text += &format!("\nTerritory is presumed on {points}, and stones inside it dead.");
        }
        let cut_short = self.regions.iter().filter(|region| region.cut_short);
        let cut_short: Vec<&str> = cut_short.filter_map(|region| region.label.as_deref()).collect();
        if !cut_short.is_empty() {
            text += &format!("\nPlay in {} stops at the edge of it.", cut_short.join(", "));
        }
        text
    }

    /// The board in letters, beside a map of its regions.
    pub fn diagram(&self) -> String {
        self.source.1.diagram()
    }

    fn caption(&self) -> Vec<String> {
        let valued =
            self.regions.iter().flat_map(|region| match (&region.label, &region.white_komaster) {
                (None, _) => Vec::new(),
                (Some(label), None) => vec![region.value.caption(label)],
                (Some(label), Some(other)) => vec![
                    region.value.caption(&format!("{label}, Black komaster")),
                    other.caption(&format!("{label}, White komaster")),
                ],
            });
        let left_out = self.left_out.iter().map(|region| format!("{}: too large", region.label));
        [self.summary()].into_iter().chain(valued).chain(left_out).collect()
    }

    /// A picture of the board, with its regions, its territory and the move to play.
    pub fn svg(&self) -> String {
        let mut caption = self.caption();
        caption.push(
            "Squares are territory. Faded stones are dead; dotted ones are presumed safe.".into(),
        );
        if !(self.seki.is_empty() && self.unsettled.is_empty()) {
            caption.push("Stones with = are in seki, and those with ? are unsettled.".into());
        }
        self.picture(&caption)
    }

    fn picture(&self, caption: &[String]) -> String {
        let (record, analysis) = &*self.source;
        analysis.svg(record.plays().take(self.moves).last().and_then(|play| play.point), caption)
    }

    /// The same picture without its caption.
    #[doc(hidden)]
    pub fn board_svg(&self) -> String {
        self.picture(&[])
    }

    /// The record, with the regions lettered, their main lines as variations, and any review as
    /// comments.
    pub fn sgf(&self) -> String {
        let reviews = self.review.iter().flatten().map(|review| (review.number, review.comment()));
        let mut comments: BTreeMap<usize, String> = reviews.collect();
        comments.insert(self.moves, self.caption().join("\n"));
        let (record, analysis) = &*self.source;
        record.annotated(analysis, self.moves, self.review.is_some(), &comments)
    }
}
