//! What a console, an embedding game or a test can read and alter between ticks.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec3;
use holdover_shared::bot::Skill;
use holdover_shared::files::Loaded;
use holdover_shared::protocol::{Phase, Status};
use holdover_shared::sim::{Aim, Holes, PlayerId};
use holdover_shared::time::{Tick, ViewTime};
use holdover_shared::view::Scene;

use super::{Gone, Host, PeerId};
use crate::config::{Config, MatchLimits};
use crate::game::{Game, MatchEvent, Mode, Player};
use crate::rotation::Rotation;

impl Host {
    /// Plays by this mode from now on, whatever the map. One with a name goes in [`Config::modes`].
    pub fn set_mode(&mut self, mode: impl Mode + 'static) {
        self.end_match();
        (self.mode, self.own_mode) = (Box::new(mode), true);
        self.game.begin(&mut *self.mode);
    }

    /// Reads or alters the match as its mode could. The mode then hears of what that has caused.
    pub fn with_game<R>(&mut self, job: impl FnOnce(&mut Game) -> R) -> R {
        let result = job(&mut self.game);
        self.pass_on_events();
        result
    }

    /// Plays on with another map or other weapons, at the same tick rate, in place of this level.
    /// Everyone keeps their place.
    pub fn change_level(&mut self, level: Loaded) {
        assert_eq!(level.rules.rate, self.game.rules.rate, "the tick rate cannot change");
        self.rotation.replace(level);
        self.open_level(true);
    }

    pub fn level(&self) -> &Loaded {
        self.rotation.current()
    }

    /// From now on `observer` hears of each event, soon after it: at the end of its tick at the latest.
    pub fn observe(&mut self, observer: impl FnMut(&Game, &MatchEvent) + Send + 'static) {
        self.observers.push(Box::new(observer));
    }

    /// From now on there is a bot of each of these skills, for as long as people leave them room.
    pub fn set_bots(&mut self, skills: &[Skill]) {
        self.bots.wanted = skills.to_vec();
        self.fill_with_bots(None);
    }

    /// Starts a new life at `feet`. A `rooted` player can look, crouch and fire, but not move.
    pub fn teleport(&mut self, player: PlayerId, feet: Vec3, aim: Aim, rooted: bool) {
        if let Some(player) = self.game.place(player, feet, aim) {
            player.state.body.rooted = rooted;
        }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Those of this level, whose entry in the rotation may have its own.
    pub(crate) fn limits(&self) -> MatchLimits {
        self.rotation.terms.limits(self.config.deathmatch)
    }

    /// Tells everyone something, as the server.
    pub fn say(&mut self, text: &str) {
        self.game.say(None, text);
    }

    pub fn tick(&self) -> Tick {
        self.game.tick
    }

    pub fn players(&self) -> &BTreeMap<PlayerId, Player> {
        &self.game.players
    }

    pub fn status(&self) -> &Status {
        &self.game.status
    }

    pub fn holes(&self) -> &Holes {
        &self.game.holes
    }

    /// What a client from which nobody is hidden should be showing at `time`, if that is recent.
    pub fn scene(&self, time: ViewTime) -> Option<Scene> {
        self.game.history.scene(None, time)
    }

    /// The same without those who were hidden from a player.
    pub fn scene_for(&self, player: PlayerId, time: ViewTime) -> Option<Scene> {
        self.game.history.scene(Some(player), time)
    }

    pub(crate) fn awaits_hello(&self, peer: PeerId) -> bool {
        self.admission.awaits(peer)
    }

    /// Each connection that has been let in, with its player and when that was.
    pub(crate) fn seated(&self) -> impl Iterator<Item = (PeerId, PlayerId, Duration)> {
        self.clients.seats.iter().map(|(&peer, seat)| (peer, seat.id, seat.joined_at))
    }

    /// Starts the level again in a mode that is known. `None` is each map's own.
    pub(crate) fn choose_mode(&mut self, name: Option<&str>) {
        self.config.set_mode(name);
        self.rotation.terms.mode = None;
        self.own_mode = false;
        self.open_level(false);
    }

    /// In place of the settings', and of those of this level's entry.
    pub(crate) fn choose_bots(&mut self, [count, fill]: [u8; 2], skill: Skill) {
        (self.config.bots, self.config.bots_fill, self.config.bot_skill) = (count, fill, skill);
        (self.rotation.terms.bots, self.rotation.terms.bots_fill) = (None, None);
        self.call_up_bots();
    }

    /// Settings that differ only in what needs no file or port.
    pub(crate) fn adjust(&mut self, config: Config) {
        self.config = config;
        self.fill_with_bots(None);
    }

    /// It follows this level, whatever a vote says.
    pub(crate) fn play_next(&mut self, level: Loaded) {
        self.rotation.queue(level);
        self.close_votes();
    }

    pub(crate) fn next_map(&self) -> &str {
        self.rotation.next_name()
    }

    pub(crate) fn match_id(&self) -> Option<&str> {
        self.game.match_id.as_deref()
    }

    /// Oldest first.
    pub(crate) fn gone(&self) -> impl Iterator<Item = &Gone> {
        self.admission.gone.iter()
    }

    /// Plays this level from the start, with the scores at zero.
    pub(crate) fn restart(&mut self) {
        self.open_level(false);
    }

    /// Changes to a level now. A rotation of several maps goes on after it.
    pub(crate) fn play(&mut self, level: Loaded) {
        self.rotation.play(level);
        self.open_level(false);
        self.call_up_bots();
    }

    /// Takes a level that has been loaded again, wherever it is in the rotation, and its weapons for all.
    pub(crate) fn reload(&mut self, level: Loaded) {
        if self.rotation.refresh(level) {
            self.open_level(true);
        }
    }

    /// Takes new settings and their levels. The match goes on if its level and its mode are unchanged.
    pub(crate) fn reconfigure(&mut self, config: Config, rotation: Rotation) {
        let (mode, rotated) = (self.rotation.mode(&self.config).to_owned(), self.config.rotates());
        let old = std::mem::replace(&mut self.rotation, rotation);
        let goes_on = self.rotation.take_over(old) && self.rotation.mode(&config) == mode;
        self.config = config;
        self.close_votes();
        self.call_up_bots();
        // A range that had no end must now make way for other maps.
        let endless = self.game.status.phase == Phase::Free && !rotated && self.config.rotates();
        if !goes_on || endless {
            self.open_level(false);
        }
    }
}
