//! What everyone is told about everyone else, as tables of quantised records. The server rewinds
//! with these same records, so both ends blend the same numbers.
//!
//! To replicate something new, add a field to a layout and to the two conversions beside it.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Malformed;
use super::bits::{Reader, Writer};
use crate::map::MAX_TARGETS;
use crate::sim::target::TargetPose;
use crate::sim::{MAX_PLAYERS, PlayerId, Pose};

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

/// A signed number that wraps at `bits`, so that any bits are a valid value.
#[derive(Clone, Copy)]
struct Field {
    bits: u32,
    /// Changes below `2^order` cost the least.
    order: u32,
    /// The size of one step.
    unit: f32,
}

impl Field {
    const fn new(bits: u32, order: u32, unit: f32) -> Self {
        Self { bits, order, unit }
    }

    const fn angle(bits: u32, order: u32) -> Self {
        Self::new(bits, order, TAU / (1 << bits) as f32)
    }

    fn wrap(self, steps: i32) -> i32 {
        steps << (32 - self.bits) >> (32 - self.bits)
    }
}

/// Two millimetres, out to 4 km.
const POSITION: Field = Field::new(22, 6, 1.0 / 512.0);

const PLAYER: [Field; 14] = [
    Field::new(3, 1, 1.0), // 0 absent, 1 dead, 2 alive
    Field::new(9, 1, 1.0), // life
    Field::new(4, 2, 1.0), // shots
    Field::new(6, 2, 1.0), // the weapon, 8 for shielded and 16 for racing
    POSITION,
    POSITION,
    POSITION,
    Field::angle(11, 4),          // yaw
    Field::angle(10, 3),          // pitch
    Field::new(7, 3, 1.0 / 32.0), // crouch
    Field::angle(8, 4),           // gait
    Field::angle(7, 3),           // heading
    Field::new(7, 2, 1.0 / 32.0), // pace
    Field::new(5, 2, 1.0 / 8.0),  // air
];

const TARGET: [Field; 3] = [
    Field::new(10, 4, 1.0 / 256.0),    // down
    Field::new(16, 6, 1.0 / 16_384.0), // travel
    Field::new(9, 1, 1.0),             // rises
];

/// One tick's players, by slot, and targets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    players: Vec<[i32; PLAYER.len()]>,
    targets: Vec<[i32; TARGET.len()]>,
}

impl World {
    pub fn new(
        figures: impl IntoIterator<Item = Figure>,
        targets: impl IntoIterator<Item = TargetPose>,
    ) -> Self {
        let mut players = Vec::new();
        for Figure { id, life, alive, pose, shots, weapon, shielded, racing } in figures {
            let Pose { feet: Vec3 { x, y, z }, yaw, pitch, crouch, gait, heading, pace, air } =
                pose;
            let kit = weapon | u8::from(shielded) << 3 | u8::from(racing) << 4;
            let [state, life, shots, kit] = [1 + u8::from(alive), life, shots, kit].map(f32::from);
            let slot = usize::from(id.0);
            players.resize(players.len().max(slot + 1), [0; PLAYER.len()]);
            let values =
                [state, life, shots, kit, x, y, z, yaw, pitch, crouch, gait, heading, pace, air];
            players[slot] = quantise(&PLAYER, values);
        }
        let target =
            |pose: TargetPose| quantise(&TARGET, [pose.down, pose.travel, pose.rises.into()]);
        Self { players, targets: targets.into_iter().map(target).collect() }
    }

    pub(crate) fn figure(&self, id: PlayerId) -> Option<Figure> {
        let record = self.players.get(usize::from(id.0)).filter(|record| record[0] != 0)?;
        let [state, life, shots, kit, x, y, z, yaw, pitch, crouch, gait, heading, pace, air] =
            restore(&PLAYER, record);
        let pose = Pose { feet: Vec3::new(x, y, z), yaw, pitch, crouch, gait, heading, pace, air };
        Some(Figure {
            id,
            life: life as u8,
            alive: state == 2.0,
            pose,
            shots: shots as i8 as u8 % 16,
            weapon: kit as u8 % 8,
            shielded: kit as u8 & 8 != 0,
            racing: kit as u8 & 16 != 0,
        })
    }

    pub(crate) fn figures(&self) -> impl Iterator<Item = Figure> {
        (0..self.players.len()).filter_map(|slot| self.figure(PlayerId(slot as u8)))
    }

    pub(crate) fn targets(&self) -> impl ExactSizeIterator<Item = TargetPose> {
        self.targets.iter().map(|record| {
            let [down, travel, rises] = restore(&TARGET, record);
            TargetPose { down, travel, rises: rises as u8 }
        })
    }

    /// The difference from `baseline`. It is the same for every client that has that baseline.
    pub fn encode(&self, baseline: &World) -> Vec<u8> {
        let mut out = Writer::default();
        put_table(&mut out, &PLAYER, &self.players, &baseline.players);
        put_table(&mut out, &TARGET, &self.targets, &baseline.targets);
        out.finish()
    }

    pub(super) fn decode(bytes: &[u8], baseline: &World) -> Result<Self, Malformed> {
        let mut bits = Reader::new(bytes);
        let players = take_table(&mut bits, &PLAYER, &baseline.players, MAX_PLAYERS)?;
        Ok(Self {
            players,
            targets: take_table(&mut bits, &TARGET, &baseline.targets, MAX_TARGETS)?,
        })
    }
}

fn quantise<const N: usize>(layout: &[Field; N], values: [f32; N]) -> [i32; N] {
    std::array::from_fn(|i| layout[i].wrap((values[i] / layout[i].unit).round() as i32))
}

fn restore<const N: usize>(layout: &[Field; N], record: &[i32; N]) -> [f32; N] {
    std::array::from_fn(|i| record[i] as f32 * layout[i].unit)
}

fn put_table<const N: usize>(
    out: &mut Writer,
    layout: &[Field; N],
    records: &[[i32; N]],
    baseline: &[[i32; N]],
) {
    out.count(records.len() as u32, 4);
    for (slot, record) in records.iter().enumerate() {
        let old = baseline.get(slot).copied().unwrap_or([0; N]);
        if out.flag(*record != old) {
            for (i, field) in layout.iter().enumerate() {
                out.change(field.wrap(record[i] - old[i]), field.order);
            }
        }
    }
}

fn take_table<const N: usize>(
    bits: &mut Reader,
    layout: &[Field; N],
    baseline: &[[i32; N]],
    limit: usize,
) -> Result<Vec<[i32; N]>, Malformed> {
    let mut records = baseline.to_vec();
    records.resize(bits.length(4, limit)?, [0; N]);
    for record in &mut records {
        if bits.flag()? {
            for (value, field) in record.iter_mut().zip(layout) {
                *value = field.wrap(value.wrapping_add(bits.change(field.order)?));
            }
        }
    }
    Ok(records)
}
