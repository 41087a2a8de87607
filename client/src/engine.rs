//! What the game uses of Bevy, and how that is run.
//!
//! Bevy's plugins bring some 750 systems a frame, and most of a frame's time goes on finding that they have
//! nothing to do. The plugins depend on each other's resources, so they stay, and their idle systems go.

use anyhow::{Result, ensure};
use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::{SingleThreadedExecutor, SystemWithAccess};
use bevy::gilrs::GilrsPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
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
    "bevy_ui_render::ui_texture_slice_pipeline::",
    "bevy_ui_widgets::",
    // Nothing is drawn in 2D but the interface.
    "bevy_sprite::",
    "bevy_sprite_render::mesh2d::",
    "bevy_sprite_render::render::prepare",
    "bevy_sprite_render::render::queue",
    "bevy_sprite_render::sprite_mesh::",
    "bevy_sprite_render::tilemap_chunk::",
    // Effects that no camera has.
    "::atmosphere::",
    "::contrast_adaptive_sharpening::",
    "::decal::",
    "::deferred::",
    "::lightmap::",
    "::mip_generation::",
    "::oit::",
    "::skybox::",
    "::ssr::",
    "::taa::",
    "::volumetric_fog::",
    "bevy_post_process::",
    // Gizmos, but for plain lines.
    "bevy_gizmos::aabb::",
    "bevy_gizmos::frustum::",
    "bevy_gizmos::skinned_mesh_bounds::",
    "bevy_light::gizmos::",
];

/// Pipelined rendering would add a frame of input lag, and gamepads are opened only for a game in a window.
pub(crate) fn plugins() -> PluginGroupBuilder {
    let filter = "wgpu=error,naga=error,winit=error".into();
    DefaultPlugins
        .set(LogPlugin { level: Level::WARN, filter, ..default() })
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
        let mut meshes =
            app.sub_app_mut(RenderApp).world_mut().resource_mut::<MeshAllocatorSettings>();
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
