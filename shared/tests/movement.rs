//! How a body moves through the shapes that trip up other shooters.

use std::fmt::Write;

use holdover_shared::map::Map;
use holdover_shared::sim::{
    Aim, Body, Buttons, Command, PlayerState, Pose, RUN_SPEED, Rules, WeaponSpec, skeleton,
};

const FLOOR: &str = "at = [0, -1, 0], size = [400, 1, 400]";

struct Walker {
    rules: Rules,
    state: PlayerState,
}

impl Walker {
    /// At `feet`, among boxes and ramps given as the insides of their TOML tables.
    fn new(hz: u32, feet: [f32; 3], boxes: &[&str], ramps: &[&str]) -> Self {
        let mut map =
            "version = 1\nname = ''\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }]\n"
                .to_owned();
        for (kind, solids) in [("box", boxes), ("ramp", ramps)] {
            let tables: Vec<_> =
                solids.iter().map(|solid| format!("{{ {solid}, material = 'm' }}")).collect();
            writeln!(map, "{kind} = [{}]", tables.join(", ")).unwrap();
        }
        let weapons = WeaponSpec::from_toml(include_str!("../../assets/weapons.toml")).unwrap();
        let rules = Rules {
            rate: hz.try_into().unwrap(),
            map: Map::from_toml(&map).unwrap().into(),
            weapons,
        };
        Self { state: PlayerState::spawn(&rules, 0, feet.into(), Aim::default(), 0), rules }
    }

    /// The body after each tick of pushing `forward` at `yaw` degrees.
    fn go(&mut self, seconds: f32, yaw: f32, forward: i8, buttons: Buttons) -> Vec<Body> {
        let command =
            Command { forward, buttons, aim: Aim::from_degrees(yaw, 0.0), ..Command::default() };
        let ticks = (seconds * self.rules.rate.hz() as f32) as usize;
        let step = |_| {
            self.state.step(&self.rules, Some(&command));
            self.state.body
        };
        (0..ticks).map(step).collect()
    }

    fn run(&mut self, seconds: f32, yaw: f32) -> Vec<Body> {
        self.go(seconds, yaw, 127, Buttons::NONE)
    }
}

/// The speed over the ground from each tick to the next, at 128 Hz.
fn speeds(bodies: &[Body]) -> impl Iterator<Item = f32> {
    bodies.windows(2).map(|pair| (pair[1].feet - pair[0].feet).with_y(0.0).length() * 128.0)
}

fn highest(bodies: &[Body]) -> f32 {
    bodies.iter().map(|body| body.feet.y).fold(f32::MIN, f32::max)
}

#[test]
fn a_run_starts_and_stops_within_a_third_of_a_second_but_not_at_once() {
    let mut walker = Walker::new(128, [0.0; 3], &[FLOOR], &[]);
    let start = walker.run(0.33, 0.0);
    assert!(start[3].speed() < RUN_SPEED / 2.0 && (start[40].speed() - RUN_SPEED).abs() < 1e-3);
    let stop = walker.go(0.33, 0.0, 0, Buttons::NONE);
    assert!(stop[3].speed() > RUN_SPEED / 2.0 && stop[40].speed() == 0.0);
}

#[test]
fn ninety_metres_of_flush_tiles_cost_no_speed_as_boxes_or_as_thin_meshes() {
    for (base, thickness) in [(-0.5, 0.5), (0.0, 0.0)] {
        let row = |x| {
            format!(
                "at = [{x}, {base}, 0], size = [1, {thickness}, 1], repeat = {{ count = 100, step = [0, 0, -1] }}"
            )
        };
        let rows: Vec<_> = (-8..=1).map(row).collect();
        for yaw in [0.0, 3.7] {
            let mut walker = Walker::new(
                128,
                [0.5, 0.0, 0.0],
                &Vec::from_iter(rows.iter().map(String::as_str)),
                &[],
            );
            walker.run(0.3, yaw);
            let run = walker.run(15.6, yaw);
            assert!(run.iter().all(|body| body.grounded) && run[run.len() - 1].feet.z < -90.0);
            assert!(
                speeds(&run).all(|speed| (speed - RUN_SPEED).abs() < 0.01),
                "{thickness} m thick, at {yaw}°"
            );
        }
    }
}

#[test]
fn a_run_at_thirty_degrees_into_ten_adjoining_boxes_slides_smoothly_along_them() {
    let wall = "at = [-1.5, 0, 0], size = [1, 3, 2], repeat = { count = 10, step = [0, 0, -2] }";
    let mut walker = Walker::new(128, [0.0; 3], &[FLOOR, wall], &[]);
    walker.run(0.8, 30.0);
    let slide = walker.run(2.5, 30.0);
    let speeds: Vec<_> = speeds(&slide).collect();
    assert!(
        speeds[0] > RUN_SPEED * 0.85 && speeds.iter().all(|speed| (speed - speeds[0]).abs() < 0.02)
    );
    assert!(slide.iter().all(|body| (body.feet.x + 0.696).abs() < 0.003));
}

#[test]
fn pushing_into_an_acute_corner_comes_to_a_dead_stop() {
    let sides = [
        "at = [-1, 0, -5], size = [0.2, 3, 10], yaw = -14",
        "at = [1, 0, -5], size = [0.2, 3, 10], yaw = 14",
    ];
    for yaw in [0.0, 9.0, -25.0] {
        let mut walker = Walker::new(128, [0.3, 0.0, 0.0], &[FLOOR, sides[0], sides[1]], &[]);
        walker.run(4.0, yaw);
        let pushed = walker.run(1.0, yaw);
        assert!(
            pushed[0].feet.z < -6.0
                && pushed.iter().all(|body| body.feet.distance(pushed[0].feet) < 1e-4),
            "{yaw}°"
        );
    }
}

#[test]
fn under_a_low_ceiling_a_player_stays_crouched_and_stands_once_clear_of_it() {
    let mut walker =
        Walker::new(128, [0.0; 3], &[FLOOR, "at = [0, 1.4, -3], size = [4, 0.2, 3]"], &[]);
    assert!(
        walker.run(1.0, 0.0).iter().all(|body| body.feet.z > -1.21),
        "it stops a standing player"
    );
    walker.go(0.8, 0.0, 127, Buttons::CROUCH);
    assert!(walker.go(1.0, 0.0, 0, Buttons::NONE).iter().all(|body| body.crouch == 1.0));
    assert_eq!(walker.run(2.0, 0.0).last().unwrap().crouch, 0.0);
}

#[test]
fn a_ramp_of_sixty_degrees_cannot_be_walked_or_jumped_up_and_one_of_forty_can() {
    let ramp = |height| format!("at = [0, 0, -6], size = [40, {height}, 8]");
    for yaw in [0.0, 40.0] {
        let climb = |height, buttons| {
            highest(
                &Walker::new(128, [0.0; 3], &[FLOOR], &[&ramp(height)]).go(4.0, yaw, 127, buttons),
            )
        };
        assert!(climb(13.86, Buttons::NONE) < 0.01);
        assert!(climb(13.86, Buttons::JUMP) < 1.05);
        assert!(climb(6.7, Buttons::NONE) > 6.6);
    }
}

#[test]
fn stairs_are_taken_at_full_speed_on_the_ground_with_a_smooth_camera() {
    let stairs =
        "at = [0, 0, -3], size = [3, 0.2, 0.3], repeat = { count = 15, step = [0, 0.2, -0.3] }";
    let landing = "at = [0, 0, -12.35], size = [3, 3, 10]";
    let mut walker = Walker::new(128, [0.0; 3], &[FLOOR, stairs, landing], &[]);
    for (yaw, end_height) in [(0.0, 3.0), (180.0, 0.0)] {
        walker.run(0.35, yaw);
        let run = walker.run(1.7, yaw);
        assert!((run[run.len() - 1].feet.y - end_height).abs() < 0.01);
        assert!(
            run.iter().all(|body| body.grounded)
                && speeds(&run).all(|speed| speed > RUN_SPEED - 0.02)
        );
        let jolts = run.windows(2).map(|pair| (pair[1].eye().y - pair[0].eye().y).abs());
        let worst = jolts.fold(0.0, f32::max);
        assert!(worst < 0.06, "the eye jumps {worst} m, and a stair is 0.2");
    }
}

#[test]
fn a_jump_is_a_metre_high_at_any_tick_rate_and_can_be_steered_but_not_sped_up() {
    for hz in [20, 64, 256] {
        let mut walker = Walker::new(hz, [0.0; 3], &[FLOOR], &[]);
        walker.run(0.5, 0.0);
        let mut flight = walker.go(0.06, 0.0, 127, Buttons::JUMP);
        flight.extend(walker.run(0.5, 90.0));
        assert!((highest(&flight) - 1.02).abs() < 0.02, "{hz} Hz");
        assert!((-1.4..-0.5).contains(&flight[flight.len() - 1].feet.x), "{hz} Hz");
        assert!(flight.iter().all(|body| body.speed() < RUN_SPEED + 1e-3));
    }
}

#[test]
fn a_fall_at_top_speed_lands_on_a_floor_of_no_thickness() {
    for hz in [20, 128] {
        let mut walker =
            Walker::new(hz, [0.0, 500.0, 0.0], &["at = [0, 0, 0], size = [4, 0, 4]"], &[]);
        let fall = walker.go(12.0, 0.0, 0, Buttons::NONE);
        assert!(
            fall.iter().any(|body| body.velocity.y == -55.0)
                && fall.iter().all(|body| body.feet.y >= 0.0)
        );
        assert!(fall[fall.len() - 1].grounded);
    }
}

#[test]
fn a_foot_on_the_ground_stays_put_at_any_speed_in_any_direction() {
    let ways = [(127, 0), (-127, 0), (0, 127), (90, -90), (50, 0), (0, -40), (-30, 30)];
    for ((forward, right), buttons) in
        ways.into_iter().flat_map(|way| [Buttons::NONE, Buttons::CROUCH].map(|held| (way, held)))
    {
        let Walker { rules, mut state } = Walker::new(128, [0.0; 3], &[FLOOR], &[]);
        let command = Command { forward, right, buttons, ..Command::default() };
        let ankle = |_| {
            state.step(&rules, Some(&command));
            let pose = Pose::of(&state);
            let bone = skeleton::BONE_NAMES.iter().position(|&name| name == "foot.L").unwrap();
            let at = (skeleton::placement(&pose) * skeleton::bones(&pose)[bone]).translation;
            (at, at.y - pose.feet.y < 0.08001)
        };
        let ankles: Vec<_> = (0..400).map(ankle).skip(100).collect();
        let stances: Vec<_> = ankles.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).collect();
        assert!(stances.len() >= 3 && stances[1].len() >= 12, "{command:?}");
        for stance in stances {
            let slide = stance[0].0.distance(stance[stance.len() - 1].0);
            assert!(slide < 0.01, "it slides {slide} m under {command:?}");
        }
    }
}
