//! The frame cap, and the measure of input lag.
//!
//! The window's events are fetched between one frame and the next. So the cap waits when a frame has
//! been submitted, and the next starts from fresh input, however long the wait was.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::settings::Settings;

/// Shared by the main world and the render world.
#[derive(Clone, Resource)]
pub(crate) struct Pace(Arc<Mutex<Times>>);

struct Times {
    /// The least time from one frame's start to the next.
    period: Duration,
    input_read: Instant,
    /// When this frame was to start.
    due: Instant,
    lag: Duration,
}

impl Pace {
    /// From fetching the mouse's newest event to submitting the frame that shows it, in the last frame.
    pub(crate) fn input_lag(&self) -> Duration {
        self.times().lag
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Times {
    /// Returns how long to wait. A frame that was late is not made up for.
    fn submitted(&mut self, now: Instant) -> Duration {
        (self.lag, self.due) = (now - self.input_read, now.max(self.due + self.period));
        self.due - now
    }
}

pub(crate) fn plugin(app: &mut App) {
    let (now, zero) = (Instant::now(), Duration::ZERO);
    let pace =
        Pace(Arc::new(Mutex::new(Times { period: zero, input_read: now, due: now, lag: zero })));
    app.sub_app_mut(RenderApp)
        .insert_resource(pace.clone())
        .add_systems(Render, wait.in_set(RenderSystems::PostCleanup));
    app.insert_resource(pace).add_systems(First, begin);
}

fn begin(pace: Res<Pace>, settings: Res<Settings>) {
    let period = Duration::from_secs(1).checked_div(settings.window.frame_cap.into());
    let mut times = pace.times();
    (times.input_read, times.period) = (Instant::now(), period.unwrap_or_default());
}

fn wait(pace: Res<Pace>) {
    let rest = pace.times().submitted(Instant::now());
    std::thread::sleep(rest);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_fills_the_period_and_is_no_part_of_the_lag() {
        let (mut now, period) = (Instant::now(), Duration::from_millis(33));
        let mut times = Times { period, input_read: now, due: now, lag: Duration::ZERO };
        let frames = [4, 50, 4].map(|work| {
            times.input_read = now;
            now += Duration::from_millis(work);
            let rest = times.submitted(now);
            now += rest;
            [times.lag, rest].map(|span| span.as_millis())
        });
        assert_eq!(frames, [[4, 29], [50, 0], [4, 29]]);
    }
}
