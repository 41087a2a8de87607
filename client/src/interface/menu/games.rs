//! The title, the pause menu, and its list of players.

use holdover_server::admin::{Outside, Station};
use holdover_shared::protocol::Role;

use super::form::{Form, NAME};
use super::{Desk, Next, Page};
use crate::frame::CurrentFrame;
use crate::interface::hud::faint;
use crate::palette::{BRASS, ORANGE, PAPER};
use crate::session::Plan;

pub(super) fn title(form: &mut Form, desk: &mut Desk) -> &'static str {
    if form.button("Range") {
        desk.play(Plan::Solo(Box::default()));
    }
    form.help("Targets and timed drills, alone.");
    for (label, help, page) in [
        ("Against bots", "Any map and mode, on this machine alone.", Page::Bots),
        ("Host", "Start a game that friends can join.", Page::Host),
        ("Join", "Play on someone's server.", Page::Join),
        ("Replays", "Watch your games again, through anyone's eyes.", Page::Replays),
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
    hosted.into_iter().for_each(|station| reach(form, station));
    let (hosting, invitation) = (hosted.is_some(), hosted.and_then(Station::invitation));
    if form.button("Resume") || form.back() {
        desk.next = Some(Next::Resume);
    }
    form.help(if frozen { "" } else { "The game goes on meanwhile." });
    if let Some(invitation) = invitation {
        if form.button("Copy the invitation") {
            desk.copied = Some(invitation.to_string());
        }
        form.help("Friends paste it into Join. It has your addresses and your fingerprint, but no password.");
    }
    if (hosting || matches!(desk.connector.plan, Some(Plan::Join { .. }))) && form.button("Players")
    {
        desk.next = Some(Next::Open(Page::Players));
    }
    if form.button("Settings") {
        desk.next = Some(Next::Open(Page::Settings));
    }
    if form.button("Leave") {
        let was_replay = desk.connector.session().is_none();
        desk.connector.leave();
        desk.next = Some(Next::Open(if was_replay { Page::Replays } else { Page::Home }));
    }
    form.help(if hosting { "This ends the game for everyone." } else { "" });
    if frozen { "Paused" } else { "Menu" }
}

pub(super) fn players(form: &mut Form, desk: &mut Desk, frame: &CurrentFrame) -> &'static str {
    desk.way_back(form);
    form.help("In chat, !help lists the votes and the other commands.");
    let Some(session) = desk.connector.session() else { return "Players" };
    let others = frame.standings.values().filter(|own| own.id != frame.me && own.role != Role::Bot);
    let mut others = others.peekable();
    if others.peek().is_none() {
        form.note("Nobody else is here.", PAPER);
    }
    for other in others {
        let mut is_muted = session.muted.remove(&other.id);
        form.choice(&other.name, &mut is_muted, &[(false, "Heard"), (true, "Muted")]);
        form.help(format!(
            "Only you stop seeing their chat. In a command, they are #{}.",
            other.id.0
        ));
        session.muted.extend(is_muted.then_some(other.id));
    }
    "Players"
}

/// Who can join a hosted game, and where.
fn reach(form: &mut Form, station: &Station) {
    let server = &station.server;
    let addresses = station
        .invitation()
        .map(|own| Vec::from_iter(own.addresses().iter().map(ToString::to_string)).join("\n"));
    form.note(addresses.unwrap_or("This machine is on no network.".into()), BRASS);
    let by_hand = format!(
        "For friends elsewhere, forward UDP port {} on your router to this machine, and give them your public address.",
        server.address.port()
    );
    let (words, color) = match station.outside() {
        Outside::Unasked if server.address.ip().is_loopback() => {
            ("Only this machine can join.".into(), faint())
        }
        Outside::Asking => ("Asking the router…".into(), PAPER),
        Outside::Open(address) => {
            (format!("The router has opened {address}. Friends can join from anywhere."), PAPER)
        }
        Outside::Closed(why) => (format!("There is no public address: {why}."), ORANGE),
        _ => (by_hand, faint()),
    };
    form.note(words, color);
    form.note(
        format!("Your fingerprint starts with {:.16}.", server.fingerprint.to_string()),
        faint(),
    );
}
