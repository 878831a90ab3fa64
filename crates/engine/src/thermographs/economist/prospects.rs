//! What the referee says of a position: its parts, its moves by name, and the strategies' advice.

use zermelo_thermography::Side;
use zermelo_thermography::economist::{Move, Strategy};

use super::super::exact;
use super::*;

impl Referee {
    /// The parts as they stand.
    pub(super) fn parts(&mut self) -> Vec<LedgerPart> {
        let count = self.play.parts.len();
        let part = |index: usize| {
            let place = self.board.place(self.play.parts[index].spot).clone();
            let ((mean, temperature), tree) = (self.figures(index), self.board.tree());
            let left = Role::of(self.play.parts[index].left);
            LedgerPart {
                left,
                game: tree.name(&place),
                drawing: tree.drawing(&place),
                mean,
                temperature,
            }
        };
        (0..count).map(part).collect()
    }

    pub(super) fn move_names(&mut self, player: Side, index: usize) -> Vec<String> {
        let part = &self.play.parts[index];
        let place = self.board.place(part.spot).clone();
        self.board.tree().move_names(&place, part.role(player))
    }

    pub(super) fn name(&mut self, player: Side, (index, chosen): (usize, Move)) -> PartMove {
        PartMove {
            part: index + 1,
            name: self.move_names(player, index).swap_remove(chosen.option),
        }
    }

    /// The forecast and each strategy's move, and the exact results, in alternating play.
    pub(super) fn prospects(&mut self, mover: Side) -> OrdinaryPlay {
        let (forecast, bound) = self.play.forecast(&mut self.board);
        let choices = Strategy::ALL.map(|strategy| strategy.choose(&mut self.board, &self.play));

        let result = self.solver.result(&mut self.board, &self.play, None);
        let mut moves: Vec<_> = choices.into_iter().flatten().collect();
        moves.extend(self.play.moves(&mut self.board, mover));
        let mut after = |choice: Option<(usize, Move)>| {
            result.as_ref().and(choice)?;
            self.solver.result(&mut self.board, &self.play, choice)
        };
        let results = choices.map(&mut after);
        let best =
            moves.into_iter().find(|&choice| result.is_some() && after(Some(choice)) == result);
        let strategies = [Contestant::Sentestrat, Contestant::Hotstrat, Contestant::Thermostrat];
        let advice =
            strategies.into_iter().zip(choices).zip(results).map(|((strategy, choice), result)| {
                let choice = choice.map(|choice| self.name(mover, choice));
                StrategyAdvice { strategy, choice, exact: result.as_ref().map(exact) }
            });
        OrdinaryPlay {
            advice: advice.collect(),
            mover: Role::of(mover),
            forecast: exact(&forecast),
            error_bound: exact(&bound),
            exact: result.as_ref().map(exact),
            best: best.map(|choice| self.name(mover, choice)),
        }
    }
}
