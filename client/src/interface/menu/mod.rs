//! Everything around the match. Each page is a function that fills a [`Form`].

mod form;

mod bindings;

mod crosshair;

mod games;

mod joining;

mod servers;

mod matches;

mod preferences;

mod replays;

use std::sync::{Arc, OnceLock};

use bevy::clipboard::Clipboard;
use bevy::prelude::*;

pub(crate) use self::form::NAME;
use self::form::{Cursor, Form};
pub(crate) use self::preferences::Monitors;
use crate::frame::{Connection, CurrentFrame, Focus, Notice};
use crate::input::{Actions, Layout};
use crate::interface::hud::block::{Block, Target};
use crate::interface::hud::mount::{Layer, overlay};
use crate::session::{Connector, Failure, Plan};
use crate::settings::Settings;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Page {
    /// The title, or in a game the pause menu.
    #[default]
    Home,
    Bots,
    Host,
    Join,
    Players,
    Replays,
    Settings,
    /// With the page that cancelling leads to.
    Joining(Box<Page>),
    /// With the page that going back leads to.
    Failed(Failure, Box<Page>),
}

#[derive(Default, Resource)]
pub(crate) struct Menu {
    pub(crate) page: Page,
    /// What the window is called after.
    pub(crate) title: &'static str,
    cursor: Cursor,
    own_match: matches::Draft,
    join: joining::JoinDraft,
    replays: replays::Shelf,
    preferences: preferences::Draft,
    /// What was wrong with the last thing tried on this page.
    fault: String,
    pointer: Option<Vec2>,
}

/// What a page works with.
struct Desk<'a> {
    settings: &'a mut Settings,
    connector: &'a mut Connector,
    fault: &'a mut String,
    /// The page that going back leads to.
    origin: Page,
    next: Option<Next>,
    /// For the clipboard.
    copied: Option<String>,
}

enum Next {
    Open(Page),
    Start(Plan),
    Resume,
    Quit,
}

impl Desk<'_> {
    fn play(&mut self, plan: Plan) {
        self.connector.spectate = false;
        self.next = Some(Next::Start(plan));
    }

    /// A last row that leads back, as the key for that does.
    fn way_back(&mut self, form: &mut Form) {
        if form.button("Back") || form.back() {
            self.next = Some(Next::Open(self.origin.clone()));
        }
    }
}

/// Empty until a thread has found it out.
type Later<T> = Arc<OnceLock<T>>;

fn later<T: Send + Sync + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Later<T> {
    let answer = Later::default();
    let reply = answer.clone();
    std::thread::spawn(move || drop(reply.set(work())));
    answer
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Menu>();
    overlay(app, Layer::Menu, view);
}

impl Page {
    fn origin(&self) -> Self {
        match self {
            Self::Joining(origin) | Self::Failed(_, origin) => *origin.clone(),
            _ => Self::Home,
        }
    }
}

impl Menu {
    pub(crate) fn open(&mut self, page: Page) {
        (self.page, self.cursor, self.fault) = (page, Cursor::default(), String::new());
        self.join.reopen();
        self.replays = default();
    }
}

fn view(
    (mut menu, mut focus, mut stored): (ResMut<Menu>, ResMut<Focus>, ResMut<Settings>),
    (actions, layout, connection, time): (
        Res<Actions>,
        Res<Layout>,
        Res<Connection>,
        Res<Time<Real>>,
    ),
    (windows, rows): (Query<&Window>, Query<(&Target, &ComputedNode, &UiGlobalTransform)>),
    (mut connector, monitors): (NonSendMut<Connector>, Monitors),
    (frame, mut notice, clipboard): (Res<CurrentFrame>, ResMut<Notice>, Option<ResMut<Clipboard>>),
    mut exit: MessageWriter<AppExit>,
) -> Option<Block> {
    let menu = &mut *menu;
    if let Some(failure) = connector.failure.take() {
        menu.open(Page::Failed(failure, Box::new(menu.page.origin())));
        *focus = Focus::Menu;
    } else if matches!(menu.page, Page::Joining(_))
        && !connection.backdrop
        && connection.wait.is_none()
    {
        joining::remember(&connector, &mut stored);
        let teaches = connector.session().is_some() && std::mem::take(&mut stored.hud.show_keys);
        // Its host waits for the router's answer, to pass it on.
        let invites = matches!(&connector.plan, Some(Plan::Host(config)) if config.open_port);
        *focus = match (invites, teaches) {
            (true, _) => Focus::Menu,
            (_, true) => Focus::Away,
            _ => Focus::Playing,
        };
        menu.open(Page::Home);
    }
    if *focus != Focus::Menu {
        (menu.title, menu.cursor) = ("", Cursor::default());
        return None;
    }

    let mut settings = stored.clone();
    let pointer = windows.iter().find_map(Window::physical_cursor_position);
    let moved = std::mem::replace(&mut menu.pointer, pointer) != pointer;
    let under = |point| rows.iter().find(|(_, node, place)| node.contains_point(**place, point));
    let over = pointer.filter(|_| moved || actions.clicked).and_then(under).map(|(row, ..)| row.0);
    let along = pointer
        .zip(rows.iter().next())
        .and_then(|(point, (_, node, place))| node.normalize_point(*place, point));
    // While a binding is awaited, whatever is pressed is for that alone.
    let (deaf, binding) =
        (Actions::default(), menu.preferences.bindings.bind(&actions, &mut settings.controls));
    let (actions, over) = if binding { (&deaf, None) } else { (&*actions, over) };
    let blink = time.elapsed_secs_f64().fract() < 0.6;
    let mut form =
        Form::new(actions, &mut menu.cursor, over, along.unwrap_or_default().x + 0.5, blink);

    let mut desk = Desk {
        settings: &mut settings,
        connector: &mut connector,
        fault: &mut menu.fault,
        origin: menu.page.origin(),
        next: None,
        copied: None,
    };
    menu.title = match &menu.page {
        Page::Home if desk.connector.source().is_none() => games::title(&mut form, &mut desk),
        Page::Home => games::pause(&mut form, &mut desk, connection.frozen),
        Page::Bots => menu.own_match.against_bots(&mut form, &mut desk),
        Page::Host => menu.own_match.host(&mut form, &mut desk),
        Page::Join => menu.join.page(&mut form, &mut desk),
        Page::Players => games::players(&mut form, &mut desk, &frame),
        Page::Replays => menu.replays.page(&mut form, &mut desk),
        Page::Settings => menu.preferences.page(&mut form, &mut desk, &layout, &monitors),
        Page::Joining(_) => joining::wait(&mut form, &mut desk),
        Page::Failed(failure, _) => menu.join.failure(&mut form, &mut desk, failure),
    };
    let Desk { next, copied, .. } = desk;
    if let Some(text) = copied {
        let is_copied = clipboard.is_some_and(|mut own| own.set_text(&*text).is_ok());
        notice.post(if is_copied {
            "Copied.".into()
        } else {
            format!("There is no clipboard. It is {text}")
        });
    }
    let page = if let Page::Joining(_) = menu.page {
        form.finish_bare()
    } else {
        form.finish(menu.title, &menu.fault)
    };
    match next {
        Some(Next::Open(page)) => menu.open(page),
        Some(Next::Start(plan)) => {
            let origin = if let Page::Failed(..) = menu.page {
                menu.page.origin()
            } else {
                menu.page.clone()
            };
            connector.start(plan, &settings);
            menu.open(Page::Joining(Box::new(origin)));
        }
        Some(Next::Resume) => *focus = Focus::Playing,
        Some(Next::Quit) => drop(exit.write(AppExit::Success)),
        None => {}
    }
    stored.set_if_neq(settings);
    Some(page)
}

#[cfg(test)]
mod tests;
