//! A game record, and the position after any of its moves.

use std::sync::Arc;

use dashu_ratio::RBig;
use zermelo_core::{BadInput, refuse};

use crate::read::Node;
use crate::{Board, Colour, Point, Points, Rules};

/// What the user says of a position, which overrides every presumption.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Stones whose chains can't be captured.
    pub safe: Points,
    /// Stones whose chains are lost.
    pub dead: Points,
    /// Sets of points to be searched in full, each as one region.
    pub regions: Vec<Points>,
}

impl Marks {
    /// Every point that has one.
    pub fn points(&self) -> Points {
        self.safe | self.dead | self.regions.iter().copied().collect()
    }
}

/// All that the count of a board depends on.
#[derive(Clone, Debug)]
pub struct Position {
    /// The stones.
    pub board: Board,
    /// Whose turn it is.
    pub mover: Colour,
    /// The stones that each side has captured.
    pub prisoners: [i32; 2],
    /// The points given to White.
    pub komi: RBig,
    /// How the game is counted.
    pub rules: Rules,
    /// The handicap stones, or 0.
    pub handicap: u32,
    /// Where the mover may not retake a ko.
    pub ko: Option<Point>,
    /// What the user says of it.
    pub marks: Marks,
}

/// A stone played, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    /// Who plays.
    pub colour: Colour,
    /// None for a pass.
    pub point: Option<Point>,
}

/// One node of a record's main line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    /// As the file has it, for its place and for writing it again.
    pub node: Node,
    pub cleared: Points,
    pub added: [Points; 2],
    pub play: Option<Play>,
    pub mover: Option<Colour>,
    pub marks: Marks,
    /// Points marked to be searched in full: each connected part is a region.
    pub squares: Points,
    /// Points marked as each side's territory.
    pub territory: [Points; 2],
}

/// The main line of a game. A diagram is a record with no moves.
#[derive(Clone, Debug)]
pub struct Record {
    /// The position before the first node.
    pub start: Position,
    /// The result that the file gives, such as `B+2.5`, in points.
    pub result: Option<String>,
    /// Why the start's komi can't be trusted, if the file seems to give one that can't be read.
    pub unread_komi: Option<BadInput>,
    pub(crate) steps: Vec<Step>,
    /// The file, in which the steps' nodes lie.
    pub text: Arc<String>,
}

impl Record {
    /// The moves, passes included.
    pub fn plays(&self) -> impl Iterator<Item = Play> {
        self.steps.iter().filter_map(|step| step.play)
    }

    /// The nodes that come before the move after this many.
    pub(crate) fn steps_to(&self, moves: usize) -> &[Step] {
        let mut plays = self.steps.iter().enumerate().filter(|(_, step)| step.play.is_some());
        &self.steps[..plays.nth(moves).map_or(self.steps.len(), |(index, _)| index)]
    }

    /// The position after some moves, with the marks made since the last of them.
    pub fn position(&self, moves: usize) -> Result<Position, BadInput> {
        let length = self.plays().count();
        if moves > length {
            refuse!("there is no move {moves}: the main line has {length}");
        }
        let (mut position, mut number) = (self.start.clone(), 0);
        for step in self.steps_to(moves) {
            let span = || step.node.span(&self.text);
            position.set_up(step).map_err(|cause| span().error(cause))?;
            if let Some(play) = step.play {
                number += 1;
                let place = |cause| {
                    let message = format!("{}, move {number}: {cause}", span());
                    BadInput { message, span: Some(span()) }
                };
                position.play(play).map_err(place)?;
            }
            position.mark(step);
        }
        position.mover = self.plays().nth(moves).map_or(position.mover, |play| play.colour);
        if self.plays().take(moves).last().is_some_and(|last| last.colour == position.mover) {
            position.ko = None;
        }
        Ok(position)
    }
}

impl Position {
    /// An empty board with Black to move.
    pub fn new(board: Board) -> Position {
        let (mover, marks) = (Colour::Black, Marks::default());
        let (komi, rules) = (RBig::ZERO, Rules::default());
        Position { board, mover, prisoners: [0; 2], komi, rules, handicap: 0, ko: None, marks }
    }

    fn set_up(&mut self, step: &Step) -> Result<(), String> {
        let changed = step.cleared | step.added[0] | step.added[1];
        if changed.is_empty() {
            return Ok(());
        }
        let board = &mut self.board;
        board.stones = Colour::BOTH.map(|side| (board.stones[side] - changed) | step.added[side]);
        self.ko = None;
        match (board.smothered(Colour::Black) | board.smothered(Colour::White)).first() {
            Some(point) => Err(format!("the chain at {} has no liberty", board.name(point))),
            None => Ok(()),
        }
    }

    /// Records are taken as they were played: some rules allow suicide, and editors allow a ko
    /// to be retaken.
    fn play(&mut self, Play { colour, point }: Play) -> Result<(), String> {
        (self.mover, self.ko, self.marks) = (!colour, None, Marks::default());
        let (Some(point), board) = (point, &mut self.board) else { return Ok(()) };
        if board.at(point).is_some() {
            return Err(format!("{colour} plays at {}, where there is a stone", board.name(point)));
        }
        let (taken, lost) = (board.place(colour, point), board.smothered(colour));
        board.stones[colour] -= lost;
        self.prisoners[colour] += taken.len() as i32;
        self.prisoners[!colour] += lost.len() as i32;
        if taken.len() == 1 && board.around(point.into()) - board.stones[!colour] == taken {
            self.ko = taken.first();
        }
        Ok(())
    }

    /// Commentators also mark empty points, so those marks are passed over. Territory is marked by
    /// programs, this one included, so it gives way to a person's marks.
    fn mark(&mut self, step: &Step) {
        let (board, marks) = (&self.board, &mut self.marks);
        marks.safe |= step.marks.safe & board.occupied();
        marks.dead |= step.marks.dead & board.occupied();
        marks.regions.retain(|region| !region.meets(step.squares));
        marks.regions.extend(step.marks.regions.iter().copied().chain(step.squares.parts()));
        let in_regions: Points = marks.regions.iter().copied().collect();
        let spared = board.chains_at(marks.safe | in_regions);
        for colour in Colour::BOTH {
            marks.dead |= (step.territory[colour] & board.stones[!colour]) - spared;
        }
        self.mover = step.mover.unwrap_or(self.mover);
    }

    /// Takes over the marks of an earlier position, but for those on stones that have gone.
    pub fn inherit_marks(&mut self, earlier: &Position) {
        let standing =
            Colour::BOTH.map(|side| self.board.stones[side] & earlier.board.stones[side]);
        let (standing, marks) = (standing[0] | standing[1], &earlier.marks);
        let safe = marks.safe & standing;
        let dead = (marks.dead & standing) - self.board.chains_at(safe);
        self.overrule(&Marks { safe, dead, regions: marks.regions.clone() });
    }

    /// Adds marks that take the place of any that they contradict.
    pub fn overrule(&mut self, more: &Marks) {
        let (board, marks) = (&self.board, &mut self.marks);
        let in_regions: Points = more.regions.iter().copied().collect();
        marks.safe = (marks.safe - board.chains_at(more.dead) - in_regions) | more.safe;
        marks.dead = (marks.dead - board.chains_at(more.safe) - in_regions) | more.dead;
        marks.regions.retain(|region| !region.meets(in_regions));
        marks.regions.extend(&more.regions);
    }
}
