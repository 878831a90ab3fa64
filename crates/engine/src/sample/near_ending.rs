//! A depth-limited AND/OR search for a quick win, in games whose proofs tell no distance.

use std::collections::HashMap;

use zermelo_core::{Context, Player};
use zermelo_network::DynRules;

/// About what an entry of the table takes beside its key's words, while the table doubles.
const ENTRY_BYTES: usize = 160;
/// The table may take this part of the free memory. A few entries need none.
const MEMORY_PART: usize = 4;
const MIN_ENTRIES: usize = 1 << 10;

struct Search<'a> {
    rules: &'a dyn DynRules,
    winner: Player,
    context: &'a Context,
    /// For a position, plies that are known to be too few, and plies that are known to be enough.
    table: HashMap<Vec<u64>, (u32, u32)>,
    max_entries: usize,
}

/// Whether X, or else O, can force a won ending within `plies`. None if the job ends first.
pub fn wins_within(
    rules: &dyn DynRules,
    key: &[u64],
    is_first: bool,
    plies: u32,
    context: &Context,
) -> Option<bool> {
    let memory = context.account.lease_up_to(context.memory() / MEMORY_PART);
    let max_entries = MIN_ENTRIES + memory.bytes() / (ENTRY_BYTES + size_of_val(key));
    let winner = if is_first { Player::First } else { Player::Second };
    Search { rules, winner, context, table: HashMap::new(), max_entries }.wins(key, plies)
}

impl Search<'_> {
    fn wins(&mut self, key: &[u64], plies: u32) -> Option<bool> {
        let node = self.rules.node(key);
        if node.score.is_some() || plies == 0 {
            return Some(node.score.is_some_and(|score| self.winner.view(score) > 0));
        }
        let (too_few, enough) = self.table.get(key).copied().unwrap_or((0, u32::MAX));
        if plies <= too_few || plies >= enough {
            return Some(plies >= enough);
        } else if self.context.stopped() {
            return None;
        }
        // The winner needs one move that wins in time, and the loser one that doesn't.
        let chooses = node.turn == self.winner;
        let mut wins = !chooses;
        for next in self.rules.next_keys(key).chunks(key.len()) {
            if self.wins(next, plies - 1)? == chooses {
                wins = chooses;
                break;
            }
        }
        if self.table.len() >= self.max_entries {
            self.table.clear();
        }
        self.table.insert(key.to_vec(), if wins { (too_few, plies) } else { (plies, enough) });
        Some(wins)
    }
}
