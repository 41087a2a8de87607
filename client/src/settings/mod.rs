//! The player's settings: `settings.toml` in the data folder, under any `--set` of this run.

mod controls;
mod graphics;
mod hud;
mod replays;
mod store;

use anyhow::{Context, Result, anyhow};
use bevy::prelude::{Resource, default};
use holdover_shared::document::{self, within};
use serde::{Deserialize, Serialize};

pub(crate) use self::controls::{Action, Binding, Context as Situation, Controls};
pub(crate) use self::graphics::{AntiAliasing, Effect, Graphics, Preset};
pub(crate) use self::hud::{Accent, Crosshair, Hud, Opponents, Rgb, Shape};
pub(crate) use self::replays::Replays;
pub(crate) use self::store::Store;

#[derive(Clone, Debug, PartialEq, Resource, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(deserialize_with = "document::version::<_, 1>")]
    version: u32,
    pub(crate) name: String,
    pub(crate) input: Input,
    pub(crate) controls: Controls,
    pub(crate) view: View,
    pub(crate) window: Window,
    pub(crate) graphics: Graphics,
    pub(crate) audio: Audio,
    pub(crate) hud: Hud,
    pub(crate) crosshair: Crosshair,
    pub(crate) replays: Replays,
    pub(crate) servers: Servers,
    pub(crate) debug: Debug,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Input {
    #[serde(deserialize_with = "within::<_, _, 0, 100>")]
    pub(crate) sensitivity: f32,
    /// Only for showing the sensitivity as a distance.
    #[serde(deserialize_with = "within::<_, _, 1, 100_000>")]
    pub(crate) dpi: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 10>")]
    pub(crate) sights_factor: f32,
    /// Degrees a second, with the stick all the way over.
    #[serde(deserialize_with = "within::<_, _, 0, 2000>")]
    pub(crate) stick_speed: f32,
    pub(crate) invert: bool,
    pub(crate) toggle_crouch: bool,
    pub(crate) toggle_sights: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct View {
    /// In degrees across a screen of 16:9. A wider screen shows more.
    #[serde(deserialize_with = "within::<_, _, 60, 120>")]
    pub(crate) field_of_view: f32,
    pub(crate) head_bob: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Window {
    pub(crate) fullscreen: bool,
    /// Counted from the left, from 1. At zero the system chooses.
    #[serde(deserialize_with = "within::<_, _, 0, 16>")]
    pub(crate) monitor: u8,
    pub(crate) vsync: bool,
    /// Zero is none.
    #[serde(deserialize_with = "within::<_, _, 0, 1000>")]
    pub(crate) frame_cap: u16,
    /// In percent.
    #[serde(deserialize_with = "within::<_, _, 25, 100>")]
    pub(crate) render_scale: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Audio {
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub(crate) volume: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub(crate) effects: f32,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub(crate) music: f32,
}

/// Addresses, as they are typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Servers {
    pub(crate) favourites: Vec<String>,
    /// Newest first.
    pub(crate) recent: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Debug {
    pub(crate) viewmodel_stencil: bool,
    pub(crate) cascades: bool,
    pub(crate) hitboxes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            name: "Player".into(),
            input: default(),
            controls: default(),
            view: default(),
            window: default(),
            graphics: default(),
            audio: default(),
            hud: default(),
            crosshair: default(),
            replays: default(),
            servers: default(),
            debug: default(),
        }
    }
}

impl Default for Input {
    fn default() -> Self {
        let (invert, toggle_crouch, toggle_sights) = Default::default();
        Self {
            sensitivity: 2.0,
            dpi: 800.0,
            sights_factor: 1.0,
            stick_speed: 240.0,
            invert,
            toggle_crouch,
            toggle_sights,
        }
    }
}

impl Input {
    /// At a sensitivity of 1 it is 0.022°, as in most shooters.
    pub(crate) fn degrees_per_count(&self) -> f32 {
        0.022 * self.sensitivity
    }

    pub(crate) fn centimetres_per_turn(&self) -> f32 {
        360.0 / self.degrees_per_count() / self.dpi * 2.54
    }
}

impl Default for View {
    fn default() -> Self {
        Self { field_of_view: 90.0, head_bob: true }
    }
}

/// Without vsync, for the least input lag, and with a cap that spares the graphics card.
impl Default for Window {
    fn default() -> Self {
        Self { fullscreen: false, monitor: 0, vsync: false, frame_cap: 240, render_scale: 100.0 }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self { volume: 0.8, effects: 1.0, music: 1.0 }
    }
}

impl Default for Debug {
    fn default() -> Self {
        Self { viewmodel_stencil: true, cascades: false, hitboxes: false }
    }
}

impl Settings {
    /// `line` is `KEY=VALUE`.
    fn with(&self, line: &str) -> Result<Self> {
        let (key, text) = line.split_once('=').context("write it as KEY=VALUE")?;
        let mut all = toml::Table::try_from(self)?;
        let (table, key) = match key.trim().split_once('.') {
            Some((section, key)) => {
                let section = all.entry(section).or_insert(toml::Table::new().into());
                (section.as_table_mut().context("there is no such key")?, key)
            }
            None => (&mut all, key.trim()),
        };
        // Text needs no quotes, even if it looks like a number.
        let is_text = table.get(key).is_some_and(toml::Value::is_str);
        let value =
            text.trim().parse().ok().filter(|value: &toml::Value| value.is_str() || !is_text);
        table.insert(key.to_owned(), value.unwrap_or_else(|| text.trim().into()));
        all.try_into().map_err(|error| anyhow!(document::explain(&error)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &str, overrides: &[&str]) -> Result<Settings, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.toml"), file).unwrap();
        let overrides: Vec<_> = overrides.iter().map(|&line| line.to_owned()).collect();
        let (store, settings) =
            Store::open(folder.path(), &overrides).map_err(|error| format!("{error:#}"))?;
        store.fault.map_or(Ok(settings), |fault| Err(fault.to_string()))
    }

    #[test]
    fn an_override_changes_its_key_and_leaves_the_files_others() {
        let overrides = ["graphics.shadow_distance = 80", "name=007"];
        let settings = load("[graphics]\nshadows = false", &overrides).unwrap();
        assert!(!settings.graphics.has(Effect::Shadows) && settings.graphics.has(Effect::Ssao));
        assert_eq!((settings.graphics.shadow_reach(), &*settings.name), (80.0, "007"));
    }

    #[test]
    fn a_preset_decides_each_effect_that_is_not_switched() {
        let low = load("[graphics]\nmirrors = true", &["graphics.preset=low"]).unwrap().graphics;
        let on = Effect::ALL.map(|(effect, ..)| effect).into_iter().filter(|&e| low.has(e));
        assert_eq!(Vec::from_iter(on), [Effect::Toon, Effect::Outlines, Effect::Mirrors]);
    }

    #[test]
    fn a_mistake_is_named_with_its_remedy() {
        for (file, line, remedy) in [
            ("", "graphics.shadow=false", "did you mean `shadows`?"),
            ("", "hud.visible=maybe", "expected a boolean"),
            ("", "graphics.preset=ultra", "`low`, `medium`, `high`"),
            ("", "hud.visible", "KEY=VALUE"),
            ("", "crosshair.color=green", "#30ff60"),
            ("[controls]\njump = ['Spacebar']", "name=x", "line 2"),
            ("[controls]\njumpp = []", "name=x", "did you mean `jump`?"),
            ("\nname = \"Ada", "name=x", "line 2"),
        ] {
            let message = load(file, &[line]).unwrap_err();
            assert!(message.contains(remedy), "{message}");
        }
    }
}
