//! Makes frames of footage, for a replay or a kill-cam.
//!
//! A frame that passes a shot of the player in whose seat it is shows the instant at which that was aimed.
//! So at any speed, a shot is seen with the crosshair just where it lay.

use std::sync::Arc;

use super::flights::Flights;
use super::{Event, Frame, Hindsight, Shot};
use crate::protocol::{Discharge, Sidelines};
use crate::sim::{Leg, PlayerId, Stamp};
use crate::time::{PredictedTime, SUBTICKS};
use crate::view::{Footage, View};

pub(crate) struct Projector {
    pub(crate) footage: Footage,
    flights: Flights,
    last: Option<Last>,
}

/// Of the last frame.
struct Last {
    seat: Option<PlayerId>,
    /// The instant that was asked for, and the one that was shown.
    clock: f64,
    shown: f64,
}

impl Projector {
    pub(crate) fn new(footage: Footage) -> Self {
        Self { footage, flights: Flights::default(), last: None }
    }

    /// The next frame does not follow on from the last.
    pub(crate) fn cut(&mut self) {
        self.last = None;
    }

    /// The frame at `clock`, in ticks: on a player's own screen, or else as the server had it. `view` has
    /// all that is not in footage, and the spectator whose view it is without a `seat`.
    pub(crate) fn frame(&mut self, mut view: View, seat: Option<PlayerId>, clock: f64) -> Frame {
        let footage = &self.footage;
        let seat = seat.filter(|&player| footage.outlook(player, clock).is_some());
        let last = self.last.take().filter(|last| last.seat == seat);
        let since = last.as_ref().map_or(clock, |last| last.clock);
        let shots = Vec::from_iter(seat.iter().flat_map(|&id| footage.shots(id, since, clock)));
        let shown = match (shots.last(), &last) {
            (Some(shot), _) => shot.sight.stamp.own.ticks(),
            (None, Some(last)) if last.clock == clock => last.shown,
            (None, _) => clock,
        };
        self.last = Some(Last { seat, clock, shown });

        let (mut sidelines, mut hindsight) = (Sidelines::default(), Hindsight::default());
        let mut legs = &[][..];
        let present = footage.scene(shown);
        if let Some(outlook) = seat.and_then(|player| footage.outlook(player, shown)) {
            outlook.fill(&mut view);
            sidelines.respawn_at = outlook.glance.1.respawn_at(outlook.glance.0);
            legs = outlook.next.world.legs();
            hindsight.present = present.map_or(Vec::new(), |(_, scene, _)| scene.figures);
            hindsight.present.retain(|figure| figure.id != view.me);
        } else if let Some((time, scene, next)) = present {
            let own = PredictedTime((shown * SUBTICKS as f64) as i64);
            (view.sight.stamp, view.scene, legs) =
                (Stamp { own, view: time }, scene, next.world.legs());
            let glanced = footage.between(shown - 4.0, shown).filter(|own| !own.glances.is_empty());
            let glances = glanced.last().into_iter().flat_map(|moment| &moment.glances);
            sidelines.healths = glances.map(|glance| (glance.player, glance.health())).collect();
        }

        let cut = last.is_none();
        if cut {
            self.flights = Flights::default();
        }
        let own = Vec::from_iter(legs.iter().copied().filter(|leg: &Leg| leg.shooter == view.me));
        let (projectiles, mut blasts) =
            self.flights.advance(&view.rules, (view.me, view.sight.stamp), [&own, legs]);
        blasts.retain(|_| !cut);
        let events =
            shots.iter().filter_map(|shot| self.events_of(shot, &view)).flatten().collect();
        let (sidelines, hindsight) = (Arc::new(sidelines), Some(hindsight));
        Frame { events, projectiles, blasts, sidelines, cut, hindsight, ..Frame::of(view.into()) }
    }

    fn events_of(&self, shot: &Discharge, view: &View) -> Option<[Event; 2]> {
        let (scene, rules) = (self.footage.scene_of(shot, true)?, &view.rules);
        let (spec, id, weapon) = (rules.weapon(shot.weapon), shot.verdict.shot, shot.weapon);
        let rays = shot.rays().filter(|_| spec.projectile.is_none());
        let bullets = rays.map(|ray| (ray, scene.trace(rules, shot.shooter, ray, spec.range)));
        let bullets = bullets.collect();
        let (sight, eye, camera) = (shot.sight, shot.eye, shot.eye.position);
        let seen = Arc::new(View { sight, eye, camera, scene, ..view.clone() });
        Some([
            Event::Shot(Shot { id, weapon, bullets, seen }),
            Event::Verdict(shot.verdict.clone()),
        ])
    }
}
