//! Three, Five, Six and Nine Men's Morris, by the rules of R. Gasser, "Solving Nine Men's Morris"
//! (1996).
//!
//! The players place their stones in turn, and then step them along the lines. Three in a line is a
//! mill, and takes an enemy stone: one that is in no mill, if there is any. A player loses with two
//! stones left, or with no move. With three men a mill wins at once.

mod board;
mod notation;
mod ranks;
mod slices;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

use zermelo_core::{
    About, BadInput, EVALUATION_UNIT, Eval, Evaluator, Family, Game, GameVisitor, Knowledge,
    Parameters, Player, Score, Setting,
};

use crate::subsets::choose;
use board::{Board, Points, singles};

/// The family `morris`.
pub struct Morris;

impl Family for Morris {
    const ABOUT: About = About {
        name: "morris",
        summary: "Place your stones, then step them; three in a line take an enemy stone.",
        default_size: "9",
        sizes: "3, 5, 6 or 9 men",
        settings: &[Setting {
            key: "fly",
            default: "auto",
            meaning: "whether a player's last three stones move to any point; auto is true for 9 men",
        }],
        moves: "a1 to place, a1-a4 to step, and a1-a4xd7 to take, with a1 at the bottom left",
        positions: "each row's points from the top, the side to move, and X's and O's stones in \
                    hand, as in X../.../.../....../.../.../... O 8,9",
        scores: "1 for a win",
        samples: &[":3", ":3,fly=true", ":5", ":6,fly=true", ""],
    };

    fn settle(parameters: &mut Parameters) {
        parameters.replace("fly", "auto", if parameters.width == 9 { "true" } else { "false" });
    }

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match parameters.side(&Self::ABOUT)? {
            men @ (3 | 5 | 6 | 9) => {
                Ok(host.accept_sliced(MorrisRules::new(men, parameters.flag("fly")?)))
            }
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

/// A player with fewer stones has lost, and one with this many may fly.
const FEWEST: u32 = 3;

#[derive(Clone)]
struct MorrisRules {
    men: u32,
    fly: bool,
    board: Arc<Board>,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    /// The mover's stones, and the opponent's.
    stones: [Points; 2],
    /// Those still to be placed, likewise.
    hands: [u8; 2],
    turn: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Move {
    /// The points that the mover's stones enter or leave.
    changed: Points,
    taken: Points,
}

impl Position {
    #[inline(always)]
    fn handed_over(&self) -> Position {
        let ([mine, theirs], [my_hand, their_hand]) = (self.stones, self.hands);
        Position { stones: [theirs, mine], hands: [their_hand, my_hand], turn: !self.turn }
    }

    /// The same board with X's stones first.
    #[inline(always)]
    fn as_first(&self) -> Position {
        if self.turn == Player::First { *self } else { self.handed_over() }
    }

    #[inline(always)]
    fn men(&self, side: usize) -> u32 {
        self.stones[side].count_ones() + u32::from(self.hands[side])
    }

    #[inline(always)]
    fn both(&self) -> u64 {
        u64::from(self.stones[0]) | u64::from(self.stones[1]) << 24
    }

    #[inline(always)]
    fn with_both(&self, both: u64) -> Position {
        Position { stones: [both, both >> 24].map(|set| set as u32 & 0xff_ffff), ..*self }
    }
}

impl MorrisRules {
    fn new(men: u32, fly: bool) -> MorrisRules {
        MorrisRules { men, fly, board: Arc::new(Board::new(men.div_ceil(3))) }
    }

    #[inline(always)]
    fn mill_wins(&self) -> bool {
        self.men == FEWEST
    }

    #[inline(always)]
    fn flies(&self, stones: u32) -> bool {
        self.fly && stones == FEWEST
    }

    #[inline(always)]
    fn empty(&self, position: &Position) -> Points {
        self.board.all & !(position.stones[0] | position.stones[1])
    }

    /// Whether the mover has lost, by anything but having no move.
    #[inline(always)]
    fn is_beaten(&self, position: &Position) -> bool {
        position.men(0) < FEWEST || self.mill_wins() && self.board.mills(position.stones[1]) != 0
    }

    /// The stones of which a move must take one.
    #[inline(always)]
    fn prey(&self, position: &Position, changed: Points) -> Points {
        let [mine, theirs] = position.stones;
        let takes = !self.mill_wins() && self.board.has_mill_at(mine ^ changed, changed & !mine);
        if takes { self.board.takeable(theirs) } else { 0 }
    }

    /// How many mills one side could close with its next move, and how well it stands otherwise.
    #[inline(always)]
    fn prospects(&self, position: &Position, side: usize) -> (u32, i32) {
        let (board, stones, empty) = (&*self.board, position.stones[side], self.empty(position));
        let open = board.threats(stones) & empty;
        let mut closing = open;
        if position.hands[side] == 0 && !self.flies(position.men(side)) {
            closing = 0;
            board.each_step(stones, open, false, |changed| {
                let to = changed & open;
                closing |= if board.has_mill_at(stones ^ changed, to) { to } else { 0 };
            });
        }
        let lines = board.open_lines(stones, position.stones[1 - side]);
        let room = 6 * board.count_steps(stones, empty, false) + 5 * lines;
        let mills = 4 * board.mills(stones).count_ones();
        (closing.count_ones(), (130 * position.men(side) + room + mills) as i32)
    }
}

impl Game for MorrisRules {
    type Position = Position;
    type Move = Move;
    type Key = [u64; 1];

    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> Position {
        Position { stones: [0; 2], hands: [self.men as u8; 2], turn: Player::First }
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    #[inline(always)]
    fn moves<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if self.is_beaten(position) {
            return ControlFlow::Continue(());
        }
        let (mine, empty) = (position.stones[0], self.empty(position));
        let (mut changes, mut count) = ([0; 64], 0);
        let mut list = |changed| {
            changes[count % 64] = changed;
            count += 1;
        };
        if position.hands[0] > 0 {
            singles(empty).for_each(list);
        } else {
            self.board.each_step(mine, empty, self.flies(mine.count_ones()), &mut list);
        }
        for &changed in &changes[..count] {
            let mut prey = self.prey(position, changed);
            loop {
                let taken = prey & prey.wrapping_neg();
                visit(Move { changed, taken })?;
                prey ^= taken;
                if prey == 0 {
                    break;
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn play(&self, position: &Position, Move { changed, taken }: Move) -> Position {
        let Position { stones: [mine, theirs], hands, turn } = *position;
        let hands = [hands[1], hands[0].saturating_sub(1)];
        Position { stones: [theirs ^ taken, mine ^ changed], hands, turn: !turn }
    }

    #[inline(always)]
    fn score(&self, position: &Position) -> Option<Score> {
        let is_blocked = position.hands[0] == 0
            && !self.flies(position.men(0))
            && self.board.edges(position.stones[0], self.empty(position)) == 0;
        (is_blocked || self.is_beaten(position)).then(|| position.turn.view(-1))
    }

    /// The mover's stones in 24 bits and the opponent's, their hands in 4 each, and the turn.
    #[inline(always)]
    fn key(&self, position: &Position) -> [u64; 1] {
        let [mine, theirs] = position.hands.map(u64::from);
        [position.both() | mine << 48 | theirs << 52 | (position.turn as u64) << 56]
    }

    #[inline(always)]
    fn unpack(&self, &[key]: &[u64; 1]) -> Position {
        let turn = if key >> 56 == 0 { Player::First } else { Player::Second };
        let hands = [48, 52].map(|shift| (key >> shift & 15) as u8);
        Position { stones: [0; 2], hands, turn }.with_both(key)
    }

    fn rough_size(&self, position: &Position) -> Option<f64> {
        let (points, [most, other]) = (self.board.points, [0, 1].map(|side| position.men(side)));
        let boards = |(a, b)| (choose(points, a) * choose(points - a, b)) as f64;
        let counts = (FEWEST..=most).flat_map(|a| (FEWEST..=other).map(move |b| (a, b)));
        Some(2.0 * counts.map(boards).sum::<f64>())
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        (position.hands == [0; 2] && !self.is_beaten(position)).then(|| position.handed_over())
    }

    /// Hands keep step with the turn, so no side can be told to move out of turn.
    fn with_turn(&self, _position: &Position, _side: Player) -> Option<Position> {
        None
    }

    fn symmetries(&self) -> usize {
        self.board.symmetries()
    }

    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        position.with_both(self.board.image(position.both(), symmetry))
    }

    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        let (board, mut least) = (&*self.board, u64::MAX);
        for reflection in [0, 4, 8, 12] {
            let reflected = board.image(position.both(), reflection);
            for turn in 0..4 {
                least = least.min(board.image(reflected, turn));
            }
        }
        position.with_both(least)
    }
}

impl Evaluator for MorrisRules {
    fn has_evaluation(&self) -> bool {
        true
    }

    /// The mover can close a mill at once. The opponent needs two threats, since one can be met.
    #[inline(always)]
    fn evaluate(&self, position: &Position) -> Eval {
        let ((my_threats, mine), (their_threats, theirs)) =
            (self.prospects(position, 0), self.prospects(position, 1));
        let threats = match (my_threats, their_threats) {
            (0, 0) => 0,
            (0, 1) => -10,
            (0, _) => -120,
            (1, 0 | 1) => 120,
            (1, _) => 40,
            _ => 170,
        };
        Eval::new((mine - theirs + threats).clamp(1 - EVALUATION_UNIT, EVALUATION_UNIT - 1))
    }
}

impl Knowledge for MorrisRules {}
