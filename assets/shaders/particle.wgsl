// A particle: a square that faces whichever camera draws it. `render/sprites.rs` packs its tag.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    mesh_view_bindings::{lights, view},
    view_transformations::position_world_to_clip,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

const CELLS = vec2(4u, 2u);

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) @interpolate(flat) glow: f32,
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) corner: vec3<f32>) -> Corner {
    let model = get_world_from_local(instance);
    let tag = get_tag(instance);
    let cell = extractBits(tag, 25u, 3u);
    let glow = f32(extractBits(tag, 28u, 3u));

    var at = model[3].xyz;
    var opacity = 1.0;
    if extractBits(tag, 31u, 1u) == 1u {
        // It keeps its Y axis, and turns about that. It is never drawn thinner than a pixel or so.
        at += model[1].xyz * (corner.y + 0.5);
        let to_eye = view.world_position - at;
        let pixel = 2.0 * length(to_eye) / (view.clip_from_view[1][1] * view.viewport.w);
        at += normalize(cross(model[1].xyz, to_eye) + 1e-9) * max(length(model[0].xyz), 4.0 * pixel) * corner.x;
    } else {
        // Dust thins out before it fills the view.
        let breadth = length(model[0].xyz) / distance(view.world_position, at);
        opacity = select(1.0 - smoothstep(0.3, 0.8, breadth), 1.0, glow > 0.0);
        at += (view.world_from_view * model * vec4(corner, 0.0)).xyz;
    }

    let bits = vec4(extractBits(tag, 0u, 6u), extractBits(tag, 6u, 6u), extractBits(tag, 12u, 6u), extractBits(tag, 18u, 7u));
    let color = vec4<f32>(bits) / vec4(63.0, 63.0, 63.0, 127.0);
    let uv = (vec2(f32(cell % CELLS.x), f32(cell / CELLS.x)) + vec2(corner.x, -corner.y) + 0.5) / vec2<f32>(CELLS);
    return Corner(position_world_to_clip(at), uv, vec4(color.rgb * color.rgb, color.a * opacity), glow);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let daylight = 0.3 + 0.2 * lights.directional_lights[0].color.rgb * view.exposure;
    let light = select(daylight, vec3(in.glow), in.glow > 0.0);
    return textureSample(atlas, atlas_sampler, in.uv) * in.color * vec4(light, 1.0);
}
