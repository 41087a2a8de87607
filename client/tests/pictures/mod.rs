//! Renders the real game and looks at the pixels.

mod closed_loop;
mod effects;
mod fights;
mod figures;
mod foliage;
mod hud;
mod lamps;
mod light;
mod maps;
#[path = "../../../shared/tests/support/model.rs"]
mod model;
mod ordnance;
mod screens;
mod shading;
mod shots;
mod things;

use std::sync::Arc;
use std::time::Duration;

use bevy::math::{UVec2, Vec2, Vec3};
use holdover_server::Config;
use holdover_shared::map::Viewpoint;
use holdover_shared::protocol::Hello;
use holdover_shared::replica::Frame;
use holdover_shared::sim::Buttons;
use holdover_shared::view::View;
use image::RgbImage;

use super::shoot::Shoot;
use super::studio::{Gpu, Studio};
use crate::frame::CurrentFrame;
use crate::session::Session;
use crate::settings::{Effect, Settings};

const SIZE: UVec2 = UVec2::new(640, 360);
/// Pixels from the middle of the picture to 45°, which is its edge in a field of view of 90°.
const FOCAL_LENGTH: f32 = SIZE.x as f32 / 2.0;

fn without_hud() -> Settings {
    let mut settings = Settings::default();
    settings.hud.visible = false;
    settings
}

fn shoot_on(map: &str) -> Shoot {
    shoot_with_data(map, None)
}

fn shoot_with_data(map: &str, folder: Option<&std::path::Path>) -> Shoot {
    let mut config = Config::default();
    config.map = map.to_owned();
    Shoot::new(
        Session::staged(config, &Hello::default()).unwrap(),
        (Gpu::Real, SIZE),
        without_hud(),
        folder,
    )
    .unwrap()
}

/// Flat grey ground with the player on its origin, a sun at a yaw and a pitch, and `more` of a map.
fn yard(sun: (i32, i32), more: &str) -> Shoot {
    yard_with(sun, more, &[])
}

fn yard_with((yaw, pitch): (i32, i32), more: &str, props: &[(&str, &[u8])]) -> Shoot {
    let map = format!(
        "version = 1\nname = 'yard'\nsun = {{ yaw = {yaw}, pitch = {pitch} }}\nspawn = [{{ at = [0, 0, 0] }}]
        [materials]
        grey.color = '#b0b0b0'
        dark.color = '#484848'
        red.color = '#e02020'
        green.color = '#20c020'
        magenta.color = '#f000f0'
        lawn = {{ color = '#409030', pattern = 'grass' }}
        [[box]]\nat = [0, -1, 0]\nsize = [1900, 1, 1900]\nmaterial = 'grey'\n{more}"
    );
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in props.iter().chain(&[("yard.toml", map.as_bytes())]) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut shoot = shoot_on(folder.path().join("yard.toml").to_str().unwrap());
    shoot.stand([0.0; 3], 0.0, 0.0);
    shoot
}

impl Shoot {
    fn visit(&mut self, name: &str) {
        self.go_to(self.viewpoint(name).unwrap(), Buttons::NONE).unwrap();
    }

    fn stand(&mut self, feet: [f32; 3], yaw: f32, pitch: f32) {
        self.go_to(Viewpoint { at: feet.into(), yaw, pitch, crouch: false }, Buttons::NONE)
            .unwrap();
    }

    fn set(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.studio.app.world_mut().resource_mut());
    }

    /// Switches all other effects off.
    fn only(&mut self, effects: &[Effect]) {
        for (effect, ..) in Effect::ALL {
            self.set(|settings| settings.graphics.switch(effect, effects.contains(&effect)));
        }
    }

    fn without_and_with(&mut self, effect: Effect) -> [RgbImage; 2] {
        [false, true].map(|on| {
            self.set(|settings| settings.graphics.switch(effect, on));
            self.picture()
        })
    }

    fn picture(&mut self) -> RgbImage {
        self.studio.capture().unwrap()
    }
}

/// A picture of `view` as `edit` leaves it.
fn retouched(studio: &mut Studio, view: &View, edit: impl FnOnce(&mut View)) -> RgbImage {
    let mut view = view.clone();
    edit(&mut view);
    studio.show(still(view), Duration::ZERO);
    studio.capture().unwrap()
}

fn still(view: View) -> CurrentFrame {
    CurrentFrame(Frame::of(Arc::new(view)))
}

/// Where a point of the world is drawn, from the hip.
fn pixel_of(view: &View, point: Vec3) -> UVec2 {
    let frame = view.rotation().inverse() * (point - view.camera);
    (SIZE.as_vec2() / 2.0 + Vec2::new(frame.x, -frame.y) / -frame.z * FOCAL_LENGTH).as_uvec2()
}

/// The direction through the middle of a pixel, with a length of one along the line of sight.
fn ray_through(view: &View, pixel: UVec2) -> Vec3 {
    let offset = (pixel.as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) / FOCAL_LENGTH;
    view.rotation() * Vec3::new(offset.x, -offset.y, -1.0)
}

/// Each from 0 to 255.
fn color_at(picture: &RgbImage, pixel: UVec2) -> Vec3 {
    picture[(pixel.x, pixel.y)].0.map(f32::from).into()
}

fn brightness(picture: &RgbImage, pixel: UVec2) -> f32 {
    color_at(picture, pixel).element_sum() / 3.0
}

/// A hole's core is darker than this, and nothing around it is.
const DARK: f32 = 60.0;

/// A hole is only a few pixels wide.
fn darkest_around(picture: &RgbImage, pixel: UVec2) -> f32 {
    let around = (0..9).map(|index| pixel + UVec2::new(index % 3, index / 3) - 1);
    around.map(|pixel| brightness(picture, pixel)).fold(f32::MAX, f32::min)
}

const RED: [bool; 3] = [true, false, false];
const GREEN: [bool; 3] = [false, true, false];
const TEAL: [bool; 3] = [false, true, true];
const YELLOW: [bool; 3] = [true, true, false];
const MAGENTA: [bool; 3] = [true, false, true];

/// Which of red, green and blue stand out.
fn hue_at(picture: &RgbImage, pixel: UVec2) -> [bool; 3] {
    let color = color_at(picture, pixel);
    color.cmpgt(Vec3::splat((color.min_element() + 50.0).max(color.max_element() - 50.0))).into()
}

fn hue(picture: &RgbImage, view: &View, point: [f32; 3]) -> [bool; 3] {
    hue_at(picture, pixel_of(view, point.into()))
}

fn differs(a: &RgbImage, b: &RgbImage, pixel: UVec2) -> bool {
    let (a, b) = (a[(pixel.x, pixel.y)].0, b[(pixel.x, pixel.y)].0);
    a.into_iter().zip(b).any(|(a, b)| a.abs_diff(b) > 6)
}

fn pixels() -> impl Iterator<Item = UVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y)))
}

fn area_between(a: &RgbImage, b: &RgbImage) -> f32 {
    pixels().filter(|&pixel| differs(a, b, pixel)).count() as f32
}
