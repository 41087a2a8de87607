//! Programs that play. Like a person, a pilot sees only its `View` and gives only an `Intent`.

mod marksman;
mod roamer;

use holdover_shared::replica::Intent;
use holdover_shared::view::View;

pub use self::marksman::Marksman;
pub use self::roamer::Roamer;

pub trait Pilot {
    /// `view` is the last frame, drawn `dt` seconds ago.
    fn steer(&mut self, view: &View, dt: f32) -> Intent;
}

impl<F: FnMut(&View, f32) -> Intent> Pilot for F {
    fn steer(&mut self, view: &View, dt: f32) -> Intent {
        self(view, dt)
    }
}
