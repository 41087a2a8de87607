//! An arithmetic coder for numbers that are mostly zero or near it. It learns their odds as it goes, so
//! one that it has come to expect takes a small part of a bit.

/// Even odds, in 65536ths.
const EVEN: u16 = 1 << 15;
/// No odds get closer than this to certainty, in 65536ths.
const DOUBT: i32 = 32;
/// Odds follow about the last so many bits.
const MEMORY: u8 = 64;
/// What the last two numbers were, each as below zero, zero or above it.
const CONTEXTS: usize = 9;

/// Both ends make the same calls. The encoder passes its bits in, and the decoder gets them out.
pub(super) trait Coder {
    /// `chance` is that of its being set, in 65536ths.
    fn bit(&mut self, chance: u16, bit: bool) -> bool;
}

/// The fractions that the bits so far leave open, less the leading bytes in which those all agree.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// Up to here a bit is set.
    fn split(&self, chance: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    fn narrow(&mut self, split: u32, bit: bool, mut settled: impl FnMut(u8)) {
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
        while (self.low ^ self.high) >> 24 == 0 {
            settled((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
    }
}

pub(super) struct Encoder(Interval, Vec<u8>);

impl Encoder {
    pub(super) fn new() -> Self {
        Self(Interval::WHOLE, Vec::new())
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.1.extend(self.0.low.to_be_bytes());
        self.1
    }
}

impl Coder for Encoder {
    fn bit(&mut self, chance: u16, bit: bool) -> bool {
        self.0.narrow(self.0.split(chance), bit, |byte| self.1.push(byte));
        bit
    }
}

/// Any bytes decode to something, and past their end come zeros.
pub(super) struct Decoder<'a> {
    interval: Interval,
    fraction: u32,
    rest: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let mut rest = bytes.iter();
        let fraction = u32::from_be_bytes(std::array::from_fn(|_| *rest.next().unwrap_or(&0)));
        Self { interval: Interval::WHOLE, fraction, rest }
    }
}

impl Coder for Decoder<'_> {
    fn bit(&mut self, chance: u16, _: bool) -> bool {
        let split = self.interval.split(chance);
        let bit = self.fraction <= split;
        self.interval.narrow(split, bit, |_| {
            self.fraction = self.fraction << 8 | u32::from(*self.rest.next().unwrap_or(&0));
        });
        bit
    }
}

#[derive(Clone, Copy)]
struct Odds {
    chance: u16,
    /// How many bits it has seen, and two, up to [`MEMORY`].
    weight: u8,
}

impl Default for Odds {
    fn default() -> Self {
        Self { chance: EVEN, weight: 2 }
    }
}

impl Odds {
    fn code(&mut self, coder: &mut impl Coder, bit: bool) -> bool {
        let (bit, chance) = (coder.bit(self.chance, bit), i32::from(self.chance));
        let goal = if bit { i32::from(u16::MAX) - DOUBT } else { DOUBT };
        self.chance = (chance + ((goal - chance) >> self.weight.ilog2())) as u16;
        self.weight += u8::from(self.weight < MEMORY);
        bit
    }
}

/// What has been learnt of one series of numbers.
#[derive(Clone, Default)]
pub(super) struct Model {
    context: usize,
    /// In each context: of a number other than zero, of a negative one, and of one beyond ±1.
    odds: [[Odds; 3]; CONTEXTS],
    /// Of the five bits that give such a number's length, as a tree.
    lengths: [Odds; 32],
    /// Of the bit after its first, by its length.
    seconds: [Odds; 32],
}

impl Model {
    /// A decoder passes any number, and gets the one that was coded.
    pub(super) fn code(&mut self, coder: &mut impl Coder, number: i32) -> i32 {
        let [is_there, is_negative, is_large] = &mut self.odds[self.context];
        let (size, mut read) = (number.unsigned_abs().max(1), 0_u32);
        if is_there.code(coder, number != 0) {
            let negative = is_negative.code(coder, number < 0);
            read = 1;
            if is_large.code(coder, size > 1) {
                let node = (0..5).rev().fold(1, |node: usize, place| {
                    let bit = self.lengths[node].code(coder, size.ilog2() >> place & 1 == 1);
                    node << 1 | usize::from(bit)
                });
                for place in (0..node - 32).rev() {
                    let bit = size >> place & 1 == 1;
                    let bit = if read == 1 {
                        self.seconds[place].code(coder, bit)
                    } else {
                        coder.bit(EVEN, bit)
                    };
                    read = read << 1 | u32::from(bit);
                }
            }
            read = if negative { read.wrapping_neg() } else { read };
        }
        self.context = self.context % 3 * 3 + ((read as i32).signum() + 1) as usize;
        read as i32
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn round_trip(numbers: &[i32]) -> usize {
        let (mut out, mut model) = (Encoder::new(), Model::default());
        numbers.iter().for_each(|&number| _ = model.code(&mut out, number));
        let bytes = out.finish();
        let (mut input, mut model) = (Decoder::new(&bytes), Model::default());
        assert!(numbers.iter().all(|&number| model.code(&mut input, 0) == number));
        bytes.len()
    }

    #[test]
    fn numbers_of_every_size_survive() {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        let any = (0..50_000).map(|_| dice.random::<i32>() >> dice.random_range(0..32));
        round_trip(&Vec::from_iter(any.chain([i32::MIN, i32::MAX, 0, -1, 1, 2])));
    }

    #[test]
    fn a_series_that_seldom_moves_takes_under_a_fifth_of_a_bit_a_number() {
        let bytes = round_trip(&Vec::from_iter((0..8000).map(|index| i32::from(index % 100 == 0))));
        assert!(bytes < 200, "{bytes}");
    }
}
