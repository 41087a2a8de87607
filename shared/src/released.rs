//! What the first release offered and has a successor now. Programs written against it still build.

use std::time::Duration;

use crate::replica::{Event, Intent, Replica};
use crate::sim::{Design, WeaponSpec};

/// Use [`Design`], which has the launchers too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Make {
    #[default]
    Kestrel,
    Heron,
    Shrike,
}

impl Make {
    pub(crate) fn nearest(design: Design) -> Self {
        match design {
            Design::Kestrel => Self::Kestrel,
            Design::Heron => Self::Heron,
            _ => Self::Shrike,
        }
    }
}

impl WeaponSpec {
    #[doc(hidden)]
    #[deprecated = "use `WeaponSpec::voice`"]
    pub fn sound(&self) -> Make {
        Make::nearest(self.voice())
    }
}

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
