//! Estimates how much delay it takes to be late only seldom, from samples of how much it took.

use std::collections::VecDeque;
use std::time::Duration;

/// Samples are reduced to the best and the worst of each such period.
const PERIOD: Duration = Duration::from_millis(250);
/// The periods remembered. Those without a sample do not count, so a blackout is one bad period.
const PERIODS: usize = 8;
/// How far samples differ on a perfect link, since frames and ticks are not in step.
const CALM_SPREAD_TICKS: f64 = 2.0;
/// The share of any further spread that is added, for the samples that will be worse still.
const CAUTION: f64 = 0.6;

/// Samples are in ticks.
#[derive(Default)]
pub(super) struct Delay {
    periods: VecDeque<Period>,
}

#[derive(Clone, Copy)]
struct Period {
    start: Duration,
    best: f64,
    worst: f64,
}

impl Delay {
    pub(super) fn add(&mut self, now: Duration, sample: f64) {
        match self.periods.back_mut() {
            Some(Period { start, best, worst }) if now < *start + PERIOD => {
                (*best, *worst) = (best.min(sample), worst.max(sample));
            }
            _ => {
                if self.periods.len() == PERIODS {
                    self.periods.pop_front();
                }
                self.periods.push_back(Period { start: now, best: sample, worst: sample });
            }
        }
    }

    /// What the worst period needed, leaving out the worst quarter, which are taken for spikes.
    pub(super) fn estimate(&self) -> Option<f64> {
        let mut needs = [f64::MIN; PERIODS];
        for (need, Period { best, worst, .. }) in needs.iter_mut().zip(&self.periods) {
            *need = worst + CAUTION * (worst - best - CALM_SPREAD_TICKS).max(0.0);
        }
        needs.sort_by(|a, b| b.total_cmp(a));
        (!self.periods.is_empty()).then(|| needs[self.periods.len() / 4])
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
