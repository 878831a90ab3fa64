//! Rules as they are compiled: tables of masks, one set for each player.

use std::sync::Arc;

use zermelo_core::Player;

use crate::board::{Board, Rays};
use crate::key::Layout;
use crate::learn::Model;
use crate::mask::{Bits, Cell, Mask};
use crate::permutation::{Permutation, Symmetry};
use crate::phrases::{Condition, Contents, Kinds, Patterns, Place, Sum};
use crate::position::{Position, Stage};

/// A rule's place among the [`Label`]s.
pub type Id = usize;

/// A set of lengths, in which bit n allows n + 1.
pub type Lengths = u128;

/// The most parts in one move.
pub const MAX_PARTS: usize = 3;

/// A game from a rule file, played on masks of type `M`.
#[derive(Clone)]
pub struct RuleGame<M = Mask> {
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) board: Board,
    /// The board's cells, which are the tops of any stacks.
    pub(crate) surface: M,
    pub(crate) kinds: Vec<Kind>,
    /// The kinds that are nobody's.
    pub(crate) neutral: Kinds,
    /// The kinds that can be placed only when they have been given.
    pub(crate) given: Kinds,
    /// The name of each group of moves that another calls, from group 1 on.
    pub(crate) groups: Vec<String>,
    pub(crate) sides: [Side<M>; 2],
    pub(crate) captives: Captives,
    pub(crate) both: Both,
    pub(crate) start: Position<M>,
    pub(crate) layout: Layout,
    /// Those that keep the players. The first is the identity.
    pub(crate) symmetries: Vec<Symmetry<M>>,
    /// One that turns each player's rules into the other's.
    pub(crate) exchange: Option<Permutation>,
    /// The same, for the swap rule.
    pub(crate) mirror: Option<Symmetry<M>>,
    pub(crate) max_score: i32,
    pub(crate) loops: bool,
    /// Whether each move fills a cell and nothing else, so that the empty cells tell the time.
    pub(crate) fills_up: bool,
    pub(crate) points: Option<Points<M>>,
    /// The evaluation of a copy that learns.
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) labels: Vec<Label>,
    /// The line and name of each parameter that no rule uses.
    pub(crate) unused: Vec<(usize, String)>,
}

impl<M: Bits> RuleGame<M> {
    /// The rules that `player` plays by.
    #[inline(always)]
    pub(crate) fn side(&self, at: &Position<M>, player: Player) -> &Side<M> {
        &self.sides[player as usize ^ usize::from(at.stage == Stage::Swapped)]
    }

    pub(crate) fn move_rules(&self) -> impl Iterator<Item = &MoveRule<M>> {
        self.sides.iter().flat_map(|side| &side.moves)
    }

    pub(crate) fn capture_rules(&self) -> impl Iterator<Item = &Capture<M>> {
        self.sides.iter().flat_map(|side| &side.captures)
    }

    #[inline(always)]
    pub(crate) fn is_neutral(&self, kind: u8) -> bool {
        self.neutral >> kind & 1 == 1
    }
}

/// Points that decide the game, and that are safe once they are scored.
#[derive(Clone)]
pub struct Points<M> {
    /// The cells that score. Without them, the points are the seeds in a store.
    pub place: Option<M>,
    pub by_margin: bool,
    /// Whether they are the score, and the rest of the game doesn't depend on them.
    pub are_banked: bool,
    /// Whether the players have the same rules.
    pub is_even: bool,
}

/// The heading that a rule stands under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// `[[move]]`.
    Move,
    /// `[[capture]]`.
    Capture,
    /// `[[piece]]`.
    Promotion,
    /// `[[goal]]`.
    Goal,
}

/// How a warning or a report speaks of a rule.
#[derive(Clone, PartialEq)]
pub struct Label {
    pub line: usize,
    pub kind: RuleKind,
    /// Its `name`, or else its `type`, or the piece that is promoted.
    pub name: String,
    pub subject: String,
    /// What is wrong if the rule doesn't fire.
    pub complaint: &'static str,
}

#[derive(Clone)]
pub struct Kind {
    pub name: String,
    /// X's and O's. A neutral kind has the same one twice.
    pub letters: [char; 2],
    /// The kind that it goes back to in a reserve.
    pub unpromoted: u8,
    pub is_neutral: bool,
    /// The other words that name it, which other kinds may share.
    pub traits: Vec<String>,
    /// The kinds that it may stand on.
    pub covers: Kinds,
    /// Which `[[piece]]` it comes from.
    pub entry: usize,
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

/// Which captures a player must make.
#[derive(Clone, Copy, PartialEq)]
pub enum Compulsion {
    None,
    Any,
    /// One that takes the most enemies, with the rest of its chain.
    Most,
}

/// Whose goal counts if a move meets one of each player's.
#[derive(Clone, Copy, PartialEq)]
pub enum Both {
    Mover,
    Opponent,
    Draw,
}

/// One player's rules.
#[derive(Clone, PartialEq)]
pub struct Side<M = Mask> {
    pub moves: Vec<MoveRule<M>>,
    /// What must hold after every whole move.
    pub after: Vec<Condition<M>>,
    pub captures: Vec<Capture<M>>,
    pub promotions: Vec<Promotion<M>>,
    /// Those that are tested after each move.
    pub goals: Vec<Goal<M>>,
    /// Those that are tested when the player is to move.
    pub turn_goals: Vec<Goal<M>>,
    /// Those that decide a game that has ended without a winner. Both players' lists are in step.
    pub verdicts: Vec<Option<Verdict<M>>>,
    /// The kinds whose reserve can run out.
    pub limited: Kinds,
    pub passes_when_stuck: bool,
    pub compulsion: Compulsion,
    pub chains: Chains,
    pub needs: Needs,
}

/// What the rules ask of the code that lists moves, which skips the rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs {
    /// A move may go on with a piece chosen for a line.
    pub choices: bool,
    /// A move may have a second part, or be barred by its result.
    pub trials: bool,
    /// Two rules may put the same piece in the same place.
    pub rivals: bool,
    /// What stands on the cells that pieces travel from.
    pub travellers: Contents,
}

#[derive(Clone, PartialEq)]
pub struct MoveRule<M = Mask> {
    pub id: Id,
    /// The rule applies only when its group is due.
    pub group: u8,
    pub when: Vec<Condition<M>>,
    /// What must hold once this part of the move is made.
    pub after: Vec<Condition<M>>,
    pub kinds: Kinds,
    /// Whose piece is moved or removed.
    pub whose: Contents,
    /// What it may land on, and so take.
    pub onto: Contents,
    pub from: Place<M>,
    pub to: Place<M>,
    pub company: Option<Company<M>>,
    /// What the mover's tally of captures gains, counted once the part is made.
    pub scores: Option<Sum<M>>,
    /// The kind that a piece leaves behind it.
    pub leaves: Option<u8>,
    /// Whether a piece takes along the stack under it.
    pub carries: bool,
    pub sequel: Sequel,
    pub again: Again<M>,
    pub action: Action<M>,
}

/// The groups of rules that follow one. Group 0 stands for none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sequel {
    /// That of the next part of the same move.
    pub then: u8,
    /// Whether that part may be left out.
    pub is_optional: bool,
    /// That of the next move.
    pub next: u8,
}

/// What must, and must not, be next to a piece.
#[derive(Clone, PartialEq)]
pub struct Company<M = Mask> {
    pub neighbours: Vec<M>,
    pub wanted: Contents,
    pub shunned: Contents,
}

#[derive(Clone, PartialEq)]
pub enum Again<M = Mask> {
    Never,
    AfterCapture,
    AfterStore,
    /// If these all hold after the move.
    When(Vec<Condition<M>>),
}

#[derive(Clone, PartialEq)]
pub enum Action<M = Mask> {
    Place,
    /// Places one of the opponent's pieces, from the opponent's reserve.
    PlaceEnemy,
    /// The cells of each column, as a mask and from the top down.
    Drop(Vec<(M, Vec<Cell>)>),
    Flip(Rays),
    /// Puts a piece on all the cells of a figure. If it `lifts`, the piece is the one on the board.
    Lay {
        figures: Vec<M>,
        lifts: bool,
    },
    Travel(Way<M>),
    Remove,
    /// Each turning has the cell that each piece leaves and the one that it goes to, sorted.
    Turn(Vec<Vec<(Cell, Cell)>>),
    Give,
    Sow {
        store: bool,
        skip: bool,
        feed: bool,
        relay: bool,
    },
    Pass,
}

#[derive(Clone, PartialEq)]
pub enum Way<M = Mask> {
    /// Over empty cells.
    Slide {
        rays: Rays,
        lengths: Lengths,
        furthest: bool,
    },
    /// Over other contents, or as far as a count says. Each ray comes with its whole line.
    Glide {
        rays: Vec<Vec<(Vec<Cell>, M)>>,
        over: Contents,
        distance: Distance<M>,
    },
    Jump {
        rays: Rays,
        over: Contents,
        takes: bool,
    },
    /// Some `hops` in one straight line. If `long`, empty cells may lie before and after a hurdle.
    Hops {
        rays: Rays,
        over: Contents,
        takes: bool,
        hops: Lengths,
        long: bool,
    },
    /// To the end of a ray, whose pieces close the gap.
    Shift(Rays),
    /// One step, behind a run of pieces. If it `takes`, the last may be pushed off the board.
    Push {
        rays: Rays,
        over: Contents,
        lengths: Lengths,
        takes: bool,
    },
    /// Changes places with a neighbour.
    Exchange {
        rays: Rays,
        with: Contents,
    },
    Fly,
}

#[derive(Clone, PartialEq)]
pub enum Distance<M = Mask> {
    Any(Lengths),
    Furthest,
    Counted(Sum<M>),
}

#[derive(Clone, PartialEq)]
pub struct Capture<M = Mask> {
    pub id: Id,
    pub when: Vec<Condition<M>>,
    /// It takes nothing if these would not hold afterwards.
    pub after: Vec<Condition<M>>,
    /// The kinds that capture in this way.
    pub kinds: Kinds,
    /// The pieces that it may take, if they are not simply the enemy's.
    pub prey: Option<Place<M>>,
    pub flips: bool,
    pub method: Method<M>,
}

#[derive(Clone, PartialEq)]
pub enum Method<M = Mask> {
    /// Runs that end `against` a place, or else at a piece of the mover's.
    Enclose {
        rays: Rays,
        lengths: Lengths,
        against: Option<Place<M>>,
    },
    Touch(Vec<M>),
    Line {
        lines: Patterns<M>,
        protects: bool,
    },
    /// All the prey in a place.
    All(Place<M>),
    /// Puts a piece of this kind on each cell of a place.
    Claim(Place<M>, u8),
    /// Moves each neighbour one cell away. If it `takes`, those at the edge fall off.
    Repel {
        rays: Rays,
        takes: bool,
    },
    /// Moves each piece along its one ray, as far as it can go.
    Fall(Rays),
    Opposite {
        even_empty: bool,
    },
    Seeds {
        counts: Vec<u8>,
        backwards: bool,
    },
}

#[derive(Clone, PartialEq)]
pub struct Promotion<M = Mask> {
    pub id: Id,
    pub kind: u8,
    pub place: M,
    pub becomes: u8,
}

#[derive(Clone, PartialEq)]
pub struct Goal<M = Mask> {
    pub id: Id,
    pub when: Vec<Condition<M>>,
    pub kinds: Kinds,
    pub whose: Contents,
    /// The score for the player who meets it, or none if the verdicts decide.
    pub result: Option<i8>,
    /// Whether it is also tested between the parts of a move.
    pub interrupts: bool,
    pub test: Test<M>,
}

#[derive(Clone, PartialEq)]
pub enum Test<M = Mask> {
    Patterns(Patterns<M>),
    /// A line that is no longer: each comes with the cells that would lengthen it. They are sorted.
    Exact(Vec<(M, M)>),
    /// One group touches `number` of the places, which are sorted.
    Connect {
        neighbours: Vec<M>,
        places: Vec<M>,
        number: usize,
    },
    /// `number` pieces are in the place, or else all are.
    Reach {
        place: M,
        number: Option<usize>,
    },
    Always,
}

#[derive(Clone, PartialEq)]
pub struct Verdict<M = Mask> {
    pub id: Id,
    pub when: Vec<Condition<M>>,
    pub result: i8,
    /// What to have the most of. Without it, the last move decides.
    pub count: Option<Sum<M>>,
    pub by_margin: bool,
}

impl<M> Method<M> {
    /// Whether it moves pieces from cell to cell.
    pub fn displaces(&self) -> bool {
        matches!(self, Method::Repel { .. } | Method::Fall(_))
    }
}

impl<M> Action<M> {
    /// Whether it takes a piece from a reserve.
    pub fn places(&self) -> bool {
        matches!(
            self,
            Action::Place
                | Action::PlaceEnemy
                | Action::Drop(_)
                | Action::Flip(_)
                | Action::Lay { lifts: false, .. }
        )
    }
}
