//! Draws a mesh from above, with the level's things and its faults. North, which is -Z, is up.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use image::{Rgb, RgbImage};

use super::{Audit, Mesh, grid};
use crate::map::{Effect, Map, Team};

/// The longer side of the floor, and the rim round it, in pixels.
const SIDE: f32 = 1400.0;
const RIM: f32 = 40.0;
/// The mesh keeps about this far from walls, in metres.
const EROSION_M: f32 = 0.2;

const PAPER: [u8; 3] = [22, 26, 36];
/// The lowest and the highest.
const FLOORS: [[u8; 3]; 2] = [[62, 82, 112], [226, 222, 204]];
const PIT: [u8; 3] = [132, 44, 52];
const HURT: [u8; 3] = [232, 110, 30];
const JUMP: [u8; 3] = [70, 170, 170];
const RIDE: [u8; 3] = [176, 110, 255];
const MOVER: [u8; 3] = [150, 104, 48];
const SPAWN: [u8; 3] = [70, 220, 110];
const PICKUP: [u8; 3] = [255, 214, 64];
const TEAMS: [[u8; 3]; 2] = [[60, 130, 255], [255, 120, 150]];
const FAULT: [u8; 3] = [255, 36, 36];

struct Canvas {
    image: RgbImage,
    /// In metres: the first pixel's corner, and a pixel's side.
    origin: Vec2,
    pixel: f32,
}

impl Canvas {
    /// Paints the pixels in a rectangle whose middles `are_in`.
    fn fill(&mut self, corners: [Vec2; 2], color: [u8; 3], are_in: impl Fn(Vec2) -> bool) {
        let last = Vec2::new(self.image.width() as f32, self.image.height() as f32) - 1.0;
        let place =
            |point: Vec2| ((point - self.origin) / self.pixel).clamp(Vec2::ZERO, last).as_ivec2();
        for at in grid(corners.map(place)) {
            if are_in(self.origin + (at.as_vec2() + 0.5) * self.pixel) {
                self.image.put_pixel(at.x as u32, at.y as u32, Rgb(color));
            }
        }
    }

    /// Its radii are in pixels.
    fn ring(&mut self, at: Vec3, radii: [f32; 2], color: [u8; 3]) {
        let [inner, outer] = radii.map(|radius| radius * self.pixel);
        let is_in = |point: Vec2| (inner..=outer).contains(&point.distance(at.xz()));
        self.fill([at.xz() - outer, at.xz() + outer], color, is_in);
    }

    fn dot(&mut self, at: Vec3, radius: f32, color: [u8; 3]) {
        self.ring(at, [0.0, radius + 2.0], PAPER);
        self.ring(at, [0.0, radius], color);
    }

    fn line(&mut self, [from, to]: [Vec3; 2], radius: f32, color: [u8; 3]) {
        let count = (from.xz().distance(to.xz()) / self.pixel).clamp(1.0, 2.0 * SIDE);
        (0..=count as u32)
            .for_each(|n| self.ring(from.lerp(to, n as f32 / count), [0.0, radius], color));
    }
}

impl Mesh {
    /// A PNG file.
    pub(crate) fn picture(&self, map: &Map) -> Vec<u8> {
        let mut nodes =
            Vec::from_iter((0..self.patches.len()).filter(|&node| self.ways[node].is_some()));
        nodes.sort_by(|&a, &b| self.patches[a].heights[0].total_cmp(&self.patches[b].heights[0]));
        let floor = nodes.iter().flat_map(|&node| {
            let patch = &self.patches[node];
            patch.corners().map(|corner| corner.extend(patch.middle().y).xzy())
        });
        let points = floor
            .chain(map.spawns.iter().map(|own| own.at))
            .chain(map.features.iter().map(|own| own.at));
        let [min, max] =
            points.fold([Vec3::MAX, Vec3::MIN], |[min, max], at| [min.min(at), max.max(at)]);
        let pixel = (max - min).xz().max_element().max(1.0) / SIDE;
        let size = ((max - min).xz() / pixel + 2.0 * RIM).as_uvec2();
        let image = RgbImage::from_pixel(size.x, size.y, Rgb(PAPER));
        let mut canvas = Canvas { image, origin: min.xz() - RIM * pixel, pixel };

        for feature in map.features.iter().filter(|own| matches!(own.effect, Effect::Hurt(_))) {
            canvas.fill(feature.corners().map(Vec3::xz), HURT, |_| true);
        }
        for &node in &nodes {
            let patch = &self.patches[node];
            let share = (patch.middle().y - min.y) / (max.y - min.y).max(4.0);
            let [low, high] = FLOORS.map(|color| Vec3::from(color.map(f32::from)));
            let color = low.lerp(high, share).to_array().map(|part| part as u8);
            let [least, most] = patch.corners();
            let color = if self.leads_home[node] { color } else { PIT };
            canvas.fill([least - EROSION_M, most + EROSION_M], color, |_| true);
        }
        for way in nodes.iter().flat_map(|&node| self.ways(node)) {
            for [from, to] in way.steps.array_windows().filter(|[from, _]| from.jumps) {
                canvas.line([from.feet, to.feet], 0.7, JUMP);
            }
        }
        draw_things(&mut canvas, map);
        Audit::of(map, self)
            .faults
            .iter()
            .for_each(|(at, _)| canvas.ring(*at, [17.0, 21.0], FAULT));

        let mut file = std::io::Cursor::new(Vec::new());
        canvas
            .image
            .write_to(&mut file, image::ImageFormat::Png)
            .expect("memory takes any picture");
        file.into_inner()
    }
}

fn draw_things(canvas: &mut Canvas, map: &Map) {
    map.movers.iter().for_each(|mover| canvas.fill(mover.bounds.map(Vec3::xz), MOVER, |_| true));
    for feature in &map.features {
        match feature.effect {
            Effect::Pad(to) | Effect::Teleporter(to) => {
                canvas.fill(feature.corners().map(Vec3::xz), RIDE, |_| true);
                canvas.line([feature.at, to], 1.2, RIDE);
                canvas.ring(to, [4.0, 7.0], RIDE);
            }
            Effect::Ladder => canvas.dot(feature.at, 6.0, RIDE),
            Effect::Pickup(_) => canvas.dot(feature.at, 5.0, PICKUP),
            Effect::Flag(team) => {
                canvas.dot(feature.at, 12.0, TEAMS[usize::from(team == Team::Red)])
            }
            Effect::Hurt(_) => {}
        }
    }
    for spawn in &map.spawns {
        let ahead =
            Quat::from_rotation_y(spawn.yaw.to_radians()) * Vec3::NEG_Z * 22.0 * canvas.pixel;
        canvas.dot(spawn.at, 8.0, SPAWN);
        canvas.line([spawn.at, spawn.at + ahead], 2.0, SPAWN);
    }
}
