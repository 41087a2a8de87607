//! A level's pickups, in any mode: who gets one, when it is back, and which one a bot should fetch.

use std::collections::BTreeMap;

use glam::Vec3;
use holdover_shared::bot::Goal;
use holdover_shared::map::{Effect, Gift, Pickup};
use holdover_shared::sim::{FULL_HEALTH, PlayerId, Rules, Weapon};
use holdover_shared::things::{Kind, KindId, Place, ThingId};
use holdover_shared::time::Tick;
use rand::seq::SliceRandom;

use super::{Game, MatchEvent, Player};

const HEALTH: &str = include_str!("../../../assets/things/health.toml");
const AMMUNITION: &str = include_str!("../../../assets/things/ammunition.toml");
const WEAPON: &str = include_str!("../../../assets/things/weapon.toml");
/// How far a bot goes out of its way, in metres. A metre of height counts as four.
const ERRAND_M: f32 = 18.0;

#[derive(Default)]
pub(super) struct Pickups {
    lying: BTreeMap<ThingId, Spot>,
    /// Each with the tick at which it is back.
    taken: Vec<(Tick, Spot)>,
}

struct Spot {
    at: Vec3,
    kind: KindId,
    pickup: Pickup,
    /// Of the weapon that it gives.
    slot: Option<u8>,
}

impl Spot {
    /// A player's health and weapons after taking it, unless it is of no use to them.
    fn given_to(&self, player: &Player, rules: &Rules) -> Option<(u8, Weapon)> {
        let (mut health, mut weapon) = (player.health, player.state.weapon);
        let (specs, amount) = (&rules.weapons, self.pickup.amount);
        match (&self.pickup.gift, self.slot) {
            (Gift::Health, _) => {
                health = health.saturating_add(amount).min(FULL_HEALTH).max(health)
            }
            (_, Some(slot)) => {
                if !weapon.carries(slot) {
                    weapon.give(specs, slot);
                }
                weapon.supply(specs, slot, amount);
            }
            (_, None) => (0..specs.len() as u8).for_each(|slot| weapon.supply(specs, slot, amount)),
        }
        Some((health, weapon)).filter(|&after| after != (player.health, player.state.weapon))
    }
}

impl Game {
    /// One of a weapon that this match lacks is left out.
    pub(super) fn lay_pickups(&mut self) {
        let (rules, mut kinds) = (self.rules.clone(), BTreeMap::new());
        self.pickups = Pickups::default();
        for feature in &rules.map.features {
            let Effect::Pickup(pickup) = &feature.effect else { continue };
            let (text, slot) = match &pickup.gift {
                Gift::Health => (HEALTH, None),
                Gift::Ammunition => (AMMUNITION, None),
                Gift::Weapon(name) if let Some(slot) = rules.slot_of(name) => (WEAPON, Some(slot)),
                _ => continue,
            };
            let kind = *kinds.entry(text).or_insert_with(|| {
                let kind = Kind::from_toml(text).expect("the built-in kinds are sound");
                self.things.define(kind).expect("the table is empty")
            });
            let spot = Spot { at: feature.at, kind, pickup: pickup.clone(), slot };
            self.pickups.taken.push((self.tick, spot));
        }
        self.restock(self.tick);
    }

    /// Puts back those that are due by `tick`.
    pub(super) fn restock(&mut self, tick: Tick) {
        for (_, spot) in Vec::from_iter(self.pickups.taken.extract_if(.., |(due, _)| *due <= tick))
        {
            match self.things.add(spot.kind, Place::at(spot.at)) {
                Ok(thing) => drop(self.pickups.lying.insert(thing, spot)),
                // The mode has filled the table.
                Err(_) => self.pickups.taken.push((self.after(1.0), spot)),
            }
        }
    }

    /// Of those who touch one in the same tick, chance decides who has it.
    pub(super) fn hand_out_pickups(&mut self) {
        let touches = self
            .players
            .iter()
            .flat_map(|(&id, own)| own.touching.iter().map(move |&thing| (id, thing)));
        let mut claims =
            Vec::from_iter(touches.filter(|(_, thing)| self.pickups.lying.contains_key(thing)));
        claims.shuffle(&mut self.dice);
        claims.into_iter().for_each(|(id, thing)| _ = self.hand_out(id, thing));
        self.restock(self.tick);
    }

    fn hand_out(&mut self, id: PlayerId, thing: ThingId) -> Option<()> {
        let player = self.players.get_mut(&id)?;
        (player.health, player.state.weapon) =
            self.pickups.lying.get(&thing)?.given_to(player, &self.rules)?;
        let spot = self.pickups.lying.remove(&thing)?;
        self.things.remove(thing);
        self.events.push_back(MatchEvent::PickedUp { player: id, gift: spot.pickup.gift.clone() });
        self.pickups.taken.push((self.after(spot.pickup.seconds), spot));
        Some(())
    }

    /// The nearest pickup that a bot is in need of.
    pub(super) fn errand_for(&self, bot: &Player) -> Option<Goal> {
        let (weapon, feet) = (&bot.state.weapon, bot.state.body.feet);
        let is_needed = |spot: &&Spot| match (&spot.pickup.gift, spot.slot) {
            (Gift::Health, _) => bot.health < FULL_HEALTH * 2 / 3,
            (_, Some(slot)) => !weapon.carries(slot),
            (_, None) => {
                weapon.spare().is_some_and(|spare| spare < self.rules.weapon(weapon.slot).magazine)
            }
        };
        let way = |at: &Vec3| ((at - feet) * Vec3::new(1.0, 4.0, 1.0)).length();
        let needed =
            self.pickups.lying.values().filter(is_needed).map(|spot| Goal::new(spot.at, 0.0));
        // The way there may lead farther off at first, so it keeps to the one that it is after.
        let cost = |goal: &Goal| if bot.errand == Some(*goal) { 0.0 } else { way(&goal.feet) };
        needed.filter(|goal| cost(goal) < ERRAND_M).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }
}
