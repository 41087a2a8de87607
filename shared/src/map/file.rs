//! The TOML map format: boxes and ramps in, triangles out.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde::Deserialize;
use serde::de::{Deserializer, Error};
use toml::Spanned;

use super::{
    Collision, MAX_TARGETS, Map, Material, Piece, Spawn, Sun, Target, Triangle, Viewpoint,
};
use crate::document::{self, DocumentError, MAX_COORDINATE_M, point, within};
use crate::text;

/// The most boxes and ramps in a file, repeats included.
const MAX_SOLIDS: usize = 50_000;
/// The most materials in a file. Each costs a draw call.
const MAX_MATERIALS: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    #[serde(rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    name: String,
    #[serde(default)]
    sun: Sun,
    materials: BTreeMap<String, Material>,
    #[serde(default, rename = "box")]
    boxes: Vec<Solid>,
    #[serde(default, rename = "ramp")]
    ramps: Vec<Solid>,
    #[serde(default, rename = "spawn")]
    spawns: Vec<Spawn>,
    #[serde(default, rename = "target")]
    targets: Vec<Target>,
    #[serde(default)]
    views: BTreeMap<String, Viewpoint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Solid {
    /// The middle of its base.
    #[serde(deserialize_with = "point")]
    at: Vec3,
    #[serde(deserialize_with = "size")]
    size: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    material: Spanned<String>,
    repeat: Option<Repeat>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    #[serde(deserialize_with = "within::<_, _, 1, 1000>")]
    count: u16,
    #[serde(deserialize_with = "point")]
    step: Vec3,
}

/// A solid's faces, as indices of the corners of a box: bit 0 is +X, bit 1 is +Y and bit 2 is +Z.
type Faces = &'static [&'static [usize]];
const BOX: Faces =
    &[&[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6], &[0, 4, 6, 2], &[1, 3, 7, 5]];
/// Rises towards -Z.
const RAMP: Faces = &[&[0, 1, 5, 4], &[2, 4, 5, 3], &[0, 2, 3, 1], &[0, 4, 2], &[1, 3, 5]];

impl Solid {
    fn copies(&self) -> impl ExactSizeIterator<Item = Vec3> {
        let Repeat { count, step } = self.repeat.unwrap_or(Repeat { count: 1, step: Vec3::ZERO });
        (0..count).map(move |copy| self.at + step * f32::from(copy))
    }

    fn triangles(&self, faces: Faces) -> impl Iterator<Item = Triangle> {
        let turn = Quat::from_rotation_y(self.yaw.to_radians());
        self.copies().flat_map(move |base| {
            let corner = move |index: usize| {
                let unit = Vec3::from_array([1, 2, 4].map(|bit| f32::from(index & bit != 0)));
                base + turn * ((unit - Vec3::new(0.5, 0.0, 0.5)) * self.size)
            };
            faces.iter().flat_map(move |face| {
                face[1..].windows(2).map(move |edge| [face[0], edge[0], edge[1]].map(corner))
            })
        })
    }
}

impl Map {
    /// Builds the map that the text of a `.toml` file describes.
    pub fn from_toml(source: &str) -> Result<Map, DocumentError> {
        let file: MapFile = document::parse(source)?;
        let boxes = file.boxes.iter().map(|solid| (solid, BOX));
        let solids = boxes.chain(file.ramps.iter().map(|solid| (solid, RAMP)));
        let count = solids.clone().map(|(solid, _)| solid.copies().len()).sum();
        at_most(count, MAX_SOLIDS, "boxes and ramps")?;
        at_most(file.materials.len(), MAX_MATERIALS, "materials")?;
        at_most(file.targets.len(), MAX_TARGETS, "targets")?;
        if file.spawns.is_empty() {
            return Err(DocumentError("no spawn: add a [[spawn]] with `at = [x, y, z]`".into()));
        }

        let empty = |material| Piece { material, triangles: Vec::new() };
        let mut pieces: BTreeMap<_, _> =
            file.materials.iter().map(|(name, &material)| (name, empty(material))).collect();
        for (solid, faces) in solids {
            let refuse = |fault: String| {
                let line = source[..solid.material.span().start].matches('\n').count() + 1;
                DocumentError(format!("line {line}: {fault}"))
            };
            let name = solid.material.get_ref();
            let piece = pieces
                .get_mut(name)
                .ok_or_else(|| refuse(format!("material {name:?} is not among the [materials]")))?;
            if solid.copies().any(|base| base.abs().max_element() > MAX_COORDINATE_M) {
                return Err(refuse(format!("`repeat` runs past {MAX_COORDINATE_M} m")));
            }
            piece.triangles.extend(solid.triangles(faces));
        }
        let pieces: Vec<_> = pieces.into_values().filter(|p| !p.triangles.is_empty()).collect();
        let collision = Collision::new(&pieces)
            .ok_or_else(|| DocumentError("nothing to stand on: add a solid [[box]]".into()))?;
        Ok(Map {
            name: text::clean(&file.name, text::MAX_LINE_CHARS),
            sun: file.sun,
            pieces,
            spawns: file.spawns,
            targets: file.targets,
            viewpoints: file.views,
            collision,
        })
    }
}

fn at_most(count: usize, limit: usize, what: &str) -> Result<(), DocumentError> {
    if count > limit {
        return Err(DocumentError(format!("{count} {what}, and the limit is {limit}")));
    }
    Ok(())
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    let size = point(input)?;
    let solid = size.min_element() >= 0.0 && size.cmpeq(Vec3::ZERO).bitmask().count_ones() <= 1;
    solid.then_some(size).ok_or_else(|| Error::custom("no side may be negative, and only one zero"))
}

pub(super) fn hex_color<'de, D: Deserializer<'de>>(input: D) -> Result<[u8; 3], D::Error> {
    let text = String::deserialize(input)?;
    let digits = text.trim().trim_start_matches('#');
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => Ok([red, green, blue]),
        _ => Err(Error::custom("must be a colour such as \"#c8b89a\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "version = 1\nname = 'x'\nmaterials.m = { color = '#808080' }\n\
                        spawn = [{ at = [0, 0, 0] }]\n";

    fn refusal(body: &str) -> String {
        Map::from_toml(&format!("{HEAD}{body}")).unwrap_err().to_string()
    }

    #[test]
    fn every_face_of_a_box_and_a_ramp_looks_outwards() {
        for kind in ["box", "ramp"] {
            let body = format!("[[{kind}]]\nat = [0, 0, 0]\nsize = [2, 3, 4]\nmaterial = 'm'");
            let map = Map::from_toml(&format!("{HEAD}{body}")).unwrap();
            let inside = Vec3::new(0.0, 0.5, -1.0);
            for &[a, b, c] in &map.pieces[0].triangles {
                assert!((b - a).cross(c - a).dot(a - inside) > 0.0, "{kind}: {a} {b} {c}");
            }
        }
    }

    #[test]
    fn an_unknown_material_is_refused_with_its_line() {
        let message = refusal("[[box]]\nat = [0, 0, 0]\nsize = [1, 1, 1]\nmaterial = 'oak'");
        assert!(message.contains("line 8") && message.contains("oak"), "{message}");
    }

    #[test]
    fn too_many_repeats_are_refused_before_they_are_built() {
        let solid = "[[box]]\nat = [0, 0, 0]\nsize = [1, 1, 1]\nmaterial = 'm'\n\
                     repeat = { count = 1000, step = [0, 0, 1] }\n";
        assert!(refusal(&solid.repeat(51)).contains("the limit is 50000"));
    }

    #[test]
    fn a_map_without_a_floor_is_refused() {
        assert!(refusal("").contains("nothing to stand on"));
    }
}
