// The sun's glow and its ghosts, added to the picture. The vertex stage measures how much of the
// disc is in view and unhidden, so that is done three times a frame rather than for each pixel.

struct Flare {
    // Towards the sun, in view space.
    sun: vec3<f32>,
    // Of its disc, in radians.
    radius: f32,
    // The tangents of half the field of view, across and up.
    tangents: vec2<f32>,
}

@group(0) @binding(0) var<uniform> flare: Flare;
// In both, 0 is where nothing was drawn.
@group(0) @binding(1) var world_depth: texture_depth_2d;
@group(0) @binding(2) var weapon_depth: texture_depth_2d;

const TAPS = 96;
const GOLDEN_ANGLE = 2.399963;
const WARM = vec3(1.0, 0.7, 0.36);

struct Screen {
    @builtin(position) position: vec4<f32>,
    @location(0) at: vec2<f32>,
    @location(1) @interpolate(flat) strength: f32,
}

fn project(direction: vec3<f32>) -> vec2<f32> {
    return direction.xy / -direction.z / flare.tangents;
}

fn visible_share() -> f32 {
    let across = normalize(cross(flare.sun, vec3(0.0, 1.0, 0.0)));
    let up = cross(across, flare.sun);
    let size = vec2<f32>(textureDimensions(world_depth));
    var open = 0;
    for (var tap = 0; tap < TAPS; tap++) {
        // A sunflower's seeds: each stands for an equal part of the disc.
        let angle = f32(tap) * GOLDEN_ANGLE;
        let reach = flare.radius * sqrt((f32(tap) + 0.5) / f32(TAPS));
        let direction = flare.sun + (across * cos(angle) + up * sin(angle)) * reach;
        let at = project(direction);
        if direction.z < 0.0 && all(abs(at) < vec2(1.0)) {
            let pixel = vec2<i32>((at * vec2(0.5, -0.5) + 0.5) * size);
            open += i32(textureLoad(world_depth, pixel, 0) + textureLoad(weapon_depth, pixel, 0) == 0.0);
        }
    }
    return f32(open) / f32(TAPS);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let strength = visible_share();
    let at = vec2(f32(index >> 1u), f32(index & 1u)) * 4.0 - 1.0;
    // Without any sun the triangle collapses, and no pixel is shaded.
    return Screen(vec4(at * sign(strength), 0.0, 1.0), at, strength);
}

// An image of the lens's six-bladed aperture, brighter towards its rim.
fn ghost(offset: vec2<f32>, radius: f32) -> f32 {
    let folded = abs(offset);
    let reach = max(folded.y, dot(folded, vec2(0.866, 0.5))) / radius;
    return (1.0 - smoothstep(0.88, 1.0, reach)) * (0.6 + 0.4 * reach * reach);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4<f32> {
    // Round whatever the window's shape: one unit is half its height.
    let shape = vec2(flare.tangents.x / flare.tangents.y, 1.0);
    let sun = project(flare.sun) * shape;
    let at = in.at * shape;
    let offset = at - sun;
    let reach = length(offset);

    let angle = atan2(offset.y, offset.x);
    let rays = pow(abs(cos(angle * 3.0 + 0.4)), 24.0) + 0.4 * pow(abs(cos(angle * 7.0 + 1.3)), 10.0);
    var light = WARM * (2.4 * exp(-reach * 11.0) + 0.42 * exp(-reach * 2.0) + 1.1 * rays * exp(-reach * 7.5));

    // Where each lies on the line from the sun (1) through the middle (0), its size, and its colour.
    light += ghost(at - sun * 0.52, 0.045) * vec3(0.5, 0.32, 0.1);
    light += ghost(at - sun * 0.24, 0.09) * vec3(0.1, 0.24, 0.15);
    light += ghost(at - sun * -0.28, 0.06) * vec3(0.36, 0.18, 0.05);
    light += ghost(at - sun * -0.6, 0.17) * vec3(0.03, 0.09, 0.15);
    light += ghost(at - sun * -1.05, 0.11) * vec3(0.13, 0.05, 0.13);
    return vec4(light * in.strength, 0.0);
}
