//! Runs the session once a frame, between input and drawing.

mod session;
mod transport;

use bevy::prelude::*;
use holdover_shared::replica::Intent;

pub(crate) use self::session::Session;
use crate::settings::Settings;
use crate::state::{Focus, Frame, Seen};

/// What the player did in this frame.
#[derive(Default, Resource)]
pub(crate) struct Outgoing {
    pub(crate) intent: Intent,
    pub(crate) chat: Option<String>,
}

/// Needs a [`Session`] as a non-send resource.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Outgoing>().add_systems(Update, exchange.in_set(Frame::Net));
}

fn exchange(
    mut session: NonSendMut<Session>,
    mut outgoing: ResMut<Outgoing>,
    mut seen: ResMut<Seen>,
    mut focus: ResMut<Focus>,
    settings: Res<Settings>,
) {
    seen.events.clear();
    if matches!(*focus, Focus::Disconnected(_)) {
        return;
    }
    let Outgoing { intent, chat } = std::mem::take(&mut *outgoing);
    if let Some(line) = chat {
        session.say(&line);
    }
    session.audit(settings.debug.hitboxes);
    match session.frame(&intent) {
        Ok(next) => *seen = next,
        Err(goodbye) => {
            warn!("disconnected: {goodbye}");
            *focus = Focus::Disconnected(goodbye);
        }
    }
}
