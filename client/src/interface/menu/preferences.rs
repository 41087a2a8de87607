//! The settings, in sections. Each change is in force at once.

use bevy::prelude::KeyCode;
use holdover_shared::text::MAX_NAME_CHARS;

use super::Desk;
use super::form::Form;
use crate::input::{Actions, Layout};
use crate::interface::hud::faint;
use crate::palette::{BRASS, ORANGE};
use crate::settings::{Accent, Action, Binding, Controls, Crosshair, Effect, Preset, Settings};

const SECTIONS: [&str; 6] = ["Player", "Aim", "Controls", "Sound", "Display", "Graphics"];

#[derive(Default)]
pub(super) struct Draft {
    section: usize,
    /// The action that the next press is bound to.
    awaited: Option<Action>,
}

impl Draft {
    /// Returns whether a press is awaited, or has just been taken.
    pub(super) fn bind(&mut self, actions: &Actions, settings: &mut Settings) -> bool {
        let Some(action) = self.awaited else { return false };
        if let Some(binding) = actions.raw.filter(|binding| binding.can_be_saved()) {
            self.awaited = None;
            if binding != Binding::Key(KeyCode::Escape) {
                settings.controls.bind(action, binding);
            }
        }
        true
    }

    pub(super) fn page(
        &mut self,
        form: &mut Form,
        desk: &mut Desk,
        layout: &Layout,
    ) -> &'static str {
        form.tabs(&mut self.section, &SECTIONS);
        match self.section {
            0 => player(form, desk.settings),
            1 => aim(form, desk.settings),
            2 => self.controls(form, &mut desk.settings.controls, layout),
            3 => sound(form, desk.settings),
            4 => display(form, desk.settings),
            _ => graphics(form, desk.settings),
        }
        desk.way_back(form);
        "Settings"
    }

    fn controls(&mut self, form: &mut Form, controls: &mut Controls, layout: &Layout) {
        for action in Action::all() {
            let names =
                Vec::from_iter(controls.of(action).iter().map(|&binding| layout.name(binding)))
                    .join(", ");
            let usual = "It takes a key, a mouse button, the wheel or a gamepad's button.";
            let (remark, color, help) = match controls.conflict(action) {
                _ if self.awaited == Some(action) => {
                    ("Press something".into(), BRASS, "Esc keeps it as it is.".into())
                }
                Some(other) => (
                    format!("{names} (!)"),
                    ORANGE,
                    format!("It shares a binding with {}.", other.title()),
                ),
                None => (names, faint(), usual.into()),
            };
            if form.labelled(action.title(), &remark, color) {
                self.awaited = Some(action);
            }
            form.help(help);
        }
        if form.button("Restore the usual controls") {
            *controls = Controls::default();
        }
    }
}

fn player(form: &mut Form, Settings { name, view, hud, .. }: &mut Settings) {
    form.field("Name", name, MAX_NAME_CHARS, false);
    form.slider("Field of view", &mut view.field_of_view, 60.0..=120.0, 1.0, |degrees| {
        format!("{degrees}°")
    });
    form.help("Across a screen of 16:9. A wider screen shows more.");
    form.toggle("Head bob", &mut view.head_bob);
    let crosshairs = [
        (Crosshair::Cross, "Cross"),
        (Crosshair::CrossAndDot, "Cross and dot"),
        (Crosshair::Dot, "Dot"),
    ];
    form.choice("Crosshair", &mut hud.crosshair, &crosshairs);
    form.choice(
        "Accent",
        &mut hud.accent,
        &[(Accent::Teal, "Teal"), (Accent::Blue, "Colour-blind safe")],
    );
    form.toggle("Net graph", &mut hud.net_graph);
    form.toggle("Show the keys next game", &mut hud.show_keys);
}

fn aim(form: &mut Form, Settings { input, .. }: &mut Settings) {
    let distance = |input: &crate::settings::Input| {
        format!("{:.1} cm per 360° at {} DPI.", input.centimetres_per_turn(), input.dpi)
    };
    form.slider("Sensitivity", &mut input.sensitivity, 0.1..=8.0, 0.05, |value| {
        format!("{value:.2}")
    });
    form.help(distance(input));
    form.slider("Your mouse's DPI", &mut input.dpi, 200.0..=6400.0, 50.0, |dpi| dpi.to_string());
    form.help(distance(input));
    form.slider("Behind the sights", &mut input.sights_factor, 0.2..=2.0, 0.05, |factor| {
        format!("× {factor:.2}")
    });
    form.help("At 1, a move of the mouse covers as much of the screen as from the hip.");
    form.slider("Stick speed", &mut input.stick_speed, 60.0..=720.0, 10.0, |speed| {
        format!("{speed}°/s")
    });
    form.toggle("Invert up and down", &mut input.invert);
    form.choice("Crouch", &mut input.toggle_crouch, &[(false, "Hold"), (true, "Toggle")]);
    form.choice("Sights", &mut input.toggle_sights, &[(false, "Hold"), (true, "Toggle")]);
}

fn sound(form: &mut Form, Settings { audio, .. }: &mut Settings) {
    for (label, volume) in [
        ("Volume", &mut audio.volume),
        ("Effects", &mut audio.effects),
        ("Radio", &mut audio.music),
    ] {
        form.slider(label, volume, 0.0..=1.0, 0.05, |share| format!("{:.0}%", share * 100.0));
    }
}

fn display(form: &mut Form, Settings { window, .. }: &mut Settings) {
    form.choice("Window", &mut window.fullscreen, &[(false, "Windowed"), (true, "Full screen")]);
    form.toggle("Vsync", &mut window.vsync);
    form.help("It ends tearing, and adds input lag.");
    let caps = [
        (30, "30"),
        (60, "60"),
        (120, "120"),
        (144, "144"),
        (165, "165"),
        (240, "240"),
        (360, "360"),
        (0, "None"),
    ];
    form.choice("Frame cap", &mut window.frame_cap, &caps);
    form.slider("Render scale", &mut window.render_scale, 25.0..=100.0, 5.0, |percent| {
        format!("{percent}%")
    });
    form.help("The world is drawn smaller and stretched. Text stays sharp.");
}

fn graphics(form: &mut Form, Settings { graphics, .. }: &mut Settings) {
    let mut preset = graphics.preset();
    form.choice(
        "Preset",
        &mut preset,
        &[(Preset::Low, "Low"), (Preset::Medium, "Medium"), (Preset::High, "High")],
    );
    if preset != graphics.preset() {
        *graphics = preset.into();
    }
    for (effect, title, _) in Effect::ALL {
        let mut on = graphics.has(effect);
        form.toggle(title, &mut on);
        if on != graphics.has(effect) {
            graphics.switch(effect, on);
        }
    }
}
