//! The sky, and the haze and ambient light that go with it.

use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{SKY_SHADER, SUN_RADIUS};
use crate::state::{Frame, Scenery, Seen};

/// Past the corners of the largest map, in metres.
const DOME_SIZE_M: f32 = 9000.0;
const HORIZON: LinearRgba = LinearRgba::rgb(0.95, 0.9, 0.84);

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Sky {
    /// Towards the sun, and the radius of its disc.
    #[uniform(0)]
    sun: Vec4,
    #[uniform(0)]
    horizon: LinearRgba,
}

impl Material for Sky {
    fn fragment_shader() -> ShaderRef {
        SKY_SHADER.into()
    }

    /// So that the flare can tell sky from everything else by the prepass's depth.
    fn enable_prepass() -> bool {
        false
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Sky>::default())
        .insert_resource(GlobalAmbientLight::NONE)
        .add_systems(Startup, light_the_camera)
        .add_systems(Update, spawn_dome.in_set(Frame::Level));
}

fn spawn_dome(
    mut commands: Commands,
    seen: Res<Seen>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut skies: ResMut<Assets<Sky>>,
) -> Result {
    let sun = seen.rules.map.sun.direction().extend(SUN_RADIUS);
    commands.spawn((
        Mesh3d(meshes.add(Mesh::from(Cuboid::from_length(DOME_SIZE_M)).with_inverted_winding()?)),
        MeshMaterial3d(skies.add(Sky { sun, horizon: HORIZON })),
        (Scenery, NotShadowCaster, NotShadowReceiver),
    ));
    Ok(())
}

fn light_the_camera(
    mut commands: Commands,
    camera: Single<Entity, With<Camera3d>>,
    mut images: ResMut<Assets<Image>>,
) {
    // Blue from above and warm from the ground, which is what makes shadows cool.
    let [above, around, below] = [(0.5, 0.68, 1.0), (0.62, 0.7, 0.86), (0.66, 0.52, 0.38)]
        .map(|(red, green, blue)| LinearRgba::rgb(red, green, blue));
    let ambient = EnvironmentMapLight::hemispherical_gradient(&mut images, above, around, below);
    let falloff = FogFalloff::Exponential { density: 0.0011 };
    commands.entity(*camera).insert((
        EnvironmentMapLight { intensity: 640.0, ..ambient },
        DistanceFog { color: HORIZON.into(), falloff, ..default() },
    ));
}
