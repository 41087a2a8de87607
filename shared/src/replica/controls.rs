//! Turns what a player does in each frame into one command for each tick, losing no press.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::Vec2;

use crate::sim::{Aim, Buttons, Command, PlayerState};
use crate::view::View;

/// The steepest look up or down, in radians. Just short of the vertical, where yaw means nothing.
const MAX_PITCH_RAD: f32 = 1.55;

/// What a player, or a program that plays, did since the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// Radians to the left (`x`) and up (`y`).
    pub turn: Vec2,
    /// Right (`x`) and forward (`y`), each from -1 to 1.
    pub walk: Vec2,
    /// Down now.
    pub held: Buttons,
    /// Went down since the last frame, even if they are up again.
    pub pressed: Buttons,
    /// The slot of a weapon to take in hand.
    pub draw: Option<u8>,
}

#[derive(Default)]
pub(crate) struct Controls {
    angles: Vec2,
    slot: u8,
    latest: Intent,
    /// Presses that no command has carried yet.
    latched: Buttons,
    /// The frame that was on screen at a latched click.
    clicked_on: Option<Arc<View>>,
}

impl Controls {
    /// At the start of a life.
    pub(crate) fn of(state: &PlayerState) -> Self {
        Self { angles: state.aim.angles(), slot: state.weapon.slot, ..Self::default() }
    }

    pub(super) fn aim(&self) -> Aim {
        Aim::from_angles(self.angles)
    }

    /// `shown` is the frame that the player was looking at.
    pub(crate) fn take(&mut self, intent: &Intent, shown: Option<&Arc<View>>) {
        let Vec2 { x: yaw, y: pitch } = self.angles + intent.turn;
        let yaw = if yaw.abs() > PI { (yaw + PI).rem_euclid(TAU) - PI } else { yaw };
        self.angles = Vec2::new(yaw, pitch.clamp(-MAX_PITCH_RAD, MAX_PITCH_RAD));
        self.latest = *intent;
        let carried =
            |slot: &u8| shown.is_some_and(|view| usize::from(*slot) < view.rules.weapons.len());
        self.slot = intent.draw.filter(carried).unwrap_or(self.slot);
        // A wish that the mode does not allow is forgotten, and not granted once it is allowed.
        if let Some(weapon) =
            shown.map(|view| view.state.weapon).filter(|own| !own.may_draw(self.slot))
        {
            self.slot = weapon.slot;
        }
        let clicked = intent.pressed.has(Buttons::FIRE);
        self.latched = self.latched | intent.pressed | Buttons::PULL.when(clicked);
        if clicked && self.clicked_on.is_none() {
            self.clicked_on = shown.cloned();
        }
    }

    pub(super) fn press(&mut self, buttons: Buttons) {
        self.latched = self.latched | buttons;
    }

    /// The frame that the next command would be aimed from.
    pub(super) fn aimed_from<'a>(&'a self, shown: &'a Arc<View>) -> &'a Arc<View> {
        self.clicked_on.as_ref().unwrap_or(shown)
    }

    /// The next command, and the frame that it is aimed from.
    pub(crate) fn command(
        &mut self,
        life: u8,
        shown: Option<&Arc<View>>,
    ) -> (Command, Option<Arc<View>>) {
        let seen = self.clicked_on.take().or_else(|| shown.cloned());
        let seen = seen.filter(|view| view.state.life == life);
        let stick = (self.latest.walk.clamp(Vec2::NEG_ONE, Vec2::ONE) * 127.0).round();
        let command = Command {
            life,
            forward: stick.y as i8,
            right: stick.x as i8,
            buttons: (self.latest.held & Buttons::HELD) | std::mem::take(&mut self.latched),
            slot: self.slot,
            aim: self.aim(),
            sight: seen.as_ref().map(|view| view.sight),
        };
        (command, seen)
    }
}
