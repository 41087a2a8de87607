// The air's scattered light, the sun's disc, clouds and far mountains, all from the direction of view.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import holdover::noise::noise

struct Sky {
    // Towards the sun, and the radius of its disc in radians.
    sun: vec4<f32>,
    sunlight: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;
// Across, the angle from the sun's bearing; down, the square root of the sine of the elevation.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var scattered: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var scattered_sampler: sampler;

fn air(bearing: vec2<f32>, up: f32) -> vec3<f32> {
    let from_sun = acos(clamp(dot(bearing, normalize(sky.sun.xz + 1e-6)), -1.0, 1.0)) / 3.141593;
    return textureSampleLevel(scattered, scattered_sampler, vec2(from_sun, sqrt(up)), 0.0).rgb;
}

fn cloud_density(at: vec2<f32>) -> f32 {
    return noise(at) * 0.62 + noise(at * 2.7 + 5.0) * 0.25 + noise(at * 7.3) * 0.1 + noise(at * 17.0) * 0.03;
}

// The height of a range of hills all round the horizon, as the sine of an angle.
fn ridge(bearing: vec2<f32>, peaks: f32, height: f32) -> f32 {
    let at = bearing * peaks + peaks * 9.0;
    return height * (noise(at) * 0.72 + noise(at * 3.1) * 0.21 + noise(at * 11.0) * 0.07);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let ray = normalize(in.world_position.xyz - view.world_position);
    let pixel = length(fwidth(ray));
    let up = max(ray.y, 0.0);
    let from_sun = distance(ray, sky.sun.xyz);

    let bearing = normalize(ray.xz + 1e-6);
    let horizon = air(bearing, 0.0);
    let zenith = air(bearing, 1.0);
    var color = air(bearing, up);

    // The sun always stands in a clearing, since clouds do not hide it from the flare.
    let overhead = ray.xz / (up + 0.16) * 1.25 + vec2(3.0, 11.0);
    let density = cloud_density(overhead) - 0.3 * (1.0 - smoothstep(0.1, 0.4, from_sun));
    let cover = smoothstep(0.62, 0.626, density) * smoothstep(0.03, 0.16, up);
    let lit = smoothstep(-0.025, -0.015, density - cloud_density(overhead + sky.sun.xz * 0.14));
    let cloud = zenith * 0.6 + horizon * 0.2 + sky.sunlight.rgb * mix(0.42, 0.95, lit);
    color = mix(color, cloud, cover * 0.92);

    color += sky.sunlight.rgb * 24.0 * (1.0 - smoothstep(sky.sun.w - pixel, sky.sun.w, from_sun));

    let far = 1.0 - smoothstep(-pixel, pixel, (ray.y - ridge(bearing, 3.1, 0.17)) * 2.0);
    color = mix(color, mix(horizon, zenith * 0.75 + horizon * 0.2, 0.35 + up * 3.0), far);
    let near = 1.0 - smoothstep(-pixel, pixel, (ray.y - ridge(bearing, 5.3, 0.095)) * 2.0);
    color = mix(color, mix(horizon, zenith * 0.45 + horizon * 0.15, 0.55 + up * 3.0), near);
    return vec4(color, 1.0);
}
