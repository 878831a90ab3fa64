//! Rules as an [`Outline`]. Each table of the rules is taken apart field by field, so that a new construct
//! can't be overlooked: rules that use one have no outline.

use zermelo_core::{Connection, Game, Outline, Play, Player, Scale, Sketch, Stones};

use crate::board::{Shape, tidy};
use crate::key::Layout;
use crate::mask::{Bits, Cell, cells_of};
use crate::phrases::{Count, EMPTY, Kinds, OWN, Place};
use crate::play::SWAP;
use crate::position::{NOBODY, PLAYERS, Position, Stage};
use crate::rules::{
    Action, Again, Chains, Compulsion, Goal, MoveRule, RuleGame, Sequel, Side, Test,
};

/// A set of a board of at most 128 cells.
pub(super) fn word<M: Bits>(set: M) -> u128 {
    u128::from(set.word(0)) | u128::from(set.word(1)) << 64
}

impl<M: Bits> MoveRule<M> {
    /// Whether it is a whole move, that depends on nothing but the cells that it names.
    fn is_plain(&self) -> bool {
        let MoveRule {
            group,
            when,
            after,
            from,
            to,
            scores,
            carries,
            sequel,
            again,
            id: _,
            kinds: _,
            whose: _,
            onto: _,
            company: _,
            leaves: _,
            action: _,
        } = self;
        *group == 0
            && when.is_empty()
            && after.is_empty()
            && matches!((from, to), (Place::Fixed(_), Place::Fixed(_)))
            && scores.is_none()
            && !carries
            && *sequel == Sequel::default()
            && *again == Again::Never
    }
}

impl<M: Bits> Side<M> {
    fn is_plain(&self) -> bool {
        let Side {
            moves,
            after,
            captures,
            promotions,
            turn_goals,
            limited,
            chains,
            compulsion,
            goals: _,
            verdicts: _,
            passes_when_stuck: _,
            needs: _,
        } = self;
        moves.iter().all(MoveRule::is_plain)
            && after.is_empty()
            && captures.is_empty()
            && promotions.is_empty()
            && turn_goals.is_empty()
            && *limited == 0
            && *chains == Chains::None
            && *compulsion != Compulsion::Most
    }
}

impl<M: Bits> RuleGame<M> {
    /// The one kind of piece that is a player's, and the one that is neutral. A set may be empty.
    pub(super) fn kinds_in_use(&self) -> Option<[Kinds; 3]> {
        let mut kinds = self
            .start
            .pieces
            .map(|set| cells_of(set).fold(0, |all: Kinds, it| all | 1 << self.start.kind_at(it)));
        for (player, side) in self.sides.iter().enumerate() {
            for rule in &side.moves {
                let placed = if rule.action.places() { self.existing(rule.kinds) } else { 0 };
                let new = placed | rule.leaves.map_or(0, |kind| 1 << kind);
                kinds[player] |= new & !self.neutral;
                kinds[NOBODY] |= new & self.neutral;
            }
        }
        let can_swap = !self.layout.swaps || kinds[0] == kinds[1];
        (can_swap && kinds.iter().all(|kinds| kinds.count_ones() <= 1)).then_some(kinds)
    }

    pub(super) fn as_outline(&self) -> Option<Outline> {
        if let Some(sowing) = self.sowing() {
            let scale = if self.max_score == 1 { Scale::Outcome } else { Scale::Margin };
            return Some(Outline {
                spots: Vec::new(),
                symmetries: Vec::new(),
                scale,
                play: Play::Sowing(sowing),
            });
        }
        let Layout { cells, levels, chains, clocks, last, due, held, .. } = self.layout;
        let has_state =
            chains || clocks != [0; 2] || last || due || held || levels > 1 || self.given != 0;
        let has_cells = self.board.shape != Shape::Pits && (1..=u128::BITS).contains(&cells);
        if has_state || !has_cells || self.loops || !self.sides.iter().all(Side::is_plain) {
            return None;
        }
        let kinds = self.kinds_in_use()?;
        let play = (self.placing(kinds).or_else(|| self.flipping(kinds))).or_else(|| {
            Some(Play::Stencils([self.repertoire(0, kinds)?, self.repertoire(1, kinds)?]))
        })?;
        let scale = match (self.fills_up, self.max_score) {
            (true, _) => Scale::Haste,
            (false, 1) => Scale::Outcome,
            (false, _) => Scale::Margin,
        };
        let images = |symmetry: usize| {
            let image =
                |cell: Cell| word(self.symmetries[symmetry].mask(M::bit(cell))).trailing_zeros();
            self.board.cells().map(image).collect()
        };
        let symmetries = (1..self.symmetries.len()).map(images).collect();
        Some(Outline { spots: self.board.spots.clone(), symmetries, scale, play })
    }

    /// The one rule of each player's, if it puts the player's piece on any cell that its action allows.
    fn sole_actions(&self, kinds: [Kinds; 3]) -> Option<[&Action<M>; 2]> {
        let [first, second] = [0, 1].map(|player| {
            let (side, kind) = (&self.sides[player], kinds[player]);
            let [rule] = &side.moves[..] else { return None };
            let is_free =
                rule.onto == EMPTY && rule.company.is_none() && side.compulsion == Compulsion::None;
            let goes_anywhere = matches!(rule.to, Place::Fixed(to) if self.surface.is_within(to));
            (is_free && goes_anywhere && self.existing(rule.kinds) == kind).then_some(&rule.action)
        });
        Some([first?, second?])
    }

    /// Games in which a stone never harms its owner, and a full board is a draw.
    fn placing(&self, kinds: [Kinds; 3]) -> Option<Play> {
        let wins = |goal: &Goal<M>, kind: Kinds| {
            goal.when.is_empty()
                && goal.whose == OWN
                && goal.kinds & kind != 0
                && goal.result == Some(1)
        };
        let is_plain = |(side, kind): (&Side<M>, Kinds)| {
            side.verdicts.iter().all(Option::is_none)
                && side.goals.iter().all(|goal| wins(goal, kind))
        };
        let actions =
            self.sole_actions(kinds).filter(|_| self.sides.iter().zip(kinds).all(is_plain))?;
        let patterns = self.sides.each_ref().map(|side| {
            Some(tidy(side.goals.iter().map(Goal::patterns).collect::<Option<Vec<_>>>()?.concat()))
        });
        match (actions, patterns) {
            ([Action::Place, Action::Place], [Some(first), Some(second)]) => {
                Some(Play::Patterns([first, second]))
            }
            ([Action::Place, Action::Place], _) => {
                let [first, second] = self.sides.each_ref().map(|side| {
                    side.goals.iter().map(Goal::connection).collect::<Option<Vec<_>>>()
                });
                Some(match (&first?[..], &second?[..]) {
                    ([first], [second]) => Play::Connection([first.clone(), second.clone()]),
                    (first, second) => Play::AnyConnection([first.to_vec(), second.to_vec()]),
                })
            }
            ([Action::Drop(columns), Action::Drop(_)], [Some(patterns), Some(others)])
                if patterns == others =>
            {
                let shafts = columns.iter().fold(0, |all, column| all | word(column.0));
                Some(Play::Drops { shafts, patterns })
            }
            _ => None,
        }
    }

    fn flipping(&self, kinds: [Kinds; 3]) -> Option<Play> {
        let straight = |cell: Cell| {
            let ((x, y), ways) = (self.board.spot(cell), (0..9).filter(|&way| way != 4));
            let ray = |way: i32| {
                (1..).map_while(move |n| {
                    self.board.cell_at((x + n * (way % 3 - 1), y + n * (way / 3 - 1)))
                })
            };
            ways.map(|way| ray(way).collect()).collect()
        };
        let long =
            |rays: Vec<Vec<Cell>>| tidy(rays.into_iter().filter(|ray| ray.len() > 1).collect());
        let is_straight = |action: &Action<M>| matches!(action, Action::Flip(rays) if self.board.cells().zip(rays).all(|(cell, rays)| long(rays.clone()) == long(straight(cell))));
        let counts_discs = |side: &Side<M>| {
            let [Some(verdict)] = &side.verdicts[..] else { return false };
            let terms = verdict.count.as_ref().map_or(&[][..], |sum| &sum.terms);
            let [(1, Count::Cells { contents: OWN, kinds: counted, place })] = *terms else {
                return false;
            };
            side.passes_when_stuck
                && side.goals.is_empty()
                && verdict.when.is_empty()
                && verdict.result == 1
                && (verdict.by_margin || self.max_score == 1)
                && counted & kinds[0] != 0
                && self.surface.is_within(place)
        };
        let actions = self.sole_actions(kinds).filter(|_| kinds[0] == kinds[1])?;
        (actions.into_iter().all(is_straight) && self.sides.iter().all(counts_discs))
            .then_some(Play::Flips)
    }

    pub(super) fn as_stones(&self, at: &Position<M>) -> Sketch<Position<M>> {
        if self.board.shape == Shape::Pits {
            return Sketch::Stones(self.as_seeds(at));
        }
        let Some(kinds) = self.kinds_in_use() else { return Sketch::None };
        let is_of_kind = |(set, kind): (&M, Kinds)| set.is_within(at.of_kinds(kind));
        if !at.pieces.iter().zip(kinds).all(is_of_kind) {
            return Sketch::None;
        } else if at.stage == Stage::Coming {
            return Sketch::BestOf(
                self.legal_moves(at).into_iter().map(|mv| self.play(at, mv)).collect(),
            );
        } else if at.stage == Stage::Open {
            let swap = self.legal_moves(at).into_iter().find(|mv| mv.parts[0].rule == SWAP);
            let swapped = swap.map(|mv| self.play(at, mv));
            return Sketch::BestOf(
                swapped.into_iter().chain([Position { stage: Stage::Closed, ..*at }]).collect(),
            );
        }
        let [mine, theirs] =
            [at.turn, !at.turn].map(|player: Player| word(at.pieces[player as usize]));
        let turn = PLAYERS[at.turn as usize ^ usize::from(at.stage == Stage::Swapped)];
        Sketch::Stones(Stones { mine, theirs, neutral: word(at.pieces[NOBODY]), lead: 0, turn })
    }
}

impl<M: Bits> Goal<M> {
    fn connection(&self) -> Option<Connection> {
        let Test::Connect { neighbours, places, number } = &self.test else { return None };
        let words = |sets: &[M]| sets.iter().copied().map(word).collect();
        Some(Connection { neighbours: words(neighbours), places: words(places), number: *number })
    }

    /// The sets of cells whose filling meets it, if it is of that kind.
    pub(super) fn patterns(&self) -> Option<Vec<u128>> {
        match &self.test {
            Test::Patterns(patterns) => {
                Some(tidy(patterns.iter().flatten().copied().map(word).collect()))
            }
            Test::Reach { place, number: Some(1) } => {
                Some(cells_of(*place).map(|cell| 1 << cell).collect())
            }
            _ => None,
        }
    }
}
