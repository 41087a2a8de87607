//! Estimates how much delay it takes to be late only seldom, from samples of how much it took.

use std::collections::VecDeque;
use std::time::Duration;

/// Samples are reduced to the worst of each such period.
const PERIOD: Duration = Duration::from_millis(250);
/// The periods remembered. Those without a sample do not count, so a blackout is one bad period.
const PERIODS: usize = 8;

#[derive(Default)]
pub(super) struct Delay {
    /// When each period began, and its worst sample.
    periods: VecDeque<(Duration, f64)>,
}

impl Delay {
    pub(super) fn add(&mut self, now: Duration, sample: f64) {
        match self.periods.back_mut() {
            Some((start, worst)) if now < *start + PERIOD => *worst = worst.max(sample),
            _ => {
                if self.periods.len() == PERIODS {
                    self.periods.pop_front();
                }
                self.periods.push_back((now, sample));
            }
        }
    }

    /// The worst sample outside the worst quarter of the periods, which are taken for spikes.
    pub(super) fn estimate(&self) -> Option<f64> {
        let mut worst = [f64::MIN; PERIODS];
        worst.iter_mut().zip(&self.periods).for_each(|(worst, period)| *worst = period.1);
        worst.sort_by(|a, b| b.total_cmp(a));
        (!self.periods.is_empty()).then(|| worst[self.periods.len() / 4])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(samples: &[f64]) -> f64 {
        let mut delay = Delay::default();
        (0..).zip(samples).for_each(|(period, &sample)| delay.add(PERIOD * period, sample));
        delay.estimate().unwrap()
    }

    #[test]
    fn a_spike_is_ignored_and_a_lasting_change_is_followed() {
        assert_eq!(estimate(&[5.0, 5.0, 5.0, 5.0, 5.0, 5.0, 90.0, 60.0]), 5.0);
        assert_eq!(estimate(&[5.0, 5.0, 5.0, 5.0, 5.0, 30.0, 30.0, 30.0]), 30.0);
        assert_eq!(estimate(&[30.0, 30.0, 30.0, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0]), 5.0);
    }
}
