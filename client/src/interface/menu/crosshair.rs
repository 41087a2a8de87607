//! The section that shapes the crosshair, beside a picture of it on the grounds that it must show on.

use super::form::{Form, Scale};
use crate::interface::hud::block::{card, chip, row};
use crate::interface::hud::{GAP, crosshair};
use crate::settings::{Crosshair, Rgb, Settings, Shape};

const COLORS: [(Rgb, &str); 7] = [
    (Rgb::GREEN, "Green"),
    (Rgb([0x20, 0xf0, 0xff]), "Cyan"),
    (Rgb([0xff, 0xff, 0xff]), "White"),
    (Rgb([0xff, 0xf0, 0x20]), "Yellow"),
    (Rgb([0xff, 0x30, 0x30]), "Red"),
    (Rgb([0xff, 0x40, 0xf0]), "Magenta"),
    (Rgb([0x00, 0x00, 0x00]), "Black"),
];
/// A sunlit wall, the sky, grass and deep shade.
const GROUNDS: [[Rgb; 2]; 2] = [
    [Rgb([0xf4, 0xe8, 0xcc]), Rgb([0x8c, 0xb4, 0xe4])],
    [Rgb([0x7f, 0x94, 0x50]), Rgb([0x2c, 0x2a, 0x34])],
];

pub(super) fn rows(form: &mut Form, Settings { hud, crosshair: style, .. }: &mut Settings) {
    let shapes =
        [(Shape::Cross, "Cross"), (Shape::CrossAndDot, "Cross and dot"), (Shape::Dot, "Dot")];
    form.choice("Crosshair", &mut hud.crosshair, &shapes);
    form.choice("Colour", &mut style.color, &COLORS);
    form.help("settings.toml takes any colour.");
    let pixels = |least, most| Scale::new(least..=most, 1.0, "");
    form.number("Size", &mut style.size, pixels(1.0, 40.0));
    form.number("Thickness", &mut style.thickness, pixels(1.0, 10.0));
    form.number("Gap", &mut style.gap, pixels(0.0, 40.0));
    form.number("Outline", &mut style.outline, pixels(0.0, 4.0));
    form.choice(
        "Movement",
        &mut style.is_static,
        &[(false, "Opens with the spread"), (true, "Static")],
    );
    if form.button("Restore the usual crosshair") {
        (hud.crosshair, *style) = (Shape::Cross, Crosshair::default());
    }
    let swatch = |ground: Rgb| {
        chip(22.0 * GAP, 22.0 * GAP, ground.into()).holding(crosshair::figure(
            hud.crosshair,
            *style,
            0.0,
        ))
    };
    form.beside(card(1.0, GROUNDS.map(|pair| row(1.0, pair.map(swatch)))));
}
