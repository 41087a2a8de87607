//! Holds the aim of a shot to the aims of the commands around it, which everyone else sees.
//!
//! A shot is aimed from a frame. That frame was drawn between two commands, so an honest aim lies
//! between theirs, or as far outside as a hand can swing out and back in that time. A hand that is
//! already turning fast swings farther, so a cheat gains no more than its commands visibly jump.

use holdover_shared::sim::{Aim, Command, PlayerState};
use holdover_shared::time::{PredictedTime, Tick, TickRate};

/// In degrees a second squared: that of a flick which turns half a circle in a tenth of a second.
const HAND_ACCELERATION: f32 = 120_000.0;
/// The most that is allowed for it, in degrees.
const MAX_SWING: f32 = 60.0;
const UNITS_PER_DEGREE: f32 = 65_536.0 / 360.0;

pub(super) struct AimBounds {
    /// Between commands that follow each other, in degrees.
    usual_swing: f32,
    /// The client's last turn.
    from: Aim,
    to: Aim,
    swing: f32,
    /// The first command that had the aim `to`.
    since: Tick,
    /// The server's newest life, and the aim that it began with, until a command of it has come.
    life: (Option<u8>, Option<Aim>),
}

impl AimBounds {
    pub(super) fn new(rate: TickRate) -> Self {
        // Frames that issue commands are less than two ticks apart, if there is a frame between them.
        let usual_swing = (HAND_ACCELERATION / 2.0 / (rate.hz() as f32).powi(2)).min(MAX_SWING);
        let (from, to, since, life) = Default::default();
        Self { usual_swing, from, to, swing: usual_swing, since, life }
    }

    /// Call it with each state that the client is sent. A new life turns the player.
    pub(super) fn note_state(&mut self, state: &PlayerState) {
        if self.life.0 != Some(state.life) {
            self.life = (Some(state.life), Some(state.aim));
        }
    }

    /// Call it for each command, in order. It comes `after_loss` if those before it never will.
    pub(super) fn follow(&mut self, number: Tick, command: &Command, after_loss: bool) {
        let (life, first_aim) = &mut self.life;
        let from = first_aim.take_if(|_| *life == Some(command.life)).unwrap_or(self.to);
        if after_loss || from != command.aim || from != self.to {
            let earlier = if number - self.since <= 1 { turn(self.from, self.to) } else { 0.0 };
            let swing = if after_loss { MAX_SWING } else { self.usual_swing };
            self.swing = swing + earlier + turn(from, command.aim);
            (self.from, self.to, self.since) = (from, command.aim, number);
        }
    }

    /// The nearest aim to `claimed` that the newest command can have been fired with, from a frame
    /// that showed the player at `own`.
    pub(super) fn clamp(&self, claimed: Aim, own: PredictedTime) -> Aim {
        // A frame shows the player on the way to the newest command that it knows.
        let (from, swing) = match own < PredictedTime::at(self.since - 1) {
            true => (self.from, self.swing),
            false => (self.to, self.usual_swing),
        };
        Aim {
            yaw: near(claimed.yaw, [from.yaw, self.to.yaw], swing),
            pitch: near(claimed.pitch, [from.pitch, self.to.pitch], swing),
        }
    }
}

/// In degrees, about the axis on which it is larger.
fn turn(from: Aim, to: Aim) -> f32 {
    let [yaw, pitch] = [to.yaw.wrapping_sub(from.yaw), to.pitch.wrapping_sub(from.pitch)];
    f32::from(yaw.unsigned_abs().max(pitch.unsigned_abs())) / UNITS_PER_DEGREE
}

/// `claimed`, moved to within `swing` degrees of the shorter way between two angles.
fn near(claimed: i16, [from, to]: [i16; 2], swing: f32) -> i16 {
    let half = to.wrapping_sub(from) / 2;
    let (middle, reach) =
        (from.wrapping_add(half), i32::from(half).abs() + (swing * UNITS_PER_DEGREE) as i32);
    middle.wrapping_add(i32::from(claimed.wrapping_sub(middle)).clamp(-reach, reach) as i16)
}
