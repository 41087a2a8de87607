// Every lit surface: Bevy's PBR, plus patterns, shadows that fade out, and the tint of the splits.
#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings::{lights, view},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    shadows::get_cascade_index,
    view_transformations::position_world_to_view,
}
#import holdover::noise::{hash, noise}

struct Finish {
    pattern: u32,
    tint_splits: u32,
}

#ifndef VIEWMODEL
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> finish: Finish;
#endif

const SLABS = 1u;
const PLANKS = 2u;
const SOIL = 3u;
const HOLE = 4u;
// Shadows fade over the last fifth of their reach.
const FADE_START = 0.8;

// How much of a pixel `blur` wide is covered by lines `width` wide, one in each unit of `at`.
fn seam(at: f32, width: f32, blur: f32) -> f32 {
    let gap = abs(fract(at + 0.5) - 0.5);
    let drawn = max(width, blur);
    return (1.0 - smoothstep(drawn * 0.5 - blur * 0.5, drawn * 0.5 + blur * 0.5, gap)) * width / drawn;
}

// Noise about zero, `scale` features a metre, which fades before it would shimmer.
fn grain(at: vec2<f32>, scale: vec2<f32>, blur: vec2<f32>) -> f32 {
    return (noise(at * scale) - 0.5) * saturate(1.5 - 2.0 * length(blur * scale));
}

// A factor near 1. `at` is in metres along the face, and `blur` is a pixel's size in them.
fn pattern(kind: u32, at: vec2<f32>, blur: vec2<f32>) -> f32 {
    if kind == SLABS {
        let slab = at / 2.0 + 0.31;
        let joints = max(seam(slab.x, 0.008, blur.x / 2.0), seam(slab.y, 0.008, blur.y / 2.0));
        let wear = grain(at, vec2(1.3), blur) * 0.1 + grain(at, vec2(45.0), blur) * 0.06;
        return (0.94 + 0.1 * hash(floor(slab)) + wear) * (1.0 - 0.55 * joints);
    }
    if kind == PLANKS {
        let row = at.y / 0.21 + 0.13;
        let board = (hash(vec2(floor(row), 3.0)) - 0.5) * saturate(1.5 - blur.y * 10.0);
        let fibres = grain(at + floor(row) * 7.0, vec2(1.5, 50.0), blur);
        return (1.0 + 0.26 * board + 0.2 * fibres) * (1.0 - 0.6 * seam(row, 0.05, blur.y / 0.21));
    }
    if kind == SOIL {
        let drift = noise(at * 0.21) + 0.5 * grain(at, vec2(0.9), blur) + 0.14 * grain(at, vec2(5.0), blur);
        let patches = smoothstep(0.5, 0.54 + length(blur) * 0.3, drift);
        let pebbles = smoothstep(0.36, 0.42, grain(at, vec2(19.0), blur));
        return 1.05 - 0.12 * patches - 0.16 * pebbles + 0.1 * grain(at, vec2(60.0), blur);
    }
    return 1.0;
}

// A black core in a ragged, smudged rim. `at` runs from -1 to 1, plus four times a number of its own.
fn hole(at: vec2<f32>, blur: f32) -> vec4<f32> {
    let local = at - 4.0 * round(at / 4.0);
    let radius = length(local);
    let core = 1.0 - smoothstep(0.42 - blur, 0.42 + blur, radius);
    let edge = 0.6 + 0.38 * noise(normalize(local + 1e-4) * 2.2 + (at - local) * 3.0);
    let rim = 1.0 - smoothstep(edge - 0.12 - blur, edge, radius);
    return vec4(vec3(0.004), max(core, rim * 0.42));
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = pbr_input_from_standard_material(in, is_front);
#ifdef VIEWMODEL
    // The barrel may be inside a wall, so the shadow is looked up nearer the eye, which never is.
    surface.world_position = vec4(mix(view.world_position, in.world_position.xyz, 0.3), 1.0);
    return main_pass_post_lighting_processing(surface, apply_pbr_lighting(surface));
#else
    let normal = in.world_normal;
    let sideways = normalize(vec2(normal.z, -normal.x) + 1e-6);
    let upright = vec2(dot(in.world_position.xz, sideways), in.world_position.y);
    let at = select(upright, in.world_position.xz, abs(normal.y) > 0.6);
    let shade = pattern(finish.pattern, at, fwidth(at));
    surface.material.base_color *= vec4(vec3(shade), 1.0);
#ifdef VERTEX_UVS_A
    let decal = hole(in.uv, min(length(fwidth(in.uv)) * 0.5, 0.3));
    surface.material.base_color *= select(vec4(1.0), decal, finish.pattern == HOLE);
#endif

    surface.material.base_color = alpha_discard(surface.material, surface.material.base_color);

    var color = apply_pbr_lighting(surface);
    let depth = -position_world_to_view(in.world_position.xyz).z;
    let splits = lights.directional_lights[0].num_cascades;
    let reach = lights.directional_lights[0].cascades[max(splits, 1u) - 1u].far_bound;
    if depth > reach * FADE_START && depth < reach {
        surface.flags &= ~MESH_FLAGS_SHADOW_RECEIVER_BIT;
        color = mix(color, apply_pbr_lighting(surface), smoothstep(reach * FADE_START, reach, depth));
    }
    color = main_pass_post_lighting_processing(surface, color);

    let split = get_cascade_index(0u, -depth);
    if finish.tint_splits != 0u && split < splits {
        var tints = array(vec3(1.0, 0.1, 0.1), vec3(0.1, 1.0, 0.1), vec3(0.1, 0.1, 1.0), vec3(1.0, 1.0, 0.1));
        color = vec4(tints[split] * dot(color.rgb, vec3(0.33)), color.a);
    }
    return color;
#endif
}
