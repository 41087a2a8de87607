//! The datagrams that the server sends: one tick as a difference from a tick that the client has
//! acknowledged, cut into parts where it is too large for one.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::bits::{Reader, Writer};
use super::{MAX_DATAGRAM_BYTES, MAX_VERDICTS, Malformed, Verdict, World, own, require};
use crate::sim::PlayerState;
use crate::time::Tick;

/// The oldest that a baseline can be, in ticks.
pub const MAX_BASELINE_TICKS: i64 = 255;
/// The tick, the baseline's age, and the part's index and count.
const HEADER_BYTES: usize = 4;
/// More than a full server needs when every field of every record changes.
const MAX_PARTS: usize = 16;
/// The byte before what has been added to the owner's state. It follows the world's sections.
const ADDED_SECTION: u8 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: Tick,
    /// The last command that has been run. `own` is the state after it.
    pub consumed: Tick,
    /// The newest command that has arrived.
    pub received: Tick,
    pub own: Own,
    pub verdicts: Vec<Verdict>,
    pub world: Arc<World>,
}

/// What only its owner is told about a player, without any loss of precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Own {
    /// Counts the snapshots sent to this client.
    pub serial: u16,
    /// Counts the steps that had to be run without a command.
    pub missed: u16,
    pub health: u8,
    pub state: PlayerState,
}

impl Snapshot {
    /// `world` is [`World::encode`] against the baseline's world, or against an empty one.
    pub fn encode(&self, baseline: Option<&Snapshot>, world: &[u8]) -> Vec<Bytes> {
        let mut out = Writer::default();
        out.signed((self.tick - self.consumed) as i32, 0);
        out.signed((self.received - self.tick) as i32, 2);
        let old = baseline.map_or_else(Own::default, |baseline| baseline.own);
        put_changes(&mut out, &own::write_first(&self.own), &own::write_first(&old));
        out.count(self.verdicts.len() as u32, 0);
        self.verdicts.iter().for_each(|verdict| verdict.put(&mut out, self.tick));
        let mut payload = out.finish();
        payload.extend(world);
        let added = own::write_added(&self.own);
        if added.iter().any(|&byte| byte != 0) {
            let mut out = Writer::default();
            out.put(ADDED_SECTION.into(), 8);
            put_changes(&mut out, &added, &own::write_added(&old));
            payload.extend(out.finish());
        }

        let parts = payload.chunks(MAX_DATAGRAM_BYTES - HEADER_BYTES);
        assert!(parts.len() <= MAX_PARTS, "a snapshot of {} bytes", payload.len());
        let [low, high] = self.tick.shorten().to_le_bytes();
        let age = baseline.map_or(0, |baseline| (self.tick - baseline.tick) as u8);
        let last = parts.len() as u8 - 1;
        let framed =
            |(part, index): (&[u8], u8)| [&[low, high, age, last << 4 | index], part].concat();
        parts.zip(0..).map(framed).map(Bytes::from).collect()
    }

    /// `payload` is that of all the parts of `tick`, in order.
    pub fn decode(tick: Tick, payload: &[u8], baseline: Option<&Self>) -> Result<Self, Malformed> {
        let mut bits = Reader::new(payload);
        let consumed = tick - i64::from(bits.signed(0)?);
        let received = tick + i64::from(bits.signed(2)?);
        let old = baseline.map_or_else(Own::default, |baseline| baseline.own);
        let mut own = Own::default();
        own::read_first(&mut own, &take_changes(&mut bits, own::write_first(&old))?)?;
        let verdicts = (0..bits.length(0, MAX_VERDICTS)?).map(|_| Verdict::take(&mut bits, tick));
        let verdicts = verdicts.collect::<Result<_, _>>()?;
        let empty = World::default();
        let (world, rest) =
            World::decode(tick, bits.rest(), baseline.map_or(&empty, |b| &b.world))?;
        if let Some(mut bits) = rest.strip_prefix(&[ADDED_SECTION]).map(Reader::new) {
            own::read_added(&mut own, &take_changes(&mut bits, own::write_added(&old))?)?;
        }
        Ok(Self { tick, consumed, received, own, verdicts, world: world.into() })
    }
}

/// A flag for each four bytes, and where that is set, one for each byte.
fn put_changes(out: &mut Writer, new: &[u8], old: &[u8]) {
    for (new, old) in new.chunks(4).zip(old.chunks(4)) {
        if out.flag(!new.iter().eq(old)) {
            for (&new, &old) in new.iter().zip(old) {
                // A flag, and the byte if that is set. A branch here could not be predicted.
                let changed = u32::from(new != old);
                out.put(u32::from(new) << 1 | changed, 1 + 8 * changed);
            }
        }
    }
}

fn take_changes(bits: &mut Reader, mut bytes: Vec<u8>) -> Result<Vec<u8>, Malformed> {
    for word in bytes.chunks_mut(4) {
        if bits.flag()? {
            for byte in word {
                if bits.flag()? {
                    *byte = bits.take(8)? as u8;
                }
            }
        }
    }
    Ok(bytes)
}

/// One datagram of a snapshot.
#[derive(Clone, Debug)]
pub struct Part {
    pub tick: Tick,
    pub baseline: Option<Tick>,
    pub index: usize,
    pub count: usize,
    pub payload: Bytes,
}

impl Part {
    /// `near` is the newest tick that the client knows of.
    pub fn decode(datagram: &Bytes, near: Tick) -> Result<Self, Malformed> {
        require(datagram.len() <= MAX_DATAGRAM_BYTES, "a datagram is too large")?;
        let mut bits = Reader::new(datagram);
        let (tick, age) = (near.nearest(bits.take(16)? as u16), bits.take(8)?);
        let (index, count) = (bits.take(4)? as usize, bits.take(4)? as usize + 1);
        require(index < count, "a part lies past the end of its snapshot")?;
        let baseline = (age > 0).then_some(tick - i64::from(age));
        Ok(Self { tick, baseline, index, count, payload: datagram.slice(HEADER_BYTES..) })
    }
}
