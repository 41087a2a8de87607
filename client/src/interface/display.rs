//! The window: its title, icon, mode and monitor, the size at which the world is drawn, and pictures of it.

use std::time::SystemTime;

use bevy::camera::RenderTarget;
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{PresentMode, WindowCreated, WindowMode};
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

use crate::frame::{FrameStep, Notice};
use crate::input::Actions;
use crate::interface::hud::block::screen;
use crate::interface::menu::{Menu, Monitors, NAME};
use crate::scene::camera::Eye;
use crate::settings::{Action, Settings, Store};

/// The camera that shows a smaller picture of the world under the interface, and that picture's node.
#[derive(Component)]
struct Enlarger;

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().spawn((
        Enlarger,
        Camera2d,
        Msaa::Off,
        Camera { order: 1, is_active: false, ..default() },
    ));
    app.world_mut().spawn((Enlarger, screen(), GlobalZIndex(-1)));
    app.add_systems(Update, (dress, scale, photograph).after(FrameStep::Effects))
        .add_systems(Update, give_icon.run_if(on_message::<WindowCreated>));
}

fn give_icon(_on_the_main_thread: NonSendMarker) -> Result {
    let picture = image::load_from_memory(include_bytes!("../../../assets/icon.png"))?;
    let icon = Icon::from_rgba(picture.to_rgba8().into_raw(), picture.width(), picture.height())?;
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone())));
    });
    Ok(())
}

fn dress(
    (settings, menu): (Res<Settings>, Res<Menu>),
    (window, monitors): (Single<&mut Window>, Monitors),
    (mut placed_on, mut page): (Local<Option<Entity>>, Local<&'static str>),
) {
    if std::mem::replace(&mut *page, menu.title) == menu.title
        && !settings.is_changed()
        && !monitors.is_new()
    {
        return;
    }
    let mut window = window.into_inner();
    let monitor = settings.window.monitor.checked_sub(1);
    let monitor = monitor.and_then(|index| Some(monitors.list().get(usize::from(index))?.0));
    let selection = monitor.map_or(MonitorSelection::Current, MonitorSelection::Entity);
    if std::mem::replace(&mut *placed_on, monitor) != monitor && monitor.is_some() {
        window.position.center(selection);
    }
    let title = if matches!(menu.title, "" | NAME) {
        "Holdover".into()
    } else {
        format!("Holdover: {}", menu.title)
    };
    let present_mode =
        if settings.window.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    let mode = if settings.window.fullscreen {
        WindowMode::BorderlessFullscreen(selection)
    } else {
        WindowMode::Windowed
    };
    if (&window.title, window.present_mode, window.mode) != (&title, present_mode, mode) {
        (window.title, window.present_mode, window.mode) = (title, present_mode, mode);
    }
}

fn scale(
    mut commands: Commands,
    (settings, window): (Res<Settings>, Single<&Window>),
    eye: Single<Entity, With<Eye>>,
    mut enlarger: Single<(Entity, &mut Camera), With<Enlarger>>,
    node: Single<Entity, (With<Enlarger>, With<Node>)>,
    mut images: ResMut<Assets<Image>>,
    mut drawn_at: Local<Option<UVec2>>,
) {
    let share = settings.window.render_scale / 100.0;
    let size = (share < 1.0)
        .then(|| (window.physical_size().as_vec2() * share).as_uvec2().max(UVec2::splat(16)));
    if std::mem::replace(&mut *drawn_at, size) == size {
        return;
    }
    enlarger.1.is_active = size.is_some();
    let (interface, other) = if size.is_some() { (enlarger.0, *eye) } else { (*eye, enlarger.0) };
    commands.entity(other).remove::<IsDefaultUiCamera>();
    commands.entity(interface).insert(IsDefaultUiCamera);
    match size.map(|size| {
        images.add(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None))
    }) {
        Some(picture) => {
            commands.entity(*eye).insert(RenderTarget::from(picture.clone()));
            commands
                .entity(*node)
                .insert(ImageNode::new(picture).with_mode(NodeImageMode::Stretch));
        }
        None => {
            commands.entity(*eye).insert(RenderTarget::default());
            commands.entity(*node).remove::<ImageNode>();
        }
    }
    // A camera measures its target again only when something about it is seen to change.
    commands.entity(*eye).entry::<Projection>().and_modify(|mut lens| lens.set_changed());
}

fn photograph(mut commands: Commands, actions: Res<Actions>, store: Res<Store>) {
    if !actions.pressed(Action::Screenshot) {
        return;
    }
    let stamp = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "-");
    let folder = store.folder().join("screenshots");
    let save = move |taken: On<ScreenshotCaptured>, mut notice: ResMut<Notice>| {
        let path = folder.join(format!("{stamp}.png"));
        let attempt = || -> anyhow::Result<()> {
            std::fs::create_dir_all(&folder)?;
            Ok(taken.image.clone().try_into_dynamic()?.to_rgb8().save(&path)?)
        };
        notice.post(match attempt() {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot save {}: {error}", path.display()),
        });
    };
    commands.spawn(Screenshot::primary_window()).observe(save);
}
