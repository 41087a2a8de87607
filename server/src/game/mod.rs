//! The match: players, targets, things, holes and scores. It knows nothing of connections.

mod blasts;
mod bots;
mod combat;
mod events;
mod film;
mod hazards;
mod history;
mod league;
mod lives;
mod log;
mod mode;
mod news;
mod pickups;
mod player;
mod radios;
mod targets;
mod things;
mod touches;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use holdover_shared::map::Life;
use holdover_shared::protocol::{Column, HudItem, Radio, Role, Status, ToClient, World};
use holdover_shared::sim::{Detonation, Holes, MAX_PLAYERS, PlayerId, Rules, Runs};
use holdover_shared::time::Tick;
use rand::SeedableRng;
use rand_pcg::Pcg64;

pub(crate) use self::bots::Bots;
pub(crate) use self::combat::{BoundedCommand, Ruling};
pub use self::combat::{Bullet, Fired};
pub use self::events::{Damage, MatchEvent};
pub(crate) use self::history::History;
pub use self::mode::Mode;
pub(crate) use self::news::Message;
use self::news::News;
use self::pickups::Pickups;
pub use self::player::{Origin, Player};
use self::targets::PopUp;
pub use self::things::ThingTable;

/// What a [`Mode`] reads and changes.
pub struct Game {
    /// The title, the clock, the goal and the teams' scores, as every client shows them.
    pub status: Status,
    pub things: ThingTable,
    /// What is on everyone's HUD, before each player's [own](Player::hud). Eight items show in all.
    pub hud: Vec<HudItem>,
    /// What the mode adds to the scoreboard. Three show.
    pub columns: Vec<Column>,
    /// What a life starts with. It is the map's, until the mode changes it.
    pub life: Life,
    /// For whatever a mode leaves to chance.
    pub dice: Pcg64,
    /// A life that a match's spawning begins before this tick is held until then.
    pub starts_at: Tick,
    pub(crate) rules: Arc<Rules>,
    pub(crate) tick: Tick,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) holes: Holes,
    pub(crate) radios: Vec<Radio>,
    pub(crate) history: History,
    /// The mode has asked for the next level.
    pub(crate) finished: bool,
    /// Those that the mode has been told of, until the host takes them.
    pub(crate) told: Vec<MatchEvent>,
    /// Those that it has yet to be told of.
    events: VecDeque<MatchEvent>,
    updated_clients_only: bool,
    match_is_on: bool,
    /// For the log: from a match's start until its end has been told; and the file of its replay.
    pub(crate) match_id: Option<String>,
    pub(crate) replay: Option<String>,
    /// When the mode last asked, and for how many.
    asked_if_ready: Option<(Tick, usize)>,
    pub(crate) is_hurried: bool,
    /// How often the teams have changed sides on this server.
    pub(crate) side_changes: u32,
    /// The tick's shots, until they land together.
    shots: Vec<Ruling>,
    detonations: Vec<Detonation>,
    targets: Vec<PopUp>,
    runs: Runs,
    pickups: Pickups,
    /// The last life number of each slot, so that a newcomer is never taken for who was there.
    lives: [u8; MAX_PLAYERS],
    news: News,
}

impl Game {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The tick that is `seconds` from now.
    pub fn after(&self, seconds: f32) -> Tick {
        self.tick + self.rules.rate.ticks_in(Duration::from_secs_f32(seconds))
    }

    /// People and bots, but not spectators.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.players.values().filter(|player| player.standing.role != Role::Spectator)
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.values_mut().filter(|player| player.standing.role != Role::Spectator)
    }

    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(&id)
    }

    pub fn player_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.players.get_mut(&id)
    }

    /// Keeps a target up or down, whatever hits it. With `None` it behaves as usual again.
    pub fn hold_target(&mut self, index: u8, up: Option<bool>) {
        self.targets.get_mut(usize::from(index)).into_iter().for_each(|target| target.hold(up));
    }

    /// Tells the log and the host's observers that a player has captured something for their team.
    pub fn report_capture(&mut self, player: PlayerId) {
        self.events.push_back(MatchEvent::Captured(player));
    }

    /// Moves on to the next map of the rotation, after this tick.
    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// Clients of the first release cannot show things, or predict a player who lacks a weapon. Once a
    /// mode uses either, they are told to update. Call this in [`Mode::begin`] to tell them at once.
    pub fn require_updated_clients(&mut self) {
        self.updated_clients_only = true;
    }

    pub(crate) fn is_bot(&self, id: PlayerId) -> bool {
        self.player(id).is_some_and(|player| player.standing.role == Role::Bot)
    }

    pub(crate) fn needs_updated_clients(&self) -> bool {
        self.updated_clients_only || !self.things.kinds().is_empty()
    }

    /// Clears away what the last mode left, and lets this one begin.
    pub(crate) fn begin(&mut self, mode: &mut dyn Mode) {
        self.things.clear();
        self.lay_pickups();
        (self.columns, self.life) = (Vec::new(), self.rules.map.life.clone());
        (self.hud, self.updated_clients_only) = (Vec::new(), false);
        (self.starts_at, self.asked_if_ready, self.is_hurried) = Default::default();
        for player in self.players.values_mut() {
            (player.hud, player.goal, player.is_ready) = Default::default();
        }
        mode.begin(self);
        self.tell_mode(mode);
    }

    pub(crate) fn new(rules: Arc<Rules>, rewind_cap: Duration, seed: u64) -> Self {
        let mut game = Self {
            status: Status::default(),
            dice: Pcg64::seed_from_u64(seed),
            tick: Tick(0),
            players: BTreeMap::new(),
            holes: Holes::default(),
            radios: Vec::new(),
            history: History::new(rules.clone(), rewind_cap),
            finished: false,
            things: ThingTable::default(),
            hud: Vec::new(),
            columns: Vec::new(),
            life: Life::default(),
            pickups: Pickups::default(),
            told: Vec::new(),
            updated_clients_only: false,
            events: VecDeque::new(),
            match_is_on: false,
            match_id: None,
            replay: None,
            starts_at: Tick(0),
            asked_if_ready: None,
            is_hurried: false,
            side_changes: 0,
            shots: Vec::new(),
            detonations: Vec::new(),
            targets: Vec::new(),
            runs: Runs::default(),
            lives: [0; MAX_PLAYERS],
            news: News::default(),
            rules: rules.clone(),
        };
        game.change_rules(rules, false);
        game
    }

    /// Everyone leaves the world, until they [`Game::enter`] the new one.
    pub(crate) fn change_rules(&mut self, rules: Arc<Rules>, keep_places: bool) {
        self.targets = rules.map.targets.iter().map(PopUp::new).collect();
        self.runs = Runs::new(&rules);
        (self.rules, self.holes, self.finished) = (rules, Holes::default(), false);
        self.news.holes.clear();
        self.players.values_mut().for_each(|player| player.withdraw(keep_places));
        self.history.start_again(self.rules.clone());
        self.tune_in();
        self.record();
    }

    /// Adds a player who is not yet in the world. The caller sees to it that there is room.
    pub(crate) fn join(&mut self, wanted_name: &str, role: Role, origin: Origin) -> PlayerId {
        let free = (0..MAX_PLAYERS as u8).map(PlayerId).find(|id| !self.players.contains_key(id));
        let id = free.expect("the player cap is at most MAX_PLAYERS");
        let name = player::distinct_name(wanted_name, self.players.values());
        self.players.insert(id, Player::new((id, name, role), origin, self.tick));
        self.events.push_back(MatchEvent::Joined(id));
        id
    }

    pub(crate) fn rename(&mut self, id: PlayerId, wanted: &str) {
        let name = player::distinct_name(
            wanted,
            self.players.values().filter(|other| other.standing.id != id),
        );
        if let Some(player) =
            self.players.get_mut(&id).filter(|player| player.standing.name != name)
        {
            let old = std::mem::replace(&mut player.standing.name, name.clone());
            self.say(None, &format!("{old} is now {name}"));
            self.events.push_back(MatchEvent::Renamed { player: id, old });
        }
    }

    pub(crate) fn leave(
        &mut self,
        mode: &mut dyn Mode,
        id: PlayerId,
        reason: &str,
    ) -> Option<Player> {
        self.concede(id);
        self.drop_things(id);
        self.tell_mode(mode);
        let player = self.players.remove(&id)?;
        for other in self.players.values_mut() {
            other.last_blow.take_if(|blow| blow.killer.is_some_and(|(killer, _)| killer == id));
        }
        self.columns.iter_mut().for_each(|column| _ = column.counts.remove(&id));
        self.announce(ToClient::Left(id));
        let (standing, reason) = (player.standing.clone(), reason.to_owned());
        self.events.push_back(MatchEvent::Left { standing, reason, origin: player.origin });
        self.tell_mode(mode);
        Some(player)
    }

    /// Moves what moves by itself. The players' commands follow, and then [`Game::end_tick`].
    pub(crate) fn begin_tick(&mut self, mode: &mut dyn Mode, tick: Tick) {
        self.tick = tick;
        mode.tick(self);
        self.tell_mode(mode);
        for (target, pop_up) in self.rules.map.targets.iter().zip(&mut self.targets) {
            pop_up.step(target, self.rules.rate);
        }
    }

    /// Returns the rulings on the tick's shots.
    pub(crate) fn end_tick(&mut self, mode: &mut dyn Mode) -> Vec<Ruling> {
        let rulings = self.land_shots(mode);
        self.land_blasts(mode);
        self.burn();
        self.end_and_begin_lives(mode);
        self.find_touches();
        self.hand_out_pickups();
        self.tell_mode(mode);
        self.follow_phase();
        self.tell_mode(mode);
        self.updated_clients_only |=
            self.players.values().any(|own| own.state.weapon.is_restricted());
        self.record();
        rulings
    }

    fn record(&mut self) {
        let present = self.players.values().filter(|player| player.present);
        let figures = present.clone().map(|player| player.figure(self.tick));
        let world = World::new(figures, self.targets.iter().map(PopUp::pose));
        let world = world.in_motion(self.tick, &self.runs, present.map(|player| &player.wake));
        self.history.record(self.tick, world);
    }
}
