//! Tells whatever supervises the server that it is well. Each beat goes through the loop that runs the
//! ticks, so a loop that hangs, or stops ticking while people play, stops the beat.

use std::time::Duration;

use holdover_shared::quic::Fingerprint;
use tokio::sync::Notify;

use super::agones::Agones;
use super::roster::Roster;
use crate::net::Remote;

const PERIOD: Duration = Duration::from_millis(500);
/// A fleet's server that has been handed out stops after this many beats without players: half a
/// minute, which is time to join, or to come back after a drop.
const IDLE_BEATS: u32 = 60;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Ready,
    /// With the beats for which it has been empty.
    Allocated(u32),
}

pub(super) fn beat(
    server: &Remote,
    agones: Option<Agones>,
    fingerprint: &Fingerprint,
    quit: &Notify,
) {
    #[cfg(unix)]
    let _ = sd_notify::notify(&[sd_notify::NotifyState::Ready]);
    let (mut stage, mut last_tick) = (Stage::Starting, None);
    while let Some(roster) = Roster::of(server) {
        if last_tick.replace(roster.tick) != Some(roster.tick)
            || roster.is_empty()
            || roster.is_paused
        {
            #[cfg(unix)]
            let _ = sd_notify::notify(&[sd_notify::NotifyState::Watchdog]);
            if let Some(agones) = agones {
                // A call that fails is made again at the next beat: the sidecar may still be starting.
                stage = match stage {
                    Stage::Starting if agones.ready(fingerprint) => Stage::Ready,
                    Stage::Ready if !roster.is_empty() && agones.allocate() => Stage::Allocated(0),
                    Stage::Ready if agones.is_allocated() => Stage::Allocated(0),
                    Stage::Allocated(beats) => {
                        Stage::Allocated(if roster.is_empty() { beats + 1 } else { 0 })
                    }
                    same => same,
                };
                agones.healthy();
            }
        }
        if stage == Stage::Allocated(IDLE_BEATS) {
            quit.notify_one();
        }
        std::thread::sleep(PERIOD);
    }
}
