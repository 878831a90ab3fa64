//! What the computer says in a game.

use super::{REPETITIONS, Side};
use crate::text::{counted, fold, grouped, indent, labelled, letters, printable, result};
use zermelo_engine::{
    Auction, BidGoal, BidOptions, BidReport, BidRule, MoveVerdict, Outcome, PlayOptions, PlayStyle,
    Player, Reply, Score, Scoresheet, Solution,
};

/// Unless they are asked for, no more moves than this are shown.
const FEW: usize = 12;

pub const HELP: &str = "\
Type your move or your bid, or one of these:
  hint   who wins, and what to do
  moves  the legal moves
  undo   take back your last turn
  go     let the computer take this turn for you
  board  show the board again
  quit   leave the game, as Ctrl-D does";

pub const NO_UNDO: &str = "You have nothing to take back.";

pub const NOT_PROPER: &str = "Proper play needs a network with no loops that fits the time and the \
memory.\nUntil there is one, the computer plays the best move that it finds.";

fn letter(player: Player) -> char {
    letters(player).0
}

fn who(side: Side) -> &'static str {
    match side {
        Side::First => "You are X.",
        Side::Second => "You are O.",
        Side::Both => "You play both sides.",
        Side::None => "You watch.",
    }
}

fn invitation(side: Side, answer: &str) -> String {
    match side {
        Side::None => String::new(),
        _ => format!("\nType {answer}, or hint, undo, help or quit."),
    }
}

pub fn welcome(side: Side, options: &PlayOptions) -> String {
    let style = if options.style == PlayStyle::Proper { "proper" } else { "perfect" };
    let errors = match (1000.0 * options.error_rate).round() / 10.0 {
        0.0 => String::new(),
        percent => format!(", but errs {percent}% of the time"),
    };
    let opponent = match side {
        Side::Both => String::new(),
        _ => format!(" The computer is {style}{errors} (seed {}).", options.seed),
    };
    format!("{}{opponent}{}", who(side), invitation(side, "a move"))
}

pub fn terms(side: Side, options: &BidOptions) -> String {
    let payee = match &options.rule {
        rule if *rule == BidRule::POORMAN => "the bank".to_owned(),
        rule if *rule == BidRule::RICHMAN => "the opponent".to_owned(),
        tax => format!("the opponent, less a tax of {tax}"),
    };
    format!(
        "{} The higher bidder chooses each move, and pays {payee}.\n\
         The marker wins a tie, and then changes hands. A draw counts for {}.{}",
        who(side),
        if options.goal == BidGoal::Win { 'O' } else { 'X' },
        invitation(side, "a bid")
    )
}

pub fn position(sheet: &Scoresheet) -> String {
    let mut text = format!("\n{}\n", indent(&sheet.board, 2));
    if let Some(money) = sheet.money {
        let (first, second) = (counted(money.first, "coin", "coins"), grouped(money.second));
        text += &format!("\nX has {first} and O has {second}.");
        if !sheet.over {
            let (marker, mover) = (letter(money.marker), letter(sheet.mover));
            text += &format!(" {marker} holds the marker. The next move is {mover}'s.");
        }
    }
    if sheet.occurrences >= REPETITIONS {
        let times = sheet.occurrences;
        text += &format!("\nThis position has arisen {times} times. Endless play is a draw.");
    }
    text
}

pub fn moves(moves: &[String]) -> String {
    labelled(&[("Moves", fold(moves))])
}

pub fn some_moves(all: &[String]) -> String {
    match all.len() {
        ..=FEW => moves(all),
        count => moves(&[&all[..FEW / 2], &[format!("… ({count} in all)")]].concat()),
    }
}

pub fn reply(mover: Player, reply: &Reply) -> String {
    let doubt = if reply.verdict.exact { "" } else { " (by an estimate, not a proof)" };
    format!("{} plays {}{doubt}.", letter(mover), printable(&reply.name))
}

/// `prevails` is the winner, or the player for whom a draw counts.
pub fn ending(sheet: &Scoresheet, side: Side, prevails: Option<Player>) -> String {
    let lead = sheet.score.map(|score| score.max(-score)).filter(|&lead| lead != Score::from(1));
    let lead = lead.map_or(String::new(), |lead| format!(", with a score of {lead}"));
    let result = match (sheet.winner, prevails) {
        (Some(winner), _) => format!("{} has won{lead}", letter(winner)),
        (None, Some(player)) => format!("it is a draw, which counts for {}", letter(player)),
        (None, None) => "it is a draw".to_owned(),
    };
    let praise = if prevails.map(Side::of) == Some(side) { " Well played." } else { "" };
    format!("The game is over: {result}.{praise}")
}

pub fn record(sheet: &Scoresheet) -> String {
    let played = if sheet.moves.is_empty() { "nothing".to_owned() } else { fold(&sheet.moves) };
    labelled(&[("Played", played), ("Position", printable(&sheet.position).into())])
}

pub fn hint(solution: &Solution) -> String {
    let Solution { verdict, mover, .. } = solution;
    let best = printable(solution.best.as_deref().unwrap_or_default());
    let answer = if verdict.exact {
        let result = result(*mover, verdict.outcome, verdict.score, verdict.distance);
        format!("{result} Best move: {best}.")
    } else {
        let (guess, mover) = (verdict.estimate.unwrap_or_default(), letter(*mover));
        format!("Not solved. An estimate is {guess:+.2} for {mover}. Best move found: {best}.")
    };
    let mut scores = solution.moves.iter().flatten().filter_map(|mv| mv.verdict.score);
    let counts_points = scores.any(|score| !matches!(score.as_integer(), Some(-1..=1)));
    let describe = |MoveVerdict { name, verdict, .. }: &MoveVerdict| {
        let plies = verdict.distance.map_or(String::new(), |plies| format!(" in {plies}"));
        match verdict.score.filter(|&score| counts_points && score != Score::from(0)) {
            Some(score) => format!("{name}{plies} ({score:+})"),
            None => format!("{name}{plies}"),
        }
    };
    let group = |outcome: Outcome| {
        let moves = solution.moves.iter().flatten().filter(|mv| mv.verdict.outcome == outcome);
        let mut items: Vec<String> = moves.map(describe).collect();
        items.iter_mut().rev().skip(1).for_each(|item| item.push(','));
        fold(&items)
    };
    let groups = [
        ("Winning", Outcome::Win),
        ("Drawing", Outcome::Draw),
        ("Losing", Outcome::Loss),
        ("Not solved", Outcome::Unknown),
    ];
    let groups = groups.map(|(label, outcome)| (label, group(outcome)));
    if groups[..3].iter().all(|(_, moves)| moves.is_empty()) {
        return answer;
    }
    format!("{answer}\n{}", labelled(&groups))
}

pub fn auction(Auction { bids, winner, .. }: &Auction) -> String {
    let how = if bids.first == bids.second { ", by the marker" } else { "" };
    let (first, second) = (grouped(bids.first), grouped(bids.second));
    format!("X bids {first} and O bids {second}. {} wins the auction{how}.", letter(*winner))
}

pub fn choice(chooser: Player, mover: Player, name: &str) -> String {
    format!("{} chooses {} for {}.", letter(chooser), printable(name), letter(mover))
}

pub fn best_choice(name: &str) -> String {
    format!("Choose {}.", printable(name))
}

pub fn best_bid(report: &BidReport, coins: u64, name: &str) -> String {
    let standing = match report.money.as_ref().map(|money| (money.prevails, money.exact)) {
        Some((Some(player), true)) => format!("{} can force his goal.", letter(player)),
        Some((Some(player), false)) => format!("{} has about enough to prevail.", letter(player)),
        Some((None, true)) => "Neither side can force his goal.".to_owned(),
        _ => "It is too close to tell who prevails.".to_owned(),
    };
    format!("{standing} Bid {}, and if you win choose {}.", grouped(coins), printable(name))
}
