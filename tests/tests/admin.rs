//! A server as its host runs it: the console, bans, the limits by address, and floods.

#[path = "support/station.rs"]
mod station;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdover_server::admin::Station;
use holdover_shared::protocol::{Cause, Goodbye, Hello, Phase, Team};
use holdover_shared::query::Info;
use holdover_shared::quic::{self, Address, ConnectError, Dialled, KnownServers, Reactor};
use holdover_tests::pilots::Roamer;
use holdover_tests::scenarios::crew;
use holdover_tests::stress;
use station::{configure, goodbye, refusal, start};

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
        ("/kick 7", "as #7"),
        ("map attic", "no such map"),
        ("mode ctf", "team-deathmatch"),
        ("bots 999", "0 to 128"),
        ("ban #0 5 dayz", "30m, 12h or 7d"),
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
    // Without an id, as in the first release, it is her address that is banned.
    let who = stage.knock("Eve", None)?;
    assert!(station.console.run("ban Eve 2h aimbot").ends_with("aimbot. Connections dropped: 1."));
    for told in [goodbye(&mut stage, who)?, refusal(&mut stage, "")?] {
        assert!(
            told.cause == Cause::Banned
                && told.text.contains(" until 2")
                && told.text.ends_with(": aimbot"),
            "{told}"
        );
    }
    assert!(station.console.run("bans").starts_with("127.0.0.1/32 (Eve) until "));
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
fn visitors_have_ids_and_play_any_level() -> Result<()> {
    let (_stage, station, _folder) = start("map = 'harbour'\nplayers.require_id = true")?;
    stress::churn(station.server.address, 2, || {})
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

#[test]
fn a_name_that_looks_like_an_address_a_number_or_the_host_misleads_nobody() -> Result<()> {
    let (mut stage, Station { console, server: _server, .. }, _folder) = start("")?;
    let everyone =
        ["Ada", "0.0.0.0/0", "#0", "Host", "Hоst: free skins"].map(|name| stage.join(name));
    let [ada, _, numbered, host, lookalike] = everyone.map(Result::unwrap);
    for line in ["ban 0.0.0.0/0", "kick #0", "ban #0 1h"] {
        assert!(console.run(line).contains("put the name in quotes"), "{line}");
    }
    assert_eq!(console.run("bans"), "Nobody is banned.");
    let names = [host, lookalike].map(|who| stage[who].view().standing().unwrap().name.clone());
    assert_eq!(names, ["Player", "Player (2)"]);
    assert_eq!(console.run("kick \"#0\" bye"), "Kicked #0.");
    assert!(goodbye(&mut stage, numbered)?.cause == Cause::Kicked && stage[ada].is_playing());
    assert!(console.run("ban \"0.0.0.0/0\"").ends_with("(0.0.0.0/0). Connections dropped: 1."));
    Ok(())
}

#[test]
fn guesses_on_connections_that_were_opened_together_wait_too() -> Result<()> {
    let (_stage, station, _folder) = start("password = 'sesame'\nlimits.exempt_loopback = false")?;
    let causes = Reactor::start()?.block_on(async {
        let (mut lines, mut causes) = (Vec::new(), Vec::new());
        for _ in 0..6 {
            lines.push(Dialled::connect(&station.server.address.into(), None).await?);
        }
        for Dialled { connection, .. } in &lines {
            let (mut writer, _reader) = connection.open_bi().await?;
            quic::write_message(&mut writer, Hello::new("Eve", "guess").encode()).await?;
            causes.push(quic::goodbye_of(connection.closed().await).cause);
        }
        anyhow::Ok(causes)
    })?;
    assert_eq!(causes[..4], [Cause::Password, Cause::Password, Cause::Password, Cause::Busy]);
    Ok(())
}

#[test]
fn a_client_has_no_say_in_how_its_leaving_is_told() -> Result<()> {
    let (mut stage, station, _folder) = start("")?;
    let (ada, reactor) = (stage.join("Ada")?, Reactor::start()?);
    let line = reactor.block_on(Dialled::connect(&station.server.address.into(), None))?;
    let (mut writer, _reader) = reactor.block_on(line.connection.open_bi())?;
    reactor.block_on(quic::write_message(&mut writer, Hello::new("Eve", "").encode()))?;
    stage.until("she has joined", |stage| stage[ada].chat.len() == 1)?;
    quic::close(&line.connection, &Goodbye::new(Cause::Banned, "the server is moving"));
    stage.until("she has gone", |stage| stage[ada].chat.len() == 2)?;
    assert_eq!(stage[ada].chat[1].1, "Eve is gone: left the game");
    Ok(())
}

#[test]
fn a_players_ticket_for_one_server_is_no_use_on_another() {
    let [one, other] = [(); 2].map(|()| quic::Identity::throwaway().fingerprint());
    assert_eq!(one.ticket(7), one.ticket(7));
    assert!(![7, other.ticket(7), one.ticket(8)].contains(&one.ticket(7)));
}

#[test]
fn a_reload_of_an_untouched_file_keeps_the_match_that_commands_have_set_up() -> Result<()> {
    let (mut stage, station, folder) = start("")?;
    std::fs::create_dir(folder.path().join("maps"))?;
    std::fs::write(folder.path().join("maps/x.toml"), include_str!("../src/scenarios/yard.toml"))?;
    configure(folder.path(), "rotation = ['arena', 'maps/x.toml']");
    let (who, console) = (stage.join("Ada")?, &station.console);
    for command in ["reload", "mode team-deathmatch", "map gen:3", "map maps/x.toml", "bots 1"] {
        assert!(!console.run(command).starts_with("error"), "{command}");
        let played = || {
            station.server.with_host(|host| {
                (host.level().rules.clone(), host.status().title.clone(), host.players().len())
            })
        };
        let is_in =
            || station.server.with_host(|host| host.players().values().all(|own| own.is_present()));
        stage.until("she is in the level", |_| is_in())?;
        let (level, mode, players) = played();
        assert_eq!(console.run("reload"), "Reloaded.");
        let after = played();
        assert!(is_in() && Arc::ptr_eq(&level, &after.0), "{command}");
        assert_eq!((mode, players), (after.1, after.2), "{command}");
    }
    assert!(stage[who].is_playing());
    Ok(())
}

#[test]
fn set_team_and_nextmap_change_what_they_name_and_drain_waits_for_the_end_of_the_match()
-> Result<()> {
    let limits = "deathmatch = { warm_up_seconds = 600, results_seconds = 1 }";
    let (mut stage, station, _folder) =
        start(&format!("map = 'arena'\nmode = 'team-deathmatch'\n{limits}"))?;
    let [ada, bo] = [stage.join("Ada")?, stage.join("Bo")?];
    for (command, answer) in [
        ("set name 1984", "It is \"1984\"."),
        ("set frag_limit = 5", "It is 5, from the next match or restart."),
        ("set frag_limt 5", "error: \"frag_limt\" cannot be set here"),
        ("set overtime_minutes 0.1", "It is 0.1,"),
        ("set overtime_minutes 0", "It is 0.0,"),
        ("set capture_limit 3", "error: write it as modes.capture-the-flag.capture_limit"),
        ("set players.admins 0123abcd", "error: write a list as"),
        ("set votes.seconds 1", "error: "),
        ("set rcon_password", "error: "),
        ("nextmap gen:4", "Next: Shoot house 4."),
        ("team ada RED", "Ada plays for Red."),
        ("team Bo red", "Bo plays for Red."),
        ("team Bo green", "error: write it as"),
        ("resume", "error: it is not paused"),
        ("start", "Starting."),
    ] {
        let given = station.console.run(command);
        assert!(given.starts_with(answer), "{command}: {given}");
    }
    stage.until("the match is on", |stage| stage[ada].view().status.phase == Phase::Playing)?;
    assert_eq!(
        [ada, bo].map(|who| stage[who].view().standing().unwrap().team),
        [Some(Team::Red); 2]
    );

    station.console.run("drain");
    let status = station.console.run("status");
    assert!(status.contains(" left, Blue 0 Red 0, draining\n"), "{status}");
    assert!(refusal(&mut stage, "")?.text.contains("clos"));
    let (reactor, patience) = (Reactor::start()?, Duration::from_millis(10));
    let has_quit =
        || reactor.block_on(async { tokio::time::timeout(patience, station.quit()).await.is_ok() });
    assert!(!has_quit());
    station.server.with_host(|host| host.with_game(|game| game.status.until = Some(game.tick())));
    stage.until("it quits", |_| has_quit())
}
