//! The Join page's two lists of servers, each with how it stands.

use std::collections::BTreeMap;
use std::time::Duration;

use holdover_shared::query::{Found, Info, find_nearby};
use holdover_shared::text::clean;

use super::form::Form;
use super::{Later, later};
use crate::interface::hud::faint;
use crate::settings::Servers;

/// The most servers that are listed, and asked how they stand.
const MAX_LISTED: usize = 64;

#[derive(Default)]
pub(super) struct Lists {
    tab: usize,
    /// In their order when the page was opened, so that none moves under the pointer.
    listed: Option<Vec<String>>,
    answers: BTreeMap<String, Later<Option<(Info, Duration)>>>,
    /// Nothing is broadcast until its tab is opened.
    nearby: Option<Later<std::io::Result<Vec<Found>>>>,
}

impl Lists {
    pub(super) fn reopen(&mut self) {
        (self.tab, self.listed) = (0, None);
        self.answers.retain(|_, answer| answer.get().is_none());
    }

    /// Returns the address of the one that has been chosen.
    pub(super) fn rows(&mut self, form: &mut Form, servers: &mut Servers) -> Option<String> {
        form.tabs(&mut self.tab, &["Recent", "Local network"]);
        if self.tab == 0 {
            self.nearby.take_if(|search| search.get().is_some());
            self.known(form, servers)
        } else {
            self.nearby(form)
        }
    }

    fn known(&mut self, form: &mut Form, servers: &mut Servers) -> Option<String> {
        let listed = self.listed.get_or_insert_with(|| {
            let others =
                servers.recent.iter().filter(|server| !servers.favourites.contains(server));
            servers.favourites.iter().chain(others).take(MAX_LISTED).cloned().collect()
        });
        let mut chosen = None;
        for server in &*listed {
            let answer = self.answers.entry(server.clone()).or_insert_with(|| {
                let address = server.parse().ok();
                later(move || Info::of(&address?))
            });
            let (label, remark) = match answer.get() {
                Some(Some((info, ping))) => (&info.name, standing(info, *ping)),
                Some(None) => (server, "no answer".into()),
                None => (server, "…".into()),
            };
            let mut favourite = servers.favourites.contains(server);
            if form.marked(&clean(label, 28), &remark, &mut favourite) {
                chosen = Some(server.clone());
            }
            form.help(format!(
                "{}. The diamond, or left and right, keeps it as a favourite.",
                clean(server, 60)
            ));
            if favourite != servers.favourites.contains(server) {
                servers.favourites.retain(|other| other != server);
                servers.favourites.extend(favourite.then(|| server.clone()));
            }
        }
        chosen
    }

    fn nearby(&mut self, form: &mut Form) -> Option<String> {
        let search = self.nearby.get_or_insert_with(|| later(find_nearby)).clone();
        let (found, remark) = match search.get() {
            None => (&[][..], "Searching…".into()),
            Some(Ok(found)) => (&found[..], format!("{} found", found.len())),
            Some(Err(error)) => (&[][..], clean(&error.to_string(), 40)),
        };
        if form.remarked("Search again", &remark, faint()) && search.get().is_some() {
            self.nearby = None;
        }
        form.help("It finds servers that answer queries on a port from 27116 to 27131.");
        let mut chosen = None;
        for Found { address, info, round_trip, .. } in found {
            if form.remarked(&clean(&info.name, 28), &standing(info, *round_trip), faint()) {
                chosen = Some(address.to_string());
            }
            form.help(address);
        }
        chosen
    }
}

fn standing(info: &Info, ping: Duration) -> String {
    let (map, lock) = (clean(&info.map, 16), if info.password { " · locked" } else { "" });
    format!("{map} · {}/{} · {} ms{lock}", info.players, info.max_players, ping.as_millis())
}
