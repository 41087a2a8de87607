// A surface's material at a pixel. Bevy's own function asks at run time which textures there are, and a
// software renderer then reads them all. Here each is a switch of the shader.
#define_import_path holdover::paint
#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_bindings::mesh,
    mesh_view_bindings as bindings,
    pbr_bindings as own,
    pbr_functions::prepare_world_normal,
    pbr_types::{PbrInput, STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT, pbr_input_new},
}
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#import bevy_pbr::ssao_utils::ssao_multibounce
#endif

// Bevy finds even open ground this occluded, when it is seen at a slant.
const UNOCCLUDED = 0.8;

#ifdef STANDARD_MATERIAL_NORMAL_MAP
// A level's meshes have no tangents, so the texture's axes are found from how it lies on the screen.
fn bumped(in: VertexOutput, normal: vec3<f32>) -> vec3<f32> {
    let bump = textureSample(own::normal_map_texture, own::normal_map_sampler, in.uv).xyz * 2.0 - 1.0;
    let along_x = cross(dpdy(in.world_position.xyz), normal);
    let along_y = cross(normal, dpdx(in.world_position.xyz));
    let right = along_x * dpdx(in.uv.x) + along_y * dpdy(in.uv.x);
    let down = along_x * dpdx(in.uv.y) + along_y * dpdy(in.uv.y);
    let handedness = sign(dot(dpdx(in.world_position.xyz), along_x));
    let tilt = right * bump.x / max(length(right), 1e-20) - down * bump.y / max(length(down), 1e-20);
    return normalize(tilt * handedness + normal * max(bump.z, 0.05));
}
#endif

fn surface_at(in: VertexOutput, is_front: bool) -> PbrInput {
    var surface = pbr_input_new();
    surface.material = own::material;
    surface.flags = mesh[in.instance_index].flags;
    surface.frag_coord = in.position;
    surface.world_position = in.world_position;
    surface.V = normalize(bindings::view.world_position - in.world_position.xyz);
    let two_sided = (own::material.flags & STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    surface.world_normal = prepare_world_normal(in.world_normal, two_sided, is_front);
    surface.N = normalize(surface.world_normal);
#ifdef VERTEX_COLORS
    surface.material.base_color *= in.color;
#endif

#ifdef VERTEX_UVS_A
#ifdef STANDARD_MATERIAL_NORMAL_MAP
    surface.N = bumped(in, surface.N);
#endif
#ifdef COLOR_MAP
    surface.material.base_color *= textureSample(own::base_color_texture, own::base_color_sampler, in.uv);
#endif
#ifdef GLOW_MAP
    surface.material.emissive *= vec4(textureSample(own::emissive_texture, own::emissive_sampler, in.uv).rgb, 1.0);
#endif
#ifdef ROUGHNESS_MAP
    let finish = textureSample(own::metallic_roughness_texture, own::metallic_roughness_sampler, in.uv);
    surface.material.perceptual_roughness *= finish.g;
    surface.material.metallic *= finish.b;
#endif
#ifdef OCCLUSION_MAP
    surface.diffuse_occlusion *= textureSample(own::occlusion_texture, own::occlusion_sampler, in.uv).r;
#endif
#endif

#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    let open = textureLoad(bindings::screen_space_ambient_occlusion_texture, vec2<i32>(in.position.xy), 0).r;
    let diffuse = saturate(min(surface.diffuse_occlusion, ssao_multibounce(open, surface.material.base_color.rgb)) / UNOCCLUDED);
    surface.diffuse_occlusion = diffuse * sqrt(diffuse);
    surface.specular_occlusion = open;
#endif
    return surface;
}
