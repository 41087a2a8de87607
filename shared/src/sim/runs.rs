//! Where a level's doors and lifts are at any instant. Each has two ticks for all its state: when it
//! left home, and when it will be back.

use std::sync::Arc;

use crate::map::{Mover, Terrain};
use crate::sim::Rules;
use crate::time::{PredictedTime, SUBTICKS, Tick, TickRate};

/// The end of a run is put off in so many steps a second, so that it seldom needs to be sent.
const STEPS_PER_S: u32 = 4;

/// One for each of a map's movers. Copies are cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runs(pub(crate) Arc<[Run]>);

/// A way out, a wait, and a way back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Run {
    pub(crate) began: Tick,
    pub(crate) ends: Tick,
}

impl Mover {
    /// The ticks that its way takes, and those that it then waits.
    pub(crate) fn ticks(&self, rate: TickRate) -> [i64; 2] {
        [self.travel_s, self.wait_s]
            .map(|seconds| ((seconds * rate.hz() as f32).ceil() as i64).max(1))
    }
}

impl Runs {
    /// With every mover at home.
    pub fn new(rules: &Rules) -> Self {
        Self(vec![Run::default(); rules.map.movers.len()].into())
    }

    /// How far each mover is from home, from 0 to 1.
    pub(crate) fn shares(&self, rules: &Rules, at: PredictedTime) -> impl Iterator<Item = f32> {
        self.0.iter().zip(&rules.map.movers).map(move |(run, mover)| {
            let way = mover.ticks(rules.rate)[0] * SUBTICKS;
            let [began, ends] = [run.began, run.ends].map(|tick| PredictedTime::at(tick).0);
            (at.0 - began).min(ends - at.0).clamp(0, way) as f32 / way as f32
        })
    }

    pub(super) fn terrain<'a>(&self, rules: &'a Rules, at: PredictedTime) -> Terrain<'a> {
        Terrain::new(&rules.map, self.shares(rules, at))
    }

    /// Sends a mover out from wherever it is at `tick`, or keeps it there.
    pub(super) fn call(&mut self, rules: &Rules, mover: usize, tick: Tick) {
        let (old, [way, wait]) = (self.0[mover], rules.map.movers[mover].ticks(rules.rate));
        let out = (tick - old.began).min(old.ends - tick).clamp(0, way);
        let began = if out == way { old.began } else { tick - out };
        let step = i64::from(rules.rate.hz() / STEPS_PER_S);
        let leaves = tick.max(began + way) + wait;
        let ends = old.ends.max(Tick((leaves.0.div_euclid(step) + 1) * step + way));
        if (Run { began, ends }) != old {
            Arc::make_mut(&mut self.0)[mover] = Run { began, ends };
        }
    }
}
