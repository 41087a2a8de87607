//! Files the player's runs of drills, and remembers the last for its card.

use std::time::SystemTime;

use bevy::prelude::*;
use holdover_shared::files::Logbook;
use holdover_shared::protocol::{Finish, Outcome};
use holdover_shared::replica::Event;

use crate::frame::{CurrentFrame, FrameStep};

/// Without it, as in a screenshot, nothing is filed.
#[derive(Resource)]
pub(crate) struct Kept(pub(crate) Logbook);

/// Until the next run, or until the player walks away.
#[derive(Default, Resource)]
pub(crate) struct LastRun(pub(crate) Option<Record>);

pub(crate) struct Record {
    pub(crate) drill: String,
    pub(crate) own: Outcome,
    /// With the rivals who have finished so far.
    pub(crate) finish: Finish,
    /// The times of the runs before it, oldest first.
    pub(crate) earlier: Result<Vec<f32>, String>,
}

/// This far from a drill's post, in metres, its results are put away.
const INTEREST_M: f32 = 4.5;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<LastRun>().add_systems(Update, file.in_set(FrameStep::Camera));
}

fn file(
    frame: Res<CurrentFrame>,
    kept: Option<Res<Kept>>,
    mut last: ResMut<LastRun>,
    mut came_back: Local<bool>,
) {
    let map = &frame.rules.map;
    for event in &frame.events {
        let Event::Finish(finish) = event else { continue };
        let own = finish.outcomes.iter().find(|(id, _)| *id == frame.me).map(|&(_, own)| own);
        match (own.zip(map.drills.get(usize::from(finish.drill))), &mut last.0) {
            (Some((own, drill)), _) if finish.runner == frame.me => {
                let add =
                    |kept: &Res<Kept>| kept.0.add(SystemTime::now(), &map.name, &drill.name, &own);
                let earlier =
                    kept.as_ref().map_or(Ok(Vec::new()), add).map_err(|error| error.in_brief());
                last.0 = Some(Record {
                    drill: drill.name.clone(),
                    own,
                    finish: finish.clone(),
                    earlier,
                });
                *came_back = false;
            }
            (_, Some(record)) => record.finish = finish.clone(),
            _ => {}
        }
    }
    // The results can arrive before the snapshot that brings the runner back.
    let post = last.0.as_ref().and_then(|record| map.drills.get(usize::from(record.finish.drill)));
    let at_post = post.is_some_and(|drill| drill.button.distance(frame.camera) < INTEREST_M);
    if *came_back && !at_post {
        last.0 = None;
    }
    *came_back |= at_post;
}
