// Redraws the finished picture in pencil. A stroke's direction follows the hue under it, and its
// weight follows the darkness.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import holdover::noise::noise

@group(0) @binding(0) var picture: texture_2d<f32>;

const PAPER = vec3(0.96, 0.94, 0.88);
const GRAPHITE = vec3(0.16, 0.16, 0.19);
// From one stroke to the next, in pixels of a picture up to 720 high.
const SPACING = 6.0;
// The hue circle is cut into this many pencils, so that a surface is hatched all one way.
const PENCILS = 6.0;

// From 0 to 1, starting at red. Grey counts as red.
fn hue(color: vec3<f32>) -> f32 {
    let chroma = vec2(2.0 * color.r - color.g - color.b + 0.02, 1.732 * (color.g - color.b));
    return fract(atan2(chroma.y, chroma.x) / 6.283185);
}

// How much of the pixel is covered by strokes at `angle`, which cover `weight` of the paper.
fn strokes(pixel: vec2<f32>, angle: f32, weight: f32) -> f32 {
    let along = dot(pixel, vec2(cos(angle), -sin(angle))) / SPACING;
    let across = dot(pixel, vec2(sin(angle), cos(angle))) / SPACING;
    let wobbling = across + 0.9 * noise(vec2(along * 0.09, across * 0.25));
    let pressure = 0.55 + 0.9 * noise(vec2(along * 0.16, floor(wobbling) * 7.0));
    let off_centre = abs(fract(wobbling) - 0.5) * 2.0;
    return (1.0 - smoothstep(weight * pressure - 0.2, weight * pressure + 0.2, off_centre)) * saturate(weight * 7.0);
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let color = pow(saturate(textureLoad(picture, vec2<i32>(in.position.xy), 0).rgb), vec3(1.0 / 2.2));
    let pixel = in.position.xy / max(1.0, f32(textureDimensions(picture).y) / 720.0);
    let darkness = 1.0 - dot(color, vec3(0.3, 0.59, 0.11));
    let angle = 3.141593 * (floor(hue(color) * PENCILS + 0.25) + 1.5) / PENCILS;

    let tooth = noise(pixel * 0.7);
    let hatched = strokes(pixel, angle, darkness * 0.8);
    let crossed = strokes(pixel, angle + 1.1, (darkness - 0.55) * 1.3);
    let covered = max(max(hatched, crossed) * (0.7 + 0.3 * tooth), smoothstep(0.68, 0.85, darkness));
    let paper = mix(PAPER, color, 0.22) * (0.97 + 0.03 * tooth);
    return vec4(pow(mix(paper, mix(color * 0.8, GRAPHITE, 0.3), covered), vec3(2.2)), 1.0);
}
