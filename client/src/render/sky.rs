//! The sky, and the sunlight, haze and ambient light that follow from it and the map's sun.

use std::f32::consts::PI;

use bevy::asset::RenderAssetUsages;
use bevy::camera::Exposure;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Extent3d, TextureDimension, TextureViewDescriptor, TextureViewDimension,
};
use bevy::shader::ShaderRef;
use holdover_shared::map;

use super::{HDR_FORMAT, SUN_RADIUS, atmosphere, shaders};
use crate::frame::{CurrentFrame, FrameStep, Scenery};

/// Past the corners of the largest map, in metres.
const DOME_SIZE_M: f32 = 9000.0;
/// The side of the table of the sky's colours, and of a face of the ambient cube, in texels.
const TABLE_SIZE: u32 = 32;
const CUBE_SIZE: u32 = 8;
/// The sun is this bright in its strongest colour, however low: the eye adapts.
const SUN_LUX: f32 = 3150.0;
/// How bright the sky is overhead, and its light on open ground, where white is 1.
const ZENITH: f32 = 0.3;
const AMBIENT: f32 = 0.5;
/// The share of the light that haze takes in a metre.
const HAZE: f32 = 0.0013;
/// A touch of violet in the sky's light. Under plain blue, shaded sand turns olive.
const SHADE: Vec3 = Vec3::new(1.1, 0.98, 1.02);
/// What the ground throws back.
const SOIL: Vec3 = Vec3::new(0.42, 0.35, 0.26);
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
/// The colour of the moon's light.
const MOONLIGHT: Vec3 = Vec3::new(0.5, 0.66, 1.0);

/// The sky's light on a thing in the open, where white is 1.
#[derive(Default, Resource)]
pub(crate) struct Daylight(pub(crate) Vec3);

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Sky {
    /// Towards the sun, and the radius of its disc.
    #[uniform(0)]
    sun: Vec4,
    #[uniform(0)]
    sunlight: Vec4,
    #[texture(1)]
    #[sampler(2)]
    table: Handle<Image>,
}

impl Material for Sky {
    fn fragment_shader() -> ShaderRef {
        shaders::SKY.into()
    }

    /// So that the flare can tell sky from everything else by the prepass's depth.
    fn enable_prepass() -> bool {
        false
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Sky>::default())
        .init_resource::<Daylight>()
        .insert_resource(GlobalAmbientLight::NONE)
        .add_systems(Update, light_the_map.in_set(FrameStep::Level));
}

fn light_the_map(
    mut commands: Commands,
    frame: Res<CurrentFrame>,
    cameras: Query<Entity, With<Camera3d>>,
    light: Single<(&mut DirectionalLight, &mut Transform)>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    (mut skies, mut daylight): (ResMut<Assets<Sky>>, ResMut<Daylight>),
) -> Result {
    let day = Day::new(frame.rules.map.sun.direction(), frame.rules.map.light.sky);
    let (mut light, mut place) = light.into_inner();
    (light.color, light.illuminance) = (color(day.sunlight), SUN_LUX);
    place.look_to(-day.sun, Vec3::Y);

    let (sun, sunlight) = (day.sun.extend(SUN_RADIUS), day.sunlight.extend(1.0));
    commands.spawn((
        Mesh3d(meshes.add(Mesh::from(Cuboid::from_length(DOME_SIZE_M)).with_inverted_winding()?)),
        MeshMaterial3d(skies.add(Sky { sun, sunlight, table: images.add(day.table()?) })),
        (Scenery, NotShadowCaster, NotShadowReceiver),
    ));

    let cube = day.ambient_cube()?;
    let middles = (0..6).map(|face| cube.get_color_at_3d(CUBE_SIZE / 2, CUBE_SIZE / 2, face));
    daylight.0 = middles.flatten().map(|own| own.to_linear().to_vec3()).sum::<Vec3>() / 6.0;
    let cube = images.add(cube);
    let intensity = Exposure::default().exposure().recip();
    let ambient = EnvironmentMapLight {
        diffuse_map: cube.clone(),
        specular_map: cube,
        intensity,
        ..default()
    };
    let haze = color(day.sky_at(PI / 2.0, 0.1));
    let haze = DistanceFog {
        color: haze,
        falloff: FogFalloff::Exponential { density: HAZE },
        ..default()
    };
    for camera in &cameras {
        commands.entity(camera).insert((ambient.clone(), haze.clone()));
    }
    Ok(())
}

/// The light under one sun, where white is 1.
struct Day {
    sun: Vec3,
    sunlight: Vec3,
    exposure: f32,
    /// Against noon: how bright the sky looks, and its light.
    glow: Vec3,
    ambient: f32,
}

impl Day {
    fn new(sun: Vec3, sky: map::Sky) -> Self {
        let sunlight = atmosphere::sunlight(sun);
        let sunlight = sunlight / sunlight.max_element();
        // Far brighter than life, so that a match can be played.
        let (sunlight, glow, ambient) = match sky {
            map::Sky::Dusk => (sunlight * 0.75, Vec3::new(0.55, 0.42, 0.52), 0.55),
            map::Sky::Night => (MOONLIGHT * 0.16, MOONLIGHT * 0.07, 0.17),
            _ => (sunlight, Vec3::ONE, 1.0),
        };
        // The sun's own glow is overhead at noon, so the measure is taken away from it.
        let away = (-sun.with_y(0.0).normalize_or(Vec3::X)).with_y(1.0).normalize();
        let exposure = ZENITH / atmosphere::skylight(sun, away).dot(LUMINANCE);
        Self { sun, sunlight, exposure, glow, ambient }
    }

    /// The horizon is many times as bright as the zenith. It is dimmed, and keeps its hue.
    fn sky(&self, direction: Vec3) -> Vec3 {
        let light = atmosphere::skylight(self.sun, direction) * self.exposure;
        light * self.glow * 1.25 / (1.0 + 0.9 * light.dot(LUMINANCE))
    }

    /// At an angle round from the sun, and the sine of an elevation.
    fn sky_at(&self, from_sun: f32, up: f32) -> Vec3 {
        let bearing = Quat::from_rotation_y(from_sun) * self.sun.with_y(0.0).normalize_or(Vec3::X);
        self.sky((bearing * (1.0 - up * up).sqrt()).with_y(up))
    }

    fn table(&self) -> Result<Image> {
        let mut table = blank(TABLE_SIZE, 1);
        for (x, y) in texels(TABLE_SIZE) {
            let at = (UVec2::new(x, y).as_vec2() + 0.5) / TABLE_SIZE as f32;
            table.set_color_at(x, y, color(self.sky_at(at.x * PI, at.y * at.y)))?;
        }
        Ok(table)
    }

    /// For each normal, the light that a matt surface gathers from the sky and the ground.
    fn ambient_cube(&self) -> Result<Image> {
        let places = || (0..6).flat_map(|face| texels(CUBE_SIZE).map(move |(x, y)| (x, y, face)));
        let gather = |lights: &[(Vec3, Vec3)], normal: Vec3| {
            let weighed =
                |&(way, light): &(Vec3, Vec3)| light.extend(1.0) * way.dot(normal).max(0.0);
            let sum: Vec4 = lights.iter().map(weighed).sum();
            sum.truncate() / sum.w
        };
        let mut lights: Vec<_> =
            places().map(cube_direction).map(|way| (way, self.sky(way))).collect();
        let open = gather(&lights, Vec3::Y);
        let gain = AMBIENT * self.ambient / open.dot(LUMINANCE);
        let ground = SOIL * (open * gain + self.sunlight * self.sun.y.sqrt());
        for (way, light) in &mut lights {
            // Clouds whiten it, and without that every shadow would be plain blue.
            let sky = light.lerp(Vec3::splat(light.dot(LUMINANCE)), 0.3) * gain * SHADE;
            *light = if way.y > 0.0 { sky } else { ground };
        }
        let mut cube = blank(CUBE_SIZE, 6);
        for place @ (x, y, face) in places() {
            cube.set_color_at_3d(x, y, face, color(gather(&lights, cube_direction(place))))?;
        }
        let dimension = Some(TextureViewDimension::Cube);
        cube.texture_view_descriptor = Some(TextureViewDescriptor { dimension, ..default() });
        Ok(cube)
    }
}

fn color(light: Vec3) -> Color {
    LinearRgba::from_vec3(light).into()
}

fn texels(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

fn blank(side: u32, layers: u32) -> Image {
    let size = Extent3d { width: side, height: side, depth_or_array_layers: layers };
    Image::new_fill(
        size,
        TextureDimension::D2,
        &[0; 8],
        HDR_FORMAT,
        RenderAssetUsages::RENDER_WORLD,
    )
}

/// In the world. Cube maps themselves are left-handed.
fn cube_direction((x, y, face): (u32, u32, u32)) -> Vec3 {
    let [u, v] = [x, y].map(|texel| (texel as f32 + 0.5) / CUBE_SIZE as f32 * 2.0 - 1.0);
    let faces =
        [(1.0, -v, u), (-1.0, -v, -u), (u, 1.0, -v), (u, -1.0, v), (u, -v, -1.0), (-u, -v, 1.0)];
    Vec3::from(faces[face as usize]).normalize()
}
