//! Checks the playouts' view of each enclosed group by a proof of its status.

use std::cmp::Reverse;

use rayon::prelude::*;
use zermelo_core::{Context, TinySort};

use crate::life::{Frame, Prover, Status};
use crate::survey::Survey;
use crate::{Colour, Point, Points, Position};

/// The most empty points round a group that is checked.
const MAX_ROOM: usize = 18;

/// The steps for one chain. A group that the playouts are not `CERTAIN` of gets more for each of its
/// stones, up to a limit.
const STEPS: u64 = 40_000;
const STEPS_A_STONE: u64 = 40_000;
const MAX_STEPS: u64 = 1_000_000;
const CERTAIN: f32 = 0.85;

/// Fewer stones than this, out in the open, are ordinary endgame.
pub const GROUP: usize = 4;

/// A group whose life depends on the move, or on a ko.
#[derive(Clone, Copy, Debug)]
pub struct Fight {
    pub owner: Colour,
    pub stones: Points,
    /// The points in play round it.
    pub zone: Points,
    /// If the mover plays there first.
    pub status: Status,
    /// The mover's play.
    pub key: Option<Point>,
}

impl Fight {
    /// Whether it does if the mover plays there first, and nobody has a ko threat.
    pub fn survives(&self) -> bool {
        self.status >= Status::KoForDefender
    }

    /// The stones in its zone that are dead: those that the playouts call so, and the few that stand
    /// in the eyes of a group that the mover can save.
    pub fn lost_inside(&self, survey: &Survey) -> Points {
        let attackers = (survey.board.stones[!self.owner] & self.zone) - survey.alive;
        let is_in_an_eye = |chain: &Points| self.status == Status::Lives && chain.len() < GROUP;
        self.zone & survey.dead | attackers.parts().filter(is_in_an_eye).collect()
    }
}

/// What was proved, given the walls that the playouts trust.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    pub alive: Points,
    pub dead: Points,
    /// The dead stones that a search of their region would not find dead: bent fours.
    pub dead_by_rule: Points,
    pub seki: Points,
    /// The eyes and the shared liberties of the sekis.
    pub seki_spaces: Points,
    pub fights: Vec<Fight>,
}

struct Checker<'a> {
    survey: &'a Survey,
    position: &'a Position,
    context: &'a Context,
}

impl Groups {
    /// Leaves alone the `safe` stones, and any group that reaches the `marked` points.
    pub fn check(
        survey: &Survey,
        position: &Position,
        safe: Points,
        marked: Points,
        context: &Context,
    ) -> Groups {
        let board = &survey.board;
        let mut chains: Vec<Points> =
            board.stones.into_iter().flat_map(|stones| (stones - safe).parts()).collect();
        chains.tiny_sort_by_key(|chain| Reverse(chain.len()));
        let (mut frames, mut seen) = (Vec::new(), Points::NONE);
        for target in chains.iter().filter_map(Points::first) {
            if !seen.has(target)
                && let Some(frame) = survey.frame(target, safe)
            {
                seen |= frame.group;
                frames.push(frame);
            }
        }
        frames.tiny_sort_by_key(|frame| Reverse(frame.group.len()));
        let checker = Checker { survey, position, context };
        let check = |frame: &Frame| checker.group(frame).filter(|_| !frame.free.meets(marked));
        let found: Vec<Option<Groups>> = frames.par_iter().map(check).collect();

        // Stones inside a larger group that may not live are perhaps a sacrifice, and their
        // capture says nothing.
        let (mut all, mut inside) = (Groups::default(), Points::NONE);
        for (frame, found) in frames.iter().zip(found) {
            if frame.group.meets(inside) {
                continue;
            }
            let lives = found.as_ref().map_or(survey.alive, |found| found.alive).has(frame.target);
            if !lives && (found.is_some() || frame.gaps(board).is_empty()) {
                inside |= frame.free & board.stones[!frame.defender];
            }
            let Some(found) = found else { continue };
            all.alive |= found.alive;
            all.dead |= found.dead;
            all.dead_by_rule |= found.dead_by_rule;
            all.seki |= found.seki;
            all.seki_spaces |= found.seki_spaces;
            all.fights.extend(found.fights);
        }
        // A stone that is lost may still matter to the fight round it.
        all.dead -= all.seki | all.seki_spaces | all.fights.iter().map(|it| it.zone).collect();
        // A stone is not lost if only a group that is lost itself can capture it.
        for side in Colour::BOTH {
            let captors = all.dead & survey.dead & board.stones[!side];
            all.dead -= (survey.alive & board.stones[side]).joined_to(captors.grown());
        }
        all.dead_by_rule &= all.dead;
        all.fights.retain(|fight| !fight.stones.meets(all.seki));
        all
    }
}

impl Checker<'_> {
    /// The attacker is to move.
    fn prover(&self, frame: &Frame, bent_four_dies: bool) -> Option<Prover<'_>> {
        let turn = (!frame.defender, None);
        let mut prover =
            Prover::new(&self.survey.board, frame, turn, bent_four_dies, self.context)?;
        let chain = self.survey.board.chains_at(frame.target.into());
        let is_certain = self.survey.share(frame.defender, chain).abs() > CERTAIN;
        let stake = if is_certain || chain.len() < GROUP { 0 } else { frame.group.len() as u64 };
        prover.allow((STEPS + stake * STEPS_A_STONE).min(MAX_STEPS));
        Some(prover)
    }

    fn group(&self, frame: &Frame) -> Option<Groups> {
        let (survey, board) = (self.survey, &self.survey.board);
        let gaps = frame.gaps(board);
        let is_held = |at: Point| frame.walls[survey.favourite(at.into())].has(at);
        if frame.room(board) > MAX_ROOM
            || !gaps.iter().all(is_held)
            || frame.group.len() < GROUP && !gaps.is_empty()
        {
            return None;
        }
        let mut found = Groups::default();
        if self.chain(frame, &mut found)? == [Status::Seki; 2] {
            let prover = self.prover(frame, false)?;
            let start = prover.start;
            if !prover.lives_without_threats(start).unwrap_or(false) {
                self.seki(frame, &mut found);
            }
        } else if found.alive.is_empty() {
            for chain in (frame.group - board.chains_at(frame.target.into())).parts() {
                if found.dead.has(frame.target) && chain.meets(survey.dead) {
                    found.dead |= chain;
                    if found.dead_by_rule.has(frame.target) {
                        found.dead_by_rule |= chain;
                    }
                } else {
                    self.chain(&Frame { target: chain.first()?, ..*frame }, &mut found);
                }
            }
        }
        Some(found)
    }

    /// Files the frame's target, and returns its status with each side first: the attacker, then
    /// the owner.
    fn chain(&self, frame: &Frame, found: &mut Groups) -> Option<[Status; 2]> {
        let stones = self.survey.board.chains_at(frame.target.into());
        let by_rule = self.position.rules.is_territory();
        let mut prover = self.prover(frame, by_rule)?;
        let starts = [prover.start, prover.start.passed()];
        let mut looks_dead = stones.meets(self.survey.dead);
        if looks_dead {
            // What the playouts kill and a short search can't is often a seki.
            let more = prover.steps() - STEPS;
            prover.allow(STEPS);
            let glance = prover.status_between(starts[1], Status::Dies, Status::KoForAttacker);
            prover.allow(prover.steps() + more);
            looks_dead = glance.is_ok()
                || prover.status_between(starts[0], Status::KoForDefender, Status::Seki).ok()?
                    < Status::Seki;
        }
        let (worst, best) = if looks_dead {
            let best = prover.status(starts[1]).ok()?;
            (prover.status_between(starts[0], Status::Dies, best).ok()?, best)
        } else {
            // Two eyes are the likeliest, and settle every other question.
            prover.status_between(starts[0], Status::Seki, Status::Lives).ok()?;
            let worst = prover.status(starts[0]).ok()?;
            (worst, prover.status_between(starts[1], worst, Status::Lives).ok()?)
        };
        if worst >= Status::Seki {
            found.alive |= stones;
        } else if best == Status::Dies {
            found.dead |= stones;
            let is_corner = |at: Point| self.survey.board.around(at.into()).len() == 2;
            if by_rule
                && frame.free.iter().any(is_corner)
                && self.prover(frame, false)?.status(starts[1]).is_ok_and(Status::is_ko)
            {
                found.dead_by_rule |= stones;
            }
        } else if let Some(fight) = found.fights.first_mut() {
            fight.stones |= stones;
        } else {
            let turn = usize::from(self.position.mover == frame.defender);
            let status = [worst, best][turn];
            prover.allow(STEPS);
            let key = prover.line(starts[turn], status).first().and_then(|play| play.point);
            found.fights.push(Fight {
                owner: frame.defender,
                stones,
                zone: frame.free,
                status,
                key: key.filter(|&key| Some(key) != self.position.ko),
            });
        }
        Some([worst, best])
    }

    /// Finds the chains of both colours that are in the target's seki, and the points they enclose.
    fn seki(&self, frame: &Frame, found: &mut Groups) {
        let board = &self.survey.board;
        let mut stones = board.chains_at(frame.target.into());
        for defender in Colour::BOTH {
            for chain in ((board.stones[defender] & frame.free) - stones).parts() {
                let lives = || {
                    let mut prover =
                        self.prover(&Frame { target: chain.first()?, defender, ..*frame }, false)?;
                    let start = prover.start.passed();
                    prover.status_between(start, Status::Seki, Status::Lives).ok()
                };
                if board.liberties(chain).len() > 1 && lives() != Some(Status::Lives) {
                    stones |= chain;
                }
            }
        }
        let is_sealed = |&space: &Points| (board.around(space) - stones).is_empty();
        let spaces: Points = (frame.free - stones).parts().filter(is_sealed).collect();
        let stones = board.chains_at(board.around(spaces));
        // With no partner it lives by a double ko, or the like.
        if board.stones.iter().all(|side| side.meets(stones)) {
            (found.seki, found.seki_spaces) = (stones, spaces);
        }
    }
}
