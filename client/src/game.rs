//! Puts the game together, and plays it in a window.

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy::gilrs::GilrsPlugin;
use bevy::prelude::*;
use bevy::window::ExitSystems;
use bevy::winit::WinitSettings;
use holdover_shared::files::Logbook;

use crate::frame::{CurrentFrame, Focus, Notice};
use crate::input::Actions;
use crate::interface::menu::{Menu, Page};
use crate::interface::{display, hud, menu, pace, rehearsal, timeline};
use crate::session::{Connector, records};
use crate::settings::{Settings, Store};
use crate::{engine, frame, input, render, scene, session, sound};

/// Everything that draws. It needs the settings.
pub(crate) fn presentation(app: &mut App) {
    app.add_plugins((frame::plugin, render::plugin, scene::plugin, hud::plugin))
        .add_plugins(records::plugin);
}

/// Everything that a player works, but for the window. It needs a [`Connector`] and a [`Store`].
pub(crate) fn interaction(app: &mut App) {
    app.add_plugins((
        session::plugin,
        input::plugin,
        timeline::plugin,
        menu::plugin,
        rehearsal::plugin,
    ))
    .insert_resource(Focus::Menu)
    .add_systems(Last, keep_settings.after(ExitSystems));
}

/// A slider is saved when it is let go. A save that failed gets a last try on the way out.
fn keep_settings(
    (settings, actions, time): (Res<Settings>, Res<Actions>, Res<Time<Real>>),
    (mut store, mut notice): (ResMut<Store>, ResMut<Notice>),
    exits: MessageReader<AppExit>,
) {
    if let Some(fault) = store.fault.take() {
        notice.post(format!("The usual settings are in use, because of {}", fault.in_brief()));
    }
    let now = if exits.is_empty() { time.elapsed() } else { Duration::MAX };
    if !actions.dragging || !exits.is_empty() {
        store.keep(&settings, now).into_iter().for_each(|news| notice.post(news));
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
    engine::require_graphics_driver()?;
    let window = Window {
        title: "Holdover".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let mut menu = Menu::default();
    menu.open(if joining { Page::Joining(Box::default()) } else { Page::Home });
    let exit = App::new()
        .add_plugins(
            engine::plugins().set(WindowPlugin { primary_window: Some(window), ..default() }),
        )
        // The match goes on while the window is in the background.
        .insert_resource(WinitSettings::continuous())
        .insert_resource(settings)
        .insert_resource(records::Kept(Logbook::in_folder(store.folder())))
        .insert_resource(scene::Lightmaps::in_folder(store.folder()))
        .insert_resource(store)
        .insert_resource(first)
        .insert_resource(menu)
        .insert_non_send(connector)
        .add_plugins((presentation, interaction, display::plugin, pace::plugin))
        .add_plugins((sound::plugin, GilrsPlugin))
        .run();
    ensure!(exit.is_success(), "the game ended for the reason above");
    Ok(())
}
