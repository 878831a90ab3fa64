//! Mancala boards as pictures.

use std::f64::consts::TAU;

use zermelo_core::{Diagram, Look, Player};

use crate::canvas::Canvas;
use crate::layout::{FRAME, Layout, PIT, Site};
use crate::palette::{BLACK, DARK_WOOD, GRAIN, OUTLINE, PALE_WOOD, WHITE};

/// As many seeds as fit round the rim of a pit. The count stands in the middle.
const MAX_SEEDS: usize = 16;

/// By their worth, from 1.
const GEMS: [&str; 9] = [
    "#2f7fd0", "#1f9160", "#c77c0e", "#d1402f", "#8446c2", "#0e8f9c", "#c23d87", "#6c7a17",
    "#3b4a9e",
];

pub fn draw(canvas: &mut Canvas, diagram: &Diagram, layout: &Layout) {
    let fill = if diagram.look == Look::Beads { beads } else { seeds };
    for spot in &layout.spots {
        let Site::Pit { owner, pit } = spot.site else { continue };
        let (name, held) = &diagram.pits[owner as usize][pit];
        canvas.disc((spot.x, spot.y), PIT / 2.0 - 3.0, DARK_WOOD);
        canvas.disc((spot.x, spot.y + 1.0), PIT / 2.0 - 5.0, PALE_WOOD);
        fill(canvas, (spot.x, spot.y + 1.0), held);
        let away = owner.order(1.0, -1.0).0 * (PIT + FRAME - 6.0) / 2.0;
        canvas.text((spot.x, spot.y + away), 13.0, GRAIN, name);
    }
    for owner in [Player::First, Player::Second] {
        let inset = if diagram.stores.is_some() { PIT / 2.0 + 10.0 } else { FRAME * 0.7 };
        let (x, side) = owner.order((layout.width - inset, 1.0), (inset, -1.0)).0;
        let mut away = PIT / 2.0;
        if let Some(stores) = &diagram.stores {
            let at = (x, FRAME + PIT);
            canvas.tile(at, (PIT - 6.0, 2.0 * PIT - 8.0), 35.0, DARK_WOOD);
            canvas.tile((x, at.1 + 1.0), (PIT - 10.0, 2.0 * PIT - 12.0), 33.0, PALE_WOOD);
            fill(canvas, at, &stores[owner as usize]);
            away = PIT + FRAME / 2.0 - 3.0;
        }
        canvas.text((x, FRAME + PIT + side * away), 15.0, BLACK, &owner.to_string());
    }
}

/// The point that is a part of a turn clockwise from the top of a circle.
fn round((x, y): (f64, f64), radius: f64, turn: f64) -> (f64, f64) {
    (x + radius * (TAU * turn).sin(), y - radius * (TAU * turn).cos())
}

fn seeds(canvas: &mut Canvas, at: (f64, f64), count: &str) {
    let shown = count.parse().unwrap_or(0).min(MAX_SEEDS);
    for seed in 0..shown {
        let turn = (seed as f64 - (shown - 1) as f64 / 2.0) / MAX_SEEDS as f64;
        canvas.disc(round(at, 25.0, turn), 4.5, "#8a4f24");
    }
    canvas.fitted_text(at, 24.0, 38.0, if count == "0" { DARK_WOOD } else { BLACK }, count);
}

/// A few lie in a ring. More lie as the seeds of a sunflower do, and shrink to fit.
fn beads(canvas: &mut Canvas, at: (f64, f64), digits: &str) {
    let beads: Vec<u32> = digits.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let count = beads.len() as f64;
    let size = (25.0 / count.sqrt()).min(12.0);
    for (index, &worth) in beads.iter().enumerate() {
        let at = match (beads.len(), index as f64) {
            (1, _) => at,
            (..=6, index) => {
                round(at, 1.05 * size / (TAU / 2.0 / count).sin(), index / count - 0.25)
            }
            (_, index) => round(at, (33.0 - size) * ((index + 0.5) / count).sqrt(), index * 0.382),
        };
        if worth == 0 {
            canvas.disc(at, 0.8 * size, "#a9adb5");
            canvas.ring(at, 0.8 * size, OUTLINE, 0.8);
        } else {
            let gem = "M-5-12h10l7 7v10l-7 7h-10l-7-7v-10z";
            canvas.figure(at, size / 12.5, gem, GEMS[worth as usize - 1], OUTLINE);
            canvas.text(at, 1.35 * size, WHITE, &worth.to_string());
        }
    }
}
