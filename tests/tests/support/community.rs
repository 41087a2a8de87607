//! A server from the text of its settings, in virtual time, and players who talk to it.

use anyhow::Result;
use holdover_shared::document;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Phase, Said};
use holdover_tests::{Setup, Stage, Who};

/// Its players are called Player 1 and so on.
pub(crate) fn gather<const N: usize>(settings: &str, link: Faults) -> Result<(Stage, [Who; N])> {
    let server = document::parse(settings)?;
    let mut stage = Stage::new(Setup { server, link, players: N, ..Setup::simulated(1) })?;
    let everyone = stage.join_all(|_| {})?;
    Ok((stage, everyone.try_into().unwrap()))
}

/// Returns all that the player reads in the next second.
pub(crate) fn say(stage: &mut Stage, who: Who, text: &str) -> String {
    stage[who].chat.clear();
    stage[who].replica().say(&Said { text: text.into(), to_team: false });
    stage.run(1.0);
    heard(stage, who)
}

pub(crate) fn heard(stage: &Stage, who: Who) -> String {
    Vec::from_iter(stage[who].chat.iter().map(|(_, line)| line.as_str())).join("\n")
}

pub(crate) fn reach(stage: &mut Stage, who: Who, phase: Phase) -> Result<()> {
    stage.until(&format!("the phase is {phase:?}"), |stage| stage[who].view().status.phase == phase)
}
