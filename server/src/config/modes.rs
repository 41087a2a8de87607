//! Modes by name: which there are, which is chosen, and the settings that each has of its own.

use clap::ValueEnum;
use holdover_shared::document;
use holdover_shared::files::FileError;
use holdover_shared::map::{MODE_NAMES, ModeName};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, ValueDeserializer};

use super::Config;
use crate::game::Mode;

/// A mode that a host chooses by its name: with `--mode`, the command `mode`, or in a rotation.
pub trait NamedMode: Mode + Sized + 'static {
    /// In lower case, with hyphens between its words.
    const NAME: &'static str;

    /// What `[modes.NAME]` holds in the server's file. Without that table, it is the default.
    type Settings: DeserializeOwned + Default;

    /// Called for each level that is played in this mode, and when the settings are checked.
    fn new(settings: Self::Settings, config: &Config) -> Self;
}

type Maker = fn(&Config) -> Result<Box<dyn Mode>, FileError>;

/// A list of named modes. It is no setting, so it makes no two configs differ.
#[derive(Clone, Debug, Default)]
pub struct Modes(Vec<(&'static str, Maker)>);

impl Modes {
    /// With one more. It takes the place of any mode of the same name, a built-in one too.
    pub fn with<M: NamedMode>(mut self) -> Self {
        let make: Maker = |config| Ok(Box::new(M::new(config.settings_of(M::NAME)?, config)));
        self.0.retain(|(name, _)| *name != M::NAME);
        self.0.push((M::NAME, make));
        self
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }

    pub(crate) fn make(
        &self,
        name: &str,
        config: &Config,
    ) -> Option<Result<Box<dyn Mode>, FileError>> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, make)| make(config))
    }
}

impl PartialEq for Modes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub(crate) fn name_of(mode: ModeName) -> &'static str {
    MODE_NAMES[mode as usize]
}

impl Config {
    /// Without one, each map is played in its own.
    pub fn mode_name(&self) -> Option<&str> {
        self.mode.map(name_of).or(self.added_mode.as_deref())
    }

    /// A name that no mode has is refused when the server starts.
    pub fn set_mode(&mut self, name: Option<&str>) {
        let name = name.map(|name| name.trim().to_lowercase());
        self.mode = name.as_ref().and_then(|name| ModeName::from_str(name, false).ok());
        self.added_mode = name.filter(|_| self.mode.is_none());
    }

    /// A fault in the settings, with their file if they have one.
    pub(crate) fn fault(&self, fault: impl std::fmt::Display) -> FileError {
        let path = Some(&*self.origin.path).filter(|path| !path.as_os_str().is_empty());
        FileError::new(path.unwrap_or("the settings".as_ref()), fault)
    }

    fn settings_of<S: DeserializeOwned + Default>(&self, mode: &str) -> Result<S, FileError> {
        // Only the file's own text knows the line.
        let in_file = || {
            let file = DeTable::parse(&self.origin.text).ok()?;
            let table = file.get_ref().get("modes")?.get_ref().get(mode)?.clone();
            let mut error = S::deserialize(ValueDeserializer::from(table)).err()?;
            error.set_input(Some(&self.origin.text));
            Some(error)
        };
        let Some(table) = self.mode_settings.get(mode) else { return Ok(S::default()) };
        table.clone().try_into().map_err(|error| {
            self.fault(format!(
                "[modes.{mode}]: {}",
                document::explain(&in_file().unwrap_or(error))
            ))
        })
    }
}
