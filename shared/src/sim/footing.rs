//! When a player's feet are heard.

use super::{Pose, skeleton};

/// Slower than this share of a run, a player makes no sound: just over the walk key's pace.
const SNEAKING: f32 = 0.55;
/// A player whose legs were drawn up this far has been in the air long enough to land.
const AIRBORNE: f32 = 0.6;

/// Follows one player through one life.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    last: Option<Pose>,
    /// They have yet to land.
    is_aloft: bool,
}

impl Footing {
    /// Takes their next pose. If a footfall is heard, it returns whether that is a landing.
    pub fn follow(&mut self, pose: Pose) -> Option<bool> {
        let last = self.last.replace(pose)?;
        let lands = self.is_aloft && pose.air < last.air;
        self.is_aloft = !lands && (self.is_aloft || pose.air > last.air.max(AIRBORNE));
        (lands || skeleton::treads(&last, &pose) && pose.pace > SNEAKING).then_some(lands)
    }
}
