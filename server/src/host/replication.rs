//! Builds one client's snapshots, each as a difference from the last that it acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;
use holdover_shared::protocol::{MAX_BASELINE_TICKS, MAX_VERDICTS, Snapshot, Verdict, World};
use holdover_shared::time::{Tick, TickRate};

use super::throttle::Throttle;

/// This tick's world, encoded once for each baseline that some client has.
#[derive(Default)]
pub(super) struct Deltas(BTreeMap<Option<Tick>, Vec<u8>>);

pub(super) struct Replication {
    rate: TickRate,
    /// The newest snapshot that the client has, or else the tick at which it joined.
    pub(super) ack: Tick,
    serial: u16,
    /// From the acknowledged one on, without their verdicts.
    sent: VecDeque<Snapshot>,
    /// Each with the tick from which snapshots carry it.
    verdicts: VecDeque<(Tick, Verdict)>,
    throttle: Throttle,
    /// A running mean, from a tick to its acknowledgement.
    round_trip: Option<Duration>,
}

impl Replication {
    pub(super) fn new(now: Duration, rate: TickRate, tick: Tick) -> Self {
        let (sent, verdicts) = (VecDeque::new(), VecDeque::new());
        let throttle = Throttle::new(now, rate);
        Self { rate, ack: tick, serial: 0, sent, verdicts, throttle, round_trip: None }
    }

    /// A tick that is old news, or has not been reached, changes nothing.
    pub(super) fn acknowledge(&mut self, now: Duration, ack: Tick) {
        let index = self.sent.partition_point(|sent| sent.tick < ack);
        if let Some(serial) = self.sent.get(index).map(|sent| sent.own.serial)
            && ack > self.ack
        {
            self.ack = ack;
            let sample = now.saturating_sub(self.rate.start_of(ack));
            self.throttle.observe(now, serial, sample);
            self.round_trip = Some((self.round_trip.unwrap_or(sample) * 31 + sample) / 32);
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
        mut snapshot: Snapshot,
        deltas: &mut Deltas,
    ) -> Vec<Bytes> {
        if !self.throttle.admits(now) {
            return Vec::new();
        }
        let oldest = self.ack.max(snapshot.tick - MAX_BASELINE_TICKS);
        while self.sent.pop_front_if(|sent| sent.tick < oldest).is_some() {}
        let baseline = self.sent.front().filter(|sent| sent.tick == self.ack);
        let world = deltas.0.entry(baseline.map(|baseline| baseline.tick)).or_insert_with(|| {
            let age = self.rate.start_of(Tick(baseline.map_or(0, |old| snapshot.tick - old.tick)));
            snapshot.world.encode(baseline.map_or(&World::default(), |old| &old.world), age)
        });
        self.serial = self.serial.wrapping_add(1);
        snapshot.own.serial = self.serial;
        snapshot.verdicts = self.verdicts.iter().map(|(_, verdict)| verdict.clone()).collect();
        let datagrams = snapshot.encode(baseline, world);
        self.sent.push_back(Snapshot { verdicts: Vec::new(), ..snapshot });
        datagrams
    }

    pub(super) fn backlog(&self) -> usize {
        self.sent.len() + self.verdicts.len()
    }
}
