//! A game as GTP sees it: either colour may move at any time, the size and the komi may change, and
//! Go goes on after two passes. Black is X.

use std::cmp::Ordering;

use zermelo_engine::{Error, Exact, Game, Player, Score, Setup, Solution};

use crate::text::{counted, letters};

pub struct Board {
    pub game: Game,
    /// The position before each move, and the present one.
    history: Vec<Setup>,
    /// The stones after each move.
    boards: Vec<String>,
    /// Whether the first move is a handicap, which can't be taken back.
    has_handicap: bool,
    /// The part of the komi that the rules, which count whole points, leave out: from 0 up to 1.
    komi_fraction: f64,
}

/// The parts of a name such as `go:9x9,komi=0`.
fn split_name(game: &Game) -> (&str, &str, &str) {
    let name = game.name();
    let (head, settings) = name.split_at(name.find(',').unwrap_or(name.len()));
    let (family, size) = head.split_once(':').unwrap_or((head, ""));
    (family, size, settings)
}

fn points(score: Score) -> f64 {
    Exact::from(score).to_f64()
}

impl Board {
    pub fn new(game: Game) -> Board {
        let history = vec![Setup::start()];
        Board { game, history, boards: Vec::new(), has_handicap: false, komi_fraction: 0.0 }
    }

    pub fn is_go(&self) -> bool {
        split_name(&self.game).0 == "go"
    }

    pub fn setup(&self) -> &Setup {
        &self.history[self.history.len() - 1]
    }

    pub fn clear(&mut self) {
        self.history.truncate(1);
        self.boards.clear();
        self.has_handicap = false;
    }

    pub fn undo(&mut self) -> bool {
        self.boards.len() > usize::from(self.has_handicap)
            && self.boards.pop().and_then(|_| self.history.pop()).is_some()
    }

    /// Empties the board, and gives it another size.
    pub fn resize(&mut self, width: usize, height: usize) -> Result<(), Error> {
        let ((family, _, settings), game) = (split_name(&self.game), &self.game);
        let size = if width == height { width.to_string() } else { format!("{width}x{height}") };
        let resized = match &game.identity.source {
            Some(text) if family == "rules" => {
                Game::from_rules_with(&**text, &format!("{size}{settings}"))
            }
            Some(_) => Err(Error::bad_input("only a rule file takes a size")),
            None => Game::new(&format!("{family}:{size}{settings}")),
        };
        match resized {
            Ok(resized) if resized.name() != game.name() => self.game = resized,
            Ok(_) => {}
            // A game of one size takes none in its name.
            Err(error) => {
                let rows = game.rules.board(&game.rules().start_key()).unwrap_or_default().rows;
                if rows.first().map(|row| (row.len(), rows.len())) != Some((width, height)) {
                    return Err(error);
                }
            }
        }
        self.clear();
        Ok(())
    }

    /// Sets the komi of Go. Other games have none.
    pub fn set_komi(&mut self, komi: f64) -> Result<(), Error> {
        if self.is_go() {
            // No board has as many points as the bound, so it changes no result.
            let whole = komi.floor().clamp(-1000.0, 1000.0);
            let change = |part: &str| match part.starts_with("komi=") {
                true => format!("komi={}", whole as i32),
                false => part.to_owned(),
            };
            let name = self.game.name().split(',').map(change).collect::<Vec<_>>().join(",");
            if name != self.game.name() {
                self.game = Game::new(&name)?;
            }
            self.komi_fraction = komi - whole;
        }
        Ok(())
    }

    /// The present board with `colour` to move.
    pub fn facing(&self, colour: Player) -> Result<Setup, Error> {
        let (rules, key) = (self.game.rules(), self.game.key_at(self.setup())?);
        let (node, text) = (rules.node(&key), rules.position_text(&key));
        let (is_turn, is_over) = (Player::of(node.turn) == colour, node.score.is_some());
        let (words, side) = (text.split(' ').collect::<Vec<_>>(), letters(colour).0);
        let turned = if is_turn && !is_over || is_over && !self.is_go() {
            return Ok(self.setup().clone());
        } else if self.is_go() {
            format!("{} {side}{}", words[0], if is_over { " passes=1" } else { "" })
        } else if let Some(other) = rules.other_turn_key(&key) {
            rules.position_text(&other)
        } else if let [rows, "X" | "O"] = words[..] {
            format!("{rows} {side}")
        } else {
            return Err(Error::bad_input("it is the other player's turn"));
        };
        let turned = Setup::position(turned);
        match self.game.key_at(&turned) {
            Err(_) if !is_turn && !self.is_go() => {
                Err(Error::bad_input("it is the other player's turn"))
            }
            _ => Ok(turned),
        }
    }

    pub fn play(&mut self, colour: Player, vertex: &str) -> Result<(), Error> {
        let setup = self.facing(colour)?;
        let key = self.game.key_at(&setup)?;
        let after = if self.game.rules().node(&key).score.is_some() && vertex == "pass" {
            setup
        } else {
            match &self.game.rules.replay(&key, vertex).map_err(Error::refused)?.1[..] {
                // A move out of turn is played on a position that has lost its history.
                [name] if self.game.rules().depends_on_history() && self.repeats(&setup, name) => {
                    return Err(Error::bad_input(format!("superko forbids {name}")));
                }
                [name] => setup.play(name),
                _ => return Err(Error::bad_input(format!("{vertex:?} is not one legal move"))),
            }
        };
        self.boards.push(self.stones(&after)?);
        self.history.push(after);
        Ok(())
    }

    fn stones(&self, setup: &Setup) -> Result<String, Error> {
        let text = self.game.rules().position_text(&self.game.key_at(setup)?);
        Ok(text.split(' ').next().unwrap_or_default().into())
    }

    /// Whether a move of Go brings back an earlier board. The rules may allow that, and two
    /// programs could then go round for ever.
    pub fn repeats(&self, setup: &Setup, name: &str) -> bool {
        let is_old = |stones| self.boards.contains(&stones);
        self.is_go() && name != "pass" && self.stones(&setup.clone().play(name)).is_ok_and(is_old)
    }

    /// Puts Black's stones on the empty board, as one move.
    pub fn set_handicap(&mut self, vertices: &[&str]) -> Result<(), Error> {
        let placed = vertices.iter().try_for_each(|vertex| self.play(Player::First, vertex));
        placed.inspect_err(|_| self.clear())?;
        self.history.drain(1..self.history.len() - 1);
        self.boards.drain(..self.boards.len() - 1);
        self.has_handicap = true;
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.history.len() == 1
    }

    /// A move as GTP's programs write it.
    pub fn vertex(&self, name: &str) -> String {
        if self.is_go() && name != "pass" { name.to_ascii_uppercase() } else { name.to_owned() }
    }

    /// Black's score, if the game is over. Go is counted as it stands.
    pub fn score(&self) -> Result<Option<f64>, Error> {
        let mut standing = self.game.standing(self.setup())?;
        if self.is_go() {
            let rows = self.stones(self.setup())?;
            standing = self.game.standing(&Setup::position(format!("{rows} X passes=2")))?;
        }
        let for_black = |score: Score| if standing.mover == Player::First { score } else { -score };
        Ok(standing.score.map(|score| points(for_black(score)) - self.komi_fraction))
    }

    /// Black's score as SGF writes a result: `B+2.5`, `W+` in a game with no margins, or `0`.
    pub fn result(&self, score: f64) -> String {
        let has_margin = self.is_go() || self.game.rules.has_margins();
        let margin = if has_margin { (score.abs() as f32).to_string() } else { String::new() };
        match score.partial_cmp(&0.0) {
            Some(Ordering::Greater) => format!("B+{margin}"),
            Some(Ordering::Less) => format!("W+{margin}"),
            _ => "0".into(),
        }
    }

    /// What a solution proves, in a sentence.
    pub fn claim(&self, solution: &Solution) -> String {
        let (verdict, is_black) = (&solution.verdict, solution.mover == Player::First);
        let (lower, upper) = (points(verdict.bounds.lower), points(verdict.bounds.upper));
        let (lower, upper) = if is_black { (lower, upper) } else { (-upper, -lower) };
        let plies = |plies: u32| format!(", in {}", counted(plies.into(), "ply", "plies"));
        let result = self.result(lower - self.komi_fraction);
        if verdict.exact && lower == 0.0 && self.komi_fraction != 0.0 && !solution.leaf {
            // Endless play scores the same as an ending that only the fraction decides.
            format!("Proved: {result}, or endless play.")
        } else if verdict.exact {
            format!("Proved: {result}{}.", verdict.distance.map(plies).unwrap_or_default())
        } else if lower > self.komi_fraction.max(0.0) {
            "Proved: Black wins. The margin is not proved.".into()
        } else if upper < self.komi_fraction.min(0.0) {
            "Proved: White wins. The margin is not proved.".into()
        } else {
            let estimate = verdict.estimate.unwrap_or_default() * if is_black { 1.0 } else { -1.0 };
            format!("Not proved. The estimate is {:+.2} for Black.", estimate - self.komi_fraction)
        }
    }
}
