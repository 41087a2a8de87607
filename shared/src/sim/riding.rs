//! What a body and a level's movers do to each other. A mover never stops for a player, and a wall
//! always does: one who is caught between the two passes through the mover.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Body;
use super::slide::{FLOOR_NORMAL_Y, HALF_WIDTH_M, Hull};
use crate::map::{Effort, Mover, Terrain, Trigger};

/// How near a player opens a door from, in metres. A runner arrives as a usual door is open.
const APPROACH_M: Vec3 = Vec3::new(2.5, 0.5, 2.5);
/// Closer than this, in metres, a body is in touch with a mover.
const TOUCH_M: f32 = 0.02;

impl Body {
    /// Whether it sends out, or holds back, a mover that would next go from one offset to the other.
    pub(super) fn calls(&self, mover: &Mover, [was, next]: [Vec3; 2]) -> bool {
        let [min, max] = self.corners();
        let is_wanted = match mover.trigger {
            Trigger::Approach => mover.may_meet(Vec3::ZERO, [min - APPROACH_M, max + APPROACH_M]),
            Trigger::Ride => self.is_aboard(mover, was),
            Trigger::Use => false,
        };
        let is_in_the_way = || {
            let towards = (was - next) + mover.travel.normalize() * TOUCH_M;
            let contact = mover.sweep(was, [min, max], towards);
            contact.is_some_and(|contact| contact.normal.y < FLOOR_NORMAL_Y)
        };
        is_wanted || ((next - was).dot(mover.travel) < 0.0 && is_in_the_way())
    }

    /// With one foot on it, a lift would take a player up under the floor beside its shaft.
    fn is_aboard(&self, lift: &Mover, offset: Vec3) -> bool {
        let half_size = (lift.bounds[1] - lift.bounds[0]).xz() / 2.0;
        let room = half_size - (half_size / 2.0).min(Vec2::splat(HALF_WIDTH_M));
        let aside = (self.feet - offset - lift.middle()).xz().abs();
        aside.cmple(room).all() && self.stands_on(lift, offset)
    }

    fn stands_on(&self, mover: &Mover, offset: Vec3) -> bool {
        let lifted = self.corners().map(|corner| corner + Vec3::Y * TOUCH_M);
        let floor = || mover.sweep(offset, lifted, Vec3::NEG_Y * 2.0 * TOUCH_M);
        self.grounded && floor().is_some_and(|floor| floor.normal.y >= FLOOR_NORMAL_Y)
    }

    /// Lets the movers carry or push it, as they go from one terrain to the next. Returns the terrain
    /// that stops it now, and how far it was carried.
    pub(super) fn be_moved<'a>(
        &mut self,
        [before, after]: &[Terrain<'a>; 2],
    ) -> (Terrain<'a>, Vec3) {
        let (mut solid, mut carried, mut is_in_a_path) = (*after, Vec3::ZERO, false);
        let (effort, step) = (Effort::unlimited(), after.map.movement.step_height());
        for (index, mover, offset) in after.movers() {
            let ([min, max], travel) = (self.corners(), mover.travel);
            let path = [min - travel.max(Vec3::ZERO) - step, max - travel.min(Vec3::ZERO) + step];
            if !mover.may_meet(Vec3::ZERO, path) {
                continue;
            }
            is_in_a_path = true;
            let (was, motion) = (before.offset(index), offset - before.offset(index));
            if motion != Vec3::ZERO {
                let rides = self.stands_on(mover, was);
                let free = || mover.sweep(was, [min, max], -motion).map_or(1.0, |own| own.fraction);
                let shove = if rides { motion } else { motion * (1.0 - free()) };
                let reach = Vec2::splat(shove.length());
                let hull =
                    Hull::new(&after.without(index), &effort, self.feet, self.height(), reach);
                self.feet = hull.push(self.feet, shove).0;
                carried = if rides { motion } else { carried };
            }
            // Rounding would let a rider drift, and a late call moves a lift by more than a tick's way.
            if carried != Vec3::ZERO || mover.overlaps(offset, self.corners()) {
                let hull = Hull::new(after, &effort, self.feet, self.height(), Vec2::Y * step);
                let raised = hull.push(self.feet, Vec3::Y * step).0;
                let ground = hull.ground_under(raised, raised.y - self.feet.y + TOUCH_M);
                self.feet = ground.map_or(self.feet, |ground| ground.feet);
            }
            if mover.overlaps(offset, self.corners()) {
                solid = solid.without(index);
            }
        }
        // A body at rest looks for no ground by itself.
        if is_in_a_path && self.grounded && self.velocity == Vec3::ZERO {
            let hull = Hull::new(&solid, &effort, self.feet, self.height(), Vec2::Y * TOUCH_M);
            self.grounded = !hull.is_clear(self.feet, Vec3::NEG_Y * TOUCH_M);
        }
        (solid, carried)
    }
}
