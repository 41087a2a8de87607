//! A level: what is drawn, what is solid, and where players and targets stand. It never changes: how
//! far its doors have opened is part of a scene.
//!
//! Units are metres and Y is up. A yaw of zero faces -Z, and yaw grows to the left.

mod budget;
mod bundle;
mod collision;
mod draft;
mod drill;
mod feature;
mod file;
mod fixture;
mod gltf;
mod laws;
mod light;
mod looks;
mod marker;
mod material;
mod mover;
mod nearby;
mod patch;
mod plan;
mod quake;
mod shoot_house;
mod solid;
mod spawns;
mod sweep;
mod terrain;
mod turns;

use std::collections::BTreeMap;

use bytes::Bytes;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

pub use self::bundle::{Bundle, MapId};
pub(crate) use self::bundle::{MAX_BUNDLE_BYTES, MAX_FILES, Source};
pub use self::collision::{Collision, Ray};
use self::draft::Draft;
pub use self::drill::{Cue, Drill};
pub(crate) use self::feature::PAD_ARC_M;
pub use self::feature::{Effect, Feature, Gift, Pickup};
pub(crate) use self::fixture::MAX_RADIOS;
pub use self::fixture::{Lens, Screen, Shows};
pub(crate) use self::laws::USUAL_SPEED;
pub use self::laws::{Life, Movement};
pub use self::light::{Lamp, Light, Sky};
pub use self::marker::{Marker, Team};
pub use self::material::{Material, Opacity, Pattern, Stops, Substance, Texture, Wrap};
pub(crate) use self::mover::MAX_MOVERS;
pub use self::mover::{Mover, Trigger};
pub(crate) use self::nearby::Effort;
use self::nearby::Nearby;
pub use self::patch::{clip, patch};
pub use self::plan::Plan;
pub(crate) use self::quake::convert as convert_from_quake;
pub(crate) use self::shoot_house::generate;
pub(crate) use self::spawns::fault as spawn_fault;
pub(crate) use self::sweep::{Contact, Outline};
pub(crate) use self::terrain::Obstacles;
pub use self::terrain::Terrain;
pub(crate) use self::turns::swing_to;
use crate::document::{DocumentError, point, refuse, within};

/// The most targets, doors and lifts in a map. Their number fits in a byte on the wire.
pub(crate) const MAX_TARGETS: usize = 255;

/// Corners, anticlockwise as seen from outside.
pub type Triangle = [Vec3; 3];

#[derive(Debug)]
#[non_exhaustive]
pub struct Map {
    pub name: String,
    /// The one of these three that is most like [`Map::mode_name`].
    pub mode: ModeName,
    /// What is played on it, unless the host says otherwise: one of [`MODE_NAMES`].
    pub mode_name: &'static str,
    pub movement: Movement,
    pub life: Life,
    pub sun: Sun,
    pub light: Light,
    pub pieces: Vec<Piece>,
    /// The least and the greatest corner of all the pieces.
    pub bounds: [Vec3; 2],
    /// Never empty.
    pub spawns: Vec<Spawn>,
    /// Its file names no spawn.
    pub(crate) spawns_are_guessed: bool,
    /// For each spawn.
    spawn_teams: Vec<Option<Team>>,
    pub markers: Vec<Marker>,
    pub features: Vec<Feature>,
    pub movers: Vec<Mover>,
    pub targets: Vec<Target>,
    pub drills: Vec<Drill>,
    pub screens: Vec<Screen>,
    radio_bases: Vec<Vec3>,
    pub viewpoints: BTreeMap<String, Viewpoint>,
    pub collision: Collision,
    /// What its maker should mend, though it loads. Each names its object, and is safe to print.
    pub warnings: Vec<String>,
    /// The earliest by which its files build into this.
    pub(crate) edition: Edition,
}

/// The rules by which files are built into a map. A client builds by its server's, so that both
/// collide with the same triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edition {
    #[default]
    First,
    /// It reads more of glTF, and has markers, features and movers: `docs/formats.md` lists what.
    Second,
}

impl Edition {
    pub(crate) const NEWEST: Self = Self::Second;
}

impl Map {
    /// The map that a TOML text describes, if that refers to no other file.
    pub fn from_toml(text: &str) -> Result<Self, DocumentError> {
        let file = ("map.toml".to_owned(), Bytes::copy_from_slice(text.as_bytes()));
        Self::load("map.toml", &mut BTreeMap::from([file]), Edition::NEWEST)
    }

    /// The map in the file `entry`, whose ending tells its format.
    pub(crate) fn load(
        entry: &str,
        source: &mut dyn Source,
        edition: Edition,
    ) -> Result<Self, DocumentError> {
        let mut draft = Draft::default();
        draft.read_by = edition;
        draft.name = entry.rsplit_once('.').map_or(entry, |(stem, _)| stem).to_owned();
        if is_gltf(entry) {
            let mut model = gltf::Model::open(entry, source, &mut draft)?;
            model.place(Affine3A::IDENTITY, gltf::Marks::default(), &mut draft)?;
            // A level that was not made for this game has no look to keep.
            draft.light.is_baked |= !draft.has_spawns();
        } else if entry.to_lowercase().ends_with(".toml") {
            let file = source.read(entry)?.unwrap_or_default();
            let Ok(text) = str::from_utf8(&file) else {
                refuse!("not UTF-8 text: save it as UTF-8")
            };
            file::read(entry, text, source, &mut draft)?;
        } else {
            refuse!(
                "a map is a .glb, .gltf, .map or .toml file: in Blender, use File > Export > glTF 2.0"
            );
        }
        for (stock, placements) in std::mem::take(&mut draft.stock) {
            let mut model = gltf::Model::open(stock.name(), source, &mut draft)?;
            for placement in placements {
                model.place(placement, gltf::Marks::default(), &mut draft)?;
            }
        }
        draft.finish()
    }

    /// The first face along `ray` that stops a bullet.
    pub fn surface(&self, ray: Ray, range: f32) -> Option<Surface<'_>> {
        Surface::along(ray, range, &self.collision, &self.pieces)
    }
}

#[non_exhaustive]
pub struct Surface<'a> {
    pub distance: f32,
    /// It faces the ray.
    pub normal: Vec3,
    pub material: &'a Material,
    /// Linear, and without any texture.
    pub color: Vec4,
}

impl<'a> Surface<'a> {
    fn along(ray: Ray, range: f32, collision: &Collision, pieces: &'a [Piece]) -> Option<Self> {
        let (distance, normal, [piece, triangle]) = collision.cast_to_face(ray, range)?;
        let Piece { material, colors, .. } = &pieces[piece];
        let paint = colors.get(triangle).map_or(Vec4::ONE, |all| all.iter().sum::<Vec4>() / 3.0);
        Some(Self { distance, normal, material, color: material.color * paint })
    }
}

/// A model that the game has for any map. It travels in the map's bundle like the map's own files,
/// so that two releases whose models differ still agree on what is solid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stock {
    Radio,
    Tree,
    Post,
}

impl Stock {
    pub(crate) const ALL: [Self; 3] = [Self::Radio, Self::Tree, Self::Post];
    /// No path that a map names has a colon.
    pub(crate) const PREFIX: &str = "stock:";

    pub(crate) fn name(self) -> &'static str {
        ["stock:radio.glb", "stock:tree.glb", "stock:post.glb"][self as usize]
    }
}

fn is_gltf(name: &str) -> bool {
    [".glb", ".gltf"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// Triangles of one material. Each of the other lists is empty, or has an entry for each triangle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Piece {
    pub material: Material,
    pub triangles: Vec<Triangle>,
    /// Without them, faces are flat.
    pub normals: Vec<[Vec3; 3]>,
    pub uvs: Vec<[Vec2; 3]>,
    /// Linear, with alpha.
    pub colors: Vec<[Vec4; 3]>,
}

impl Piece {
    fn of(material: Material) -> Self {
        let (triangles, normals, uvs, colors) = Default::default();
        Self { material, triangles, normals, uvs, colors }
    }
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
        Self { yaw: 130.0, pitch: 32.0 }
    }
}

/// The yaw of a direction, in degrees. Zero if it has none.
pub(crate) fn yaw_of(direction: Vec3) -> f32 {
    let level = direction.with_y(0.0).normalize_or(Vec3::NEG_Z);
    libm::atan2f(-level.x, -level.z).to_degrees()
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
    #[serde(skip)]
    pub duty: Duty,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Duty {
    /// Anyone may shoot it, at any time.
    #[default]
    Free,
    /// It stands when its drill says so.
    Cued,
    /// The same, and a hit costs time.
    NoShoot,
}

/// The built-in modes. The first three are those of [`ModeName`].
pub const MODE_NAMES: &[&str] = &["range", "deathmatch", "team-deathmatch", "capture-the-flag"];

/// The built-in modes of the first release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ModeName {
    #[default]
    Range,
    Deathmatch,
    TeamDeathmatch,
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
