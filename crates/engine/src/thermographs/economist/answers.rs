//! What the referee asks a person, and how the answers are read.

use std::io::Read;

use serde::Serialize;
use zermelo_core::quoted;
use zermelo_thermography::Side;
use zermelo_thermography::economist::{Move, Strategy, Turn, TurnRules};

use super::super::{exact, number};
use super::referee::Decision;
use super::*;
use crate::Exact;
use zermelo_core::text::Lines;

/// What a person is to decide. The answer `auto` does as Sentestrat would, and `finish` leaves
/// it the rest of the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RefereeQuestion {
    /// Who is asked.
    pub player: Role,
    /// What about.
    pub topic: RefereeTopic,
    /// The parts as they stand.
    pub parts: Vec<LedgerPart>,
}

/// The kinds of [`RefereeQuestion`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "about", rename_all = "lowercase")]
#[non_exhaustive]
pub enum RefereeTopic {
    /// A bid for the role of Left in a part: a number.
    #[non_exhaustive]
    Role {
        /// The part's number, from 1.
        part: usize,
    },
    /// A bid for the tax: a number from −1 up, or `pass`.
    #[non_exhaustive]
    Tax {
        /// The last tax, which the bid must be below.
        below: Option<Exact>,
    },
    /// A move: its label (`2b`), a part's number and the move's name (`2 a1-a2`), a part's number
    /// alone for the best move there, or `pass`.
    #[non_exhaustive]
    Move {
        /// The tax on it, unless play alternates.
        tax: Option<Exact>,
        /// Each legal move, after its label.
        moves: Vec<(String, PartMove)>,
        /// Whether a pass is allowed.
        may_pass: bool,
        /// In alternating play, the forecast and the strategies' advice.
        advice: Option<Box<OrdinaryPlay>>,
    },
}

/// `a` to `z`, then `aa`, and so on.
fn letters(index: usize) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

impl Referee {
    pub(super) fn ask(&mut self, player: Side) -> RefereeQuestion {
        let (tax, alternates) =
            (self.play.tax.as_ref().map(exact), self.play.rules == TurnRules::Alternating);
        let topic = match self.play.turn {
            Turn::Auction if self.sold < self.play.parts.len() => {
                RefereeTopic::Role { part: self.sold + 1 }
            }
            Turn::Auction => RefereeTopic::Tax { below: tax },
            _ => RefereeTopic::Move {
                tax: tax.filter(|_| !alternates),
                moves: self
                    .labelled_moves(player)
                    .into_iter()
                    .map(|(label, named, _)| (label, named))
                    .collect(),
                may_pass: self.play.may_pass(&self.board, player),
                advice: alternates.then(|| Box::new(self.prospects(player))),
            },
        };
        RefereeQuestion { player: Role::of(player), topic, parts: self.parts() }
    }

    fn labelled_moves(&mut self, player: Side) -> Vec<(String, PartMove, Move)> {
        let mut labelled = Vec::new();
        for moves in self.play.moves(&mut self.board, player).chunk_by(|a, b| a.0 == b.0) {
            let (part, names) = (moves[0].0 + 1, self.move_names(player, moves[0].0));
            labelled.extend(moves.iter().enumerate().map(|(index, &(_, chosen))| {
                let name = names[chosen.option].clone();
                (format!("{part}{}", letters(index)), PartMove { part, name }, chosen)
            }));
        }
        labelled
    }

    /// Answers the question that is waiting. An answer that is refused changes nothing.
    pub fn answer(&mut self, answer: &str) -> Result<(), Error> {
        let Some(question) = self.question()? else {
            return Err(Error::bad_input("the game is over"));
        };
        let (player, word) = (question.player.side(), answer.trim().to_lowercase());
        let decision = match (&question.topic, &*word) {
            (_, "auto") => self.decide(Strategy::Sentestrat, player),
            (_, "finish") => {
                self.strategies[player as usize] = Some(Strategy::Sentestrat);
                return Ok(());
            }
            (RefereeTopic::Role { .. }, _) => {
                Decision::Bid(Some(number(answer, "a bid for a role")?))
            }
            (RefereeTopic::Tax { .. }, "pass") => Decision::Bid(None),
            (RefereeTopic::Tax { .. }, _) => {
                let bid = number(answer, "a bid, unless it is \"pass\",")?;
                let lawful = self.play.check_bid(&mut self.board, player, &bid);
                lawful.map_err(|foul| Error::bad_input(format!("can't bid {bid}: {foul}")))?;
                Decision::Bid(Some(bid))
            }
            (RefereeTopic::Move { may_pass: true, .. }, "pass") => Decision::Move(None),
            (RefereeTopic::Move { .. }, "pass") => {
                return Err(Error::bad_input(match self.play.open_ko(&self.board) {
                    Some(_) => "can't pass: the komaster has taken the ko, and must follow up",
                    None => "can't pass: the winner of an auction must move",
                }));
            }
            (RefereeTopic::Move { .. }, _) => {
                Decision::Move(Some(self.read_move(player, answer.trim())?))
            }
        };
        self.apply(player, decision)
    }

    fn read_move(&mut self, player: Side, answer: &str) -> Result<(usize, Move), Error> {
        let moves = self.labelled_moves(player);
        let (head, rest) = answer.split_once(char::is_whitespace).unwrap_or((answer, ""));
        let found = moves.iter().find(|(label, named, _)| match rest {
            "" => label.eq_ignore_ascii_case(head) || named.part.to_string() == head,
            _ => named.part.to_string() == head && squeezed(&named.name) == squeezed(rest),
        });
        let Some((_, named, chosen)) = found else {
            let labels: Vec<_> = moves.iter().map(|(label, ..)| &**label).take(20).collect();
            let way_out = match (self.play.held_to(&self.board, player), &labels[..]) {
                (_, []) => "there is none, so pass".into(),
                (Some(ko), _) => {
                    format!("the ko in part {} comes first: try {}", ko + 1, labels.join(", "))
                }
                (None, _) => format!("try {}", labels.join(", ")),
            };
            return Err(Error::bad_input(format!(
                "{} is not a legal move; {way_out}",
                quoted(answer)
            )));
        };
        let (part, asks_for_best) =
            (&self.play.parts[named.part - 1], answer == named.part.to_string());
        let tax = self.play.tax.as_ref().filter(|_| asks_for_best);
        let best = tax.and_then(|tax| self.board.best(part.spot, part.role(player), tax));
        Ok((named.part - 1, best.unwrap_or(*chosen)))
    }

    /// Plays to the end, with an answer from each line of `input`. Blank lines, and all from a `;`
    /// on, are skipped. `ask` is called before each answer is read. `refused` hears of a bad
    /// answer, and says whether to ask again.
    pub fn converse(
        &mut self,
        input: impl Read,
        mut ask: impl FnMut(&Ledger, &RefereeQuestion),
        mut refused: impl FnMut(&Error) -> bool,
    ) -> Result<(), Error> {
        let Some(question) = self.question()? else { return Ok(()) };
        ask(self.ledger(), &question);
        let mut lines = Lines::new(input);
        while let Some(line) = lines.read().map_err(Error::unreadable)? {
            let Some(answer) = line.content().map(|content| content.map_err(Error::refused)) else {
                continue;
            };
            match answer.and_then(|answer| self.answer(answer)) {
                Ok(()) => {}
                Err(error) if error.kind() == crate::ErrorKind::BadInput && refused(&error) => {
                    continue;
                }
                Err(error) => return Err(error.located(line.span())),
            }
            let Some(question) = self.question()? else { return Ok(()) };
            ask(self.ledger(), &question);
        }
        Err(Error::bad_input("the answers ended before the game did"))
    }
}
