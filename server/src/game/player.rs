//! One player as the server knows them.

use glam::Vec3;
use holdover_shared::protocol::{Figure, RESERVE, Standing};
use holdover_shared::sim::{Aim, EyeTrail, FULL_HEALTH, PlayerId, PlayerState, Pose, Rules};
use holdover_shared::text::{self, MAX_NAME_CHARS};
use holdover_shared::time::Tick;

#[derive(Clone, Debug)]
pub struct Player {
    pub standing: Standing,
    pub state: PlayerState,
    pub health: u8,
    /// The steps that have been run since joining, with a command or without.
    pub steps: u64,
    /// The number of the last of them.
    pub last_step: Tick,
    /// In the world, dead or alive, rather than loading it.
    pub(super) present: bool,
    /// Where they stood when the level was changed under them.
    pub(super) kept_place: Option<(Vec3, Aim)>,
    pub(super) trail: EyeTrail,
    pub(super) respawn_at: Option<Tick>,
    published: Option<Standing>,
}

impl Player {
    /// Not alive until [`Player::begin_life`].
    pub(super) fn new(id: PlayerId, name: String, tick: Tick) -> Self {
        let state = PlayerState::default();
        Self {
            standing: Standing { id, name, score: 0, kills: 0, deaths: 0 },
            state,
            health: 0,
            steps: 0,
            last_step: tick,
            present: false,
            kept_place: None,
            trail: EyeTrail::new(0, tick, &state),
            respawn_at: None,
            published: None,
        }
    }

    pub(super) fn begin_life(&mut self, rules: &Rules, state: PlayerState) {
        self.trail = EyeTrail::new(rules.rate.ticks_in(RESERVE), self.last_step, &state);
        (self.state, self.health, self.respawn_at) = (state, FULL_HEALTH, None);
    }

    pub(super) fn withdraw(&mut self) {
        if self.state.alive {
            self.kept_place = Some((self.state.body.feet, self.state.aim));
        }
        (self.present, self.state.alive, self.respawn_at) = (false, false, None);
    }

    pub(super) fn die(&mut self, respawn_at: Tick) {
        (self.state.alive, self.health, self.respawn_at) = (false, 0, Some(respawn_at));
        self.standing.deaths += 1;
    }

    pub(super) fn figure(&self) -> Figure {
        let PlayerState { life, alive, weapon, .. } = self.state;
        let shots = (weapon.shots % 16) as u8;
        Figure { id: self.standing.id, life, alive, pose: Pose::of(&self.state), shots }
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
    let name = Some(text::clean(wanted, MAX_NAME_CHARS)).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| "Player".to_owned());
    let stem = text::clean(&name, MAX_NAME_CHARS - " (128)".len());
    let mut names = std::iter::once(name).chain((2..).map(|number| format!("{stem} ({number})")));
    names.find(|name| !taken.contains(&text::likeness(name))).expect("the numbers never run out")
}
