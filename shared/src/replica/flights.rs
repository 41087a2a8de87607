//! The projectiles and blasts that a frame shows: the player's own at the time of their body, from the
//! prediction, and everyone else's at the time of the view. So none is ever there twice.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::sim::{Leg, PlayerId, Rules, Stamp};
use crate::time::{PredictedTime, SUBTICKS, Tick};

/// How fast a projectile lets go of a correction to its path, per second.
const CORRECTION_DECAY: f32 = 10.0;
/// A blast that the server puts farther off than this, in metres, is shown again.
const SAME_BLAST_M: f32 = 2.0;
/// How long a blast is remembered once no leg tells of it, in seconds.
const MEMORY_S: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    pub shooter: PlayerId,
    /// The command that fired it. With the shooter, it names the projectile.
    pub shot: Tick,
    /// Its slot.
    pub weapon: u8,
    pub position: Vec3,
    /// Zero while it lies still.
    pub velocity: Vec3,
    /// Since it was fired.
    pub age_s: f32,
    /// It has bounced since the last frame.
    pub bounced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    pub shooter: PlayerId,
    pub shot: Tick,
    pub weapon: u8,
    pub at: Vec3,
    /// In which the projectile was going.
    pub direction: Vec3,
    /// It went off on a player or a target.
    pub direct: bool,
}

type Name = (PlayerId, Tick);

#[derive(Default)]
pub(super) struct Flights {
    shown: BTreeMap<Name, Shown>,
    /// Where each was shown, and the last tick at which a leg told of it.
    blasts: BTreeMap<Name, (Vec3, Tick)>,
}

/// A projectile in the last frame.
struct Shown {
    time: PredictedTime,
    /// The start of its leg.
    from: Tick,
    /// On its path as that was known then, and from there to where it was drawn.
    position: Vec3,
    smoothing: Vec3,
}

impl Flights {
    /// `own` are the predicted legs, and `all` those of the newest world.
    pub(super) fn advance(
        &mut self,
        rules: &Rules,
        (me, stamp): (PlayerId, Stamp),
        [own, all]: [&[Leg]; 2],
    ) -> (Vec<Projectile>, Vec<Blast>) {
        let (mut projectiles, mut blasts) = (Vec::new(), Vec::new());
        let (last, now) = (std::mem::take(&mut self.shown), stamp.own.split().0);
        let view = PredictedTime((stamp.view.ticks() * SUBTICKS as f64) as i64);
        let is_one = |a: &Leg, b: &Leg| (a.shooter, a.shot) == (b.shooter, b.shot);
        let others = all.chunk_by(is_one).filter(|legs| legs[0].shooter != me);
        let flights = own.chunk_by(is_one).map(|legs| (legs, stamp.own));
        for (legs, time) in flights.chain(others.map(|legs| (legs, view))) {
            let leg_at = |time| legs.iter().rfind(|leg| PredictedTime::at(leg.from) <= time);
            let Some(leg @ &Leg { shooter, shot, weapon, .. }) = leg_at(time) else { continue };
            let name = (shooter, shot);
            if let Some((_, ray)) = leg.blast(rules).filter(|&(went_off, _)| went_off <= time) {
                let known = self.blasts.insert(name, (ray.origin, now));
                if known.is_none_or(|(at, _)| at.distance(ray.origin) > SAME_BLAST_M) {
                    let (at, direction, direct) = (ray.origin, ray.direction, leg.has_struck());
                    blasts.push(Blast { shooter, shot, weapon, at, direction, direct });
                }
                continue;
            }
            let seconds_since =
                |then: f64| (rules.rate.millis(time.ticks() - then) / 1000.0) as f32;
            let smoothing = last.get(&name).map_or(Vec3::ZERO, |was| {
                let revised =
                    leg_at(was.time).map_or(was.position, |leg| leg.at(rules, was.time).0);
                let kept = libm::expf(-CORRECTION_DECAY * seconds_since(was.time.ticks()).max(0.0));
                (was.smoothing + was.position - revised) * kept
            });
            let (position, velocity) = leg.at(rules, time);
            self.shown.insert(name, Shown { time, from: leg.from, position, smoothing });
            let age_s = seconds_since((shot - 1).0 as f64);
            let bounced = last.get(&name).is_some_and(|was| was.from < leg.from);
            let position = position + smoothing;
            projectiles.push(Projectile {
                shooter,
                shot,
                weapon,
                position,
                velocity,
                age_s,
                bounced,
            });
        }
        self.blasts.retain(|_, (_, told)| now - *told <= i64::from(MEMORY_S * rules.rate.hz()));
        (projectiles, blasts)
    }

    pub(super) fn backlog(&self) -> usize {
        self.shown.len() + self.blasts.len()
    }
}
