//! The settings, in sections. Each change is in force at once.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::Monitor;
use holdover_shared::protocol::Key;
use holdover_shared::text::MAX_NAME_CHARS;

use super::form::{Form, Scale};
use super::{Desk, bindings, crosshair};
use crate::input::Layout;
use crate::interface::hud::faint;
use crate::settings::{Accent, AntiAliasing, Effect, Input, Opponents, Preset, Settings};

const SECTIONS: [&str; 7] = ["Player", "Aim", "Keys", "Crosshair", "Sound", "Display", "Picture"];

#[derive(Default)]
pub(super) struct Draft {
    section: usize,
    pub(super) bindings: bindings::Draft,
}

#[derive(SystemParam)]
pub(crate) struct Monitors<'w, 's>(Query<'w, 's, (Entity, Ref<'static, Monitor>)>);

impl Monitors<'_, '_> {
    /// Whether one has just been found.
    pub(crate) fn is_new(&self) -> bool {
        self.0.iter().any(|(_, monitor)| monitor.is_added())
    }

    /// From left to right.
    pub(crate) fn list(&self) -> Vec<(Entity, &Monitor)> {
        let mut all =
            Vec::from_iter(self.0.iter().map(|(entity, monitor)| (entity, monitor.into_inner())));
        all.sort_by_key(|(_, monitor)| monitor.physical_position.to_array());
        all
    }
}

impl Draft {
    pub(super) fn page(
        &mut self,
        form: &mut Form,
        desk: &mut Desk,
        layout: &Layout,
        monitors: &Monitors,
    ) -> &'static str {
        form.tabs(&mut self.section, &SECTIONS);
        match self.section {
            0 => player(form, desk),
            1 => aim(form, desk.settings),
            2 => self.bindings.rows(form, &mut desk.settings.controls, layout),
            3 => crosshair::rows(form, desk.settings),
            4 => sound(form, desk.settings),
            5 => display(form, desk.settings, monitors),
            _ => graphics(form, desk.settings),
        }
        desk.way_back(form);
        "Settings"
    }
}

fn player(form: &mut Form, desk: &mut Desk) {
    let Settings { name, view, hud, replays, .. } = &mut *desk.settings;
    form.field("Name", name, MAX_NAME_CHARS, false);
    let id = desk.connector.key.as_ref().map(|key| key.id().to_string());
    if form.remarked("Copy your id", id.as_deref().unwrap_or("You have none"), faint()) {
        desk.copied = id.clone().ok();
    }
    form.help(match id {
        Ok(_) => format!(
            "To move it, copy {} to the other machine.",
            Key::path(desk.connector.folder()).display()
        ),
        Err(fault) => fault.in_brief(),
    });
    form.number("Field of view", &mut view.field_of_view, Scale::new(60.0..=120.0, 1.0, "°"));
    form.help("Across a screen of 16:9. A wider screen shows more.");
    form.toggle("Head bob", &mut view.head_bob);
    form.choice("Your side", &mut hud.accent, &[(Accent::Teal, "Teal"), (Accent::Blue, "Blue")]);
    form.help("Blue, with yellow opponents, is safe for colour-blind players.");
    let foes =
        [(Opponents::Red, "Red"), (Opponents::Yellow, "Yellow"), (Opponents::Magenta, "Magenta")];
    form.choice("Opponents", &mut hud.opponents, &foes);
    form.help("Yellow, with your side in blue, is safe for colour-blind players.");
    form.toggle("Kill-cam", &mut replays.kill_cam);
    form.help("After a death, the last seconds through the killer's eyes.");
    form.toggle("Record my games", &mut replays.record);
    form.help(format!("Solo games and those that you host, up to {} MB in all.", replays.limit_mb));
    form.toggle("Net graph", &mut hud.net_graph);
    form.toggle("Show the keys next game", &mut hud.show_keys);
}

fn aim(form: &mut Form, Settings { input, .. }: &mut Settings) {
    let distance = |input: &Input| {
        match cfg!(target_os = "macos") {
        true => "macOS reports the pointer's movement, not the mouse's. Switch off Pointer acceleration in its Mouse settings.".into(),
        false => format!("{:.1} cm per 360° at {} DPI. A number can be typed.", input.centimetres_per_turn(), input.dpi),
    }
    };
    let scale = Scale::new(0.1..=8.0, 0.05, "").decimals(3).typed_within(0.001..=100.0);
    form.number("Sensitivity", &mut input.sensitivity, scale);
    form.help(distance(input));
    form.number(
        "Your mouse's DPI",
        &mut input.dpi,
        Scale::new(200.0..=6400.0, 50.0, "").typed_within(1.0..=100_000.0),
    );
    form.help(distance(input));
    let scale = Scale::new(0.2..=2.0, 0.05, " ×").decimals(3).typed_within(0.01..=10.0);
    form.number("Behind the sights", &mut input.sights_factor, scale);
    form.help("At 1, a move of the mouse covers as much of the screen as from the hip.");
    form.number(
        "Stick speed",
        &mut input.stick_speed,
        Scale::new(60.0..=720.0, 10.0, "°/s").typed_within(1.0..=2000.0),
    );
    form.toggle("Invert up and down", &mut input.invert);
    form.choice("Crouch", &mut input.toggle_crouch, &[(false, "Hold"), (true, "Toggle")]);
    form.choice("Sights", &mut input.toggle_sights, &[(false, "Hold"), (true, "Toggle")]);
}

fn sound(form: &mut Form, Settings { audio, .. }: &mut Settings) {
    form.share("Volume", &mut audio.volume);
    form.share("Effects", &mut audio.effects);
    form.share("Radio", &mut audio.music);
}

fn display(form: &mut Form, Settings { window, .. }: &mut Settings, monitors: &Monitors) {
    form.choice("Window", &mut window.fullscreen, &[(false, "Windowed"), (true, "Full screen")]);
    let name = |(number, (_, own)): (u8, (_, &Monitor))| {
        (number, format!("{number}: {} × {}", own.physical_width, own.physical_height))
    };
    let names = Vec::from_iter((1..=16).zip(monitors.list()).map(name));
    let names = names.iter().map(|(number, name)| (*number, name.as_str()));
    form.choice(
        "Monitor",
        &mut window.monitor,
        &Vec::from_iter([(0, "Automatic")].into_iter().chain(names)),
    );
    form.help("They are counted from the left.");
    form.toggle("Vsync", &mut window.vsync);
    form.help("It ends tearing, and adds input lag.");
    let (mut capped, mut cap) = (window.frame_cap > 0, f32::from(window.frame_cap));
    form.toggle("Frame cap", &mut capped);
    if capped {
        cap = if cap > 0.0 { cap } else { crate::settings::Window::default().frame_cap.into() };
        form.number(
            "Frames a second",
            &mut cap,
            Scale::new(30.0..=480.0, 30.0, "").typed_within(10.0..=1000.0),
        );
    }
    window.frame_cap = if capped { cap as u16 } else { 0 };
    form.number("Render scale", &mut window.render_scale, Scale::new(25.0..=100.0, 5.0, "%"));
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
        let anti_aliasing = std::mem::replace(graphics, preset.into()).anti_aliasing;
        graphics.anti_aliasing = anti_aliasing;
    }
    let ways =
        [(AntiAliasing::Off, "Off"), (AntiAliasing::Fxaa, "FXAA"), (AntiAliasing::Smaa, "SMAA")];
    form.choice("Anti-aliasing", &mut graphics.anti_aliasing, &ways);
    form.help("FXAA is the cheaper, and SMAA the sharper.");
    for (effect, title, _) in Effect::ALL {
        let mut on = graphics.has(effect);
        form.toggle(title, &mut on);
        if on != graphics.has(effect) {
            graphics.switch(effect, on);
        }
    }
}
