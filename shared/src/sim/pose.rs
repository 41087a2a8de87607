//! How a player stands, as others see it. Hitboxes and the drawn figure both follow from it alone.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec3};

use super::PlayerState;
use super::movement::{EYE_HEIGHT_M, by_crouch};

/// Angles are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pose {
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// 0 standing, 1 crouched.
    pub crouch: f32,
    /// The phase of the walk.
    pub gait: f32,
    /// The yaw of the direction of movement.
    pub heading: f32,
    /// 0 at rest, 1 at a run.
    pub pace: f32,
    /// 0 on the ground, 1 with the legs drawn up in a jump.
    pub air: f32,
}

impl Pose {
    pub fn of(state: &PlayerState) -> Self {
        let (body, angles) = (&state.body, state.aim.angles());
        Self {
            feet: body.feet,
            yaw: angles.x,
            pitch: angles.y,
            crouch: body.crouch,
            gait: body.gait * TAU,
            heading: libm::atan2f(-body.velocity.x, -body.velocity.z),
            pace: body.pace(),
            air: body.air,
        }
    }

    /// Where its player looks from, but for their eye's lag on stairs.
    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * by_crouch(EYE_HEIGHT_M, self.crouch)
    }

    pub(crate) fn blend(&self, to: &Self, share: f32) -> Self {
        let turn = |from: f32, to: f32| from + ((to - from + PI).rem_euclid(TAU) - PI) * share;
        Self {
            feet: self.feet + (to.feet - self.feet) * share,
            yaw: turn(self.yaw, to.yaw),
            pitch: self.pitch.lerp(to.pitch, share),
            crouch: self.crouch.lerp(to.crouch, share),
            gait: turn(self.gait, to.gait),
            heading: turn(self.heading, to.heading),
            pace: self.pace.lerp(to.pace, share),
            air: self.air.lerp(to.air, share),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        let sum = self.yaw + self.pitch + self.crouch + self.gait + self.heading + self.pace;
        (self.feet.length() + sum + self.air).is_finite()
    }
}
