//! Puts a mesh into the shape that its file leaves it in: by its morph weights, and by its skin.

use glam::{Affine3A, Mat4, Vec3, Vec4Swizzles};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Skin};

use super::accessor::Accessor;
use super::container::Container;
use super::{damaged, find};
use crate::document::DocumentError;

/// Each binds a vertex to four joints.
const MAX_JOINT_SETS: u32 = 4;

/// What a node does to its mesh. The default is nothing.
#[derive(Default)]
pub(super) struct Shape {
    /// The morph targets whose weight is not zero.
    pub(super) morphs: Vec<(usize, f32)>,
    /// Where each joint of its skin takes a vertex, in the model.
    pub(super) joints: Vec<Affine3A>,
}

impl Shape {
    /// The node's own, or else its mesh's.
    pub(super) fn weights<'a>(container: &'a Container, node: &'a Node) -> &'a [f32] {
        let of_mesh = || container.root.meshes.get(node.mesh?.value())?.weights.as_deref();
        node.weights.as_deref().or_else(of_mesh).unwrap_or_default()
    }

    /// `placement` tells where a node lies in the model.
    pub(super) fn of(
        container: &Container,
        weights: &[f32],
        skin: Option<&Skin>,
        placement: impl Fn(Index<Node>) -> Affine3A,
    ) -> Result<Self, DocumentError> {
        let morphs = weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0);
        let binds = skin.and_then(|skin| skin.inverse_bind_matrices);
        let binds = binds.map(|index| Accessor::open(container, index)).transpose()?;
        let joint = |(index, &node)| {
            find(&container.root.nodes, node)?;
            let bind = binds.as_ref().map_or(Ok(Mat4::IDENTITY), |binds| binds.matrix(index))?;
            Ok(placement(node) * Affine3A::from_mat4(bind))
        };
        let joints = skin.iter().flat_map(|skin| skin.joints.iter().enumerate()).map(joint);
        Ok(Self { morphs: morphs.collect(), joints: joints.collect::<Result<_, _>>()? })
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.joints.first().is_some_and(|joint| joint.matrix3.determinant() < 0.0)
    }
}

/// A shape, with what one primitive says about each vertex.
pub(super) struct Deformer<'a> {
    /// Each with its changes to positions and to normals.
    morphs: Vec<(f32, [Option<Accessor>; 2])>,
    joints: &'a [Affine3A],
    /// Which joints, and how much of each.
    bonds: Vec<[Accessor; 2]>,
}

impl<'a> Deformer<'a> {
    pub(super) fn open(
        container: &Container,
        primitive: &Primitive,
        shape: &'a Shape,
    ) -> Result<Self, DocumentError> {
        let open =
            |index: Option<Index<_>>| index.map(|at| Accessor::open(container, at)).transpose();
        let (mut morphs, mut bonds) = (Vec::new(), Vec::new());
        for &(index, weight) in &shape.morphs {
            let Some(target) = primitive.targets.as_ref().and_then(|all| all.get(index)) else {
                break;
            };
            morphs.push((weight, [open(target.positions)?, open(target.normals)?]));
        }
        for set in (0..MAX_JOINT_SETS).filter(|_| !shape.joints.is_empty()) {
            let list = |semantic| open(primitive.attributes.get(&Valid(semantic)).copied());
            let pair = list(Semantic::Joints(set))?.zip(list(Semantic::Weights(set))?);
            bonds.extend(pair.map(<[_; 2]>::from));
        }
        Ok(Self { morphs, joints: &shape.joints, bonds })
    }

    pub(super) fn position(&self, vertex: usize, position: Vec3) -> Result<Vec3, DocumentError> {
        self.skin(vertex, self.morph(vertex, position, 0)?, Affine3A::transform_point3)
    }

    pub(super) fn normal(&self, vertex: usize, normal: Vec3) -> Result<Vec3, DocumentError> {
        self.skin(vertex, self.morph(vertex, normal, 1)?, Affine3A::transform_vector3)
    }

    fn morph(&self, vertex: usize, mut value: Vec3, list: usize) -> Result<Vec3, DocumentError> {
        for (weight, changes) in &self.morphs {
            if let Some(changes) = &changes[list] {
                value += changes.vector(vertex)?.xyz() * weight;
            }
        }
        Ok(value)
    }

    /// A vertex that is bound to nothing stays where it is.
    fn skin(
        &self,
        vertex: usize,
        value: Vec3,
        transform: fn(&Affine3A, Vec3) -> Vec3,
    ) -> Result<Vec3, DocumentError> {
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for [joints, weights] in &self.bonds {
            let [joints, weights] = [joints.vector(vertex)?, weights.vector(vertex)?];
            for (joint, weight) in joints.to_array().into_iter().zip(weights.to_array()) {
                if weight > 0.0 {
                    let joint = self.joints.get(joint as usize);
                    let joint =
                        joint.ok_or_else(|| damaged("a vertex uses a joint that is not there"))?;
                    (sum, total) = (sum + transform(joint, value) * weight, total + weight);
                }
            }
        }
        Ok(if total > 0.0 { sum / total } else { value })
    }
}
