//! Sunlight scattered once by the Earth's air. It gives the sky its colours, and the sun its own.

use std::f32::consts::PI;

use bevy::math::{FloatExt, Vec2, Vec3};

const GROUND_M: f32 = 6_360e3;
const AIR_M: f32 = 60e3;
/// The share of red, green and blue that air scatters in a metre at sea level, and that haze does.
const RAYLEIGH: Vec3 = Vec3::new(5.8e-6, 13.5e-6, 33.1e-6);
const MIE: f32 = 11e-6;
/// Ozone only absorbs. It keeps the sky overhead blue at sunset.
const OZONE: Vec3 = Vec3::new(1.3e-6, 4.6e-6, 0.2e-6);
/// The heights over which air and haze thin by a factor of e, in metres.
const SCALE_HEIGHTS_M: Vec2 = Vec2::new(8000.0, 1200.0);
/// How strongly haze scatters forwards, from 0 to 1.
const FORWARDNESS: f32 = 0.72;
/// One scattering turns the last few degrees above the horizon brown, where more of them would
/// whiten it. So no ray looks lower than this sine.
const LOWEST: f32 = 0.06;
const STEPS: u8 = 16;

/// The share of the sun's light that reaches the ground.
pub(super) fn sunlight(sun: Vec3) -> Vec3 {
    transmitted(air_towards(Vec3::Y * GROUND_M, sun))
}

/// The light that comes from `direction`, for a sun of strength one.
pub(super) fn skylight(sun: Vec3, direction: Vec3) -> Vec3 {
    let up = LOWEST.lerp(1.0, direction.y.max(0.0));
    let ray =
        (direction.with_y(0.0).normalize_or(Vec3::X) * (1.0 - up * up).max(0.0).sqrt()).with_y(up);
    let (cosine, g) = (direction.dot(sun), FORWARDNESS);
    let air = RAYLEIGH * 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let haze = MIE * (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
    let mut passed = Vec2::ZERO;
    let scattered = |(at, here): (Vec3, Vec2)| {
        passed += here;
        transmitted(passed - here / 2.0 + air_towards(at, sun)) * (air * here.x + haze * here.y)
    };
    march(Vec3::Y * GROUND_M, ray).map(scattered).sum()
}

/// Points from `start` out to space, each with its stretch's air and haze in metres at sea level.
fn march(start: Vec3, ray: Vec3) -> impl Iterator<Item = (Vec3, Vec2)> {
    let along = start.dot(ray);
    let length =
        (along * along + (GROUND_M + AIR_M).powi(2) - start.length_squared()).sqrt() - along;
    // Most of the air is low down, so the first steps are short.
    let reach = move |step: u8| length * (f32::from(step) / f32::from(STEPS)).powi(2);
    (0..STEPS).map(move |step| {
        let at = start + ray * reach(step).midpoint(reach(step + 1));
        let density = (-(at.length() - GROUND_M).max(0.0) / SCALE_HEIGHTS_M).exp();
        (at, density * (reach(step + 1) - reach(step)))
    })
}

fn air_towards(start: Vec3, ray: Vec3) -> Vec2 {
    march(start, ray).map(|(_, air)| air).sum()
}

fn transmitted(air: Vec2) -> Vec3 {
    (-(RAYLEIGH + OZONE) * air.x - MIE * air.y).exp()
}
