//! The server's own players. Each gets a `View` as a client with no lag would, and its command is run
//! like anyone's.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdover_shared::bot::{Bot, Graph, Skill};
use holdover_shared::map::Map;
use holdover_shared::protocol::{Role, Standing};
use holdover_shared::sim::{Body, PlayerId, Sight, Stamp};
use holdover_shared::time::{PredictedTime, ViewTime};
use holdover_shared::view::{Scene, View};
use rand::Rng;

use super::{BoundedCommand, Game, Mode, Origin};

#[rustfmt::skip]
const NAMES: [&str; 16] = [
    "Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel",
    "Ivy", "Juniper", "Kapok", "Larch", "Maple", "Nettle", "Oak", "Poplar",
];

#[derive(Default)]
pub(crate) struct Bots {
    /// One for each bot that plays when there is room.
    pub(crate) wanted: Vec<Skill>,
    /// There are more, of this skill, while fewer than so many are playing.
    pub(crate) fill: (usize, Skill),
    /// In the order of `wanted`.
    playing: Vec<(PlayerId, Skill, Bot)>,
    /// Of this level, once a bot has needed it.
    graph: Option<Graph>,
    standings: Arc<BTreeMap<PlayerId, Standing>>,
}

impl Bots {
    /// Adds or removes bots, until those that are wanted beside so many `people` fill at most `places`.
    pub(crate) fn fill(
        &mut self,
        game: &mut Game,
        mode: &mut dyn Mode,
        people: usize,
        places: usize,
    ) {
        let count = self.wanted.len().max(self.fill.0.saturating_sub(people)).min(places);
        let skills = self.wanted.iter().copied().chain(std::iter::repeat(self.fill.1));
        let wanted = &Vec::from_iter(skills.take(count));
        let kept =
            self.playing.iter().zip(wanted).take_while(|(bot, skill)| bot.1 == **skill).count();
        for (id, ..) in self.playing.drain(kept..) {
            game.leave(mode, id, "made room");
        }
        for (index, &skill) in wanted.iter().enumerate().skip(kept) {
            let id = game.join(NAMES[index % NAMES.len()], Role::Bot, Origin::default());
            self.playing.push((id, skill, Bot::new(skill, game.dice.random())));
            game.enter(mode, id);
        }
    }

    /// They have nothing to load.
    pub(crate) fn enter_level(&mut self, game: &mut Game, mode: &mut dyn Mode) {
        self.graph = None;
        for (id, skill, bot) in &mut self.playing {
            *bot = Bot::new(*skill, game.dice.random());
            game.enter(mode, *id);
        }
    }

    /// In real time, no tick waits for the navigation mesh.
    pub(crate) fn play(&mut self, game: &mut Game, in_real_time: bool) {
        if self.playing.is_empty() {
            return;
        }
        let make = if in_real_time { Graph::in_background } else { Graph::new };
        let graph = self.graph.get_or_insert_with(|| make(game.rules.map.clone()));
        if !in_real_time {
            graph.grow(usize::MAX);
        }
        let standings = || game.players.values().map(|player| &player.standing);
        if !self.standings.values().eq(standings()) {
            self.standings = Arc::new(standings().map(|own| (own.id, own.clone())).collect());
        }

        let (shown, world) = game.history.newest();
        let time = ViewTime::at(shown);
        let common = View::of(game.rules.clone(), Scene::on(&game.rules, world, world, time));
        let mut shared = Arc::new(View { standings: self.standings.clone(), ..common });
        // The first to ask gets the tick's one search, so they take turns to be first.
        let (count, mut may_search) = (self.playing.len(), true);
        for turn in 0..count {
            let (id, _, bot) = &mut self.playing[(game.tick.0 as usize + turn) % count];
            let (player, view) = (&game.players[id], Arc::make_mut(&mut shared));
            let own = PredictedTime::at(player.last_step);
            view.sight = Sight { aim: player.state.aim, stamp: Stamp { own, view: time } };
            (view.me, view.state, view.health) = (*id, player.state, player.health);
            view.eye = player.trail.at(own);
            view.camera = view.eye.position;

            let errand = game.errand_for(player);
            bot.set_goal(player.goal.or(errand));
            let command = bot.command(&shared, graph, &mut may_search);
            let (earliest_own, earliest_view, before) = (own, time.ticks(), player.state.body);
            let bounded =
                BoundedCommand { command, earliest_own, earliest_view, aim_clamped: false };
            game.step(*id, game.tick, Some(bounded));
            let player = game.players.get_mut(id).expect("it has just stepped");
            player.errand = errand;
            keep_out_of_thickets(&game.rules.map, before, &mut player.state.body);
        }
    }
}

/// A move among very many triangles tests them all. So a bot is turned back from such a place, and
/// one that starts a life there stands still.
fn keep_out_of_thickets(map: &Map, before: Body, body: &mut Body) {
    if body.feet != before.feet && body.is_in_thicket(&map.collision) {
        let rooted = before.is_in_thicket(&map.collision);
        *body = Body { velocity: glam::Vec3::ZERO, rooted, ..before };
    }
}
