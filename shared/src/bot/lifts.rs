//! How a bot takes a lift: it waits beside the shaft, stands in the middle, and steps off at the far end.

use glam::{Vec3, Vec3Swizzles};

use crate::map::{Map, Mover, Trigger};
use crate::view::View;

/// How far from a lift's edge a bot waits, in metres.
const BESIDE_M: f32 = 0.9;

fn all(map: &Map) -> impl Iterator<Item = (usize, &Mover)> {
    map.movers.iter().enumerate().filter(|(_, mover)| mover.trigger == Trigger::Ride)
}

/// Whether feet are on a lift that is at home, or within `margin` metres of its edge.
fn is_at(lift: &Mover, feet: Vec3, margin: f32) -> bool {
    let reach = Vec3::new(margin, 0.5, margin);
    lift.may_meet(Vec3::ZERO, [feet - reach, feet + reach])
}

/// Which way to walk, if a lift holds up a bot whose route leads to `step` next.
pub(super) fn hold_up(view: &View, step: Vec3) -> Option<Vec3> {
    let (feet, terrain) = (view.state.body.feet, view.terrain());
    all(&view.rules.map).find_map(|(index, lift)| {
        let (offset, middle) = (terrain.offset(index), lift.middle());
        let inwards = (middle + offset - feet).with_y(0.0);
        if is_at(lift, feet - offset, 0.0) {
            let is_bound_there = step.distance(middle + lift.travel) < step.distance(middle);
            (is_bound_there && offset != lift.travel).then(|| inwards.clamp_length_max(1.0))
        } else {
            let waits =
                offset != Vec3::ZERO && step.xz() == middle.xz() && is_at(lift, feet, BESIDE_M);
            let backs_off = f32::from(is_at(lift, feet, BESIDE_M / 2.0));
            waits.then(|| (feet - middle).with_y(0.0).normalize_or(Vec3::X) * backs_off)
        }
    })
}
