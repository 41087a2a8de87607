//! The TOML map format: boxes, ramps, glTF models as props, and what stands among them.

mod drills;
mod models;
mod movers;
mod solids;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::Deserialize;
use serde::de::{Deserializer, Error};
use toml::Spanned;

use self::drills::DrillTable;
use self::models::Models;
use self::solids::{Paint, Solid};
use super::bundle::Source;
use super::draft::Draft;
use super::feature::{FeatureTable, Word};
use super::gltf::Marks;
use super::mover::MoverTable;
use super::{
    Edition, Lamp, Lens, Life, MODE_NAMES, Marker, ModeName, Movement, Screen, Sky, Spawn, Stock,
    Stops, Sun, Target, Team, Viewpoint,
};
use crate::document::{self, DocumentError, point, refuse, within};

/// The highest that the sun stands at dusk, in degrees.
const DUSK_PITCH: f32 = 7.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    #[serde(rename = "version", deserialize_with = "document::version::<_, 1>")]
    _version: u32,
    name: Option<String>,
    #[serde(default, deserialize_with = "mode")]
    mode: usize,
    movement: Option<Movement>,
    life: Option<Life>,
    #[serde(default)]
    sun: Sun,
    sky: Option<Sky>,
    #[serde(default, rename = "lamp")]
    lamps: Vec<Lamp>,
    #[serde(default)]
    materials: BTreeMap<String, Paint>,
    #[serde(default, rename = "box")]
    boxes: Vec<Solid>,
    #[serde(default, rename = "ramp")]
    ramps: Vec<Solid>,
    #[serde(default, rename = "prop")]
    props: Vec<Prop>,
    #[serde(default, rename = "spawn")]
    spawns: Vec<Spanned<SpawnTable>>,
    #[serde(default, rename = "marker")]
    markers: Vec<Marker>,
    #[serde(default)]
    flag: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    pickup: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    ladder: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    hurt: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    pad: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    teleporter: Vec<Spanned<FeatureTable>>,
    #[serde(default)]
    door: Vec<Spanned<MoverTable>>,
    #[serde(default)]
    lift: Vec<Spanned<MoverTable>>,
    #[serde(default, rename = "target")]
    targets: Vec<Target>,
    #[serde(default, rename = "mirror")]
    mirrors: Vec<Spanned<Pane>>,
    #[serde(default, rename = "monitor")]
    monitors: Vec<Spanned<Pane>>,
    #[serde(default, rename = "radio")]
    radios: Vec<Spot>,
    #[serde(default, rename = "tree")]
    trees: Vec<Spot>,
    #[serde(default, rename = "drill")]
    drills: Vec<Spanned<DrillTable>>,
    #[serde(default)]
    views: BTreeMap<String, Viewpoint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prop {
    model: Spanned<String>,
    #[serde(default, deserialize_with = "point")]
    at: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    scale: Option<Scale>,
    repeat: Option<Repeat>,
    #[serde(default)]
    stops: Stops,
    visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpawnTable {
    #[serde(deserialize_with = "point")]
    at: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    team: Option<Team>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spot {
    #[serde(deserialize_with = "point")]
    at: Vec3,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pane {
    /// The middle of its lower edge.
    #[serde(deserialize_with = "point")]
    at: Vec3,
    size: Spanned<Vec<f32>>,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    yaw: f32,
    camera: Option<Lens>,
}

impl Pane {
    fn screen(
        &self,
        line: &dyn Fn(Range<usize>) -> usize,
        edition: Edition,
    ) -> Result<Screen, DocumentError> {
        let size = match self.size.get_ref()[..] {
            [width, height] => [width, height],
            // A depth means nothing here. Three whole numbers may be two with a decimal comma.
            [width, height, depth] if [width, height, depth].iter().any(|n| n.fract() != 0.0) => {
                [width, height]
            }
            [width, height, ..] if edition == Edition::First => [width, height],
            _ => refuse!(
                "line {}: `size` must be two numbers, as [1.6, 0.9], with points and not decimal commas",
                line(self.size.span())
            ),
        };
        Ok(Screen::standing(placement(self.at, self.yaw), Vec2::from(size)))
    }
}

fn placement(at: Vec3, yaw: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw.to_radians()), at)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "must be a number, or three as [x, y, z]")]
enum Scale {
    Even(f32),
    Uneven([f32; 3]),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    #[serde(deserialize_with = "within::<_, _, 1, 1000>")]
    count: u16,
    #[serde(deserialize_with = "point")]
    step: Vec3,
}

fn copies(at: Vec3, repeat: Option<Repeat>) -> impl ExactSizeIterator<Item = Vec3> {
    let Repeat { count, step } = repeat.unwrap_or(Repeat { count: 1, step: Vec3::ZERO });
    (0..count).map(move |copy| at + step * f32::from(copy))
}

impl Prop {
    fn placements(&self) -> impl Iterator<Item = Affine3A> {
        let scale = match self.scale.unwrap_or(Scale::Even(1.0)) {
            Scale::Even(factor) => Vec3::splat(factor),
            Scale::Uneven(factors) => Vec3::from(factors),
        };
        copies(self.at, self.repeat)
            .map(move |at| placement(at, self.yaw) * Affine3A::from_scale(scale))
    }
}

/// Adds the map that the file `name` describes in `text`.
pub(super) fn read(
    name: &str,
    text: &str,
    source: &mut dyn Source,
    draft: &mut Draft,
) -> Result<(), DocumentError> {
    let file: MapFile = document::parse(text)?;
    let breaks: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line = |span: Range<usize>| breaks.partition_point(|&offset| offset < span.start) + 1;

    let paints = solids::add(&file, &|span| format!("on line {}", line(span)), draft)?;
    for spawn in &file.spawns {
        let &SpawnTable { at, yaw, team } = spawn.get_ref();
        let team = team.filter(|_| draft.takes_second_edition());
        draft.add_spawn(
            format!("the spawn on line {}", line(spawn.span())),
            Spawn { at, yaw },
            team,
        )?;
    }
    for marker in &file.markers {
        draft.takes_second_edition();
        draft.add_marker("a marker", marker.clone())?;
    }
    file.lamps.iter().try_for_each(|&lamp| draft.add_lamp("a lamp", lamp))?;
    let tables = [&file.flag, &file.pickup, &file.ladder, &file.hurt, &file.pad, &file.teleporter];
    for (word, tables) in Word::ALL.into_iter().zip(tables) {
        for table in tables {
            draft.takes_second_edition();
            let object = format!("the {} on line {}", word.text(), line(table.span()));
            let feature = table.get_ref().read_as(word);
            draft.add_feature(
                &object,
                feature.map_err(|error| DocumentError(format!("{object} {error}")))?,
            )?;
        }
    }
    file.targets.iter().try_for_each(|&target| draft.add_target("a target", target).map(drop))?;
    for drill in &file.drills {
        let named =
            |error| DocumentError(format!("the drill on line {}: {error}", line(drill.span())));
        drill.get_ref().add_to(draft).map_err(named)?;
    }
    for mirror in &file.mirrors {
        let object = format!("the mirror on line {}", line(mirror.span()));
        if mirror.get_ref().camera.is_some() {
            refuse!("{object} has a camera: make it a [[monitor]]");
        }
        draft.add_mirror(&object, mirror.get_ref().screen(&line, draft.read_by)?)?;
    }
    for monitor in &file.monitors {
        let object = format!("the monitor on line {}", line(monitor.span()));
        let screen = monitor.get_ref().screen(&line, draft.read_by)?;
        draft.add_monitor(&object, screen, monitor.get_ref().camera)?;
    }
    file.radios.iter().try_for_each(|radio| draft.add_radio("a radio", radio.at))?;
    for (stock, spots) in [(Stock::Radio, &file.radios), (Stock::Tree, &file.trees)] {
        spots.iter().for_each(|spot| draft.add_stock(stock, placement(spot.at, spot.yaw)));
    }

    let mut models = Models { map_name: name, source, opened: BTreeMap::new(), line: &line };
    for prop in &file.props {
        let marks = Marks { stops: prop.stops, visible: prop.visible.unwrap_or(true) };
        models.place(&prop.model, prop.placements(), marks, draft)?;
    }
    movers::add(&file, &paints, &mut models, draft)?;
    if file.movement.is_some()
        || file.life.is_some()
        || file.sky.is_some()
        || !file.lamps.is_empty()
        || file.mode > ModeName::TeamDeathmatch as usize
    {
        draft.takes_second_edition();
    }
    (draft.movement, draft.life) =
        (file.movement.unwrap_or_default(), file.life.unwrap_or_default());
    (draft.mode, draft.sun, draft.viewpoints) = (file.mode, file.sun, file.views);
    draft.light.sky = file.sky.unwrap_or_default();
    draft.light.is_baked |= file.sky.is_some();
    if draft.light.sky == Sky::Dusk {
        draft.sun.pitch = draft.sun.pitch.min(DUSK_PITCH);
    }
    draft.name = file.name.unwrap_or(std::mem::take(&mut draft.name));
    Ok(())
}

fn mode<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    let name = String::deserialize(input)?;
    let known = MODE_NAMES.iter().position(|known| *known == name);
    known.ok_or_else(|| Error::unknown_variant(&name, MODE_NAMES))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Map;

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
    fn repeats_are_refused_past_the_limits() {
        let solid = "[[box]]\nat = [0, 0, 0]\nsize = [1, 1, 1]\nmaterial = 'm'\n\
                     repeat = { count = 1000, step = [0, 0, 1] }\n";
        assert!(refusal(&solid.repeat(170)).contains("too many triangles"));
        assert!(
            refusal(&solid.replace("0, 1] }", "0, 9] }")).contains("the box on line 8 reaches")
        );
    }

    #[test]
    fn a_size_with_decimal_commas_is_refused_unless_a_server_of_the_first_edition_plays_it() {
        let map = |size: &str| {
            let floor = "box = [{ at = [0, 0, 0], size = [9, 1, 9], material = 'm' }]";
            format!("{HEAD}{floor}\n[[monitor]]\nat = [0, 1, 0]\nsize = {size}")
        };
        for size in ["[1,6, 0,9]", "[1,6, 1]"] {
            let message = Map::from_toml(&map(size)).unwrap_err().to_string();
            assert!(message.contains("line 8: `size`") && message.contains("commas"), "{message}");
            let bundle = crate::map::Bundle::pack([("map.toml", map(size).as_bytes())]);
            assert!(bundle.build_by(Edition::First).is_ok());
        }
        assert_eq!(
            Map::from_toml(&map("[2, 1, 0.1]")).unwrap().screens[0].size,
            Vec2::new(2.0, 1.0)
        );
    }

    #[test]
    fn a_map_without_a_floor_is_refused() {
        assert!(refusal("").contains("nothing to stand on"));
    }
}
