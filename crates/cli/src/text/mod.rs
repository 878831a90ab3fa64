//! Reports as text for a person: the answer in a sentence, then the board, then the detail.

mod network;
mod proofs;

use std::borrow::Cow;
use std::cmp::Ordering;

use zermelo_engine::{
    Cost, GameInfo, MoveVerdict, Order, Outcome, Perft, Player, Progress, Score, ScoreBounds,
    Solution, Verdict,
};

pub use network::{estimate, map, percent, probe, records, verified};
pub use proofs::{certified, certified_position, simulations};
pub(crate) use zermelo_engine::internal::{counted, grouped};

/// The width to which a line of play is folded.
const FOLD: usize = 68;

pub fn solution(solution: &Solution, board: &str) -> String {
    let Solution { verdict, line, .. } = solution;
    let (mover, is_leaf) = (letters(solution.mover).0, solution.leaf);
    let mut answer = match verdict.outcome {
        Outcome::Unknown => match partly_proved(solution.mover, verdict.bounds) {
            Some(proved) => format!("{proved} The estimate is {} for {mover}.", guess(verdict)),
            None => format!(
                "Not solved. This is an estimate, not a proof: {} for {mover}.",
                guess(verdict)
            ),
        },
        outcome if is_leaf => game_over(solution.mover, outcome),
        outcome => result(solution.mover, outcome, verdict.score, verdict.distance),
    };
    if let Some(best) = &solution.best {
        answer += &format!(
            " Best move{}: {}.",
            if verdict.exact { "" } else { " found" },
            printable(best)
        );
    }

    let mut detail = Vec::new();
    if !is_leaf {
        detail.push(("To move", mover.to_string()));
    }
    if let Some(score) = verdict.score {
        detail.push(("Score", format!("{} for {mover}", signed(score))));
    }
    if !verdict.exact {
        detail.push(("Proved", format!("{mover}'s score is {}", range(verdict.bounds))));
    }
    if let Some(fair) = solution.fair.filter(|_| !is_leaf) {
        let reason = if fair {
            "yes: each side can force at least a draw"
        } else {
            "no: one side can force a win"
        };
        detail.push(("Fair", reason.to_owned()));
    }
    if solution.method.iter().any(|name| name == "long-cycle") {
        let text = "one longer than a ko decides this, as endless play scores 0; try superko=true";
        detail.push(("Cycle", text.to_owned()));
    }
    if line.len() > 1 {
        detail.push((if verdict.exact { "Line" } else { "Likely" }, fold(line)));
    }
    if !is_leaf {
        let (effort, method) =
            (effort(solution.nodes, solution.seconds), solution.method.join(", "));
        detail.push(("Search", format!("{effort} ({method})")));
    }
    detail.extend(solution.certificate.as_ref().map(|written| ("Proof", proofs::size(written))));

    let mut parts = vec![answer, indent(board, 2), labelled(&detail)];
    parts.extend(
        solution
            .moves
            .iter()
            .filter(|moves| !moves.is_empty())
            .map(|moves| move_table(moves, mover)),
    );
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// What bounds that have not met say of the outcome, if anything.
fn partly_proved(mover: Player, bounds: ScoreBounds) -> Option<String> {
    let ((own, other), zero) = (letters(mover), Score::from(0));
    let (player, least) =
        if bounds.lower >= zero { (own, bounds.lower) } else { (other, -bounds.upper) };
    match least.cmp(&zero) {
        Ordering::Greater => Some(format!("{player} wins, but the score is not proved.")),
        Ordering::Equal => Some(format!("{player} can force at least a draw; no more is proved.")),
        Ordering::Less => None,
    }
}

/// The letters of the mover and of the opponent.
pub fn letters(mover: Player) -> (char, char) {
    if mover == Player::First { ('X', 'O') } else { ('O', 'X') }
}

fn winner(mover: Player, outcome: Outcome) -> Option<char> {
    match outcome {
        Outcome::Win => Some(letters(mover).0),
        Outcome::Loss => Some(letters(mover).1),
        _ => None,
    }
}

/// A proved result in a sentence.
pub fn result(
    mover: Player,
    outcome: Outcome,
    score: Option<Score>,
    distance: Option<u32>,
) -> String {
    let lead = score.map(|score| score.max(-score)).filter(|&lead| lead != Score::from(1));
    match (winner(mover, outcome), distance, lead) {
        (None, ..) => "It is a draw.".to_owned(),
        (Some(winner), Some(plies), _) => {
            format!("{winner} wins in {}.", counted(plies.into(), "ply", "plies"))
        }
        (Some(winner), None, Some(lead)) => format!("{winner} wins by {lead}."),
        (Some(winner), None, None) => format!("{winner} wins."),
    }
}

pub fn game_over(mover: Player, outcome: Outcome) -> String {
    let result = winner(mover, outcome)
        .map_or("it is a draw".to_owned(), |winner| format!("{winner} has won"));
    format!("The game is over: {result}.")
}

/// What a move does for its player.
fn effect(outcome: Outcome, distance: Option<u32>) -> String {
    let plies = distance.map_or(String::new(), |plies| format!(" in {plies}"));
    match outcome {
        Outcome::Win => format!("wins{plies}"),
        Outcome::Draw => "draws".to_owned(),
        Outcome::Loss => format!("loses{plies}"),
        Outcome::Unknown => "not solved".to_owned(),
    }
}

fn move_table(moves: &[MoveVerdict], mover: char) -> String {
    let describe = |MoveVerdict { name, verdict, .. }: &MoveVerdict| {
        let outcome = match verdict.bounds {
            bounds if bounds.lower > Score::from(0) => Outcome::Win,
            bounds if bounds.upper < Score::from(0) => Outcome::Loss,
            _ => verdict.outcome,
        };
        let outcome = effect(outcome, verdict.distance);
        let score = if verdict.exact {
            verdict.score.map(signed)
        } else {
            Some(format!("estimate {}", guess(verdict)))
        };
        vec![name.clone(), outcome, score.unwrap_or_default()]
    };
    let mut rows: Vec<Vec<String>> = moves.iter().map(describe).collect();
    let heading = if rows.iter().all(|row| row[2].is_empty()) { "" } else { "Score" };
    rows.insert(0, vec!["Move".to_owned(), format!("For {mover}"), heading.to_owned()]);
    table(&rows)
}

fn guess(verdict: &Verdict) -> String {
    let basis = match verdict.playouts {
        Some(playouts) => format!("over {}", counted(playouts, "random game", "random games")),
        None => format!("at depth {}", verdict.depth.unwrap_or_default()),
    };
    format!("{:+.2} {basis}", verdict.estimate.unwrap_or_default())
}

pub fn progress(progress: &Progress) -> String {
    let (seconds, Progress { phase, nodes, .. }) = (progress.elapsed.as_secs_f64(), progress);
    let left =
        progress.remaining.map(|left| format!(", about {} left", duration(left.as_secs_f64())));
    let left = left.unwrap_or_default();
    let Some(bounds) = progress.bounds else {
        return format!(
            "{phase:?}: {} after {}{left}",
            counted(*nodes, "position", "positions"),
            duration(seconds)
        );
    };
    let depth = progress.depth.map_or(String::new(), |depth| format!("Depth {depth}. "));
    format!("{depth}Score {}. {}{left}", range(bounds), effort(*nodes, seconds))
}

pub fn perft(perft: &Perft, depth: u32) -> String {
    let lines = counted(perft.nodes, "line", "lines");
    format!(
        "{lines} of {}, counted in {}.",
        counted(depth.into(), "ply", "plies"),
        duration(perft.seconds)
    )
}

pub fn games(games: &[GameInfo]) -> String {
    let describe = |game: &GameInfo| {
        let mut detail = vec![("Size", format!("{} (default {})", game.sizes, game.default_size))];
        detail.extend(game.options.iter().map(|option| {
            ("Option", format!("{}={}: {}", option.key, option.default, option.meaning))
        }));
        detail.extend([
            ("Moves", game.moves.clone()),
            ("Position", game.positions.clone()),
            ("Score", game.scores.clone()),
        ]);
        format!("{}: {}\n{}", game.name, game.summary, indent(&labelled(&detail), 2))
    };
    let mut parts =
        vec!["Name a game as NAME[:SIZE][,KEY=VALUE…], such as hex:4 or mnk:4x3,k=3.".to_owned()];
    parts.extend(games.iter().map(describe));
    parts.join("\n\n")
}

pub fn cost(cost: &Cost) -> String {
    let leaves = |leaves: f64| {
        if leaves.fract() == 0.0 || leaves >= 1000.0 {
            grouped(leaves.round() as u64)
        } else {
            format!("{leaves:.2}")
        }
    };
    let (most, fewest) = (format!("d^h = {}", grouped(cost.most)), grouped(cost.fewest));
    let (order, shallow, alphabeta) = match cost.order {
        Order::Best => (
            "in the best order".to_owned(),
            String::new(),
            format!("d^⌈h/2⌉ + d^⌊h/2⌋ − 1 = {fewest}"),
        ),
        Order::Worst => ("in the worst order".to_owned(), most.clone(), most.clone()),
        _ => {
            let trees = counted(cost.trials.into(), "random tree", "random trees");
            (
                format!("on average over {trees}"),
                String::new(),
                format!("{fewest} to {}", grouped(cost.most)),
            )
        }
    };
    let row =
        |search: &str, leaves: String, formula: String| vec![search.to_owned(), leaves, formula];
    let mut rows = vec![
        row("Search", "Leaves".to_owned(), "Formula".to_owned()),
        row("negamax", leaves(cost.negamax), most),
        row("shallow pruning", leaves(cost.shallow), shallow),
        row("alpha-beta", leaves(cost.alphabeta), alphabeta),
    ];
    if let Some(growth) = &cost.growth {
        rows[0].push("Growth per ply".to_owned());
        rows[2].push(format!("{:.3}", growth.shallow));
        rows[3].push(format!("{:.3}, tending to {:.3} (Pearl)", growth.alphabeta, growth.limit));
    }
    format!(
        "Alpha-beta visits {} of {} leaves {order}.\n\n{}",
        leaves(cost.alphabeta),
        grouped(cost.most),
        table(&rows)
    )
}

fn range(bounds: ScoreBounds) -> String {
    let (lower, upper) = (signed(bounds.lower), signed(bounds.upper));
    if lower == upper { lower } else { format!("from {lower} to {upper}") }
}

pub fn signed(score: Score) -> String {
    if score == Score::from(0) { score.to_string() } else { format!("{score:+}") }
}

fn effort(nodes: u64, seconds: f64) -> String {
    let mut text = format!("{} in {}", counted(nodes, "node", "nodes"), duration(seconds));
    if seconds >= 0.1 {
        text += &format!(", {:.2} million a second", nodes as f64 / seconds / 1e6);
    }
    text
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.1 => format!("{:.1} ms", seconds * 1000.0),
        ..120.0 => format!("{seconds:.1} s"),
        _ => format!("{} min {} s", seconds as u64 / 60, seconds as u64 % 60),
    }
}

/// A user's text without the control characters that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape = |letter: char| {
        if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() }
    };
    text.chars().map(escape).collect::<String>().into()
}

pub fn fold(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < FOLD => *line += &format!(" {word}"),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}

pub fn indent(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{}", "", printable(line))).collect::<Vec<_>>().join("\n")
}

/// Labels on the left, each with its text, which may have several lines.
pub fn labelled(detail: &[(&str, String)]) -> String {
    let rows = detail.iter().flat_map(|(label, text)| {
        let labels = std::iter::once(*label).chain(std::iter::repeat(""));
        labels.zip(text.lines()).map(|(label, line)| vec![label.to_owned(), line.to_owned()])
    });
    table(&rows.collect::<Vec<_>>())
}

pub fn table(rows: &[Vec<String>]) -> String {
    aligned(rows, |cell, width| format!("{cell:<width$}  "))
}

pub fn numbers_table(rows: &[Vec<String>]) -> String {
    aligned(rows, |cell, width| format!("{cell:>width$}  "))
}

fn aligned(rows: &[Vec<String>], pad: impl Fn(&str, usize) -> String) -> String {
    // The cap keeps one long name from padding every row.
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| printable(cell).chars().count().min(200))
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, &width)| pad(&printable(cell), width))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
