//! `go("FILE")`: a Go endgame as the sum of its regions.

use std::collections::HashMap;
use std::sync::Arc;

use zermelo_go::{RegionGame, State};
use zermelo_thermography::{Side, Tree};

use crate::{Dyadic, Failure, Store, Value};

/// A region with more positions than this is left to top-down thermography.
const MAX_POSITIONS: usize = 20_000;

#[derive(Clone)]
pub(super) struct Region {
    pub game: RegionGame,
    pub board: Arc<zermelo_go::Board>,
    pub has_form: bool,
}

impl Region {
    /// The canonical form, unless a position can recur or there are too many.
    pub fn value(&self, store: &Store) -> Result<Option<Value>, Failure> {
        form(&mut self.game.clone(), self.game.start, store, &mut HashMap::new())
    }

    /// A play that leaves `mover` a value at least as good as `target`, and that value.
    pub fn winning_move(
        &self,
        store: &Store,
        mover: Side,
        target: Value,
    ) -> Result<Option<(String, Value)>, Failure> {
        let (mut game, mut known) = (self.game.clone(), HashMap::new());
        if game.number(&self.game.start).is_some() {
            return Ok(None);
        }
        for mv in game.moves(&self.game.start, mover.into()) {
            let Some(next) = form(&mut game, mv.next, store, &mut known)? else { continue };
            let after = store.add(next, store.integer(mv.points.into())?)?;
            if store.as_good(mover, after, target)? {
                let name = mv.point.map_or("dame".into(), |point| self.board.name(point));
                return Ok(Some((name, after)));
            }
        }
        Ok(None)
    }
}

/// A position that is still being valued is known as `None`.
fn form(
    game: &mut RegionGame,
    state: State,
    store: &Store,
    known: &mut HashMap<State, Option<Value>>,
) -> Result<Option<Value>, Failure> {
    if let Some(number) = game.number(&state) {
        return Dyadic::from_ratio(&number.to_big()).map(|number| store.number(number)).transpose();
    } else if let Some(&value) = known.get(&state) {
        return Ok(value);
    } else if known.len() == MAX_POSITIONS {
        return Ok(None);
    }
    known.insert(state, None);
    let mut options = [Vec::new(), Vec::new()];
    for side in Side::BOTH {
        for mv in game.moves(&state, side.into()) {
            let Some(next) = store.deeper(|| form(game, mv.next, store, known))? else {
                return Ok(None);
            };
            options[side as usize].push(store.add(next, store.integer(mv.points.into())?)?);
        }
    }
    let value = Some(store.game(&options[0], &options[1])?);
    known.insert(state, value);
    Ok(value)
}
