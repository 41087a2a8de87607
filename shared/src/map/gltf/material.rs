//! What is kept of a glTF material: its base colour, its textures, its opacity and its finish.
//! Words in its name choose its pattern and its substance.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::extensions::material::PbrSpecularGlossiness;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::container::Container;
use super::{find, role};
use crate::document::DocumentError;
use crate::map::{Material, Opacity, Substance, Texture, Wrap};

/// The opacity of a surface that lets all light through, such as Blender's glass.
const GLASS_ALPHA: f32 = 0.25;

/// Textures need a mesh that `has_coordinates` for them.
pub(super) fn convert(
    container: &Container,
    material: &json::Material,
    has_coordinates: bool,
) -> Result<Material, DocumentError> {
    let pbr = &material.pbr_metallic_roughness;
    let color = glossy(material).map_or(pbr.base_color_factor.0, |own| own.diffuse_factor.0);
    let mut color = Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE);
    let transmission = material.extensions.as_ref().and_then(|all| all.transmission.as_ref());
    let clear =
        transmission.map_or(0.0, |transmission| transmission.transmission_factor.0.clamp(0.0, 1.0));
    color.w *= 1.0 - clear * (1.0 - GLASS_ALPHA);
    let opacity = match material.alpha_mode {
        Valid(AlphaMode::Mask) => Opacity::CutOut(material.alpha_cutoff.unwrap_or_default().0),
        mode if mode == Valid(AlphaMode::Blend) || clear > 0.0 => Opacity::Blended,
        _ => Opacity::Opaque,
    };
    let set = mapping(material).filter(|_| has_coordinates).map(|(set, _)| set);
    let [normal_texture, occlusion_texture, roughness_texture, glow_texture] = details(material)
        .map(|detail| {
            let (index, _) = detail.filter(|&(_, own)| Some(own) == set)?;
            texture(container, index).ok().flatten()
        });
    // A factor that only scales a texture which is left out would be wrong by itself.
    let plain = Material::default();
    let (roughness, metallic) = match (glossy(material), &pbr.metallic_roughness_texture) {
        (Some(own), _) if own.specular_glossiness_texture.is_none() => {
            (1.0 - own.glossiness_factor.0.clamp(0.0, 1.0), plain.metallic)
        }
        (None, texture) if texture.is_some() == roughness_texture.is_some() => {
            (pbr.roughness_factor.0.clamp(0.0, 1.0), pbr.metallic_factor.0.clamp(0.0, 1.0))
        }
        _ => (plain.roughness, plain.metallic),
    };
    let glow = Vec3::from(material.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE);
    let glow = if material.emissive_texture.is_some() == glow_texture.is_some() {
        glow
    } else {
        plain.glow
    };
    let texture =
        base_texture(material).map(|info| texture(container, info.index)).transpose()?.flatten();
    let two_sided = material.double_sided;
    let words = role::words(material.name.as_deref());
    let pattern = role::named(&words).filter(|_| texture.is_none()).unwrap_or_default();
    let substance = role::named(&words).unwrap_or(Substance::likely(pattern, opacity));
    Ok(Material {
        color,
        pattern,
        substance,
        texture: texture.filter(|_| has_coordinates),
        normal_texture,
        occlusion_texture,
        roughness_texture,
        glow_texture,
        opacity,
        two_sided,
        roughness,
        metallic,
        glow,
        ..plain
    })
}

/// Older exporters describe a material by this in place of the usual model.
fn glossy(material: &json::Material) -> Option<&PbrSpecularGlossiness> {
    material.extensions.as_ref()?.pbr_specular_glossiness.as_ref()
}

fn base_texture(material: &json::Material) -> Option<&Info> {
    let usual = &material.pbr_metallic_roughness.base_color_texture;
    glossy(material).map_or(usual, |own| &own.diffuse_texture).as_ref()
}

/// The textures besides the colour's, in the order of [`Material`]'s fields, each with its set of texture coordinates.
fn details(material: &json::Material) -> [Option<(Index<json::Texture>, u32)>; 4] {
    let of = |info: &Option<Info>| info.as_ref().map(|info| (info.index, placed(info).0));
    [
        material.normal_texture.as_ref().map(|own| (own.index, own.tex_coord)),
        material.occlusion_texture.as_ref().map(|own| (own.index, own.tex_coord)),
        of(&material.pbr_metallic_roughness.metallic_roughness_texture),
        of(&material.emissive_texture),
    ]
}

/// Whether it has a texture that lies on other coordinates than its first, and is left out.
pub(super) fn has_stray_texture(material: &json::Material) -> bool {
    let set = mapping(material).map(|(set, _)| set);
    details(material).into_iter().flatten().any(|(_, own)| Some(own) != set)
}

fn texture(
    container: &Container,
    index: Index<json::Texture>,
) -> Result<Option<Texture>, DocumentError> {
    let texture = find(&container.root.textures, index)?;
    let sampler = texture.sampler.map(|index| find(&container.root.samplers, index)).transpose()?;
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let wrap =
        sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap));
    let crisp =
        sampler.is_some_and(|sampler| sampler.mag_filter == Some(Valid(MagFilter::Nearest)));
    let webp = texture
        .extensions
        .as_ref()
        .and_then(|all| all.others.get("EXT_texture_webp")?["source"].as_u64());
    let mut sources = [texture.source.value()].into_iter().chain(webp.map(|index| index as usize));
    let file = sources.find_map(|source| container.pictures.get(source)?.clone());
    Ok(file.map(|file| Texture { file, wrap, crisp }))
}

/// Which of a mesh's sets of texture coordinates the material's first texture uses, and how it maps them.
pub(super) fn mapping(material: &json::Material) -> Option<(u32, Affine2)> {
    let plain = || Some((details(material).into_iter().flatten().next()?.1, Affine2::IDENTITY));
    let others =
        [&material.pbr_metallic_roughness.metallic_roughness_texture, &material.emissive_texture];
    base_texture(material).or(others.into_iter().flatten().next()).map(placed).or_else(plain)
}

fn placed(info: &Info) -> (u32, Affine2) {
    let Some(transform) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref())
    else {
        return (info.tex_coord, Affine2::IDENTITY);
    };
    let [scale, offset] = [transform.scale.0, transform.offset.0].map(Vec2::from);
    let mapping = Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset);
    (transform.tex_coord.unwrap_or(info.tex_coord), mapping)
}
