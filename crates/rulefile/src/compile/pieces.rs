//! `[[piece]]`, and the position at the start.

use std::cell::RefCell;

use zermelo_core::quoted;

use super::{Scope, counts};
use crate::board::{Board, Shape, cells_of};
use crate::position::{PLAYERS, Position, STORE};
use crate::read::{Read, Table};
use crate::rules::{Captives, Kind, Kinds, Label, MAX_KINDS, Promotion};

/// The most pieces or seeds at the start, on the board and in reserve together.
const MAX_MATERIAL: usize = u8::MAX as usize;

pub struct Setting {
    pub kinds: Vec<Kind>,
    /// The kinds whose reserves can run out, for X and for O.
    pub limited: [Kinds; 2],
    pub start: Position,
}

pub fn read(
    root: &Table,
    board: &Board,
    captives: Captives,
    labels: &RefCell<Vec<Label>>,
) -> Read<Setting> {
    let tables = root.sections("[[piece]]", MAX_KINDS)?;
    let mut setting = Setting { kinds: Vec::new(), limited: [0; 2], start: Position::BLANK };
    if board.shape == Shape::Pits {
        if let Some(table) = tables.first() {
            return Err(table.fail("pits hold seeds, not pieces; set seeds under [board] instead"));
        }
        return sown(&root.section("[board]")?, board.width)
            .map(|start| Setting { start, ..setting });
    }
    for table in &tables {
        table.allow(&[&["name", "letter", "start", "reserve", "promotes", "becomes"]])?;
        setting.kinds.push(kind(table, &setting.kinds)?);
    }
    if tables.is_empty() {
        setting.kinds.push(Kind { name: "stone".into(), letters: ['X', 'O'], unpromoted: 0 });
        setting.limited = [(captives != Captives::Gone).into(); 2];
    }

    let mut promotions = Vec::new();
    for player in PLAYERS {
        let scope = Scope { board, kinds: &setting.kinds, player, limited: [0; 2], labels };
        promotions.extend(scope.promotions(&root.read_by(player))?);
        for (kind, table) in (0..).zip(&tables) {
            let table = table.read_by(player);
            if let Some(field) = table.get("start") {
                let cells = scope.place(field)?;
                if let Some(cell) = cells_of(cells & setting.start.occupied()).next() {
                    return Err(field.fail(format_args!(
                        "two pieces start on {}; give each player a place, as in \
                         {{ X = \"bottom\", O = \"top\" }}, or use a larger board",
                        board.name(cell)
                    )));
                }
                setting.start.put(player, kind, cells);
            }
            let reserve = table.read("reserve", |field| field.number(0..=MAX_MATERIAL))?;
            let is_promoted = promotions.iter().any(|promotion| promotion.becomes == kind);
            let is_limited = reserve.is_some() || is_promoted || captives != Captives::Gone;
            setting.limited[player as usize] |= Kinds::from(is_limited) << kind;
            setting.start.heaps[player as usize][usize::from(kind)] = reserve.unwrap_or(0) as u8;
            if setting.start.material(STORE) > MAX_MATERIAL {
                return Err(table.fail(format_args!(
                    "the game has too many pieces; keep to {MAX_MATERIAL}, or leave out reserve \
                     to have no limit"
                )));
            }
        }
    }
    for promotion in promotions.iter().rev() {
        let (start, kind) = (&setting.start, usize::from(promotion.becomes));
        let is_there = start.occupied() & start.of_kinds(1 << kind) != 0
            || start.heaps.iter().any(|heaps| heaps[kind] > 0);
        if !is_there {
            setting.kinds[kind].unpromoted = promotion.kind;
        }
    }
    Ok(setting)
}

/// The start of a mancala.
fn sown(table: &Table, pits: usize) -> Read<Position> {
    let mut start = Position::BLANK;
    for player in PLAYERS {
        let field = table.read_by(player).require("seeds", "4")?;
        let seeds = field.each(|item| item.number(0..=MAX_MATERIAL))?;
        if seeds.len() != 1 && seeds.len() != pits {
            return Err(
                field.fail(format_args!("write one number, or one for each of {pits} pits"))
            );
        }
        for (heap, &seeds) in
            start.heaps[player as usize][..pits].iter_mut().zip(seeds.iter().cycle())
        {
            *heap = seeds as u8;
        }
        if start.material(STORE) > MAX_MATERIAL {
            return Err(
                field.fail(format_args!("they are too many; keep to {MAX_MATERIAL} in all"))
            );
        }
    }
    Ok(start)
}

fn kind(table: &Table, earlier: &[Kind]) -> Read<Kind> {
    let name = match table.get("name") {
        None if earlier.is_empty() => "stone".into(),
        _ => table.require("name", "\"king\"")?.word()?,
    };
    if name.is_empty() || !name.chars().all(char::is_alphabetic) {
        return Err(
            table.fail(format_args!("{} can't name a piece; write one word", quoted(&name)))
        );
    } else if counts::WORDS.contains(&&*name) || earlier.iter().any(|kind| kind.name == name) {
        return Err(table.fail(format_args!("the name {name} is in use; choose another")));
    }
    let letter = match table.read("letter", |field| field.word())? {
        Some(letter) => letter,
        None if earlier.is_empty() => "x".into(),
        None => name.chars().take(1).collect(),
    };
    let letters = match letter.as_bytes() {
        [b'x' | b'o'] => ['X', 'O'],
        &[letter @ b'a'..=b'z'] => [letter.to_ascii_uppercase(), letter].map(char::from),
        _ => {
            return Err(table.fail(format_args!("the {name} needs one letter; add letter = \"K\"")));
        }
    };
    if let Some(other) = earlier.iter().find(|kind| kind.letters == letters) {
        return Err(table.fail(format_args!(
            "the {name} and the {} have the same letter; set another, as in letter = \"N\"",
            other.name
        )));
    }
    Ok(Kind { name, letters, unpromoted: earlier.len() as u8 })
}

impl Scope<'_> {
    pub(super) fn promotions(&self, root: &Table) -> Read<Vec<Promotion>> {
        let mut promotions = Vec::new();
        for (kind, table) in (0..).zip(root.sections("[[piece]]", MAX_KINDS)?) {
            if table.get("promotes").or(table.get("becomes")).is_none() {
                continue;
            }
            let (place, field) =
                (table.require("promotes", "\"far\"")?, table.require("becomes", "\"king\"")?);
            let becomes = self.kind(field)?;
            if becomes <= kind {
                return Err(field.fail("a piece becomes one that is listed after it; reorder them"));
            }
            let subject = format!("the {}", self.kinds[usize::from(kind)].name);
            let id =
                self.label(Label { line: place.line(), subject, complaint: "was never promoted" });
            promotions.push(Promotion { id, kind, place: self.place(place)?, becomes });
        }
        Ok(promotions)
    }
}
