//! What each player's HUD says of the flags. Teams are coloured by whose side the viewer is on, so a
//! flag is called by its team's name only for spectators.

use glam::Vec3;
use holdover_shared::map::Team;
use holdover_shared::protocol::HudItem;
use holdover_shared::sim::{MAX_PLAYERS, PlayerId};
use holdover_shared::time::Tick;

use super::flag::{Flag, State};
use crate::Game;

/// How long an announcement shows, in seconds.
const NEWS_S: f32 = 4.0;

/// What has last happened to a flag.
pub(super) struct News {
    flag: Team,
    what: String,
    until: Tick,
}

impl News {
    /// `what` follows the flag's name.
    pub(super) fn new(game: &Game, flag: Team, what: &str, by: Option<PlayerId>) -> Self {
        let by = by.and_then(|id| game.player(id)).map(|own| format!(" by {}", own.standing.name));
        Self { flag, what: format!("{what}{}", by.unwrap_or_default()), until: game.after(NEWS_S) }
    }
}

pub(super) fn show(game: &mut Game, flags: &[Flag], news: Option<&News>) {
    let news = news.filter(|news| game.tick() < news.until);
    for id in (0..MAX_PLAYERS as u8).map(PlayerId) {
        let Some(player) = game.player_mut(id) else { continue };
        let side = player.standing.team;
        let name = |team: Team| match side {
            Some(side) if side == team => "Your flag".into(),
            Some(_) => "Their flag".into(),
            None => format!("The {team:?} flag"),
        };
        player.hud = Vec::from_iter(
            news.map(|news| HudItem::Line(format!("{} {}", name(news.flag), news.what))),
        );
        for flag in flags {
            let own = &flags[flag.team.other() as usize];
            match flag.state {
                State::Dropped(_, until) => {
                    player.hud.push(HudItem::Timer(name(flag.team) + " returns in", until))
                }
                State::Carried(carrier) if carrier == id && own.state != State::Home => {
                    player
                        .hud
                        .push(HudItem::Line("Your flag must be at home for a capture".into()));
                    player.hud.push(HudItem::Marker("Base".into(), own.base + Vec3::Y));
                }
                State::Home | State::Carried(_) => {}
            }
        }
    }
}
