//! The title and the pause menu.

use holdover_server::Server;

use super::form::{Form, NAME};
use super::{Desk, Next, Page};
use crate::interface::hud::faint;
use crate::palette::{BRASS, PAPER};
use crate::session::Plan;

/// The most of this machine's addresses that are listed.
const MAX_ADDRESSES: usize = 4;

pub(super) fn title(form: &mut Form, desk: &mut Desk) -> &'static str {
    if form.button("Range") {
        desk.play(Plan::Solo(Box::default()));
    }
    form.help("Targets and timed drills, alone.");
    for (label, help, page) in [
        ("Against bots", "Any map and mode, on this machine alone.", Page::Bots),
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
