//! The count of a whole board: its regions, the forecast and the move to play.

mod dame;
mod verdict;

use rayon::prelude::*;
use zermelo_core::TinySort;
use zermelo_thermography::Rational;

use crate::groups::{Fight, Groups};
use crate::region::Surroundings;
use crate::split::{Interrupted, Piece, Region, Splitter};
use crate::survey::Survey;
use crate::{Board, Colour, Play, Point, Points, Position, Search, benson};
use dame::End;

/// A fight with more empty points than this is too slow to value, so its result is presumed.
const MAX_FIGHT: usize = 9;

/// Why a board has no analysis.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The marks can't be followed.
    #[error("{0}")]
    Marks(String),
    /// The caller asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

/// A group that may go either way, or a region that is left out.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The stones whose life is open.
    pub stones: Points,
    /// The least and the most that it may add to the forecast.
    pub range: [Rational; 2],
    /// The mover's play there, if it is in no region.
    pub key: Option<Point>,
}

impl Doubt {
    fn swing(&self) -> Rational {
        self.range[1].clone() - self.range[0].clone()
    }
}

/// A board split up and valued.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// What was analysed.
    pub position: Position,
    /// Whose values order the regions and make the forecast.
    pub komaster: Colour,
    /// The stones that are marked safe, or alive by Benson's test.
    pub safe: Points,
    /// The other stones that are taken to be safe.
    pub presumed_safe: Points,
    /// The stones that are counted as prisoners.
    pub dead: Points,
    /// The stones that are dead beyond doubt, those that a region counts included.
    pub lost: Points,
    /// The stones that live in seki.
    pub seki: Points,
    /// Their eyes and shared liberties, which are nobody's territory.
    pub seki_spaces: Points,
    /// The points that their owner must fill once the dame are filled.
    pub forced: Points,
    /// The largest first.
    pub doubts: Vec<Doubt>,
    /// Each side's settled points, those under dead stones included.
    pub territory: [Points; 2],
    /// Those of them that are only presumed.
    pub presumed_territory: Points,
    /// The hottest first.
    pub regions: Vec<Region>,
    /// Regions that are too large to value.
    pub left_out: Vec<Points>,
    /// What the playouts expect of those, and what the dame change in the other regions.
    adjustment: Rational,
    /// The [`End::late_stones`] once the dame are filled.
    late_stones: i64,
    /// The mover's first stone in the filling of the dame.
    next_dame: Option<Point>,
    /// If the last few plays were played out.
    played_out: Option<End>,
}

impl Analysis {
    /// Values the regions on the threads of the current rayon pool.
    pub fn of(position: &Position, komaster: Colour, search: &Search) -> Result<Analysis, Error> {
        let (mut board, safe, mut dead) = apply_marks(position)?;
        let lifted = |dead: Points| Colour::BOTH.map(|owner| dead & position.board.stones[!owner]);
        let marked = &position.marks.regions;
        let in_marked: Points = marked.iter().copied().collect();
        let safe = benson::all_alive(&board, safe);
        let mut survey = Survey::new(&board, safe, lifted(dead));
        let groups = Groups::check(&survey, position, safe, in_marked, &search.context);
        let is_small = |fight: &Fight| (fight.zone & board.empty()).len() <= MAX_FIGHT;
        let (small, large): (Vec<Fight>, Vec<Fight>) =
            groups.fights.iter().copied().partition(is_small);
        let presumed = |survives: bool| -> Points {
            large.iter().filter(|it| it.survives() == survives).map(|it| it.stones).collect()
        };
        // Where a proof contradicts the playouts, they are played again with its result as given.
        let living = groups.alive | groups.seki | presumed(true);
        let lost = ((groups.dead | presumed(false)) - survey.dead) | groups.dead_by_rule;
        if !((living - survey.alive) | lost | groups.seki).is_empty() {
            dead |= lost;
            board.stones = board.stones.map(|stones| stones - lost);
            survey = Survey::new(&board, safe | living, lifted(dead));
        }
        let inside: Points = small.iter().map(|fight| fight.lost_inside(&survey)).collect();
        small.iter().for_each(|fight| survey.reopen(fight.zone));
        for space in groups.seki_spaces.parts() {
            for side in Colour::BOTH
                .into_iter()
                .filter(|&side| !board.around(space).meets(board.stones[side]))
            {
                dead |= space & board.stones[side];
            }
        }
        let in_seki = groups.seki | groups.seki_spaces;
        let mut around = Surroundings { safe: safe | groups.seki, ..Surroundings::default() };
        let mut pieces = Vec::new();
        let edge = board.liberties(in_marked) - in_marked - in_seki;
        for owner in Colour::BOTH {
            let is_his = |&at: &Point| {
                nearest_wall(&board, safe, at).unwrap_or(survey.favourite(at.into())) == owner
            };
            let points = edge.iter().filter(is_his).collect();
            around.territory[owner] = points;
            pieces.push(Piece::Territory { owner, points, proved: false });
        }
        // The territory goes on behind the edge, so that its owner's stones there have liberties.
        let behind =
            around.territory.map(|points| points | (board.liberties(points) - in_marked - edge));
        let round_marked = Surroundings { territory: behind, ..around };
        let splitter = Splitter { survey: &survey, search };
        let rest = board.all - safe - in_marked - edge - in_seki;
        let (marked, rest) = rayon::join(
            || {
                marked
                    .par_iter()
                    .map(|&all| splitter.marked(all - safe, &round_marked))
                    .collect::<Vec<_>>()
            },
            || splitter.split(rest, &around),
        );
        for more in marked.into_iter().chain([rest]) {
            pieces.extend(more.map_err(|Interrupted| Error::Interrupted)?);
        }

        let mut analysis = Analysis {
            position: position.clone(),
            komaster,
            safe,
            presumed_safe: Points::NONE,
            dead,
            lost: inside,
            seki: (in_seki & board.occupied()) - dead,
            seki_spaces: groups.seki_spaces,
            forced: Points::NONE,
            doubts: Vec::new(),
            territory: [Points::NONE; 2],
            presumed_territory: Points::NONE,
            regions: Vec::new(),
            left_out: Vec::new(),
            adjustment: Rational::ZERO,
            late_stones: 0,
            next_dame: None,
            played_out: None,
        };
        let walls =
            |piece: &Piece| if let Piece::Safe(stones) = piece { *stones } else { Points::NONE };
        let walls: Points = pieces.iter().map(walls).collect();
        pieces.into_iter().for_each(|piece| analysis.add(&board, piece));
        let presumed = walls | analysis.presumed_territory;
        let exact: Points = (board.all - safe).parts().filter(|it| !it.meets(presumed)).collect();
        analysis.regions.sort_by_cached_key(|region| {
            let temperature = region.values[komaster].thermograph.temperature();
            (region.is_dame(), -temperature, region.points.first())
        });
        analysis.left_out.tiny_sort_by_key(Points::first);
        analysis.give_verdicts(&survey, &groups, &large);
        analysis.finish(exact | (in_marked - safe), &search.context);
        if search.context.interrupted() {
            return Err(Error::Interrupted);
        }
        Ok(analysis)
    }

    fn add(&mut self, board: &Board, piece: Piece) {
        match piece {
            Piece::Safe(stones) => self.presumed_safe |= stones,
            Piece::Territory { owner, points, proved } => {
                let own = points & board.stones[owner];
                self.dead |= points & board.stones[!owner];
                self.territory[owner] |= points - own;
                self.presumed_safe |= own;
                if !proved {
                    self.presumed_territory |= points - own;
                }
            }
            Piece::Region(region) => self.regions.push(*region),
            Piece::TooLarge(points) => self.left_out.push(points),
        }
    }

    /// A side's prisoners, with the dead stones still on the board.
    pub fn prisoners(&self, colour: Colour) -> i64 {
        let dead = self.dead & self.position.board.stones[!colour];
        i64::from(self.position.prisoners[colour]) + dead.len() as i64
    }

    /// Black's lead in territory and prisoners, outside the regions and before komi.
    pub fn settled(&self) -> i64 {
        let total = |colour: Colour| self.territory[colour].len() as i64 + self.prisoners(colour);
        total(Colour::Black) - total(Colour::White)
    }

    /// The greatest miai value, or 0.
    pub fn temperature(&self, komaster: Colour) -> Rational {
        let all =
            self.regions.iter().map(|region| region.values[komaster].thermograph.temperature());
        all.fold(Rational::ZERO, Ord::max)
    }

    /// The sum of the regions' counts, with an estimate of those left out, and less what must be
    /// filled in them.
    pub fn in_regions(&self, komaster: Colour) -> Rational {
        let counts = self.regions.iter().map(|region| region.values[komaster].thermograph.mean());
        counts.sum::<Rational>() + self.adjustment.clone()
    }

    /// Black's lead in territory and prisoners, before the turn and komi.
    fn lead(&self) -> Rational {
        Rational::from(self.settled()) + self.in_regions(self.komaster)
    }

    /// What having the move is worth to Black: half the greatest miai value.
    pub fn turn(&self, komaster: Colour) -> Rational {
        self.temperature(komaster) * Rational::new(self.position.mover.sign().into(), 2)
    }

    /// Black's lead at the end.
    pub fn forecast(&self, komaster: Colour) -> Rational {
        Rational::from(self.settled())
            + self.in_regions(komaster)
            + self.turn(komaster)
            + self.for_area()
            - Rational::from(self.position.komi.clone())
    }

    /// The forecast once the mover has played in the hottest region, and the temperature has dropped
    /// to the next region's; or the final count, if the game was played out.
    pub fn refined(&self) -> Rational {
        if let Some(end) = &self.played_out {
            let komi = Rational::from(self.position.komi.clone());
            return end.lead.clone() + self.area_at(Some(end.clone())) - komi;
        }
        let value =
            |index: usize| Some(&self.regions.get(index)?.values[self.komaster].thermograph);
        let (forecast, mover) = (self.forecast(self.komaster), self.position.mover);
        let (Some((0, _)), Some(hottest)) = (self.best(), value(0)) else { return forecast };
        let tax = value(1).map_or(Rational::ZERO, |next| next.temperature().max(Rational::ZERO));
        let gain = hottest.wall(mover.into()).at(&tax) - hottest.mean();
        forecast - self.turn(self.komaster) + gain + tax * Rational::new(mover.sign().into(), 2)
    }

    /// The mover's play in the hottest region where it is legal, with the region's index.
    pub fn best(&self) -> Option<(usize, Point)> {
        self.regions.iter().enumerate().find_map(|(index, region)| {
            let play = region.values[self.komaster].lines[self.position.mover].first()?;
            Some((index, play.point.filter(|&point| Some(point) != self.position.ko)?))
        })
    }

    /// What the move under review lost. The best move's region is played out, and a move anywhere
    /// else is worth as much as the next region. So to ignore a large atari costs its whole swing.
    ///
    /// It is unknown in a region left out, and for a fight inside territory that is only presumed.
    pub fn loss(&self, Play { colour, point }: Play) -> Option<Rational> {
        let value = |index: usize| Some(&self.regions.get(index)?.values[self.komaster]);
        let (best, best_point) = self.best().unzip();
        let next = best.and_then(|index| value(index + 1));
        let tax = next.map_or(Rational::ZERO, |next| next.thermograph.temperature());
        let tax = tax.max(Rational::ZERO);
        let at_stake = best.and_then(value).map_or(Rational::ZERO, |v| v.thermograph.width(&tax));
        let Some(point) = point else { return Some(tax + at_stake) };
        if best_point == Some(point) {
            return Some(Rational::ZERO);
        }
        let reviewed = |index| Some((index, value(index)?, value(index)?.after_review.as_ref()?));
        if let Some((index, before, after)) = (0..self.regions.len()).find_map(reviewed) {
            let change = before.thermograph.wall(colour.into()).at(&tax)
                - after.wall((!colour).into()).at(&tax);
            // After a threat the opponent takes the larger of the two, and leaves the other.
            let ignored = if best == Some(index) { Rational::ZERO } else { at_stake };
            let ignored = (ignored - after.width(&tax)).max(Rational::ZERO);
            let loss = change * Rational::from(i64::from(colour.sign())) + tax + ignored;
            return Some(loss.max(Rational::ZERO));
        }
        if self.regions.iter().any(|region| region.game.dame.has(point)) {
            return Some(tax + at_stake);
        }
        let board = &self.position.board;
        let is_quiet = self.territory[colour].has(point)
            && !Points::from(point).grown().grown().meets(board.stones[!colour]);
        let is_proved = (self.territory[0] | self.territory[1]).has(point)
            && !self.presumed_territory.has(point);
        (is_quiet || is_proved).then(|| tax + at_stake + Rational::from(1))
    }

    /// The letters that name a region, those left out coming last: A to Z, then AA, AB and so on.
    pub fn label(index: usize) -> String {
        let letter = |index: usize| char::from(b'A' + (index % 26) as u8);
        (index / 26).checked_sub(1).map(letter).into_iter().chain([letter(index)]).collect()
    }

    /// The points of each region that has a label, which a dame has not.
    pub fn labelled(&self) -> impl Iterator<Item = (String, Points)> {
        let valued = self.regions.iter().filter(|region| !region.is_dame());
        let all = valued.map(|region| region.points).chain(self.left_out.iter().copied());
        all.enumerate().map(|(index, points)| (Analysis::label(index), points))
    }
}

/// Whose safe stones are the fewest moves from an empty point, unless both are as near.
fn nearest_wall(board: &Board, safe: Points, point: Point) -> Option<Colour> {
    let mut reached = Points::from(point);
    loop {
        match board.stones.map(|stones| reached.grown().meets(stones & safe)) {
            [true, false] => return Some(Colour::Black),
            [false, true] => return Some(Colour::White),
            [false, false] if board.liberties(reached) != reached => {
                reached = board.liberties(reached)
            }
            _ => return None,
        }
    }
}

/// The board without the stones marked dead; the stones marked safe, with those that reach or
/// touch a marked region from outside; and the dead.
fn apply_marks(position: &Position) -> Result<(Board, Points, Points), Error> {
    let (mut board, marks) = (position.board, &position.marks);
    let refuse = |points: Points, cause: &str| match points.first() {
        Some(point) => Err(Error::Marks(format!("{} {cause}", position.board.name(point)))),
        None => Ok(()),
    };
    let (safe, dead) = (board.chains_at(marks.safe), board.chains_at(marks.dead));
    refuse(safe & dead, "is in a chain that is marked both safe and dead")?;
    board.stones = board.stones.map(|stones| stones - dead);
    let mut in_regions = Points::NONE;
    for &region in &marks.regions {
        refuse(region & in_regions, "is in two regions")?;
        refuse(
            region.grown() & in_regions & board.empty(),
            "touches another region; join the two",
        )?;
        in_regions |= region;
    }
    let walls: Points =
        marks.regions.iter().map(|&region| board.chains_at(board.around(region))).collect();
    Ok((board, safe | walls, dead))
}
