//! A timed drill: a timeline of targets, and the clock that a run of it is measured by.

use glam::Vec3;

use super::{Duty, Spawn};

/// The most drills in a map.
pub(super) const MAX_DRILLS: usize = 32;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drill {
    pub name: String,
    /// The middle of the button that starts it.
    pub button: Vec3,
    /// Of its post, in degrees. At zero the button faces +Z.
    pub yaw: f32,
    pub start: Spawn,
    /// Otherwise runners stay on the start, and the map's other targets lie down for them.
    pub on_foot: bool,
    /// For each target that is missed, and each no-shoot that is hit.
    pub penalty_seconds: f32,
    /// In the order of their times.
    pub cues: Vec<Cue>,
}

/// One showing of a target, which is a target of its own in the map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cue {
    pub target: u8,
    pub duty: Duty,
    /// In seconds from the start.
    pub rises: f32,
    pub falls: f32,
    /// How many it takes.
    pub hits: u8,
}

impl Drill {
    /// The clock at the second `now`, for a runner who finished each cue at `hit_at`. It runs only
    /// while a target is waiting for that runner, so no time is spent on waiting for the network.
    pub fn clock(&self, hit_at: &[Option<f32>], now: f32) -> f32 {
        let (mut seconds, mut counted_to) = (0.0, 0.0_f32);
        for (cue, hit) in self.cues.iter().zip(hit_at) {
            let failed = match cue.duty {
                Duty::NoShoot => hit.is_some(),
                _ => {
                    let end = hit.unwrap_or(cue.falls).min(now);
                    seconds += (end - cue.rises.max(counted_to)).max(0.0);
                    counted_to = counted_to.max(end);
                    hit.is_none() && now >= cue.falls
                }
            };
            seconds += if failed { self.penalty_seconds } else { 0.0 };
        }
        seconds
    }

    /// The targets that can still be hit from the second `now` on.
    pub fn targets_left(&self, hit_at: &[Option<f32>], now: f32) -> usize {
        let open = |(cue, hit): &(&Cue, &Option<f32>)| hit.is_none() && now < cue.falls;
        self.cues.iter().zip(hit_at).filter(open).filter(|(cue, _)| cue.duty == Duty::Cued).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_runs_once_while_targets_wait_and_adds_the_penalties() {
        let cue = |duty, rises, falls| Cue { target: 0, duty, rises, falls, hits: 1 };
        let cues = vec![
            cue(Duty::Cued, 1.0, 4.0),
            cue(Duty::Cued, 2.0, 4.0),
            cue(Duty::NoShoot, 5.0, 9.0),
            cue(Duty::Cued, 6.0, 8.0),
        ];
        let (name, button, start) = (String::new(), Vec3::ZERO, Spawn { at: Vec3::ZERO, yaw: 0.0 });
        let (yaw, on_foot) = (0.0, false);
        let drill = Drill { name, button, yaw, start, on_foot, penalty_seconds: 10.0, cues };
        let clean = [Some(3.0), Some(2.5), None, Some(6.5)];
        assert_eq!(
            [0.5, 2.25, 5.5, 99.0].map(|now| drill.clock(&clean, now)),
            [0.0, 1.25, 2.0, 2.5]
        );
        let faulty = [Some(3.0), Some(2.5), Some(5.5), None];
        assert_eq!([7.0, 99.0].map(|now| drill.clock(&faulty, now)), [13.0, 24.0]);
        assert_eq!([7.0, 8.0].map(|now| drill.targets_left(&faulty, now)), [1, 0]);
    }
}
