//! Clients that try to wear out the stage's own server, beside one that only wants to play.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use holdover_shared::protocol::{Cause, Goodbye, Hello, Packet, Said, ToServer};
use holdover_shared::quic::{self, Dialled, Reactor};

use super::crew;
use crate::Stage;
use crate::pilots::Roamer;

pub(super) fn abuse(stage: &mut Stage) -> Result<()> {
    // A map whose download overfills the send window at once, as minutes of news would.
    let map = tempfile::NamedTempFile::with_suffix(".toml")?;
    std::fs::write(&map, format!("{}#{}", include_str!("yard.toml"), " ".repeat(400_000)))?;
    stage.restart(|server| server.map = map.path().to_string_lossy().into_owned())?;

    let [honest, chatter, flooder] =
        [stage.join("Honest")?, stage.join("Chatter")?, stage.join("Flooder")?];
    crew(stage, &[honest], Roamer::new);
    stage.run(1.0);
    stage.measure();
    let reactor = Reactor::start()?;
    let memory_before = resident_kb();
    let raw = stage.address().map(|address| reactor.spawn(raw_abuse(address)));
    stage[flooder].cheat(|_, input| vec![input; 20]);
    let mut memory_most = memory_before;
    stage.until("every abuser has been dropped", |stage| {
        stage.inject(chatter, Packet::Message(ToServer::Chat(Said::to_all("buy now")).encode()));
        memory_most = memory_most.max(resident_kb());
        let dropped = [chatter, flooder].iter().all(|&who| stage[who].goodbye.is_some());
        dropped && raw.as_ref().is_none_or(|raw| raw.is_finished())
    })?;
    stage.cease_fire();

    let reasons =
        [chatter, flooder].map(|who| stage[who].goodbye.clone().map(|goodbye| goodbye.text));
    ensure!(
        reasons.iter().flatten().eq(["too many messages", "too many datagrams"]),
        "{reasons:?}"
    );
    let spam = stage[honest].chat.iter().filter(|(from, _)| from.is_some()).count();
    ensure!(spam <= 7, "{spam} lines of a flood got through");
    if let Some(raw) = raw {
        reactor.block_on(raw)??;
        let growth = memory_most.zip(memory_before).map(|(most, before)| most - before);
        stage.notes.extend(growth.map(|kb| ("process_growth_kb", kb as f64)));
    }
    let figures = stage.figures();
    ensure!(
        figures.corrections == 0 && figures.commands_run_fraction == 1.0,
        "the honest player lost ticks"
    );
    Ok(())
}

/// What takes a QUIC connection of one's own.
async fn raw_abuse(server: SocketAddr) -> Result<()> {
    let (deaf, mute, greedy) =
        tokio::try_join!(never_read(server), never_finish_hello(server), open_streams(server))?;
    ensure!(
        deaf == Goodbye::new(Cause::TimedOut, "messages were not being read"),
        "the deaf one: {deaf}"
    );
    ensure!(
        mute == Goodbye::new(Cause::TimedOut, "no hello arrived in time"),
        "the mute one: {mute}"
    );
    ensure!(greedy == 1, "one client opened {greedy} streams");
    Ok(())
}

async fn never_read(server: SocketAddr) -> Result<Goodbye> {
    let Dialled { connection, .. } = Dialled::connect(&server.into(), None).await?;
    let (mut writer, _reader) = connection.open_bi().await?;
    quic::write_message(&mut writer, Hello::default().encode()).await?;
    quic::write_message(&mut writer, ToServer::Fetch(0).encode()).await?;
    Ok(quic::goodbye_of(connection.closed().await))
}

async fn never_finish_hello(server: SocketAddr) -> Result<Goodbye> {
    let Dialled { connection, .. } = Dialled::connect(&server.into(), None).await?;
    let (mut writer, _reader) = connection.open_bi().await?;
    writer.write_all(b"\x40\0\0\0HOLD").await.context("half a hello")?;
    Ok(quic::goodbye_of(connection.closed().await))
}

/// How many it gets.
async fn open_streams(server: SocketAddr) -> Result<usize> {
    let Dialled { connection, .. } = Dialled::connect(&server.into(), None).await?;
    let mut streams = Vec::new();
    let open = || async {
        tokio::select! {
            both = connection.open_bi() => both.map(|(writer, reader)| (writer, Some(reader))),
            one_way = connection.open_uni() => one_way.map(|writer| (writer, None)),
        }
    };
    while let Ok(Ok(stream)) = tokio::time::timeout(Duration::from_secs(1), open()).await
        && streams.len() < 1000
    {
        streams.push(stream);
    }
    Ok(streams.len())
}

/// This whole process's memory, abusers and all, where the system tells it.
fn resident_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))?
        .trim_end_matches("kB")
        .trim()
        .parse()
        .ok()
}
