//! `[[move]]`.

use super::{Boards, Kinded, Permits, Scope, contents};
use crate::board::{Board, Shape};
use crate::phrases::{ALL_KINDS, ANYBODY, EMPTY, ENEMY, Kinds, NEUTRAL, OWN, Sum};
use crate::read::{Field, Read, Section};
use crate::rules::{Action, Again, Company, Method, MoveRule, Needs, RuleKind, Side};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Place,
    Drop,
    Flip,
    Step,
    Slide,
    Jump,
    Fly,
    Push,
    Shift,
    Exchange,
    Turn,
    Remove,
    Give,
    Sow,
    Pass,
}

/// The keys of a move that handles a piece, and some more.
macro_rules! keys {
    ($($key:literal),*) => { &["piece", "beside", "not_beside", $($key),*] };
}

/// The keys of a move that takes a piece from one cell to another, and some more.
macro_rules! travel {
    ($($key:literal),*) => { keys!["from", "to", "onto", "whose", "leaves", "carries" $(, $key)*] };
}

const TYPES: [Kinded<Type>; 15] = [
    ("place", (Type::Place, keys!["to", "onto", "whose", "shape", "copies"], Boards::Cells)),
    ("drop", (Type::Drop, keys!["to"], Boards::Cells)),
    ("flip", (Type::Flip, keys!["to", "directions"], Boards::Cells)),
    ("step", (Type::Step, travel!["directions"], Boards::Cells)),
    ("slide", (Type::Slide, travel!["directions", "distance", "over"], Boards::Cells)),
    ("jump", (Type::Jump, travel!["directions", "over", "takes", "hops", "long"], Boards::Cells)),
    ("fly", (Type::Fly, travel!["shape", "copies"], Boards::Cells)),
    (
        "push",
        (
            Type::Push,
            keys!["from", "to", "whose", "leaves", "directions", "pushes", "length", "takes"],
            Boards::Cells,
        ),
    ),
    ("shift", (Type::Shift, keys!["from", "to", "whose", "directions"], Boards::Cells)),
    (
        "exchange",
        (Type::Exchange, keys!["from", "to", "whose", "directions", "with"], Boards::Cells),
    ),
    ("turn", (Type::Turn, &["blocks", "rings"], Boards::Cells)),
    ("remove", (Type::Remove, keys!["from", "whose"], Boards::Cells)),
    ("give", (Type::Give, &["piece"], Boards::Cells)),
    ("sow", (Type::Sow, &["store", "skip", "feed", "relay"], Boards::Pits)),
    ("pass", (Type::Pass, &[], Boards::Both)),
];

impl Side {
    /// Whether seeds ever reach a store.
    pub(super) fn stores_seeds(&self, board: &Board) -> bool {
        let sows = |rule: &MoveRule| matches!(rule.action, Action::Sow { store: true, .. });
        board.shape == Shape::Pits && (!self.captures.is_empty() || self.moves.iter().any(sows))
    }

    pub(super) fn work_out_needs(&mut self) {
        let rules = || self.moves.iter();
        let lays =
            |rule: &&MoveRule| rule.action.places() || matches!(rule.action, Action::Lay { .. });
        let has_rival = |rule: &MoveRule| {
            rules()
                .filter(lays)
                .filter(|it| it.group == rule.group && it.kinds & rule.kinds != 0)
                .count()
                > 1
        };
        let travels = rules().filter(|rule| matches!(rule.action, Action::Travel(_)));
        self.needs = Needs {
            choices: self.captures.iter().any(|rule| matches!(rule.method, Method::Line { .. })),
            trials: !self.after.is_empty()
                || rules().any(|rule| rule.sequel.then != 0 || !rule.after.is_empty()),
            rivals: rules().filter(lays).any(has_rival),
            travellers: travels.fold(0, |all, rule| all | rule.whose),
        };
    }
}

impl Scope<'_> {
    pub(super) fn move_rule(&self, table: &Section) -> Read<MoveRule> {
        let keys = ["after", "again", "then", "next", "scores"];
        self.notes.borrow_mut().mentions_last = false;
        let head = self.head(table, RuleKind::Move, &TYPES, &keys)?;
        let (group, action) = (self.group(table)?, self.action(table, head.kind)?);
        let travels = matches!(action, Action::Travel(_));
        let from = self.place_or_all(table, "from")?;
        let to =
            self.permitting(if travels { Permits::HERE } else { 0 }).place_or_all(table, "to")?;
        self.keep_last_for(group);

        let named = self.named_kinds(table)?;
        let mut owner = self.usual_owner(named.unwrap_or(ALL_KINDS));
        if head.kind == Type::Remove && owner & OWN != 0 {
            owner ^= OWN | ENEMY;
        }
        let owners = if head.kind == Type::Shift { ANYBODY | EMPTY } else { ANYBODY };
        let whose = contents(table, "whose", owners, owner)?;
        let leaves = table.read("leaves", |field| self.new_kind(field))?;
        if let Some(field) = table.get("whose").filter(|_| whose & EMPTY != 0) {
            self.may_create(field)?;
        }
        let carries = table.flag("carries", false)?;
        if carries && self.levels == 1 {
            return Err(table.fail("there are no stacks to carry; say what a [[piece]] covers"));
        }
        let wanted = contents(table, "beside", ANYBODY | EMPTY, 0)?;
        let shunned = contents(table, "not_beside", ANYBODY | EMPTY, 0)?;
        let neighbours = || self.board.neighbours(self.board.headings);
        let hindsight = self.permitting(Permits::FORESIGHT);
        Ok(MoveRule {
            id: head.id,
            group,
            when: head.when,
            after: hindsight.conditions_of(table, "after")?,
            kinds: self.simplified(self.moved_kinds(table, named, &action)?),
            whose,
            onto: contents(table, "onto", ANYBODY | EMPTY, EMPTY)?,
            from,
            to,
            company: (wanted | shunned != 0).then(|| Company {
                neighbours: neighbours(),
                wanted,
                shunned,
            }),
            scores: table.read("scores", |field| self.scores(field))?,
            leaves,
            carries,
            sequel: self.sequel(table)?,
            again: hindsight.again(table, &action)?,
            action,
        })
    }

    /// The kinds that a move handles.
    fn moved_kinds(&self, table: &Section, named: Option<Kinds>, action: &Action) -> Read<Kinds> {
        let neutral = self.neutral();
        match (action, named) {
            (Action::Give, _)
                if neutral == 0 || named.is_some_and(|kinds| kinds & !neutral != 0) =>
            {
                Err(table
                    .fail("only a neutral piece is given; add neutral = true to its [[piece]]"))
            }
            (Action::PlaceEnemy, _) if self.usual_owner(named.unwrap_or(ALL_KINDS)) != OWN => {
                Err(table.fail("a neutral piece is not the enemy's; leave out whose"))
            }
            (_, Some(kinds)) => Ok(kinds),
            (Action::Give, None) => Ok(neutral),
            _ if self.usual_owner(ALL_KINDS) == NEUTRAL => Ok(ALL_KINDS),
            (Action::Lay { .. }, None) => Ok(!neutral),
            _ => Ok(if action.places() { !neutral } else { ALL_KINDS }),
        }
    }

    fn scores(&self, field: Field) -> Read<Sum> {
        let sum = self.sum(field)?;
        if self.board.shape == Shape::Pits || sum.has_clock() {
            return Err(field.fail("only pieces and cells can be scored; count those"));
        }
        self.notes.borrow_mut().stores = true;
        Ok(sum)
    }

    fn again(&self, table: &Section, action: &Action) -> Read<Again> {
        let Some(field) = table.get("again") else { return Ok(Again::Never) };
        let is_word = |word: String| !word.contains(['=', '<', '>', '≤', '≥', '≠']);
        if !field.word().is_ok_and(is_word) {
            return self.conditions(field).map(Again::When);
        }
        let mut words = vec![("false", 0), ("true", 1), ("capture", 2)];
        words.extend(matches!(action, Action::Sow { store: true, .. }).then_some(("store", 3)));
        let agains =
            [Again::Never, Again::When(Vec::new()), Again::AfterCapture, Again::AfterStore];
        Ok(agains[field.choice(&words)?].clone())
    }
}
