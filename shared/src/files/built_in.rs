//! The maps and models inside the binaries.

use include_dir::{Dir, File, include_dir};

use crate::map::{Bundle, Stock};

static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/maps");

pub(super) const NAMES: [&str; 4] = ["range", "arena", "harbour", "foundry"];

/// A built-in map, with the props that it may use.
pub(super) fn map(name: &str) -> Option<Bundle> {
    let map = MAPS.get_file(format!("{name}.toml")).filter(|_| NAMES.contains(&name))?;
    let text = map.contents_utf8()?;
    let named = |file: &'static File| Some((file.path().to_str()?, file.contents()));
    let props = MAPS.dirs().flat_map(Dir::files).filter_map(named);
    let mut files = Vec::from_iter(props.filter(|(path, _)| text.contains(path)));
    files.extend(
        Stock::ALL.map(Stock::name).into_iter().flat_map(|name| Some((name, stock(name)?))),
    );
    files.sort();
    Some(Bundle::pack([("map.toml", map.contents())].into_iter().chain(files)))
}

/// The model that a [`Stock`] name stands for.
pub(super) fn stock(name: &str) -> Option<&'static [u8]> {
    let file = name.strip_prefix(Stock::PREFIX)?;
    MAPS.get_file(format!("props/{file}")).map(File::contents)
}
