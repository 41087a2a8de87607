//! The server's answer to one shot.

use super::bits::{Reader, Writer};
use super::{Malformed, require};
use crate::sim::{Hit, MAX_PELLETS, PlayerId, Victim, Zone};
use crate::time::Tick;

/// The most verdicts in a snapshot: three seconds of the fastest weapon.
pub const MAX_VERDICTS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The command that fired it.
    pub shot: Tick,
    /// Of its bullets that hit something, in their order.
    pub hits: Vec<Hit>,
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
    MatchOver,
}

/// In the order of their discriminants, which are what goes on the wire.
const VOIDS: [Void; 4] = [Void::ShooterDown, Void::VictimDown, Void::NotFired, Void::MatchOver];
const ZONES: [Zone; 6] =
    [Zone::Head, Zone::Torso, Zone::Limb, Zone::Bullseye, Zone::Ring, Zone::Margin];

impl Verdict {
    pub(super) fn put(&self, out: &mut Writer, near: Tick) {
        out.signed((near - self.shot) as i32, 5);
        out.count(self.rewind_ms.into(), 7);
        out.flag(self.clamped);
        out.count(self.void.map_or(0, |void| void as u32 + 1), 0);
        out.count(self.hits.len() as u32, 0);
        for &Hit { victim, zone } in &self.hits {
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
            void: bits.length(0, VOIDS.len())?.checked_sub(1).map(|index| VOIDS[index]),
            hits: (0..bits.length(0, MAX_PELLETS)?)
                .map(|_| take_hit(bits))
                .collect::<Result<_, _>>()?,
        })
    }
}

fn take_hit(bits: &mut Reader) -> Result<Hit, Malformed> {
    let (player, index, zone) = (bits.flag()?, bits.take(8)? as u8, bits.take(3)? as usize);
    require(zone < ZONES.len(), "an unknown hit zone")?;
    let victim = if player { Victim::Player(PlayerId(index)) } else { Victim::Target(index) };
    Ok(Hit { victim, zone: ZONES[zone] })
}
