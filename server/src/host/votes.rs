//! Votes: on the next map at the results, and on a kick, a restart or a map in play. One is open at a time.
//!
//! Those who were playing when it was called have a vote each, and an id has one however often it has joined.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use holdover_shared::protocol::{Cause, Goodbye, Phase, Prompt};
use holdover_shared::sim::PlayerId;
use holdover_shared::text::likeness;

use super::clients::Person;
use super::lines::Answer;
use super::{Host, PeerId};
use crate::backoff::party;
use crate::game::Origin;

/// How long one who has been voted off stays out.
const BAR: Duration = Duration::from_secs(300);
/// The most callers who wait, and the most who are kept out. Past it the oldest are forgotten.
const MAX_REMEMBERED: usize = 256;

#[derive(Default)]
pub(super) struct Votes {
    open: Option<Ballot>,
    /// This level's results have had their vote.
    has_asked: bool,
    /// Each until a time.
    waiting: VecDeque<((Person, Origin), Duration)>,
    barred: VecDeque<(Origin, Duration)>,
}

struct Ballot {
    motion: Motion,
    title: String,
    choices: Vec<String>,
    /// With the index of each one's choice.
    voters: BTreeMap<Person, Option<u8>>,
    ends: Duration,
}

/// A map is its index in the rotation.
enum Motion {
    /// With when it was called.
    Kick(PeerId, Origin, Duration),
    Restart,
    Map(usize),
    NextMap(Vec<usize>),
}

impl Votes {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn check_bar(&self, now: Duration, origin: Origin) -> Result<(), Goodbye> {
        let bar = self.barred.iter().find(|&&(own, until)| now < until && may_be(own, origin));
        bar.map_or(Ok(()), |(_, until)| {
            let text =
                format!("you were voted off: try again in {} s", (*until - now).as_secs() + 1);
            Err(Goodbye::new(Cause::Kicked, text))
        })
    }
}

impl Ballot {
    fn count(&self, choice: usize) -> usize {
        self.voters.values().filter(|&&own| own == Some(choice as u8)).count()
    }

    fn needed(&self, quorum_percent: u8) -> usize {
        (self.voters.len() * usize::from(quorum_percent)).div_ceil(100)
    }
}

impl Host {
    pub(super) fn call_vote(&mut self, peer: PeerId, line: &str) -> Answer {
        let id = self.clients.seats[&peer].id;
        let (caller, person) =
            (self.game.players[&id].clone(), self.clients.person(&self.game, id));
        let person = person.filter(|_| !caller.is_spectating()).ok_or("Only players vote.")?;
        let (motion, title) = self.motion(id, line)?;
        if self.votes.is_open() || self.is_paused() || self.game.status.phase == Phase::Results {
            return Err("No vote can be called during another, a pause or the results.".into());
        }
        let is_theirs =
            |(own, origin): (Person, Origin)| own == person || share_address(origin, caller.origin);
        if let Some((_, until)) =
            self.votes.waiting.iter().rfind(|own| self.now < own.1 && is_theirs(own.0))
        {
            return Err(format!(
                "You can call another vote in {} s.",
                (*until - self.now).as_secs() + 1
            ));
        }
        self.may_speak(peer)?;
        let (rules, now) = (self.config.votes.clone(), self.now);
        let after = |seconds: u16| now + Duration::from_secs(seconds.into());
        remember(&mut self.votes.waiting, ((person, caller.origin), after(rules.wait_seconds)));
        let mut ballot =
            self.ballot(motion, &title, vec!["Yes".into(), "No".into()], after(rules.seconds));
        ballot.voters.insert(person, Some(0));
        let (name, needed) = (&caller.standing.name, ballot.needed(rules.quorum_percent));
        self.say(&format!(
            "{name} asks: {title} Say !yes or !no within {} s. It needs {needed}.",
            rules.seconds
        ));
        self.votes.open = Some(ballot);
        Ok(String::new())
    }

    /// For a new level, or a new rotation.
    pub(super) fn close_votes(&mut self) {
        self.votes.has_asked = false;
        if let Some(ballot) = self.votes.open.take() {
            self.say(&format!("{} The vote is off.", ballot.title));
        }
    }

    pub(super) fn cast(&mut self, peer: PeerId, choice: u8) -> Answer {
        let person = self.clients.person(&self.game, self.clients.seats[&peer].id);
        let ballot = self.votes.open.as_mut().ok_or("There is no vote.")?;
        let words = ballot.choices.get(usize::from(choice)).ok_or("There is no such choice.")?;
        let vote = person.and_then(|person| ballot.voters.get_mut(&person));
        *vote.ok_or("Only those vote who were playing when it was called.")? = Some(choice);
        Ok(format!("You vote: {words}."))
    }

    pub(super) fn ballot_for(&self, peer: PeerId) -> Option<Prompt> {
        let (ballot, id) = (self.votes.open.as_ref()?, self.clients.seats[&peer].id);
        let vote =
            self.clients.person(&self.game, id).and_then(|person| ballot.voters.get(&person));
        let choices = ballot.choices.iter().enumerate().filter(|_| vote.is_some());
        let choices = choices.map(|(index, words)| format!("{words}   {}", ballot.count(index)));
        let title = match ballot.motion {
            Motion::NextMap(_) => ballot.title.clone(),
            _ => format!(
                "{} It needs {}",
                ballot.title,
                ballot.needed(self.config.votes.quorum_percent)
            ),
        };
        Some(Prompt::new(&title, &Vec::from_iter(choices), vote.copied().flatten()))
    }

    /// Opens the vote of the results, and closes one that is decided.
    pub(super) fn count_votes(&mut self) {
        if self.game.status.phase == Phase::Results
            && !std::mem::replace(&mut self.votes.has_asked, true)
        {
            self.offer_maps();
        }
        let Some(ballot) = &self.votes.open else { return };
        let (needed, is_late) =
            (ballot.needed(self.config.votes.quorum_percent), self.now >= ballot.ends);
        let (is_carried, is_over) = match ballot.motion {
            Motion::NextMap(_) => {
                (true, self.game.finished || ballot.voters.values().all(Option::is_some))
            }
            _ if ballot.count(0) >= needed => (true, true),
            _ => (false, is_late || ballot.voters.len() - ballot.count(1) < needed),
        };
        let Some(ballot) = self.votes.open.take_if(|_| is_over) else { return };
        let counts = Vec::from_iter((0..ballot.choices.len()).map(|choice| ballot.count(choice)));
        let winner = (0..counts.len()).rev().max_by_key(|&choice| counts[choice]).unwrap_or(0);
        let outcome = match ballot.motion {
            Motion::NextMap(_) if counts[winner] == 0 => return,
            Motion::NextMap(_) => ballot.choices[winner].clone(),
            _ => if is_carried { "Yes" } else { "No" }.into(),
        };
        tracing::info!(
            event = "vote",
            "match" = self.game.match_id.as_deref(),
            question = ballot.title,
            outcome
        );
        self.say(&format!(
            "{} {outcome}, with {} of {}.",
            ballot.title,
            counts[if is_carried { winner } else { 1 }],
            ballot.voters.len()
        ));
        match ballot.motion {
            _ if !is_carried => {}
            Motion::Kick(peer, origin, called) => self.vote_off(peer, origin, called),
            Motion::Restart => self.restart(),
            Motion::Map(index) => {
                self.rotation.choose(index);
                self.is_moving_on = true;
            }
            Motion::NextMap(indices) => self.rotation.choose(indices[winner]),
        }
    }

    /// They may have joined again since the vote was `called`. Others at their address who were there before stay.
    fn vote_off(&mut self, peer: PeerId, origin: Origin, called: Duration) {
        remember(&mut self.votes.barred, (origin, self.now + BAR));
        let theirs = self.clients.seats.iter().filter(|(_, seat)| {
            let own = self.game.players[&seat.id].origin;
            may_be(origin, own)
                && (origin.id.is_some() || seat.joined_at >= called)
                && !self.config.players.admins.has(own.id)
        });
        for peer in Vec::from_iter(theirs.map(|(&own, _)| own).chain([peer])) {
            self.disconnect(peer, Goodbye::new(Cause::Kicked, "voted off by the other players"));
        }
    }

    /// With its question.
    fn motion(&self, caller: PlayerId, line: &str) -> Result<(Motion, String), String> {
        let ((kind, rest), rules) =
            (line.split_once(' ').unwrap_or((line, "")), &self.config.votes);
        match &*kind.to_lowercase() {
            "restart" if rules.restart => Ok((Motion::Restart, "Restart the match?".into())),
            "kick" if rules.kick => {
                let target = &self.game.players[&self.find_player(rest)?];
                let seat =
                    self.clients.seats.iter().find(|(_, seat)| seat.id == target.standing.id);
                let is_safe = target.standing.id == caller
                    || self.config.players.admins.has(target.origin.id);
                let (&peer, _) = seat
                    .filter(|_| !is_safe)
                    .ok_or("Neither you, a bot nor an admin can be voted off.")?;
                let question = format!("Kick {}?", target.standing.name);
                Ok((Motion::Kick(peer, target.origin, self.now), question))
            }
            "map" if rules.map => {
                let wanted = likeness(rest);
                let is_meant =
                    |&(_, name, map): &(_, &str, &str)| [name, map].map(likeness).contains(&wanted);
                let (index, name, _) = self.rotation.choices().find(is_meant).ok_or_else(|| {
                    let names = Vec::from_iter(self.rotation.choices().map(|(_, name, _)| name));
                    if names.is_empty() {
                        "The host has chosen the next map.".into()
                    } else {
                        format!("Choose one of: {}.", names.join(", "))
                    }
                })?;
                Ok((Motion::Map(index), format!("Change to {name}?")))
            }
            _ => Err(self.votes_on_offer()),
        }
    }

    pub(super) fn votes_on_offer(&self) -> String {
        let rules = &self.config.votes;
        let all = [
            (rules.kick, "!vote kick PLAYER"),
            (rules.restart, "!vote restart"),
            (rules.map, "!vote map MAP"),
        ];
        let offered = all.into_iter().filter_map(|(is_on, usage)| is_on.then_some(usage));
        match &Vec::from_iter(offered)[..] {
            [] => "No vote can be called on this server.".into(),
            offered => format!("Say {}.", offered.join(", or ")),
        }
    }

    fn offer_maps(&mut self) {
        self.votes.open = None;
        let maps = self.rotation.choices().take(Prompt::MAX_CHOICES);
        let (indices, names): (Vec<_>, Vec<_>) =
            maps.map(|(index, name, _)| (index, name.to_owned())).unzip();
        let listed =
            Vec::from_iter((1..).zip(&names).map(|(number, name)| format!("!{number} {name}")));
        let ballot = self.ballot(Motion::NextMap(indices), "The next map?", names, Duration::MAX);
        if self.config.votes.next_map
            && listed.len() > 1
            && !ballot.voters.is_empty()
            && self.drained.is_none()
        {
            self.say(&format!("Vote for the next map: {}", listed.join(", ")));
            self.votes.open = Some(ballot);
        }
    }

    fn ballot(&self, motion: Motion, title: &str, choices: Vec<String>, ends: Duration) -> Ballot {
        let people =
            self.game.players().filter_map(|own| self.clients.person(&self.game, own.standing.id));
        Ballot {
            motion,
            title: title.into(),
            choices,
            voters: people.map(|own| (own, None)).collect(),
            ends,
        }
    }
}

/// Whether `other` is taken for someone `known`: by their id, or without one by their address.
fn may_be(known: Origin, other: Origin) -> bool {
    if known.id.is_some() { known.id == other.id } else { share_address(known, other) }
}

fn share_address(a: Origin, b: Origin) -> bool {
    a.address.zip(b.address).is_some_and(|(a, b)| party(a) == party(b))
}

fn remember<T>(list: &mut VecDeque<T>, item: T) {
    list.drain(..list.len().saturating_sub(MAX_REMEMBERED - 1));
    list.push_back(item);
}
