//! Keeps from a client the holes that would tell it where a hidden opponent is.

use std::collections::VecDeque;

use holdover_shared::sim::{Anchor, Hole, PlayerId};
use holdover_shared::time::Tick;

use crate::game::Game;
use crate::sight::Culler;

/// An older hole, in seconds, tells nothing of where its shooter is.
const STALE_S: f32 = 10.0;
/// As many as a level keeps. Past it the oldest are dropped, as a client would drop them.
const MAX_HELD: usize = 1024;
/// The most that are looked at in one go, to tell whether they are in sight.
const MAX_LOOKS: usize = 32;

/// Oldest first. Each that has been looked at has the tick at which it is stale.
#[derive(Default)]
pub(super) struct HeldHoles(VecDeque<(Hole, Option<Tick>)>);

impl HeldHoles {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, holes: &[Hole]) {
        self.0.extend(holes.iter().map(|&hole| (hole, None)));
        self.0.drain(..self.0.len().saturating_sub(MAX_HELD));
    }

    /// Those that were made in the player's sight, or by someone who is now known of, or long ago.
    pub(super) fn release(
        &mut self,
        id: PlayerId,
        game: &Game,
        culler: Option<&Culler>,
    ) -> Vec<Hole> {
        let (eye, stale_at) = (game.players[&id].state.body.eye(), game.after(STALE_S));
        let (veil, mut looks, mut released) = (culler.and_then(|own| own.veil(id)), 0, Vec::new());
        self.0.retain_mut(|(hole, stale)| {
            let is_held = culler.is_some_and(|culler| {
                let mut is_in_sight = || {
                    looks += 1;
                    let before = hole.point + hole.normal * 0.1;
                    hole.anchor == Anchor::Level
                        && looks <= MAX_LOOKS
                        && !culler.blocks(eye, before)
                };
                // One who is still loading has no veil, and sees nothing.
                veil.is_none_or(|veil| {
                    veil.hides(hole.shooter) && !(stale.is_none() && is_in_sight())
                }) && *stale.get_or_insert(stale_at) > game.tick
            });
            released.extend((!is_held).then_some(*hole));
            is_held
        });
        released
    }
}
