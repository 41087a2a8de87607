//! Tells a mapper what of a model is left out, or is taken for something else.

use super::role::{self, Role};
use super::schema::Root;
use super::{Object, lamp, material};
use crate::map::draft::Draft;

pub(super) fn add(root: &Root, objects: &[Object], draft: &mut Draft) {
    let node = |object: &Object| &root.nodes[object.node];
    let mut note = |what: &str, is_meant: &dyn Fn(&Object) -> bool, remedy: &str| {
        let all = Vec::from_iter(objects.iter().filter(|object| is_meant(object)));
        if let [first, ..] = all[..] {
            draft.warn(|| format!("{what} ({}, such as {}): {remedy}", all.len(), first.label));
        }
    };
    let has_light = |object: &Object, kind: &str| {
        lamp::light(root, node(object)).is_some_and(|own| own["type"] == kind)
    };
    // A spawn's placeholder is called no more than a spawn.
    let is_like_scenery = |object: &Object| {
        let words = role::words(node(object).name.as_deref());
        let is_plain = |word: &String| ["spawn", "point", "blue", "red"].contains(&word.as_str());
        words.starts_with(&["spawn".into()]) && !words.iter().all(is_plain)
    };
    note(
        "objects are taken for targets or spawns by their names, and lose their meshes",
        &|object| match object.role {
            _ if node(object).mesh.is_none() => false,
            Role::Target { is_meant, .. } => !is_meant,
            Role::Spawn(_) => is_like_scenery(object),
            _ => false,
        },
        "to keep one, rename it or set its `kind` to scenery",
    );
    note(
        "sun lamps are left out",
        &|object| has_light(object, "directional"),
        "to move the sun, place the model in a TOML map",
    );
    note(
        "spot lamps are taken for point lamps",
        &|object| has_light(object, "spot"),
        "a shade narrows one",
    );
    if let count @ 1.. = root.animations.len() {
        draft.warn(|| {
            format!("its animations ({count}) are left out: only a @door or a @lift moves")
        });
    }
    if let count @ 1.. =
        root.materials.iter().filter(|own| material::has_stray_texture(own)).count()
    {
        draft.warn(|| {
            format!("materials ({count}) have textures on a second UV map, and those are left out")
        });
    }
}
