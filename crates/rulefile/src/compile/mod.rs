//! From the text of a rule file to tables of masks.

mod board;
mod captures;
mod counts;
mod goals;
mod moves;
mod pieces;
mod places;

use std::cell::RefCell;

use zermelo_core::{Player, quoted};

use crate::board::{Board, MAX_CELLS, MAX_SIDE, Mask, Shape, cells_of};
use crate::position::{Layout, PLAYERS, Position, STORE, Stage};
use crate::read::{Field, Parameters, Read, Table};
use crate::rules::{
    ALL_KINDS, Captives, Chains, Condition, Contents, Count, EMPTY, ENEMY, Id, Kind, Kinds, Label,
    OWN, Patterns, RuleGame, Side,
};
use crate::{NAME, loops, symmetry};

/// The most rules under each of `[[move]]`, `[[capture]]` and `[[goal]]`.
const MAX_RULES: usize = 32;

/// The keys that every rule has.
const RULE_KEYS: &[&str] = &["type", "name", "player", "when"];

const CONTENTS: [(&str, Contents); 3] = [("own", OWN), ("enemy", ENEMY), ("empty", EMPTY)];

/// What the words of one player's rules refer to.
struct Scope<'a> {
    board: &'a Board,
    kinds: &'a [Kind],
    player: Player,
    /// The kinds whose reserves can run out, for X and for O.
    limited: [Kinds; 2],
    labels: &'a RefCell<Vec<Label>>,
}

pub fn compile(source: &str, suffix: &str) -> Read<RuleGame> {
    let file = crate::read::parse(source)?;
    let parameters = Parameters::read(&file, suffix)?;
    let root = Table::root(&file, &parameters);
    root.allow(&[&["name", "parameters", "board", "piece", "play", "move", "capture", "goal"]])?;
    let title = root.read("name", |field| Ok(field.literal()?.replace(char::is_control, " ")))?;
    let board = board::read(&root, &parameters)?;

    let play = root.section("[play]")?;
    play.allow(&[&["swap", "stuck", "captures", "chains", "captives"]])?;
    let captives = play.choice(
        "captives",
        &[("gone", Captives::Gone), ("returned", Captives::Returned), ("kept", Captives::Kept)],
    )?;
    let swaps = play.flag("swap", false)?;
    let labels = RefCell::default();
    let mut setting = pieces::read(&root, &board, captives, &labels)?;
    let side = |player| {
        let (kinds, limited) = (&setting.kinds, setting.limited);
        Scope { board: &board, kinds, player, limited, labels: &labels }.side(root.read_by(player))
    };
    let sides = [side(Player::First)?, side(Player::Second)?];
    if sides.iter().all(|side| side.moves.is_empty()) {
        return Err(root.fail("the game has no moves; add [[move]] and, say, type = \"place\""));
    } else if sides.iter().all(|side| side.verdicts.is_empty()) {
        return Err(root.fail("the game has no goal; add [[goal]] and, say, type = \"last-move\""));
    }

    setting.start.stage = if swaps { Stage::Coming } else { Stage::Closed };
    let size = board.size().map_or(String::new(), |size| format!(":{size}"));
    let mut game = RuleGame {
        name: format!("{NAME}{size}{}", parameters.settings()),
        title,
        layout: layout(&board, &setting, &sides, captives),
        symmetries: symmetry::keeping(&board, &sides),
        mirror: swaps.then(|| symmetry::exchanging(&board, &sides)).flatten(),
        max_score: sides.iter().map(Side::largest_margin).sum::<i32>().max(1),
        board,
        kinds: setting.kinds,
        sides,
        captives,
        start: setting.start,
        loops: true,
        fills_up: false,
        labels: labels.into_inner(),
        unused: parameters.unused(),
    };
    game.start.ending = game.ending(None, &game.start, Player::Second);
    game.loops = loops::may_loop(&game);
    game.fills_up = game.only_places() && !swaps && game.max_score == 1;
    Ok(game)
}

fn layout(board: &Board, setting: &pieces::Setting, sides: &[Side; 2], to: Captives) -> Layout {
    let (start, mut layout): (&Position, _) = (&setting.start, Layout::default());
    let material = start.material(STORE).min(u8::MAX.into()) as u8;
    for (kind, [first, second]) in (0..STORE).map(|n| (n, start.heaps.map(|heaps| heaps[n]))) {
        let is_limited = u16::from(setting.limited[0] | setting.limited[1]) >> kind & 1 == 1;
        match board.shape {
            Shape::Pits if kind < board.width => layout.heaps.push((kind, material)),
            _ if !is_limited => {}
            _ if to != Captives::Gone => layout.heaps.push((kind, material)),
            _ => layout.heaps.extend(Some((kind, first.max(second))).filter(|heap| heap.1 > 0)),
        }
    }
    let mut stores = sides.iter().any(|side| side.stores_seeds(board));
    for sum in sides.iter().flat_map(Side::sums) {
        for (_, count) in &sum.terms {
            match *count {
                // A clock is only compared with a number, so it need not count far past that.
                Count::Clock(clock) => {
                    let most = sum.constant.unsigned_abs() as u16 + 1;
                    layout.clocks[clock] = layout.clocks[clock].max(most);
                }
                Count::Heaps { heaps, .. } => stores |= heaps >> STORE == 1,
                Count::Cells { .. } => {}
            }
        }
    }
    if stores {
        layout.heaps.push((STORE, if board.shape == Shape::Pits { material } else { u8::MAX }));
    }
    Layout {
        cells: board.spots.len() as u32,
        planes: setting.kinds.len().next_power_of_two().ilog2() as usize,
        swaps: start.stage == Stage::Coming,
        chains: sides.iter().any(|side| side.chains != Chains::None),
        ..layout
    }
}

/// What every rule begins with.
struct Head<T> {
    id: Id,
    kind: T,
    when: Vec<Condition>,
}

/// A rule's `type`, the keys that go with it, and the boards that it is for.
type Kinded<T> = (&'static str, (T, &'static [&'static str], Boards));

#[derive(Clone, Copy, PartialEq)]
enum Boards {
    Cells,
    Pits,
    Both,
}

impl Scope<'_> {
    fn side(&self, root: Table) -> Read<Side> {
        let play = root.section("[play]")?;
        if let Some(stuck) = play.get("stuck")
            && ["los", "win", "draw"].iter().any(|w| stuck.word().is_ok_and(|s| s.starts_with(w)))
        {
            return Err(stuck.fail(
                "it is end or pass, and the goals say who wins; a stuck player loses by a \
                 [[goal]] with type = \"last-move\", and without one it is a draw",
            ));
        }
        let chains = [
            ("none", Chains::None),
            ("optional", Chains::Optional),
            ("compulsory", Chains::Compulsory),
        ];
        let mut side = Side {
            moves: Vec::new(),
            captures: Vec::new(),
            promotions: self.promotions(&root)?,
            goals: Vec::new(),
            verdicts: Vec::new(),
            limited: self.limited[self.player as usize],
            passes_when_stuck: play.choice("stuck", &[("end", false), ("pass", true)])?,
            must_capture: play.choice("captures", &[("optional", false), ("compulsory", true)])?,
            chains: play.choice("chains", &chains)?,
        };
        for table in root.sections("[[move]]", MAX_RULES)? {
            side.moves.extend(self.move_rule(&table)?);
        }
        for table in root.sections("[[capture]]", MAX_RULES)? {
            side.captures.extend(self.capture(&table)?);
        }
        for table in root.sections("[[goal]]", MAX_RULES)? {
            self.goal(&table, &mut side)?;
        }
        Ok(side)
    }

    fn label(&self, label: Label) -> Id {
        let mut labels = self.labels.borrow_mut();
        labels.iter().position(|known| *known == label).unwrap_or_else(|| {
            labels.push(label);
            labels.len() - 1
        })
    }

    fn is_mine(&self, table: &Table) -> Read<bool> {
        let [first, second] = PLAYERS.map(Some);
        let player = table.choice("player", &[("both", None), ("X", first), ("O", second)])?;
        Ok(player.is_none_or(|player| player == self.player))
    }

    /// Reads the keys that every rule has, and refuses any that its type doesn't.
    fn head<T: Copy>(
        &self,
        table: &Table,
        (noun, complaint): (&str, &'static str),
        types: &[Kinded<T>],
        common: &[&str],
    ) -> Read<Head<T>> {
        let unfit = if self.board.shape == Shape::Pits { Boards::Cells } else { Boards::Pits };
        let fitting = types.iter().filter(|kind| kind.1.2 != unfit).map(|kind| kind.0);
        let fitting: Vec<&str> = fitting.collect();
        let field = table.require("type", &quoted(fitting[0]))?;
        let (kind, keys, boards) = field.choice(types)?;
        let word = field.word()?;
        if boards == unfit {
            let fitting = fitting.join(", ");
            return Err(field.fail(format_args!("{word} is not for this board; it has {fitting}")));
        }
        table.allow(&[RULE_KEYS, common, keys])?;
        let subject = match table.read("name", |field| field.literal())? {
            Some(name) => format!("the {noun} {}", quoted(name)),
            None => format!("this {word} {noun}"),
        };
        let when = table.read("when", |field| self.conditions(field))?.unwrap_or_default();
        // A rule that a parameter switches off is not worth a warning.
        let is_off = when.iter().any(Condition::is_never);
        let complaint = if is_off { "" } else { complaint };
        Ok(Head { id: self.label(Label { line: table.line, subject, complaint }), kind, when })
    }

    /// The kinds that a rule's `piece` names.
    fn kinds(&self, table: &Table, default: Kinds) -> Read<Kinds> {
        let kinds = table.read("piece", |field| field.each(|item| self.kind(item)))?;
        let kinds = kinds.map_or(default, |kinds| kinds.iter().fold(0, |set, n| set | 1 << n));
        Ok(if kinds.trailing_ones() as usize >= self.kinds.len() { ALL_KINDS } else { kinds })
    }

    fn kind(&self, field: Field) -> Read<u8> {
        field.choice(&self.kinds.iter().map(|kind| &*kind.name).zip(0..).collect::<Vec<_>>())
    }

    /// For each cell, the figures that include it.
    fn patterns(&self, figures: Vec<Mask>) -> Patterns {
        let mut patterns = vec![Vec::new(); self.board.spots.len()];
        for figure in crate::board::tidy(figures) {
            cells_of(figure).for_each(|cell| patterns[usize::from(cell)].push(figure));
        }
        patterns
    }

    fn lines(&self, table: &Table) -> Read<Vec<Mask>> {
        let length = table.require("length", "3")?.number(1..=MAX_SIDE)?;
        Ok(self.board.runs(self.directions(table)?, length))
    }
}

/// Some of `own`, `enemy` and `empty`, out of those `allowed`.
fn contents(table: &Table, key: &str, allowed: Contents, default: Contents) -> Read<Contents> {
    let choices: Vec<_> = CONTENTS.into_iter().filter(|choice| choice.1 & allowed != 0).collect();
    let parts = table.read(key, |field| field.each(|item| item.choice(&choices)))?;
    Ok(parts.map_or(default, |parts| parts.into_iter().fold(0, |all, part| all | part)))
}

/// A number, a list of numbers or `any`, as a mask in which bit n allows n + 1.
fn lengths(field: Field) -> Read<Mask> {
    if field.word().is_ok_and(|word| word == "any") {
        return Ok(Mask::MAX);
    }
    let lengths = field.each(|item| item.number(1..=MAX_CELLS))?;
    Ok(lengths.into_iter().fold(0, |mask, length| mask | 1 << (length - 1)))
}
