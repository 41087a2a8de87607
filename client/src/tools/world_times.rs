//! `holdover benchmark --cpu`: what a frame of play costs the processor, with no driver under it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use anyhow::Result;
use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderGraph, RenderGraphSystems};
use holdover_shared::replica::Intent;
use serde::Serialize;

use super::no_gpu;
use super::shoot::Shoot;
use crate::scene::happenings::Happenings;

/// A deathmatch's warm-up and countdown are over by then, and its walls are full of holes.
const SETTLE_S: f32 = 16.0;
/// Frames that are then drawn and not timed, in which shaders are made, as behind the loading screen.
const REHEARSED: usize = 256;
/// The player turns all the time, by 90° a second, so that nothing is spared for standing still.
const TURN_RAD: f32 = 0.0245;
/// The frames over which draw calls and passes are counted. Counting is slow, so they are not timed.
const COUNTED: usize = 16;

#[derive(Serialize)]
pub(super) struct WorldTimes {
    players: usize,
    bullets_per_frame: f64,
    /// The median, from reading the packets to submitting the picture.
    frame_ms: f64,
    slowest_frame_ms: f64,
    draw_calls: usize,
    passes: usize,
    /// The median and the 95th percentile of each.
    main_world_ms: [f64; 2],
    render_world_ms: [f64; 2],
}

/// A schedule before all the others of the main world, and one after them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, ScheduleLabel)]
struct Edge(usize);

/// When the main world began and ended, and when the render world had recorded its passes.
#[derive(Clone)]
struct Passed(Arc<Mutex<[Instant; 3]>>);

impl Passed {
    fn times(&self) -> MutexGuard<'_, [Instant; 3]> {
        self.0.lock().expect("nothing panics with it")
    }

    fn mark(&self, point: usize) -> impl Fn() + use<> {
        let passed = self.clone();
        move || passed.times()[point] = Instant::now()
    }
}

impl WorldTimes {
    pub(super) fn of(shoot: &mut Shoot, frames: u16) -> Result<Self> {
        let app = &mut shoot.studio.app;
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_before(First, Edge(0));
        order.labels.push(Edge(1).intern());
        let passed = Passed(Arc::new(Mutex::new([Instant::now(); 3])));
        app.add_systems(Edge(0), passed.mark(0)).add_systems(Edge(1), passed.mark(1));
        let recorded =
            passed.mark(2).after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp).add_systems(RenderGraph, recorded);
        shoot.wait(SETTLE_S)?;
        shoot.studio.roll()?;
        let turning = Intent { turn: Vec2::X * TURN_RAD, ..default() };
        (0..REHEARSED).try_for_each(|_| shoot.frame(turning).map(drop))?;

        let (mut times, mut bullets) = ([const { Vec::new() }; 3], 0);
        for _ in 0..frames {
            shoot.let_time_pass();
            let began = Instant::now();
            shoot.present(turning)?;
            shoot.studio.await_drawing()?;
            let [start, end, recorded] = *passed.times();
            let spans = [began.elapsed(), end - start, recorded - end];
            times.iter_mut().zip(spans).for_each(|(all, span)| all.push(span));
            bullets += shoot.studio.app.world().resource::<Happenings>().bullets.len();
        }
        let [[frame_ms, _, slowest_frame_ms], main, render] = times.map(|mut all| {
            all.sort();
            [50, 95, 100].map(|percent| all[(all.len() - 1) * percent / 100].as_secs_f64() * 1000.0)
        });
        let [main_world_ms, render_world_ms] =
            [main, render].map(|[median, slow, _]| [median, slow]);
        let counts =
            no_gpu::count(|| (0..COUNTED).try_for_each(|_| shoot.frame(turning).map(drop)))?;
        let [draw_calls, passes] = counts.map(|count| count.div_ceil(COUNTED));
        let players = shoot.view.scene.figures.len();
        let bullets_per_frame = bullets as f64 / f64::from(frames);
        Ok(Self {
            players,
            bullets_per_frame,
            frame_ms,
            slowest_frame_ms,
            draw_calls,
            passes,
            main_world_ms,
            render_world_ms,
        })
    }
}

impl fmt::Display for WorldTimes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} players, {:.1} bullets a frame", self.players, self.bullets_per_frame)?;
        write!(
            out,
            "\nframe: {:.2} ms, the slowest {:.2} ms",
            self.frame_ms, self.slowest_frame_ms
        )?;
        write!(out, "\n{} draw calls in {} passes", self.draw_calls, self.passes)?;
        for (world, [median, slow]) in
            [("main", self.main_world_ms), ("render", self.render_world_ms)]
        {
            write!(out, "\n{world} world: {median:.2} ms, 95% within {slow:.2} ms")?;
        }
        Ok(())
    }
}
