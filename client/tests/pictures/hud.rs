//! What the HUD says in a match and in a drill. `HUD_PICTURES=DIR` also saves a picture of each state.

use bevy::prelude::{InheritedVisibility, Text};
use holdover_shared::files::Logbook;
use holdover_shared::map::ModeName;
use holdover_shared::protocol::{Outcome, Phase, Said};
use holdover_shared::replica::Intent;
use holdover_shared::sim::{Aim, PlayerId};

use super::*;
use crate::frame::{Focus, ScoresWanted};
use crate::session::records::Kept;

fn play(spectate: bool, change: impl FnOnce(&mut Config)) -> Shoot {
    let mut config = Config::default();
    change(&mut config);
    let session = Session::staged(config, &Hello { spectate, ..Hello::new("Zoë", "") }).unwrap();
    let size = if std::env::var_os("HUD_PICTURES").is_some() { SIZE * 2 } else { SIZE };
    Shoot::new(session, (Gpu::Real, size), Settings::default(), None).unwrap()
}

fn arena(mode: ModeName, spectate: bool) -> Shoot {
    play(spectate, |config| {
        (config.map, config.mode, config.bots) = ("arena".into(), Some(mode), 9);
        let limits = &mut config.deathmatch;
        (limits.warm_up_seconds, limits.time_limit_minutes) = (2.0, 0.7);
    })
}

impl Shoot {
    fn until(&mut self, condition: impl Fn(&View) -> bool) {
        for _ in 0..64 * 120 {
            if condition(&self.view) {
                return;
            }
            self.frame(Intent::default()).unwrap();
        }
        panic!("it never happened");
    }

    fn says(&mut self, state: &str, words: &[&str]) {
        self.wait(0.04).unwrap();
        if let Some(folder) = std::env::var_os("HUD_PICTURES") {
            self.picture()
                .save(std::path::Path::new(&folder).join(format!("{state}.png")))
                .unwrap();
        }
        let world = self.studio.app.world_mut();
        let mut texts = world.query::<(&Text, &InheritedVisibility)>();
        let lines = Vec::from_iter(
            texts.iter(world).filter(|(_, shown)| shown.get()).map(|(text, _)| text.0.clone()),
        );
        for word in words {
            let (word, wanted) = word.strip_prefix('!').map_or((*word, true), |word| (word, false));
            assert_eq!(
                lines.iter().any(|line| line.contains(word)),
                wanted,
                "{state}: {word} in {lines:?}"
            );
        }
    }
}

#[test]
fn a_deathmatch_shows_each_phase_the_killer_and_the_scores() {
    let mut shoot = arena(ModeName::Deathmatch, false);
    shoot.wait(0.5).unwrap();
    shoot.says("warm-up", &["WARM-UP", "0:02", "2 Heron"]);
    let bot = shoot.view.others().next().unwrap().id;
    shoot.session.host().unwrap().with_game(|game| game.kill(bot, None));
    shoot.says("warm-up-kill", &["DIED"]);
    shoot.until(|view| view.state.waiting > 0 && view.status.phase == Phase::Countdown);
    shoot.says("countdown", &["Deathmatch", "3", "!WARM-UP", "!DIED"]);
    shoot.until(|view| view.status.phase == Phase::Playing);
    shoot.stand([0.0, 0.02, 8.0], 0.0, 0.0);
    shoot.until(|view| view.health < 100);
    shoot.says("wounded", &["FIRST TO 25", "YOU"]);
    shoot.until(|view| !view.state.alive);
    shoot.wait(0.6).unwrap();
    shoot.says("killed", &["Killed by", "Zoë", " m", "health left", "Back in 3"]);
    let frame = shoot.studio.app.world().resource::<CurrentFrame>();
    let killer = frame.scene.figure(frame.death.unwrap().kill.killer.unwrap().0).unwrap();
    assert!(frame.turn_towards(killer.pose.eye()).length() < 0.3, "the camera faces the killer");
    shoot.studio.app.insert_resource(ScoresWanted(true));
    shoot.says("scores", &["ACCURACY", "PING", "BOT", "Alder", "!Killed by"]);
    shoot.studio.app.insert_resource(ScoresWanted(false));
    shoot.until(|view| view.status.phase == Phase::Results);
    shoot.says("results", &["Next: Arena, in 12 s", "ACCURACY"]);
}

#[test]
fn team_mates_are_named_and_on_the_minimap_and_opponents_are_neither() {
    let mut shoot = arena(ModeName::TeamDeathmatch, false);
    shoot.until(|view| view.status.phase == Phase::Playing);
    shoot.stand([0.0, 0.02, 11.0], 0.0, 0.0);
    let side = |mates| {
        *shoot
            .view
            .standings
            .keys()
            .find(|&&id| id != shoot.view.me && shoot.view.is_team_mate(id) == mates)
            .unwrap()
    };
    let [mate, opponent]: [PlayerId; 2] = [true, false].map(side);
    for id in Vec::from_iter(shoot.view.others().map(|figure| figure.id)) {
        shoot.session.host().unwrap().teleport(
            id,
            Vec3::new(20.0, 0.02, -25.0),
            Aim::default(),
            true,
        );
    }
    for (id, x) in [(mate, -2.0), (opponent, 2.0)] {
        shoot.session.host().unwrap().teleport(id, Vec3::new(x, 0.02, 6.0), Aim::default(), true);
    }
    shoot.session.say(&Said {
        text: "Two on the bridge. Держитесь слева".into(), to_team: true
    });
    shoot.studio.app.insert_resource(Focus::Typing(Said::to_all("good luck")));
    shoot.wait(0.1).unwrap();
    let [mate, opponent] = [mate, opponent].map(|id| shoot.view.standings[&id].name.clone());
    shoot.says(
        "teams",
        &[
            "YOUR TEAM · ",
            "OPPONENTS · ",
            "TEAM",
            "To all: good luck_",
            &mate,
            &format!("!{opponent}"),
        ],
    );

    let minimap =
        |picture: RgbImage| image::imageops::crop_imm(&picture, 14, 14, 76, 76).to_image();
    let view = shoot.view.clone();
    let [all, without_opponents, alone] = [None, Some(true), Some(false)].map(|keeps_mates| {
        let kept = |id| keeps_mates.is_none_or(|mates| mates && view.is_team_mate(id));
        // Looking down keeps the figures themselves from showing through its shade.
        minimap(retouched(&mut shoot.studio, &view, |view| {
            view.sight.aim = Aim::from_degrees(0.0, -89.0);
            view.scene.figures.retain(|figure| kept(figure.id));
        }))
    });
    let changed = |a: &RgbImage, b: &RgbImage| {
        a.pixels().zip(b.pixels()).filter(|(a, b)| a[2].abs_diff(b[2]) > 60).count()
    };
    assert!(changed(&all, &without_opponents) == 0 && changed(&all, &alone) > 4);
    shoot.studio.app.insert_resource(ScoresWanted(true));
    shoot.says("team-scores", &["Your team", "Blue", "Red"]);
}

#[test]
fn a_scoreboard_that_cannot_list_everyone_says_how_many_more_play() {
    let mut shoot = play(false, |config| {
        (config.map, config.bots, config.max_players) = ("arena".into(), 19, 20);
    });
    shoot.until(|view| view.standings.len() == 20);
    shoot.studio.app.insert_resource(ScoresWanted(true));
    shoot.says("crowded-scores", &["more playing"]);
}

#[test]
fn a_spectator_looks_through_one_players_eyes_after_another_then_over_a_shoulder_and_flies() {
    let mut shoot = arena(ModeName::Deathmatch, true);
    shoot.until(|view| view.status.phase == Phase::Playing);
    shoot.wait(4.0).unwrap();
    shoot.until(|view| view.scene.figures[..2].iter().all(|figure| figure.alive));
    let weapon = shoot.view.weapon().name.clone();
    shoot.says("following", &["Watching", "Alder", "HEALTH", &weapon, "!SCORE"]);
    let camera = |shoot: &Shoot| shoot.view.camera;
    shoot.frame(Intent { pressed: Buttons::FIRE, ..Intent::default() }).unwrap();
    assert_eq!(camera(&shoot), shoot.view.scene.figures[1].pose.eye());
    shoot.frame(Intent { pressed: Buttons::SIGHTS, ..Intent::default() }).unwrap();
    let start = camera(&shoot);
    assert!((0.1..2.5).contains(&start.distance(shoot.view.scene.figures[1].pose.eye())));
    for _ in 0..32 {
        shoot.frame(Intent { walk: Vec2::NEG_Y, ..Intent::default() }).unwrap();
    }
    assert!((camera(&shoot).distance(start) - 5.5).abs() < 0.1);
    shoot.says("flying", &["Follow a player"]);
}

#[test]
fn a_drill_shows_its_clock_and_then_its_results_which_are_filed() {
    let (mut shoot, folder) = (play(false, |_| {}), tempfile::tempdir().unwrap());
    let book = Logbook::in_folder(folder.path());
    for seconds in [71.0, 66.0, 69.0, 58.0, 61.0, 52.5, 55.0] {
        let run = Outcome { seconds, ..Outcome::default() };
        book.add(std::time::UNIX_EPOCH, "The Range", "Flicks", &run).unwrap();
    }
    shoot.studio.app.insert_resource(Kept(book));
    shoot.says("spawn", &["Timed drills"]);
    shoot.stand([2.7, 0.1, 5.4], 180.0, -14.0);
    shoot.says("post", &["Start Flicks", "!Timed drills"]);
    let display = |shoot: &mut Shoot| {
        shoot.stand([2.7, 0.1, 6.5], 180.0, -28.0);
        image::imageops::crop_imm(&shoot.picture(), 270, 160, 100, 40).to_image()
    };
    let unused = display(&mut shoot);
    shoot.stand([2.7, 0.1, 5.4], 180.0, -14.0);
    shoot.use_it().unwrap();
    shoot.wait(2.5).unwrap();
    shoot.says("drill-countdown", &["Flicks", "3", "0.00", "17", "Give up"]);
    shoot.until(|view| {
        view.scene.targets.iter().zip(&view.rules.map.targets).any(|(pose, target)| {
            pose.down == 0.0 && target.duty == holdover_shared::map::Duty::NoShoot
        })
    });
    shoot.says("drill", &["FLICKS", "12"]);
    shoot.until(|view| view.run().is_none());
    shoot.says("drill-results", &["0 of 17", "Personal best 52.50 s", "Reaction"]);
    let used = display(&mut shoot);
    let changed = unused.pixels().zip(used.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 80);
    assert!(changed.count() > 100, "the post shows the run's time");
    let filed = std::fs::read_to_string(folder.path().join("drill_results.csv")).unwrap();
    assert_eq!(filed.lines().count(), 9);
    shoot.stand([10.0, 0.1, 5.4], 180.0, 0.0);
    shoot.says("walked-away", &["!Reaction"]);
}
