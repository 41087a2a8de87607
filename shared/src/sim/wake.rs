//! What one player has set going: the movers that they have called, and their projectiles. Both go on
//! in that player's own steps, so their client predicts them like the body.

use std::time::Duration;

use glam::Vec3;

use super::projectile::Flown;
use super::{
    Buttons, Command, Detonation, Ending, EyeTrail, Leg, PlayerId, PlayerState, Round, Rules, Runs,
    Stamp, Victim,
};
use crate::map::{Outline, Ray, Terrain, facing};
use crate::time::{PredictedTime, Tick};

/// The most that one player has in flight. One more sets off the oldest.
const MAX_FLYING: usize = 32;
/// The most legs of theirs that are kept, with those that have ended.
const MAX_LEGS: usize = 2 * MAX_FLYING;
/// An ended leg is kept until every view has reached its end.
const LINGER: Duration = Duration::from_millis(250);

/// See [`Surroundings::peopled`].
pub(super) type Meets<'a> = &'a dyn Fn(Tick, Ray, f32) -> Option<(f32, Victim)>;

/// What a player's step takes place among.
pub struct Surroundings<'a> {
    rules: &'a Rules,
    runs: &'a mut Runs,
    meets: Meets<'a>,
}

impl<'a> Surroundings<'a> {
    /// The level and its movers, with nobody else in it.
    pub fn new(rules: &'a Rules, runs: &'a mut Runs) -> Self {
        Self { rules, runs, meets: &|_, _, _| None }
    }

    /// `meets` finds the first player or target, of those at a tick, within a distance along a ray.
    pub fn peopled(self, meets: &'a impl Fn(Tick, Ray, f32) -> Option<(f32, Victim)>) -> Self {
        Self { meets, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wake {
    owner: PlayerId,
    outline: Outline,
    /// The number of the last step.
    last: Tick,
    calls: Vec<Call>,
    /// In the order of their keys.
    pub(crate) legs: Vec<Leg>,
}

/// A player has kept a mover out from one tick until another.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Call {
    mover: usize,
    first: Tick,
    until: Tick,
}

#[non_exhaustive]
pub struct Stepped {
    /// If it was a projectile, it is in the wake now.
    pub round: Option<Round>,
    pub detonations: Vec<Detonation>,
}

impl Wake {
    pub fn new(owner: PlayerId) -> Self {
        Self { owner, ..Self::default() }
    }

    pub(crate) fn with_outline(owner: PlayerId, outline: Outline) -> Self {
        Self { outline, ..Self::new(owner) }
    }

    pub(crate) fn owner(&self) -> PlayerId {
        self.owner
    }

    /// Forgets its owner's calls and projectiles.
    pub fn clear(&mut self) {
        *self = Self::with_outline(self.owner, self.outline);
    }

    /// Like [`PlayerState::step`], for the command with a number. `trail` is of the steps before it.
    pub fn step(
        &mut self,
        among: Surroundings,
        number: Tick,
        command: Option<&Command>,
        state: &mut PlayerState,
        trail: &EyeTrail,
    ) -> Stepped {
        let Surroundings { rules, runs, meets } = among;
        self.forget(rules, number);
        let command = state.obey(command);
        if state.alive {
            self.call_movers(rules, &command, state, runs);
        }
        let terrains = terrains(rules, runs, number).map(|own| own.met_as(self.outline));
        let (solid, carried) = if state.body.rooted {
            (terrains[1], Vec3::ZERO)
        } else {
            state.body.be_moved(&terrains)
        };
        let round = state.act(rules, &solid, command);
        if carried != Vec3::ZERO && !state.body.grounded {
            state.body.push(carried.with_y(carried.y.max(0.0)) / rules.rate.step_s());
        }

        let (weapon, mut detonations) = (state.weapon.slot, Vec::new());
        if let (Some(round), Some(sight), Some(spec)) =
            (round, command.sight, &rules.weapon(weapon).projectile)
        {
            let rays = trail.at(sight.stamp.own).bullets(sight.aim, round);
            let shot = (self.owner, number, weapon);
            self.legs.extend(rays.map(|ray| Leg::launch(shot, spec, ray, sight.stamp)));
        }
        self.fly(rules, &terrains, meets, &mut detonations);
        detonations.iter_mut().for_each(|own| own.rebound(rules, runs, state));
        Stepped { round, detonations }
    }

    /// How many ticks farther out than at the view's time the owner sees each mover that they have
    /// called. That shows it at their body's time, so a lift stays under their feet.
    pub(crate) fn leads(&self, stamp: Stamp) -> impl Iterator<Item = (usize, f32)> {
        let held = self.calls.iter().filter(move |call| stamp.own <= PredictedTime::at(call.until));
        held.map(move |call| (call.mover, stamp.lead_since(call.first)))
    }

    /// The mover that its owner began to call last, and when, while that keeps it out.
    pub(crate) fn last_call(&self) -> Option<(usize, Tick)> {
        self.calls.last().map(|call| (call.mover, call.first))
    }

    /// With the server's legs after the step `number`.
    pub(crate) fn corrected(&self, number: Tick, legs: Vec<Leg>) -> Self {
        Self { last: number, legs, calls: self.calls.clone(), ..*self }
    }

    fn forget(&mut self, rules: &Rules, number: Tick) {
        // Steps that a stalled server has skipped would let projectiles pass through walls.
        let is_unbroken = std::mem::replace(&mut self.last, number) + 1 == number;
        self.calls.retain(|call| call.until >= number);
        self.legs.retain(|leg| {
            let kept_until = |end: PredictedTime| {
                end.split().0 + rules.rate.ticks_in(LINGER) + i64::from(leg.lag)
            };
            is_unbroken && leg.ends_at().is_none_or(|end| kept_until(end) >= number)
        });
    }

    fn call_movers(
        &mut self,
        rules: &Rules,
        command: &Command,
        state: &PlayerState,
        runs: &mut Runs,
    ) {
        let ([before, after], tick) = (terrains(rules, runs, self.last), self.last - 1);
        let aim = || Ray {
            origin: state.body.eye(),
            direction: facing(command.aim.angles()) * Vec3::NEG_Z,
        };
        let used = command.buttons.has(Buttons::USE).then(|| before.door_at(aim())).flatten();
        for (index, mover, was) in before.movers() {
            if used != Some(index) && !state.body.calls(mover, [was, after.offset(index)]) {
                continue;
            }
            runs.call(rules, index, tick);
            let [way, wait] = mover.ticks(rules.rate);
            match self.calls.iter_mut().find(|call| call.mover == index) {
                Some(call) => call.until = call.until.max(tick + wait),
                None => {
                    self.calls.push(Call { mover: index, first: tick, until: tick + way + wait })
                }
            }
        }
    }

    fn fly(
        &mut self,
        rules: &Rules,
        terrains: &[Terrain; 2],
        meets: Meets,
        out: &mut Vec<Detonation>,
    ) {
        let (number, mut bounced) = (self.last, Vec::new());
        let flying = self.legs.iter().filter(|leg| leg.end.is_none()).count();
        for (index, leg) in self.legs.iter_mut().filter(|leg| leg.end.is_none()).enumerate() {
            let flown = if index + MAX_FLYING < flying {
                leg.stop(number, 0.0, Ending::WentOff);
                Flown::WentOff(None)
            } else {
                leg.fly(rules, number, terrains, meets)
            };
            match flown {
                Flown::On => {}
                Flown::Bounced(next) => bounced.push(next),
                Flown::WentOff(struck) => out.extend(Detonation::of(rules, leg, number, struck)),
            }
        }
        self.legs.extend(bounced);
        self.legs.sort_by_key(Leg::key);
        let mut surplus = self.legs.len().saturating_sub(MAX_LEGS);
        self.legs.retain(|leg| {
            let goes = surplus > 0 && leg.end.is_some();
            surplus -= usize::from(goes);
            !goes
        });
    }
}

/// Before and after the step `number`.
fn terrains<'a>(rules: &'a Rules, runs: &Runs, number: Tick) -> [Terrain<'a>; 2] {
    [number - 1, number].map(|tick| runs.terrain(rules, PredictedTime::at(tick)))
}
