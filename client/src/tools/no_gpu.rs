//! A graphics card that draws nothing, and a count of what it is asked to draw.
//!
//! wgpu checks and records everything as usual, so a frame on it costs all but the driver's share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use bevy::log::{tracing, tracing_subscriber};
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use log::{Level, LevelFilter, Log, Metadata, Record};
use wgpu::{Backends, DeviceDescriptor, Features, Instance, InstanceDescriptor, Limits};

/// Bevy's own set-up switches this back end off. It has the features and limits of a desktop's card.
pub(super) fn renderer() -> Result<RenderCreation> {
    // Bevy's logger would take the place that `count` needs.
    let errors = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::ERROR)
        .with_writer(std::io::stderr);
    _ = tracing::subscriber::set_global_default(errors.finish());
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (Backends::NOOP, true);
    descriptor.flags = WgpuSettings::default().instance_flags;
    let instance = Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    // With the last, it would be asked what each format can do, and it knows of nothing.
    let unusual = Features::all_experimental_mask()
        | Features::MAPPABLE_PRIMARY_BUFFERS
        | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let required_limits = Limits {
        max_bind_groups: 8,
        max_binding_array_elements_per_shader_stage: 500_000,
        max_binding_array_sampler_elements_per_shader_stage: 500_000,
        max_immediate_size: 256,
        max_sampled_textures_per_shader_stage: 500_000,
        max_samplers_per_shader_stage: 500_000,
        max_storage_buffers_per_shader_stage: 500_000,
        max_storage_textures_per_shader_stage: 500_000,
        ..Limits::default()
    };
    let required_features = adapter.features() - unusual;
    let wanted = DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&wanted))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

/// The draw calls and the passes, render and compute, that wgpu records during `work`. It reads wgpu's
/// trace, so it takes the place of the process's logger.
pub(super) fn count(work: impl FnOnce() -> Result<()>) -> Result<[usize; 2]> {
    static TALLY: Tally = Tally([const { AtomicUsize::new(0) }; 2]);
    log::set_logger(&TALLY).map_err(anyhow::Error::msg)?;
    log::set_max_level(LevelFilter::Trace);
    let outcome = work();
    log::set_max_level(LevelFilter::Off);
    outcome.map(|()| TALLY.0.each_ref().map(|count| count.load(Ordering::Relaxed)))
}

struct Tally([AtomicUsize; 2]);

impl Log for Tally {
    fn enabled(&self, line: &Metadata) -> bool {
        line.level() == Level::Trace && line.target().starts_with("wgpu_core::command")
    }

    fn log(&self, line: &Record) {
        const STARTS: [&[&str]; 2] =
            [&["RenderPass::draw", "RenderPass::multi_draw"], &["Begin encoding"]];
        if self.enabled(line.metadata()) {
            let text = line.args().to_string();
            for (count, starts) in self.0.iter().zip(STARTS) {
                let counts = starts.iter().any(|start| text.starts_with(start));
                count.fetch_add(counts.into(), Ordering::Relaxed);
            }
        }
    }

    fn flush(&self) {}
}
