//! Chooses where a life starts in a match: out of opponents' sight if that can be, and away from them.

use glam::Vec3;
use holdover_shared::map::Spawn;
use holdover_shared::protocol::Phase;
use holdover_shared::sim::{Aim, PlayerId};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::teams;
use crate::Game;

/// The most spawns that are weighed up for one life.
const OPTIONS: usize = 32;
/// An opponent who is farther away than this makes a spawn no better, in metres.
const FAR_ENOUGH_M: f32 = 22.0;
/// With anyone this close a spawn is taken, in metres.
const TAKEN_M: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spawning {
    /// How long a new life cannot be hurt, in seconds, unless it fires.
    pub shield_s: f32,
}

impl Default for Spawning {
    fn default() -> Self {
        Self { shield_s: 2.5 }
    }
}

impl Spawning {
    /// Starts a life at the [`safest_spawn`]. During a countdown the player is held there until it ends.
    pub fn spawn(&self, game: &mut Game, id: PlayerId) {
        match game.status.team_scores {
            Some(_) => teams::enlist(game),
            None => game.players_mut().for_each(|player| player.standing.team = None),
        }
        let spawn = safest_spawn(game, id);
        let start = game.status.until.filter(|_| game.status.phase == Phase::Countdown);
        let start = start.or(Some(game.starts_at).filter(|&start| start > game.tick()));
        let shielded_until =
            game.after(self.shield_s) + start.map_or(0, |start| start - game.tick());
        if let Some(player) = game.place(id, spawn.at, Aim::from_degrees(spawn.yaw, 0.0)) {
            player.state.waiting =
                start.map_or(0, |start| (start - player.last_step).max(0) as u16);
            player.shielded_until = shielded_until;
        }
    }
}

/// Where a mode can [`Game::place`] a player who has opponents: one of their team's spawns.
pub fn safest_spawn(game: &mut Game, id: PlayerId) -> Spawn {
    let map = game.rules().map.clone();
    let own = game.player(id).map(|player| player.standing.clone()).unwrap_or_default();
    let others = game.players().filter(|other| other.state.alive && other.standing.id != id);
    let others =
        Vec::from_iter(others.map(|other| (other.state.body, other.standing.is_with(&own))));
    let spawns = map.spawns_for(own.team);
    let options = Vec::from_iter(spawns.choose_multiple(&mut game.dice, OPTIONS));
    let merit = |spawn: &Spawn| {
        let opponents = || others.iter().filter(|(_, mate)| !mate).map(|(body, _)| body);
        let shows = |eye| {
            [1.0, 1.7].iter().any(|height| map.collision.is_clear(eye, spawn.at + Vec3::Y * height))
        };
        let free = others.iter().all(|(body, _)| body.feet.distance(spawn.at) > TAKEN_M);
        let nearest =
            opponents().map(|body| body.feet.distance(spawn.at)).fold(FAR_ENOUGH_M, f32::min);
        // Chance keeps it from being foreseen.
        let luck = game.dice.random_range(0.0..6.0);
        (free, !opponents().any(|body| shows(body.eye())), ((nearest + luck) * 100.0) as u32)
    };
    let merits = Vec::from_iter(options.iter().copied().map(merit));
    *options
        .into_iter()
        .zip(merits)
        .max_by_key(|&(_, merit)| merit)
        .expect("every map has a spawn")
        .0
}
