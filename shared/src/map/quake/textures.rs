//! Finds a map's textures in the `textures` folder beside it.

use std::collections::BTreeMap;
use std::io::Cursor;

use bytes::Bytes;
use glam::DVec2;
use image::{ImageFormat, ImageReader, RgbaImage};

use super::skin::LIQUID_SIGNS;
use crate::document::{DocumentError, refuse};
use crate::map::budget::{Budget, Spent};
use crate::map::bundle::{self, Source};
use crate::map::gltf::MAX_TEXTURE_SIDE;
use crate::text;

const MAX_TEXTURES: usize = 1024;
/// A set of textures that are no wider than this, in pixels, may have been painted for Quake's palette.
const RETRO_SIDE: f64 = 512.0;
/// The mean of red, green and blue that such a set is raised to, out of 1, and the most that it gains.
const BRIGHT_ENOUGH: f32 = 0.36;
const MAX_GAIN: f32 = 2.4;
pub(super) const ENDINGS: [&str; 4] = ["png", "jpg", "jpeg", "tga"];

pub(super) struct Textures<'a> {
    source: &'a mut dyn Source,
    /// By the names that faces have.
    pub(super) all: BTreeMap<String, Option<Picture>>,
    spent: Spent,
}

pub(super) struct Picture {
    /// PNG or JPEG.
    pub(super) file: Bytes,
    /// In pixels.
    pub(super) size: DVec2,
}

impl<'a> Textures<'a> {
    pub(super) fn new(source: &'a mut dyn Source) -> Self {
        Self { source, all: BTreeMap::new(), spent: Spent::default() }
    }

    /// In pixels, unless it is missing or damaged.
    pub(super) fn size(&mut self, name: &str) -> Result<Option<DVec2>, DocumentError> {
        if !self.all.contains_key(name) {
            if self.all.len() == MAX_TEXTURES {
                refuse!("too many textures: the limit is {MAX_TEXTURES}");
            }
            let picture = self.find(name)?;
            self.all.insert(name.to_owned(), picture);
        }
        Ok(self.all[name].as_ref().map(|picture| picture.size))
    }

    pub(super) fn missing(&self) -> Vec<String> {
        let missing = self.all.iter().filter(|(_, picture)| picture.is_none());
        missing.map(|(name, _)| text::clean(name, 40)).collect()
    }

    /// Quake's textures are dark, since its lamps brighten them twofold. All are raised alike, and white stays white.
    pub(super) fn brighten(&mut self) {
        let small =
            self.all.values_mut().flatten().filter(|own| own.size.max_element() <= RETRO_SIDE);
        let decode = |own: &Picture| Some(image::load_from_memory(&own.file).ok()?.into_rgba8());
        let mean = |image: RgbaImage| {
            let sum: u32 =
                image.pixels().flat_map(|own| &own.0[..3]).map(|&part| u32::from(part)).sum();
            sum as f32 / (765 * image.width() * image.height()).max(1) as f32
        };
        let small = Vec::from_iter(small);
        let total: f32 = small.iter().filter_map(|own| decode(own)).map(mean).sum();
        let gain = (BRIGHT_ENOUGH * small.len() as f32 / total.max(0.01)).min(MAX_GAIN);
        let raise = |part: &mut u8| {
            let share = f32::from(*part) / 255.0;
            *part = (255.0 * share * gain / (1.0 + (gain - 1.0) * share * share)).round() as u8;
        };
        for picture in small.into_iter().filter(|_| gain > 1.0) {
            if let Some(mut image) = decode(picture) {
                image.pixels_mut().flat_map(|own| &mut own.0[..3]).for_each(raise);
                picture.file = as_png(&image).unwrap_or(picture.file.clone());
            }
        }
    }

    fn find(&mut self, name: &str) -> Result<Option<Picture>, DocumentError> {
        let lower = name.to_lowercase();
        let mut stems = vec![name.to_owned(), lower.replace('+', "plus_")];
        stems.extend(LIQUID_SIGNS.map(|sign| lower.replace('*', sign)));
        stems.dedup();
        for stem in stems {
            for ending in ENDINGS.into_iter().flat_map(|own| [own.to_owned(), own.to_uppercase()]) {
                let Ok(path) = bundle::resolve("", &format!("textures/{stem}.{ending}")) else {
                    continue;
                };
                if let Some(file) = self.source.read(&path)? {
                    return self.open(&path, file);
                }
            }
        }
        Ok(None)
    }

    fn open(&mut self, path: &str, file: Bytes) -> Result<Option<Picture>, DocumentError> {
        // A TGA file has no mark to know it by, and glTF cannot hold one.
        let format = image::guess_format(&file)
            .ok()
            .filter(|own| matches!(own, ImageFormat::Png | ImageFormat::Jpeg));
        let reader =
            || ImageReader::with_format(Cursor::new(&file), format.unwrap_or(ImageFormat::Tga));
        let Ok((width, height)) = reader().into_dimensions() else { return Ok(None) };
        if width.max(height) > MAX_TEXTURE_SIDE {
            refuse!(
                "{path:.200?} is {width}×{height} pixels, and the limit is {MAX_TEXTURE_SIDE} a side"
            );
        }
        self.spent.add(Budget::TexturePixels, (width * height) as usize)?;
        let from_tga = || as_png(&reader().decode().ok()?.into_rgba8());
        let file = if format.is_some() { Some(file.clone()) } else { from_tga() };
        Ok(file.map(|file| Picture { file, size: DVec2::new(width.into(), height.into()) }))
    }
}

fn as_png(image: &RgbaImage) -> Option<Bytes> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner().into())
}
