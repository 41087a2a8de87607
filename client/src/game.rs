//! Puts the game together, and plays it in a window.

use std::num::NonZero;

use anyhow::{Result, ensure};
use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::gilrs::GilrsPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::tasks::block_on;
use bevy::winit::WinitSettings;
use holdover_shared::files::Logbook;
use wgpu::{Backends, Instance, InstanceDescriptor};

use crate::frame::{CurrentFrame, Focus, FrameStep, Notice};
use crate::input::Actions;
use crate::interface::menu::{Menu, Page};
use crate::interface::{display, hud, menu, rehearsal};
use crate::session::Connector;
use crate::session::{records, spectator};
use crate::settings::{Settings, Store};
use crate::{frame, input, render, scene, session, sound};

/// What the game uses of Bevy. Pipelined rendering would add a frame of input lag, and sound
/// devices and gamepads are opened only for a game in a window.
pub(crate) fn engine() -> PluginGroupBuilder {
    DefaultPlugins
        .set(LogPlugin {
            level: Level::WARN,
            filter: "wgpu=error,naga=error,winit=error".into(),
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<AudioPlugin>()
        .disable::<GilrsPlugin>()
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

/// Everything that draws. It needs the settings.
pub(crate) fn presentation(app: &mut App) {
    app.add_plugins((frame::plugin, render::plugin, scene::plugin, hud::plugin))
        .add_plugins((spectator::plugin, records::plugin));
    // These systems take microseconds each, which is less than waking another thread for them.
    // Those with much to do still share it out themselves.
    for schedule in
        [First.intern(), PreUpdate.intern(), Update.intern(), PostUpdate.intern(), Last.intern()]
    {
        app.edit_schedule(schedule, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }
}

/// Everything that a player works, but for the window. It needs a [`Connector`] and a [`Store`].
pub(crate) fn interaction(app: &mut App) {
    app.add_plugins((session::plugin, input::plugin, menu::plugin, rehearsal::plugin))
        .insert_resource(Focus::Menu)
        .add_systems(Update, keep_settings.after(FrameStep::Effects));
}

/// A slider is saved when it is let go.
fn keep_settings(
    settings: Res<Settings>,
    actions: Res<Actions>,
    mut store: ResMut<Store>,
    mut notice: ResMut<Notice>,
) {
    if let Some(fault) = store.fault.take() {
        notice.post(format!("The usual settings are in use, because of {}", fault.in_brief()));
    }
    match (!actions.dragging).then(|| store.save(&settings)) {
        Some(Ok(Some(aside))) => {
            notice.post(format!("Your faulty settings file is kept as {}", aside.display()))
        }
        Some(Err(error)) => notice.post(format!("The settings were not saved: {error:#}")),
        _ => {}
    }
}

/// With `joining`, it starts in the game that `connector` is on its way into. Otherwise at the title.
pub(crate) fn play(
    connector: Connector,
    first: CurrentFrame,
    joining: bool,
    (store, settings): (Store, Settings),
) -> Result<()> {
    #[cfg(target_os = "linux")]
    ensure!(
        ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|v| !v.is_empty())),
        "there is no display to open a window on: start Holdover from a desktop, or use `holdover screenshot`"
    );
    require_graphics_driver()?;
    let window = Window {
        title: "Holdover".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let mut menu = Menu::default();
    menu.open(if joining { Page::Joining(Box::default()) } else { Page::Home });
    let exit = App::new()
        .add_plugins(engine().set(WindowPlugin { primary_window: Some(window), ..default() }))
        // The match goes on while the window is in the background.
        .insert_resource(WinitSettings::continuous())
        .insert_resource(settings)
        .insert_resource(records::Kept(Logbook::in_folder(store.folder())))
        .insert_resource(store)
        .insert_resource(first)
        .insert_resource(menu)
        .insert_non_send(connector)
        .add_plugins((presentation, interaction, display::plugin, sound::plugin, GilrsPlugin))
        .run();
    ensure!(exit.is_success(), "the game ended for the reason above");
    Ok(())
}
