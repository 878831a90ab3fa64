//! Recognises the rules of a placement game, whose board splits into regions for values.

use zermelo_core::{Key as _, Regions};
use zermelo_placement::{Cells, Moves, PlacementRules};

use crate::board::tidy;
use crate::key::Key;
use crate::mask::{Bits, cells_of};
use crate::phrases::{Condition, Count, EMPTY, ENEMY, NEUTRAL, OWN, Place};
use crate::rules::{Action, MoveRule, RuleGame, Sequel, Side};

fn narrow<M: Bits>(mask: M) -> Cells {
    Cells::from_words(|n| mask.word(n))
}

/// The neighbours, if the conditions say just that no group is surrounded.
fn liberties<M: Bits>(conditions: &[Condition<M>]) -> Option<&Vec<M>> {
    let [Condition { sum, signs: [_, true, false] }] = conditions else { return None };
    match &sum.terms[..] {
        [(1, Count::Within(Place::Surrounded(neighbours)))] if sum.constant == 0 => {
            Some(neighbours)
        }
        _ => None,
    }
}

impl<M: Bits> RuleGame<M> {
    /// For a game that the last move wins.
    pub(crate) fn as_placement(&self) -> Option<Box<dyn Regions>> {
        if self.layout.levels != 1 || self.layout.cells > Cells::BITS || self.given != 0 {
            return None;
        }
        let moves = [self.placings(&self.sides[0])?, self.placings(&self.sides[1])?];
        let needs_liberties = self.move_rules().any(|rule| !rule.after.is_empty());
        let mut tables = Vec::new();
        for rule in self.move_rules() {
            let is_free =
                rule.action == Action::Place && rule.company.is_none() && self.neutral == 0;
            if needs_liberties {
                tables.push(liberties(&rule.after).filter(|_| {
                    is_free && moves.iter().all(|side| side.room == narrow(self.surface))
                })?);
            }
            tables.extend(rule.company.iter().map(|company| &company.neighbours));
        }
        let cell_count = self.board.spots.len();
        let neighbours: Vec<Cells> = tables
            .first()
            .map_or(vec![0; cell_count], |table| table.iter().copied().map(narrow).collect());
        let is_mutual = |cell| {
            cells_of(neighbours[usize::from(cell)])
                .all(|other| neighbours[usize::from(other)].has(cell))
        };
        if tables.iter().any(|table| *table != tables[0]) || !self.board.cells().all(is_mutual) {
            return None;
        }
        let (layout, are_neutral) = (self.layout.clone(), self.has_only_neutral_kinds());
        let pieces = move |key: &[u64]| {
            let [first, second, neutral] =
                layout.unpack(&Key::<M>::from_words(key)).pieces.map(narrow);
            if are_neutral { [neutral, 0, 0] } else { [first, second, neutral] }
        };
        let rules =
            PlacementRules { spots: self.board.spots.clone(), neighbours, moves, needs_liberties };
        Some(zermelo_placement::regions(rules, Box::new(pieces)))
    }

    fn has_only_neutral_kinds(&self) -> bool {
        self.existing(!self.neutral) == 0
    }

    /// A side's moves, if they only fill empty cells, and all on the same terms.
    fn placings(&self, side: &Side<M>) -> Option<Moves> {
        let first = side.moves.first()?;
        let is_plain = |rule: &MoveRule<M>| {
            (rule.group, rule.onto, rule.sequel) == (0, EMPTY, Sequel::default())
                && (&rule.to, &rule.company) == (&first.to, &first.company)
                && rule.when.is_empty()
                && self.existing(rule.kinds) != 0
        };
        let Place::Fixed(room) = first.to else { return None };
        if !(side.captures.is_empty()
            && side.after.is_empty()
            && side.limited == 0
            && side.moves.iter().all(is_plain))
        {
            return None;
        }
        let mut all = Vec::new();
        for rule in &side.moves {
            match &rule.action {
                Action::Place => all.extend(self.board.cells().map(Cells::bit)),
                Action::Lay { figures, lifts: false } => {
                    all.extend(figures.iter().copied().map(narrow))
                }
                _ => return None,
            }
        }
        let [shuns_own, shuns_enemy] = match &first.company {
            None => [false; 2],
            Some(company) if company.wanted != 0 || company.shunned & EMPTY != 0 => return None,
            Some(company) if self.neutral == 0 => {
                [OWN, ENEMY].map(|whose| company.shunned & whose != 0)
            }
            Some(company) if self.has_only_neutral_kinds() => [company.shunned & NEUTRAL != 0; 2],
            Some(_) => return None,
        };
        Some(Moves {
            figures: tidy(all),
            room: narrow(room & self.surface),
            shuns_own,
            shuns_enemy,
        })
    }
}
