//! A player's bones, derived from a pose alone. The hitboxes and the skinned character both hang
//! on them, so the two cannot part. A foot on the ground stays where it is, at any speed.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, FloatExt, Mat3, Quat, Vec3};

use super::{Pose, RUN_SPEED, sin_cos};

pub const BONE_COUNT: usize = 16;
/// The length of a thigh and of a shin, in metres.
pub(super) const LEG_BONE_M: f32 = 0.43;
/// The length of an upper arm and of a forearm with its fist, in metres.
pub(super) const ARM_BONE_M: f32 = 0.29;
/// From the sole, in metres.
const ANKLE_HEIGHT_M: f32 = 0.08;
/// The farthest that the body travels over a planted foot, in metres. Faster, both leave the ground.
const PLANTED_M: f32 = 0.72;

/// The character's model names its bones so, in the order of [`bones`].
#[rustfmt::skip]
pub const BONE_NAMES: [&str; BONE_COUNT] = [
    "hips", "spine", "chest", "head",
    "upper_arm.L", "forearm.L", "hand.L", "upper_arm.R", "forearm.R", "hand.R",
    "thigh.L", "shin.L", "foot.L", "thigh.R", "shin.R", "foot.R",
];

pub const HEAD: usize = 3;
pub const RIGHT_HAND: usize = 9;

/// How long two paces take, in seconds.
pub(crate) fn cycle_s(pace: f32) -> f32 {
    0.78.lerp(0.54, pace)
}

/// From a body at the origin that faces -Z to the world.
pub fn placement(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(pose.yaw), pose.feet)
}

/// Each bone's place in a body at the origin that faces -Z. A limb runs along its bone's Y axis.
pub fn bones(pose: &Pose) -> [Affine3A; BONE_COUNT] {
    let walk = Walk::of(pose);
    let (bounce, upright) = (sin_cos(2.0 * pose.gait - 1.4).1, 1.0 - pose.crouch);
    let sink = walk.moving * upright * (0.055 + 0.025 * pose.pace * bounce);
    let at = Vec3::new(0.0, 0.9.lerp(0.43, pose.crouch) - sink, 0.2 * pose.crouch);
    let lean = 0.14 * pose.pitch - 0.5 * pose.crouch + 0.13 * pose.pace * walk.ahead.z * upright;

    let pitched = |angle, at| Affine3A::from_rotation_translation(Quat::from_rotation_x(angle), at);
    let hips = Affine3A::from_rotation_translation(walk.twist, at);
    let spine = pitched(lean, at);
    let chest = pitched(0.5 * lean + 0.2 * pose.pitch, spine.transform_point3(Vec3::Y * 0.49));
    let head = pitched(0.55 * pose.pitch, chest.transform_point3(Vec3::Y * 0.13));

    let aim = pitched(pose.pitch, chest.translation.into());
    let arm = |side: f32, hold: Vec3| {
        let shoulder = chest.transform_point3(Vec3::new(0.184, 0.0, 0.078) * side);
        let (fist, elbow) = (aim.transform_point3(hold), Vec3::new(side, -1.6, 0.0));
        let [upper, fore] = reach(shoulder, fist, ARM_BONE_M, aim.transform_vector3(elbow));
        [upper, fore, pitched(pose.pitch, fist)]
    };
    let leg = |side: f32| {
        let hip = hips.transform_point3(Vec3::X * 0.1 * side);
        let (ankle, toe_up) = walk.foot(pose, side);
        let ankle = hip + (ankle - hip).clamp_length_max(1.995 * LEG_BONE_M);
        let knee = walk.twist * Vec3::new(0.15 * side, 0.2, -1.0);
        let [thigh, shin] = reach(hip, ankle, LEG_BONE_M, knee);
        let sole = walk.twist * Quat::from_rotation_x(toe_up);
        [thigh, shin, Affine3A::from_rotation_translation(sole, ankle)]
    };
    let [a, b, c] = arm(-1.0, Vec3::new(0.07, -0.015, -0.47));
    let [d, e, f] = arm(1.0, Vec3::new(0.115, -0.015, -0.33));
    let ([g, h, i], [j, k, l]) = (leg(-1.0), leg(1.0));
    [hips, spine, chest, head, a, b, c, d, e, f, g, h, i, j, k, l]
}

/// Whether a foot comes down between two poses that follow each other closely.
pub fn treads(from: &Pose, to: &Pose) -> bool {
    let on_left = |pose: &Pose| pose.gait.rem_euclid(TAU) < PI;
    on_left(from) != on_left(to) && to.air < 0.5
}

/// What the two legs have in common.
struct Walk {
    /// 0 standing, and 1 from a slow walk on.
    moving: f32,
    /// The direction of movement.
    ahead: Vec3,
    /// Turns the hips part of the way to the line of movement.
    twist: Quat,
}

impl Walk {
    fn of(pose: &Pose) -> Self {
        let moving = (pose.pace * 4.0).min(1.0);
        let (left, forward) = sin_cos(pose.heading - pose.yaw);
        let twist = Quat::from_rotation_y(moving * left * (0.75 * forward + 0.45));
        Self { moving, ahead: Vec3::new(-left, 0.0, -forward), twist }
    }

    /// Where an ankle is, and how far its toe points up, in radians. The left `side` is -1.
    fn foot(&self, pose: &Pose, side: f32) -> (Vec3, f32) {
        let stride = (pose.pace * RUN_SPEED * cycle_s(pose.pace)).max(1e-6);
        let planted = (0.6 * stride).min(PLANTED_M);
        let phase = (pose.gait / TAU + 0.25 + 0.25 * side).rem_euclid(1.0);
        let on_ground = planted / stride;
        let (along, lift, toe_up) = if phase < on_ground {
            (planted / 2.0 - phase * stride, 0.0, 0.0)
        } else {
            let swing = (phase - on_ground) / (1.0 - on_ground);
            let (sin, cos) = sin_cos(PI * swing);
            let height = 0.07 * self.moving + 0.27 * pose.pace * pose.pace * (1.2 - swing * 0.7);
            let kick = 0.5 * pose.pace * sin * (1.0 - pose.crouch);
            (-cos * (planted / 2.0 + kick), sin * height, -sin * height * 4.0 * (0.85 - swing))
        };
        // Going sideways, one foot runs in front of the other, so that they can pass.
        let track = Vec3::new(0.11 - 0.06 * self.ahead.x.abs(), 0.0, 0.13 * self.ahead.x);
        let home = Vec3::new(0.14, 0.0, 0.09).lerp(track, self.moving) * side;
        // Crouched, a foot far behind the hips would put its knee into the ground.
        let forward = Vec3::NEG_Z * 0.09 * pose.crouch * self.moving;
        let walking = home + forward + self.ahead * along + Vec3::Y * (ANKLE_HEIGHT_M + lift);
        let tuck = 1.0 - 0.6 * pose.crouch;
        let jumping = Vec3::new(0.13 * side, (0.31 - 0.06 * side) * tuck, 0.08 + 0.19 * side);
        (walking.lerp(jumping, pose.air), toe_up.lerp(-0.5 * tuck, pose.air))
    }
}

/// Two bones of equal length from `root` to `tip`, with their joint bent towards `bend`.
fn reach(root: Vec3, tip: Vec3, bone: f32, bend: Vec3) -> [Affine3A; 2] {
    let half = (tip - root) / 2.0;
    let out = bend.reject_from(half).normalize_or(Vec3::NEG_Z);
    let joint = root + half + out * (bone * bone - half.length_squared()).max(0.0).sqrt();
    let hinge = out.cross(half).normalize_or(Vec3::X);
    [(root, joint), (joint, tip)].map(|(from, to)| {
        let along = (to - from).normalize_or(Vec3::Y);
        Affine3A::from_mat3_translation(Mat3::from_cols(hinge, along, hinge.cross(along)), from)
    })
}
