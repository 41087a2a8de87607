//! Decides what each client is not told. `docs/netcode.md` gives the method.
//!
//! An opponent is hidden only while there is a proof that they cannot be seen. So whatever is not known,
//! or would cost too much to find out, is sent.

mod faces;
mod outlook;
mod polygon;
mod projectiles;
mod proof;
mod region;
mod shadow;
mod subject;
mod viewer;
mod walls;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use holdover_shared::map::Map;
use holdover_shared::protocol::{Noise, Veil};
use holdover_shared::sim::{MAX_PLAYERS, PlayerId};
use holdover_shared::time::ViewTime;

use self::projectiles::Projectiles;
use self::region::Region;
use self::subject::{Subject, is_heard};
use self::viewer::Viewer;
use self::walls::{Effort, Except, Probe, Walls};
use crate::game::{Game, Player};

/// The most work that a second takes, however many play: some 70 ms. It falls with thrift.
const EFFORT_PER_S: f32 = 3_500_000.0;
/// With more players than the first number the work is done more coarsely, by up to the second's factor.
const THRIFT: (f32, f32) = (20.0, 4.0);
/// Past this factor, detail hides nobody.
const CROWDED: f32 = 1.5;
/// The most that is saved up, and so that one tick takes. Half is kept for those who are already hidden.
const RESERVE: i32 = 160_000;
/// A player who moves farther than this at once, in metres, is looked at afresh.
const LEAP_M: f32 = 2.5;

/// What is worked out once for a map.
struct Level {
    walls: Walls,
    rides: Vec<usize>,
    screens: Vec<[Region; 2]>,
}

impl Level {
    fn of(map: &Map) -> Self {
        let walls = Walls::of(map);
        Self { rides: outlook::rides(map), screens: outlook::screens(map, &walls), walls }
    }
}

/// What all viewers share in one tick. Sets of players are a bit for each slot.
struct Survey<'a> {
    game: &'a Game,
    level: &'a Level,
    subjects: &'a [Subject],
    /// Those whose body's region has moved, and those whose shadow's has.
    moved: [u128; 2],
    /// Those who have moved far.
    leapt: u128,
    /// A bit for each that is not at home.
    movers_away: u64,
    /// From 1 up. Attempts are rarer and proofs are given up sooner, so that a crowd costs no more.
    thrift: f32,
    except: Except,
    effort: &'a Effort,
}

impl Survey<'_> {
    fn probe(&self) -> Probe<'_> {
        (&self.level.walls, self.except, self.effort)
    }

    fn has_effort_to_spare(&self) -> bool {
        self.effort.get() > RESERVE / 2
    }
}

/// For one level.
pub(crate) struct Culler {
    level: Arc<OnceLock<Level>>,
    /// By slot.
    subjects: Vec<Subject>,
    viewers: BTreeMap<PlayerId, Box<Viewer>>,
    projectiles: Projectiles,
    effort: Effort,
}

impl Culler {
    /// In real time no tick waits for the level's walls, and until they are found nobody is hidden.
    pub(crate) fn new(map: Arc<Map>, in_real_time: bool) -> Self {
        let level = Arc::new(OnceLock::new());
        let slot = level.clone();
        let build = move || _ = slot.set(Level::of(&map));
        if in_real_time {
            drop(std::thread::spawn(build))
        } else {
            build()
        }
        let (viewers, projectiles, effort) = Default::default();
        let subjects = Vec::from_iter((0..MAX_PLAYERS).map(|_| Subject::default()));
        Self { level, subjects, viewers, projectiles, effort }
    }

    pub(crate) fn veil(&self, id: PlayerId) -> Option<&Veil> {
        self.viewers.get(&id).map(|viewer| &viewer.veil)
    }

    /// Whether one of the level's own walls stands between an eye and a point.
    pub(crate) fn blocks(&self, eye: Vec3, point: Vec3) -> bool {
        let walls = self.level.get().map(|level| &level.walls);
        walls.is_some_and(|walls| {
            walls.blocker([eye, point], Except::MOVERS, &self.effort).is_some()
        })
    }

    /// Draws the veils for the game's tick. With each viewer comes how many seconds their client may
    /// have moved on by when it shows this tick.
    pub(crate) fn advance(&mut self, game: &Game, leads: &[(&Player, f32)]) {
        let Self { level, subjects, viewers, projectiles, effort } = self;
        let Some(level) = level.get() else { return };
        let thrift = (game.players().count() as f32 / THRIFT.0).clamp(1.0, THRIFT.1);
        let income = (EFFORT_PER_S * game.rules.rate.step_s() / thrift) as i32;
        effort.update(|left| (left.max(0) + income).min(RESERVE));

        let (mut moved, mut leapt, mut noises) = ([0; 2], 0, Vec::<(PlayerId, Noise)>::new());
        let except = Except { detail: thrift > CROWDED, ..Except::MOVERS };
        let mut sides = BTreeMap::<_, u128>::new();
        for Player { standing, state, .. } in game.players().filter(|own| own.is_present()) {
            let (subject, own) = (&mut subjects[usize::from(standing.id.0)], bit(standing.id));
            let was = subject.place();
            let parts = subject.follow(&game.rules, state, (&level.walls, except, effort));
            moved = [0, 1].map(|part| moved[part] | if parts[part] { own } else { 0 });
            leapt |= if was.distance(subject.place()) > LEAP_M { own } else { 0 };
            noises.extend(subject.noises(state).map(|noise| (standing.id, noise)));
            *sides.entry(standing.team.map(|team| team as u8)).or_default() |= own;
        }
        let opponents = |Player { standing, .. }: &Player| {
            let own = standing.team.map(|team| team as u8);
            let others = sides.iter().filter(|&(&side, _)| side.is_none() || side != own);
            others.fold(0, |all, (_, side)| all | side) & !bit(standing.id)
        };
        let survey = Survey {
            game,
            level,
            subjects,
            moved,
            leapt,
            movers_away: movers_away(game),
            thrift,
            except,
            effort,
        };
        projectiles.follow(game);
        let watching = leads.iter().fold(0, |all, (own, _)| all | bit(own.standing.id));
        viewers.retain(|&id, _| watching & bit(id) != 0);

        // They take turns to be first, and to find the effort spent.
        let (late, early) = leads.split_at(game.tick.0 as usize % leads.len().max(1));
        for &(player @ Player { state, .. }, seconds) in early.iter().chain(late) {
            let (viewer, push) = (
                viewers.entry(player.standing.id).or_default(),
                projectiles.push_on(&game.rules, state),
            );
            viewer.follow(
                outlook::eyes((&game.rules.map, &level.rides), &state.body, (seconds, push)),
                &survey,
            );
            viewer.renew_proofs(opponents(player), &survey);
        }
        for &(player, _) in early.iter().chain(late) {
            let (viewer, ears) =
                (viewers.entry(player.standing.id).or_default(), player.state.body.eye());
            viewer.seek_proofs(opponents(player), &survey);
            let veil = &mut viewer.veil;
            let heard =
                noises.iter().filter(|&&(id, noise)| veil.hides(id) && is_heard(noise, ears));
            (veil.noises, veil.glimpsed) = (heard.map(|&(_, noise)| noise).collect(), Vec::new());
        }
        projectiles.tell(viewers, &survey);
    }
}

fn movers_away(game: &Game) -> u64 {
    let map = &game.rules.map;
    let scene = (!map.movers.is_empty()).then(|| game.history.scene(None, ViewTime::at(game.tick)));
    let poses = scene.flatten().into_iter().flat_map(|scene| scene.targets).skip(map.targets.len());
    poses.enumerate().fold(0, |all, (index, pose)| all | u64::from(pose.travel != 0.0) << index)
}

fn bit(id: PlayerId) -> u128 {
    1 << id.0
}

/// The numbers of the bits that are set.
fn slots(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}
