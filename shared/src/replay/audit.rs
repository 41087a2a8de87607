//! Judges a replay's shots again, from the file alone.

use std::sync::Arc;

use super::{Replay, clock_time, damaged_after};
use crate::protocol::{Discharge, Moment};
use crate::sim::Leg;
use crate::view::Footage;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    pub shots: u64,
    /// Those that came out as they were recorded.
    pub confirmed: u64,
    /// The first that did not, or else the first part of the file that is damaged.
    pub fault: Option<String>,
}

impl Replay {
    /// A bullet must meet what its verdict says, in the scene that its shooter saw. A projectile must set
    /// off as the world has it. `progress` is told the seconds that are done.
    pub fn audit(&self, mut progress: impl FnMut(f64)) -> Audit {
        let (mut audit, mut footage) = (Audit::default(), Footage::new(self.rules.clone()));
        for reel in &self.contents.reels {
            let seconds = self.header.seconds_to(reel.first);
            progress(seconds);
            let moments = reel.moments(&self.rules).unwrap_or_else(|fault| {
                audit.fault.get_or_insert(damaged_after(seconds, &fault));
                Vec::new()
            });
            for moment in moments {
                for shot in &moment.shots {
                    audit.shots += 1;
                    if is_confirmed(&footage, &moment, shot) {
                        audit.confirmed += 1;
                    } else if audit.fault.is_none() {
                        let at = clock_time(self.header.seconds_to(moment.tick));
                        audit.fault = Some(format!("a shot at {at} does not have its verdict"));
                    }
                }
                footage.push(Arc::new(moment));
            }
        }
        Audit { fault: audit.fault.or(self.damage.clone()), ..audit }
    }
}

/// `earlier` ends just before the shot's `moment`, as the server's history did.
fn is_confirmed(earlier: &Footage, moment: &Moment, shot: &Discharge) -> bool {
    let (rules, shooter, number) = (&*earlier.rules, shot.shooter, shot.verdict.shot);
    let spec = rules.weapon(shot.weapon);
    if let Some(projectile) = &spec.projectile {
        let (legs, name) = (moment.world.legs(), (shooter, number, shot.weapon));
        let is_there = |ray| {
            let launch = Leg::launch(name, projectile, ray, shot.sight.stamp);
            legs.iter().any(|leg| Leg { end: None, ..*leg } == launch)
        };
        return shot.verdict.hits.is_empty() && shot.rays().all(is_there);
    }
    earlier.scene_of(shot, true).is_some_and(|scene| {
        let hits = shot.rays().filter_map(|ray| scene.trace(rules, shooter, ray, spec.range).hit);
        hits.eq(shot.verdict.hits.iter().copied())
    })
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use glam::Vec3;

    use super::*;
    use crate::protocol::{Figure, World};
    use crate::replay::format::{self, Header, PREAMBLE_BYTES};
    use crate::replay::{Reel, Scores};
    use crate::sim::{Hit, PlayerId, Victim, Zone};

    const SAMPLE: &[u8] = include_bytes!("../../../tests/samples/2/match.replay");

    /// The sample as a forger would write it again, with right checksums.
    fn forged(mut tamper: impl FnMut(&mut Moment)) -> Audit {
        let (replay, mut file) = (Replay::read(SAMPLE.into()).unwrap(), Vec::new());
        let mut rest = SAMPLE[PREAMBLE_BYTES..].into();
        let [header, level] = [(); 2].map(|()| format::next_record(&mut rest).unwrap().1);
        Header::read(&header).unwrap().write(&mut file, SystemTime::UNIX_EPOCH, &level).unwrap();
        for packed in &replay.contents.reels {
            let mut reel = Reel::default();
            for mut moment in packed.moments(&replay.rules).unwrap() {
                tamper(&mut moment);
                reel.add_moment(Arc::new(moment));
            }
            reel.write(&mut file, &Scores::new(&Default::default(), [].into_iter())).unwrap();
        }
        Replay::read(file.into()).unwrap().audit(|_| {})
    }

    #[test]
    fn one_miss_that_is_made_a_head_shot_fails() {
        let (honest, mut forgery) =
            (forged(|_| {}), Some(Hit { victim: Victim::Player(PlayerId(1)), zone: Zone::Head }));
        assert!(honest.shots > 0 && honest.fault.is_none());
        let audit = forged(|moment| {
            let miss = moment.shots.iter_mut().find(|shot| shot.verdict.hits.is_empty());
            miss.into_iter().for_each(|shot| shot.verdict.hits.extend(forgery.take()));
        });
        assert_eq!((audit.shots, audit.confirmed), (honest.shots, honest.shots - 1));
        assert!(audit.fault.unwrap().contains("does not have its verdict"));
    }

    #[test]
    fn an_aim_that_is_turned_or_players_who_are_moved_fail() {
        let turned = forged(|moment| {
            moment.shots.iter_mut().for_each(|shot| shot.sight.aim.pitch += 2000);
        });
        let moved = forged(|Moment { tick, world, .. }| {
            let lift = |mut figure: Figure| {
                figure.pose.feet += Vec3::Y * 2.0;
                figure
            };
            let lifted = World::new(world.figures().map(lift), world.targets());
            *world = Arc::new(lifted.in_motion(*tick, world.runs(), [].into_iter()));
        });
        assert!(turned.confirmed < turned.shots && moved.confirmed < moved.shots);
    }
}
