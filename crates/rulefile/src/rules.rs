//! Rules as they are compiled: tables of masks, one set for each player.

use zermelo_core::Player;

use crate::board::{Board, Cell, Mask, Rays};
use crate::position::{Layout, Position, Stage};
use crate::symmetry::Symmetry;

/// A set of kinds of piece, a bit for each.
pub type Kinds = u8;
pub const ALL_KINDS: Kinds = Kinds::MAX;
pub const MAX_KINDS: usize = Kinds::BITS as usize;

/// What may be on a cell, as a set.
pub type Contents = u8;
pub const EMPTY: Contents = 1;
pub const OWN: Contents = 2;
pub const ENEMY: Contents = 4;

/// A rule's place among the [`Label`]s.
pub type Id = usize;

/// A game from a rule file.
pub struct RuleGame {
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) board: Board,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) sides: [Side; 2],
    pub(crate) captives: Captives,
    pub(crate) start: Position,
    pub(crate) layout: Layout,
    /// Those that keep the players. The first is the identity.
    pub(crate) symmetries: Vec<Symmetry>,
    /// One that turns each player's rules into the other's.
    pub(crate) mirror: Option<Symmetry>,
    pub(crate) max_score: i32,
    pub(crate) loops: bool,
    /// Whether each move fills a cell and nothing else, so that the empty cells tell the time.
    pub(crate) fills_up: bool,
    pub(crate) labels: Vec<Label>,
    /// The line and name of each parameter that no rule uses.
    pub(crate) unused: Vec<(usize, String)>,
}

impl RuleGame {
    /// The rules that `player` plays by.
    #[inline(always)]
    pub(crate) fn side(&self, at: &Position, player: Player) -> &Side {
        &self.sides[player as usize ^ usize::from(at.stage == Stage::Swapped)]
    }

    pub(crate) fn move_rules(&self) -> impl Iterator<Item = &MoveRule> {
        self.sides.iter().flat_map(|side| &side.moves)
    }

    pub(crate) fn capture_rules(&self) -> impl Iterator<Item = &Capture> {
        self.sides.iter().flat_map(|side| &side.captures)
    }
}

/// How a warning speaks of a rule.
#[derive(Clone, PartialEq)]
pub struct Label {
    pub line: usize,
    pub subject: String,
    /// What is wrong if the rule doesn't fire.
    pub complaint: &'static str,
}

pub struct Kind {
    pub name: String,
    /// X's and O's.
    pub letters: [char; 2],
    /// The kind that it goes back to in a reserve.
    pub unpromoted: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Captives {
    Gone,
    Returned,
    Kept,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Chains {
    None,
    Optional,
    Compulsory,
}

/// One player's rules.
#[derive(Clone, PartialEq)]
pub struct Side {
    pub moves: Vec<MoveRule>,
    pub captures: Vec<Capture>,
    pub promotions: Vec<Promotion>,
    /// Those that are tested after each move.
    pub goals: Vec<Goal>,
    /// Those that decide a game that has ended without a winner. Both players' lists are in step.
    pub verdicts: Vec<Option<Verdict>>,
    /// The kinds whose reserve can run out.
    pub limited: Kinds,
    pub passes_when_stuck: bool,
    pub must_capture: bool,
    pub chains: Chains,
}

#[derive(Clone, PartialEq)]
pub struct MoveRule {
    pub id: Id,
    pub when: Vec<Condition>,
    pub kinds: Kinds,
    pub from: Mask,
    pub to: Mask,
    pub company: Option<Company>,
    pub again: Again,
    pub action: Action,
}

/// What must, and must not, be next to a piece.
#[derive(Clone, PartialEq)]
pub struct Company {
    pub neighbours: Vec<Mask>,
    pub wanted: Contents,
    pub shunned: Contents,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Again {
    Never,
    Always,
    AfterCapture,
    AfterStore,
}

#[derive(Clone, PartialEq)]
pub enum Action {
    Place,
    /// The cells of each column, as a mask and from the top down.
    Drop(Vec<(Mask, Vec<Cell>)>),
    Flip(Rays),
    Travel {
        way: Way,
        onto: Contents,
    },
    Remove(Contents),
    Sow {
        store: bool,
        skip: bool,
        feed: bool,
    },
    Pass,
}

#[derive(Clone, PartialEq)]
pub enum Way {
    /// Over empty cells. Bit n of `lengths` allows n + 1 steps.
    Slide {
        rays: Rays,
        lengths: Mask,
        furthest: bool,
    },
    Jump {
        rays: Rays,
        over: Contents,
        takes: bool,
    },
    Fly,
}

#[derive(Clone, PartialEq)]
pub struct Capture {
    pub id: Id,
    pub when: Vec<Condition>,
    /// The kinds that capture in this way.
    pub kinds: Kinds,
    pub flips: bool,
    pub method: Method,
}

#[derive(Clone, PartialEq)]
pub enum Method {
    /// Bit n of `lengths` allows a run of n + 1.
    Enclose {
        rays: Rays,
        lengths: Mask,
    },
    Touch(Vec<Mask>),
    Line {
        lines: Patterns,
        protects: bool,
    },
    Opposite {
        even_empty: bool,
    },
    Seeds {
        counts: Vec<u8>,
        backwards: bool,
    },
}

#[derive(Clone, PartialEq)]
pub struct Promotion {
    pub id: Id,
    pub kind: u8,
    pub place: Mask,
    pub becomes: u8,
}

/// For each cell, the patterns that include it, sorted.
pub type Patterns = Vec<Vec<Mask>>;

#[derive(Clone, PartialEq)]
pub struct Goal {
    pub id: Id,
    pub when: Vec<Condition>,
    pub kinds: Kinds,
    pub whose: Contents,
    /// The score for the player who meets it, or none if the verdicts decide.
    pub result: Option<i8>,
    pub test: Test,
}

#[derive(Clone, PartialEq)]
pub enum Test {
    Patterns(Patterns),
    /// One group touches `number` of the places, which are sorted.
    Connect {
        neighbours: Vec<Mask>,
        places: Vec<Mask>,
        number: usize,
    },
    /// `number` pieces are in the place, or else all are.
    Reach {
        place: Mask,
        number: Option<usize>,
    },
    Always,
}

#[derive(Clone, PartialEq)]
pub struct Verdict {
    pub id: Id,
    pub when: Vec<Condition>,
    pub result: i8,
    /// What to have the most of. Without it, the last move decides.
    pub count: Option<Sum>,
    pub by_margin: bool,
}

/// A comparison of a sum with 0.
#[derive(Clone, PartialEq)]
pub struct Condition {
    pub sum: Sum,
    /// Whether it holds if the sum is negative, zero and positive.
    pub signs: [bool; 3],
}

#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    pub constant: i32,
    pub terms: Vec<(i32, Count)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Cells {
        contents: Contents,
        kinds: Kinds,
        place: Mask,
    },
    /// Some of a player's heaps, a bit for each.
    Heaps {
        enemy: bool,
        heaps: u16,
    },
    /// One of the position's clocks.
    Clock(usize),
}

impl Side {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let moves = self.moves.iter().flat_map(|rule| &rule.when);
        let captures = self.captures.iter().flat_map(|rule| &rule.when);
        let goals = self.goals.iter().flat_map(|rule| &rule.when);
        let verdicts = self.verdicts.iter().flatten().flat_map(|rule| &rule.when);
        moves.chain(captures).chain(goals).chain(verdicts)
    }

    pub fn sums(&self) -> impl Iterator<Item = &Sum> {
        let counts = self.verdicts.iter().flatten().flat_map(|verdict| &verdict.count);
        self.conditions().map(|condition| &condition.sum).chain(counts)
    }
}
