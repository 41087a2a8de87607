//! Bots play a level by themselves, in its own mode, while a spectator watches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use glam::Vec3;
use holdover_server::MatchEvent;
use holdover_shared::bot::Graph;
use holdover_shared::map::ModeName;

use crate::{Guest, Stage};

/// A level is covered in cells of this size, in metres.
const CELL_M: Vec3 = Vec3::new(4.0, 3.0, 4.0);
/// A bot is stuck while it has stayed within this many metres for this many seconds.
const STUCK_M: f32 = 1.0;
const STUCK_S: f64 = 4.0;
const GLANCE_S: f64 = 0.25;

fn cell_of(feet: Vec3) -> [i32; 3] {
    ((feet + Vec3::Y * 0.5) / CELL_M).floor().as_ivec3().to_array()
}

/// The setup's players are the bots. On a range they play a deathmatch.
pub(super) fn bots(stage: &mut Stage) -> Result<()> {
    let (map, count) =
        (stage.host(|host| host.level().rules.map.clone()), stage.setup.players as u8);
    stage.restart(|server| {
        if server.mode == Some(ModeName::Range) {
            server.set_mode(Some(if map.mode == ModeName::Range {
                "deathmatch"
            } else {
                map.mode_name
            }));
        }
        server.bots = count;
        let limits = &mut server.deathmatch;
        (limits.frag_limit, limits.team_frag_limit) = (0, 0);
        (limits.warm_up_seconds, limits.time_limit_minutes) = (0.0, 0.0);
    })?;
    let deeds = Arc::new(Mutex::new([0_u32; 2]));
    let record = deeds.clone();
    stage.host(|host| {
        host.observe(move |_, event| {
            let [kills, captures] = &mut *record.lock().expect("nothing panics with the lock held");
            *kills += u32::from(matches!(event, MatchEvent::Killed(_)));
            *captures += u32::from(matches!(event, MatchEvent::Captured(_)));
        })
    });
    let watcher = Guest { spectate: true, ..stage.guest("Watcher") };
    stage.join_as(watcher)?;
    stage.measure();

    let (mut visited, mut anchors, mut stuck, mut glances) =
        (BTreeSet::new(), BTreeMap::new(), 0, 0);
    for glance in 0..(stage.setup.seconds / GLANCE_S).ceil() as u32 {
        stage.run(GLANCE_S);
        let states = stage
            .host(|host| Vec::from_iter(host.players().iter().map(|(&id, own)| (id, own.state))));
        for (id, state) in states.into_iter().filter(|(_, own)| own.alive && own.waiting == 0) {
            let here = (state.life, state.body.feet, glance);
            let anchor = anchors.entry(id).or_insert(here);
            if anchor.0 != here.0 || anchor.1.distance(here.1) > STUCK_M {
                *anchor = here;
            }
            stuck += u32::from(f64::from(glance - anchor.2) * GLANCE_S > STUCK_S);
            glances += 1;
            visited.insert(cell_of(here.1));
        }
    }
    let ground = BTreeSet::from_iter(Graph::new(map).places().map(cell_of));
    let covered = ground.intersection(&visited).count() as f64 / ground.len() as f64;
    let stuck = f64::from(stuck) / f64::from(glances.max(1));
    let [kills, captures] = deeds.lock().expect("nothing panics with the lock held").map(f64::from);
    stage.notes.extend([
        ("kills", kills),
        ("captures", captures),
        ("covered_fraction", covered),
        ("stuck_fraction", stuck),
    ]);
    ensure!(stuck < 0.1, "bots were stuck for {:.0}% of the time", 100.0 * stuck);
    Ok(())
}
