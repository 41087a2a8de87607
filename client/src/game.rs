//! Puts the game together, and plays it in a window.

use std::num::NonZero;

use anyhow::{Result, ensure};
use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::gilrs::GilrsPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::winit::WinitSettings;
use holdover_shared::files::Logbook;

use crate::net::Session;
use crate::settings::Settings;
use crate::{
    audio, avatars, camera, effects, happenings, input, level, models, net, particles, records,
    render, spectator, state, targets, ui, viewmodel,
};

/// What the game uses of Bevy. Pipelined rendering would add a frame of input lag, and `audio`
/// opens the sound device only for a game in a window.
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

/// Everything that draws. It needs the settings.
pub(crate) fn presentation(app: &mut App) {
    app.add_plugins((state::plugin, render::plugin, happenings::plugin, camera::plugin))
        .add_plugins((level::plugin, targets::plugin, models::plugin, avatars::plugin))
        .add_plugins((viewmodel::plugin, effects::plugin, particles::plugin, ui::plugin))
        .add_plugins((spectator::plugin, records::plugin));
}

pub(crate) fn play(session: Session, settings: Settings, logbook: Logbook) -> Result<()> {
    #[cfg(target_os = "linux")]
    ensure!(
        ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|v| !v.is_empty())),
        "there is no display to open a window on: start Holdover from a desktop, or use `holdover screenshot`"
    );
    let window = Window {
        title: "Holdover".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let exit = App::new()
        .add_plugins(engine().set(WindowPlugin { primary_window: Some(window), ..default() }))
        // The match goes on while the window is in the background.
        .insert_resource(WinitSettings::continuous())
        .insert_resource(settings)
        .insert_resource(records::Kept(logbook))
        .insert_non_send(session)
        .add_plugins((presentation, net::plugin, input::plugin, audio::plugin))
        .run();
    ensure!(exit.is_success(), "the game ended for the reason above");
    Ok(())
}
