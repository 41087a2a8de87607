//! The built-in modes, and how any mode is found by its name. The modes use only what is public.

mod capture;
mod deathmatch;
mod drill_race;
mod range;

use holdover_shared::files::FileError;
use holdover_shared::text;

use self::capture::CaptureTheFlag;
use self::deathmatch::Deathmatch;
use self::range::Range;
use crate::config::{Config, Modes};
use crate::game::Mode;

fn built_in() -> Modes {
    Modes::default()
        .with::<Range>()
        .with::<Deathmatch<false>>()
        .with::<Deathmatch<true>>()
        .with::<CaptureTheFlag>()
}

/// Those of the built-in modes and of the `added` ones.
pub(crate) fn names(added: &Modes) -> Vec<&'static str> {
    let mut names = Vec::from_iter(built_in().names());
    names.retain(|name| !added.names().any(|own| own == *name));
    names.extend(added.names());
    names
}

pub(crate) fn make(name: &str, config: &Config) -> Result<Box<dyn Mode>, FileError> {
    let made = config.modes.make(name, config).or_else(|| built_in().make(name, config));
    made.unwrap_or_else(|| {
        let (name, known) = (text::clean(name, 40), names(&config.modes).join(", "));
        Err(config.fault(format!("there is no mode {name:?}: choose one of {known}")))
    })
}

/// Whether every mode that the settings name exists, and has sound settings.
pub(crate) fn check(config: &Config) -> Result<(), FileError> {
    let turns = config.turns();
    let of_turns = turns.iter().filter_map(|turn| turn.terms.mode.as_deref());
    let mut named =
        of_turns.chain(config.mode_name()).chain(config.mode_settings.keys().map(|key| &**key));
    named.try_for_each(|name| make(name, config).map(drop))
}
