//! The bullet holes in a world. What is kept depends only on the order in which holes are added,
//! so a client that adds what the server adds needs no message about removals.

use std::collections::VecDeque;

use glam::{IVec3, Vec3};

use super::PlayerId;
use crate::time::Tick;

pub(crate) const MAX_HOLES: usize = 1024;
/// To a metre of a hole's point, and to the length of its normal.
const STEPS: [f32; 2] = [1024.0, 127.0];

/// What a hole belongs to and moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Level,
    /// A target, until it next rises. The map's movers are numbered after its targets.
    Target {
        index: u8,
        rises: u8,
    },
}

/// The point and normal are in the anchor's own space, and rounded as they are on the wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hole {
    pub shooter: PlayerId,
    /// The command that fired it.
    pub shot: Tick,
    pub anchor: Anchor,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Hole {
    pub fn new(shooter: PlayerId, shot: Tick, anchor: Anchor, point: Vec3, normal: Vec3) -> Self {
        Self::from_steps(
            shooter,
            shot,
            anchor,
            Self { shooter, shot, anchor, point, normal }.steps(),
        )
    }

    /// The point and the normal.
    pub(crate) fn steps(&self) -> [IVec3; 2] {
        [self.point * STEPS[0], self.normal * STEPS[1]].map(|scaled| scaled.round().as_ivec3())
    }

    pub(crate) fn from_steps(
        shooter: PlayerId,
        shot: Tick,
        anchor: Anchor,
        steps: [IVec3; 2],
    ) -> Self {
        let [point, normal] = [0, 1].map(|part| steps[part].as_vec3() / STEPS[part]);
        Self { shooter, shot, anchor, point, normal }
    }
}

/// Oldest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Holes {
    holes: VecDeque<Hole>,
    /// How many each shooter has.
    counts: [u16; 256],
}

impl Default for Holes {
    fn default() -> Self {
        Self { holes: VecDeque::new(), counts: [0; 256] }
    }
}

impl Holes {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Hole> {
        self.holes.iter()
    }

    /// When full, the oldest hole goes among the shooters who have more than a fair share.
    pub fn add(&mut self, hole: Hole) {
        if let Anchor::Target { index, rises } = hole.anchor {
            let counts = &mut self.counts;
            self.holes.retain(|old| {
                let stale = matches!(old.anchor,
                    Anchor::Target { index: i, rises: r } if i == index && r != rises);
                counts[usize::from(old.shooter.0)] -= u16::from(stale);
                !stale
            });
        }
        self.holes.push_back(hole);
        self.counts[usize::from(hole.shooter.0)] += 1;
        if self.holes.len() > MAX_HOLES {
            let share = MAX_HOLES / self.counts.iter().filter(|&&count| count > 0).count();
            let count_of = |hole: &Hole| usize::from(self.counts[usize::from(hole.shooter.0)]);
            let oldest = self.holes.iter().position(|hole| count_of(hole) > share);
            let gone = oldest.and_then(|oldest| self.holes.remove(oldest));
            let gone = gone.expect("with more holes than all the shares, someone exceeds theirs");
            self.counts[usize::from(gone.shooter.0)] -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hole(shooter: u8, shot: i64, anchor: Anchor) -> Hole {
        Hole {
            shooter: PlayerId(shooter),
            shot: Tick(shot),
            anchor,
            point: Vec3::ZERO,
            normal: Vec3::Z,
        }
    }

    fn shots_of(holes: &Holes, shooter: u8) -> Vec<i64> {
        holes.iter().filter(|hole| hole.shooter.0 == shooter).map(|hole| hole.shot.0).collect()
    }

    #[test]
    fn a_sprayer_erases_their_own_oldest_holes_and_nobody_elses() {
        let mut holes = Holes::default();
        (0..24).for_each(|shot| holes.add(hole(1, shot, Anchor::Level)));
        (0..5000).for_each(|shot| holes.add(hole(2, shot, Anchor::Level)));
        assert_eq!(shots_of(&holes, 1), Vec::from_iter(0..24));
        assert_eq!(shots_of(&holes, 2), Vec::from_iter(4000..5000));
    }

    #[test]
    fn a_newcomer_gets_half_of_a_full_world() {
        let mut holes = Holes::default();
        for shooter in [1, 2] {
            (0..2000).for_each(|shot| holes.add(hole(shooter, shot, Anchor::Level)));
        }
        assert_eq!([1, 2].map(|shooter| shots_of(&holes, shooter).len()), [512, 512]);
    }

    #[test]
    fn holes_from_before_a_target_rose_make_room() {
        let mut holes = Holes::default();
        for (shot, index, rises) in [(0, 3, 0), (1, 4, 0), (2, 3, 1)] {
            holes.add(hole(1, shot, Anchor::Target { index, rises }));
        }
        assert_eq!(shots_of(&holes, 1), [1, 2]);
    }
}
