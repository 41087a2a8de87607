// The light on a surface besides the sun's, where white is 1: the sky's, and in a baked level the lamps'.
#define_import_path holdover::baked
#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::get_tag, mesh_view_bindings as bindings}
#import holdover::tag::measured_light

@group(#{MATERIAL_BIND_GROUP}) @binding(103) var lightmap: texture_2d<f32>;

// As in `bake.rs`.
const MAX_LIGHT = 2.0;
// Bullet holes are in one mesh, wherever they are, so they get this share of the sky's light.
const HOLE_SHARE = 0.4;

fn skylight(normal: vec3<f32>) -> vec3<f32> {
#ifdef ENVIRONMENT_MAP
    // Cube maps are left-handed.
    let at = vec3(normal.xy, -normal.z);
#ifdef MULTIPLE_LIGHT_PROBES_IN_ARRAY
    let index = max(bindings::light_probes.view_cubemap_index, 0);
    let light = textureSampleLevel(bindings::diffuse_environment_maps[index], bindings::environment_map_sampler, at, 0.0);
#else
    let light = textureSampleLevel(bindings::diffuse_environment_map, bindings::environment_map_sampler, at, 0.0);
#endif
    return light.rgb * bindings::light_probes.intensity_for_view * bindings::view.exposure;
#else
    return vec3(0.0);
#endif
}

// Alpha is how surely the sun reaches it, for where no shadow map tells.
fn ambient(in: VertexOutput, normal: vec3<f32>, smoothly: sampler) -> vec4<f32> {
#ifndef BAKED
    return vec4(skylight(normal), 1.0);
#else ifdef BAKED_FACES
    let root = textureSampleLevel(lightmap, smoothly, in.uv_b, 0.0);
    // A texel knows no direction, so a normal map's relief is lit from above.
    let relief = 1.0 + 0.8 * (normal.y - normalize(in.world_normal).y);
    let light = root.rgb * root.rgb * MAX_LIGHT * relief + skylight(normal) * root.a * root.a;
    return vec4(light, smoothstep(0.75, 0.95, root.a));
#else ifdef GRASS_BLADES
    return vec4(skylight(normal), 1.0);
#else ifdef HOLE
    return vec4(skylight(normal) * HOLE_SHARE, 0.0);
#else
    return vec4(measured_light(get_tag(in.instance_index)) * (0.9 + 0.35 * normal.y), 0.5);
#endif
}
