//! The examples that no other program here plays, against plain programs written from their rules.

use std::collections::BTreeMap;

use fastrand::Rng;
use zermelo_core::{Game, Notation};

use crate::games::example;
use crate::names;

/// A column and a row, from 0 at `a1`.
type Spot = (i32, i32);

const ROOK: [Spot; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const BISHOP: [Spot; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// X's pieces are capitals, and O's are small letters.
#[derive(Clone)]
struct State {
    /// Every cell, with its pieces from the bottom up.
    board: BTreeMap<Spot, String>,
    /// The pieces off the board.
    hands: String,
    plies: usize,
}

/// The moves with what they lead to, or else X's score.
type Moves = Result<Vec<(String, State)>, i64>;
type Rules = fn(&State) -> Moves;

fn name((column, row): Spot) -> String {
    format!("{}{}", char::from(b'a' + column as u8), row + 1)
}

fn go(from: Spot, way: Spot, steps: i32) -> Spot {
    (from.0 + steps * way.0, from.1 + steps * way.1)
}

impl State {
    fn new(rows: &str, hands: &str) -> State {
        let cells = (0..).zip(rows.rsplit('/')).flat_map(|(row, cells)| {
            (0..).zip(cells.chars()).map(move |(n, it)| ((n, row), it.to_string().replace('.', "")))
        });
        State { board: cells.collect(), hands: hands.into(), plies: 0 }
    }

    /// The top piece, `.` for none, or `#` off the board.
    fn top(&self, at: Spot) -> char {
        self.board.get(&at).map_or('#', |stack| stack.chars().last().unwrap_or('.'))
    }

    fn spots(&self, test: impl Fn(char) -> bool) -> Vec<Spot> {
        self.board.keys().copied().filter(|&at| test(self.top(at))).collect()
    }

    /// 1 if X is to move, or else −1.
    fn mover(&self) -> i64 {
        [1, -1][self.plies % 2]
    }

    /// 1 for a piece of the mover's, −1 for the opponent's, and otherwise 0.
    fn side(&self, piece: char) -> i64 {
        self.mover() * (i64::from(piece.is_uppercase()) - i64::from(piece.is_lowercase()))
    }

    fn next(&self) -> State {
        State { plies: self.plies + 1, ..self.clone() }
    }

    fn lift(&mut self, at: Spot) -> Option<char> {
        self.board.get_mut(&at)?.pop()
    }

    fn put(&mut self, at: Spot, piece: char) {
        self.board.get_mut(&at).unwrap().push(piece);
    }

    fn placed(&self, at: Spot, piece: char) -> State {
        let mut next = State { hands: self.hands.replacen(piece, "", 1), ..self.next() };
        next.put(at, piece);
        next
    }

    fn moved(&self, from: Spot, to: Spot, taken: &[Spot]) -> (String, State) {
        let mut next = self.next();
        for &at in taken {
            next.lift(at);
        }
        next.lift(from);
        next.put(to, self.top(from));
        ([name(from), name(to)].join(if taken.is_empty() { "-" } else { "x" }), next)
    }

    fn has_line(&self, length: i32, test: impl Fn(char) -> bool) -> bool {
        let is_line = |at, way| (0..length).all(|n| test(self.top(go(at, way, n))));
        self.board.keys().any(|&at| ROOK.iter().chain(&BISHOP).any(|&way| is_line(at, way)))
    }

    fn unless_stuck(&self, moves: Vec<(String, State)>) -> Moves {
        if moves.is_empty() { Err(-self.mover()) } else { Ok(moves) }
    }
}

fn bagh_chal(state: &State) -> Moves {
    if state.spots(|it| it == 'G').len() + state.hands.len() <= 15 {
        return Err(-1);
    } else if state.mover() == 1 && !state.hands.is_empty() {
        let empty = state.spots(|it| it == '.').into_iter();
        return Ok(empty.map(|at| (name(at), state.placed(at, 'G'))).collect());
    }
    let mut moves = Vec::new();
    for from in state.spots(|it| state.side(it) == 1) {
        for &way in ROOK.iter().chain(BISHOP.iter().filter(|_| (from.0 + from.1) % 2 == 0)) {
            let [near, far] = [1, 2].map(|n| go(from, way, n));
            match [from, near, far].map(|at| state.top(at)) {
                [_, '.', _] => moves.push(state.moved(from, near, &[])),
                ['t', 'G', '.'] => moves.push(state.moved(from, far, &[near])),
                _ => {}
            }
        }
    }
    state.unless_stuck(moves)
}

fn brandubh(state: &State) -> Moves {
    let (throne, is_corner) = ((3, 3), |at: Spot| at.0 % 6 == 0 && at.1 % 6 == 0);
    match state.spots(|it| it == 'k')[..] {
        [] => return Err(1),
        [king] if is_corner(king) => return Err(-1),
        _ => {}
    }
    let mut moves = Vec::new();
    for (from, way) in
        state.spots(|it| state.side(it) == 1).into_iter().flat_map(|at| ROOK.map(|way| (at, way)))
    {
        let path = (1..).map(|n| go(from, way, n)).take_while(|&at| state.top(at) == '.');
        for to in path.filter(|&to| state.top(from) == 'k' || !is_corner(to) && to != throne) {
            let (name, mut next) = state.moved(from, to, &[]);
            for way in ROOK {
                let (prey, piece) = (go(to, way, 1), next.top(go(to, way, 1)));
                let is_hostile = |at| match next.top(at) {
                    '.' => is_corner(at) || at == throne,
                    other => state.side(other) == 1,
                };
                let is_taken = match piece == 'k' && (prey.0 - 3).abs() + (prey.1 - 3).abs() <= 1 {
                    true => ROOK.iter().all(|&way| is_hostile(go(prey, way, 1))),
                    false => is_hostile(go(to, way, 2)),
                };
                if state.side(piece) == -1 && is_taken {
                    next.lift(prey);
                }
            }
            moves.push((name, next));
        }
    }
    state.unless_stuck(moves)
}

fn dobutsu(state: &State) -> Moves {
    let (ahead, far) = if state.mover() == 1 { (1, 3) } else { (-1, 0) };
    let own = |it: char| if ahead == 1 { it.to_ascii_uppercase() } else { it.to_ascii_lowercase() };
    match state.spots(|it| it == own('l'))[..] {
        [] => return Err(-state.mover()),
        [lion] if lion.1 == far => return Err(state.mover()),
        _ => {}
    }
    let mut moves = Vec::new();
    for at in state.spots(|it| it == '.') {
        let held = "CGE".chars().filter(|&it| state.hands.contains(own(it)));
        moves.extend(held.map(|it| (format!("{it}@{}", name(at)), state.placed(at, own(it)))));
    }
    for from in state.spots(|it| state.side(it) == 1) {
        let kind = state.top(from).to_ascii_uppercase();
        for &way in ROOK.iter().chain(&BISHOP) {
            let (to, is_straight) = (go(from, way, 1), way.0 * way.1 == 0);
            let can = match kind {
                'C' => way == (0, ahead),
                'G' => is_straight,
                'E' => !is_straight,
                'H' => is_straight || way.1 == ahead,
                _ => true,
            };
            let prey = state.top(to);
            if can && (prey == '.' || state.side(prey) == -1) {
                let (name, mut next) = state.moved(from, to, &[to][..usize::from(prey != '.')]);
                next.hands.push(own(if "Hh".contains(prey) { 'c' } else { prey }));
                if kind == 'C' && to.1 == far {
                    next.board.insert(to, own('h').into());
                }
                moves.push((name, next));
            }
        }
    }
    state.unless_stuck(moves)
}

fn gobblers(state: &State) -> Moves {
    if let Some(side) =
        [1, -1].into_iter().find(|&side| state.has_line(3, |it| state.side(it) == side))
    {
        return Err(side * state.mover());
    }
    let size = |piece: char| ".SML".find(piece.to_ascii_uppercase());
    let room = |piece| state.spots(|it| size(it) < size(piece)).into_iter();
    let mut moves = Vec::new();
    for piece in "SMLsml".chars().filter(|&it| state.side(it) == 1 && state.hands.contains(it)) {
        let letter = piece.to_ascii_uppercase();
        moves.extend(
            room(piece).map(|at| (format!("{letter}@{}", name(at)), state.placed(at, piece))),
        );
    }
    for from in state.spots(|it| state.side(it) == 1) {
        moves.extend(room(state.top(from)).map(|to| state.moved(from, to, &[])));
    }
    Ok(moves)
}

fn konane(state: &State) -> Moves {
    let openings = match state.spots(|it| it == '.')[..] {
        [] => vec![(0, 0), (2, 2), (3, 3), (5, 5)],
        [hole] => {
            ROOK.iter().map(|&way| go(hole, way, 1)).filter(|&at| state.top(at) == 'o').collect()
        }
        _ => Vec::new(),
    };
    let mut moves = Vec::new();
    for at in openings {
        let mut next = state.next();
        next.lift(at);
        moves.push((format!("x{}", name(at)), next));
    }
    for from in state.spots(|it| state.side(it) == 1 && state.plies > 1) {
        for way in ROOK {
            let (mut at, mut taken) = (from, Vec::new());
            while state.side(state.top(go(at, way, 1))) == -1 && state.top(go(at, way, 2)) == '.' {
                taken.push(go(at, way, 1));
                at = go(at, way, 2);
                moves.push(state.moved(from, at, &taken));
            }
        }
    }
    state.unless_stuck(moves)
}

fn order_and_chaos(state: &State) -> Moves {
    let empty = state.spots(|it| it == '.');
    let place =
        |&at: &Spot| ['R', 'B'].map(|it| (format!("{it}@{}", name(at)), state.placed(at, it)));
    match "RB".chars().any(|colour| state.has_line(5, |it| it == colour)) {
        true => Err(1),
        false if empty.is_empty() => Err(-1),
        false => Ok(empty.iter().flat_map(place).collect()),
    }
}

/// The piece that has been given is the last in the hands.
fn quarto(state: &State) -> Moves {
    let traits = [["big", "small"], ["black", "white"], ["round", "square"], ["solid", "hollow"]];
    let words =
        |piece: char| [0, 1, 2, 3].map(|n| traits[n][usize::from((piece as u8 - b'A') >> n & 1)]);
    let is_won = |state: &State| {
        let has_line =
            |word| state.has_line(4, |it| it.is_alphabetic() && words(it).contains(word));
        traits.as_flattened().iter().any(has_line)
    };
    let gifts = |before: &str, state: State| -> Vec<_> {
        let give = |piece| State {
            hands: format!("{}{piece}", state.hands.replace(piece, "")),
            ..state.clone()
        };
        state
            .hands
            .chars()
            .map(|it| (format!("{before}{}", words(it).join("-")), give(it)))
            .collect()
    };
    let place = |at| match state.placed(at, state.hands.chars().last().unwrap()) {
        next if is_won(&next) || next.hands.is_empty() => vec![(name(at), next)],
        next => gifts(&format!("{}/", name(at)), next),
    };
    match state.plies {
        0 => Ok(gifts("", state.next())),
        _ if is_won(state) => Err(-state.mover()),
        17 => Err(0),
        _ => Ok(state.spots(|it| it == '.').into_iter().flat_map(place).collect()),
    }
}

#[test]
fn the_examples_have_the_moves_and_results_of_plain_programs() {
    let tafl = "...X.../...X.../...o.../XXokoXX/...o.../...X.../...X...";
    let games: [(_, Rules, _); 7] = [
        ("bagh-chal", bagh_chal, State::new("t...t/...../...../...../t...t", &"G".repeat(20))),
        ("brandubh", brandubh, State::new(tafl, "")),
        ("dobutsu", dobutsu, State::new("gle/.c./.C./ELG", "")),
        ("gobblet-gobblers", gobblers, State::new(".../.../...", "SSMMLLssmmll")),
        ("konane:6", konane, State::new(&["oXoXoX/XoXoXo"; 3].join("/"), "")),
        ("order-and-chaos", order_and_chaos, State::new(&["......"; 6].join("/"), "")),
        ("quarto", quarto, State::new("..../..../..../....", "ABCDEFGHIJKLMNOP")),
    ];
    for (file, rules, start) in games {
        let (game, mut random) = (example(file), Rng::with_seed(1));
        for _ in 0..12 {
            let (mut at, mut state) = (game.start(), start.clone());
            while state.plies < 300 {
                let (found, context) = (rules(&state), game.write_position(&at));
                assert_eq!(game.score(&at), found.as_ref().err().copied(), "{file}: {context}");
                let Ok(mut moves) = found else { break };
                let mut ours = names(&game, &at);
                ours.sort();
                moves.sort_by(|a, b| a.0.cmp(&b.0));
                assert_eq!(
                    ours,
                    Vec::from_iter(moves.iter().map(|it| &*it.0)),
                    "{file}: {context}"
                );
                let (name, next) = moves.swap_remove(random.usize(..moves.len()));
                (at, state) = (game.play_list(at, &name).unwrap(), next);
            }
        }
    }
}
