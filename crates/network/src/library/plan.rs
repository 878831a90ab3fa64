//! Which slices a request means, and what each will take.

use std::path::Path;
use std::time::Instant;

use zermelo_core::{
    Backward, Bundle, Exits, Glance, Material, Moves, Numbering, Place, Retrograde, Slices,
    TinySort, hash, quoted,
};

use super::code::{Code, NO_GAIN, RUN};
use super::gains::Reckoner;
use super::list::List;
use super::numbered::{self, counting, judging};
use super::parts;
use super::tables::STEP;
use crate::{Error, Job, in_units};

/// The slices that `material` names: one by its name, those up to a number of pieces, or `all`.
/// Unless `alone`, those that they need come too. They are in the order of building.
pub fn choose_slices(
    slices: &dyn Slices,
    material: &str,
    alone: bool,
) -> Result<Vec<usize>, Error> {
    let (materials, text) = (slices.materials(), material.trim());
    let most = text.parse().ok();
    let up_to = if text.eq_ignore_ascii_case("all") { Some(slices.usual_pieces()) } else { most };
    // Counts of pieces may have two digits, so a name is taken as it is written, if it can be.
    let turned = text.split_once(['v', 'V']).map(|(first, second)| format!("{second}v{first}"));
    let is_named = |text: &&str| materials.iter().any(|it| it.name.eq_ignore_ascii_case(text));
    let exact = [text].into_iter().chain(turned.as_deref()).find(is_named);
    let is_chosen = |(slice, Material { name, pieces, .. }): (usize, &Material)| {
        let mut names = [name.clone()].into_iter().chain(slices.group(slice));
        match (up_to, exact) {
            (Some(most), _) => *pieces <= most,
            (_, Some(exact)) => name.eq_ignore_ascii_case(exact),
            _ => names.any(|name| sides(&name) == sides(text)),
        }
    };
    let mut chosen: Vec<bool> = materials.iter().enumerate().map(is_chosen).collect();
    if let (Some(most), Some(last)) = (most, materials.last())
        && most > last.pieces
        && !slices.hold_all_loops()
        && slices.numbering().is_none()
    {
        let limit = last.pieces;
        return Err(Error::Refused(format!("the slices have at most {limit} pieces, not {most}")));
    }
    for slice in (0..chosen.len()).rev() {
        if chosen[slice] && !alone {
            materials[slice].needs.iter().for_each(|&need| chosen[need] = true);
        }
    }
    match (chosen.contains(&true), materials.first().zip(materials.last())) {
        (false, Some((first, last))) => Err(Error::Refused(format!(
            "{} names no slice; give one from {} to {}, a number of pieces from {} up, or all",
            quoted(material),
            first.name,
            last.name,
            first.pieces
        ))),
        _ => Ok((0..chosen.len()).filter(|&slice| chosen[slice]).collect()),
    }
}

/// A name in a form that is the same for either side first, and for its pieces in any order.
fn sides(name: &str) -> Vec<Vec<char>> {
    let name = name.to_lowercase();
    let mut sides: Vec<Vec<char>> = name.split('v').map(|side| side.chars().collect()).collect();
    if sides.len() == 2 {
        sides.iter_mut().for_each(|side| side.tiny_sort());
        sides.tiny_sort();
    }
    sides
}

/// The bytes that a built-in game's own tables and a model may take beside the slices, and the buffers
/// of each thread.
const SPARE: f64 = 2e6;
const BUFFERS: f64 = 1e6;

/// The bytes that colouring in memory takes for each number: its cell, its count, and its places in
/// the schedule and in the lists of a round.
const BYTES_EACH: f64 = 4.75;

/// A larger slice is built in parts whatever the memory, so that a kill loses minutes at most.
const MAX_WHOLE: u64 = 1 << 31;

/// The bytes of a slice's counts and entry in the manifest, and the least that a block takes.
const FRAME: f64 = 500.0;
const BLOCK: f64 = 32.0;

/// The most that a slice's model takes.
const MODEL: f64 = 20e3;

/// The buffers of the threads that can work on a slice of `len` numbers.
fn buffers(len: u64, job: &Job) -> f64 {
    BUFFERS * len.div_ceil(RUN as u64).min(job.context.threads as u64) as f64
}

/// The memory that a slice of `len` numbers takes while it is coloured whole, without its needs.
pub fn own_memory(len: u64, job: &Job) -> f64 {
    SPARE + buffers(len, job) + BYTES_EACH * len as f64
}

/// The least memory in which a slice is built whole.
fn whole_memory(slices: &dyn Slices, slice: usize, job: &Job) -> f64 {
    let (materials, this) = (slices.materials(), &slices.materials()[slice]);
    let needs = this.needs.iter().map(|&need| &materials[need]);
    let len = |material: &Material| material.len as f64;
    match slices.retrograde().map(Retrograde::has_classes) {
        Some(true) => {
            let smaller: f64 = needs.filter(|need| need.pieces < this.pieces).map(len).sum();
            own_memory(this.len, job) + smaller + len(this) / 8.0
        }
        Some(false) => own_memory(this.len, job) + needs.map(len).sum::<f64>(),
        None if slices.numbering().is_some() => {
            let cells = 2.0 * numbered::len_with_needs(slices, slice);
            buffers(this.len, job) + judging::BYTES_EACH * len(this) + cells
        }
        None => SPARE + buffers(this.len, job) + len(this) + needs.map(len).sum::<f64>(),
    }
}

/// About the bytes for each number that the moves of a slice take in memory, if it has no unmoves.
/// Without them each distance takes a pass, which is far slower than parts.
const KEPT_MOVES: f64 = 170.0;

pub fn needs_parts(slices: &dyn Slices, slice: usize, job: &Job) -> bool {
    let len = slices.materials()[slice].len;
    let keeps = slices.numbering().is_some_and(|it| it.backward(slice) == Backward::Unknown);
    let moves = if keeps { KEPT_MOVES * len as f64 } else { 0.0 };
    len > MAX_WHOLE || whole_memory(slices, slice, job) + moves > job.context.memory() as f64
}

pub fn too_little_memory(name: &str, need: f64, job: &Job) -> Error {
    let (need, have) = (in_units(need), in_units(job.context.memory() as f64));
    Error::TooLarge(format!(
        "the slice {name} needs about {need} of memory, and the rest of the program leaves it {have}; give more --memory"
    ))
}

/// Refuses a slice that can't be coloured whole in the memory.
pub fn check_whole(slices: &dyn Slices, slice: usize, job: &Job) -> Result<(), Error> {
    match whole_memory(slices, slice, job) {
        need if need <= job.context.memory() as f64 => Ok(()),
        need => Err(too_little_memory(&slices.materials()[slice].name, need, job)),
    }
}

pub fn disk_full(folder: &Path) -> Error {
    Error::TooLarge(format!(
        "the disk of {folder:?} is full; the same command resumes when there is room, and --dry-run says how much it needs"
    ))
}

/// Outcomes alone take about this part of the bytes of distances.
const OUTCOMES: f64 = 0.08;

/// The bytes of a slice's file.
pub fn disk(slices: &dyn Slices, slice: usize, outcomes: bool) -> f64 {
    let each = slices.packed_bytes(slice) * if outcomes { OUTCOMES } else { 1.0 };
    FRAME + slices.materials()[slice].len as f64 * (each + BLOCK / RUN as f64)
}

/// The bytes for each number of the counts, which may be there twice and with their mail, the cells,
/// the schedule and the log of a slice that is built in parts.
const WORK_BYTES: f64 = 3.5;

/// The bytes that wide counts add to those; and that a numbering's move takes in the mail, and if kept.
const WIDE_COUNTS: f64 = 2.0;
const MAILED_MOVE: f64 = 3.5;
const KEPT_MOVE: f64 = 9.0;

/// Parts likely take this share of the most. Chess endings take from a tenth to three fifths.
pub const LIKELY_WORK: f64 = 0.4;

/// The most bytes that a slice's parts take on the disk until it is finished.
pub fn work_disk(slices: &dyn Slices, slice: usize, outcomes: bool) -> f64 {
    let (mail, kept) = match (slices.retrograde(), slices.numbering()) {
        (Some(moves), _) => (Sample::new(slices, moves, slice).mail, 0.0),
        (_, Some(moves)) => {
            let staying = sample_numbered(moves, slice).1;
            let each = if counting::keeps_moves(moves, slice) { KEPT_MOVE } else { 0.0 };
            (MAILED_MOVE * staying, WIDE_COUNTS + each * staying)
        }
        _ => (0.0, 0.0),
    };
    // The mail of two rounds is there at once, and those of outcomes are fewer and larger.
    let rounds = if outcomes { 3.0 } else { 2.0 };
    slices.materials()[slice].len as f64 * (WORK_BYTES + kept + rounds * BUSIEST_ROUND * mail)
        + disk(slices, slice, outcomes)
}

/// The busiest round decides about this part of a slice.
const BUSIEST_ROUND: f64 = 1.0 / 8.0;

/// What some moves of a slice show, for each of its numbers.
struct Sample {
    /// The seconds that it takes to make moves, classes, and the unmoves of every position.
    seconds: [f64; 3],
    /// The moves to fewer pieces, and the others that leave the slice.
    exits: [f64; 2],
    /// The bundles that the unmoves of every position fill, and their bytes.
    bundles: f64,
    mail: f64,
}

const SAMPLES: u64 = 16;

fn sampled(len: u64, seed: u64) -> impl Iterator<Item = std::ops::Range<u64>> {
    let first = move |sample| (hash(&[seed, sample]) >> 8) % len / 64 * 64;
    (0..SAMPLES).map(first).map(move |first| first..len.min(first + STEP))
}

impl Sample {
    fn new(slices: &dyn Slices, moves: &dyn Retrograde, slice: usize) -> Sample {
        let (materials, mut exits) = (slices.materials(), Exits::default());
        let (mut decided, mut before, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        let mut seconds = [0.0; 3];
        let mut timed = |kind: usize, work: &mut dyn FnMut()| {
            // The first try pays for the game's tables, and any may be interrupted.
            let mut once = |_| {
                let started = Instant::now();
                work();
                started.elapsed().as_secs_f64()
            };
            seconds[kind] += (0..3).map(&mut once).fold(f64::MAX, f64::min);
        };
        let (mut count, mut leaving, mut bundles, mut mail) = (0.0, [0.0; 2], 0.0, 0.0);
        for numbers in sampled(materials[slice].len, 0) {
            timed(0, &mut || {
                exits.clear();
                moves.exits(slice, numbers.clone(), &mut exits);
            });
            timed(1, &mut || moves.classes(slice, numbers.clone(), &mut classes));
            count += exits.staying.len() as f64;
            for to in exits.places.iter().filter(|to| to.table() > 0) {
                leaving[usize::from(materials[to.slice()].pieces >= materials[slice].pieces)] +=
                    1.0;
            }
            // The positions of a line are decided in about eight rounds.
            decided.clear();
            for (line, staying) in (numbers.start / 64..).zip(exits.staying.chunks(64)) {
                let mut rounds = [Bundle { line, lanes: 0 }; 8];
                for lane in (0..staying.len()).filter(|&lane| staying[lane] != Exits::NO_POSITION) {
                    rounds[(hash(&[line, lane as u64]) >> 61) as usize].lanes |= 1 << lane;
                }
                decided.extend(rounds.into_iter().filter(|bundle| bundle.lanes != 0));
            }
            timed(2, &mut || {
                before.clear();
                moves.unmoves(slice, &decided, false, &mut before);
            });
            let mut list = List::default();
            bundles += before.len() as f64;
            mail += before.iter().map(|&bundle| list.push(bundle)).sum::<usize>() as f64;
        }
        let each = |total: f64| total / count;
        Sample {
            seconds: seconds.map(each),
            exits: leaving.map(each),
            bundles: each(bundles),
            mail: each(mail),
        }
    }
}

/// The seconds that a lookup or a bundle takes, in a small slice and in one far larger than the caches.
const LOOKUP: (f64, f64) = (5e-9, 9e-9);

/// The seconds that each number takes apart from its moves, and to be coded by a model.
const HANDLING: f64 = 14e-9;
const MODELLING: f64 = 20e-9;

/// The seconds that a bundle takes to go through the disk, and a part's round beside its bundles.
const MAILING: f64 = 25e-9;
const PART_ROUND: f64 = 1e-3;
const ROUNDS: f64 = 100.0;

/// The seconds that a round takes, for each number, to read and write the counts that it touches.
const PAGING: f64 = 1.4e-9;

/// Only what is won or lost has its unmoves made. That is about this part of a slice, unless the
/// slice packs into fewer than `DRAWN_BYTES` a number, which shows that it is mostly drawn.
const DECIDED: f64 = 0.85;
const DRAWN_BYTES: f64 = 0.06;

/// What building a slice is expected to take. A range has the least, the likeliest and the most.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The peak bytes of memory.
    pub memory: f64,
    /// The bytes of its file.
    pub disk: [f64; 3],
    /// The most bytes that its parts take on the disk until it is finished.
    pub work_disk: f64,
    /// How many parts it is built in, which is 1 if it is built whole.
    pub parts: u64,
    /// The seconds on one thread.
    pub seconds: [f64; 3],
}

impl Forecast {
    /// The memory and disk from the slice's size, and the time from making some of its moves.
    pub(super) fn new(
        slices: &dyn Slices,
        slice: usize,
        outcomes: bool,
        in_parts: bool,
        job: &Job,
    ) -> Forecast {
        let (material, disk) = (&slices.materials()[slice], disk(slices, slice, outcomes));
        let size = parts::size_for(slices, slice, job).ok().filter(|_| in_parts);
        let parts = size.map_or(1, |size| material.len.div_ceil(size));
        let each = match (slices.retrograde(), slices.numbering()) {
            (Some(moves), _) => seconds_each((slices, moves, slice), outcomes, in_parts, job),
            (_, Some(moves)) => {
                let (seconds, staying) = sample_numbered(moves, slice);
                let each = HANDLING + seconds + if in_parts { MAILING * staying } else { 0.0 };
                // How much of a new game is drawn is not known at all.
                [0.4 * each, each, 2.0 * each]
            }
            // The first sample pays for the game's tables, and any may be interrupted.
            _ => [(0..3).map(|seed| gain_seconds(slices, slice, seed, job)).fold(1.0, f64::min); 3],
        };
        let [least, likeliest, most] = each.map(|each| each * material.len as f64);
        let round = parts as f64 * PART_ROUND + material.len as f64 * PAGING;
        let rounds = if in_parts { ROUNDS * round } else { 0.0 };
        let floor = BLOCK + material.len as f64 * BLOCK / 2.0 / RUN as f64;
        let (densest, times) = if outcomes { (0.125, 12.0) } else { (0.6, 4.0) };
        let ceiling = (FRAME + material.len as f64 * densest).min(times * disk);
        Forecast {
            memory: match size {
                Some(_) => whole_memory(slices, slice, job).min(job.context.memory() as f64),
                None => whole_memory(slices, slice, job),
            },
            disk: [floor, disk, ceiling.max(disk) + MODEL],
            work_disk: if in_parts { work_disk(slices, slice, outcomes) } else { 0.0 },
            parts,
            seconds: [least / 2.0, likeliest + rounds, 2.0 * most + 5.0 * rounds],
        }
    }
}

fn lookup_seconds(len: u64) -> f64 {
    LOOKUP.0 + (LOOKUP.1 - LOOKUP.0) * (len as f64 / 3e8).min(1.0)
}

/// The seconds for each number if all are drawn, as is likely, and if none is.
fn seconds_each(
    (slices, moves, slice): (&dyn Slices, &dyn Retrograde, usize),
    outcomes: bool,
    in_parts: bool,
    job: &Job,
) -> [f64; 3] {
    let (materials, sample) = (slices.materials(), Sample::new(slices, moves, slice));
    let (this, [expanding, classing, unmoving]) = (&materials[slice], sample.seconds);
    let (lookup, [captures, others]) = (lookup_seconds(this.len), sample.exits);
    let coding = if moves.has_classes() || outcomes { MODELLING + classing } else { 2e-9 };
    let share = |is_smaller: bool| {
        let needs = this.needs.iter().map(|&need| &materials[need]);
        let needs = needs.filter(|need| (need.pieces < this.pieces) == is_smaller);
        needs.map(|need| need.len as f64).sum::<f64>() / this.len as f64
    };
    // What it needs is decoded, and the captures of that are played out.
    let resolving = if moves.has_classes() || outcomes { expanding } else { 0.0 };
    let mut reading = share(true) * (coding + resolving) + share(false) * coding / 2.0;
    reading += (captures + others) * lookup + others * if moves.has_classes() { 1e-7 } else { 0.0 };
    // What can't stay in memory may be decoded again for each batch, or for each lookup.
    let spill = (share(true) * this.len as f64 / job.context.memory() as f64 * 2.0).floor();
    let batches = this.len as f64 * (1.0 + captures) * 512.0 / job.context.memory() as f64;
    let rereading =
        if spill > 0.0 { (batches * share(true)).min(captures * RUN as f64) * coding } else { 0.0 };

    let fixed = HANDLING + expanding + coding + reading;
    let spreading = unmoving + sample.bundles * (lookup + if in_parts { MAILING } else { 0.0 });
    let decided = DECIDED * (slices.packed_bytes(slice) / DRAWN_BYTES).min(1.0);
    [fixed, fixed + decided * spreading, fixed + spreading + rereading]
}

/// For each number of a slice: the seconds that its moves take, and how many of them stay in it.
fn sample_numbered(numbering: &dyn Numbering, slice: usize) -> (f64, f64) {
    // A slice that is too long has no numbers to try.
    if numbered::len_with_needs(numbering, slice) >= Place::MAX as f64 {
        return (1e-6, 0.0);
    }
    let len = numbering.materials()[slice].len;
    let samples = (len / 256).clamp(1, 64);
    let firsts = (0..samples).map(|sample| (2 * sample + 1) * len / (2 * samples));
    let numbers = Vec::from_iter(firsts.flat_map(|first| first..len.min(first + 16)));
    let passes = if numbering.backward(slice) == Backward::Never { 1.0 } else { 2.2 };
    let once = || {
        let (mut glances, mut moves, started) = (Vec::new(), Moves::default(), Instant::now());
        numbering.glance(slice, &numbers, &mut glances);
        let glancing = started.elapsed().as_secs_f64();
        let open = numbers.iter().zip(glances).filter(|(_, glance)| *glance == Glance::Open);
        numbering.moves(slice, &Vec::from_iter(open.map(|(&number, _)| number)), &mut moves);
        let moving = started.elapsed().as_secs_f64() - glancing;
        let places = moves.targets.iter().filter_map(|target| target.place());
        let staying = places.filter(|place| place.slice() == slice).count();
        (glancing + passes * (moving + moves.targets.len() as f64 * LOOKUP.0), staying as f64)
    };
    // The first try pays for the numbering's tables, and either may be interrupted.
    let ((first, staying), (second, _)) = (once(), once());
    (first.min(second) / numbers.len() as f64, staying / numbers.len() as f64)
}

fn gain_seconds(slices: &dyn Slices, slice: usize, seed: u64, job: &Job) -> f64 {
    let (len, mut reckoner) = (slices.materials()[slice].len, Reckoner::new(job.rules, slices));
    let (mut lookups, mut numbers, started) = (0.0, 0.0, Instant::now());
    for number in sampled(len, seed).flatten() {
        numbers += 1.0;
        reckoner.byte(Place::new(slice, number), |_| {
            lookups += 1.0;
            NO_GAIN as Code
        });
    }
    HANDLING + (started.elapsed().as_secs_f64() + lookups * lookup_seconds(len)) / numbers
}
