//! What stands on a cell: stones, discs, noughts and crosses, dominoes, toads and frogs.

use zermelo_core::{Look, Player};

use crate::canvas::Canvas;
use crate::chessmen;
use crate::layout::CELL;
use crate::palette::{BLACK, GRAIN, OUTLINE, SHADOW, WHITE, sides};

pub const STONE: f64 = 19.0;

/// Draws what is on a cell, if anything is.
pub fn draw(
    canvas: &mut Canvas,
    look: Look,
    at: (f64, f64),
    owner: Option<Player>,
    mark: Option<char>,
) {
    let colour = |owner: Player| sides(look)[owner as usize].colour;
    match (look, owner, mark) {
        (Look::Toads, _, Some('T')) => animal(canvas, at, Player::First),
        (Look::Toads, _, Some('F')) => animal(canvas, at, Player::Second),
        (Look::Amazons, None, Some('#')) => {
            canvas.disc(at, 13.0, GRAIN);
            canvas.figure(at, 1.0, "M-6 6l12-12m-7 0h7v7", "none", WHITE);
        }
        (_, None, Some(letter)) if letter.is_alphanumeric() => {
            canvas.text(at, 26.0, BLACK, &letter.to_string());
        }
        (_, None, _) | (Look::Hex, ..) => {}
        (Look::Chess, Some(owner), Some(man)) => chessmen::draw(canvas, at, man, colour(owner)),
        (Look::Amazons, Some(owner), _) => chessmen::draw(canvas, at, 'q', colour(owner)),
        (Look::Noughts, Some(Player::First), _) => cross(canvas, at, 12.0, BLACK, 5.0),
        (Look::Noughts, Some(owner), _) => canvas.ring(at, 12.5, colour(owner), 5.0),
        (_, Some(owner), _) => stone(canvas, look, at, owner, mark),
    }
}

fn cross(canvas: &mut Canvas, (x, y): (f64, f64), reach: f64, colour: &str, width: f64) {
    let (x, y, span) = (x - reach, y - reach, 2.0 * reach);
    canvas.stroke(&format!("M{x:.1} {y:.1}l{span} {span}m0-{span}l-{span} {span}"), colour, width);
}

fn stone(canvas: &mut Canvas, look: Look, at: (f64, f64), owner: Player, mark: Option<char>) {
    let (colour, ink) = (sides(look)[owner as usize].colour, owner.order(WHITE, BLACK).0);
    let radius = match look {
        Look::Go => CELL / 2.0 - 1.5,
        Look::Rack => STONE + 1.5,
        _ => STONE,
    };
    if look != Look::Rack {
        canvas.disc((at.0, at.1 + 1.5), radius + 0.5, SHADOW);
    }
    canvas.disc(at, radius, colour);
    canvas.ring(at, radius, OUTLINE, 1.0);
    match (look, mark) {
        (Look::Rack, _) => canvas.ring(at, 14.0, "#00000026", 2.0),
        (Look::Checkers, None) => canvas.ring(at, 12.0, "#8a8d94", 1.5),
        (Look::Checkers, Some(_)) => {
            canvas.figure(at, 1.0, "M-9 8l-2-14 7 6 4-9 4 9 7-6-2 14z", ink, "none");
        }
        (Look::Plain | Look::Boxes, Some(letter)) => {
            canvas.text(at, 20.0, ink, &letter.to_string())
        }
        (Look::Plain | Look::Boxes, None) if owner == Player::Second => {
            canvas.ring(at, 7.5, "#7c808a", 2.5)
        }
        (Look::Plain | Look::Boxes, None) => cross(canvas, at, 6.5, "#b9bdc7", 2.5),
        _ => canvas.figure(at, radius / STONE, "M-13-4a14 14 0 0 1 9-9", "none", "#ffffff70"),
    }
}

/// A domino on the cells at `from` and `to`.
pub fn domino(canvas: &mut Canvas, from: (f64, f64), to: (f64, f64)) {
    let (centre, is_upright) = ((from.0.midpoint(to.0), from.1.midpoint(to.1)), from.0 == to.0);
    let size = (CELL - 8.0 + (to.0 - from.0).abs(), CELL - 8.0 + (to.1 - from.1).abs());
    canvas.tile((centre.0, centre.1 + 2.0), size, 7.0, SHADOW);
    canvas.tile(centre, size, 7.0, sides(Look::Dominoes)[usize::from(!is_upright)].colour);
    canvas.figure(centre, 1.0, if is_upright { "M-14 0h28" } else { "M0-14v28" }, "none", WHITE);
    canvas.disc(from, 4.0, WHITE);
    for aside in [-8.0, 8.0] {
        canvas.disc((to.0 + aside, to.1 - aside), 4.0, WHITE);
    }
}

/// A toad, which has warts and faces right, or a frog, which faces left.
fn animal(canvas: &mut Canvas, at: (f64, f64), owner: Player) {
    const BODY: &str = "M-17 14q-5-14 7-20q5-2 9-3q1-7 7-5q3 1 4 4q8 2 9 7q-1 5-9 8l1 6h5v3h-9\
                        l-3-6l-4 3h5v3z";
    let (facing, colour) = (owner.order(1.0, -1.0).0, sides(Look::Toads)[owner as usize].colour);
    canvas.figure(at, facing, BODY, colour, BLACK);
    canvas.figure(at, facing, "M-13 8q0-8 7-7q6 3 0 10h6M18-2q-6 2-10 0", "none", BLACK);
    canvas.disc((at.0 + 4.5 * facing, at.1 - 9.0), 3.2, WHITE);
    canvas.disc((at.0 + 5.3 * facing, at.1 - 9.0), 1.7, BLACK);
    if owner == Player::First {
        for (x, y) in [(-12.0, -1.0), (-7.0, -4.0), (-2.0, -4.0), (1.0, 0.0)] {
            canvas.disc((at.0 + x, at.1 + y), 1.2, GRAIN);
        }
    }
}
