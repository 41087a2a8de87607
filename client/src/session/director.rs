//! Chooses what the camera shows while the player is not alive: to the dead their killer, and to a
//! spectator or in a replay a player's eyes, their shoulder, or free flight.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::facing;
use holdover_shared::protocol::Figure;
use holdover_shared::replica::{Frame, Intent, Vantage};
use holdover_shared::sim::{Buttons, PlayerId};

/// Metres a second.
const FLIGHT_SPEED: f32 = 11.0;
/// How fast the camera takes up a followed player's aim, or turns to a killer, per second.
const SMOOTHING: f32 = 9.0;
/// How far the eye of the dead sinks, in metres. Any lower, and cover would hide the killer.
const COLLAPSE_M: f32 = 0.25;

#[derive(Default)]
pub(super) struct Director {
    /// The last frame, without its events.
    last: Option<Frame>,
    following: Option<PlayerId>,
    behind: bool,
    /// The free camera's place and angles.
    flight: Option<(Vec3, Vec2)>,
    /// Where the killer was at the kill, or was last in sight.
    killer_at: Option<Vec3>,
}

impl Director {
    pub(super) fn fly_to(&mut self, at: Vec3, angles: Vec2) {
        self.flight = Some((at, angles));
    }

    pub(super) fn follow(&mut self, player: PlayerId) {
        (self.following, self.flight) = (Some(player), None);
    }

    pub(super) fn review(&mut self, frame: &Frame) {
        if self.last.as_ref().is_some_and(|last| !Arc::ptr_eq(&last.rules.map, &frame.rules.map)) {
            self.flight = None;
        }
        let last = self.last.insert(Frame::of(frame.view.clone()));
        last.death = frame.death;
    }

    /// For the next frame, which is `dt` seconds after the last.
    pub(super) fn direct(&mut self, intent: &Intent, dt: f32) -> Vantage {
        match self.last.clone() {
            Some(last) if last.is_spectating() => self.spectate(&last, intent, dt),
            Some(last) if !last.state.alive => self.mourn(&last, dt),
            _ => {
                self.killer_at = None;
                Vantage::Own
            }
        }
    }

    /// The same in a replay, with the player whose own screen is shown.
    pub(super) fn screen(&mut self, intent: &Intent, dt: f32) -> (Option<PlayerId>, Vantage) {
        let Some(last) = self.last.clone() else { return (None, Vantage::Own) };
        let (wanted, vantage) = (self.following, self.spectate(&last, intent, dt));
        // One who is not in the world yet, or has been wound back to before that, is waited for.
        if wanted.is_some_and(|id| last.standings.contains_key(&id))
            && intent.pressed == Buttons::NONE
        {
            self.following = wanted;
        }
        match vantage.watched().filter(|_| !self.behind) {
            Some(id) if id == last.me && !last.state.alive => (Some(id), self.mourn(&last, dt)),
            Some(id) => {
                self.killer_at = None;
                (Some(id), Vantage::Own)
            }
            None => (None, vantage),
        }
    }

    fn mourn(&mut self, last: &Frame, dt: f32) -> Vantage {
        let (mut at, mut angles) = (last.camera, last.sight.aim.angles());
        at.smooth_nudge(&(last.state.body.eye() - Vec3::Y * COLLAPSE_M), SMOOTHING, dt);
        let killer = last.death.and_then(|death| death.kill.killer).map(|(id, _)| id);
        let killer = last.others().find(|figure| Some(figure.id) == killer && figure.alive);
        let head = killer.map(|killer| killer.pose.eye());
        let shows = |head: &Vec3| self.killer_at.is_none() || last.terrain().is_clear(at, *head);
        self.killer_at = head.filter(shows).or(self.killer_at);
        if let Some(killer) = self.killer_at {
            angles = turned(angles, angles + last.turn_towards(killer - Vec3::Y * 0.3), dt);
        }
        Vantage::Free(at, angles)
    }

    fn spectate(&mut self, last: &Frame, intent: &Intent, dt: f32) -> Vantage {
        let (here, next) =
            ((last.camera, last.sight.aim.angles()), intent.pressed.has(Buttons::FIRE));
        self.behind ^= intent.pressed.has(Buttons::SIGHTS);
        self.flight = self.flight.or((intent.walk != Vec2::ZERO).then_some(here)).filter(|_| !next);
        let is_due = |figure: &&Figure| match next {
            true => Some(figure.id) > self.following,
            false => Some(figure.id) >= self.following,
        };
        let figure = last.scene.figures.iter().find(is_due).or(last.scene.figures.first());
        self.following = figure.map(|figure| figure.id);
        match figure.filter(|_| self.flight.is_none()) {
            // The dead have no eyes.
            Some(Figure { id, alive: true, .. }) if !self.behind => Vantage::Eyes(*id),
            Some(Figure { id, pose, .. }) => {
                Vantage::Behind(*id, turned(here.1, Vec2::new(pose.yaw, pose.pitch - 0.08), dt))
            }
            None => {
                let (at, angles) = flown(self.flight.unwrap_or(here), intent, dt);
                self.flight = self.flight.and(Some((at, angles)));
                Vantage::Free(at, angles)
            }
        }
    }
}

/// Part of the shorter way from one pair of angles to another.
fn turned(from: Vec2, to: Vec2, dt: f32) -> Vec2 {
    from + ((to - from + PI).rem_euclid(Vec2::splat(TAU)) - PI) * (1.0 - (-SMOOTHING * dt).exp())
}

fn flown((at, angles): (Vec3, Vec2), intent: &Intent, dt: f32) -> (Vec3, Vec2) {
    let angles = angles + intent.turn;
    let angles = Vec2::new(angles.x % TAU, angles.y.clamp(-PI / 2.0, PI / 2.0));
    let rise =
        f32::from(intent.held.has(Buttons::JUMP)) - f32::from(intent.held.has(Buttons::CROUCH));
    let way = facing(angles) * Vec3::new(intent.walk.x, 0.0, -intent.walk.y) + Vec3::Y * rise;
    (at + way.clamp_length_max(1.0) * FLIGHT_SPEED * dt, angles)
}
