// Bends blades of grass in the wind, and shrinks more of them away the farther they are. The
// prepass runs it too, or its depth would not match.
//
// A vertex's position is its blade's root. Its offset from there is (uv.x, uv_b.x, uv.y), uv_b.y is
// the distance at which the blade is gone, and the colour's alpha runs from 0 at the root to 1 at the tip.
#import bevy_pbr::{mesh_view_bindings::view, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::Vertex
#import bevy_render::globals::Globals
@group(0) @binding(1) var<uniform> globals: Globals;
#else
#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::globals}
#endif

// Bevy's outputs of each pass, but for `@invariant`: without it a driver may round the two differently,
// and the second pass would fail the first one's depth.
struct VertexOutput {
    @builtin(position) @invariant position: vec4<f32>,
#ifdef PREPASS_PIPELINE
    @location(0) uv: vec2<f32>,
    @location(1) uv_b: vec2<f32>,
    @location(2) world_normal: vec3<f32>,
    @location(4) world_position: vec4<f32>,
    @location(7) instance_index: u32,
    @location(8) color: vec4<f32>,
#else
    @location(0) world_position: vec4<f32>,
    @location(1) world_normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) uv_b: vec2<f32>,
    @location(5) color: vec4<f32>,
    @location(6) @interpolate(flat) instance_index: u32,
#endif
}

const WIND = vec2(1.0, 0.0);
// 20 degrees.
const MOST_BEND = 0.349;
const WAVELENGTH_M = 9.0;
// It divides the hour after which the clock wraps.
const PERIOD_S = 3.0;

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let root = in.position;
    let wave = 6.283185 * (dot(root.xz, WIND) / WAVELENGTH_M - globals.time / PERIOD_S) + sin(root.z * 0.4);
    let flutter = sin(4.0 * wave + in.uv_b.y * 40.0);
    let bend = MOST_BEND * (0.5 + 0.42 * sin(wave) + 0.08 * flutter) * in.color.a;
    let flat = in.uv + WIND * sin(bend) * in.uv_b.x;
    let size = 1.0 - smoothstep(0.75 * in.uv_b.y, in.uv_b.y, distance(root, view.world_position));

    var out: VertexOutput;
    out.world_position = vec4(root + vec3(flat.x, cos(bend) * in.uv_b.x, flat.y) * size, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.color = vec4(in.color.rgb, 1.0);
    out.instance_index = in.instance_index;
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = in.normal;
#else ifndef PREPASS_PIPELINE
    out.world_normal = in.normal;
#endif
    return out;
}
