//! Where a frame is seen from while its player is not alive.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Frame;
use crate::map::{Ray, facing};
use crate::protocol::Sidelines;
use crate::sim::{Aim, Eye, FULL_HEALTH, PlayerId};
use crate::view::{View, embody};

/// From a followed player's eye to the camera, as the camera sees it, in metres.
const SHOULDER: Vec3 = Vec3::new(0.55, 0.25, 2.3);
/// How far that camera keeps from a wall behind it, in metres.
const ELBOW_ROOM_M: f32 = 0.2;

/// Angles are a yaw and a pitch, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Vantage {
    #[default]
    Own,
    Free(Vec3, Vec2),
    /// The view also has that player's weapon, health and movement.
    Eyes(PlayerId),
    Behind(PlayerId, Vec2),
}

impl Vantage {
    pub fn watched(self) -> Option<PlayerId> {
        match self {
            Self::Eyes(id) | Self::Behind(id, _) => Some(id),
            Self::Own | Self::Free(..) => None,
        }
    }

    /// Has `frame` seen from here, unless its player is alive.
    pub(crate) fn turn(self, frame: &mut Frame) {
        if let Some(view) = self.look(&frame.view, &frame.sidelines) {
            (frame.vantage, frame.view) = (self, Arc::new(view));
        }
    }

    fn look(self, own: &View, sidelines: &Sidelines) -> Option<View> {
        let figure = self.watched().and_then(|id| own.scene.figure(id));
        let (position, angles) = match self {
            _ if own.state.alive => return None,
            Self::Own => return None,
            Self::Free(at, angles) => (at, angles),
            Self::Eyes(_) => (figure?.pose.eye(), Vec2::new(figure?.pose.yaw, figure?.pose.pitch)),
            Self::Behind(_, angles) => {
                let (direction, length) = (facing(angles) * SHOULDER).normalize_and_length();
                let back = Ray { origin: figure?.pose.eye(), direction };
                let wall = own.terrain().cast(back, length + ELBOW_ROOM_M);
                (back.at(wall.map_or(length, |(wall, _)| (wall - ELBOW_ROOM_M).max(0.0))), angles)
            }
        };
        let mut view = own.clone();
        (view.camera, view.eye) = (position, Eye { position, ..Eye::default() });
        (view.sight.aim, view.sights) = (Aim::from_angles(angles), 0.0);
        if let (Self::Eyes(id), Some(figure)) = (self, figure) {
            embody(&mut view.state, figure);
            view.health = sidelines.health(id).unwrap_or(FULL_HEALTH * u8::from(figure.alive));
        }
        Some(view)
    }
}
