// Every lit surface: its pattern, toon or PBR lighting, shadows that fade out, and haze.
#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings as bindings,
    mesh_view_bindings::{lights, view},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting},
    pbr_types::PbrInput,
    shadows::get_cascade_index,
    view_transformations::position_world_to_view,
}
#import holdover::{patterns::{hole, pattern}, toon::toon_lighting}

@group(#{MATERIAL_BIND_GROUP}) @binding(101) var ramp: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var ramp_sampler: sampler;

// Shadows fade over the last fifth of their reach.
const FADE_START = 0.8;
// Bevy finds even open ground this occluded, when it is seen at a slant.
const UNOCCLUDED = 0.8;
// How far towards the sun the shadow of what moves is looked up, in metres: past where it was a frame ago.
const STRIDE_M = 0.35;

// Bevy's lighting. `fade` runs from 0, where shadows are whole, to 1, where they are gone.
fn pbr_lighting(surface: PbrInput, fade: f32) -> vec4<f32> {
    let color = apply_pbr_lighting(surface);
    if fade == 0.0 || fade == 1.0 {
        return color;
    }
    var unshaded = surface;
    unshaded.flags &= ~MESH_FLAGS_SHADOW_RECEIVER_BIT;
    return mix(color, apply_pbr_lighting(unshaded), fade);
}

fn painted(in: VertexOutput, color: vec4<f32>) -> vec4<f32> {
#ifdef HOLE
    return color * hole(in.uv, min(length(fwidth(in.uv)) * 0.5, 0.3));
#else ifdef BLOB
    return color * vec4(vec3(1.0), 1.0 - smoothstep(0.36, 0.5, distance(in.uv, vec2(0.5))));
#else ifdef LIVERY
    // A vertex's alpha says how much of its own colour it keeps, against its wearer's.
    let wearer = unpack4x8unorm(get_tag(in.instance_index)).rgb;
    return vec4(color.rgb * mix(wearer, vec3(1.0), color.a), 1.0);
#else
    let normal = in.world_normal;
    let sideways = normalize(vec2(normal.z, -normal.x) + 1e-6);
    let upright = vec2(dot(in.world_position.xz, sideways), in.world_position.y);
    let at = select(upright, in.world_position.xz, abs(normal.y) > 0.6);
    return color * vec4(vec3(pattern(at, fwidth(at))), 1.0);
#endif
}

// A wearer's rim and shield. `edge` is 0 where a face looks at the eye, and 1 on the silhouette. Both are
// part of the surface, so no wall can be seen through. The rim widens until a far figure is all rim.
fn shining(color: vec4<f32>, tag: u32, edge: f32, metres: f32) -> vec4<f32> {
    let far = smoothstep(4.0, 30.0, metres);
    let rim = f32(extractBits(tag, 24u, 1u)) * max(smoothstep(0.55 - 0.5 * far, 0.7 - 0.3 * far, edge), 0.6 * far);
    let shield = f32(extractBits(tag, 25u, 7u)) / 127.0 * smoothstep(0.55, 0.7, edge);
    return vec4(mix(mix(color.rgb, unpack4x8unorm(tag).rgb * 1.15, rim), vec3(1.5), shield), color.a);
}

// The nearest split is drawn in every frame, and needs none.
fn sunward(depth: f32) -> vec4<f32> {
    let nearest = lights.directional_lights[0].cascades[0].far_bound;
    let share = saturate((depth / max(nearest, 1e-3) - 0.5) / 0.3);
    return vec4(lights.directional_lights[0].direction_to_light * STRIDE_M * share, 0.0);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = pbr_input_from_standard_material(in, is_front);
    surface.material.base_color = alpha_discard(surface.material, painted(in, surface.material.base_color));
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    surface.diffuse_occlusion = pow(saturate(surface.diffuse_occlusion / UNOCCLUDED), vec3(1.5));
#endif
#ifdef VIEWMODEL
    // The barrel may be inside a wall, so the shadow is looked up nearer the eye, which never is.
    surface.world_position = vec4(mix(view.world_position, in.world_position.xyz, 0.3), 1.0);
#endif
    let depth = -position_world_to_view(surface.world_position.xyz).z;
#ifdef LIVERY
    surface.world_position += sunward(depth);
#else ifdef MOBILE
    surface.world_position += sunward(depth);
#endif
    let reach = lights.directional_lights[0].cascades[3].far_bound;
    let fade = smoothstep(reach * FADE_START, reach + 1e-3, depth);
#ifdef TOON
    var color = toon_lighting(surface, depth, fade, ramp, ramp_sampler);
#else
    var color = pbr_lighting(surface, fade);
#endif
    let metres = distance(in.world_position.xyz, view.world_position);
#ifdef LIVERY
    color = shining(color, get_tag(in.instance_index), 1.0 - abs(dot(surface.N, surface.V)), metres);
#endif
#ifdef DISTANCE_FOG
    color = vec4(mix(bindings::fog.base_color.rgb, color.rgb, exp(-metres * bindings::fog.be.x)), color.a);
#endif

#ifdef TINT_SPLITS
    let split = get_cascade_index(0u, -depth);
    if split < lights.directional_lights[0].num_cascades {
        var tints = array(vec3(1.0, 0.1, 0.1), vec3(0.1, 1.0, 0.1), vec3(0.1, 0.1, 1.0), vec3(1.0, 1.0, 0.1));
        color = vec4(tints[split] * dot(color.rgb, vec3(0.33)), color.a);
    }
#endif
    return color;
}
