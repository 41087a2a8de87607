//! The page that joins a server, the wait for it, and what follows a failure.

use holdover_shared::protocol::MAX_PASSWORD_BYTES;
use holdover_shared::quic::{Address, Fingerprint, KnownServers};

use super::form::Form;
use super::servers::Lists;
use super::{Desk, Next};
use crate::interface::hud::faint;
use crate::palette::{BRASS, PAPER};
use crate::session::{Connector, Failure, Plan, Remedy};
use crate::settings::Settings;

/// An invitation, with some of the message round it.
const ADDRESS_CHARS: usize = 1000;
const MAX_RECENT: usize = 8;

#[derive(Default)]
pub(super) struct JoinDraft {
    address: String,
    password: String,
    spectate: bool,
    /// The player has said that a changed certificate is genuine.
    confirmed: bool,
    lists: Lists,
}

impl JoinDraft {
    pub(super) fn reopen(&mut self) {
        self.confirmed = false;
        self.lists.reopen();
    }

    pub(super) fn page(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        let mut go = form.field("Address", &mut self.address, ADDRESS_CHARS, false);
        form.help(
            "An invitation, or a name or a number with :PORT unless that is 27115. Ctrl V pastes.",
        );
        go |= form.field("Password", &mut self.password, MAX_PASSWORD_BYTES, true);
        form.help("Leave it empty if the server has none.");
        form.toggle("Only watch", &mut self.spectate);
        go |= form.button("Join");

        if let Some(server) = self.lists.rows(form, &mut desk.settings.servers) {
            // A password that was typed for one server is not for another's eyes.
            if self.address.parse::<Address>().is_ok_and(|typed| typed.to_string() != server) {
                self.password.clear();
            }
            (self.address, go) = (server, true);
        }
        desk.way_back(form);

        match go.then(|| self.address.parse()) {
            Some(Ok(invitation)) => {
                desk.connector.spectate = self.spectate;
                desk.next =
                    Some(Next::Start(Plan::Join { invitation, password: self.password.clone() }));
            }
            Some(Err(fault)) => *desk.fault = format!("That is no address: {fault}."),
            None => {}
        }
        "Join"
    }

    pub(super) fn failure(
        &mut self,
        form: &mut Form,
        desk: &mut Desk,
        failure: &Failure,
    ) -> &'static str {
        form.note(&failure.sentence, PAPER);
        let mut plan = desk.connector.plan.clone();
        let again = match &failure.remedy {
            Remedy::Retry => form.button("Try again"),
            Remedy::Rejoin => plan.is_some() && form.button("Rejoin"),
            Remedy::Password => {
                let entered = form.field("Password", &mut self.password, MAX_PASSWORD_BYTES, true);
                if let Some(Plan::Join { password, .. }) = &mut plan {
                    password.clone_from(&self.password);
                }
                form.button("Try again") || entered
            }
            Remedy::Trust { address, known, shown } => {
                form.note(format!("Expected\n{}", grouped(known)), faint());
                form.note(format!("Shown now\n{}", grouped(shown)), BRASS);
                // A fingerprint that came with the address is not this player's to overrule.
                address.fingerprint.is_none() && self.trust(form, desk, address, shown)
            }
        };
        desk.way_back(form);
        if let Some(plan) = plan.filter(|_| again) {
            desk.next = Some(Next::Start(plan));
        }
        failure.title
    }

    /// Two steps, so that no stray press takes both.
    fn trust(
        &mut self,
        form: &mut Form,
        desk: &mut Desk,
        address: &Address,
        shown: &Fingerprint,
    ) -> bool {
        form.choice("The host confirms it", &mut self.confirmed, &[(false, "No"), (true, "Yes")]);
        form.help("Ask the host for the fingerprint that their server prints.");
        if !(self.confirmed && form.button("Trust the new certificate and join")) {
            return false;
        }
        let pinned = KnownServers::in_folder(desk.connector.folder()).trust(address, shown.clone());
        pinned.map_err(|error| *desk.fault = error.in_brief()).is_ok()
    }
}

fn grouped(fingerprint: &Fingerprint) -> String {
    let digits = fingerprint.to_string();
    let line = |start: usize| [0, 8, 16, 24].map(|group| &digits[start + group..][..8]).join("  ");
    format!("{}\n{}", line(0), line(32))
}

pub(super) fn wait(form: &mut Form, desk: &mut Desk) -> &'static str {
    if form.button("Cancel") || form.back() {
        desk.connector.leave();
        desk.next = Some(Next::Open(desk.origin.clone()));
    }
    "Loading"
}

/// Puts the server that has just been joined first among the recent ones.
pub(super) fn remember(connector: &Connector, settings: &mut Settings) {
    if let Some(Plan::Join { invitation, .. }) = &connector.plan
        && let address @ Address { fingerprint: None, .. } = invitation.first()
    {
        let (recent, address) = (&mut settings.servers.recent, address.to_string());
        recent.retain(|other| *other != address);
        recent.insert(0, address);
        recent.truncate(MAX_RECENT);
    }
}
