//! Writes a match's events to the log. `docs/community.md` lists their fields.

use holdover_shared::protocol::{Kill, Role, Standing};
use holdover_shared::replay::Scores;
use holdover_shared::sim::PlayerId;
use tracing::field::display;

use super::{Game, MatchEvent, Origin, Player};

/// A line with the id of the game's match, while one is on.
macro_rules! log {
    ($game:expr, $event:literal, $($fields:tt)+) => {
        tracing::info!(event = $event, "match" = $game.match_id.as_deref(), $($fields)+)
    };
}

pub(super) fn write(game: &Game, event: &MatchEvent) {
    let name = |id| game.player(id).map(|player| player.standing.name.as_str());
    let (map, mode) = (&game.rules().map.name, &game.status.title);
    match event {
        &MatchEvent::Joined(id) if !game.is_bot(id) => {
            let address = game.player(id).and_then(|player| address_of(player.origin));
            log!(game, "join", name = name(id), address, id = id_of(game, id));
        }
        MatchEvent::Left { standing: Standing { name, role, .. }, reason, origin }
            if *role != Role::Bot =>
        {
            let (address, id) = (address_of(*origin), origin.id.map(String::from));
            log!(game, "leave", name, reason, address, id);
        }
        MatchEvent::Renamed { player, old } => {
            log!(game, "rename", old, name = name(*player), id = id_of(game, *player));
        }
        MatchEvent::Chat { from, said } => {
            let id = id_of(game, *from);
            log!(game, "chat", name = name(*from), id, text = said.text, team = said.to_team);
        }
        MatchEvent::Killed(kill) => write_kill(game, *kill),
        &MatchEvent::Captured(id) => {
            let team = game.player(id).and_then(|player| player.standing.team);
            let team = team.map(|team| ["blue", "red"][team as usize]);
            log!(game, "capture", name = name(id), id = id_of(game, id), team);
        }
        MatchEvent::Started => log!(game, "match_start", map, mode),
        MatchEvent::Ended { aborted } => {
            let scores = Scores::new(&game.status, game.players().map(Player::scorecard));
            let leader = scores.leader().map(|own| &own.name);
            let score = scores.players.first().map(|own| own.score);
            let [blue, red] = [0, 1].map(|team| scores.teams.map(|all| all[team]));
            let (replay, players) = (&game.replay, display(serde_json::json!(scores.players)));
            log!(game, "match_end", map, mode, leader, score, blue, red, aborted, replay, players);
        }
        _ => {}
    }
}

fn write_kill(game: &Game, Kill { killer, weapon, victim }: Kill) {
    let name = |id| game.player(id).map(|player| player.standing.name.as_str());
    // To a centimetre.
    let place = |id| {
        let feet = game.player(id)?.state.body.feet.as_dvec3();
        Some(display(serde_json::json!(((feet * 100.0).round() / 100.0).to_array())))
    };
    let (by, zone) = killer.map(|(id, zone)| (id, format!("{zone:?}").to_lowercase())).unzip();
    log!(
        game,
        "kill",
        killer = by.and_then(name),
        victim = name(victim),
        weapon = by.map(|_| &game.rules().weapon(weapon).name),
        zone,
        killer_id = by.and_then(|id| id_of(game, id)),
        victim_id = id_of(game, victim),
        killer_at = by.and_then(place),
        victim_at = place(victim),
    );
}

fn id_of(game: &Game, player: PlayerId) -> Option<String> {
    game.player(player)?.origin.id.map(String::from)
}

fn address_of(origin: Origin) -> Option<String> {
    origin.address.map(|address| address.to_string())
}
