//! Writes a match's events to the log. `docs/hosting.md` lists their fields.

use holdover_shared::protocol::Role;

use super::{Game, MatchEvent};

pub(super) fn write(game: &Game, event: &MatchEvent) {
    let standing = |id| game.player(id).map(|player| &player.standing);
    let name = |id| standing(id).map(|standing| standing.name.as_str());
    let (map, mode) = (&game.rules().map.name, &game.status.title);
    match event {
        MatchEvent::Joined(id) if standing(*id).is_some_and(|own| own.role != Role::Bot) => {
            tracing::info!(event = "join", name = name(*id));
        }
        MatchEvent::Left { standing, reason } if standing.role != Role::Bot => {
            tracing::info!(event = "leave", name = standing.name, reason);
        }
        MatchEvent::Renamed { player, old } => {
            tracing::info!(event = "rename", old, name = name(*player));
        }
        MatchEvent::Chat { from, said } => {
            tracing::info!(
                event = "chat",
                name = name(*from),
                text = said.text,
                team = said.to_team
            );
        }
        MatchEvent::Killed(kill) => {
            let killer = kill.killer.and_then(|(id, _)| name(id));
            tracing::info!(event = "kill", killer, victim = name(kill.victim));
        }
        MatchEvent::Captured(id) => {
            let team =
                standing(*id).and_then(|own| own.team).map(|team| ["blue", "red"][team as usize]);
            tracing::info!(event = "capture", name = name(*id), team);
        }
        MatchEvent::Started => tracing::info!(event = "match_start", map, mode),
        MatchEvent::Ended { aborted } => {
            let best = game.players().map(|player| &player.standing).max_by_key(|own| own.score);
            let (leader, score) = (best.map(|own| &own.name), best.map(|own| own.score));
            let [blue, red] = [0, 1].map(|team| game.status.team_scores.map(|all| all[team]));
            tracing::info!(event = "match_end", map, mode, leader, score, blue, red, aborted);
        }
        _ => {}
    }
}
