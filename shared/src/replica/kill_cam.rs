//! Shows a death again through the killer's eyes, in place of the frames of the dead.
//!
//! The game goes on underneath. It starts as late in its footage as it must to end before the respawn, and
//! a new life ends it at once.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::{Event, Frame, Hindsight, Projector};
use crate::protocol::{Discharge, HudItem, footage};
use crate::sim::{Buttons, PlayerId, Rules, Victim};
use crate::view::{Footage, View};

/// The dead first see their own end for this long.
const PAUSE: Duration = Duration::from_millis(400);
/// The fatal shot stays on the screen for at least the first of these, in seconds, and at most the second.
const HOLD_S: [f64; 2] = [0.35, 0.8];
/// With less time than this before the respawn, in seconds, there is no kill-cam.
const SHORTEST_S: f64 = 0.5;
/// How far above the victim's eye their label is, in metres.
const LABEL_M: f32 = 0.7;

#[derive(Default)]
pub(super) struct KillCam {
    pub(super) is_wanted: bool,
    clip: Option<Clip>,
    /// The last frame was one of its own.
    is_on: bool,
}

struct Clip {
    projector: Projector,
    killer: PlayerId,
    starts: Duration,
    /// From its first frame on: the instants at which it starts and ends, in ticks.
    span: Option<[f64; 2]>,
}

impl KillCam {
    /// One that cannot be read may be of a later release, and is passed over.
    pub(super) fn load(
        &mut self,
        now: Duration,
        rules: &Arc<Rules>,
        killer: PlayerId,
        moments: &[u8],
    ) {
        let unpacked = self.is_wanted.then(|| footage::unpack(rules, moments));
        let Some(Ok(moments)) = unpacked else { return };
        let mut all = Footage::new(rules.clone());
        all.moments.extend(moments.into_iter().map(Arc::new));
        let projector = Projector::new(all);
        self.clip = Some(Clip { projector, killer, starts: now + PAUSE, span: None });
    }

    /// The frame to show in place of the `live` one, which may be that.
    pub(super) fn over(&mut self, now: Duration, mut live: Frame) -> Frame {
        let is_skipped = self.is_on && live.intent.pressed.has(Buttons::JUMP);
        self.clip.take_if(|_| !self.is_wanted || is_skipped || live.death.is_none());
        let due = self.clip.as_mut().filter(|clip| now >= clip.starts);
        let frame = due.map(|clip| clip.frame(now, &live));
        self.clip.take_if(|_| matches!(frame, Some(None)));
        let frame = frame.flatten();
        live.cut = std::mem::replace(&mut self.is_on, frame.is_some());
        frame.unwrap_or(live)
    }
}

impl Clip {
    /// There is none once it is over.
    fn frame(&mut self, now: Duration, live: &Frame) -> Option<Frame> {
        let [start, end] = self.span.or_else(|| self.fit(live))?;
        self.span = Some([start, end]);
        let rate = live.rules.rate;
        let clock = start + rate.ticks(now - self.starts);
        (clock < end + HOLD_S[1] * f64::from(rate.hz())).then_some(())?;

        let mut frame = self.projector.frame(View::clone(live), Some(self.killer), clock.min(end));
        (frame.me == self.killer).then_some(())?;
        let label = frame.scene.figure(live.me).map(|own| own.pose.eye() + Vec3::Y * LABEL_M);
        frame.hud = label.map(|at| HudItem::Marker("You".into(), at)).into_iter().collect();
        (frame.things, frame.columns) = (live.things.clone(), live.columns.clone());
        (frame.prompt, frame.is_paused) = (live.prompt.clone(), live.is_paused);
        (frame.death, frame.sidelines) = (live.death, live.sidelines.clone());
        let is_news = |event: &&Event| {
            matches!(
                event,
                Event::Snapshot(_) | Event::Kill(_) | Event::Chat { .. } | Event::Finish(_)
            )
        };
        frame.events.extend(live.events.iter().filter(is_news).cloned());
        let hindsight = Some(Hindsight { is_kill_cam: true, ..Hindsight::default() });
        Some(Frame { hindsight, intent: live.intent, stats: live.stats, ..frame })
    }

    fn fit(&self, live: &Frame) -> Option<[f64; 2]> {
        let (footage, hz) = (&self.projector.footage, f64::from(live.rules.rate.hz()));
        let (first, last) = (footage.moments.front()?.tick.0 as f64, footage.moments.back()?);
        let is_fatal = |shot: &&Discharge| {
            shot.verdict.hits.iter().any(|hit| hit.victim == Victim::Player(live.me))
        };
        let fatal = last.shots.iter().rfind(is_fatal).map(|shot| shot.sight.stamp.own.ticks());
        let end = fatal.unwrap_or(last.tick.0 as f64);
        // The killer saw the first moments only some time later.
        let seen = footage.outlook(self.killer, end)?.sight.stamp.view.ticks();
        let left = live.sidelines.respawn_at.map_or(f64::MAX, |at| -live.seconds_since(at));
        let length = ((seen - first) / hz).min(left - HOLD_S[0]);
        (length >= SHORTEST_S.min((seen - first) / hz)).then_some([end - length * hz, end])
    }
}
