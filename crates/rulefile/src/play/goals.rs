//! Who has won.

use zermelo_core::{Player, Score};

use super::STOP;
use crate::mask::{Bits, cells_of, groups};
use crate::position::{Ending, PLAYERS, Position};
use crate::rules::{Both, Goal, Id, RuleGame, Test};

impl<M: Bits> Goal<M> {
    /// How the game ends if `player` meets it.
    fn ending(&self, player: Player) -> Ending {
        match self.result.map(|result| player.view(result)) {
            Some(1) => Ending::FirstWon,
            Some(-1) => Ending::SecondWon,
            Some(_) => Ending::Drawn,
            None => Ending::Counted,
        }
    }
}

impl<M: Bits> RuleGame<M> {
    /// Whether a player meets a goal. If it was not met `before`, only the cells that are new need
    /// a look.
    #[inline(always)]
    fn meets(
        &self,
        goal: &Goal<M>,
        before: Option<&Position<M>>,
        at: &Position<M>,
        player: Player,
    ) -> bool {
        if !self.hold(&goal.when, at, player) {
            return false;
        }
        let held = |at: &Position<M>| at.holding(goal.whose, player) & at.of_kinds(goal.kinds);
        let pieces = held(at) & self.surface;
        let new = || pieces & !before.filter(|_| goal.when.is_empty()).map_or(M::NONE, held);
        match &goal.test {
            Test::Patterns(patterns) => cells_of(new())
                .any(|cell| patterns[usize::from(cell)].iter().any(|it| it.is_within(pieces))),
            Test::Exact(lines) => {
                lines.iter().any(|&(line, ends)| line.is_within(pieces) && !(ends & pieces).any())
            }
            Test::Connect { neighbours, places, number } => groups(neighbours, pieces, new())
                .any(|group| places.iter().filter(|&&it| (it & group).any()).count() >= *number),
            Test::Reach { place, number: None } => pieces.any() && pieces.is_within(*place),
            Test::Reach { place, number: Some(number) } => {
                (pieces & *place).count() as usize >= *number
            }
            Test::Always => true,
        }
    }

    /// The first of a player's goals that is met after a move. None may have been met `before`.
    #[inline(always)]
    fn first_met(
        &self,
        before: Option<&Position<M>>,
        at: &Position<M>,
        player: Player,
    ) -> Option<&Goal<M>> {
        self.side(at, player).goals.iter().find(|goal| self.meets(goal, before, at, player))
    }

    /// The goal that ends the game after a move, and the ending.
    #[inline(always)]
    pub(crate) fn goal_met(
        &self,
        before: Option<&Position<M>>,
        at: &Position<M>,
        mover: Player,
    ) -> Option<(&Goal<M>, Ending)> {
        let first = if self.both == Both::Opponent { !mover } else { mover };
        let mut met: Option<(&Goal<M>, Ending)> = None;
        for player in [first, !first] {
            let Some(goal) = self.first_met(before, at, player) else { continue };
            let ending = goal.ending(player);
            match met {
                None if self.both == Both::Draw => met = Some((goal, ending)),
                None => return Some((goal, ending)),
                Some((goal, other)) => {
                    let wins = [Ending::FirstWon, Ending::SecondWon];
                    if wins == [ending, other] || wins == [other, ending] {
                        return Some((goal, Ending::Drawn));
                    }
                }
            }
        }
        met
    }

    #[inline]
    pub(crate) fn ending(
        &self,
        before: Option<&Position<M>>,
        at: &Position<M>,
        mover: Player,
    ) -> Ending {
        self.goal_met(before, at, mover).map_or(Ending::None, |(_, ending)| ending)
    }

    /// The first goal that the mover meets, of those that are tested at the start of a turn.
    pub(crate) fn turn_goal_met(&self, at: &Position<M>) -> Option<&Goal<M>> {
        self.side(at, at.turn).turn_goals.iter().find(|goal| self.meets(goal, None, at, at.turn))
    }

    #[inline(never)]
    pub(super) fn ending_at_turn(&self, at: &Position<M>) -> Ending {
        self.turn_goal_met(at).map_or(Ending::None, |goal| goal.ending(at.turn))
    }

    /// The ending of a position that was set up, and not reached by a move.
    pub(crate) fn ending_as_set_up(&self, at: &Position<M>) -> Ending {
        match self.ending(None, at, !at.turn) {
            Ending::None => self.ending_at_turn(at),
            ending => ending,
        }
    }

    /// Whether a goal ends the game between the parts of a move.
    pub(super) fn is_interrupted(&self, at: &Position<M>) -> bool {
        PLAYERS.into_iter().any(|player| {
            let mut goals = self.side(at, player).goals.iter();
            goals.any(|goal| goal.interrupts && self.meets(goal, None, at, player))
        })
    }

    pub(super) fn final_score(&self, at: &Position<M>) -> Option<Score> {
        match at.ending {
            Ending::None if self.legal(at, &mut |_| STOP).is_break() => None,
            Ending::None | Ending::Counted => Some(self.verdict(at).map_or(0, |(_, score)| score)),
            Ending::FirstWon => Some(1),
            Ending::SecondWon => Some(-1),
            Ending::Drawn => Some(0),
        }
    }

    /// The rule that decides a game that has ended without a winner, and the score.
    pub(crate) fn verdict(&self, at: &Position<M>) -> Option<(Id, Score)> {
        let [first, second] = PLAYERS.map(|player| &self.side(at, player).verdicts);
        first.iter().zip(second).find_map(|(first, second)| {
            let verdicts = [first.as_ref(), second.as_ref()];
            let count =
                |p: Player| Some(self.scene(at, p).sum(verdicts[p as usize]?.count.as_ref()?));
            let lead = count(Player::First).zip(count(Player::Second)).map(|(x, o)| x - o);
            let player = match lead {
                Some(1..) => Player::First,
                Some(..=-1) => Player::Second,
                None if at.ending == Ending::None => !at.turn,
                _ => return None,
            };
            let verdict = verdicts[player as usize]
                .filter(|verdict| verdict.count.is_some() == lead.is_some())
                .filter(|verdict| self.hold(&verdict.when, at, player))?;
            let size = lead.filter(|_| verdict.by_margin).map_or(1, i32::abs);
            Some((verdict.id, player.view(Score::from(size) * Score::from(verdict.result))))
        })
    }
}
