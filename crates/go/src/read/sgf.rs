//! What SGF's properties mean for Go.

use std::sync::Arc;

use zermelo_core::{BadInput, quoted, refuse};

use super::komi::{Komi, Origin, japanese_komi};
use super::syntax::{Node, Property};
use crate::board::Board;
use crate::board::Colour::{Black, White};
use crate::points::{MAX_SIDE, Point, Points};
use crate::record::{Play, Position, Record, Step};
use crate::rules::Rules;

/// The properties that tell of the whole game, wherever on the main line they stand.
const GAME_INFO: [&str; 7] = ["GM", "SZ", "KM", "KO", "HA", "RE", "RU"];

pub fn record(nodes: Vec<Node>, text: Arc<String>) -> Result<Record, BadInput> {
    let (mut info, mut is_fox) = (Vec::<Property>::new(), false);
    for property in nodes.iter().flat_map(|node| node.properties(&text)) {
        is_fox |= property.name == "AP" && property.values().any(|name| name.contains("foxwq"));
        if GAME_INFO.contains(&&*property.name)
            && info.iter().all(|earlier| earlier.name != property.name)
            && !property.value().is_empty()
        {
            info.push(property);
        }
    }
    let find = |name: &str| info.iter().find(|property| property.name == name);
    if let Some(game) = find("GM").filter(|game| game.value() != "1") {
        return Err(game.error(format!("game {} is not Go, which is 1", quoted(&game.value()))));
    }
    let board = find("SZ").map_or(Ok(Board::new(MAX_SIDE, MAX_SIDE)), board)?;
    let mut start = Position::new(board);

    let rules = find("RU").map(|rules| rules.value().to_lowercase()).unwrap_or_default();
    let is_chinese =
        ["chin", "cn", "zh", "中国", "中國"].iter().any(|name| rules.starts_with(name));
    start.rules = Rules::named(&rules);
    let origin = Origin { is_fox, is_chinese };
    let komi = find("KM").map(|komi| origin.komi(&komi.value()).map_err(|why| komi.error(why)));
    let (komi, mut unread_komi) = (komi.transpose()?, None);
    let result = find("RE").map(|result| origin.result(&result.value(), komi.as_ref()));
    if rules.is_empty() && komi.as_ref().is_some_and(Komi::is_for_area) {
        start.rules = Rules::Chinese;
    }
    // The standard's own `KO` has no value.
    match (komi, find("KO").map(|words| (words, japanese_komi(&words.value())))) {
        (Some(komi), _) => start.komi = komi.points,
        (None, Some((_, Some(komi)))) => start.komi = komi,
        (None, Some((words, None))) => {
            unread_komi = Some(words.error(format_args!(
                "{} may be the komi, but can't be read; give it with KM or --komi",
                quoted(&words.value())
            )));
        }
        (None, None) => {}
    }

    let steps = nodes.into_iter().map(|node| step(&board, node, &text));
    let steps: Vec<Step> = steps.collect::<Result<_, _>>()?;
    if let Some(handicap) = find("HA").filter(|it| it.value().parse().is_ok_and(|n: u32| n > 1)) {
        (start.mover, start.handicap) = (White, handicap.value().parse().unwrap_or(0));
        let mut before_white =
            steps.iter().take_while(|step| step.play.is_none_or(|play| play.colour == Black));
        if !before_white.any(|step| step.play.is_some() || !step.added[Black].is_empty()) {
            return Err(handicap.error("the handicap stones are not placed; add them with AB"));
        }
    }
    Ok(Record { start, result, unread_komi, steps, text: Arc::clone(&text) })
}

fn board(size: &Property) -> Result<Board, BadInput> {
    let value = size.value();
    let (width, height) = value.split_once(':').unwrap_or((&value, &value));
    let side = |text: &str| text.trim().parse().ok().filter(|n| (1..=MAX_SIDE).contains(n));
    let board = side(width).zip(side(height)).map(|(width, height)| Board::new(width, height));
    board.ok_or_else(|| {
        size.error(format!("a side must be 1 to {MAX_SIDE}, not {}", quoted(&value)))
    })
}

fn step(board: &Board, node: Node, text: &str) -> Result<Step, BadInput> {
    let mut step = Step { node, ..Step::default() };
    for property in step.node.properties(text) {
        read_property(board, &property, &mut step).map_err(|cause| property.error(cause))?;
    }
    if let Some(point) = (step.added[Black] & step.added[White]).first() {
        refuse!(at step.node.span(text), "both AB and AW fill {}", board.name(point));
    }
    Ok(step)
}

fn read_property(board: &Board, property: &Property, step: &mut Step) -> Result<(), String> {
    let points = || point_list(board, property);
    match &*property.name {
        "B" | "W" if step.play.is_some() || property.values().nth(1).is_some() => {
            return Err("a node holds one move at most".into());
        }
        name @ ("B" | "W") => {
            let value = property.value();
            let is_pass = matches!(&*value, "" | "tt" | "pass" | "PASS");
            let point = (!is_pass).then(|| point(board, &value)).transpose()?;
            step.play = Some(Play { colour: if name == "B" { Black } else { White }, point });
        }
        "PL" if property.value().is_empty() => {}
        "PL" => {
            step.mover = Some(match &*property.value() {
                "B" | "b" | "1" => Black,
                "W" | "w" | "2" => White,
                other => return Err(format!("the player must be B or W, not {}", quoted(other))),
            });
        }
        "AB" => step.added[Black] |= points()?,
        "AW" => step.added[White] |= points()?,
        "AE" => step.cleared |= points()?,
        "TB" => step.territory[Black] |= points()?,
        "TW" => step.territory[White] |= points()?,
        "TR" => step.marks.safe |= points()?,
        "MA" => step.marks.dead |= points()?,
        "SQ" => step.squares |= points()?,
        _ => {}
    }
    Ok(())
}

fn point(board: &Board, text: &str) -> Result<Point, String> {
    let along = |letter: u8, side: usize| {
        letter.checked_sub(b'a').map(usize::from).filter(|&place| place < side)
    };
    let point = match *text.as_bytes() {
        [column, row] => along(column, board.width).zip(along(row, board.height)),
        _ => None,
    };
    point.map(|(column, row)| Point::new(column, row)).ok_or_else(|| {
        format!("{} is not a point of a {}x{} board", quoted(text), board.width, board.height)
    })
}

fn point_list(board: &Board, property: &Property) -> Result<Points, String> {
    let rectangle = |value: &str| {
        let (a, b) = value.split_once(':').unwrap_or((value, value));
        Ok(Points::rectangle(point(board, a)?, point(board, b)?))
    };
    let values = property.values().filter(|value| !value.trim().is_empty());
    values.map(|value| rectangle(value.trim())).collect()
}
