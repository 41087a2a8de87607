//! A map's files as one run of bytes, named by its hash: what is sent, verified and cached.

use std::collections::BTreeMap;
use std::fmt;

use bytes::{Buf, BufMut, Bytes};
use serde::{Deserialize, Serialize};

use super::{Edition, Map};
use crate::document::{DocumentError, refuse};

/// The most that a map's files come to together.
pub(crate) const MAX_BUNDLE_BYTES: usize = 256 << 20;
/// The most files in a map.
pub(crate) const MAX_FILES: usize = 4096;

/// Where a map's files come from.
pub(crate) trait Source {
    /// `name` is a plain path inside the map's folder, with `/` between its parts.
    fn read(&mut self, name: &str) -> Result<Option<Bytes>, DocumentError>;
}

impl Source for BTreeMap<String, Bytes> {
    fn read(&mut self, name: &str) -> Result<Option<Bytes>, DocumentError> {
        Ok(self.get(name).cloned())
    }
}

/// The name of the file that the file `from` means by `path`, if that is inside the map's folder.
pub(super) fn resolve(from: &str, path: &str) -> Result<String, DocumentError> {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    let mut inside = !path.starts_with(['/', '\\']) && !path.contains([':', '\0']);
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => inside &= parts.pop().is_some(),
            _ => parts.push(part),
        }
    }
    if !inside {
        refuse!(
            "{path:.200?} is outside the map's folder: move the file into it, and refer to it there"
        );
    }
    Ok(parts.join("/"))
}

/// The SHA-256 of a bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapId(pub [u8; 32]);

impl fmt::Display for MapId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// Names and contents in turn, each after its length as four bytes. The first file is the map.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub id: MapId,
    pub bytes: Bytes,
}

impl Bundle {
    pub fn pack<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut bytes = Vec::new();
        for field in files.into_iter().flat_map(|(name, contents)| [name.as_bytes(), contents]) {
            bytes.put_u32_le(field.len() as u32);
            bytes.put_slice(field);
        }
        Self::from(Bytes::from(bytes))
    }

    pub fn build(&self) -> Result<Map, DocumentError> {
        self.build_by(Edition::NEWEST)
    }

    pub(crate) fn build_by(&self, edition: Edition) -> Result<Map, DocumentError> {
        let mut rest = self.bytes.clone();
        let mut field = || {
            let length = rest.try_get_u32_le().ok()? as usize;
            (length <= rest.len()).then(|| rest.split_to(length))
        };
        let file = || Some((String::from_utf8(field()?.into()).ok()?, field()?));
        let files: Vec<_> = std::iter::from_fn(file).take(MAX_FILES).collect();
        let Some((entry, _)) = files.first().cloned() else { refuse!("it holds no file") };
        Map::load(&entry, &mut BTreeMap::from_iter(files), edition)
    }
}

impl From<Bytes> for Bundle {
    fn from(bytes: Bytes) -> Self {
        let digest = ring::digest::digest(&ring::digest::SHA256, &bytes);
        Self { id: MapId(digest.as_ref().try_into().expect("SHA-256 has 32 bytes")), bytes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_counts_from_its_file_however_it_is_spelled() {
        for path in ["../art/oak.png", r"..\art\oak.png", "./x/../../art//oak.png"] {
            assert_eq!(resolve("props/tree.gltf", path).unwrap(), "art/oak.png");
        }
    }

    #[test]
    fn no_path_leads_out_of_the_folder() {
        for path in [
            "../../secret",
            "../../props/x",
            "/secret",
            r"\\host\secret",
            r"C:\secret",
            "file:secret",
        ] {
            assert!(resolve("props/tree.gltf", path).is_err(), "{path}");
        }
    }
}
