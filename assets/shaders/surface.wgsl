// Every lit surface: its pattern, toon or PBR lighting, shadows that fade out, and haze.
#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings as bindings,
    mesh_view_bindings::{lights, view},
    pbr_functions::{alpha_discard, apply_pbr_lighting},
    pbr_types::PbrInput,
    shadows::get_cascade_index,
    view_transformations::position_world_to_view,
}
#import holdover::{
    baked::ambient,
    paint::surface_at,
    patterns::{hole, pattern},
    tag::{wearers_color, wearers_rim, wearers_shield},
    toon::toon_lighting,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(101) var ramp: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var ramp_sampler: sampler;

// Shadows fade over the last fifth of their reach.
const FADE_START = 0.8;
// How far towards the sun the shadow of what moves is looked up, in metres: past where it was a frame ago.
const STRIDE_M = 0.35;
// The share of the haze that air has which the sky does not light.
const INDOOR_HAZE = 0.2;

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

// The same in a baked level, where Bevy's light from the sky gives way to ours.
fn baked_pbr_lighting(surface: PbrInput, light: vec4<f32>, fade: f32) -> vec4<f32> {
    let paint = surface.material.base_color;
    var sunlit = surface;
    sunlit.material.base_color = vec4(paint.rgb * mix(1.0, light.a, fade), paint.a);
    sunlit.diffuse_occlusion = vec3(0.0);
    sunlit.specular_occlusion *= light.a;
    let matt = paint.rgb * (1.0 - 0.6 * surface.material.metallic) * surface.diffuse_occlusion;
    return pbr_lighting(sunlit, fade) + vec4(matt * light.rgb, 0.0);
}

fn painted(in: VertexOutput, color: vec4<f32>) -> vec4<f32> {
#ifdef HOLE
    return color * hole(in.uv, min(length(fwidth(in.uv)) * 0.5, 0.3));
#else ifdef BLOB
    return color * vec4(vec3(1.0), 1.0 - smoothstep(0.36, 0.5, distance(in.uv, vec2(0.5))));
#else ifdef LIVERY
    // A vertex's alpha says how much of its own colour it keeps, against its wearer's.
    let wearer = wearers_color(get_tag(in.instance_index));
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
    let rim = wearers_rim(tag) * max(smoothstep(0.55 - 0.5 * far, 0.7 - 0.3 * far, edge), 0.6 * far);
    let shield = wearers_shield(tag) * smoothstep(0.55, 0.7, edge);
    return vec4(mix(mix(color.rgb, wearers_color(tag) * 1.15, rim), vec3(1.5), shield), color.a);
}

// The nearest split is drawn in every frame, and needs none.
fn sunward(depth: f32) -> vec4<f32> {
    let nearest = lights.directional_lights[0].cascades[0].far_bound;
    let share = saturate((depth / max(nearest, 1e-3) - 0.5) / 0.3);
    return vec4(lights.directional_lights[0].direction_to_light * STRIDE_M * share, 0.0);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = surface_at(in, is_front);
    surface.material.base_color = alpha_discard(surface.material, painted(in, surface.material.base_color));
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
    let light = ambient(in, surface.N, ramp_sampler);
#ifdef TOON
    var color = toon_lighting(surface, light, depth, fade, ramp, ramp_sampler);
#else ifdef BAKED
    var color = baked_pbr_lighting(surface, light, fade);
#else
    var color = pbr_lighting(surface, fade);
#endif
    let metres = distance(in.world_position.xyz, view.world_position);
#ifdef LIVERY
    color = shining(color, get_tag(in.instance_index), 1.0 - abs(dot(surface.N, surface.V)), metres);
#endif
#ifdef DISTANCE_FOG
    let hazy_metres = metres * max(light.a, INDOOR_HAZE);
    color = vec4(mix(bindings::fog.base_color.rgb, color.rgb, exp(-hazy_metres * bindings::fog.be.x)), color.a);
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
