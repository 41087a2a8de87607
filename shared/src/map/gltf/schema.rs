//! The parts of a glTF file's JSON that are read, and what they take in memory.

use gltf::json::{self, Index};
use serde::Deserialize;

/// The `gltf` crate's own root refuses valid files over parts that a level does not need.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub(super) accessors: Vec<json::Accessor>,
    pub(super) buffers: Vec<json::Buffer>,
    pub(super) buffer_views: Vec<json::buffer::View>,
    pub(super) extensions_required: Vec<String>,
    pub(super) images: Vec<json::Image>,
    pub(super) materials: Vec<json::Material>,
    pub(super) meshes: Vec<json::Mesh>,
    pub(super) nodes: Vec<json::Node>,
    pub(super) samplers: Vec<json::texture::Sampler>,
    pub(super) skins: Vec<json::Skin>,
    pub(super) textures: Vec<json::Texture>,
    pub(super) animations: Vec<Animation>,
    /// Any JSON, since the first release passed over it.
    pub(super) extensions: serde_json::Value,
    scene: Option<usize>,
    scenes: Vec<Scene>,
}

#[derive(Deserialize)]
struct Scene {
    nodes: Option<Vec<Index<json::Node>>>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    channels: Vec<Channel>,
}

#[derive(Deserialize)]
struct Channel {
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    /// `KHR_animation_pointer` names none.
    node: Option<usize>,
}

impl Root {
    /// The top of the scene that the file chooses, or else of the first that has anything in it.
    pub(super) fn top_nodes(&self) -> Option<&[Index<json::Node>]> {
        let scenes = self.chosen_scene().into_iter().chain(&self.scenes);
        scenes.filter_map(|scene| scene.nodes.as_deref()).find(|nodes| !nodes.is_empty())
    }

    pub(super) fn has_scene(&self) -> bool {
        !self.scenes.is_empty()
    }

    /// Whether the first edition refuses it, or finds nothing in it.
    pub(super) fn defeats_first_edition(&self) -> bool {
        let chosen = self.chosen_scene().and_then(|scene| scene.nodes.as_deref());
        let mut channels = self.animations.iter().flat_map(|animation| &animation.channels);
        self.scenes.iter().any(|scene| scene.nodes.is_none())
            || self.top_nodes().is_some_and(|top| chosen != Some(top))
            || channels.any(|channel| channel.target.node.is_none())
    }

    fn chosen_scene(&self) -> Option<&Scene> {
        self.scenes.get(self.scene.unwrap_or(0))
    }
}

/// At most this many bytes go to an object, a list and a list's entry that have no type of their own.
const OBJECT_BYTES: usize = 900;
const LIST_BYTES: usize = 128;
const ENTRY_BYTES: usize = 64;
/// How deep the items of the root's lists lie.
const ITEM_DEPTH: usize = 2;

/// The most memory that parsing `text` takes, beyond its strings. Two braces can cost a kilobyte.
pub(super) fn parsed_bytes(text: &[u8]) -> usize {
    let (mut total, mut open, mut item_bytes, mut rest) = (0, Vec::new(), 0, text);
    while let [byte, after @ ..] = rest {
        rest = after;
        match (byte, open.len()) {
            (b'"', depth) => {
                let mut escaped = false;
                let mut ends = |byte: &u8| {
                    let ends = !escaped && *byte == b'"';
                    escaped = !escaped && *byte == b'\\';
                    ends
                };
                let length = rest.iter().position(&mut ends).unwrap_or(rest.len());
                if depth == 1 {
                    item_bytes = item_bytes_of(&rest[..length]);
                }
                rest = rest.get(length + 1..).unwrap_or_default();
            }
            (b'{' | b'[', ITEM_DEPTH) => total += item_bytes,
            (b'{', _) => total += OBJECT_BYTES,
            (b'[', _) => total += LIST_BYTES,
            // An item's own fields are counted in its size.
            (b',', depth) if depth == ITEM_DEPTH + 1 => {}
            (b',', _) if open.last() == Some(&b'{') => total += 3 * ENTRY_BYTES,
            (b',', _) => total += ENTRY_BYTES,
            (b'}' | b']', _) => drop(open.pop()),
            _ => {}
        }
        open.extend(matches!(byte, b'{' | b'[').then_some(*byte));
    }
    total
}

/// A list that grows has room for up to twice its items.
fn item_bytes_of(list: &[u8]) -> usize {
    2 * match list {
        b"nodes" => size_of::<json::Node>(),
        b"meshes" => size_of::<json::Mesh>(),
        b"accessors" => size_of::<json::Accessor>(),
        b"bufferViews" => size_of::<json::buffer::View>(),
        _ => size_of::<json::Material>(),
    }
}
