//! The match: players, targets, holes and scores. It knows nothing of connections.

mod combat;
mod history;
mod mode;
mod player;
mod radios;
mod range;
mod targets;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use holdover_shared::protocol::{Kill, Radio, ToClient, World};
use holdover_shared::sim::{Aim, Hole, Holes, MAX_PLAYERS, PlayerId, PlayerState, Rules, Zone};
use holdover_shared::time::Tick;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub(crate) use self::combat::Order;
pub(crate) use self::history::History;
pub use self::mode::Mode;
pub use self::player::Player;
pub(crate) use self::range::Range;
use self::targets::PopUp;

/// How far below the level a fall ends, in metres.
const FALL_LIMIT_M: f32 = 30.0;

pub(crate) struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) tick: Tick,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) holes: Holes,
    pub(crate) radios: Vec<Radio>,
    pub(crate) history: History,
    pub(crate) mode: Box<dyn Mode>,
    targets: Vec<PopUp>,
    /// The last life number of each slot, so that a newcomer is never taken for who was there.
    lives: [u8; MAX_PLAYERS],
    dice: Pcg64,
    /// What everyone has yet to be told.
    news: Vec<ToClient>,
    new_holes: Vec<Hole>,
}

impl Game {
    pub(crate) fn new(
        rules: Arc<Rules>,
        mode: Box<dyn Mode>,
        rewind_cap: Duration,
        seed: u64,
    ) -> Self {
        let mut game = Self {
            tick: Tick(0),
            players: BTreeMap::new(),
            holes: Holes::default(),
            radios: Vec::new(),
            history: History::new(rules.rate, rewind_cap),
            mode,
            targets: vec![PopUp::default(); rules.map.targets.len()],
            lives: [0; MAX_PLAYERS],
            dice: Pcg64::seed_from_u64(seed),
            news: Vec::new(),
            new_holes: Vec::new(),
            rules,
        };
        game.tune_in();
        game.end_tick();
        game
    }

    /// Everyone leaves the world, until they [`Game::enter`] the new one. Scores are kept.
    pub(crate) fn change_rules(&mut self, rules: Arc<Rules>) {
        self.targets = vec![PopUp::default(); rules.map.targets.len()];
        (self.rules, self.holes, self.new_holes) = (rules, Holes::default(), Vec::new());
        self.players.values_mut().for_each(Player::withdraw);
        self.history.clear();
        self.tune_in();
        self.end_tick();
    }

    /// Puts a player into the world: where they were before a change of rules, or else at a spawn.
    pub(crate) fn enter(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        (player.present, player.last_step) = (true, self.tick);
        match player.kept_place.take() {
            Some((feet, aim)) => self.place(id, feet, aim, false),
            None => self.respawn(id),
        }
    }

    /// Adds a player who is not yet in the world. The caller sees to it that there is room.
    pub(crate) fn join(&mut self, wanted_name: &str) -> PlayerId {
        let free = (0..MAX_PLAYERS as u8).map(PlayerId).find(|id| !self.players.contains_key(id));
        let id = free.expect("the player cap is at most MAX_PLAYERS");
        let name = player::distinct_name(wanted_name, self.players.values());
        self.players.insert(id, Player::new(id, name, self.tick));
        id
    }

    pub(crate) fn leave(&mut self, id: PlayerId) -> Option<Player> {
        self.news.push(ToClient::Left(id));
        self.players.remove(&id)
    }

    /// Starts a new life at `feet`.
    pub(crate) fn place(&mut self, id: PlayerId, feet: Vec3, aim: Aim, rooted: bool) {
        let Some(player) = self.players.get_mut(&id).filter(|player| player.present) else {
            return;
        };
        let life = &mut self.lives[usize::from(id.0)];
        *life = life.wrapping_add(1);
        let mut state = PlayerState::spawn(&self.rules, *life, feet, aim, self.dice.random());
        state.body.rooted = rooted;
        player.begin_life(&self.rules, state);
    }

    /// Moves what moves by itself. The players' commands follow, and then [`Game::end_tick`].
    pub(crate) fn begin_tick(&mut self, tick: Tick) {
        self.tick = tick;
        for (target, pop_up) in self.rules.map.targets.iter().zip(&mut self.targets) {
            pop_up.step(target, self.rules.rate);
        }
    }

    pub(crate) fn end_tick(&mut self) {
        let lowest = self.rules.map.collision.bottom() - FALL_LIMIT_M;
        let fallen = |player: &Player| player.state.alive && player.state.body.feet.y < lowest;
        while let Some(id) = self.find(fallen) {
            self.kill(id, None);
        }
        while let Some(id) = self.find(|player| player.respawn_at.is_some_and(|at| at <= self.tick))
        {
            self.respawn(id);
        }
        let figures = self.players.values().filter(|player| player.present).map(Player::figure);
        self.history.record(self.tick, World::new(figures, self.targets.iter().map(PopUp::pose)));
    }

    /// Queues the scores and holes that have changed since the last time.
    pub(crate) fn publish(&mut self) {
        let changed: Vec<_> = self.players.values_mut().filter_map(Player::unpublished).collect();
        if !changed.is_empty() {
            self.news.push(ToClient::Standings(changed));
        }
        if !self.new_holes.is_empty() {
            self.news.push(ToClient::Holes(std::mem::take(&mut self.new_holes)));
        }
    }

    pub(crate) fn announce(&mut self, message: ToClient) {
        self.news.push(message);
    }

    pub(crate) fn take_news(&mut self) -> Vec<ToClient> {
        std::mem::take(&mut self.news)
    }

    fn find(&self, wanted: impl Fn(&Player) -> bool) -> Option<PlayerId> {
        self.players.iter().find(|(_, player)| wanted(player)).map(|(&id, _)| id)
    }

    fn respawn(&mut self, id: PlayerId) {
        let living = self.players.values().filter(|player| player.state.alive);
        let others: Vec<Vec3> = living.map(|player| player.state.body.feet).collect();
        let spawn = self.mode.spawn(&self.rules.map, &others);
        self.place(id, spawn.at, Aim::from_degrees(spawn.yaw, 0.0), false);
    }

    fn kill(&mut self, victim: PlayerId, killer: Option<(PlayerId, Zone)>) {
        let kill = Kill { killer, victim };
        let name = |id| self.players.get(&id).map(|player| player.standing.name.as_str());
        tracing::info!(
            event = "kill",
            killer = killer.and_then(|(id, _)| name(id)),
            victim = name(victim)
        );
        if let Some(player) = self.players.get_mut(&victim) {
            player.die(self.tick + self.rules.rate.ticks_in(self.mode.respawn_delay()));
        }
        if let Some(player) = killer.and_then(|(id, _)| self.players.get_mut(&id)) {
            player.standing.kills += 1;
            player.standing.score += self.mode.points_for_kill(kill);
        }
        self.news.push(ToClient::Kill(kill));
    }
}
