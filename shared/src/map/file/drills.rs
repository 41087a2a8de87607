//! `[[drill]]`: a timeline that is written out, or one that comes with a generated house.

use glam::Vec3;
use serde::Deserialize;

use super::{MapFile, Spot, placement, solids};
use crate::document::{self, DocumentError, point, refuse, within};
use crate::map::draft::Draft;
use crate::map::{Cue, Drill, Duty, Rail, Spawn, Stock, Target, TargetKind, shoot_house};
use crate::text::{self, MAX_NAME_CHARS};

/// From a post's foot to its button, in metres.
const BUTTON_HEIGHT_M: f32 = 1.15;
/// How long the targets of a house stand, in seconds.
const HOUSE_SECONDS: f32 = 180.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DrillTable {
    name: String,
    post: Spot,
    start: Option<Spawn>,
    house: Option<House>,
    #[serde(default)]
    on_foot: bool,
    #[serde(default = "usual_penalty", deserialize_with = "within::<_, _, 0, 600>")]
    penalty_seconds: f32,
    #[serde(default)]
    timeline: Vec<Showing>,
}

fn usual_penalty() -> f32 {
    2.0
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct House {
    seed: u64,
    /// The middle of its floor.
    #[serde(deserialize_with = "point")]
    at: Vec3,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Showing {
    #[serde(deserialize_with = "within::<_, _, 0, 3600>")]
    time: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 3600>")]
    seconds: f32,
    kind: Option<TargetKind>,
    #[serde(deserialize_with = "point")]
    at: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    rail: Option<Rail>,
    #[serde(default = "one", deserialize_with = "within::<_, _, 1, 200>")]
    hits: u8,
    #[serde(default)]
    no_shoot: bool,
}

fn one() -> u8 {
    1
}

impl Showing {
    fn fault(&self) -> Option<&'static str> {
        match self.kind {
            _ if self.seconds == 0.0 => Some("stands for no time"),
            Some(TargetKind::Paper) => Some("is paper, which cannot fall"),
            Some(TargetKind::Box) if self.no_shoot => Some("is a no-shoot, so it cannot be a box"),
            _ => None,
        }
    }
}

impl DrillTable {
    pub(super) fn add_to(&self, draft: &mut Draft) -> Result<(), DocumentError> {
        let (mut start, mut timeline) = (self.start, self.timeline.clone());
        if let Some(house) = &self.house {
            start = start.or(Some(house.build(draft, &mut timeline)?));
        }
        let Some(start) = start else { refuse!("it needs a `start`, or a `house`") };
        if timeline.iter().all(|showing| showing.no_shoot) {
            refuse!("its `timeline` has nothing to shoot");
        }
        let name = text::clean(&self.name, MAX_NAME_CHARS);
        if name.is_empty() || draft.drills.iter().any(|drill| drill.name == name) {
            refuse!("it needs a `name` of its own");
        }

        timeline.sort_by(|a, b| a.time.total_cmp(&b.time));
        let cue = |showing: Showing| {
            let Showing { time, seconds, kind, at, yaw, rail, hits, no_shoot } = showing;
            if let Some(fault) = showing.fault() {
                refuse!("the target at time {time} {fault}");
            }
            let (duty, hits) = if no_shoot { (Duty::NoShoot, 1) } else { (Duty::Cued, hits) };
            let kind = kind.unwrap_or(TargetKind::Silhouette);
            let target = draft.add_target("a target", Target { kind, at, yaw, rail, duty })?;
            Ok(Cue { target, duty, rises: time, falls: time + seconds, hits })
        };
        let cues = timeline.into_iter().map(cue).collect::<Result<_, _>>()?;
        draft.add_stock(Stock::Post, placement(self.post.at, self.post.yaw));
        draft.add_drill(Drill {
            name,
            button: self.post.at + Vec3::Y * BUTTON_HEIGHT_M,
            yaw: self.post.yaw,
            start,
            on_foot: self.on_foot || self.house.is_some(),
            penalty_seconds: self.penalty_seconds,
            cues,
        })
    }
}

impl House {
    /// Returns where a run starts. Every third silhouette is a no-shoot.
    fn build(
        &self,
        draft: &mut Draft,
        timeline: &mut Vec<Showing>,
    ) -> Result<Spawn, DocumentError> {
        let mut house: MapFile =
            document::parse(&shoot_house::generate_on(self.seed, shoot_house::FOOTING))?;
        house.boxes.iter_mut().for_each(|solid| solid.at += self.at);
        solids::add(&house, &|_| "of the house".to_owned(), draft)?;
        // Each room has a silhouette and then a box.
        timeline.extend(house.targets.iter().enumerate().map(|(index, target)| Showing {
            time: 0.0,
            seconds: HOUSE_SECONDS,
            kind: Some(target.kind),
            at: target.at + self.at,
            yaw: target.yaw,
            rail: None,
            hits: 1,
            no_shoot: index % 6 == 4,
        }));
        let first = house.spawns[0].get_ref();
        Ok(Spawn { at: first.at + self.at, yaw: first.yaw })
    }
}
