// Cel shading: sunlight passes through a ramp, and the light of the sky and the lamps is added as it is.
#define_import_path holdover::toon
#import bevy_pbr::{
    mesh_view_bindings as bindings,
    pbr_types::PbrInput,
    shadow_sampling::sample_shadow_map_castano_thirteen,
}

// A lit band is as bright as matt paint at this cosine to the sun, over pi.
const SUN_SHARE = 0.8 / 3.141593;

// The tone mapper takes away a sheen that PBR adds to everything. Without one, dark paint turns garish.
fn sheen(light: vec3<f32>) -> f32 {
    let least = clamp(min(light.r, min(light.g, light.b)), 0.0, 0.04);
    return 0.4 * sqrt(least) - least;
}

// Where a point lies in a split's shadow map, from -1 to 1, and its depth there.
fn in_split(split: u32, at: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let sun = &bindings::lights.directional_lights[0];
    let lift = normal * (*sun).shadow_normal_bias * (*sun).cascades[split].texel_size;
    return ((*sun).cascades[split].clip_from_world * vec4(at + lift + (*sun).direction_to_light * (*sun).shadow_depth_bias, 1.0)).xyz;
}

// How much of the sun a point sees. It is Bevy's look-up and filter, arranged so that every table is read
// at a constant index, and so that only pixels on a seam go round the loop twice.
fn sunlit(at: vec3<f32>, normal: vec3<f32>, depth: f32) -> f32 {
    let sun = &bindings::lights.directional_lights[0];
    let ends = vec3((*sun).cascades[0].far_bound, (*sun).cascades[1].far_bound, (*sun).cascades[2].far_bound);
    let overlaps = ends * (*sun).cascades_overlap_proportion;
    // 1.25 is a quarter of the way from the second split to the third.
    let place = dot(saturate((depth - ends + overlaps) / overlaps), vec3(1.0));
    let spots = mat4x3(in_split(0u, at, normal), in_split(1u, at, normal), in_split(2u, at, normal), in_split(3u, at, normal));
    var open = 0.0;
    var split = floor(place);
    loop {
        let spot = spots * vec4<f32>(vec4(split) == vec4(0.0, 1.0, 2.0, 3.0));
        let seen = sample_shadow_map_castano_thirteen(spot.xy * vec2(0.5, -0.5) + 0.5, spot.z, i32(split));
        let inside = all(abs(spot - vec3(0.0, 0.0, 0.5)) <= vec3(1.0, 1.0, 0.5));
        open += select(1.0, seen, inside) * (1.0 - abs(place - split));
        continuing {
            split += 1.0;
            break if split - place >= 1.0;
        }
    }
    return open;
}

// `fade` runs from 0, where shadows are whole, to 1, where they are gone.
fn toon_lighting(surface: PbrInput, ambient: vec4<f32>, depth: f32, fade: f32, ramp: texture_2d<f32>, smoothly: sampler) -> vec4<f32> {
    let sun = &bindings::lights.directional_lights[0];
    let facing = saturate(dot(surface.N, (*sun).direction_to_light));
#ifdef SHADOWS
    let open = sunlit(surface.world_position.xyz, surface.world_normal, depth);
#else
    let open = 1.0;
#endif
    // Cubed, the ramp's first step falls in the middle of the shadow's soft edge.
    let shaded = textureSampleLevel(ramp, smoothly, vec2(min(facing, open * open * open), 0.5), 0.0).rgb;
    let unshaded = textureSampleLevel(ramp, smoothly, vec2(facing, 0.5), 0.0).rgb;
    let sunlight = (*sun).color.rgb * SUN_SHARE * mix(shaded, unshaded * ambient.a, fade);
    let sky = ambient.rgb / bindings::view.exposure;
    let occlusion = surface.diffuse_occlusion;
    var light = surface.material.base_color.rgb * (sunlight * mix(vec3(1.0), occlusion, 0.4) + sky * occlusion);

    // Smooth things get a highlight with a hard edge, and a rim of the sky's light.
    let gloss = saturate(1.6 - 2.0 * surface.material.perceptual_roughness);
    let highlight = smoothstep(0.975, 0.985, dot(surface.N, normalize((*sun).direction_to_light + surface.V * 0.999)));
    let rim = smoothstep(0.7, 0.76, 1.0 - abs(dot(surface.N, surface.V)));
    light += gloss * (sunlight * highlight * 0.3 + sky * rim * (0.12 + surface.material.base_color.rgb));
    light = light * bindings::view.exposure + surface.material.emissive.rgb;
    return vec4(light + sheen(light), surface.material.base_color.a);
}
