//! Moves a player's hull through the level: along walls, up slopes and over stairs, never into them.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use crate::map::{Contact, Effort, Map, Obstacles, Terrain};

pub(super) const HALF_WIDTH_M: f32 = 0.3;
/// Standing and crouched, in metres.
pub(crate) const HEIGHT_M: [f32; 2] = [1.8, 1.25];
/// The least upward part of a floor's normal: slopes up to 46° can be stood on.
pub(crate) const FLOOR_NORMAL_Y: f32 = 0.69;
/// Surfaces met in one move before it gives up. A floor and a corner take three.
const MAX_CONTACTS: usize = 4;
/// Of [`walk_towards`], in metres: no longer than a stair is deep, so that it climbs one at a time.
const STRIDE_M: f32 = 0.28;
/// A slide leaves a surface at this speed (m/s), so that rounding cannot hold it there.
const PARTING_SPEED: f32 = 1e-4;

/// A player's shape, and the triangles that it can reach.
pub(super) struct Hull<'a> {
    nearby: Obstacles<'a>,
    half_size: Vec3,
    pub(super) step_height: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Moved {
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) feet: Vec3,
    /// Not a slope.
    pub(super) level: bool,
}

impl<'a> Hull<'a> {
    /// Good for moves that stay within `reach` metres of `feet` to the side (`x`) and in height (`y`).
    pub(super) fn new(
        terrain: &Terrain<'a>,
        effort: &'a Effort,
        feet: Vec3,
        height: f32,
        reach: Vec2,
    ) -> Self {
        let half_size = Vec3::new(HALF_WIDTH_M, height / 2.0, HALF_WIDTH_M);
        let (centre, extent) = (feet + Vec3::Y * half_size.y, half_size + reach.xyx() + 0.05);
        let nearby = terrain.nearby(centre - extent, centre + extent, effort);
        Self { nearby, half_size, step_height: terrain.map.movement.step_height() }
    }

    /// The same with another height, up to the one that it was made with.
    pub(super) fn with_height(self, height: f32) -> Self {
        Self { half_size: self.half_size.with_y(height / 2.0), ..self }
    }

    pub(super) fn is_clear(&self, feet: Vec3, motion: Vec3) -> bool {
        self.push(feet, motion).1.is_none()
    }

    /// The floor within `depth` metres under `feet`.
    pub(super) fn ground_under(&self, feet: Vec3, depth: f32) -> Option<Ground> {
        let (feet, contact) = self.push(feet, Vec3::NEG_Y * depth);
        let up = contact?.normal.y;
        (up >= FLOOR_NORMAL_Y).then_some(Ground { feet, level: up > 0.999 })
    }

    /// Moves at a level `velocity`, over a stair if that gets farther than sliding along it.
    pub(super) fn walk(&self, feet: Vec3, velocity: Vec3, dt: f32) -> Moved {
        let low = self.slide_level(feet, velocity, dt);
        if low.velocity == velocity {
            return low;
        }
        let (raised, _) = self.push(feet, Vec3::Y * self.step_height);
        let high = self.slide_level(raised, velocity, dt);
        let progress = |moved: Moved| (moved.feet - feet).xz().dot(velocity.xz());
        match self.ground_under(high.feet, high.feet.y - feet.y + 0.01) {
            Some(ground) if progress(high) > progress(low) => Moved { feet: ground.feet, ..high },
            _ => low,
        }
    }

    /// Floors lift the body without slowing it. Anything steeper acts as an upright wall.
    fn slide_level(&self, mut feet: Vec3, mut velocity: Vec3, mut dt: f32) -> Moved {
        let (mut floor, mut last_wall) = (Vec3::Y, Vec3::ZERO);
        for _ in 0..MAX_CONTACTS {
            let climb = PARTING_SPEED - floor.xz().dot(velocity.xz()) / floor.y;
            let (reached, contact) = self.push(feet, velocity.with_y(climb) * dt);
            feet = reached;
            let Some(Contact { fraction, normal }) = contact else { break };
            dt *= 1.0 - fraction;
            if normal.y >= FLOOR_NORMAL_Y {
                floor = normal;
                continue;
            }
            let wall = normal.with_y(0.0).normalize_or_zero();
            velocity = along(velocity, wall);
            if wall == Vec3::ZERO || velocity.dot(last_wall) < 0.0 {
                return Moved { feet, velocity: Vec3::ZERO };
            }
            last_wall = wall;
        }
        Moved { feet, velocity }
    }

    /// Moves through the air, and tells whether that ended on something to stand on.
    pub(super) fn fly(&self, mut feet: Vec3, mut velocity: Vec3, mut dt: f32) -> (Moved, bool) {
        let mut last = Vec3::ZERO;
        for _ in 0..MAX_CONTACTS {
            let (reached, contact) = self.push(feet, velocity * dt);
            feet = reached;
            let Some(Contact { fraction, normal }) = contact else { break };
            dt *= 1.0 - fraction;
            if normal.y >= FLOOR_NORMAL_Y {
                return (Moved { feet: self.slide_level(feet, velocity, dt).feet, velocity }, true);
            }
            let arriving = velocity;
            if normal.y > 0.0 {
                // Too steep to stand on, so it must not turn a run into a climb.
                velocity = along(velocity, normal.with_y(0.0).normalize_or_zero());
            }
            velocity = along(velocity, normal);
            if velocity.dot(last) < 0.0 {
                let crease = last.cross(normal).normalize_or_zero();
                // Wedged in a level groove: count it as ground, or the player could never jump out.
                if arriving.y < 0.0 && crease.y.abs() < 0.3 && (last + normal).y > 0.0 {
                    return (Moved { feet, velocity: Vec3::ZERO }, true);
                }
                velocity = crease * crease.dot(velocity);
            }
            last = normal;
        }
        (Moved { feet, velocity }, false)
    }

    /// How far the feet get along `motion`, and what stopped them.
    pub(super) fn push(&self, feet: Vec3, motion: Vec3) -> (Vec3, Option<Contact>) {
        let contact = self.nearby.sweep(feet + Vec3::Y * self.half_size.y, self.half_size, motion);
        (feet + motion * contact.map_or(1.0, |contact| contact.fraction), contact)
    }
}

/// Where a crouched player comes to stand who walks from `feet` towards `goal`, sliding along whatever is in
/// the way and dropping at most `drop` metres. `None` if that is over nothing to stand on, or takes
/// more than the `effort` to find. Doors and lifts count as absent.
pub(crate) fn walk_towards(
    map: &Map,
    effort: &Effort,
    mut feet: Vec3,
    goal: Vec3,
    drop: f32,
) -> Option<Vec3> {
    let span = (goal - feet).xz().length();
    let reach = Vec2::splat(span + map.movement.step_height());
    let terrain = &Terrain::bare(map);
    let hull = Hull::new(terrain, effort, feet, HEIGHT_M[1], reach);
    for _ in 0..(span / STRIDE_M).ceil() as u32 + 1 {
        let stride = (goal - feet).with_y(0.0).clamp_length_max(STRIDE_M);
        if stride.length() < 0.01 {
            break;
        }
        let moved = hull.walk(feet, stride, 1.0).feet;
        let fall = || Hull::new(terrain, effort, moved - Vec3::Y * drop, drop, Vec2::ZERO).nearby;
        let fall = || Hull { nearby: fall(), ..hull }.ground_under(moved, drop);
        feet = hull.ground_under(moved, hull.step_height).or_else(fall)?.feet;
    }
    (effort.left() > 0).then_some(feet)
}

/// `velocity` without the part that runs into a surface.
fn along(velocity: Vec3, normal: Vec3) -> Vec3 {
    let into = velocity.dot(normal);
    if into < 0.0 { velocity + normal * (PARTING_SPEED - into) } else { velocity }
}
