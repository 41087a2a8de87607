//! The levels that a server plays in turn. It holds two: the one in play, and the next, which a
//! thread of its own loads meanwhile.

use std::sync::Arc;
use std::thread::JoinHandle;

use holdover_shared::files::{FileError, Loaded, Recipe};
use holdover_shared::map::{MapId, ModeName};
use holdover_shared::sim::{Rules, WeaponSpec};

use crate::config::Config;

pub(crate) struct Rotation {
    /// It need not be one of the entries.
    current: Loaded,
    entries: Vec<Entry>,
    /// The index of the entry that follows. With a single entry, the current level is played again.
    upcoming: usize,
    loading: Option<JoinHandle<Result<Loaded, FileError>>>,
    /// Entries that have failed to load since the last change of level.
    failures: usize,
    /// The file and its contents, as they were when the rotation was checked.
    weapons: (String, Vec<WeaponSpec>),
}

/// What is remembered of a level that is not in memory.
struct Entry {
    map: String,
    name: String,
    id: MapId,
    mode: ModeName,
    /// One that was handed over in memory, and so cannot be loaded again.
    held: Option<Loaded>,
}

impl Entry {
    fn of(Loaded { map, rules, bundle, .. }: &Loaded) -> Self {
        let (map, name) = (map.clone(), rules.map.name.clone());
        Self { map, name, id: bundle.id, mode: rules.map.mode, held: None }
    }
}

impl Rotation {
    /// Loads each of the config's maps in turn, to see that it is sound, and keeps the first.
    pub(crate) fn load(config: &Config) -> Result<Self, FileError> {
        let mut levels = config
            .maps()
            .into_iter()
            .map(|map| Recipe { map, ..config.recipe() }.load().inspect(report));
        let current = levels.next().expect("a config names a map")?;
        let rest = levels.map(|level| Ok(Entry::of(&level?)));
        let entries =
            [Ok(Entry::of(&current))].into_iter().chain(rest).collect::<Result<Vec<_>, _>>()?;
        let (weapons, upcoming) = (weapons_of(&current), 1 % entries.len());
        Ok(Self { current, entries, upcoming, loading: None, failures: 0, weapons })
    }

    pub(crate) fn current(&self) -> &Loaded {
        &self.current
    }

    pub(crate) fn next_name(&self) -> &str {
        match &self.entries[..] {
            [_] => &self.current.rules.map.name,
            entries => &entries[self.upcoming].name,
        }
    }

    /// The first map that is a range, unless the host chooses the mode.
    pub(crate) fn first_range(&self, chosen: Option<ModeName>) -> Option<&str> {
        let is_range = |entry: &&Entry| chosen.unwrap_or(entry.mode) == ModeName::Range;
        self.entries.iter().find(is_range).map(|entry| entry.map.as_str())
    }

    /// Starts to load the next level, unless that is under way.
    pub(crate) fn prepare(&mut self) {
        let next = &self.entries[self.upcoming];
        if self.loading.is_none() && self.entries.len() > 1 && next.held.is_none() {
            let recipe =
                Recipe { map: next.map.clone(), weapons: None, rate: self.current.rules.rate };
            self.loading = Some(std::thread::spawn(move || recipe.load()));
        }
    }

    /// Moves on, and returns whether it has. Unless it may `wait`, it does so only once the next
    /// level has loaded. A map that no longer loads is passed over.
    pub(crate) fn turn(&mut self, wait: bool) -> bool {
        while self.entries.len() > 1 && self.failures < self.entries.len() {
            self.prepare();
            let next = match self.loading.take_if(|thread| wait || thread.is_finished()) {
                Some(thread) => {
                    thread.join().expect("loading a map panicked").map(|l| self.armed(l))
                }
                None => match &self.entries[self.upcoming].held {
                    Some(level) => Ok(level.clone()),
                    None => return false,
                },
            };
            self.go_on_after(self.upcoming);
            match next {
                Ok(level) => {
                    self.set_current(level);
                    break;
                }
                Err(error) => {
                    tracing::warn!(event = "map_skipped", error = error.to_string());
                    self.failures += 1;
                }
            }
        }
        self.failures = 0;
        true
    }

    /// Plays `level` now. If it is an entry the rotation goes on from there, and else from where it was.
    pub(crate) fn play(&mut self, level: Loaded) {
        report(&level);
        if let Some(index) = self.entries.iter().position(|entry| entry.map == level.map) {
            self.entries[index] = Entry::of(&level);
            self.go_on_after(index);
        }
        self.set_current(level);
    }

    /// Puts `level` in the place of the current one, now and whenever its turn comes again.
    pub(crate) fn replace(&mut self, level: Loaded) {
        report(&level);
        let index = (self.upcoming + self.entries.len() - 1) % self.entries.len();
        if self.entries[index].map == self.current.map {
            self.entries[index] = Entry { held: Some(level.clone()), ..Entry::of(&level) };
        }
        self.set_current(level);
    }

    /// Takes a level whose files were saved, and its weapons for all. Returns whether that changes
    /// the current one.
    pub(crate) fn refresh(&mut self, level: Loaded) -> bool {
        report(&level);
        self.weapons = weapons_of(&level);
        self.loading.take_if(|_| self.entries[self.upcoming].map == level.map);
        match (level.map == self.current.map, level.weapons == self.current.weapons) {
            (true, _) => self.set_current(level),
            (false, false) => self.set_current(self.armed(self.current.clone())),
            (false, true) => return false,
        }
        true
    }

    /// Loads `map` again as the current level, in place of the first. One that is gone is left.
    pub(crate) fn stay_on(&mut self, map: String) {
        let recipe = Recipe { map, weapons: None, rate: self.current.rules.rate };
        if recipe.map != self.current.map
            && let Ok(level) = recipe.load()
        {
            self.play(self.armed(level));
        }
    }

    /// Takes over from an `old` rotation. Returns whether that one's level goes on, as it does if it
    /// is in this one, unchanged.
    pub(crate) fn take_over(&mut self, old: Self) -> bool {
        let id = old.current.bundle.id;
        let index = self.entries.iter().position(|entry| entry.id == id);
        let goes_on = (index.is_some() || self.current.bundle.id == id)
            && self.weapons.0 == old.current.weapons;
        let same_maps = self.entries.iter().map(|e| &e.map).eq(old.entries.iter().map(|e| &e.map));
        if same_maps && (goes_on || self.current.map == old.current.map) {
            self.upcoming = old.upcoming;
        } else if let Some(index) = index.filter(|_| goes_on) {
            self.go_on_after(index);
        }
        if goes_on {
            self.set_current(old.current.clone());
        }
        discard(old);
        goes_on
    }

    fn go_on_after(&mut self, index: usize) {
        let upcoming = (index + 1) % self.entries.len();
        if std::mem::replace(&mut self.upcoming, upcoming) != upcoming {
            self.loading.take().into_iter().for_each(discard);
        }
    }

    fn set_current(&mut self, level: Loaded) {
        discard(std::mem::replace(&mut self.current, level));
    }

    /// `level` with the rotation's weapons.
    fn armed(&self, level: Loaded) -> Loaded {
        let (map, (text, weapons)) = (level.rules.map.clone(), self.weapons.clone());
        let rules = Arc::new(Rules { rate: level.rules.rate, map, weapons });
        Loaded { rules, weapons: text, ..level }
    }
}

fn weapons_of(level: &Loaded) -> (String, Vec<WeaponSpec>) {
    (level.weapons.clone(), level.rules.weapons.clone())
}

fn report(level: &Loaded) {
    for warning in &level.rules.map.warnings {
        tracing::warn!(event = "map_warning", warning);
    }
}

/// Freeing a large map takes longer than a tick.
pub(crate) fn discard(heavy: impl Send + 'static) {
    let _ = std::thread::Builder::new().spawn(move || drop(heavy));
}

impl Config {
    /// Loads each level in turn, and sees that the rotation can get past it.
    pub fn check(&self) -> Result<(), FileError> {
        let rotation = Rotation::load(self)?;
        let endless = self.rotates() && self.deathmatch.time_limit_minutes == 0.0;
        rotation.first_range(self.mode).filter(|_| endless).map_or(Ok(()), |map| {
            let fault = "the rotation would stay on this range for ever: set `time_limit_minutes` or `mode`";
            Err(FileError::new(map, fault))
        })
    }
}
