//! All that there is to draw, sound or measure at one instant.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;

use super::{Event, Intent, Shot, Stats};
use crate::protocol::{HudItem, Request};
use crate::things::{Place, Thing, ThingId, Things};
use crate::view::View;

/// Whatever shows a game reads frames, and cannot tell where they come from. A frame derefs to its view.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    pub view: Arc<View>,
    /// The pointer changes when they do.
    pub things: Arc<Things>,
    pub hud: Arc<[HudItem]>,
    /// Since the last frame.
    pub events: Vec<Event>,
    /// What the player did in this frame.
    pub intent: Intent,
    pub stats: Stats,
}

/// What the key for using things would work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Usable {
    Fixture(Request),
    Thing(ThingId),
}

impl Frame {
    /// One in which nothing happens, and that has no things.
    pub fn of(view: Arc<View>) -> Self {
        let (things, hud, events, intent, stats) = Default::default();
        Self { view, things, hud, events, intent, stats }
    }

    /// The player's own.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.events.iter().filter_map(|event| match event {
            Event::Shot(shot) => Some(shot),
            _ => None,
        })
    }

    /// A thing's feet and its yaw in radians, or its carrier's, if that player is in the scene.
    pub fn locate(&self, thing: &Thing) -> Option<(Vec3, f32)> {
        match thing.place {
            Place::Resting { feet, yaw } => Some((feet, yaw.to_radians())),
            Place::Carried(id) if id == self.me => {
                Some((self.state.body.feet, self.sight.aim.angles().x))
            }
            Place::Carried(id) => self.scene.figure(id).map(|own| (own.pose.feet, own.pose.yaw)),
        }
    }

    pub fn usable(&self) -> Option<Usable> {
        let (map, ray) = (&self.rules.map, self.line_of_sight());
        let thing = || {
            let mut usable = self.things.iter().filter(|(.., kind)| kind.prompt.is_some());
            usable.find(|(_, thing, kind)| {
                matches!(thing.place, Place::Resting { feet, .. } if map.is_aimed_at(ray, kind.middle(feet)))
            })
        };
        let thing = || thing().filter(|_| self.state.alive).map(|(id, ..)| Usable::Thing(id));
        self.view.usable().map(Usable::Fixture).or_else(thing)
    }
}

impl Deref for Frame {
    type Target = View;
    fn deref(&self) -> &View {
        &self.view
    }
}
