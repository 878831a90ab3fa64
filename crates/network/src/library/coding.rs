//! How the codes of a slice become the blocks of its file, and back.

use std::io;
use std::ops::Range;

use serde_json::{Value, json};
use zermelo_core::{Glance, Material, Place, Slices, hash};

use super::code::{self, BY_CAPTURE, Code, Histogram, ILLEGAL, RUN};
use super::list::{push_varint, take_varint};
use super::model::{Model, PAGE};
use crate::store::{BlockFile, LEVEL, SliceEntry};
use crate::{Census, Error};

/// A model learns from one page in this many, but from no fewer and no more than these.
const SAMPLED: u64 = 16;
const SAMPLES: (u64, u64) = (16, 512);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// A byte for each number, as in version 1.
    Bytes,
    /// The low bytes of a block, and then the high.
    Words,
    /// As `Words`, in shorter blocks and with 1 added, for the distances of a [numbering](super::numbered).
    Signed,
    /// By a [`Model`].
    Modelled { distances: bool, classes: bool },
}

impl Coding {
    /// Those that a library of a game may hold.
    pub fn all(slices: &dyn Slices, distances: bool) -> Vec<Coding> {
        let Some(moves) = slices.retrograde() else {
            return vec![Coding::to_keep(slices, distances, 0)];
        };
        let mut all = if distances { vec![Coding::Bytes, Coding::Words] } else { Vec::new() };
        let kinds = [false, true].into_iter().filter(|&classes| moves.has_classes() >= classes);
        all.extend(kinds.map(|classes| Coding::Modelled { distances, classes }));
        all
    }

    /// The one that is quickest, for codes up to `longest`.
    pub fn plain(longest: Code) -> Coding {
        if longest < 255 { Coding::Bytes } else { Coding::Words }
    }

    /// The one for a folder. Without classes, a model saves too little on distances for its time.
    pub fn to_keep(slices: &dyn Slices, distances: bool, longest: Code) -> Coding {
        match slices.retrograde().map(|moves| moves.has_classes()) {
            Some(classes) if classes || !distances => Coding::Modelled { distances, classes },
            None if !distances => Coding::Modelled { distances, classes: false },
            None if slices.numbering().is_some() => Coding::Signed,
            _ => Coding::plain(longest),
        }
    }

    pub fn is_modelled(self) -> bool {
        matches!(self, Coding::Modelled { .. })
    }

    #[inline(always)]
    pub fn omits_captures(self) -> bool {
        matches!(self, Coding::Modelled { classes: true, .. })
    }

    /// How many numbers are decoded together.
    #[inline(always)]
    pub fn page_len(self) -> usize {
        if self.is_modelled() { PAGE } else { self.block_len() }
    }

    /// How many are stored together.
    #[inline(always)]
    pub fn block_len(self) -> usize {
        if self == Coding::Signed { RUN / 2 } else { RUN }
    }

    /// The numbers of one block of a slice.
    pub fn block(self, len: u64, block: u64) -> Range<u64> {
        block * self.block_len() as u64..len.min((block + 1) * self.block_len() as u64)
    }

    /// The entry of a slice, before it is written.
    pub fn entry(self, slices: &dyn Slices, slice: usize) -> SliceEntry {
        let Material { name, len, .. } = &slices.materials()[slice];
        let (coding, distance_bits, bytes) = match self {
            Coding::Bytes => (None, if slices.retrograde().is_some() { 8 } else { 0 }, 1),
            Coding::Words => (Some("words-1"), 15, 2),
            Coding::Signed => (None, 15, 2),
            Coding::Modelled { distances: true, classes: false } => (Some("distances-1"), 15, 2),
            Coding::Modelled { distances: true, .. } => (Some("classed-distances-1"), 15, 2),
            Coding::Modelled { classes: false, .. } => (Some("outcomes-1"), 0, 1),
            Coding::Modelled { .. } => (Some("classed-outcomes-1"), 0, 1),
        };
        SliceEntry {
            covers: "all".into(),
            coding: coding.map(String::from),
            ..SliceEntry::new(
                name,
                slices.scheme(),
                distance_bits,
                *len,
                bytes,
                self.block_len() as u64,
            )
        }
    }

    /// The first number of each page that a model learns from.
    pub fn samples(self, len: u64) -> Vec<u64> {
        let pages = if self.is_modelled() { len.div_ceil(PAGE as u64) } else { 0 };
        let count = (pages / SAMPLED).clamp(SAMPLES.0, SAMPLES.1).min(pages);
        let sample = |index: u64| {
            let (start, end) = (index * pages / count, (index + 1) * pages / count);
            (start + (hash(&[index]) >> 16) % (end - start)) * PAGE as u64
        };
        (0..count).map(sample).collect()
    }
}

/// The numbers of the page that begins at `first`.
pub fn page(len: u64, first: u64) -> Range<u64> {
    first..len.min(first + PAGE as u64)
}

/// Adds the bytes of a block that is [`Coding::Signed`].
pub fn push_signed(codes: &[Code], raw: &mut Vec<u8>) {
    let records = codes.iter().map(|code| (code + 1) & ILLEGAL);
    raw.extend(records.clone().map(|record| record as u8));
    raw.extend(records.map(|record| (record >> 8) as u8));
}

/// Writes and reads the blocks of one slice.
#[derive(Clone, Copy)]
pub struct Codec<'a> {
    pub slices: &'a dyn Slices,
    pub slice: usize,
    pub coding: Coding,
}

impl Codec<'_> {
    fn classes(&self, numbers: Range<u64>) -> Vec<u8> {
        let mut classes = Vec::with_capacity((numbers.end - numbers.start) as usize);
        match self.slices.retrograde().filter(|_| self.coding.omits_captures()) {
            Some(moves) => moves.classes(self.slice, numbers, &mut classes),
            None => classes.extend(numbers.map(|_| 1)),
        }
        classes
    }

    /// Takes from cells what the file doesn't hold.
    fn reduce(&self, cells: &mut [Code]) {
        let mark = if self.coding.omits_captures() { BY_CAPTURE } else { 0 };
        let outcomes = matches!(self.coding, Coding::Modelled { distances: false, .. });
        for cell in cells {
            let code = *cell & !BY_CAPTURE;
            *cell = *cell & mark | if outcomes { code::outcome(code) } else { code };
        }
    }

    /// The slice's model, if it has one. `cells` gives those of its [samples](Coding::samples).
    pub fn learn(
        &self,
        longest: Code,
        cells: &dyn Fn(Range<u64>) -> Result<Vec<Code>, Error>,
    ) -> Result<Option<Model>, Error> {
        let Coding::Modelled { distances, .. } = self.coding else { return Ok(None) };
        let len = self.slices.materials()[self.slice].len;
        let samples = self.coding.samples(len);
        let sample = |index: usize| {
            let mut cells = cells(page(len, samples[index]))?;
            self.reduce(&mut cells);
            Ok((cells, self.classes(page(len, samples[index]))))
        };
        Model::learn(distances, longest, samples.len(), &sample).map(Some)
    }

    /// The block that begins at `first`, and its counts.
    pub fn pack(
        &self,
        model: Option<&Model>,
        first: u64,
        mut cells: Vec<Code>,
    ) -> io::Result<(Vec<u8>, Histogram)> {
        self.reduce(&mut cells);
        let counts = Histogram::of(self.slices, Place::new(self.slice, first), &cells);
        let Some(model) = model else {
            let mut raw = Vec::new();
            match self.coding {
                Coding::Signed => push_signed(&cells, &mut raw),
                _ => raw.extend(cells.iter().map(|&code| code as u8)),
            }
            if self.coding == Coding::Words {
                raw.extend(cells.iter().map(|code| (code >> 8) as u8));
            }
            return Ok((zstd::bulk::compress(&raw, LEVEL)?, counts));
        };
        let (mut block, classes) = (Vec::new(), self.classes(first..first + cells.len() as u64));
        for (cells, classes) in cells.chunks(PAGE).zip(classes.chunks(PAGE)) {
            let bytes = model.encode(cells, classes);
            push_varint(&mut block, bytes.len() as u64);
            block.extend(bytes);
        }
        Ok((block, counts))
    }

    /// What follows the blocks.
    pub fn census(&self, model: Option<&Model>, counts: &Histogram) -> Value {
        let mut by_code = counts.by_code().to_vec();
        if self.coding == Coding::Bytes {
            by_code.resize(256, 0);
            by_code[255] += counts.illegal();
        } else if self.coding == Coding::Signed {
            let mut by_distance = vec![Census::default(); (by_code.len() / 2).max(1)];
            for (code, count) in by_code.into_iter().enumerate() {
                let outcome = if code == 0 { 1 } else { 2 - code % 2 * 2 };
                by_distance[code.saturating_sub(1) / 2].outcomes[outcome] = count;
            }
            return json!(by_distance);
        }
        match model {
            Some(model) => json!([by_code, model.to_stored()]),
            None if by_code.is_empty() => json!([0]),
            None => json!(by_code),
        }
    }

    /// The counts and the model in a file.
    pub fn open(&self, file: &BlockFile) -> Result<(Histogram, Option<Model>), Error> {
        if let Coding::Modelled { distances, .. } = self.coding {
            let (by_code, stored): (Vec<u64>, Vec<u64>) = file.census()?;
            let model = Model::from_stored(distances, &stored);
            let model = model.ok_or_else(|| Error::damaged(file.path(), "its model is wrong"))?;
            return Ok((Histogram::new(0, &by_code), Some(model)));
        } else if self.coding == Coding::Signed {
            let by_distance: Vec<Census> = file.census()?;
            let draws = by_distance.iter().map(|it| it.outcomes[1]).sum();
            let decided = by_distance.iter().flat_map(|it| [it.outcomes[0], it.outcomes[2]]);
            let by_code = Vec::from_iter([draws].into_iter().chain(decided));
            return Ok((Histogram::new(0, &by_code), None));
        }
        let mut by_code: Vec<u64> = file.census()?;
        if self.coding == Coding::Bytes && self.slices.retrograde().is_some() {
            by_code.truncate(255);
        }
        Ok((Histogram::new(0, &by_code), None))
    }

    /// The stored codes of whole pages of one run. Only under a model, and without a numbering, may
    /// one that is no position have any other code than [`ILLEGAL`].
    pub fn unpack(
        &self,
        (file, model): (&BlockFile, Option<&Model>),
        numbers: Range<u64>,
    ) -> Result<Vec<Code>, Error> {
        let (size, block) = (self.coding.block_len(), numbers.start / RUN as u64);
        let Some(model) = model else {
            if self.coding != Coding::Bytes {
                let (mut codes, added) = (Vec::new(), Code::from(self.coding == Coding::Signed));
                for first in numbers.step_by(size) {
                    let raw = file.read(first / size as u64)?;
                    let (low, high) = raw.split_at(raw.len() / 2);
                    if added == 1 && high.iter().any(|&byte| byte > 0x7f) {
                        return Err(super::colouring::too_long());
                    }
                    let records = low.iter().zip(high).map(|(&a, &b)| Code::from_le_bytes([a, b]));
                    codes.extend(records.map(|record| record.wrapping_sub(added) & ILLEGAL));
                }
                return Ok(codes);
            }
            let last = if self.slices.hold_outcomes() { ILLEGAL } else { 255 };
            return Ok(file
                .read(block)?
                .into_iter()
                .map(|byte| if byte == 255 { last } else { byte.into() })
                .collect());
        };
        let (packed, skipped) = (file.packed(block)?, numbers.start as usize % RUN / PAGE);
        let (mut rest, classes) = (&packed[..], self.classes(numbers.clone()));
        let next = || {
            let length = take_varint(&mut rest)?;
            rest.split_off(..usize::try_from(length).ok()?)
        };
        let mut codes = Vec::with_capacity(classes.len());
        for (bytes, classes) in std::iter::from_fn(next).skip(skipped).zip(classes.chunks(PAGE)) {
            model.decode(bytes, classes, &mut codes);
        }
        if codes.len() < classes.len() {
            return Err(Error::damaged(file.path(), format_args!("block {block} is too short")));
        }
        if let Some(numbering) = self.slices.numbering() {
            let mut glances = Vec::new();
            for numbers in numbers.clone().step_by(PAGE).map(|first| page(numbers.end, first)) {
                numbering.glance(self.slice, &Vec::from_iter(numbers), &mut glances);
            }
            let gaps = codes.iter_mut().zip(glances).filter(|(_, it)| *it == Glance::Nothing);
            gaps.for_each(|(code, _)| *code = ILLEGAL);
        }
        Ok(codes)
    }
}
