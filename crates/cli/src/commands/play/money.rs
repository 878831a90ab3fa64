//! The dialogue of a game played for money.

use zermelo_core::quoted;

use super::talk::{Request, Talk};
use super::{REPETITIONS, Side, words};
use crate::Failure;
use crate::text::letters;
use zermelo_engine::{BidGoal, BidOptions, BiddingMatch, Error, Player};

pub fn converse(
    talk: &mut Talk,
    play: &mut BiddingMatch,
    side: Side,
    options: &BidOptions,
) -> Result<(), Failure> {
    if side == Side::Both {
        return Err(Failure::BadInput("bids are secret, so you can play one side at most".into()));
    }
    talk.say(&words::terms(side, options))?;
    let person = [Player::First, Player::Second].into_iter().find(|&player| side.includes(player));
    let holder = if options.goal == BidGoal::Win { Player::Second } else { Player::First };
    let (mut on_view, mut seen) = (false, Vec::new());
    loop {
        let (sheet, chooser, moves) = (play.scoresheet(), play.chooser(), play.legal_moves());
        let is_fresh = !std::mem::replace(&mut on_view, true);
        // With other purses the same position is not yet a loop.
        let state = (sheet.position.clone(), sheet.money);
        let is_endless = person.is_none() && chooser.is_none() && {
            seen.push(state.clone());
            seen.iter().filter(|&earlier| *earlier == state).count() >= REPETITIONS as usize
        };
        if is_fresh && (person.is_some() || sheet.over || is_endless) {
            talk.say(&words::position(&sheet))?;
        }
        let request = match person {
            _ if is_endless => Request::Quit,
            _ if sheet.over => {
                talk.say(&words::ending(&sheet, side, Some(sheet.winner.unwrap_or(holder))))?;
                let may_undo = person.is_some() && !sheet.moves.is_empty();
                if may_undo && talk.wants_undo()? { Request::Undo } else { Request::Quit }
            }
            Some(_) if chooser.is_none() => talk.ask("Your bid> ", &moves)?,
            Some(_) if chooser == person => {
                talk.ask(&format!("Move for {}> ", letters(sheet.mover).0), &moves)?
            }
            _ => Request::Go,
        };
        match (request, chooser) {
            (Request::Answer(text), Some(_)) => {
                on_view = talk.accepts(play.play(&text))?.is_none();
            }
            (Request::Go, Some(chooser)) => {
                talk.say(&words::choice(chooser, sheet.mover, &play.reply()?))?;
                on_view = false;
            }
            (Request::Answer(text), None) => {
                let not_coins = |_| {
                    Error::bad_input(format!("{} is not a whole number of coins", quoted(&text)))
                };
                let auction = text.parse().map_err(not_coins).and_then(|coins: u64| {
                    let bid = |player| (person == Some(player)).then_some(coins);
                    play.auction(bid(Player::First), bid(Player::Second))
                });
                if let Some(auction) = talk.accepts(auction)? {
                    talk.say(&words::auction(&auction))?;
                }
            }
            (Request::Go, None) => talk.say(&words::auction(&play.auction(None, None)?))?,
            (Request::Hint, _) => {
                let player = person.unwrap_or(sheet.mover);
                let (coins, name) = play.plan(player)?;
                talk.say(&if chooser.is_some() {
                    words::best_choice(&name)
                } else {
                    words::best_bid(play.hint()?, coins, &name)
                })?;
            }
            (Request::Undo, _) if play.undo() => on_view = false,
            (Request::Undo, _) => talk.say(words::NO_UNDO)?,
            (Request::Board, _) => on_view = false,
            (Request::Quit, _) => return Ok(()),
        }
    }
}
