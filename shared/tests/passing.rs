//! Whatever a person of a player's size gets through, a player does, at any angle.

#[path = "support/yard.rs"]
mod yard;

use glam::{Quat, Vec3};
use holdover_shared::protocol::Capabilities;
use holdover_shared::sim::{Aim, Command, PlayerId, Wake};
use yard::{RATES, Walker, rules};

const YAWS: [f32; 6] = [0.0, 10.0, 22.5, 45.0, 67.0, 135.0];

/// Boxes, each a base and a size, on a stage that is turned about the origin.
struct Passage {
    yaw: f32,
    boxes: Vec<([f32; 3], [f32; 3])>,
}

impl Passage {
    /// A wall across the way, with a gap in it.
    fn door(yaw: f32, width: f32) -> Self {
        let jamb = |side: f32| ([side * (width / 2.0 + 4.0), 0.0, -2.0], [8.0, 3.0, 0.2]);
        Self { yaw, boxes: vec![jamb(-1.0), jamb(1.0)] }
    }

    /// Six stairs, with a ceiling that far over each tread.
    fn stairs(yaw: f32, headroom: f32) -> Self {
        let stair = |index: u8| {
            let (top, z) = (0.18 * f32::from(index + 1), -2.0 - 0.28 * f32::from(index));
            [([0.0, 0.0, z], [8.0, top, 0.28]), ([0.0, top + headroom, z], [8.0, 3.0, 0.28])]
        };
        Self { yaw, boxes: (0..6).flat_map(stair).collect() }
    }

    fn walker(&self, hz: u32) -> Walker {
        let table = |&(at, size): &([f32; 3], [f32; 3])| {
            let at = (self.turn() * Vec3::from(at)).to_array();
            format!("{}yaw = {}\n", yard::solid(at, size), self.yaw)
        };
        let level = String::from_iter(self.boxes.iter().map(table));
        Walker::new(rules(&level, None, hz).unwrap(), [0.0, 0.01, 0.0])
    }

    fn lets_through(&self, mut walker: Walker) -> bool {
        let aim = Aim::from_degrees(self.yaw, 0.0);
        walker.go(3.0, Command { forward: 127, aim, ..Command::default() });
        (self.turn().inverse() * walker.state.body.feet).z < -5.0
    }

    fn turn(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
    }
}

#[test]
fn a_door_lets_through_whoever_is_narrower_than_it_however_it_is_turned() {
    for (yaw, hz) in YAWS.into_iter().flat_map(|yaw| RATES.map(|hz| (yaw, hz))) {
        for (width, is_wide_enough) in [(0.8, true), (0.64, true), (0.56, false)] {
            let door = Passage::door(yaw, width);
            assert_eq!(door.lets_through(door.walker(hz)), is_wide_enough, "{width} {yaw}° {hz}");
        }
    }
}

#[test]
fn a_low_doorway_with_a_sill_is_walked_through() {
    for (yaw, sill) in YAWS.into_iter().flat_map(|yaw| [0.01, 0.1, 0.35].map(|sill| (yaw, sill))) {
        let mut door = Passage::door(yaw, 0.9);
        door.boxes.push(([0.0, 0.0, -2.0], [1.0, sill, 0.2]));
        door.boxes.push(([0.0, sill + 1.84, -2.0], [1.0, 1.0, 0.2]));
        assert!(door.lets_through(door.walker(128)), "{sill} {yaw}°");
    }
}

#[test]
fn stairs_are_climbed_by_whoever_stands_upright_on_each_tread() {
    for (yaw, hz) in YAWS.into_iter().flat_map(|yaw| RATES.map(|hz| (yaw, hz))) {
        for (headroom, is_high_enough) in [(2.2, true), (2.0, true), (1.5, false)] {
            let stairs = Passage::stairs(yaw, headroom);
            let is_climbed = stairs.lets_through(stairs.walker(hz));
            assert_eq!(is_climbed, is_high_enough, "{headroom} {yaw}° {hz}");
        }
    }
}

#[test]
fn a_player_of_the_first_release_keeps_the_square_body_that_their_game_predicts() {
    let door = Passage::door(45.0, 0.8);
    let mut walker = door.walker(128);
    walker.wake = Wake::shared(PlayerId(0), Capabilities::default());
    assert!(!door.lets_through(walker));
}
