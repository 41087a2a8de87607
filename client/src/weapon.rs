//! The weapon's model, in metres. It points along -Z, and the line of its sights is that axis.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use crate::palette::{BRASS, INK, OLIVE, ORANGE, STEEL, TEAL};
use crate::render::Kit;

pub(crate) const MUZZLE: Vec3 = Vec3::new(0.0, -0.082, -0.285);
/// Where the firing hand holds it, and where the other one does.
pub(crate) const GRIPS: [Vec3; 2] = [Vec3::new(0.0, -0.145, -0.035), Vec3::new(0.0, -0.14, -0.165)];
/// Spent cases drop out under the stock.
pub(crate) const EJECTION_PORT: Vec3 = Vec3::new(0.02, -0.1, 0.02);

#[derive(Resource)]
pub(crate) struct WeaponModel {
    pub(crate) body: Handle<Mesh>,
    /// It lies along the top.
    pub(crate) magazine: Handle<Mesh>,
    /// With its base at the origin.
    pub(crate) flash: Handle<Mesh>,
}

impl FromWorld for WeaponModel {
    fn from_world(world: &mut World) -> Self {
        let [body, magazine, flash] =
            [body(), magazine(), flash()].map(|mesh| world.add_asset(mesh));
        Self { body, magazine, flash }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<WeaponModel>();
}

#[rustfmt::skip]
fn body() -> Mesh {
    let (shell, dark) = (OLIVE, INK.lighter(0.012));
    let mut kit = Kit::default();
    // The shell: receiver, stock, butt pad, and the two loops that the hands go through.
    kit.slab(&[(-0.225, -0.062), (0.11, -0.062), (0.11, -0.112), (-0.2, -0.112), (-0.225, -0.098)], 0.0, 0.054, shell)
        .slab(&[(0.095, -0.04), (0.235, -0.046), (0.235, -0.185), (0.12, -0.185), (0.045, -0.165), (0.045, -0.1)], 0.0, 0.056, shell)
        .block([0.0, -0.116, 0.242], [0.058, 0.146, 0.018], dark)
        .slab(&[(-0.07, -0.108), (-0.025, -0.108), (0.0, -0.175), (-0.045, -0.175)], 0.0, 0.036, shell)
        .slab(&[(-0.045, -0.168), (0.07, -0.158), (0.11, -0.185), (-0.03, -0.19)], 0.0, 0.034, shell)
        .slab(&[(-0.185, -0.108), (-0.14, -0.108), (-0.12, -0.165), (-0.15, -0.175), (-0.18, -0.15)], 0.0, 0.038, shell)
        .slab(&[(-0.135, -0.16), (-0.04, -0.165), (-0.04, -0.178), (-0.145, -0.174)], 0.0, 0.022, shell)
        .slab(&[(-0.222, -0.1), (-0.205, -0.1), (-0.203, -0.14), (-0.214, -0.14)], 0.0, 0.03, shell)
        .block([0.0, -0.125, -0.082], [0.012, 0.03, 0.012], dark)
        // The barrel and its flash hider.
        .tube(Vec3::new(0.0, MUZZLE.y, -0.22), MUZZLE + Vec3::Z * 0.03, 0.008, STEEL)
        .tube(MUZZLE + Vec3::Z * 0.034, MUZZLE, 0.0115, dark)
        // The bridge over the magazine, with its rail.
        .block([0.0, -0.027, -0.135], [0.026, 0.01, 0.175], dark)
        .slab(&[(-0.222, -0.024), (-0.2, -0.024), (-0.19, -0.066), (-0.228, -0.066)], 0.0, 0.04, dark);
    for tooth in 0..9u8 {
        kit.block([0.0, -0.0208, -0.185 + 0.013 * f32::from(tooth)], [0.022, 0.003, 0.007], STEEL);
    }
    for side in [-1.0, 1.0] {
        kit.slab(&[(-0.085, -0.026), (-0.05, -0.026), (-0.025, -0.07), (-0.07, -0.07)], side * 0.024, 0.007, dark)
            .block([side * 0.016, -0.028, -0.067], [0.02, 0.006, 0.034], dark)
            .block([side * 0.031, -0.08, -0.17], [0.014, 0.011, 0.026], dark)
            .block([side * 0.0268, -0.081, -0.09], [0.002, 0.006, 0.13], dark)
            .block([side * 0.0278, -0.075, 0.165], [0.002, 0.007, 0.085], ORANGE)
            .block([side * 0.0105, -0.011, -0.21], [0.0025, 0.027, 0.012], dark);
        for (y, z) in [(-0.1, -0.12), (-0.098, 0.0), (-0.13, 0.1), (-0.15, 0.2)] {
            kit.tube(Vec3::new(0.0, y, z), Vec3::new(side * 0.0287, y, z), 0.0035, STEEL);
        }
    }
    // The sights: a ring at the rear, and a post whose bright tip ends on the axis.
    let ring = Transform::from_xyz(0.0, 0.0, -0.06).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
    kit.shape(Torus::new(0.0105, 0.0135), ring, dark)
        .block([0.0, -0.018, -0.06], [0.014, 0.012, 0.008], dark)
        .block([0.0, -0.0135, -0.21], [0.0028, 0.021, 0.004], dark)
        .block([0.0, -0.0016, -0.21], [0.0028, 0.0032, 0.004], TEAL)
        .build()
}

fn magazine() -> Mesh {
    let smoke = Color::srgb_u8(0x6e, 0x48, 0x22);
    let mut kit = Kit::default();
    kit.block([0.0, -0.052, -0.05], [0.041, 0.021, 0.27], smoke);
    kit.tube(
        Vec3::new(0.0, -0.062, 0.075),
        Vec3::new(0.0, -0.04, 0.075),
        0.022,
        INK.lighter(0.012),
    );
    for round in 0..22u8 {
        let at = Vec3::new(0.0, -0.0445, 0.043 - 0.0102 * f32::from(round));
        kit.capsule(at - Vec3::X * 0.011, at + Vec3::X * 0.011, 0.0038, BRASS.darker(0.12));
    }
    kit.build()
}

/// A star of spikes, the longest straight ahead.
fn flash() -> Mesh {
    let mut kit = Kit::default();
    let around = (0..5u8).map(|spike| Vec2::from_angle(TAU * f32::from(spike) / 5.0) * 0.055);
    for tip in around.map(|side| side.extend(-0.04)).chain([Vec3::NEG_Z * 0.17]) {
        let spike = Cone::new(0.014, tip.length()).mesh().resolution(5);
        kit.shape(spike, Kit::along(Vec3::ZERO, tip), Color::WHITE);
    }
    kit.build()
}
