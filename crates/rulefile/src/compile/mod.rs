//! From the text of a rule file to tables of masks.

mod actions;
mod board;
mod captures;
mod counts;
mod figures;
mod goals;
mod kinds;
mod layout;
mod moves;
mod pieces;
mod places;
mod regions;
mod turns;

use std::cell::RefCell;

use zermelo_core::{Player, quoted};

use crate::board::{Board, MAX_RAY, Shape};
use crate::phrases::{Condition, Contents, EMPTY, ENEMY, Kinds, NEUTRAL, OWN};
use crate::position::{PLAYERS, Stage};
use crate::read::{Field, Parameters, Read, Section, Words};
use crate::rules::{
    Action, Both, Captives, Chains, Compulsion, Id, Kind, Label, Lengths, Needs, RuleGame,
    RuleKind, Side,
};
use crate::{NAME, loops};

/// The most rules under each of `[[move]]`, `[[capture]]` and `[[goal]]`.
const MAX_RULES: usize = 32;

/// The most words in one player's rules that need a table, or a look at the pieces.
const MAX_OPERATORS: usize = 200;

/// The keys that every rule has.
const RULE_KEYS: &[&str] = &["type", "name", "player", "when"];

const CONTENTS: [(&str, Contents); 4] =
    [("own", OWN), ("enemy", ENEMY), ("neutral", NEUTRAL), ("empty", EMPTY)];

/// The words that only some keys may use, a bit for each.
struct Permits;

impl Permits {
    const HERE: u8 = 1;
    const LINE: u8 = 2;
    /// Those that list moves, and so can't be part of what makes a move legal in the first place.
    const FORESIGHT: u8 = 4;
    const TAKEN: u8 = 8;
    const IT: u8 = 16;
    /// Not a word: it bars a `where` within another, whose time would grow as a power of the cells.
    const TESTING: u8 = 32;
}

/// What reading the rules finds out, beside the rules.
#[derive(Default)]
struct Notes {
    labels: Vec<Label>,
    /// How far each clock must count.
    clocks: [u16; 2],
    /// Whether a rule counts what has been captured.
    stores: bool,
    /// Whether `last` has come up since this was cleared.
    mentions_last: bool,
    /// The groups of moves that need to know `last`, a bit for each.
    need_last: u64,
    operators: [usize; 2],
}

/// What the words of one player's rules refer to.
#[derive(Clone, Copy)]
struct Scope<'a> {
    board: &'a Board,
    kinds: &'a [Kind],
    groups: &'a [String],
    /// The `[places]`, if they may be used, and how many of them.
    places: Option<(Section<'a>, usize)>,
    player: Player,
    /// The kinds whose reserves can run out, for X and for O.
    limited: [Kinds; 2],
    levels: u32,
    captives: Captives,
    permits: u8,
    /// How many places the one that is being read stands within.
    depth: usize,
    notes: &'a RefCell<Notes>,
}

/// The game on wide masks, and with no symmetries yet.
pub fn compile(source: &str, suffix: &str) -> Read<RuleGame> {
    let file = crate::read::parse(source)?;
    let parameters = Parameters::read(&file, suffix)?;
    let root = Section::root(&file, &parameters);
    root.allow(&[&[
        "name",
        "parameters",
        "board",
        "places",
        "piece",
        "play",
        "move",
        "capture",
        "goal",
    ]])?;
    let title = root.read("name", |field| Ok(field.literal()?.replace(char::is_control, " ")))?;
    let board = board::read(&root, &parameters)?;

    let play = root.section("[play]")?;
    play.allow(&[&["swap", "stuck", "captures", "chains", "captives", "both", "after"]])?;
    let captives = play.choice(
        "captives",
        &[("gone", Captives::Gone), ("returned", Captives::Returned), ("kept", Captives::Kept)],
    )?;
    let both = [("mover", Both::Mover), ("opponent", Both::Opponent), ("draw", Both::Draw)];
    let (both, swaps) = (play.choice("both", &both)?, play.flag("swap", false)?);
    let notes = RefCell::default();
    let places = Some((root.section("[places]")?, usize::MAX));
    let bare = Scope { captives, places, ..Scope::bare(&board, &notes) };
    let (mut setting, groups) = (pieces::read(&root, &bare)?, turns::groups(&root)?);
    let (kinds, limited, levels) = (&setting.kinds, setting.limited, setting.levels);
    let scope = Scope { kinds, groups: &groups, limited, levels, ..bare };
    scope.check_named_places()?;
    let side = |player| Scope { player, ..scope }.side(root.read_by(player));
    let sides = [side(Player::First)?, side(Player::Second)?];
    if sides.iter().all(|side| side.moves.is_empty()) {
        return Err(root.fail("the game has no moves; add [[move]] and, say, type = \"place\""));
    } else if sides.iter().all(|side| side.verdicts.is_empty()) {
        return Err(root.fail("the game has no goal; add [[goal]] and, say, type = \"last-move\""));
    }

    setting.start.stage = if swaps { Stage::Coming } else { Stage::Closed };
    let size = board.size().map_or(String::new(), |size| format!(":{size}"));
    let gifts =
        sides.iter().flat_map(|side| &side.moves).filter(|rule| rule.action == Action::Give);
    let mut game = RuleGame {
        name: format!("{NAME}{size}{}", parameters.settings()),
        title,
        surface: board.all(),
        neutral: scope.neutral(),
        given: gifts.fold(0, |all, rule| all | rule.kinds) & scope.neutral(),
        layout: scope.layout(&setting.start, &sides),
        symmetries: Vec::new(),
        exchange: None,
        mirror: None,
        max_score: sides.iter().map(|side| side.largest_margin(scope.room())).sum::<i32>().max(1),
        board,
        kinds: setting.kinds,
        groups,
        sides,
        captives,
        both,
        start: setting.start,
        loops: true,
        fills_up: false,
        points: None,
        model: None,
        labels: notes.into_inner().labels,
        unused: parameters.unused(),
    };
    game.start.ending = game.ending_as_set_up(&game.start);
    game.loops = loops::may_loop(&game);
    game.fills_up = game.only_places() && !swaps && game.max_score == 1;
    Ok(game)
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

impl<'a> Scope<'a> {
    /// The scope in which the board is all that is known.
    fn bare(board: &'a Board, notes: &'a RefCell<Notes>) -> Scope<'a> {
        let (player, captives, permits) = (Player::First, Captives::Gone, Permits::TAKEN);
        Scope {
            board,
            kinds: &[],
            groups: &[],
            places: None,
            player,
            limited: [0; 2],
            levels: 1,
            captives,
            permits,
            depth: 0,
            notes,
        }
    }

    fn permitting(&self, more: u8) -> Scope<'a> {
        Scope { permits: self.permits | more, ..*self }
    }

    /// Refuses a word that this key may not use.
    fn permit(&self, words: &Words, needed: u8, word: &str) -> Read<()> {
        let homes = match needed {
            _ if self.permits & needed != 0 => return Ok(()),
            Permits::HERE => "a travelling piece's to and distance; a move ended at \"last\"",
            Permits::LINE => "a distance; pieces in a row are a \"line of 3\"",
            Permits::IT => "the conditions after \"where\"",
            Permits::FORESIGHT => "a goal, and the after and again of a move",
            _ => "moves and captures; all that a player has taken is \"captured\"",
        };
        Err(words.field.fail(format_args!("{} is only for {homes}", quoted(word))))
    }

    /// Counts a word that takes time to compile or to play by.
    fn spend(&self, words: &Words) -> Read<()> {
        let spent = &mut self.notes.borrow_mut().operators[self.player as usize];
        *spent += 1;
        if *spent > MAX_OPERATORS {
            return Err(words.field.fail(format_args!(
                "the places are too intricate; keep to {MAX_OPERATORS} words such as own and beside"
            )));
        }
        Ok(())
    }

    /// If `last` has just come up, notes that it must be known when a group of moves is due.
    fn keep_last_for(&self, group: u8) {
        let notes = &mut *self.notes.borrow_mut();
        notes.need_last |= u64::from(std::mem::take(&mut notes.mentions_last)) << group;
    }

    /// The most pieces on the board.
    fn room(&self) -> i32 {
        self.board.spots.len() as i32 * self.levels as i32
    }

    fn side(&self, root: Section) -> Read<Side> {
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
        let compulsions = [
            ("optional", Compulsion::None),
            ("compulsory", Compulsion::Any),
            ("most", Compulsion::Most),
        ];
        let mut side = Side {
            moves: Vec::new(),
            after: self.permitting(Permits::FORESIGHT).conditions_of(&play, "after")?,
            captures: Vec::new(),
            promotions: self.promotions(&root)?,
            goals: Vec::new(),
            turn_goals: Vec::new(),
            verdicts: Vec::new(),
            limited: self.limited[self.player as usize],
            passes_when_stuck: play.choice("stuck", &[("end", false), ("pass", true)])?,
            compulsion: play.choice("captures", &compulsions)?,
            needs: Needs::default(),
            chains: play.choice("chains", &chains)?,
        };
        let mut tables = Vec::new();
        for table in root.sections("[[move]]", MAX_RULES)? {
            if self.is_mine(&table)? {
                side.moves.push(self.move_rule(&table)?);
                tables.push(table);
            }
        }
        self.check_turns(&side, &tables)?;
        for table in root.sections("[[capture]]", MAX_RULES)? {
            side.captures.extend(self.capture(&table)?);
        }
        for table in root.sections("[[goal]]", MAX_RULES)? {
            self.goal(&table, &mut side)?;
        }
        side.work_out_needs();
        Ok(side)
    }

    fn label(&self, label: Label) -> Id {
        let labels = &mut self.notes.borrow_mut().labels;
        labels.iter().position(|known| *known == label).unwrap_or_else(|| {
            labels.push(label);
            labels.len() - 1
        })
    }

    fn is_mine(&self, table: &Section) -> Read<bool> {
        let [first, second] = PLAYERS.map(Some);
        let player = table.choice("player", &[("both", None), ("X", first), ("O", second)])?;
        Ok(player.is_none_or(|player| player == self.player))
    }

    /// Reads the keys that every rule has, and refuses any that its type doesn't.
    fn head<T: Copy>(
        &self,
        table: &Section,
        heading: RuleKind,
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
        let (noun, complaint) = match heading {
            RuleKind::Goal => ("goal", "was never met"),
            RuleKind::Capture => ("capture", "never happened"),
            _ => ("move", "was never legal"),
        };
        let name = table.read("name", |field| field.literal())?;
        let subject = match name {
            Some(name) => format!("the {noun} {}", quoted(name)),
            None => format!("this {word} {noun}"),
        };
        let when = self.conditions_of(table, "when")?;
        // A rule that a parameter switches off is not worth a warning.
        let is_off = when.iter().any(Condition::is_never);
        let complaint = if is_off { "" } else { complaint };
        let name = name.map_or(word, |name| name.replace(char::is_control, " "));
        let id = self.label(Label { line: table.line, kind: heading, name, subject, complaint });
        Ok(Head { id, kind, when })
    }
}

/// Some of `own`, `enemy`, `neutral` and `empty`, out of those `allowed`.
fn contents(table: &Section, key: &str, allowed: Contents, default: Contents) -> Read<Contents> {
    let choices: Vec<_> = CONTENTS.into_iter().filter(|choice| choice.1 & allowed != 0).collect();
    let parts = table.read(key, |field| field.each(|item| item.choice(&choices)))?;
    Ok(parts.map_or(default, |parts| parts.into_iter().fold(0, |all, part| all | part)))
}

/// A number, a list of numbers or `any`.
fn lengths(field: Field) -> Read<Lengths> {
    if field.word().is_ok_and(|word| word == "any") {
        return Ok(Lengths::MAX);
    }
    let lengths = field.each(|item| item.number(1..=MAX_RAY))?;
    Ok(lengths.into_iter().fold(0, |mask, length| mask | 1 << (length - 1)))
}
