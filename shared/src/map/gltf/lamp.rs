//! The lamps of `KHR_lights_punctual`. Their strengths follow a law of squares that would blind or
//! vanish here, so a strength decides only how far a lamp reaches.

use glam::Vec3;
use gltf::json::Node;
use serde_json::Value;

use super::schema::Root;
use crate::map::Lamp;

const EXTENSION: &str = "KHR_lights_punctual";
/// Blender exports a lamp of 100 W as this many candelas.
const USUAL_CANDELAS: f32 = 5435.0;
/// In metres.
const RANGES_M: [f32; 2] = [4.0, 40.0];

/// The file's own description of the light on a node.
pub(super) fn light<'a>(root: &'a Root, node: &Node) -> Option<&'a Value> {
    let index = node.extensions.as_ref()?.khr_lights_punctual.as_ref()?.light;
    root.extensions[EXTENSION]["lights"].get(index.value())
}

/// Unless it is a sun.
pub(super) fn of(root: &Root, node: &Node) -> Option<Lamp> {
    let (light, usual) =
        (light(root, node).filter(|own| own["type"] != "directional")?, Lamp::usual());
    let number = |key: &str| light[key].as_f64().map(|number| number as f32);
    let reach = usual.range * (number("intensity").unwrap_or(1.0).max(0.0) / USUAL_CANDELAS).sqrt();
    Some(Lamp {
        color: color(&light["color"]).unwrap_or(Vec3::ONE),
        range: number("range").unwrap_or(reach).clamp(RANGES_M[0], RANGES_M[1]),
        ..usual
    })
}

/// Three linear parts. It builds no error, which would quote all of a long string for each node.
pub(super) fn color(value: &Value) -> Option<Vec3> {
    let part = |index: usize| Some(value.get(index)?.as_f64()?.clamp(0.0, 1.0) as f32);
    Some(Vec3::new(part(0)?, part(1)?, part(2)?))
}
