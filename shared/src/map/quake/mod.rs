//! Converts a Quake `.map`, as TrenchBroom saves it, into a TOML map and a glTF model. Only a server
//! does that, so clients have one loader that faces strangers' bytes.
//!
//! All is in Quake's units, with Z up, until `model` writes it.

mod brush;
mod classes;
#[cfg(test)]
mod editor;
mod entity;
mod model;
mod skin;
mod solids;
mod textures;
mod things;

use std::collections::BTreeMap;

use glam::DVec3;

use self::classes::Kind;
use self::entity::Entity;
use self::model::Model;
use self::solids::Solids;
use self::textures::Textures;
use super::budget::{Budget, Spent};
use super::{Bundle, MAX_BUNDLE_BYTES, Source, Team};
use crate::document::{DocumentError, refuse};
use crate::text::{self, MAX_LINE_CHARS};

/// It makes Quake's player as tall as ours.
const UNITS_PER_M: f64 = 32.0;
/// In units a second, per second.
const GRAVITY: f64 = 800.0;
const MAX_FILE_BYTES: usize = 64 << 20;
/// The most names that one warning lists.
const MAX_LISTED: usize = 8;

/// `entry` and its textures come from `source`. Returns the warnings too.
pub(crate) fn convert(
    entry: &str,
    source: &mut dyn Source,
) -> Result<(Bundle, Vec<String>), DocumentError> {
    let entities = Entity::all(parse(&source.read(entry)?.unwrap_or_default())?)?;
    let Some(world) = entities.iter().find(|own| own.kind == Some(Kind::World)) else {
        refuse!("it has no worldspawn: is it a Quake map?");
    };
    let (solids, textures) = (Solids::of(&entities), Textures::new(source));
    let (model, spent, left_out) = Default::default();
    let is_place = |own: &&Entity| own.brushes.is_empty();
    let named = entities
        .iter()
        .filter(is_place)
        .filter_map(|own| Some((own.text("targetname")?, own.middle())));
    let mut level = Level { targets: named.collect(), solids, textures, model, spent, left_out };
    entities.iter().enumerate().try_for_each(|(index, entity)| level.add(index, entity))?;

    let Level { mut textures, model, left_out, .. } = level;
    textures.brighten();
    let left_out = left_out.into_iter().map(|(class, count)| format!("{class} ({count})"));
    let warnings = [
        listed(
            "textures that are missing from the textures folder, and drawn as plain colours",
            textures.missing(),
        ),
        listed(
            "kinds of entity that have no counterpart, lead nowhere or are past a limit",
            left_out.collect(),
        ),
    ];
    let (head, model) = (head(entry, world, &entities), model.glb(textures)?);
    if head.len() + model.len() + 64 > MAX_BUNDLE_BYTES {
        refuse!("the map is too large once converted: the limit is {} MiB", MAX_BUNDLE_BYTES >> 20);
    }
    let bundle = Bundle::pack([("map.toml", head.as_bytes()), ("brushes.glb", &model)]);
    Ok((bundle, warnings.into_iter().flatten().collect()))
}

/// A map while it is being converted.
struct Level<'a> {
    /// Where each entity is that has a name.
    targets: BTreeMap<&'a str, DVec3>,
    solids: Solids<'a>,
    textures: Textures<'a>,
    model: Model,
    spent: Spent,
    /// How many of each class.
    left_out: BTreeMap<String, usize>,
}

impl Level<'_> {
    /// Whether one more fits. A large map loses its last things rather than failing.
    fn has_room(&mut self, budget: Budget) -> bool {
        self.spent.add(budget, 1).is_ok()
    }
}

fn parse(file: &[u8]) -> Result<quake_map::QuakeMap, DocumentError> {
    if file.len() > MAX_FILE_BYTES {
        refuse!("it is too large: the limit for a .map file is {} MiB", MAX_FILE_BYTES >> 20);
    }
    // The parser counts a Windows line ending as two lines.
    let text = String::from_utf8_lossy(file).trim_start_matches('\u{feff}').replace("\r\n", "\n");
    quake_map::parse(&mut text.as_bytes()).map_err(|error| {
        DocumentError(if text.contains('\0') {
            "it is not UTF-8 text: give the editor's .map file, saved as UTF-8".into()
        } else if text.contains("patchDef") {
            "it has Quake 3 patches, which Holdover cannot read: replace them with brushes".into()
        } else if text.contains("brushDef") {
            "it has Quake 3 brush primitives: save it in the Valve 220 format".into()
        } else {
            text::clean(&error.to_string(), MAX_LINE_CHARS)
        })
    })
}

fn listed(what: &str, mut names: Vec<String>) -> Option<String> {
    let (count, more) = (names.len(), if names.len() > MAX_LISTED { " and more" } else { "" });
    names.truncate(MAX_LISTED);
    (count > 0).then(|| format!("{what} ({count}): {}{more}", names.join(", ")))
}

/// The TOML map that places the model. Its movement is Quake's.
fn head(entry: &str, world: &Entity, entities: &[Entity]) -> String {
    let stem = entry.rsplit_once('.').map_or(entry, |(stem, _)| stem);
    let name = text::clean(world.text("message").unwrap_or(stem), MAX_LINE_CHARS);
    let has = |kind: Kind| entities.iter().any(|own| own.kind == Some(kind));
    let mode = if Team::BOTH.map(Kind::Flag).into_iter().all(has) {
        "capture-the-flag"
    } else {
        "deathmatch"
    };
    let sky = world
        .text("_time")
        .map(str::to_lowercase)
        .filter(|own| ["dusk", "night"].contains(&own.as_str()));
    let sky = sky.unwrap_or("day".into());
    // The file has the way that the light goes.
    let DVec3 { x: bearing, y: dip, .. } =
        world.vector("_sun_mangle").unwrap_or(DVec3::new(40.0, -55.0, 0.0));
    let (yaw, pitch) = ((bearing + 90.0).rem_euclid(360.0), (-dip).clamp(1.0, 90.0));
    let [speed, jump, step_height, gravity] =
        [320.0, 45.5, 18.2, GRAVITY].map(|units| units / UNITS_PER_M);
    let mut head = toml::toml! {
        version = 1
        name = name
        mode = mode
        sky = sky
        sun = { yaw = yaw, pitch = pitch }
        movement = { speed = speed, jump = jump, step_height = step_height, gravity = gravity, air_control = 20 }
        prop = [{ model = "brushes.glb" }]
    };
    if entities.iter().any(|own| matches!(own.kind, Some(Kind::Weapon(_)))) {
        head.extend(
            toml::toml! { life = { weapons = ["Kestrel"], spare_magazines = 3, healing = false } },
        );
    }
    head.to_string()
}
