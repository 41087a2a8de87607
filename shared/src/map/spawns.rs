//! Tells whether a player can start at a place, and guesses one in a map that names none. A server
//! finds better ones, by the navigation mesh.

use glam::Vec3;

use super::{Collision, Piece, Spawn, Stops, Triangle};

/// The corners of a standing player's box, from the feet, less the step that the feet are lifted by.
const BODY: [Vec3; 2] = [Vec3::new(-0.29, 0.41, -0.29), Vec3::new(0.29, 1.79, 0.29)];
/// The faces tried as a place to start.
const CANDIDATES: usize = 256;

/// What is wrong with a spawn at `feet`. It completes "the spawn is ...".
pub(crate) fn fault(collision: &Collision, feet: Vec3) -> Option<&'static str> {
    let middle = feet + Vec3::Y;
    let around = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y];
    let enclosed =
        around.iter().all(|&direction| collision.meets_back(middle, direction) == Some(true));
    if enclosed || collision.touches(feet + BODY[0], feet + BODY[1]) {
        return Some("inside a wall");
    }
    collision.meets_back(middle, Vec3::NEG_Y).is_none().then_some("over nothing")
}

/// A sound place on a large floor, facing the middle. Of floors about as large, the lowest is
/// taken, since the others are roofs.
pub(super) fn choose(pieces: &[Piece], collision: &Collision, [min, max]: [Vec3; 2]) -> Spawn {
    let floor = |&[a, b, c]: &Triangle| {
        let normal = (b - a).cross(c - a);
        let level = normal.y.abs() > 0.8 * normal.length();
        // Its area as a power of four. One that faces down may be a plane with a flipped normal.
        let size = -libm::floorf(libm::log2f(normal.length()) / 2.0) as i32;
        level.then_some(((normal.y < 0.0, size), (a + b + c) / 3.0))
    };
    let solid = pieces.iter().filter(|piece| piece.material.stops != Stops::Nothing);
    let mut floors: Vec<_> = solid.flat_map(|piece| &piece.triangles).filter_map(floor).collect();
    floors.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.y.total_cmp(&b.1.y)));
    let middle = min.midpoint(max);
    let mut places = floors.into_iter().take(CANDIDATES).map(|(_, place)| place);
    let at =
        places.find(|&place| fault(collision, place).is_none()).unwrap_or(middle.with_y(max.y));
    Spawn { at, yaw: super::yaw_of(middle - at) }
}
