//! The title, the pause menu, and the page that hosts a game.

use holdover_server::{Config, Server};
use holdover_shared::bot::Skill;
use holdover_shared::map::ModeName;
use holdover_shared::quic::DEFAULT_PORT;

use super::form::{Form, NAME};
use super::{Desk, Next, Page};
use crate::interface::hud::faint;
use crate::palette::{BRASS, PAPER};
use crate::session::Plan;

/// In characters, so that one in any script fits in a hello.
const PASSWORD_CHARS: usize = 64;
/// The most of this machine's addresses that are listed.
const MAX_ADDRESSES: usize = 4;

fn config(map: &str, mode: ModeName, bots: u8) -> Config {
    let mut config = Config::default();
    (config.map, config.mode, config.bots) = (map.into(), Some(mode), bots);
    let house = format!("gen:{}", rand::random_range(1..1000));
    config.rotation =
        vec!["arena".into(), if map.starts_with("gen:") { map.into() } else { house }];
    config.rotation.retain(|_| mode != ModeName::Range);
    config
}

pub(super) fn title(form: &mut Form, desk: &mut Desk) -> &'static str {
    let mut solo = |label, help, (map, mode, bots)| {
        if form.button(label) {
            desk.connector.spectate = false;
            desk.next = Some(Next::Start(Plan::Solo(Box::new(config(map, mode, bots)))));
        }
        form.help(help);
    };
    solo("Range", "Targets and timed drills, alone.", ("range", ModeName::Range, 0));
    solo("Deathmatch against bots", "You and seven bots.", ("arena", ModeName::Deathmatch, 7));
    for (label, help, page) in [
        ("Host", "Start a game that friends can join.", Page::Host),
        ("Join", "Play on someone's server.", Page::Join),
        ("Settings", "Controls, sound and picture.", Page::Settings),
    ] {
        if form.button(label) {
            desk.next = Some(Next::Open(page));
        }
        form.help(help);
    }
    if form.button("Quit") {
        desk.next = Some(Next::Quit);
    }
    NAME
}

pub(super) fn pause(form: &mut Form, desk: &mut Desk, frozen: bool) -> &'static str {
    let hosted = desk.connector.session().and_then(|session| session.hosted());
    hosted.into_iter().for_each(|server| invitation(form, server));
    let hosting = hosted.is_some();
    if form.button("Resume") || form.back() {
        desk.next = Some(Next::Resume);
    }
    form.help(if frozen { "" } else { "The game goes on meanwhile." });
    if form.button("Settings") {
        desk.next = Some(Next::Open(Page::Settings));
    }
    if form.button("Leave") {
        desk.connector.leave();
        desk.next = Some(Next::Open(Page::Home));
    }
    form.help(if hosting { "This ends the game for everyone." } else { "" });
    if frozen { "Paused" } else { "Menu" }
}

fn invitation(form: &mut Form, server: &Server) {
    let line = |(address, public): &(_, bool)| {
        format!("{address}   {}", if *public { "from anywhere" } else { "on your network" })
    };
    let addresses = Vec::from_iter(server.addresses().iter().take(MAX_ADDRESSES).map(line));
    form.note("Tell your friends to join:", PAPER);
    form.note(
        if addresses.is_empty() {
            "This machine is on no network.".into()
        } else {
            addresses.join("\n")
        },
        BRASS,
    );
    let (port, fingerprint) = (server.address.port(), server.fingerprint.to_string());
    form.note(format!("For friends elsewhere, forward UDP port {port} on your router to this machine, and give them your public address."), faint());
    form.note(format!("Your fingerprint starts with {}.", &fingerprint[..16]), faint());
}

pub(super) struct HostDraft {
    map: &'static str,
    mode: ModeName,
    bots: f32,
    skill: Skill,
    password: String,
    port: String,
}

impl Default for HostDraft {
    fn default() -> Self {
        let (mode, port) = (ModeName::Deathmatch, DEFAULT_PORT.to_string());
        Self { map: "arena", mode, bots: 3.0, skill: Skill::Normal, password: String::new(), port }
    }
}

impl HostDraft {
    pub(super) fn page(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        use ModeName::{Deathmatch, Range, TeamDeathmatch};
        form.note("Hosting opens a UDP port on this machine, and the next one for server browsers. Anyone who can reach it can join, unless you set a password.", PAPER);
        form.choice(
            "Map",
            &mut self.map,
            &[("arena", "Arena"), ("range", "The Range"), ("gen:7", "Shoot house")],
        );
        form.choice(
            "Mode",
            &mut self.mode,
            &[(Deathmatch, "Deathmatch"), (TeamDeathmatch, "Team deathmatch"), (Range, "Range")],
        );
        form.slider("Bots", &mut self.bots, 0.0..=15.0, 1.0, |bots| bots.to_string());
        form.help("There are 16 places. Bots give theirs up to people.");
        form.choice(
            "Their skill",
            &mut self.skill,
            &[(Skill::Easy, "Easy"), (Skill::Normal, "Normal"), (Skill::Hard, "Hard")],
        );
        form.field("Password", &mut self.password, PASSWORD_CHARS, false);
        form.field("Port", &mut self.port, 5, false);
        if form.button("Open the port and play") {
            match self.port.trim().parse().ok().filter(|port| (1..u16::MAX).contains(port)) {
                Some(port) => {
                    let mut config = config(self.map, self.mode, self.bots as u8);
                    (config.bot_skill, config.password) = (self.skill, self.password.clone());
                    (config.name, config.bind) =
                        (format!("{}'s game", desk.settings.name), Some(Server::everywhere(port)));
                    desk.connector.spectate = false;
                    desk.next = Some(Next::Start(Plan::Host(Box::new(config))));
                }
                None => *desk.fault = "A port is a number from 1 to 65534.".into(),
            }
        }
        form.help("The pause menu then shows what to tell your friends.");
        desk.way_back(form);
        "Host"
    }
}
