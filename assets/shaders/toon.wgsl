// Cel shading: sunlight passes through a ramp, and the sky's light is added as it is.
#define_import_path holdover::toon
#import bevy_pbr::{
    mesh_view_bindings as bindings,
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    pbr_types::PbrInput,
    shadows::fetch_directional_shadow,
}

// A lit band is as bright as matt paint at this cosine to the sun, over pi.
const SUN_SHARE = 0.8 / 3.141593;

fn skylight(normal: vec3<f32>) -> vec3<f32> {
#ifdef ENVIRONMENT_MAP
    // Cube maps are left-handed.
    let at = vec3(normal.xy, -normal.z);
#ifdef MULTIPLE_LIGHT_PROBES_IN_ARRAY
    let index = max(bindings::light_probes.view_cubemap_index, 0);
    let light = textureSampleLevel(bindings::diffuse_environment_maps[index], bindings::environment_map_sampler, at, 0.0);
#else
    let light = textureSampleLevel(bindings::diffuse_environment_map, bindings::environment_map_sampler, at, 0.0);
#endif
    return light.rgb * bindings::light_probes.intensity_for_view;
#else
    return vec3(0.0);
#endif
}

// The tone mapper takes away a sheen that PBR adds to everything. Without one, dark paint turns garish.
fn sheen(light: vec3<f32>) -> f32 {
    let least = min(min(light.r, min(light.g, light.b)), 0.04);
    return 0.4 * sqrt(least) - least;
}

// `fade` runs from 0, where shadows are whole, to 1, where they are gone.
fn toon_lighting(surface: PbrInput, depth: f32, fade: f32, ramp: texture_2d<f32>, smoothly: sampler) -> vec4<f32> {
    let sun = &bindings::lights.directional_lights[0];
    let facing = saturate(dot(surface.N, (*sun).direction_to_light));
    var open = 1.0;
    // All pixels must take the same branch here: lavapipe picks the wrong split otherwise.
    if ((*sun).flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        open = fetch_directional_shadow(0u, surface.world_position, surface.world_normal, -depth, surface.frag_coord.xy);
    }
    // Cubed, the ramp's first step falls in the middle of the shadow's soft edge.
    let shaded = textureSampleLevel(ramp, smoothly, vec2(min(facing, open * open * open), 0.5), 0.0).rgb;
    let unshaded = textureSampleLevel(ramp, smoothly, vec2(facing, 0.5), 0.0).rgb;
    let sunlight = (*sun).color.rgb * SUN_SHARE * mix(shaded, unshaded, fade);
    let sky = skylight(surface.N);
    let occlusion = surface.diffuse_occlusion;
    var light = surface.material.base_color.rgb * (sunlight * mix(vec3(1.0), occlusion, 0.4) + sky * occlusion);

    // Smooth things get a highlight with a hard edge, and a rim of the sky's light.
    let gloss = saturate(1.6 - 2.0 * surface.material.perceptual_roughness);
    let highlight = smoothstep(0.975, 0.985, dot(surface.N, normalize((*sun).direction_to_light + surface.V)));
    let rim = smoothstep(0.7, 0.76, 1.0 - abs(dot(surface.N, surface.V)));
    light += gloss * (sunlight * highlight * 0.3 + sky * rim * (0.12 + surface.material.base_color.rgb));
    light = light * bindings::view.exposure + surface.material.emissive.rgb;
    return vec4(light + sheen(light), surface.material.base_color.a);
}
