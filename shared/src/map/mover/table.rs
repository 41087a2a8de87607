//! A door or a lift as it is written, in a TOML table or in an object's custom properties, and how it
//! is built from that.

use glam::{Quat, Vec3};
use serde::Deserialize;
use toml::Spanned;

use super::{Mover, Trigger};
use crate::document::{DocumentError, point, refuse, some_point, some_within, within};
use crate::map::budget::Budget;
use crate::map::draft::Draft;
use crate::map::looks::{self, Paint};
use crate::map::solid::{self, BOX};
use crate::map::{Collision, Material, Piece};

/// Of a door and of a lift, in metres and in metres a second.
const USUAL_SIZES: [Vec3; 2] = [Vec3::new(2.0, 2.6, 0.2), Vec3::new(2.4, 0.2, 2.4)];
const USUAL_SPEEDS: [f32; 2] = [6.0, 3.5];
/// The longest that the way may take, in seconds.
const MAX_TRAVEL_S: f32 = 120.0;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::map) struct MoverTable {
    /// The middle of a box's base, or a model's origin.
    #[serde(deserialize_with = "point")]
    pub(in crate::map) at: Vec3,
    /// Where that point goes.
    #[serde(default, deserialize_with = "some_point")]
    pub(in crate::map) to: Option<Vec3>,
    #[serde(default, deserialize_with = "within::<_, _, -360, 360>")]
    pub(in crate::map) yaw: f32,
    #[serde(default, deserialize_with = "some_point")]
    pub(in crate::map) size: Option<Vec3>,
    pub(in crate::map) material: Option<String>,
    pub(in crate::map) model: Option<Spanned<String>>,
    #[serde(default, deserialize_with = "some_within::<_, 0, 30>")]
    pub(in crate::map) speed: Option<f32>,
    /// At least one, which is longer than any view trails by.
    #[serde(default, deserialize_with = "some_within::<_, 1, 3600>")]
    pub(in crate::map) seconds: Option<f32>,
    pub(in crate::map) opens: Option<Trigger>,
}

/// A mover whose triangles are still being added to a draft.
pub(in crate::map) struct Plan {
    /// What to call it in a message.
    object: String,
    table: MoverTable,
    is_lift: bool,
    /// Of its box. Without one it has the built-in look.
    paint: Option<Material>,
}

impl Plan {
    pub(in crate::map) fn new(
        object: String,
        table: MoverTable,
        is_lift: bool,
        paint: Option<Material>,
    ) -> Self {
        Self { object, table, is_lift, paint }
    }

    /// A refusal goes after its name.
    pub(in crate::map) fn check(&self) -> Result<(), DocumentError> {
        let table = &self.table;
        if self.is_lift && table.to.is_none() {
            refuse!("needs `to`: where it goes");
        } else if self.is_lift && table.opens.is_some() {
            refuse!("takes no `opens`: it goes when someone stands on it");
        } else if table.model.is_some() && (table.size.is_some() || table.material.is_some()) {
            refuse!("has a `model`, so it takes neither `size` nor `material`");
        } else if table.size.is_some_and(|size| size.min_element() <= 0.0) {
            refuse!("needs a `size` whose sides are above 0");
        }
        Ok(())
    }

    /// Its own and where it goes.
    pub(in crate::map) fn points(&self) -> impl Iterator<Item = Vec3> {
        [Some(self.table.at), self.table.to, self.table.size].into_iter().flatten()
    }

    /// `pieces` are those of its model, if it has one.
    pub(in crate::map) fn build(
        self,
        mut pieces: Vec<Piece>,
        draft: &mut Draft,
    ) -> Result<Mover, DocumentError> {
        let (object, table) = (&self.object, &self.table);
        if pieces.is_empty() {
            pieces = self.plain_box();
            draft.spend(Budget::Triangles, pieces.iter().map(|own| own.triangles.len()).sum())?;
        }
        let Some(collision) = Collision::new(&pieces) else {
            refuse!("{object} has nothing solid: it must stop both players and bullets");
        };
        let bounds = collision.bounds();
        // Without a `to`, a door rises by its own height.
        let travel = table.to.map_or(Vec3::Y * (bounds[1] - bounds[0]), |to| to - table.at);
        let speed = table.speed.unwrap_or(USUAL_SPEEDS[usize::from(self.is_lift)]);
        let travel_s = travel.length() / speed;
        if travel.length() < 0.01 {
            refuse!("{object} goes nowhere: `to` is the place that it moves to");
        } else if travel_s > MAX_TRAVEL_S {
            refuse!(
                "{object} is too slow: raise its `speed`, so that it takes under {MAX_TRAVEL_S} s"
            );
        }
        let usual = if self.is_lift { Trigger::Ride } else { Trigger::Approach };
        let trigger = table.opens.unwrap_or(usual);
        let wait_s = table.seconds.unwrap_or(if trigger == Trigger::Use { 3.0 } else { 1.0 });
        Ok(Mover { trigger, travel, travel_s, wait_s, pieces, collision, bounds })
    }

    fn plain_box(&self) -> Vec<Piece> {
        let MoverTable { at, yaw, size, .. } = self.table;
        let size = size.unwrap_or(USUAL_SIZES[usize::from(self.is_lift)]);
        let turn = Quat::from_rotation_y(yaw.to_radians());
        let piece = |material, boxes: &[(Vec3, Vec3)]| {
            let solids = boxes.iter().map(|&(base, size)| (at + turn * base, size));
            let triangles = solids.flat_map(|(base, size)| solid::triangles(BOX, base, turn, size));
            Piece { triangles: triangles.collect(), ..Piece::of(material) }
        };
        let body = [(Vec3::ZERO, size)];
        match &self.paint {
            Some(paint) => vec![piece(paint.clone(), &body)],
            None => vec![
                piece(Paint::Plating.material(), &body),
                piece(Paint::Safety.material(), &looks::stripes(size, self.is_lift)),
            ],
        }
    }
}
