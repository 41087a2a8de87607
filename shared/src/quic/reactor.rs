//! A tokio runtime on a thread of its own, for a program whose main loop is not asynchronous.

use std::io;
use std::ops::Deref;

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Dropping it ends the thread and all its tasks.
pub struct Reactor {
    handle: Handle,
    _alive: oneshot::Sender<()>,
}

impl Reactor {
    pub fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (alive, dropped) = oneshot::channel();
        let handle = runtime.handle().clone();
        std::thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(dropped))?;
        Ok(Self { handle, _alive: alive })
    }
}

impl Deref for Reactor {
    type Target = Handle;
    fn deref(&self) -> &Handle {
        &self.handle
    }
}
