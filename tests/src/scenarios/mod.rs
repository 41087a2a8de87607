//! The scenarios that `holdover-harness run` knows. To add one, write its story and list it here.

mod abuse;
mod bots;
mod cheats;
mod drill;
mod evening;
mod examples;
mod faults;
mod feel;
mod flags;
mod hidden;
mod movers;
mod projectiles;
mod range;
mod routes;
mod soak;

use anyhow::Result;
use holdover_shared::link::Faults;
use holdover_shared::time::TickRate;
use rand::Rng;

use crate::pilots::Pilot;
use crate::{Setup, Stage, Tally, Who};

pub struct Scenario {
    pub name: &'static str,
    pub about: &'static str,
    pub story: fn(&mut Stage) -> Result<()>,
    /// These three apply unless flags say otherwise.
    pub link: Faults,
    pub players: usize,
    pub seconds: f64,
}

const STEADY: Faults = Faults::new(100, 0, 0.0);

const fn scenario(
    name: &'static str,
    about: &'static str,
    story: fn(&mut Stage) -> Result<()>,
    (link, players, seconds): (Faults, usize, f64),
) -> Scenario {
    Scenario { name, about, story, link, players, seconds }
}

#[rustfmt::skip]
pub const ALL: &[Scenario] = &[
    scenario("range", "Three fire modes, a target, a duel and a late joiner", range::range, (Faults::new(40, 0, 0.0), 3, 10.0)),
    scenario("agreement", "What the shooter saw is what the server scored", feel::agreement, (Faults::LOSSY, 8, 10.0)),
    scenario("prediction", "No corrections, small inputs and fresh snapshots", feel::prediction, (Faults::LOSSY, 2, 10.0)),
    scenario("steady", "The rewind on a steady link at 144 frames a second", feel::smoothness, (STEADY, 2, 10.0)),
    scenario("smoothness", "Others move without freezing on a lossy link", feel::smoothness, (Faults::LOSSY, 2, 10.0)),
    scenario("blackout", "Recovery from 3 s without a packet", faults::blackout, (STEADY, 3, 10.0)),
    scenario("spike", "Recovery from packets held for 500 ms", faults::spike, (STEADY, 3, 10.0)),
    scenario("stall", "Recovery from a server that stops for 2 s", faults::stall, (STEADY, 3, 10.0)),
    scenario("narrow", "Half the bandwidth needed: fewer snapshots, no growing queue", faults::narrow, (STEADY, 6, 8.0)),
    scenario("rebind", "A client's address changes in a match", faults::rebind, (STEADY, 2, 3.0)),
    scenario("reroute", "The round trip rises for good, twice, and falls back", routes::reroute, (Faults::new(30, 0, 0.0), 2, 3.0)),
    scenario("handover", "From one kind of network to the next, with a gap between", routes::handover, (Faults::new(30, 2, 0.1), 2, 3.0)),
    scenario("speed-cheat", "Commands at double rate, and saved up", cheats::speed, (STEADY, 2, 4.0)),
    scenario("trigger-cheat", "Firing too fast, empty, dead and through a wall", cheats::trigger, (STEADY, 2, 5.0)),
    scenario("aim-cheat", "Shots from an older eye, and along an aim that no command had", cheats::aim, (STEADY, 1, 5.0)),
    scenario("backtrack-cheat", "Shots that name an older view than was shown", cheats::backtrack, (STEADY, 2, 4.0)),
    scenario("wallhack-cheat", "A claim of a long round trip, to be told of more opponents", hidden::wallhack, (STEADY, 10, 8.0)),
    scenario("hidden", "Nobody is told of well hidden opponents, and nobody pops into view", hidden::hidden, (STEADY, 12, 10.0)),
    scenario("abuse", "Floods, endless streams, no hello, and a client that never reads", abuse::abuse, (STEADY, 2, 10.0)),
    scenario("drill", "A race through a drill at 0 and 150 ms, with the same reaction time", drill::race, (Faults::new(150, 0, 0.0), 2, 10.0)),
    scenario("match", "A whole deathmatch and a change of map, with a latecomer and a leaver", evening::whole_match, (STEADY, 3, 10.0)),
    scenario("gun-game", "The example mode: nobody gets past their weapon, at one correction for each", examples::gun_game, (Faults::LOSSY, 3, 20.0)),
    scenario("king-of-the-hill", "The example mode: the hill moves, shows, and is fought over by bots", examples::king_of_the_hill, (Faults::LOSSY, 2, 20.0)),
    scenario("movers", "Pads, ladders, doors, lifts and rocket jumps need no correction, and shots agree", movers::movers, (Faults::LOSSY, 3, 15.0)),
    scenario("projectiles", "A rocket that its shooter saw hit has hit, and never jumps", projectiles::projectiles, (Faults::LOSSY, 4, 20.0)),
    scenario("barrage", "What a match of rockets costs a link, beside one of bullets", projectiles::barrage, (Faults::LOSSY, 8, 6.0)),
    scenario("contest", "Two reach a pickup or a flag together: one gets it, by chance", flags::contest, (Faults::LOSSY, 3, 10.0)),
    scenario("carrier", "A carrier leaves, falls or changes sides, amid a blackout and joins", flags::carrier, (Faults::LOSSY, 3, 10.0)),
    scenario("bots", "Bots fight, capture and get about a level without getting stuck", bots::bots, (STEADY, 6, 15.0)),
    scenario("soak", "Random joins, leaves and faults; then all must agree", soak::soak, (Faults::LOSSY, 6, 12.0)),
];

pub fn named(name: &str) -> Option<&'static Scenario> {
    ALL.iter().find(|scenario| scenario.name == name)
}

/// How a scenario went.
pub struct Outcome {
    pub name: &'static str,
    pub tally: Tally,
    pub notes: Vec<(&'static str, f64)>,
    /// With its scenario, tick and seed.
    pub failure: Option<String>,
}

impl Scenario {
    /// `base` with this scenario's own link, players and length.
    pub fn setup(&self, base: Setup) -> Setup {
        Setup { link: self.link, players: self.players, seconds: self.seconds, ..base }
    }

    /// An error means that the server could not be started.
    pub fn play(&self, setup: Setup) -> Result<Outcome> {
        let (name, seed) = (self.name, setup.seed);
        let mut stage = Stage::new(setup)?;
        let failure = (self.story)(&mut stage).err().map(|error| {
            let tick = stage.setup.server.tick_rate.tick_at(stage.now()).0;
            format!("{name} failed at tick {tick} with seed {seed}: {error:#}")
        });
        stage.cease_fire();
        Ok(Outcome { name, tally: stage.tally(), notes: stage.notes, failure })
    }
}

/// Gives each client a pilot with a seed of its own.
pub fn crew<P: Pilot + 'static>(stage: &mut Stage, clients: &[Who], pilot: fn(u64) -> P) {
    for &who in clients {
        let seed = stage.dice.random();
        stage[who].play(pilot(seed));
    }
}

/// Plays until the clocks have found their pace, then measures for the setup's length.
fn measured_match(stage: &mut Stage) {
    stage.run(2.5);
    stage.measure();
    stage.run(stage.setup.seconds);
    stage.cease_fire();
}

/// How much longer a tick is than at the default rate, for which the limits are stated.
fn longer_ticks_ms(stage: &Stage) -> f64 {
    (stage.setup.server.tick_rate.millis(1.0) - TickRate::default().millis(1.0)).max(0.0)
}
