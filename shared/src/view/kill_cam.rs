//! Cuts a kill-cam from the server's footage.
//!
//! Its victim gets it, and may be running a wallhack. So it holds the killer, the victim, and others only
//! while the killer faces them with a clear line: not the killer's team-mates behind walls.

use std::sync::Arc;

use glam::Vec3;

use super::Footage;
use crate::protocol::{Figure, ServerMessage, footage};
use crate::sim::PlayerId;

/// How much of the killer's time it shows, in seconds. That fits before the usual respawn.
const LENGTH_S: f64 = 2.5;
/// How often the killer's sight is tested, in seconds. Whoever is in it stays for as long on each side.
const TEST_PERIOD_S: f64 = 0.1;
/// The cosine of the angle from the crosshair to the corner of a wide screen.
const ON_SCREEN: f32 = 0.3;
/// Of those on the screen, nearest to the crosshair first: how many are tested, and how many are shown.
const MAX_TESTED: usize = 24;
const MAX_SHOWN: usize = 8;

impl Footage {
    /// For a kill in the newest moment. There is none if the killer is not in the world.
    pub fn kill_cam(&self, killer: PlayerId, victim: PlayerId) -> Option<ServerMessage> {
        let (last, hz) = (self.moments.back()?, f64::from(self.rules.rate.hz()));
        let (life, period) = (last.world.figure(killer)?.life, TEST_PERIOD_S * hz);
        let instants = (0..=(LENGTH_S / TEST_PERIOD_S) as u32)
            .map(|count| last.tick.0 as f64 - f64::from(count) * period);
        let tests = Vec::from_iter(instants.map_while(|ticks| self.test(killer, life, ticks)));

        let start = tests.iter().map(|&(seen_at, _)| seen_at).reduce(f64::min)?;
        let shown_at = |tick: f64| {
            let near = tests.iter().filter(|(seen_at, _)| (seen_at - tick).abs() <= period);
            near.fold(1 << killer.0 | 1 << victim.0, |all, (_, seen)| all | seen)
        };
        let moments = self.between(start - 1.0, f64::MAX);
        let moments = moments.map(|own| Arc::new(own.only(killer, shown_at(own.tick.0 as f64))));
        Some(ServerMessage::KillCam(killer, footage::pack(&Vec::from_iter(moments))))
    }

    /// The instant at which a viewer saw the others, and a bit for each who was in sight. There is none
    /// from before the viewer's `life`.
    fn test(&self, viewer: PlayerId, life: u8, ticks: f64) -> Option<(f64, u128)> {
        let outlook = self.outlook(viewer, ticks).filter(|own| own.state.life == life)?;
        let (eye, terrain) = (outlook.eye.position, outlook.scene.terrain(&self.rules.map));
        let ahead = outlook.eye.rotation(outlook.sight.aim) * Vec3::NEG_Z;
        let points = |figure: &Figure| {
            let (head, feet) = (figure.pose.eye(), figure.pose.feet);
            [head, head.midpoint(feet), feet + Vec3::Y * 0.2]
        };
        let others = outlook.scene.figures.iter().filter(|figure| figure.id != viewer);
        let facing = others.map(|own| (own, (own.pose.eye() - eye).normalize_or_zero().dot(ahead)));
        let mut facing = Vec::from_iter(facing.filter(|&(_, cosine)| cosine > ON_SCREEN));
        facing.sort_by(|a, b| b.1.total_cmp(&a.1));
        let in_sight = (facing.into_iter().take(MAX_TESTED))
            .filter(|(figure, _)| points(figure).into_iter().any(|to| terrain.is_clear(eye, to)));
        let seen = in_sight.take(MAX_SHOWN).fold(0, |all, (figure, _)| all | 1 << figure.id.0);
        Some((outlook.sight.stamp.view.ticks(), seen))
    }
}
