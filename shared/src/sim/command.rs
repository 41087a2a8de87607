//! What a player asks for in one tick. All of it is quantised before anyone simulates with it.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{BitAnd, BitOr};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::time::{PredictedTime, Tick, ViewTime};

/// One unit of [`Aim`]: a centimetre at 100 m.
const AIM_STEP_RAD: f32 = TAU / 65_536.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    pub yaw: i16,
    pub pitch: i16,
}

impl Aim {
    /// From a yaw (`x`) and pitch (`y`) in radians.
    pub fn from_angles(angles: Vec2) -> Self {
        let units = (angles / AIM_STEP_RAD).round().as_ivec2();
        Self { yaw: units.x as i16, pitch: units.y as i16 }
    }

    pub fn from_degrees(yaw: f32, pitch: f32) -> Self {
        Self::from_angles(Vec2::new(yaw.to_radians(), pitch.to_radians()))
    }

    /// Yaw (`x`) and pitch (`y`) in radians. No pitch lies past the vertical.
    pub fn angles(self) -> Vec2 {
        let pitch = f32::from(self.pitch) * AIM_STEP_RAD;
        Vec2::new(f32::from(self.yaw) * AIM_STEP_RAD, pitch.clamp(-FRAC_PI_2, FRAC_PI_2))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(pub u16);

impl Buttons {
    pub const NONE: Self = Self(0);
    /// Opens the door that is aimed at.
    pub const USE: Self = Self(1 << 8);
    pub const JUMP: Self = Self(1);
    pub const CROUCH: Self = Self(1 << 1);
    pub const SIGHTS: Self = Self(1 << 2);
    /// The trigger is down.
    pub const FIRE: Self = Self(1 << 3);
    /// The trigger went down since the last command.
    pub const PULL: Self = Self(1 << 4);
    pub const RELOAD: Self = Self(1 << 5);
    pub const FIRE_MODE: Self = Self(1 << 6);
    /// The buttons that count for as long as they are down. The others act once for each press.
    pub(crate) const HELD: Self =
        Self(Self::JUMP.0 | Self::CROUCH.0 | Self::SIGHTS.0 | Self::FIRE.0);

    pub fn has(self, button: Self) -> bool {
        self.0 & button.0 != 0
    }

    /// These buttons if `condition` holds, and none otherwise.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Buttons {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Buttons {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The two instants that one drawn frame showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub own: PredictedTime,
    pub view: ViewTime,
}

impl Stamp {
    /// How many of the ticks between its two instants came after `start`.
    pub(crate) fn lead_since(self, start: Tick) -> f32 {
        (self.own.ticks() - self.view.ticks().max(start.0 as f64)).max(0.0) as f32
    }
}

/// The frame that was on screen when a round was fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub aim: Aim,
    pub stamp: Stamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// The life that the client knew.
    pub life: u8,
    /// -127 to 127.
    pub forward: i8,
    /// -127 to 127.
    pub right: i8,
    pub buttons: Buttons,
    /// The weapon to have in hand.
    pub slot: u8,
    pub aim: Aim,
    /// A round leaves only on a command that has one, so every shot was aimed from a real frame.
    pub sight: Option<Sight>,
}
