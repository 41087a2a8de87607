//! Runs the session once a frame, between input and drawing.

mod transport;

mod director;

mod seat;

mod failure;

mod connector;

pub(crate) mod records;

use std::time::Duration;

use bevy::prelude::*;
use holdover_shared::protocol::{Request, Said};
use holdover_shared::replica::{Intent, Usable};

pub(crate) use self::connector::{Connector, Plan};
pub(crate) use self::failure::{Failure, Remedy};
pub(crate) use self::seat::Session;
use crate::frame::{Connection, CurrentFrame, Focus, FrameStep, Wait};
use crate::settings::Settings;

/// A server that has sent nothing for this long is worth a warning.
const SILENCE: Duration = Duration::from_millis(700);

/// What the player did in this frame.
#[derive(Default, Resource)]
pub(crate) struct Outgoing {
    pub(crate) intent: Intent,
    pub(crate) chat: Option<Said>,
    pub(crate) request: Option<Request>,
    pub(crate) used: Option<Usable>,
}

/// Needs a [`Connector`] as a non-send resource, and a first [`CurrentFrame`].
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Outgoing>().add_systems(Update, exchange.in_set(FrameStep::Net));
}

fn exchange(
    mut connector: NonSendMut<Connector>,
    (mut outgoing, mut frame, mut connection): (
        ResMut<Outgoing>,
        ResMut<CurrentFrame>,
        ResMut<Connection>,
    ),
    (settings, focus, real): (Res<Settings>, Res<Focus>, Res<Time<Real>>),
    mut time: ResMut<Time<Virtual>>,
) -> Result {
    frame.forget();
    let Outgoing { intent, chat, request, used } = std::mem::take(&mut *outgoing);
    // Shaders are waited for from a join on, until `rehearsal` has seen them ready.
    let rehearsing = connector.poll() || connection.wait == Some(Wait::Shaders);
    let Some(session) = connector.session() else {
        *connection = Connection { backdrop: true, wait: connector.wait(), ..default() };
        time.unpause();
        *frame = connector.backdrop(real.delta())?;
        return Ok(());
    };

    // Alone, the game goes on behind the card of keys, so that a map can be edited beside it.
    let in_danger = *focus == Focus::Away && frame.others().next().is_some();
    let frozen = session.freeze((*focus == Focus::Menu || in_danger) && !rehearsing);
    if frozen {
        time.pause()
    } else {
        time.unpause()
    }
    let wait = if rehearsing { Some(Wait::Shaders) } else { session.wait_for_level() };
    *connection = Connection { backdrop: false, wait, silent: false, frozen };
    if frozen {
        return Ok(());
    }
    chat.iter().for_each(|line| session.say(line));
    request.into_iter().for_each(|request| session.ask(request));
    used.into_iter().for_each(|usable| session.use_it(usable));
    if *focus != Focus::Menu {
        session.follow_name(&settings.name);
    }
    session.audit(settings.debug.hitboxes);
    match session.frame(&intent) {
        Ok(next) => {
            connection.silent = wait.is_none() && session.silence() > SILENCE;
            next.into_iter().for_each(|next| *frame = next);
        }
        Err(goodbye) => connector.lose(Failure::dropped(&goodbye)),
    }
    Ok(())
}
