//! Packs numbers into bits, lowest first. Small numbers take few bits, by Exp-Golomb codes: one of
//! order `k` spends `k + 1` bits on anything below `2^k`, and two more for each doubling.

use super::{Malformed, require};

#[derive(Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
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
        self.put(0, bits - order);
        self.put(1, 1);
        self.put(shifted as u32, bits);
    }

    pub(super) fn signed(&mut self, value: i32, order: u32) {
        self.count(((value << 1) ^ (value >> 31)) as u32, order);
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

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pending: u64,
    pending_bits: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, pending: 0, pending_bits: 0 }
    }

    pub(super) fn take(&mut self, bits: u32) -> Result<u32, Malformed> {
        while self.pending_bits < bits {
            let byte = self.bytes.split_off_first().ok_or_else(|| Malformed("cut short".into()))?;
            self.pending |= u64::from(*byte) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending & ((1 << bits) - 1);
        self.pending >>= bits;
        self.pending_bits -= bits;
        Ok(value as u32)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.take(1)? == 1)
    }

    pub(super) fn count(&mut self, order: u32) -> Result<u32, Malformed> {
        let mut bits = order;
        while !self.flag()? {
            bits += 1;
            require(bits <= 32, "a number is too long")?;
        }
        Ok(((1 << bits) + u64::from(self.take(bits)?) - (1 << order)) as u32)
    }

    /// The length of a list that holds at most `limit` items.
    pub(super) fn length(&mut self, order: u32, limit: usize) -> Result<usize, Malformed> {
        let length = self.count(order)? as usize;
        require(length <= limit, "a list is too long")?;
        Ok(length)
    }

    pub(super) fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        let folded = self.count(order)?;
        Ok((folded >> 1) as i32 ^ -((folded & 1) as i32))
    }

    pub(super) fn change(&mut self, order: u32) -> Result<i32, Malformed> {
        if self.flag()? { self.signed(order) } else { Ok(0) }
    }

    /// The whole bytes that have not been touched.
    pub(super) fn rest(self) -> &'a [u8] {
        self.bytes
    }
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
