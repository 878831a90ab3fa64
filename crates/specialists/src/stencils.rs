//! Any game whose moves look at fixed cells and change fixed cells.
//!
//! A move after which the opponent wins at once is never searched, and moves that leave the opponent
//! few safe replies come first.

use zermelo_core::simd::{Quad, Simd};
use zermelo_core::{
    HISTORY_LIMIT, INFINITY, Outline, Player, Provable, Repertoire, Scale, Stones, Successors,
    Value,
};
use zermelo_games::shared::Bits;

use crate::spread::Symmetries;
use crate::twin::Twin;

/// The priority of one move more than the opponent has.
const MOVE_WEIGHT: i32 = HISTORY_LIMIT / 8;

pub struct Stencils {
    cells: u64,
    sides: [Side; 2],
    ranks_by_haste: bool,
    /// Whether the players have the same moves and goals, so that the turn doesn't matter.
    is_impartial: bool,
    /// Whether it doesn't matter whose a piece is.
    is_colourless: bool,
    /// Whether moves also only fill cells that they need to be empty, so that no other cell matters.
    only_fills: bool,
    symmetries: Symmetries<u64>,
}

struct Side {
    /// For each cell, the moves that need the mover's piece there, and then those that need it empty.
    moves: [Vec<Vec<Move>>; 2],
    /// The cells that have any of each sort.
    anchors: [u64; 2],
    must_capture: bool,
    patterns_are_shared: bool,
    wins_below: u32,
    /// Whether any move can end the game.
    has_goals: bool,
    stuck: Value,
}

struct Move {
    bars: [u64; 4],
    clears: u64,
    puts: u64,
    leaves: u64,
    /// The patterns that it may complete, with their results.
    patterns: Box<[(u64, i8)]>,
    id: u16,
}

#[derive(Clone, Copy)]
pub struct Position {
    mine: u64,
    theirs: u64,
    neutral: u64,
    turn: Player,
}

/// What a player's moves come to, without search.
struct Survey {
    /// The best result of those that end the game, or of having none.
    ending: Value,
    /// How many don't end it, and the cells that those fill.
    quiet: i32,
    filled: u64,
}

impl Side {
    fn new(cells: usize, rules: &Repertoire) -> Option<Side> {
        let (mut moves, mut anchors) =
            ([(); 2].map(|()| Vec::from_iter((0..cells).map(|_| Vec::new()))), [0; 2]);
        for (id, stencil) in rules.stencils.iter().enumerate() {
            let bars = stencil.bars.map(|bar| bar as u64);
            let [empty, own, enemy, neutral] = bars;
            let needs = [empty & enemy & neutral, own & enemy & neutral];
            let sort = needs.iter().position(|&cells| cells != 0)?;
            let new = stencil.puts | if rules.patterns_are_shared { stencil.leaves } else { 0 };
            let patterns = rules.patterns.iter().filter(|(pattern, _)| pattern & new != 0);
            anchors[sort] |= 1 << needs[sort].first();
            moves[sort][needs[sort].first() as usize].push(Move {
                bars,
                clears: stencil.clears as u64,
                puts: stencil.puts as u64,
                leaves: stencil.leaves as u64,
                patterns: patterns.map(|&(pattern, result)| (pattern as u64, result)).collect(),
                id: id as u16,
            });
        }
        let Repertoire { must_capture, patterns_are_shared, wins_below, stuck, .. } = *rules;
        let has_goals = wins_below > 0 || !rules.patterns.is_empty();
        Some(Side {
            moves,
            anchors,
            must_capture,
            patterns_are_shared,
            wins_below,
            has_goals,
            stuck: stuck.into(),
        })
    }

    #[inline(always)]
    fn fitting<S: Simd>(&self, simd: S, at: &Position, mut visit: impl FnMut(&Move)) {
        let empty = !(at.mine | at.theirs | at.neutral);
        let contents = simd.quad([empty, at.mine, at.theirs, at.neutral]);
        for (moves, cells) in
            self.moves.iter().zip([at.mine & self.anchors[0], empty & self.anchors[1]])
        {
            for cell in cells.cells() {
                for mv in &moves[cell as usize] {
                    if (contents & simd.quad(mv.bars)).union() == 0 {
                        visit(mv);
                    }
                }
            }
        }
    }

    /// Shows each legal move, the position after it, and its result if it ends the game.
    #[inline(always)]
    fn legal<S: Simd>(
        &self,
        simd: S,
        at: &Position,
        mut visit: impl FnMut(&Move, Position, Option<i8>),
    ) {
        let mut must_take = false;
        if self.must_capture {
            self.fitting(
                simd,
                at,
                #[inline(always)]
                |mv| must_take |= mv.clears & at.theirs != 0,
            );
        }
        self.fitting(
            simd,
            at,
            #[inline(always)]
            |mv| {
                if must_take && mv.clears & at.theirs == 0 {
                    return;
                }
                let (mine, theirs) = (at.theirs & !mv.clears, at.mine & !mv.clears | mv.puts);
                let next = Position {
                    mine,
                    theirs,
                    neutral: at.neutral & !mv.clears | mv.leaves,
                    turn: !at.turn,
                };
                let mut result = None;
                if self.has_goals {
                    let held = if self.patterns_are_shared {
                        mine | theirs | next.neutral
                    } else {
                        theirs
                    };
                    let filled = mv.patterns.iter().find(|(pattern, _)| pattern & !held == 0);
                    result =
                        filled.map(|it| it.1).or((mine.count() < self.wins_below).then_some(1));
                }
                visit(mv, next, result);
            },
        );
    }
}

impl Stencils {
    pub fn new(outline: &Outline, rules: &[Repertoire; 2]) -> Option<Stencils> {
        let all = || rules.iter().flat_map(|side| &side.stencils);
        let is_colourless = all().all(|it| it.bars[1] == it.bars[2] && it.bars[2] == it.bars[3])
            && rules.iter().all(|side| {
                (side.patterns.is_empty() || side.patterns_are_shared)
                    && side.wins_below == 0
                    && !side.must_capture
            });
        let (count, is_impartial) = (outline.spots.len(), rules[0] == rules[1]);
        // A key needs room for the turn.
        if count > if is_impartial || is_colourless { 64 } else { 63 } {
            return None;
        }
        let ranks_by_haste = outline.scale == Scale::Haste;
        let fills =
            all().all(|it| it.bars[0] | it.clears == 0 && it.bars[1] == it.puts | it.leaves);
        Some(Stencils {
            cells: outline.cells() as u64,
            sides: [Side::new(count, &rules[0])?, Side::new(count, &rules[1])?],
            ranks_by_haste,
            is_impartial,
            is_colourless,
            only_fills: is_colourless
                && fills
                && !ranks_by_haste
                && rules.iter().all(|it| it.patterns.is_empty()),
            symmetries: Symmetries::new(outline),
        })
    }

    /// The value of a win that ends in this position.
    #[inline(always)]
    fn stake(&self, leaf: &Position) -> Value {
        let empty = self.cells & !(leaf.mine | leaf.theirs | leaf.neutral);
        1 + if self.ranks_by_haste { empty.count() as Value } else { 0 }
    }

    #[inline(always)]
    fn survey<S: Simd>(&self, simd: S, at: &Position) -> Survey {
        let (side, mut survey) =
            (&self.sides[at.turn as usize], Survey { ending: -INFINITY, quiet: 0, filled: 0 });
        side.legal(
            simd,
            at,
            #[inline(always)]
            |mv, next, result| match result {
                Some(result) => {
                    survey.ending = survey.ending.max(Value::from(result) * self.stake(&next))
                }
                None => {
                    (survey.quiet, survey.filled) =
                        (survey.quiet + 1, survey.filled | mv.puts | mv.leaves)
                }
            },
        );
        if survey.quiet == 0 && survey.ending == -INFINITY {
            survey.ending = side.stuck * self.stake(at);
        }
        survey
    }

    /// `usable` holds every empty cell that a move could fill.
    #[inline(always)]
    fn simplified(&self, at: &Position, usable: u64) -> Position {
        if self.is_colourless {
            let filled = at.mine
                | at.theirs
                | at.neutral
                | if self.only_fills { self.cells & !usable } else { 0 };
            return Position {
                mine: 0,
                theirs: 0,
                neutral: self.symmetries.least([filled])[0],
                ..*at
            };
        }
        let [_, mine, theirs, neutral] = self.symmetries.least([
            at.mine | at.theirs | at.neutral,
            at.mine,
            at.theirs,
            at.neutral,
        ]);
        Position { mine, theirs, neutral, ..*at }
    }
}

impl Provable for Stencils {
    type Position = Position;

    const LEARNS_ORDER: bool = true;

    #[inline(always)]
    fn turn(&self, at: &Position) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Position) -> Position {
        self.simplified(at, !0)
    }

    #[inline(always)]
    fn table_key(&self, at: &Position) -> impl AsRef<[u64]> {
        let turn = if self.is_impartial { 0 } else { (at.turn as u64) << 63 };
        let theirs = if self.is_colourless { 0 } else { at.theirs | at.neutral };
        [at.mine | at.neutral, theirs | turn]
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        at: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        let mut best = -INFINITY;
        self.sides[at.turn as usize].legal(
            simd,
            at,
            #[inline(always)]
            |mv, next, result| {
                if best >= target {
                    return;
                } else if let Some(result) = result {
                    return best = best.max(Value::from(result) * self.stake(&next));
                }
                // A later end has fewer empty cells, or is worth no more.
                let (replies, most) = (self.survey(simd, &next), self.stake(&next));
                if replies.quiet == 0 || -replies.ending < target {
                    return best = best.max(-replies.ending);
                } else if most < target || -most >= target {
                    return best = best.max(if most < target { most } else { -most });
                }
                let passed =
                    Position { mine: next.theirs, theirs: next.mine, turn: at.turn, ..next };
                let (own, filled) = match self.is_impartial && self.is_colourless {
                    true => (0, 0),
                    false => {
                        let survey = self.survey(simd, &passed);
                        (survey.quiet + if survey.ending > 0 { 4 } else { 0 }, survey.filled)
                    }
                };
                let priority = (own - replies.quiet) * MOVE_WEIGHT;
                successors.push_move(
                    self.simplified(&next, filled | replies.filled),
                    priority,
                    mv.id,
                );
            },
        );
        best
    }
}

impl Twin for Stencils {
    type Game = Self;

    fn game(&self) -> &Self {
        self
    }

    fn position(&self, &Stones { mine, theirs, neutral, turn, .. }: &Stones) -> Option<Position> {
        Some(Position { mine: mine as u64, theirs: theirs as u64, neutral: neutral as u64, turn })
    }
}
