//! The short answer to each of a designer's questions, for the page and the terminal.

use super::ranking::{clearly_best, clearly_most_even};
use super::selfplay::MAX_GAME;
use super::{
    Course, GameLengths, GameReport, Interval, NetworkShape, RuleUse, Rung, SampledOpening,
    SelfPlay,
};
use crate::{Outcome, Player};

/// What an answer rests on.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// A proof.
    Proved,
    /// Self-play.
    Sampled,
    /// Nothing was found in the time.
    Unknown,
    /// The question is not for this game, or is one of self-play that had no time.
    Needless,
}

pub struct Answer {
    pub question: &'static str,
    pub basis: Basis,
    /// It may have several lines.
    pub text: String,
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// A count with its noun, such as "1 move" or "2,000 moves".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

pub fn plies(count: u32) -> String {
    counted(count.into(), "ply", "plies")
}

/// To a tenth, but never as nothing or everything unless it is.
pub fn percent(part: f64) -> String {
    match 100.0 * part {
        0.0 => "0%".into(),
        ..0.05 => "<0.1%".into(),
        99.999_999_999.. => "100%".into(),
        99.95.. => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

pub fn part(some: u64, all: u64) -> f64 {
    some as f64 / all.max(1) as f64
}

impl Interval {
    /// A rate's interval, rounded outwards.
    pub(super) fn range(&self) -> String {
        format!("{:.0}–{:.0}%", (100.0 * self.low).floor(), (100.0 * self.high).ceil())
    }

    pub(super) fn rate(&self) -> String {
        format!("{:.0}% ({})", 100.0 * self.estimate, self.range())
    }

    pub(super) fn mean(&self) -> String {
        format!("{:.1} ({:.1}–{:.1})", self.estimate, self.low, self.high)
    }

    pub(super) fn plies(&self) -> String {
        format!("{:.1} plies ({:.1}–{:.1})", self.estimate, self.low, self.high)
    }
}

impl SelfPlay {
    pub(super) fn strength(&self) -> String {
        match self.playouts {
            0 => "in random play".into(),
            playouts => format!("at {} a move", counted(playouts.into(), "playout", "playouts")),
        }
    }

    fn proviso(&self) -> String {
        match self.unfinished.estimate {
            0.0 => String::new(),
            _ => format!(", but {} go past {MAX_GAME} plies", self.unfinished.rate()),
        }
    }
}

impl Rung {
    pub(super) fn pairing(&self) -> String {
        let weaker =
            if self.against == 0 { "random play".into() } else { self.against.to_string() };
        format!("{} against {weaker}", counted(self.play.playouts.into(), "playout", "playouts"))
    }

    fn in_words(&self) -> String {
        let [wins, losses] = [self.play.wins, self.play.losses].map(|it| it.rate());
        format!("{}: wins {wins}, loses {losses}", self.pairing())
    }
}

impl RuleUse {
    pub(super) fn title(&self) -> String {
        format!("{} {} (line {})", self.name, self.kind, self.line)
    }
}

impl Course {
    pub(super) fn sample(&self) -> String {
        format!("{} {}", counted(self.play.games.into(), "game", "games"), self.play.strength())
    }

    fn lead(&self) -> Option<String> {
        Some(format!("{} a game, {}", self.lead_changes?.mean(), self.play.strength()))
    }

    fn goals(&self) -> Option<String> {
        let goals = self.rules.iter().filter(|rule| rule.kind == "goal");
        lines(goals.map(|goal| format!("{}: {}", goal.title(), goal.decided.rate())))
    }

    /// The rules other than goals, unless there is only one, which every move must use.
    fn other_rules(&self) -> Option<String> {
        let rules = || self.rules.iter().filter(|rule| rule.kind != "goal");
        rules().nth(1)?;
        lines(rules().map(|rule| {
            format!(
                "{}: used in {}, decides {}",
                rule.title(),
                rule.used.rate(),
                rule.decided.rate()
            )
        }))
    }
}

fn lines(lines: impl Iterator<Item = String>) -> Option<String> {
    lines.reduce(|all, line| all + "\n" + &line)
}

impl GameLengths {
    pub(super) fn in_words(&self) -> String {
        let last = self.ends.len() - 1;
        let only = self.ends.iter().filter(|&&chance| chance > 0.0).count() == 1;
        match self.mean {
            None => format!("Still going after {last} plies"),
            Some(mean) if self.unfinished >= 0.0005 => format!(
                "{mean:.1} plies on average, but {} go past {last}",
                percent(self.unfinished)
            ),
            Some(mean) if only => plies(mean.round() as u32),
            Some(mean) => format!("{mean:.1} plies on average"),
        }
    }
}

impl GameReport {
    /// The letters of the player who starts, and of the other.
    pub(super) fn letters(&self) -> (char, char) {
        if self.mover == Player::First { ('X', 'O') } else { ('O', 'X') }
    }

    /// The proved result, as in "X wins in 5 plies".
    pub(super) fn result(&self) -> Option<String> {
        let winner = match self.proved.outcome {
            Outcome::Win => self.letters().0,
            Outcome::Loss => self.letters().1,
            Outcome::Draw => return Some("Best play draws".into()),
            Outcome::Unknown => return None,
        };
        let margin = self.proved.score.filter(|_| self.has_margins).map(|score| score.max(-score));
        Some(match (margin, self.proved.distance) {
            (Some(margin), _) => format!("{winner} wins by {margin}"),
            (None, Some(distance)) => format!("{winner} wins in {}", plies(distance)),
            (None, None) => format!("{winner} wins"),
        })
    }

    pub(super) fn swap_result(&self) -> Option<String> {
        Some(match self.proved.fair_with_swap? {
            true => "Yes: an opening draws".into(),
            false => "No: whoever may swap wins".into(),
        })
    }

    fn opening_counts(&self) -> Option<String> {
        let count = |outcome| {
            let alike = self.proved.openings.iter().filter(|it| it.outcome == outcome);
            alike.map(|opening| opening.moves.len() as u64).sum::<u64>()
        };
        let kinds = [
            (Outcome::Win, "winning"),
            (Outcome::Draw, "drawing"),
            (Outcome::Loss, "losing"),
            (Outcome::Unknown, "not solved"),
        ];
        let parts = kinds.iter().filter(|kind| count(kind.0) > 0);
        let parts: Vec<_> = parts.map(|&(it, word)| format!("{} {word}", count(it))).collect();
        (parts.len() > usize::from(count(Outcome::Unknown) > 0)).then(|| parts.join(", "))
    }

    pub(super) fn share(&self) -> Option<String> {
        let share = self.proved.bidding?;
        let [low, high] = [share.low, share.high].map(percent);
        Some(if low == high { low } else { format!("{low} to {high}") })
    }

    /// The sampled openings that have no proof, since a proof outranks any sample.
    pub(super) fn not_solved<'a>(&self, tried: &'a [SampledOpening]) -> Vec<&'a SampledOpening> {
        tried.iter().filter(|it| self.outcome_of(it) == Outcome::Unknown).collect()
    }

    pub(super) fn outcome_of(&self, opening: &SampledOpening) -> Outcome {
        let proved = self.proved.openings.iter().find(|it| it.moves[0] == opening.moves[0]);
        proved.map_or(Outcome::Unknown, |it| it.outcome)
    }

    /// Says which of some openings is `what`, or that the sample can't tell.
    fn choice_among(
        &self,
        open: &[&SampledOpening],
        what: &str,
        choice: Option<&SampledOpening>,
    ) -> Option<String> {
        let (starter, strength) = (self.letters().0, open.first()?.play.strength());
        let which = if open.len() < self.proved.openings.len() { " not solved" } else { "" };
        let Some(SampledOpening { moves, play }) = choice else {
            let rates = open.iter().map(|it| it.play.wins.estimate * 100.0);
            let (low, high) = (rates.clone().fold(100.0, f64::min), rates.fold(0.0, f64::max));
            return Some(format!(
                "No opening{which} is clearly {what}: {starter} wins {low:.0}–{high:.0}% after each, {strength}"
            ));
        };
        let rates = format!("{starter} wins {} and loses {}", play.wins.rate(), play.losses.rate());
        let what = if open.len() == 1 { "the only" } else { what };
        Some(format!("{} is {what} opening{which}: {rates}, {strength}", moves[0]))
    }

    /// One sentence for all that is not known, if anything is.
    #[doc(hidden)]
    pub fn gaps(&self) -> Option<&'static str> {
        self.answers().iter().find(|answer| answer.basis == Basis::Unknown)?;
        Some(match self.proved.outcome {
            Outcome::Unknown => "It was not solved in the time. Try a smaller size, or more time.",
            _ => "The other figures need a smaller size, or more time and memory.",
        })
    }

    /// The same questions for every game, in one order.
    #[doc(hidden)]
    pub fn answers(&self) -> Vec<Answer> {
        let (map, shape) = (self.proved.map.as_ref(), self.proved.shape.as_ref());
        let levels = self.sampled.as_ref().map_or(&[][..], |sampled| &sampled.strengths);
        let random = levels.first().filter(|it| it.playouts == 0);
        let strongest = self.sampled.as_ref().and_then(|sampled| sampled.most_telling());
        let starter = self.letters().0;
        let answer = |question, proved: Option<String>, sampled: Option<String>| {
            let (basis, text) = match (proved, sampled) {
                (Some(text), _) => (Basis::Proved, text),
                (None, Some(text)) => (Basis::Sampled, text),
                (None, None) => (Basis::Unknown, "–".into()),
            };
            Answer { question, basis, text }
        };
        let of_shape = |question, text: &dyn Fn(&NetworkShape) -> String| {
            answer(question, shape.map(text), None)
        };
        let of_play = |question, text: Option<String>| match text {
            None => Answer { basis: Basis::Needless, ..answer(question, None, None) },
            text => answer(question, None, text),
        };
        let course = self.course.as_ref();
        let fair = self.result().map(|result| match self.proved.fair {
            Some(true) => "Yes: best play draws".into(),
            _ => format!("No: {result}"),
        });
        let tried = self.sampled.as_ref().and_then(|it| it.openings_by_strength().next());
        let open = self.not_solved(tried.unwrap_or_default());
        let even = self.choice_among(&open, "the most even", clearly_most_even(&open));
        let best = self.choice_among(&open, "the best", clearly_best(&open));
        let aside = |text| if self.has_margins { text } else { "" };
        let self_play = strongest.map(|it| {
            let (wins, draws) = (it.wins.rate(), it.draws.rate());
            format!("{starter} wins {wins} and draws {draws}, {}{}", it.strength(), it.proviso())
        });
        vec![
            answer("Fair?", fair, None),
            answer("Fair with swap?", self.swap_result(), even),
            answer("Openings", self.opening_counts(), best),
            of_play("Self-play", self_play),
            answer("Positions", map.map(|map| grouped(map.positions)), None),
            answer("Margin of draws", map.map(|map| percent(map.margin) + " of moves"), None),
            of_shape("Only one good move", &|shape| {
                percent(part(shape.only_moves.only, shape.only_moves.choices)) + " of choices"
            }),
            of_shape("Perfect game", &|shape| {
                shape.perfect.in_words() + aside(", for the best score")
            }),
            answer(
                "Random game",
                shape.map(|shape| shape.random.in_words()),
                random.and_then(|random| Some(random.length?.plies() + &random.proviso())),
            ),
            of_shape("Longest win", &|shape| {
                shape.records.longest.as_ref().map_or("None".into(), |it| {
                    plies(it.distance) + aside(" from some position, by any score")
                })
            }),
            of_shape("Mutual zugzwangs", &|shape| match shape.records.zugzwangs {
                Some(count) => grouped(count),
                None => "Not counted: the board decides the turn".into(),
            }),
            answer(
                "Loops",
                self.proved.loops.map(|loops| if loops { "Yes" } else { "No" }.into()),
                None,
            ),
            answer("X's bidding share", self.share(), None),
            of_play("Skill", lines(self.ladder.iter().map(Rung::in_words))),
            of_play("Changes of lead", course.and_then(Course::lead)),
            of_play("Decided by", course.and_then(Course::goals)),
            of_play("Other rules", course.and_then(Course::other_rules)),
        ]
    }
}
