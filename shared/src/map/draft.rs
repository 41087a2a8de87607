//! A map while it is being read. Every source adds to one, and its limits hold for all together.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::budget::{Budget, Spent};
use super::mover::Plan;
use super::{
    Collision, Drill, Edition, Effect, Feature, Lamp, Lens, Life, Light, MODE_NAMES, Map, Marker,
    Material, ModeName, Movement, Mover, Piece, Screen, Shows, Spawn, Stock, Sun, Target, Team,
    Viewpoint, looks, spawns,
};
use crate::document::{DocumentError, MAX_COORDINATE_M, refuse};
use crate::text::{self, MAX_LINE_CHARS};

const MAX_WARNINGS: usize = 100;
/// A level that is narrower than this, or wider, was probably made in other units. In metres.
const MIN_LIKELY_SIZE_M: f32 = 2.0;
const MAX_LIKELY_SIZE_M: f32 = 1000.0;
/// Of a mirror or a monitor, in metres.
const SCREEN_SIDE_M: std::ops::RangeInclusive<f32> = 0.05..=100.0;
const UNITS: &str = "are its units metres?";

#[derive(Default)]
pub(super) struct Draft {
    pub(super) read_by: Edition,
    /// The earliest that would do so far.
    edition: Edition,
    pub(super) name: String,
    /// An index into [`MODE_NAMES`].
    pub(super) mode: usize,
    pub(super) movement: Movement,
    pub(super) life: Life,
    pub(super) sun: Sun,
    pub(super) light: Light,
    /// Those of glTF's own that no name or property marks. They shine only in a level that is baked anyway.
    unmarked_lamps: Vec<Lamp>,
    pub(super) drills: Vec<Drill>,
    pub(super) viewpoints: BTreeMap<String, Viewpoint>,
    pub(super) pieces: Vec<Piece>,
    /// The mover that new pieces are part of, and the one that each piece is part of.
    pub(super) building: Option<usize>,
    owners: Vec<Option<usize>>,
    movers: Vec<Plan>,
    /// Each with what to call it in a warning.
    spawns: Vec<(String, Spawn)>,
    spawn_teams: Vec<Option<Team>>,
    markers: Vec<Marker>,
    features: Vec<Feature>,
    targets: Vec<Target>,
    screens: Vec<Screen>,
    /// Those whose camera has yet to be chosen.
    blind_monitors: Vec<Screen>,
    radio_bases: Vec<Vec3>,
    /// The built-in models that have yet to be placed.
    pub(super) stock: BTreeMap<Stock, Vec<Affine3A>>,
    warnings: Vec<String>,
    pub(super) spent: Spent,
    /// The object that reaches farthest from the origin, and how far.
    farthest: (f32, String),
}

impl Draft {
    /// Call it where the second edition reads a file differently. Returns whether to read it so.
    pub(super) fn takes_second_edition(&mut self) -> bool {
        self.edition = self.read_by.min(Edition::Second);
        self.edition == Edition::Second
    }

    pub(super) fn spend(&mut self, budget: Budget, amount: usize) -> Result<(), DocumentError> {
        self.spent.add(budget, amount)
    }

    /// Returns the new piece's index.
    pub(super) fn add_piece(&mut self, material: Material) -> Result<usize, DocumentError> {
        self.spend(Budget::Materials, 1)?;
        self.pieces.push(Piece::of(material));
        self.owners.push(self.building);
        Ok(self.pieces.len() - 1)
    }

    /// Checks the triangles that `object` has just added to a piece, from the index `first` on.
    pub(super) fn vet(
        &mut self,
        piece: usize,
        first: usize,
        object: impl Fn() -> String,
    ) -> Result<(), DocumentError> {
        let corners = self.pieces[piece].triangles[first..].as_flattened();
        let reach = corners
            .iter()
            .try_fold(0.0, |reach, &corner| Ok(reach_of(corner, &object)?.max(reach)))?;
        if reach >= self.farthest.0 {
            self.farthest = (reach, object());
        }
        Ok(())
    }

    pub(super) fn add_spawn(
        &mut self,
        object: String,
        spawn: Spawn,
        team: Option<Team>,
    ) -> Result<(), DocumentError> {
        self.spend(Budget::Spawns, 1)?;
        reach_of(spawn.at, || object.clone())?;
        self.spawns.push((object, spawn));
        self.spawn_teams.push(team);
        Ok(())
    }

    pub(super) fn add_marker(&mut self, object: &str, marker: Marker) -> Result<(), DocumentError> {
        self.spend(Budget::Markers, 1)?;
        reach_of(marker.at, || object.to_owned())?;
        let name = text::clean(&marker.name, MAX_LINE_CHARS).to_lowercase();
        self.markers.push(Marker { name, ..marker });
        Ok(())
    }

    pub(super) fn has_spawns(&self) -> bool {
        !self.spawns.is_empty()
    }

    pub(super) fn add_lamp(&mut self, object: &str, lamp: Lamp) -> Result<(), DocumentError> {
        self.spend(Budget::Lamps, 1)?;
        reach_of(lamp.at, || object.to_owned())?;
        self.light.lamps.push(lamp);
        self.light.is_baked = true;
        Ok(())
    }

    /// It never makes a map fail, since the first release passed over it.
    pub(super) fn add_unmarked_lamp(&mut self, lamp: Lamp) {
        if self.unmarked_lamps.len() < Budget::Lamps.limit().0
            && reach_of(lamp.at, String::new).is_ok()
        {
            self.unmarked_lamps.push(lamp);
        }
    }

    pub(super) fn add_feature(
        &mut self,
        object: &str,
        feature: Feature,
    ) -> Result<(), DocumentError> {
        self.spend(Budget::Features, 1)?;
        let to = match feature.effect {
            Effect::Pad(to) | Effect::Teleporter(to) => to,
            _ => feature.at,
        };
        for point in [feature.at, feature.size, to] {
            reach_of(point, || object.to_owned())?;
        }
        self.features.push(feature);
        Ok(())
    }

    /// Returns its index, for [`Draft::building`].
    pub(super) fn add_mover(&mut self, object: &str, plan: Plan) -> Result<usize, DocumentError> {
        self.spend(Budget::Movers, 1)?;
        self.spend(Budget::Targets, 1)?;
        plan.points().try_for_each(|point| reach_of(point, || object.to_owned()).map(drop))?;
        self.movers.push(plan);
        Ok(self.movers.len() - 1)
    }

    /// Returns its index.
    pub(super) fn add_target(&mut self, object: &str, target: Target) -> Result<u8, DocumentError> {
        self.spend(Budget::Targets, 1)?;
        for point in [target.at].into_iter().chain(target.rail.map(|rail| rail.to)) {
            reach_of(point, || object.to_owned())?;
        }
        self.targets.push(target);
        Ok(self.targets.len() as u8 - 1)
    }

    pub(super) fn add_drill(&mut self, drill: Drill) -> Result<(), DocumentError> {
        self.spend(Budget::Drills, 1)?;
        reach_of(drill.start.at, || "its start".to_owned())?;
        self.drills.push(drill);
        Ok(())
    }

    pub(super) fn add_mirror(&mut self, object: &str, glass: Screen) -> Result<(), DocumentError> {
        self.vet_screen(object, &glass)?;
        self.screens.push(glass);
        Ok(())
    }

    pub(super) fn add_monitor(
        &mut self,
        object: &str,
        screen: Screen,
        camera: Option<Lens>,
    ) -> Result<(), DocumentError> {
        self.vet_screen(object, &screen)?;
        let Some(lens) = camera else {
            self.blind_monitors.push(screen);
            return Ok(());
        };
        reach_of(lens.at, || format!("the camera of {object}"))?;
        self.screens.push(Screen { shows: Shows::Camera(lens), ..screen });
        Ok(())
    }

    fn vet_screen(&mut self, object: &str, screen: &Screen) -> Result<(), DocumentError> {
        self.spend(Budget::Screens, 1)?;
        let sound = screen.size.to_array().iter().all(|side| SCREEN_SIDE_M.contains(side));
        if !sound || !screen.rotation.is_finite() {
            refuse!(
                "{object} must be from {} to {} m wide and high",
                SCREEN_SIDE_M.start(),
                SCREEN_SIDE_M.end()
            );
        }
        reach_of(screen.centre, || object.to_owned()).map(drop)
    }

    pub(super) fn add_radio(&mut self, object: &str, base: Vec3) -> Result<(), DocumentError> {
        self.spend(Budget::Radios, 1)?;
        reach_of(base, || object.to_owned())?;
        self.radio_bases.push(base);
        Ok(())
    }

    pub(super) fn add_stock(&mut self, stock: Stock, placement: Affine3A) {
        self.stock.entry(stock).or_default().push(placement);
    }

    pub(super) fn warn(&mut self, warning: impl FnOnce() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            let warning = text::clean(&warning(), 2 * MAX_LINE_CHARS);
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// Takes their pieces out of the level's.
    fn build_movers(&mut self) -> Result<Vec<Mover>, DocumentError> {
        let mut parts = Vec::from_iter(self.movers.iter().map(|_| Vec::new()));
        for (piece, &owner) in std::mem::take(&mut self.pieces).into_iter().zip(&self.owners) {
            let own = owner.map_or(&mut self.pieces, |mover| &mut parts[mover]);
            own.extend(Some(piece).filter(|piece| !piece.triangles.is_empty()));
        }
        let plans = std::mem::take(&mut self.movers).into_iter();
        plans.zip(parts).map(|(plan, pieces)| plan.build(pieces, self)).collect()
    }

    pub(super) fn finish(mut self) -> Result<Map, DocumentError> {
        let features = std::mem::take(&mut self.features);
        looks::draw(&features, &mut self)?;
        let movers = self.build_movers()?;
        let Some(collision) = Collision::new(&self.pieces) else {
            refuse!("nothing to stand on: the map needs a solid floor");
        };
        let corners = self.pieces.iter().flat_map(|piece| piece.triangles.as_flattened());
        let bounds =
            corners.fold([Vec3::MAX, Vec3::MIN], |[min, max], &c| [min.min(c), max.max(c)]);
        let size = (bounds[1] - bounds[0]).max_element();
        if !(MIN_LIKELY_SIZE_M..=MAX_LIKELY_SIZE_M).contains(&size) {
            let object = std::mem::take(&mut self.farthest.1);
            self.warn(|| {
                format!("the level is {size} m across, and {object} reaches farthest: {UNITS}")
            });
        }

        let unmarked = std::mem::take(&mut self.unmarked_lamps);
        if self.light.is_baked {
            self.light.lamps.extend(unmarked.iter().take(self.spent.left(Budget::Lamps)));
        } else if !unmarked.is_empty() {
            self.warn(|| format!("its lamps ({}) are left out: start the name of any one with @lamp, and all shine", unmarked.len()));
        }

        let mut spawns = Vec::new();
        for (object, spawn) in std::mem::take(&mut self.spawns) {
            if let Some(fault) = spawns::fault(&collision, spawn.at) {
                self.warn(|| format!("{object} at {:.2} is {fault}", spawn.at));
            }
            spawns.push(spawn);
        }
        for Drill { name, start, .. } in self.drills.clone() {
            if let Some(fault) = spawns::fault(&collision, start.at) {
                self.warn(|| format!("the start of the drill {name:?} is {fault}"));
            }
        }
        for feature in &features {
            let (what, feet) = match feature.effect {
                Effect::Flag(_) | Effect::Pickup(_) => ("the", feature.at),
                Effect::Teleporter(to) => ("`to` of the", to),
                Effect::Ladder | Effect::Hurt(_) | Effect::Pad(_) => continue,
            };
            if let Some(fault) = spawns::fault(&collision, feet) {
                self.warn(|| format!("{what} {} at {:.2} is {fault}", feature.word(), feature.at));
            }
        }
        let has_flag = |team| {
            features.iter().any(|own| matches!(own.effect, Effect::Flag(own) if own == team))
        };
        if has_flag(Team::Blue) != has_flag(Team::Red) {
            self.warn(|| "only one team has a flag, so the other's stands on a spawn".into());
        }
        let spawns_are_guessed = spawns.is_empty();
        if spawns_are_guessed {
            self.warn(|| "there is no spawn, so players start all over the largest floor: to choose where, add an object named spawn, or a [[spawn]]".into());
            spawns.push(spawns::choose(&self.pieces, &collision, bounds));
            self.spawn_teams.push(None);
        }
        let Self {
            name,
            mode,
            sun,
            viewpoints,
            pieces,
            targets,
            drills,
            mut screens,
            radio_bases,
            warnings,
            edition,
            ..
        } = self;
        for screen in self.blind_monitors {
            let shows = Shows::Camera(Lens::chosen_for(&screen, &targets));
            screens.push(Screen { shows, ..screen });
        }
        let name = text::clean(&name, MAX_LINE_CHARS);
        Ok(Map {
            name,
            mode: [ModeName::Range, ModeName::Deathmatch]
                .get(mode)
                .copied()
                .unwrap_or(ModeName::TeamDeathmatch),
            mode_name: MODE_NAMES[mode],
            movement: self.movement,
            life: self.life,
            features,
            movers,
            sun,
            light: self.light,
            pieces,
            bounds,
            spawns,
            spawns_are_guessed,
            spawn_teams: self.spawn_teams,
            markers: self.markers,
            targets,
            drills,
            screens,
            radio_bases,
            viewpoints,
            collision,
            warnings,
            edition,
        })
    }
}

fn reach_of(point: Vec3, object: impl Fn() -> String) -> Result<f32, DocumentError> {
    if !point.is_finite() {
        refuse!("{} has a position that is not a number", object());
    }
    let reach = point.abs().max_element();
    if reach > MAX_COORDINATE_M {
        refuse!(
            "{} reaches {reach} m from the origin, and the limit is {MAX_COORDINATE_M} m: {UNITS}",
            object()
        );
    }
    Ok(reach)
}
