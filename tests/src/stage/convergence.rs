//! Ends a match, and checks that every replica has come to agree with the server.

use anyhow::{Context, Result};
use holdover_server::Host;
use holdover_shared::replica::Frame;

use super::Stage;

/// A shot without a verdict after this long has been lost, in seconds.
const VERDICT_PATIENCE_S: f64 = 3.0;

impl Stage {
    /// Everyone lets go, and the last shots get their verdicts.
    pub fn cease_fire(&mut self) {
        self.clients.iter_mut().for_each(|client| client.rest());
        let deadline = self.now().as_secs_f64() + VERDICT_PATIENCE_S;
        self.run(0.1);
        while self.now().as_secs_f64() < deadline
            && self.clients.iter().any(|client| client.is_playing() && client.tally.is_waiting())
        {
            self.run(0.02);
        }
    }

    /// Ceases fire, and waits until every client has the server's players, targets, things, holes and scores.
    pub fn settle(&mut self) -> Result<()> {
        self.cease_fire();
        let mut difference = None;
        let outcome = self.until("every replica agrees with the server", |stage| {
            let views: Vec<_> =
                stage.playing().iter().map(|&who| stage[who].frame().clone()).collect();
            difference = stage.host(move |host| views.iter().find_map(|view| differs(host, view)));
            difference.is_none()
        });
        outcome.with_context(|| difference.unwrap_or_default())
    }
}

fn differs(host: &mut Host, view: &Frame) -> Option<String> {
    let same_things =
        host.with_game(|game| *game.things == *view.things && *game.columns == *view.columns);
    let players = host.players();
    let checks = [
        (
            "state",
            players
                .get(&view.me)
                .is_some_and(|me| (me.state, me.health) == (view.state, view.health)),
        ),
        ("scene", host.scene(view.sight.stamp.view).as_ref() == Some(&view.scene)),
        ("things", same_things),
        ("status", *host.status() == *view.status),
        ("holes", host.holes().iter().eq(view.holes.iter())),
        ("scores", players.values().map(|player| &player.standing).eq(view.standings.values())),
    ];
    let (what, _) = checks.into_iter().find(|(_, same)| !same)?;
    Some(format!("player {} has other {what}", view.me.0))
}
