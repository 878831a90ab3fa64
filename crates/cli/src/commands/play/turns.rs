//! The dialogue of a game played by turns.

use super::talk::{Request, Talk};
use super::{REPETITIONS, Side, words};
use crate::Failure;
use crate::text::letters;
use zermelo_engine::{Match, PlayOptions, PlayStyle};

pub fn converse(
    talk: &mut Talk,
    play: &mut Match,
    side: Side,
    options: &PlayOptions,
) -> Result<(), Failure> {
    talk.say(&words::welcome(side, options))?;
    let mut promised_proper = options.style == PlayStyle::Proper;
    // For each ply, whether it was the person's.
    let (mut own, mut on_view) = (Vec::new(), false);
    loop {
        let sheet = play.scoresheet();
        let is_own = side.includes(sheet.mover);
        let is_endless = side == Side::None && sheet.occurrences >= REPETITIONS;
        let moves = play.legal_moves();
        if (is_own || sheet.over || is_endless) && !std::mem::replace(&mut on_view, true) {
            talk.say(&words::position(&sheet))?;
            if let (Ok(moves), false) = (&moves, sheet.over || is_endless)
                && (moves.len() == 1 || !own.contains(&true))
            {
                talk.say(&words::some_moves(moves))?;
            }
        }
        let request = if is_endless {
            Request::Quit
        } else if sheet.over {
            talk.say(&words::ending(&sheet, side, sheet.winner))?;
            if own.contains(&true) && talk.wants_undo()? { Request::Undo } else { Request::Quit }
        } else if is_own {
            talk.ask(&format!("{}> ", letters(sheet.mover).0), &moves)?
        } else {
            Request::Go
        };
        match request {
            Request::Answer(text) => {
                if talk.accepts(play.play(&text))?.is_none() {
                    continue;
                }
                own.push(true);
            }
            Request::Go => {
                let reply = play.reply()?;
                talk.say(&words::reply(sheet.mover, &reply))?;
                if !reply.proper && !reply.erred && std::mem::take(&mut promised_proper) {
                    talk.say(words::NOT_PROPER)?;
                }
                own.push(is_own);
            }
            Request::Undo if own.contains(&true) => {
                while play.undo() && own.pop() == Some(false) {}
            }
            Request::Undo => {
                talk.say(words::NO_UNDO)?;
                continue;
            }
            Request::Hint => {
                talk.say(&words::hint(&play.hint()?))?;
                continue;
            }
            Request::Board => {}
            Request::Quit => return Ok(()),
        }
        on_view = false;
    }
}
