//! What can be seen from where, by plain rays against a level's own triangles. It shares nothing with
//! the server's culler, which it judges.

use glam::{Quat, Vec3};
use holdover_shared::map::{Map, Opacity, Ray, Screen, Shows, Terrain};
use holdover_shared::sim::{Pose, skeleton};

/// A pair is well hidden if no line is clear between the points within these of the eye and of the
/// opponent, sideways, and up to so much higher or lower. All are in metres.
const AROUND_M: [f32; 2] = [3.0, 2.0];
const RISE_M: f32 = 1.2;
/// How far a point keeps from a wall, in metres.
const BERTH_M: f32 = 0.05;
/// The bones whose joints stand for a body: hips, chest, head, elbows, hands, knees and feet.
const JOINTS: [usize; 11] = [3, 2, 0, 5, 6, 8, 9, 11, 12, 14, 15];
/// How far a shadow is followed, and how far towards the sun a roof is looked for, in metres.
const SHADOW_M: f32 = 20.0;
const SUN_M: f32 = 200.0;

pub(crate) struct Sightlines<'a> {
    pub(crate) map: &'a Map,
    pub(crate) terrain: Terrain<'a>,
}

impl Sightlines<'_> {
    /// Whether an eye sees any of a body, or of its shadow: directly, in a mirror or on a monitor.
    pub(crate) fn sees(&self, eye: Vec3, pose: &Pose) -> bool {
        let (placement, bones) = (skeleton::placement(pose), skeleton::bones(pose));
        let joints = JOINTS.map(|bone| placement.transform_point3(bones[bone].translation.into()));
        // A hand may reach through a wall, and is not looked for there.
        let joints = joints.into_iter().filter(|&joint| self.is_clear(pose.eye(), joint));
        std::iter::once(pose.eye()).chain(joints).chain(self.shadows(pose)).any(|point| {
            self.is_clear(eye, point)
                || self.map.screens.iter().any(|own| self.shows(own, eye, point))
        })
    }

    /// Where the shadows of the head and of the waist fall.
    fn shadows(&self, pose: &Pose) -> impl Iterator<Item = Vec3> {
        let (sun, points) =
            (self.map.sun.direction(), [pose.eye(), pose.feet.midpoint(pose.eye())]);
        points
            .into_iter()
            .filter(|_| self.map.light.has_players_shadows())
            .filter(move |&at| self.is_clear(at, at + sun * SUN_M))
            .filter_map(move |at| {
                let far = self.wall(Ray { origin: at, direction: -sun }, SHADOW_M)?;
                Some(at - sun * (far - BERTH_M))
            })
    }

    /// It looks from points in so many `bearings`, at the full distance and at a share of it.
    pub(crate) fn is_well_hidden(&self, eye: Vec3, pose: &Pose, bearings: u8) -> bool {
        let eyes = self.around(eye, AROUND_M[0], bearings);
        let body = self.around(pose.feet + Vec3::Y * RISE_M, AROUND_M[1], bearings);
        !eyes.iter().any(|&eye| body.iter().any(|&point| self.is_clear(eye, point)))
    }

    fn around(&self, centre: Vec3, metres: f32, bearings: u8) -> Vec<Vec3> {
        let go = |origin: Vec3, direction: Vec3, metres: f32| {
            let ray = Ray { origin, direction };
            ray.at(self.wall(ray, metres).map_or(metres, |far| (far - BERTH_M).max(0.0)))
        };
        let spokes = (0..bearings).flat_map(|turn| {
            let angle = f32::from(turn) * std::f32::consts::TAU / f32::from(bearings);
            let end = go(centre, Quat::from_rotation_y(angle) * Vec3::X, metres);
            // By the golden ratio, so that the shares are spread evenly.
            [end, centre.lerp(end, (f32::from(turn) * 0.618).fract())]
        });
        spokes.flat_map(|at| [go(at, Vec3::Y, RISE_M), at, go(at, Vec3::NEG_Y, RISE_M)]).collect()
    }

    fn shows(&self, screen: &Screen, eye: Vec3, point: Vec3) -> bool {
        let local = |at: Vec3| screen.rotation.inverse() * (at - screen.centre);
        let glass = |at: Vec3| screen.centre + screen.rotation * at.with_z(BERTH_M);
        let (from, to) = (local(eye), local(point));
        from.z > 0.0
            && match screen.shows {
                Shows::Reflection => {
                    let spot = from.lerp(to, from.z / (from.z + to.z));
                    to.z > 0.0
                        && spot.truncate().abs().cmplt(screen.size / 2.0).all()
                        && self.is_clear(eye, glass(spot))
                        && self.is_clear(glass(spot), point)
                }
                Shows::Camera(lens) => {
                    let off = (lens.rotation() * Vec3::NEG_Z).angle_between(point - lens.at);
                    off.to_degrees() < lens.field_of_view / 2.0
                        && self.is_clear(eye, glass(Vec3::ZERO))
                        && self.is_clear(lens.at, point)
                }
            }
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        self.wall(Ray { origin: from, direction }, length).is_none()
    }

    /// The distance to the first face that cannot be seen through.
    fn wall(&self, ray: Ray, range: f32) -> Option<f32> {
        let mut gone = 0.0;
        loop {
            let face = self.terrain.surface(Ray { origin: ray.at(gone), ..ray }, range - gone)?;
            gone += face.distance;
            if face.material.visible && face.material.opacity == Opacity::Opaque {
                return Some(gone);
            }
            gone = Some(gone + 0.001).filter(|&gone| gone < range)?;
        }
    }
}
