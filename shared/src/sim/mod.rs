//! The rules that both ends run. The same state and command give the same result on every machine.

mod blast;
mod command;
mod eye;
mod features;
mod footing;
pub mod hitbox;
mod holes;
mod movement;
mod pose;
mod projectile;
mod projectile_spec;
mod riding;
mod runs;
pub mod skeleton;
mod slide;
mod stoop;
pub mod target;
mod wake;
mod weapon;
mod weapon_spec;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::blast::Detonation;
pub use self::command::{Aim, Buttons, Command, Sight, Stamp};
pub use self::eye::{Eye, EyeTrail};
pub use self::footing::Footing;
pub use self::holes::{Anchor, Hole, Holes};
pub use self::movement::{Body, RUN_SPEED};
pub use self::pose::Pose;
pub(crate) use self::projectile::{End, Ending, Leg};
pub use self::projectile_spec::{BlastSpec, ProjectileModel, ProjectileSpec};
pub(crate) use self::runs::Run;
pub use self::runs::Runs;
pub(crate) use self::slide::{FLOOR_NORMAL_Y, HEIGHT_M, walk_towards};
pub use self::wake::{Stepped, Surroundings, Wake};
pub use self::weapon::{Round, Weapon};
pub(crate) use self::weapon_spec::MAX_PELLETS;
pub use self::weapon_spec::{Design, FireMode, WeaponSpec};
use crate::map::{Map, Outline, Terrain};
pub use crate::released::Make;
use crate::time::TickRate;

/// The most players on a server.
pub const MAX_PLAYERS: usize = 128;
/// Health at the start of a life.
pub const FULL_HEALTH: u8 = 100;

/// A player's slot on the server, below [`MAX_PLAYERS`]. It is reused after they leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// Something that a bullet can score on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victim {
    Player(PlayerId),
    /// An index into the map's targets.
    Target(u8),
}

/// Where a victim was hit. Paper has rings; players and other targets have body parts. Of either,
/// the best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Zone {
    Head,
    Torso,
    Limb,
    Bullseye,
    Ring,
    Margin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub victim: Victim,
    pub zone: Zone,
}

/// What a match is played with. The server sends it to each client that joins.
#[derive(Debug)]
pub struct Rules {
    pub rate: TickRate,
    pub map: Arc<Map>,
    /// Never empty.
    pub weapons: Vec<WeaponSpec>,
}

impl Rules {
    /// The one in a slot. A slot past the end, which only a peer can name, stands for the first.
    pub fn weapon(&self, slot: u8) -> &WeaponSpec {
        self.weapons.get(usize::from(slot)).unwrap_or(&self.weapons[0])
    }

    /// That of the weapon with a name, whatever its case.
    pub fn slot_of(&self, name: &str) -> Option<u8> {
        let name = name.trim().to_lowercase();
        (0..)
            .zip(&self.weapons)
            .find(|(_, spec)| spec.name.to_lowercase() == name)
            .map(|(slot, _)| slot)
    }
}

/// All that a client predicts about its own player. A field that is also listed in
/// `protocol/own.rs` is replicated to its owner, and reconciled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    /// Counts respawns and teleports.
    pub life: u8,
    pub alive: bool,
    /// The steps left of a countdown, in which the player can neither move nor fire.
    pub waiting: u16,
    pub aim: Aim,
    pub body: Body,
    pub weapon: Weapon,
}

impl PlayerState {
    /// The start of a life: at rest on the ground under `feet`, if there is some close by.
    pub fn spawn(rules: &Rules, life: u8, feet: Vec3, aim: Aim, spread_seed: u32) -> Self {
        let body = Body::standing(&rules.map, feet);
        let weapon = Weapon::loaded(&rules.weapons, spread_seed);
        Self { life, alive: true, waiting: 0, aim, body, weapon }
    }

    /// Runs one command, and returns the round that it fired. No command, one meant for another
    /// life, or one from the dead lets a tick pass with nothing pressed.
    ///
    /// [`Wake::step`] does the same among doors, lifts and projectiles, and with a round body where this
    /// has a square one.
    pub fn step(&mut self, rules: &Rules, command: Option<&Command>) -> Option<Round> {
        let command = self.obey(command);
        self.act(rules, &Terrain::bare(&rules.map).met_as(Outline::Square), command)
    }

    /// As much of a command as counts.
    fn obey(&mut self, command: Option<&Command>) -> Command {
        let neutral = Command { aim: self.aim, slot: self.weapon.slot, ..Command::default() };
        let mut command =
            *command.filter(|c| self.alive && c.life == self.life).unwrap_or(&neutral);
        if self.waiting > 0 {
            self.waiting -= 1;
            let buttons =
                command.buttons & (Buttons::CROUCH | Buttons::SIGHTS | Buttons::FIRE_MODE);
            command = Command { forward: 0, right: 0, buttons, ..command };
        }
        command
    }

    fn act(&mut self, rules: &Rules, terrain: &Terrain, command: Command) -> Option<Round> {
        self.aim = command.aim;
        self.weapon.draw(&rules.weapons, command.slot);
        let spec = rules.weapon(self.weapon.slot);
        let pace = 1.0 + (spec.sights.move_speed - 1.0) * self.weapon.sights;
        self.body.step(terrain, &command, pace, rules.rate.step_s());
        self.weapon.step(spec, &command, &self.body, rules.rate)
    }

    /// Whether this is a state that the rules could have produced, as far as rendering cares.
    pub(crate) fn is_sane(&self, rules: &Rules) -> bool {
        self.body.is_sane() && self.weapon.is_sane(&rules.weapons)
    }
}

/// `value`, moved towards `goal` by at most `step`.
fn approach(value: f32, goal: f32, step: f32) -> f32 {
    if (goal - value).abs() <= step { goal } else { value + step.copysign(goal - value) }
}

/// `value` after decaying for `dt` seconds. It reaches exactly zero, so that rest is one state.
fn decay(value: f32, per_second: f32, dt: f32) -> f32 {
    let left = value * libm::expf(-per_second * dt);
    if left.abs() < 1e-5 { 0.0 } else { left }
}

/// Sine and cosine that do not depend on the platform's maths library.
fn sin_cos(radians: f32) -> (f32, f32) {
    libm::sincosf(radians)
}
