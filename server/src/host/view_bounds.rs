//! Holds a client to the views that it has reported, so that it cannot pick a past that suits it.
//!
//! An honest view moves forwards with the client's commands, unless it has run out of snapshots,
//! and never trails the newest of those by more than [`MAX_VIEW_DELAY`].

use std::time::Duration;

use holdover_shared::protocol::{Input, MAX_VIEW_DELAY};
use holdover_shared::sim::Command;
use holdover_shared::time::{PredictedTime, Tick, TickRate};

use crate::game::BoundedCommand;

/// The least that a view advances for each command: its clock runs at worst 10% slow while the
/// commands' runs 20% fast.
const SLOWEST_PACE: f64 = 0.7;
/// How far behind the trend a view may lie and be believed. It never accumulates.
const TOLERANCE: Duration = Duration::from_millis(10);

/// What the last datagram with new commands reported.
#[derive(Clone, Copy)]
pub(super) struct ViewBounds {
    rate: TickRate,
    newest: Tick,
    ack: Tick,
    /// The two times on its screen, in ticks.
    own: f64,
    view: f64,
}

impl ViewBounds {
    pub(super) fn new(rate: TickRate, tick: Tick) -> Self {
        Self { rate, newest: tick, ack: tick, own: tick.0 as f64, view: tick.0 as f64 }
    }

    /// Sets the bounds for a command of `input` that is new.
    pub(super) fn bound(&self, input: &Input, command: Command) -> BoundedCommand {
        let own = command.sight.map_or(0.0, |sight| sight.stamp.own.ticks());
        let earliest_view = self.expected(input, own) - self.rate.ticks(TOLERANCE);
        BoundedCommand {
            command,
            earliest_own: PredictedTime::at(self.newest - 1),
            earliest_view,
            aim_clamped: false,
        }
    }

    /// Moves on to `input`, once its commands are queued. `ack` is its own, made credible.
    pub(super) fn follow(&mut self, input: &Input, ack: Tick) {
        let sights = input.commands.iter().filter_map(|command| command.sight);
        let claims = sights.map(|sight| sight.stamp.view).chain([input.shown.view]);
        let newest = input.newest.0 as f64;
        let own = input.shown.own.ticks().clamp(newest - 1.0, newest);
        let expected = self.expected(input, own);
        let view = claims.map(|view| view.ticks()).fold(expected, f64::max).min(ack.0 as f64);
        *self = Self { newest: input.newest, ack, own, view, ..*self };
    }

    /// The earliest view of a frame that was drawn at the predicted time `own`.
    fn expected(&self, input: &Input, own: f64) -> f64 {
        // Where numbers were skipped, the client's clock may have jumped with no time passing.
        let unbroken = input.newest - input.commands.len() as i64 <= self.newest;
        let elapsed = if unbroken { (own - self.own).max(0.0) } else { 0.0 };
        let ack = self.ack.0 as f64;
        (self.view + SLOWEST_PACE * elapsed).clamp(ack - self.rate.ticks(MAX_VIEW_DELAY), ack)
    }
}
