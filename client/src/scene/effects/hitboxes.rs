//! `debug.hitboxes`: everyone's hitboxes; and for each shot the pose that was seen, in teal, with
//! the pose that the server tested, in orange and a little thicker so that both show when they agree.
//!
//! In a replay, the same orange shows where the server had everyone.

use std::collections::VecDeque;

use bevy::prelude::*;
use holdover_shared::replica::{Event, Shot};
use holdover_shared::sim::{PlayerId, Pose, hitbox};

use crate::frame::{CurrentFrame, FrameStep};
use crate::palette::{ORANGE, PAPER, TEAL};
use crate::settings::Settings;

/// How long a shot stays on show, in seconds.
const SHOWN_S: f64 = 2.0;

struct Audit {
    fired_at: f64,
    shot: Shot,
    tested: Option<(PlayerId, Pose)>,
}

pub(super) fn plugin(app: &mut App) {
    let mut store = app.world_mut().resource_mut::<GizmoConfigStore>();
    store.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 1.0;
    let wanted = |settings: Res<Settings>| settings.debug.hitboxes;
    app.add_systems(Update, (draw.run_if(wanted), draw_the_present).in_set(FrameStep::Draw));
}

fn draw_the_present(frame: Res<CurrentFrame>, mut gizmos: Gizmos) {
    let present = frame.hindsight.iter().flat_map(|hindsight| &hindsight.present);
    present.filter(|own| own.alive).for_each(|own| outline(&mut gizmos, &own.pose, 0.02, ORANGE));
}

fn draw(
    frame: Res<CurrentFrame>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut audits: Local<VecDeque<Audit>>,
) {
    let now = time.elapsed_secs_f64();
    audits.retain(|audit| now < audit.fired_at + SHOWN_S);
    audits.extend(frame.shots().map(|shot| Audit {
        fired_at: now,
        shot: shot.clone(),
        tested: None,
    }));
    for event in &frame.events {
        if let &Event::Tested { shot, player, pose } = event
            && let Some(audit) = audits.iter_mut().find(|audit| audit.shot.id == shot)
        {
            audit.tested = Some((player, pose));
        }
    }

    for figure in frame.others().filter(|figure| figure.alive) {
        outline(&mut gizmos, &figure.pose, 0.004, PAPER);
    }
    for Audit { shot, tested, .. } in &*audits {
        for (ray, impact) in &shot.bullets {
            gizmos.line(ray.origin, ray.at(impact.distance), TEAL);
        }
        if let Some((player, pose)) = tested {
            outline(&mut gizmos, pose, 0.02, ORANGE);
            shot.seen
                .scene
                .figure(*player)
                .inspect(|figure| outline(&mut gizmos, &figure.pose, 0.0, TEAL));
        }
    }
}

fn outline(gizmos: &mut Gizmos, pose: &Pose, margin: f32, color: Color) {
    for limb in hitbox::limbs(pose) {
        let capsule = Capsule3d::new(limb.radius + margin, limb.from.distance(limb.to));
        let turn = Quat::from_rotation_arc(Vec3::Y, (limb.to - limb.from).normalize());
        let place = Isometry3d::new(limb.from.midpoint(limb.to), turn);
        gizmos.primitive_3d(&capsule, place, color).resolution(4);
    }
}
