//! Lists of bundles, in a few bytes each: the step from the line before, as a signed varint, and then
//! either a byte for each lane, or a mark and the 64 bits. A list may hold pairs of numbers instead, as
//! two steps each.

use zermelo_core::Bundle;

const MORE_LANES: u8 = 0x40;
const ALL_BITS: u8 = 0x80;
const FEW_LANES: u32 = 4;

#[inline(always)]
pub fn push_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline(always)]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[inline(always)]
fn push_step(bytes: &mut Vec<u8>, last: &mut u64, next: u64) {
    let step = next.wrapping_sub(std::mem::replace(last, next)) as i64;
    push_varint(bytes, (step << 1 ^ step >> 63) as u64);
}

#[inline(always)]
fn take_step(bytes: &mut &[u8], last: &mut u64) -> Option<u64> {
    let step = take_varint(bytes)?;
    *last = last.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
    Some(*last)
}

#[derive(Default)]
pub struct List {
    bytes: Vec<u8>,
    /// The last line that is written, or the last pair.
    written: [u64; 2],
    /// The last bundle, which may still grow.
    last: Bundle,
}

impl List {
    /// Adds a bundle, and gives the bytes that the list has grown by. A number that is added twice
    /// is listed twice.
    #[inline(always)]
    pub fn push(&mut self, bundle: Bundle) -> usize {
        let before = self.bytes.len();
        if bundle.line == self.last.line && bundle.lanes & self.last.lanes == 0 {
            self.last.lanes |= bundle.lanes;
        } else {
            self.write_last();
            self.last = bundle;
        }
        self.bytes.len() - before
    }

    /// The same for a pair.
    pub fn push_pair(&mut self, pair: [u64; 2]) -> usize {
        let before = self.bytes.len();
        (0..2).for_each(|it| push_step(&mut self.bytes, &mut self.written[it], pair[it]));
        self.bytes.len() - before
    }

    #[inline(always)]
    fn write_last(&mut self) {
        let Bundle { line, mut lanes } = self.last;
        if lanes == 0 {
            return;
        }
        push_step(&mut self.bytes, &mut self.written[0], line);
        if lanes & (lanes - 1) != 0 && lanes.count_ones() > FEW_LANES {
            self.bytes.push(ALL_BITS);
            return self.bytes.extend(lanes.to_le_bytes());
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as u8;
            lanes &= lanes - 1;
            self.bytes.push(lane | if lanes == 0 { 0 } else { MORE_LANES });
        }
    }

    /// About how many bytes it has.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Its bytes. It is left empty.
    pub fn take(&mut self) -> Vec<u8> {
        self.write_last();
        std::mem::take(self).bytes
    }
}

/// The bundles of a list.
pub fn read(mut bytes: &[u8]) -> impl Iterator<Item = Bundle> {
    let mut last = 0;
    std::iter::from_fn(move || {
        let (line, mut lanes) = (take_step(&mut bytes, &mut last)?, 0);
        loop {
            let byte = *bytes.split_off_first()?;
            if byte == ALL_BITS {
                let (bits, rest) = bytes.split_first_chunk()?;
                bytes = rest;
                return Some(Bundle { line, lanes: u64::from_le_bytes(*bits) });
            }
            lanes |= 1 << (byte % 64);
            if byte & MORE_LANES == 0 {
                return Some(Bundle { line, lanes });
            }
        }
    })
}

/// The pairs of a list.
pub fn pairs(mut bytes: &[u8]) -> impl Iterator<Item = [u64; 2]> {
    let [mut a, mut b] = [0; 2];
    std::iter::from_fn(move || {
        Some([take_step(&mut bytes, &mut a)?, take_step(&mut bytes, &mut b)?])
    })
}
