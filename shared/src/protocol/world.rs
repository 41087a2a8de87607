//! What everyone is told about everyone else. The server rewinds with these same quantised records,
//! so both ends blend the same numbers.
//!
//! To replicate something new about a player, give [`Figure`] a field and that a line in its columns.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::Vec3;

use super::motion::Motion;
use super::table::{Column, Field, Row, Table, replicate};
use super::{Malformed, Noise, Veil, require};
use crate::map::MAX_TARGETS;
use crate::sim::target::TargetPose;
use crate::sim::{
    Leg, MAX_PLAYERS, PlayerId, PlayerState, Pose, RUN_SPEED, Rules, Runs, Wake, skeleton,
};
use crate::time::{PredictedTime, Tick};

/// A player as others see them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub id: PlayerId,
    pub life: u8,
    pub alive: bool,
    pub pose: Pose,
    /// Rounds fired in this life, modulo 16.
    pub shots: u8,
    /// The slot of the weapon in hand.
    pub weapon: u8,
    /// Bullets do no harm.
    pub shielded: bool,
    /// In a drill. Bullets pass through, and this player's pass through everyone.
    pub racing: bool,
}

impl Figure {
    /// All of it that follows from the predicted state.
    pub fn of(id: PlayerId, state: &PlayerState) -> Self {
        Self {
            id,
            life: state.life,
            alive: state.alive,
            pose: Pose::of(state),
            shots: (state.weapon.shots % 16) as u8,
            weapon: state.weapon.slot,
            ..Self::default()
        }
    }
}

impl Row for Figure {
    const MAX_ROWS: usize = MAX_PLAYERS;
    const COLUMNS: &[Column<Self>] = &[
        Column { field: Field::FLAG, get: |_| 1.0, set: |_, _| {} },
        replicate!(pose.yaw, YAW),
        replicate!(pose.pace, PACE),
        replicate!(pose.air, Field::share(3)),
        replicate!(pose.heading, HEADING.guessed(turn)),
        replicate!(pose.gait, GAIT.guessed(stride)),
        replicate!(pose.feet.x, POSITION.guessed(travel::<0>)),
        replicate!(pose.feet.z, POSITION.guessed(travel::<1>)),
        replicate!(pose.feet.y, POSITION),
        replicate!(pose.pitch, Field::angle(10)),
        replicate!(pose.crouch, Field::share(5)),
        replicate!(life, Field::whole(8)),
        replicate!(alive, Field::FLAG),
        replicate!(shots, Field::whole(4)),
        replicate!(weapon, Field::whole(3)),
        replicate!(shielded, Field::FLAG),
        replicate!(racing, Field::FLAG),
    ];
}

impl Row for TargetPose {
    const MAX_ROWS: usize = MAX_TARGETS;
    const COLUMNS: &[Column<Self>] = &[
        replicate!(down, Field::share(8)),
        replicate!(travel, Field::share(14)),
        replicate!(rises, Field::whole(8)),
    ];
}

// The places of the columns that are read by number.
const PRESENT_COLUMN: usize = 0;
const YAW_COLUMN: usize = 1;
const PACE_COLUMN: usize = 2;
const AIR_COLUMN: usize = 3;
const HEADING_COLUMN: usize = 4;

/// Two millimetres, out to 4 km.
const POSITION: Field = Field::signed(22, 1.0 / 512.0);
const YAW: Field = Field::angle(11);
const PACE: Field = Field::share(5);
const HEADING: Field = Field::angle(7);
const GAIT: Field = Field::angle(8);

/// Whoever moves keeps their keys down, so their heading turns as they do.
fn turn(old: &[i32], new: &[i32], _: f32) -> i32 {
    let radians = YAW.difference(new[YAW_COLUMN], old[YAW_COLUMN]) as f32 * YAW.unit;
    if new[PACE_COLUMN] > 0 { steps(radians, HEADING) } else { 0 }
}

/// The legs go round while they are on the ground.
fn stride(old: &[i32], new: &[i32], seconds: f32) -> i32 {
    let walking =
        new[PACE_COLUMN] > 0 && (new[AIR_COLUMN] == 0 || new[AIR_COLUMN] < old[AIR_COLUMN]);
    let pace = (new[PACE_COLUMN] as f32 * PACE.unit).min(1.0);
    if walking { steps(TAU * seconds / skeleton::cycle_s(pace), GAIT) } else { 0 }
}

/// At the mean of the old velocity and the new, along X or along Z.
fn travel<const AXIS: usize>(old: &[i32], new: &[i32], seconds: f32) -> i32 {
    static DIRECTIONS: LazyLock<[[f32; 2]; 128]> = LazyLock::new(|| {
        std::array::from_fn(|step| libm::sincosf(step as f32 * HEADING.unit).into())
    });
    let directions = &*DIRECTIONS;
    let paces = |row: &[i32]| {
        row[PACE_COLUMN] as f32 * directions[row[HEADING_COLUMN] as usize % 128][AXIS]
    };
    steps((paces(old) + paces(new)) * seconds * (-0.5 * PACE.unit * RUN_SPEED), POSITION)
}

fn steps(change: f32, field: Field) -> i32 {
    (change / field.unit + 0.5_f32.copysign(change)) as i32
}

/// One tick's players, by slot, its targets, and its movers and projectiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(super) players: Table<Figure>,
    pub(super) targets: Table<TargetPose>,
    pub(super) motion: Motion,
    /// Only a client's has any.
    pub(crate) noises: Vec<Noise>,
}

impl World {
    pub fn new(
        figures: impl IntoIterator<Item = Figure>,
        targets: impl IntoIterator<Item = TargetPose>,
    ) -> Self {
        let mut world = Self::default();
        figures.into_iter().for_each(|figure| world.players.set(figure.id.0.into(), &figure));
        targets.into_iter().enumerate().for_each(|(index, pose)| world.targets.set(index, &pose));
        world
    }

    /// With the movers, and with the projectiles in the players' wakes, as they are at its `tick`.
    pub fn in_motion<'a>(
        self,
        tick: Tick,
        runs: &Runs,
        wakes: impl Iterator<Item = &'a Wake> + Clone,
    ) -> Self {
        Self { motion: Motion::new(tick, runs, wakes), ..self }
    }

    pub(crate) fn runs(&self) -> &Runs {
        &self.motion.runs
    }

    /// In the order of their keys.
    pub(crate) fn legs(&self) -> &[Leg] {
        &self.motion.legs
    }

    pub(crate) fn figure(&self, id: PlayerId) -> Option<Figure> {
        let cells = self.players.cells(id.0.into()).filter(|cells| cells[PRESENT_COLUMN] != 0)?;
        Some(Figure { id, ..Table::restore(cells) })
    }

    pub(crate) fn figures(&self) -> impl Iterator<Item = Figure> {
        (0..self.players.len()).filter_map(|slot| self.figure(PlayerId(slot as u8)))
    }

    pub(crate) fn targets(&self) -> impl ExactSizeIterator<Item = TargetPose> {
        self.targets.rows()
    }

    /// Whether it is a world of `rules`.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), Malformed> {
        require(self.targets.len() == rules.map.targets.len(), "another map's targets")?;
        require(self.runs().0.len() == rules.map.movers.len(), "another map's movers")?;
        let is_fired = |leg: &Leg| rules.weapon(leg.weapon).projectile.is_some();
        require(self.legs().iter().all(is_fired), "a projectile that no weapon fires")
    }

    /// As a client has it that is behind `veil`.
    pub fn behind(&self, veil: &Veil) -> Self {
        let (mut players, targets) = (self.players.clone(), self.targets.clone());
        let hidden = (0..players.len()).filter(|&slot| veil.hides(PlayerId(slot as u8)));
        hidden.for_each(|slot| players.cells_mut(slot).fill(0));
        Self { players, targets, motion: self.motion.behind(veil).into_owned(), noises: Vec::new() }
    }

    /// Each projectile's shooter and shot, where it is, and whether it has gone off. They are in order.
    pub fn projectiles(
        &self,
        rules: &Rules,
    ) -> impl Iterator<Item = ((PlayerId, Tick), Vec3, bool)> {
        let flights = self.legs().chunk_by(|a, b| (a.shooter, a.shot) == (b.shooter, b.shot));
        flights.filter_map(<[Leg]>::last).map(|leg| {
            let blast = leg.blast(rules).map(|(_, ray)| ray.origin);
            let flying = || leg.at(rules, PredictedTime::at(self.motion.tick)).0;
            ((leg.shooter, leg.shot), blast.unwrap_or_else(flying), blast.is_some())
        })
    }
}
