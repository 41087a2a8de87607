//! Ducks on stairs with a low ceiling. A hull stands on the highest tread that it touches and is under
//! the lowest part of the ceiling, so it needs more room there than a person does.

use glam::Vec3;

use super::Body;
use super::movement::{EYE_HEIGHT_M, by_crouch};
use super::slide::{HEIGHT_M, Hull, Moved};
use crate::map::{Outline, Ray, Terrain};

/// Farther than this over the ground under its middle, in metres, a hull is perched on a stair or a slope.
const PERCHED_M: f32 = 0.02;
/// The room that is kept over the head, in metres.
const CLEARANCE_M: f32 = 0.02;

/// Whether a person would stand upright at the place where a hull is perched.
pub(super) fn is_called_for(terrain: &Terrain, feet: Vec3) -> bool {
    let room = |direction| {
        let met = terrain.map.collision.obstacle(Ray { origin: feet, direction }, HEIGHT_M[0]);
        met.map(|(distance, _)| distance)
    };
    let fits =
        |down: f32| down > PERCHED_M && room(Vec3::Y).is_none_or(|up| down + up >= HEIGHT_M[0]);
    terrain.outline == Outline::Round && room(Vec3::NEG_Y).is_some_and(fits)
}

impl Body {
    /// A walk for `dt`, and the hull that it ends with. It crouches as far as stairs need.
    pub(super) fn walk_or_stoop<'a>(
        &mut self,
        terrain: &Terrain,
        hull: Hull<'a>,
        dt: f32,
    ) -> (Hull<'a>, Moved) {
        let (feet, height) = (self.feet, self.height());
        let upright = hull.walk(feet, self.velocity, dt);
        if terrain.outline == Outline::Square || upright.velocity == self.velocity {
            return (hull, upright);
        }
        let low = hull.with_height(HEIGHT_M[1]);
        let ducked = low.walk(feet, self.velocity, dt);
        let gain = (ducked.feet - upright.feet).dot(self.velocity.normalize_or_zero());
        if gain < 1e-3 {
            return (low.with_height(height), upright);
        }
        let (top, ceiling) = low.push(ducked.feet, Vec3::Y * (height - HEIGHT_M[1]));
        if ceiling.is_none() {
            // A doorway with a sill: only the lift of a whole step met the lintel.
            return (low.with_height(height), ducked);
        } else if !is_called_for(terrain, ducked.feet) {
            return (low.with_height(height), upright);
        }
        let room = top.y - ducked.feet.y;
        let crouch = 1.0 - (room - CLEARANCE_M).max(0.0) / (HEIGHT_M[0] - HEIGHT_M[1]);
        let dip = by_crouch(EYE_HEIGHT_M, self.crouch) - by_crouch(EYE_HEIGHT_M, crouch);
        (self.crouch, self.eye_lag) = (crouch, (self.eye_lag + dip).min(low.step_height));
        (low.with_height(self.height()), ducked)
    }
}
