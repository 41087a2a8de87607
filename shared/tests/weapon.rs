//! The trigger, the magazine, and where rounds go.

use glam::Vec3;
use holdover_shared::files::Recipe;
use holdover_shared::sim::{
    Aim, Buttons, Command, FireMode, Make, PlayerState, Round, Rules, Sight, WeaponSpec, Zone,
};
use serde::Deserialize;

const CLICK: Buttons = Buttons(Buttons::FIRE.0 | Buttons::PULL.0);

struct Gunner {
    rules: Rules,
    state: PlayerState,
    /// Held all the time.
    stance: Buttons,
    forward: i8,
    slot: u8,
}

impl Gunner {
    fn new(hz: u32, mode: FireMode) -> Self {
        let recipe = Recipe { map: "range".into(), weapons: None, rate: hz.try_into().unwrap() };
        let rules = std::sync::Arc::into_inner(recipe.load().unwrap().rules).unwrap();
        let mut gunner = Self {
            rules,
            state: PlayerState::default(),
            stance: Buttons::NONE,
            forward: 0,
            slot: 0,
        };
        gunner.respawn(1, mode);
        gunner
    }

    fn respawn(&mut self, seed: u32, mode: FireMode) {
        self.state =
            PlayerState::spawn(&self.rules, 0, Vec3::new(0.0, 0.02, -2.0), Aim::default(), seed);
        while self.state.weapon.mode != mode {
            self.tick(Buttons::FIRE_MODE);
        }
    }

    fn tick(&mut self, buttons: Buttons) -> Option<Round> {
        let (buttons, forward, sight) =
            (buttons | self.stance, self.forward, Some(Sight::default()));
        self.state.step(
            &self.rules,
            Some(&Command { buttons, forward, sight, slot: self.slot, ..Command::default() }),
        )
    }

    fn hold(&mut self, buttons: Buttons, seconds: f32) -> Vec<Round> {
        (0..(seconds * self.rules.rate.hz() as f32) as u32)
            .filter_map(|_| self.tick(buttons))
            .collect()
    }

    /// Pulls the trigger and keeps it down.
    fn squeeze(&mut self, seconds: f32) -> Vec<Round> {
        self.tick(CLICK).into_iter().chain(self.hold(Buttons::FIRE, seconds)).collect()
    }

    /// The rounds of 600 lives, in each of which it takes up its stance and then does `drill`.
    fn sample(&mut self, mode: FireMode, drill: fn(&mut Self) -> Vec<Round>) -> Vec<Round> {
        let life = |seed| {
            self.respawn(seed, mode);
            self.hold(Buttons::NONE, 0.3);
            drill(self)
        };
        (0..600).flat_map(life).collect()
    }
}

fn degrees_off(round: &Round) -> f32 {
    libm::asinf(round.direction.truncate().length()).to_degrees()
}

fn mean_degrees_off(rounds: &[Round]) -> f32 {
    rounds.iter().map(degrees_off).sum::<f32>() / rounds.len() as f32
}

fn one_shot(gunner: &mut Gunner) -> Vec<Round> {
    gunner.squeeze(0.0)
}

#[test]
fn the_selector_cycles_through_full_automatic_single_shots_and_bursts_of_three() {
    let mut gunner = Gunner::new(128, FireMode::Auto);
    let counts = [0; 4].map(|_| {
        let fired = gunner.squeeze(0.95).len();
        gunner.tick(Buttons::FIRE_MODE);
        gunner.hold(Buttons::NONE, 0.3);
        fired
    });
    assert_eq!(counts, [15, 1, 3, 15]);
}

#[test]
fn ten_seconds_at_700_rounds_a_minute_fire_as_many_at_any_tick_rate() {
    for hz in [30, 64, 128] {
        let mut gunner = Gunner::new(hz, FireMode::Auto);
        (gunner.rules.weapons[0].rounds_per_minute, gunner.state.weapon.rounds) = (700, 500);
        assert_eq!(gunner.hold(Buttons::FIRE, 10.0).len(), 117, "{hz} Hz");
    }
}

#[test]
fn clicking_on_every_tick_is_no_faster_than_holding() {
    assert_eq!(Gunner::new(128, FireMode::Semi).hold(CLICK, 2.0).len(), 30);
}

#[test]
fn a_magazine_holds_fifty_and_nothing_fires_during_its_reload() {
    let mut gunner = Gunner::new(128, FireMode::Auto);
    assert_eq!(gunner.squeeze(5.0).len(), 50);
    assert!(gunner.squeeze(2.15).is_empty(), "a pull on an empty magazine reloads");
    assert_eq!(gunner.hold(Buttons::FIRE, 5.0).len(), 50);
}

#[test]
fn a_burst_cut_short_by_the_magazine_a_change_of_mode_or_death_carries_nothing_over() {
    let mut gunner = Gunner::new(128, FireMode::Burst);
    gunner.state.weapon.rounds = 2;
    assert_eq!(gunner.squeeze(0.5).len(), 2);
    gunner.tick(Buttons::RELOAD);
    assert!(gunner.hold(Buttons::NONE, 3.0).is_empty());
    assert_eq!(gunner.squeeze(1.0).len(), 3);

    assert!(gunner.tick(CLICK).is_some());
    gunner.tick(Buttons::FIRE_MODE);
    assert!(gunner.hold(Buttons::NONE, 1.0).is_empty());

    gunner.respawn(2, FireMode::Burst);
    assert!(gunner.tick(CLICK).is_some());
    gunner.state.alive = false;
    assert!(gunner.hold(CLICK, 1.0).is_empty());
    gunner.respawn(3, FireMode::Burst);
    assert!(gunner.hold(Buttons::NONE, 1.0).is_empty());
}

#[test]
fn rounds_fall_evenly_over_the_base_of_the_cone() {
    let mut gunner = Gunner::new(128, FireMode::Semi);
    let rounds =
        gunner.sample(FireMode::Semi, |gunner| (0..8).flat_map(|_| gunner.squeeze(0.25)).collect());
    let cone = gunner.rules.weapon(0).spread.at_rest;
    // Four rings of equal area, each in four quarters.
    let mut cells = [0.0_f32; 16];
    for round in &rounds {
        let ring = (degrees_off(round) / cone).powi(2) * 4.0;
        assert!(ring < 4.001, "{round:?} is outside the cone");
        let quarter =
            usize::from(round.direction.x > 0.0) + 2 * usize::from(round.direction.y > 0.0);
        cells[(ring as usize).min(3) * 4 + quarter] += 1.0;
    }
    let expected = rounds.len() as f32 / 16.0;
    let chi_squared: f32 = cells.iter().map(|count| (count - expected).powi(2) / expected).sum();
    assert!(chi_squared < 37.7, "the limit for 15 degrees of freedom at p = 0.001: {cells:?}");
}

#[test]
fn moving_widens_the_group_and_crouching_and_sights_tighten_it() {
    let group = |stance, forward| {
        let mut gunner = Gunner { stance, forward, ..Gunner::new(128, FireMode::Semi) };
        mean_degrees_off(&gunner.sample(FireMode::Semi, one_shot))
    };
    let standing = group(Buttons::NONE, 0);
    for (stance, forward, factor) in [
        (Buttons::CROUCH, 0, 0.7),
        (Buttons::SIGHTS, 0, 0.4),
        (Buttons::NONE, 127, 6.0),
        (Buttons::JUMP, 0, 9.2),
    ] {
        let ratio = group(stance, forward) / standing;
        assert!((ratio / factor - 1.0).abs() < 0.02, "{stance:?} {forward}: {ratio}");
    }
}

#[test]
fn sustained_fire_blooms_a_rest_recovers_and_bursts_group_tighter_than_automatic_fire() {
    let mut gunner = Gunner::new(128, FireMode::Auto);
    let mut group = |mode, drill| mean_degrees_off(&gunner.sample(mode, drill));
    let first = group(FireMode::Auto, one_shot);
    let late = group(FireMode::Auto, |gunner| gunner.squeeze(1.5).split_off(15));
    let rested = group(FireMode::Auto, |gunner| {
        gunner.squeeze(1.5);
        gunner.hold(Buttons::NONE, 0.7);
        one_shot(gunner)
    });
    assert!(late > 6.0 * first && (rested / first - 1.0).abs() < 0.08, "{first} {late} {rested}");

    let [burst, three_automatic] =
        [FireMode::Burst, FireMode::Auto].map(|mode| group(mode, |gunner| gunner.squeeze(0.15)));
    let bursts_flat_out = group(FireMode::Burst, |gunner| gunner.hold(CLICK, 2.0));
    assert!(
        burst < 0.75 * three_automatic && bursts_flat_out < 0.3 * late,
        "{burst} {three_automatic} {bursts_flat_out}"
    );
}

#[test]
fn recoil_lifts_the_aim_and_lets_it_back() {
    let mut gunner = Gunner::new(128, FireMode::Auto);
    gunner.squeeze(1.0);
    assert!(gunner.state.weapon.kick.y.to_degrees() > 0.8);
    gunner.hold(Buttons::NONE, 2.0);
    assert_eq!(gunner.state.weapon.kick, glam::Vec2::ZERO);
}

#[test]
fn each_weapon_keeps_its_rounds_and_mode_and_none_fires_before_it_is_drawn() {
    let mut gunner = Gunner::new(128, FireMode::Burst);
    gunner.squeeze(0.5);
    gunner.slot = 1;
    assert!(gunner.hold(CLICK, 0.48).is_empty());
    assert_eq!((gunner.hold(CLICK, 1.0).len(), gunner.state.weapon.rounds), (3, 7));
    gunner.slot = 0;
    gunner.tick(Buttons::NONE);
    assert_eq!((gunner.state.weapon.rounds, gunner.state.weapon.mode), (47, FireMode::Burst));
    gunner.slot = 3;
    gunner.tick(Buttons::NONE);
    assert_eq!(gunner.state.weapon.slot, 0, "there is no fourth weapon");
}

#[test]
fn changing_weapons_ends_a_reload_and_shortens_no_wait() {
    let mut gunner = Gunner { slot: 2, ..Gunner::new(128, FireMode::Auto) };
    gunner.hold(Buttons::NONE, 0.5);
    assert!(gunner.tick(CLICK).is_some());
    for slot in [2, 0, 2] {
        gunner.slot = slot;
        gunner.tick(Buttons::RELOAD.when(gunner.state.weapon.slot == slot));
    }
    assert!(gunner.hold(CLICK, 0.7).is_empty(), "the shotgun fires every 0.75 s");
    assert_eq!((gunner.hold(CLICK, 0.1).len(), gunner.state.weapon.rounds), (1, 4));
}

#[test]
fn pellets_fill_their_cone_evenly_in_a_pattern_that_turns_from_shot_to_shot() {
    let mut gunner = Gunner { slot: 2, ..Gunner::new(128, FireMode::Auto) };
    let rounds = gunner.hold(CLICK, 4.0);
    for round in &rounds {
        let pellets: Vec<_> = round.bullets().collect();
        let off = |pellet: &Vec3| pellet.distance(round.direction).to_degrees();
        assert!(pellets.len() == 9 && pellets.iter().all(|pellet| off(pellet) < 3.2));
        assert_eq!(pellets.iter().filter(|pellet| off(pellet) < 3.2 * 0.68).count(), 4);
        assert!(off(&pellets.iter().sum::<Vec3>().normalize()) < 0.4, "it is lopsided");
    }
    let outermost = |round: &Round| round.bullets().last().unwrap() - round.direction;
    assert!(outermost(&rounds[0]).angle_between(outermost(&rounds[1])) > 0.1);
}

#[test]
fn damage_falls_evenly_with_distance_to_its_least() {
    let rules = Gunner::new(128, FireMode::Auto).rules;
    let harm = [0.0, 7.0, 15.5, 24.0, 59.0].map(|m| rules.weapon(2).damage.to(Zone::Limb, m));
    assert_eq!(harm, [10, 10, 6, 2, 2]);
}

#[test]
fn nonsense_in_a_weapons_file_is_refused_by_key_and_line() {
    let file = include_str!("../../assets/weapons.toml");
    let line_of = |text: &str| file[..file.find(text).unwrap()].lines().count() + 1;
    let heron = format!("on line {}", line_of("[[weapon]]\nname = \"Heron\""));
    for (sound, nonsense, parts) in [
        (
            "magazine = 10",
            "magazine = 0",
            [&*format!("line {}", line_of("magazine = 10")), "magazine"],
        ),
        ("model = \"heron\"", "model = \"herron\"", ["`model`", "did you mean `heron`?"]),
        ("count = 9", "count = 13", ["`pellets`", "from 1 to 12"]),
        ("from = 80", "from = 250", [&heron, "`falloff`"]),
        ("800\nmodes = [\"semi\"]", "800\nmodes = [\"burst\"]", [&heron, "[weapon.burst]"]),
    ] {
        let message =
            WeaponSpec::from_toml(&file.replace(sound, nonsense)).unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
    let nine = [file, &file[file.find("[[weapon]]").unwrap()..].repeat(2)].concat();
    assert!(WeaponSpec::from_toml(&nine).unwrap_err().to_string().contains("1 to 8"));
}

#[test]
fn a_program_that_deserializes_a_weapon_itself_gets_its_model() {
    let file: toml::Value = toml::from_str(include_str!("../../assets/weapons.toml")).unwrap();
    assert_eq!(WeaponSpec::deserialize(file["weapon"][1].clone()).unwrap().model, Make::Heron);
}
