//! What one player perceives at one instant. The client draws a [`View`], the harness judges shots
//! by it, and the server rebuilds its [`Scene`] to rewind.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{FloatExt, Quat, Vec3};

use crate::map::Ray;
use crate::protocol::{Figure, Radio, Standing, World};
use crate::sim::target::{self, TargetPose};
use crate::sim::{Anchor, Eye, Hit, Hole, PlayerId, PlayerState, Rules, Sight, Victim, hitbox};
use crate::time::{Tick, ViewTime};

#[derive(Clone, Debug)]
pub struct View {
    pub rules: Arc<Rules>,
    pub server_name: Arc<str>,
    pub me: PlayerId,
    /// The aim, and the two instants on screen.
    pub sight: Sight,
    /// Where a bullet aimed from this view starts.
    pub eye: Eye,
    /// The eye's position, plus what is left of any correction.
    pub camera: Vec3,
    /// After the newest command.
    pub state: PlayerState,
    /// How far the iron sights are raised, blended between commands like the eye.
    pub sights: f32,
    pub health: u8,
    pub scene: Scene,
    /// The next snapshot is overdue, so the scene stands still.
    pub frozen: bool,
    /// Oldest first. The pointer changes when they do. See [`Scene::shows`].
    pub holes: Arc<[Hole]>,
    pub standings: Arc<BTreeMap<PlayerId, Standing>>,
    /// In the order of the map's. It is empty until the server has told of them.
    pub radios: Arc<[Radio]>,
}

impl View {
    /// Which way the camera looks.
    pub fn rotation(&self) -> Quat {
        self.eye.rotation(self.sight.aim)
    }

    /// The radio that the player is aiming at from close by.
    pub fn radio_in_reach(&self) -> Option<u8> {
        let ray = Ray { origin: self.eye.position, direction: self.rotation() * Vec3::NEG_Z };
        self.rules.map.radio_at(ray).filter(|_| self.state.alive)
    }

    /// How long a radio has played for, in seconds, unless it is paused.
    pub fn tune_played(&self, radio: u8) -> Option<f64> {
        let Radio::Playing { since } = *self.radios.get(usize::from(radio))? else { return None };
        Some(self.rules.rate.millis(self.sight.stamp.view.ticks() - since.0 as f64) / 1000.0)
    }

    /// Everyone but the viewer.
    pub fn others(&self) -> impl Iterator<Item = &Figure> {
        self.scene.figures.iter().filter(|figure| figure.id != self.me)
    }

    /// What a bullet along `ray` meets in this view.
    pub fn trace(&self, ray: Ray) -> Impact {
        self.scene.trace(&self.rules, self.me, ray)
    }
}

/// The players and targets at one instant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub figures: Vec<Figure>,
    /// In the order of the map's targets.
    pub targets: Vec<TargetPose>,
}

/// Where a bullet ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// The weapon's range, if it met nothing.
    pub distance: f32,
    pub hit: Option<Hit>,
    /// The anchor, point and normal of the hole that it leaves.
    mark: Option<(Anchor, Vec3, Vec3)>,
}

impl Impact {
    pub fn hole(&self, shooter: PlayerId, shot: Tick) -> Option<Hole> {
        self.mark.map(|(anchor, point, normal)| Hole { shooter, shot, anchor, point, normal })
    }
}

impl Scene {
    /// Blends the worlds of `time.from` and `time.to`. Nothing blends across lives.
    pub fn between(from: &World, to: &World, time: ViewTime) -> Self {
        let share = time.blend();
        let figure = |figure: Figure| match to.figure(figure.id) {
            Some(next) if next.life == figure.life => {
                Figure { pose: figure.pose.blend(&next.pose, share), ..figure }
            }
            _ => figure,
        };
        let target = |(from, to): (TargetPose, TargetPose)| TargetPose {
            down: from.down.lerp(to.down, share),
            travel: from.travel.lerp(to.travel, share),
            rises: from.rises,
        };
        Self {
            figures: from.figures().map(figure).collect(),
            targets: from.targets().zip(to.targets()).map(target).collect(),
        }
    }

    pub fn figure(&self, id: PlayerId) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.id == id)
    }

    /// Whether `hole` is there to be seen: one in a target is gone once the target rises again.
    pub fn shows(&self, hole: &Hole) -> bool {
        match hole.anchor {
            Anchor::Level => true,
            Anchor::Target { index, rises } => {
                self.targets.get(usize::from(index)).is_some_and(|pose| pose.rises == rises)
            }
        }
    }

    /// The first thing that `shooter`'s bullet meets.
    pub fn trace(&self, rules: &Rules, shooter: PlayerId, ray: Ray) -> Impact {
        let wall = rules.map.collision.cast(ray, rules.weapon.range);
        let mut nearest = Impact {
            distance: wall.map_or(rules.weapon.range, |(distance, _)| distance),
            hit: None,
            mark: wall.map(|(distance, normal)| (Anchor::Level, ray.at(distance), normal)),
        };
        let mut meet = |distance, victim, zone, mark| {
            if distance < nearest.distance {
                nearest = Impact { distance, hit: Some(Hit { victim, zone }), mark };
            }
        };
        for (index, (target, pose)) in
            (0..=u8::MAX).zip(rules.map.targets.iter().zip(&self.targets))
        {
            if let Some(hit) = target::cast(target, pose, ray) {
                let mark = (Anchor::Target { index, rises: pose.rises }, hit.point, hit.normal);
                meet(hit.distance, Victim::Target(index), hit.zone, Some(mark));
            }
        }
        for figure in self.figures.iter().filter(|figure| figure.alive && figure.id != shooter) {
            if let Some((distance, zone)) = hitbox::cast(&figure.pose, ray) {
                meet(distance, Victim::Player(figure.id), zone, None);
            }
        }
        nearest
    }
}
