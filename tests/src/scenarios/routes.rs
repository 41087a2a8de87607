//! A player's packets take another way in the middle of a match, and keep to it.

use anyhow::{Result, ensure};
use holdover_shared::link::Faults;

use super::crew;
use crate::pilots::Roamer;
use crate::{Stage, Who};

/// How soon after a change the snapshots must come at the full rate, in seconds.
const RECOVERY_S: f64 = 2.0;

/// The round trip rises by 70 ms, then by 150 more, and falls back.
pub(super) fn reroute(stage: &mut Stage) -> Result<()> {
    let link = stage.setup.link;
    let longer = |by_ms| Faults { delay: link.delay + Faults::new(by_ms, 0, 0.0).delay, ..link };
    travel(stage, &[longer(70), longer(220), link], |_, _| {})
}

/// A phone leaves one network for the next: a gap, a new address and another kind of link.
pub(super) fn handover(stage: &mut Stage) -> Result<()> {
    let routes = ["mobile".parse()?, Faults::LOSSY, stage.setup.link];
    travel(stage, &routes, |stage, who| {
        stage.blackout(who, 0.2);
        stage.rebind(who);
    })
}

fn travel(stage: &mut Stage, routes: &[Faults], upset: fn(&mut Stage, Who)) -> Result<()> {
    let everyone = stage.join_all(|_| {})?;
    crew(stage, &everyone, Roamer::new);
    stage.run(2.5);
    let (who, mut least) = (everyone[0], 1.0_f64);
    for &route in routes {
        stage.link(who, move |up, down| (up.faults, down.faults) = (route, route));
        upset(stage, who);
        stage.run(RECOVERY_S);
        stage.measure();
        stage.run(stage.setup.seconds);
        let sent = stage[who].tally.figures().snapshots_sent_fraction;
        let round_trip = route.delay * 2;
        ensure!(sent >= 0.95, "at {round_trip:?}, {:.0}% of ticks are sent", sent * 100.0);
        least = least.min(sent);
    }
    stage.notes.push(("least_sent_fraction", least));
    stage.settle()
}
