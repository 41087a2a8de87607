//! Programs that play. Like a person, a pilot sees only its `View` and gives only an `Intent`.

mod marksman;
mod roamer;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use holdover_shared::replica::Intent;
use holdover_shared::view::View;

pub use self::marksman::Marksman;
pub use self::roamer::Roamer;

pub trait Pilot {
    /// `view` is the last frame, drawn `dt` seconds ago.
    fn steer(&mut self, view: &View, dt: f32) -> Intent;
}

impl<F: FnMut(&View, f32) -> Intent> Pilot for F {
    fn steer(&mut self, view: &View, dt: f32) -> Intent {
        self(view, dt)
    }
}

/// The turn that brings `point` under the crosshair, recoil included.
pub fn turn_towards(view: &View, point: Vec3) -> Vec2 {
    let to = point - view.eye.position;
    let wanted = Vec2::new((-to.x).atan2(-to.z), to.y.atan2(to.xz().length()));
    let turn = wanted - view.sight.aim.angles() - view.eye.kick;
    turn.with_x((turn.x + PI).rem_euclid(TAU) - PI)
}
