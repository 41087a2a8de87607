//! What gives a player or a projectile away: its place, its shadow and its noises.

use glam::{Vec2, Vec3};
use holdover_shared::protocol::{Noise, Source};
use holdover_shared::sim::{Footing, PlayerState, Pose, Rules};

use super::outlook::{self, Anchor};
use super::region::{Reach, Region};
use super::shadow::Shadow;
use super::walls::Probe;

/// How far a body moves before its regions do, sideways and upwards, in metres.
const SLACK_M: Vec2 = Vec2::new(0.35, 0.25);
/// Half the width of the shadow of a body with its arms, in metres.
const TRUNK_M: f32 = 0.45;
/// A client blends a figure over a lost snapshot or two: so many ticks, and so many seconds more.
const BLEND: (f32, f32) = (1.0, 0.02);
/// How far a projectile's smoke and fire show, and how far it flies before its region moves, in metres.
const FIREBALL_M: f32 = 1.5;
/// How far feet are heard, and shots and blasts, in metres.
const EARSHOT_M: [f32; 2] = [30.0, 400.0];

#[derive(Default)]
pub(super) struct Subject {
    body: Anchor,
    shadow: Shadow,
    /// Their life, and the rounds that they had fired in it.
    last: (u8, u32),
    footing: Footing,
}

impl Subject {
    pub(super) fn regions(&self) -> impl Iterator<Item = &Region> {
        std::iter::once(&self.body.region).chain(&self.shadow.region)
    }

    /// Returns whether its body's region has moved, and whether its shadow's has.
    pub(super) fn follow(&mut self, rules: &Rules, state: &PlayerState, probe: Probe) -> [bool; 2] {
        let seconds = BLEND.0 * rules.rate.step_s() + BLEND.1;
        let (needed, sun) =
            (outlook::figure(&state.body, state.alive, seconds), rules.map.sun.direction());
        let now = [needed.centre, needed.centre.midpoint(state.body.feet)];
        let soon = now.map(|at| at + state.body.velocity * seconds);
        let has_moved = self.body.follow(needed, SLACK_M, probe);
        let is_cast = rules.map.light.has_players_shadows()
            && (has_moved || self.shadow.is_left_by(soon, sun, probe));
        if is_cast {
            self.shadow.cast(Reach { radius: TRUNK_M, ..needed }, [now, soon], sun, probe);
        }
        [has_moved, is_cast]
    }

    /// Where its body's region was made.
    pub(super) fn place(&self) -> Vec3 {
        self.body.reach.centre
    }

    /// Returns whether its region has moved.
    pub(super) fn fly_to(&mut self, at: Vec3, probe: Probe) -> bool {
        self.body.follow(Reach::ball(at, FIREBALL_M), Vec2::splat(FIREBALL_M), probe)
    }

    /// Those that a player has made since the last time.
    pub(super) fn noises(&mut self, state: &PlayerState) -> impl Iterator<Item = Noise> + use<> {
        let (life, shots) = std::mem::replace(&mut self.last, (state.life, state.weapon.shots));
        if life != state.life {
            self.footing = Footing::default();
        }
        let has_fired = life == state.life && shots != self.last.1;
        let shot = has_fired.then(|| Noise::new(Source::Shot(state.weapon.slot), state.body.eye()));
        let footfall = self.footing.follow(Pose::of(state)).filter(|_| state.alive);
        let source = footfall.map(|lands| if lands { Source::Landing } else { Source::Step });
        shot.into_iter().chain(source.map(|source| Noise::new(source, state.body.feet + Vec3::Y)))
    }
}

pub(super) fn is_heard(noise: Noise, ears: Vec3) -> bool {
    let is_loud = !matches!(noise.source(), Source::Step | Source::Landing);
    noise.place().distance(ears) < EARSHOT_M[usize::from(is_loud)]
}
