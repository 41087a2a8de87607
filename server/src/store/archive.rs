//! Packs and writes replays on a thread of its own, so that no disk holds up a tick.
//!
//! A disk that fails, or falls half a minute behind, ends that match's replay where it is. The log is told
//! once, until a replay has been written whole again.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use holdover_shared::replay::{Header, MAX_BYTES, Reel, Scores};

use super::Place;

/// The most jobs that wait, of which most are reels of a second and a half.
const MAX_WAITING: usize = 20;
/// How long the last of them are waited for, on the way out.
const PATIENCE: Duration = Duration::from_secs(10);
/// The folder is pruned once in so many reels.
const REELS_TO_A_PRUNING: u32 = 10;
/// No reel is larger, in bytes.
const REEL_ROOM: u64 = 16 << 20;

pub(crate) enum Job {
    /// With its file, and the level's bundle.
    Begin((Place, PathBuf), Header, Bytes),
    Reel(Reel, Scores),
    End,
}

#[derive(Default)]
pub(crate) struct Archive {
    /// In virtual time a full queue is waited for.
    pub(crate) waits: bool,
    /// From the first job on. The second closes when the thread is done.
    thread: Option<(SyncSender<Job>, Receiver<()>)>,
    /// A job of this replay has been lost, so the later ones would not fit.
    is_broken: bool,
    complaints: Complaints,
}

/// Whether the log has been told of a fault since the last whole replay.
#[derive(Clone, Default)]
struct Complaints(Arc<AtomicBool>);

impl Complaints {
    fn make(&self, fault: &str) {
        if !self.0.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                event = "record_failed",
                fault,
                "the rest of this match is not recorded"
            );
        }
    }
}

impl Archive {
    /// Returns the replay's file.
    pub(crate) fn begin(&mut self, place: Place, header: Header, level: Bytes) -> PathBuf {
        let path = place.path(SystemTime::now(), header.map());
        self.send(Job::Begin((place, path.clone()), header, level));
        path
    }

    pub(crate) fn send(&mut self, job: Job) {
        self.is_broken &= !matches!(job, Job::Begin(..));
        if self.is_broken {
            return;
        }
        let (jobs, _) = self.thread.get_or_insert_with(|| start(self.complaints.clone()));
        self.is_broken =
            if self.waits { jobs.send(job).is_err() } else { jobs.try_send(job).is_err() };
        if self.is_broken {
            self.complaints.make("the disk does not keep up");
        }
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        if let Some((jobs, done)) = self.thread.take() {
            drop(jobs);
            let _ = done.recv_timeout(PATIENCE);
        }
    }
}

/// Without a thread the jobs have no receiver, and the first is lost like any other.
fn start(complaints: Complaints) -> (SyncSender<Job>, Receiver<()>) {
    let ((jobs, inbox), (running, done)) = (sync_channel(MAX_WAITING), channel::<()>());
    let work = move || {
        let (mut writer, _running) = (Writer::default(), running);
        for job in inbox {
            match writer.take(job) {
                Ok(true) => complaints.0.store(false, Ordering::Relaxed),
                Ok(false) => {}
                Err(error) => {
                    writer.open = None;
                    complaints.make(&format!("{}: {error}", writer.path.display()));
                }
            }
        }
    };
    let _ = std::thread::Builder::new().name("replays".into()).spawn(work);
    (jobs, done)
}

#[derive(Default)]
struct Writer {
    open: Option<(Place, BufWriter<File>)>,
    /// Of that replay, or else of the last.
    path: PathBuf,
    reels: u32,
    /// How many have been moved out of the way of a later one.
    moved: u32,
}

impl Writer {
    /// Returns whether it has ended a replay.
    fn take(&mut self, job: Job) -> io::Result<bool> {
        match (job, &mut self.open) {
            (Job::Begin(place, header, level), _) => self.begin(place, &header, &level)?,
            (Job::Reel(reel, scores), Some((place, file))) => {
                if file.get_ref().metadata()?.len() + REEL_ROOM > MAX_BYTES as u64 {
                    return Err(io::Error::other("it has reached the limit of a replay's size"));
                }
                reel.write(file, &scores).and_then(|()| file.flush())?;
                self.reels += 1;
                if self.reels % REELS_TO_A_PRUNING == 1 {
                    place.prune(&self.path)?;
                }
            }
            (Job::End, Some((place, file))) => {
                Reel::write_end(file).and_then(|()| file.flush())?;
                place.prune(&self.path)?;
                self.open = None;
                return Ok(true);
            }
            (_, None) => {}
        }
        Ok(false)
    }

    fn begin(
        &mut self,
        (place, path): (Place, PathBuf),
        header: &Header,
        level: &[u8],
    ) -> io::Result<()> {
        let (now, reels) = (SystemTime::now(), std::mem::take(&mut self.reels));
        self.open = None;
        // One of a single reel is no more than the set-up of the next.
        if std::mem::replace(&mut self.path, path) == self.path && reels > 1 && self.path.is_file()
        {
            self.moved += 1;
            std::fs::rename(&self.path, numbered(&self.path, self.moved))?;
        }
        let mut file = BufWriter::new(place.create(&self.path)?);
        // Room is made first, since a full disk may be full of old replays.
        place.prune(&self.path)?;
        header.write(&mut file, now, level)?;
        self.open = Some((place, file));
        Ok(())
    }
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{stem}-{number}.replay"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use holdover_shared::protocol::Moment;
    use holdover_shared::time::Tick;

    use super::*;
    use crate::config::Config;

    /// Sends a whole match of so many reels, and returns whether there was a complaint before its end.
    fn send_match(archive: &mut Archive, path: &Path, reels: i64) -> bool {
        let level = Config::default().recipe().load().unwrap();
        let header = Header::new("", &level.rules, &level.weapons, Tick(0));
        archive.begin(Place::File(path.into()), header, level.bundle.bytes);
        for tick in (0..reels).map(Tick) {
            let mut reel = Reel::default();
            reel.add_moment(Arc::new(Moment::new(tick, Arc::default(), Vec::new(), Vec::new())));
            archive.send(Job::Reel(reel, Scores::new(&Default::default(), [].into_iter())));
        }
        let has_complained = archive.complaints.0.load(Ordering::Relaxed);
        archive.send(Job::End);
        has_complained
    }

    #[test]
    fn a_disk_that_hangs_holds_up_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (pipe, mut archive) = (folder.path().join("pipe"), Archive::default());
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert!(send_match(&mut archive, &pipe, 100));
        assert!(std::thread::scope(|scope| {
            let reader = scope.spawn(|| std::fs::read(&pipe).unwrap());
            drop(archive);
            reader.join().unwrap().starts_with(b"HOLDOVER REPLAY")
        }));
    }

    #[test]
    fn a_full_disk_costs_its_match_and_the_next_is_whole() {
        let (file, mut archive) = (tempfile::NamedTempFile::new().unwrap(), Archive::default());
        archive.waits = true;
        assert!(send_match(&mut archive, "/dev/full".as_ref(), 100));
        send_match(&mut archive, file.path(), 3);
        let complaints = archive.complaints.clone();
        drop(archive);
        assert!(holdover_shared::files::read_summary(file.path()).unwrap().is_complete);
        assert!(!complaints.0.load(Ordering::Relaxed));
    }
}
