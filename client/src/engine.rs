//! What the game uses of Bevy, and how that is run.
//!
//! Bevy's plugins bring some 750 systems a frame, and most of a frame's time goes on finding that they have
//! nothing to do. The plugins depend on each other's resources, so they stay, and their idle systems go.

use anyhow::{Result, ensure};
use bevy::app::PluginGroupBuilder;
use bevy::ecs::message::{MessageRegistry, ShouldUpdateMessages};
use bevy::ecs::schedule::{SingleThreadedExecutor, SystemWithAccess};
use bevy::gilrs::GilrsPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::{RenderApp, RenderStartup, init_gpu_resource};
use bevy::tasks::block_on;
use bevy::transform::systems::StaticTransformOptimizations;
use wgpu::{Backends, Instance, InstanceDescriptor};

/// The most that one buffer of meshes holds. Growing a larger one, as grass is sown, would stall a frame.
const SLAB_BYTES: u64 = 8 << 20;

/// A system with one of these in its name is never run. **To use one of these features, take its line out.**
const UNUSED: &[&str] = &[
    // Bones are posed by hand, and no glTF scene is spawned.
    "bevy_animation::",
    "bevy_world_serialization::",
    "Assets<bevy_gltf::",
    "::morph::",
    // Play has a clock of its own.
    "run_fixed_main_schedule",
    "::delayed_commands::",
    // The sun is the only lamp, and the sky's picture is made by hand.
    "_point_light_",
    "_spot_light_",
    "::light_probe::generate::",
    "IrradianceVolume",
    // The menus find their own rows, and take their own text.
    "bevy_input_focus::",
    "bevy_picking::",
    "bevy_text::editing::",
    "bevy_ui::accessibility::",
    "bevy_ui::focus::",
    "bevy_ui::picking_backend::",
    "bevy_ui::widget::text_input",
    "bevy_ui::widget::viewport::",
    "bevy_ui_render::box_shadow::",
    "bevy_ui_render::debug_overlay::",
    "bevy_ui_render::extract_text_decorations",
    "bevy_ui_render::extract_text_shadows",
    "bevy_ui_render::extract_viewport_nodes",
    "bevy_ui_render::text::",
    "bevy_ui_render::ui_texture_slice_pipeline::",
    "bevy_ui_widgets::",
    // Nothing is drawn in 2D but the interface.
    "bevy_sprite::",
    "bevy_sprite_render::",
    // Effects that no camera has.
    "::atmosphere::",
    "::background_motion_vectors::",
    "::contrast_adaptive_sharpening::",
    "::decal::",
    "::deferred::",
    "::gpu_readback::",
    "::lightmap::",
    "::mip_generation::",
    "::oit::",
    "::skybox::",
    "::ssr::",
    "::taa::",
    "::volumetric_fog::",
    "_wireframe_",
    "bevy_post_process::",
    "OcclusionCulling",
    "ScatteringMedium",
    "check_visibility_ranges",
    "update_mesh_previous_global_transforms",
    // Gizmos, but for plain lines.
    "bevy_gizmos::aabb::",
    "bevy_gizmos::frustum::",
    "bevy_gizmos::global::",
    "bevy_gizmos_render::pipeline_2d::",
    "bevy_gizmos_render::retained::",
    "::transform_gizmo",
    "bevy_gizmos::skinned_mesh_bounds::",
    "bevy_light::gizmos::",
];

/// Pipelined rendering would add a frame of input lag, and gamepads are opened only for a game in a window.
pub(crate) fn plugins() -> PluginGroupBuilder {
    let filter = "wgpu=error,naga=error,winit=error".into();
    DefaultPlugins
        .set(LogPlugin { level: Level::WARN, filter, ..default() })
        .set(PbrPlugin { use_gpu_instance_buffer_builder: false, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<GilrsPlugin>()
        .add(Trim)
}

/// Bevy would panic without one.
pub(crate) fn require_graphics_driver() -> Result<()> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    ensure!(
        !block_on(instance.enumerate_adapters(Backends::all())).is_empty(),
        "no graphics driver was found: install one for Vulkan, Metal or DirectX 12, such as Debian's mesa-vulkan-drivers"
    );
    Ok(())
}

struct Trim;

impl Plugin for Trim {
    fn build(&self, app: &mut App) {
        // Nearly all that has a parent moves in every frame.
        app.insert_resource(StaticTransformOptimizations::Disabled);
        // Otherwise old messages are dropped only after a fixed step, and there are none.
        app.world_mut().resource_mut::<MessageRegistry>().should_update =
            ShouldUpdateMessages::Always;
        let renderer = app.sub_app_mut(RenderApp);
        let after_detection = init_gpu_resource::<GpuPreprocessingSupport>;
        renderer.add_systems(RenderStartup, batch_on_the_processor.after(after_detection));
        batch_on_the_processor(renderer.world_mut());
        let mut meshes = renderer.world_mut().resource_mut::<MeshAllocatorSettings>();
        (meshes.max_slab_size, meshes.large_threshold) = (SLAB_BYTES, SLAB_BYTES);
    }

    /// By now every plugin has added its systems.
    fn cleanup(&self, app: &mut App) {
        for world in app.sub_apps_mut().iter_mut().map(SubApp::world_mut) {
            for (label, schedule) in world.resource_mut::<Schedules>().iter_mut() {
                // A system takes microseconds, which is less than waking another thread for it. Those
                // with much to do still share it out themselves.
                schedule.set_executor(SingleThreadedExecutor::new());
                if !format!("{label:?}").contains("Startup") {
                    silence_the_unused(schedule);
                }
            }
        }
    }
}

/// Having the graphics card cull and batch pays with thousands of meshes. With a few hundred, setting that
/// up for each view takes a third of the frame.
fn batch_on_the_processor(renderer: &mut World) {
    renderer.insert_resource(GpuPreprocessingSupport {
        max_supported_mode: GpuPreprocessingMode::None,
    });
}

/// Each is swapped for one that does nothing, which keeps the order of the rest.
fn silence_the_unused(schedule: &mut Schedule) {
    let systems = &mut schedule.graph_mut().systems;
    let is_unused = |name: &str| UNUSED.iter().any(|part| name.contains(part));
    let unused =
        systems.iter().filter(|(_, system, _)| is_unused(&system.name())).map(|(key, ..)| key);
    for key in Vec::from_iter(unused) {
        *systems.get_mut(key).expect("it was listed") =
            SystemWithAccess::new(Box::new(IntoSystem::into_system(|| {})));
        systems.get_conditions_mut(key).into_iter().for_each(Vec::clear);
    }
}
