//! Moments that have been recorded, and what anyone saw in them.
//!
//! A player's time is that of their commands, which is the server's when those arrive on time. At the
//! instant of one of their shots, their view is the very one that the shot named.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};

use super::{Scene, View};
use crate::map::facing;
use crate::protocol::footage::MAX_FOOTAGE;
use crate::protocol::{Discharge, Figure, Glance, MAX_BLEND, Moment, Veil};
use crate::sim::{Eye, PlayerId, PlayerState, RUN_SPEED, Rules, Sight, Stamp};
use crate::time::{PredictedTime, SUBTICKS, Tick, ViewTime};

/// The latest that the server runs a command after the frame that it was aimed from.
const MAX_LATENESS: Duration = Duration::from_millis(750);

pub struct Footage {
    pub(crate) rules: Arc<Rules>,
    /// In order.
    pub(crate) moments: VecDeque<Arc<Moment>>,
}

/// One player's screen at one instant.
pub(crate) struct Outlook<'a> {
    pub(crate) state: PlayerState,
    pub(crate) sight: Sight,
    pub(crate) eye: Eye,
    /// With those too who were hidden from them.
    pub(crate) scene: Scene,
    /// The last before that instant, with its moment's tick.
    pub(crate) glance: (Tick, &'a Glance),
    /// The moment of the first after it, or else of the same.
    pub(crate) next: &'a Moment,
}

impl Outlook<'_> {
    /// Makes `view` this player's.
    pub(crate) fn fill(&self, view: &mut View) {
        (view.me, view.health) = (self.glance.1.player, self.glance.1.health());
        (view.sight, view.eye, view.camera) = (self.sight, self.eye, self.eye.position);
        (view.state, view.sights) = (self.state, self.state.weapon.sights);
        view.scene.clone_from(&self.scene);
    }
}

impl Footage {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { rules, moments: VecDeque::new() }
    }

    /// Adds the next moment, and forgets those that are more than four seconds older.
    pub fn push(&mut self, moment: Arc<Moment>) {
        let oldest = moment.tick - self.rules.rate.ticks_in(MAX_FOOTAGE);
        while self.moments.pop_front_if(|old| old.tick <= oldest).is_some() {}
        self.moments.push_back(moment);
    }

    /// Those whose ticks lie after one instant, up to another.
    pub(crate) fn between(&self, from: f64, to: f64) -> impl Iterator<Item = &Moment> {
        let later = self.moments.range(self.count_up_to(from)..).map(Arc::as_ref);
        later.take_while(move |moment| moment.tick.0 as f64 <= to)
    }

    /// The server's own at an instant, with the moment that it leads to.
    pub(crate) fn scene(&self, ticks: f64) -> Option<(ViewTime, Scene, &Moment)> {
        let after = self.count_up_to(ticks);
        let from = self.moments.get(after.saturating_sub(1))?;
        let may_blend = |to: &&Arc<Moment>| {
            after > 0 && to.tick - from.tick <= self.rules.rate.ticks_in(MAX_BLEND)
        };
        let (time, to) = match self.moments.get(after).filter(may_blend) {
            Some(to) => (ViewTime::between(from.tick, to.tick, ticks), to),
            None => (ViewTime::at(from.tick), from),
        };
        Some((time, Scene::on(&self.rules, &from.world, &to.world, time), to))
    }

    /// What a shot was judged against. `veiled`, it leaves out those who were hidden from the shooter.
    pub(crate) fn scene_of(&self, shot: &Discharge, veiled: bool) -> Option<Scene> {
        let time = shot.sight.stamp.view;
        let world = |tick: Tick, hidden: u128| {
            let index = self.moments.binary_search_by_key(&tick, |moment| moment.tick).ok()?;
            Some(self.moments[index].world.behind(&Veil::over(if veiled { hidden } else { 0 })))
        };
        let (from, to) = (world(time.from, shot.hidden[0])?, world(time.to, shot.hidden[1])?);
        Some(Scene::on(&self.rules, &from, &to, time).led(&self.rules, shot.leads.iter().copied()))
    }

    /// A player's shots that were aimed after one instant of their time, up to another.
    pub(crate) fn shots(
        &self,
        player: PlayerId,
        from: f64,
        to: f64,
    ) -> impl Iterator<Item = &Discharge> {
        let moments = self.between(from, to + self.rules.rate.ticks(MAX_LATENESS));
        moments.flat_map(|moment| &moment.shots).filter(move |shot| {
            let aimed = shot.sight.stamp.own.ticks();
            shot.shooter == player && from < aimed && aimed <= to
        })
    }

    /// There is none while the player is not in the world.
    pub(crate) fn outlook(&self, player: PlayerId, ticks: f64) -> Option<Outlook<'_>> {
        let (rules, reach) = (&*self.rules, self.rules.rate.ticks(MAX_LATENESS));
        let (mut from, mut to) = (None, None);
        for moment in self.between(ticks - reach / 4.0, ticks + reach) {
            let Some(glance) = moment.glance(player) else { continue };
            let step = glance.step(moment.tick).0 as f64;
            *if step <= ticks { &mut from } else { &mut to } = Some((step, moment, glance));
            if to.is_some() {
                break;
            }
        }
        let ((start, moment, glance), (end, next, next_glance)) = (from.or(to)?, to.or(from)?);
        let mut figure = moment.world.figure(player)?;
        let goes_on = |to: &Figure| {
            start < end
                && to.life == figure.life
                && !rules.map.teleports(figure.pose.feet, to.pose.feet)
        };
        let mut share = 0.0;
        if let Some(to) = next.world.figure(player).filter(goes_on) {
            share = ((ticks - start) / (end - start)) as f32;
            figure.pose = figure.pose.blend(&to.pose, share);
        }
        let mut state = PlayerState::default();
        embody(&mut state, &figure);
        let lag = glance.restore(rules, (next_glance, share), &mut state);
        let glance = (moment.tick, glance);

        let half = 0.5 / SUBTICKS as f64;
        let shot = self.shots(player, ticks - half, ticks + half).next();
        if let Some((shot, scene)) = shot.and_then(|own| Some((own, self.scene_of(own, false)?))) {
            return Some(Outlook { state, sight: shot.sight, eye: shot.eye, scene, glance, next });
        }
        let (view, scene, _) = self.scene(ticks - f64::from(lag))?;
        let stamp = Stamp { own: PredictedTime((ticks * SUBTICKS as f64) as i64), view };
        let call = glance.1.last_call(glance.0);
        let leads = call.into_iter().map(|(mover, first)| (mover, stamp.lead_since(first)));
        let (sight, scene) = (Sight { aim: state.aim, stamp }, scene.led(rules, leads));
        let eye = Eye { position: state.body.eye(), ..Eye::default() };
        Some(Outlook { state, sight, eye, scene, glance, next })
    }

    fn count_up_to(&self, ticks: f64) -> usize {
        self.moments.partition_point(|moment| moment.tick.0 as f64 <= ticks)
    }
}

/// Gives `state` all that others can tell of it from a figure, but its aim.
pub(crate) fn embody(state: &mut PlayerState, figure: &Figure) {
    let (body, pose) = (&mut state.body, figure.pose);
    (state.alive, state.life, state.weapon.slot) = (figure.alive, figure.life, figure.weapon);
    (body.feet, body.crouch) = (pose.feet, pose.crouch.min(1.0));
    (body.grounded, body.air) = (pose.air == 0.0, pose.air.min(1.0));
    body.gait = (pose.gait / TAU).rem_euclid(1.0);
    body.velocity = facing(Vec2::X * pose.heading) * Vec3::NEG_Z * pose.pace * RUN_SPEED;
}
