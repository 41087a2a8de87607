//! Renders the real game and looks at the pixels.

mod closed_loop;
mod effects;
mod light;
mod maps;

use std::sync::Arc;
use std::time::Duration;

use bevy::math::{UVec2, Vec2, Vec3};
use holdover_server::Config;
use holdover_shared::map::Viewpoint;
use holdover_shared::protocol::Hello;
use holdover_shared::sim::Buttons;
use holdover_shared::view::View;
use image::RgbImage;

use super::shoot::Shoot;
use super::studio::Studio;
use crate::net::Session;
use crate::settings::Settings;
use crate::state::Seen;

const SIZE: UVec2 = UVec2::new(640, 360);
/// Pixels from the middle of the picture to 45°, which is its edge in a field of view of 90°.
const FOCAL_LENGTH: f32 = SIZE.x as f32 / 2.0;

fn without_hud() -> Settings {
    let mut settings = Settings::default();
    settings.hud.visible = false;
    settings
}

fn shoot_on(map: &str) -> Shoot {
    let mut config = Config::default();
    config.map = map.to_owned();
    Shoot::new(Session::staged(config, &Hello::default()).unwrap(), SIZE, without_hud()).unwrap()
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

fn still(view: View) -> Seen {
    Seen { view: Arc::new(view), events: Vec::new(), stats: Default::default() }
}

/// Where a point of the world is drawn, from the hip.
fn pixel_of(view: &View, point: Vec3) -> UVec2 {
    let seen = view.rotation().inverse() * (point - view.camera);
    (SIZE.as_vec2() / 2.0 + Vec2::new(seen.x, -seen.y) / -seen.z * FOCAL_LENGTH).as_uvec2()
}

/// The direction through the middle of a pixel, with a length of one along the line of sight.
fn ray_through(view: &View, pixel: UVec2) -> Vec3 {
    let offset = (pixel.as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) / FOCAL_LENGTH;
    view.rotation() * Vec3::new(offset.x, -offset.y, -1.0)
}

/// From 0 to 255.
fn brightness(picture: &RgbImage, pixel: UVec2) -> f32 {
    picture[(pixel.x, pixel.y)].0.map(f32::from).iter().sum::<f32>() / 3.0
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
