//! How the weapon moves in the player's hands: sights, bob, sway, recoil, draw and reload. None of it
//! touches the aim.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::frame::CurrentFrame;
use crate::scene::camera;
use crate::scene::models::WeaponModel;

/// The weapon's place in front of the eye, from the hip and behind the sights.
const HIP: Vec3 = Vec3::new(0.165, -0.095, -0.39);
const SIGHTS: Vec3 = Vec3::new(0.0, 0.0, -0.12);
/// The ground covered by one full swing of the bob, in metres.
const STRIDE_M: f32 = 3.6;
/// How far the weapon trails a turn, in seconds.
const SWAY_LAG_S: f32 = 0.012;
const MAX_SWAY_RAD: f32 = 0.05;

/// The moments of a reload that are also heard, as shares of it.
pub(crate) struct Reload {
    pub(crate) unlatched: f32,
    pub(crate) returned: f32,
    pub(crate) cocked: f32,
}

pub(crate) const RELOAD: Reload = Reload { unlatched: 0.16, returned: 0.68, cocked: 0.86 };

#[derive(Default)]
pub(super) struct Motion {
    pub(super) bobs: bool,
    /// A round leaves in this frame.
    pub(super) fires: bool,
    /// The life and angles of the last frame.
    last_aim: Option<(u8, Vec2)>,
    sway: Vec2,
    stride: f32,
    /// 0 at rest, 1 at a run.
    pace: f32,
    lift: f32,
    /// 1 just after a shot.
    recoil: f32,
}

/// The weapon is relative to the eye, and the rest to the weapon.
pub(super) struct Stance {
    pub(super) weapon: Transform,
    pub(super) magazine: Transform,
    pub(super) support_hand: Transform,
}

impl Motion {
    pub(super) fn advance(&mut self, frame: &CurrentFrame, model: &WeaponModel, dt: f32) -> Stance {
        self.follow(frame, dt);
        let zoom = camera::zoom(frame);
        let loose = 1.0 - 0.88 * zoom;
        let (swing, step) = (self.stride.sin(), (2.0 * self.stride).cos());
        let bob =
            Vec3::new(0.008 * swing, 0.005 * step - 0.008, 0.0) * self.pace + Vec3::Y * self.lift;
        let reload = frame.state.weapon.reloading(frame.weapon()).unwrap_or(0.0);
        let lowered = frame.state.weapon.lowered(frame.weapon()).powi(2);
        let tilt = phase(reload, [0.0, 0.14, RELOAD.cocked, 1.0]);

        let at = HIP.lerp(SIGHTS, zoom)
            + (bob + Vec3::new(-self.sway.x, self.sway.y, 0.0) * 0.25) * loose
            + Vec3::Z * 0.022 * self.recoil * (1.0 - 0.5 * zoom)
            + Vec3::new(-0.04, 0.01, -0.02) * tilt
            + Vec3::NEG_Y * 0.2 * lowered;
        let yaw =
            (self.sway.x + 0.012 * swing * self.pace) * loose + 0.035 * (1.0 - zoom) + 0.5 * tilt;
        let pitch = (self.sway.y + 0.035 * self.recoil) * loose + 0.22 * tilt - 0.7 * lowered;
        let roll = self.sway.x * 1.2 * loose + 0.45 * tilt;
        let weapon = Transform::from_translation(at).with_rotation(Quat::from_euler(
            EulerRot::YXZ,
            yaw,
            pitch,
            roll,
        ));

        // The hand goes up to the magazine, slides it free, takes it out of sight and brings another.
        let slid = phase(reload, [RELOAD.unlatched, 0.28, RELOAD.returned, 0.78]);
        let away = phase(reload, [0.28, 0.44, 0.5, RELOAD.returned]);
        let travel = model.slide * slid + Vec3::new(-0.34, -0.2, 0.14) * away;
        let reach = model.reach * phase(reload, [0.04, RELOAD.unlatched, 0.8, 0.94]);
        Stance {
            weapon,
            magazine: Transform::from_translation(travel),
            support_hand: Transform::from_translation(travel + reach),
        }
    }

    fn follow(&mut self, frame: &CurrentFrame, dt: f32) {
        let (body, aim) = (&frame.state.body, frame.sight.aim.angles());
        let last = self
            .last_aim
            .replace((frame.state.life, aim))
            .filter(|last| last.0 == frame.state.life);
        let turn = (aim - last.map_or(aim, |last| last.1) + PI).rem_euclid(Vec2::splat(TAU)) - PI;
        let trailing = (-turn / dt.max(1e-4) * SWAY_LAG_S).clamp_length_max(MAX_SWAY_RAD);
        self.sway.smooth_nudge(&trailing, 12.0, dt);

        let running = if body.grounded && self.bobs {
            body.speed() / holdover_shared::sim::RUN_SPEED
        } else {
            0.0
        };
        self.pace.smooth_nudge(&running, 9.0, dt);
        self.stride = (self.stride + TAU * body.speed() * dt / STRIDE_M) % TAU;
        self.lift.smooth_nudge(&(body.velocity.y * -0.003).clamp(-0.02, 0.02), 14.0, dt);

        self.recoil.smooth_nudge(&0.0, 20.0, dt);
        if self.fires {
            let punch = (frame.weapon().recoil.up / 0.5).sqrt().min(3.0);
            self.recoil = (self.recoil + punch).min(1.4 * punch);
        }
    }
}

/// Eases from 0 to 1 between the first two moments, and back between the last two.
fn phase(now: f32, [start, up, down, end]: [f32; 4]) -> f32 {
    let ease = |from, to| EaseFunction::SmoothStep.sample_clamped(f32::inverse_lerp(from, to, now));
    ease(start, up) - ease(down, end)
}
