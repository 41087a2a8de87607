//! Squares that face the camera, for particles. One list in one buffer holds them all, and one mesh of
//! blank squares draws it, so a sprite costs no entity.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshTag};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, BufferUsages};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use serde::Deserialize;

use super::{Audience, built_in_picture, shaders, shown, triangle_list};

pub(crate) const MAX_SPRITES: usize = 2048;
/// Of a sprite in the buffer.
const BYTES: usize = 48;

/// The cells of `particles.png`, row by row.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Picture {
    Flash,
    Flame,
    Puff,
    Wisp,
    Streak,
    Chip,
    Splinter,
    Glow,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sprite {
    pub(crate) at: Vec3,
    /// In metres.
    pub(crate) width: f32,
    pub(crate) form: Form,
    pub(crate) picture: Picture,
    pub(crate) color: LinearRgba,
    /// From 1 to 7, it shines that brightly. At 0 it is lit by the day.
    pub(crate) glow: u8,
    pub(crate) audience: Audience,
    /// The player caused it, so it thins out under their crosshair.
    pub(crate) own: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// It is centred, and rolled by this many radians.
    Square(f32),
    /// It runs this far from its place.
    Streak(Vec3),
}

impl Sprite {
    /// As `particle.wgsl` reads it.
    fn words(&self) -> [u32; BYTES / 4] {
        let (streak, axis) = match self.form {
            Form::Square(roll) => (0, Vec2::from_angle(roll).extend(0.0)),
            Form::Streak(axis) => (1, axis),
        };
        let flags = self.picture as u32
            | u32::from(self.glow.min(7)) << 3
            | streak << 6
            | u32::from(self.own) << 7
            | (self.audience as u32) << 8;
        let rows = [self.at.extend(self.width), axis.extend(flags as f32), self.color.to_vec4()];
        std::array::from_fn(|word| rows[word / 4][word % 4].to_bits())
    }
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Atlas {
    #[texture(0)]
    #[sampler(1)]
    pictures: Handle<Image>,
    #[storage(2, read_only)]
    sprites: Handle<ShaderBuffer>,
}

impl Material for Atlas {
    fn vertex_shader() -> ShaderRef {
        shaders::PARTICLE.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::PARTICLE.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// After all else that is see-through.
    fn depth_bias(&self) -> f32 {
        2.0 * super::FAR_M
    }

    fn enable_prepass() -> bool {
        false
    }
}

/// On the mesh that draws the list for the eye, and on the one for feeds.
#[derive(Component)]
pub(crate) struct Sheet(Handle<ShaderBuffer>);

#[derive(SystemParam)]
pub(crate) struct Sprites<'w, 's> {
    sheets: Query<'w, 's, (&'static Sheet, &'static mut Visibility)>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
}

impl Sprites<'_, '_> {
    /// Draws these, in their order, until the next call.
    pub(crate) fn show(&mut self, sprites: impl ExactSizeIterator<Item = Sprite>) {
        let any = sprites.len() > 0;
        self.sheets
            .iter_mut()
            .for_each(|(_, mut visibility)| _ = visibility.set_if_neq(shown(any)));
        let Some((Sheet(list), _)) = self.sheets.iter().next().filter(|_| any) else { return };
        let mut bytes = vec![0; MAX_SPRITES * BYTES];
        for (place, sprite) in bytes.chunks_exact_mut(BYTES).zip(sprites) {
            place.copy_from_slice(sprite.words().map(u32::to_ne_bytes).as_flattened());
        }
        self.buffers.get_mut(list).expect("the sheets hold it").data = Some(bytes);
    }
}

pub(super) fn plugin(app: &mut App) {
    let world = app.add_plugins(MaterialPlugin::<Atlas>::default()).world_mut();
    let pictures = built_in_picture(include_bytes!("../../../assets/pictures/particles.png"));
    let mut list = ShaderBuffer::with_size(MAX_SPRITES * BYTES, RenderAssetUsages::default());
    list.buffer_description.usage |= BufferUsages::COPY_DST;
    let atlas = Atlas { pictures: world.add_asset(pictures), sprites: world.add_asset(list) };
    let (list, material) = (atlas.sprites.clone(), MeshMaterial3d::<Atlas>(world.add_asset(atlas)));
    let squares = Mesh3d(world.add_asset(squares()));
    for audience in [Audience::Eye, Audience::Feeds] {
        let looks =
            (squares.clone(), material.clone(), MeshTag(audience as u32), audience.layers());
        world.spawn((Sheet(list.clone()), looks, NotShadowCaster, NoFrustumCulling));
    }
}

/// A corner's Z is the number of its square.
fn squares() -> Mesh {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Vec2::from);
    let numbers = || 0..MAX_SPRITES as u16;
    let indices = numbers().flat_map(|number| [0, 1, 2, 0, 2, 3].map(|corner| 4 * number + corner));
    triangle_list(numbers().flat_map(|number| corners.map(|at| at.extend(number.into()))).collect())
        .with_inserted_indices(Indices::U16(indices.collect()))
}
