//! The commands of the console and of RCON. One runs at a time, on its caller's thread.

mod bans;
mod pages;
mod subject;

use std::io::{BufRead, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use holdover_shared::files::Recipe;
use holdover_shared::protocol::{Cause, Goodbye, Role};
use holdover_shared::text::{self, MAX_LINE_CHARS};
use tokio::sync::Notify;

use self::subject::Subject;
use super::roster::{Member, Roster};
use crate::config::Config;
use crate::modes;
use crate::net::{Driver, Remote};
use crate::rotation::Rotation;
use crate::store::DataFolder;

/// The longest command, in bytes.
pub(super) const MAX_COMMAND_BYTES: usize = 4096;
const HELP: &str = "\
status [PAGE|all]            the map, the match and each player's number
say TEXT                     a line to everyone
kick PLAYER [REASON]         PLAYER is a number such as #3, or a name, in quotes if need be
ban WHO [TIME] [REASON]      WHO is a player, an address or a range; TIME is as 30m, 12h or 7d
unban ADDRESS                an address or a range, as `bans` lists it
bans [PAGE|all]              the bans that hold
map MAP                      range, arena, gen:SEED or a file
mode MODE                    a mode such as deathmatch, or map for each map's own
restart                      this map again, from zero
bots N [easy|normal|hard]    how many bots play
reload                       the settings, maps, weapons and bans, from their files
quit                         tells everyone, and stops the server";

type Settings = Box<dyn Fn() -> Result<Config> + Send>;

/// What the console reads and writes.
pub(super) struct Files {
    pub(super) folder: DataFolder,
    pub(super) settings: Settings,
    /// The settings as they were last read, before any command changed them.
    pub(super) filed: Config,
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
        self.run_for("console", "all", line)
    }

    /// `by` is for the log. `page` is what a list shows unless the line names one.
    pub(super) fn run_for(&self, by: &str, page: &str, line: &str) -> String {
        let line = line.trim_start_matches('\u{feff}');
        let outcome = self.obey(line, page);
        // A line that is refused may be a password, typed in the wrong place.
        if outcome.is_ok() && !line.trim().is_empty() {
            tracing::info!(event = "command", by, line = text::clean(line, 2 * MAX_LINE_CHARS));
        }
        outcome.unwrap_or_else(|error| format!("error: {error:#}"))
    }

    pub(super) fn rcon_password(&self) -> Option<String> {
        self.server.ask(|driver| driver.host.config().rcon_password.clone())
    }

    fn obey(&self, line: &str, page: &str) -> Result<String> {
        ensure!(line.len() <= MAX_COMMAND_BYTES, "a command is at most {MAX_COMMAND_BYTES} bytes");
        let files = &mut *self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let ((command, rest), folder) = (first_word(line), &files.folder);
        let page = if rest.is_empty() { page } else { rest };
        let roster = Roster::of(&self.server).context("the server has stopped")?;
        Ok(match (&*command.to_lowercase(), rest) {
            ("", _) => String::new(),
            ("help", _) => HELP.into(),
            ("status", _) => status(&roster, page)?,
            ("bans", _) => pages::page("bans", &bans::list(folder)?, page)?,
            ("restart", "") => self.act("Restarted.", |driver| driver.host.restart())?,
            ("reload", "") => {
                self.reload(files, &roster).context("the running settings are kept")?
            }
            ("quit", "") => {
                self.quit.notify_one();
                "Stopping.".into()
            }
            ("say" | "kick" | "ban" | "unban" | "map" | "mode" | "bots", "")
            | ("restart" | "reload" | "quit", _) => {
                let is_its = |usage: &&str| first_word(usage).0.eq_ignore_ascii_case(command);
                bail!(
                    "write it as: {}",
                    text::clean(HELP.lines().find(is_its).unwrap_or_default(), MAX_LINE_CHARS)
                )
            }
            ("say", line) => {
                let line = text::clean(line, MAX_LINE_CHARS);
                tracing::info!(event = "chat", text = line);
                self.act("Said.", move |driver| driver.host.say(&format!("Host: {line}")))?
            }
            ("kick", rest) => {
                let (Subject::Player(member), reason) = subject::find(&roster, rest)? else {
                    bail!("only a player can be kicked: see status");
                };
                let (peer, _) = member.connection.context("that is a bot: use `bots N`")?;
                let reason = if reason.is_empty() { String::new() } else { format!(": {reason}") };
                let goodbye = Goodbye::new(
                    Cause::Kicked,
                    text::clean(&format!("kicked by the host{reason}"), MAX_LINE_CHARS),
                );
                self.act(&format!("Kicked {}.", member.standing.name), move |driver| {
                    driver.host.disconnect(peer, goodbye)
                })?
            }
            ("ban", rest) => bans::add(&self.server, folder, &roster, rest)?,
            ("unban", rest) => bans::lift(&self.server, folder, rest)?,
            ("map", map) => {
                let map = roster.config.find_map(map.trim_matches('"'));
                let level = Recipe { map, ..roster.config.recipe() }.load()?;
                self.act(&format!("Playing {}.", level.rules.map.name), |driver| {
                    driver.host.play(level)
                })?
            }
            ("mode", name) => {
                let known = modes::names(&roster.config.modes);
                let mode = known.iter().copied().find(|own| own.eq_ignore_ascii_case(name));
                ensure!(
                    mode.is_some() || name.eq_ignore_ascii_case("map"),
                    "choose one of {}",
                    known.join(", ")
                );
                self.act("The mode is changed.", move |driver| driver.host.choose_mode(mode))?
            }
            ("bots", rest) => {
                let (count, skill) = first_word(rest);
                let count = count
                    .parse()
                    .ok()
                    .filter(|&count| count <= 128)
                    .context("give a number of bots from 0 to 128")?;
                let skill = if skill.is_empty() { roster.config.bot_skill } else { choice(skill)? };
                self.act(&format!("{count} bots, as room allows."), move |driver| {
                    driver.host.choose_bots(count, skill)
                })?
            }
            _ => bail!("there is no command {:?}: try help", text::clean(command, 40)),
        })
    }

    fn act(&self, done: &str, job: impl FnOnce(&mut Driver) + Send + 'static) -> Result<String> {
        self.server.ask(job).map(|()| done.to_owned()).context("the server has stopped")
    }

    /// Nothing changes until all of it has loaded. What a command has set stays, unless the file now
    /// says something new about it.
    fn reload(&self, files: &mut Files, roster: &Roster) -> Result<String> {
        let (asked, filed, running) = ((files.settings)()?, &files.filed, &roster.config);
        let mut config = asked.clone();
        (config.bind, config.tick_rate, config.rewind_cap_ms) =
            (running.bind, running.tick_rate, running.rewind_cap_ms);
        (config.query, config.query_bind) = (running.query, running.query_bind);
        (config.rcon_bind, config.metrics_bind) = (running.rcon_bind, running.metrics_bind);
        let (mut rotation, bans) = (Rotation::load(&config)?, files.folder.bans()?);
        let opens_rcon = running.rcon_password.is_empty() && !asked.rcon_password.is_empty();
        let done = match config == asked && !opens_rcon {
            true => "Reloaded.",
            false => {
                "Reloaded. A new port, tick rate or rewind cap needs the server to be started again."
            }
        };
        if asked.mode_name() == filed.mode_name() {
            config.set_mode(running.mode_name());
        }
        if (asked.bots, asked.bot_skill) == (filed.bots, filed.bot_skill) {
            (config.bots, config.bot_skill) = (running.bots, running.bot_skill);
        }
        if asked.turns() == filed.turns() {
            rotation.stay_on(roster.level.clone());
        }
        files.filed = asked;
        tracing::info!(event = "reload");
        self.act(done, move |driver| {
            driver.set_bans(bans);
            driver.host.reconfigure(config, rotation);
        })
    }
}

/// The first word, and what follows it.
fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim())
}

fn choice<T: ValueEnum>(word: &str) -> Result<T> {
    let names = T::value_variants()
        .iter()
        .filter_map(|value| Some(value.to_possible_value()?.get_name().to_owned()));
    T::from_str(word, true)
        .map_err(|_| anyhow!("choose one of {}", Vec::from_iter(names).join(", ")))
}

fn status(roster: &Roster, page: &str) -> Result<String> {
    let (info, phase) = (roster.info(), roster.status.phase);
    let heading = [
        format!("{}: {} on {}, {phase:?}", info.name, info.mode, info.map),
        format!("{} of {} players, {} of them bots", info.players, info.max_players, info.bots),
    ];
    let mut lines =
        Vec::from_iter(roster.members.iter().map(|Member { standing: own, connection, stay }| {
            let link = match connection {
                Some((_, address)) => {
                    format!("{:>4} ms {:>5} min  {address}", own.ping_ms, stay.as_secs() / 60)
                }
                None => "    bot".into(),
            };
            let side = own.team.map_or(String::new(), |team| format!("{team:?}"));
            let side = if own.role == Role::Spectator { "Watching" } else { &side };
            format!("#{:<3} {:<24} {:>5} {side:<8} {link}", own.id.0, own.name, own.score)
        }));
    lines.splice(..0, heading);
    pages::page("status", &lines, page)
}
