//! The player's settings: `settings.toml` in the data folder, under any `--set` of this run.

mod graphics;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bevy::prelude::Resource;
use holdover_shared::document::{self, within};
use holdover_shared::files::{self, FileError};
use serde::{Deserialize, Serialize};

pub(crate) use self::graphics::{Effect, Graphics, Preset};

#[derive(Clone, Debug, PartialEq, Resource, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(deserialize_with = "document::version::<_, 1>")]
    version: u32,
    pub(crate) name: String,
    pub(crate) input: Input,
    pub(crate) graphics: Graphics,
    pub(crate) audio: Audio,
    pub(crate) hud: Hud,
    pub(crate) debug: Debug,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Input {
    /// At 1, a count of the mouse turns the view by 0.022°.
    #[serde(deserialize_with = "within::<_, _, 0, 100>")]
    pub(crate) sensitivity: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Audio {
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub(crate) volume: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hud {
    pub(crate) visible: bool,
    pub(crate) net_graph: bool,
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
        let (input, graphics, audio, hud, debug) = Default::default();
        Self { version: 1, name: "Player".into(), input, graphics, audio, hud, debug }
    }
}

impl Default for Input {
    fn default() -> Self {
        Self { sensitivity: 2.0 }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self { volume: 0.8 }
    }
}

impl Default for Hud {
    fn default() -> Self {
        Self { visible: true, net_graph: false }
    }
}

impl Default for Debug {
    fn default() -> Self {
        Self { viewmodel_stencil: true, cascades: false, hitboxes: false }
    }
}

impl Settings {
    /// Each of `overrides` is `KEY=VALUE`.
    pub(crate) fn load(folder: &Path, overrides: &[String]) -> Result<Self> {
        let path = folder.join("settings.toml");
        let text = files::read_if_present(&path)?.unwrap_or_default();
        let settings: Self = document::parse(&text).map_err(|error| FileError::new(path, error))?;
        overrides.iter().try_fold(settings, |settings, line| {
            settings.with(line).with_context(|| format!("--set {}", line.escape_debug()))
        })
    }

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
        Settings::load(folder.path(), &overrides).map_err(|error| format!("{error:#}"))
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
            ("\nname = \"Ada", "name=x", "line 2"),
        ] {
            let message = load(file, &[line]).unwrap_err();
            assert!(message.contains(remedy), "{message}");
        }
    }
}
