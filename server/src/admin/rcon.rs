//! Source RCON: the console's commands over TCP, after a password. It is not encrypted.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use subtle::ConstantTimeEq;

use super::console::{Caller, Console, MAX_COMMAND_BYTES};
use crate::backoff::Backoff;

/// The kinds of packet. A command and the answer to a login share a number.
const ANSWER: i32 = 0;
const COMMAND: i32 = 2;
const LOGIN: i32 = 3;
/// Its id, its kind and two zero bytes.
const OVERHEAD: usize = 10;
/// The most that one packet carries of an answer, in bytes. Common clients read 4,096 in all.
const PART_BYTES: usize = 4096 - OVERHEAD - size_of::<i32>();
/// Source follows its echo of an empty answer with this, and some clients wait for it.
const END_MARK: &[u8] = b"\0\x01\0\0";
const MAX_CONNECTIONS: usize = 8;
/// For the login, and for each write.
const TIMEOUT: Duration = Duration::from_secs(5);
/// For each packet after the login.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3600);

/// Each connection holds one, so its count is theirs and one more.
struct Guard {
    start: Instant,
    failures: Mutex<Backoff>,
}

pub(super) fn serve(listener: &TcpListener, console: &Arc<Console>) {
    let guard = Arc::new(Guard { start: Instant::now(), failures: Mutex::default() });
    for stream in
        listener.incoming().flatten().filter(|_| Arc::strong_count(&guard) <= MAX_CONNECTIONS)
    {
        let (console, guard) = (console.clone(), guard.clone());
        let _ = super::spawn("rcon", move || drop(converse(stream, &console, &guard)));
    }
}

fn converse(mut stream: TcpStream, console: &Console, guard: &Guard) -> io::Result<()> {
    let address = stream.peer_addr()?.ip();
    stream.set_nodelay(true).and(stream.set_write_timeout(Some(TIMEOUT)))?;
    let (id, kind, offered) = read(&stream, TIMEOUT)?;
    let password = console.rcon_password().unwrap_or_default();
    let admitted = {
        // Held throughout, so that guesses made side by side count one after the other.
        let mut failures = guard.failures.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = failures.wait(guard.start.elapsed(), address).is_some();
        let right = kind == LOGIN
            && !password.is_empty()
            && bool::from(password.as_bytes().ct_eq(&offered));
        if !waiting && !right {
            failures.fail(guard.start.elapsed(), address);
            tracing::warn!(event = "rcon_refused", address = address.to_string());
        }
        right && !waiting
    };
    // Source sends an empty answer first. Some clients lose a packet that comes so close behind another.
    stream.write_all(&packet(if admitted { id } else { -1 }, COMMAND, b""))?;
    if !admitted {
        return Ok(());
    }
    let by = format!("rcon {}", address.to_canonical());
    loop {
        let (id, kind, body) = read(&stream, IDLE_TIMEOUT)?;
        if console.rcon_password().as_ref() != Some(&password) {
            return Ok(());
        }
        // Anything else is answered with nothing, which is how clients find the end of a long answer.
        let answer = match kind {
            COMMAND => console.run_for(Caller::rcon(&by), &String::from_utf8_lossy(&body)),
            _ => String::new(),
        };
        let parts = split(&answer).into_iter().chain((kind == ANSWER).then_some(END_MARK));
        stream.write_all(&Vec::from_iter(parts.flat_map(|part| packet(id, ANSWER, part))))?;
    }
}

/// At least one part, each of whole characters.
fn split(mut answer: &str) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while parts.is_empty() || !answer.is_empty() {
        let (part, rest) = answer.split_at(answer.floor_char_boundary(PART_BYTES));
        parts.push(part.as_bytes());
        answer = rest;
    }
    parts
}

/// A packet's id, kind and body.
fn read(stream: &TcpStream, patience: Duration) -> io::Result<(i32, i32, Vec<u8>)> {
    let mut stream = Hurried(stream, Instant::now() + patience);
    let mut number = || {
        let mut bytes = [0; 4];
        stream.read_exact(&mut bytes).map(|()| i32::from_le_bytes(bytes))
    };
    let size = number()? as usize;
    if !(OVERHEAD..=OVERHEAD + MAX_COMMAND_BYTES).contains(&size) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (id, kind, mut body) = (number()?, number()?, vec![0; size - 8]);
    stream.read_exact(&mut body)?;
    body.truncate(size - OVERHEAD);
    Ok((id, kind, body))
}

fn packet(id: i32, kind: i32, body: &[u8]) -> Vec<u8> {
    let head = [(body.len() + OVERHEAD) as i32, id, kind].map(i32::to_le_bytes);
    [head.as_flattened(), body, b"\0\0"].concat()
}

/// A stream that is read only until a deadline, so that sending slowly holds no place.
pub(super) struct Hurried<'a>(pub(super) &'a TcpStream, pub(super) Instant);

impl Read for Hurried<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.set_read_timeout(Some(self.1.saturating_duration_since(Instant::now())))?;
        self.0.read(bytes)
    }
}
