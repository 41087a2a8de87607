//! Places the glTF models that a TOML map names. Each is opened once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use glam::Affine3A;
use toml::Spanned;

use crate::document::DocumentError;
use crate::map::bundle::{self, Source};
use crate::map::draft::Draft;
use crate::map::gltf::{Marks, Model};

pub(super) struct Models<'a> {
    pub(super) map_name: &'a str,
    pub(super) source: &'a mut dyn Source,
    pub(super) opened: BTreeMap<String, Model>,
    /// The line on which a part of the map's text starts.
    pub(super) line: &'a dyn Fn(Range<usize>) -> usize,
}

impl Models<'_> {
    pub(super) fn place(
        &mut self,
        path: &Spanned<String>,
        mut placements: impl Iterator<Item = Affine3A>,
        marks: Marks,
        draft: &mut Draft,
    ) -> Result<(), DocumentError> {
        let line = (self.line)(path.span());
        let on_line = |error| DocumentError(format!("line {line}: {error}"));
        let name = bundle::resolve(self.map_name, path.get_ref()).map_err(on_line)?;
        let in_model = |error| on_line(DocumentError(format!("{name:.200?}: {error}")));
        let model = match self.opened.entry(name.clone()) {
            Entry::Occupied(opened) => opened.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(Model::open(&name, self.source, draft).map_err(in_model)?)
            }
        };
        placements.try_for_each(|placement| model.place(placement, marks, draft)).map_err(in_model)
    }
}
