//! Deals what a tick's projectiles did, to the players and targets as each one's shooter saw them.

use holdover_shared::protocol::{Phase, ServerMessage};
use holdover_shared::sim::{Detonation, Hit, Stamp, Victim, Zone};
use holdover_shared::time::ViewTime;
use rand::seq::SliceRandom;

use super::{Bullet, Damage, Fired, Game, Mode};

impl Game {
    /// Chance decides which comes first, and so who gets a kill.
    pub(super) fn land_blasts(&mut self, mode: &mut dyn Mode) {
        let mut detonations = std::mem::take(&mut self.detonations);
        detonations.shuffle(&mut self.dice);
        for detonation in detonations {
            if self.status.phase != Phase::Results {
                self.land_blast(mode, &detonation);
            }
        }
    }

    fn land_blast(&mut self, mode: &mut dyn Mode, detonation: &Detonation) {
        let Detonation { shooter, shot, weapon, from, at, time, seen, struck, own_harm, .. } =
            *detonation;
        let (rules, scene) = (self.rules.clone(), self.history.scene_near(self.tick, seen).clone());
        // A direct hit counts as one to the torso, and the rest as hits to a limb.
        let hit_on = |victim| Hit {
            victim,
            zone: if struck == Some(victim) { Zone::Torso } else { Zone::Limb },
        };
        let bullets = vec![Bullet { from, end: at, hit: struck.map(hit_on) }];
        let stamp = Stamp { own: time, view: ViewTime::at(seen) };
        let mut fired = Fired { shooter, shot, weapon, stamp, hits: Vec::new(), bullets };

        let players = scene.in_the_way_of(shooter);
        let players = players.map(|own| (Victim::Player(own.id), (own.pose.feet, own.pose.crouch)));
        let targets = (0..=u8::MAX).zip(rules.map.targets.iter().zip(&scene.targets));
        let targets = targets.filter(|(_, (target, pose))| pose.is_present(target)).map(
            |(index, (target, pose))| {
                (Victim::Target(index), (pose.mount(target).translation.into(), 0.0))
            },
        );
        for (victim, stance) in players.chain(targets) {
            if let Some((harm, push)) = detonation.effect(&rules, &self.runs, victim, stance)
                && self.is_as_seen(victim, &scene)
                && self.strike(mode, &mut fired, &scene, (hit_on(victim), harm), at)
                && let Victim::Player(id) = victim
                && self.is_as_seen(victim, &scene)
            {
                self.players.entry(id).and_modify(|player| player.state.jolt(push));
            }
        }
        if own_harm > 0 {
            self.deal(mode, Damage { weapon, from: Some(at), ..Damage::new(shooter, own_harm) });
        }
        if !fired.hits.is_empty() {
            self.tell_updated(shooter, ServerMessage::BlastHit);
        }
        self.conclude(mode, &fired);
    }
}
