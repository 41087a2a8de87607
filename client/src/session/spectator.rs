//! A spectator's camera, and the title's. It moves the view's eye, so everything else draws and sounds as usual.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::map::{Ray, facing};
use holdover_shared::protocol::Figure;
use holdover_shared::sim::{Aim, Buttons, PlayerId};

use crate::frame::{Connection, CurrentFrame, FrameStep};

/// Metres a second.
const FLIGHT_SPEED: f32 = 11.0;
/// From a followed player's head to the camera, as they see it, in metres.
const SHOULDER: Vec3 = Vec3::new(0.55, 0.25, 2.3);
/// How fast the camera takes up a followed player's aim, per second.
const SMOOTHING: f32 = 9.0;

#[derive(Default, Resource)]
pub(crate) struct Spectator {
    /// Whom the camera is behind.
    pub(crate) following: Option<PlayerId>,
    flying: bool,
    camera: Option<Isometry3d>,
}

pub(crate) fn plugin(app: &mut App) {
    let spectating =
        |frame: Option<Res<CurrentFrame>>| frame.is_some_and(|frame| frame.is_spectating());
    app.init_resource::<Spectator>()
        .add_systems(Update, fly.run_if(spectating).after(FrameStep::Net).before(FrameStep::Level))
        .add_systems(
            Update,
            (|mut own: ResMut<Spectator>| own.camera = None).in_set(FrameStep::Level),
        );
}

fn fly(
    mut frame: ResMut<CurrentFrame>,
    time: Res<Time>,
    connection: Res<Connection>,
    mut spectator: ResMut<Spectator>,
) {
    let (intent, dt) = (frame.intent, time.delta_secs());
    let next = intent.pressed.has(Buttons::FIRE);
    spectator.flying = !next && (spectator.flying || intent.walk != Vec2::ZERO);
    let last = spectator.following.or(Some(PlayerId(0)).filter(|_| !next));
    let is_due =
        |figure: &&Figure| if next { Some(figure.id) > last } else { Some(figure.id) >= last };
    let figure =
        frame.others().find(is_due).or(frame.others().next()).filter(|_| !spectator.flying);
    spectator.following = figure.map(|figure| figure.id);

    let mut camera = spectator.camera.unwrap_or(Isometry3d::new(frame.camera, frame.rotation()));
    if let Some(title) = frame.rules.map.viewpoints.get("title").filter(|_| connection.backdrop) {
        let drift = (time.elapsed_secs_f64() * 0.07).sin() as f32;
        let rotation = facing(Vec2::new(title.yaw - 5.0 * drift, title.pitch).map(f32::to_radians));
        camera = Isometry3d::new(
            title.at + Vec3::Y * 1.66 + rotation * Vec3::NEG_X * 2.0 * drift,
            rotation,
        );
    } else if let Some(Figure { pose, .. }) = figure {
        camera.rotation.smooth_nudge(
            &facing(Vec2::new(pose.yaw, pose.pitch - 0.08)),
            SMOOTHING,
            dt,
        );
        let head = pose.feet + Vec3::Y * (1.66 - 0.55 * pose.crouch);
        let (direction, length) = (camera.rotation * SHOULDER).normalize_and_length();
        let back = Ray { origin: head, direction };
        let wall = frame.rules.map.collision.cast(back, length + 0.2);
        camera.translation = back.at(wall.map_or(length, |(wall, _)| (wall - 0.2).max(0.0))).into();
    } else {
        let (yaw, pitch, _) = camera.rotation.to_euler(EulerRot::YXZ);
        camera.rotation =
            facing(Vec2::new(yaw + intent.turn.x, (pitch + intent.turn.y).clamp(-1.5, 1.5)));
        let rise =
            f32::from(intent.held.has(Buttons::JUMP)) - f32::from(intent.held.has(Buttons::CROUCH));
        let way = camera.rotation * Vec3::new(intent.walk.x, 0.0, -intent.walk.y) + Vec3::Y * rise;
        camera.translation += Vec3A::from(way.clamp_length_max(1.0) * FLIGHT_SPEED * dt);
    }
    spectator.camera = Some(camera);

    let (view, (yaw, pitch, _)) =
        (Arc::make_mut(&mut frame.view), camera.rotation.to_euler(EulerRot::YXZ));
    view.sight.aim = Aim::from_angles(Vec2::new(yaw, pitch));
    (view.camera, view.eye.position) = (camera.translation.into(), camera.translation.into());
}
