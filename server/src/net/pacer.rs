//! Starts ticks on time, and wakes the server's thread seldom in between.
//!
//! Left alone, the runtime wakes for every datagram, which costs more than the datagram does, and
//! its timers are up to 2 ms late. So whenever it runs out of work the thread naps here instead, and
//! then finds a batch waiting. A tick starts once it is due and that batch has been read.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// The longest nap. The smallest socket buffer holds this much of 100,000 packets a second.
const NAP: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(super) struct Pacer {
    /// Of the tick that is waited for, until it may start.
    due: Mutex<Option<Instant>>,
    bell: Notify,
}

impl Pacer {
    /// Resolves when the tick at `due` may start. Without one it never does, and nothing naps.
    pub(super) async fn wait(&self, due: Option<Instant>) {
        self.replace(due);
        let Some(due) = due else { return std::future::pending().await };
        let rung = async {
            while self.due.lock().is_ok_and(|due| due.is_some()) {
                self.bell.notified().await;
            }
        };
        // Under a flood the runtime never runs out of work.
        let _ = tokio::time::timeout_at((due + Duration::from_millis(1)).into(), rung).await;
    }

    /// For the runtime to call when it has nothing to do.
    pub(super) fn idle(&self) {
        let Some(due) = self.replace(None) else { return };
        if let Some(left) = due.checked_duration_since(Instant::now()) {
            self.replace(Some(due));
            std::thread::sleep(left.min(NAP));
        }
        // After a nap too, so that the runtime reads the socket without waiting on it.
        self.bell.notify_one();
    }

    /// Sets the tick that is waited for.
    pub(super) fn replace(&self, due: Option<Instant>) -> Option<Instant> {
        std::mem::replace(&mut self.due.lock().expect("nothing panics with it"), due)
    }
}
