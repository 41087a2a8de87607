//! One team's flag: where it is, and how it gets home.

use glam::Vec3;
use holdover_shared::map::{Effect, Map, Ray, Team};
use holdover_shared::sim::{Body, PlayerId};
use holdover_shared::things::{KindId, Place, ThingId};
use holdover_shared::time::Tick;

use crate::Game;

/// A flag that is let go higher than this above the ground is lost, in metres.
const MAX_FALL_M: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Home,
    Carried(PlayerId),
    /// Where it lies, and when it goes home by itself.
    Dropped(Vec3, Tick),
}

pub(super) struct Flag {
    pub(super) team: Team,
    pub(super) base: Vec3,
    pub(super) state: State,
    pub(super) thing: ThingId,
    kind: KindId,
}

impl Flag {
    pub(super) fn raise(game: &mut Game, kind: KindId, team: Team, base: Vec3) -> Self {
        let thing = game.things.add(kind, Place::at(base)).expect("there is room for two flags");
        game.things.change(thing, |thing| thing.team = Some(team)).expect("it stays where it is");
        Self { team, base, state: State::Home, thing, kind }
    }

    pub(super) fn put(&mut self, game: &mut Game, state: State) {
        let place = match state {
            State::Home => Place::at(self.base),
            State::Carried(id) => Place::Carried(id),
            State::Dropped(at, _) => Place::at(at),
        };
        self.state = state;
        game.things.change(self.thing, |thing| thing.place = place).expect("it is on the map");
    }

    /// The old one vanishes with a fanfare.
    pub(super) fn capture(&mut self, game: &mut Game) {
        game.things.remove(self.thing);
        *self = Self::raise(game, self.kind, self.team, self.base);
    }

    /// What becomes of it, if its carrier has let it go. It lies until `until`, unless nobody could get at it.
    pub(super) fn fall(&self, game: &Game, until: Tick) -> Option<State> {
        let (State::Carried(_), Place::Resting { feet, .. }) =
            (self.state, game.things.get(self.thing)?.0.place)
        else {
            return None;
        };
        let (map, down) =
            (&game.rules().map, Ray { origin: feet + Vec3::Y, direction: Vec3::NEG_Y });
        let ground = map.collision.cast(down, MAX_FALL_M).map(|(distance, _)| down.at(distance));
        let is_safe = |&feet: &Vec3| {
            !Body { feet, ..Body::default() }
                .features(map)
                .any(|own| matches!(own.effect, Effect::Hurt(_)))
        };
        Some(ground.filter(is_safe).map_or(State::Home, |at| State::Dropped(at, until)))
    }

    pub(super) fn place(&self, game: &Game) -> Vec3 {
        match self.state {
            State::Home => self.base,
            State::Carried(id) => game.player(id).map_or(self.base, |own| own.state.body.feet),
            State::Dropped(at, _) => at,
        }
    }
}

/// In the order of [`Team::BOTH`]. A map without flags has them on two spawns that lie far apart.
pub(super) fn bases(map: &Map) -> [Vec3; 2] {
    let farthest = |team: Team, from: Vec3| {
        let spawns = map.spawns_for(Some(team)).into_iter().map(|spawn| spawn.at);
        map.flag(team).or(spawns.max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))))
    };
    let blue =
        farthest(Team::Blue, map.flag(Team::Red).unwrap_or(map.spawns[0].at)).unwrap_or_default();
    [blue, farthest(Team::Red, blue).unwrap_or_default()]
}
