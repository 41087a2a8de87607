//! Runs the session once a frame, between input and drawing.

mod transport;

mod director;

mod seat;

mod deck;

mod screening;

mod failure;

mod connector;

pub(crate) mod records;

use std::time::Duration;

use bevy::prelude::*;
use holdover_shared::protocol::{Request, Said};
use holdover_shared::replica::{Intent, Usable};

pub(crate) use self::connector::{Connector, Plan, Source};
pub(crate) use self::deck::{Deck, Watching};
pub(crate) use self::failure::{Failure, Remedy};
pub(crate) use self::screening::Screening;
pub(crate) use self::seat::Session;
use crate::frame::{Connection, CurrentFrame, Focus, FrameStep, Notice, Wait};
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
    app.init_resource::<Outgoing>()
        .init_resource::<Watching>()
        .add_systems(Startup, warn_of_key)
        .add_systems(Update, (begin, screen, exchange).chain().in_set(FrameStep::Net));
}

fn warn_of_key(connector: NonSend<Connector>, mut notice: ResMut<Notice>) {
    if let Err(fault) = &connector.key {
        notice.post(format!("You play without an id, because of {}", fault.in_brief()));
    }
}

/// Shaders are waited for from a join on, until `rehearsal` has seen them ready.
fn begin(
    mut connector: NonSendMut<Connector>,
    (mut frame, mut connection): (ResMut<CurrentFrame>, ResMut<Connection>),
    (mut watching, mut notice): (ResMut<Watching>, ResMut<Notice>),
) {
    frame.forget();
    let has_begun = connector.poll();
    if has_begun {
        connection.wait = Some(Wait::Shaders);
    }
    match connector.source() {
        Some(Source::Replay(screening)) if has_begun => {
            let replay = screening.replay();
            watching.0 = Some(Deck::new(replay));
            replay
                .damage()
                .into_iter()
                .for_each(|why| notice.post(format!("This replay ends early: {why}")));
        }
        Some(Source::Replay(_)) => {}
        _ => watching.0 = None,
    }
}

/// All that moves by itself, such as smoke, keeps pace with the replay.
fn screen(
    mut connector: NonSendMut<Connector>,
    (mut outgoing, mut frame, mut connection): (
        ResMut<Outgoing>,
        ResMut<CurrentFrame>,
        ResMut<Connection>,
    ),
    (mut watching, focus, real): (ResMut<Watching>, Res<Focus>, Res<Time<Real>>),
    mut time: ResMut<Time<Virtual>>,
) {
    let (Some(Source::Replay(screening)), Some(deck)) = (connector.source(), &mut watching.0)
    else {
        return time.set_relative_speed(1.0);
    };
    let wait = connection.wait.filter(|&wait| wait == Wait::Shaders);
    let (dt, before) = (real.delta_secs().clamp(1e-4, 0.1), deck.seconds);
    let is_held = *focus == Focus::Menu || wait.is_some();
    let intent = std::mem::take(&mut *outgoing).intent;
    *frame = screening.frame(deck, &intent, [dt, if is_held { 0.0 } else { dt }]);
    time.unpause();
    let pace = ((deck.seconds - before) / f64::from(dt)).clamp(0.0, 8.0);
    time.set_relative_speed_f64(if wait.is_some() { 1.0 } else { pace });
    let frozen = is_held || deck.is_paused || deck.speed() != 1.0;
    *connection = Connection { wait, frozen, ..default() };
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
    if let Some(Source::Replay(_)) = connector.source() {
        return Ok(());
    }
    let Outgoing { intent, chat, request, used } = std::mem::take(&mut *outgoing);
    let rehearsing = connection.wait == Some(Wait::Shaders);
    let Some(session) = connector.session() else {
        *connection = Connection { backdrop: true, wait: connector.wait(), ..default() };
        time.unpause();
        *frame = connector.backdrop(real.delta())?;
        return Ok(());
    };

    // Alone, the game goes on behind the card of keys, so that a map can be edited beside it.
    let in_danger = *focus == Focus::Away && frame.standings.len() > 1;
    let frozen = session.freeze((*focus == Focus::Menu || in_danger) && !rehearsing);
    if frozen || frame.is_paused {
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
    session.want_kill_cam(settings.replays.kill_cam);
    match session.frame(&intent) {
        Ok(next) => {
            next.into_iter().for_each(|next| *frame = next);
            connection.frozen = frame.is_paused;
            connection.silent = wait.is_none() && !frame.is_paused && session.silence() > SILENCE;
        }
        Err(goodbye) => connector.lose(Failure::dropped(&goodbye)),
    }
    Ok(())
}
