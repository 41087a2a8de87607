//! What a scenario can do to a link, a client or the server in the middle of a match.

use std::cmp::Reverse;
use std::time::Duration;

use holdover_shared::link::Weather;

use super::{Stage, Who};

impl Stage {
    /// Alters a client's link: the direction towards the server, then the one towards the client.
    pub fn link(
        &mut self,
        who: Who,
        change: impl FnOnce(&mut Weather, &mut Weather) + Send + 'static,
    ) {
        self.backend.change(who.0, Box::new(change));
    }

    /// Loses everything, both ways, for a while from now.
    pub fn blackout(&mut self, who: Who, seconds: f64) {
        let until = self.now() + Duration::from_secs_f64(seconds);
        self.link(who, move |up, down| (up.dark_until, down.dark_until) = (until, until));
    }

    /// Holds everything, both ways, for a while from now, and then delivers it.
    pub fn spike(&mut self, who: Who, seconds: f64) {
        let until = self.now() + Duration::from_secs_f64(seconds);
        self.link(who, move |up, down| (up.held_until, down.held_until) = (until, until));
    }

    /// Makes a client's next frame take this much longer.
    pub fn hitch(&mut self, who: Who, seconds: f64) {
        let delay =
            |other| if other == who { Duration::from_secs_f64(seconds) } else { Duration::ZERO };
        let frames =
            self.frames.drain().map(|Reverse((due, other))| Reverse((due + delay(other), other)));
        self.frames = frames.collect();
    }

    /// Gives a client a new address, as a router that restarts would.
    pub fn rebind(&mut self, who: Who) {
        self.backend.rebind(who.0);
    }

    /// Stops the server for a while from now.
    pub fn stall(&mut self, seconds: f64) {
        self.backend.stall(Duration::from_secs_f64(seconds));
    }
}
