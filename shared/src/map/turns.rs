//! Rotations with the same bits on every processor. To normalise a quaternion, glam adds its four
//! squares in one order on x86 and in another on Arm. These keep to the first.

use glam::{Quat, Vec3};

fn length(turn: Quat) -> f32 {
    let [x, y, z, w] = turn.to_array().map(|part| part * part);
    ((x + z) + (y + w)).sqrt()
}

/// `turn` with a length of one. Without a length, it is no turn at all.
pub(super) fn unit(turn: Quat) -> Quat {
    let scale = length(turn).recip();
    if scale.is_finite() && scale > 0.0 { turn * scale } else { Quat::IDENTITY }
}

/// The shortest turn from -Z to `direction`.
pub(crate) fn swing_to(direction: Vec3) -> Quat {
    let cosine = Vec3::NEG_Z.dot(direction);
    if cosine.abs() > 1.0 - 2.0 * f32::EPSILON {
        #[expect(
            clippy::disallowed_methods,
            reason = "straight ahead or behind, it adds nothing"
        )]
        return Quat::from_rotation_arc(Vec3::NEG_Z, direction);
    }
    let arc = Quat::from_vec4(Vec3::NEG_Z.cross(direction).extend(1.0 + cosine));
    arc / length(arc)
}
