//! A server as its host runs it: the console, bans, the limits by address, and floods.

use std::path::Path;

use anyhow::Result;
use holdover_server::admin::Station;
use holdover_server::{Config, DataFolder};
use holdover_shared::protocol::{Cause, Goodbye, Phase};
use holdover_shared::query::Info;
use holdover_shared::quic::{Address, ConnectError, KnownServers, Reactor};
use holdover_tests::pilots::Roamer;
use holdover_tests::scenarios::crew;
use holdover_tests::{Guest, Setup, Stage, Who, stress};
use tempfile::TempDir;

fn configure(folder: &Path, settings: &str) {
    std::fs::write(folder.join("server.toml"), format!("bind = '127.0.0.1:0'\n{settings}"))
        .unwrap();
}

fn start(settings: &str) -> Result<(Stage, Station, TempDir)> {
    let folder = tempfile::tempdir()?;
    configure(folder.path(), settings);
    let file = folder.path().join("server.toml");
    let station =
        Station::start(DataFolder::open(folder.path())?, move || Ok(Config::load(&file)?))?;
    Ok((Stage::visiting(&station.server.address.into(), Setup::real(1))?, station, folder))
}

fn goodbye(stage: &mut Stage, who: Who) -> Result<Goodbye> {
    stage.until("the connection ends", |stage| stage[who].goodbye.is_some())?;
    Ok(stage[who].goodbye.clone().unwrap())
}

fn refusal(stage: &mut Stage, password: &str) -> Result<Goodbye> {
    let guest = Guest { password: password.into(), ..stage.guest("Caller") };
    let who = stage.admit(guest)?;
    goodbye(stage, who)
}

#[test]
fn the_console_speaks_changes_the_game_and_kicks_by_the_longest_name() -> Result<()> {
    let (mut stage, Station { console, server: _server, .. }, _folder) =
        start("motd = 'Be kind'\nrotation = ['range', 'gen:1']")?;
    let [bob, other] = [stage.join("Bob")?, stage.join("Bob Two")?];
    for command in
        ["say well\u{1b}[2J played", "MAP arena", "mode team-deathmatch", " bots  2 hard\r\n"]
    {
        assert!(!console.run(command).starts_with("error"), "{command}");
    }
    stage.until("all that has arrived", |stage| {
        let view = stage[bob].view();
        view.rules.map.name == "Arena"
            && view.status.team_scores.is_some()
            && view.standings.len() == 4
    })?;
    let heard = Vec::from_iter(stage[bob].chat.iter().map(|(_, line)| line.as_str()));
    assert_eq!(heard, ["Be kind", "Bob Two joined", "Host: well[2J played"]);
    assert_eq!(
        (stage[bob].view().status.phase, &*stage[bob].view().status.next_map),
        (Phase::WarmUp, "Shoot house 1")
    );
    let status = console.run("status");
    assert!(
        status.contains("Team deathmatch on Arena") && status.contains("#1   Bob Two"),
        "{status}"
    );

    assert_eq!(console.run("kick bob two be nice"), "Kicked Bob Two.");
    assert_eq!(
        goodbye(&mut stage, other)?,
        Goodbye::new(Cause::Kicked, "kicked by the host: be nice")
    );
    for (mistake, remedy) in [
        ("kick #2", "that is a bot"),
        ("kick Eve", "see status"),
        ("kick", "kick PLAYER"),
        ("map attic", "no such map"),
        ("mode ctf", "team-deathmatch"),
        ("bots 999", "0 to 128"),
        ("ban #0 5 days", "30m, 12h or 7d"),
        ("unban 192.0.2.1", "no ban of its own"),
        ("quit now", "write it as: quit"),
        ("frobnicate", "try help"),
        (&"x".repeat(5000), "at most 4096"),
    ] {
        let answer = console.run(mistake);
        assert!(answer.starts_with("error: ") && answer.contains(remedy), "{answer}");
    }
    assert!(stage[bob].is_playing());
    Ok(())
}

#[test]
fn a_ban_drops_and_refuses_with_its_terms_until_it_is_lifted_or_expires() -> Result<()> {
    let (mut stage, station, _folder) = start("")?;
    let who = stage.join("Eve")?;
    assert!(station.console.run("ban Eve 2h aimbot").ends_with("aimbot. Connections dropped: 1."));
    for told in [goodbye(&mut stage, who)?, refusal(&mut stage, "")?] {
        assert!(
            told.cause == Cause::Banned
                && told.text.contains(" until 2")
                && told.text.ends_with(": aimbot"),
            "{told}"
        );
    }
    assert!(station.console.run("bans").starts_with("127.0.0.1/32 until "));
    station.console.run("unban 127.0.0.1");
    let who = stage.join("Eve")?;
    station.console.run("ban 127.0.0.0/8 1s");
    assert_eq!(goodbye(&mut stage, who)?.cause, Cause::Banned);
    stage.until("the ban expires", |stage| {
        stage.run(0.2);
        stage.join("Eve").is_ok()
    })?;
    assert_eq!(station.console.run("bans"), "Nobody is banned.");
    Ok(())
}

#[test]
fn a_reload_takes_new_settings_without_ending_the_match_and_a_faulty_one_takes_none() -> Result<()>
{
    let (mut stage, station, folder) = start("name = 'Old'")?;
    let who = stage.join("Ada")?;
    for (faulty, cause) in [
        ("name = 'New'\nbotz = 2", "did you mean `bots`"),
        ("name = 'New'\nmap = 'attic'", "no such map"),
    ] {
        configure(folder.path(), faulty);
        let answer = station.console.run("reload");
        assert!(answer.contains("are kept") && answer.contains(cause), "{answer}");
        assert!(station.console.run("status").starts_with("Old: "));
    }
    let life = stage[who].view().state.life;
    configure(folder.path(), "name = 'New'\nbots = 1\npassword = 'sesame'\ntick_rate = 64");
    assert!(station.console.run("reload").contains("started again"));
    stage.until("the bot has come", |stage| stage[who].view().standings.len() == 2)?;
    assert!(
        station.console.run("status").starts_with("New: ") && stage[who].view().state.life == life
    );
    assert_eq!(refusal(&mut stage, "")?.cause, Cause::Password);
    Ok(())
}

#[test]
fn an_address_gets_few_connections_and_waits_after_wrong_passwords() -> Result<()> {
    let limits = "[limits]\nconnections_per_address = 2\nhandshakes_per_address_per_s = 100\nexempt_loopback = false";
    let (mut stage, _station, _folder) = start(limits)?;
    stage.until("two are in", |stage| stage.join("Twin").is_ok() && stage.playing().len() == 2)?;
    assert!(refusal(&mut stage, "")?.text.contains("at most 2 connections"));

    let (mut stage, _station, _folder) =
        start("password = 'sesame'\nlimits.exempt_loopback = false")?;
    let answers: Vec<_> = (0..8).map(|_| refusal(&mut stage, "guess")).collect::<Result<_>>()?;
    assert!(answers[..3].iter().all(|told| told.cause == Cause::Password));
    assert!(
        answers.iter().any(|told| told.text.contains("too many wrong passwords: try again in")),
        "{answers:?}"
    );
    Ok(())
}

#[test]
fn a_fingerprint_after_the_address_is_the_only_one_accepted_and_is_not_remembered() -> Result<()> {
    let ((_stage, station, folder), reactor) = (start("")?, Reactor::start()?);
    let known = KnownServers::in_folder(folder.path());
    let connect = |fingerprint: &str| {
        let address: Address = format!("{}#{fingerprint}", station.server.address).parse().unwrap();
        reactor.block_on(known.connect(&address)).map(drop)
    };
    connect(&station.server.fingerprint.to_string().to_uppercase())?;
    assert!(matches!(connect(&"0".repeat(64)), Err(ConnectError::Changed { .. })));
    assert!(!folder.path().join("known_servers.toml").exists());
    Ok(())
}

#[test]
fn the_game_reads_a_servers_name_map_and_players_from_the_port_after_its_own() -> Result<()> {
    let (_stage, station, _folder) = start("name = 'Zoë’s'\nmap = 'arena'\nbots = 3")?;
    let query = station.query.unwrap();
    let (info, _) = Info::of(&Address { port: query.port() - 1, ..query.into() }).unwrap();
    assert_eq!(
        (&*info.name, &*info.map, info.players, info.bots, info.max_players),
        ("Zoë’s", "Arena", 3, 3, 16)
    );
    Ok(())
}

#[test]
fn a_flood_and_a_stream_of_visitors_drop_nobody() -> Result<()> {
    let (mut stage, station, _folder) = start("max_players = 18")?;
    stage.setup.players = 16;
    let everyone = stage.join_all(|guest| guest.frames_per_second = 60.0)?;
    crew(&mut stage, &everyone, Roamer::new);
    let address = station.server.address;
    let wear = std::thread::spawn(move || {
        stress::churn(address, 20, || {}).and_then(|()| stress::flood(address, 3.0, 20_000, 200))
    });
    stage.until("it is over", |_| wear.is_finished())?;
    assert!(wear.join().unwrap()?[0] > 59_000);
    stage.cease_fire();
    assert_eq!((stage.playing().len(), stage.figures().disconnects), (16, 0));
    assert!(stress::flood("0.0.0.0:0".parse()?, 0.0, 0, 0).is_err());
    Ok(())
}
