//! A level's volumes that hurt.

use holdover_shared::map::Effect;
use holdover_shared::protocol::Phase;

use super::{Damage, Game, Player};

/// The harm comes in about so many wounds a second. The first is dealt on entering.
const WOUNDS_PER_S: f32 = 4.0;

impl Game {
    pub(super) fn burn(&mut self) {
        let is_due = |player: &&Player| {
            player.state.alive
                && player.next_burn <= self.tick
                && self.status.phase != Phase::Results
        };
        let worst = |player: &Player| {
            let rates =
                player.state.body.features(&self.rules.map).filter_map(|own| match own.effect {
                    Effect::Hurt(per_second) => Some(per_second),
                    _ => None,
                });
            Some((player.standing.id, rates.reduce(f32::max)?))
        };
        for (id, per_second) in Vec::from_iter(self.players().filter(is_due).filter_map(worst)) {
            let amount = (per_second / WOUNDS_PER_S).ceil();
            let next = self.after(amount / per_second);
            self.players.entry(id).and_modify(|player| player.next_burn = next);
            self.wound(Damage::new(id, amount as u8));
        }
    }
}
