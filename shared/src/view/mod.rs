//! What one player perceives at one instant. The client draws a [`View`], the harness judges shots
//! by it, and the server rebuilds its [`Scene`] to rewind.

mod footage;
mod kill_cam;
mod scene;

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

pub use self::footage::Footage;
pub(crate) use self::footage::embody;
pub use self::scene::{Impact, Scene};
use crate::map::{Drill, Ray, Terrain};
use crate::protocol::{Figure, Phase, Race, Radio, Request, Role, Runner, Standing, Status};
use crate::sim::{Eye, Hole, PlayerId, PlayerState, Rules, Sight, WeaponSpec};
use crate::time::Tick;

#[derive(Clone, Debug)]
pub struct View {
    pub rules: Arc<Rules>,
    pub server_name: Arc<str>,
    pub me: PlayerId,
    /// The aim, and the two instants on screen.
    pub sight: Sight,
    /// Where a bullet aimed from this view starts.
    pub eye: Eye,
    /// The eye's position, plus what is left of any correction.
    pub camera: Vec3,
    /// After the newest command.
    pub state: PlayerState,
    /// How far the iron sights are raised, blended between commands like the eye.
    pub sights: f32,
    pub health: u8,
    pub scene: Scene,
    /// The next snapshot is overdue, so the scene stands still.
    pub frozen: bool,
    /// Oldest first. The pointer changes when they do. See [`Scene::shows`].
    pub holes: Arc<[Hole]>,
    pub standings: Arc<BTreeMap<PlayerId, Standing>>,
    /// In the order of the map's. It is empty until the server has told of them.
    pub radios: Arc<[Radio]>,
    pub status: Arc<Status>,
}

impl View {
    /// A scene as nobody yet sees it.
    pub fn of(rules: Arc<Rules>, scene: Scene) -> Self {
        let (server_name, me, sight, eye, camera, state) = Default::default();
        let (sights, health, frozen, holes, standings, radios, status) = Default::default();
        Self {
            rules,
            server_name,
            me,
            sight,
            eye,
            camera,
            state,
            sights,
            health,
            scene,
            frozen,
            holes,
            standings,
            radios,
            status,
        }
    }

    /// Which way the camera looks.
    pub fn rotation(&self) -> Quat {
        self.eye.rotation(self.sight.aim)
    }

    /// The weapon in hand.
    pub fn weapon(&self) -> &WeaponSpec {
        self.rules.weapon(self.state.weapon.slot)
    }

    /// What is under the crosshair.
    pub fn line_of_sight(&self) -> Ray {
        Ray { origin: self.eye.position, direction: self.rotation() * Vec3::NEG_Z }
    }

    /// The turn that brings `point` under the crosshair, recoil included.
    pub fn turn_towards(&self, point: Vec3) -> Vec2 {
        let to = point - self.eye.position;
        let wanted = Vec2::new(libm::atan2f(-to.x, -to.z), libm::atan2f(to.y, to.xz().length()));
        let turn = wanted - self.sight.aim.angles() - self.eye.kick;
        turn.with_x((turn.x + PI).rem_euclid(TAU) - PI)
    }

    /// What the key for using things would ask for.
    pub fn usable(&self) -> Option<Request> {
        if self.run().is_some() {
            return Some(Request::LeaveDrill);
        }
        let (map, ray) = (&self.rules.map, self.line_of_sight());
        let radio = map.radio_at(ray).map(Request::SwitchRadio);
        let post = || map.post_at(ray).filter(|_| self.status.phase == Phase::Free);
        radio.or_else(|| post().map(Request::Drill)).filter(|_| self.state.alive)
    }

    /// The drill that this player is in.
    pub fn run(&self) -> Option<(&Drill, &Race, &Runner)> {
        let race = self.status.race.as_ref()?;
        let runner = race.runners.iter().find(|runner| runner.id == self.me)?;
        Some((self.rules.map.drills.get(usize::from(race.drill))?, race, runner))
    }

    /// From a tick to what is on screen, in seconds. It is negative until then.
    pub fn seconds_since(&self, tick: Tick) -> f64 {
        self.rules.rate.millis(self.sight.stamp.view.ticks() - tick.0 as f64) / 1000.0
    }

    pub fn standing(&self) -> Option<&Standing> {
        self.standings.get(&self.me)
    }

    pub fn is_spectating(&self) -> bool {
        self.standing().is_some_and(|own| own.role == Role::Spectator)
    }

    pub fn is_team_mate(&self, id: PlayerId) -> bool {
        self.standing().zip(self.standings.get(&id)).is_some_and(|(own, other)| own.is_with(other))
    }

    /// How long a radio has played for, in seconds, unless it is paused.
    pub fn tune_played(&self, radio: u8) -> Option<f64> {
        let Radio::Playing { since } = *self.radios.get(usize::from(radio))? else { return None };
        Some(self.seconds_since(since))
    }

    /// Everyone but the viewer.
    pub fn others(&self) -> impl Iterator<Item = &Figure> {
        self.scene.figures.iter().filter(|figure| figure.id != self.me)
    }

    pub fn terrain(&self) -> Terrain<'_> {
        self.scene.terrain(&self.rules.map)
    }

    /// What a bullet of the weapon in hand meets along `ray` in this view.
    pub fn trace(&self, ray: Ray) -> Impact {
        self.scene.trace(&self.rules, self.me, ray, self.weapon().range)
    }
}
