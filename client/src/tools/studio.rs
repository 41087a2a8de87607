//! The real game's drawing, off screen and frame by frame.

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

use crate::frame::{CurrentFrame, Focus};
use crate::game;
use crate::scene::camera::Eye;
use crate::settings::Settings;

/// Frames in which no pipeline may be missing before a picture counts as whole. A change takes
/// that long to reach the renderer and ask for its pipelines.
const CALM_FRAMES: usize = 2;
/// The most frames to wait for that, or for the picture to come back.
const PATIENCE_FRAMES: usize = 100;

pub(crate) struct Studio {
    pub(crate) app: App,
    canvas: Handle<Image>,
}

impl Studio {
    pub(crate) fn new(size: UVec2, settings: Settings, first: CurrentFrame) -> Self {
        Self::with(size, settings, first, |_| {})
    }

    /// With `more` than the drawing.
    pub(crate) fn with(
        size: UVec2,
        settings: Settings,
        first: CurrentFrame,
        more: impl FnOnce(&mut App),
    ) -> Self {
        let windowless = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let mut engine = game::engine()
            .set(windowless)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        if cfg!(test) {
            // A process has one logger, and tests have many studios.
            engine = engine.disable::<LogPlugin>();
        }
        let mut app = App::new();
        app.add_plugins(engine).insert_resource(settings).insert_resource(first);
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
        studio
    }

    /// Moves everything on by a frame of length `dt`, without the cost of rendering it.
    pub(crate) fn show(&mut self, frame: CurrentFrame, dt: Duration) {
        self.app.insert_resource(frame);
        self.update(dt);
    }

    /// Renders the last frame shown.
    pub(crate) fn capture(&mut self) -> Result<RgbImage> {
        self.rolling(|studio| {
            let (done, pictures) = std::sync::mpsc::channel();
            let deliver =
                move |captured: On<ScreenshotCaptured>| drop(done.send(captured.image.clone()));
            let canvas = studio.canvas.clone();
            studio.app.world_mut().spawn(Screenshot::image(canvas)).observe(deliver);
            for _ in 0..PATIENCE_FRAMES {
                studio.render()?;
                if let Ok(picture) = pictures.try_recv() {
                    return Ok(picture.try_into_dynamic()?.to_rgb8());
                }
            }
            bail!("the picture never came back from the graphics card")
        })
    }

    /// Does `work` with the camera on and every shader ready. One that does not compile is an error.
    pub(crate) fn rolling<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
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
        let outcome = work(self);
        self.switch_camera(false)?;
        outcome
    }

    /// The name of the graphics card.
    pub(crate) fn adapter(&self) -> String {
        self.app.world().resource::<RenderAdapterInfo>().name.clone()
    }

    pub(super) fn switch_camera(&mut self, on: bool) -> Result<()> {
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
