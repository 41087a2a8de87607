//! How lives begin and end.

use glam::Vec3;
use holdover_shared::protocol::{Kill, Role, ToClient};
use holdover_shared::sim::{Aim, PlayerId, PlayerState};
use rand::Rng;

use super::{Game, Mode, Player};

/// How far below the level a fall ends, in metres.
const FALL_LIMIT_M: f32 = 30.0;
/// How long the dead stay down, in seconds, unless the mode says otherwise.
const RESPAWN_S: f32 = 3.0;

impl Game {
    /// Starts a new life at `feet`, with the weapon that was last in hand. Until its first step, its
    /// state may be altered without causing a correction. A player who is loading is left alone.
    pub fn place(&mut self, id: PlayerId, feet: Vec3, aim: Aim) -> Option<&mut Player> {
        let player = self.players.get_mut(&id).filter(|player| player.present)?;
        let life = &mut self.lives[usize::from(id.0)];
        *life = life.wrapping_add(1);
        let mut state = PlayerState::spawn(&self.rules, *life, feet, aim, self.dice.random());
        state.weapon.draw(&self.rules.weapons, player.state.weapon.slot);
        player.begin_life(&self.rules, state);
        Some(player)
    }

    /// Puts a player into the world: where they were before a change of rules, or else at a spawn.
    pub(crate) fn enter(&mut self, mode: &mut dyn Mode, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        (player.present, player.last_step) = (player.standing.role != Role::Spectator, self.tick);
        match player.kept_place.take() {
            _ if !player.present => player.watch_from(&self.rules),
            Some((feet, aim)) => drop(self.place(id, feet, aim)),
            None => mode.spawn(self, id),
        }
    }

    pub(super) fn end_and_begin_lives(&mut self, mode: &mut dyn Mode) {
        let (lowest, tick) = (self.rules.map.collision.bottom() - FALL_LIMIT_M, self.tick);
        let fallen = |player: &Player| player.state.alive && player.state.body.feet.y < lowest;
        while let Some(victim) = self.find(fallen) {
            self.kill(mode, Kill { killer: None, weapon: 0, victim });
        }
        while let Some(id) = self.find(|player| player.respawn_at.is_some_and(|at| at <= tick)) {
            self.players.entry(id).and_modify(|player| player.respawn_at = None);
            mode.spawn(self, id);
        }
    }

    pub(super) fn kill(&mut self, mode: &mut dyn Mode, kill: Kill) {
        let killer = kill.killer.map(|(id, _)| id);
        let name = |id| self.players.get(&id).map(|player| player.standing.name.as_str());
        tracing::info!(event = "kill", killer = killer.and_then(name), victim = name(kill.victim));
        let respawn_at = self.after(RESPAWN_S);
        let Some(victim) = self.players.get_mut(&kill.victim) else { return };
        victim.die(respawn_at);
        let victim = victim.standing.clone();
        if let Some(player) = killer.and_then(|id| self.players.get_mut(&id)) {
            player.standing.kills += u32::from(!player.standing.is_with(&victim));
        }
        self.announce(ToClient::Kill(kill));
        mode.killed(self, kill);
    }

    fn find(&self, wanted: impl Fn(&Player) -> bool) -> Option<PlayerId> {
        self.players.iter().find(|(_, player)| wanted(player)).map(|(&id, _)| id)
    }
}
