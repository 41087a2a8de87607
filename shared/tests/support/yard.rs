//! One player alone in a yard, stepped as both ends step them.

use std::sync::Arc;

use holdover_shared::files::Loaded;
use holdover_shared::map::Bundle;
use holdover_shared::sim::{
    Aim, Command, Detonation, EyeTrail, PlayerId, PlayerState, Rules, Runs, Sight, Stamp,
    Surroundings, Wake,
};
use holdover_shared::time::{PredictedTime, Tick, ViewTime};

pub(crate) const RATES: [u32; 4] = [20, 64, 128, 256];
const YARD: &str = "version = 1\nmaterials.m.color = '#808080'\n\
    [[spawn]]\nat = [9, 0, 9]\n[[box]]\nat = [0, -1, 0]\nsize = [80, 1, 80]\nmaterial = 'm'\n";

pub(crate) fn rules(more: &str, weapons: Option<&str>, hz: u32) -> Result<Arc<Rules>, String> {
    let bundle = Bundle::pack([("yard.toml", [YARD, more].concat().as_bytes())]);
    let level = Loaded::build(bundle, weapons, hz.try_into().unwrap());
    level.map(|level| level.rules).map_err(|error| error.to_string())
}

/// The table of a box.
pub(crate) fn solid(at: [f32; 3], size: [f32; 3]) -> String {
    format!("[[box]]\nat = {at:?}\nsize = {size:?}\nmaterial = 'm'\n")
}

#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: PlayerState,
    pub(crate) runs: Runs,
    pub(crate) wake: Wake,
    pub(crate) tick: Tick,
    pub(crate) detonations: Vec<Detonation>,
    trail: EyeTrail,
}

impl Walker {
    pub(crate) fn new(rules: Arc<Rules>, feet: [f32; 3]) -> Self {
        let (state, tick) =
            (PlayerState::spawn(&rules, 0, feet.into(), Aim::default(), 0), Tick(1000));
        let (runs, wake, trail) =
            (Runs::new(&rules), Wake::new(PlayerId(0)), EyeTrail::new(9, tick, &state));
        Self { rules, state, runs, wake, tick, detonations: Vec::new(), trail }
    }

    /// Returns the state after each tick.
    pub(crate) fn go(&mut self, seconds: f32, command: Command) -> Vec<PlayerState> {
        let ticks = (seconds * self.rules.rate.hz() as f32).ceil() as u32;
        let step = |_| {
            let Self { rules, state, runs, wake, tick, detonations, trail } = self;
            let stamp = Stamp { own: PredictedTime::at(*tick), view: ViewTime::at(*tick) };
            let command = Command { sight: Some(Sight { aim: command.aim, stamp }), ..command };
            *tick = *tick + 1;
            let stepped =
                wake.step(Surroundings::new(rules, runs), *tick, Some(&command), state, trail);
            detonations.extend(stepped.detonations);
            trail.record(*tick, state);
            *state
        };
        (0..ticks).map(step).collect()
    }
}
