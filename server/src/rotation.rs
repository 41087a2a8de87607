//! The levels that a server plays in turn. It holds two: the one in play, and the next, which a
//! thread of its own loads meanwhile.

use std::sync::Arc;
use std::thread::JoinHandle;

use holdover_shared::files::{FileError, Loaded, Recipe};
use holdover_shared::map::{MapId, ModeName};
use holdover_shared::sim::{Rules, WeaponSpec};

use crate::config::{Config, Turn, name_of};
use crate::modes;

pub(crate) struct Rotation {
    /// It need not be one of the entries.
    current: Loaded,
    /// That of its entry.
    mode: Option<String>,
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
    turn: Turn,
    name: String,
    id: MapId,
    own_mode: ModeName,
    /// One that was handed over in memory, and so cannot be loaded again.
    held: Option<Loaded>,
}

impl Entry {
    fn of(Loaded { map, rules, bundle, .. }: &Loaded, mode: Option<String>) -> Self {
        let (turn, name) = (Turn { map: map.clone(), mode }, rules.map.name.clone());
        Self { turn, name, id: bundle.id, own_mode: rules.map.mode, held: None }
    }

    fn holding(level: &Loaded, mode: Option<String>) -> Self {
        Self { held: Some(level.clone()), ..Self::of(level, mode) }
    }
}

impl Rotation {
    /// Checks the config's modes, loads each of its maps in turn to see that it is sound, and keeps
    /// the first.
    pub(crate) fn load(config: &Config) -> Result<Self, FileError> {
        modes::check(config)?;
        let (mut first, mut entries) = (None, Vec::new());
        for Turn { map, mode } in config.turns() {
            let level = Recipe { map, ..config.recipe() }.load().inspect(report)?;
            entries.push(Entry::of(&level, mode));
            first.get_or_insert(level);
        }
        Ok(Self::starting_with(first.expect("a config names a map"), entries))
    }

    /// Of levels that stay in memory.
    pub(crate) fn holding(levels: &[Loaded]) -> Option<Self> {
        let entries = levels.iter().map(|level| Entry::holding(level, None)).collect();
        Some(Self::starting_with(levels.first()?.clone(), entries))
    }

    fn starting_with(current: Loaded, entries: Vec<Entry>) -> Self {
        let (weapons, upcoming) = (weapons_of(&current), 1 % entries.len());
        let mode = entries[0].turn.mode.clone();
        Self { current, mode, entries, upcoming, loading: None, failures: 0, weapons }
    }

    /// The name of the mode that the current level is played in.
    pub(crate) fn mode<'a>(&'a self, config: &'a Config) -> &'a str {
        self.mode.as_deref().or(config.mode_name()).unwrap_or(self.current.rules.map.mode_name)
    }

    /// The current level no longer has a mode of its own.
    pub(crate) fn forget_mode(&mut self) {
        self.mode = None;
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

    fn first_range(&self, config: &Config) -> Option<&str> {
        let is_range = |Entry { turn, own_mode, .. }: &&Entry| {
            let mode = turn.mode.as_deref().or(config.mode_name()).unwrap_or(name_of(*own_mode));
            mode == name_of(ModeName::Range)
        };
        self.entries.iter().find(is_range).map(|entry| entry.turn.map.as_str())
    }

    /// Starts to load the next level, unless that is under way.
    pub(crate) fn prepare(&mut self) {
        let next = &self.entries[self.upcoming];
        if self.loading.is_none() && self.entries.len() > 1 && next.held.is_none() {
            let recipe =
                Recipe { map: next.turn.map.clone(), weapons: None, rate: self.current.rules.rate };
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
            let mode = self.entries[self.upcoming].turn.mode.clone();
            self.go_on_after(self.upcoming);
            match next {
                Ok(level) => {
                    self.mode = mode;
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
        self.mode = None;
        if let Some(index) = self.entries.iter().position(|entry| entry.turn.map == level.map) {
            self.mode = self.entries[index].turn.mode.clone();
            self.entries[index] = Entry::of(&level, self.mode.clone());
            self.go_on_after(index);
        }
        self.set_current(level);
    }

    /// Puts `level` in the place of the current one, now and whenever its turn comes again.
    pub(crate) fn replace(&mut self, level: Loaded) {
        report(&level);
        let index = (self.upcoming + self.entries.len() - 1) % self.entries.len();
        if self.entries[index].turn.map == self.current.map {
            self.entries[index] = Entry::holding(&level, self.entries[index].turn.mode.take());
        }
        self.set_current(level);
    }

    /// Takes a level whose files were saved, and its weapons for all. Returns whether that changes
    /// the current one.
    pub(crate) fn refresh(&mut self, level: Loaded) -> bool {
        report(&level);
        self.weapons = weapons_of(&level);
        self.loading.take_if(|_| self.entries[self.upcoming].turn.map == level.map);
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
        let same_turns =
            self.entries.iter().map(|e| &e.turn).eq(old.entries.iter().map(|e| &e.turn));
        if same_turns && (goes_on || self.current.map == old.current.map) {
            (self.upcoming, self.mode) = (old.upcoming, old.mode.clone());
        } else if let Some(index) = index.filter(|_| goes_on) {
            self.mode = self.entries[index].turn.mode.clone();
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
        rotation.first_range(self).filter(|_| endless).map_or(Ok(()), |map| {
            let fault = "the rotation would stay on this range for ever: set `time_limit_minutes` or `mode`";
            Err(FileError::new(map, fault))
        })
    }
}
