// Ink outlines. It returns a factor that darkens the picture.
//
// Across a plane, one over the depth changes evenly from pixel to pixel, at any distance and any
// slant. So a bend in it is an edge, and far ground never is.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import bevy_render::view::View

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var normals: texture_2d<f32>;

const INK = vec3(0.07, 0.06, 0.09);
// A step in depth, as a share of the distance, from where ink starts to where it is full.
const DEPTH_STEP = vec2(0.02, 0.05);
// The same for the distance between two unit normals: 30 and 42 degrees.
const NORMAL_STEP = vec2(0.52, 0.72);
// The weapon has no normals. There it is the change of slope.
const SLOPE_STEP = vec2(0.9, 1.8);

fn inside(pixel: vec2<i32>) -> vec2<i32> {
    return clamp(pixel, vec2(0), vec2<i32>(textureDimensions(depths)) - 1);
}

// One over the depth, in metres. The sky's is 0.
fn nearness(pixel: vec2<i32>) -> f32 {
    return textureLoad(depths, inside(pixel), 0) / view.clip_from_view[3][2];
}

fn normal(pixel: vec2<i32>) -> vec4<f32> {
    return textureLoad(normals, inside(pixel), 0) * vec4(2.0, 2.0, 2.0, 1.0);
}

// How much ink the two taps on one diagonal call for.
fn edge(pixel: vec2<i32>, tap: vec2<i32>) -> f32 {
    let near = vec3(nearness(pixel - tap), nearness(pixel), nearness(pixel + tap));
    let nearest = max(max(near.x, near.y), max(near.z, 1e-6));
    // Positive on the far side of a step, and in a concave crease.
    let bend = (near.x + near.z - 2.0 * near.y) / nearest;
#ifdef WEAPON
    let tap_angle = 2.0 * length(vec2<f32>(tap)) / (view.clip_from_view[1][1] * view.viewport.w);
    let slope = abs(near.x - near.z) / nearest;
    return smoothstep(SLOPE_STEP.x, SLOPE_STEP.y, abs(bend) / (tap_angle + 0.35 * min(slope, 0.02)));
#else
    let before = normal(pixel - tap);
    let after = normal(pixel + tap);
    // A face thinner than a pixel shows only here and there. It would have to fool both pairs.
    let turn = min(distance(before.xyz, after.xyz), distance(normal(pixel - 2 * tap).xyz, normal(pixel + 2 * tap).xyz));
    let crease = smoothstep(NORMAL_STEP.x, NORMAL_STEP.y, turn);
    let outline = smoothstep(DEPTH_STEP.x, DEPTH_STEP.y, bend);

    // Lines pale with distance, and those on a thing sooner than those around it, so that it keeps its colour.
    let metres = 1.0 / nearest;
    let strength = max(outline * (0.95 - 0.55 * smoothstep(8.0, 70.0, metres)), crease * 0.8 * (1.0 - smoothstep(5.0, 60.0, metres)));
    return strength * (1.0 - smoothstep(90.0, 400.0, metres)) * before.a * after.a * normal(pixel).a;
#endif
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(in.position.xy);
    let width = max(1, i32(round(view.viewport.w / 900.0)));
    // At the picture's border a tap would have no opposite.
    if any(inside(pixel - width) != pixel - width) || any(inside(pixel + width) != pixel + width) {
        discard;
    }
    let ink = max(edge(pixel, vec2(width, width)), edge(pixel, vec2(width, -width)));
    return vec4(mix(vec3(1.0), INK, ink), 1.0);
}
