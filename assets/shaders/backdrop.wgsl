// Copies the world's picture. The stencil test keeps it off the weapon's pixels.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

@group(0) @binding(0) var world: texture_2d<f32>;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    return textureLoad(world, vec2<i32>(in.position.xy), 0);
}
