//! The real game's drawing, off screen and frame by frame.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::RgbImage;

use super::no_gpu;
use crate::frame::{CurrentFrame, Focus};
use crate::scene::Lightmaps;
use crate::scene::camera::Eye;
use crate::settings::Settings;
use crate::{engine, game};

/// Frames in which no pipeline may be missing before a picture counts as whole. A change takes
/// that long to reach the renderer and ask for its pipelines.
const CALM_FRAMES: usize = 2;
/// The most frames to wait for that, or for the picture to come back.
const PATIENCE_FRAMES: usize = 100;

pub(crate) struct Studio {
    pub(crate) app: App,
    canvas: Handle<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gpu {
    Real,
    /// Everything is done but the drawing itself.
    None,
}

impl Studio {
    /// `more` may add to the drawing.
    pub(crate) fn new(
        (gpu, size): (Gpu, UVec2),
        settings: Settings,
        first: CurrentFrame,
        more: impl FnOnce(&mut App),
    ) -> Result<Self> {
        let render_creation = match gpu {
            Gpu::Real => engine::require_graphics_driver().map(|()| default())?,
            Gpu::None => no_gpu::renderer()?,
        };
        let windowless = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let mut plugins = engine::plugins()
            .set(windowless)
            .set(RenderPlugin {
                render_creation,
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        if cfg!(test) || gpu == Gpu::None {
            // A process has one logger. Tests have many studios, and `no_gpu` counts with it.
            plugins = plugins.disable::<LogPlugin>();
        }
        let mut app = App::new();
        app.add_plugins(plugins).insert_resource(settings).insert_resource(first);
        app.insert_resource(Focus::Playing).add_plugins(game::presentation);
        more(&mut app);

        let canvas = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let canvas = app.world_mut().add_asset(canvas);
        let target = RenderTarget::from(canvas.clone());
        app.add_systems(
            Startup,
            move |mut commands: Commands, camera: Single<Entity, With<Eye>>| {
                commands
                    .entity(*camera)
                    .insert((target.clone(), Camera { is_active: false, ..default() }));
            },
        );
        app.finish();
        app.cleanup();
        let mut studio = Self { app, canvas };
        studio.update(Duration::ZERO);
        Ok(studio)
    }

    /// One that keeps lightmaps in the data `folder`, if there is one.
    pub(super) fn with_data(
        on: (Gpu, UVec2),
        settings: Settings,
        first: CurrentFrame,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let lightmaps = folder.map(Lightmaps::in_folder);
        Self::new(on, settings, first, |app| {
            lightmaps.into_iter().for_each(|own| _ = app.insert_resource(own))
        })
    }

    /// Moves everything on by a frame of length `dt`, without the cost of rendering it.
    pub(crate) fn show(&mut self, frame: CurrentFrame, dt: Duration) {
        self.app.insert_resource(frame);
        self.update(dt);
    }

    /// Renders the last frame shown.
    pub(crate) fn capture(&mut self) -> Result<RgbImage> {
        self.rolling(|studio| studio.capture_after(Duration::ZERO))
    }

    /// Takes the next frame of a camera that is on. Only one in which no time passes is drawn wholly anew.
    pub(super) fn capture_after(&mut self, dt: Duration) -> Result<RgbImage> {
        let (done, pictures) = std::sync::mpsc::channel();
        let deliver =
            move |captured: On<ScreenshotCaptured>| drop(done.send(captured.image.clone()));
        let canvas = self.canvas.clone();
        self.app.world_mut().spawn(Screenshot::image(canvas)).observe(deliver);
        for _ in 0..PATIENCE_FRAMES {
            self.update(dt);
            self.await_drawing()?;
            if let Ok(picture) = pictures.try_recv() {
                return Ok(picture.try_into_dynamic()?.to_rgb8());
            }
        }
        bail!("the picture never came back from the graphics card")
    }

    /// Does `work` with the camera on.
    pub(crate) fn rolling<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.roll()?;
        let outcome = work(self);
        self.switch_camera(false)?;
        outcome
    }

    /// Switches the camera on, and waits for every shader. One that does not compile is an error.
    pub(super) fn roll(&mut self) -> Result<()> {
        self.switch_camera(true)?;
        let mut calm = 0;
        for _ in 0..PATIENCE_FRAMES {
            self.render()?;
            calm = if self.pipelines().waiting_pipelines().next().is_none() { calm + 1 } else { 0 };
            if calm == CALM_FRAMES {
                break;
            }
        }
        for pipeline in self.pipelines().pipelines() {
            match &pipeline.state {
                CachedPipelineState::Ok(_) => {}
                state => bail!("a shader did not compile: {state:?}"),
            }
        }
        Ok(())
    }

    /// The name of the graphics card.
    pub(crate) fn adapter(&self) -> String {
        self.app.world().resource::<RenderAdapterInfo>().name.clone()
    }

    pub(crate) fn switch_camera(&mut self, on: bool) -> Result<()> {
        let world = self.app.world_mut();
        world.query_filtered::<&mut Camera, With<Eye>>().single_mut(world)?.is_active = on;
        Ok(())
    }

    fn pipelines(&self) -> &PipelineCache {
        self.app.sub_app(RenderApp).world().resource()
    }

    /// Draws the same instant once more, and waits until that is done.
    pub(crate) fn render(&mut self) -> Result<()> {
        self.update(Duration::ZERO);
        self.await_drawing()
    }

    pub(super) fn await_drawing(&self) -> Result<()> {
        ensure!(self.app.should_exit().is_none(), "the renderer failed");
        let device = self.app.world().resource::<RenderDevice>();
        device
            .poll(PollType::wait_indefinitely())
            .map(drop)
            .context("the graphics card did not answer")
    }

    fn update(&mut self, dt: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
        self.app.update();
        self.app.world_mut().resource_mut::<CurrentFrame>().forget();
    }
}
