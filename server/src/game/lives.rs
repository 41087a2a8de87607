//! How lives begin and end.

use glam::Vec3;
use holdover_shared::protocol::{Kill, Phase, Role, ToClient};
use holdover_shared::sim::{Aim, PlayerId, PlayerState};
use rand::Rng;

use super::{Game, MatchEvent, Mode, Player};

/// How far below the level a fall ends, in metres.
const FALL_LIMIT_M: f32 = 30.0;
/// How long the dead stay down, in seconds, unless the mode says otherwise.
const RESPAWN_S: f32 = 3.0;
/// For this many seconds after a wound, a life that ends some other way is the attacker's kill.
const CLAIM_S: f32 = 5.0;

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
            let kill = self.claim_on(victim).unwrap_or(Kill { killer: None, weapon: 0, victim });
            self.kill(kill);
            mode.killed(self, kill);
        }
        while let Some(id) = self.find(|player| player.respawn_at.is_some_and(|at| at <= tick)) {
            self.players.entry(id).and_modify(|player| player.respawn_at = None);
            mode.spawn(self, id);
        }
    }

    /// Call it before a player leaves or changes sides. If they are fleeing a fight, they die, and
    /// the caller tells the mode of the kill.
    pub(crate) fn concede(&mut self, id: PlayerId) -> Option<Kill> {
        self.claim_on(id).inspect(|&kill| self.kill(kill))
    }

    fn claim_on(&self, id: PlayerId) -> Option<Kill> {
        let player = self.player(id).filter(|player| player.state.alive)?;
        let fresh = self.tick - player.hurt_at <= self.after(CLAIM_S) - self.tick;
        player.last_blow.filter(|_| fresh && self.status.phase != Phase::Results)
    }

    pub(super) fn kill(&mut self, kill: Kill) {
        let killer = kill.killer.map(|(id, _)| id);
        let respawn_at = self.after(RESPAWN_S);
        let Some(victim) = self.players.get_mut(&kill.victim) else { return };
        victim.die(respawn_at);
        let victim = victim.standing.clone();
        if let Some(player) = killer.and_then(|id| self.players.get_mut(&id)) {
            player.standing.kills += u32::from(!player.standing.is_with(&victim));
        }
        self.announce(ToClient::Kill(kill));
        self.events.push_back(MatchEvent::Killed(kill));
    }

    fn find(&self, wanted: impl Fn(&Player) -> bool) -> Option<PlayerId> {
        self.players.iter().find(|(_, player)| wanted(player)).map(|(&id, _)| id)
    }
}
