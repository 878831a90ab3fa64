//! Packs a page of codes by binary arithmetic coding, under a context model.
//!
//! A code is predicted from its *neighbours*: the codes some fixed steps before it, which in most
//! numberings are the same board with one piece moved. A slice learns its steps and its odds from a
//! sample, and stores them once, so a page can be short and still be decoded alone. Nothing is stored
//! for class 0, and where a capture attains the code, any no better will do.

use super::code::{self, BY_CAPTURE, Code, DRAW, ILLEGAL, LOST_NOW};
use crate::Error;

pub const PAGE: usize = 1 << 12;

/// The cells of a page, and their classes.
pub type Sample = (Vec<Code>, Vec<u8>);

/// Outcomes are predicted from this many neighbours, and distances from the first four.
const STEPS: usize = 6;
const MAX_STEP: usize = PAGE / 2;

/// The steps are chosen on so many samples at most, from one cell in so many.
const STEP_SAMPLES: usize = 64;
const STEP_CELLS: usize = 61;

const CLASSES: usize = 8;

/// An outcome has two questions, under its class and its neighbours' outcomes.
const OUTCOME_CONTEXTS: usize = 2 * CLASSES * 3usize.pow(STEPS as u32);

/// A distance has four, whether it is each neighbour's, under its class and eleven facts.
const MATCH_CONTEXTS: usize = (4 * CLASSES) << 11;

/// Failing those: whether it is a draw or a loss, and how far it is from a code of its kind.
const KIND_CONTEXTS: usize = 2 * 3 * CLASSES;
const GAP_CONTEXTS: usize = 2 + 2 * GAPS;
const GAPS: usize = 23;
const DISTANCE_CONTEXTS: usize = MATCH_CONTEXTS + KIND_CONTEXTS + GAP_CONTEXTS * 5 * 2 * CLASSES;

/// A context that the samples meet less often than this is not worth storing.
const MIN_SEEN: u32 = 8;

/// Within a page, odds move towards each answer by one part in 2 to this power.
const RATE: u32 = 5;

/// The chance of a 1, in 65,536ths.
type Odds = u16;
const EVEN: Odds = 1 << 15;

/// Stored odds are one of these levels, which are even steps in the logarithm.
const LEVELS: usize = 97;
const LEVEL_ODDS: [Odds; LEVELS] = {
    let (mut odds, mut level, mut ratio) = ([EVEN; LEVELS], 1, 1u64 << 24);
    while level <= LEVELS / 2 {
        ratio = ratio * 4 / 5;
        let low = ((ratio << 16) / (ratio + (1 << 24))) as Odds;
        (odds[LEVELS / 2 - level], odds[LEVELS / 2 + level]) = (low, !low);
        level += 1;
    }
    odds
};

/// Gives, takes or counts the answers to questions.
trait Coder {
    const HAS_CELLS: bool = true;

    fn bit(&mut self, context: usize, answer: bool) -> bool;
}

struct Counter(Vec<[u32; 2]>);

impl Coder for Counter {
    #[inline(always)]
    fn bit(&mut self, context: usize, answer: bool) -> bool {
        self.0[context][usize::from(answer)] += 1;
        answer
    }
}

/// The interval of an arithmetic coder that never carries.
struct Interval {
    odds: Vec<Odds>,
    low: u32,
    high: u32,
}

impl Interval {
    fn new(odds: &[Odds]) -> Interval {
        Interval { odds: odds.to_vec(), low: 0, high: u32::MAX }
    }

    #[inline(always)]
    fn middle(&self, context: usize) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(self.odds[context])) >> 16) as u32
    }

    #[inline(always)]
    fn narrow(&mut self, context: usize, middle: u32, answer: bool) {
        let odds = &mut self.odds[context];
        if answer {
            (self.high, *odds) = (middle, *odds + (!*odds >> RATE));
        } else {
            (self.low, *odds) = (middle + 1, *odds - (*odds >> RATE));
        }
    }

    /// Takes the highest byte, if it is settled.
    #[inline(always)]
    fn shift(&mut self) -> Option<u8> {
        let byte = ((self.low ^ self.high) >> 24 == 0).then_some((self.low >> 24) as u8)?;
        (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        Some(byte)
    }
}

struct Encoder(Interval, Vec<u8>);

impl Coder for Encoder {
    #[inline(always)]
    fn bit(&mut self, context: usize, answer: bool) -> bool {
        self.0.narrow(context, self.0.middle(context), answer);
        while let Some(byte) = self.0.shift() {
            self.1.push(byte);
        }
        answer
    }
}

struct Decoder<'a> {
    interval: Interval,
    point: u32,
    bytes: &'a [u8],
}

impl Decoder<'_> {
    #[inline(always)]
    fn read(&mut self) {
        self.point = self.point << 8 | self.bytes.split_off_first().map_or(0, |&byte| byte.into());
    }
}

impl Coder for Decoder<'_> {
    const HAS_CELLS: bool = false;

    #[inline(always)]
    fn bit(&mut self, context: usize, _: bool) -> bool {
        let middle = self.interval.middle(context);
        let answer = self.point <= middle;
        self.interval.narrow(context, middle, answer);
        while self.interval.shift().is_some() {
            self.read();
        }
        answer
    }
}

#[derive(Clone)]
pub struct Model {
    distances: bool,
    longest: Code,
    steps: [usize; STEPS],
    odds: Vec<Odds>,
}

/// The codes that a cell may be stored as: the least of their [worths](code::worth), and how far above
/// it they go.
#[derive(Clone, Copy, Default)]
struct Allowed(u16, u16);

impl Allowed {
    #[inline(always)]
    fn by(cell: Code) -> Allowed {
        let most = if cell == ILLEGAL { u16::MAX } else { code::worth(cell & !BY_CAPTURE) };
        if cell < ILLEGAL { Allowed(most, 0) } else { Allowed(0, most) }
    }

    #[inline(always)]
    fn has(self, code: Code) -> bool {
        code::worth(code).wrapping_sub(self.0) <= self.1
    }
}

/// The codes of a page, after a page for the neighbours that are before it.
type Codes = [Code; 2 * PAGE];

/// Chooses `wanted` steps, each the one that matches the most cells that those before it miss.
fn choose_steps(
    wanted: usize,
    count: usize,
    sample: &dyn Fn(usize) -> Result<Sample, Error>,
) -> Result<[usize; STEPS], Error> {
    let (mut pages, mut missed) = (Vec::new(), Vec::new());
    for (page, index) in (0..count).step_by(count.div_ceil(STEP_SAMPLES).max(1)).enumerate() {
        let (mut cells, classes) = sample(index)?;
        for (cell, class) in cells.iter_mut().zip(classes) {
            *cell = if class == 0 { ILLEGAL } else { ILLEGAL.min(*cell) };
        }
        let probes = (page % STEP_CELLS..cells.len()).step_by(STEP_CELLS);
        missed.extend(probes.filter(|&at| cells[at] != ILLEGAL).map(|at| (page, at)));
        pages.push(cells);
    }
    let mut steps = [1; STEPS];
    for chosen in &mut steps[..wanted] {
        let mut matches = vec![0u16; MAX_STEP];
        for &(page, at) in &missed {
            let (before, cell) = (&pages[page][at.saturating_sub(MAX_STEP)..at], pages[page][at]);
            let counts = matches[MAX_STEP - before.len()..].iter_mut();
            counts.zip(before).for_each(|(count, &other)| *count += u16::from(other == cell));
        }
        let step = MAX_STEP - (0..MAX_STEP).max_by_key(|&at| matches[at]).unwrap_or(0);
        missed.retain(|&(page, at)| at < step || pages[page][at - step] != pages[page][at]);
        *chosen = step;
    }
    steps[..wanted].sort_unstable();
    Ok(steps)
}

impl Model {
    fn contexts(distances: bool) -> usize {
        if distances { DISTANCE_CONTEXTS } else { OUTCOME_CONTEXTS }
    }

    /// The memory that one takes.
    pub fn bytes(distances: bool) -> usize {
        Model::contexts(distances) * size_of::<Odds>()
    }

    /// Learns from `count` samples. No code is greater than `longest`.
    pub fn learn(
        distances: bool,
        longest: Code,
        count: usize,
        sample: &dyn Fn(usize) -> Result<Sample, Error>,
    ) -> Result<Model, Error> {
        let (wanted, longest) = if distances { (4, longest) } else { (STEPS, 2) };
        let steps = choose_steps(wanted, count, sample)?;
        let mut model = Model { distances, longest, steps, odds: Vec::new() };
        let mut counter = Counter(vec![[0; 2]; Model::contexts(distances)]);
        for index in 0..count {
            let (cells, classes) = sample(index)?;
            model.walk(&mut counter, &cells, &classes);
        }
        let odds = |&[noes, ayes]: &[u32; 2]| {
            if noes + ayes < MIN_SEEN {
                return EVEN;
            }
            let odds = (u64::from(2 * ayes + 1) << 16) / u64::from(2 * (noes + ayes) + 2);
            let above =
                LEVEL_ODDS.partition_point(|&level| u64::from(level) < odds).clamp(1, LEVELS - 1);
            std::cmp::min_by_key(LEVEL_ODDS[above - 1], LEVEL_ODDS[above], |&it| {
                odds.abs_diff(it.into())
            })
        };
        model.odds = counter.0.iter().map(odds).collect();
        Ok(model)
    }

    /// Whether a code may pass a byte.
    pub fn is_wide(&self) -> bool {
        self.longest >= 255
    }

    /// The greatest code and the steps; and then, for each context whose odds are not even, how many
    /// were skipped before it, and its level.
    pub fn to_stored(&self) -> Vec<u64> {
        let (mut stored, mut next) = ([&[self.longest.into()], &self.steps[..]].concat(), 0);
        for (context, odds) in self.odds.iter().enumerate().filter(|(_, odds)| **odds != EVEN) {
            stored.extend([context - next, LEVEL_ODDS.partition_point(|level| level < odds)]);
            next = context + 1;
        }
        stored.into_iter().map(|number| number as u64).collect()
    }

    pub fn from_stored(distances: bool, stored: &[u64]) -> Option<Model> {
        let (longest, rest) = stored.split_first()?;
        let (steps, levels) = rest.split_first_chunk::<STEPS>()?;
        let (mut odds, mut next) = (vec![EVEN; Model::contexts(distances)], 0usize);
        for &[skipped, level] in levels.as_chunks().0 {
            next = next.checked_add(skipped as usize)?;
            *odds.get_mut(next)? = *LEVEL_ODDS.get(level as usize)?;
            next += 1;
        }
        let is_sane = steps.iter().all(|step| (1..=MAX_STEP as u64).contains(step));
        let (longest, steps) = (Code::try_from(*longest).ok()?, steps.map(|step| step as usize));
        is_sane.then_some(Model { distances, longest, steps, odds })
    }

    pub fn encode(&self, cells: &[Code], classes: &[u8]) -> Vec<u8> {
        let mut encoder = Encoder(Interval::new(&self.odds), Vec::new());
        self.walk(&mut encoder, cells, classes);
        // A decoder reads zeros past the end.
        let Encoder(Interval { low, .. }, mut bytes) = encoder;
        bytes.push(low.div_ceil(1 << 24) as u8);
        bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        bytes
    }

    /// Adds the stored codes of a page. Those of class 0 are the worst.
    pub fn decode(&self, bytes: &[u8], classes: &[u8], codes: &mut Vec<Code>) {
        let mut decoder = Decoder { interval: Interval::new(&self.odds), point: 0, bytes };
        (0..4).for_each(|_| decoder.read());
        let found = self.walk(&mut decoder, &[], classes);
        let stored = |(&code, &class): (&Code, &u8)| if class == 0 { LOST_NOW } else { code };
        codes.extend(found[PAGE..].iter().zip(classes).map(stored));
    }

    /// Goes through a page, and gives the stored codes.
    #[inline(always)]
    fn walk<C: Coder>(&self, coder: &mut C, cells: &[Code], classes: &[u8]) -> Box<Codes> {
        let (mut codes, mut allowed) = (Box::new([DRAW; 2 * PAGE]), vec![Allowed::default(); PAGE]);
        allowed.iter_mut().zip(cells).for_each(|(allowed, &cell)| *allowed = Allowed::by(cell));
        let pages = (&mut *codes, cells, &allowed[..], classes);
        if self.distances {
            self.walk_distances(coder, pages);
        } else {
            self.walk_outcomes(coder, pages);
        }
        codes
    }

    #[inline(always)]
    fn walk_outcomes(
        &self,
        coder: &mut impl Coder,
        (codes, _, allowed, classes): (&mut Codes, &[Code], &[Allowed], &[u8]),
    ) {
        let reach = self.steps.into_iter().max().unwrap_or(0);
        for (index, (&class, allowed)) in classes.iter().zip(allowed).enumerate() {
            let near = neighbours(codes, index, self.steps, reach);
            codes[PAGE + index % PAGE] = if class == 0 {
                near[0]
            } else {
                let add = |all, code| 3 * all + usize::from(code);
                let context = 2 * near.into_iter().fold(usize::from(class) % CLASSES, add);
                let [guess, next, last] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][usize::from(near[0])];
                if coder.bit(context, allowed.has(guess)) {
                    guess
                } else if coder.bit(context + 1, allowed.has(next)) {
                    next
                } else {
                    last
                }
            };
        }
    }

    #[inline(always)]
    fn walk_distances<C: Coder>(
        &self,
        coder: &mut C,
        (codes, cells, allowed, classes): (&mut Codes, &[Code], &[Allowed], &[u8]),
    ) {
        let [first, second, third, fourth, ..] = self.steps;
        let steps = [first, second, third, fourth, first + second, first + third];
        let reach = steps.into_iter().max().unwrap_or(0);
        // For each cell, which of its first three neighbours have its class.
        let mut alike = vec![0u8; classes.len()];
        for (step, bit) in [(first, 4), (second, 2), (third, 1)] {
            let later = alike.iter_mut().zip(classes).skip(step).zip(classes);
            later.for_each(|((alike, class), other)| *alike |= bit * u8::from(class == other));
        }
        // The last win and the last loss.
        let mut recent = [2, 3];
        for (index, ((&class, &alike), allowed)) in
            classes.iter().zip(&alike).zip(allowed).enumerate()
        {
            let [a, b, c, d, ab, ac] = neighbours(codes, index, steps, reach);
            if class == 0 {
                codes[PAGE + index % PAGE] = a;
                continue;
            }
            let kind = usize::from(class) % CLASSES;
            let pairs = [a == b, a == c, a == d, b == c, b == d, c == d, b == ab, c == ac];
            let facts = pairs.into_iter().fold(kind, |all, it| 2 * all + usize::from(it));
            let context = 4 * (8 * facts + usize::from(alike));
            let code = if coder.bit(context, allowed.has(a)) {
                a
            } else if b != a && coder.bit(context + 1, allowed.has(b)) {
                b
            } else if (c != a) & (c != b) && coder.bit(context + 2, allowed.has(c)) {
                c
            } else if (d != a) & (d != b) & (d != c) && coder.bit(context + 3, allowed.has(d)) {
                d
            } else {
                let wanted = if C::HAS_CELLS { cells[index] & !BY_CAPTURE } else { DRAW };
                escape(coder, wanted, [a, b, c, d], kind, recent)
            };
            let last = &mut recent[usize::from(code % 2)];
            *last = std::hint::select_unpredictable(code == DRAW, *last, code);
            codes[PAGE + index % PAGE] = code;
        }
    }
}

/// The codes at some steps before a cell, of which the longest is `reach`. One that is before the page
/// is replaced by the code just before the cell.
#[inline(always)]
fn neighbours(
    codes: &mut Codes,
    index: usize,
    steps: [usize; STEPS],
    reach: usize,
) -> [Code; STEPS] {
    let at = |step: usize| (PAGE + index - step) % (2 * PAGE);
    if index < reach {
        let last = codes[at(1)];
        steps.into_iter().filter(|&step| step > index).for_each(|step| codes[at(step)] = last);
    }
    let [a, b, c, d, e, f] = steps;
    [codes[at(a)], codes[at(b)], codes[at(c)], codes[at(d)], codes[at(e)], codes[at(f)]]
}

/// Codes a distance that no neighbour has, by counting moves from a code of the same outcome.
#[inline(always)]
fn escape(
    coder: &mut impl Coder,
    wanted: Code,
    near: [Code; 4],
    class: usize,
    recent: [Code; 2],
) -> Code {
    let context = MATCH_CONTEXTS + 2 * (3 * class + usize::from(code::outcome(near[0]) % 3));
    if !near.contains(&DRAW) && coder.bit(context, wanted == DRAW) {
        return DRAW;
    }
    let parity = Code::from(coder.bit(context + 1, wanted % 2 == 1));
    let mut alike = near.into_iter().filter(|&code| code != DRAW && code % 2 == parity);
    let (from, shape) = match alike.next() {
        Some(from) => (
            from,
            alike.fold(0, |all, it| all | usize::from(it < from) | usize::from(it > from) << 1),
        ),
        None => (recent[usize::from(parity)], 4),
    };
    let context = GAP_CONTEXTS * (5 * (2 * class + usize::from(parity)) + shape);
    let context = MATCH_CONTEXTS + KIND_CONTEXTS + context;
    if shape == 4 && coder.bit(context, wanted == from) {
        return from;
    }
    let is_up = from <= 2 || coder.bit(context + 1, wanted > from);
    let next = |&code: &Code| Some(if is_up { code + 2 } else { code.saturating_sub(2) });
    let codes =
        std::iter::successors(next(&from), next).take_while(|code| (1..ILLEGAL).contains(code));
    let context = context + 2 + GAPS * usize::from(is_up);
    let mut tries = codes.filter(|code| !near.contains(code)).enumerate();
    let found = tries.find(|&(gap, code)| coder.bit(context + gap.min(GAPS - 1), wanted == code));
    found.map_or(DRAW, |(_, code)| code)
}
