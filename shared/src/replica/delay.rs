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
/// The periods over which the drift between the two ends' clocks is measured.
const DRIFT_PERIODS: usize = 40;

/// Samples are in ticks.
#[derive(Default)]
pub(super) struct Delay {
    /// Newest first.
    periods: VecDeque<Period>,
    /// How fast the samples grow, in ticks a second.
    pub(super) drift: f64,
}

#[derive(Clone, Copy)]
struct Period {
    start: Duration,
    best: f64,
    worst: f64,
}

impl Delay {
    pub(super) fn add(&mut self, now: Duration, sample: f64) {
        match self.periods.front_mut() {
            Some(Period { start, best, worst }) if now < *start + PERIOD => {
                (*best, *worst) = (best.min(sample), worst.max(sample));
            }
            _ => {
                self.drift = self.measure_drift();
                self.periods.truncate(DRIFT_PERIODS);
                self.periods.push_front(Period { start: now, best: sample, worst: sample });
            }
        }
    }

    /// The growth that two thirds of the spans in memory show at least. A new route is one step, and
    /// jitter goes both ways, so neither counts. Samples that shrink need no allowance.
    fn measure_drift(&self) -> f64 {
        let spans = self.periods.iter().zip(self.periods.iter().skip(PERIODS));
        let slope = |(new, old): (&Period, &Period)| {
            (new.best - old.best) / (new.start - old.start).as_secs_f64()
        };
        let mut slopes = Vec::from_iter(spans.map(slope));
        slopes.sort_by(f64::total_cmp);
        slopes.get(slopes.len() / 3).filter(|_| slopes.len() >= PERIODS).map_or(0.0, |s| s.max(0.0))
    }

    /// What the worst period needed, leaving out the worst quarter, which are taken for spikes.
    pub(super) fn estimate(&self) -> Option<f64> {
        let (mut needs, horizon) = ([f64::MIN; PERIODS], self.periods.front()?.start + PERIOD);
        for (need, Period { start, best, worst }) in needs.iter_mut().zip(&self.periods) {
            let drifted = self.drift * (horizon - *start).as_secs_f64();
            *need = worst + drifted + CAUTION * (worst - best - CALM_SPREAD_TICKS).max(0.0);
        }
        needs.sort_by(|a, b| b.total_cmp(a));
        Some(needs[self.periods.len().min(PERIODS) / 4])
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
