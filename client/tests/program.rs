//! The `holdover` program, run as a player runs it.

use std::path::Path;
use std::process::Command;

use holdover_tests::{Setup, Stage};

const GAME: &str = env!("CARGO_BIN_EXE_holdover");

fn game(program: impl AsRef<Path>, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).arg("--data-dir").arg(folder).current_dir(folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_RUNTIME_DIR", folder);
    command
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
fn a_spectators_screenshot_is_taken_from_where_it_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let [up, down] = [80, -80].map(|pitch| {
        let arguments = format!(
            "screenshot --out a.png --size 64x36 --set graphics.preset=low --set hud.visible=false \
             --map arena --bots 2 --spectate --at 18,9,20 --look 0,{pitch}"
        );
        assert!(game(GAME, folder.path(), &arguments).status().unwrap().success());
        image::open(folder.path().join("a.png")).unwrap().to_rgb8()[(32, 18)].0
    });
    assert!(up[2] > up[0] && down[0] > down[2], "the sky is {up:?} and the sand {down:?}");
}

#[test]
fn the_processors_benchmark_needs_no_driver_and_counts_what_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let [low, high] = ["low", "high"].map(|preset| {
        let arguments =
            format!("benchmark --cpu --json --frames 3 --map arena --set graphics.preset={preset}");
        let mut command = game(GAME, folder.path(), &arguments);
        let output =
            command.env("VK_DRIVER_FILES", folder.path().join("none.json")).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        ["frame_ms", "draw_calls", "passes"].map(|field| report[field].as_f64().unwrap())
    });
    assert!(
        low.iter().all(|&figure| figure > 0.0) && low[1] < high[1] && low[2] < high[2],
        "{low:?} {high:?}"
    );
}

#[test]
fn each_mistake_gets_one_message_that_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::real(1);
    setup.server.password = "sesame".into();
    let stage = Stage::new(setup).unwrap();
    let wrong_password =
        format!("screenshot --out a.png --connect {} --password open", stage.address().unwrap());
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

#[test]
#[cfg(target_os = "linux")]
fn without_a_graphics_driver_it_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = game(GAME, folder.path(), "screenshot --out a.png");
    let output = command.env("VK_DRIVER_FILES", folder.path().join("none.json")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.starts_with("error: no graphics driver"), "{message}");
}
