//! Imports glTF: walks a model's scene, and adds its meshes and its named objects to a draft.
//!
//! The `gltf` crate parses the file. Its readers and validation trust indices and offsets, and
//! panic on bad ones, so everything is looked up here. Cameras and animations are left out.

mod accessor;
mod container;
mod deform;
mod draco;
mod lamp;
mod material;
mod mesh;
mod meshopt;
mod notes;
mod role;
mod schema;

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use gltf::json::{Index, Node};

use self::container::Container;
pub(super) use self::container::MAX_TEXTURE_SIDE;
use self::deform::Shape;
pub(super) use self::role::Marks;
use self::role::Role;
use self::schema::Root;
use super::budget::Budget;
use super::bundle::Source;
use super::draft::Draft;
use super::feature::{FeatureTable, Word};
use super::mover::{MoverTable, Plan};
use super::{Lamp, Lens, Marker, Rail, Screen, Spawn, Stock, Stops, Target, yaw_of};
use crate::document::{DocumentError, refuse};

/// The deepest that objects nest.
const MAX_DEPTH: usize = 256;
/// Of those that have no mesh, before their scale, in metres.
const MIRROR_SIZE_M: Vec2 = Vec2::new(1.2, 2.0);
const MONITOR_SIZE_M: Vec2 = Vec2::new(1.6, 0.9);

pub(super) struct Model {
    container: Container,
    /// The scene, parents first. It is worked out once, however often the model is placed.
    objects: Vec<Object>,
    /// Where each node of the scene lies, if any mesh has a skin.
    joints: BTreeMap<usize, Affine3A>,
    /// The draft's piece for each kind of surface.
    pieces: BTreeMap<mesh::Surface, usize>,
}

struct Object {
    node: usize,
    /// What to call it in a message.
    label: String,
    placement: Affine3A,
    marks: Marks,
    role: Role,
    /// How many objects it is inside.
    depth: usize,
}

impl Model {
    pub(super) fn open(
        name: &str,
        source: &mut dyn Source,
        draft: &mut Draft,
    ) -> Result<Self, DocumentError> {
        let container = Container::open(name, source, draft)?;
        let objects = flatten(&container.root, draft)?;
        notes::add(&container.root, &objects, draft);
        let joints = objects.iter().filter(|_| !container.root.skins.is_empty());
        let joints = joints.map(|object| (object.node, object.placement)).collect();
        Ok(Self { container, objects, joints, pieces: BTreeMap::new() })
    }

    /// `marks` apply to all of it.
    pub(super) fn place(
        &mut self,
        whole: Affine3A,
        marks: Marks,
        draft: &mut Draft,
    ) -> Result<(), DocumentError> {
        draft.spend(Budget::Objects, self.objects.len() + 1)?;
        // The movers that the object at hand is inside, each with its depth.
        let (outermost, mut movers) = (draft.building, Vec::new());
        for object in &self.objects {
            let (placement, label) = (whole * object.placement, &object.label);
            let (at, node) =
                (placement.translation.into(), &self.container.root.nodes[object.node]);
            let yaw = yaw_of(placement.transform_vector3(Vec3::NEG_Z));
            let named = |error| DocumentError(format!("{label}: {error}"));
            if let Role::Stock(Stock::Radio) = object.role {
                draft.add_radio(label, at)?;
            }
            match (&object.role, lamp::of(&self.container.root, node)) {
                (Role::Lamp(lamp), _) => draft.add_lamp(label, Lamp { at, ..*lamp })?,
                (_, Some(lamp)) => draft.add_unmarked_lamp(Lamp { at, ..lamp }),
                _ => {}
            }
            movers.retain(|&(depth, _)| depth < object.depth);
            if let Role::Mover { is_lift, table } = &object.role {
                let table = self.placed_mover(table, node, [whole, placement]);
                let plan = Plan::new(label.clone(), table, *is_lift, None);
                match plan.check() {
                    Ok(()) => movers.push((object.depth, draft.add_mover(label, plan)?)),
                    Err(fault) => {
                        draft.spend(Budget::Movers, 1)?;
                        draft.warn(|| format!("{label} does not move: it {fault}"));
                    }
                }
            }
            draft.building = movers.last().map(|&(_, mover)| mover).or(outermost);
            match (object.role.clone(), node.mesh) {
                (Role::Spawn(team), _) => {
                    draft.add_spawn(label.clone(), Spawn { at, yaw }, team)?
                }
                (Role::Marker(name), _) => draft.add_marker(label, Marker { name, at, yaw })?,
                (Role::Feature(word, mut table), _) => {
                    let visible = marks.and(object.marks).visible;
                    table.visible = Some(visible).filter(|_| word.keys().contains(&"visible"));
                    table.to = table.to.map(|to| whole.transform_point3(to));
                    match self.placed(word, *table, node, placement).map_err(named)?.read_as(word) {
                        Ok(feature) => draft.add_feature(label, feature)?,
                        Err(fault) => {
                            // It counts all the same, since measuring its mesh took work.
                            draft.spend(Budget::Features, 1)?;
                            draft.warn(|| format!("{label} is left out: it {fault}"));
                        }
                    }
                }
                (Role::Target { kind, rail_m, speed, .. }, _) => {
                    let to = at + placement.transform_vector3(Vec3::X).normalize_or_zero() * rail_m;
                    let rail = (rail_m != 0.0).then_some(Rail { to, speed });
                    draft.add_target(
                        label,
                        Target { kind, at, yaw, rail, duty: super::Duty::Free },
                    )?;
                }
                (Role::Mirror, _) => {
                    let glass = self.screen(node, placement, MIRROR_SIZE_M).map_err(named)?;
                    draft.add_mirror(label, glass)?;
                }
                (Role::Monitor, _) => {
                    let screen = self.screen(node, placement, MONITOR_SIZE_M).map_err(named)?;
                    draft.add_monitor(label, screen, self.camera(node, placement))?;
                }
                (Role::Stock(stock), None) if node.children.iter().all(Vec::is_empty) => {
                    draft.add_stock(stock, placement);
                }
                (
                    Role::Scenery | Role::Stock(_) | Role::Lamp(_) | Role::Mover { .. },
                    Some(mesh),
                ) => {
                    let shape = self.shape(node, draft).map_err(named)?;
                    // A skin's joints place it, and its own node does not.
                    let placement = if shape.joints.is_empty() { placement } else { whole };
                    for instance in instances(&self.container, node, draft).map_err(named)? {
                        let (placement, marks) = (placement * instance, marks.and(object.marks));
                        let copy = mesh::Copy { mesh, placement, marks, shape: &shape, label };
                        copy.add(&self.container, &mut self.pieces, draft)?;
                    }
                }
                (Role::Scenery | Role::Stock(_) | Role::Lamp(_) | Role::Mover { .. }, None) => {}
            }
        }
        draft.building = outermost;
        Ok(())
    }

    fn shape(&self, node: &Node, draft: &mut Draft) -> Result<Shape, DocumentError> {
        let weights = Shape::weights(&self.container, node);
        draft.spend(Budget::Morphs, weights.len())?;
        let plain = node.skin.is_none() && weights.iter().all(|&weight| weight == 0.0);
        if plain || !draft.takes_second_edition() {
            return Ok(Shape::default());
        }
        let skin = node.skin.map(|skin| find(&self.container.root.skins, skin)).transpose()?;
        draft.spend(Budget::Morphs, skin.map_or(0, |skin| skin.joints.len()))?;
        let placement =
            |joint: Index<Node>| self.joints.get(&joint.value()).copied().unwrap_or_default();
        Shape::of(&self.container, weights, skin, placement)
    }

    /// The broad face of the node's mesh, or else one of the `usual` size on its origin.
    fn screen(
        &self,
        node: &Node,
        placement: Affine3A,
        usual: Vec2,
    ) -> Result<Screen, DocumentError> {
        let bounds = node.mesh.map(|mesh| mesh::bounds(&self.container, mesh)).transpose()?;
        Ok(bounds.map_or(Screen::standing(placement, usual), |b| Screen::on_box(placement, b)))
    }

    /// A feature's box is the one around its mesh, or else stands on its origin.
    fn placed(
        &self,
        word: Word,
        mut table: FeatureTable,
        node: &Node,
        placement: Affine3A,
    ) -> Result<FeatureTable, DocumentError> {
        table.at = placement.translation.into();
        if word.keys().contains(&"to") {
            table.to =
                table.to.or(self.child("to", node, placement).map(|to| to.translation.into()));
        }
        if word.keys().contains(&"size") {
            let mesh = node.mesh.filter(|_| table.size.is_none());
            let bounds = mesh.map(|mesh| mesh::bounds(&self.container, mesh)).transpose()?;
            let size = table.size.unwrap_or(word.usual_size());
            let (middle, size) = bounds.map_or((Vec3::Y * size.y / 2.0, size), |[min, max]| {
                (min.midpoint(max), max - min)
            });
            let size = placement.matrix3.abs() * size;
            (table.at, table.size) =
                (placement.transform_point3(middle) - Vec3::Y * size.y / 2.0, Some(size));
        }
        Ok(table)
    }

    /// `whole` places the model, and `placement` the node. Without a mesh, its box turns and grows with it.
    fn placed_mover(
        &self,
        table: &MoverTable,
        node: &Node,
        [whole, placement]: [Affine3A; 2],
    ) -> MoverTable {
        let child = self.child("to", node, placement).map(|to| to.translation.into());
        let scale =
            Vec3::from_array(Vec3::AXES.map(|axis| placement.transform_vector3(axis).length()));
        MoverTable {
            at: placement.translation.into(),
            to: table.to.map(|to| whole.transform_point3(to)).or(child),
            yaw: yaw_of(placement.transform_vector3(Vec3::NEG_Z)),
            size: table.size.map(|size| size * scale),
            ..table.clone()
        }
    }

    fn camera(&self, node: &Node, placement: Affine3A) -> Option<Lens> {
        let place = self.child("camera", node, placement)?;
        Some(Lens::towards(place.translation.into(), place.transform_vector3(Vec3::NEG_Z)))
    }

    /// Where the node's child lies whose name starts with `word`.
    fn child(&self, word: &str, node: &Node, placement: Affine3A) -> Option<Affine3A> {
        let nodes = &self.container.root.nodes;
        let mut children = node.children.iter().flatten().flat_map(|&child| find(nodes, child));
        let is_meant =
            |child: &&Node| role::words(child.name.as_deref()).starts_with(&[word.into()]);
        Some(placement * placement_of(children.find(is_meant)?))
    }
}

/// An item of one of the file's lists.
fn find<T>(list: &[T], index: Index<T>) -> Result<&T, DocumentError> {
    list.get(index.value()).ok_or_else(|| damaged("it refers to something that is not in it"))
}

fn damaged(fault: impl std::fmt::Display) -> DocumentError {
    DocumentError(format!("the glTF data is damaged ({fault:.200}): export it again"))
}

fn flatten(root: &Root, draft: &mut Draft) -> Result<Vec<Object>, DocumentError> {
    let Some(top) = root.top_nodes().or(root.has_scene().then_some(&[])) else {
        refuse!("it has no scene: export one with at least a floor in it");
    };
    let of_meshes = Vec::from_iter(root.meshes.iter().map(role::of_mesh));
    let top = top.iter().rev().map(|&node| (node, Affine3A::IDENTITY, Marks::default(), 0));
    let (mut waiting, mut objects) = (Vec::from_iter(top), Vec::new());
    let mut visited = vec![false; root.nodes.len()];
    while let Some((index, parent, inherited, depth)) = waiting.pop() {
        let node = find(&root.nodes, index)?;
        let label = node.name.as_ref().map_or(format!("object {index}"), |name| {
            format!("object {:?}", crate::text::clean(name, 64))
        });
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(damaged(format!("{label} is in the scene twice, or inside itself")));
        }
        if depth == MAX_DEPTH {
            refuse!("{label} is nested too deeply: the limit is {MAX_DEPTH} levels");
        }
        let of_mesh = node.mesh.and_then(|mesh| of_meshes.get(mesh.value()));
        let of_mesh = of_mesh.filter(|own| !own.is_empty() && draft.takes_second_edition());
        let warn = |fault| draft.warn(|| format!("{label}: {fault}"));
        let (inherited_table, lamp) = (of_mesh.cloned().unwrap_or_default(), lamp::of(root, node));
        let (mut role, mut marks) = role::of(node, inherited_table, lamp, warn);
        // The first edition knows no features or movers. It draws a marker's mesh, and collides with it.
        let is_new = matches!(
            (&role, node.mesh),
            (Role::Feature(..) | Role::Mover { .. }, _) | (Role::Marker(_), Some(_))
        );
        if is_new && !draft.takes_second_edition() {
            role = Role::Scenery;
        }
        if is_hidden(node) && std::mem::take(&mut marks.visible) && marks.stops != Stops::Nothing {
            draft.warn(|| {
                format!(
                    "{label} is hidden but solid: add `nocollide` to its name, unless that is meant"
                )
            });
        }
        let (placement, marks) = (parent * placement_of(node), inherited.and(marks));
        let children = node.children.iter().flatten().rev();
        waiting.extend(children.map(|&child| (child, placement, marks, depth + 1)));
        objects.push(Object { node: index.value(), label, placement, marks, role, depth });
    }
    Ok(objects)
}

fn is_hidden(node: &Node) -> bool {
    let extension = node.extensions.as_ref().and_then(|all| all.others.get("KHR_node_visibility"));
    extension.is_some_and(|extension| extension["visible"] == false)
}

fn placement_of(node: &Node) -> Affine3A {
    let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0));
    let [scale, at] =
        [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or([0.0; 3])].map(Vec3::from);
    node.matrix.map_or(compose(scale, rotation, at), |matrix| {
        Affine3A::from_mat4(Mat4::from_cols_array(&matrix))
    })
}

fn compose(scale: Vec3, rotation: Quat, at: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(scale, super::turns::unit(rotation), at)
}

/// Where a node's mesh stands: once, or at each place that `EXT_mesh_gpu_instancing` lists.
fn instances(
    container: &Container,
    node: &Node,
    draft: &mut Draft,
) -> Result<Vec<Affine3A>, DocumentError> {
    let extension =
        node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let list = |name: &str| {
        let index = extension?["attributes"][name].as_u64()?;
        Some(accessor::Accessor::open(container, Index::new(index as u32)))
    };
    let [scale, rotation, at] =
        ["SCALE", "ROTATION", "TRANSLATION"].map(|name| list(name).transpose());
    let lists = [(scale?, glam::Vec4::ONE), (rotation?, glam::Vec4::W), (at?, glam::Vec4::ZERO)];
    let count = lists.iter().flat_map(|(list, _)| list).map(|list| list.count).min().unwrap_or(1);
    draft.spend(Budget::Objects, count.saturating_sub(1))?;
    let instance = |index| {
        let [scale, rotation, at] = lists
            .each_ref()
            .map(|(list, usual)| list.as_ref().map_or(Ok(*usual), |list| list.vector(index)));
        Ok(compose(scale?.xyz(), Quat::from_vec4(rotation?), at?.xyz()))
    };
    (0..count).map(instance).collect()
}
