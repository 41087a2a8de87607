//! `deathmatch` and `team-deathmatch`: a point for each kill.

use holdover_shared::protocol::{Kill, Request};
use holdover_shared::sim::PlayerId;

use crate::parts::{Healing, Phases, Spawning, Teams, award};
use crate::{Config, Game, Mode, NamedMode};

pub(super) struct Deathmatch<const TEAMS: bool> {
    phases: Phases,
    teams: Option<Teams>,
    frag_limit: u16,
}

impl<const TEAMS: bool> NamedMode for Deathmatch<TEAMS> {
    const NAME: &'static str = if TEAMS { "team-deathmatch" } else { "deathmatch" };
    type Settings = ();

    fn new((): (), Config { deathmatch: limits, .. }: &Config) -> Self {
        let frag_limit = if TEAMS { limits.team_frag_limit } else { limits.frag_limit };
        Self { phases: Phases::new(limits), teams: TEAMS.then(|| Teams::new(limits)), frag_limit }
    }
}

impl<const TEAMS: bool> Mode for Deathmatch<TEAMS> {
    fn begin(&mut self, game: &mut Game) {
        let title = if TEAMS { "Team deathmatch" } else { "Deathmatch" };
        self.phases.begin(game, title, self.frag_limit.into());
        self.teams.iter_mut().for_each(|teams| teams.begin(game));
    }

    fn tick(&mut self, game: &mut Game) {
        self.teams.iter_mut().for_each(|teams| teams.tick(game));
        Healing::default().tick(game);
        self.phases.tick(game);
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
    }

    fn may_hurt(&self, game: &Game, shooter: PlayerId, victim: PlayerId) -> bool {
        self.teams.as_ref().is_none_or(|teams| teams.may_hurt(game, shooter, victim))
    }

    /// A fall and a team-mate's death each cost a point.
    fn killed(&mut self, game: &mut Game, Kill { killer, victim, .. }: Kill) {
        match killer {
            Some((killer, _)) if Teams::are_mates(game, killer, victim) => award(game, killer, -1),
            Some((killer, _)) => award(game, killer, 1),
            None => award(game, victim, -1),
        }
    }

    fn asked(&mut self, _: &mut Game, player: PlayerId, request: Request) {
        self.teams.iter_mut().for_each(|teams| teams.asked(player, request));
    }
}
