//! The weapons, their projectiles and the soldier, read from their built-in glTF files before the first frame.

use std::path::{Path, PathBuf};

use bevy::animation::{AnimationTargetId, animated_field};
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::asset::{RecursiveDependencyLoadState, handle_internal_asset_events};
use bevy::gltf::{GltfMesh, GltfNode, GltfSkin};
use bevy::math::Affine3A;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use holdover_shared::sim::skeleton::{self, BONE_COUNT, BONE_NAMES};
use holdover_shared::sim::{Pose, ProjectileModel, WeaponSpec};

/// Frames a second, as they are exported.
const CLIP_RATE: f32 = 30.0;

#[derive(Resource)]
pub(crate) struct Armoury {
    /// In the order of `sim::Design`.
    weapons: [WeaponModel; 5],
    /// In the order of `sim::ProjectileModel`. Each flies along -Z.
    projectiles: [Handle<Mesh>; 2],
}

impl Armoury {
    pub(crate) fn of(&self, spec: &WeaponSpec) -> &WeaponModel {
        &self.weapons[spec.design as usize]
    }

    pub(crate) fn projectile(&self, model: ProjectileModel) -> &Handle<Mesh> {
        &self.projectiles[model as usize]
    }
}

/// Its line of sight is the Z axis.
pub(crate) struct WeaponModel {
    pub(crate) body: Handle<Mesh>,
    pub(crate) magazine: Handle<Mesh>,
    pub(crate) firing_hand: Handle<Mesh>,
    pub(crate) support_hand: Handle<Mesh>,
    /// A launcher ejects none.
    pub(crate) case: Option<Handle<Mesh>>,
    /// All of it in few triangles, for other players' hands.
    pub(crate) far: Handle<Mesh>,
    pub(crate) muzzle: Vec3,
    pub(crate) port: Vec3,
    pub(crate) grip: Vec3,
    /// In a reload, how the magazine moves to come free, and the support hand to take hold of it.
    pub(crate) slide: Vec3,
    pub(crate) reach: Vec3,
}

/// Bound to the simulation's own bones, at rest.
#[derive(Resource)]
pub(crate) struct SoldierModel {
    pub(crate) skin: Handle<Mesh>,
    /// For each of the skin's joints, the index of its bone.
    pub(crate) joints: Vec<usize>,
    pub(crate) unbind: Handle<SkinnedMeshInverseBindposes>,
    /// Each bone's offset from wherever else it would be.
    pub(crate) idle: Clip,
    pub(crate) death: Clip,
}

pub(crate) type Bones = [Transform; BONE_COUNT];

pub(crate) struct Clip(Vec<Bones>);

impl Clip {
    pub(crate) fn seconds(&self) -> f32 {
        (self.0.len() - 1) as f32 / CLIP_RATE
    }

    /// It holds its last frame.
    pub(crate) fn at(&self, seconds: f32) -> Bones {
        let frame = seconds * CLIP_RATE;
        let [from, to] = [0, 1].map(|next| &self.0[(frame as usize + next).min(self.0.len() - 1)]);
        blend(from, to, frame.fract())
    }
}

pub(crate) fn blend(from: &Bones, to: &Bones, share: f32) -> Bones {
    std::array::from_fn(|bone| Animatable::interpolate(&from[bone], &to[bone], share))
}

pub(crate) fn transform(affine: Affine3A) -> Transform {
    Transform::from_matrix(affine.into())
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, (load_weapons, load_soldier));
}

fn load_weapons(world: &mut World) {
    let files: [(_, &[u8]); 5] = [
        ("kestrel.glb", include_bytes!("../../../assets/models/kestrel.glb")),
        ("heron.glb", include_bytes!("../../../assets/models/heron.glb")),
        ("shrike.glb", include_bytes!("../../../assets/models/shrike.glb")),
        ("condor.glb", include_bytes!("../../../assets/models/condor.glb")),
        ("puffin.glb", include_bytes!("../../../assets/models/puffin.glb")),
    ];
    let weapons = files.map(|(name, bytes)| weapon(&File::open(world, name, bytes)));
    let file = File::open(
        world,
        "projectiles.glb",
        include_bytes!("../../../assets/models/projectiles.glb"),
    );
    let projectiles = ["rocket", "grenade"].map(|name| file.mesh(name));
    world.insert_resource(Armoury { weapons, projectiles });
}

fn weapon(file: &File) -> WeaponModel {
    let [body, magazine, firing_hand, support_hand, far] =
        ["body", "magazine", "firing_hand", "support_hand", "far"].map(|name| file.mesh(name));
    let [muzzle, port, grip, slide, reach] =
        ["muzzle", "port", "grip", "magazine_slide", "magazine_reach"]
            .map(|name| file.node(name).transform.translation);
    WeaponModel {
        body,
        magazine,
        firing_hand,
        support_hand,
        case: file.gltf().named_meshes.contains_key("case").then(|| file.mesh("case")),
        far,
        muzzle,
        port,
        grip,
        slide,
        reach,
    }
}

fn load_soldier(world: &mut World) {
    let file =
        File::open(world, "soldier.glb", include_bytes!("../../../assets/models/soldier.glb"));
    let rig: &GltfSkin = file.get(&file.gltf().skins[0]);
    let bone = |joint| BONE_NAMES.iter().position(|name| *name == file.get::<GltfNode>(joint).name);
    let joints: Vec<_> =
        rig.joints.iter().map(|joint| bone(joint).expect("a known bone")).collect();
    let rest = skeleton::bones(&Pose::default());

    // From each bone of the simulation to the file's, whose axes are Blender's choice.
    let mut to_file = [Transform::IDENTITY; BONE_COUNT];
    for (&bone, &unbind) in joints.iter().zip(file.get(&rig.inverse_bind_matrices).iter()) {
        to_file[bone] = Transform::from_matrix(unbind * rest[bone]);
    }
    let death = file.clip("death", |bone, place| place * to_file[bone]);
    let idle =
        file.clip("idle", |bone, place| transform(rest[bone].inverse()) * place * to_file[bone]);

    let skin = file.mesh("soldier");
    let unbind = Vec::from_iter(joints.iter().map(|&bone| Mat4::from(rest[bone].inverse())));
    let unbind = world.add_asset(SkinnedMeshInverseBindposes::from(unbind));
    world.insert_resource(SoldierModel { skin, joints, unbind, idle, death });
}

/// A loaded file. It is our own, so whatever is missing from it is a bug.
struct File<'a> {
    world: &'a World,
    handle: Handle<Gltf>,
}

impl<'a> File<'a> {
    fn open(world: &'a mut World, name: &str, bytes: &'static [u8]) -> Self {
        world.resource::<EmbeddedAssetRegistry>().insert_asset(
            PathBuf::new(),
            Path::new(name),
            bytes,
        );
        let handle = world.load_asset(format!("embedded://{name}"));
        loop {
            handle_internal_asset_events(world);
            match world.resource::<AssetServer>().recursive_dependency_load_state(&handle) {
                RecursiveDependencyLoadState::Loaded => return Self { world, handle },
                RecursiveDependencyLoadState::Failed(error) => panic!("{name}: {error}"),
                _ => std::thread::yield_now(),
            }
        }
    }

    fn get<A: Asset>(&self, handle: &Handle<A>) -> &'a A {
        self.world.resource::<Assets<A>>().get(handle).expect("the file has loaded")
    }

    fn gltf(&self) -> &'a Gltf {
        self.get(&self.handle)
    }

    fn node(&self, name: &str) -> &'a GltfNode {
        self.get(&self.gltf().named_nodes[name])
    }

    fn mesh(&self, name: &str) -> Handle<Mesh> {
        self.get::<GltfMesh>(&self.gltf().named_meshes[name]).primitives[0].mesh.clone()
    }

    /// `convert` takes a bone's index and its place in the file.
    fn clip(&self, name: &str, convert: impl Fn(usize, Transform) -> Transform) -> Clip {
        let clip: &AnimationClip = self.get(&self.gltf().named_animations[name]);
        let mut nodes = self.gltf().nodes.iter().map(|node| self.get::<GltfNode>(node));
        let armature = nodes.find(|node| node.is_animation_root).expect("it is animated");
        let place = |bone: usize, seconds| {
            let path = [&armature.name, BONE_NAMES[bone]].map(Name::from);
            let (id, still) =
                (AnimationTargetId::from_names(path.iter()), self.node(&path[1]).transform);
            let at = clip.sample_clamped(animated_field!(Transform::translation), id, seconds);
            let turn = clip.sample_clamped(animated_field!(Transform::rotation), id, seconds);
            let place = Transform::from_translation(at.unwrap_or(still.translation));
            convert(bone, place.with_rotation(turn.unwrap_or(still.rotation)))
        };
        let frames = 0..=(clip.duration() * CLIP_RATE).round() as u16;
        Clip(
            frames
                .map(|frame| std::array::from_fn(|bone| place(bone, f32::from(frame) / CLIP_RATE)))
                .collect(),
        )
    }
}
