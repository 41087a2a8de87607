//! The `holdover` program, run as a player runs it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use holdover_server::Player;
use holdover_tests::{Setup, Stage};

const GAME: &str = env!("CARGO_BIN_EXE_holdover");

fn game(program: impl AsRef<Path>, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).arg("--data-dir").arg(folder).current_dir(folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_RUNTIME_DIR", folder);
    command
}

/// Ends the process when the test does, however that is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn copied_alone_to_an_empty_folder_it_takes_the_same_picture_twice() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join(Path::new(GAME).file_name().unwrap());
    std::fs::hard_link(GAME, &copy).unwrap();
    let pictures = ["a.png", "b.png"].map(|name| {
        let arguments =
            format!("screenshot --out {name} --size 320x180 --view spawn --fire 4 --wait 50");
        let output = game(&copy, folder.path(), &arguments).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !log.contains("ERROR"), "{log}");
        image::open(folder.path().join(name)).unwrap().to_rgb8()
    });
    assert_eq!(pictures[0].dimensions(), (320, 180));
    assert!(pictures[0] == pictures[1], "the pictures differ");
}

#[test]
fn each_mistake_gets_one_message_that_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::real(1);
    setup.server.password = "sesame".into();
    let stage = Stage::new(setup).unwrap();
    let wrong_password = format!("--connect {} --password open", stage.address().unwrap());
    for (arguments, cause) in [
        ("screenshot --out a.png --view attic", "sun-half-hidden"),
        ("screenshot --out a.png --size 1280", "1280x720"),
        ("screenshot --out a.png --at 1,nan,3", "3 numbers"),
        ("--solo --map attic", "no such map"),
        ("--solo --set graphics.shadow=false", "did you mean `shadows`"),
        ("--connect [::1", "HOST:PORT"),
        (&wrong_password, "wrong password"),
    ] {
        let output = game(GAME, folder.path(), arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(cause) && !message.contains("panic"),
            "{message}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn in_a_real_window_keys_and_mouse_walk_turn_and_fire_on_the_server() {
    let xvfb = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"];
    let mut screen =
        Running(Command::new("Xvfb").args(xvfb).stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let xdotool = |arguments: &str| {
        let mut command = Command::new("xdotool");
        command
            .args(arguments.split(' '))
            .env("DISPLAY", &display)
            .output()
            .unwrap()
            .status
            .success()
    };
    let mut stage = Stage::new(Setup::real(1)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        format!("--connect {} --name Ada --set graphics.shadows=false", stage.address().unwrap());
    let _game =
        Running(game(GAME, folder.path(), &arguments).env("DISPLAY", &display).spawn().unwrap());

    // Repeats an action until the server sees its effect, since the first frames take seconds.
    let mut act = |action: &str, what: &str, effect: fn(&Player) -> bool| {
        let seen = |stage: &mut Stage| {
            let done = xdotool(action);
            stage.run(0.3);
            done && stage.host(move |host| host.players().values().any(effect))
        };
        let mut attempts = std::iter::repeat_with(|| stage.until(what, seen)).take(4);
        assert!(attempts.any(|attempt| attempt.is_ok()), "waited in vain until {what}");
    };
    let shrink =
        "search --onlyvisible --name ^Holdover$ windowsize 480 270 windowfocus mousemove 200 150";
    act(shrink, "the window is open", |player| player.standing.name == "Ada");
    act("click 1", "a round is fired", |player| player.state.weapon.shots > 0);
    act("keydown w", "the player walks", |player| player.state.body.feet.z < 3.0);
    act("keyup w mousemove_relative 40 0", "the player turns", |player| {
        player.state.aim.yaw < -500
    });
}
