//! Packs a batch of holes into about nine bytes each. Every player is told of every hole, so in plain
//! bincode they would cost half as much as the players do.

use glam::IVec3;
use serde::{Deserialize, Deserializer, Serializer};

use super::Malformed;
use super::bits::{Reader, Writer};
use crate::sim::{Anchor, Hole, MAX_PELLETS, MAX_PLAYERS, PlayerId};
use crate::time::Tick;

/// Everyone's pellets, at every tick of the longest stall that a server makes up for.
const MAX_BATCH: usize = MAX_PLAYERS * MAX_PELLETS * 64;

pub(super) fn serialize<S: Serializer>(holes: &[Hole], serializer: S) -> Result<S::Ok, S::Error> {
    let (mut out, first) = (Writer::default(), holes.first().map_or(Tick(0), |hole| hole.shot));
    out.count(holes.len() as u32, 4);
    let mut last = first;
    for hole in holes {
        out.put(hole.shooter.0.into(), 7);
        out.signed((hole.shot - std::mem::replace(&mut last, hole.shot)) as i32, 1);
        out.flag(hole.anchor != Anchor::Level);
        if let Anchor::Target { index, rises } = hole.anchor {
            out.put(u16::from_le_bytes([index, rises]).into(), 16);
        }
        let [point, normal] = hole.steps();
        point.to_array().into_iter().for_each(|steps| out.signed(steps, 14));
        // Most faces lie along an axis.
        for steps in normal.to_array() {
            if out.flag(steps != 0) {
                out.put(steps as u32, 8);
            }
        }
    }
    serde::Serialize::serialize(&(first, out.finish()), serializer)
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Hole>, D::Error> {
    let (first, bytes) = <(Tick, Vec<u8>)>::deserialize(deserializer)?;
    unpack(first, &mut Reader::new(&bytes)).map_err(|fault| serde::de::Error::custom(fault.0))
}

fn unpack(mut shot: Tick, bits: &mut Reader) -> Result<Vec<Hole>, Malformed> {
    let holes = (0..bits.length(4, MAX_BATCH)?).map(|_| {
        let shooter = PlayerId(bits.take(7)? as u8);
        shot.0 = shot.0.wrapping_add(bits.signed(1)?.into());
        let anchor = match bits.flag()? {
            true => Anchor::Target { index: bits.take(8)? as u8, rises: bits.take(8)? as u8 },
            false => Anchor::Level,
        };
        let point = IVec3::new(bits.signed(14)?, bits.signed(14)?, bits.signed(14)?);
        let mut part = || Ok(if bits.flag()? { (bits.take(8)? as i8).into() } else { 0 });
        let normal = IVec3::new(part()?, part()?, part()?);
        Ok(Hole::from_steps(shooter, shot, anchor, [point, normal]))
    });
    holes.collect()
}
