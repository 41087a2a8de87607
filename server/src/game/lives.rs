//! How lives begin and end, and what a mode can do to one.

use glam::Vec3;
use holdover_shared::map::Life;
use holdover_shared::protocol::{Kill, Phase, Role, ToClient};
use holdover_shared::sim::{
    Aim, FULL_HEALTH, PlayerId, PlayerState, Rules, Weapon, WeaponSpec, Zone,
};
use rand::Rng;

use super::{Damage, Game, MatchEvent, Mode, Player};

/// How far below the level a fall ends, in metres.
const FALL_LIMIT_M: f32 = 30.0;
/// How long the dead stay down, in seconds, unless the mode says otherwise.
const RESPAWN_S: f32 = 3.0;
/// For this many seconds after a wound, a life that ends some other way is the attacker's kill.
const CLAIM_S: f32 = 5.0;

impl Game {
    /// Starts a new life at `feet`, with what [`Game::life`] gives it, and the last life's weapon in hand.
    /// Until its first step, its state may be altered without causing a correction. A player who is
    /// loading is left alone.
    pub fn place(&mut self, id: PlayerId, feet: Vec3, aim: Aim) -> Option<&mut Player> {
        self.drop_things(id);
        let player = self.players.get_mut(&id).filter(|player| player.present)?;
        let life = &mut self.lives[usize::from(id.0)];
        *life = life.wrapping_add(1);
        let mut state = PlayerState::spawn(&self.rules, *life, feet, aim, self.dice.random());
        state.weapon.draw(&self.rules.weapons, player.state.weapon.slot);
        equip(&mut state.weapon, &self.life, &self.rules);
        player.begin_life(&self.rules, state);
        Some(player)
    }

    /// Takes a player out of the world without a death. [`Mode::spawn`] is called after `seconds`, or
    /// at the end of this tick for zero.
    pub fn respawn(&mut self, id: PlayerId, seconds: f32) {
        let at = self.after(seconds);
        self.drop_things(id);
        if let Some(player) = self.players.get_mut(&id).filter(|player| player.present) {
            (player.state.alive, player.health, player.respawn_at) = (false, 0, Some(at));
        }
    }

    /// Deals harm as it is given, whatever the shield or the team. It may kill.
    pub fn wound(&mut self, damage: Damage) {
        let Damage { victim: id, amount, attacker, weapon, zone, from, .. } = damage;
        let killer = attacker.filter(|&attacker| self.player(attacker).is_some());
        let blow = Kill { killer: killer.map(|killer| (killer, zone)), weapon, victim: id };
        let tick = self.tick;
        let Some(victim) = self.living(id) else { return };
        let (taken, team) = (amount.min(victim.health), victim.standing.team);
        (victim.health, victim.hurt_at) = (victim.health - taken, tick);
        victim.last_blow = Some(blow).filter(|_| killer.is_some()).or(victim.last_blow);
        let fatal = victim.health == 0;
        let attacker = killer.filter(|&own| own != id).and_then(|own| self.players.get_mut(&own));
        if let Some(attacker) = attacker.filter(|own| team.is_none() || own.standing.team != team) {
            attacker.damage = attacker.damage.saturating_add(taken.into());
        }
        if let Some(from) = from.filter(|from| from.length() < 1e4) {
            self.tell(id, ToClient::Hurt(from));
        }
        self.events.push_back(MatchEvent::Damaged(damage));
        if fatal {
            self.end_life(blow);
        }
    }

    /// Up to [`FULL_HEALTH`]. The dead stay dead.
    pub fn heal(&mut self, id: PlayerId, amount: u8) {
        if let Some(player) = self.living(id) {
            player.health =
                player.health.max(player.health.saturating_add(amount).min(FULL_HEALTH));
        }
    }

    /// A `killer` is shown with the weapon that they have in hand.
    pub fn kill(&mut self, victim: PlayerId, killer: Option<PlayerId>) {
        let killer = killer.and_then(|id| self.player(id));
        let weapon = killer.map_or(0, |killer| killer.state.weapon.slot);
        let killer = killer.map(|killer| (killer.standing.id, Zone::Torso));
        self.end_life(Kill { killer, weapon, victim });
    }

    /// Adds to a player's velocity, in metres a second. Their client is corrected once.
    pub fn push(&mut self, id: PlayerId, velocity: Vec3) {
        if let Some(player) = self.living(id).filter(|_| velocity.is_finite()) {
            player.state.body.push(velocity);
        }
    }

    /// See [`Weapon::give`]. This and the next two last for one life, and correct the client once.
    pub fn give_weapon(&mut self, id: PlayerId, slot: u8) {
        self.arm(id, |weapon, specs| weapon.give(specs, slot));
    }

    /// See [`Weapon::take`].
    pub fn take_weapon(&mut self, id: PlayerId, slot: u8) {
        self.arm(id, |weapon, specs| weapon.take(specs, slot));
    }

    /// See [`Weapon::lock`].
    pub fn lock_weapon(&mut self, id: PlayerId, slot: Option<u8>) {
        self.arm(id, |weapon, specs| weapon.lock(specs, slot));
    }

    /// Call it before a player escapes a fight, as by changing sides. If they were wounded in the
    /// last five seconds, their attacker gets the kill. Returns whether that is so.
    pub fn concede(&mut self, id: PlayerId) -> bool {
        self.claim_on(id).map(|kill| self.end_life(kill)).is_some()
    }

    /// Puts a player into the world: where they were before a change of rules, or else at a spawn.
    pub(crate) fn enter(&mut self, mode: &mut dyn Mode, id: PlayerId) {
        self.tell_mode(mode);
        let Some(player) = self.players.get_mut(&id) else { return };
        (player.present, player.last_step) = (player.standing.role != Role::Spectator, self.tick);
        match player.kept_place.take() {
            _ if !player.present => player.watch_from(&self.rules),
            // A mode that hands out weapons must see every life begin.
            Some((feet, aim)) if !self.needs_updated_clients() => drop(self.place(id, feet, aim)),
            _ => mode.spawn(self, id),
        }
    }

    pub(super) fn end_and_begin_lives(&mut self, mode: &mut dyn Mode) {
        let (lowest, tick) = (self.rules.map.collision.bottom() - FALL_LIMIT_M, self.tick);
        for victim in self.all(|player| player.state.alive && player.state.body.feet.y < lowest) {
            self.end_life(self.claim_on(victim).unwrap_or(Kill {
                killer: None,
                weapon: 0,
                victim,
            }));
        }
        self.tell_mode(mode);
        for id in self.all(|player| player.respawn_at.is_some_and(|at| at <= tick)) {
            self.players.entry(id).and_modify(|player| player.respawn_at = None);
            mode.spawn(self, id);
        }
    }

    fn claim_on(&self, id: PlayerId) -> Option<Kill> {
        let player = self.player(id).filter(|player| player.state.alive)?;
        let fresh = self.tick - player.hurt_at <= self.after(CLAIM_S) - self.tick;
        player.last_blow.filter(|_| fresh && self.status.phase != Phase::Results)
    }

    fn end_life(&mut self, kill: Kill) {
        let respawn_at = self.after(RESPAWN_S);
        let killer = kill.killer.map(|(id, _)| id).filter(|&id| id != kill.victim);
        let health = killer.and_then(|id| Some(self.player(id)?.health));
        let Some(victim) = self.living(kill.victim) else { return };
        victim.die(respawn_at, killer.zip(health));
        let victim = victim.standing.clone();
        if let Some(player) = killer.and_then(|id| self.players.get_mut(&id)) {
            player.standing.kills += u32::from(!player.standing.is_with(&victim));
        }
        self.announce(ToClient::Kill(kill));
        self.events.push_back(MatchEvent::Killed(kill));
        self.drop_things(kill.victim);
    }

    fn arm(&mut self, id: PlayerId, change: impl FnOnce(&mut Weapon, &[WeaponSpec])) {
        if let Some(player) = self.players.get_mut(&id) {
            change(&mut player.state.weapon, &self.rules.weapons);
        }
    }

    fn living(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.players.get_mut(&id).filter(|player| player.state.alive)
    }

    fn all(&self, wanted: impl Fn(&Player) -> bool) -> Vec<PlayerId> {
        self.players.iter().filter(|(_, player)| wanted(player)).map(|(&id, _)| id).collect()
    }
}

/// A list that names only weapons which this match lacks leaves the player all that it has.
fn equip(weapon: &mut Weapon, life: &Life, rules: &Rules) {
    if let Some(names) = &life.weapons {
        let kept = Vec::from_iter(names.iter().filter_map(|name| rules.slot_of(name)));
        let slots = (0..rules.weapons.len() as u8).filter(|_| names.is_empty() || !kept.is_empty());
        slots
            .filter(|slot| !kept.contains(slot))
            .for_each(|slot| weapon.take(&rules.weapons, slot));
    }
    life.spare_magazines.into_iter().for_each(|count| weapon.ration(&rules.weapons, count));
}
