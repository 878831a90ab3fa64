//! The steps that make a slice's file from its coloured parts.

use std::fs::File;
use std::ops::Range;

use super::counts::Paged;
use super::files::{Extent, Log, failed};
use super::{Head, Parts};
use crate::Error;
use crate::library::code::{Code, Histogram, RUN};
use crate::library::coding::{self, Codec, Coding};
use crate::library::colouring::{self, Cells};
use crate::library::model::Model;
use crate::store::{Frames, SliceEntry};

/// How a slice is packed.
pub struct Packing {
    coding: Coding,
    model: Option<Model>,
}

impl<'a> Parts<'a> {
    /// The final cells of a part.
    fn cells(&self, part: usize, head: &Head, data: &Log) -> Result<Cells, Error> {
        let (numbers, runs) = (self.numbers(part), data.value::<Vec<Extent>>(head.cells)?);
        let cells = Cells::new(&numbers)?;
        for (first, extent) in numbers.clone().step_by(RUN).zip(runs) {
            cells.write(first, &data.codes(extent, RUN)?);
        }
        let mut counts = Paged::open(&self.folder_of(part), &numbers, head.counts)?;
        counts.fetch_open()?;
        for &(code, extent) in &head.log {
            colouring::in_batches(&data.read(extent)?, |batch| {
                cells.decide(batch, code);
                if code > head.saved {
                    batch.iter().for_each(|&bundle| counts.counts.close(bundle));
                }
                Ok::<_, Error>(())
            })?;
            self.job.check()?;
        }
        cells.conclude(&counts.counts, &numbers);
        Ok(cells)
    }

    pub(super) fn sample(
        &self,
        part: usize,
        coding: Coding,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let (numbers, mut samples) = (self.numbers(part), coding.samples(self.len));
        samples.retain(|first| numbers.contains(first));
        if !samples.is_empty() {
            let cells = self.cells(part, head, data)?;
            for first in samples {
                head.samples
                    .push((first, data.push_codes(&cells.read(coding::page(self.len, first)))?));
            }
        }
        Ok(())
    }

    fn codec(&self, coding: Coding) -> Codec<'a> {
        self.library.codec(self.slice, coding)
    }

    pub(super) fn learn(&self, coding: Coding, longest: Code) -> Result<Packing, Error> {
        let mut samples = Vec::new();
        for part in 0..self.count() {
            samples.extend(self.head(part)?.samples);
        }
        let cells = |page: Range<u64>| {
            let sample = samples.iter().find(|(first, _)| *first == page.start);
            let (_, extent) =
                sample.ok_or_else(|| Error::damaged(self.folder, "a sample is lost"))?;
            self.data((page.start / self.size) as usize)?.codes(*extent, RUN)
        };
        Ok(Packing { coding, model: self.codec(coding).learn(longest, &cells)? })
    }

    pub(super) fn pack(
        &self,
        part: usize,
        packing: &Packing,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let (cells, mut counts, mut blocks) =
            (self.cells(part, head, data)?, Histogram::default(), Vec::new());
        let size = packing.coding.block_len();
        for first in self.numbers(part).step_by(size) {
            let run = cells.read(packing.coding.block(self.len, first / size as u64));
            let packed = self.codec(packing.coding).pack(packing.model.as_ref(), first, run);
            let (block, more) = packed.map_err(failed(self.folder))?;
            counts = counts.plus(&more);
            blocks.push(data.push(&block)?);
            self.job.check()?;
        }
        head.packed = data.push_value(&(counts, blocks))?;
        Ok(())
    }

    /// Writes the slice's file from the packed parts, and gives its entry.
    pub fn join(
        &self,
        Packing { coding, model }: &Packing,
        file: &File,
    ) -> Result<SliceEntry, Error> {
        let (entry, mut counts) =
            (coding.entry(&*self.library.slices, self.slice), Histogram::default());
        let mut frames = Frames::new(file, self.library.subject.seed_of(&entry));
        for part in 0..self.count() {
            let data = self.data(part)?;
            let (more, blocks): (Histogram, Vec<Extent>) = data.value(self.head(part)?.packed)?;
            counts = counts.plus(&more);
            for block in blocks {
                frames.push(&data.read(block)?).map_err(failed(&self.library.folder))?;
            }
            self.job.check()?;
        }
        let census = self.codec(*coding).census(model.as_ref(), &counts);
        let file_bytes = frames.finish(&census).map_err(failed(&self.library.folder))?;
        Ok(SliceEntry { file_bytes, ..entry })
    }
}
