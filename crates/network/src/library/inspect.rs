//! Reads a library through: to check its laws, and to find its records.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Expansion, Place, Player, Retrograde, TinySort, quoted};

use super::code::{self, Code, Histogram, ILLEGAL, LOST_NOW};
use super::coding::Coding;
use super::gains::Reckoner;
use super::tables::{STEP, Tables};
use super::{Library, numbered, plan};
use crate::{Census, Error, Job, Node, Phase, Records, Truth, tasks};

/// About this many numbers of each slice are also checked by the game's own rules, or fewer if those
/// are interpreted.
const BY_THE_RULES: u64 = 1 << 16;
const BY_INTERPRETED_RULES: u64 = 1 << 12;

impl Library {
    /// Refuses work that keeps every page of a slice and of those that it needs, if they don't fit.
    pub(super) fn check_memory(&self, memory: usize) -> Result<(), Error> {
        let each = if Coding::all(&*self.slices, self.has_distances()) == [Coding::Signed] {
            2.0
        } else {
            1.07
        };
        let need = |slice| each * numbered::len_with_needs(&*self.slices, slice);
        let need = self.held_slices().into_iter().map(need).fold(0.0, f64::max);
        if need > memory as f64 { Err(Error::needs_memory("about", need, memory)) } else { Ok(()) }
    }

    fn key(&self, place: Place) -> Vec<u64> {
        let mut key = Vec::new();
        self.slices.key(place, &mut key);
        key
    }

    /// Checks every byte against its checksum and every position against its moves, and gives the
    /// number of placements. It uses no unmove, so it shares little with the build.
    pub(super) fn verify(&self, job: &Job) -> Result<u64, Error> {
        for slice in self.held_slices() {
            self.open_file(slice)?;
            if !self.has_distances() {
                plan::check_whole(&*self.slices, slice, job)?;
            }
        }
        let seen = AtomicU64::new(0);
        let of_slice = |slice: usize| {
            let (len, file) = (self.slices.materials()[slice].len, self.open_file(slice)?);
            let wrong = |number: u64| {
                let what = match &self.key(Place::new(slice, number))[..] {
                    [] => format!("number {number}"),
                    key => quoted(&job.rules.position_text(key)).to_string(),
                };
                let how = format!("what it holds for {what} doesn't follow from its moves");
                Error::damaged(file.path(), how)
            };
            // Without distances, wins that rest on each other in a circle would keep the laws. So
            // the slice is solved again.
            let again = (!self.has_distances()).then(|| self.colour(slice, job, &|_| ()));
            let again = again.transpose()?;
            let held = if again.is_some() { 2 * len as usize } else { 0 };
            let room = (job.context.memory() / 10 * 9).saturating_sub(held);
            let tables = Tables::for_moves(self, slice, true, room, job)?;
            let of_run = |run: Range<u64>| {
                job.report(Phase::Reading, seen.fetch_add(run.end - run.start, Relaxed));
                let codes = tables.run(slice, run.clone())?;
                let unlike = again.as_ref().and_then(|again| {
                    run.clone()
                        .zip(&codes)
                        .find(|&(at, &it)| code::outcome(again.cells.code(at)) != it)
                });
                let (at, mut census) = ((slice, run.clone()), Census::default());
                let first = match self.slices.numbering() {
                    Some(moves) => {
                        self.first_wrong_numbered((moves, &tables), at.clone(), &codes, &mut census)
                    }
                    None => self.first_wrong(at.clone(), &codes, &tables, job),
                };
                let first = match first?.or(unlike.map(|(number, _)| number)) {
                    None => self.first_against_the_rules(at, &codes, &tables, job)?,
                    first => first,
                };
                first.map_or(job.check(), |it| Err(wrong(it)))?;
                let counts = Histogram::of(&*self.slices, Place::new(slice, run.start), &codes);
                Ok::<_, Error>((counts, census))
            };
            let (counts, census) =
                tasks::fold(code::runs(len), &|block| of_run(code::run(len, block)), &|a, b| {
                    (a.0.plus(&b.0), a.1 + b.1)
                })?;
            let (is_right, positions) = if self.is_network() {
                let plies: Vec<Census> = file.census()?;
                (census == plies.into_iter().sum(), census.positions())
            } else {
                (counts.by_code() == self.census(slice)?.0.by_code(), counts.by_code().iter().sum())
            };
            if is_right {
                Ok(positions)
            } else {
                Err(Error::damaged(file.path(), "its counts are wrong"))
            }
        };
        job.on_threads(|| self.held_slices().into_iter().map(of_slice).sum())
    }

    /// The code that the library should hold for a position whose moves lead to these.
    fn of_moves(&self, after: &[Code]) -> Code {
        let code = code::of_moves(after);
        if self.has_distances() { code } else { code::outcome(code) }
    }

    fn first_wrong(
        &self,
        (slice, run): (usize, Range<u64>),
        codes: &[Code],
        tables: &Tables,
        job: &Job,
    ) -> Result<Option<u64>, Error> {
        let place = |number: u64| Place::new(slice, number);
        let held = |number: u64| codes[(number - run.start) as usize];
        let Some(moves) = self.slices.retrograde() else {
            let (mut reckoner, mut failure) = (Reckoner::new(job.rules, &*self.slices), None);
            let mut byte_at = |at| tables.code(at).map_err(|it| failure = Some(it)).unwrap_or(0);
            let wrong =
                run.clone().find(|&n| held(n) != Code::from(reckoner.byte(place(n), &mut byte_at)));
            return failure.map_or(Ok(wrong), Err);
        };
        let (mut expansion, mut after, mut first) = (Expansion::default(), Vec::new(), run.start);
        while first < run.end {
            expansion.clear();
            let mut next = first;
            while next < run.end && expansion.places.len() < tables.batch {
                moves.expand(slice, next..run.end.min(next + STEP), true, &mut expansion);
                next += STEP;
            }
            tables.gather(&expansion.places, &mut after)?;
            let mut start = 0;
            for (number, position) in (first..).zip(&expansion.positions) {
                let best = self.of_moves(&after[start..position.end as usize]);
                start = position.end as usize;
                if held(number) != if position.legal { best } else { ILLEGAL } {
                    return Ok(Some(number));
                }
            }
            first = next;
        }
        Ok(None)
    }

    /// Whether a code says all of a truth that the library holds.
    pub(super) fn agrees(&self, code: Code, truth: Truth) -> bool {
        self.decode(code, 0).is_some_and(|held| {
            held.score == truth.score.signum()
                && (held.distance == truth.distance || !self.has_distances())
        })
    }

    /// Checks a sample of a run of outcomes by the game's own rules.
    fn first_against_the_rules(
        &self,
        (slice, run): (usize, Range<u64>),
        codes: &[Code],
        tables: &Tables,
        job: &Job,
    ) -> Result<Option<u64>, Error> {
        let count = match (self.slices.retrograde(), self.slices.numbering()) {
            (Some(_), _) => BY_THE_RULES,
            (_, Some(_)) => BY_INTERPRETED_RULES,
            _ => return Ok(None),
        };
        let step = (self.slices.materials()[slice].len / count) | 1;
        for number in (run.start.next_multiple_of(step)..run.end).step_by(step as usize) {
            let (code, place) = (codes[(number - run.start) as usize], Place::new(slice, number));
            if code != ILLEGAL
                && !self.by_the_rules(place, tables, job)?.is_some_and(|it| self.agrees(code, it))
            {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    fn by_the_rules(
        &self,
        place: Place,
        tables: &Tables,
        Job { rules, .. }: &Job,
    ) -> Result<Option<Truth>, Error> {
        let (key, mut truths) = (self.key(place), Vec::new());
        let leaf = |node: Node| node.score.map(|score| Truth::leaf(node.turn.view(score).signum()));
        let node = rules.node(&key);
        for after in rules.next_keys(&key).chunks(key.len()) {
            let next = rules.node(after);
            let truth = match (leaf(next), self.slices.locate(after)) {
                (None, Some(place)) => self.decode(tables.code(place)?, 0),
                (leaf, _) => leaf,
            };
            let Some(truth) = truth else { return Ok(None) };
            truths.push(truth.one_ply_before(next.turn == node.turn));
        }
        Ok(leaf(node).or(Truth::of_moves(truths.into_iter())).or(Some(Truth::leaf(-1))))
    }

    /// Finds the longest win and the mutual zugzwangs, or only those `lasting` these plies. It counts
    /// placements, without symmetry.
    pub(super) fn records(&self, job: &Job, lasting: Option<[u32; 2]>) -> Result<Records, Error> {
        if !self.slices.hold_outcomes() || !self.has_distances() {
            return Err(Error::Refused(
                "this library's slices hold no distances, so they have no records".into(),
            ));
        }
        let moves = self.slices.retrograde();
        let can_turn = moves.is_some() || job.rules.other_turn_key(job.start).is_some();
        let (mut all, seen) =
            (Records { zugzwangs: can_turn.then_some(0), ..Records::default() }, AtomicU64::new(0));
        for slice in self.held_slices() {
            all = all.merge(job.on_threads(|| {
                let tables = Tables::for_slice(self, slice, job.context.memory() / 10 * 9, job)?;
                let of_run = |run: Range<u64>| {
                    job.report(Phase::Reading, seen.fetch_add(run.end - run.start, Relaxed));
                    job.check()?;
                    match moves {
                        Some(moves) => self.records_in(moves, (slice, run), &tables, job, lasting),
                        None => self.records_numbered((slice, run), &tables, job, lasting),
                    }
                };
                let len = self.slices.materials()[slice].len;
                tasks::fold(
                    code::runs(len),
                    &|block| of_run(code::run(len, block)),
                    &Records::merge,
                )
            })?);
        }
        // `records_in` meets each board once for each side.
        let times = if moves.is_some() { 2 } else { 1 };
        Ok(Records { zugzwangs: all.zugzwangs.map(|count| count / times), ..all })
    }

    fn records_in(
        &self,
        moves: &dyn Retrograde,
        (slice, run): (usize, Range<u64>),
        tables: &Tables,
        job: &Job,
        lasting: Option<[u32; 2]>,
    ) -> Result<Records, Error> {
        let (codes, place) = (tables.run(slice, run.clone())?, |number| Place::new(slice, number));
        let code = |number: u64| codes[(number - run.start) as usize];
        let loses = |code: Code| code % 2 == 1 && code != LOST_NOW && code != ILLEGAL;
        let longest = run.clone().filter(|&n| code::is_win(code(n))).max_by_key(|&n| code(n));
        let (losses, mut turned) =
            (run.clone().filter(|&n| loses(code(n))).collect::<Vec<_>>(), Vec::new());
        moves.turned(slice, &losses, &mut turned);

        let (mut count, mut listed) = (0, Vec::new());
        for (number, other) in losses.into_iter().zip(turned) {
            let answer = tables.code_if_any(place(other))?;
            if !loses(answer) {
                continue;
            }
            let plies = [code(number), answer].map(|code| u32::from(code) - 1);
            if Records::is_wanted(plies, lasting) {
                count += u64::from(self.slices.weight(place(number)).0);
                listed.extend((number <= other).then_some((plies, number)));
            }
        }
        listed.tiny_sort_by_key(|([a, b], _)| std::cmp::Reverse(a + b));
        let with_first_to_move = |([a, b], number): ([u32; 2], u64)| {
            let key = self.key(place(number));
            match job.rules.node(&key).turn {
                Player::First => Some(([a, b], key)),
                Player::Second => Some(([b, a], job.rules.other_turn_key(&key)?)),
            }
        };
        let listed = listed.into_iter().filter(|&(_, number)| !self.slices.is_copy(place(number)));
        Ok(Records {
            longest: longest.map(|number| (u32::from(code(number)) - 1, self.key(place(number)))),
            zugzwangs: Some(count),
            slowest_zugzwangs: listed
                .filter_map(with_first_to_move)
                .take(Records::LISTED)
                .collect(),
        })
    }
}
