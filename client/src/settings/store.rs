//! `settings.toml`. A save alters only the keys that have changed, so comments stay and a `--set` is
//! not kept. A file that cannot be read is set aside once the player changes something.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use bevy::prelude::Resource;
use holdover_shared::document;
use holdover_shared::files::{self, FileError};
use toml_edit::{DocumentMut, Item, TableLike};

use super::Settings;

/// How long after a failed save it is tried again.
const RETRY: Duration = Duration::from_secs(3);

#[derive(Resource)]
pub(crate) struct Store {
    path: PathBuf,
    /// As they were at the last save, or at the start.
    saved: Settings,
    /// Those of the last attempt, and when the next is due if that failed.
    tried: (Settings, Option<Duration>),
    /// Why the file was not used.
    pub(crate) fault: Option<FileError>,
}

fn read(path: &Path) -> Result<(String, Settings), FileError> {
    let text = files::read_if_present(path)?.unwrap_or_default();
    let settings = document::parse(&text).map_err(|error| FileError::new(path, error))?;
    Ok((text, settings))
}

impl Store {
    /// Each of `overrides` is `KEY=VALUE`. Only a mistake in one of those is an error.
    pub(crate) fn open(folder: &Path, overrides: &[String]) -> Result<(Self, Settings)> {
        let path = folder.join("settings.toml");
        let (settings, fault) = read(&path)
            .map_or_else(|fault| (Settings::default(), Some(fault)), |(_, read)| (read, None));
        let settings = overrides.iter().try_fold(settings, |settings, line| {
            settings.with(line).with_context(|| format!("--set {}", line.escape_debug()))
        })?;
        let (saved, tried) = (settings.clone(), (settings.clone(), None));
        Ok((Self { path, saved, tried, fault }, settings))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Saves whatever has changed, and tries again what failed. Returns what the player should be told.
    pub(crate) fn keep(&mut self, settings: &Settings, now: Duration) -> Option<String> {
        let is_new = self.tried.0 != *settings;
        if !is_new && self.tried.1.is_none_or(|due| now < due) {
            return None;
        }
        let outcome = self.save(settings);
        let failed_before = self.tried.1.is_some();
        self.tried = (settings.clone(), outcome.is_err().then(|| now.saturating_add(RETRY)));
        match outcome {
            Ok(Some(aside)) => {
                Some(format!("Your faulty settings file is kept as {}", aside.display()))
            }
            Ok(None) => failed_before.then(|| "The settings are saved now".into()),
            Err(error) => is_new.then(|| format!("The settings were not saved: {error:#}")),
        }
    }

    /// Whether they differ from the saved ones only in what the game notes by itself.
    fn is_untouched(&self, settings: &Settings) -> bool {
        let mut own = settings.clone();
        own.hud.show_keys |= self.saved.hud.show_keys;
        own.servers.recent.clone_from(&self.saved.servers.recent);
        own == self.saved
    }

    /// Returns where a faulty file has been moved to, if there was one.
    fn save(&mut self, settings: &Settings) -> Result<Option<PathBuf>> {
        let (text, aside) = match read(&self.path) {
            Ok((text, _)) => (text, None),
            Err(_) if self.is_untouched(settings) => return Ok(None),
            Err(_) => (String::new(), Some(self.set_aside()?)),
        };
        let before = toml::Table::try_from(&self.saved)?;
        let mut file: DocumentMut = text.parse()?;
        file.entry("version").or_insert(toml_edit::value(i64::from(settings.version)));
        alter(file.as_table_mut(), &before, &toml::Table::try_from(settings)?)?;
        files::write(&self.path, &file.to_string())?;
        self.saved.clone_from(settings);
        Ok(aside)
    }

    fn set_aside(&self) -> Result<PathBuf, FileError> {
        let mut names =
            (1..).map(|number| self.path.with_file_name(format!("settings.faulty-{number}.toml")));
        let aside = names.find(|path| !path.exists()).expect("the numbers never run out");
        std::fs::rename(&self.path, &aside).map_err(|error| FileError::new(&self.path, error))?;
        Ok(aside)
    }
}

fn alter(file: &mut dyn TableLike, before: &toml::Table, after: &toml::Table) -> Result<()> {
    before.keys().filter(|key| !after.contains_key(*key)).for_each(|key| drop(file.remove(key)));
    for (key, value) in after.iter().filter(|&(key, value)| before.get(key) != Some(value)) {
        if let Some((before, after)) =
            before.get(key).and_then(toml::Value::as_table).zip(value.as_table())
        {
            let section = file.entry(key).or_insert(toml_edit::table());
            alter(section.as_table_like_mut().context("a section is not a table")?, before, after)?;
            continue;
        }
        // Every number is single precision, which has fewer digits.
        let text =
            value.as_float().map_or(value.to_string(), |number| format!("{:?}", number as f32));
        let (mut new, old) =
            (text.parse::<toml_edit::Value>()?, file.entry(key).or_insert(Item::None));
        *new.decor_mut() = old.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *old = Item::Value(new);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::settings::{Action, Binding, Preset};

    const SAMPLES: [&str; 2] = [
        include_str!("../../../tests/samples/1/settings.toml"),
        include_str!("../../../tests/samples/2/settings.toml"),
    ];

    /// The file after `change` has been saved over `text`, and the folder.
    fn saved(text: &str, change: fn(&mut Settings)) -> (String, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.toml"), text).unwrap();
        let (mut store, mut settings) =
            Store::open(folder.path(), &["debug.cascades=true".into()]).unwrap();
        change(&mut settings);
        store.save(&settings).unwrap();
        let (text, read) = read(&store.path).unwrap();
        settings.debug.cascades = false;
        assert_eq!(read, settings);
        (text, folder)
    }

    #[test]
    fn a_save_keeps_comments_and_other_keys_and_not_an_override() {
        let typed = "\u{feff}# Mine\r\naudio.volume = 1 # loud\r\ninput = { dpi = 400 }\r\n[graphics]\r\nssao = false\r\n";
        let (text, _) = saved(typed, |settings| {
            (settings.audio.volume, settings.input.invert, settings.name) =
                (0.35, true, "\"Zoë\"".into());
            settings.graphics = Preset::Low.into();
            settings.controls.bind(Action::Jump, 0, Some(Binding::WheelDown));
        });
        assert!(text.contains("# Mine") && text.contains("audio.volume = 0.35 # loud"), "{text}");
    }

    #[test]
    fn settings_of_version_1_still_open_with_every_value() {
        for sample in SAMPLES {
            let settings =
                toml::Value::try_from(document::parse::<Settings>(sample).unwrap()).unwrap();
            for (key, stored) in sample.parse::<toml::Table>().unwrap() {
                match stored.as_table() {
                    Some(table) => table
                        .iter()
                        .for_each(|(inner, stored)| assert_eq!(&settings[&key][inner], stored)),
                    None => assert_eq!(settings[&key], stored),
                }
            }
        }
    }

    /// A sample in which a few values are those of other keys, or anything at all.
    fn damaged() -> impl Strategy<Value = String> {
        let lines = SAMPLES.iter().flat_map(|sample| sample.lines());
        let values = Vec::from_iter(lines.filter_map(|line| Some(line.split_once('=')?.1)));
        let value = prop_oneof![
            prop::sample::select(values).prop_map(str::to_owned),
            any::<f64>().prop_map(|number| format!("{number:?}").to_lowercase()),
            "-?[0-9]{1,20}",
            r##"'#?[0-9a-fé]{0,9}'|\['(Mouse|Pad|Key)?\PC{0,3}'\]|\['Mouse[0-9]{1,6}'\]|\PC{0,9}"##,
        ];
        let changes = prop::collection::vec((any::<Index>(), value), 0..3);
        (prop::sample::select(&SAMPLES), changes).prop_map(|(sample, changes)| {
            let mut lines = Vec::from_iter(sample.lines().map(str::to_owned));
            for (index, value) in changes {
                let line = index.get_mut(&mut lines);
                line.replace_range(line.find('=').map_or(0, |at| at + 1).., &value);
            }
            lines.join("\n")
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_settings_are_saved_over_any_file_and_read_back(text in damaged(), other in damaged()) {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("settings.toml"), &text).unwrap();
            let (mut store, opened) = Store::open(folder.path(), &[]).unwrap();
            let mut settings = document::parse(&other).unwrap_or(opened);
            settings.input.invert = !store.saved.input.invert;
            let aside = store.save(&settings).unwrap();
            prop_assert_eq!(read(&store.path).unwrap().1, settings);
            let kept = aside.map(|path| std::fs::read_to_string(path).unwrap());
            prop_assert_eq!(kept, store.fault.map(|_| text));
        }
    }

    #[test]
    fn starting_a_game_leaves_a_faulty_file_where_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "name = \"Ada").unwrap();
        let (mut store, mut settings) = Store::open(folder.path(), &[]).unwrap();
        (settings.hud.show_keys, settings.servers.recent) = (false, vec!["::1".into()]);
        assert_eq!(store.keep(&settings, Duration::ZERO), None);
        assert_eq!(std::fs::read_to_string(path).unwrap(), "name = \"Ada");
    }

    #[test]
    fn a_save_that_failed_is_reported_once_and_tried_until_it_works() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        let (mut store, mut settings) = Store::open(&data, &[]).unwrap();
        std::fs::write(&data, "a file is in the folder's place").unwrap();
        settings.input.invert = true;
        assert!(store.keep(&settings, Duration::ZERO).unwrap().contains("not saved"));
        assert_eq!(store.keep(&settings, RETRY), None);
        std::fs::remove_file(&data).unwrap();
        std::fs::create_dir(&data).unwrap();
        assert!(store.keep(&settings, 2 * RETRY).unwrap().contains("saved now"));
        assert_eq!(read(&store.path).unwrap().1, settings);
    }

    #[test]
    fn a_file_with_a_broken_quote_is_set_aside_whole() {
        let typed = "# Mine\nname = \"Ada\n";
        let (_, folder) = saved(typed, |settings| settings.input.invert = true);
        assert_eq!(
            std::fs::read_to_string(folder.path().join("settings.faulty-1.toml")).unwrap(),
            typed
        );
    }
}
