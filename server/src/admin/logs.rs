//! Carries log lines to a thread that writes them, so that a pipe that nobody reads stalls no tick.
//! Lines beyond a rate or a backlog are dropped, and counted.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::allowance::Allowance;

/// Enough for a full server's kills.
const LINES_PER_S: u32 = 50;
/// How many more there may be in each admission period: everyone joining at once.
const BURST: u32 = 500;
const BACKLOG: usize = 4096;
/// How long the last lines are given to get out.
const LINGER: Duration = Duration::from_millis(200);
/// Dropped lines are owned up to at most this often.
const ADMISSION_PERIOD: Duration = Duration::from_secs(10);

enum Item {
    Line(Vec<u8>),
    /// Dropped once all before it has been written.
    Mark(#[expect(dead_code, reason = "its drop is the signal")] mpsc::Sender<()>),
}

/// Each write is taken for one line.
#[derive(Clone)]
pub struct Logs {
    items: SyncSender<Item>,
    start: Instant,
    /// With the count of dropped lines.
    budget: Arc<Mutex<(Allowance, u64)>>,
}

impl Logs {
    pub fn start(mut output: impl Write + Send + 'static) -> io::Result<Self> {
        let (items, inbox) = mpsc::sync_channel(BACKLOG);
        let budget = Arc::new(Mutex::new((Allowance::new(LINES_PER_S, BURST), 0)));
        let (logs, mut admitted_at) =
            (Self { items, start: Instant::now(), budget: budget.clone() }, Instant::now());
        super::spawn("logs", move || {
            loop {
                match inbox.recv_timeout(ADMISSION_PERIOD) {
                    Ok(Item::Line(line)) => drop(output.write_all(&line)),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                    _ => {}
                }
                if admitted_at.elapsed() >= ADMISSION_PERIOD {
                    admitted_at = Instant::now();
                    let mut budget = budget.lock().unwrap_or_else(PoisonError::into_inner);
                    let (_, lines) =
                        std::mem::replace(&mut *budget, (Allowance::new(LINES_PER_S, BURST), 0));
                    drop(budget);
                    if lines > 0 {
                        tracing::warn!(event = "log_dropped", lines);
                    }
                }
            }
        })?;
        Ok(logs)
    }

    /// Waits a moment for what has been logged to be written.
    pub fn finish(&self) {
        let (mark, reached) = mpsc::channel();
        drop(self.items.try_send(Item::Mark(mark)));
        let _ = reached.recv_timeout(LINGER);
    }
}

impl Write for Logs {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let (allowance, dropped) = &mut *self.budget.lock().unwrap_or_else(PoisonError::into_inner);
        let sent = allowance.spend(self.start.elapsed())
            && self.items.try_send(Item::Line(line.to_vec())).is_ok();
        *dropped += u64::from(!sent);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_into_a_pipe_that_nobody_reads_is_dropped_and_counted_without_waiting() {
        let (_unread, pipe) = io::pipe().unwrap();
        let mut logs = Logs::start(pipe).unwrap();
        (0..50_000).for_each(|_| logs.write_all(&[b'x'; 1000]).unwrap());
        logs.finish();
        assert!(logs.budget.lock().unwrap().1 > 45_000);
    }
}
