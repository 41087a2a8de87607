//! Serves the metrics to Prometheus, one request at a time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use holdover_shared::protocol::Role;

use super::rcon::Hurried;
use super::roster::Roster;
use crate::net::Remote;

const MAX_REQUEST_BYTES: u64 = 8192;
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn serve(listener: &TcpListener, server: &Remote) {
    for stream in listener.incoming().flatten() {
        let _ = answer(&stream, server);
    }
}

fn answer(mut stream: &TcpStream, server: &Remote) -> io::Result<()> {
    let request =
        BufReader::new(Hurried(stream, Instant::now() + PATIENCE).take(MAX_REQUEST_BYTES));
    let head = request.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let head = head.collect::<io::Result<Vec<_>>>()?;
    let wanted =
        head.first().is_some_and(|line| line.split([' ', '?']).take(2).eq(["GET", "/metrics"]));
    let (status, kind, body) = match wanted.then(|| page(server)).flatten() {
        Some(page) => ("200 OK", "application/openmetrics-text; version=1.0.0", page),
        None => ("404 Not Found", "text/plain", "The metrics are at /metrics.\n".into()),
    };
    stream.set_write_timeout(Some(PATIENCE))?;
    let head = format!(
        "Content-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close",
        body.len()
    );
    stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}").as_bytes())
}

fn page(server: &Remote) -> Option<String> {
    let (roster, metrics) =
        (Roster::of(server)?, server.ask(|driver| driver.host.metrics.clone())?);
    for (role, name) in
        [(Role::Person, "person"), (Role::Bot, "bot"), (Role::Spectator, "spectator")]
    {
        metrics.players.get_or_create(&[("role", name)]).set(roster.count(role) as i64);
    }
    Some(metrics.page())
}
