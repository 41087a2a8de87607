//! Puts snapshots together from their parts, and keeps those that may yet be drawn or built upon.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::protocol::{MAX_BASELINE_TICKS, MAX_BLEND, Malformed, Part, RESERVE, Snapshot, require};
use crate::sim::Rules;
use crate::time::{Tick, ViewTime};
use crate::view::Scene;

/// The most ticks that wait for missing parts: 125 ms of reordering at the highest rate.
const MAX_UNFINISHED: usize = 32;

pub(super) struct Snapshots {
    /// Those up to this tick were of another level.
    start: Tick,
    newest: Tick,
    whole: BTreeMap<Tick, Snapshot>,
    unfinished: BTreeMap<Tick, Vec<Option<Bytes>>>,
}

impl Snapshots {
    pub(super) fn after(start: Tick) -> Self {
        Self { start, newest: start, whole: BTreeMap::new(), unfinished: BTreeMap::new() }
    }

    /// Returns the tick of the snapshot that `datagram` completes, if that is news.
    pub(super) fn insert(
        &mut self,
        datagram: &Bytes,
        rules: &Rules,
    ) -> Result<Option<Tick>, Malformed> {
        let part = Part::decode(datagram, self.newest)?;
        let Part { tick, baseline, .. } = part;
        let too_old = self.whole.first_key_value().is_some_and(|(&oldest, _)| tick < oldest);
        let baseless = baseline.is_some_and(|baseline| !self.whole.contains_key(&baseline));
        if tick <= self.start || too_old || baseless || self.whole.contains_key(&tick) {
            return Ok(None);
        }
        let Some(payload) = self.assemble(part)? else { return Ok(None) };
        let snapshot = Snapshot::decode(tick, &payload, baseline.map(|tick| &self.whole[&tick]))?;
        require(snapshot.own.state.is_sane(rules), "an impossible player state")?;
        snapshot.world.check(rules)?;
        require((0..1 << 15).contains(&(tick - snapshot.consumed)), "an impossible command")?;
        require((tick - snapshot.received).abs() < 1 << 24, "an impossible command")?;

        self.newest = self.newest.max(tick);
        // Baselines only move forwards, but a snapshot that was overtaken names an older one.
        let needed = baseline.unwrap_or(tick - MAX_BASELINE_TICKS) - rules.rate.ticks_in(RESERVE);
        while let Some(old) = self.whole.first_entry().filter(|old| *old.key() < needed) {
            old.remove();
        }
        self.whole.insert(tick, snapshot);
        Ok(Some(tick))
    }

    /// One that has just been inserted, or the newest.
    pub(super) fn at(&self, tick: Tick) -> &Snapshot {
        &self.whole[&tick]
    }

    /// Oldest first.
    pub(super) fn since(&self, tick: Tick) -> impl Iterator<Item = &Snapshot> {
        self.whole.range(tick..).map(|(_, snapshot)| snapshot)
    }

    fn assemble(&mut self, part: Part) -> Result<Option<Bytes>, Malformed> {
        if part.count == 1 {
            return Ok(Some(part.payload));
        }
        let parts = self.unfinished.entry(part.tick).or_insert_with(|| vec![None; part.count]);
        require(parts.len() == part.count, "parts of one snapshot disagree")?;
        parts[part.index] = Some(part.payload);
        let whole = parts.iter().map(|part| part.as_deref()).collect::<Option<Vec<_>>>();
        let payload = whole.map(|parts| Bytes::from(parts.concat()));
        if payload.is_some() {
            self.unfinished.remove(&part.tick);
        } else if self.unfinished.len() > MAX_UNFINISHED {
            self.unfinished.pop_first();
        }
        Ok(payload)
    }

    /// The scene at `ticks`, and the exact blend that it is. Call it only after a first snapshot.
    pub(super) fn scene(&self, ticks: f64, rules: &Rules) -> (ViewTime, Scene) {
        let whole = Tick(ticks.floor() as i64);
        let before = self.whole.range(..=whole).next_back().map(|(_, snapshot)| snapshot);
        let after = self.whole.range(whole + 1..).next().map(|(_, snapshot)| snapshot);
        let (from, to, time) = match (before, after) {
            (Some(from), Some(to)) if to.tick - from.tick <= rules.rate.ticks_in(MAX_BLEND) => {
                (from, to, ViewTime::between(from.tick, to.tick, ticks))
            }
            (_, Some(only)) | (Some(only), None) => (only, only, ViewTime::at(only.tick)),
            (None, None) => unreachable!("the newest snapshot is always kept"),
        };
        (time, Scene::on(rules, &from.world, &to.world, time))
    }

    pub(super) fn backlog(&self) -> usize {
        self.whole.len() + self.unfinished.len()
    }
}
