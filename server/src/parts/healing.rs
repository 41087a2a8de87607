//! Health that comes back by itself.

use holdover_shared::sim::FULL_HEALTH;
use holdover_shared::time::Tick;

use crate::Game;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Healing {
    /// It starts this many seconds after the last wound.
    pub delay_s: u8,
    pub health_per_s: u8,
}

impl Default for Healing {
    fn default() -> Self {
        Self { delay_s: 5, health_per_s: 25 }
    }
}

impl Healing {
    /// It does nothing where [`Game::life`] rules it out.
    pub fn tick(&self, game: &mut Game) {
        if !game.life.healing {
            return;
        }
        let (tick, hz) = (game.tick(), i64::from(game.rules().rate.hz()));
        let (delay, rate) = (i64::from(self.delay_s) * hz, i64::from(self.health_per_s));
        for player in game.players_mut().filter(|own| own.state.alive && own.health < FULL_HEALTH) {
            let earned = |tick: Tick| (tick - player.hurt_at - delay).max(0) * rate / hz;
            player.health =
                (player.health + (earned(tick) - earned(tick - 1)) as u8).min(FULL_HEALTH);
        }
    }
}
