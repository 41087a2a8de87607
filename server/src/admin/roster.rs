//! How a server stands at one instant, copied out between two ticks.

use std::net::SocketAddr;
use std::time::Duration;

use holdover_shared::protocol::{KeyId, Role, Standing, Status};
use holdover_shared::query::Info;
use holdover_shared::text;
use holdover_shared::time::Tick;

use crate::config::{Config, MatchLimits};
use crate::game::Player;
use crate::host::PeerId;
use crate::net::{Driver, Remote};

/// Of a server's or a map's name, in characters. With it, an answer to a query fits in one packet.
const MAX_TITLE_CHARS: usize = 100;

pub(super) struct Roster {
    pub(super) config: Config,
    pub(super) limits: MatchLimits,
    /// As its recipe names it.
    pub(super) level: String,
    pub(super) map: String,
    pub(super) status: Status,
    pub(super) tick: Tick,
    pub(super) is_paused: bool,
    pub(super) is_draining: bool,
    pub(super) match_id: Option<String>,
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    pub(super) standing: Standing,
    pub(super) id: Option<KeyId>,
    /// A bot has none.
    pub(super) connection: Option<(PeerId, SocketAddr)>,
    pub(super) stay: Duration,
}

impl Roster {
    pub(super) fn of(server: &Remote) -> Option<Self> {
        server.ask(|driver| Self::take(driver))
    }

    fn take(driver: &Driver) -> Self {
        let host = &driver.host;
        let member = |Player { standing, origin, .. }: &Player| {
            let seat = host.seated().find(|&(_, id, _)| id == standing.id);
            Member {
                standing: standing.clone(),
                id: origin.id,
                connection: seat.and_then(|(peer, ..)| Some((peer, driver.address_of(peer)?))),
                stay: driver.now().saturating_sub(seat.map_or(Duration::ZERO, |(.., since)| since)),
            }
        };
        Self {
            config: host.config().clone(),
            limits: host.limits(),
            level: host.level().map.clone(),
            map: host.level().rules.map.name.clone(),
            status: host.status().clone(),
            tick: host.tick(),
            is_paused: host.is_paused(),
            is_draining: host.drained.is_some(),
            match_id: host.match_id().map(str::to_owned),
            members: host.players().values().map(member).collect(),
        }
    }

    pub(super) fn count(&self, role: Role) -> usize {
        self.members.iter().filter(|member| member.standing.role == role).count()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count(Role::Bot) == self.members.len()
    }

    pub(super) fn info(&self) -> Info {
        let [name, map, mode] = [&self.config.name, &self.map, &self.status.title]
            .map(|title| text::clean(title, MAX_TITLE_CHARS));
        Info {
            name,
            map,
            mode,
            players: self.members.len() as u8,
            max_players: self.config.max_players,
            bots: self.count(Role::Bot) as u8,
            password: !self.config.password.is_empty(),
        }
    }
}
