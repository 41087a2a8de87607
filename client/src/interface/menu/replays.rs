//! The page that lists the replays in the data folder, newest first.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use holdover_shared::files;
use holdover_shared::replay::{Summary, clock_time};
use holdover_shared::text::clean;

use super::form::Form;
use super::{Desk, Later, later};
use crate::interface::hud::faint;
use crate::palette::{ORANGE, PAPER};
use crate::session::Plan;
use crate::settings::Replays;

const MAX_LISTED: usize = 200;

type Listing = Vec<(PathBuf, Result<Summary, String>)>;

/// A thread reads the folder each time that the page is opened.
#[derive(Default)]
pub(super) struct Shelf(Option<Later<Listing>>);

impl Shelf {
    pub(super) fn page(&mut self, form: &mut Form, desk: &mut Desk) -> &'static str {
        let folder = Replays::folder(desk.connector.folder());
        let listing = self.0.get_or_insert_with(|| {
            let folder = folder.clone();
            later(move || list(&folder))
        });
        desk.way_back(form);
        form.help(format!(
            "They are in {}. One that you rename is never removed.",
            folder.display()
        ));
        if listing.get().is_some_and(Vec::is_empty) {
            let why = match desk.settings.replays.record {
                true => "Your solo games, and those that you host, will be listed here.",
                false => "Recording is switched off in Settings.",
            };
            form.note(why, PAPER);
        }
        for (path, summary) in listing.get().into_iter().flatten() {
            let name = clean(&path.file_name().unwrap_or_default().to_string_lossy(), 60);
            let (label, remark, color, help) = match summary {
                Ok(summary @ Summary { map, scores, .. }) => {
                    let cut = if summary.is_complete { "" } else { ", cut short" };
                    let (date, length) = (summary.date(), clock_time(summary.seconds));
                    let remark =
                        format!("{} · {length} · {}", &date[5..16], clean(&scores.result(), 24));
                    (
                        clean(map, 14),
                        remark,
                        faint(),
                        format!("{}, {date}{cut}\n{name}", scores.mode),
                    )
                }
                Err(fault) => (clean(&name, 36), "Unreadable".into(), ORANGE, fault.clone()),
            };
            if form.remarked(&label, &remark, color) {
                desk.play(Plan::Watch(path.clone()));
            }
            form.help(help);
        }
        "Replays"
    }
}

fn list(folder: &Path) -> Listing {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_replay =
        |path: &Path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("replay"));
    let paths = entries.map(|entry| entry.path()).filter(|path| is_replay(path) && path.is_file());
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|own| own.modified()).ok()));
    let read = |path: PathBuf| {
        let summary = files::read_summary(&path).map_err(|error| error.in_brief());
        (path, summary)
    };
    paths.into_iter().take(MAX_LISTED).map(read).collect()
}
