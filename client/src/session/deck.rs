//! The controls of a replay, which keys, a gamepad and the timeline all work.

use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::replay::{Highlight, Replay};
use holdover_shared::sim::{Buttons, PlayerId};

use crate::settings::Action;

/// The slowest speed and the fastest are so many halvings and doublings away.
const GEARS: i8 = 3;
/// In seconds: a skip, and how long before a kill or a capture it is shown from.
const SKIP_S: f64 = 5.0;
const LEAD_IN_S: f64 = 3.0;
/// For so many seconds after going to a kill, going back goes to the one before.
const GRACE_S: f64 = 1.0;

/// There is one while a replay is being watched.
#[derive(Default, Deref, DerefMut, Resource)]
pub(crate) struct Watching(pub(crate) Option<Deck>);

pub(crate) struct Deck {
    pub(crate) length_s: f64,
    pub(crate) highlights: Arc<[Highlight]>,
    /// Of the last frame, or of where it has been wound to since.
    pub(crate) seconds: f64,
    pub(crate) is_paused: bool,
    pub(crate) shows_present: bool,
    pub(crate) shows_hidden: bool,
    gear: i8,
    tick_s: f64,
    pub(super) orders: Orders,
}

/// For the next frame.
#[derive(Default)]
pub(super) struct Orders {
    pub(super) seeks: bool,
    /// Played besides what the speed gives.
    pub(super) seconds: f64,
    pub(super) follow: Option<PlayerId>,
    /// As a spectator's camera reads them.
    pub(super) pressed: Buttons,
}

impl Deck {
    pub(crate) fn new(replay: &Replay) -> Self {
        Self {
            length_s: replay.summary().seconds,
            highlights: replay.highlights().into(),
            seconds: 0.0,
            is_paused: false,
            shows_present: false,
            shows_hidden: false,
            gear: 0,
            tick_s: replay.rules().rate.millis(1.0) / 1000.0,
            orders: Orders::default(),
        }
    }

    /// While it is not paused.
    pub(crate) fn speed(&self) -> f64 {
        f64::from(self.gear).exp2()
    }

    pub(crate) fn seek(&mut self, seconds: f64) {
        (self.seconds, self.orders.seeks) = (seconds.clamp(0.0, self.length_s), true);
    }

    pub(crate) fn follow(&mut self, player: PlayerId) {
        self.orders.follow = Some(player);
    }

    pub(crate) fn obey(&mut self, action: Action) {
        match action {
            Action::Halt if self.is_at_end() => {
                self.is_paused = false;
                self.seek(0.0);
            }
            Action::Halt => self.is_paused ^= true,
            Action::TickBack => {
                self.is_paused = true;
                self.seek(((self.seconds / self.tick_s - 0.01).ceil() - 1.0) * self.tick_s);
            }
            Action::TickOn => {
                let next = ((self.seconds / self.tick_s + 0.01).floor() + 1.0) * self.tick_s;
                (self.is_paused, self.orders.seconds) = (true, next - self.seconds);
            }
            Action::Slower => self.gear = (self.gear - 1).max(-GEARS),
            Action::Faster => self.gear = (self.gear + 1).min(GEARS),
            Action::SkipBack => self.seek(self.seconds - SKIP_S),
            Action::SkipOn => self.seek(self.seconds + SKIP_S),
            Action::LastKill => self.show(self.count_up_to(-GRACE_S).checked_sub(1)),
            Action::NextKill => self.show(Some(self.count_up_to(self.tick_s))),
            Action::FollowNext => self.orders.pressed = Buttons::FIRE,
            Action::FollowView => self.orders.pressed = Buttons::SIGHTS,
            Action::ShowPresent => self.shows_present ^= true,
            Action::ShowHidden => self.shows_hidden ^= true,
            _ => {}
        }
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.seconds >= self.length_s - self.tick_s / 2.0
    }

    /// How many highlights are shown from no later than so many seconds from now.
    fn count_up_to(&self, later: f64) -> usize {
        self.highlights.partition_point(|own| own.seconds - LEAD_IN_S <= self.seconds + later)
    }

    fn show(&mut self, highlight: Option<usize>) {
        if let Some(&Highlight { seconds, player, .. }) =
            highlight.and_then(|own| self.highlights.get(own))
        {
            self.seek(seconds - LEAD_IN_S);
            self.follow(player);
        }
    }
}
