//! Turns picture files into images, with the mipmaps that Bevy does not make.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderAdapterInfo;
use holdover_shared::map::{Material, Opacity, Texture, Wrap};
use image::RgbaImage;

/// With more, a far wire fence, whose texels are all alike, would turn into a wall.
const MAX_GAIN: f32 = 1.5;

/// A file is known by where its bytes lie.
type Key = (usize, [Wrap; 2], bool, bool, Option<u8>);

/// Decodes each of a map's files once, however many materials use it.
#[derive(Default)]
pub(crate) struct Textures(BTreeMap<Key, Option<Handle<Image>>>);

pub(super) fn plugin(app: &mut App) {
    let on_lavapipe = |adapter: Res<RenderAdapterInfo>| adapter.name.starts_with("llvmpipe");
    app.add_systems(Last, drop_anisotropy.run_if(on_lavapipe));
}

/// In Mesa 22's software renderer the anisotropic filter can loop without end on a face seen edge on.
fn drop_anisotropy(
    mut events: MessageReader<AssetEvent<Image>>,
    mut images: ResMut<Assets<Image>>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } = *event
            && let Some(image) = images.get_mut_untracked(id)
            && let ImageSampler::Descriptor(sampler) = &mut image.sampler
        {
            sampler.anisotropy_clamp = 1;
        }
    }
}

impl Textures {
    /// A material with nothing but these textures. One whose file is damaged is left out, with a warning.
    pub(crate) fn of(&mut self, own: &Material, images: &mut Assets<Image>) -> StandardMaterial {
        let cut = match own.opacity {
            Opacity::CutOut(threshold) => Some((threshold * 255.0).ceil() as u8),
            Opacity::Opaque | Opacity::Blended => None,
        };
        let (colors, numbers) = (TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm);
        let mut get =
            |texture: &Option<_>, format, cut| self.get(texture.as_ref()?, format, cut, images);
        StandardMaterial {
            base_color_texture: get(&own.texture, colors, cut),
            normal_map_texture: get(&own.normal_texture, numbers, None),
            occlusion_texture: get(&own.occlusion_texture, numbers, None),
            metallic_roughness_texture: get(&own.roughness_texture, numbers, None),
            emissive_texture: get(&own.glow_texture, colors, None),
            ..default()
        }
    }

    fn get(
        &mut self,
        texture: &Texture,
        format: TextureFormat,
        cut: Option<u8>,
        images: &mut Assets<Image>,
    ) -> Option<Handle<Image>> {
        let load = || match decode(&texture.file, cut) {
            Ok(mut image) => {
                image.texture_descriptor.format = format;
                Some(images.add(Image { sampler: sampler(texture.wrap, texture.crisp), ..image }))
            }
            Err(error) => {
                warn!("a texture of the map is damaged, and is left out: {error}");
                None
            }
        };
        let key =
            (texture.file.as_ptr().addr(), texture.wrap, texture.crisp, format.is_srgb(), cut);
        self.0.entry(key).or_insert_with(load).clone()
    }
}

pub(crate) fn built_in_picture(file: &[u8]) -> Image {
    let image = decode(file, None).expect("the game's own pictures are sound");
    Image { sampler: sampler([Wrap::Clamp; 2], false), ..image }
}

/// `cut` is the alpha below which a cut-out has a hole.
fn decode(file: &[u8], cut: Option<u8>) -> image::ImageResult<Image> {
    let mut level = image::load_from_memory(file)?.into_rgba8();
    let (width, height) = level.dimensions();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let levels = size.max_mips(TextureDimension::D2);
    let solid = cut.map(|cut| {
        let count = level.pixels().filter(|texel| texel[3] >= cut).count();
        (cut, count as f32 / (width * height) as f32)
    });
    let mut data = level.to_vec();
    for _ in 1..levels {
        let [width, height] = [level.width(), level.height()].map(|side| (side / 2).max(1));
        level = image::imageops::thumbnail(&level, width, height);
        let mut drawn = level.clone();
        solid.inspect(|&(cut, share)| keep_coverage(&mut drawn, cut, share));
        data.extend(drawn.as_raw());
    }
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    (image.data, image.texture_descriptor.mip_level_count) = (Some(data), levels);
    Ok(image)
}

/// Raises alpha until `share` of the texels reach `cut`. Averaged alone, far leaves would melt away.
fn keep_coverage(level: &mut RgbaImage, cut: u8, share: f32) {
    let mut alphas: Vec<_> = level.pixels().map(|texel| texel[3]).collect();
    let holes = (((1.0 - share) * alphas.len() as f32) as usize).min(alphas.len() - 1);
    let gain =
        (f32::from(cut) / f32::from(*alphas.select_nth_unstable(holes).1)).clamp(1.0, MAX_GAIN);
    level.pixels_mut().for_each(|texel| texel[3] = (f32::from(texel[3]) * gain).round() as u8);
}

fn sampler(wrap: [Wrap; 2], crisp: bool) -> ImageSampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    // Anisotropic filtering needs every filter to be linear.
    let (mag_filter, anisotropy_clamp) =
        if crisp { (ImageFilterMode::Nearest, 1) } else { (ImageFilterMode::Linear, 8) };
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        anisotropy_clamp,
        ..ImageSamplerDescriptor::linear()
    })
}
