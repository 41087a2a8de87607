//! The levels that a server plays in turn. It holds two: the one in play, and the next, which a
//! thread of its own loads meanwhile.

use std::sync::Arc;
use std::thread::JoinHandle;

use holdover_shared::files::{FileError, Loaded, Recipe};
use holdover_shared::map::{MapId, ModeName};
use holdover_shared::sim::{Rules, WeaponSpec};

use crate::config::{Config, Terms, Turn, name_of};
use crate::modes;

/// A weapons file and its contents, as they were when the rotation was checked.
type Arms = (String, Vec<WeaponSpec>);

pub(crate) struct Rotation {
    /// It need not be one of the entries.
    current: Loaded,
    /// Those of its entry.
    pub(crate) terms: Terms,
    /// It is played next, before the rotation goes on.
    queued: Option<Loaded>,
    entries: Vec<Entry>,
    /// The index of the entry that follows. With a single entry, the current level is played again.
    upcoming: usize,
    loading: Option<JoinHandle<Result<Loaded, FileError>>>,
    /// Entries that have failed to load since the last change of level.
    failures: usize,
    /// The server's. Without them each map has those of the built-in weapons that it needs.
    weapons: Option<Arms>,
    is_dedicated: bool,
}

/// What is remembered of a level that is not in memory.
struct Entry {
    turn: Turn,
    name: String,
    id: MapId,
    own_mode: ModeName,
    /// If its terms name any.
    weapons: Option<Arms>,
    /// One that was handed over in memory, and so cannot be loaded again.
    held: Option<Loaded>,
}

impl Entry {
    fn of(level: &Loaded, terms: Terms) -> Self {
        let (map, weapons) = (&level.rules.map, terms.weapons.as_ref().map(|_| weapons_of(level)));
        let turn = Turn { map: level.map.clone(), terms };
        Self {
            turn,
            name: map.name.clone(),
            id: level.bundle.id,
            own_mode: map.mode,
            weapons,
            held: None,
        }
    }

    fn holding(level: &Loaded, terms: Terms) -> Self {
        Self { held: Some(level.clone()), ..Self::of(level, terms) }
    }
}

impl Rotation {
    /// Checks the config's modes, loads each of its maps in turn to see that it is sound, and keeps
    /// the first.
    pub(crate) fn load(config: &Config) -> Result<Self, FileError> {
        modes::check(config)?;
        let (mut first, mut entries, mut common) = (None, Vec::new(), None);
        for Turn { map, terms } in config.turns() {
            let weapons = terms.weapons.clone().or(config.weapons.clone());
            let recipe = Recipe { map, weapons, ..config.recipe() };
            let level = load_level(&recipe, config.is_dedicated).inspect(report)?;
            if config.weapons.is_some() && terms.weapons.is_none() {
                common.get_or_insert_with(|| weapons_of(&level));
            }
            entries.push(Entry::of(&level, terms));
            first.get_or_insert(level);
        }
        let rotation = Self::starting_with(first.expect("a config names a map"), entries);
        Ok(Self { is_dedicated: config.is_dedicated, weapons: common, ..rotation })
    }

    /// Of levels that stay in memory.
    pub(crate) fn holding(levels: &[Loaded]) -> Option<Self> {
        let entries = levels.iter().map(|level| Entry::holding(level, Terms::default())).collect();
        Some(Self::starting_with(levels.first()?.clone(), entries))
    }

    fn starting_with(current: Loaded, entries: Vec<Entry>) -> Self {
        let (terms, upcoming) = (entries[0].turn.terms.clone(), 1 % entries.len());
        Self {
            current,
            terms,
            queued: None,
            entries,
            upcoming,
            loading: None,
            failures: 0,
            weapons: None,
            is_dedicated: false,
        }
    }

    /// The name of the mode that the current level is played in.
    pub(crate) fn mode<'a>(&'a self, config: &'a Config) -> &'a str {
        self.terms
            .mode
            .as_deref()
            .or(config.mode_name())
            .unwrap_or(self.current.rules.map.mode_name)
    }

    pub(crate) fn current(&self) -> &Loaded {
        &self.current
    }

    pub(crate) fn next_name(&self) -> &str {
        match (&self.queued, &self.entries[..]) {
            (Some(level), _) => &level.rules.map.name,
            (None, [_]) => &self.current.rules.map.name,
            (None, entries) => &entries[self.upcoming].name,
        }
    }

    /// The entries as they follow, each with its index, its name, and its map as the settings write it. There
    /// are none once the host has chosen.
    pub(crate) fn choices(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        let count = if self.queued.is_some() { 0 } else { self.entries.len() };
        let indices = (0..count).map(move |place| (self.upcoming + place) % count);
        indices.map(|index| (index, &*self.entries[index].name, &*self.entries[index].turn.map))
    }

    /// The entry with that index is next.
    pub(crate) fn choose(&mut self, index: usize) {
        self.go_on_after(index + self.entries.len() - 1);
    }

    pub(crate) fn queue(&mut self, level: Loaded) {
        self.queued.replace(level).into_iter().for_each(discard);
    }

    fn endless_range(&self, config: &Config) -> Option<&str> {
        let is_endless = |Entry { turn: Turn { terms, .. }, own_mode, .. }: &&Entry| {
            let mode = terms.mode.as_deref().or(config.mode_name()).unwrap_or(name_of(*own_mode));
            mode == name_of(ModeName::Range)
                && terms.limits(config.deathmatch).time_limit_minutes == 0.0
        };
        self.entries.iter().find(is_endless).map(|entry| entry.turn.map.as_str())
    }

    /// Starts to load the next level, unless that is under way.
    pub(crate) fn prepare(&mut self) {
        let next = &self.entries[self.upcoming];
        if self.loading.is_none() && self.entries.len() > 1 && next.held.is_none() {
            let recipe =
                Recipe { map: next.turn.map.clone(), weapons: None, rate: self.current.rules.rate };
            let is_dedicated = self.is_dedicated;
            self.loading = Some(std::thread::spawn(move || load_level(&recipe, is_dedicated)));
        }
    }

    /// Moves on, and returns whether it has. Unless it may `wait`, it does so only once the next
    /// level has loaded. A map that no longer loads is passed over.
    pub(crate) fn turn(&mut self, wait: bool) -> bool {
        if let Some(level) = self.queued.take() {
            self.play(level);
            return true;
        }
        while self.entries.len() > 1 && self.failures < self.entries.len() {
            self.prepare();
            let next = match self.loading.take_if(|thread| wait || thread.is_finished()) {
                Some(thread) => {
                    let weapons = self.weapons_at(Some(self.upcoming));
                    thread
                        .join()
                        .expect("loading a map panicked")
                        .map(|level| armed(level, weapons))
                }
                None => match &self.entries[self.upcoming].held {
                    Some(level) => Ok(level.clone()),
                    None => return false,
                },
            };
            let terms = self.entries[self.upcoming].turn.terms.clone();
            self.go_on_after(self.upcoming);
            match next {
                Ok(level) => {
                    self.terms = terms;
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
    pub(crate) fn play(&mut self, mut level: Loaded) {
        report(&level);
        self.terms = Terms::default();
        if let Some(index) = self.entries.iter().position(|entry| entry.turn.map == level.map) {
            self.terms = self.entries[index].turn.terms.clone();
            level = armed(level, self.entries[index].weapons.as_ref());
            self.entries[index] = Entry::of(&level, self.terms.clone());
            self.go_on_after(index);
        }
        self.set_current(level);
    }

    /// Puts `level` in the place of the current one, now and whenever its turn comes again.
    pub(crate) fn replace(&mut self, level: Loaded) {
        report(&level);
        let index = (self.upcoming + self.entries.len() - 1) % self.entries.len();
        if self.entries[index].turn.map == self.current.map {
            self.entries[index] = Entry::holding(&level, self.entries[index].turn.terms.clone());
        }
        self.set_current(level);
    }

    /// Takes a level whose files were saved, and the server's weapons from it. Returns whether that
    /// changes the current one.
    pub(crate) fn refresh(&mut self, level: Loaded) -> bool {
        report(&level);
        self.weapons = self.weapons.take().map(|_| weapons_of(&level));
        self.loading.take_if(|_| self.entries[self.upcoming].turn.map == level.map);
        let own = self.terms.weapons.as_ref().map(|_| weapons_of(&self.current));
        let weapons = own.as_ref().or(self.weapons.as_ref());
        let level = match level.map == self.current.map {
            true => level,
            false if weapons.is_some_and(|(text, _)| *text != self.current.weapons) => {
                self.current.clone()
            }
            false => return false,
        };
        self.set_current(armed(level, weapons));
        true
    }

    /// Loads `map` again as the current level, in place of the first. One that is gone is left.
    pub(crate) fn stay_on(&mut self, map: String) {
        let recipe = Recipe { map, weapons: None, rate: self.current.rules.rate };
        if recipe.map != self.current.map
            && let Ok(level) = load_level(&recipe, self.is_dedicated)
        {
            self.play(armed(level, self.weapons.as_ref()));
        }
    }

    /// Takes over from an `old` rotation. Returns whether that one's level goes on, as it does if it
    /// is in this one, unchanged.
    pub(crate) fn take_over(&mut self, mut old: Self) -> bool {
        let (id, count) = (old.current.bundle.id, self.entries.len());
        let same_turns =
            self.entries.iter().map(|e| &e.turn).eq(old.entries.iter().map(|e| &e.turn));
        // A map may be in it several times, on other terms.
        let last = (old.upcoming + count - 1) % count;
        let index =
            (0..count).map(|step| (last + step) % count).find(|&own| self.entries[own].id == id);
        let had_a_file = old.weapons.is_some() || old.terms.weapons.is_some();
        let same_weapons =
            self.weapons_at(index).map_or(!had_a_file, |own| own.0 == old.current.weapons);
        let goes_on = (index.is_some() || self.current.bundle.id == id) && same_weapons;
        if same_turns && (goes_on || self.current.map == old.current.map) {
            (self.upcoming, self.terms) = (old.upcoming, old.terms.clone());
            self.set_current(armed(self.current.clone(), self.weapons_at(index)));
        } else if let Some(index) = index.filter(|_| goes_on) {
            self.terms = self.entries[index].turn.terms.clone();
            self.go_on_after(index);
        }
        if goes_on {
            self.set_current(old.current.clone());
        }
        self.queued = old.queued.take();
        discard(old);
        goes_on
    }

    /// Those of the entry with an index, or else the server's.
    fn weapons_at(&self, index: Option<usize>) -> Option<&Arms> {
        index.and_then(|index| self.entries[index].weapons.as_ref()).or(self.weapons.as_ref())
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
}

/// A dedicated server's keeps nothing that is only drawn.
pub(crate) fn load_level(recipe: &Recipe, is_dedicated: bool) -> Result<Loaded, FileError> {
    let mut level = recipe.load()?;
    is_dedicated.then(|| level.forget_looks());
    Ok(level)
}

fn armed(level: Loaded, weapons: Option<&Arms>) -> Loaded {
    let Some((text, weapons)) = weapons.cloned() else { return level };
    let rules = Arc::new(Rules { rate: level.rules.rate, map: level.rules.map.clone(), weapons });
    Loaded { rules, weapons: text, ..level }
}

fn weapons_of(level: &Loaded) -> Arms {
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
        rotation.endless_range(self).filter(|_| self.rotates()).map_or(Ok(()), |map| {
            let fault = "the rotation would stay on this range for ever: set `time_limit_minutes` or `mode`";
            Err(FileError::new(map, fault))
        })
    }
}
