//! Turns each entity into its counterpart among the model's objects.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::brush::{Brush, bounds};
use super::classes::Kind;
use super::entity::Entity;
use super::model::{Mesh, metres};
use super::skin::{Fill, Look};
use super::{GRAVITY, Level, UNITS_PER_M};
use crate::document::{DocumentError, linear};
use crate::map::PAD_ARC_M;
use crate::map::budget::Budget;
use crate::text;

/// Quake's yaw of an object that is not turned.
const UNTURNED: f64 = 90.0;
/// How far a player's origin is above their feet, and how far an item falls, in units.
const ORIGIN_HEIGHT: f64 = 24.0;
const FALL: f64 = 256.0;
/// What rises and is wider than this each way, in units, is for standing on.
const PLATFORM_WIDTH: f64 = 47.0;
/// Water that is deeper than this cannot be jumped out of, in units.
const DEEP: f64 = 40.0;

impl Level<'_> {
    pub(super) fn add(&mut self, index: usize, entity: &Entity) -> Result<(), DocumentError> {
        let is_added = match entity.kind {
            Some(Kind::World | Kind::Solid | Kind::Illusion) => {
                self.add_scenery(index, entity, DVec3::ZERO).map(Some)?
            }
            Some(Kind::Door | Kind::Lift) => self.add_mover(index, entity)?,
            Some(kind) => self.add_thing(kind, entity),
            // A button or a train at least stands where it was built.
            None if entity.class.starts_with("func_") => {
                self.add_scenery(index, entity, DVec3::ZERO).map(|()| None)?
            }
            None => None,
        };
        if is_added.is_none() {
            let target = entity.text("target").unwrap_or_default();
            let what =
                if entity.kind == Some(Kind::Teleporter) && !self.targets.contains_key(target) {
                    format!("{} to {:?}, which is not there", entity.class, text::clean(target, 32))
                } else {
                    entity.class.clone()
                };
            *self.left_out.entry(what).or_default() += 1;
        }
        Ok(())
    }

    fn place(
        &mut self,
        budget: Budget,
        entity: &Entity,
        at: DVec3,
        properties: Value,
    ) -> Option<()> {
        let yaw = if matches!(budget, Budget::Spawns | Budget::Markers) {
            entity.angles()[1]
        } else {
            UNTURNED
        };
        self.has_room(budget)
            .then(|| self.model.add(&entity.label(), (at, yaw), properties, Vec::new()))
    }

    /// A feature that fills a box.
    fn fill(
        &mut self,
        entity: &Entity,
        [min, max]: [DVec3; 2],
        mut properties: Value,
    ) -> Option<()> {
        properties["size"] = json!(metres(max - min).map(f32::abs));
        properties["visible"] = entity.brushes.is_empty().into();
        self.place(Budget::Features, entity, min.midpoint(max).with_z(min.z), properties)
    }

    fn add_thing(&mut self, kind: Kind, entity: &Entity) -> Option<()> {
        let (middle, bounds) = (entity.middle(), entity.bounds());
        let ground = |at: DVec3| self.solids.floor_under(at + DVec3::Z * 8.0, FALL).unwrap_or(at);
        let feet = |at: DVec3| {
            self.solids.floor_under(at + DVec3::Z * 8.0, 3.0 * ORIGIN_HEIGHT).unwrap_or(at)
        };
        let target = entity.text("target").and_then(|name| self.targets.get(name).copied());
        // Quake's boxes of health and ammunition have their origin at a corner.
        let is_box = ["health", "shells", "spikes", "rockets", "cells", "weapon"]
            .map(Some)
            .contains(&entity.class.strip_prefix("item_"));
        let item = ground(middle + DVec3::new(16.0, 16.0, 0.0) * f64::from(is_box));
        let (budget, at, properties) = match kind {
            Kind::Spawn(Some(team)) => {
                (Budget::Spawns, feet(middle), json!({ "kind": "spawn", "team": team }))
            }
            Kind::Spawn(None) | Kind::Start => {
                (Budget::Spawns, feet(middle), json!({ "kind": "spawn" }))
            }
            Kind::Marker => (
                Budget::Markers,
                middle,
                json!({ "kind": "marker", "name": entity.text("targetname").unwrap_or_default() }),
            ),
            Kind::Flag(team) => (Budget::Features, item, json!({ "kind": "flag", "team": team })),
            Kind::Health(usual) => {
                let amount = [(2, 100), (1, 15)]
                    .into_iter()
                    .find(|&(flag, _)| is_box && entity.has_flag(flag));
                (
                    Budget::Features,
                    item,
                    json!({ "kind": "pickup", "gives": "health", "amount": amount.map_or(usual, |own| own.1) }),
                )
            }
            Kind::Ammunition => (
                Budget::Features,
                item,
                json!({ "kind": "pickup", "gives": "ammunition", "seconds": 30 }),
            ),
            Kind::Weapon(name) => {
                (Budget::Features, item, json!({ "kind": "pickup", "gives": name, "seconds": 15 }))
            }
            Kind::Lamp => (Budget::Lamps, middle, lamp(entity)?),
            Kind::Ladder => return self.fill(entity, bounds, json!({ "kind": "ladder" })),
            Kind::Hurt => {
                let per_second = entity.number("dmg").unwrap_or(5.0).clamp(1.0, 1e4);
                return self.fill(
                    entity,
                    bounds,
                    json!({ "kind": "hurt", "per_second": per_second }),
                );
            }
            Kind::Pad => {
                return self.fill(
                    entity,
                    bounds,
                    json!({ "kind": "pad", "to": metres(throw(entity, target)) }),
                );
            }
            Kind::Teleporter => {
                let properties = json!({ "kind": "teleporter", "to": metres(feet(target?)) });
                let booth = [
                    middle - DVec3::new(16.0, 16.0, ORIGIN_HEIGHT),
                    middle + DVec3::new(16.0, 16.0, 32.0),
                ];
                return self.fill(
                    entity,
                    if entity.brushes.is_empty() { booth } else { bounds },
                    properties,
                );
            }
            _ => return Some(()),
        };
        self.place(budget, entity, at, properties)
    }

    /// One that is past the limit is left out, so that it bars no way.
    fn add_mover(&mut self, index: usize, entity: &Entity) -> Result<Option<()>, DocumentError> {
        let ([min, max], number) =
            (entity.bounds(), |key| entity.number(key).filter(|&own| own != 0.0));
        let (size, is_platform) = (max - min, entity.kind == Some(Kind::Lift));
        let mut travel = match is_platform {
            true => DVec3::NEG_Z * number("height").unwrap_or(size.z - 8.0),
            false => {
                entity.direction()
                    * (entity.direction().abs().dot(size) - number("lip").unwrap_or(8.0))
            }
        };
        // A platform is built at its top, and a door may be built where it ends too.
        let starts_there = is_platform || (entity.class == "func_door" && entity.has_flag(1));
        let home = travel * f64::from(starts_there);
        travel = if starts_there { -travel } else { travel };
        let is_lift = is_platform
            || (travel.z > travel.xy().length() && size.xy().min_element() > PLATFORM_WIDTH);
        let is_solid = |brush: &Brush| {
            brush.fill == Fill::Solid && brush.faces.iter().any(|face| face.skin.look != Look::Sky)
        };
        if travel.length() < 1.0
            || !entity.brushes.iter().any(is_solid)
            || (starts_there && !is_lift)
        {
            return self.add_scenery(index, entity, home).map(Some);
        } else if !self.has_room(Budget::Movers) {
            return Ok(None);
        }
        let speed = number("speed")
            .unwrap_or(if is_platform { 150.0 } else { 100.0 })
            .max(travel.length() / 60.0);
        let properties = json!({
            "kind": if is_lift { "lift" } else { "door" },
            "to": metres(home + travel),
            "speed": (speed / UNITS_PER_M).min(30.0),
            "seconds": number("wait").filter(|_| !is_lift).map_or(1.0, |wait| wait.clamp(1.0, 30.0)),
        });
        let meshes = self.meshes(None, entity)?;
        self.model.add(&entity.label(), (home, UNTURNED), properties, meshes);
        Ok(Some(()))
    }

    fn add_scenery(
        &mut self,
        index: usize,
        entity: &Entity,
        offset: DVec3,
    ) -> Result<(), DocumentError> {
        let meshes = self.meshes((offset == DVec3::ZERO).then_some(index), entity)?;
        self.model.add(&entity.label(), (offset, UNTURNED), json!({ "kind": "scenery" }), meshes);
        for brush in entity.brushes.iter().filter(|_| entity.kind != Some(Kind::Illusion)) {
            match brush.fill {
                Fill::Lava => {
                    _ = self.fill(
                        entity,
                        brush.bounds,
                        json!({ "kind": "hurt", "per_second": 100 }),
                    )
                }
                Fill::Slime => {
                    _ = self.fill(entity, brush.bounds, json!({ "kind": "hurt", "per_second": 12 }))
                }
                _ => {}
            }
            if matches!(brush.fill, Fill::Water | Fill::Slime) {
                self.add_banks(entity, brush.bounds);
            }
            for face in brush.faces.iter().filter(|face| face.skin.light > 0.0) {
                let [min, max] = bounds(&face.polygon);
                let range =
                    (face.skin.light.sqrt() * (max - min).length().sqrt() / 20.0).clamp(3.0, 30.0);
                let at = min.midpoint(max) + face.plane.normal * 16.0;
                self.place(
                    Budget::Lamps,
                    entity,
                    at,
                    json!({ "kind": "lamp", "color": "#fff4e4", "range": range }),
                );
            }
        }
        Ok(())
    }

    /// Nobody swims, so the walls of a deep pool are climbed.
    fn add_banks(&mut self, entity: &Entity, [min, max]: [DVec3; 2]) {
        for way in [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y] {
            let (middle, half) = (
                min.midpoint(max) + way * (max - min) / 2.0,
                (max - min) / 2.0 * (1.0 - way.abs()),
            );
            if max.z - min.z > DEEP && self.solids.contain(middle + way * 4.0) {
                let corners = [
                    middle - half - way.abs(),
                    middle + half + way.abs() + DVec3::Z * ORIGIN_HEIGHT,
                ];
                self.fill(entity, corners, json!({ "kind": "ladder" }));
            }
        }
    }

    /// Each with its properties. With the entity's index, it loses what other brushes bury.
    fn meshes(
        &mut self,
        still: Option<usize>,
        entity: &Entity,
    ) -> Result<Vec<(Mesh, Value)>, DocumentError> {
        let [mut solid, mut unseen, mut boundary, mut passable] = <[Mesh; 4]>::default();
        let (is_illusion, alpha) = (entity.kind == Some(Kind::Illusion), entity.number("alpha"));
        for (brush, face) in entity
            .brushes
            .iter()
            .flat_map(|brush| brush.faces.iter().map(move |face| (brush, face)))
        {
            let is_clear = face.skin.look == Look::Opaque
                && alpha.is_some_and(|alpha| alpha > 0.0 && alpha < 1.0);
            let look = if is_clear { Look::Translucent } else { face.skin.look };
            let (mesh, look) = match (brush.fill, look) {
                (Fill::Solid, Look::Unseen) if !is_illusion => (&mut unseen, Look::Unseen),
                (Fill::Clip, _) | (Fill::Solid, Look::Sky) if !is_illusion => {
                    (&mut boundary, Look::Unseen)
                }
                (Fill::Nothing | Fill::Clip, _) | (_, Look::Unseen | Look::Sky) => continue,
                (Fill::Solid, _) if !is_illusion => (&mut solid, look),
                _ => (&mut passable, look),
            };
            let polygons = still.map_or_else(
                || vec![face.polygon.clone()],
                |index| self.solids.showing(index, brush, face),
            );
            for polygon in polygons {
                self.spent.add(Budget::Triangles, polygon.len() - 2)?;
                let size = if look == Look::Unseen {
                    None
                } else {
                    self.textures.size(&face.skin.texture)?
                };
                mesh.add(face, &polygon, look, size.unwrap_or(DVec2::splat(64.0)));
            }
        }
        Ok(vec![
            (solid, json!({})),
            (unseen, json!({ "visible": false })),
            (boundary, json!({ "visible": false, "stops": "players" })),
            (passable, json!({ "stops": "nothing" })),
        ])
    }
}

/// The point that makes a pad throw as a push does: on the way down from the top of the flight.
fn throw(entity: &Entity, target: Option<DVec3>) -> DVec3 {
    let [min, max] = entity.bounds();
    let mut start = min.midpoint(max).with_z(min.z);
    let velocity = match target {
        Some(top) => {
            let seconds = (2.0 * (top.z - start.z).max(1.0) / GRAVITY).sqrt();
            ((top - start) / seconds).with_z(GRAVITY * seconds)
        }
        None => {
            // It pushes for as long as a player is in it.
            start += entity.direction()
                * ((max - min) * DVec3::new(0.5, 0.5, 1.0) / entity.direction().abs())
                    .min_element();
            entity.direction()
                * (10.0 * entity.number("speed").unwrap_or(1000.0)).clamp(0.0, 1700.0)
        }
    };
    let seconds =
        velocity.z.max(0.0) / GRAVITY + (2.0 * f64::from(PAD_ARC_M) * UNITS_PER_M / GRAVITY).sqrt();
    start + velocity * seconds - DVec3::Z * GRAVITY * seconds * seconds / 2.0
}

/// Unless it takes light away. `delay` is the compilers' choice of how it fades, and `wait` how soon.
fn lamp(entity: &Entity) -> Option<Value> {
    let strength = entity
        .number("light")
        .or(entity.number("_light"))
        .filter(|&own| own != 0.0)
        .unwrap_or(300.0);
    let (reach, brightness) = match entity.number("delay").unwrap_or(0.0) {
        _ if strength < 0.0 => return None,
        1.0 => (strength * 6.0, strength / 200.0),
        2.0 | 5.0 => (strength.sqrt() * 42.0, strength / 110.0),
        3.0 | 4.0 => (1500.0, strength / 400.0),
        _ => (strength * 1.25, strength / 200.0),
    };
    let range = reach / entity.number("wait").filter(|&own| own > 0.0).unwrap_or(1.0) / UNITS_PER_M;
    let color =
        entity.vector("_color").or(entity.vector("color")).filter(|own| own.max_element() > 0.0);
    let color = color
        .map_or([1.0, 0.92, 0.8], |own| (own / own.max_element()).as_vec3().to_array().map(linear));
    Some(
        json!({ "kind": "lamp", "color": color, "range": range.min(100.0), "brightness": brightness.min(2.5) }),
    )
}
