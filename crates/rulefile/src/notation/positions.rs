//! Positions as text: the rows or pits, who moves, and then what the board doesn't show, as in
//! `X../.O./... X reserve=3/3 moves=2`.

use zermelo_core::{BadInput, Player, quoted, refuse};

use crate::board::{Cell, Shape, bit};
use crate::position::{Ending, MOVES, NOWHERE, PLAYERS, Position, QUIET, STORE, Stage};
use crate::rules::{Captives, Chains, RuleGame};

const STAGES: [(&str, Stage); 3] =
    [("coming", Stage::Coming), ("open", Stage::Open), ("made", Stage::Swapped)];

const CLOCKS: [(&str, usize); 2] = [("moves", MOVES), ("quiet", QUIET)];

/// Some of each player's heaps, as in `1,0/2,2`.
fn write_heaps(at: &Position, heaps: &[usize]) -> [String; 2] {
    at.heaps.map(|all| heaps.iter().map(|&n| all[n].to_string()).collect::<Vec<_>>().join(","))
}

fn read_heaps(at: &mut Position, heaps: &[usize], text: &str) -> Result<(), BadInput> {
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

impl RuleGame {
    /// The heaps that are reserves, or pits.
    pub(super) fn stocks(&self) -> Vec<usize> {
        self.layout.heaps.iter().map(|kept| kept.0).filter(|&heap| heap != STORE).collect()
    }

    pub(super) fn letter(&self, at: &Position, cell: Cell) -> char {
        let letters = self.kinds[usize::from(at.kind_at(cell))].letters;
        at.owner(cell).map_or('.', |owner| letters[owner as usize])
    }

    /// What a letter stands for: nothing, or an owner and a kind.
    pub(super) fn read_cell(&self, letter: char) -> Option<Option<(Player, u8)>> {
        let letter = if "xo".contains(letter) { letter.to_ascii_uppercase() } else { letter };
        let mut pieces = (0..).zip(&self.kinds).flat_map(|kind| PLAYERS.map(|owner| (owner, kind)));
        let piece = pieces.find(|(owner, (_, kind))| kind.letters[*owner as usize] == letter);
        piece.map(|(owner, (kind, _))| Some((owner, kind))).or((letter == '.').then_some(None))
    }

    pub(super) fn position_text(&self, at: &Position) -> String {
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
            let letter = |spot| board.cell_at(spot).map_or('#', |cell| self.letter(at, cell));
            let row = |row| board.columns(row).map(|column| letter((column, row))).collect();
            words[0] = (0..board.height as i32).map(row).collect::<Vec<String>>().join("/");
            if !stocks.is_empty() {
                words.push(format!("reserve={}", write_heaps(at, &stocks).join("/")));
            }
            words.extend(stores.map(|stores| format!("captured={}", stores.join("/"))));
        }
        if at.chain != NOWHERE {
            words.push(format!("chain={}", board.name(at.chain)));
        }
        for (name, clock) in CLOCKS.into_iter().filter(|&(_, n)| self.layout.clocks[n] > 0) {
            words.push(format!("{name}={}", at.clocks[clock]));
        }
        let stage = STAGES.iter().find(|stage| stage.1 == at.stage);
        words.extend(stage.map(|stage| format!("swap={}", stage.0)));
        words.join(" ")
    }

    /// Reads a position. Unless `in_turn`, the players need not have alternated.
    pub(super) fn position_from(&self, text: &str, in_turn: bool) -> Result<Position, BadInput> {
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
        words.try_for_each(|word| self.read_extra(&mut at, word))?;
        at.ending = self.ending(None, &at, !at.turn);
        self.check(&at).map(|()| at)
    }

    fn read_rows(&self, at: &mut Position, text: &str) -> Result<(), BadInput> {
        let (board, rows) = (&self.board, text.split('/').collect::<Vec<_>>());
        if rows.len() != board.height {
            let (wanted, found) = (board.height, rows.len());
            refuse!("the board needs {wanted} rows joined by \"/\", but it has {found}");
        }
        for (row, text) in (0..).zip(rows) {
            let cells: Vec<Cell> = board.cells().filter(|&c| board.spot(c).1 == row).collect();
            let letters: Vec<char> = text.chars().filter(|&letter| letter != '#').collect();
            if letters.len() != cells.len() {
                let (found, wanted) = (letters.len(), cells.len());
                refuse!("row {} from the top has {found} cells, not {wanted}", row + 1);
            }
            for (cell, letter) in cells.into_iter().zip(letters) {
                let Some(piece) = self.read_cell(letter) else {
                    let all = self.kinds.iter().flat_map(|kind| kind.letters);
                    let all: String = all.map(|letter| format!("{letter}, ")).collect();
                    refuse!("{} holds {letter:?}; write one of {all}or \".\"", board.name(cell));
                };
                piece.into_iter().for_each(|(owner, kind)| at.put(owner, kind, bit(cell)));
            }
        }
        Ok(())
    }

    /// Takes each reserve to hold what it would if nothing had been captured.
    fn guess_reserves(&self, at: &mut Position) {
        for (side, kind) in self.stocks().into_iter().flat_map(|kind| [(0, kind), (1, kind)]) {
            let count =
                |at: &Position| (at.pieces[side] & at.of_kinds(1 << kind)).count_ones() as u8;
            let placed = count(at).saturating_sub(count(&self.start));
            at.heaps[side][kind] = self.start.heaps[side][kind].saturating_sub(placed);
        }
    }

    fn turn_by_counts(&self, at: &Position) -> Result<Player, BadInput> {
        let [first, second] = at.pieces.map(u128::count_ones);
        if first == second + 1 && self.start.occupied() == 0 {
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
    fn read_extra(&self, at: &mut Position, word: &str) -> Result<(), BadInput> {
        let (layout, has_cells) = (&self.layout, self.board.shape != Shape::Pits);
        let keys = [
            ("reserve=", has_cells && !self.stocks().is_empty()),
            ("captured=", has_cells && layout.keeps(STORE)),
            ("chain=", has_cells && layout.chains),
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
            "chain=" => {
                let cell = self.board.spot_named(value).and_then(|spot| self.board.cell_at(spot));
                let cell = cell.filter(|&cell| at.owner(cell) == Some(at.turn));
                at.chain = cell.ok_or_else(|| wrong("the cell of a piece of the mover's"))?;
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

    /// Refuses a position that a key can't hold, or whose parts disagree.
    fn check(&self, at: &Position) -> Result<(), BadInput> {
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
