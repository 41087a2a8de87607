//! Where everyone is at one instant, and what a shot meets there. Both ends build it from the same worlds.

use glam::{FloatExt, Vec3};

use crate::map::{Map, Ray, Target, Terrain};
use crate::protocol::{Figure, World};
use crate::sim::target::{self, TargetPose};
use crate::sim::{Anchor, Hit, Hole, PlayerId, Rules, Stamp, Victim, Wake, hitbox};
use crate::time::{PredictedTime, Tick, ViewTime};

/// The players, targets and movers at one instant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub figures: Vec<Figure>,
    /// In the order of the map's targets, and then of its movers, which have only a `travel`.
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
        self.mark.map(|(anchor, point, normal)| Hole::new(shooter, shot, anchor, point, normal))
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

    /// The same with the map's movers. A player who takes one of its teleporters is not seen on the way.
    pub fn on(rules: &Rules, from: &World, to: &World, time: ViewTime) -> Self {
        let (mut scene, map) = (Self::between(from, to, time), &rules.map);
        let [was, is] = [(from, time.from), (to, time.to)]
            .map(|(world, tick)| world.runs().shares(rules, PredictedTime::at(tick)));
        let travels = was.zip(is).map(|(was, is)| was.lerp(is, time.blend()));
        scene.targets.extend(travels.map(|travel| TargetPose { travel, ..TargetPose::default() }));
        for figure in scene.figures.iter_mut().filter(|_| !map.features.is_empty()) {
            let ends = from.figure(figure.id).zip(to.figure(figure.id));
            let leap = ends.filter(|(from, to)| map.teleports(from.pose.feet, to.pose.feet));
            *figure = leap.map_or(*figure, |(from, _)| from);
        }
        scene
    }

    /// As the owner of `wake` sees it at `stamp`: with the movers that they have called farther out.
    pub fn for_owner(self, rules: &Rules, wake: &Wake, stamp: Stamp) -> Self {
        self.led(rules, wake.leads(stamp))
    }

    /// With each of some movers so many ticks farther out.
    pub(super) fn led(mut self, rules: &Rules, leads: impl Iterator<Item = (usize, f32)>) -> Self {
        let poses = self.targets.get_mut(rules.map.targets.len()..).unwrap_or_default();
        for (index, ticks) in leads {
            if let Some(pose) = poses.get_mut(index) {
                let way = rules.map.movers[index].ticks(rules.rate)[0];
                pose.travel = (pose.travel + ticks / way as f32).min(1.0);
            }
        }
        self
    }

    pub fn terrain<'a>(&self, map: &'a Map) -> Terrain<'a> {
        Terrain::new(map, self.targets.iter().skip(map.targets.len()).map(|pose| pose.travel))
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
    pub fn trace(&self, rules: &Rules, shooter: PlayerId, ray: Ray, range: f32) -> Impact {
        let terrain = self.terrain(&rules.map);
        let wall = terrain.cast_to_mover(ray, range);
        let mark = |(distance, normal, mover): (f32, Vec3, Option<usize>)| match mover {
            None => (Anchor::Level, ray.at(distance), normal),
            Some(mover) => {
                let index = (rules.map.targets.len() + mover) as u8;
                (
                    Anchor::Target { index, rises: 0 },
                    ray.at(distance) - terrain.offset(mover),
                    normal,
                )
            }
        };
        let distance = wall.map_or(range, |(distance, ..)| distance);
        let mut nearest = Impact { distance, hit: None, mark: wall.map(mark) };
        let mut meet = |distance, victim, zone, mark| {
            if distance < nearest.distance {
                nearest = Impact { distance, hit: Some(Hit { victim, zone }), mark };
            }
        };
        for (index, target, pose) in self.targets_of(&rules.map) {
            if let Some(hit) = target::cast(target, pose, ray) {
                let mark = (Anchor::Target { index, rises: pose.rises }, hit.point, hit.normal);
                meet(hit.distance, Victim::Target(index), hit.zone, Some(mark));
            }
        }
        for figure in self.in_the_way_of(shooter) {
            if let Some((distance, zone)) = hitbox::cast(&figure.pose, ray) {
                meet(distance, Victim::Player(figure.id), zone, None);
            }
        }
        nearest
    }

    /// The first player or target that `shooter`'s projectile meets within `reach`, and how far off.
    pub fn obstacle(
        &self,
        map: &Map,
        shooter: PlayerId,
        ray: Ray,
        reach: f32,
    ) -> Option<(f32, Victim)> {
        let targets = self.targets_of(map).filter_map(|(index, target, pose)| {
            let hit = target::cast(target, pose, ray).filter(|hit| hit.distance <= reach)?;
            Some((hit.distance, Victim::Target(index)))
        });
        let players = self.in_the_way_of(shooter).filter_map(|figure| {
            Some((hitbox::cast_to_body(&figure.pose, ray, reach)?, Victim::Player(figure.id)))
        });
        targets.chain(players).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The players whom `shooter`'s fire can reach.
    pub fn in_the_way_of(&self, shooter: PlayerId) -> impl Iterator<Item = &Figure> {
        let racing = self.figure(shooter).is_some_and(|figure| figure.racing);
        self.figures
            .iter()
            .filter(move |own| own.alive && own.id != shooter && !own.racing && !racing)
    }

    fn targets_of<'a>(
        &'a self,
        map: &'a Map,
    ) -> impl Iterator<Item = (u8, &'a Target, &'a TargetPose)> {
        let poses = map.targets.iter().zip(&self.targets);
        (0..=u8::MAX).zip(poses).map(|(index, (target, pose))| (index, target, pose))
    }
}
