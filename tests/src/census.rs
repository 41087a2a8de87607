//! Counts what clients are told of their opponents, against the server's true positions and plain rays.

use std::collections::BTreeMap;

use glam::Vec3;
use holdover_shared::bot::Graph;
use holdover_shared::map::Effect;
use holdover_shared::sim::{Aim, PlayerId, Pose};
use holdover_shared::time::Tick;
use holdover_shared::view::View;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::sightlines::Sightlines;
use crate::{Stage, Who};

/// How often every view is searched for who is missing, and for who is well hidden, in seconds.
const GLANCE_S: f64 = 0.03;
const SURVEY_S: f64 = 1.0;
/// How long a player stays, on average, before being put somewhere else, in seconds.
const STAY_S: f64 = 8.0;
/// The share of those who are put next to a pad or a teleporter.
const RIDERS: f64 = 0.1;
/// The box that a standing player needs over a step's height, from their feet, in metres.
const ROOM_M: [Vec3; 2] = [Vec3::new(-0.31, 0.45, -0.31), Vec3::new(0.31, 1.8, 0.31)];
/// Ever more rays look for a line between a pair: 144, 1,296 and, before a leak is counted, 20,736.
const BEARINGS: [u8; 3] = [2, 6, 24];
/// A figure that is farther than this from its player, in metres, slides in from somewhere.
const ASTRAY_M: f32 = 1.0;

/// Counts of pairs of a viewer and an opponent: how many there were, and how many of them were at fault.
#[derive(Default)]
pub(crate) struct Census {
    pub(crate) in_sight: [u32; 2],
    pub(crate) out_of_sight: [u32; 2],
    pub(crate) well_hidden: [u32; 2],
    pub(crate) surveyed: u32,
    pub(crate) astray: u32,
    /// Each living player's life and pose, at recent ticks.
    truth: BTreeMap<Tick, BTreeMap<PlayerId, (u8, Pose)>>,
}

pub(crate) fn share([all, faulty]: [u32; 2]) -> f64 {
    f64::from(faulty) / f64::from(all.max(1))
}

impl Census {
    /// Plays for the setup's length, and counts what `viewers` are shown. Players are moved about, so that
    /// all of the level is looked at.
    pub(crate) fn of(stage: &mut Stage, viewers: &[Who]) -> Self {
        let (map, everyone) = (stage[viewers[0]].view().rules.map.clone(), stage.playing());
        // Whoever is put partly inside a wall passes into it, and sees out of it in every direction.
        let has_room = |&feet: &Vec3| !map.collision.overlaps(ROOM_M.map(|corner| feet + corner));
        let places = Vec::from_iter(Graph::new(map.clone()).places().filter(has_room));
        let rides = map
            .features
            .iter()
            .filter(|own| matches!(own.effect, Effect::Pad(_) | Effect::Teleporter(_)));
        let rides = Vec::from_iter(rides.map(|ride| ride.at));
        let is_by_ride = |at: &Vec3| rides.iter().any(|ride| ride.distance(*at) < 2.5);
        let by_rides = Vec::from_iter(places.iter().copied().filter(is_by_ride));

        let (mut census, step) =
            (Self::default(), f64::from(stage[viewers[0]].view().rules.rate.step_s()));
        let (start, mut next) = (stage.now().as_secs_f64(), [0.0; 2]);
        while let now = stage.now().as_secs_f64() - start
            && now < stage.setup.seconds
        {
            for &who in &everyone {
                let choice = if stage.dice.random_bool(RIDERS) && !by_rides.is_empty() {
                    &by_rides
                } else {
                    &places
                };
                let is_due = census.truth.is_empty() || stage.dice.random_bool(step / STAY_S);
                if let Some(&feet) = choice.choose(&mut stage.dice).filter(|_| is_due) {
                    let id = stage[who].id();
                    stage.host(move |host| host.teleport(id, feet, Aim::default(), false));
                }
                stage[who].forget();
            }
            stage.run(step);
            census.note_truth(stage);
            if now >= next[0] {
                let surveys = now >= next[1] + SURVEY_S;
                next = [now + GLANCE_S, if surveys { now } else { next[1] }];
                viewers.iter().for_each(|&who| census.count(stage[who].view(), surveys));
            }
        }
        census
    }

    fn note_truth(&mut self, stage: &mut Stage) {
        let (tick, poses) = stage.host(|host| {
            let living = host.players().iter().filter(|(_, own)| own.state.alive);
            (
                host.tick(),
                living.map(|(&id, own)| (id, (own.state.life, Pose::of(&own.state)))).collect(),
            )
        });
        self.truth.entry(tick).or_insert(poses);
        self.truth.retain(|&then, _| tick - then < 512);
    }

    fn count(&mut self, view: &View, surveys: bool) {
        let time = view.sight.stamp.view;
        let Some((from, to)) = self.truth.get(&time.from).zip(self.truth.get(&time.to)) else {
            return;
        };
        // From outside, a level's faces are not drawn, and these rays do not know that.
        let surveys = surveys && view.camera.y > view.rules.map.collision.bottom();
        let lines = Sightlines { map: &view.rules.map, terrain: view.terrain() };
        let blend =
            ((time.ticks() - time.from.0 as f64) / (time.to - time.from).max(1) as f64) as f32;
        for (&id, &(life, mut pose)) in
            from.iter().filter(|(id, _)| **id != view.me && !view.is_team_mate(**id))
        {
            let next = to
                .get(&id)
                .filter(|(own, next)| *own == life && next.feet.distance(pose.feet) < 3.0);
            pose.feet = next.map_or(pose.feet, |(_, next)| pose.feet.lerp(next.feet, blend));
            let (figure, is_seen) = (view.scene.figure(id), lines.sees(view.camera, &pose));
            let tally = |[all, faulty]: &mut [u32; 2], is_faulty: bool| {
                (*all, *faulty) = (*all + 1, *faulty + u32::from(is_faulty));
            };
            if is_seen {
                tally(&mut self.in_sight, figure.is_none());
                self.astray += u32::from(
                    figure.is_some_and(|own| own.pose.feet.distance(pose.feet) > ASTRAY_M),
                );
            } else {
                tally(&mut self.out_of_sight, figure.is_some());
                let tries = &BEARINGS[..if figure.is_some() { 3 } else { 2 }];
                if surveys
                    && tries.iter().all(|&count| lines.is_well_hidden(view.camera, &pose, count))
                {
                    tally(&mut self.well_hidden, figure.is_some());
                }
            }
            self.surveyed += u32::from(surveys);
        }
    }
}
