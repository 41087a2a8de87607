//! What a console, an embedding game or a test can read and alter between ticks.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec3;
use holdover_shared::bot::Skill;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::Status;
use holdover_shared::sim::{Aim, Holes, PlayerId};
use holdover_shared::time::{Tick, ViewTime};
use holdover_shared::view::Scene;

use super::{Host, PeerId};
use crate::config::Config;
use crate::game::{Game, MatchEvent, Mode, Player};

impl Host {
    /// Plays by a mode of your own from now on.
    pub fn set_mode(&mut self, mode: impl Mode + 'static) {
        self.end_match();
        (self.mode, self.own_mode) = (Box::new(mode), true);
        self.mode.begin(&mut self.game);
    }

    /// From now on `observer` hears of each event, soon after it: at the end of its tick at the latest.
    pub fn observe(&mut self, observer: impl FnMut(&Game, &MatchEvent) + Send + 'static) {
        self.observers.push(Box::new(observer));
    }

    /// From now on there is a bot of each of these skills, for as long as people leave them room.
    pub fn set_bots(&mut self, skills: &[Skill]) {
        self.bots.wanted = skills.to_vec();
        self.fill_with_bots(self.seats.len());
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

    /// What a client should be showing at `time`, if that is recent.
    pub fn scene(&self, time: ViewTime) -> Option<Scene> {
        self.game.history.scene(time)
    }

    pub(crate) fn awaits_hello(&self, peer: PeerId) -> bool {
        self.newcomers.contains_key(&peer)
    }

    /// Each connection that has been let in, with its player and when that was.
    pub(crate) fn seated(&self) -> impl Iterator<Item = (PeerId, PlayerId, Duration)> {
        self.seats.iter().map(|(&peer, seat)| (peer, seat.id, seat.joined_at))
    }

    /// Starts the level again in a built-in mode. `None` is each map's own.
    pub(crate) fn choose_mode(&mut self, mode: Option<ModeName>) {
        (self.config.mode, self.own_mode) = (mode, false);
        self.restart();
    }

    pub(crate) fn choose_bots(&mut self, count: u8, skill: Skill) {
        (self.config.bots, self.config.bot_skill) = (count, skill);
        self.set_bots(&vec![skill; count.into()]);
    }
}
