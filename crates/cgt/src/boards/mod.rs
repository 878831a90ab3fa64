//! The values of positions in games that are won by the last move.
//!
//! A game that splits into [`Regions`] is valued by `search`, with a table that every board and
//! thread shares. Any other is valued by `plain`, which is also the oracle of the tests.

mod contest;
mod job;
mod nimbers;
mod plain;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use zermelo_core::{Context, Fault, Player, Region, Regions};
use zermelo_network::DynRules;

use crate::impartial::{Known, NimberSearch};
use crate::{Failure, Outcome, Side, Store, Value};
use contest::{Contest, Parts};
use job::{Job, Threads, check_whole_board};
use nimbers::AnyMove;
use plain::Plain;
use search::Search;
use table::FactTable;

/// Why a board has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// The game is not of the kind that has values.
    #[error("it has no value: either side must be able to move first, and the last move must win")]
    NoValues,
    /// A position can recur.
    #[error("it has no value: play can return to {0}")]
    Loops(String),
    /// The game's own code failed.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The work ended early.
    #[error(transparent)]
    Failure(#[from] Failure),
}

/// A move on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardMove {
    /// Its name in the game's notation.
    pub name: String,
    /// The key of the position after it.
    pub key: Vec<u64>,
}

/// A board in a sum.
pub struct Summed<'a> {
    /// Its game.
    pub rules: &'a dyn DynRules,
    /// Its position.
    pub key: &'a [u64],
    /// Whether it is subtracted.
    pub negated: bool,
}

/// Finds the values of boards, and remembers their regions from one board to the next. Whose turn
/// a position says it is makes no difference.
pub struct Evaluator {
    store: Arc<Store>,
    threads: Threads,
    families: Mutex<Vec<(String, Arc<FactTable>)>>,
    nimbers: Mutex<HashMap<String, Known<Region>>>,
}

impl Evaluator {
    /// An evaluator with the context's threads. Its memory and its stop are the store's.
    pub fn new(store: Arc<Store>, context: &Context) -> Evaluator {
        let threads = Threads::new(context.threads);
        Evaluator { store, threads, families: Mutex::default(), nimbers: Mutex::default() }
    }

    /// The value of a position. The first player is Left.
    pub fn value(&self, rules: &dyn DynRules, key: &[u64]) -> Result<Value, BoardError> {
        match rules.as_regions() {
            Some(regions) if regions.is_impartial() => Ok(self.nimber(&*regions, key)?),
            Some(regions) => self.search(&*regions, |search| search.board_value(key)),
            None => {
                check_whole_board(&self.store, rules, key);
                Plain::new(&self.store, rules).value(key)
            }
        }
    }

    /// The value of a position when either side may make any move, if its game splits.
    pub fn impartial_value(
        &self,
        rules: &dyn DynRules,
        key: &[u64],
    ) -> Result<Option<Value>, Failure> {
        let regions = rules.as_regions().and_then(|regions| {
            if regions.is_impartial() { Some(regions) } else { regions.in_full() }
        });
        regions.map(|regions| self.nimber(&*regions, key)).transpose()
    }

    fn nimber(&self, regions: &dyn Regions, key: &[u64]) -> Result<Value, Failure> {
        self.store.nimber(self.search_nimbers(regions, |search| search.board_nimber(key))?)
    }

    fn search_nimbers<T>(
        &self,
        regions: &dyn Regions,
        work: impl FnOnce(&mut NimberSearch<AnyMove>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut families = self.nimbers.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            families.entry(regions.family().into()).or_insert_with(|| Known::new(&self.store));
        work(&mut NimberSearch::new(&self.store, AnyMove::new(regions), known))
    }

    /// Who wins a sum of boards and values, without its canonical form.
    pub fn outcome(&self, boards: &[Summed], values: &[Value]) -> Result<Outcome, BoardError> {
        let (mut split, mut whole, mut values) = (Vec::new(), Vec::new(), values.to_vec());
        for (place, board) in (1..).zip(boards) {
            match board.rules.as_regions() {
                Some(regions) if regions.is_impartial() => {
                    let is_alone = place == boards.len() && split.is_empty() && whole.is_empty();
                    let heaps = values
                        .iter()
                        .try_fold(0, |sum, &value| Some(sum ^ self.store.as_nimber(value)?));
                    if let Some(heap) = heaps.filter(|_| is_alone) {
                        let is_lost = self.search_nimbers(&*regions, |search| {
                            search.board_has(board.key, heap, true)
                        })?;
                        return Ok(Outcome::of_first_moves(!is_lost, !is_lost));
                    }
                    values.push(self.nimber(&*regions, board.key)?);
                }
                Some(regions) => split.push((board, self.table(regions.family()).0, regions)),
                None => whole.push(board),
            }
        }
        let job = Job::new(&self.store, &self.threads);
        let searches = split
            .iter()
            .map(|(_, table, regions)| Search::new(&self.store, &**regions, table, &job));
        let (mut contest, mut parts) =
            (Contest::new(&self.store, searches.collect()), Parts::default());
        for (number, (board, table, _)) in split.iter().enumerate() {
            let sum = contest.searches[number].board_sum(board.key)?;
            // Boards of one family go on in one search, so that equal regions are seen to be equal.
            let first = split.iter().position(|(_, other, _)| Arc::ptr_eq(other, table));
            contest.add_sum(&mut parts, first.unwrap_or(number), sum, board.negated)?;
        }
        whole.into_iter().try_for_each(|board| contest.add_board(&mut parts, board))?;
        values.into_iter().try_for_each(|value| contest.add_value(&mut parts, value))?;
        let left = contest.wins_first(&parts, Side::Left)?;
        Ok(Outcome::of_first_moves(left, contest.wins_first(&parts, Side::Right)?))
    }

    /// Each of one side's moves, with the value after it.
    pub fn moves(
        &self,
        rules: &dyn DynRules,
        key: &[u64],
        side: Side,
    ) -> Result<Vec<(BoardMove, Value)>, BoardError> {
        let (regions, mut plain) = (rules.as_regions(), Plain::new(&self.store, rules));
        let valued = |mv: BoardMove| {
            let value = match &regions {
                Some(regions) => self.search(&**regions, |search| search.board_value(&mv.key))?,
                None => plain.value(&mv.key)?,
            };
            Ok((mv, value))
        };
        named_moves(rules, key, side)?.into_iter().map(valued).collect()
    }

    /// A move on this board with which `side` wins the sum of the board and `rest`. This is
    /// far quicker than to value every move.
    pub fn winning_move(
        &self,
        rules: &dyn DynRules,
        key: &[u64],
        side: Side,
        rest: Value,
    ) -> Result<Option<BoardMove>, BoardError> {
        let (regions, mut plain) = (rules.as_regions(), Plain::new(&self.store, rules));
        let target = self.store.negative(rest)?;
        let moves = named_moves(rules, key, side)?;
        if let Some(regions) = regions.as_ref().filter(|regions| regions.is_impartial())
            && let Some(heap) = self.store.as_nimber(target)
        {
            // The search for the board's own nimber has often found the move.
            for may_search in [false, true] {
                for mv in &moves {
                    if self.search_nimbers(&**regions, |search| {
                        search.board_has(&mv.key, heap, may_search)
                    })? {
                        return Ok(Some(mv.clone()));
                    }
                }
            }
            return Ok(None);
        }
        for mv in moves {
            let wins = match &regions {
                Some(regions) if regions.is_impartial() => {
                    self.store.as_good(side, self.nimber(&**regions, &mv.key)?, target)?
                }
                Some(regions) => {
                    self.search(&**regions, |search| search.board_reaches(&mv.key, side, target))?
                }
                None => self.store.as_good(side, plain.value(&mv.key)?, target)?,
            };
            if wins {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Frees all that is remembered of regions, and says whether there was any.
    pub fn forget(&self) -> bool {
        self.nimbers.lock().unwrap_or_else(PoisonError::into_inner).clear();
        let families = self.families.lock().unwrap_or_else(PoisonError::into_inner);
        families.iter().map(|(_, table)| table.clear(&self.store.lease)).sum::<usize>() > 0
    }

    fn search<T>(
        &self,
        regions: &dyn Regions,
        work: impl Fn(&mut Search) -> Result<T, Failure>,
    ) -> Result<T, BoardError> {
        let (table, is_first) = self.table(regions.family());
        let job = Job::new(&self.store, &self.threads);
        let attempt = || work(&mut Search::new(&self.store, regions, &table, &job));
        let mut result = attempt();
        // Earlier boards may have taken the room that this one needs; and later ones will need it.
        if matches!(result, Err(Failure::Memory)) && self.forget() && !is_first {
            result = attempt().inspect_err(|_| _ = self.forget());
        }
        Ok(result?)
    }

    /// The table of a family, and whether it is the first that was ever asked for.
    fn table(&self, family: &str) -> (Arc<FactTable>, bool) {
        let mut families = self.families.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = families.iter().find(|(name, _)| *name == family) {
            return (Arc::clone(table), false);
        }
        let table = Arc::<FactTable>::default();
        families.push((family.into(), Arc::clone(&table)));
        (table, families.len() == 1)
    }
}

impl Drop for Evaluator {
    fn drop(&mut self) {
        self.forget();
    }
}

#[inline]
pub(crate) fn player(side: Side) -> Player {
    side.order(Player::First, Player::Second).0
}

/// The same board with `side` to move.
pub(crate) fn with_turn(
    rules: &dyn DynRules,
    key: &[u64],
    side: Side,
) -> Result<Vec<u64>, BoardError> {
    if !rules.is_won_by_last_move() {
        Err(BoardError::NoValues)
    } else if rules.node(key).turn == player(side) {
        Ok(key.to_vec())
    } else {
        rules.other_turn_key(key).ok_or(BoardError::NoValues)
    }
}

fn named_moves(
    rules: &dyn DynRules,
    key: &[u64],
    side: Side,
) -> Result<Vec<BoardMove>, BoardError> {
    let key = with_turn(rules, key, side)?;
    let (names, next) = (rules.move_names(&key), rules.next_keys(&key));
    let moves = names.into_iter().zip(next.chunks(key.len()));
    Ok(moves.map(|(name, key)| BoardMove { name, key: key.to_vec() }).collect())
}
