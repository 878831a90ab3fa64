//! Stores a network whose keys are on disk: each bucket is sorted, and the buckets are merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;
use std::sync::OnceLock;

use super::Spilled;
use super::buckets::{BUCKETS, id_of};
use crate::disk::{self, Spool};
use crate::store::{Writer, keyed_entry, records};
use crate::{Error, Job, Phase, tasks};

/// What is left of a sorted bucket. Its records are a key and then an id.
struct Cursor {
    at: u64,
    unread: usize,
    buffer: Vec<u64>,
    used: usize,
}

impl Cursor {
    /// Puts the next record in `record`, unless there is none. It reads so many `words` at a time.
    fn next(&mut self, spool: &Spool, words: usize, record: &mut [u64]) -> Result<bool, Error> {
        if self.used == self.buffer.len() {
            let count = words.min(self.unread);
            self.buffer.clear();
            spool.read(self.at, count, &mut self.buffer)?;
            (self.at, self.unread, self.used) =
                (self.at + 8 * count as u64, self.unread - count, 0);
        }
        let Some(next) = self.buffer.get(self.used..self.used + record.len()) else {
            return Ok(false);
        };
        record.copy_from_slice(next);
        self.used += record.len();
        Ok(true)
    }
}

impl Spilled {
    /// Writes the same file as a network in memory would.
    pub fn write(&self, job: &Job, writer: &mut Writer) -> Result<(), Error> {
        let (width, failure) = (self.buckets.file.width, OnceLock::new());
        disk::check_room(&std::env::temp_dir(), (16 * (width + 1) * self.positions()) as f64)?;
        let merged = self.merge(job)?;
        let fill = |range: Range<usize>, raw: &mut Vec<u8>| {
            let (at, mut words) = ((8 * (width + 1) * range.start) as u64, Vec::new());
            if let Err(error) = merged.read::<u64>(at, range.len() * (width + 1), &mut words) {
                let _ = failure.set(error);
            }
            let all = words.chunks_exact(width + 1);
            records::pack(all.map(|it| (&it[..width], self.truths.get(it[width] as u32))), raw);
        };
        writer.write_slice(
            keyed_entry(records::SCHEME, self.positions(), width),
            fill,
            &self.census,
        )?;
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn sort(&self, bucket: usize, spool: &Spool) -> Result<Cursor, Error> {
        let (file, keys, mut words) = (&self.buckets.file, &self.buckets.all[bucket], Vec::new());
        keys.each(file, 0..keys.len, |index, key| {
            words.extend(key.iter().copied().chain([id_of(bucket, index).into()]));
            Ok(())
        })?;
        let mut records: Vec<&[u64]> = words.chunks(file.width + 1).collect();
        records.sort_unstable();
        let at = spool.append(&records.concat())?;
        Ok(Cursor { at, unread: words.len(), buffer: Vec::new(), used: 0 })
    }

    /// A file of all the records, in order.
    fn merge(&self, job: &Job) -> Result<Spool, Error> {
        let (sorted, merged, size) = (Spool::new()?, Spool::new()?, self.buckets.file.width + 1);
        // The buffers have a fifth of the memory, and sorting holds a bucket about four times over.
        let (room, each) = (job.context.memory() / 5, 32 * size * self.buckets.ids() / BUCKETS);
        let sort = |bucket| job.check().and_then(|()| self.sort(bucket, &sorted));
        let size_of_task = BUCKETS.div_ceil((room / each.max(1)).max(1));
        let sort_some = |task| tasks::piece(BUCKETS, size_of_task, task).map(sort).collect();
        let cursors: Vec<Vec<Cursor>> = tasks::map(BUCKETS.div_ceil(size_of_task), &sort_some)?;
        let mut cursors = Vec::from_iter(cursors.into_iter().flatten());

        let words = (room / 16 / BUCKETS / size).clamp(1, 1 << 10) * size;
        let (mut heads, mut out, mut done) = (BinaryHeap::new(), Vec::new(), 0);
        for (bucket, cursor) in cursors.iter_mut().enumerate() {
            let mut record = vec![0; size];
            if cursor.next(&sorted, words, &mut record)? {
                heads.push(Reverse((record, bucket)));
            }
        }
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((record, bucket)) = &mut *head;
            out.extend_from_slice(record);
            if !cursors[*bucket].next(&sorted, words, record)? {
                PeekMut::pop(head);
            }
            if out.len() >= 1 << 13 {
                done += (out.len() / size) as u64;
                job.report(Phase::Writing, done);
                job.check()?;
                merged.append(&out)?;
                out.clear();
            }
        }
        merged.append(&out)?;
        Ok(merged)
    }
}
