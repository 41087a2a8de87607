//! Builds one client's snapshots, each as a difference from one that it has.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{
    Capabilities, Delta, MAX_BASELINE_TICKS, MAX_VERDICTS, Snapshot, Veil, Verdict, World,
};
use holdover_shared::time::{Tick, TickRate};

use super::channel::Time;
use super::throttle::Throttle;
use super::trust::Trust;

/// This tick's work of coding, for each world and baseline that some client has: by their addresses, and
/// the ticks between.
#[derive(Default)]
pub(super) struct Deltas(BTreeMap<([usize; 2], i64), Delta>, Arc<World>);

impl Deltas {
    fn between(
        &mut self,
        rate: TickRate,
        snapshot: &Snapshot,
        baseline: Option<&Snapshot>,
    ) -> &Delta {
        let worlds = [&snapshot.world, baseline.map_or(&self.1, |old| &old.world)];
        let age = baseline.map_or(0, |old| snapshot.tick - old.tick);
        let new = || Delta::new(worlds[0].clone(), worlds[1].clone(), rate.start_of(Tick(age)));
        self.0.entry((worlds.map(|own| Arc::as_ptr(own).addr()), age)).or_insert_with(new)
    }
}

pub(super) struct Replication {
    rate: TickRate,
    capabilities: Capabilities,
    /// The newest snapshot that the client has, or else the tick at which it joined.
    pub(super) ack: Tick,
    serial: u16,
    /// From the acknowledged one on, without their verdicts and noises.
    sent: VecDeque<(Snapshot, Veil)>,
    /// Each with the tick from which snapshots carry it.
    verdicts: VecDeque<(Tick, Verdict)>,
    throttle: Throttle,
    trust: Trust,
    /// A running mean, from a tick to its acknowledgement.
    round_trip: Option<Duration>,
}

impl Replication {
    pub(super) fn new(
        now: Duration,
        rate: TickRate,
        capabilities: Capabilities,
        tick: Tick,
    ) -> Self {
        let (sent, verdicts) = (VecDeque::new(), VecDeque::new());
        let (throttle, trust) = (Throttle::new(now, rate), Trust::new(now, rate));
        Self {
            rate,
            capabilities,
            ack: tick,
            serial: 0,
            sent,
            verdicts,
            throttle,
            trust,
            round_trip: None,
        }
    }

    /// A tick that is old news, or has not been reached, changes nothing. `command` is the client's newest.
    pub(super) fn acknowledge(&mut self, Time { now, stands }: Time, ack: Tick, command: Tick) {
        self.trust.observe(now, command, ack > self.ack);
        let index = self.sent.partition_point(|(sent, _)| sent.tick < ack);
        if let Some(serial) = self.sent.get(index).map(|(sent, _)| sent.own.serial)
            && ack > self.ack
        {
            self.ack = ack;
            // A round trip that ends in a pause would seem too short.
            if !stands {
                let sample = now.saturating_sub(self.rate.start_of(ack));
                self.throttle.observe(now, serial, sample);
                self.round_trip = Some((self.round_trip.unwrap_or(sample) * 31 + sample) / 32);
            }
            while self.verdicts.pop_front_if(|(since, _)| *since <= ack).is_some() {}
        }
    }

    /// Less a tick, which is about what an acknowledgement waits for at the two ends.
    pub(super) fn ping_ms(&self) -> u16 {
        let millis = self.round_trip.unwrap_or_default().as_secs_f64() * 1000.0;
        (millis - self.rate.millis(1.0)) as u16
    }

    pub(super) fn add_verdict(&mut self, tick: Tick, verdict: Verdict) {
        if self.verdicts.len() == MAX_VERDICTS {
            self.verdicts.pop_front();
        }
        self.verdicts.push_back((tick, verdict));
    }

    /// The datagrams for `snapshot`, or none if this tick is skipped. Adds its serial and verdicts.
    pub(super) fn send(
        &mut self,
        now: Duration,
        (mut snapshot, veil): (Snapshot, &Veil),
        deltas: &mut Deltas,
    ) -> Vec<Bytes> {
        if !self.throttle.admits(now) {
            return Vec::new();
        }
        let oldest = self.ack.max(snapshot.tick - MAX_BASELINE_TICKS);
        while self.sent.pop_front_if(|(sent, _)| sent.tick < oldest).is_some() {}
        let (is_trusted, none) =
            (self.trust.extends(now, snapshot.tick, self.ack), Veil::default());
        let acknowledged = self.sent.front().filter(|(sent, _)| sent.tick == self.ack);
        let last =
            self.sent.back().filter(|(sent, _)| is_trusted && sent.tick + 1 == snapshot.tick);
        let known = last.or(acknowledged);
        let (baseline, old) = known.map_or((None, &none), |(sent, veil)| (Some(sent), veil));
        let world =
            deltas.between(self.rate, &snapshot, baseline).encode(self.capabilities, veil, old);
        if !is_trusted {
            self.trust.note_size(world.len());
        }
        self.serial = self.serial.wrapping_add(1);
        snapshot.own.serial = self.serial;
        snapshot.verdicts = self.verdicts.iter().map(|(_, verdict)| verdict.clone()).collect();
        let datagrams = snapshot.encode(baseline, &world);
        let mut kept = Veil::over(veil.players);
        kept.glimpsed.clone_from(&veil.glimpsed);
        self.sent.push_back((Snapshot { verdicts: Vec::new(), ..snapshot }, kept));
        datagrams
    }

    pub(super) fn backlog(&self) -> usize {
        self.sent.len() + self.verdicts.len()
    }
}
