//! Runs the session once a frame, between input and drawing.

mod session;
mod transport;

use bevy::prelude::*;
use holdover_shared::protocol::{Request, Said};
use holdover_shared::replica::Intent;

pub(crate) use self::session::Session;
use crate::settings::Settings;
use crate::state::{Download, Focus, Frame, Seen};

/// What the player did in this frame.
#[derive(Default, Resource)]
pub(crate) struct Outgoing {
    pub(crate) intent: Intent,
    pub(crate) chat: Option<Said>,
    pub(crate) request: Option<Request>,
}

/// Needs a [`Session`] as a non-send resource.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Outgoing>().add_systems(Update, exchange.in_set(Frame::Net));
}

fn exchange(
    mut commands: Commands,
    mut session: NonSendMut<Session>,
    (mut outgoing, mut download, mut focus): (ResMut<Outgoing>, ResMut<Download>, ResMut<Focus>),
    mut seen: Option<ResMut<Seen>>,
    settings: Res<Settings>,
) {
    seen.iter_mut().for_each(|seen| seen.forget());
    if matches!(*focus, Focus::Disconnected(_)) {
        return;
    }
    let Outgoing { intent, chat, request } = std::mem::take(&mut *outgoing);
    if let Some(line) = chat {
        session.say(&line);
    }
    if let Some(request) = request {
        session.ask(request);
    }
    session.audit(settings.debug.hitboxes);
    match (session.frame(&intent), seen) {
        (Ok(Some(next)), Some(mut seen)) => *seen = next,
        (Ok(Some(first)), None) => commands.insert_resource(first),
        (Ok(None), _) => {}
        (Err(goodbye), _) => {
            warn!("disconnected: {goodbye}");
            *focus = Focus::Disconnected(goodbye);
        }
    }
    download.0 = session.download_progress();
}
