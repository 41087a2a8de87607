//! The commands about those who are on the server.

use anyhow::{Context, Result, ensure};
use holdover_shared::protocol::{Cause, Goodbye, Role, Team};
use holdover_shared::replay::clock_time;
use holdover_shared::text::{self, MAX_LINE_CHARS};
use holdover_shared::time::Tick;

use super::{Desk, subject};
use crate::admin::roster::{Member, Roster};

impl Desk<'_> {
    pub(super) fn status(&self) -> Vec<String> {
        let Roster { config, status, tick, is_paused, is_draining, .. } = &self.roster;
        let seconds_to = |end: Tick| (end.0 - tick.0) as f64 / f64::from(config.tick_rate.hz());
        let state = [
            Some(format!("{:?}", status.phase)),
            status.until.map(|end| format!("{} left", clock_time(seconds_to(end)))),
            status.team_scores.map(|[blue, red]| format!("Blue {blue} Red {red}")),
            is_paused.then(|| "paused".into()),
            is_draining.then(|| "draining".into()),
        ];
        let (info, state) = (self.roster.info(), Vec::from_iter(state.into_iter().flatten()));
        let heading = [
            format!("{}: {} on {}, {}", info.name, info.mode, info.map, state.join(", ")),
            format!("{} of {} players, {} of them bots", info.players, info.max_players, info.bots),
        ];
        let line = |Member { standing: own, id, connection, stay }: &Member| {
            let id = id.map_or("no id".into(), String::from);
            let link = match connection {
                Some((_, address)) => {
                    format!("{:>4} ms {:>5} min  {address}  {id}", own.ping_ms, stay.as_secs() / 60)
                }
                None => "    bot".into(),
            };
            let side = own.team.map_or(String::new(), |team| format!("{team:?}"));
            let side = if own.role == Role::Spectator { "Watching" } else { &side };
            format!("#{:<3} {:<24} {:>5} {side:<8} {link}", own.id.0, own.name, own.score)
        };
        heading.into_iter().chain(self.roster.members.iter().map(line)).collect()
    }

    pub(super) fn say(&self, line: &str) -> Result<String> {
        let line = text::clean(line, MAX_LINE_CHARS);
        tracing::info!(event = "chat", "match" = self.roster.match_id.as_deref(), text = line);
        self.act("Said.", move |driver| driver.host.say(&format!("Host: {line}")))
    }

    pub(super) fn tell(&self, line: &str) -> Result<String> {
        let (member, words) = subject::player(&self.roster, line)?;
        let (peer, _) = member.connection.context("that is a bot")?;
        ensure!(!words.is_empty(), "write it as: tell PLAYER TEXT");
        let words = format!("Host: to you alone, {}", text::clean(words, MAX_LINE_CHARS));
        self.act(&format!("Told {}.", member.standing.name), move |driver| {
            driver.host.tell(peer, &words)
        })
    }

    pub(super) fn kick(&self, line: &str) -> Result<String> {
        let (member, reason) = subject::player(&self.roster, line)?;
        let (peer, _) = member.connection.context("that is a bot: use `bots N`")?;
        let reason = if reason.is_empty() { String::new() } else { format!(": {reason}") };
        let text = text::clean(&format!("kicked by the host{reason}"), MAX_LINE_CHARS);
        let goodbye = Goodbye::new(Cause::Kicked, text);
        self.act(&format!("Kicked {}.", member.standing.name), move |driver| {
            driver.host.disconnect(peer, goodbye)
        })
    }

    pub(super) fn team(&self, line: &str) -> Result<String> {
        let (who, side) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
        let team = Team::BOTH.into_iter().find(|own| format!("{own:?}").eq_ignore_ascii_case(side));
        let team = team.filter(|_| !who.is_empty()).context("write it as: team PLAYER blue|red")?;
        let (Member { standing, .. }, rest) = subject::player(&self.roster, who.trim())?;
        ensure!(rest.is_empty(), "nobody has that name: see status");
        ensure!(self.roster.status.team_scores.is_some(), "this mode has no teams");
        ensure!(standing.role != Role::Spectator, "{} is only watching", standing.name);
        let (id, done) = (standing.id, format!("{} plays for {team:?}.", standing.name));
        self.act(&done.clone(), move |driver| {
            driver.host.with_game(|game| {
                game.move_to_team(id, team);
                game.player_mut(id).into_iter().for_each(|player| player.keeps_side = true);
                game.say(None, &done);
            })
        })
    }
}
