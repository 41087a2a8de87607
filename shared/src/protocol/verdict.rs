//! The server's answer to one shot.

use super::bits::{Reader, Writer};
use super::{Malformed, require};
use crate::sim::{Hit, PlayerId, Victim, Zone};
use crate::time::Tick;

/// The most verdicts in a snapshot: three seconds of the fastest weapon.
pub const MAX_VERDICTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The command that fired it.
    pub shot: Tick,
    pub hit: Option<Hit>,
    /// How far back the server looked.
    pub rewind_ms: u16,
    /// The server refused the view that the shot named, and tested a later one.
    pub clamped: bool,
    pub void: Option<Void>,
}

/// Why a shot had no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Void {
    ShooterDown,
    VictimDown,
    /// The weapon was not ready on the server.
    NotFired,
}

/// In the order of their discriminants, which are what goes on the wire.
const VOIDS: [Void; 3] = [Void::ShooterDown, Void::VictimDown, Void::NotFired];
const ZONES: [Zone; 6] =
    [Zone::Head, Zone::Torso, Zone::Limb, Zone::Bullseye, Zone::Ring, Zone::Margin];

impl Verdict {
    pub(super) fn put(&self, out: &mut Writer, near: Tick) {
        out.signed((near - self.shot) as i32, 5);
        out.count(self.rewind_ms.into(), 7);
        out.flag(self.clamped);
        out.put(self.void.map_or(VOIDS.len() as u32, |void| void as u32), 2);
        out.flag(self.hit.is_some());
        if let Some(Hit { victim, zone }) = self.hit {
            let (Victim::Player(PlayerId(index)) | Victim::Target(index)) = victim;
            out.flag(matches!(victim, Victim::Player(_)));
            out.put(index.into(), 8);
            out.put(zone as u32, 3);
        }
    }

    pub(super) fn take(bits: &mut Reader, near: Tick) -> Result<Self, Malformed> {
        Ok(Self {
            shot: near - i64::from(bits.signed(5)?),
            rewind_ms: bits.count(7)? as u16,
            clamped: bits.flag()?,
            void: VOIDS.get(bits.take(2)? as usize).copied(),
            hit: bits.flag()?.then(|| take_hit(bits)).transpose()?,
        })
    }
}

fn take_hit(bits: &mut Reader) -> Result<Hit, Malformed> {
    let (player, index, zone) = (bits.flag()?, bits.take(8)? as u8, bits.take(3)? as usize);
    require(zone < ZONES.len(), "an unknown hit zone")?;
    let victim = if player { Victim::Player(PlayerId(index)) } else { Victim::Target(index) };
    Ok(Hit { victim, zone: ZONES[zone] })
}
