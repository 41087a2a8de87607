//! A world's movers and projectiles on the wire. Neither changes while it keeps to its path, and then
//! costs a bit. A world with none has no such section, so the first release never meets one.

use std::borrow::Cow;

use glam::IVec3;

use super::bits::{Reader, Writer};
use super::{Malformed, Veil, require};
use crate::map::MAX_MOVERS;
use crate::sim::{End, Ending, Leg, MAX_PLAYERS, PlayerId, Run, Runs, Wake};
use crate::time::Tick;

/// The most legs in a world. With everything else at its largest, they fit in a snapshot's parts.
const MAX_LEGS: usize = 256;
/// No leg is older, in ticks: the longest fuse at the highest rate, and more.
const MAX_AGE: usize = 1 << 13;
const ENDINGS: [Ending; 3] = [Ending::Bounced, Ending::WentOff, Ending::Struck];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Motion {
    /// The world's. The others are sent as differences from it.
    pub(super) tick: Tick,
    pub(super) runs: Runs,
    /// In the order of their keys.
    pub(super) legs: Vec<Leg>,
}

/// Where a shooter's eye about is, in the steps of a leg's origin.
type Eyes<'a> = &'a dyn Fn(PlayerId) -> IVec3;

impl Motion {
    /// Where there are too many legs, those who have the most lose their oldest.
    pub(super) fn new<'a>(
        tick: Tick,
        runs: &Runs,
        wakes: impl Iterator<Item = &'a Wake> + Clone,
    ) -> Self {
        let total =
            |quota: &usize| wakes.clone().map(|own| own.legs.len().min(*quota)).sum::<usize>();
        let most = wakes.clone().map(|wake| wake.legs.len()).max().unwrap_or(0);
        let quota = (0..=most).rev().find(|quota| total(quota) <= MAX_LEGS).unwrap_or(0);
        let newest = wakes.flat_map(|wake| &wake.legs[wake.legs.len().saturating_sub(quota)..]);
        let mut legs = Vec::from_iter(newest.copied());
        legs.sort_by_key(Leg::key);
        Some(Self { tick, runs: runs.clone(), legs })
            .filter(|own| !own.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.runs.0.is_empty() && self.legs.is_empty()
    }

    /// Without the projectiles that `veil` hides.
    pub(super) fn behind(&self, veil: &Veil) -> Cow<'_, Self> {
        let shows = |leg: &&Leg| {
            !veil.hides(leg.shooter)
                || veil.glimpsed.binary_search(&(leg.shooter, leg.shot)).is_ok()
        };
        if self.legs.iter().all(|leg| shows(&leg)) {
            return Cow::Borrowed(self);
        }
        let legs = self.legs.iter().filter(shows).copied().collect();
        Cow::Owned(Self { tick: self.tick, runs: self.runs.clone(), legs })
    }

    pub(super) fn put(&self, out: &mut Writer, baseline: &Self, eyes: Eyes) {
        out.count(self.runs.0.len() as u32, 0);
        for (index, run) in self.runs.0.iter().enumerate() {
            if out.flag(*run != baseline.run(index)) {
                // One that is cut short lies months back, and the mover is where it would be.
                for ticks in [run.began - self.tick, run.ends - self.tick] {
                    out.signed(ticks.max(i32::MIN.into()) as i32, 7);
                }
            }
        }
        let mut is_new = vec![true; self.legs.len()];
        for old in &baseline.legs {
            let index = self.legs.binary_search_by_key(&old.key(), Leg::key).ok();
            let kept = index.filter(|&index| Leg { end: old.end, ..self.legs[index] } == *old);
            kept.into_iter().for_each(|index| is_new[index] = false);
            let leg = kept.map(|index| &self.legs[index]);
            if out.flag(leg != Some(old)) && out.flag(leg.is_some()) {
                put_end(out, leg.and_then(|leg| leg.end));
            }
        }
        let new = Vec::from_iter(self.legs.iter().zip(is_new).filter(|(_, is_new)| *is_new));
        out.count(new.len() as u32, 1);
        let mut last = 0;
        for (leg, _) in new {
            out.count((leg.shooter.0 - std::mem::replace(&mut last, leg.shooter.0)).into(), 2);
            out.count((self.tick - leg.shot) as u32, 4);
            out.count((leg.from + 1 - leg.shot) as u32, 0);
            out.put(leg.weapon.into(), 3);
            out.count(leg.lag.into(), 5);
            let origin = leg.origin.wrapping_sub(eyes(leg.shooter));
            origin.to_array().into_iter().for_each(|steps| out.signed(steps, 7));
            leg.velocity.to_array().into_iter().for_each(|steps| out.signed(steps, 10));
            put_end(out, leg.end);
        }
    }

    pub(super) fn take(
        bits: &mut Reader,
        tick: Tick,
        baseline: &Self,
        eyes: Eyes,
    ) -> Result<Self, Malformed> {
        let runs = (0..bits.length(0, MAX_MOVERS)?).map(|index| {
            if !bits.flag()? {
                return Ok(baseline.run(index));
            }
            Ok(Run { began: tick + bits.signed(7)?.into(), ends: tick + bits.signed(7)?.into() })
        });
        let runs = Runs(runs.collect::<Result<_, Malformed>>()?);
        let mut legs = Vec::with_capacity(baseline.legs.len());
        for &old in &baseline.legs {
            if !bits.flag()? {
                legs.push(old);
            } else if bits.flag()? {
                legs.push(Leg { end: take_end(bits)?, ..old });
            }
        }
        let mut slot = 0;
        for _ in 0..bits.length(1, MAX_LEGS - legs.len())? {
            slot += bits.length(2, MAX_PLAYERS - 1 - slot)?;
            let (shooter, shot) = (PlayerId(slot as u8), tick - bits.length(4, MAX_AGE)? as i64);
            let from = shot - 1 + bits.length(0, MAX_AGE)? as i64;
            let (weapon, lag) = (bits.take(3)? as u8, bits.length(5, u8::MAX.into())? as u8);
            let origin = take_vector(bits, 7)?.wrapping_add(eyes(shooter));
            let (velocity, end) = (take_vector(bits, 10)?, take_end(bits)?);
            legs.push(Leg { shooter, shot, weapon, lag, from, origin, velocity, end });
        }
        legs.sort_by_key(Leg::key);
        require(
            legs.iter().all(|leg| tick - leg.shot <= MAX_AGE as i64),
            "a projectile is too old",
        )?;
        Ok(Self { tick, runs, legs })
    }

    fn run(&self, index: usize) -> Run {
        self.runs.0.get(index).copied().unwrap_or_default()
    }
}

fn take_vector(bits: &mut Reader, order: u32) -> Result<IVec3, Malformed> {
    Ok(IVec3::new(bits.signed(order)?, bits.signed(order)?, bits.signed(order)?))
}

fn put_end(out: &mut Writer, end: Option<End>) {
    if let (true, Some(End { after, how })) = (out.flag(end.is_some()), end) {
        out.count(how as u32, 1);
        out.count(after, 14);
    }
}

fn take_end(bits: &mut Reader) -> Result<Option<End>, Malformed> {
    if !bits.flag()? {
        return Ok(None);
    }
    let how = ENDINGS[bits.length(1, ENDINGS.len() - 1)?];
    Ok(Some(End { how, after: bits.length(14, MAX_AGE << 8)? as u32 }))
}
