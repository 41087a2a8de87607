//! What the player is told of their own hits. One that can count is predicted when it is fired, and
//! is confirmed or withdrawn by the server's verdict.

use std::collections::VecDeque;
use std::sync::Arc;

use holdover_shared::protocol::{Kill, MAX_VERDICTS, Phase};
use holdover_shared::replica::{Event, Frame};
use holdover_shared::sim::{Hit, PlayerId, Victim};
use holdover_shared::time::Tick;
use holdover_shared::view::View;

use crate::palette::is_foe;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Predicted,
    /// With the best of its hits.
    Confirmed(Hit),
    Withdrawn,
    /// A blast's, which is never predicted.
    Blasted,
    /// With its victim.
    Kill(PlayerId),
}

/// The shots that await a verdict: each with its view, and whether a hit was predicted.
#[derive(Default)]
pub(super) struct Awaited(VecDeque<(Tick, Arc<View>, bool)>);

impl Awaited {
    pub(super) fn mark(&mut self, frame: &Frame, event: &Event) -> Option<Mark> {
        match event {
            Event::Shot(shot) => {
                let predicted = shot.hits().any(|hit| counts(&shot.seen, hit, true));
                self.0.truncate(MAX_VERDICTS);
                self.0.push_front((shot.id, shot.seen.clone(), predicted));
                predicted.then_some(Mark::Predicted)
            }
            Event::Verdict(verdict) => {
                let index = self.0.iter().position(|(id, ..)| *id == verdict.shot)?;
                let (_, seen, predicted) = self.0.drain(index..).next()?;
                let hits = verdict.hits.iter().filter(|&&hit| counts(&seen, hit, false));
                let best = hits.min_by_key(|hit| hit.zone).filter(|_| verdict.void.is_none());
                best.map(|&hit| Mark::Confirmed(hit)).or(predicted.then_some(Mark::Withdrawn))
            }
            &Event::Kill(Kill { killer: Some((killer, _)), victim, .. }) => {
                (killer == frame.subject() && killer != victim).then_some(Mark::Kill(victim))
            }
            _ => None,
        }
    }
}

/// A verdict lists every body that a bullet met, harmed or not. A target that is on its way up counts
/// and one on its way down does not, which a view cannot tell `for_sure`.
fn counts(seen: &View, hit: Hit, for_sure: bool) -> bool {
    let can_be_hurt = match hit.victim {
        Victim::Player(id) => {
            is_foe(seen, id) && seen.scene.figure(id).is_some_and(|own| !own.shielded)
        }
        Victim::Target(index) => {
            let pose = seen.scene.targets.get(usize::from(index));
            pose.is_some_and(|pose| if for_sure { pose.down == 0.0 } else { pose.down < 1.0 })
        }
    };
    can_be_hurt && seen.status.phase != Phase::Results
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;
    use holdover_server::Config;
    use holdover_shared::map::Ray;
    use holdover_shared::protocol::{Figure, Hello, Standing, Team, Verdict, Void};
    use holdover_shared::replica::Shot;
    use holdover_shared::sim::Pose;

    use super::*;
    use crate::session::Session;

    const OTHER: PlayerId = PlayerId(1);

    /// The marks of a shot at the chest of a player in a view that `change` has altered.
    fn marks(change: fn(&mut View), void: Option<Void>) -> Vec<Mark> {
        let mut frame =
            Session::staged(Config::default(), &Hello::default()).unwrap().first_frame().unwrap();
        let view = Arc::make_mut(&mut frame.view);
        let pose = Pose { feet: Vec3::Y * 50.0, ..Pose::default() };
        view.scene.figures.push(Figure { id: OTHER, alive: true, pose, ..Figure::default() });
        change(view);
        let ray = Ray { origin: Vec3::new(0.0, 51.2, 5.0), direction: Vec3::NEG_Z };
        let bullets = vec![(ray, view.trace(ray))];
        let shot = Shot { id: Tick(9), weapon: 0, bullets, seen: frame.view.clone() };
        let hits = Vec::from_iter(shot.hits());
        assert_eq!(hits[0].victim, Victim::Player(OTHER));
        let verdict = Verdict { shot: shot.id, hits, rewind_ms: 0, clamped: false, void };
        let mut awaited = Awaited::default();
        let events = [Event::Shot(shot), Event::Verdict(verdict)];
        events.iter().filter_map(|event| awaited.mark(&frame, event)).collect()
    }

    #[test]
    fn a_hit_is_predicted_and_then_confirmed_or_withdrawn_by_its_verdict() {
        assert!(matches!(marks(|_| {}, None)[..], [Mark::Predicted, Mark::Confirmed(_)]));
        assert_eq!(marks(|_| {}, Some(Void::VictimDown)), [Mark::Predicted, Mark::Withdrawn]);
    }

    #[test]
    fn a_team_mate_a_shield_and_the_results_give_no_mark() {
        let mates = |view: &mut View| {
            let blue = |id| (id, Standing { id, team: Some(Team::Blue), ..Standing::default() });
            view.standings = Arc::new([view.me, OTHER].map(blue).into());
        };
        assert_eq!(marks(mates, None), []);
        assert_eq!(marks(|view| view.scene.figures[1].shielded = true, None), []);
        assert_eq!(marks(|view| Arc::make_mut(&mut view.status).phase = Phase::Results, None), []);
    }
}
