// Detail that is computed rather than stored, so that it needs no texture coordinates.
#define_import_path holdover::patterns
#import holdover::noise::{hash, noise}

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
fn pattern(at: vec2<f32>, blur: vec2<f32>) -> f32 {
#ifdef SLABS
    let slab = at / 2.0 + 0.31;
    let joints = max(seam(slab.x, 0.008, blur.x / 2.0), seam(slab.y, 0.008, blur.y / 2.0));
    let wear = grain(at, vec2(1.3), blur) * 0.1 + grain(at, vec2(45.0), blur) * 0.06;
    return (0.94 + 0.1 * hash(floor(slab)) + wear) * (1.0 - 0.55 * joints);
#else ifdef PLANKS
    let row = at.y / 0.21 + 0.13;
    let board = (hash(vec2(floor(row), 3.0)) - 0.5) * saturate(1.5 - blur.y * 10.0);
    let fibres = grain(at + floor(row) * 7.0, vec2(1.5, 50.0), blur);
    return (1.0 + 0.26 * board + 0.2 * fibres) * (1.0 - 0.6 * seam(row, 0.05, blur.y / 0.21));
#else ifdef SOIL
    let drift = noise(at * 0.21) + 0.5 * grain(at, vec2(0.9), blur) + 0.14 * grain(at, vec2(5.0), blur);
    let patches = smoothstep(0.5, 0.54 + length(blur) * 0.3, drift);
    let pebbles = smoothstep(0.36, 0.42, grain(at, vec2(19.0), blur));
    return 1.05 - 0.12 * patches - 0.16 * pebbles + 0.1 * grain(at, vec2(60.0), blur);
#else
    return 1.0;
#endif
}

// A black core in a ragged, smudged rim. `at` runs from -1 to 1, plus four times a number of its own
// across; and, for a blast's scorch, plus four upwards.
fn hole(at: vec2<f32>, blur: f32) -> vec4<f32> {
    let local = at - 4.0 * round(at / 4.0);
    let radius = length(local);
    if at.y > 2.0 {
        let rays = noise(normalize(local + 1e-4) * 4.5 + (at - local) * 3.0);
        let soot = 1.0 - smoothstep(0.15, 0.55 + 0.45 * rays, radius);
        return vec4(vec3(0.008), soot * (0.7 + 0.2 * noise(at * 9.0)));
    }
    let core = 1.0 - smoothstep(0.42 - blur, 0.42 + blur, radius);
    let edge = 0.6 + 0.38 * noise(normalize(local + 1e-4) * 2.2 + (at - local) * 3.0);
    let rim = 1.0 - smoothstep(edge - 0.12 - blur, edge, radius);
    return vec4(vec3(0.004), max(core, rim * 0.42));
}
