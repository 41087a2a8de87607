// Writes each surface's normal, with an alpha of zero on foliage, where ink would only be noise.
#import bevy_pbr::{
    pbr_bindings::material,
    pbr_functions::prepare_world_normal,
    pbr_prepass_functions::prepass_alpha_discard,
    pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT,
    prepass_io,
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: prepass_io::VertexOutput, @builtin(front_facing) is_front: bool) -> prepass_io::FragmentOutput {
    prepass_alpha_discard(in);
    var out: prepass_io::FragmentOutput;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
#ifdef NORMAL_PREPASS
    let two_sided = (material.flags & STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    out.normal = vec4(normalize(prepare_world_normal(in.world_normal, two_sided, is_front)) * 0.5 + 0.5, 1.0);
#ifdef MAY_DISCARD
    out.normal.a = 0.0;
#endif
#ifdef GRASS_BLADES
    out.normal.a = 0.0;
#endif
#endif
    return out;
}
#else
@fragment
fn fragment(in: prepass_io::VertexOutput) {
    prepass_alpha_discard(in);
}
#endif
