//! A game in progress: its record, its board, and where each move is clicked.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use zermelo_core::{Player as Side, quoted};
use zermelo_draw::{Clicks, Layout, Spot};
use zermelo_network::DynRules;

use crate::games::Source;
use crate::tools::{Answer, Tools};
use zermelo_engine::{Error, ErrorKind, Game, Player, Score, Setup, SolveOptions};

/// A position with more moves than this has no list of them.
const MAX_MOVES: usize = 5000;
const MAX_PLIES: usize = 2000;

/// A network of so many positions, made in so much time, is too little to delay the board.
const TINY: (usize, Duration) = (1 << 12, Duration::from_millis(50));

#[derive(Deserialize)]
pub struct Record {
    game: Source,
    start: Option<String>,
    /// Each is the name of a move, or a list as a person may type it.
    moves: Vec<String>,
    /// Which position to show. The default is the last.
    ply: Option<usize>,
    /// Shows the game as far as its moves are legal, with the reason why it stops.
    #[serde(default)]
    lenient: bool,
    /// Whether the board is seen from X's side or from O's. The default is as in a book.
    from_first: Option<bool>,
}

/// A move's name, and the key after it.
pub type Step = (String, Vec<u64>);

/// The legal moves, unless they are too many.
pub fn steps(rules: &dyn DynRules, key: &[u64]) -> Option<Vec<Step>> {
    let mut next = Vec::new();
    rules.successors(key, false, MAX_MOVES * key.len(), &mut next)?;
    let keys = next.chunks(key.len()).map(<[u64]>::to_vec);
    Some(rules.move_names(key).into_iter().zip(keys).collect())
}

/// Adds a move, or a list of moves, to a game. A game's first list may name its own start.
fn extend(game: &Game, line: &mut Vec<Step>, text: &str) -> Result<(), Error> {
    let key = &line[line.len() - 1].1;
    if let Some(step) = steps(game.rules(), key).into_iter().flatten().find(|it| it.0 == text) {
        line.push(step);
    } else {
        let (positions, names) = game.rules.replay(key, text).map_err(|cause| {
            let (cause, own_place) = (cause.to_string(), format!("move 1 of {}: ", quoted(text)));
            Error::bad_input(match cause.strip_prefix(&own_place) {
                Some(cause) => format!("ply {}: {cause}", line.len()),
                None => cause,
            })
        })?;
        if positions[0] != game.rules().position_text(key) {
            if line.len() > 1 {
                return Err(Error::bad_input("the moves name their own first position"));
            }
            line[0].1 = game.key_at(&Setup::position(&positions[0]))?;
        }
        for (name, position) in names.into_iter().zip(&positions[1..]).take(MAX_PLIES + 1) {
            line.push((name, game.key_at(&Setup::position(position))?));
        }
    }
    if line.len() > MAX_PLIES + 1 {
        line.truncate(MAX_PLIES + 1);
        return Err(Error::bad_input(format!("a game may last {MAX_PLIES} plies here")));
    }
    Ok(())
}

/// The picture of the last of the positions of a game.
pub fn picture(game: &Game, keys: &[&[u64]], viewer: Option<Side>) -> String {
    let (key, earlier) = keys.split_last().expect("a game has a start");
    let Some(mut diagram) = game.rules.board(key) else { return game.picture_svg(key) };
    zermelo_draw::recall(&mut diagram, earlier.iter().filter_map(|key| game.rules.board(key)));
    let layout = Layout::facing(&diagram, viewer);
    zermelo_draw::board_svg_as(&diagram, &layout, &game.rules().position_text(key))
}

/// What X and O are called, if not by those letters, and the colours of their pieces.
fn players(game: &Game, key: &[u64]) -> Value {
    let sides = zermelo_draw::sides(game.rules.board(key).unwrap_or_default().look);
    let names = game.rules.player_names().filter(|[first, second]| {
        !first.trim().is_empty() && !second.trim().is_empty() && first != second
    });
    let [first, second] = [0, 1].map(|player| {
        let name = names.as_ref().map(|names| &*names[player]).or(sides[player].name);
        json!({"name": name, "colour": sides[player].colour})
    });
    json!({"first": first, "second": second})
}

impl Record {
    /// The start, and then each move. A lenient record also gives what stopped it.
    fn replay(&self, game: &Game, start: &Setup) -> Result<(Vec<Step>, Option<Error>), Error> {
        let mut line = vec![(String::new(), game.key_at(start)?)];
        match self.moves.iter().try_for_each(|text| extend(game, &mut line, text)) {
            Err(error) if !self.lenient => Err(error),
            played => Ok((line, played.err())),
        }
    }

    pub fn show(&self, tools: &Tools) -> Answer {
        let game = tools.shared.games.game(&self.game)?;
        let start = self.start.as_ref().map_or_else(Setup::start, Setup::position);
        let (rules, (line, refusal)) = (game.rules(), self.replay(&game, &start)?);
        let ply = self.ply.unwrap_or(usize::MAX).min(line.len() - 1);
        let key = &line[ply].1;
        let mapped =
            tools.shared.networks.try_map(&game, (&line[0].1, key), TINY, tools.watched())?;

        let describe = |(name, key): &Step| {
            json!({
                "move": name,
                "position": rules.position_text(key),
                "mover": Player::of(rules.node(key).turn),
                "verdict": mapped.as_ref().and_then(|mapped| mapped.verdict(key)),
            })
        };
        let viewer = self.from_first.map(|first| if first { Side::First } else { Side::Second });
        let (layout, moves) = board(&game, key, viewer);
        let solution = mapped.as_ref().filter(|_| moves.is_some()).map(|_| {
            let mut options = SolveOptions::default();
            (options.all_moves, options.time) = (true, Some(TINY.1));
            let here = Setup::position(rules.position_text(key));
            tools.shared.networks.solver(&game, tools.watched())?.solve(&here, &options)
        });
        let answer = json!({
            "game": game.name(),
            "plies": Value::from_iter(line.iter().map(describe)),
            "ply": ply,
            "result": rules.node(key).score.map(|score| Score::over(score, rules.score_denominator())),
            "svg": picture(&game, &Vec::from_iter(line[..=ply].iter().map(|step| &*step.1)), viewer),
            "players": players(&game, key),
            "refusal": refusal.map(|error| error.to_string()),
            "layout": layout,
            "moves": moves,
            "last": ply.checked_sub(1).and_then(|last| clicked(&game, &line[last].1, &line[ply])),
            "solution": solution.transpose()?,
            "mapped": mapped.map(|mapped| mapped.positions()),
        });
        rules.check_fault().map_err(|fault| Error::new(ErrorKind::Game, fault.to_string()))?;
        Ok(answer)
    }
}

/// The spots of a move that has been made from `key`, if it has any and they are still there.
fn clicked(game: &Game, key: &[u64], (name, next): &Step) -> Option<Vec<usize>> {
    let (before, after) = (game.rules.board(key)?, game.rules.board(next)?);
    let (mover, layout) = (game.rules().node(key).turn, Layout::of(&before));
    let path = layout.clicks([&before, &after], mover, name).paths.into_iter().next();
    path.filter(|_| Layout::of(&after).spots.len() == layout.spots.len())
}

/// The layout, if there is a board, and the moves, if they can be listed.
fn board(game: &Game, key: &[u64], viewer: Option<Side>) -> (Option<Value>, Option<Value>) {
    let (rules, before) = (game.rules(), game.rules.board(key));
    let (mover, layout) =
        (rules.node(key).turn, before.as_ref().map(|it| Layout::facing(it, viewer)));
    let describe = |(name, key): Step| {
        let Clicks { paths, shortcuts } = match (&layout, &before, game.rules.board(&key)) {
            (Some(layout), Some(before), Some(after)) => {
                layout.clicks([before, &after], mover, &name)
            }
            _ => Clicks::default(),
        };
        json!({"name": name, "paths": paths, "shortcuts": shortcuts})
    };
    let moves = steps(rules, key).map(|steps| steps.into_iter().map(describe).collect());
    let layout = layout.map(|Layout { width, height, pitch, spots, .. }| {
        let spot =
            |Spot { name, holds, x, y, .. }| json!({"name": name, "holds": holds, "x": x, "y": y});
        let spots = Value::from_iter(spots.into_iter().map(spot));
        json!({"width": width, "height": height, "pitch": pitch, "spots": spots})
    });
    (layout, moves)
}
