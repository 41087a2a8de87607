//! `--watch`: loads a level's files again when they are saved, on a thread of its own.

use std::time::Duration;

use holdover_shared::files::{FileError, Loaded, Watcher};

use super::Server;
use crate::host::Host;

const POLL_PERIOD: Duration = Duration::from_millis(150);

impl Server {
    /// From now on the map and the weapons follow their files. The thread ends with the server.
    pub fn watch(&self) -> std::io::Result<()> {
        let mut watcher = self
            .with_host(|host| Watcher::new(host.config().recipe(), host.level().watched.clone()));
        let server = self.remote();
        let watch = move || {
            while server.is_running() {
                std::thread::sleep(POLL_PERIOD);
                if let Some(outcome) = watcher.poll() {
                    server.ask(|driver| apply(&mut driver.host, outcome));
                }
            }
        };
        std::thread::Builder::new().name("watch".into()).spawn(watch).map(drop)
    }
}

fn apply(host: &mut Host, outcome: Result<Loaded, FileError>) {
    match outcome {
        Ok(level) => {
            tracing::info!(event = "reload", map = level.rules.map.name);
            let warnings = level.rules.map.warnings.clone();
            host.reload(level);
            host.say("Reloaded.");
            warnings.iter().take(3).for_each(|warning| host.say(warning));
        }
        Err(error) => {
            tracing::warn!(event = "reload_failed", error = error.to_string());
            host.say(&format!("Not reloaded. {}", error.in_brief()));
        }
    }
}
