//! What SGF's properties mean for Go.

use dashu_ratio::RBig;

use super::syntax::{Node, Property};
use super::{komi, quoted};
use crate::Colour::{Black, White};
use crate::record::Step;
use crate::{Board, MAX_SIDE, Play, Point, Points, Position, Record};

pub fn record(nodes: Vec<Node>) -> Result<Record, String> {
    let find = |name: &str| {
        let mut properties = nodes.iter().flat_map(|node| &node.properties);
        properties.find(|property| property.name == name && !value(property).is_empty())
    };
    if let Some(game) = find("GM").filter(|game| value(game) != "1") {
        return Err(game.error(&format!("game {} is not Go, which is 1", quoted(value(game)))));
    }
    let board = find("SZ").map_or(Ok(Board::new(MAX_SIDE, MAX_SIDE)), board)?;
    let mut start = Position::new(board);
    if let Some(property) = find("KM") {
        start.komi = server_komi(value(property)).map_err(|cause| property.error(&cause))?;
    }
    let handicap = find("HA").filter(|stones| value(stones).parse().is_ok_and(|n: u32| n > 1));
    let result = find("RE").map(|result| value(result).to_owned());
    let steps: Vec<Step> = nodes.iter().map(|node| step(&board, node)).collect::<Result<_, _>>()?;
    if let Some(handicap) = handicap {
        start.mover = White;
        let mut before_white =
            steps.iter().take_while(|step| step.play.is_none_or(|play| play.colour == Black));
        if !before_white.any(|step| step.play.is_some() || !step.added[Black].is_empty()) {
            return Err(handicap.error("the handicap stones are not placed; add them with AB"));
        }
    }
    Ok(Record { start, result, steps })
}

fn value(property: &Property) -> &str {
    property.values[0].trim()
}

fn board(size: &Property) -> Result<Board, String> {
    let (width, height) = value(size).split_once(':').unwrap_or((value(size), value(size)));
    let side = |text: &str| text.trim().parse().ok().filter(|n| (1..=MAX_SIDE).contains(n));
    side(width).zip(side(height)).map(|(width, height)| Board::new(width, height)).ok_or_else(
        || size.error(&format!("a side must be 1 to {MAX_SIDE}, not {}", quoted(value(size)))),
    )
}

/// The Fox server writes hundredths: of a point, or of a stone (two points) under Chinese rules.
fn server_komi(text: &str) -> Result<RBig, String> {
    match text {
        "550" | "650" | "750" => Ok(komi(text)? / RBig::from(100)),
        "275" | "325" | "375" => Ok(komi(text)? / RBig::from(50)),
        _ => komi(text),
    }
}

fn step(board: &Board, node: &Node) -> Result<Step, String> {
    let mut step = Step { node: node.clone(), ..Step::default() };
    for property in &node.properties {
        read_property(board, property, &mut step).map_err(|cause| property.error(&cause))?;
    }
    if let Some(point) = (step.added[Black] & step.added[White]).first() {
        return Err(format!("line {}: both AB and AW fill {}", node.line, board.name(point)));
    }
    Ok(step)
}

fn read_property(board: &Board, property: &Property, step: &mut Step) -> Result<(), String> {
    let points = || point_list(board, &property.values);
    match property.name.as_str() {
        "B" | "W" if step.play.is_some() || property.values.len() > 1 => {
            return Err("a node holds one move at most".into());
        }
        name @ ("B" | "W") => {
            let is_pass = matches!(value(property), "" | "tt" | "pass" | "PASS");
            let point = (!is_pass).then(|| point(board, value(property))).transpose()?;
            step.play = Some(Play { colour: if name == "B" { Black } else { White }, point });
        }
        "PL" => {
            step.mover = Some(match value(property) {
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
        "SQ" => step.marks.regions.extend(points()?.parts()),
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

fn point_list(board: &Board, values: &[String]) -> Result<Points, String> {
    let values = values.iter().map(|value| value.trim()).filter(|value| !value.is_empty());
    values
        .map(|value| {
            let (a, b) = value.split_once(':').unwrap_or((value, value));
            Ok(Points::rectangle(point(board, a)?, point(board, b)?))
        })
        .collect()
}
