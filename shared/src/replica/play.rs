//! A match in progress: joins the two clocks, the controls and the prediction into frames.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{FloatExt, Vec3};

use super::command_clock::CommandClock;
use super::controls::Controls;
use super::flights::Flights;
use super::ledger::Ledger;
use super::prediction::{Correction, Prediction};
use super::snapshots::Snapshots;
use super::view_clock::ViewClock;
use super::{Blast, Event, Intent, Projectile, Shot, Stats};
use crate::protocol::{Capabilities, Input, RESERVE, Snapshot, Welcome};
use crate::sim::{Buttons, PlayerId, Rules, Sight, Stamp};
use crate::text;
use crate::time::{PredictedTime, SUBTICKS, Tick};
use crate::view::View;

/// The most play that one frame makes up for. Older commands would be overdue on arrival.
const MAX_CATCH_UP: Duration = Duration::from_millis(190);
/// The longest silence towards the server. A long tick's input goes twice, or a few losses in a row
/// would outlast the reserve.
const MAX_SILENCE: Duration = Duration::from_millis(30);
/// Room under the rewind cap for the age of the frame and for a late command.
const REWIND_HEADROOM: Duration = Duration::from_millis(40);
/// A predicted hole that the server has not confirmed after this long was never made.
const HOLE_PATIENCE: Duration = Duration::from_secs(3);
/// How fast the camera lets go of a correction, per second.
const CORRECTION_DECAY: f32 = 12.0;
/// A larger correction is not smoothed, in metres: gliding there would pass through walls.
const MAX_SMOOTHED_M: f32 = 1.5;

pub(super) struct Play {
    rules: Arc<Rules>,
    server_name: Arc<str>,
    me: PlayerId,
    rewind_cap: Duration,
    command_clock: CommandClock,
    view_clock: ViewClock,
    controls: Controls,
    prediction: Prediction,
    flights: Flights,
    /// The newest snapshot, and the health in it.
    ack: Tick,
    health: u8,
    last_verdict: Tick,
    /// From the eye to the camera.
    smoothing: Vec3,
    shown: Option<Arc<View>>,
    last_frame: Duration,
    /// When input goes next, if no command comes first.
    speaks_at: Duration,
}

impl Play {
    pub(super) fn new(
        now: Duration,
        rules: Arc<Rules>,
        (welcome, capabilities): (&Welcome, Capabilities),
        round_trip: Duration,
        first: &Snapshot,
    ) -> Self {
        Self {
            server_name: text::clean(&welcome.server_name, text::MAX_LINE_CHARS).into(),
            me: welcome.you,
            rewind_cap: Duration::from_millis(welcome.rewind_cap_ms.into()),
            command_clock: CommandClock::new(now, rules.rate, first, round_trip),
            view_clock: ViewClock::new(now, rules.rate, first.tick),
            controls: Controls::of(&first.own.state),
            prediction: Prediction::new(rules.clone(), welcome.you, capabilities, first),
            flights: Flights::default(),
            ack: first.tick,
            health: first.own.health,
            last_verdict: first.consumed,
            smoothing: Vec3::ZERO,
            shown: None,
            last_frame: now,
            speaks_at: now + MAX_SILENCE,
            rules,
        }
    }

    pub(super) fn view(&self) -> Option<&Arc<View>> {
        self.shown.as_ref()
    }

    pub(super) fn handle_snapshot(
        &mut self,
        now: Duration,
        snapshot: &Snapshot,
        snapshots: &Snapshots,
        events: &mut VecDeque<Event>,
        stats: &mut Stats,
    ) {
        if snapshot.tick <= self.ack {
            return;
        }
        (self.ack, self.health) = (snapshot.tick, snapshot.own.health);
        self.view_clock.observe(now, snapshot.tick);
        if let Some(answered_in) = self.command_clock.observe(now, snapshot) {
            stats.count_round_trip(answered_in, self.rules.rate);
        }
        for verdict in &snapshot.verdicts {
            if verdict.shot > self.last_verdict {
                self.last_verdict = verdict.shot;
                events.push_back(Event::Verdict(verdict.clone()));
            }
        }

        let before = *self.prediction.state();
        match self.prediction.reconcile(snapshots, snapshot) {
            Some(Correction::Mispredicted) => stats.corrections += 1,
            Some(Correction::ByOthers) => {
                stats.corrections_by_others += 1;
                // The next frame's commands are still aimed from the one on screen.
                stats.disturbed_until =
                    self.prediction.newest() + self.rules.rate.ticks_in(REWIND_HEADROOM);
            }
            None => {}
        }
        let after = self.prediction.state();
        self.smoothing += before.body.eye() - after.body.eye();
        if after.life != before.life {
            self.controls = Controls::of(after);
            // Earlier snapshots hid those who are in sight of where the new life begins.
            let lacks = |earlier: &Snapshot| {
                snapshot.world.figures().any(|own| earlier.world.figure(own.id).is_none())
            };
            let shown = self.shown.as_ref().map(|view| view.sight.stamp.view.from);
            if shown.is_some_and(|tick| snapshots.since(tick).any(lacks)) {
                self.view_clock.leap_to(snapshot.tick.0 as f64);
            }
        }
        if after.life != before.life || self.smoothing.length() > MAX_SMOOTHED_M {
            self.smoothing = Vec3::ZERO;
        }
    }

    /// Returns the datagram to send, if one is due.
    pub(super) fn frame(
        &mut self,
        now: Duration,
        intent: &Intent,
        snapshots: &Snapshots,
        ledger: &mut Ledger,
        events: &mut VecDeque<Event>,
        stats: &mut Stats,
    ) -> Option<Input> {
        let rate = self.rules.rate;
        self.controls.take(intent, self.shown.as_ref());
        let predicted = self.command_clock.advance(now);
        let due = Tick(predicted.floor() as i64);
        let catch_up = if self.shown.is_some() { rate.ticks_in(MAX_CATCH_UP) } else { 1 };
        self.prediction.skip_to(snapshots, due - catch_up);
        let speaks = self.prediction.newest() < due || now >= self.speaks_at;
        while self.prediction.newest() < due {
            if let Some(shot) = self.issue_command(now, snapshots) {
                ledger.predict_holes(self.me, &shot);
                events.push_back(Event::Shot(shot));
            }
            stats.first_command.get_or_insert(self.prediction.newest());
        }
        ledger.retract_holes(due - rate.ticks_in(HOLE_PATIENCE));

        let view = Arc::new(self.look(now, predicted, snapshots, ledger));
        stats.view_delay_ms = rate.millis(self.ack.0 as f64 - view.sight.stamp.view.ticks());
        let shown = self.shown.insert(view);
        speaks.then(|| {
            self.speaks_at = now + MAX_SILENCE;
            let received = self.command_clock.received();
            Input {
                ack: self.ack,
                shown: self.controls.aimed_from(shown).sight.stamp,
                newest: self.prediction.newest(),
                commands: self.prediction.unconfirmed(received, rate.ticks_in(RESERVE)),
            }
        })
    }

    /// Those of the frame that has just been built.
    pub(super) fn flights(&mut self, snapshots: &Snapshots) -> (Vec<Projectile>, Vec<Blast>) {
        let Some(view) = &self.shown else { return Default::default() };
        let legs = [&self.prediction.wake().legs, snapshots.at(self.ack).world.legs()];
        self.flights.advance(&self.rules, (self.me, view.sight.stamp), legs)
    }

    /// The newest command, and the newest snapshot.
    pub(super) fn newest(&self) -> [Tick; 2] {
        [self.prediction.newest(), self.ack]
    }

    /// The next frame sends input.
    pub(super) fn break_silence(&mut self) {
        self.speaks_at = Duration::ZERO;
    }

    pub(super) fn press(&mut self, buttons: Buttons) {
        self.controls.press(buttons);
    }

    pub(super) fn backlog(&self) -> usize {
        self.flights.backlog() + self.prediction.backlog() + self.command_clock.backlog()
    }

    fn issue_command(&mut self, now: Duration, snapshots: &Snapshots) -> Option<Shot> {
        let (command, seen) =
            self.controls.command(self.prediction.state().life, self.shown.as_ref());
        let round = self.prediction.issue(snapshots, command);
        let id = self.prediction.newest();
        self.command_clock.issue(now, id);
        let (round, seen) = round.zip(seen)?;
        let weapon = self.prediction.state().weapon.slot;
        let spec = self.rules.weapon(weapon);
        let rays = seen.eye.bullets(seen.sight.aim, round).filter(|_| spec.projectile.is_none());
        let bullets = rays
            .map(|ray| (ray, seen.scene.trace(&self.rules, self.me, ray, spec.range)))
            .collect();
        Some(Shot { id, weapon, bullets, seen })
    }

    fn look(
        &mut self,
        now: Duration,
        predicted: f64,
        snapshots: &Snapshots,
        ledger: &mut Ledger,
    ) -> View {
        let rate = self.rules.rate;
        let rewindable = predicted - rate.ticks(self.rewind_cap) + rate.ticks(REWIND_HEADROOM);
        let (ticks, frozen) = self.view_clock.advance(now, rewindable);
        let (view, scene) = snapshots.scene(ticks, &self.rules);
        self.view_clock.leap_to(view.ticks());
        // The body is drawn on its way from the command before the newest to the newest.
        let own = PredictedTime(((predicted - 1.0) * SUBTICKS as f64).floor() as i64);
        let (before, blend) = own.split();
        let [from, to] = [before, before + 1].map(|n| self.prediction.state_at(n).weapon.sights);
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_frame, now));
        self.smoothing *= libm::expf(-CORRECTION_DECAY * elapsed.as_secs_f32());
        let (eye, stamp) = (self.prediction.eye(own), Stamp { own, view });
        View {
            rules: self.rules.clone(),
            server_name: self.server_name.clone(),
            me: self.me,
            sight: Sight { aim: self.controls.aim(), stamp },
            eye,
            camera: eye.position + self.smoothing,
            state: *self.prediction.state(),
            sights: from.lerp(to, blend),
            health: self.health,
            scene: scene.for_owner(&self.rules, self.prediction.wake(), stamp),
            frozen,
            holes: ledger.holes(),
            standings: ledger.standings.clone(),
            radios: ledger.radios.clone(),
            status: ledger.status.clone(),
        }
    }
}
