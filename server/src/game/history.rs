//! The recent past, in the very records that clients were sent. Rewinding only reads it.

use std::collections::VecDeque;
use std::sync::Arc;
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
    worlds: VecDeque<(Tick, Arc<World>)>,
}

/// The past that a shot is tested against.
pub(super) struct Rewound {
    pub(super) scene: Scene,
    pub(super) time: ViewTime,
    /// It is not the one that was asked for.
    pub(super) clamped: bool,
}

impl History {
    pub(super) fn new(rules: Arc<Rules>, rewind_cap: Duration) -> Self {
        Self { rules, rewind_cap, worlds: VecDeque::new() }
    }

    pub(super) fn record(&mut self, tick: Tick, world: World) {
        let oldest = tick - self.rules.rate.ticks_in(self.rewind_cap + MAX_BLEND);
        while self.worlds.pop_front_if(|(recorded, _)| *recorded < oldest).is_some() {}
        self.worlds.push_back((tick, Arc::new(world)));
    }

    /// A world must be recorded straight after.
    pub(super) fn start_again(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
        self.worlds.clear();
    }

    pub(crate) fn newest(&self) -> (Tick, &Arc<World>) {
        let (tick, world) = &self.worlds[self.worlds.len() - 1];
        (*tick, world)
    }

    /// The scene that a client shows at `time`, if it is one that a client could show.
    pub(crate) fn scene(&self, time: ViewTime) -> Option<Scene> {
        let world = |tick| {
            let index = self.worlds.binary_search_by_key(&tick, |&(recorded, _)| recorded);
            index.ok().map(|index| &*self.worlds[index].1)
        };
        let (from, to) = world(time.from).zip(world(time.to))?;
        (time.to - time.from <= self.rules.rate.ticks_in(MAX_BLEND))
            .then(|| Scene::on(&self.rules.map, from, to, time))
    }

    /// The scene at `claimed`; or, if that is before `earliest` or the cap, the first one allowed.
    pub(super) fn rewind(&self, now: Tick, claimed: ViewTime, earliest: f64) -> Rewound {
        let earliest = earliest.max(now.0 as f64 - self.rules.rate.ticks(self.rewind_cap));
        if claimed.ticks() >= earliest
            && let Some(scene) = self.scene(claimed)
        {
            return Rewound { scene, time: claimed, clamped: false };
        }
        let wanted = earliest.max(claimed.ticks());
        let index = self.worlds.partition_point(|(tick, _)| (tick.0 as f64) < wanted);
        let (tick, world) = &self.worlds[index.min(self.worlds.len() - 1)];
        let time = ViewTime::at(*tick);
        // With rewinding off nothing was promised, so nothing was refused.
        let clamped = !self.rewind_cap.is_zero();
        Rewound { scene: Scene::between(world, world, time), time, clamped }
    }

    pub(crate) fn backlog(&self) -> usize {
        self.worlds.len()
    }
}
