//! `gen:SEED`: a shoot house of rooms and corridors, written out in the TOML format.
//!
//! It is laid out on a grid of one-metre cells, with whole numbers only, so a seed gives the same
//! text everywhere. Each split of the area is bridged by a corridor, and whatever stands in a room
//! has open floor all round it, so every place can be walked to from every other.

use rand::RngCore;
use rand_pcg::Pcg32;

/// The side of the house, in cells.
const SIDE: i32 = 48;
/// A part of the area is split for as long as both halves can be this wide.
const MIN_PART: i32 = 11;
const MIN_ROOM: i32 = 7;
/// Corridors beyond those that join everything up.
const LOOPS: usize = 3;

type Cell = [i32; 2];

#[derive(Clone, Copy)]
struct Area {
    corner: Cell,
    size: Cell,
}

impl Area {
    fn middle(self) -> Cell {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis] / 2)
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        let along = move |axis: usize| self.corner[axis]..self.corner[axis] + self.size[axis];
        along(1).flat_map(move |z| along(0).map(move |x| [x, z]))
    }

    /// The middle of its floor, at `height`, as TOML.
    fn at(self, height: f32) -> String {
        let [x, z] =
            [0, 1].map(|axis| (2 * self.corner[axis] + self.size[axis] - SIDE) as f32 / 2.0);
        format!("at = [{x}, {height}, {z}]")
    }

    fn solid(self, base: f32, height: f32, material: &str) -> String {
        let [width, depth] = self.size;
        format!("{}, size = [{width}, {height}, {depth}], material = '{material}'", self.at(base))
    }
}

struct House {
    dice: Pcg32,
    /// Cells that are wall, and have no box yet.
    solid: [[bool; SIDE as usize]; SIDE as usize],
    rooms: Vec<Area>,
}

impl House {
    /// From the generator's raw output, which its definition fixes.
    fn roll(&mut self, least: i32, most: i32) -> i32 {
        least + (self.dice.next_u32() % (most - least + 1) as u32) as i32
    }

    fn is_solid(&self, area: Area) -> bool {
        let solid = |[x, z]: Cell| {
            self.solid.get(z as usize).and_then(|row| row.get(x as usize)) == Some(&true)
        };
        area.cells().all(solid)
    }

    fn clear(&mut self, area: Area) {
        area.cells().for_each(|[x, z]| self.solid[z as usize][x as usize] = false);
    }

    /// Fills `area` with rooms that are all joined, and returns them.
    fn divide(&mut self, area: Area) -> Vec<Area> {
        let axis = usize::from(area.size[1] + self.roll(-3, 3) > area.size[0]);
        let Some(axis) = [axis, 1 - axis].into_iter().find(|&axis| area.size[axis] >= 2 * MIN_PART)
        else {
            return vec![self.add_room(area)];
        };
        let (mut first, mut second, cut) =
            (area, area, self.roll(MIN_PART, area.size[axis] - MIN_PART));
        first.size[axis] = cut;
        (second.corner[axis], second.size[axis]) = (area.corner[axis] + cut, area.size[axis] - cut);
        let halves = [self.divide(first), self.divide(second)];
        let pairs = halves[0].iter().flat_map(|&a| halves[1].iter().map(move |&b| (a, b)));
        let (a, b) = pairs.min_by_key(|&(a, b)| distance(a, b)).expect("each half has a room");
        self.add_corridor(a, b);
        halves.concat()
    }

    fn add_room(&mut self, part: Area) -> Area {
        let size =
            [0, 1].map(|axis| self.roll(MIN_ROOM.max(part.size[axis] - 8), part.size[axis] - 2));
        let corner =
            [0, 1].map(|axis| part.corner[axis] + self.roll(1, part.size[axis] - size[axis] - 1));
        self.clear(Area { corner, size });
        Area { corner, size }
    }

    /// Two cells wide, with one bend.
    fn add_corridor(&mut self, from: Area, to: Area) {
        let (from, to) = (from.middle(), to.middle());
        let bend = if self.roll(0, 1) == 0 { [from[0], to[1]] } else { [to[0], from[1]] };
        for end in [from, to] {
            let corner = [0, 1].map(|axis| end[axis].min(bend[axis]));
            self.clear(Area {
                corner,
                size: [0, 1].map(|axis| (end[axis] - bend[axis]).abs() + 2),
            });
        }
    }

    /// Joins a room to its second, third or fourth nearest. The nearest is mostly joined already.
    fn add_loop(&mut self) {
        let last = self.rooms.len() as i32 - 1;
        let (room, mut others) = (self.roll(0, last) as usize, self.rooms.clone());
        let room = others.swap_remove(room);
        others.sort_by_key(|&other| distance(room, other));
        let other = others[self.roll(1, 3.min(last - 1)) as usize];
        self.add_corridor(room, other);
    }

    /// The walls, as few boxes as a greedy search finds.
    fn take_walls(&mut self) -> Vec<Area> {
        let mut walls = Vec::new();
        for corner in (Area { corner: [0; 2], size: [SIDE; 2] }).cells() {
            let mut wall = Area { corner, size: [1; 2] };
            if self.is_solid(wall) {
                for axis in [0, 1] {
                    while self.is_solid(wall) {
                        wall.size[axis] += 1;
                    }
                    wall.size[axis] -= 1;
                }
                self.clear(wall);
                walls.push(wall);
            }
        }
        walls
    }

    /// A room's cells that touch neither a wall nor each other, in random order.
    fn spots(&mut self, room: Area) -> Vec<Area> {
        let inner = Area { corner: room.corner.map(|n| n + 1), size: room.size.map(|n| n - 2) };
        let apart =
            |cell: &Cell| [0, 1].iter().all(|&axis| (cell[axis] - inner.corner[axis]) % 2 == 0);
        let mut spots: Vec<_> =
            inner.cells().filter(apart).map(|corner| (self.dice.next_u32(), corner)).collect();
        spots.sort_unstable();
        spots.into_iter().map(|(_, corner)| Area { corner, size: [1; 2] }).collect()
    }
}

fn distance(a: Area, b: Area) -> i32 {
    [0, 1].iter().map(|&axis| (a.middle()[axis] - b.middle()[axis]).abs()).sum()
}

/// The yaw in which there is the most of `room` to see from `spot`, in degrees.
fn open_yaw(spot: Area, room: Area) -> i32 {
    let [west, north] = [0, 1].map(|axis| spot.corner[axis] - room.corner[axis]);
    let [east, south] = [room.size[0] - 1 - west, room.size[1] - 1 - north];
    (north, 0).max((west, 90)).max((south, 180)).max((east, -90)).1
}

/// The ground of a house that is a map by itself, and of one that stands in another map.
const PLAIN: &str = "at = [0, -1, 0], size = [600, 1, 600], material = 'sand'";
pub(super) const FOOTING: &str = "at = [0, -0.1, 0], size = [50, 0.1, 50], material = 'sand'";

pub(crate) fn generate(seed: u64) -> String {
    generate_on(seed, PLAIN)
}

pub(super) fn generate_on(seed: u64, ground: &str) -> String {
    let solid = [[true; SIDE as usize]; SIDE as usize];
    let mut house = House { dice: Pcg32::new(seed, 0), solid, rooms: Vec::new() };
    house.rooms = house.divide(Area { corner: [0; 2], size: [SIDE; 2] });
    (0..LOOPS).for_each(|_| house.add_loop());

    let mut boxes = vec![ground.to_owned()];
    let (mut spawns, mut targets) = (Vec::new(), Vec::new());
    for wall in house.take_walls() {
        boxes.extend([
            wall.solid(0.0, 1.0, "teal"),
            wall.solid(1.0, 2.0, "boards"),
            wall.solid(3.0, 0.2, "timber"),
        ]);
    }
    for room in house.rooms.clone() {
        boxes.push(room.solid(0.0, 0.02, ["concrete", "planks"][house.roll(0, 1) as usize]));
        let spots = house.spots(room);
        spawns.push(format!("{}, yaw = {}", spots[0].at(0.02), open_yaw(spots[0], room)));
        targets.push(format!(
            "kind = 'silhouette', {}, yaw = {}",
            spots[1].at(0.04),
            open_yaw(spots[1], room) - 180
        ));
        targets.push(format!("kind = 'box', {}", spots[2].at(0.95)));
        boxes.push(spots[2].solid(0.0, 0.95, "rust"));
        for spot in spots.iter().skip(3).take(spots.len() / 6) {
            boxes.push(spot.solid(0.0, [1.15, 1.15, 3.2][house.roll(0, 2) as usize], "planks"));
        }
    }
    let list = |tables: Vec<String>| {
        tables.iter().map(|table| format!("    {{ {table} }},\n")).collect::<String>()
    };
    let [spawns, targets, boxes] = [spawns, targets, boxes].map(list);
    format!(
        "version = 1\nname = 'Shoot house {seed}'\nsun = {{ yaw = 125, pitch = 48 }}\n\
         spawn = [\n{spawns}]\ntarget = [\n{targets}]\nbox = [\n{boxes}]\n{MATERIALS}"
    )
}

const MATERIALS: &str = "[materials]
sand = { color = '#d2b688', pattern = 'soil' }
concrete = { color = '#bdb6a8', pattern = 'slabs' }
planks = { color = '#b58a58', pattern = 'planks' }
boards = { color = '#ecdfc2', pattern = 'planks' }
timber = { color = '#74533a' }
teal = { color = '#3f8585' }
rust = { color = '#a2593f' }
";
