//! A hidden player's projectile is sent from when it may be seen. If it goes off before, it is only heard.

use std::collections::BTreeMap;

use glam::Vec3;
use holdover_shared::protocol::{Noise, Source};
use holdover_shared::sim::{PlayerId, PlayerState, Rules};
use holdover_shared::time::Tick;

use super::proof::Finding;
use super::subject::{Subject, is_heard};
use super::viewer::Viewer;
use super::{Survey, bit};
use crate::game::Game;

/// One that is nearer than this to a player, in metres, may be about to push them.
const MENACE_M: f32 = 8.0;
/// The share of a client's lead that is left to be pushed in, once a rocket has reached the floor.
const FELT: f32 = 0.6;

/// By their shooters and shots.
#[derive(Default)]
pub(super) struct Projectiles(BTreeMap<(PlayerId, Tick), Projectile>);

#[derive(Default)]
struct Projectile {
    at: Vec3,
    /// By the last tick, and by this one.
    has_gone_off: [bool; 2],
    subject: Subject,
    /// A bit for each who has been sent it. They go on getting it.
    shown_to: u128,
}

impl Projectiles {
    pub(super) fn follow(&mut self, game: &Game) {
        let mut known = std::mem::take(&mut self.0);
        for (name, at, has_gone_off) in game.history.newest().1.projectiles(&game.rules) {
            let own = known.remove(&name).unwrap_or_default();
            let has_gone_off = [own.has_gone_off[1], has_gone_off];
            self.0.insert(name, Projectile { at, has_gone_off, ..own });
        }
    }

    /// The hardest that a blast may soon push a player, in metres a second. Their client foresees a rocket jump.
    pub(super) fn push_on(&self, rules: &Rules, state: &PlayerState) -> f32 {
        let push = |slot| rules.weapon(slot).projectile.map_or(0.0, |own| own.blast.push * FELT);
        let menaces =
            |own: &Projectile| !own.has_gone_off[1] && own.at.distance(state.body.feet) < MENACE_M;
        match self.0.values().any(menaces) {
            _ if !state.alive => 0.0,
            true => (0..rules.weapons.len() as u8).map(push).fold(0.0, f32::max),
            false => push(state.weapon.slot),
        }
    }

    /// Adds them to the veils, whose players have been decided.
    pub(super) fn tell(&mut self, viewers: &mut BTreeMap<PlayerId, Box<Viewer>>, survey: &Survey) {
        for (&name @ (shooter, _), own) in &mut self.0 {
            let has_moved = own.subject.fly_to(own.at, survey.probe());
            let blast =
                (own.has_gone_off == [false, true]).then(|| Noise::new(Source::Blast, own.at));
            for (&id, viewer) in viewers.iter_mut() {
                let is_in_doubt = own.shown_to & bit(id) == 0 && (has_moved || viewer.has_moved);
                let look = || viewer.look_for(&own.subject, 0, &mut Default::default(), survey);
                if !viewer.veil.hides(shooter) || (is_in_doubt && look() != Finding::Hidden) {
                    own.shown_to |= bit(id);
                }
                if own.shown_to & bit(id) == 0 {
                    let ears = || survey.game.players[&id].state.body.eye();
                    viewer.veil.noises.extend(blast.filter(|&blast| is_heard(blast, ears())));
                } else if viewer.veil.hides(shooter) {
                    viewer.veil.glimpsed.push(name);
                }
            }
        }
    }
}
