//! A TOML map's `[materials]`, and the `[[box]]` and `[[ramp]]` that are made of them.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Quat, Vec3};
use serde::Deserialize;
use serde::de::{Deserializer, Error};
use toml::Spanned;

use super::{MapFile, Repeat, copies};
use crate::document::{DocumentError, hex_color, point, refuse, within};
use crate::map::budget::Budget;
use crate::map::draft::Draft;
use crate::map::solid::{self, BOX, Faces, RAMP};
use crate::map::{Material, Opacity, Pattern, Stops, Substance, Triangle};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Paint {
    /// Linear.
    #[serde(deserialize_with = "hex_color")]
    color: Vec3,
    #[serde(default)]
    pattern: Pattern,
    substance: Option<Substance>,
    #[serde(default, deserialize_with = "within::<_, _, 0, 1>")]
    glow: f32,
    #[serde(default)]
    stops: Stops,
    visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Solid {
    /// The middle of its base.
    #[serde(deserialize_with = "point")]
    pub(super) at: Vec3,
    #[serde(deserialize_with = "size")]
    size: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    material: Spanned<String>,
    repeat: Option<Repeat>,
}

impl Solid {
    fn triangles(&self, faces: Faces) -> impl Iterator<Item = Triangle> {
        let turn = Quat::from_rotation_y(self.yaw.to_radians());
        copies(self.at, self.repeat)
            .flat_map(move |base| solid::triangles(faces, base, turn, self.size))
    }
}

/// `place` says where a part of the text is, after the name of what is there. Returns each material's piece.
pub(super) fn add<'a>(
    file: &'a MapFile,
    place: &dyn Fn(Range<usize>) -> String,
    draft: &mut Draft,
) -> Result<BTreeMap<&'a String, usize>, DocumentError> {
    let mut pieces = BTreeMap::new();
    for (name, &Paint { color, pattern, substance, glow, stops, visible }) in &file.materials {
        let glow = color * f32::from(glow > 0.0 && draft.takes_second_edition()) * glow;
        let (color, visible) = (color.extend(1.0), visible.unwrap_or(true));
        let substance = substance.unwrap_or(Substance::likely(pattern, Opacity::Opaque));
        let material = Material {
            color,
            pattern,
            substance,
            glow,
            stops,
            visible,
            two_sided: false,
            ..Material::default()
        };
        pieces.insert(name, draft.add_piece(material)?);
    }
    for (kind, faces, solids) in [("box", BOX, &file.boxes), ("ramp", RAMP, &file.ramps)] {
        for solid in solids {
            let material = solid.material.get_ref();
            let object = || format!("the {kind} {}", place(solid.material.span()));
            let Some(&piece) = pieces.get(material) else {
                refuse!("{}: material {material:.100?} is not among the [materials]", object());
            };
            let each = solid::triangles_in(faces);
            draft.spend(Budget::Triangles, each * copies(solid.at, solid.repeat).len())?;
            let first = draft.pieces[piece].triangles.len();
            draft.pieces[piece].triangles.extend(solid.triangles(faces));
            draft.vet(piece, first, object)?;
        }
    }
    Ok(pieces)
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    let size = point(input)?;
    let solid = size.min_element() >= 0.0 && size.cmpeq(Vec3::ZERO).bitmask().count_ones() <= 1;
    solid.then_some(size).ok_or_else(|| Error::custom("no side may be negative, and only one zero"))
}
