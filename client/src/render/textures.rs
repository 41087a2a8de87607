//! Turns a map's textures into images, with the mipmaps that Bevy does not make.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use holdover_shared::map::{Texture, Wrap};

/// Decodes each file once, however many materials use it. A file is known by where its bytes lie.
#[derive(Default)]
pub(crate) struct Textures(BTreeMap<(usize, [Wrap; 2], bool), Option<Handle<Image>>>);

impl Textures {
    /// `None`, with a warning, if the file is damaged.
    pub(crate) fn get(
        &mut self,
        texture: &Texture,
        images: &mut Assets<Image>,
    ) -> Option<Handle<Image>> {
        let load = || match decode(texture) {
            Ok(image) => Some(images.add(image)),
            Err(error) => {
                warn!("a texture of the map is damaged, and is left out: {error}");
                None
            }
        };
        self.0
            .entry((texture.file.as_ptr().addr(), texture.wrap, texture.crisp))
            .or_insert_with(load)
            .clone()
    }
}

fn decode(texture: &Texture) -> image::ImageResult<Image> {
    let mut level = image::load_from_memory(&texture.file)?.into_rgba8();
    let (width, height) = level.dimensions();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let levels = size.max_mips(TextureDimension::D2);
    let mut data = level.to_vec();
    for _ in 1..levels {
        level = image::imageops::thumbnail(
            &level,
            (level.width() / 2).max(1),
            (level.height() / 2).max(1),
        );
        data.extend(level.as_raw());
    }
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    (image.data, image.texture_descriptor.mip_level_count) = (Some(data), levels);

    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    // Anisotropic filtering needs every filter to be linear.
    let (mag_filter, anisotropy_clamp) =
        if texture.crisp { (ImageFilterMode::Nearest, 1) } else { (ImageFilterMode::Linear, 8) };
    let sampler = ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        anisotropy_clamp,
        ..ImageSamplerDescriptor::linear()
    };
    image.sampler = ImageSampler::Descriptor(sampler);
    Ok(image)
}
