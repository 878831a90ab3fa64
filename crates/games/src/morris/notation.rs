//! Morris as text.

use zermelo_core::{BadInput, Diagram, Game, Notation, Player, quoted, refuse};

use super::board::{Points, singles};
use super::{FEWEST, MorrisRules, Move, Position};

impl MorrisRules {
    fn name(&self, point: Points) -> String {
        let (column, row) = self.board.square(point.trailing_zeros());
        format!("{}{}", char::from(b'a' + column as u8), self.board.side() - row)
    }

    fn point_at(&self, column: u32, row: u32) -> Option<Points> {
        (0..self.board.points).find(|&p| self.board.square(p) == (column, row)).map(|p| 1 << p)
    }

    /// The row and column of both ends of each step.
    fn edges(&self) -> Vec<[(usize, usize); 2]> {
        let pairs = (0..self.board.points).flat_map(|a| (0..a).map(move |b| [a, b]));
        let cell = |(column, row): (u32, u32)| (row as usize, column as usize);
        let joined = pairs.filter(|[a, b]| self.board.edges(1 << a, 1 << b) != 0);
        joined.map(|ends| ends.map(|point| cell(self.board.square(point)))).collect()
    }

    /// The points of a row, from the left.
    fn row(&self, row: u32) -> impl Iterator<Item = Points> {
        (0..self.board.side()).filter_map(move |column| self.point_at(column, row))
    }

    /// The points that `text` names, which may have a hyphen between them.
    fn read_points(&self, text: &str) -> Result<Vec<Points>, BadInput> {
        let letters: Vec<char> = text.chars().filter(|letter| !"-–".contains(*letter)).collect();
        let point = |pair: &[char]| {
            let name: String = pair.iter().collect();
            singles(self.board.all).find(|&point| self.name(point) == name).ok_or_else(|| {
                BadInput::new(format!("{} is not a point of the board, such as a1", quoted(&name)))
            })
        };
        letters.chunks(2).map(point).collect()
    }

    fn read_step(&self, position: &Position, text: &str) -> Result<Points, BadInput> {
        let (turn, mine) = (position.turn, position.stones[0]);
        let (from, to) = match (&self.read_points(text)?[..], position.hands[0] > 0) {
            (&[to], true) => (0, to),
            (&[from, to], false) => (from, to),
            (_, true) => refuse!("{turn} has a stone to place; write one point, such as a1"),
            (_, false) => refuse!("{turn} has placed every stone; write a step, from-to"),
        };
        if from & !mine != 0 {
            refuse!("{turn} has no stone on {}", self.name(from));
        } else if to & self.empty(position) == 0 {
            refuse!("{} is taken", self.name(to));
        } else if from != 0 && !self.flies(position.men(0)) && self.board.edges(from, to) == 0 {
            refuse!("{} is not next to {}", self.name(to), self.name(from));
        }
        Ok(from | to)
    }

    /// X's stones and O's. A drawing of the board may have its lines and holes left in.
    fn read_rows(&self, text: &str) -> Result<[Points; 2], BadInput> {
        let (rows, mut stones) = (text.split('/').collect::<Vec<_>>(), [0; 2]);
        if rows.len() != self.board.side() as usize {
            refuse!("it has {} rows, but the board has {}", rows.len(), self.board.side());
        }
        for (row, text) in (0..).zip(rows) {
            let letters: Vec<char> = text.chars().filter(|c| !"#-|".contains(*c)).collect();
            let (found, wanted) = (letters.len(), self.row(row).count());
            if found != wanted {
                refuse!("row {} from the top has {found} points, not {wanted}", row + 1);
            }
            for (point, letter) in self.row(row).zip(letters) {
                match letter {
                    'X' | 'x' => stones[0] |= point,
                    'O' | 'o' => stones[1] |= point,
                    '.' => {}
                    _ => refuse!("{} holds {letter:?}; write X, O or .", self.name(point)),
                }
            }
        }
        Ok(stones)
    }

    fn check(&self, position: &Position) -> Result<(), BadInput> {
        let (first, turn) = (position.as_first(), position.turn);
        for (side, player) in [Player::First, Player::Second].into_iter().enumerate() {
            if first.men(side) > self.men {
                refuse!("{player} has {} stones, but there are {}", first.men(side), self.men);
            }
        }
        let [x, o] = first.hands;
        if o != 0 && o != x + turn as u8 || o == 0 && x != 0 {
            refuse!("X places first, so {turn} can't be to move with {x},{o} in hand");
        } else if position.men(1) < FEWEST {
            refuse!(
                "{} has under three stones, so play has ended; if some are in hand, add them, as in \"X 8,8\"",
                !turn
            );
        } else if self.mill_wins() && self.board.mills(position.stones[0]) != 0 {
            refuse!("{turn} has a mill, but is to move");
        } else if self.mill_wins() && position.men(0) < FEWEST {
            refuse!(
                "{turn} has under three stones; if some are in hand, add them, as in \"O 2,3\""
            );
        }
        Ok(())
    }

    /// What a square that is no point shows: the line through it, if there is one.
    fn line_through(&self, column: u32, row: u32) -> char {
        let [across, down] = [column, row].map(|at| at.abs_diff(self.board.rings));
        match across.cmp(&down) {
            std::cmp::Ordering::Less => '-',
            std::cmp::Ordering::Equal => ' ',
            std::cmp::Ordering::Greater => '|',
        }
    }
}

impl Notation for MorrisRules {
    fn write_move(&self, position: &Position, Move { changed, taken }: Move) -> String {
        let (from, to) = (changed & position.stones[0], changed & !position.stones[0]);
        let from = singles(from).map(|from| self.name(from) + "-");
        let taken = singles(taken).map(|taken| format!("x{}", self.name(taken)));
        from.chain([self.name(to)]).chain(taken).collect()
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<Move, BadInput> {
        let word = word.to_lowercase();
        let (step, taken) =
            word.split_once(['x', '×']).map_or((&*word, None), |(a, b)| (a, Some(b)));
        let changed = self.read_step(position, step)?;
        let prey = self.prey(position, changed);
        let Some(taken) = taken else {
            if let Some(example) = singles(prey).next() {
                let example = self.write_move(position, Move { changed, taken: example });
                refuse!("it makes a mill; name the stone to take, as in {example}");
            }
            return Ok(Move { changed, taken: 0 });
        };
        match self.read_points(taken)?[..] {
            _ if self.mill_wins() => refuse!("with three men nothing is taken: a mill wins"),
            _ if prey == 0 => refuse!("it makes no mill, so it takes nothing"),
            [taken] if taken & prey != 0 => Ok(Move { changed, taken }),
            [taken] if taken & position.stones[1] != 0 => {
                refuse!("{} is in a mill, and other stones are not", self.name(taken))
            }
            [taken] => refuse!("{} has no stone on {}", !position.turn, self.name(taken)),
            _ => refuse!("a mill takes one stone"),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        let Position { stones: [x, o], hands, .. } = position.as_first();
        let letter =
            |point| [(x, 'X'), (o, 'O')].iter().find(|s| s.0 & point != 0).map_or('.', |s| s.1);
        let rows: Vec<String> =
            (0..self.board.side()).map(|row| self.row(row).map(letter).collect()).collect();
        let hands =
            if hands == [0; 2] { String::new() } else { format!(" {},{}", hands[0], hands[1]) };
        format!("{} {}{hands}", rows.join("/"), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).peekable();
        let stones = self.read_rows(words.next().unwrap_or_default())?;
        let named = words.next_if(|word| ["X", "O", "x", "o"].contains(word));
        let hand = |word: &str| match word.parse() {
            Ok(hand @ 0..=9) => Ok(hand),
            _ => refuse!("{} is neither X, O nor a number of stones in hand", quoted(word)),
        };
        let hands = match words.map(hand).collect::<Result<Vec<u8>, BadInput>>()?[..] {
            // With three men nothing is taken, so the board tells.
            [] if self.mill_wins() => stones.map(|set| 3u32.saturating_sub(set.count_ones()) as u8),
            [] => [0; 2],
            [x, o] => [x, o],
            _ => refuse!("give two numbers of stones in hand, X's and O's"),
        };
        let first = Position { stones, hands, turn: Player::First };
        let is_second = named.map_or(hands[1] > hands[0], |word| word.eq_ignore_ascii_case("O"));
        let position = if is_second { first.handed_over() } else { first };
        self.check(&position).map(|()| position)
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        let (side, Position { stones: [x, o], hands, .. }) =
            (self.board.side(), position.as_first());
        let mut diagram = Diagram {
            column_names: ('a'..).take(side as usize).map(String::from).collect(),
            row_names: (1..=side).rev().map(|row| row.to_string()).collect(),
            caption: (hands != [0; 2] && self.score(position).is_none())
                .then(|| format!("In hand: X {}, O {}", hands[0], hands[1])),
            lines: self.edges(),
            ..Diagram::default()
        };
        for row in 0..side {
            let cell = |column| {
                let point = self.point_at(column, row).unwrap_or_else(|| {
                    let mark = self.line_through(column, row);
                    diagram.marks.push((row as usize, column as usize, mark));
                    0
                });
                [(x, Player::First), (o, Player::Second)]
                    .iter()
                    .find(|s| s.0 & point != 0)
                    .map(|s| s.1)
            };
            let cells = (0..side).map(cell).collect();
            diagram.rows.push(cells);
        }
        Some(diagram)
    }
}
