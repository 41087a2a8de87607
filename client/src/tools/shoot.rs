//! Plays a session by script, and shows each frame in a studio.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bevy::math::{UVec2, Vec2, Vec3};
use holdover_shared::map::{Map, Viewpoint};
use holdover_shared::replica::{Intent, Usable};
use holdover_shared::sim::{Aim, Buttons, Pose};
use holdover_shared::view::View;

use super::studio::{Gpu, Studio};
use crate::session::Session;
use crate::settings::Settings;

pub(super) const FRAME: Duration = Duration::from_micros(15_625);
/// Long enough to crouch, raise the sights and let the weapon come to rest, in seconds.
const SETTLE_S: f32 = 0.6;
/// The most frames from one round to the next: a reload, or a death and a respawn.
const PATIENCE_FRAMES: u32 = 64 * 70;

pub(super) struct Shoot {
    pub(super) studio: Studio,
    pub(super) view: Arc<View>,
    pub(super) session: Session,
    usable: Option<Usable>,
    held: Buttons,
    /// On someone else's server the player cannot be moved, so the camera is: to these feet.
    pub(super) flown_to: Option<Vec3>,
}

impl Shoot {
    /// Lightmaps are kept in the data `folder`, if there is one.
    pub(super) fn new(
        mut session: Session,
        on: (Gpu, UVec2),
        settings: Settings,
        folder: Option<&Path>,
    ) -> Result<Self> {
        session.audit(settings.debug.hitboxes);
        let first = session.first_frame()?;
        let view = first.view.clone();
        Ok(Self {
            studio: Studio::with_data(on, settings, first, folder)?,
            view,
            session,
            usable: None,
            held: Buttons::NONE,
            flown_to: None,
        })
    }

    pub(super) fn viewpoint(&self, name: &str) -> Result<Viewpoint> {
        viewpoint(&self.view.rules.map, name)
    }

    pub(super) fn where_the_player_is(&self) -> Viewpoint {
        let (state, angles) = (&self.view.state, self.view.sight.aim.angles());
        Viewpoint {
            at: state.body.feet,
            yaw: angles.x.to_degrees(),
            pitch: angles.y.to_degrees(),
            crouch: false,
        }
    }

    /// `held` stays down from now on.
    pub(super) fn go_to(&mut self, viewpoint: Viewpoint, held: Buttons) -> Result<()> {
        let aim = Aim::from_degrees(viewpoint.yaw, viewpoint.pitch);
        self.held = held | Buttons::CROUCH.when(viewpoint.crouch);
        if self.view.is_spectating() {
            let pose =
                Pose { feet: viewpoint.at, crouch: viewpoint.crouch.into(), ..Pose::default() };
            self.session.fly_to(pose.eye(), Vec2::new(viewpoint.yaw, viewpoint.pitch));
            self.held = Buttons::NONE;
        } else if let Some(host) = self.session.host() {
            host.teleport(self.view.me, viewpoint.at, aim, true);
        } else {
            self.flown_to = Some(viewpoint.at);
            self.frame(Intent {
                turn: aim.angles() - self.view.sight.aim.angles(),
                ..Intent::default()
            })?;
        }
        self.wait(SETTLE_S)?;
        while self.view.state.alive && self.held.has(Buttons::SIGHTS) && self.view.sights < 1.0 {
            self.frame(Intent::default())?;
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, slot: u8) -> Result<()> {
        let count = self.view.rules.weapons.len();
        ensure!(usize::from(slot) < count, "there are only {count} weapons");
        // The first is asked for by default, whatever a life starts with.
        let is_carried = slot == 0 || self.view.state.weapon.carries(slot);
        ensure!(
            is_carried,
            "a life on this map starts without the {}",
            self.view.rules.weapon(slot).name
        );
        if slot != self.view.state.weapon.slot {
            self.frame(Intent { draw: Some(slot), ..Intent::default() })?;
            self.wait(SETTLE_S)?;
        }
        Ok(())
    }

    pub(super) fn use_it(&mut self) -> Result<()> {
        self.session.use_it(self.usable.context("nothing that can be used is aimed at")?);
        Ok(())
    }

    /// Pulls the trigger as fast as the weapon fires, and reloads when it must.
    pub(super) fn fire(&mut self, rounds: u16) -> Result<()> {
        for _ in 0..rounds {
            let mut frames = 0;
            while !self.frame(Intent { pressed: Buttons::FIRE, ..Intent::default() })? {
                frames += 1;
                ensure!(frames < PATIENCE_FRAMES, "the weapon would not fire");
            }
        }
        Ok(())
    }

    pub(super) fn wait(&mut self, seconds: f32) -> Result<()> {
        let frames = (seconds / FRAME.as_secs_f32()).round() as u32;
        (0..frames).try_for_each(|_| self.frame(Intent::default()).map(drop))
    }

    /// Returns whether a round was fired.
    pub(super) fn frame(&mut self, intent: Intent) -> Result<bool> {
        self.let_time_pass();
        self.present(intent)
    }

    /// The first half of a frame, in which a staged server plays.
    pub(super) fn let_time_pass(&mut self) {
        self.session.wait(FRAME);
    }

    /// The second half, which is the client's.
    pub(super) fn present(&mut self, intent: Intent) -> Result<bool> {
        let mut frame =
            self.session.frame(&Intent { held: self.held, ..intent })?.context("no frame")?;
        if let Some(feet) = self.flown_to {
            let view = Arc::make_mut(&mut frame.view);
            view.camera += feet - view.state.body.feet;
        }
        let fired = frame.shots().next().is_some();
        (self.view, self.usable) = (frame.view.clone(), frame.usable());
        self.studio.show(frame, FRAME);
        Ok(fired)
    }
}

pub(super) fn viewpoint(map: &Map, name: &str) -> Result<Viewpoint> {
    map.viewpoints.get(name.trim()).copied().with_context(|| {
        let names = Vec::from_iter(map.viewpoints.keys());
        format!("the map has no view {name:?}: use --at and --look, or one of {names:?}")
    })
}
