//! How the owner's state lies on the wire. The simulation's own structs are free to change.
//!
//! The first layout is fixed for good. What has been added since trails the snapshot, and only while
//! some of it is not zero, so the first release never meets it.

use super::stream::{put_fixed, take_fixed};
use super::{Malformed, Own};

/// Defines how to write some fields of an [`Own`] in order, and how to read them back.
macro_rules! layout {
    ($write:ident, $read:ident: $($($field:ident).+,)+) => {
        pub(super) fn $write(own: &Own) -> Vec<u8> {
            let mut bytes = Vec::with_capacity(size_of::<Own>() * 2);
            $(put_fixed(&own.$($field).+, &mut bytes);)+
            bytes
        }

        pub(super) fn $read(own: &mut Own, mut bytes: &[u8]) -> Result<(), Malformed> {
            $(own.$($field).+ = take_fixed(&mut bytes)?;)+
            Ok(())
        }
    };
}

layout! { write_first, read_first:
    serial,
    missed,
    health,
    state.life,
    state.alive,
    state.waiting,
    state.aim.yaw,
    state.aim.pitch,
    state.body.feet,
    state.body.velocity,
    state.body.grounded,
    state.body.rooted,
    state.body.crouch,
    state.body.eye_lag,
    state.body.gait,
    state.body.air,
    state.weapon.slot,
    state.weapon.rounds,
    state.weapon.mode,
    state.weapon.due,
    state.weapon.cooldown_us,
    state.weapon.reload_us,
    state.weapon.draw_us,
    state.weapon.shots,
    state.weapon.seed,
    state.weapon.bloom,
    state.weapon.kick,
    state.weapon.impulse,
    state.weapon.sights,
    state.weapon.stowed,
}

layout! { write_added, read_added:
    state.weapon.missing,
    state.weapon.locked,
    state.weapon.rationed,
    state.weapon.spare,
    state.weapon.jolts,
}
