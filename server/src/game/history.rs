//! The recent past, in the very records that clients were sent. Rewinding only reads it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use holdover_shared::protocol::{MAX_BLEND, World};
use holdover_shared::sim::Rules;
use holdover_shared::time::{Tick, ViewTime};
use holdover_shared::view::Scene;

/// Never empty once the game has been built.
pub(crate) struct History {
    rules: Arc<Rules>,
    rewind_cap: Duration,
    /// Oldest first. Ticks that a stalled server skipped are missing.
    records: VecDeque<Record>,
}

struct Record {
    tick: Tick,
    world: Arc<World>,
    /// Once a projectile has needed it.
    scene: OnceLock<Arc<Scene>>,
}

impl History {
    pub(super) fn new(rules: Arc<Rules>, rewind_cap: Duration) -> Self {
        Self { rules, rewind_cap, records: VecDeque::new() }
    }

    pub(super) fn record(&mut self, tick: Tick, world: World) {
        let oldest = tick - self.rules.rate.ticks_in(self.rewind_cap + MAX_BLEND);
        while self.records.pop_front_if(|record| record.tick < oldest).is_some() {}
        self.records.push_back(Record { tick, world: Arc::new(world), scene: OnceLock::new() });
    }

    /// A world must be recorded straight after.
    pub(super) fn start_again(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
        self.records.clear();
    }

    pub(crate) fn newest(&self) -> (Tick, &Arc<World>) {
        let Record { tick, world, .. } = &self.records[self.records.len() - 1];
        (*tick, world)
    }

    /// The scene that a client shows at `time`, if it is one that a client could show.
    pub(crate) fn scene(&self, time: ViewTime) -> Option<Scene> {
        self.ends_of(time).map(|(from, to)| Scene::on(&self.rules, from, to, time))
    }

    /// `claimed`; or, if that is before `earliest` or the cap, the first time allowed. It has a
    /// [scene](History::scene). With it comes whether the claim was refused.
    pub(super) fn allow(&self, now: Tick, claimed: ViewTime, earliest: f64) -> (ViewTime, bool) {
        let earliest = earliest.max(self.earliest(now));
        if claimed.ticks() >= earliest && self.ends_of(claimed).is_some() {
            return (claimed, false);
        }
        // With rewinding off nothing was promised, so nothing was refused.
        (
            ViewTime::at(self.first_from(earliest.max(claimed.ticks())).tick),
            !self.rewind_cap.is_zero(),
        )
    }

    /// The scene of `tick`, or of the nearest that the cap allows.
    pub(super) fn scene_near(&self, now: Tick, tick: Tick) -> &Arc<Scene> {
        let Record { tick, world, scene } = self.first_from(self.earliest(now).max(tick.0 as f64));
        scene.get_or_init(|| Arc::new(Scene::on(&self.rules, world, world, ViewTime::at(*tick))))
    }

    pub(crate) fn backlog(&self) -> usize {
        self.records.len()
    }

    fn earliest(&self, now: Tick) -> f64 {
        now.0 as f64 - self.rules.rate.ticks(self.rewind_cap)
    }

    /// Or else the newest.
    fn first_from(&self, ticks: f64) -> &Record {
        let index = self.records.partition_point(|record| (record.tick.0 as f64) < ticks);
        &self.records[index.min(self.records.len() - 1)]
    }

    fn ends_of(&self, time: ViewTime) -> Option<(&World, &World)> {
        let world = |tick| {
            let index = self.records.binary_search_by_key(&tick, |record| record.tick);
            index.ok().map(|index| &*self.records[index].world)
        };
        let may_blend = time.to - time.from <= self.rules.rate.ticks_in(MAX_BLEND);
        world(time.from).zip(world(time.to)).filter(|_| may_blend)
    }
}
