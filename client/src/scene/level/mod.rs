//! Draws the map: its faces, its light, its grass, its movers, its mirrors and monitors, and the displays of its drills.

mod batches;
mod grass;
mod light;
mod mesh;
mod movers;
mod screens;
mod sightline;
mod timers;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::{Material, Opacity};

pub(crate) use self::light::Lightmaps;
use self::light::{Lighting, Lightmapped};
pub(crate) use self::screens::{Filming, film};
use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::render::{Audience, Materials, SurfaceMaterial, Textures};

/// The most parts that all of a map's glass is cut into, to be drawn from back to front.
const MAX_SHARDS: usize = 2048;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        grass::plugin,
        light::plugin,
        movers::plugin,
        screens::plugin,
        timers::plugin,
    ))
    .add_systems(Update, spawn.in_set(FrameStep::Level).after(light::prepare));
}

fn spawn(
    mut commands: Commands,
    (frame, shared, lighting): (Res<CurrentFrame>, Res<Materials>, Res<Lighting>),
    cache: Option<Res<Lightmaps>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let (map, mut textures) = (&frame.rules.map, Textures::default());
    let visible = map.pieces.iter().filter(|piece| piece.material.visible);
    let (panes, solids): (Vec<_>, Vec<_>) =
        visible.partition(|piece| piece.material.opacity == Opacity::Blended);
    let mut solids = batches::by_material(solids.into_iter());
    let lightmap = lighting.bake(solids.iter_mut(), cache.as_deref());
    let lightmap = lightmap.map(|picture| images.add(picture));
    let mut paint = |material: &Material, lightmap: &Option<Handle<Image>>| {
        let mut paint =
            shared.finish(paint(material, &mut textures, &mut images), material.pattern);
        (paint.extension.lightmap, paint.extension.is_still) = (lightmap.clone(), true);
        MeshMaterial3d(materials.add(paint))
    };
    for pane in &panes {
        let paint = paint(&pane.material, &None);
        for shard in mesh::shards(pane, MAX_SHARDS / panes.len()) {
            // Bevy would give glass the shadow of a wall.
            commands.spawn((Scenery, Mesh3d(meshes.add(shard)), paint.clone(), NotShadowCaster));
        }
    }
    for (material, mut faces) in solids {
        let (paint, mut parts) = (paint(&material, &lightmap), Vec::new());
        batches::parts(&mut faces, &mut parts);
        for part in parts {
            commands
                .spawn((
                    Scenery,
                    Lightmapped,
                    Mesh3d(meshes.add(mesh::mesh(&material, part))),
                    paint.clone(),
                ))
                .insert_if(NotShadowCaster, || material.opacity == Opacity::Opaque);
        }
    }
    let (mut casters, mut parts) = (batches::casters(map), Vec::new());
    batches::parts(&mut casters, &mut parts);
    // Any opaque material will do.
    let mut plain = Material::default();
    plain.two_sided = false;
    let paint = paint(&plain, &None);
    for part in parts {
        commands.spawn((
            Scenery,
            Mesh3d(meshes.add(mesh::bare(part))),
            paint.clone(),
            Audience::Sun.layers(),
        ));
    }
}

fn paint(
    material: &Material,
    textures: &mut Textures,
    images: &mut Assets<Image>,
) -> StandardMaterial {
    let alpha_mode = match material.opacity {
        Opacity::Opaque => AlphaMode::Opaque,
        Opacity::CutOut(threshold) => AlphaMode::Mask(threshold),
        Opacity::Blended => AlphaMode::Blend,
    };
    StandardMaterial {
        alpha_mode,
        // A leaf's normal stands for its whole crown, so it is the same from behind.
        double_sided: material.two_sided && !matches!(alpha_mode, AlphaMode::Mask(_)),
        cull_mode: StandardMaterial::default().cull_mode.filter(|_| !material.two_sided),
        emissive: LinearRgba::from_vec3(material.glow),
        perceptual_roughness: material.roughness,
        metallic: material.metallic,
        reflectance: 0.15,
        ..textures.of(material, images)
    }
}
