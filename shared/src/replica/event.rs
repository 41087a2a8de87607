//! What has happened between one frame and the next.

use std::sync::Arc;

use glam::Vec3;

use crate::map::Ray;
use crate::protocol::{Finish, Kill, Said, Verdict};
use crate::sim::{Hit, PlayerId, Pose};
use crate::time::Tick;
use crate::view::{Impact, View};

#[derive(Clone, Debug)]
pub enum Event {
    /// A whole snapshot has arrived.
    Snapshot(Tick),
    /// This player fired. A correction never repeats it.
    Shot(Shot),
    Verdict(Verdict),
    Kill(Kill),
    /// From a player, or else from the server.
    Chat {
        from: Option<PlayerId>,
        said: Said,
    },
    /// This player has been wounded, from an eye at this point.
    Hurt(Vec3),
    /// This player has run a drill to its end, now or earlier in the race.
    Finish(Finish),
    /// The player nearest to a shot's path, in the pose that the server tested.
    Tested {
        shot: Tick,
        player: PlayerId,
        pose: Pose,
    },
}

#[derive(Clone, Debug)]
pub struct Shot {
    /// The command that fired it.
    pub id: Tick,
    /// Its slot.
    pub weapon: u8,
    /// One, or each pellet. A projectile has none: see [`Frame::projectiles`](super::Frame::projectiles).
    pub bullets: Vec<(Ray, Impact)>,
    /// The frame that it was aimed from.
    pub seen: Arc<View>,
}

impl Shot {
    /// What the server's verdict should be.
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        self.bullets.iter().filter_map(|(_, impact)| impact.hit)
    }
}
