//! Holds the pointer while the game is played, and evens out what each system reports of it.

use bevy::input::InputSystems;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, RawHandleWrapper};
use wgpu::rwh::RawWindowHandle;

use super::Actions;
use crate::frame::{Focus, FrameStep};

/// How long after a refused grab it is tried again, in seconds. A window manager refuses one while it
/// still holds the pointer itself, as during Alt-Tab.
const RETRY_S: f32 = 0.25;

#[derive(Default, Resource)]
struct Grip {
    /// Seconds until the next try.
    wait: f32,
    /// The pointer has been moved to the middle, and the mouse has not moved since.
    warped: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Grip>()
        .add_systems(PreUpdate, count_motion.after(InputSystems))
        .add_systems(Update, hold.after(FrameStep::Input));
}

fn count_motion(
    window: Single<&RawHandleWrapper>,
    (mut motion, mut grip): (ResMut<AccumulatedMouseMotion>, ResMut<Grip>),
) {
    let after_warp = motion.delta != Vec2::ZERO && std::mem::take(&mut grip.warped);
    motion.delta *= match window.get_window_handle() {
        // X11 reports each movement twice while winit holds the pointer.
        RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_) => 0.5,
        // macOS adds the way to the middle to the next movement.
        RawWindowHandle::AppKit(_) if after_warp => 0.0,
        _ => 1.0,
    };
}

/// A pointer that is locked where it lies may be over another window, which then gets the clicks. So it
/// is centred in one frame, and locked in the next. Bevy undoes a grab that the system refuses.
fn hold(
    (focus, actions): (Res<Focus>, Res<Actions>),
    (time, mut grip): (Res<Time<Real>>, ResMut<Grip>),
    window: Single<(&mut Window, &mut CursorOptions, Option<&RawHandleWrapper>)>,
) {
    let (mut window, mut cursor, handle) = window.into_inner();
    grip.wait -= time.delta_secs();
    if actions.is_pointing || !matches!(*focus, Focus::Playing | Focus::Typing(_)) {
        if !cursor.visible {
            (cursor.visible, cursor.grab_mode) = (true, CursorGrabMode::None);
        }
    } else if cursor.visible {
        (cursor.visible, *grip) = (false, Grip { wait: 0.0, warped: true });
        // Wayland lets nobody move a free pointer, and locks it only over the window.
        if !handle.is_some_and(|own| matches!(own.get_window_handle(), RawWindowHandle::Wayland(_)))
        {
            let middle = window.size() / 2.0;
            window.set_cursor_position(Some(middle));
        }
    } else if cursor.grab_mode == CursorGrabMode::None && grip.wait <= 0.0 {
        (cursor.grab_mode, grip.wait) = (CursorGrabMode::Locked, RETRY_S);
    }
}
