//! Positions as text: the rows or pits, who moves, and then what the board doesn't show, as in
//! `X../.O./... X reserve=3/3 moves=2`.

use zermelo_core::{BadInput, Player, quoted, refuse};

use crate::board::Shape;
use crate::mask::{Bits, members};
use crate::position::{Ending, MOVES, NOBODY, NOWHERE, PLAYERS, Position, QUIET, STORE, Stage};
use crate::rules::{Captives, Chains, RuleGame};

const STAGES: [(&str, Stage); 3] =
    [("coming", Stage::Coming), ("open", Stage::Open), ("made", Stage::Swapped)];

const CLOCKS: [(&str, usize); 2] = [("moves", MOVES), ("quiet", QUIET)];

/// Some of each player's heaps, as in `1,0/2,2`.
fn write_heaps<M>(at: &Position<M>, heaps: &[usize]) -> [String; 2] {
    at.heaps.map(|all| heaps.iter().map(|&n| all[n].to_string()).collect::<Vec<_>>().join(","))
}

fn read_heaps<M>(at: &mut Position<M>, heaps: &[usize], text: &str) -> Result<(), BadInput> {
    let numbers = |side: &str| side.split([',', ':']).map(str::parse).collect::<Result<_, _>>();
    let sides: Result<Vec<Vec<u8>>, _> = text.split('/').map(numbers).collect();
    match sides {
        Ok(sides) if sides.len() == 2 && sides.iter().all(|side| side.len() == heaps.len()) => {
            for (all, numbers) in at.heaps.iter_mut().zip(sides) {
                heaps.iter().zip(numbers).for_each(|(&heap, number)| all[heap] = number);
            }
            Ok(())
        }
        _ => {
            let (text, count) = (quoted(text), heaps.len());
            refuse!("{text} must be X's numbers, \"/\" and O's: {count} each, from 0 to 255")
        }
    }
}

impl<M: Bits> RuleGame<M> {
    /// The heaps that are the players' reserves, or pits.
    pub(super) fn stocks(&self) -> Vec<usize> {
        self.layout
            .heaps
            .iter()
            .map(|kept| kept.0)
            .filter(|&heap| heap != STORE && !self.is_neutral(heap as u8))
            .collect()
    }

    /// The heaps that are reserves of neutral pieces.
    pub(super) fn pools(&self) -> Vec<usize> {
        members(self.neutral).map(usize::from).filter(|&kind| self.layout.keeps(kind)).collect()
    }

    pub(super) fn position_text(&self, at: &Position<M>) -> String {
        let (board, stocks) = (&self.board, self.stocks());
        let stores = self.layout.keeps(STORE).then(|| write_heaps(at, &[STORE]));
        let mut words = vec![String::new(), at.turn.to_string()];
        if board.shape == Shape::Pits {
            let mut sides = write_heaps(at, &stocks);
            for (side, store) in sides.iter_mut().zip(stores.iter().flatten()) {
                *side += &format!(":{store}");
            }
            words[0] = sides.join("/");
        } else {
            words[0] = self.rows_text(at);
            if !stocks.is_empty() {
                words.push(format!("reserve={}", write_heaps(at, &stocks).join("/")));
            }
            let mut usual = *at;
            self.guess_pools(&mut usual);
            if usual != *at {
                words.push(format!("pool={}", write_heaps(at, &self.pools())[0]));
            }
            words.extend(stores.map(|stores| format!("captured={}", stores.join("/"))));
        }
        for (name, cell) in [("chain", at.chain), ("last", at.last)] {
            words.extend((cell != NOWHERE).then(|| format!("{name}={}", board.name(cell))));
        }
        let held = at.held.checked_sub(1).map(|kind| self.kinds[usize::from(kind)].letters[0]);
        words.extend(held.map(|letter| format!("held={letter}")));
        let due = at.due.checked_sub(1).map(|group| &self.groups[usize::from(group)]);
        words.extend(due.map(|name| format!("next={name}")));
        for (name, clock) in CLOCKS.into_iter().filter(|&(_, n)| self.layout.clocks[n] > 0) {
            words.push(format!("{name}={}", at.clocks[clock]));
        }
        let stage = STAGES.iter().find(|stage| stage.1 == at.stage);
        words.extend(stage.map(|stage| format!("swap={}", stage.0)));
        words.join(" ")
    }

    /// Reads a position. Unless `in_turn`, the players need not have alternated.
    pub(super) fn position_from(&self, text: &str, in_turn: bool) -> Result<Position<M>, BadInput> {
        let (mut words, mut at) = (text.split_whitespace().peekable(), Position::BLANK);
        let board = words.next().unwrap_or("");
        if self.board.shape == Shape::Pits {
            let heaps: Vec<usize> = self.layout.heaps.iter().map(|kept| kept.0).collect();
            read_heaps(&mut at, &heaps, board)?;
        } else {
            self.read_rows(&mut at, board)?;
            self.guess_reserves(&mut at);
        }
        at.turn = match words.next_if(|word| ["X", "x", "O", "o"].contains(word)) {
            Some("X" | "x") => Player::First,
            Some(_) => Player::Second,
            None if in_turn => self.turn_by_counts(&at)?,
            None => Player::First,
        };
        let has_pool = words.clone().any(|word| word.to_lowercase().starts_with("pool="));
        words.try_for_each(|word| self.read_extra(&mut at, word))?;
        if !has_pool {
            self.guess_pools(&mut at);
        }
        self.check(&at)?;
        at.ending = self.ending_as_set_up(&at);
        self.check_turn(&at).map(|()| at)
    }

    /// Takes each reserve to hold what it would if nothing had been captured.
    fn guess_reserves(&self, at: &mut Position<M>) {
        for (side, kind) in self.stocks().into_iter().flat_map(|kind| [(0, kind), (1, kind)]) {
            at.heaps[side][kind] = self.unplaced(at, side, kind);
        }
    }

    fn guess_pools(&self, at: &mut Position<M>) {
        for kind in self.pools() {
            let held = u8::from(usize::from(at.held) == kind + 1);
            let left = self.unplaced(at, NOBODY, kind).saturating_sub(held);
            (at.heaps[0][kind], at.heaps[1][kind]) = (left, left);
        }
    }

    /// What is left of a reserve, if all that has left it is on the board.
    fn unplaced(&self, at: &Position<M>, owner: usize, kind: usize) -> u8 {
        let count = |at: &Position<M>| (at.pieces[owner] & at.of_kinds(1 << kind)).count();
        let placed = count(at).saturating_sub(count(&self.start));
        u32::from(self.start.heaps[owner % NOBODY][kind]).saturating_sub(placed) as u8
    }

    fn turn_by_counts(&self, at: &Position<M>) -> Result<Player, BadInput> {
        let [first, second, _] = at.pieces.map(M::count);
        if self.neutral != 0 && self.only_places() {
            return Ok(PLAYERS[at.occupied().count() as usize % 2]);
        }
        if self.places_enemies() {
            return Ok(
                PLAYERS[(at.occupied().count() ^ self.start.occupied().count()) as usize % 2]
            );
        } else if first == second + 1 && !self.start.occupied().any() {
            return Ok(Player::Second);
        } else if first != second && self.only_places() && !self.layout.swaps {
            refuse!(
                "it has {first} X and {second} O, but X moves first and the players take turns; \
                 to set up such a board, add a space and who moves"
            );
        }
        Ok(Player::First)
    }

    /// Reads a word such as `reserve=3/3`.
    fn read_extra(&self, at: &mut Position<M>, word: &str) -> Result<(), BadInput> {
        let (layout, has_cells) = (&self.layout, self.board.shape != Shape::Pits);
        let keys = [
            ("reserve=", has_cells && !self.stocks().is_empty()),
            ("pool=", !self.pools().is_empty()),
            ("captured=", has_cells && layout.keeps(STORE)),
            ("chain=", has_cells && layout.chains),
            ("last=", layout.last),
            ("held=", layout.held),
            ("next=", layout.due),
            ("moves=", layout.clocks[MOVES] > 0),
            ("quiet=", layout.clocks[QUIET] > 0),
            ("swap=", layout.swaps),
        ];
        let keys: Vec<&str> = keys.into_iter().filter(|key| key.1).map(|key| key.0).collect();
        let word = word.to_lowercase();
        let Some((key, value)) = keys.iter().find_map(|&key| Some((key, word.strip_prefix(key)?)))
        else {
            let others: String = keys.iter().map(|key| format!(", then {key}…")).collect();
            refuse!("only X or O, who moves{others}, may follow the board, not {}", quoted(&word));
        };
        let wrong =
            |wanted: &str| BadInput::new(format!("{key} takes {wanted}, not {}", quoted(value)));
        match key {
            "reserve=" => read_heaps(at, &self.stocks(), value)?,
            "captured=" => read_heaps(at, &[STORE], value)?,
            "pool=" => read_heaps(at, &self.pools(), &format!("{value}/{value}"))
                .map_err(|_| wrong("a number for each neutral kind that has a reserve"))?,
            "chain=" => {
                let cell = self.board.cell_named(value);
                let cell = cell.filter(|&cell| at.pieces[at.turn as usize].has(cell));
                at.chain = cell.ok_or_else(|| wrong("the cell of a piece of the mover's"))?;
            }
            "last=" => at.last = self.board.cell_named(value).ok_or_else(|| wrong("a cell"))?,
            "held=" => {
                let is_named = |&kind: &u8| {
                    let kind = &self.kinds[usize::from(kind)];
                    kind.name == value || value.eq_ignore_ascii_case(&kind.letters[0].to_string())
                };
                let kind = members(self.given).find(is_named);
                at.held = kind.ok_or_else(|| wrong("the letter of a piece that can be given"))? + 1;
            }
            "next=" => {
                let is_next = |group: &u8| self.move_rules().any(|rule| rule.sequel.next == *group);
                let group = (1..).zip(&self.groups).find(|(_, name)| *name == value);
                let group = group.map(|(group, _)| group).filter(is_next);
                at.due = group.ok_or_else(|| wrong("a name that a move has as its next"))?;
            }
            "swap=" => {
                let stage = STAGES.iter().find(|stage| stage.0 == value);
                at.stage = stage.ok_or_else(|| wrong("coming, open or made"))?.1;
            }
            _ => {
                let clock = if key == "moves=" { MOVES } else { QUIET };
                let count: u16 = value.parse().map_err(|_| wrong("a number"))?;
                at.clocks[clock] = count.min(layout.clocks[clock]);
            }
        }
        Ok(())
    }

    /// Refuses a position that a key can't hold.
    fn check(&self, at: &Position<M>) -> Result<(), BadInput> {
        let is_pits = self.board.shape == Shape::Pits;
        let end = if is_pits { STORE + 1 } else { STORE };
        let (found, most) = (at.material(end), self.start.material(end));
        if (is_pits || self.captives != Captives::Gone) && found > most {
            refuse!(
                "it has {found} {}, but the game has {most}",
                if is_pits { "seeds" } else { "pieces" }
            );
        }
        for (player, &(heap, most)) in
            self.layout.heaps.iter().flat_map(|h| PLAYERS.map(|p| (p, h)))
        {
            if at.heaps[player as usize][heap] > most {
                refuse!("{player}'s reserve is larger than at the start");
            }
        }
        Ok(())
    }

    /// Refuses a position whose parts disagree about the turn.
    fn check_turn(&self, at: &Position<M>) -> Result<(), BadInput> {
        let can_chain = at.ending == Ending::None && self.side(at, at.turn).chains != Chains::None;
        if at.chain != NOWHERE && !(can_chain && self.can_go_on(at)) {
            refuse!("the piece on {} can't go on capturing", self.board.name(at.chain));
        }
        match (at.stage, at.turn) {
            (Stage::Coming, Player::Second) => refuse!("swap=coming is for X's first turn"),
            (Stage::Open, Player::First) => refuse!("swap=open is for O's first turn"),
            (Stage::Swapped, _) if self.mirror.is_some() => {
                refuse!("a swap leaves no trace in this game; leave out swap=made")
            }
            _ => Ok(()),
        }
    }
}
