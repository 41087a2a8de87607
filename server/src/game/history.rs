//! The recent past, in the very records that clients were sent. Rewinding only reads it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use holdover_shared::protocol::{MAX_BLEND, Veil, World};
use holdover_shared::sim::{PlayerId, Rules};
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
    /// Who was hidden from each client, in the order of their slots.
    hidden: Vec<(PlayerId, u128)>,
    /// Once a projectile has needed it.
    scene: OnceLock<Arc<Scene>>,
}

impl Record {
    fn hidden_from(&self, viewer: Option<PlayerId>) -> Option<u128> {
        let index = self.hidden.binary_search_by_key(&viewer, |&(id, _)| Some(id));
        index.ok().map(|index| self.hidden[index].1)
    }
}

impl History {
    pub(super) fn new(rules: Arc<Rules>, rewind_cap: Duration) -> Self {
        Self { rules, rewind_cap, records: VecDeque::new() }
    }

    pub(super) fn record(&mut self, tick: Tick, world: World) {
        let oldest = tick - self.rules.rate.ticks_in(self.rewind_cap + MAX_BLEND);
        while self.records.pop_front_if(|record| record.tick < oldest).is_some() {}
        let (world, hidden, scene) = (Arc::new(world), Vec::new(), OnceLock::new());
        self.records.push_back(Record { tick, world, hidden, scene });
    }

    /// Notes whom each client is not told of in the newest world.
    pub(crate) fn note_hidden(&mut self, mut hidden: Vec<(PlayerId, u128)>) {
        hidden.sort_unstable_by_key(|&(id, _)| id);
        let newest = self.records.len() - 1;
        self.records[newest].hidden = hidden;
    }

    /// A bit for each player who was hidden from `viewer` in the world of `tick`.
    pub(super) fn hidden_from(&self, viewer: PlayerId, tick: Tick) -> u128 {
        self.record_at(tick).and_then(|record| record.hidden_from(Some(viewer))).unwrap_or(0)
    }

    /// Oldest first.
    pub(crate) fn worlds(&self) -> impl Iterator<Item = (Tick, &Arc<World>)> {
        self.records.iter().map(|record| (record.tick, &record.world))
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

    /// The scene at `time`, if it is one that a client could show: as a `viewer` was sent it, or else whole.
    pub(crate) fn scene(&self, viewer: Option<PlayerId>, time: ViewTime) -> Option<Scene> {
        let [from, to] = self.ends_of(time)?.map(|record| match record.hidden_from(viewer) {
            Some(hidden) => Cow::Owned(record.world.behind(&Veil::over(hidden))),
            None => Cow::Borrowed(&*record.world),
        });
        Some(Scene::on(&self.rules, &from, &to, time))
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
        let Record { tick, world, scene, .. } =
            self.first_from(self.earliest(now).max(tick.0 as f64));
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

    fn record_at(&self, tick: Tick) -> Option<&Record> {
        let index = self.records.binary_search_by_key(&tick, |record| record.tick);
        index.ok().map(|index| &self.records[index])
    }

    fn ends_of(&self, time: ViewTime) -> Option<[&Record; 2]> {
        let may_blend = time.to - time.from <= self.rules.rate.ticks_in(MAX_BLEND);
        Some([self.record_at(time.from)?, self.record_at(time.to)?]).filter(|_| may_blend)
    }
}
