//! What a bot knows of its opponents: whom it sees in its field of view with nothing between, and
//! where it last saw or heard one. Nothing else of a `View`'s other players reaches its decisions.

use glam::Vec3;

use super::danger::Danger;
use crate::protocol::Figure;
use crate::sim::{MAX_PLAYERS, PlayerId};
use crate::view::View;

/// The cosine of half its field of view of 100°.
const FIELD_COSINE: f32 = 0.643;
const SIGHT_M: f32 = 90.0;
const HEARING_M: f32 = 45.0;
/// How often it looks around, in seconds.
const GLANCE_S: f32 = 0.04;
/// The most opponents that one glance tests for a wall between, nearest first.
const ATTENTION: usize = 6;
/// For this long it keeps looking to where an opponent was, in seconds.
const WARINESS_S: f32 = 1.5;

pub(super) struct Senses {
    pub(super) danger: Danger,
    in_sight: Option<PlayerId>,
    /// Where an opponent's feet last were, and how many seconds ago.
    lead: Option<(Vec3, f32)>,
    /// Each player's life and count of shots at the last glance.
    shots: [Option<(u8, u8)>; MAX_PLAYERS],
    health: u8,
    since_glance: f32,
}

impl Default for Senses {
    fn default() -> Self {
        let (danger, shots) = (Danger::default(), [None; MAX_PLAYERS]);
        Self { danger, in_sight: None, lead: None, shots, health: 0, since_glance: 0.0 }
    }
}

impl Senses {
    /// At the start of a life. Danger is remembered.
    pub(super) fn start_afresh(&mut self) {
        *self = Self { danger: std::mem::take(&mut self.danger), ..Self::default() };
    }

    pub(super) fn sense(&mut self, view: &View, dt: f32) {
        self.since_glance += dt;
        if self.since_glance < GLANCE_S {
            return;
        }
        let elapsed = std::mem::take(&mut self.since_glance);
        self.danger.fade(elapsed);
        self.lead = self.lead.map(|(at, age)| (at, age + elapsed));
        if view.health < std::mem::replace(&mut self.health, view.health) {
            self.danger.mark(view.state.body.feet, 1.0);
        }
        let eye = view.eye.position;
        let is_opponent =
            |figure: &&Figure| figure.alive && !figure.racing && !view.is_team_mate(figure.id);
        let mut opponents = Vec::from_iter(view.others().filter(is_opponent));
        opponents.sort_by(|a, b| {
            a.pose.feet.distance_squared(eye).total_cmp(&b.pose.feet.distance_squared(eye))
        });
        self.listen(eye, &opponents);

        // It stays with the one that it has, if it can.
        opponents.sort_by_key(|figure| Some(figure.id) != self.in_sight);
        let forward = view.line_of_sight().direction;
        let ahead = opponents.into_iter().filter(|figure| {
            let (direction, distance) = (chest(figure) - eye).normalize_and_length();
            direction.dot(forward) > FIELD_COSINE && distance < SIGHT_M && !figure.shielded
        });
        let terrain = view.terrain();
        let seen = ahead.take(ATTENTION).find(|figure| terrain.is_clear(eye, chest(figure)));
        self.in_sight = seen.map(|figure| figure.id);
        if let Some(figure) = seen {
            self.lead = Some((figure.pose.feet, 0.0));
            self.danger.mark(figure.pose.feet, elapsed);
        }
    }

    /// `opponents` come nearest first.
    fn listen(&mut self, ear: Vec3, opponents: &[&Figure]) {
        for figure in opponents.iter().rev() {
            let last = self.shots[usize::from(figure.id.0)].replace((figure.life, figure.shots));
            let fired =
                last.is_some_and(|(life, shots)| life == figure.life && shots != figure.shots);
            let distance = figure.pose.feet.distance(ear);
            if fired && distance < HEARING_M {
                self.danger.mark(figure.pose.feet, 0.3);
                // A fresh lead gives way only to a nearer one, or it would turn to every shot.
                if self
                    .lead
                    .is_none_or(|(at, age)| age > WARINESS_S || distance < at.distance(ear) + 1.0)
                {
                    self.lead = Some((figure.pose.feet, 0.0));
                }
            }
        }
    }

    /// The opponent that it is looking at.
    pub(super) fn quarry<'a>(&self, view: &'a View) -> Option<&'a Figure> {
        view.scene.figure(self.in_sight?).filter(|figure| figure.alive)
    }

    /// Where an opponent was, at most `seconds` ago.
    pub(super) fn lead(&self, seconds: f32) -> Option<Vec3> {
        self.lead.filter(|&(_, age)| age <= seconds).map(|(at, _)| at)
    }

    /// Where to look for an opponent who is about to show.
    pub(super) fn expects(&self) -> Option<Vec3> {
        self.lead(WARINESS_S)
    }

    pub(super) fn forget_lead(&mut self) {
        self.lead = None;
    }
}

pub(super) fn chest(figure: &Figure) -> Vec3 {
    figure.pose.feet + Vec3::Y * (1.28 - 0.5 * figure.pose.crouch)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::map::Map;
    use crate::sim::{Pose, Rules, WeaponSpec};
    use crate::view::Scene;

    /// What a bot that looks north at a short wall makes of an opponent at `feet`.
    fn notices(feet: Vec3, fires: bool) -> (bool, bool) {
        let map = "version = 1\nmaterials.m.color = '#808080'\nspawn = [{ at = [0, 0, 0] }]\n\
                   box = [{ at = [0, 0, -8], size = [4, 3, 0.3], material = 'm' }]";
        let weapons = WeaponSpec::from_toml(include_str!("../../../assets/weapons.toml")).unwrap();
        let rules =
            Rules { rate: Default::default(), map: Map::from_toml(map).unwrap().into(), weapons };
        let figure = Figure {
            id: PlayerId(1),
            alive: true,
            pose: Pose { feet, ..Pose::default() },
            ..Figure::default()
        };
        let mut view =
            View::of(Arc::new(rules), Scene { figures: vec![figure], targets: Vec::new() });
        view.eye.position.y = 1.66;
        let mut senses = Senses::default();
        senses.sense(&view, 0.1);
        view.scene.figures[0].shots += u8::from(fires);
        senses.sense(&view, 0.1);
        assert_eq!(senses.danger.at(feet) > 0.0, senses.lead(1.0).is_some());
        (senses.quarry(&view).is_some(), senses.lead(1.0) == Some(feet))
    }

    #[test]
    fn it_sees_only_ahead_with_no_wall_between_and_hears_shots_from_nearby() {
        let [open, walled, aside, far] = [[6.0, -12.0], [0.0, -12.0], [12.0, -6.0], [0.0, 50.0]]
            .map(|[x, z]| Vec3::new(x, 0.0, z));
        assert_eq!(notices(open, false), (true, true));
        for hidden in [walled, aside] {
            assert_eq!(
                [false, true].map(|fires| notices(hidden, fires)),
                [(false, false), (false, true)]
            );
        }
        assert_eq!(notices(far, true), (false, false));
    }
}
