//! Two runners with the same reflexes race one drill, one beside the server and one far from it.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use holdover_shared::link::Faults;
use holdover_shared::map::Duty;
use holdover_shared::protocol::Request;
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Buttons, target};
use holdover_shared::view::View;

use crate::{Guest, Stage};

/// From a target's showing to the click, and from one click to the next, in seconds.
const REFLEX_S: f32 = 0.35;
const FRAMES_PER_SECOND: f64 = 144.0;

pub(super) fn race(stage: &mut Stage) -> Result<()> {
    let mut runners = Vec::new();
    for (name, link) in [("Near", Faults::NONE), ("Far", stage.setup.link)] {
        let guest = Guest { link, frames_per_second: FRAMES_PER_SECOND, ..stage.guest(name) };
        runners.push(stage.join_as(guest)?);
    }
    let map = stage[runners[0]].view().rules.map.clone();
    let button = map.drills.first().context("the map has no drill")?.button;
    for &who in &runners {
        stage.place(who, button - Vec3::new(0.0, 1.15, 1.0), 180.0)?;
        stage[who].replica().ask(Request::Drill(0));
        stage[who].play(reflexes());
    }
    stage.run(10.0);
    stage.until("both have both results", |stage| {
        runners
            .iter()
            .all(|&who| stage[who].finishes.last().is_some_and(|all| all.outcomes.len() == 2))
    })?;

    let outcomes = &stage[runners[0]].finishes.last().context("it is there")?.outcomes;
    let [a, b] = [outcomes[0].1, outcomes[1].1];
    ensure!(
        [a, b].iter().all(|run| run.targets_hit == run.targets && run.no_shoots_hit == 0),
        "{a:?} {b:?}"
    );
    let (reaction, other) = a.reaction_ms.zip(b.reaction_ms).context("no reaction was timed")?;
    let apart = f64::from((reaction - other).abs());
    stage.notes.extend([("reaction_ms", reaction.into()), ("reactions_apart_ms", apart)]);
    let limit = 1000.0 / FRAMES_PER_SECOND + stage.setup.server.tick_rate.millis(1.0);
    ensure!(apart <= limit, "the reaction times are {reaction:.1} and {other:.1} ms");
    stage.settle()
}

/// A pilot that follows the first target that it has yet to hit, and clicks after its reflex.
fn reflexes() -> impl FnMut(&View, f32) -> Intent {
    let (mut waited, mut done) = (0.0, Vec::new());
    move |view, dt| {
        let Some((drill, ..)) = view.run() else { return Intent::default() };
        let standing =
            drill.cues.iter().filter(|cue| cue.duty == Duty::Cued && !done.contains(&cue.target));
        let Some((index, point)) = standing
            .filter_map(|cue| {
                let (index, targets) = (usize::from(cue.target), &view.rules.map.targets);
                let (pose, target) = (view.scene.targets[index], &targets[index]);
                let middle = pose.mount(target).transform_point3(target::middle(target.kind));
                pose.is_present(target).then_some((cue.target, middle))
            })
            .next()
        else {
            return Intent::default();
        };
        waited += dt;
        let clicks = waited >= REFLEX_S;
        if clicks {
            waited = 0.0;
            done.push(index);
        }
        Intent {
            turn: view.turn_towards(point),
            pressed: Buttons::FIRE.when(clicks),
            ..Intent::default()
        }
    }
}
