//! An influence map: where one bot has lately met opponents, spread over the ground around.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

const CELL_M: f32 = 4.0;
/// The share of a danger that is left after a second.
const FADE: f32 = 0.88;
/// The most danger in a cell. A step there costs as much as this many more.
const WORST: f32 = 4.0;

#[derive(Default)]
pub(super) struct Danger(BTreeMap<[i32; 2], f32>);

fn cell_of(at: Vec3) -> IVec2 {
    (at.xz() / CELL_M).floor().as_ivec2()
}

impl Danger {
    pub(super) fn mark(&mut self, at: Vec3, amount: f32) {
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            let danger = self.0.entry((cell_of(at) + step).to_array()).or_default();
            *danger = (*danger + amount / (1 + step.length_squared()) as f32).min(WORST);
        }
    }

    pub(super) fn fade(&mut self, seconds: f32) {
        let kept = libm::powf(FADE, seconds);
        self.0.retain(|_, danger| {
            *danger *= kept;
            *danger > 0.02
        });
    }

    pub(super) fn at(&self, at: Vec3) -> f32 {
        self.0.get(&cell_of(at).to_array()).copied().unwrap_or(0.0)
    }
}
