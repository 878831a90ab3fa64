//! `[[piece]]`, and the position at the start.

use super::{Scope, kinds};
use crate::board::{MAX_CELLS, Shape};
use crate::mask::{Bits, cells_of, members};
use crate::phrases::{Kinds, MAX_KINDS};
use crate::position::{NOBODY, PLAYERS, Position, STORE};
use crate::read::{Read, Section};
use crate::rules::{Captives, Kind, Label, Promotion, RuleKind};

/// The most pieces or seeds at the start, on the board and in reserve together.
const MAX_MATERIAL: usize = u8::MAX as usize;

pub struct Setting {
    pub kinds: Vec<Kind>,
    /// The kinds whose reserves can run out, for X and for O.
    pub limited: [Kinds; 2],
    /// The most pieces in a stack.
    pub levels: u32,
    pub start: Position,
}

const KEYS: &[&str] =
    &["name", "letter", "start", "reserve", "promotes", "becomes", "neutral", "traits", "covers"];

/// Reads the pieces. `bare` knows only the board and where captives go.
pub fn read(root: &Section, bare: &Scope) -> Read<Setting> {
    let tables = root.sections("[[piece]]", MAX_KINDS)?;
    let mut setting =
        Setting { kinds: Vec::new(), limited: [0; 2], levels: 1, start: Position::BLANK };
    if bare.board.shape == Shape::Pits {
        if let Some(table) = tables.first() {
            return Err(table.fail("pits hold seeds, not pieces; set seeds under [board] instead"));
        }
        let start = sown(&root.section("[board]")?, bare.board.width)?;
        return Ok(Setting { start, ..setting });
    }
    for (entry, table) in tables.iter().enumerate() {
        table.allow(&[KEYS])?;
        kinds::add(table, entry, &mut setting.kinds)?;
    }
    if tables.is_empty() {
        setting.kinds.push(Kind::stone());
        setting.limited = [(bare.captives != Captives::Gone).into(); 2];
    }
    let (kinds, mut promotions) = (setting.kinds.clone(), Vec::new());
    for player in PLAYERS {
        let scope = Scope { kinds: &kinds, player, ..*bare };
        promotions.extend(scope.promotions(&root.read_by(player))?);
        for (number, kind) in (0..).zip(&kinds) {
            let Some(table) = tables.get(kind.entry) else { continue };
            // A neutral piece is the same for both players.
            let table = if kind.is_neutral { *table } else { table.read_by(player) };
            let is_promoted = promotions.iter().any(|promotion| promotion.becomes == number);
            scope.set_up(&table, number, is_promoted, &mut setting)?;
            let covers = tables[kind.entry].read("covers", |field| scope.some_kinds(field))?;
            setting.kinds[usize::from(number)].covers = covers.unwrap_or(0);
        }
    }
    for promotion in promotions.iter().rev() {
        let (start, kind) = (&setting.start, usize::from(promotion.becomes));
        let is_there = (start.occupied() & start.of_kinds(1 << kind)).any()
            || start.heaps.iter().any(|heaps| heaps[kind] > 0);
        if !is_there {
            setting.kinds[kind].unpromoted = promotion.kind;
        }
    }
    setting.levels = levels(&root.section("[board]")?, &setting.kinds, bare.board.spots.len())?;
    Ok(setting)
}

/// The most pieces in a stack: what `stack` says, or else as many as can cover each other.
fn levels(table: &Section, kinds: &[Kind], cells: usize) -> Read<u32> {
    let covered = |tops: Kinds| members(tops).fold(0, |all, n| all | kinds[usize::from(n)].covers);
    let all = ((1u32 << kinds.len()) - 1) as Kinds;
    let layers =
        std::iter::successors(Some(all), |&tops| Some(covered(tops)).filter(|&it| it != 0));
    let tallest = layers.take(MAX_KINDS + 1).count();
    let levels = match table.get("stack") {
        Some(field) if tallest == 1 => {
            return Err(field.fail("no piece covers another; add covers to a [[piece]]"));
        }
        Some(field) => field.number(1..=MAX_CELLS)?,
        None if tallest > MAX_KINDS => {
            return Err(
                table.fail("a stack could grow without end; add, say, stack = 4 to [board]")
            );
        }
        None => tallest,
    };
    if levels * cells > MAX_CELLS {
        return Err(table.fail(format_args!(
            "{cells} stacks of {levels} are too large; keep to {MAX_CELLS} pieces in all, by size or stack"
        )));
    }
    Ok(levels as u32)
}

/// The start of a mancala.
fn sown(table: &Section, pits: usize) -> Read<Position> {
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

impl Scope<'_> {
    /// Puts the player's pieces of one kind on the board and in reserve.
    fn set_up(
        &self,
        table: &Section,
        kind: u8,
        is_promoted: bool,
        setting: &mut Setting,
    ) -> Read<()> {
        let (player, about) = (self.player as usize, &self.kinds[usize::from(kind)]);
        if let Some(field) = table.get("start").filter(|_| player == 0 || !about.is_neutral) {
            let cells = self.fixed_place(field)?;
            if let Some(cell) = cells_of(cells & setting.start.occupied()).next() {
                return Err(field.fail(format_args!(
                    "two pieces start on {}; give each player a place, as in \
                     {{ X = \"bottom\", O = \"top\" }}, or use a larger board",
                    self.board.name(cell)
                )));
            }
            setting.start.put(if about.is_neutral { NOBODY } else { player }, kind, cells);
        }
        let reserve = table.read("reserve", |field| field.number(0..=MAX_MATERIAL))?;
        let reserve = reserve.or((!about.traits.is_empty()).then_some(1));
        let is_refilled = self.captives != Captives::Gone && !about.is_neutral;
        setting.limited[player] |=
            Kinds::from(reserve.is_some() || is_promoted || is_refilled) << kind;
        setting.start.heaps[player][usize::from(kind)] = reserve.unwrap_or(0) as u8;
        let is_counted = self.captives != Captives::Gone || setting.limited != [0; 2];
        if is_counted && setting.start.material(STORE) > MAX_MATERIAL {
            return Err(table.fail(format_args!(
                "the game has too many pieces; keep to {MAX_MATERIAL}, or leave out reserve to \
                 have no limit"
            )));
        }
        Ok(())
    }

    pub(super) fn promotions(&self, root: &Section) -> Read<Vec<Promotion>> {
        let mut promotions = Vec::new();
        let tables = root.sections("[[piece]]", MAX_KINDS)?;
        for (kind, about) in (0..).zip(self.kinds) {
            let promotes =
                |table: &&Section| table.get("promotes").or(table.get("becomes")).is_some();
            let Some(table) = tables.get(about.entry).filter(promotes) else { continue };
            let (place, field) =
                (table.require("promotes", "\"far\"")?, table.require("becomes", "\"king\"")?);
            let becomes = self.kind(field)?;
            if about.is_neutral || self.kinds[usize::from(becomes)].is_neutral {
                return Err(
                    field.fail("a neutral piece is not promoted; use a [[capture]] of type claim")
                );
            } else if becomes <= kind {
                return Err(field.fail("a piece becomes one that is listed after it; reorder them"));
            }
            let subject = format!("the {}", about.name);
            let id = self.label(Label {
                line: place.line(),
                kind: RuleKind::Promotion,
                name: about.name.clone(),
                subject,
                complaint: "was never promoted",
            });
            promotions.push(Promotion { id, kind, place: self.fixed_place(place)?, becomes });
        }
        Ok(promotions)
    }
}
