//! Packs numbers into bits, lowest first. Small numbers take few bits, by Exp-Golomb codes: one of
//! order `k` spends `k + 1` bits on anything below `2^k`, and two more for each doubling.

use super::{Malformed, require};

pub(super) struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl Default for Writer {
    /// With room for a usual snapshot.
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(512), pending: 0, pending_bits: 0 }
    }
}

impl Writer {
    /// The low `bits` of `value`, at most 32.
    pub(super) fn put(&mut self, value: u32, bits: u32) {
        self.pending |= (u64::from(value) & ((1 << bits) - 1)) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Returns `set`, so that what it announces can follow in an `if`.
    pub(super) fn flag(&mut self, set: bool) -> bool {
        self.put(set.into(), 1);
        set
    }

    pub(super) fn count(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let bits = shifted.ilog2();
        let zeros = bits - order;
        if zeros + 1 + bits <= 32 {
            return self.put(((shifted << 1 | 1) << zeros) as u32, zeros + 1 + bits);
        }
        self.put(0, zeros);
        self.put(1, 1);
        self.put(shifted as u32, bits);
    }

    pub(super) fn signed(&mut self, value: i32, order: u32) {
        self.count(fold(value), order);
    }

    /// One bit for zero, which is what most differences are.
    pub(super) fn change(&mut self, difference: i32, order: u32) {
        if self.flag(difference != 0) {
            self.signed(difference, order);
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
        self.bytes
    }
}

/// Runs of bits that are written once, and then copied into any number of writers.
#[derive(Default)]
pub(super) struct Snippets {
    /// Each starts at a whole word.
    words: Writer,
    /// Each one's first byte, and its length in bits.
    spans: Vec<(usize, u32)>,
}

impl Snippets {
    pub(super) fn add(&mut self, write: impl FnOnce(&mut Writer)) {
        let (out, start) = (&mut self.words, self.spans.last().map_or(0, Self::end_of));
        write(out);
        self.spans.push((start, (out.bytes.len() - start) as u32 * 8 + out.pending_bits));
        out.put(0, (32 - out.pending_bits) % 32);
    }

    /// `index` counts them as they were added.
    pub(super) fn put(&self, out: &mut Writer, index: usize) {
        let span @ (start, mut left) = self.spans[index];
        for &word in self.words.bytes[start..Self::end_of(&span)].as_chunks().0 {
            out.put(u32::from_le_bytes(word), left.min(32));
            left = left.saturating_sub(32);
        }
    }

    fn end_of(&(start, bits): &(usize, u32)) -> usize {
        start + 4 * bits.div_ceil(32) as usize
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At most 32.
    #[inline]
    pub(super) fn take(&mut self, bits: u32) -> Result<u32, Malformed> {
        let value = self.peek() & ((1 << bits) - 1);
        self.position += bits as usize;
        require(self.position <= self.bytes.len() * 8, "cut short").map(|()| value as u32)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.take(1)? == 1)
    }

    #[inline]
    pub(super) fn count(&mut self, order: u32) -> Result<u32, Malformed> {
        let zeros = self.peek().trailing_zeros();
        let bits = order + zeros;
        require(bits <= 32, "a number is too long, or cut short")?;
        self.position += zeros as usize + 1;
        Ok(((1 << bits) + u64::from(self.take(bits)?) - (1 << order)) as u32)
    }

    /// The length of a list that holds at most `limit` items.
    pub(super) fn length(&mut self, order: u32, limit: usize) -> Result<usize, Malformed> {
        let length = self.count(order)? as usize;
        require(length <= limit, "a list is too long")?;
        Ok(length)
    }

    pub(super) fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        self.count(order).map(unfold)
    }

    pub(super) fn change(&mut self, order: u32) -> Result<i32, Malformed> {
        if self.flag()? { self.signed(order) } else { Ok(0) }
    }

    /// The whole bytes that have not been touched.
    pub(super) fn rest(self) -> &'a [u8] {
        self.bytes.get(self.position.div_ceil(8)..).unwrap_or_default()
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let last = || rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        rest.first_chunk().map_or_else(last, |word| u64::from_le_bytes(*word))
            >> (self.position % 8)
    }
}

/// Numbers 0, -1, 1, -2 and so on from zero up.
pub(super) fn fold(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

pub(super) fn unfold(folded: u32) -> i32 {
    (folded >> 1) as i32 ^ -((folded & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_numbers_survive_at_every_order() {
        for order in 0..12 {
            let numbers = [0, 1, -1, 255, i32::MAX, i32::MIN];
            let mut writer = Writer::default();
            numbers.iter().for_each(|&number| writer.change(number, order));
            let bytes = writer.finish();
            let mut reader = Reader::new(&bytes);
            assert_eq!(numbers.map(|_| reader.change(order).unwrap()), numbers);
            assert!(reader.rest().is_empty());
        }
    }
}
