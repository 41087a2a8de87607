//! Counts what clients see, and turns the counts into the harness's figures.

use std::collections::VecDeque;
use std::ops::AddAssign;
use std::time::Duration;

use hdrhistogram::Histogram;
use holdover_shared::protocol::{Figure, Phase, Verdict, Void};
use holdover_shared::replica::{Shot, Stats};
use holdover_shared::sim::{Hit, Victim};
use holdover_shared::time::Tick;
use holdover_shared::view::View;
use serde::Serialize;

use crate::wounds::Harm;

/// Faster than this, in metres a second, a player counts as moving.
const MOVING_SPEED: f32 = 1.0;

/// At this share of the top speed, a figure must be drawn in a new place in every frame.
const RUNNING_PACE: f32 = 0.3;

/// What is counted. Each is a sum, so that tallies add up.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Joined,
    Disconnects,
    Micros,
    Shots,
    HitsSeen,
    TargetHitsSeen,
    Agreed,
    HarmCompared,
    HarmAgreed,
    Clamped,
    Excluded,
    Corrections,
    CorrectionsByOthers,
    Snapshots,
    SnapshotsSent,
    /// Millionths of the ticks that have passed.
    Microticks,
    Steps,
    StepsMissed,
    Watched,
    Frozen,
    FramesFree,
    FramesMoving,
    BytesIn,
    BytesOut,
    Inputs,
    InputBytes,
}

#[derive(Clone)]
pub struct Tally {
    counts: [u64; Count::InputBytes as usize + 1],
    /// Shots without a verdict yet, and what the shooter's view showed along their bullets.
    awaited: VecDeque<(Tick, Vec<Hit>, Option<Harm>)>,
    rewind_ms: Histogram<u64>,
    snapshot_age_us: Histogram<u64>,
}

impl Default for Tally {
    fn default() -> Self {
        let histogram = || Histogram::new(3).expect("three digits are within its precision");
        let (counts, awaited) = (Default::default(), VecDeque::new());
        Self { counts, awaited, rewind_ms: histogram(), snapshot_age_us: histogram() }
    }
}

impl AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, other: &Tally) {
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum += count);
        self.rewind_ms += &other.rewind_ms;
        self.snapshot_age_us += &other.snapshot_age_us;
    }
}

impl Tally {
    pub(crate) fn add(&mut self, count: Count, amount: impl Into<u64>) {
        self.counts[count as usize] += amount.into();
    }

    /// Forgets all but who has joined and who was dropped.
    pub(crate) fn restart(&mut self) {
        let old = std::mem::take(self);
        [Count::Joined, Count::Disconnects].into_iter().for_each(|c| self.add(c, old.get(c)));
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    pub(crate) fn count_shot(&mut self, shot: &Shot, harm: Option<Harm>) {
        let (view, rays) = (&shot.seen, shot.bullets.iter().map(|&(ray, _)| ray));
        let trace =
            |ray| view.scene.trace(&view.rules, view.me, ray, view.rules.weapon(shot.weapon).range);
        let seen: Vec<_> = rays.filter_map(|ray| trace(ray).hit).collect();
        self.add(Count::Shots, 1u8);
        self.add(Count::HitsSeen, !seen.is_empty());
        self.add(
            Count::TargetHitsSeen,
            seen.iter().any(|hit| matches!(hit.victim, Victim::Target(_))),
        );
        match view.status.phase {
            // Its verdict may be overtaken by the next level.
            Phase::Results => self.add(Count::Excluded, 1u8),
            // A projectile is judged as it flies.
            _ if shot.bullets.is_empty() => self.add(Count::Excluded, 1u8),
            _ => self.awaited.push_back((shot.id, seen, harm)),
        }
    }

    /// Only an answered shot can agree or be excluded, so a lost one counts as a disagreement.
    pub(crate) fn count_verdict(&mut self, verdict: &Verdict, dealt: Option<Harm>, stats: &Stats) {
        while self.awaited.pop_front_if(|(id, ..)| *id < verdict.shot).is_some() {}
        let Some((_, seen, harm)) = self.awaited.pop_front_if(|(id, ..)| *id == verdict.shot)
        else {
            return;
        };
        match verdict.void {
            Some(Void::ShooterDown | Void::MatchOver) => return self.add(Count::Excluded, 1u8),
            Some(Void::NotFired) => return,
            _ if verdict.shot <= stats.disturbed_until => self.add(Count::Excluded, 1u8),
            _ if verdict.clamped => self.add(Count::Clamped, 1u8),
            Some(Void::VictimDown) => self.add(Count::Excluded, verdict.hits == seen),
            None => {
                self.add(Count::Agreed, verdict.hits == seen);
                let at_players = seen.iter().any(|hit| matches!(hit.victim, Victim::Player(_)));
                if let Some((harm, dealt)) =
                    harm.zip(dealt).filter(|(_, dealt)| at_players || !dealt.is_empty())
                {
                    self.add(Count::HarmCompared, 1u8);
                    self.add(Count::HarmAgreed, harm == dealt);
                }
            }
        }
        self.rewind_ms += u64::from(verdict.rewind_ms);
    }

    pub(crate) fn count_snapshot_age(&mut self, age: Duration) {
        self.snapshot_age_us += age.as_micros() as u64;
    }

    /// A runner who is drawn twice in one place is frozen, whether this client ran out of snapshots
    /// or the server ran out of the runner's commands.
    pub(crate) fn count_motion(&mut self, last: &View, view: &View) {
        let running = |figure: &&Figure| figure.alive && figure.pose.pace >= RUNNING_PACE;
        let (mut runners, mut stuck) = (0_u64, 0);
        let mut earlier = last.others().peekable();
        for figure in view.others().filter(running) {
            while earlier.next_if(|before| before.id < figure.id).is_some() {}
            if let Some(before) = earlier.next_if(|before| before.id == figure.id).filter(running) {
                runners += 1;
                stuck += u64::from(before.pose.feet == figure.pose.feet);
            }
        }
        self.add(Count::Watched, runners.max(1));
        self.add(Count::Frozen, if view.frozen { runners.max(1) } else { stuck });
    }

    /// `before` and `after` are the replica's statistics around this frame.
    pub(crate) fn count_frame(&mut self, view: &View, dt: Duration, before: &Stats, after: &Stats) {
        self.add(Count::Micros, dt.as_micros() as u64);
        self.add(Count::Microticks, dt.as_micros() as u64 * u64::from(view.rules.rate.hz()));
        let free = view.state.alive && view.state.waiting == 0;
        self.add(Count::FramesFree, free);
        self.add(Count::FramesMoving, free && view.state.body.speed() > MOVING_SPEED);
        self.add(Count::Corrections, after.corrections - before.corrections);
        self.add(
            Count::CorrectionsByOthers,
            after.corrections_by_others - before.corrections_by_others,
        );
        self.add(Count::Snapshots, after.snapshots_received - before.snapshots_received);
        self.add(Count::SnapshotsSent, after.snapshots_sent - before.snapshots_sent);
        self.add(Count::Steps, after.steps - before.steps);
        self.add(Count::StepsMissed, after.steps_missed - before.steps_missed);
        self.add(Count::BytesIn, after.bytes_in - before.bytes_in);
        self.add(Count::BytesOut, after.bytes_out - before.bytes_out);
    }

    /// The age that this share of snapshots had at most, if the server's clock was known.
    pub fn snapshot_age_ms(&self, share: f64) -> Option<f64> {
        quantile(&self.snapshot_age_us, share).map(|micros| micros / 1000.0)
    }

    pub fn figures(&self) -> Figures {
        use Count::*;
        let ratio =
            |part: u64, whole: u64| if whole == 0 { 0.0 } else { part as f64 / whole as f64 };
        let share = |part, whole| ratio(self.get(part), self.get(whole));
        let per_second = |count| share(count, Micros) * 1e6;
        let compared = self.get(Shots) - self.get(Excluded);
        Figures {
            players_joined: self.get(Joined),
            disconnects: self.get(Disconnects),
            shots: self.get(Shots),
            hits_seen: self.get(HitsSeen),
            target_hits_seen: self.get(TargetHitsSeen),
            shots_compared: compared,
            shots_excluded: self.get(Excluded),
            shots_clamped: self.get(Clamped),
            disagreements: compared - self.get(Agreed),
            agreement: (compared > 0).then(|| ratio(self.get(Agreed), compared)),
            damage_compared: self.get(HarmCompared),
            damage_agreement: (self.get(HarmCompared) > 0).then(|| share(HarmAgreed, HarmCompared)),
            corrections: self.get(Corrections),
            corrections_by_others: self.get(CorrectionsByOthers),
            snapshots_per_client_s: per_second(Snapshots),
            snapshots_received_fraction: share(Snapshots, SnapshotsSent).min(1.0),
            snapshots_sent_fraction: (share(SnapshotsSent, Microticks) * 1e6).min(1.0),
            commands_run_fraction: ratio(
                self.get(Steps).saturating_sub(self.get(StepsMissed)),
                self.get(Steps),
            ),
            moving_fraction: share(FramesMoving, FramesFree),
            frozen_fraction: share(Frozen, Watched),
            rewind_ms_p50: quantile(&self.rewind_ms, 0.5),
            rewind_ms_p99: quantile(&self.rewind_ms, 0.99),
            snapshot_age_ms_p50: self.snapshot_age_ms(0.5),
            snapshot_age_ms_p99: self.snapshot_age_ms(0.99),
            input_bytes_mean: share(InputBytes, Inputs),
            bytes_down_per_client_s: per_second(BytesIn),
            bytes_up_per_client_s: per_second(BytesOut),
        }
    }

    fn get(&self, count: Count) -> u64 {
        self.counts[count as usize]
    }
}

fn quantile(histogram: &Histogram<u64>, share: f64) -> Option<f64> {
    (!histogram.is_empty()).then(|| histogram.value_at_quantile(share) as f64)
}

/// `docs/harness.md` defines each. One that nothing was measured for is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    pub players_joined: u64,
    pub disconnects: u64,
    pub shots: u64,
    pub hits_seen: u64,
    pub target_hits_seen: u64,
    pub shots_compared: u64,
    pub shots_excluded: u64,
    pub shots_clamped: u64,
    pub disagreements: u64,
    pub agreement: Option<f64>,
    pub damage_compared: u64,
    pub damage_agreement: Option<f64>,
    pub corrections: u64,
    pub corrections_by_others: u64,
    pub snapshots_per_client_s: f64,
    pub snapshots_received_fraction: f64,
    pub snapshots_sent_fraction: f64,
    pub commands_run_fraction: f64,
    pub moving_fraction: f64,
    pub frozen_fraction: f64,
    pub rewind_ms_p50: Option<f64>,
    pub rewind_ms_p99: Option<f64>,
    pub snapshot_age_ms_p50: Option<f64>,
    pub snapshot_age_ms_p99: Option<f64>,
    pub input_bytes_mean: f64,
    pub bytes_down_per_client_s: f64,
    pub bytes_up_per_client_s: f64,
}
