// The sky, the sun's disc, clouds and a ring of far hills, all from the direction of view.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import holdover::noise::noise

struct Sky {
    // Towards the sun, and the radius of its disc in radians.
    sun: vec4<f32>,
    horizon: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;

const ZENITH = vec3(0.075, 0.25, 0.72);
const LOW_SKY = vec3(0.33, 0.6, 1.05);
const SUNLIGHT = vec3(1.0, 0.72, 0.4);

fn cloud_density(at: vec2<f32>) -> f32 {
    return noise(at) * 0.58 + noise(at * 2.7 + 5.0) * 0.26 + noise(at * 7.3) * 0.11 + noise(at * 17.0) * 0.05;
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

    var color = mix(sky.horizon.rgb, LOW_SKY, smoothstep(0.0, 0.24, up));
    color = mix(color, ZENITH, smoothstep(0.08, 0.75, up));
    color += SUNLIGHT * 0.55 * exp(-from_sun * 3.2);

    // The sun always stands in a clearing, since clouds do not hide it from the flare.
    let overhead = ray.xz / (up + 0.16) * 1.25 + vec2(3.0, 11.0);
    let density = cloud_density(overhead) - 0.3 * (1.0 - smoothstep(0.1, 0.4, from_sun));
    let cover = smoothstep(0.6, 0.64, density) * smoothstep(0.03, 0.16, up);
    let lit = smoothstep(-0.05, 0.05, density - cloud_density(overhead + sky.sun.xz * 0.14));
    color = mix(color, mix(vec3(0.85, 0.88, 1.08), vec3(2.4, 2.1, 1.75), lit), cover * 0.9);

    color += SUNLIGHT * 24.0 * (1.0 - smoothstep(sky.sun.w - pixel, sky.sun.w, from_sun));

    let bearing = normalize(ray.xz + 1e-6);
    let far = 1.0 - smoothstep(-pixel, pixel, (ray.y - ridge(bearing, 3.1, 0.17)) * 2.0);
    color = mix(color, mix(sky.horizon.rgb, vec3(0.33, 0.45, 0.66), 0.35 + ray.y * 3.5), far);
    let near = 1.0 - smoothstep(-pixel, pixel, (ray.y - ridge(bearing, 5.3, 0.095)) * 2.0);
    color = mix(color, mix(sky.horizon.rgb, vec3(0.17, 0.28, 0.3), 0.6 + up * 3.0), near);
    return vec4(color, 1.0);
}
