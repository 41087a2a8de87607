//! The shots, hits and footfalls of this frame, told from how the view has changed. Particles, sound
//! and the HUD follow them.

use bevy::prelude::*;
use holdover_shared::map::{Ray, Substance, TargetKind, facing};
use holdover_shared::protocol::Figure;
use holdover_shared::sim::{Footing, PlayerId, Pose, Victim, skeleton};
use holdover_shared::view::Impact;

use super::marks::{Awaited, Mark};
use crate::frame::{CurrentFrame, FrameStep};

#[derive(Default, Resource)]
pub(crate) struct Happenings {
    pub(crate) bullets: Vec<Bullet>,
    pub(crate) footfalls: Vec<Footfall>,
    pub(crate) marks: Vec<Mark>,
}

impl Happenings {
    pub(crate) fn has_fired(&self, player: PlayerId) -> bool {
        self.bullets.iter().any(|bullet| bullet.shooter == player)
    }
}

pub(crate) struct Bullet {
    pub(crate) shooter: PlayerId,
    /// The slot of the weapon, for the first bullet of a shot. Further pellets make no flash or noise.
    pub(crate) fired_from: Option<u8>,
    /// Another player's spread is not known, so this is their aim.
    pub(crate) ray: Ray,
    /// A projectile is drawn by itself, so its bullet ends at once.
    pub(crate) end: Vec3,
    pub(crate) struck: Option<Struck>,
}

#[derive(Clone, Copy)]
pub(crate) enum Struck {
    Level { substance: Substance, normal: Vec3, color: Color },
    Steel,
    Paper,
    Player(PlayerId),
}

pub(crate) struct Footfall {
    pub(crate) player: PlayerId,
    pub(crate) pose: Pose,
    pub(crate) substance: Substance,
    /// With both feet, after a jump or a fall.
    pub(crate) lands: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Happenings>().add_systems(Update, notice.in_set(FrameStep::Camera));
}

/// Each player's last figure.
type Memory = Vec<(Figure, Footing)>;

fn notice(
    (frame, mut happenings): (Res<CurrentFrame>, ResMut<Happenings>),
    (mut before, mut memory, mut awaited): (Local<Memory>, Local<Memory>, Local<Awaited>),
) {
    let own = frame.shots().flat_map(|shot| {
        let weapons = [Some(shot.weapon)].into_iter().chain(std::iter::repeat(None));
        shot.bullets
            .iter()
            .zip(weapons)
            .map(|(&(ray, end), weapon)| bullet(&frame, frame.me, weapon, ray, end))
    });
    let launches = frame.shots().filter(|shot| shot.bullets.is_empty());
    let own =
        own.chain(launches.map(|shot| launch(frame.me, shot.weapon, shot.seen.line_of_sight())));
    let marks = frame.events.iter().filter_map(|event| awaited.mark(&frame, event));
    let marks = frame.blast_hit.then_some(Mark::Blasted).into_iter().chain(marks).collect();
    *happenings = Happenings { bullets: own.collect(), footfalls: Vec::new(), marks };
    std::mem::swap(&mut *before, &mut *memory);
    memory.clear();
    before.retain(|_| !frame.cut);
    for figure @ Figure { id, pose, .. } in frame.figures() {
        let last = before.iter().find(|(last, _)| (last.id, last.life) == (id, figure.life));
        let (last, mut footing) = last.copied().unwrap_or((figure, Footing::default()));
        let footfall = footing.follow(pose).filter(|_| figure.alive);
        memory.push((figure, footing));

        if id != frame.me && figure.shots != last.shots {
            let origin = (skeleton::placement(&pose) * skeleton::bones(&pose)[skeleton::HEAD])
                .transform_point3(Vec3::Y * 0.12);
            let ray =
                Ray { origin, direction: facing(Vec2::new(pose.yaw, pose.pitch)) * Vec3::NEG_Z };
            let spec = frame.rules.weapon(figure.weapon);
            let end = || frame.scene.trace(&frame.rules, id, ray, spec.range);
            happenings.bullets.push(match spec.projectile {
                Some(_) => launch(id, figure.weapon, ray),
                None => bullet(&frame, id, Some(figure.weapon), ray, end()),
            });
        }
        if let Some(lands) = footfall {
            let down = Ray { origin: pose.feet + Vec3::Y * 0.5, direction: Vec3::NEG_Y };
            let ground = frame.terrain().surface(down, 1.2);
            let substance = ground.map_or(Substance::Stone, |ground| ground.material.substance);
            happenings.footfalls.push(Footfall { player: id, pose, substance, lands });
        }
    }
}

fn launch(shooter: PlayerId, weapon: u8, ray: Ray) -> Bullet {
    Bullet { shooter, fired_from: Some(weapon), ray, end: ray.origin, struck: None }
}

fn bullet(
    frame: &CurrentFrame,
    shooter: PlayerId,
    fired_from: Option<u8>,
    ray: Ray,
    impact: Impact,
) -> Bullet {
    let map = &frame.rules.map;
    let struck = match impact.hit.map(|hit| hit.victim) {
        Some(Victim::Player(id)) => Some(Struck::Player(id)),
        Some(Victim::Target(index)) => {
            map.targets.get(usize::from(index)).map(|target| match target.kind {
                TargetKind::Paper => Struck::Paper,
                TargetKind::Silhouette | TargetKind::Box => Struck::Steel,
            })
        }
        None => frame.terrain().surface(ray, impact.distance + 0.01).map(|wall| Struck::Level {
            substance: wall.material.substance,
            normal: wall.normal,
            color: LinearRgba::from_vec3(wall.color.truncate()).into(),
        }),
    };
    Bullet { shooter, fired_from, ray, end: ray.at(impact.distance), struck }
}
