//! The `range` mode: targets score by zone, and so does a kill. The map's drills can be run, one at a
//! time. It has no end, unless other maps are waiting.

use holdover_shared::map::{Duty, Spawn};
use holdover_shared::protocol::{Kill, Request, Status};
use holdover_shared::sim::{Aim, Hit, PlayerId, Victim, Zone};

use super::drill_race::DrillRace;
use crate::parts::award;
use crate::{Config, Fired, Game, Mode, NamedMode};

/// A spawn with nobody this close counts as free, in metres.
const ELBOW_ROOM_M: f32 = 2.0;
const KILL_POINTS: i32 = 25;

pub(super) struct Range {
    race: Option<DrillRace>,
    seconds: Option<f32>,
}

impl NamedMode for Range {
    const NAME: &'static str = "range";
    type Settings = ();

    fn new((): (), config: &Config) -> Self {
        let minutes = config.deathmatch.time_limit_minutes;
        Self { race: None, seconds: (config.rotates() && minutes > 0.0).then_some(minutes * 60.0) }
    }
}

impl Mode for Range {
    fn begin(&mut self, game: &mut Game) {
        self.race.take().into_iter().for_each(|race| race.end(game));
        let until = self.seconds.map(|seconds| game.after(seconds));
        game.status = Status { title: "Range".into(), until, ..Status::default() };
        game.players_mut().for_each(|player| player.standing.team = None);
    }

    fn tick(&mut self, game: &mut Game) {
        if let Some(race) = self.race.take_if(|race| !race.tick(game)) {
            race.end(game);
        }
        if self.race.is_none() && game.status.until.is_some_and(|until| until <= game.tick()) {
            game.finish();
        }
    }

    /// The first free spawn, or else the least crowded.
    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        let crowd = |spawn: &&Spawn| {
            let living = game.players().filter(|other| other.state.alive);
            living.filter(|other| other.state.body.feet.distance(spawn.at) < ELBOW_ROOM_M).count()
        };
        let spawn =
            *game.rules().map.spawns.iter().min_by_key(crowd).expect("every map has a spawn");
        game.place(player, spawn.at, Aim::from_degrees(spawn.yaw, 0.0));
    }

    /// A shot from before a runner's start can still be on its way.
    fn may_hurt(&self, game: &Game, _: PlayerId, victim: PlayerId) -> bool {
        game.player(victim).is_some_and(|victim| !victim.racing)
    }

    fn fired(&mut self, game: &mut Game, shot: &Fired) {
        self.race.iter_mut().for_each(|race| race.fired(game, shot));
        let targets = &game.rules().map.targets;
        let points = |hit: &Hit| match (hit.victim, hit.zone) {
            (Victim::Player(_), _) => 0,
            (Victim::Target(index), _) if targets[usize::from(index)].duty != Duty::Free => 0,
            (_, Zone::Head | Zone::Bullseye) => 10,
            (_, Zone::Torso | Zone::Ring) => 5,
            (_, Zone::Limb) => 2,
            (_, Zone::Margin) => 1,
        };
        let points = shot.hits.iter().map(points).sum();
        award(game, shot.shooter, points);
    }

    fn killed(&mut self, game: &mut Game, kill: Kill) {
        kill.killer.into_iter().for_each(|(killer, _)| award(game, killer, KILL_POINTS));
    }

    fn asked(&mut self, game: &mut Game, player: PlayerId, request: Request) {
        match request {
            Request::Drill(index) => {
                let map = game.rules().map.clone();
                let at_post = game.player(player).zip(map.drills.get(usize::from(index)));
                if at_post
                    .is_some_and(|(own, drill)| !own.racing && own.reaches(&map, drill.button))
                {
                    self.race
                        .get_or_insert_with(|| DrillRace::new(game, index))
                        .enter(game, player, index);
                }
            }
            Request::LeaveDrill => {
                self.race.iter_mut().for_each(|race| race.withdraw(game, player))
            }
            Request::SwitchRadio(_) | Request::Side(_) | Request::Unknown => {}
        }
    }
}
