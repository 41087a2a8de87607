//! All that there is to draw, sound or measure at one instant.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;

use super::{Blast, Event, Intent, Projectile, Shot, Stats, Vantage};
use crate::protocol::{Column, Figure, HudItem, Kill, Noise, Prompt, Request, Sidelines};
use crate::sim::PlayerId;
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
    /// Those that the mode adds to the scoreboard.
    pub columns: Arc<[Column]>,
    pub sidelines: Arc<Sidelines>,
    /// What the view is seen from.
    pub vantage: Vantage,
    /// From the news of it until the next life.
    pub death: Option<Death>,
    pub projectiles: Vec<Projectile>,
    /// Since the last frame.
    pub blasts: Vec<Blast>,
    /// From hidden players and their projectiles, since the last frame.
    pub noises: Vec<Noise>,
    /// The server has told, since the last frame, that one of the player's own blasts counted.
    pub blast_hit: bool,
    /// Since the last frame.
    pub events: Vec<Event>,
    /// What the player did in this frame.
    pub intent: Intent,
    pub stats: Stats,
    /// It does not follow on from the last frame: time has leapt, or the eyes are someone else's.
    pub cut: bool,
    pub prompt: Option<Arc<Prompt>>,
    /// The host has stopped the match's clock.
    pub is_paused: bool,
    /// Only a frame of the past has it.
    pub hindsight: Option<Hindsight>,
}

/// What is known afterwards of a frame of a replay or a kill-cam.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hindsight {
    /// The view is the killer's, and the frame's death and sidelines are the player's own.
    pub is_kill_cam: bool,
    /// Where the server had the others, while the player saw them a little in the past.
    pub present: Vec<Figure>,
    /// Those in the scene whom the server kept from the watched player.
    pub hidden: Vec<PlayerId>,
}

/// How the player's life ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Death {
    pub kill: Kill,
    /// How far off the killer was, in metres, if they were in the scene.
    pub distance: Option<f32>,
    pub(crate) life: u8,
}

impl Death {
    pub(crate) fn of(kill: Kill, view: &View) -> Self {
        let killer = kill.killer.and_then(|(killer, _)| view.scene.figure(killer));
        let distance = killer.map(|killer| killer.pose.feet.distance(view.state.body.feet));
        Self { kill, distance, life: view.state.life }
    }
}

/// What the key for using things would work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Usable {
    Fixture(Request),
    Thing(ThingId),
    Door,
}

impl Frame {
    /// One in which nothing happens, and that has no things.
    pub fn of(view: Arc<View>) -> Self {
        let (things, hud, events, intent, stats) = Default::default();
        let (columns, sidelines, vantage, death) = Default::default();
        let (projectiles, blasts, noises, blast_hit) = Default::default();
        Self {
            view,
            things,
            hud,
            columns,
            sidelines,
            vantage,
            death,
            projectiles,
            blasts,
            noises,
            blast_hit,
            events,
            intent,
            stats,
            cut: false,
            prompt: None,
            is_paused: false,
            hindsight: None,
        }
    }

    /// Whose eyes it is seen through, or else the player.
    pub fn subject(&self) -> PlayerId {
        if let Vantage::Eyes(id) = self.vantage { id } else { self.me }
    }

    pub fn is_kill_cam(&self) -> bool {
        self.hindsight.as_ref().is_some_and(|own| own.is_kill_cam)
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
        if self.subject() != self.me || self.hindsight.is_some() {
            return None;
        }
        let (map, ray) = (&self.rules.map, self.line_of_sight());
        let thing = || {
            let mut usable = self.things.iter().filter(|(.., kind)| kind.prompt.is_some());
            usable.find(|(_, thing, kind)| {
                matches!(thing.place, Place::Resting { feet, .. } if map.is_aimed_at(ray, kind.middle(feet)))
            })
        };
        let thing = || thing().filter(|_| self.state.alive).map(|(id, ..)| Usable::Thing(id));
        let door =
            || self.terrain().door_at(ray).filter(|_| self.state.alive).map(|_| Usable::Door);
        self.view.usable().map(Usable::Fixture).or_else(door).or_else(thing)
    }
}

impl Deref for Frame {
    type Target = View;
    fn deref(&self) -> &View {
        &self.view
    }
}
