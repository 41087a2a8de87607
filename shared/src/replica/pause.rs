//! Stops the client's own time while the host has paused the match.
//!
//! Both ends stop at the same tick, and the client starts again as far ahead of the server as it was. So
//! nothing else in the netcode knows of a pause, and there is nothing to correct.

use std::time::Duration;

use crate::time::{Tick, TickRate};

/// How often the server hears from a client whose time stands still.
const BEAT: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Pause {
    /// All earlier pauses together.
    lost: Duration,
    /// The tick of the last of them. News of that one may still be on its way.
    last: Option<Tick>,
    order: Option<Order>,
    spoke_at: Duration,
}

struct Order {
    at: Tick,
    /// When the server's first snapshot after the pause will be here, at the earliest that it has been told.
    resumes: Option<Duration>,
    /// Once time stands: where, and how far its commands were ahead of its snapshots then.
    stopped: Option<(Duration, Duration)>,
}

impl Pause {
    pub(super) fn order(&mut self, now: Duration, at: Tick, millis: Option<u32>) {
        if self.last != Some(at) {
            let order = self.order.get_or_insert(Order { at, resumes: None, stopped: None });
            let resumes = millis.map(|millis| now + Duration::from_millis(millis.into()));
            order.resumes = order.resumes.into_iter().chain(resumes).min();
        }
    }

    /// A new level ends it.
    pub(super) fn cancel(&mut self) {
        (self.order, self.last) = (None, None);
    }

    pub(super) fn is_on(&self) -> bool {
        self.order.as_ref().is_some_and(|order| order.stopped.is_some())
    }

    /// The match's time at the real time `now`.
    pub(super) fn time(&mut self, now: Duration) -> Duration {
        if let Some(Order { at, resumes, stopped: Some((time, lead)) }) = self.order {
            match resumes.map(|resumes| resumes.saturating_sub(lead)).filter(|&start| start <= now)
            {
                Some(start) => {
                    self.lost = self.lost.max(start.saturating_sub(time));
                    (self.order, self.last) = (None, Some(at));
                }
                None => return time,
            }
        }
        now.saturating_sub(self.lost)
    }

    /// After each frame, with its `time`, the newest command and the newest snapshot.
    pub(super) fn follow(
        &mut self,
        time: Duration,
        rate: TickRate,
        [command, snapshot]: [Tick; 2],
    ) {
        if let Some(order) =
            self.order.as_mut().filter(|own| own.stopped.is_none() && own.at <= command)
        {
            let lead = Tick(order.at.0.saturating_sub(snapshot.0).clamp(0, rate.hz().into()));
            order.stopped = Some((time, rate.start_of(lead)));
        }
    }

    /// Whether input is to be sent, though no time has passed.
    pub(super) fn is_due_to_speak(&mut self, now: Duration) -> bool {
        let is_due = self.is_on() && now >= self.spoke_at + BEAT;
        self.spoke_at = if is_due { now } else { self.spoke_at };
        is_due
    }
}
