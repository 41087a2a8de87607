//! The soldier: that his skin lies on his hitboxes, and what he looks like.

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::{Assets, GlobalTransform, Mat4, Mesh, Mesh3d};
use bevy_rapier3d::parry::query::PointQuery;
use bevy_rapier3d::parry::shape::{Capsule, TriMesh};
use holdover_shared::protocol::Figure;
use holdover_shared::sim::{PlayerId, Pose, hitbox};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::scene::avatars::Avatars;

const OTHER: PlayerId = PlayerId(1);
/// How far the skin may lie from the hitboxes, and they from it, in metres.
const FIT_M: f32 = 0.03;

fn with_other(view: &View, pose: Pose, alive: bool) -> View {
    let mut view = view.clone();
    view.scene.figures.push(Figure { id: OTHER, alive, pose, ..Figure::default() });
    view
}

/// The other player's triangles, skinned as the graphics card does it.
fn skin(studio: &Studio) -> TriMesh {
    let world = studio.app.world();
    let avatar = world.entity(world.resource::<Avatars>()[&OTHER]);
    let (mesh, rig) = avatar.components::<(&Mesh3d, &SkinnedMesh)>();
    let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
    let unbind = world
        .resource::<Assets<SkinnedMeshInverseBindposes>>()
        .get(&rig.inverse_bindposes)
        .unwrap();
    let placed =
        |(&joint, &unbind)| world.get::<GlobalTransform>(joint).unwrap().to_matrix() * unbind;
    let joints: Vec<Mat4> = rig.joints.iter().zip(unbind.iter()).map(placed).collect();
    let [
        Some(VertexAttributeValues::Float32x3(points)),
        Some(VertexAttributeValues::Uint16x4(bones)),
        Some(VertexAttributeValues::Float32x4(weights)),
    ] = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT]
        .map(|id| mesh.attribute(id))
    else {
        panic!("the soldier has no skin")
    };
    let moved = |at: usize| {
        let by = |k: usize| {
            joints[usize::from(bones[at][k])].transform_point3(points[at].into()) * weights[at][k]
        };
        (0..4).map(by).sum()
    };
    let corners: Vec<_> = mesh.indices().unwrap().iter().map(|index| index as u32).collect();
    TriMesh::new((0..points.len()).map(moved).collect(), corners.as_chunks().0.to_vec()).unwrap()
}

#[test]
fn the_skin_and_the_hitboxes_lie_within_three_centimetres_of_each_other_in_every_stance() {
    let (mut shoot, mut dice) = (yard((0, 45), ""), Pcg32::seed_from_u64(1));
    for _ in 0..150 {
        // A third of each share is 0 and a third is 1, since players mostly are at the ends.
        let [crouch, pace, air] = [0; 3].map(|_| dice.random_range(-1.0..2.0_f32).clamp(0.0, 1.0));
        let [yaw, gait, heading] = [0; 3].map(|_| dice.random_range(0.0..6.3));
        let (feet, pitch) = (Vec3::new(2.0, 0.0, -5.0), dice.random_range(-1.55..1.55));
        let pose = Pose { feet, yaw, pitch, crouch, gait, heading, pace, air };
        shoot.studio.show(still(with_other(&shoot.view, pose, true)), Duration::from_millis(130));
        let skin = skin(&shoot.studio);
        let limbs = hitbox::limbs(&pose).map(|limb| Capsule::new(limb.from, limb.to, limb.radius));
        let outside = |at: Vec3| {
            limbs
                .iter()
                .map(|limb| limb.distance_to_local_point(at, false))
                .fold(f32::MAX, f32::min)
        };

        let overhang = skin.vertices().iter().map(|&at| outside(at)).fold(0.0, f32::max);
        assert!(overhang < FIT_M, "the skin stands {overhang} m off the hitboxes in {pose:?}");
        let surface = limbs
            .iter()
            .flat_map(|limb| limb.to_trimesh(8, 6).0.into_iter().map(move |at| (limb, at)));
        let exposed = surface
            .map(|(limb, at)| limb.project_local_point(at, false).point)
            .filter(|&at| outside(at) > -1e-4);
        let bare = exposed.map(|at| skin.distance_to_local_point(at, true)).fold(0.0, f32::max);
        assert!(bare < FIT_M, "a hitbox stands {bare} m off the skin in {pose:?}");
    }
}

#[test]
fn a_player_at_rest_breathes_and_a_dead_one_falls_to_the_ground() {
    let mut shoot = yard((0, 45), "");
    let mut after = |alive, millis| {
        for _ in 0..10 {
            let view = with_other(&shoot.view, Pose::default(), alive);
            shoot.studio.show(still(view), Duration::from_millis(millis) / 10);
        }
        skin(&shoot.studio)
    };
    let [out, drawn, falling, fallen] =
        [(true, 0), (true, 1200), (false, 450), (false, 2000)].map(|(alive, ms)| after(alive, ms));
    let breath = out
        .vertices()
        .iter()
        .zip(drawn.vertices())
        .map(|(a, b)| a.distance(*b))
        .fold(0.0, f32::max);
    assert!((0.001..0.01).contains(&breath), "{breath}");
    let [standing, falling, fallen] = [drawn, falling, fallen].map(|skin| skin.local_aabb());
    assert!(standing.maxs.y > falling.maxs.y + 0.1 && falling.maxs.y > 0.8, "{falling:?}");
    assert!(fallen.maxs.y < 0.6 && fallen.mins.y.abs() < 0.05, "{fallen:?}");
}

#[test]
fn a_player_wears_their_colour_and_without_shadows_stands_on_a_blob() {
    let mut shoot = yard((90, 20), "");
    let pose = Pose { feet: Vec3::new(-1.0, 0.0, -4.0), ..Pose::default() };
    let [blob, cast] = [false, true].map(|shadows| {
        shoot.set(|settings| settings.graphics.switch(Effect::Shadows, shadows));
        retouched(&mut shoot.studio, &shoot.view, |view| *view = with_other(view, pose, true))
    });
    assert_eq!(hue(&cast, &shoot.view, [-1.0, 1.3, -3.83]), RED);
    let darker = |offset: f32| {
        let at = pixel_of(&shoot.view, pose.feet + Vec3::new(offset, 0.0, 0.0));
        brightness(&cast, at) - brightness(&blob, at)
    };
    // The sun is low on the left, so a real shadow lies to the right alone.
    assert!(darker(-0.33) > 20.0 && darker(-0.7).abs() < 3.0 && darker(1.5) < -20.0);
}
