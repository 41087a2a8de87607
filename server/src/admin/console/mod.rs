//! The commands of the console, of RCON and of admins in the game. One runs at a time, on its caller's thread.

mod bans;
mod matches;
mod pages;
mod people;
mod settings;
mod subject;

use std::io::{BufRead, Read, Write};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::{Context, Result, bail, ensure};
use holdover_shared::text::{self, MAX_LINE_CHARS};
use tokio::sync::Notify;

use super::roster::Roster;
use crate::config::Config;
use crate::host::Order;
use crate::net::{Driver, Remote};
use crate::store::{DataFolder, Sanction};

/// The longest command, in bytes.
pub(super) const MAX_COMMAND_BYTES: usize = 4096;
/// The most lines of an answer that go to an admin in the game.
const MAX_CHAT_LINES: usize = 40;
/// A command whose usage has no brackets takes nothing, and one with a word outside them needs something.
const HELP: &str = "\
status [PAGE|all]            the map, the match, and each player's number, score and id
say TEXT                     a line to everyone
tell PLAYER TEXT             a line to one. PLAYER is a number such as #3, an id, or a name, in quotes if need be
kick PLAYER [REASON]         drops a player, who can come back
ban WHO [TIME] [REASON]      a player by id, also one who has left; or an id, an address or a range. TIME is as 30m, 12h or 7d
banip WHO [TIME] [REASON]    the same, and their address too
mute WHO [TIME] [REASON]     no chat, no new name and no calls for a vote
unban WHO                    an id, an address, a range or a name, as `bans` lists it
unmute WHO                   the same for a mute
bans [PAGE|all]              the bans that hold
mutes [PAGE|all]             the mutes that hold
recent [PAGE|all]            who has left lately
team PLAYER blue|red         puts a player on a side
start                        ends the warm-up, whoever is ready
pause                        stops the match's clock
resume                       lets it go on, after three seconds
map MAP                      range, arena, harbour, foundry, gen:SEED or a file
nextmap [MAP]                the map that follows this one
mode MODE                    a mode such as deathmatch, or map for each map's own
restart                      this map again, from zero
bots N [easy|normal|hard]    how many bots play; `bots fill N` for as many as make up N players
set KEY [VALUE]              a setting such as password, frag_limit or votes.kick, until the next reload
reload                       the settings, maps, weapons and bans, from their files
drain [off]                  lets nobody new in, and stops the server when the match ends
quit                         tells everyone, and stops the server";

type Settings = Box<dyn Fn() -> Result<Config> + Send>;

/// What the console reads and writes.
pub(super) struct Files {
    pub(super) folder: DataFolder,
    pub(super) settings: Settings,
    /// The settings as they were last read, before any command changed them.
    pub(super) filed: Config,
}

/// Who gives a command.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    /// For the log.
    by: &'a str,
    /// What a list shows unless the line names a page, and about how many lines a page has at most.
    page: &'a str,
    page_lines: usize,
}

impl<'a> Caller<'a> {
    pub(super) fn rcon(by: &'a str) -> Self {
        Self { by, page: "1", page_lines: usize::MAX }
    }
}

/// What one command works with.
struct Desk<'a> {
    console: &'a Console,
    files: &'a mut Files,
    /// As the server stood just before.
    roster: Roster,
}

pub struct Console {
    server: Remote,
    files: Mutex<Files>,
    quit: Arc<Notify>,
}

impl Console {
    pub(super) fn new(server: Remote, files: Files, quit: Arc<Notify>) -> Self {
        Self { server, files: Mutex::new(files), quit }
    }

    /// Runs each line of `input`, and returns at its end.
    pub fn attend(&self, mut input: impl BufRead, mut output: impl Write) {
        let mut line = Vec::new();
        while let Ok(1..) =
            input.by_ref().take(MAX_COMMAND_BYTES as u64 + 1).read_until(b'\n', &mut line)
        {
            if line.len() > MAX_COMMAND_BYTES && !line.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
            }
            let answer = self.run(&String::from_utf8_lossy(&std::mem::take(&mut line)));
            if !answer.is_empty() {
                let _ = writeln!(output, "{answer}");
            }
        }
    }

    /// Returns the answer, which starts with `error: ` if nothing was done.
    pub fn run(&self, line: &str) -> String {
        self.run_for(Caller { page: "all", ..Caller::rcon("console") }, line)
    }

    pub(super) fn run_for(&self, caller: Caller, line: &str) -> String {
        self.obey(caller, line.trim_start_matches('\u{feff}'))
            .unwrap_or_else(|error| format!("error: {error:#}"))
    }

    pub(super) fn rcon_password(&self) -> Option<String> {
        self.server.ask(|driver| driver.host.config().rcon_password.clone())
    }

    fn obey(&self, caller: Caller, line: &str) -> Result<String> {
        ensure!(line.len() <= MAX_COMMAND_BYTES, "a command is at most {MAX_COMMAND_BYTES} bytes");
        let (command, rest) = first_word(line);
        let command = command.trim_start_matches('/').to_lowercase();
        if let Some(usage) = HELP.lines().find(|own| first_word(own).0 == command) {
            let (form, about) = usage.split_once("  ").unwrap_or_default();
            let takes = first_word(form).1;
            let fits = if rest.is_empty() {
                takes.is_empty() || takes.starts_with('[')
            } else {
                !takes.is_empty()
            };
            ensure!(fits, "write it as: {form} ({})", about.trim());
        }
        let files = &mut *self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let roster = Roster::of(&self.server).context("the server has stopped")?;
        let mut desk = Desk { console: self, files, roster };
        let answer = desk.obey(caller, &command, rest)?;
        // A line that is refused may be a password, typed in the wrong place.
        if !command.is_empty() {
            let is_secret = command == "set" && rest.to_lowercase().starts_with("password");
            let line =
                text::clean(if is_secret { "set password" } else { line }, 2 * MAX_LINE_CHARS);
            tracing::info!(event = "command", "match" = desk.roster.match_id, by = caller.by, line);
        }
        Ok(answer)
    }
}

impl Desk<'_> {
    fn obey(&mut self, caller: Caller, command: &str, rest: &str) -> Result<String> {
        let page = |lines: Vec<String>| pages::page(caller, command, &lines, rest);
        match command {
            "" => Ok(String::new()),
            "help" => match HELP.lines().find(|own| first_word(own).0.eq_ignore_ascii_case(rest)) {
                Some(usage) => Ok(usage.into()),
                None => page(HELP.lines().map(String::from).collect()).or(Ok(HELP.into())),
            },
            "status" => page(self.status()),
            "say" => self.say(rest),
            "tell" => self.tell(rest),
            "kick" => self.kick(rest),
            "ban" | "banip" => self.impose(Sanction::Ban, command == "banip", rest),
            "mute" => self.impose(Sanction::Mute, false, rest),
            "unban" => self.lift(Sanction::Ban, rest),
            "unmute" => self.lift(Sanction::Mute, rest),
            "bans" => page(self.sanctions(Sanction::Ban)?),
            "mutes" => page(self.sanctions(Sanction::Mute)?),
            "recent" => page(self.recent()?),
            "team" => self.team(rest),
            "start" => self.start(),
            "pause" => self.attempt("Paused.", |driver| driver.host.pause()),
            "resume" => {
                self.attempt("Play goes on in 3 s.", |driver| driver.host.resume(driver.now()))
            }
            "map" => self.map(rest),
            "nextmap" => self.next_map(rest),
            "mode" => self.mode(rest),
            "restart" => self.act("Restarted.", |driver| driver.host.restart()),
            "bots" => self.bots(rest),
            "set" => self.set(rest),
            "reload" => {
                let log = |error: &anyhow::Error| {
                    tracing::warn!(event = "reload_failed", error = error.to_string())
                };
                self.reload().inspect_err(log).context("the running settings are kept")
            }
            "drain" => self.drain(rest),
            "quit" => {
                self.console.quit.notify_one();
                Ok("Stopping.".into())
            }
            _ => bail!("there is no command {:?}: try help", text::clean(command, 40)),
        }
    }

    /// Runs `job` between two ticks.
    fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Driver) -> R + Send + 'static,
    ) -> Result<R> {
        self.console.server.ask(job).context("the server has stopped")
    }

    fn act(&self, done: &str, job: impl FnOnce(&mut Driver) + Send + 'static) -> Result<String> {
        self.ask(job).map(|()| done.to_owned())
    }

    fn attempt(
        &self,
        done: &str,
        job: impl FnOnce(&mut Driver) -> Result<(), &'static str> + Send + 'static,
    ) -> Result<String> {
        self.ask(job)?.map(|()| done.to_owned()).map_err(anyhow::Error::msg)
    }
}

/// Runs the commands that admins type in the game, and answers each in their chat. It ends with the server.
pub(super) fn attend_admins(console: &Weak<Console>, orders: Receiver<Order>) {
    for Order { peer, by, line } in orders {
        let (Some(console), by) = (console.upgrade(), by.to_string()) else { return };
        let answer = console.run_for(Caller { page_lines: 8, ..Caller::rcon(&by) }, &line);
        if answer.starts_with("error: ") {
            let command = first_word(&line).0.to_lowercase();
            let command = HELP.lines().map(|own| first_word(own).0).find(|own| *own == command);
            tracing::info!(event = "command_refused", by, command);
        }
        let answer = Vec::from_iter(answer.lines().take(MAX_CHAT_LINES)).join("\n");
        console.server.ask(move |driver| driver.host.tell(peer, &answer));
    }
}

/// The first word, and what follows it.
fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim())
}
