//! The game in a real window, worked with a real pointer and keys.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use holdover_server::Player;
use holdover_tests::{Setup, Stage};

/// Ends the process when the test does, however that is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    stage: Stage,
    _screen: Running,
}

impl Desktop {
    fn new() -> Self {
        let xvfb =
            ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let mut screen =
            Running(Command::new("Xvfb").args(xvfb).stdout(Stdio::piped()).spawn().unwrap());
        let number =
            BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            display: format!(":{number}"),
            stage: Stage::new(Setup::real(1)).unwrap(),
            _screen: screen,
        }
    }

    /// There is no sound device here, which must not matter.
    fn launch(&mut self, folder: &Path, arguments: &str) -> Running {
        let mut game = Command::new(env!("CARGO_BIN_EXE_holdover"));
        game.args("--set graphics.preset=low --set window.render_scale=25".split(' '))
            .args(arguments.split_whitespace());
        game.arg("--data-dir")
            .arg(folder)
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        let game = Running(game.env("XDG_RUNTIME_DIR", folder).spawn().unwrap());
        self.repeat(
            "search --onlyvisible --name ^Holdover windowmove 0 0 windowfocus",
            "the window is open",
            |_| true,
        );
        game
    }

    fn xdotool(&self, arguments: &str) -> bool {
        let mut command = Command::new("xdotool");
        command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .status
            .success()
    }

    /// Repeats an action until it has its effect, since the first frames take seconds. It waits long
    /// before that, since a key that is only late would undo itself.
    fn repeat(&mut self, action: &str, what: &str, effect: impl Fn(&mut Self) -> bool) {
        for _ in 0..120 {
            let done = self.xdotool(action);
            for _ in 0..if done { 50 } else { 10 } {
                if done && effect(self) {
                    return;
                }
                self.stage.run(0.1);
            }
        }
        panic!("waited in vain until {what:?}, after {action}");
    }

    fn act(&mut self, action: &str, what: &str, effect: fn(&Player) -> bool) {
        self.repeat(action, what, |desktop| {
            desktop.stage.host(move |host| host.players().values().any(effect))
        });
    }

    /// The window is called after the page that it shows.
    fn open(&mut self, action: &str, page: &str) {
        self.repeat(action, page, |desktop| {
            desktop.xdotool(&format!("search --name ^Holdover{page}$"))
        });
    }
}

/// On the left of a page's row.
fn click(row: u32) -> String {
    format!("mousemove 120 {} click 1", 161 + 38 * row)
}

#[test]
fn from_the_title_through_join_into_a_match_and_a_changed_setting_outlasts_a_restart() {
    let (mut desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let address = desktop.stage.address().unwrap();
    let game = desktop.launch(folder.path(), "");
    desktop.open(&click(3), ":.Join");
    desktop.xdotool(&format!("{} type {address}", click(0)));
    desktop.repeat("key Return", "the page is left", |desktop| {
        !desktop.xdotool("search --name Join$")
    });
    desktop.act("getmouselocation", "the player has joined", |player| player.state.alive);
    // Until then, Escape would cancel the loading.
    desktop.open("getmouselocation", "");
    // A repeated Enter may have opened the chat.
    desktop.open("key Escape", ":.Menu");
    desktop.open(&click(0), "");
    desktop.act("mousemove 900 100 click 1", "a round is fired", |player| {
        player.state.weapon.shots > 0
    });
    desktop.act("keydown w", "the player walks", |player| player.state.body.feet.z < 3.0);
    desktop.xdotool("keyup w mousemove_relative 250 0");
    desktop.act("getmouselocation", "the player turns 0.044° for each count", |player| {
        (player.state.aim.angles().x.to_degrees() + 11.0).abs() < 2.0
    });

    desktop.open("key Escape", ":.Menu");
    desktop.open(&click(2), ":.Settings");
    let saved = |_: &mut Desktop| {
        std::fs::read_to_string(folder.path().join("settings.toml")).unwrap().contains("Playerx")
    };
    desktop.repeat(&format!("{} key x", click(1)), "the name is saved", saved);
    desktop
        .repeat("key F12", "a screenshot is saved", |_| folder.path().join("screenshots").exists());
    drop(game);

    let _game = desktop.launch(folder.path(), &format!("--connect {address}"));
    desktop.act("getmouselocation", "the name is kept", |player| {
        player.standing.name.starts_with("Playerx")
    });
}
