//! Getting in, being turned away, and what others get to see of a name or a line of chat.

use std::net::{SocketAddr, UdpSocket};

use anyhow::Result;
use holdover_server::{Config, Host, Server};
use holdover_shared::protocol::{Cause, Goodbye, Hello};
use holdover_shared::quic::{
    self, Address, ConnectError, Dialled, Identity, KnownServers, Reactor,
};
use holdover_tests::{Guest, Setup, Stage};

fn serve(address: &str) -> Result<Server> {
    Ok(Server::start(
        Host::new(Config::default(), 0)?,
        Some(address.parse()?),
        &Identity::throwaway(),
    )?)
}

fn refusal(stage: &mut Stage, guest: Guest) -> Result<Goodbye> {
    let who = stage.admit(guest)?;
    stage.until("it is turned away", |stage| stage[who].goodbye.is_some())?;
    assert_eq!(stage[who].replica().stats().bytes_in, 0, "it was sent something");
    Ok(stage[who].goodbye.clone().unwrap())
}

async fn answer_to(server: SocketAddr, first_message: Vec<u8>) -> Result<Goodbye> {
    let Dialled { connection, .. } = Dialled::connect(&server.into(), None).await?;
    let (mut writer, _reader) = connection.open_bi().await?;
    quic::write_message(&mut writer, first_message.into()).await?;
    Ok(quic::goodbye_of(connection.closed().await))
}

#[test]
fn a_wrong_password_a_full_server_a_newer_game_and_silence_each_get_their_own_message() -> Result<()>
{
    let mut setup = Setup::real(1);
    (setup.server.password, setup.server.max_players) = ("sesame".into(), 1);
    let (mut stage, reactor) = (Stage::new(setup)?, Reactor::start()?);
    stage.join("First")?;
    let guest = stage.guest("Second");

    let wrong = refusal(&mut stage, Guest { password: "sesam".into(), ..guest.clone() })?;
    assert!(wrong.cause == Cause::Password && wrong.text.contains("wrong password"), "{wrong}");
    let full = refusal(&mut stage, guest)?;
    assert!(full.cause == Cause::Full && full.text.contains("full"), "{full}");
    let newer = reactor
        .block_on(answer_to(stage.address().unwrap(), b"HOLDOVER\x63\0anything".to_vec()))?;
    assert!(
        newer.cause == Cause::Version && newer.text.contains("the host must update"),
        "{newer}"
    );

    let deaf = UdpSocket::bind("127.0.0.1:0")?;
    let silence =
        reactor.block_on(Dialled::connect(&deaf.local_addr()?.into(), None)).err().unwrap();
    assert!(silence.to_string().starts_with("nobody answered"), "{silence}");
    Ok(())
}

#[test]
fn an_oversized_or_senseless_first_message_is_refused_with_a_reason() -> Result<()> {
    let (server, reactor) = (serve("127.0.0.1:0")?, Reactor::start()?);
    let cut_short = Hello::new("Ada", "").encode()[..12].to_vec();
    for (message, reason) in [
        (vec![0; 5000], "the limit is 2048"),
        (b"GET /".to_vec(), "not a hello"),
        // It takes two packets.
        (vec![0; 2048], "not a hello"),
        (cut_short, "malformed"),
    ] {
        let goodbye = reactor.block_on(answer_to(server.address, message))?;
        assert!(goodbye.cause == Cause::Misconduct && goodbye.text.contains(reason), "{goodbye}");
    }
    Ok(())
}

#[test]
fn a_stream_that_ends_in_the_middle_of_a_message_is_refused_with_a_reason() -> Result<()> {
    let (server, reactor) = (serve("127.0.0.1:0")?, Reactor::start()?);
    let goodbye = reactor.block_on(async {
        let Dialled { connection, .. } = Dialled::connect(&server.address.into(), None).await?;
        let (mut writer, _reader) = connection.open_bi().await?;
        writer.write_all(&[9, 0, 0, 0, b'H']).await?;
        writer.finish()?;
        anyhow::Ok(quic::goodbye_of(connection.closed().await))
    })?;
    assert_eq!(goodbye.text, "the stream was closed");
    Ok(())
}

#[test]
fn every_spelling_of_an_address_that_can_connect_does() -> Result<()> {
    let reactor = Reactor::start()?;
    let mut cases = vec![("127.0.0.1:0", "localhost:"), ("127.0.0.1:0", "  127.0.0.1:")];
    cases.extend(UdpSocket::bind("[::1]:0").is_ok().then_some(("[::1]:0", "[::1]:")));
    for (bind, typed) in cases {
        let server = serve(bind)?;
        let address: Address = format!("{typed}{} ", server.address.port()).parse()?;
        assert_eq!(
            reactor.block_on(Dialled::connect(&address, None))?.fingerprint,
            server.fingerprint
        );
    }
    Ok(())
}

#[test]
fn each_server_on_a_host_is_pinned_and_a_changed_certificate_is_refused() -> Result<()> {
    let (folder, reactor) = (tempfile::tempdir()?, Reactor::start()?);
    let known = KnownServers::in_folder(folder.path());
    let connect =
        |server: &Server| reactor.block_on(known.connect(&server.address.into())).map(drop);
    let (one, other) = (serve("127.0.0.1:0")?, serve("127.0.0.1:0")?);
    for server in [&one, &other, &one, &other] {
        connect(server)?;
    }

    // As the file would be if the first server's address had once shown the other's certificate.
    let path = folder.path().join("known_servers.toml");
    let swapped = std::fs::read_to_string(&path)?
        .replace(&one.fingerprint.to_string(), &other.fingerprint.to_string());
    std::fs::write(&path, &swapped)?;
    let refusal = connect(&one).unwrap_err();
    assert!(matches!(refusal, ConnectError::Changed { .. }));
    for part in
        [one.fingerprint.to_string(), other.fingerprint.to_string(), path.display().to_string()]
    {
        assert!(refusal.to_string().contains(&part), "{refusal}");
    }
    assert_eq!(std::fs::read_to_string(&path)?, swapped);
    Ok(connect(&other)?)
}

#[test]
fn three_bobs_can_be_told_apart_and_nobody_goes_nameless() -> Result<()> {
    let mut stage = Stage::new(Setup::simulated(1))?;
    let first = stage.join("Bob")?;
    for name in ["bob", "Bob\u{200b}", "\u{202e} "] {
        stage.join(name)?;
    }
    stage.settle()?;
    let names: Vec<_> =
        stage[first].view().standings.values().map(|standing| &standing.name).collect();
    assert_eq!(names, ["Bob", "bob (2)", "Bob (3)", "Player"]);
    Ok(())
}

#[test]
fn chat_reaches_everyone_and_a_departure_is_announced_with_its_reason() -> Result<()> {
    let mut stage = Stage::new(Setup::simulated(1))?;
    let [ada, bob] = [stage.join("Ada")?, stage.join("Bob")?];
    stage[bob].replica().say(&holdover_shared::protocol::Said::to_all("good\r\nluck"));
    stage.run(0.2);
    stage.leave(bob);
    stage.settle()?;
    let heard = [
        (None, "Bob joined"),
        (Some(stage[bob].id()), "good luck"),
        (None, "Bob is gone: left the game"),
    ];
    assert_eq!(stage[ada].chat, heard.map(|(from, text)| (from, text.to_owned())));
    Ok(())
}
