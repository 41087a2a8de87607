//! What a replay or a kill-cam keeps of the game.

use holdover_shared::protocol::{Glance, Moment, ServerMessage, ToClient};
use holdover_shared::sim::PlayerId;

use super::{Game, Message, Player, Ruling};

impl Game {
    /// The tick that has just ended, with its rulings.
    pub(crate) fn moment(&self, rulings: &[Ruling]) -> Moment {
        let (tick, world) = self.history.newest();
        let glance = |player: &Player| {
            // This tick's veils are not drawn yet.
            let hidden = self.history.hidden_from(player.standing.id, tick - 1);
            let Player { state, wake, last_step, view_lag, health, respawn_at, .. } = player;
            Glance::new(state, wake, tick, *last_step, *view_lag, *health, *respawn_at)
                .hiding(hidden)
        };
        let is_due = Glance::is_due(self.rules.rate, tick);
        let glances = self.players.values().filter(|player| is_due && player.present).map(glance);
        let shots =
            rulings.iter().filter_map(|own| Some(own.discharge.clone()?.judged(&own.verdict)));
        Moment::new(tick, world.clone(), glances.collect(), shots.collect())
    }

    /// All that has been published and still stands, each for one player or for all.
    pub(crate) fn published(&self) -> impl Iterator<Item = (Option<PlayerId>, Message)> {
        let first = [
            self.all_standings(),
            ToClient::Status(self.status.clone()),
            ToClient::Holes(self.holes.iter().copied().collect()),
        ];
        let level = self.state_of_level(PlayerId(u8::MAX));
        let hud = |own: &Player| Message::Second(ServerMessage::Hud(own.published_hud.clone()));
        let huds = self.players().map(move |player| (Some(player.standing.id), hud(player)));
        first.map(Message::First).into_iter().chain(level).map(|all| (None, all)).chain(huds)
    }
}
