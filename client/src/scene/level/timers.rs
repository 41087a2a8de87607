//! The display on a drill's post. Its model reads 0.00, and after a run that is covered with the run's time.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::replica::Event;

use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::palette::{INK, TEAL};
use crate::render::{Materials, triangle_list};

/// From the button to the middle of the display, as the post faces, in metres.
const DISPLAY: Vec3 = Vec3::new(0.0, 0.124, 0.084);
/// Of the display, of a digit, and of a segment's stroke, in metres.
const PANEL: Vec2 = Vec2::new(0.21, 0.062);
const DIGIT: Vec2 = Vec2::new(0.024, 0.036);
const STROKE_M: f32 = 0.007;
/// From one digit to the next, in metres.
const PITCH_M: f32 = 0.048;
/// The middle of each segment, in half digits, and the digits that light it.
const SEGMENTS: [(Vec2, &str); 7] = [
    (Vec2::Y, "02356789"),
    (Vec2::ZERO, "2345689"),
    (Vec2::NEG_Y, "0235689"),
    (Vec2::new(-1.0, 0.5), "045689"),
    (Vec2::new(1.0, 0.5), "01234789"),
    (Vec2::new(-1.0, -0.5), "0268"),
    (Vec2::new(1.0, -0.5), "013456789"),
];

/// With the index of its drill.
#[derive(Component)]
struct Readout(u8);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(FrameStep::Draw));
}

fn show(
    mut commands: Commands,
    (frame, materials, mut meshes): (Res<CurrentFrame>, Res<Materials>, ResMut<Assets<Mesh>>),
    readouts: Query<(Entity, &Readout)>,
) {
    let mut finishes = frame
        .events
        .iter()
        .filter_map(|event| if let Event::Finish(finish) = event { Some(finish) } else { None });
    let Some(finish) = finishes.next_back() else { return };
    let run = finish.outcomes.iter().find(|(id, _)| *id == finish.runner);
    let Some((drill, (_, run))) = frame.rules.map.drills.get(usize::from(finish.drill)).zip(run)
    else {
        return;
    };
    let old = readouts.iter().filter(|(_, readout)| readout.0 == finish.drill);
    old.for_each(|(entity, _)| commands.entity(entity).despawn());
    let rotation = Quat::from_rotation_y(drill.yaw.to_radians());
    commands.spawn((
        (Scenery, Readout(finish.drill), NotShadowCaster),
        (Mesh3d(meshes.add(face(run.seconds))), MeshMaterial3d(materials.livery.clone())),
        Transform::from_translation(drill.button + rotation * DISPLAY).with_rotation(rotation),
    ));
}

/// Four digits and a point, on their panel.
fn face(seconds: f32) -> Mesh {
    let seconds = seconds.clamp(0.0, 999.9);
    let figure = if seconds < 99.99 { format!("{seconds:5.2}") } else { format!("{seconds:5.1}") };
    let (mut lit, mut middle) = (Vec::new(), Vec2::X * -2.5 * PITCH_M);
    for letter in figure.chars() {
        if letter == '.' {
            lit.push(Rect::from_center_size(
                middle + Vec2::new(PITCH_M, -DIGIT.y) / 2.0,
                Vec2::splat(STROKE_M),
            ));
            continue;
        }
        middle.x += PITCH_M;
        for (place, _) in SEGMENTS.iter().filter(|(_, digits)| digits.contains(letter)) {
            let length = if place.x == 0.0 { DIGIT.with_y(0.0) } else { DIGIT.with_x(0.0) / 2.0 };
            lit.push(Rect::from_center_size(middle + place * DIGIT / 2.0, length + STROKE_M));
        }
    }
    let panel = (Rect::from_center_size(Vec2::ZERO, PANEL), 0.0, INK);
    let corners = [panel]
        .into_iter()
        .chain(lit.into_iter().map(|rect| (rect, 0.001, TEAL)))
        .flat_map(|(Rect { min, max }, lift, color)| {
            let corners = [min, max.with_y(min.y), max, min, max, min.with_y(max.y)];
            corners.map(|at| (at.extend(lift), color.to_linear().to_vec4()))
        });
    let (places, colors): (Vec<_>, Vec<_>) = corners.unzip();
    triangle_list(places)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_computed_flat_normals()
}
