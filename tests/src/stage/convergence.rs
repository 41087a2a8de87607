//! Ends a match, and checks that every replica has come to agree with the server.

use anyhow::{Context, Result};
use holdover_server::Host;
use holdover_shared::protocol::Phase;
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
        ("scene", host.scene_for(view.me, view.sight.stamp.view).as_ref() == Some(&view.scene)),
        ("things", same_things),
        ("status", *host.status() == *view.status),
        ("holes", has_the_holes(host, view)),
        ("scores", players.values().map(|player| &player.standing).eq(view.standings.values())),
    ];
    let (what, _) = checks.into_iter().find(|(_, same)| !same)?;
    Some(format!("player {} has other {what}", view.me.0))
}

/// Hidden players' holes come late, so where there are any, the order is each client's own.
fn has_the_holes(host: &Host, view: &Frame) -> bool {
    let (all, hides) =
        (host.holes().iter(), host.config().hide_players && host.status().phase != Phase::Free);
    match hides {
        true => {
            all.len() == view.holes.len()
                && view.holes.iter().all(|hole| host.holes().iter().any(|own| own == hole))
        }
        false => all.eq(view.holes.iter()),
    }
}
