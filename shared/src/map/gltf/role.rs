//! What an object is for, by its name and its custom properties. Properties win.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf::json::{Extras, Mesh, Node};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::document::{hex_color, likely};
use crate::map::feature::{FeatureTable, Word};
use crate::map::mover::MoverTable;
use crate::map::{Lamp, Stock, Stops, TargetKind, Team};

#[rustfmt::skip]
const KINDS: [&str; 17] = [
    "spawn", "target", "marker", "mirror", "monitor", "radio", "tree", "scenery",
    "flag", "pickup", "ladder", "hurt", "pad", "teleporter", "door", "lift", "lamp",
];
const KEYS: [&str; 7] = ["kind", "team", "shape", "rail", "speed", "stops", "visible"];
const METRES: &str = "three numbers, with Y up";
/// Of a target on a rail, in metres a second.
const USUAL_SPEED: f32 = 2.5;

#[derive(Clone)]
pub(super) enum Role {
    Scenery,
    Spawn(Option<Team>),
    /// With its name.
    Marker(String),
    /// Its points have yet to be placed.
    Feature(Word, Box<FeatureTable>),
    /// The same. Its mesh moves, and so do those of the objects inside it.
    Mover {
        is_lift: bool,
        table: Box<MoverTable>,
    },
    /// Its mesh stays, as its fitting.
    Lamp(Lamp),
    Mirror,
    Monitor,
    /// The built-in model stands in for an object that has none of its own.
    Stock(Stock),
    /// Its rail runs along its own X axis.
    Target {
        kind: TargetKind,
        rail_m: f32,
        speed: f32,
        /// By more than the first word of its name.
        is_meant: bool,
    },
}

/// They hold for an object and for everything inside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::map) struct Marks {
    pub(in crate::map) stops: Stops,
    pub(in crate::map) visible: bool,
}

impl Default for Marks {
    fn default() -> Self {
        Self { stops: Stops::Everything, visible: true }
    }
}

impl Marks {
    pub(super) fn and(self, other: Self) -> Self {
        Self { stops: self.stops.and(other.stops), visible: self.visible && other.visible }
    }
}

/// An object's properties. One that makes no sense is reported, and counts as absent.
struct Properties<W> {
    all: Table,
    warn: W,
}

impl<W: FnMut(String)> Properties<W> {
    fn take<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.all.remove(key)?;
        let understood = read(&value);
        if understood.is_none() {
            (self.warn)(format!("`{key}` is {:.60}, and must be {expected}", value.to_string()));
        }
        understood
    }

    /// What is left out is taken from the object's name, as in `@flag blue` and `@pickup health`.
    fn feature(&mut self, own: Word, words: &[String]) -> FeatureTable {
        let mut table = FeatureTable::default();
        let gift = words.iter().find(|&word| word != own.text()).cloned();
        for &key in own.keys() {
            match key {
                "team" => table.team = self.take(key, "blue or red", word).or(named(words)),
                "gives" => table.gives = self.take(key, "text", word).or(gift.clone()),
                "amount" => table.amount = self.take(key, "from 1 to 100", number(1.0..=100.0)),
                "seconds" => table.seconds = self.take(key, "from 1 to 3600", number(1.0..=3600.0)),
                "per_second" => {
                    table.per_second = self.take(key, "from 1 to 10000", number(1.0..=1e4))
                }
                "size" => table.size = self.take(key, METRES, vector),
                "to" => table.to = self.take(key, METRES, vector),
                _ => {}
            }
        }
        table
    }

    /// A colour is text, as in TOML, or the linear parts that Blender's colour picker stores.
    fn lamp(&mut self, usual: Lamp) -> Lamp {
        let color = |value: &Value| hex_color(value).ok().or_else(|| super::lamp::color(value));
        Lamp {
            color: self.take("color", "a colour such as #ffe0b0", color).unwrap_or(usual.color),
            range: self
                .take("range", "metres, from 0 to 100", number(0.0..=100.0))
                .unwrap_or(usual.range),
            brightness: self
                .take("brightness", "from 0 to 10", number(0.0..=10.0))
                .unwrap_or(usual.brightness),
            ..usual
        }
    }

    /// A door may also have its trigger in its name, as in `@door use`.
    fn mover(&mut self, words: &[String]) -> MoverTable {
        MoverTable {
            to: self.take("to", METRES, vector),
            size: self.take("size", METRES, vector),
            speed: self.take("speed", "metres a second, from 0 to 30", number(0.0..=30.0)),
            seconds: self.take("seconds", "from 1 to 3600", number(1.0..=3600.0)),
            opens: self.take("opens", "approach or use", word).or(named(words)),
            ..MoverTable::default()
        }
    }
}

/// An array, or the same typed as text.
fn vector(value: &Value) -> Option<Vec3> {
    let typed = || {
        serde_json::from_str(&format!("[{}]", value.as_str()?.trim().trim_matches(['[', ']']))).ok()
    };
    serde_json::from_value(value.clone()).ok().or_else(typed)
}

fn word<T: DeserializeOwned>(value: &Value) -> Option<T> {
    serde_json::from_value(value.as_str()?.trim().to_lowercase().into()).ok()
}

fn number(range: std::ops::RangeInclusive<f64>) -> impl Fn(&Value) -> Option<f32> {
    move |value| {
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        number.filter(|number| range.contains(number)).map(|number| number as f32)
    }
}

/// Blender's own properties are numbers unless their type is changed.
fn switch(value: &Value) -> Option<bool> {
    let typed = || value.as_str()?.trim().to_lowercase().parse().ok();
    value.as_bool().or_else(|| value.as_f64().map(|number| number != 0.0)).or_else(typed)
}

/// A name's words, in lower case. One ends at anything that is not a letter.
pub(super) fn words(name: Option<&str>) -> Vec<String> {
    let parts = name.unwrap_or_default().split(|c: char| !c.is_alphabetic());
    parts.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The first of `words` that is a `T`.
pub(super) fn named<T: DeserializeOwned>(words: &[String]) -> Option<T> {
    words.iter().find_map(|part| word(&part.as_str().into()))
}

/// Custom properties, by their keys in lower case.
pub(super) type Table = BTreeMap<String, Value>;

fn table(extras: &Extras) -> Table {
    let all = extras.as_ref().and_then(|raw| serde_json::from_str::<Table>(raw.get()).ok());
    all.into_iter().flatten().map(|(key, value)| (key.trim().to_lowercase(), value)).collect()
}

/// Blender has custom properties on an object's mesh too. Those that can mean something here.
pub(super) fn of_mesh(mesh: &Mesh) -> Table {
    let mut all = table(&mesh.extras);
    let own: &[&str] = match all.get("kind").and_then(word::<String>).as_deref() {
        Some("marker") => &["name"],
        Some("lamp") => &["color", "range", "brightness"],
        Some("door" | "lift") => &["to", "size", "seconds", "opens"],
        kind => feature(kind).map_or(&[], Word::keys),
    };
    all.retain(|key, value| {
        (KEYS.contains(&key.as_str()) || own.contains(&key.as_str()))
            && value.to_string().len() <= 64
    });
    all
}

fn feature(kind: Option<&str>) -> Option<Word> {
    Word::ALL.into_iter().find(|word| Some(word.text()) == kind)
}

/// The node's own properties win over the `inherited` ones of its mesh, and over the `lamp` that it holds.
pub(super) fn of(
    node: &Node,
    mut inherited: Table,
    lamp: Option<Lamp>,
    warn: impl FnMut(String),
) -> (Role, Marks) {
    let words = words(node.name.as_deref());
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    inherited.extend(table(&node.extras));
    let mut properties = Properties { all: inherited, warn };

    let known = |value: &Value| word::<String>(value).filter(|kind| KINDS.contains(&kind.as_str()));
    let kind = properties.take("kind", &format!("one of {}", KINDS.join(", ")), known);
    // A stored map may have scenery that is merely called so.
    let is_meant = kind.is_some() || node.name.iter().any(|name| name.starts_with('@'));
    let role = match kind.as_ref().or(words.first()).map(String::as_str) {
        Some("spawn") => {
            Role::Spawn(properties.take("team", "blue or red", word).or(named(&words)))
        }
        kind if let Some(word) = feature(kind).filter(|_| is_meant) => {
            Role::Feature(word, Box::new(properties.feature(word, &words)))
        }
        Some(kind @ ("door" | "lift")) if is_meant => {
            Role::Mover { is_lift: kind == "lift", table: Box::new(properties.mover(&words)) }
        }
        Some("marker") if is_meant => {
            let name = properties.take("name", "text", |value| value.as_str().map(str::to_owned));
            let unnamed = words.iter().map(String::as_str).filter(|&word| word != "marker");
            Role::Marker(name.unwrap_or(Vec::from_iter(unnamed).join(" ")))
        }
        Some("lamp") if is_meant => Role::Lamp(properties.lamp(lamp.unwrap_or(Lamp::usual()))),
        Some("mirror") => Role::Mirror,
        Some("monitor") => Role::Monitor,
        Some("radio") => Role::Stock(Stock::Radio),
        Some("tree") => Role::Stock(Stock::Tree),
        Some("target") => {
            let kind = properties.take("shape", "silhouette, box or paper", word).or(named(&words));
            let rail_m =
                properties.take("rail", "metres, from -200 to 200", number(-200.0..=200.0));
            let speed =
                properties.take("speed", "metres a second, from 0 to 30", number(0.0..=30.0));
            Role::Target {
                kind: kind.unwrap_or(TargetKind::Silhouette),
                rail_m: rail_m.unwrap_or(0.0),
                speed: speed.unwrap_or(USUAL_SPEED),
                is_meant,
            }
        }
        Some(unknown) if is_meant && !KINDS.contains(&unknown) => {
            let guess = likely(&format!("{unknown:.20}"), KINDS);
            let guess =
                guess.map(|meant| format!(": did you mean `@{meant}`?")).unwrap_or_default();
            (properties.warn)(format!("`@{unknown:.20}` is unknown, so it is scenery{guess}"));
            Role::Scenery
        }
        _ => Role::Scenery,
    };
    let by_name = [
        ("nocollide", Stops::Nothing),
        ("playersonly", Stops::Players),
        ("bulletsonly", Stops::Bullets),
    ];
    let named = by_name.into_iter().find(|(mark, _)| has(mark)).map(|(_, stops)| stops);
    let stops = properties.take("stops", "everything, players, bullets or nothing", word).or(named);
    let visible = properties.take("visible", "true or false", switch).unwrap_or(!has("invisible"));

    // Add-ons leave properties of their own on scenery, so there a key is reported only if it and its
    // value are both much like ours.
    for (key, value) in properties.all.iter().filter(|(key, _)| key.len() < 64) {
        let suits = |meant: &&str| match *meant {
            _ if !matches!(role, Role::Scenery | Role::Stock(_)) => true,
            "kind" => known(value).is_some(),
            "stops" => word::<Stops>(value).is_some(),
            "visible" => switch(value).is_some() && strsim::damerau_levenshtein(key, meant) <= 2,
            _ => meant == key,
        };
        match likely(key, KEYS).filter(suits) {
            Some("team") if !matches!(role, Role::Spawn(_)) => {}
            Some(meant) if meant == key => {
                (properties.warn)(format!("`{key}` is for targets only"))
            }
            Some(meant) => {
                (properties.warn)(format!("unknown key `{key}`: did you mean `{meant}`?"))
            }
            None if !matches!(role, Role::Scenery | Role::Stock(_)) => {
                (properties.warn)(format!("unknown key `{key}`"))
            }
            None => {}
        }
    }
    (role, Marks { stops: stops.unwrap_or_default(), visible })
}
