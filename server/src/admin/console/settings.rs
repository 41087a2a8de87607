//! The commands that change the settings of a running server.

use anyhow::{Result, anyhow};

use super::{Desk, first_word};
use crate::config::Config;
use crate::modes;
use crate::rotation::Rotation;

impl Desk<'_> {
    pub(super) fn set(&self, line: &str) -> Result<String> {
        let (key, value) = match line.split_once('=') {
            Some((key, value)) if !key.trim().contains(char::is_whitespace) => {
                (key.trim(), value.trim())
            }
            _ => first_word(line),
        };
        let is_secret = key.eq_ignore_ascii_case("password");
        let shown = |config: &Config| match is_secret && !config.password.is_empty() {
            true => Ok("(set)".into()),
            false => config.get(key).map_err(|fault| anyhow!(fault)),
        };
        if value.is_empty() {
            return shown(&self.roster.config);
        }
        let (old, config) =
            (&self.roster.config, self.roster.config.with(key, value).map_err(|own| anyhow!(own))?);
        modes::check(&config)?;
        let is_of_the_mode =
            config.deathmatch != old.deathmatch || config.mode_settings != old.mode_settings;
        let when = if is_of_the_mode { ", from the next match or restart" } else { "" };
        self.act(&format!("It is {}{when}.", shown(&config)?), |driver| driver.host.adjust(config))
    }

    /// Nothing changes until all of it has loaded. What `map`, `mode` and `bots` have set stays, unless the file now
    /// says something new about it.
    pub(super) fn reload(&mut self) -> Result<String> {
        let (files, roster) = (&mut *self.files, &self.roster);
        let (asked, filed, running) = ((files.settings)()?, &files.filed, &roster.config);
        let mut config = asked.clone();
        (config.bind, config.tick_rate, config.rewind_cap_ms) =
            (running.bind, running.tick_rate, running.rewind_cap_ms);
        (config.query, config.query_bind) = (running.query, running.query_bind);
        config.open_port = running.open_port;
        (config.rcon_bind, config.metrics_bind) = (running.rcon_bind, running.metrics_bind);
        let (mut rotation, sanctions) = (Rotation::load(&config)?, files.folder.sanctions()?);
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
        let bots = |own: &Config| (own.bots, own.bots_fill, own.bot_skill);
        if bots(&asked) == bots(filed) {
            (config.bots, config.bots_fill, config.bot_skill) = bots(running);
        }
        if asked.turns() == filed.turns() {
            rotation.stay_on(roster.level.clone());
        }
        files.filed = asked;
        tracing::info!(event = "reload");
        self.act(done, move |driver| {
            driver.set_sanctions(sanctions);
            driver.host.reconfigure(config, rotation);
        })
    }
}
