//! The game's three clocks, each with a type of its own so that they cannot be mixed up.

use std::ops::{Add, Sub};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Fractions of a tick are counted in 256ths, so that both ends blend with the same number.
pub(crate) const SUBTICKS: i64 = 256;
/// Over a century at the highest rate.
const TICK_LIMIT: i64 = 1 << 40;

/// Server time. A command is numbered with the tick at which it is due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub i64);

impl Tick {
    /// Whether a match can be at it. Up to there, an `f64` of ticks keeps every one of its 256ths.
    pub(crate) fn is_possible(self) -> bool {
        (0..TICK_LIMIT).contains(&self.0)
    }

    /// The same for one that a match may yet be waiting for.
    pub(crate) fn is_possible_deadline(self) -> bool {
        (0..2 * TICK_LIMIT).contains(&self.0)
    }

    /// The 16 bits that go on the wire.
    pub(crate) fn shorten(self) -> u16 {
        self.0 as u16
    }

    /// The tick nearest to `self` that shortens to `short`.
    pub(crate) fn nearest(self, short: u16) -> Tick {
        self + i64::from(short.wrapping_sub(self.shorten()) as i16)
    }
}

impl Add<i64> for Tick {
    type Output = Tick;
    fn add(self, ticks: i64) -> Tick {
        Tick(self.0 + ticks)
    }
}

impl Sub<i64> for Tick {
    type Output = Tick;
    fn sub(self, ticks: i64) -> Tick {
        Tick(self.0 - ticks)
    }
}

impl Sub for Tick {
    type Output = i64;
    fn sub(self, earlier: Tick) -> i64 {
        self.0 - earlier.0
    }
}

/// The instant at which a player's own body is drawn, in 256ths of a tick. A whole tick is the state
/// just after that tick's command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PredictedTime(pub i64);

impl PredictedTime {
    pub fn at(tick: Tick) -> Self {
        Self(tick.0 * SUBTICKS)
    }

    pub fn ticks(self) -> f64 {
        self.0 as f64 / SUBTICKS as f64
    }

    /// The command before this instant, and how far the instant lies towards the next.
    pub(crate) fn split(self) -> (Tick, f32) {
        let fraction = self.0.rem_euclid(SUBTICKS) as f32 / SUBTICKS as f32;
        (Tick(self.0.div_euclid(SUBTICKS)), fraction)
    }
}

/// The instant at which everyone else is drawn: a blend of two snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewTime {
    pub from: Tick,
    pub to: Tick,
    /// How far the blend lies towards `to`, in 256ths.
    pub fraction: u8,
}

impl ViewTime {
    /// One snapshot, unblended.
    pub fn at(tick: Tick) -> Self {
        Self { from: tick, to: tick, fraction: 0 }
    }

    /// The instant `ticks`, which must lie in `from..to`, rounded down.
    pub fn between(from: Tick, to: Tick, ticks: f64) -> Self {
        let share = (ticks - from.0 as f64) / (to - from) as f64;
        Self { from, to, fraction: (share * SUBTICKS as f64) as u8 }
    }

    pub fn ticks(self) -> f64 {
        self.from.0 as f64 + (self.to - self.from) as f64 * f64::from(self.blend())
    }

    pub(crate) fn blend(self) -> f32 {
        f32::from(self.fraction) / SUBTICKS as f32
    }
}

/// Ticks per second, from 20 to 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(u32);

#[derive(Debug, thiserror::Error)]
#[error("the tick rate must be a whole number from 20 to 256")]
pub struct BadTickRate;

impl TickRate {
    pub fn hz(self) -> u32 {
        self.0
    }

    /// `span` as a fractional number of ticks.
    pub fn ticks(self, span: Duration) -> f64 {
        span.as_secs_f64() * f64::from(self.0)
    }

    /// The fewest ticks that cover `span`.
    pub fn ticks_in(self, span: Duration) -> i64 {
        self.ticks(span).ceil() as i64
    }

    pub fn millis(self, ticks: f64) -> f64 {
        ticks * 1000.0 / f64::from(self.0)
    }

    /// The tick that is current at `now`.
    pub fn tick_at(self, now: Duration) -> Tick {
        Tick((now.as_nanos() * u128::from(self.0) / 1_000_000_000) as i64)
    }

    /// The first instant at which `tick` is current.
    pub fn start_of(self, tick: Tick) -> Duration {
        let nanos = (tick.0 as u128 * 1_000_000_000).div_ceil(u128::from(self.0));
        Duration::from_nanos(nanos as u64)
    }

    /// The length of a tick, for integrating motion.
    pub fn step_s(self) -> f32 {
        1.0 / self.0 as f32
    }

    /// The length of a tick, for timers.
    pub(crate) fn step_us(self) -> i32 {
        1_000_000 / self.0 as i32
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(128)
    }
}

impl TryFrom<u32> for TickRate {
    type Error = BadTickRate;
    fn try_from(hz: u32) -> Result<Self, BadTickRate> {
        (20..=256).contains(&hz).then_some(Self(hz)).ok_or(BadTickRate)
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> u32 {
        rate.0
    }
}

impl std::str::FromStr for TickRate {
    type Err = BadTickRate;
    fn from_str(text: &str) -> Result<Self, BadTickRate> {
        text.trim().parse::<u32>().map_err(|_| BadTickRate)?.try_into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_tick_is_restored_across_the_wrap() {
        for near in [65_530, 65_536, 400 * 86_400 * 256].map(Tick) {
            for offset in [-32_768, -7, 0, 7, 32_767] {
                assert_eq!(near.nearest((near + offset).shorten()), near + offset);
            }
        }
    }

    #[test]
    fn a_tick_is_current_from_its_start_even_after_400_days() {
        let rate = TickRate(127);
        let tick = rate.tick_at(Duration::from_secs(400 * 86_400)) + 1;
        assert_eq!(rate.tick_at(rate.start_of(tick)), tick);
        assert_eq!(rate.tick_at(rate.start_of(tick) - Duration::from_nanos(1)), tick - 1);
    }
}
