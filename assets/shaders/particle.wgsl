// A particle: a square that faces whichever camera draws it. `render/sprites.rs` fills the list.
#import bevy_pbr::{
    mesh_functions::get_tag,
    mesh_view_bindings::{lights, view},
    view_transformations::position_world_to_clip,
}

struct Sprite {
    // The place, and the width.
    at: vec4<f32>,
    // A streak's way, or the cosine and sine of a square's roll; and the flags.
    axis: vec4<f32>,
    color: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> sprites: array<Sprite>;

const CELLS = vec2(4u, 2u);
// Audiences, as `render/cameras.rs` numbers them.
const ALL = 0u;
const EYE = 1u;
// What the player causes fades between these angles from the crosshair, as tangents: 3 and 6 degrees.
const CLEAR = vec2(0.052, 0.105);
// What is left there of the dust and sparks that show where their bullets go.
const VEIL = 0.4;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) @interpolate(flat) glow: f32,
    // Its opacity under the crosshair.
    @location(3) @interpolate(flat) veil: f32,
    @location(4) in_view: vec3<f32>,
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) corner: vec3<f32>) -> Corner {
    let sprite = sprites[u32(corner.z)];
    let flags = u32(sprite.axis.w);
    let cell = extractBits(flags, 0u, 3u);
    let glow = f32(extractBits(flags, 3u, 3u));
    let audience = extractBits(flags, 8u, 2u);
    let viewer = get_tag(instance);

    var at = sprite.at.xyz;
    var opacity = sprite.color.a;
    if extractBits(flags, 6u, 1u) == 1u {
        // It turns about its own way. It is never drawn thinner than a pixel or so.
        at += sprite.axis.xyz * (corner.y + 0.5);
        let to_eye = view.world_position - at;
        let pixel = 2.0 * length(to_eye) / (view.clip_from_view[1][1] * view.viewport.w);
        at += normalize(cross(sprite.axis.xyz, to_eye) + 1e-9) * max(sprite.at.w, 4.0 * pixel) * corner.x;
    } else {
        // Dust thins out before it fills the view.
        let breadth = sprite.at.w / max(distance(view.world_position, at), 1e-3);
        opacity *= select(1.0 - smoothstep(0.3, 0.8, breadth), 1.0, glow > 0.0);
        let rolled = sprite.axis.xy * corner.x + vec2(-sprite.axis.y, sprite.axis.x) * corner.y;
        at += (view.world_from_view * vec4(rolled * sprite.at.w, 0.0, 0.0)).xyz;
    }
    // One that is not for this camera has no area.
    at = select(sprite.at.xyz, at, audience == ALL || audience == viewer);

    let own = viewer == EYE && extractBits(flags, 7u, 1u) == 1u;
    let veil = select(1.0, select(VEIL, 0.0, audience == EYE), own);
    let uv = (vec2(f32(cell % CELLS.x), f32(cell / CELLS.x)) + vec2(corner.x, -corner.y) + 0.5) / vec2<f32>(CELLS);
    let in_view = (view.view_from_world * vec4(at, 1.0)).xyz;
    return Corner(position_world_to_clip(at), uv, vec4(sprite.color.rgb, opacity), glow, veil, in_view);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let daylight = 0.3 + 0.2 * lights.directional_lights[0].color.rgb * view.exposure;
    let light = select(daylight, vec3(in.glow), in.glow > 0.0);
    let opacity = mix(in.veil, 1.0, smoothstep(CLEAR.x, CLEAR.y, length(in.in_view.xy) / -in.in_view.z));
    return textureSample(atlas, atlas_sampler, in.uv) * in.color * vec4(light, opacity);
}
