//! Decides when to open a sound device anew, and with how large a buffer. It opens none itself.

use anyhow::Result;

/// Frames that a device asks for at a time. It holds two such periods: 11 ms at 48 kHz.
const SHORTEST_PERIOD: u32 = 256;
/// A device that cannot be kept fed gets twice the period, up to this.
const LONGEST_PERIOD: u32 = 2048;
/// It takes this many gaps between two looks. A single one comes with any stall of the machine.
const GAPS: usize = 3;
/// How often a device that has been lost is tried. ALSA writes to the terminal at each failure.
const RETRIES: u8 = 5;

pub(super) trait Outlets {
    /// It plays until it is dropped.
    type Stream;

    fn default_name(&self) -> Option<String>;

    /// Opens the default device.
    fn open(&mut self, period: u32) -> Result<Self::Stream>;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    Starved,
    Lost,
}

pub(super) struct Follower<O: Outlets> {
    outlets: O,
    name: Option<String>,
    stream: Option<O::Stream>,
    period: u32,
    tries: u8,
}

impl<O: Outlets> Follower<O> {
    pub(super) fn new(outlets: O) -> Self {
        let name = outlets.default_name();
        Self { outlets, name, stream: None, period: SHORTEST_PERIOD, tries: 1 }
    }

    /// `troubles` are those since the last look. It fails once for each device that it gives up on.
    pub(super) fn look(&mut self, troubles: impl Iterator<Item = Trouble>) -> Result<()> {
        let (gaps, losses): (Vec<_>, Vec<_>) = troubles.partition(|&own| own == Trouble::Starved);
        let name = self.outlets.default_name();
        if name != self.name {
            (self.name, self.period, self.tries) = (name, SHORTEST_PERIOD, RETRIES);
        } else if !losses.is_empty() {
            self.tries = RETRIES;
        } else if gaps.len() >= GAPS && self.period < LONGEST_PERIOD {
            (self.period, self.tries) = (2 * self.period, RETRIES);
        }
        if self.tries == 0 {
            return Ok(());
        }
        // The old stream may hold the device.
        (self.stream, self.tries) = (None, self.tries - 1);
        match self.outlets.open(self.period) {
            Ok(stream) => (self.stream, self.tries) = (Some(stream), 0),
            Err(error) if self.tries == 0 => return Err(error),
            Err(_) => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use anyhow::Context;

    use super::Trouble::{Lost, Starved};
    use super::*;

    impl Outlets for Option<&'static str> {
        type Stream = (&'static str, u32);

        fn default_name(&self) -> Option<String> {
            self.map(String::from)
        }

        fn open(&mut self, period: u32) -> Result<Self::Stream> {
            Ok((self.context("no device")?, period))
        }
    }

    #[test]
    fn sound_moves_with_the_default_device_and_a_starved_one_gets_a_longer_buffer() {
        let mut follower = Follower::new(Some("speakers"));
        let mut after = |default, troubles: &[Trouble]| {
            follower.outlets = default;
            follower.look(troubles.iter().copied()).unwrap();
            follower.stream
        };
        assert_eq!(after(Some("speakers"), &[Starved]), Some(("speakers", 256)));
        assert_eq!(after(Some("speakers"), &[Starved; 3]), Some(("speakers", 512)));
        assert_eq!(after(Some("headset"), &[]), Some(("headset", 256)));
        assert_eq!(after(None, &[Lost]), None);
        assert_eq!(after(Some("speakers"), &[]), Some(("speakers", 256)));
    }

    #[test]
    fn without_a_device_it_fails_once_and_takes_one_that_is_plugged_in_later() {
        let mut follower = Follower::new(None);
        assert_eq!((0..20).filter(|_| follower.look([].into_iter()).is_err()).count(), 1);
        follower.outlets = Some("headset");
        follower.look([].into_iter()).unwrap();
        assert_eq!(follower.stream, Some(("headset", 256)));
    }
}
