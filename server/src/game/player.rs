//! One player as the server knows them.

use std::net::IpAddr;

use glam::Vec3;
use holdover_shared::bot::Goal;
use holdover_shared::map::Map;
use holdover_shared::protocol::{Figure, HudItem, KeyId, Kill, RESERVE, Role, Sidelines, Standing};
use holdover_shared::replay::Scorecard;
use holdover_shared::sim::{Aim, EyeTrail, FULL_HEALTH, PlayerId, PlayerState, Rules, Wake};
use holdover_shared::text::{self, MAX_NAME_CHARS};
use holdover_shared::things::ThingId;
use holdover_shared::time::Tick;

/// How far a runner gets between pressing a key and the server hearing of it, in metres.
const SLACK_M: f32 = 1.5;

/// Who a connection is, and where from. A bot has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// As it has been proven. A client of the first release has none.
    pub id: Option<KeyId>,
    pub address: Option<IpAddr>,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub standing: Standing,
    pub origin: Origin,
    /// The host has chosen their side, so they are not moved to even the teams.
    pub keeps_side: bool,
    pub(crate) is_ready: bool,
    pub state: PlayerState,
    pub health: u8,
    /// The last wound.
    pub hurt_at: Tick,
    /// Bullets do no harm before this tick, or until the player fires.
    pub shielded_until: Tick,
    /// For the rest of this life, bullets pass through, and this player's pass through everyone.
    pub racing: bool,
    pub respawn_at: Option<Tick>,
    /// What is on this player's HUD alone, after [everyone's](super::Game::hud).
    pub hud: Vec<HudItem>,
    /// Where the player should go, if they are a bot.
    pub goal: Option<Goal>,
    /// The pickup that a bot without a goal is fetching.
    pub(super) errand: Option<Goal>,
    /// No volume hurts before this tick.
    pub(super) next_burn: Tick,
    /// In order.
    pub(super) touching: Vec<ThingId>,
    /// The HUD as it was last sent.
    pub(super) published_hud: Vec<HudItem>,
    pub(super) published_sidelines: Sidelines,
    /// Who ended this life, and their health at that moment.
    pub(super) killer: Option<(PlayerId, u8)>,
    /// How many have been fired, and how many of them hit.
    pub(crate) shots: (u32, u32),
    /// The health that they have taken from opponents.
    pub(crate) damage: u32,
    pub(crate) ping_ms: u16,
    /// How many ticks behind their own body their client says that it shows the others.
    pub(crate) view_lag: f32,
    /// The steps that have been run since joining, with a command or without.
    pub steps: u64,
    /// The number of the last of them.
    pub last_step: Tick,
    /// The kill that the last wound of this life would have been.
    pub(super) last_blow: Option<Kill>,
    pub(super) present: bool,
    /// Where they stood when the level was changed under them.
    pub(super) kept_place: Option<(Vec3, Aim)>,
    pub(super) trail: EyeTrail,
    /// It outlasts a life.
    pub(crate) wake: Wake,
    published: Option<Standing>,
}

impl Player {
    /// Not alive until [`Player::begin_life`].
    pub(super) fn new(
        (id, name, role): (PlayerId, String, Role),
        origin: Origin,
        tick: Tick,
    ) -> Self {
        let state = PlayerState::default();
        Self {
            standing: Standing { id, name, role, ..Standing::default() },
            origin,
            keeps_side: false,
            is_ready: false,
            state,
            health: 0,
            hurt_at: tick,
            shielded_until: Tick::default(),
            racing: false,
            shots: (0, 0),
            damage: 0,
            ping_ms: 0,
            view_lag: 0.0,
            steps: 0,
            last_step: tick,
            hud: Vec::new(),
            goal: None,
            errand: None,
            next_burn: tick,
            touching: Vec::new(),
            published_hud: Vec::new(),
            published_sidelines: Sidelines::default(),
            killer: None,
            last_blow: None,
            present: false,
            kept_place: None,
            trail: EyeTrail::new(0, tick, &state),
            wake: Wake::new(id),
            respawn_at: None,
            published: None,
        }
    }

    pub(super) fn begin_life(&mut self, rules: &Rules, state: PlayerState) {
        self.touching.clear();
        (self.killer, self.errand) = (None, None);
        self.trail = EyeTrail::new(rules.rate.ticks_in(RESERVE), self.last_step, &state);
        (self.state, self.health, self.respawn_at) = (state, FULL_HEALTH, None);
        (self.shielded_until, self.racing, self.last_blow) = (Tick::default(), false, None);
    }

    /// A spectator's state only tells their camera where to start.
    pub(super) fn watch_from(&mut self, rules: &Rules) {
        let spawn = rules.map.spawns[0];
        self.state = PlayerState::spawn(rules, 0, spawn.at, Aim::from_degrees(spawn.yaw, 0.0), 0);
        (self.state.alive, self.state.body.rooted) = (false, true);
    }

    /// In the world, dead or alive, rather than loading it.
    pub fn is_present(&self) -> bool {
        self.present
    }

    /// The round trip to their client, in milliseconds. Unlike the standing's, it is up to date.
    pub fn ping_ms(&self) -> u16 {
        self.ping_ms
    }

    pub fn clear_score(&mut self) {
        (self.standing.score, self.standing.kills, self.standing.deaths) = (0, 0, 0);
        (self.shots, self.damage) = ((0, 0), 0);
    }

    pub(crate) fn scorecard(&self) -> Scorecard {
        Scorecard::new(&self.standing, self.origin.id, self.shots.0, self.shots.1, self.damage)
    }

    /// Whether they are alive, and close enough to work something at `point`.
    pub fn reaches(&self, map: &Map, point: Vec3) -> bool {
        self.state.alive && map.reaches(self.state.body.eye(), point, SLACK_M)
    }

    pub(crate) fn is_spectating(&self) -> bool {
        self.standing.role == Role::Spectator
    }

    pub(super) fn withdraw(&mut self, keep_place: bool) {
        let place = self.state.alive.then_some((self.state.body.feet, self.state.aim));
        self.kept_place = place.or(self.kept_place).filter(|_| keep_place);
        (self.present, self.state.alive, self.respawn_at) = (false, false, None);
        self.wake.clear();
    }

    pub(super) fn die(&mut self, respawn_at: Tick, killer: Option<(PlayerId, u8)>) {
        self.killer = killer;
        (self.state.alive, self.health, self.respawn_at) = (false, 0, Some(respawn_at));
        self.standing.deaths += 1;
    }

    pub(super) fn figure(&self, tick: Tick) -> Figure {
        let (shielded, racing) = (tick < self.shielded_until, self.racing);
        Figure { shielded, racing, ..Figure::of(self.standing.id, &self.state) }
    }

    /// Brings the standing's accuracy and ping up to date.
    pub(super) fn review(&mut self) {
        let (fired, hit) = self.shots;
        let accuracy = (u64::from(hit) * 100 + u64::from(fired / 2)).checked_div(fired.into());
        (self.standing.accuracy, self.standing.ping_ms) = (accuracy.map(|a| a as u8), self.ping_ms);
    }

    /// The standing, if it has changed since this last returned it.
    pub(super) fn unpublished(&mut self) -> Option<Standing> {
        let changed = self.published.as_ref() != Some(&self.standing);
        changed.then(|| self.published.insert(self.standing.clone()).clone())
    }
}

/// `wanted`, made safe to show, and numbered if it could be mistaken for another player's name.
pub(super) fn distinct_name<'a>(wanted: &str, others: impl Iterator<Item = &'a Player>) -> String {
    let taken: Vec<_> = others.map(|player| text::likeness(&player.standing.name)).collect();
    let name = Some(text::clean(wanted, MAX_NAME_CHARS));
    let name = name.filter(|name| !name.is_empty() && !speaks_as_host(name));
    let name = name.unwrap_or_else(|| "Player".to_owned());
    let stem = text::clean(&name, MAX_NAME_CHARS - " (128)".len());
    let mut names = std::iter::once(name).chain((2..).map(|number| format!("{stem} ({number})")));
    names.find(|name| !taken.contains(&text::likeness(name))).expect("the numbers never run out")
}

/// The console's lines start with `Host:`, and so would this name's. Greek and Cyrillic twins count.
fn speaks_as_host(name: &str) -> bool {
    let twins = ["hнһη", "oоο0", "sѕ", "tтτ"];
    let speaker = text::likeness(name.split([':', '：']).next().unwrap_or_default().trim());
    speaker.chars().count() == twins.len()
        && speaker.chars().zip(twins).all(|(letter, twins)| twins.contains(letter))
}
