//! The `holdover-server` program, run as a host runs it.

#![cfg_attr(not(unix), allow(unused))]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use holdover_shared::protocol::{Cause, Hello, MAX_SERVER_MESSAGE_BYTES, Said, ToClient, ToServer};
use holdover_shared::quic::{self, Address, Dialled};

fn server(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_holdover-server"));
    command.args(arguments.split(' ')).current_dir(folder).env("HOLDOVER_DATA_DIR", folder);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Ends the process when the test does, however that is.
struct Running {
    process: Child,
    address: Address,
    fingerprint: String,
}

impl Running {
    fn start(folder: &Path) -> Self {
        Self::of(&mut server(folder, "--bind 127.0.0.1:0 --log-format json"))
    }

    fn of(command: &mut Command) -> Self {
        let mut process = command.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut after = |prefix| lines.next().unwrap().strip_prefix(prefix).unwrap().to_owned();
        Self {
            address: after("listening on ").parse().unwrap(),
            fingerprint: after("fingerprint "),
            process,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[cfg(unix)]
#[tokio::test]
async fn names_and_chat_stay_text_and_sigterm_tells_every_client_why() {
    let folder = tempfile::tempdir().unwrap();
    let mut running = Running::start(folder.path());
    let Dialled { connection, fingerprint, .. } =
        Dialled::connect(&running.address, None).await.unwrap();
    assert_eq!(fingerprint.to_string(), running.fingerprint);
    let (mut writer, mut reader) = connection.open_bi().await.unwrap();
    let nasty = "a\nb\u{1b}[2J\u{202e}c";
    for message in [
        Hello { name: nasty.into(), ..Hello::default() }.encode(),
        ToServer::Chat(Said::to_all(nasty)).encode(),
    ] {
        quic::write_message(&mut writer, message).await.unwrap();
    }
    let echo = loop {
        let message = quic::read_message(&mut reader, MAX_SERVER_MESSAGE_BYTES).await.unwrap();
        if let ToClient::Chat { said, .. } = ToClient::decode(&message).unwrap() {
            break said.text;
        }
    };
    assert_eq!(echo, "a b[2Jc");

    Command::new("sh")
        .arg("-c")
        .arg(format!("kill -TERM {}", running.process.id()))
        .status()
        .unwrap();
    assert_eq!(quic::goodbye_of(connection.closed().await).cause, Cause::Shutdown);
    assert!(running.process.wait().unwrap().success());
    let log = std::io::read_to_string(running.process.stderr.take().unwrap()).unwrap();
    let lines: Vec<serde_json::Value> =
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        [&lines[0]["event"], &lines[0]["name"], &lines[1]["event"], &lines[1]["text"]],
        ["join", &echo, "chat", &echo]
    );
}

#[test]
fn it_keeps_its_certificate_from_run_to_run() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| Running::start(folder.path()).fingerprint.clone());
    assert_eq!(first, second);
}

#[test]
fn flags_override_the_environment_which_overrides_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let printed = server(folder.path(), "default-config").output().unwrap().stdout;
    let edited = String::from_utf8(printed).unwrap().replace("max_players = 16", "max_players = 5");
    std::fs::write(folder.path().join("a.toml"), edited).unwrap();
    let mut check = server(folder.path(), "check-config a.toml --json --name Flag");
    let output =
        check.env("HOLDOVER_NAME", "Variable").env("HOLDOVER_TICK_RATE", "64").output().unwrap();
    let settings: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        settings["name"] == "Flag" && settings["tick_rate"] == 64 && settings["max_players"] == 5,
        "{settings}"
    );
}

#[test]
fn check_map_gives_the_expected_figures_for_real_blender_exports() {
    let exports = Path::new("../shared/tests/maps").canonicalize().unwrap();
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(exports.join("expected.json")).unwrap()).unwrap();
    for (file, expected) in expected.as_object().unwrap() {
        let output = server(&exports, "check-map --json").arg(file).output().unwrap();
        let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(figures[field], *value, "{field} of {file}");
        }
        assert!(
            output.status.success() && figures["warnings"] == serde_json::json!([]),
            "{figures}"
        );
    }
}

#[test]
fn check_map_prints_warnings_and_still_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let map = "version = 1\nname = 'a'\nmaterials.m.color = '#808080'\n\
               spawn = [{ at = [8, 0, 7] }, { at = [0, 3, 0] }]\n\
               box = [{ at = [0, -1, 0], size = [40, 4, 40], material = 'm' }]";
    std::fs::write(folder.path().join("a.toml"), map).unwrap();
    let output = server(folder.path(), "check-map a.toml").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success()
            && report
                .contains("warning: the spawn on line 4 at [8.00, 0.00, 7.00] is inside a wall"),
        "{report}"
    );
}

#[test]
fn each_mistake_gets_one_message_that_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("typo.toml"), "\ntick_rte = 64").unwrap();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    for (arguments, cause) in [
        (format!("--bind {taken}"), format!("port {}", taken.port())),
        ("check-map typo.toml".into(), "unknown field `tick_rte`".into()),
        ("check-map gen:seven".into(), "as in gen:7".into()),
        ("check-config typo.toml".into(), "did you mean `tick_rate`".into()),
        ("--bind 127.0.0.1:0 --config missing.toml".into(), "missing.toml".into()),
        ("--bind 127.0.0.1:0 --weapons typo.toml".into(), "line 2".into()),
        (format!("--bind 127.0.0.1:0 --query-bind {taken}"), "--query-bind".into()),
        ("--bind 127.0.0.1:0 --rcon-bind 127.0.0.1:0".into(), "no password".into()),
        ("--bind 127.0.0.1:0 --metrics-bind 127.0.0.1".into(), "with its port".into()),
        ("--bind 127.0.0.1:0 --tick-rate 5".into(), "20 to 256".into()),
    ] {
        let output = server(folder.path(), &arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(&cause) && !message.contains("panic"),
            "{message}"
        );
    }
}

#[test]
fn a_data_folder_serves_one_server_and_a_damaged_file_in_it_is_reported_and_left() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = || {
        String::from_utf8(server(folder.path(), "--bind 127.0.0.1:0").output().unwrap().stderr)
            .unwrap()
    };
    let running = Running::start(folder.path());
    assert!(complaint().contains("another server is using this folder"));
    drop(running);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &folder.path().join("identity.pem").metadata().unwrap()
        ) & 0o777,
        0o600
    );
    for name in ["bans.toml", "identity.pem"] {
        std::fs::write(folder.path().join(name), "version = 1\n[[ba").unwrap();
        assert!(complaint().contains(name));
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), "version = 1\n[[ba");
    }
}

#[test]
fn every_ban_that_was_confirmed_survives_a_kill_in_the_middle_of_the_next() {
    use std::io::Write;
    let (folder, mut confirmed) = (tempfile::tempdir().unwrap(), Vec::new());
    for round in 0..8 {
        let mut process =
            server(folder.path(), "--bind 127.0.0.1:0").stdin(Stdio::piped()).spawn().unwrap();
        let commands = String::from_iter((0..200).map(|host| format!("ban 10.0.{round}.{host}\n")));
        process.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let bans = lines
            .by_ref()
            .filter_map(|line| Some(line.strip_prefix("Banned ")?.split_once('/')?.0.to_owned()));
        confirmed.extend(bans.take(3 + round));
        process.kill().and_then(|()| process.wait()).unwrap();
    }
    let kept = std::fs::read_to_string(folder.path().join("bans.toml")).unwrap();
    assert!(
        confirmed.len() == 52
            && confirmed.iter().all(|address| kept.contains(&format!("{address}/32")))
    );
}

/// The log of a server that is given `commands` once its match has begun, and is then stopped.
fn events_after(commands: &str) -> Vec<serde_json::Value> {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), "deathmatch.warm_up_seconds = 0").unwrap();
    let flags = "--bind 127.0.0.1:0 --log-format json --config a.toml --map arena --bots 2";
    let mut running = Running::of(server(folder.path(), flags).stdin(Stdio::piped()));
    let reactor = quic::Reactor::start().unwrap();
    let line = reactor.block_on(Dialled::connect(&running.address, None)).unwrap();
    let (mut writer, _reader) = reactor.block_on(line.connection.open_bi()).unwrap();
    reactor.block_on(quic::write_message(&mut writer, Hello::default().encode())).unwrap();
    let log = BufReader::new(running.process.stderr.take().unwrap()).lines();
    let mut events =
        log.map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap());
    events.find(|event| event["event"] == "match_start").unwrap();
    writeln!(running.process.stdin.take().unwrap(), "{commands}\nquit").unwrap();
    events.collect()
}

#[test]
fn commands_and_the_end_of_a_match_that_they_abort_are_logged() {
    for command in ["restart", "map gen:1", "mode range", "status"] {
        let events = events_after(&format!("hunter2\n{command}"));
        let all = |name: &str| Vec::from_iter(events.iter().filter(|event| event["event"] == name));
        let (ends, commands) = (all("match_end"), all("command"));
        assert!(
            ends.len() == 1 && ends[0]["aborted"] == true && ends[0]["map"] == "Arena",
            "{events:?}"
        );
        assert!(commands[0]["line"] == command && commands[0]["by"] == "console", "{events:?}");
        assert!(ends[0]["match"].is_string() && ends[0]["leader"].is_null(), "{events:?}");
        let players = ends[0]["players"].as_array().unwrap();
        assert!(
            players.len() == 3 && players.iter().all(|own| own["damage"].is_u64()),
            "{players:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_hangup_says_goodbye_unless_the_server_was_started_with_nohup() {
    for (wrapper, stops) in [("env --default-signal=HUP", true), ("nohup", false)] {
        let folder = tempfile::tempdir().unwrap();
        let line = format!("exec {wrapper} \"$0\" --bind 127.0.0.1:0 --data-dir .");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_holdover-server")]).current_dir(folder.path());
        let running =
            Running::of(shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()));
        let Dialled { connection, .. } = Dialled::connect(&running.address, None).await.unwrap();
        let hang_up = format!("kill -HUP {}", running.process.id());
        Command::new("sh").args(["-c", &hang_up]).status().unwrap();
        // A server that lives on closes it after a while, for want of a hello.
        let expected = if stops { Cause::Shutdown } else { Cause::TimedOut };
        assert_eq!(quic::goodbye_of(connection.closed().await).cause, expected);
    }
}

#[tokio::test]
async fn a_server_that_is_killed_leaves_a_replay_whose_shots_check() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--bind 127.0.0.1:0 --map gen:1 --mode deathmatch --bots 12 --record replays";
    let running = Running::of(&mut server(folder.path(), arguments));
    let dialled = Dialled::connect(&running.address, None).await.unwrap();
    let (mut writer, mut reader) = dialled.connection.open_bi().await.unwrap();
    quic::write_message(&mut writer, Hello::default().encode()).await.unwrap();
    let has_shots = |path: &Path| {
        let summary = holdover_shared::files::read_summary(path);
        summary.is_ok_and(|own| own.scores.players.iter().any(|player| player.shots > 0))
    };
    let replay = loop {
        quic::read_message(&mut reader, MAX_SERVER_MESSAGE_BYTES).await.unwrap();
        let files = folder.path().join("replays").read_dir().unwrap();
        if let Some(path) = files.map(|entry| entry.unwrap().path()).find(|path| has_shots(path)) {
            break path;
        }
    };
    drop(running);

    let check = server(folder.path(), "check-replay --json").arg(&replay).output().unwrap();
    let figures: serde_json::Value = serde_json::from_slice(&check.stdout).unwrap();
    assert!(check.status.success() && figures["complete"] == false, "{figures}");
    assert!(figures["shots"] != 0 && figures["shots"] == figures["shots_confirmed"], "{figures}");
    assert_eq!(figures["players"].as_array().unwrap().len(), 13);
}
