//! Folds bits into a number that is short enough to store, and that any changed bit changes.

use std::fmt;

use glam::Vec3;

/// FNV-1a, spelled out so that no library's update can change it.
pub(crate) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().for_each(|number| self.bytes(&number.to_le_bytes()));
    }

    pub(crate) fn points(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.numbers(points.into_iter().flat_map(|point| point.to_array()));
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:08x}", (self.0 >> 32 ^ self.0) as u32)
    }
}
