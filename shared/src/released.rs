//! What the first release offered and has a successor now. Programs written against it still build.

use std::time::Duration;

use crate::replica::{Event, Intent, Replica};

impl Replica {
    #[doc(hidden)]
    #[deprecated = "use `Replica::advance`, whose frame also holds the events and the things"]
    pub fn frame(&mut self, now: Duration, intent: &Intent) {
        self.build_view(now, intent);
    }

    #[doc(hidden)]
    #[deprecated = "read `Frame::events`"]
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}
