//! What a stranger's mode can do, and how a host chooses it.

#[path = "support/duel.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod duel;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use duel::{face_off, shoot};
use glam::Vec3;
use holdover_server::admin::Station;
use holdover_server::parts::{Phases, Spawning, Teams};
use holdover_server::{
    Config, Damage, DataFolder, Fired, Game, Host, MatchEvent, Mode, Modes, NamedMode, Output,
};
use holdover_shared::bot::Goal;
use holdover_shared::files::Loaded;
use holdover_shared::link::Faults;
use holdover_shared::map::Bundle;
use holdover_shared::protocol::{Cause, Hello, HudItem, Packet, Said, Team};
use holdover_shared::replica::{Intent, Replica};
use holdover_shared::sim::{Buttons, PlayerId};
use holdover_tests::{Setup, Stage, Who};

/// Doubles the harm of bullets, makes each burst where it ends, and notes all that it hears of.
#[derive(Clone, Default)]
struct Grenades(Arc<Mutex<Vec<String>>>);

impl Mode for Grenades {
    fn begin(&mut self, _: &mut Game) {}

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
    }

    fn adjust_damage(&mut self, _: &Game, damage: &mut Damage) {
        damage.amount *= 2;
    }

    fn fired(&mut self, game: &mut Game, shot: &Fired) {
        let burst = shot.bullets[0];
        let near = game.players().filter(|own| own.state.body.feet.distance(burst.end) < 1.0);
        for id in Vec::from_iter(near.map(|own| own.standing.id))
            .into_iter()
            .filter(|_| burst.hit.is_none())
        {
            game.wound(Damage::new(id, 70).by(shot.shooter));
        }
    }

    fn event(&mut self, _: &mut Game, event: &MatchEvent) {
        self.0.lock().unwrap().extend(match event {
            MatchEvent::Joined(_) => Some("joined".into()),
            MatchEvent::Left { standing, .. } => Some(format!("{} left", standing.name)),
            MatchEvent::Chat { said, .. } => Some(said.text.clone()),
            MatchEvent::Damaged(damage) => Some(format!("-{}", damage.amount)),
            MatchEvent::Killed(kill) => Some(format!("killed by {}", kill.killer.unwrap().0.0)),
            _ => None,
        });
    }
}

fn alter(stage: &mut Stage, who: Who, job: impl FnOnce(&mut Game, PlayerId) + Send + 'static) {
    let id = stage[who].id();
    stage.host(move |host| host.with_game(|game| job(game, id)));
    stage.run(1.5);
}

fn on_the_arena() -> Result<Stage> {
    let mut setup = Setup { link: Faults::LOSSY, ..Setup::simulated(1) };
    setup.server.map = "arena".into();
    Stage::new(setup)
}

#[test]
fn a_mode_hears_of_everything_changes_damage_and_wounds_where_a_bullet_ends() -> Result<()> {
    let (mut stage, mode) = (on_the_arena()?, Grenades::default());
    let heard = mode.0.clone();
    stage.host(|host| host.set_mode(mode));
    let [ada, bo] = [stage.join("Ada")?, stage.join("Bo")?];
    face_off(&mut stage, ada, bo)?;
    shoot(&mut stage, ada, bo);
    stage[ada].look_at(Vec3::new(0.7, 0.0, 5.0));
    stage.run(0.5);
    stage[ada].press(Buttons::FIRE);
    stage.run(1.0);
    stage[bo].replica().say(&Said::to_all("ouch"));
    stage.run(1.0);
    stage.leave(bo);
    stage.run(1.0);
    let torso = stage[ada].view().weapon().damage.torso;
    let expected =
        ["joined", "joined", &format!("-{}", 2 * torso), "-70", "killed by 0", "ouch", "Bo left"];
    assert_eq!(*heard.lock().unwrap(), expected);
    Ok(())
}

#[test]
fn weapons_are_taken_given_and_locked_at_one_correction_each_whatever_the_player_presses()
-> Result<()> {
    let mut stage = on_the_arena()?;
    let ada = stage.join("Ada")?;
    let mut frames = 0_u32;
    stage[ada].play(move |_: &_, _| {
        frames += 1;
        let draw = frames.is_multiple_of(50).then_some((frames / 50 % 3) as u8);
        Intent { draw, pressed: Buttons::FIRE.when(frames.is_multiple_of(20)), ..Intent::default() }
    });
    stage.run(2.0);
    type Change = fn(&mut Game, PlayerId);
    let changes: [(Change, &[u8], bool); 5] = [
        (|game, id| game.take_weapon(id, 1), &[0, 2], true),
        (|game, id| game.lock_weapon(id, Some(1)), &[1], true),
        (|game, id| game.lock_weapon(id, None), &[0, 1, 2], true),
        (|game, id| (0..3).for_each(|slot| game.take_weapon(id, slot)), &[], false),
        (|game, id| game.give_weapon(id, 2), &[2], true),
    ];
    for (change, slots, fires) in changes {
        stage.measure();
        alter(&mut stage, ada, change);
        let (mut held, shots) = (Vec::new(), stage.on_server(ada).state.weapon.shots);
        for _ in 0..60 {
            stage.run(0.1);
            let weapon = stage.on_server(ada).state.weapon;
            held.extend(
                Some(weapon.slot).filter(|&slot| weapon.carries(slot) && !held.contains(&slot)),
            );
        }
        held.sort();
        let fired = stage.on_server(ada).state.weapon.shots > shots;
        assert!(held == slots && (fired == fires || slots.len() > 1), "{held:?} for {slots:?}");
        assert_eq!(stage.figures().corrections, 1, "{slots:?}");
    }
    Ok(())
}

#[test]
fn a_mode_pushes_heals_and_writes_on_one_players_hud() -> Result<()> {
    let mut stage = on_the_arena()?;
    let [ada, bo] = [stage.join("Ada")?, stage.join("Bo")?];
    stage.place(ada, Vec3::new(0.0, 0.02, 8.0), 0.0)?;
    stage.run(1.0);
    stage.measure();
    alter(&mut stage, ada, |game, id| {
        game.push(id, Vec3::new(0.0, 5.0, -5.0));
        game.wound(Damage::new(id, 60));
        game.heal(id, 25);
        game.hud = vec![HudItem::Line("For\u{1b}[2J all".into())];
        game.player_mut(id).unwrap().hud = vec![HudItem::Marker("Yours".into(), Vec3::ONE); 20];
    });
    let frame = stage[ada].frame();
    assert!(frame.state.body.feet.z < 6.0 && frame.health == 65 && frame.hud.len() == 8);
    assert_eq!(*stage[bo].frame().hud, [HudItem::Line("For[2J all".into())]);
    assert_eq!(stage.figures().corrections, 1);
    Ok(())
}

const YARD: &str = "version = 1\nname = 'Yard'\nmaterials.m.color = '#808080'\n\
    box = [{ at = [0, -1, 0], size = [40, 1, 40], material = 'm' }]\n\
    spawn = [{ at = [-15, 0, 0], team = 'blue' }, { at = [15, 0, 0], team = 'red' }, { at = [0, 0, 15] }]\n\
    marker = [{ name = 'Well', at = [3, 0, -12] }]";

/// Two teams that cannot hurt each other, and whose bots go to the well.
struct Picnic(Phases, Teams, u8);

#[derive(Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Basket {
    apples: u8,
}

impl NamedMode for Picnic {
    const NAME: &str = "picnic";
    type Settings = Basket;
    fn new(basket: Basket, config: &Config) -> Self {
        Self(Phases::new(&config.deathmatch), Teams::new(&config.deathmatch), basket.apples)
    }
}

impl Mode for Picnic {
    fn begin(&mut self, game: &mut Game) {
        game.require_updated_clients();
        self.0.begin(game, &format!("Picnic with {}", self.2), 0);
        self.1.begin(game);
    }

    fn tick(&mut self, game: &mut Game) {
        self.0.tick(game);
    }

    fn spawn(&mut self, game: &mut Game, id: PlayerId) {
        Spawning::default().spawn(game, id);
        let well =
            game.rules().map.markers_named("well").next().map(|well| Goal::new(well.at, 2.0));
        game.player_mut(id).unwrap().goal = well;
    }

    fn may_hurt(&self, _: &Game, _: PlayerId, _: PlayerId) -> bool {
        false
    }
}

fn picnic(bots: u8) -> Result<(Host, Loaded)> {
    let level =
        Loaded::build(Bundle::pack([("yard.toml", YARD.as_bytes())]), None, 64.try_into()?)?;
    let mut config = Config::default();
    (config.bots, config.modes, config.deathmatch.warm_up_seconds) =
        (bots, Modes::default().with::<Picnic>(), 600.0);
    config.set_mode(Some("picnic"));
    Ok((Host::from_levels(std::slice::from_ref(&level), config, 1)?, level))
}

#[test]
fn teams_start_at_their_own_spawns_and_bots_go_to_their_goal_and_stay() -> Result<()> {
    let (mut host, _) = picnic(6)?;
    for player in host.players().values() {
        let x = if player.standing.team == Some(Team::Blue) { -15.0 } else { 15.0 };
        assert_eq!(player.state.body.feet.x, x);
    }
    let mut near = Vec::new();
    for tenth in 0..400 {
        host.advance(Duration::from_millis(100 * tenth));
        let is_near = |feet: Vec3| feet.distance(Vec3::new(3.0, 0.0, -12.0)) < 2.0;
        near.extend(
            host.players()
                .values()
                .map(|own| is_near(own.state.body.feet))
                .filter(|_| tenth >= 200),
        );
    }
    let share = near.iter().filter(|&&near| near).count() as f32 / near.len() as f32;
    assert!(share > 0.7, "{share}");
    Ok(())
}

#[test]
fn a_host_and_a_replica_play_from_memory_and_an_old_client_is_told_to_update() -> Result<()> {
    let (mut host, level) = picnic(0)?;
    let (mut replica, peer, mut frame) =
        (Replica::new(&Hello::default()), host.connect(Duration::ZERO), None);
    for now in (1..20).map(|step| Duration::from_millis(10) * step) {
        replica.offer_map(level.bundle.id, &level.rules.map);
        frame = replica.advance(now, &Intent::default());
        std::iter::from_fn(|| replica.poll_transmit())
            .for_each(|packet| host.handle_packet(now, peer, &packet));
        host.advance(now);
        while let Some(Output::Send(_, packet)) = host.poll_output() {
            replica.handle_packet(now, &packet)?;
        }
    }
    assert!(frame.is_some_and(|frame| Arc::ptr_eq(&frame.rules.map, &level.rules.map)));

    let old = host.connect(Duration::from_secs(1));
    host.handle_packet(Duration::from_secs(1), old, &Packet::Message(Hello::default().encode()));
    let told = host.poll_output();
    assert!(
        matches!(&told, Some(Output::Close(_, bye)) if bye.cause == Cause::Version && bye.text.contains("mode")),
        "{told:?}"
    );
    Ok(())
}

fn config_of(text: &str, folder: &std::path::Path) -> Result<Config> {
    std::fs::write(folder.join("server.toml"), text)?;
    let mut config = Config::load(&folder.join("server.toml"))?;
    config.modes = Modes::default().with::<Picnic>();
    Ok(config)
}

#[test]
fn a_named_mode_is_chosen_in_the_file_in_a_rotation_and_on_the_console_with_its_own_settings()
-> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = "bind = '127.0.0.1:0'\nmap = 'gen:1'\nmode = 'Picnic'\nmodes.picnic.apples = 4\n\
                rotation = ['gen:1', { map = 'gen:2', mode = 'deathmatch' }, { map = 'gen:3', mode = 'picnic' }]";
    let config = config_of(file, folder.path())?;
    assert_eq!(toml::from_str::<Config>(&toml::to_string(&config)?)?, config);
    let station = Station::start(DataFolder::open(folder.path())?, move || Ok(config.clone()))?;
    let title = || station.server.with_host(|host| host.status().title.clone());
    let mut stage = Stage::visiting(&station.server.address.into(), Setup::real(1))?;
    stage.join("Ada")?;
    let mut titles = vec![title()];
    for next in ["Shoot house 2", "Shoot house 3"] {
        station.server.with_host(|host| host.with_game(Game::finish));
        stage.until("the next map", |_| {
            station.server.with_host(move |host| host.level().rules.map.name == next)
        })?;
        titles.push(title());
    }
    for command in ["mode range", "reload", "mode PICNIC"] {
        assert!(!station.console.run(command).starts_with("error"), "{command}");
        titles.push(title());
    }
    assert_eq!(
        titles,
        ["Picnic with 4", "Deathmatch", "Picnic with 4", "Range", "Range", "Picnic with 4"]
    );
    assert!(station.console.run("mode tag").ends_with("capture-the-flag, picnic"));
    Ok(())
}

#[test]
fn a_mistake_about_a_mode_is_named_before_the_server_starts() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (text, cause) in [
        ("mode = 'picknick'", "there is no mode \"picknick\": choose one of range"),
        ("rotation = [{ map = 'arena', mode = 'tag' }]", "there is no mode \"tag\""),
        ("rotation = [{ map = 'arena', mod = 'tag' }]", "did you mean `mode`?"),
        ("[modes.tag]", "there is no mode \"tag\""),
        (
            "\n[modes.picnic]\naples = 2",
            "line 3, column 1, in `aples`: unknown field `aples`: did you mean `apples`?",
        ),
    ] {
        let checked = config_of(text, folder.path()).and_then(|config| Ok(config.check()?));
        let message = checked.unwrap_err().to_string();
        assert!(message.contains("server.toml: ") && message.contains(cause), "{message}");
    }
    Ok(())
}
