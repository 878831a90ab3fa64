//! A thermograph in words.

use zermelo_engine::{
    AtTax, Exact, FollowerClass, FollowerCounts, Komaster, LineMove, PlayKind, Stability,
    Thermograph, ThermographMethod,
};

use crate::text::{counted, fold, grouped, indent, labelled, table};

const MAX_NAME: usize = 60;

/// A name that fits a table, with nothing in it that a terminal would obey.
pub fn short(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let short: String = letters.by_ref().take(MAX_NAME).collect();
    if letters.next().is_some() { short + "..." } else { short }
}

pub fn komaster(komaster: Komaster) -> &'static str {
    if komaster == Komaster::Left { "Left" } else { "Right" }
}

pub fn thermograph(report: &Thermograph, scaffolds: bool) -> String {
    let mut sections = vec![headline(report)];
    if report.left_wall.is_some() {
        sections.extend(cases(report, scaffolds));
    } else {
        sections[0] += "\nThe sum is too large to have its walls found; its parts have their own.";
    }
    for part in &report.parts {
        sections.push(format!("The part {}\n{}", short(&part.game), headline(part)));
        sections.extend(cases(part, scaffolds));
    }
    sections.join("\n\n")
}

fn headline(report: &Thermograph) -> String {
    let figures = |case: &Thermograph| match &case.temperature {
        Some(temperature) => format!("{}, temperature {temperature}", case.mean),
        None => case.mean.to_string(),
    };
    match (report.komaster, report.hyperactive, &report.right_komaster) {
        (_, hyperactive, Some(other)) => format!(
            "{}. With Left as komaster: mean {}. With Right: mean {}.",
            if hyperactive == Some(true) { "Hyperactive" } else { "Placid" },
            figures(report),
            figures(other)
        ),
        (Some(side), hyperactive, _) => {
            let nature = match hyperactive {
                Some(true) => " It is hyperactive: the other komaster gets another mean.",
                Some(false) => " It is placid: the mean is the same for both.",
                None => "",
            };
            format!("Mean {}, with {} as komaster.{nature}", figures(report), komaster(side))
        }
        _ => format!("Mean {}.", figures(report)),
    }
}

fn cases(report: &Thermograph, scaffolds: bool) -> Vec<String> {
    let mut sections = Vec::new();
    for case in [report].into_iter().chain(report.right_komaster.as_deref()) {
        if let Some(side) = case.komaster.filter(|_| report.right_komaster.is_some()) {
            sections.push(format!("With {} as komaster:", komaster(side)));
        }
        sections.extend(case.drawing().map(|drawing| indent(&drawing, 2)));
        sections.push(detail(case, scaffolds));
        sections.extend(case.at_tax.as_ref().map(|at| at_tax(at, case.kind.is_some())));
        if let Some(list) = &case.followers {
            sections.push(followers(list, case.followers_cut_short == Some(true)));
        }
    }
    sections
}

fn detail(report: &Thermograph, scaffolds: bool) -> String {
    let corners = |corners: &Option<Vec<(Exact, Exact)>>| {
        let corners = corners.iter().flatten().map(|(tax, value)| format!("({tax}, {value})"));
        fold(&corners.collect::<Vec<_>>())
    };
    let mut rows = vec![
        ("left wall", corners(&report.left_wall)),
        ("right wall", corners(&report.right_wall)),
    ];
    if scaffolds {
        rows.push(("left scaffold", corners(&report.left_scaffold)));
        rows.push(("right scaffold", corners(&report.right_scaffold)));
    }
    if let (Some(left), Some(right)) = (&report.left_stop, &report.right_stop) {
        rows.push(("stops", format!("{left} if Left starts, {right} if Right starts")));
    }
    if report.komaster.is_some() {
        let range = |(from, to): &(Exact, Exact)| {
            if from == to { format!("at {from}") } else { format!("from {from} to {to}") }
        };
        rows.push(("active", report.active.iter().map(range).collect::<Vec<_>>().join(", ")));
    }
    let kind = match report.kind {
        Some(PlayKind::Gote) => "gote",
        Some(PlayKind::LeftSente) => "Left's sente",
        Some(PlayKind::RightSente) => "Right's sente",
        Some(PlayKind::DoubleSente) => "double sente",
        Some(PlayKind::Ko) => "ko",
        _ => "",
    };
    rows.push(("kind", kind.into()));
    rows.extend([
        ("Left's line", line(&report.left_line)),
        ("Right's line", line(&report.right_line)),
    ]);
    rows.extend(report.counts.as_ref().map(|counts| ("opened", opened(counts))));
    if report.barred {
        rows.push((
            "barred",
            "moves that close a cycle longer than a ko; the walls may rest on that".into(),
        ));
    }
    labelled(&rows)
}

fn line(moves: &[LineMove]) -> String {
    let words = moves.iter().enumerate().map(|(index, step)| {
        let (ko, comma) =
            (if step.ko { " (ko)" } else { "" }, if index + 1 < moves.len() { "," } else { "" });
        format!("{:.1} {}{ko}{comma}", step.side, short(&step.name))
    });
    fold(&words.collect::<Vec<_>>())
}

fn opened(counts: &FollowerCounts) -> String {
    match (counts.top_down, counts.bottom_up) {
        (Some(few), Some(all)) => {
            let saved = all.saturating_sub(few);
            let (share, few) = (saved * 100 / all.max(1), counted(few, "position", "positions"));
            format!(
                "{few} top-down, {} bottom-up: {} saved ({share}%)",
                grouped(all),
                grouped(saved)
            )
        }
        _ => {
            let method =
                if counts.method == ThermographMethod::TopDown { "top-down" } else { "bottom-up" };
            format!("{}, {method}", counted(counts.opened, "position", "positions"))
        }
    }
}

fn at_tax(at: &AtTax, has_lines: bool) -> String {
    let state = match (at.active, &at.activation_temperature) {
        (true, _) => "active".into(),
        (false, Some(lower)) => format!("dormant, with activation temperature {lower}"),
        (false, None) => "dormant, as at every lower tax".into(),
    };
    let side = |value: &Exact, moves: &[LineMove]| match moves {
        [] if at.left == at.right && (has_lines || !at.active) => format!("{value}, by passing"),
        [] => value.to_string(),
        _ => format!("{value}, by {}", line(moves)),
    };
    let rows = [
        ("Left first", side(&at.left, &at.left_line)),
        ("Right first", side(&at.right, &at.right_line)),
    ];
    format!("At the tax {} it is {state}.\n{}", at.tax, labelled(&rows))
}

fn followers(list: &[FollowerClass], cut_short: bool) -> String {
    if list.is_empty() {
        return "There are no followers to list.".into();
    }
    let mut rows = vec![
        ["follower", "move", "mean", "temperature", "stability", "line"].map(String::from).to_vec(),
    ];
    rows.extend(list.iter().map(|follower| {
        let stability = match follower.stability {
            Stability::Stable => "stable",
            Stability::SemiStable => "semi-stable",
            Stability::Unstable => "unstable",
        };
        let line = if follower.mainline { "mainline" } else { "sideline" };
        vec![
            follower.path.clone(),
            short(&follower.last.name) + if follower.last.ko { " (ko)" } else { "" },
            follower.mean.to_string(),
            follower.temperature.to_string(),
            stability.into(),
            format!("{line}{}", if follower.repeats { ", then as above" } else { "" }),
        ]
    }));
    table(&rows)
        + if cut_short { "\nThere are more: the list stops at --depth, and at 10,000." } else { "" }
}
