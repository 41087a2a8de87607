//! What a player's line of chat does. One that starts with `!` or `/` may be a command, so that every client
//! can vote and get ready. An admin's other lines with `/` go to the console.

use std::time::Duration;

use holdover_shared::protocol::{KeyId, Prompt, Role, Said};
use holdover_shared::sim::{MAX_PLAYERS, PlayerId};
use holdover_shared::text::{self, likeness};

use super::{Host, PeerId};

const HELP: &str = "!ready, !unready, !nextmap, !id, !ignore PLAYER, !unignore PLAYER";
/// Those of the console's commands that a player might try.
const FOR_ADMINS: [&str; 12] = [
    "kick", "ban", "banip", "map", "mode", "restart", "pause", "resume", "team", "set", "status",
    "quit",
];

/// A command of an admin's, on its way to the console.
pub(crate) struct Order {
    pub(crate) peer: PeerId,
    pub(crate) by: KeyId,
    pub(crate) line: String,
}

/// What a player is told, whether or not anything was done.
pub(super) type Answer = Result<String, String>;

impl Host {
    pub(super) fn hear(&mut self, peer: PeerId, said: &Said) {
        let (said, id) = (said.cleaned(), self.clients.seats[&peer].id);
        let answer = match said
            .text
            .strip_prefix(['!', '/'])
            .and_then(|line| self.obey(peer, &said, line))
        {
            Some(answer) => answer,
            None => self.may_speak(peer).map(|()| {
                self.game.chat(id, &said);
                String::new()
            }),
        };
        let (Ok(answer) | Err(answer)) = answer;
        self.tell(peer, &answer);
    }

    /// Whether a line that everyone reads may come from a player just now.
    pub(super) fn may_speak(&mut self, peer: PeerId) -> Result<(), String> {
        if self.now < self.clients.seats[&peer].muted_until {
            return Err("That was not sent: you are muted.".into());
        }
        self.chat
            .spend(self.now)
            .then_some(())
            .ok_or("That line was not sent: too many are talking.".into())
    }

    /// From now until then, only the player's own commands count.
    pub(crate) fn mute(&mut self, peer: PeerId, until: Duration) {
        self.clients.seats.entry(peer).and_modify(|seat| seat.muted_until = until);
    }

    /// Lines for one player alone.
    pub(crate) fn tell(&mut self, peer: PeerId, lines: &str) {
        if let Some(id) = self.clients.seats.get(&peer).map(|seat| seat.id) {
            lines.lines().for_each(|line| self.game.say(Some(id), line));
        }
    }

    /// By a number such as `#3`, a name, or the start of one name alone.
    pub(super) fn find_player(&self, typed: &str) -> Result<PlayerId, String> {
        let wanted = likeness(typed.trim_matches('"'));
        let all = || {
            self.game.players.values().map(|own| (own.standing.id, likeness(&own.standing.name)))
        };
        let numbered = all().find(|(id, _)| typed == format!("#{}", id.0));
        let begun = Vec::from_iter(all().filter(|(_, name)| name.starts_with(&wanted)));
        match (numbered.or(all().find(|(_, name)| *name == wanted)), &begun[..]) {
            (Some((id, _)), _) | (None, &[(id, _)]) if !typed.is_empty() => Ok(id),
            (_, []) => {
                Err(format!("Nobody is called {:?}.", text::clean(typed, text::MAX_NAME_CHARS)))
            }
            _ => Err("Several have such a name: type more of it.".into()),
        }
    }

    /// What a client that can show it has on its screen, apart from the game.
    pub(super) fn prompt_for(&self, peer: PeerId) -> Option<Prompt> {
        let none: &[&str] = &[];
        let paused = self.pause.title(self.now).map(|title| Prompt::new(&title, none, None));
        paused.or_else(|| self.ballot_for(peer)).or_else(|| {
            let ((ready, all), own) =
                (self.game.readiness()?, self.game.player(self.clients.seats[&peer].id)?);
            let choices = if own.is_spectating() { none } else { &["Ready", "Not ready"] };
            Some(Prompt::new(
                &format!("{ready} of {all} are ready"),
                choices,
                Some(u8::from(!own.is_ready)),
            ))
        })
    }

    /// `None` if it is no command.
    fn obey(&mut self, peer: PeerId, said: &Said, line: &str) -> Option<Answer> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (word, seat) = (word.to_lowercase(), &self.clients.seats[&peer]);
        let (id, own) = (seat.id, self.game.players[&seat.id].origin.id);
        let admin =
            own.filter(|_| said.text.starts_with('/') && self.config.players.admins.has(own));
        Some(match (&*word, admin) {
            ("ready" | "r", _) => self.get_ready(peer, true),
            ("unready" | "notready", _) => self.get_ready(peer, false),
            ("1" | "yes" | "y", _) if !self.votes.is_open() && self.game.readiness().is_some() => {
                self.get_ready(peer, true)
            }
            ("2" | "no" | "n", _) if !self.votes.is_open() && self.game.readiness().is_some() => {
                self.get_ready(peer, false)
            }
            ("1" | "yes" | "y", _) => self.cast(peer, 0),
            ("2" | "no" | "n", _) => self.cast(peer, 1),
            ("3", _) => self.cast(peer, 2),
            ("vote" | "callvote", _) => self.call_vote(peer, rest),
            ("id", _) => own
                .map(|id| format!("Your id is {id}."))
                .ok_or("Your game has no id: update Holdover.".into()),
            ("ignore", _) | ("mute", None) => self.ignore(peer, rest, true),
            ("unignore", _) | ("unmute", None) => self.ignore(peer, rest, false),
            ("nextmap", None) => Ok(format!("Next: {}.", self.rotation.next_name())),
            ("help", None) => Ok(format!("{HELP}\n{}", self.votes_on_offer())),
            (_, Some(by)) => match self
                .orders
                .as_ref()
                .map(|to| to.try_send(Order { peer, by, line: line.into() }))
            {
                Some(Ok(())) => Ok(String::new()),
                Some(Err(_)) => Err("The console is busy: try again.".into()),
                None => Err("This server has no console.".into()),
            },
            (word, None) if FOR_ADMINS.contains(&word) => {
                match self.config.players.admins.has(self.game.players[&id].origin.id) {
                    true => Err(format!("Type it as /{word}.")),
                    false => Err("Only an admin can do that. !help lists what you can do.".into()),
                }
            }
            (_, None) => return None,
        })
    }

    fn get_ready(&mut self, peer: PeerId, is_ready: bool) -> Answer {
        self.game.readiness().ok_or("Nobody is waiting for you to get ready.")?;
        let id = self.clients.seats[&peer].id;
        let player = self.game.player_mut(id).filter(|own| own.standing.role == Role::Person);
        let player = player.ok_or("Only players get ready.")?;
        let is_news = std::mem::replace(&mut player.is_ready, is_ready) != is_ready;
        let (name, not) = (player.standing.name.clone(), if is_ready { "" } else { "not " });
        let (ready, all) = self.game.readiness().unwrap_or_default();
        let line = format!("{name} is {not}ready: {ready} of {all}.");
        if !is_news || self.may_speak(peer).is_err() {
            return Ok(line);
        }
        self.say(&line);
        Ok(String::new())
    }

    /// It lasts for this visit, and for one who has an id it outlasts theirs.
    fn ignore(&mut self, peer: PeerId, typed: &str, on: bool) -> Answer {
        let other = self.find_player(typed)?;
        let name = self.game.players[&other].standing.name.clone();
        let person = self
            .clients
            .person(&self.game, other)
            .ok_or(format!("{name} is a bot, and says nothing."))?;
        let seat = self.clients.seats.get_mut(&peer).expect("it has just spoken");
        if seat.id == other {
            return Err("That is you.".into());
        }
        seat.ignored.retain(|&own| own != person);
        seat.ignored.drain(..seat.ignored.len().saturating_sub(MAX_PLAYERS - 1));
        seat.ignored.extend(on.then_some(person));
        Ok(format!("You {} what {name} says.", if on { "no longer see" } else { "see again" }))
    }
}
