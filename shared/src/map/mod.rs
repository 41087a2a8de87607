//! A level: what is drawn, what is solid, and where players and targets stand. It never changes.
//!
//! Units are metres and Y is up. A yaw of zero faces -Z, and yaw grows to the left.

mod collision;
mod file;
mod patch;
mod sweep;

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

pub(crate) use self::collision::Nearby;
pub use self::collision::{Collision, Ray};
pub use self::patch::patch;
pub(crate) use self::sweep::Contact;
use crate::document::{point, within};

/// The most targets in a map. Their number fits in a byte on the wire.
pub const MAX_TARGETS: usize = 255;

/// Corners, anticlockwise as seen from outside.
pub type Triangle = [Vec3; 3];

#[derive(Debug)]
pub struct Map {
    pub name: String,
    pub sun: Sun,
    pub pieces: Vec<Piece>,
    /// Never empty.
    pub spawns: Vec<Spawn>,
    pub targets: Vec<Target>,
    pub viewpoints: BTreeMap<String, Viewpoint>,
    pub collision: Collision,
}

/// All the triangles of one material.
#[derive(Debug)]
pub struct Piece {
    pub material: Material,
    pub triangles: Vec<Triangle>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    /// sRGB.
    #[serde(deserialize_with = "file::hex_color")]
    pub color: [u8; 3],
    #[serde(default)]
    pub pattern: Pattern,
    #[serde(default)]
    pub stops: Stops,
    #[serde(default = "yes")]
    pub visible: bool,
}

fn yes() -> bool {
    true
}

/// The detail that the renderer draws on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    #[default]
    Plain,
    Slabs,
    Planks,
    Soil,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stops {
    #[default]
    Everything,
    Players,
    Nothing,
}

/// Where the sun stands: the yaw and pitch, in degrees, of someone who looks straight at it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sun {
    #[serde(deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
    #[serde(deserialize_with = "within::<_, _, 1, 90>")]
    pub pitch: f32,
}

impl Sun {
    /// The unit vector towards the sun.
    pub fn direction(self) -> Vec3 {
        facing(Vec2::new(self.yaw.to_radians(), self.pitch.to_radians())) * Vec3::NEG_Z
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self { yaw: 60.0, pitch: 25.0 }
    }
}

/// The rotation that turns -Z to a yaw (`x`) and pitch (`y`) in radians.
pub fn facing(angles: Vec2) -> Quat {
    Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(angles.y)
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    /// The feet.
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    /// Degrees.
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub kind: TargetKind,
    /// The middle of its lower edge.
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    /// Degrees. At zero it faces a shooter whose own yaw is zero.
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
    pub rail: Option<Rail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    /// Falls backwards on a hinge.
    Silhouette,
    /// Sinks into what it stands on.
    Box,
    /// Stays up and keeps its holes.
    Paper,
}

/// A track on which a target runs to and fro.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rail {
    #[serde(deserialize_with = "point")]
    pub to: Vec3,
    /// Metres a second.
    #[serde(deserialize_with = "within::<_, _, 0, 30>")]
    pub speed: f32,
}

/// A named place to take a screenshot from.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    /// The feet.
    #[serde(deserialize_with = "point")]
    pub at: Vec3,
    /// Degrees.
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub yaw: f32,
    /// Degrees, positive upwards.
    #[serde(default, deserialize_with = "within::<_, _, -90, 90>")]
    pub pitch: f32,
    #[serde(default)]
    pub crouch: bool,
}
