//! The blocks of an explored network: positions in the order of their keys.
//!
//! A record is the words of the key, the mover's score, and the distance below the progress, each
//! as eight bytes from the lowest. A block holds byte 0 of all its records, then byte 1, and so on,
//! which compresses far better.

use crate::Truth;

pub const SCHEME: &str = "sorted-keys-1";

/// That of an opening library, whose records have the best move in place of the progress.
pub const OPENING_SCHEME: &str = "opening-keys-1";
pub const SLICE: &str = "positions";

pub fn record_bytes(key_words: usize) -> u64 {
    8 * (key_words as u64 + 2)
}

/// The records in each block.
pub fn block_records(key_words: usize) -> u64 {
    ((1 << 16) / record_bytes(key_words)).max(1)
}

pub fn pack<'a>(records: impl ExactSizeIterator<Item = (&'a [u64], Truth)>, block: &mut Vec<u8>) {
    let count = records.len();
    for (index, (key, truth)) in records.enumerate() {
        block.resize(count * record_bytes(key.len()) as usize, 0);
        let tail =
            [truth.score as u64, u64::from(truth.distance) | u64::from(truth.progress) << 32];
        for (plane, byte) in key.iter().chain(&tail).flat_map(|word| word.to_le_bytes()).enumerate()
        {
            block[plane * count + index] = byte;
        }
    }
}

/// The records of a block, laid end to end as words.
pub fn unpack(block: &[u8], key_words: usize) -> Vec<u64> {
    let (width, mut words) = (key_words + 2, vec![0; block.len() / 8]);
    for (plane, bytes) in block.chunks(words.len() / width).enumerate() {
        for (record, &byte) in words.chunks_mut(width).zip(bytes) {
            record[plane / 8] |= u64::from(byte) << (8 * (plane % 8));
        }
    }
    words
}

/// The key and truth of a record.
#[inline]
pub fn split(record: &[u64]) -> (&[u64], Truth) {
    let (key, tail) = record.split_at(record.len() - 2);
    (
        key,
        Truth { score: tail[0] as i64, distance: tail[1] as u32, progress: (tail[1] >> 32) as u32 },
    )
}
