//! `holdover benchmark --cpu`: what a frame of play costs the processor, apart from rasterising.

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

use super::shoot::Shoot;
use crate::scene::happenings::Happenings;

/// A deathmatch's warm-up and countdown are over by then, and its walls are full of holes.
const SETTLE_S: u32 = 20;

/// The median and the 95th percentile of each.
#[derive(Serialize)]
pub(super) struct WorldTimes {
    players: usize,
    bullets_per_frame: f64,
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
        for _ in 0..SETTLE_S * 10 {
            shoot.wait(0.1)?;
            shoot.studio.await_drawing()?;
        }
        shoot.studio.rolling(|_| Ok(()))?;

        shoot.studio.switch_camera(true)?;
        let (mut main, mut render, mut bullets) = (Vec::new(), Vec::new(), 0);
        for _ in 0..frames {
            shoot.frame(Intent::default())?;
            let world = shoot.studio.app.world();
            let [start, end, recorded] = *passed.times();
            render.push((recorded - end).as_secs_f64());
            main.push((end - start).as_secs_f64());
            bullets += world.resource::<Happenings>().bullets.len();
            shoot.studio.await_drawing()?;
        }
        let [main_world_ms, render_world_ms] = [main, render].map(|mut times| {
            times.sort_by(f64::total_cmp);
            [50, 95].map(|percent| times[times.len() * percent / 100] * 1000.0)
        });
        let players = shoot.view.scene.figures.len();
        let bullets_per_frame = bullets as f64 / f64::from(frames);
        Ok(Self { players, bullets_per_frame, main_world_ms, render_world_ms })
    }
}

impl fmt::Display for WorldTimes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} players, {:.1} bullets a frame", self.players, self.bullets_per_frame)?;
        for (world, [median, slow]) in
            [("main", self.main_world_ms), ("render", self.render_world_ms)]
        {
            write!(out, "\n{world} world: {median:.2} ms, 95% within {slow:.2} ms")?;
        }
        Ok(())
    }
}
